-- What has been added to version 2, which replicas that know only that version can ignore. It can be repeated.

ALTER TABLE {schema}.game_rows ADD IF NOT EXISTS trail bytea, ADD IF NOT EXISTS annulment bytea;

CREATE OR REPLACE VIEW {schema}.games AS
SELECT uid, game_id, kind, group_name AS "group", rated, labels, create_time, end_time, verdict, reason, events,
    annulment IS NOT NULL AS annulled
FROM {schema}.game_rows;
