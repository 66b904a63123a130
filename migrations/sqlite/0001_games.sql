CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;

CREATE TABLE games (
    -- Fixed at creation.
    number INTEGER PRIMARY KEY AUTOINCREMENT, -- the order of lists
    id BLOB NOT NULL UNIQUE,
    game TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    opening TEXT NOT NULL, -- JSON: the rules and the first position
    seed BLOB NOT NULL,
    imported INTEGER NOT NULL, -- how many of the first log entries came from a replay
    house TEXT, -- the house channel that plays this game

    -- The head, rewritten with each commit.
    seq INTEGER NOT NULL,
    updated_ms INTEGER NOT NULL,
    player TEXT,
    bot TEXT,
    bot_terms TEXT, -- JSON: the bot's budget and pace
    preset TEXT, -- the leaderboard that the game counts for; null if unranked

    -- Copies of what the log folds into, so that lists need not fold it.
    is_over INTEGER NOT NULL,
    score INTEGER NOT NULL,
    move_count INTEGER NOT NULL,
    state TEXT NOT NULL
) STRICT;

CREATE INDEX games_by_age ON games (game, number);
CREATE INDEX games_by_status ON games (game, is_over, number);
CREATE INDEX games_by_house ON games (game, house) WHERE house IS NOT NULL AND is_over = 0;
CREATE INDEX games_by_rank ON games (game, preset, bot, score DESC, number)
    WHERE preset IS NOT NULL AND is_over = 1;

-- A game's log is its pages joined in order. Entries are only ever appended.
CREATE TABLE log_pages (
    game INTEGER NOT NULL REFERENCES games (number) ON DELETE CASCADE,
    page INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (game, page)
) STRICT, WITHOUT ROWID;

-- Idempotency keys. A key earns a token, so only its hash is kept.
CREATE TABLE creations (
    key_hash BLOB PRIMARY KEY,
    request_hash BLOB NOT NULL,
    game INTEGER NOT NULL REFERENCES games (number) ON DELETE CASCADE,
    created_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX creations_by_game ON creations (game);
CREATE INDEX creations_by_age ON creations (created_ms);
