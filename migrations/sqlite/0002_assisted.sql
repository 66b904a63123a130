-- Whether a person has played the game with assist, which has leaderboards of its own.
ALTER TABLE games ADD COLUMN is_assisted INTEGER NOT NULL DEFAULT 0;

DROP INDEX games_by_rank;
CREATE INDEX games_by_rank ON games (game, preset, bot, is_assisted, score DESC, number)
    WHERE preset IS NOT NULL AND is_over = 1;
