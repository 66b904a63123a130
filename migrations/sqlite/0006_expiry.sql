-- So that expiry finds its games without reading the others. `updated_ms` has no index, which every move would change.
ALTER TABLE games ADD COLUMN is_at_start INTEGER GENERATED ALWAYS AS (move_count = 0);
CREATE INDEX games_at_start ON games (number) WHERE is_at_start;
CREATE INDEX games_by_creation ON games (created_ms, number);
