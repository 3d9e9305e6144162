use async_trait::async_trait;
use rusqlite::{OptionalExtension, Result};

use super::EmbeddedStore;
use super::session::Session;
use crate::store::{
    Commit, Copies, Creation, GameRecords, Glance, Loaded, Log, Records, RequestKey, StoreResult,
    Timing, Topic, Written,
};
use crate::table::{GameId, Head, Tag, Time};
use crate::vocabulary::Format;

pub(super) struct GameRow {
    pub number: i64,
    pub records: Records,
    pub attendance: Vec<u8>,
    pub is_archived: bool,
    pub expiry: Option<Time>,
}

impl Session<'_> {
    pub fn game(&self, id: &GameId) -> Result<Option<GameRow>> {
        let sql =
            "SELECT number, format, version, tag, game, state, annulment, attendance, is_archived, expiry
                   FROM games WHERE id = ? AND (expiry IS NULL OR expiry > ?)";
        let row = self.row(sql, (id, self.now)).optional()?;
        let Some((
            number,
            format,
            version,
            tag,
            game,
            state,
            annulment,
            attendance,
            is_archived,
            expiry,
        )) = row
        else {
            return Ok(None);
        };
        let records = Records {
            format,
            head: Head { version, tag },
            game,
            state,
            annulment,
        };
        Ok(Some(GameRow {
            number,
            records,
            attendance,
            is_archived,
            expiry,
        }))
    }

    /// `None` unless that is its head.
    pub fn game_at(&self, id: &GameId, head: Head) -> Result<Option<GameRow>> {
        Ok(self.game(id)?.filter(|game| game.records.head == head))
    }

    fn tag_at(&self, game: &GameRow, version: u32) -> Result<Option<Tag>> {
        let sql = "SELECT tag FROM events WHERE game = ? AND version = ?";
        self.value(sql, (game.number, version))
    }

    fn receipt(&self, game: &GameRow, request: RequestKey) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT record FROM receipts WHERE game = ? AND request = ?";
        self.value(sql, (game.number, request))
    }

    /// False if the request has one already.
    fn add_receipt(&self, game: &GameRow, request: RequestKey, receipt: &[u8]) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)";
        Ok(self.execute(sql, (game.number, request, receipt))? == 1)
    }

    fn add_event(&self, game: i64, Head { version, tag }: Head, record: &[u8]) -> Result<usize> {
        let sql = "REPLACE INTO events VALUES (?, ?, ?, ?)";
        self.execute(sql, (game, version, tag, record))
    }

    /// For a write that would lead to `head`, and finds the game gone on.
    fn repeat_or_conflict(&self, game: &GameRow, head: Head) -> Result<Written> {
        Ok(match self.tag_at(game, head.version)? == Some(head.tag) {
            true => Written::Applied,
            false => Written::Conflict,
        })
    }

    fn is_late(&self, timing: Timing) -> Result<bool> {
        let distance = self.now.since(timing.time).max(timing.time.since(self.now));
        let has_gap = timing.no_outage_since.map(|time| self.has_gap_since(time));
        Ok(distance > timing.tolerance || has_gap.transpose()? == Some(true))
    }

    fn create(&self, creation: Creation) -> Result<Written> {
        let Creation { id, records, .. } = &creation;
        if let Some(existing) = self.game(id)? {
            return self.repeat_or_conflict(&existing, records.head);
        }
        if self.maintenance()?.is_some() {
            return Ok(Written::InMaintenance);
        }
        if self.now > creation.latest_arrival {
            return Ok(Written::Late);
        }
        // It takes the place of any expired game of that id.
        let sql =
            "REPLACE INTO games (id, format, version, tag, game, state) VALUES (?, ?, ?, ?, ?, ?)";
        let (Head { version, tag }, format) = (records.head, records.format);
        self.execute(
            sql,
            (id, format, version, tag, &records.game, &records.state),
        )?;
        let number = self.connection.last_insert_rowid();
        for (version, event) in (1..).zip(&creation.events) {
            self.add_event(number, Head { version, tag }, event)?;
        }
        self.apply_edits(&creation.edits)?;
        Ok(Written::Applied)
    }

    fn commit(&self, commit: Commit) -> Result<Written> {
        let Some(game) = self.game(&commit.id)? else {
            return Ok(Written::Conflict);
        };
        if game.records.head != commit.after {
            return self.repeat_or_conflict(&game, commit.head());
        }
        if self.maintenance()?.is_some() {
            return Ok(Written::InMaintenance);
        }
        let has_other_attendance = commit
            .attendance
            .as_ref()
            .is_some_and(|it| *it != game.attendance);
        if has_other_attendance || game.records.format != commit.old_format {
            return Ok(Written::Conflict);
        }
        if let Some(timing) = commit.timing
            && self.is_late(timing)?
        {
            return Ok(Written::Late);
        }
        // This is the last check, and the first write.
        if let Some((request, receipt)) = &commit.receipt
            && !self.add_receipt(&game, *request, receipt)?
        {
            return Ok(Written::Conflict);
        }
        let Head { version, tag } = commit.head();
        let sql = "UPDATE games SET format = ?, version = ?, tag = ?, state = ? WHERE number = ?";
        self.execute(
            sql,
            (commit.format, version, tag, &commit.state, game.number),
        )?;
        for (version, event) in (commit.after.version + 1..).zip(&commit.events) {
            self.add_event(game.number, Head { version, tag }, event)?;
        }
        self.apply_edits(&commit.edits)?;
        self.add_to_trail(game.number, &commit.trail)?;
        self.publish(Topic::Game(commit.id), commit.notice);
        Ok(Written::Applied)
    }
}

#[async_trait]
impl GameRecords for EmbeddedStore {
    fn now(&self) -> Time {
        (self.database.clock)()
    }

    async fn probe(&self) -> StoreResult<()> {
        self.database.write(|db| db.probe()).await
    }

    async fn load(&self, id: &GameId, request: Option<RequestKey>) -> StoreResult<Loaded> {
        let id = id.clone();
        let loading = self.database.read(move |db| {
            let game = db.game(&id)?;
            let receipt = match game.as_ref().zip(request) {
                Some((game, request)) => db.receipt(game, request)?,
                None => None,
            };
            let (records, attendance) = game.map(|it| (it.records, it.attendance)).unzip();
            Ok(Loaded {
                now: db.now,
                records,
                attendance: attendance.unwrap_or_default(),
                receipt,
            })
        });
        loading.await
    }

    async fn read_log(&self, id: &GameId, after: u32, limit: u32) -> StoreResult<Log> {
        let id = id.clone();
        let reading = self.database.read(move |db| {
            let mut log = Log {
                now: db.now,
                records: None,
                tag_before: None,
                events: Vec::new(),
                trail: Vec::new(),
            };
            if let Some(game) = db.game(&id)? {
                let sql = "SELECT tag, record FROM events
                           WHERE game = ?1 AND version > ?2 AND version <= ?2 + ?3 ORDER BY version";
                log.events = db.rows(sql, (game.number, after, limit))?;
                log.tag_before = db.tag_at(&game, after)?;
                if after == 0 {
                    log.trail = db.trail(game.number)?;
                }
                log.records = Some(game.records);
            }
            Ok(log)
        });
        reading.await
    }

    async fn glance(&self, id: &GameId) -> StoreResult<Glance> {
        let loaded = self.load(id, None).await?;
        Ok(Glance {
            head: loaded.records.map(|records| records.head),
            attendance: loaded.attendance,
        })
    }

    async fn create(&self, creation: &Creation) -> StoreResult<Written> {
        let creation = creation.clone();
        self.database.write(|db| db.create(creation)).await
    }

    async fn commit(&self, commit: &Commit) -> StoreResult<Written> {
        let commit = commit.clone();
        self.database.write(|db| db.commit(commit)).await
    }

    async fn file_receipt(
        &self,
        id: &GameId,
        head: Head,
        request: RequestKey,
        receipt: &[u8],
    ) -> StoreResult<Written> {
        let (id, receipt) = (id.clone(), receipt.to_vec());
        let filing = self.database.write(move |db| {
            let Some(game) = db.game_at(&id, head)? else {
                return Ok(Written::Conflict);
            };
            db.add_receipt(&game, request, &receipt)?;
            Ok(match db.receipt(&game, request)? == Some(receipt) {
                true => Written::Applied,
                false => Written::Conflict,
            })
        });
        filing.await
    }

    async fn send_signal(&self, id: &GameId, seat: u8, notice: &[u8]) -> StoreResult<bool> {
        if !self.signal_debts.charge(id, seat, self.now()) {
            return Ok(false);
        }
        let (topic, notice) = (Topic::Game(id.clone()), notice.to_vec());
        let sending = self.database.write(|db| {
            db.publish(topic, notice);
            Ok(true)
        });
        sending.await
    }

    fn waits_for_replicas(&self) -> bool {
        false
    }

    async fn confirm(&self, _: &GameId, _: Head, _: Copies) -> StoreResult<()> {
        Ok(())
    }

    async fn confirm_ending(&self, _: &GameId, _: Format, _: Head, _: Copies) -> StoreResult<()> {
        Ok(())
    }
}
