-- About when the game last moved; null if it is known to have stopped. It is rounded, so that few moves change its index.
ALTER TABLE games ADD COLUMN moved_ms INTEGER;
CREATE INDEX games_in_motion ON games (game, moved_ms) WHERE moved_ms IS NOT NULL;

-- The bot that had the game, if nobody has moved since it was stopped.
ALTER TABLE games ADD COLUMN stopped_bot TEXT;
