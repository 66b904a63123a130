CREATE TABLE results (
    number bigint PRIMARY KEY REFERENCES games (number) ON DELETE CASCADE,
    game text NOT NULL,
    preset text COLLATE "C" NOT NULL,
    bot text COLLATE "C",
    is_assisted boolean NOT NULL,
    player text,
    score bigint NOT NULL,
    move_count bigint NOT NULL,
    finished_ms bigint NOT NULL,

    day bigint GENERATED ALWAYS AS (finished_ms / 86400000) STORED,
    week bigint GENERATED ALWAYS AS ((finished_ms / 86400000 + 3) / 7) STORED,
    month bigint GENERATED ALWAYS AS (
        100 * extract(year FROM to_timestamp(finished_ms / 1000) AT TIME ZONE 'UTC')
        + extract(month FROM to_timestamp(finished_ms / 1000) AT TIME ZONE 'UTC')
    ) STORED
);

INSERT INTO results
SELECT number, game, preset, bot, is_assisted, player, score, move_count, updated_ms
FROM games WHERE preset IS NOT NULL AND is_over;

CREATE INDEX results_by_rank ON results (game, preset, bot, is_assisted, score DESC, number);
CREATE INDEX results_by_day ON results (day, game, preset, bot, is_assisted, score DESC, number);
CREATE INDEX results_by_week ON results (week, game, preset, bot, is_assisted, score DESC, number);
CREATE INDEX results_by_month ON results (month, game, preset, bot, is_assisted, score DESC, number);

CREATE FUNCTION record_result() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO results
    VALUES (new.number, new.game, new.preset, new.bot, new.is_assisted, new.player, new.score, new.move_count, new.updated_ms)
    ON CONFLICT (number) DO UPDATE SET player = coalesce(results.player, excluded.player);
    RETURN NULL;
END $$;

CREATE TRIGGER record_result AFTER UPDATE ON games
    FOR EACH ROW WHEN (new.is_over AND new.preset IS NOT NULL) EXECUTE FUNCTION record_result();

DROP INDEX games_by_rank;
ALTER TABLE games DROP COLUMN final_score;
