//! The topics that one connection should be subscribed to, against those that it is.

use std::collections::HashSet;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::store::Topic;

#[derive(Default)]
pub(super) struct WantedTopics {
    sets: Mutex<Sets>,
    pub changed: Notify,
}

#[derive(Default)]
struct Sets {
    wanted: HashSet<Topic>,
    /// What the connection has been told, or is being told.
    held: HashSet<Topic>,
    /// Exactly the topics that are in one of the two and not the other.
    differing: HashSet<Topic>,
}

impl WantedTopics {
    pub fn want(&self, topic: Topic, is_wanted: bool) {
        let mut sets = self.sets.lock();
        if is_wanted {
            sets.wanted.insert(topic.clone());
        } else {
            sets.wanted.remove(&topic);
        }
        if sets.held.contains(&topic) == is_wanted {
            sets.differing.remove(&topic);
        } else {
            sets.differing.insert(topic);
        }
        self.changed.notify_one();
    }

    pub fn wanted(&self) -> Vec<Topic> {
        self.sets.lock().wanted.iter().cloned().collect()
    }

    pub fn is_held(&self, topic: &Topic) -> bool {
        self.sets.lock().held.contains(topic)
    }

    /// For when the connection has gone, and its subscriptions with it.
    pub fn start_over(&self) {
        let sets = &mut *self.sets.lock();
        sets.held.clear();
        sets.differing.clone_from(&sets.wanted);
    }

    /// The topics to subscribe to, and those to leave.
    pub fn take_changes(&self) -> (Vec<Topic>, Vec<Topic>) {
        let sets = &mut *self.sets.lock();
        let (joins, leaves): (Vec<_>, Vec<_>) = std::mem::take(&mut sets.differing)
            .into_iter()
            .partition(|topic| sets.wanted.contains(topic));
        sets.held.extend(joins.iter().cloned());
        for topic in &leaves {
            sets.held.remove(topic);
        }
        (joins, leaves)
    }
}
