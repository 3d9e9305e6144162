use async_trait::async_trait;

use super::{Data, MemoryStore};
use crate::store::{
    Backlog, Entry, Games, NewsQueue, NotificationId, Peek, REDELIVERY, StoreResult, Topic,
};
use crate::table::{NOTIFICATION_LIFETIME, NotificationChanges};

impl MemoryStore {
    pub(super) fn post(&self, data: &mut Data, entry: &Entry, mail: &NotificationChanges) {
        if *mail == NotificationChanges::default() {
            return;
        }
        let stale_by = self.now().earlier_by(NOTIFICATION_LIFETIME);
        let stale: Vec<NotificationId> = data.news.due_by(stale_by).cloned().collect();
        let withdrawn = mail
            .withdrawn
            .iter()
            .map(|&key| NotificationId::new(entry, key));
        for id in withdrawn.chain(stale) {
            data.news.remove(&id);
        }
        for news in &mail.posted {
            data.news
                .set(NotificationId::new(entry, news.key), news.due);
        }
        self.publish(Topic::Notification(0), &[]);
    }
}

#[async_trait]
impl NewsQueue for MemoryStore {
    async fn peek_news(&self, _: usize, ids: &[NotificationId]) -> StoreResult<Peek> {
        let news = &self.data.lock().news;
        Ok(Peek {
            are_queued: ids.iter().map(|id| news.time_of(id).is_some()).collect(),
            until_next: news.first_time().map(|time| time.since(self.now())),
        })
    }

    async fn claim_news(&self, _: usize, most: usize) -> StoreResult<Vec<NotificationId>> {
        Ok(self.data.lock().news.lease(self.now(), REDELIVERY, most))
    }

    async fn drop_news(&self, _: usize, ids: &[NotificationId]) -> StoreResult<()> {
        let news = &mut self.data.lock().news;
        for id in ids {
            news.remove(id);
        }
        self.publish(Topic::Notification(0), &[]);
        Ok(())
    }

    async fn news_backlog(&self, _: usize) -> StoreResult<Backlog> {
        let (news, now) = (&self.data.lock().news, self.now());
        Ok(Backlog {
            size: news.count() as u64,
            longest_wait: now.since(news.first_time().unwrap_or(now)),
        })
    }
}
