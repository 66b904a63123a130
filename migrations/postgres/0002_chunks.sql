-- As `migrations/sqlite/0005_chunks.sql`, which describes the columns.

SET LOCAL statement_timeout = 0;

CREATE TABLE job_chunks (
    job uuid NOT NULL REFERENCES job_states (id) ON DELETE CASCADE,
    name text NOT NULL,
    part bigint NOT NULL,
    chunk bigint NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (job, name, part, chunk)
);

CREATE TABLE job_outputs (
    job uuid NOT NULL REFERENCES job_states (id) ON DELETE CASCADE,
    name text NOT NULL,
    bytes bigint NOT NULL,
    PRIMARY KEY (job, name)
);

CREATE TABLE model_chunks (
    game text NOT NULL,
    hash bytea NOT NULL,
    chunk bigint NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (game, hash, chunk),
    FOREIGN KEY (game, hash) REFERENCES models (game, hash) ON DELETE CASCADE
);

INSERT INTO job_files SELECT id, '.result', 0, convert_to(result, 'UTF8') FROM job_states WHERE result IS NOT NULL;
INSERT INTO job_outputs
SELECT job, name, sum(length(content)) FROM job_files
WHERE job IN (SELECT job FROM job_files WHERE name = '.result') GROUP BY job, name;
ALTER TABLE job_states DROP COLUMN result;

-- Appending nothing decompresses a value once, and `OFFSET 0` keeps that from being done for each chunk.
INSERT INTO job_chunks
SELECT job, name, part, chunk, substr(whole, 1 + chunk * 262144, 262144)
FROM (SELECT job, name, part, content || ''::bytea AS whole FROM job_files OFFSET 0) AS parts,
    generate_series(0, (length(whole) - 1) / 262144) AS chunk;
DROP TABLE job_files;

INSERT INTO model_chunks
SELECT game, hash, chunk, substr(whole, 1 + chunk * 262144, 262144)
FROM (SELECT game, hash, content || ''::bytea AS whole FROM models OFFSET 0) AS files,
    generate_series(0, (length(whole) - 1) / 262144) AS chunk;
-- A change of type rewrites the table, which frees the space at once.
ALTER TABLE models ALTER COLUMN content TYPE bigint USING length(content);
ALTER TABLE models RENAME COLUMN content TO bytes;

ALTER TABLE job_states ADD COLUMN saves bigint NOT NULL DEFAULT 0;
-- The starts since the range last saved anything, but for those that a shutdown ended.
ALTER TABLE job_ranges ADD COLUMN unsaved_starts bigint NOT NULL DEFAULT 0;
