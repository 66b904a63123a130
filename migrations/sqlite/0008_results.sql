-- How a ranked game ended. The leaderboards read this, so nothing that is done to the game later changes them.
CREATE TABLE results (
    number INTEGER PRIMARY KEY REFERENCES games (number) ON DELETE CASCADE,
    game TEXT NOT NULL,
    preset TEXT NOT NULL,
    bot TEXT,
    is_assisted INTEGER NOT NULL,
    player TEXT,
    score INTEGER NOT NULL,
    move_count INTEGER NOT NULL,
    finished_ms INTEGER NOT NULL,

    -- The periods that it ended in, by UTC. A week starts on Monday.
    day INTEGER GENERATED ALWAYS AS (finished_ms / 86400000),
    week INTEGER GENERATED ALWAYS AS ((finished_ms / 86400000 + 3) / 7),
    month INTEGER GENERATED ALWAYS AS (strftime('%Y%m', finished_ms / 1000, 'unixepoch'))
) STRICT;

INSERT INTO results
SELECT number, game, preset, bot, is_assisted, player, score, move_count, updated_ms
FROM games WHERE preset IS NOT NULL AND is_over;

CREATE INDEX results_by_rank ON results (game, preset, bot, is_assisted, score DESC, number);
CREATE INDEX results_by_day ON results (day, game, preset, bot, is_assisted, score DESC, number);
CREATE INDEX results_by_week ON results (week, game, preset, bot, is_assisted, score DESC, number);
CREATE INDEX results_by_month ON results (month, game, preset, bot, is_assisted, score DESC, number);

-- A result with no name can be given one, for a front end that asks for it after the game.
CREATE TRIGGER record_result AFTER UPDATE ON games WHEN new.is_over AND new.preset IS NOT NULL BEGIN
    INSERT INTO results
    VALUES (new.number, new.game, new.preset, new.bot, new.is_assisted, new.player, new.score, new.move_count, new.updated_ms)
    ON CONFLICT (number) DO UPDATE SET player = coalesce(results.player, excluded.player);
END;

DROP INDEX games_by_rank;
ALTER TABLE games DROP COLUMN final_score;
