ALTER TABLE games ADD trail BLOB NOT NULL DEFAULT x'';
ALTER TABLE games ADD annulment BLOB NOT NULL DEFAULT x'';

-- One row. It has a start and a finish until the maintenance has been recorded as an outage.
CREATE TABLE maintenance (serial INTEGER NOT NULL, start INTEGER, finish INTEGER) STRICT;
INSERT INTO maintenance (serial) VALUES (0);

-- SQLite would count a queue by reading all of it.
CREATE TABLE queue_sizes (queue TEXT PRIMARY KEY, size INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO queue_sizes SELECT queue, count(*) FROM jobs GROUP BY queue;
CREATE TRIGGER job_added AFTER INSERT ON jobs BEGIN
  INSERT INTO queue_sizes VALUES (new.queue, 1) ON CONFLICT DO UPDATE SET size = size + 1;
END;
CREATE TRIGGER job_removed AFTER DELETE ON jobs BEGIN
  UPDATE queue_sizes SET size = size - 1 WHERE queue = old.queue;
END;
