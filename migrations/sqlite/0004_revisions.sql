-- Raised by every commit, which `seq` is not. Writes compare and set it.
ALTER TABLE games ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
-- The node whose bot plays the game. A SQLite file has only one, so it is null here.
ALTER TABLE games ADD COLUMN driver BLOB;
ALTER TABLE games ADD COLUMN final_score INTEGER GENERATED ALWAYS AS (iif(is_over, score, NULL));

-- A partial index serves only queries that spell its condition, and PostgreSQL has no `is_over = 1`.
DROP INDEX games_by_house;
CREATE INDEX games_by_house ON games (game, house) WHERE bot IS NOT NULL AND NOT is_over;
DROP INDEX games_by_rank;
CREATE INDEX games_by_rank ON games (game, preset, bot, is_assisted, final_score DESC, number)
    WHERE preset IS NOT NULL AND is_over;
