-- Files, results and models are stored in chunks of at most 256 KiB, so that a download holds one at a time.

-- A file is its chunks joined in order. A part is what a job adds at once, such as one replay.
-- Names that start with a dot are not for download: `.result` is the job's result, and the others go when it ends.
CREATE TABLE job_chunks (
    job BLOB NOT NULL REFERENCES job_states (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    chunk INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (job, name, part, chunk)
) STRICT;

-- The size of each file that a job ended with, `.result` included.
CREATE TABLE job_outputs (
    job BLOB NOT NULL REFERENCES job_states (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (job, name)
) STRICT;

CREATE TABLE model_chunks (
    game TEXT NOT NULL,
    hash BLOB NOT NULL,
    chunk INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (game, hash, chunk),
    FOREIGN KEY (game, hash) REFERENCES models (game, hash) ON DELETE CASCADE
) STRICT;

INSERT INTO job_files SELECT id, '.result', 0, CAST(result AS BLOB) FROM job_states WHERE result IS NOT NULL;
INSERT INTO job_outputs
SELECT job, name, sum(length(content)) FROM job_files
WHERE job IN (SELECT job FROM job_files WHERE name = '.result') GROUP BY job, name;
ALTER TABLE job_states DROP COLUMN result;

-- `substr` reads all of its argument, so a value is halved again and again, and not cut chunk by chunk.
WITH RECURSIVE halves (job, name, part, chunk, content) AS (
    SELECT job, name, part, 0, content FROM job_files WHERE length(content) > 262144
    UNION ALL
    SELECT job, name, part, chunk, substr(content, 1, (length(content) + 262143) / 524288 * 262144)
    FROM halves WHERE length(content) > 262144
    UNION ALL
    SELECT job, name, part, chunk + (length(content) + 262143) / 524288,
        substr(content, 1 + (length(content) + 262143) / 524288 * 262144)
    FROM halves WHERE length(content) > 262144
)
INSERT INTO job_chunks SELECT * FROM halves WHERE length(content) <= 262144;
INSERT INTO job_chunks SELECT job, name, part, 0, content FROM job_files WHERE length(content) <= 262144;
DROP TABLE job_files;

WITH RECURSIVE halves (game, hash, chunk, content) AS (
    SELECT game, hash, 0, content FROM models
    UNION ALL
    SELECT game, hash, chunk, substr(content, 1, (length(content) + 262143) / 524288 * 262144)
    FROM halves WHERE length(content) > 262144
    UNION ALL
    SELECT game, hash, chunk + (length(content) + 262143) / 524288,
        substr(content, 1 + (length(content) + 262143) / 524288 * 262144)
    FROM halves WHERE length(content) > 262144
)
INSERT INTO model_chunks SELECT * FROM halves WHERE length(content) <= 262144;
ALTER TABLE models ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
UPDATE models SET bytes = length(content), content = x'';
ALTER TABLE models DROP COLUMN content;

-- Raised by each save. While it stands still, no node is running the job.
ALTER TABLE job_states ADD COLUMN saves INTEGER NOT NULL DEFAULT 0;
