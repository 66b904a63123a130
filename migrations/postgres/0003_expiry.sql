-- So that expiry finds its games without reading the others.
-- An index that named `move_count` or `updated_ms` would make every move write to all the indexes.
ALTER TABLE games ADD COLUMN is_at_start boolean GENERATED ALWAYS AS (move_count = 0) STORED;
CREATE INDEX games_at_start ON games (number) WHERE is_at_start;
CREATE INDEX games_by_creation ON games (created_ms, number);
