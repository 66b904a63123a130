CREATE TABLE players (
    id BLOB PRIMARY KEY,
    created_ms INTEGER NOT NULL,
    name TEXT -- what the player's new games are played under
) STRICT, WITHOUT ROWID;

CREATE INDEX players_by_creation ON players (created_ms);

-- The player that the game belongs to, fixed at creation. `player` is only a name to show.
ALTER TABLE games ADD COLUMN owner BLOB REFERENCES players (id);
CREATE INDEX games_by_owner ON games (owner, number) WHERE owner IS NOT NULL;

ALTER TABLE games ADD COLUMN title TEXT;
