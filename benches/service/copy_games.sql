-- Adds {games} copies of a data file's first game, with all the rows that an ended game has.
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -1000000;
BEGIN;
CREATE TEMP TABLE copies AS
WITH RECURSIVE counted (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM counted WHERE n < {games})
SELECT
  n + (SELECT max(number) FROM games) AS number,
  lower(hex(randomblob(16))) AS id,
  abs(random()) % 5000 AS player
FROM counted;

INSERT INTO games (number, id, format, version, tag, game, state, attendance, is_archived, expiry)
SELECT copies.number, copies.id, format, version, tag, game, state, attendance, is_archived, expiry
FROM copies CROSS JOIN games WHERE games.number = 1;
INSERT INTO events SELECT number, version, tag, record FROM copies CROSS JOIN events WHERE game = 1;
INSERT INTO receipts SELECT number, request, record FROM copies CROSS JOIN receipts WHERE game = 1;

CREATE TEMP VIEW listed AS SELECT printf('%017d %s %s', number, id, id) AS entry, player FROM copies;
INSERT INTO entries SELECT 'all', 'player:a' || player, entry FROM listed;
INSERT INTO entries SELECT 'all', 'player:b' || player, entry FROM listed;
INSERT INTO jobs
SELECT 'listings', entry || char(10) || 'a' || player || char(10) || 'b' || player, expiry
FROM listed CROSS JOIN games WHERE games.number = 1;
COMMIT;
