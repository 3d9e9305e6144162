use std::collections::BTreeMap;

use tokio_postgres::types::Type;
use uuid::Uuid;

use super::connections::Statement;
use super::row::timestamp;
use super::{Archive, ArchiveResult, NewRow};
use crate::table::{Game, Lineup, Occupant, Person, PlayerId, Time};

/// Small enough that no statement holds its locks for long.
const GAMES_A_BATCH: i64 = 500;

/// Redis's copy goes once a write returns, so it must be on disk even if the server's default is not to wait.
const COMMIT_DURABLY: &str = "set_config('synchronous_commit',
    replace(current_setting('synchronous_commit'), 'off', 'on'), true)";

struct Seat<'a> {
    game: &'a Game,
    person: Person,
    seat: u8,
    occupant: &'a Occupant,
    was_replaced: bool,
}

impl Archive {
    /// A game that is there already stays as it is, unless this is a later ending of it or brings its annulment. Those who
    /// began it keep their ids even then, so that no late write can bring back an erased player. Its
    /// replacements may be other people in the later history.
    pub async fn insert(&self, rows: &[&NewRow]) -> ArchiveResult<()> {
        let schema = &self.schema;
        // Writers that lock rows in one order cannot deadlock.
        let sql = format!(
            "WITH written AS (
                INSERT INTO {schema}.game_rows AS old (uid, create_time, end_time, events, last_tag, format,
                    rated, game_id, kind, verdict, reason, labels, game, state, log, group_name, trail, annulment)
                SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12::jsonb[], $13, $14, $15, $16, $17, $18)
                ORDER BY 1
                ON CONFLICT (uid) DO UPDATE
                SET end_time = excluded.end_time, events = excluded.events, last_tag = excluded.last_tag,
                    format = excluded.format, verdict = excluded.verdict, reason = excluded.reason,
                    game = excluded.game, state = excluded.state, log = excluded.log, trail = excluded.trail,
                    annulment = coalesce(old.annulment, excluded.annulment)
                WHERE excluded.end_time > old.end_time
                    OR (excluded.end_time = old.end_time AND old.annulment IS NULL AND excluded.annulment IS NOT NULL)
                RETURNING uid
            ), seated AS (
                INSERT INTO {schema}.seat_rows AS old (uid, create_time, seat, player_id, bot, taken_seat, was_replaced)
                SELECT * FROM unnest($19, $20, $21, $22, $23, $24, $25) AS seat (uid)
                WHERE uid IN (SELECT uid FROM written)
                ON CONFLICT (uid, seat) DO UPDATE
                SET player_id = CASE WHEN old.taken_seat IS NULL THEN old.player_id ELSE excluded.player_id END,
                    bot = excluded.bot, taken_seat = excluded.taken_seat, was_replaced = excluded.was_replaced
            ), unseated AS (
                DELETE FROM {schema}.seat_rows WHERE uid = ANY (ARRAY(SELECT uid FROM written))
                    AND (uid, seat) NOT IN (SELECT * FROM unnest($19, $21))
            )
            SELECT {COMMIT_DURABLY}"
        );
        let seats: Vec<Seat> = rows.iter().flat_map(|row| seats_of(row.lineup())).collect();
        let statement = with_seats(with_games(Statement::new(sql), rows), &seats);
        self.write(statement).await.map(drop)
    }

    /// Gives the game's annulment, which becomes `proposed` if it had none. `None` if there is no such game.
    pub async fn annul(&self, uid: Uuid, proposed: Vec<u8>) -> ArchiveResult<Option<Vec<u8>>> {
        let sql = format!(
            "UPDATE {}.game_rows SET annulment = coalesce(annulment, $2) WHERE uid = $1
            RETURNING annulment, {COMMIT_DURABLY}",
            self.schema
        );
        let statement = Statement::new(sql)
            .with(Type::UUID, uid)
            .with(Type::BYTEA, proposed);
        let rows = self.write(statement).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// Changes one batch of a player's games, and gives their uids. None are left once it gives none.
    pub async fn rename(
        &self,
        player: &PlayerId,
        pseudonym: &PlayerId,
    ) -> ArchiveResult<Vec<Uuid>> {
        let schema = &self.schema;
        let sql = format!(
            "UPDATE {schema}.seat_rows SET player_id = $2 WHERE (uid, seat) IN (
                SELECT uid, seat FROM {schema}.seat_rows WHERE player_id = $1
                ORDER BY create_time, uid LIMIT $3 FOR UPDATE
            ) RETURNING uid, {COMMIT_DURABLY}"
        );
        let statement = Statement::new(sql)
            .with(Type::TEXT, player.as_str().to_owned())
            .with(Type::TEXT, pseudonym.as_str().to_owned())
            .with(Type::INT8, GAMES_A_BATCH);
        let rows = self.write(statement).await?;
        rows.iter().map(|row| Ok(row.try_get("uid")?)).collect()
    }

    /// Deletes one batch of the games that ended before that time. True if there may be more.
    pub async fn delete_batch(&self, ended_before: Time) -> ArchiveResult<bool> {
        let schema = &self.schema;
        let sql = format!(
            "WITH gone AS (
                DELETE FROM {schema}.game_rows WHERE uid = ANY (ARRAY(
                    SELECT uid FROM {schema}.game_rows WHERE end_time < $1
                    ORDER BY end_time LIMIT $2 FOR UPDATE SKIP LOCKED
                )) RETURNING uid
            ), unseated AS (
                DELETE FROM {schema}.seat_rows WHERE uid = ANY (ARRAY(SELECT uid FROM gone))
            )
            SELECT count(*) = $2 FROM gone"
        );
        let statement = Statement::new(sql)
            .with(Type::TIMESTAMPTZ, timestamp(ended_before))
            .with(Type::INT8, GAMES_A_BATCH);
        Ok(self.write(statement).await?[0].try_get(0)?)
    }
}

/// One array for each column of `game_rows`.
fn with_games(statement: Statement, rows: &[&NewRow]) -> Statement {
    let group = |row: &&NewRow| Some(row.game.terms.group.as_ref()?.as_str().to_owned());
    statement
        .with(Type::UUID_ARRAY, each(rows, |row| row.game.uid))
        .with(
            Type::TIMESTAMPTZ_ARRAY,
            each(rows, |row| timestamp(row.game.create_time)),
        )
        .with(
            Type::TIMESTAMPTZ_ARRAY,
            each(rows, |row| timestamp(row.outcome.end_time)),
        )
        .with(
            Type::INT4_ARRAY,
            each(rows, |row| row.records.head.version.cast_signed()),
        )
        .with(
            Type::INT4_ARRAY,
            each(rows, |row| row.records.head.tag.get().cast_signed()),
        )
        .with(
            Type::INT4_ARRAY,
            each(rows, |row| row.records.format.0.cast_signed()),
        )
        .with(Type::BOOL_ARRAY, each(rows, |row| row.game.terms.rated))
        .with(Type::TEXT_ARRAY, each(rows, |row| row.game.id.to_string()))
        .with(Type::TEXT_ARRAY, each(rows, |row| row.game.kind().name()))
        .with(
            Type::TEXT_ARRAY,
            each(rows, |row| row.outcome.verdict.name()),
        )
        .with(
            Type::TEXT_ARRAY,
            each(rows, |row| row.outcome.reason.name()),
        )
        .with(
            Type::TEXT_ARRAY,
            each(rows, |row| labels_json(&row.game.terms.labels)),
        )
        .with(
            Type::BYTEA_ARRAY,
            each(rows, |row| row.records.game.clone()),
        )
        .with(
            Type::BYTEA_ARRAY,
            each(rows, |row| row.records.state.clone()),
        )
        .with(Type::BYTEA_ARRAY, each(rows, |row| row.log.clone()))
        .with(Type::TEXT_ARRAY, each(rows, group))
        .with(
            Type::BYTEA_ARRAY,
            each(rows, |row| unless_empty(&row.trail)),
        )
        .with(
            Type::BYTEA_ARRAY,
            each(rows, |row| unless_empty(&row.records.annulment)),
        )
}

/// One array for each column of `seat_rows`.
fn with_seats(statement: Statement, seats: &[Seat]) -> Statement {
    let player = |seat: &Seat| match seat.occupant {
        Occupant::Player(player) => Some(player.as_str().to_owned()),
        Occupant::Bot(_) => None,
    };
    let bot = |seat: &Seat| match seat.occupant {
        Occupant::Player(_) => None,
        Occupant::Bot(level) => Some(level.name()),
    };
    let taken_seat =
        |seat: &Seat| (seat.person.number() != seat.seat).then_some(i16::from(seat.seat));
    statement
        .with(Type::UUID_ARRAY, each(seats, |seat| seat.game.uid))
        .with(
            Type::TIMESTAMPTZ_ARRAY,
            each(seats, |seat| timestamp(seat.game.create_time)),
        )
        .with(
            Type::INT2_ARRAY,
            each(seats, |seat| i16::from(seat.person.number())),
        )
        .with(Type::TEXT_ARRAY, each(seats, player))
        .with(Type::TEXT_ARRAY, each(seats, bot))
        .with(Type::INT2_ARRAY, each(seats, taken_seat))
        .with(Type::BOOL_ARRAY, each(seats, |seat| seat.was_replaced))
}

fn unless_empty(bytes: &[u8]) -> Option<Vec<u8>> {
    (!bytes.is_empty()).then(|| bytes.into())
}

fn each<T, V>(items: &[T], value: impl Fn(&T) -> V) -> Vec<V> {
    items.iter().map(value).collect()
}

fn seats_of(lineup: Lineup<'_>) -> impl Iterator<Item = Seat<'_>> {
    lineup.people().map(move |(person, seat, occupant)| Seat {
        game: lineup.game,
        person,
        seat,
        occupant,
        was_replaced: lineup.person_in(seat) != person,
    })
}

/// For the view. PostgreSQL's text cannot hold NUL, and the game's record has the labels as they were.
fn labels_json(labels: &BTreeMap<String, String>) -> String {
    let storable = |text: &str| text.replace('\0', "\u{fffd}");
    let pairs = labels
        .iter()
        .map(|(key, value)| (storable(key), storable(value)));
    serde_json::Value::from_iter(pairs).to_string()
}
