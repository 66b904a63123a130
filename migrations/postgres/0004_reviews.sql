-- The client whose quota pays for a job, as a keyed hash of its address.
ALTER TABLE job_states ADD COLUMN client bigint;
-- Such a job keeps its input and its items when it is cancelled.
ALTER TABLE job_states ADD COLUMN is_resumable boolean NOT NULL DEFAULT FALSE;
-- How often it has been resumed. Only the task in the queue that has this number runs it.
ALTER TABLE job_states ADD COLUMN resumes bigint NOT NULL DEFAULT 0;

-- The moves that an unfinished review has judged have no chances, so it judges them again.
UPDATE job_states SET is_resumable = TRUE WHERE status IN ('queued', 'running') AND request LIKE '%"kind":"review"%';
DELETE FROM job_chunks WHERE name = '.items' AND job IN (SELECT id FROM job_states WHERE is_resumable);
