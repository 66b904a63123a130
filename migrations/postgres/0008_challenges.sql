CREATE TABLE challenges (
    id uuid PRIMARY KEY,
    game text NOT NULL,
    created_ms bigint NOT NULL,
    date text,
    opening text NOT NULL,
    seed bytea NOT NULL,
    closes_ms bigint,
    seats bigint,
    entrants bigint NOT NULL DEFAULT 0,
    UNIQUE (game, date)
);

CREATE INDEX challenges_by_creation ON challenges (created_ms);

ALTER TABLE games ADD COLUMN challenge uuid REFERENCES challenges (id), ADD COLUMN role text;
CREATE INDEX games_by_challenge ON games (challenge) WHERE challenge IS NOT NULL;

DROP INDEX games_by_age;
CREATE INDEX games_by_age ON games (game, number) WHERE challenge IS NULL;
DROP INDEX games_by_status;
CREATE INDEX games_by_status ON games (game, is_over, number) WHERE challenge IS NULL;

CREATE TABLE entries (
    id uuid PRIMARY KEY,
    challenge uuid NOT NULL REFERENCES challenges (id) ON DELETE CASCADE,
    seat bigint NOT NULL,
    owner uuid,
    is_bot boolean NOT NULL,
    bot text,

    player text,
    score bigint NOT NULL,
    move_count bigint NOT NULL,
    is_over boolean NOT NULL,
    UNIQUE (challenge, owner)
);

CREATE INDEX entries_by_rank ON entries (challenge, score DESC, seat);
CREATE INDEX entries_by_kind ON entries (challenge, is_bot, score DESC, seat);

CREATE FUNCTION update_entry() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE entries
    SET player = new.player, score = new.score, move_count = new.move_count,
        is_over = new.is_over OR (is_bot AND new.bot IS NULL)
    WHERE id = new.id AND NOT is_over
        AND NOT EXISTS (SELECT 1 FROM challenges WHERE challenges.id = new.challenge AND closes_ms <= new.updated_ms);
    RETURN NULL;
END $$;

CREATE TRIGGER update_entry AFTER UPDATE ON games
    FOR EACH ROW WHEN (new.challenge IS NOT NULL) EXECUTE FUNCTION update_entry();

CREATE FUNCTION end_entry() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE entries SET player = NULL, is_over = TRUE WHERE id = old.id;
    RETURN NULL;
END $$;

CREATE TRIGGER end_entry AFTER DELETE ON games
    FOR EACH ROW WHEN (old.challenge IS NOT NULL) EXECUTE FUNCTION end_entry();

-- Wakes the challenge's followers on every node: the sender's id is nil. PostgreSQL sends it once a transaction.
CREATE FUNCTION announce_entry() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_notify('tilewright_games', repeat('0', 32) || replace(new.challenge::text, '-', ''));
    RETURN NULL;
END $$;

CREATE TRIGGER announce_entry AFTER INSERT OR UPDATE ON entries FOR EACH ROW EXECUTE FUNCTION announce_entry();
