use std::sync::Arc;

use async_trait::async_trait;

use super::EmbeddedStore;
use crate::store::{NoticeSink, Notices, Topic};

#[async_trait]
impl Notices for EmbeddedStore {
    fn subscribe(&self, topic: Topic) {
        self.topics.lock().insert(topic);
    }

    fn unsubscribe(&self, topic: Topic) {
        self.topics.lock().remove(&topic);
    }

    async fn relay(&self, sink: Arc<dyn NoticeSink>) {
        let mut notices = self.database.notices.subscribe();
        loop {
            let topics = self.topics.lock().iter().cloned().collect();
            sink.subscribed(topics);
            // It fails if it has fallen behind, and so has missed some.
            while let Ok((topic, notice)) = notices.recv().await {
                if self.topics.lock().contains(&topic) {
                    sink.heard(&topic, &notice);
                }
            }
        }
    }
}
