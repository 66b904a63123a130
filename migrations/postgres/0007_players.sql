CREATE TABLE players (
    id uuid PRIMARY KEY,
    created_ms bigint NOT NULL,
    name text
);

CREATE INDEX players_by_creation ON players (created_ms);

ALTER TABLE games ADD COLUMN owner uuid REFERENCES players (id), ADD COLUMN title text;
CREATE INDEX games_by_owner ON games (owner, number) WHERE owner IS NOT NULL;
