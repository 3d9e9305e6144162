//! A game on its way into the archive's rows, and out of them.
//!
//! Its records are the ones that Redis had, but with a number in place of each player.
//! Only `seat_rows` holds ids, so that erasing one is an `UPDATE`.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use tokio_postgres::Row;
use tokio_postgres::types::FromSql;

use crate::codec::stored::{self, LogWriter, Storage, TaggedEvents};
use crate::store::{Entry, Records};
use crate::table::{
    Annulment, Event, Game, GameId, Head, Lineup, Outcome, PlayerId, State, Tag, Time,
};
use crate::vocabulary::Format;
use crate::vocabulary::stored::{Read, ensure, need};

/// The end of the year 9999, well within PostgreSQL's range.
pub(super) const LATEST: Time = Time(253_402_300_799_999_999);

/// What [`ArchivedGame::read`] and [`entry`] take, from a `game_rows` called `g`.
pub(super) fn columns(schema: &impl std::fmt::Display) -> String {
    format!(
        "g.uid, g.game_id, g.create_time, g.end_time, g.events, g.last_tag, g.format, g.game, g.state, g.annulment,
        ARRAY(SELECT player_id FROM {schema}.seat_rows WHERE uid = g.uid ORDER BY seat) AS players"
    )
}

pub(super) fn timestamp(time: Time) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_micros(time.min(LATEST).0)
}

pub(crate) struct NewRow {
    pub(super) game: Game,
    state: State,
    pub(super) outcome: Outcome,
    pub(super) records: Records,
    pub(super) log: Vec<u8>,
    pub(super) trail: Vec<u8>,
}

impl NewRow {
    /// `None` if the game is running. A game that could not be read back is refused.
    pub fn new(
        records: &Records,
        log: TaggedEvents,
        trail: Vec<u8>,
        writer: &mut LogWriter,
    ) -> Read<Option<NewRow>> {
        let (game, state, storage) =
            stored::read_records(records.format, &records.game, &records.state, records.head)?;
        let Some(outcome) = state.outcome() else {
            return Ok(None);
        };
        ensure(log.len() == records.head.version as usize, "log length")?;
        stored::read_events(&log, game.kind(), 0)?;
        let anonymous =
            (state.lineup(&game)).with_players(|person, _| PlayerId::numbered(person.number()));
        Ok(Some(NewRow {
            records: Records {
                game: storage.rewrite_game(&anonymous.0),
                state: storage.rewrite_state(&anonymous.1),
                ..records.clone()
            },
            log: writer.write(log),
            trail,
            game,
            state,
            outcome,
        }))
    }

    pub fn lineup(&self) -> Lineup<'_> {
        self.state.lineup(&self.game)
    }

    pub fn end_time(&self) -> Time {
        self.outcome.end_time
    }

    pub fn log_bytes(&self) -> usize {
        self.log.len()
    }
}

#[derive(Clone)]
pub(crate) struct ArchivedGame {
    pub game: Game,
    pub state: State,
    pub storage: Storage,
    pub annulment: Option<Annulment>,
}

impl ArchivedGame {
    pub(super) fn read(row: &Row) -> Read<ArchivedGame> {
        let head = Head {
            version: column::<i32>(row, "events")?.cast_unsigned(),
            tag: need(
                Tag::new(column::<i32>(row, "last_tag")?.cast_unsigned()),
                "head",
            )?,
        };
        let format = Format(column::<i32>(row, "format")?.cast_unsigned());
        let (anonymous, state, storage) =
            stored::read_records(format, column(row, "game")?, column(row, "state")?, head)?;
        ensure(state.has_ended(), "status")?;

        let ids: Vec<Option<&str>> = column(row, "players")?;
        let numbered = state.lineup(&anonymous);
        let mut ids = ids.into_iter();
        let mut players = HashMap::new();
        for (person, _, occupant) in numbered.people() {
            let id = need(ids.next(), "seats")?;
            ensure(id.is_some() == occupant.player().is_some(), "seats")?;
            if let Some(id) = id {
                players.insert(person, need(PlayerId::new(id).ok(), "seats")?);
            }
        }
        let (game, state) = numbered.with_players(|person, _| players[&person].clone());
        let annulment: Option<&[u8]> = column(row, "annulment")?;
        Ok(ArchivedGame {
            game,
            state,
            storage,
            annulment: stored::read_annulment(annulment.unwrap_or_default())?,
        })
    }
}

/// A game with its log, which is still compressed.
pub(crate) struct ArchivedLog {
    pub of: ArchivedGame,
    compressed: Vec<u8>,
}

impl ArchivedLog {
    pub(super) fn read(row: &Row) -> Read<ArchivedLog> {
        Ok(ArchivedLog {
            of: ArchivedGame::read(row)?,
            compressed: column(row, "log")?,
        })
    }

    pub fn records(&self) -> Read<TaggedEvents> {
        let log = stored::read_log(&self.compressed)?;
        ensure(
            log.len() == self.of.state.head.version as usize,
            "log length",
        )?;
        Ok(log)
    }

    pub fn events(&self) -> Read<Vec<Event>> {
        stored::read_events(&self.records()?, self.of.game.kind(), 0)
    }
}

pub(super) fn entry(row: &Row) -> Read<Entry> {
    Ok(Entry {
        create_time: time(row, "create_time")?,
        uid: column(row, "uid")?,
        id: need(GameId::new(column(row, "game_id")?).ok(), "game id")?,
    })
}

pub(super) fn time(row: &Row, name: &'static str) -> Read<Time> {
    let since_epoch = column::<SystemTime>(row, name)?.duration_since(SystemTime::UNIX_EPOCH);
    Ok(Time(0) + need(since_epoch.ok(), name)?)
}

fn column<'a, T: FromSql<'a>>(row: &'a Row, name: &'static str) -> Read<T> {
    need(row.try_get(name).ok(), name)
}
