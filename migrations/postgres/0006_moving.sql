ALTER TABLE games ADD COLUMN moved_ms bigint, ADD COLUMN stopped_bot text;
CREATE INDEX games_in_motion ON games (game, moved_ms) WHERE moved_ms IS NOT NULL;
