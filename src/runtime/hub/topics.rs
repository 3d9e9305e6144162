//! Shares one pub/sub subscription, and one small view of what it has brought, among a topic's listeners.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::store::{Store, Topic};

pub(super) struct Topics<View> {
    store: Arc<dyn Store>,
    /// Each with its count of listeners.
    views: Mutex<HashMap<Topic, (usize, watch::Sender<View>)>>,
}

/// Keeps a topic subscribed until it is dropped.
pub(in crate::runtime) struct Listening<View> {
    topics: Arc<Topics<View>>,
    topic: Topic,
    pub view: watch::Receiver<View>,
}

impl<View: Default> Topics<View> {
    pub fn new(store: Arc<dyn Store>) -> Arc<Topics<View>> {
        let views = Mutex::default();
        Arc::new(Topics { store, views })
    }

    pub fn listen(self: &Arc<Self>, topic: Topic) -> Listening<View> {
        let mut views = self.views.lock();
        let (listeners, view) = views.entry(topic.clone()).or_insert_with(|| {
            self.store.subscribe(topic.clone());
            (0, watch::Sender::default())
        });
        *listeners += 1;
        Listening {
            topics: self.clone(),
            topic,
            view: view.subscribe(),
        }
    }

    pub fn all(&self) -> Vec<Topic> {
        self.views.lock().keys().cloned().collect()
    }

    /// `None` if nobody listens.
    pub fn view(&self, topic: &Topic) -> Option<watch::Sender<View>> {
        self.views.lock().get(topic).map(|(_, view)| view.clone())
    }

    pub fn edit(&self, topic: &Topic, edit: impl FnOnce(&mut View)) {
        if let Some(view) = self.view(topic) {
            view.send_modify(edit);
        }
    }
}

impl<View> Drop for Listening<View> {
    fn drop(&mut self) {
        let mut views = self.topics.views.lock();
        if let Some((listeners @ 2.., _)) = views.get_mut(&self.topic) {
            *listeners -= 1;
        } else {
            views.remove(&self.topic);
            self.topics.store.unsubscribe(self.topic.clone());
        }
    }
}
