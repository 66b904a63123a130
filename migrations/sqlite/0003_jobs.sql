-- What clients see of a job. The queue keeps tables of its own, `Jobs` and `Workers`.
CREATE TABLE job_states (
    id BLOB PRIMARY KEY,
    created_ms INTEGER NOT NULL,
    request TEXT NOT NULL, -- JSON: the fields that made it
    status TEXT NOT NULL, -- queued, running, done, failed or cancelled
    is_cancelling INTEGER NOT NULL DEFAULT 0,
    run INTEGER NOT NULL DEFAULT 0, -- how often it has been started; only the latest run may write
    fruitless_runs INTEGER NOT NULL DEFAULT 0, -- the starts since it last saved anything
    seconds REAL NOT NULL DEFAULT 0, -- spent running
    progress TEXT, -- JSON
    error TEXT,
    checkpoint BLOB,
    result TEXT -- JSON
) STRICT;

CREATE INDEX job_states_unfinished ON job_states (status) WHERE status IN ('queued', 'running');

-- A file is its parts joined in order. Names that start with a dot are the job's own, and go when it ends.
CREATE TABLE job_files (
    job BLOB NOT NULL REFERENCES job_states (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (job, name, part)
) STRICT;

CREATE TABLE models (
    game TEXT NOT NULL,
    hash BLOB NOT NULL, -- the SHA-256 of the content
    created_ms INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (game, hash)
) STRICT;
