-- Version 1 of the data file. Times are microseconds since the Unix epoch.

CREATE TABLE games (
  -- It rises with each game, so the events of running games lie together however many have ended.
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  format INTEGER NOT NULL CHECK (format BETWEEN 1 AND 0xffffffff),
  version INTEGER NOT NULL CHECK (version BETWEEN 1 AND 0xffffffff),
  tag INTEGER NOT NULL CHECK (tag BETWEEN 1 AND 0xffffffff),
  game BLOB NOT NULL,
  state BLOB NOT NULL,
  attendance BLOB NOT NULL DEFAULT x'',
  is_archived INTEGER NOT NULL DEFAULT 0,
  -- From then on it counts as gone, though its row may wait to be deleted.
  expiry INTEGER
) STRICT;
CREATE INDEX games_by_expiry ON games (expiry) WHERE expiry IS NOT NULL;

CREATE TABLE events (
  game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
  version INTEGER NOT NULL,
  tag INTEGER NOT NULL CHECK (tag BETWEEN 1 AND 0xffffffff),
  record BLOB NOT NULL,
  PRIMARY KEY (game, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE receipts (
  game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
  request BLOB NOT NULL,
  record BLOB NOT NULL,
  PRIMARY KEY (game, request)
) STRICT, WITHOUT ROWID;

-- Every queue. Each has the name of its key in Redis, such as `due:2`.
CREATE TABLE jobs (
  queue TEXT NOT NULL,
  item TEXT NOT NULL,
  due INTEGER NOT NULL,
  PRIMARY KEY (queue, item)
) STRICT, WITHOUT ROWID;
CREATE INDEX jobs_by_due ON jobs (queue, due);

-- Every index of games. An owner is `player:ID` or `group:NAME`, and a scope is `all` or `running`.
CREATE TABLE entries (
  scope TEXT NOT NULL,
  owner TEXT NOT NULL,
  entry TEXT NOT NULL,
  PRIMARY KEY (scope, owner, entry)
) STRICT, WITHOUT ROWID;

CREATE TABLE late_entries (
  owner TEXT NOT NULL,
  entry TEXT NOT NULL,
  noted INTEGER NOT NULL,
  PRIMARY KEY (owner, entry)
) STRICT, WITHOUT ROWID;
CREATE INDEX late_entries_by_time ON late_entries (owner, noted);

CREATE TABLE taken_ids (id TEXT PRIMARY KEY, expiry INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX taken_ids_by_expiry ON taken_ids (expiry);

-- Presence leases that have not been revoked, and the games in which each lease has streams.
CREATE TABLE leases (id TEXT PRIMARY KEY, writes INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE lease_games (lease TEXT NOT NULL, entry TEXT NOT NULL, PRIMARY KEY (lease, entry)) STRICT, WITHOUT ROWID;

-- One row. `resumed` is the end of the latest gap between beats.
CREATE TABLE pulse (last_beat INTEGER, resumed INTEGER NOT NULL, last_shift INTEGER NOT NULL, last_probe INTEGER) STRICT;
INSERT INTO pulse (resumed, last_shift) VALUES (0, 0);
CREATE TABLE outages (start INTEGER PRIMARY KEY, finish INTEGER NOT NULL) STRICT;

CREATE TABLE results (serial INTEGER PRIMARY KEY AUTOINCREMENT, millis INTEGER NOT NULL, record BLOB NOT NULL) STRICT;

CREATE TABLE subscriptions (
  name TEXT PRIMARY KEY,
  ack_timeout INTEGER NOT NULL,
  last_delivered INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

-- Results that await their acknowledgement.
CREATE TABLE deliveries (
  subscription TEXT NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
  serial INTEGER NOT NULL,
  consumer TEXT NOT NULL,
  time INTEGER NOT NULL,
  PRIMARY KEY (subscription, serial)
) STRICT, WITHOUT ROWID;

-- Finished erasures, under a digest of the player's id, and unfinished ones.
CREATE TABLE erasures (digest BLOB PRIMARY KEY, time INTEGER NOT NULL, pseudonym TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE pseudonyms (player TEXT PRIMARY KEY, pseudonym TEXT NOT NULL, expiry INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
