CREATE TABLE challenges (
    id BLOB PRIMARY KEY,
    game TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    date TEXT, -- of a daily challenge
    opening TEXT NOT NULL,
    seed BLOB NOT NULL,
    closes_ms INTEGER,
    seats INTEGER,
    entrants INTEGER NOT NULL DEFAULT 0,
    UNIQUE (game, date)
) STRICT;

CREATE INDEX challenges_by_creation ON challenges (created_ms);

-- Both are fixed at creation. `role` is `person`, `bot`, or `practice` for an attempt that does not count.
ALTER TABLE games ADD COLUMN challenge BLOB REFERENCES challenges (id);
ALTER TABLE games ADD COLUMN role TEXT;
CREATE INDEX games_by_challenge ON games (challenge) WHERE challenge IS NOT NULL;

-- The lists that anyone may read leave out the games of challenges.
DROP INDEX games_by_age;
CREATE INDEX games_by_age ON games (game, number) WHERE challenge IS NULL;
DROP INDEX games_by_status;
CREATE INDEX games_by_status ON games (game, is_over, number) WHERE challenge IS NULL;

-- An attempt that counts. It outlives its game, so that deleting that earns no second attempt.
CREATE TABLE entries (
    id BLOB PRIMARY KEY, -- that of the game
    challenge BLOB NOT NULL REFERENCES challenges (id) ON DELETE CASCADE,
    seat INTEGER NOT NULL, -- the order of joining, which breaks ties
    owner BLOB,
    is_bot INTEGER NOT NULL,
    bot TEXT,

    -- These follow the game until it ends or the challenge closes.
    player TEXT,
    score INTEGER NOT NULL,
    move_count INTEGER NOT NULL,
    is_over INTEGER NOT NULL,
    UNIQUE (challenge, owner)
) STRICT, WITHOUT ROWID;

CREATE INDEX entries_by_rank ON entries (challenge, score DESC, seat);
CREATE INDEX entries_by_kind ON entries (challenge, is_bot, score DESC, seat);

-- A bot that reaches the limit of moves gives its game up, which ends its entry.
CREATE TRIGGER update_entry AFTER UPDATE ON games WHEN new.challenge IS NOT NULL BEGIN
    UPDATE entries
    SET player = new.player, score = new.score, move_count = new.move_count,
        is_over = new.is_over OR (is_bot AND new.bot IS NULL)
    WHERE id = new.id AND NOT is_over
        AND NOT EXISTS (SELECT 1 FROM challenges WHERE challenges.id = new.challenge AND closes_ms <= new.updated_ms);
END;

CREATE TRIGGER end_entry AFTER DELETE ON games WHEN old.challenge IS NOT NULL BEGIN
    UPDATE entries SET player = NULL, is_over = TRUE WHERE id = old.id;
END;
