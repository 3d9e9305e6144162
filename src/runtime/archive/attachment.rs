//! Which archive the store's ended games are in. A replica that lacks it must not answer as if
//! there were none, nor put games into another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::time::sleep;

use super::ArchivingError;
use crate::archive::{Archive, ArchiveError};
use crate::runtime::Shared;
use crate::runtime::jobs::{Streak, Work};
use crate::store::{Fact, Store};

/// How soon a replica follows `meydan archive`, or another replica that has attached an archive.
pub(super) const ATTACHMENT_INTERVAL: Duration = Duration::from_secs(1);

pub(in crate::runtime) struct Attachment {
    store: Arc<dyn Store>,
    own: Option<Arc<Archive>>,
    /// Whether the store named an archive when it was last asked.
    is_attached: AtomicBool,
    is_usable: AtomicBool,
}

impl Attachment {
    /// It does not wait for the archive.
    pub async fn new(store: Arc<dyn Store>, own: Option<Arc<Archive>>) -> Arc<Attachment> {
        let attachment = Attachment {
            store,
            own,
            is_attached: AtomicBool::new(false),
            is_usable: AtomicBool::new(false),
        };
        // If the store is away, `keep_following` tries again.
        let _ = attachment.ask_store().await;
        Arc::new(attachment)
    }

    /// Whether ended games belong in an archive, be it this replica's or not.
    pub fn is_archiving(&self) -> bool {
        self.own.is_some() || self.is_attached.load(Relaxed)
    }

    /// Whether the last regular [`Attachment::check`] passed.
    pub fn is_usable(&self) -> bool {
        self.is_usable.load(Relaxed)
    }

    /// Succeeds if this replica has the store's archive, or the store has none. It asks the store
    /// only if that had none, and then gives it this replica's.
    pub async fn check(&self) -> Result<(), ArchivingError> {
        if !self.is_attached.load(Relaxed) {
            self.ask_store().await?;
        }
        let Some(own) = &self.own else {
            return match self.is_attached.load(Relaxed) {
                true => Err(ArchiveError::Misconfigured(LACKING.into()).into()),
                false => Ok(()),
            };
        };
        let identity = own.identity().await?;
        if !self.is_attached.load(Relaxed) {
            self.adopt(Some(
                self.store.establish_fact(Fact::Archive, &identity).await?,
            ));
        }
        Ok(own.refuse_unexpected(&identity)?)
    }

    pub async fn keep_following(shared: Arc<Shared>) {
        let (attachment, metrics) = (&shared.attachment, &shared.metrics);
        let mut streak = Streak::default();
        loop {
            if attachment.is_attached.load(Relaxed) {
                let _ = attachment.ask_store().await;
            }
            let checked = attachment.check().await;
            attachment.is_usable.store(checked.is_ok(), Relaxed);
            if let Err(ArchivingError::Archive(ArchiveError::Misconfigured(problem))) = &checked {
                if metrics.archive_misconfigured.set(1) == 0 {
                    tracing::error!("{problem}");
                }
            } else if checked.is_ok() {
                metrics.archive_misconfigured.set(0);
            }
            let is_store_away = matches!(checked, Err(ArchivingError::Store(_)));
            if attachment.own.is_some() && !is_store_away {
                let age = streak.age_at(&checked);
                shared.stuck_work.note(Work::Archive, age, &checked);
                metrics.archive_failures.inc_by(checked.is_err().into());
            }
            sleep(ATTACHMENT_INTERVAL).await;
        }
    }

    async fn ask_store(&self) -> Result<(), ArchivingError> {
        self.adopt(self.store.fact(Fact::Archive).await?);
        Ok(())
    }

    fn adopt(&self, identity: Option<String>) {
        let is_attached = identity.is_some();
        if let Some(own) = &self.own {
            own.expect(identity);
        }
        self.is_attached.store(is_attached, Relaxed);
    }
}

const LACKING: &str = "this store has an archive, and this replica lacks it. Give --archive-url, \
    or run `meydan archive detach`";
