//! The job of an archived game that is due to leave the store. It goes only once the archive has shown
//! again that it has the game, since a restore or a failover may have set PostgreSQL back.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use uuid::Uuid;

use super::{GATHERING_TIME, POLICY};
use crate::archive::{Archive, ArchiveResult};
use crate::batch::Batches;
use crate::runtime::jobs::{Assignment, Handler, Policy};
use crate::runtime::{Failure, Shared, Snapshot};
use crate::store::{Entry, Loaded};

const LOOKUPS_AT_ONCE: usize = 8;

pub(super) struct Removals {
    archive: Arc<Archive>,
    /// `--archive-retention`, past which the archive lacks a game on purpose.
    kept_for: Duration,
    lookups: Batches<Uuid, ArchiveResult<bool>>,
}

impl Removals {
    pub fn new(archive: Arc<Archive>, kept_for: Option<Duration>) -> Removals {
        Removals {
            archive,
            kept_for: kept_for.unwrap_or(Duration::MAX),
            lookups: Batches::new(LOOKUPS_AT_ONCE, GATHERING_TIME),
        }
    }

    async fn is_archived(&self, uid: Uuid) -> Result<bool, Failure> {
        let look_up_all = async |uids: Vec<Uuid>| {
            let found = self.archive.among(uids.clone()).await;
            let is_found = |uid| Ok(found.as_ref().map_err(Clone::clone)?.contains(uid));
            uids.iter().map(is_found).collect()
        };
        let answer = self.lookups.submit(uid, look_up_all).await;
        Ok(answer.ok_or(Failure::Stopping)??)
    }
}

#[async_trait]
impl Handler for Removals {
    fn policy(&self) -> Policy {
        POLICY
    }

    fn is_ready(&self, shared: &Shared) -> bool {
        shared.attachment.is_usable()
    }

    async fn handle(&self, assignment: &mut Assignment) -> Result<(), Failure> {
        let Some(entry) = assignment.item::<Entry>().await? else {
            return Ok(());
        };
        let Shared {
            store, attachment, ..
        } = &*assignment.shared;
        attachment.check().await?;
        let mut hold_in = None;
        if !self.is_archived(entry.uid).await? {
            let Loaded { records, now, .. } = store.load(&entry.id, None).await?;
            let format = records.as_ref().map(|records| records.format);
            let outcome = Snapshot::read(records, now)
                .ok()
                .and_then(|it| it.state.outcome());
            let is_too_old = outcome.is_some_and(|it| now.since(it.end_time) >= self.kept_for);
            hold_in = format.filter(|_| !is_too_old);
        }
        if hold_in.is_some() {
            let game_id = entry.id.as_str();
            tracing::warn!(
                game_id,
                "the archive has lost this game, so it is archived again"
            );
        }
        Ok(store.settle_removal(&entry, hold_in).await?)
    }
}
