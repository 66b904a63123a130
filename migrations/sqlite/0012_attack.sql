-- Lists return these stored states, so they need the fields that a state of blocks has gained.
-- Inside a name, a quote is escaped, and so cannot match.
UPDATE games
SET state = '{"incoming":0,"attack":0,' || substr(replace(state, '"last":{', '"last":{"attack":0,"risen":0,'), 2)
WHERE game = 'blocks';
