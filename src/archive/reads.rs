use std::collections::HashSet;
use std::ops::Range;

use tokio_postgres::types::Type;
use uuid::Uuid;

use super::connections::Statement;
use super::row::{self, LATEST, columns, timestamp};
use super::{Archive, ArchiveError, ArchiveResult, ArchivedGame, ArchivedLog};
use crate::store::{Entry, Owner};
use crate::table::{GameId, Group, PlayerId, Time};
use crate::vocabulary::stored::{Read, Unreadable};

const GAMES_AN_EXPORT_PAGE: i64 = 200;

/// Which games to export.
pub(crate) struct Selection {
    pub player: Option<PlayerId>,
    pub group: Option<Group>,
    pub ended: Range<Time>,
}

/// A place in an export: a player's or a group's is in order of creation, and any other in order of ending.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor(Time, Uuid);

/// How a game is asked for.
#[derive(Clone)]
pub(crate) enum Which {
    /// The newest game that had the id, or else the one that has it as its uid.
    Latest(GameId),
    Uid(Uuid),
}

impl Archive {
    /// An answer for each, in order.
    pub async fn games(&self, wanted: &[Which]) -> ArchiveResult<Vec<Option<Read<ArchivedGame>>>> {
        let (schema, columns) = (&self.schema, columns(&self.schema));
        // The outer LIMIT makes the planner look each game up in the index.
        let sql = format!(
            "SELECT place, {columns} FROM unnest($1, $2) WITH ORDINALITY wanted(id, wanted_uid, place),
            LATERAL (SELECT * FROM {schema}.game_rows WHERE uid = coalesce(
                (SELECT uid FROM {schema}.game_rows WHERE game_id = id ORDER BY create_time DESC LIMIT 1), wanted_uid
            ) LIMIT 1) g"
        );
        let id_and_uid = |which: &Which| match which {
            Which::Latest(id) => (Some(id.to_string()), id.as_uid()),
            Which::Uid(uid) => (None, Some(*uid)),
        };
        let (ids, uids): (Vec<_>, Vec<_>) = wanted.iter().map(id_and_uid).unzip();
        let statement = Statement::new(sql)
            .with(Type::TEXT_ARRAY, ids)
            .with(Type::UUID_ARRAY, uids);
        let mut found = vec![None; wanted.len()];
        for row in self.read(statement).await? {
            let place: i64 = row.try_get("place")?;
            found[place as usize - 1] = Some(ArchivedGame::read(&row));
        }
        Ok(found)
    }

    pub async fn log(&self, uid: Uuid) -> ArchiveResult<Option<Read<ArchivedLog>>> {
        let (schema, columns) = (&self.schema, columns(&self.schema));
        let sql = format!("SELECT {columns}, g.log FROM {schema}.game_rows g WHERE uid = $1");
        let rows = self.read(Statement::new(sql).with(Type::UUID, uid)).await?;
        Ok(rows.first().map(ArchivedLog::read))
    }

    pub async fn trail(&self, uid: Uuid) -> ArchiveResult<Option<Vec<u8>>> {
        let sql = format!(
            "SELECT coalesce(trail, '') FROM {}.game_rows WHERE uid = $1",
            self.schema
        );
        let rows = self.read(Statement::new(sql).with(Type::UUID, uid)).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// Up to `limit` of the owner's games from before that entry, newest first.
    pub async fn page(
        &self,
        owner: &Owner,
        before: Option<&Entry>,
        limit: usize,
    ) -> ArchiveResult<Vec<(Entry, Read<ArchivedGame>)>> {
        let (schema, columns) = (&self.schema, columns(&self.schema));
        let (table, column) = match owner {
            Owner::Player(_) => ("seat_rows", "player_id"),
            Owner::Group(_) => ("game_rows", "group_name"),
        };
        let sql = format!(
            "SELECT {columns} FROM (
                SELECT uid FROM {schema}.{table} WHERE {column} = $1 AND (create_time, uid) < ($2, $3)
                ORDER BY create_time DESC, uid DESC LIMIT $4
            ) page JOIN {schema}.game_rows g USING (uid) ORDER BY g.create_time DESC, g.uid DESC"
        );
        let (time, uid) = before.map_or((LATEST, Uuid::max()), |entry| {
            (entry.create_time, entry.uid)
        });
        let statement = Statement::new(sql)
            .with(Type::TEXT, owner.name().to_owned())
            .with(Type::TIMESTAMPTZ, timestamp(time))
            .with(Type::UUID, uid)
            .with(Type::INT8, limit as i64);
        let rows = self.read(statement).await?;
        let listed = |row| Ok((row::entry(row).map_err(damaged)?, ArchivedGame::read(row)));
        rows.iter().map(listed).collect()
    }

    /// Those of the games that it has.
    pub async fn among(&self, uids: Vec<Uuid>) -> ArchiveResult<HashSet<Uuid>> {
        let sql = format!(
            "SELECT uid FROM {}.game_rows WHERE uid = ANY ($1)",
            self.schema
        );
        // With the writes, so that it takes no connection from callers.
        let rows = self
            .write(Statement::new(sql).with(Type::UUID_ARRAY, uids))
            .await?;
        rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
    }

    pub async fn count(&self, selection: &Selection) -> ArchiveResult<u64> {
        let sql = format!("SELECT count(*) {}", self.selected(selection));
        let count: i64 = self.read(selection.bind(sql)).await?[0].try_get(0)?;
        Ok(count.cast_unsigned())
    }

    /// The next games after the cursor, which it moves past them. None are left once it gives none.
    pub async fn export_page(
        &self,
        selection: &Selection,
        cursor: &mut Cursor,
    ) -> ArchiveResult<Vec<(Uuid, Read<ArchivedLog>)>> {
        let (time_column, order) = match (&selection.player, &selection.group) {
            (Some(_), _) => ("create_time", "s.create_time, s.uid"),
            (None, Some(_)) => ("create_time", "g.create_time, g.uid"),
            (None, None) => ("end_time", "g.end_time, g.uid"),
        };
        let (columns, selected) = (columns(&self.schema), self.selected(selection));
        let sql = format!(
            "SELECT {columns}, g.log {selected} AND ({order}) > ($5, $6) ORDER BY {order} LIMIT $7"
        );
        let statement = selection
            .bind(sql)
            .with(Type::TIMESTAMPTZ, timestamp(cursor.0))
            .with(Type::UUID, cursor.1)
            .with(Type::INT8, GAMES_AN_EXPORT_PAGE);
        let mut page = Vec::new();
        for row in self.read(statement).await? {
            let uid = row.try_get("uid")?;
            *cursor = Cursor(row::time(&row, time_column).map_err(damaged)?, uid);
            page.push((uid, ArchivedLog::read(&row)));
        }
        Ok(page)
    }

    /// `FROM` and `WHERE`, for the parameters of [`Selection::bind`].
    fn selected(&self, selection: &Selection) -> String {
        let schema = &self.schema;
        let seat = match selection.player {
            Some(_) => format!("JOIN {schema}.seat_rows s ON s.uid = g.uid AND s.player_id = $3"),
            None => String::new(),
        };
        let group = selection
            .group
            .as_ref()
            .map_or("", |_| "AND g.group_name = $4");
        format!(
            "FROM {schema}.game_rows g {seat} WHERE g.end_time >= $1 AND g.end_time < $2 {group}"
        )
    }
}

impl Selection {
    fn bind(&self, sql: String) -> Statement {
        let player = self
            .player
            .as_ref()
            .map(|player| player.as_str().to_owned());
        let group = self.group.as_ref().map(|group| group.as_str().to_owned());
        Statement::new(sql)
            .with(Type::TIMESTAMPTZ, timestamp(self.ended.start))
            .with(Type::TIMESTAMPTZ, timestamp(self.ended.end))
            .with(Type::TEXT, player)
            .with(Type::TEXT, group)
    }
}

/// For a row without which nobody can tell where a page ends.
fn damaged(error: Unreadable) -> ArchiveError {
    ArchiveError::Misconfigured(error.to_string())
}
