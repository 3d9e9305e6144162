use std::collections::HashMap;

use async_trait::async_trait;

use super::{MOST_GAMES, MemoryStore, full};
use crate::store::{
    Commit, Copies, Creation, GameRecords, Glance, Loaded, Log, Records, RequestKey, StoreResult,
    Timing, Topic, Written,
};
use crate::table::{GameId, Head, Tag, Time};
use crate::vocabulary::Format;

pub(super) struct StoredGame {
    pub records: Records,
    pub is_archived: bool,
    pub attendance: Vec<u8>,
    events: Vec<(Tag, Vec<u8>)>,
    receipts: HashMap<RequestKey, Vec<u8>>,
}

impl StoredGame {
    fn tag_at(&self, version: u32) -> Option<Tag> {
        Some(self.events.get(version.checked_sub(1)? as usize)?.0)
    }

    /// For a write that would lead to `head`, and finds the game gone on.
    fn repeat_or_conflict(&self, head: Head) -> Written {
        if self.tag_at(head.version) == Some(head.tag) {
            Written::Applied
        } else {
            Written::Conflict
        }
    }
}

#[async_trait]
impl GameRecords for MemoryStore {
    fn now(&self) -> Time {
        self.clock.now()
    }

    async fn probe(&self) -> StoreResult<()> {
        Ok(())
    }

    async fn load(&self, id: &GameId, request: Option<RequestKey>) -> StoreResult<Loaded> {
        let data = self.data.lock();
        let game = data.games.get(id);
        Ok(Loaded {
            now: self.now(),
            records: game.map(|game| game.records.clone()),
            attendance: game.map(|game| game.attendance.clone()).unwrap_or_default(),
            receipt: game
                .zip(request)
                .and_then(|(game, key)| game.receipts.get(&key).cloned()),
        })
    }

    async fn read_log(&self, id: &GameId, after: u32, limit: u32) -> StoreResult<Log> {
        let data = self.data.lock();
        let game = data.games.get(id);
        let later = game
            .and_then(|game| game.events.get(after as usize..))
            .unwrap_or_default();
        Ok(Log {
            now: self.now(),
            records: game.map(|game| game.records.clone()),
            tag_before: game.and_then(|game| game.tag_at(after)),
            events: later.iter().take(limit as usize).cloned().collect(),
        })
    }

    async fn glance(&self, id: &GameId) -> StoreResult<Glance> {
        let Loaded {
            records,
            attendance,
            ..
        } = self.load(id, None).await?;
        let head = records.map(|records| records.head);
        Ok(Glance { head, attendance })
    }

    async fn create(&self, creation: &Creation) -> StoreResult<Written> {
        let (head, data) = (creation.records.head, &mut *self.data.lock());
        if let Some(existing) = data.games.get(&creation.id) {
            return Ok(existing.repeat_or_conflict(head));
        }
        if self.now() > creation.latest_arrival {
            return Ok(Written::Late);
        }
        if data.games.len() >= MOST_GAMES {
            return Err(full(MOST_GAMES));
        }
        self.apply_edits(data, &creation.edits);
        let stored = StoredGame {
            records: creation.records.clone(),
            is_archived: false,
            attendance: Vec::new(),
            events: vec![(head.tag, creation.event.clone())],
            receipts: HashMap::new(),
        };
        data.games.insert(creation.id.clone(), stored);
        Ok(Written::Applied)
    }

    async fn commit(&self, commit: &Commit) -> StoreResult<Written> {
        let data = &mut *self.data.lock();
        let Some(game) = data.games.get_mut(&commit.id) else {
            return Ok(Written::Conflict);
        };
        if game.records.head != commit.after {
            return Ok(game.repeat_or_conflict(commit.head()));
        }
        let now = self.now();
        let is_late = |timing: Timing| {
            let is_off = now.since(timing.time).max(timing.time.since(now)) > timing.tolerance;
            let has_gap = |since| data.pulse.has_gap_since(since, now);
            is_off || timing.no_outage_since.is_some_and(has_gap)
        };
        if commit.timing.is_some_and(is_late) {
            return Ok(Written::Late);
        }
        let has_receipt = commit
            .receipt
            .as_ref()
            .is_some_and(|(key, _)| game.receipts.contains_key(key));
        let is_outdated = |attendance: &Vec<u8>| *attendance != game.attendance;
        if commit.attendance.as_ref().is_some_and(is_outdated) {
            return Ok(Written::Conflict);
        }
        if has_receipt || game.records.format != commit.old_format {
            return Ok(Written::Conflict);
        }
        game.records.format = commit.format;
        game.records.head = commit.head();
        game.records.state.clone_from(&commit.state);
        let tagged = commit
            .events
            .iter()
            .map(|event| (commit.tag, event.clone()));
        game.events.extend(tagged);
        game.receipts.extend(commit.receipt.clone());
        self.apply_edits(data, &commit.edits);
        self.publish(Topic::Game(commit.id.clone()), &commit.notice);
        Ok(Written::Applied)
    }

    async fn file_receipt(
        &self,
        id: &GameId,
        head: Head,
        request: RequestKey,
        receipt: &[u8],
    ) -> StoreResult<Written> {
        let mut data = self.data.lock();
        let game = data
            .games
            .get_mut(id)
            .filter(|game| game.records.head == head);
        let filed = game.map(|game| game.receipts.entry(request).or_insert(receipt.into()));
        Ok(match filed {
            Some(filed) if filed == receipt => Written::Applied,
            _ => Written::Conflict,
        })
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
