//! What one operation works with, and how the store's types go into SQL.

use std::cell::RefCell;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Result, Row};

use crate::store::{Entry, Item, Owner, Queue, Scope, Topic};
use crate::table::{GameId, LeaseId, PlayerId, Time};
use crate::vocabulary::Format;

pub(super) type Notice = (Topic, Vec<u8>);

pub(super) struct Session<'a> {
    pub connection: &'a Connection,
    pub now: Time,
    /// They are sent once the operation has been committed.
    pub notices: &'a RefCell<Vec<Notice>>,
}

/// A tuple with one value for each column.
pub(super) trait Columns: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error> {}

impl<T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>> Columns for T {}

impl Session<'_> {
    /// Gives how many rows it changed.
    pub fn execute(&self, sql: &str, values: impl Params) -> Result<usize> {
        self.connection.prepare_cached(sql)?.execute(values)
    }

    pub fn rows<T: Columns>(&self, sql: &str, values: impl Params) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        statement.query_map(values, |row| row.try_into())?.collect()
    }

    /// It fails if there is none.
    pub fn row<T: Columns>(&self, sql: &str, values: impl Params) -> Result<T> {
        let mut statement = self.connection.prepare_cached(sql)?;
        statement.query_row(values, |row| row.try_into())
    }

    /// `None` for no row, and for `NULL`.
    pub fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        let row: Option<(Option<T>,)> = self.row(sql, values).optional()?;
        Ok(row.and_then(|(value,)| value))
    }

    pub fn column<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Vec<T>> {
        let rows: Vec<(T,)> = self.rows(sql, values)?;
        Ok(rows.into_iter().map(|(value,)| value).collect())
    }

    pub fn publish(&self, topic: Topic, notice: Vec<u8>) {
        self.notices.borrow_mut().push((topic, notice));
    }
}

macro_rules! to_sql {
    ($($type:ty: |$it:ident| $value:expr;)*) => {$(
        impl ToSql for $type {
            fn to_sql(&self, place: Assign) -> Result<()> {
                let $it = self;
                $value.to_sql(place)
            }
        }
    )*};
}

to_sql! {
    Time: |time| Time::NEVER.min(*time).0.cast_signed();
    Format: |format| format.0;
    GameId: |id| id.as_str();
    PlayerId: |id| id.as_str();
    LeaseId: |id| id.to_string();
    Entry: |entry| entry.to_string();
    Scope: |scope| match scope {
        Scope::All => "all",
        Scope::Running => "running",
    };
    Owner: |owner| match owner {
        Owner::Player(_) => format!("player:{}", owner.name()),
        Owner::Group(_) => format!("group:{}", owner.name()),
    };
    Queue: |queue| match queue.format {
        Some(Format(number)) => format!("{}:{number}", queue.kind.name()),
        None => queue.kind.name().to_owned(),
    };
}

macro_rules! from_sql {
    ($($type:ty: |$it:ident| $value:expr;)*) => {$(
        impl FromSql for $type {
            fn column_result($it: ValueRef<'_>) -> FromSqlResult<Self> {
                $value.ok_or(FromSqlError::InvalidType)
            }
        }
    )*};
}

from_sql! {
    Time: |value| Some(Time(u64::column_result(value)?));
    Format: |value| Some(Format(u32::column_result(value)?));
    GameId: |value| GameId::parse(value.as_str()?);
    PlayerId: |value| PlayerId::new(value.as_str()?).ok();
    Entry: |value| Entry::parse(value.as_str()?);
}
