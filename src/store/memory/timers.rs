use std::collections::{BTreeMap, BTreeSet};

use crate::table::Time;

/// At most one time for each key.
pub(super) struct Timers<K> {
    times: BTreeMap<K, Time>,
    order: BTreeSet<(Time, K)>,
}

impl<K> Default for Timers<K> {
    fn default() -> Self {
        Timers {
            times: BTreeMap::new(),
            order: BTreeSet::new(),
        }
    }
}

impl<K: Ord + Clone> Timers<K> {
    pub fn set(&mut self, key: K, time: Time) {
        self.remove(&key);
        self.times.insert(key.clone(), time);
        self.order.insert((time, key));
    }

    pub fn remove(&mut self, key: &K) -> bool {
        self.times
            .remove_entry(key)
            .is_some_and(|(key, time)| self.order.remove(&(time, key)))
    }

    pub fn time_of(&self, key: &K) -> Option<Time> {
        self.times.get(key).copied()
    }

    pub fn count(&self) -> usize {
        self.times.len()
    }

    /// Earliest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(Time, K)> {
        self.order.iter()
    }

    /// In the order of the keys.
    pub fn first_from(&self, least: &K) -> Option<&K> {
        self.times.range(least..).next().map(|(key, _)| key)
    }

    pub fn first_time(&self) -> Option<Time> {
        self.order.first().map(|(time, _)| *time)
    }

    pub fn take_due(&mut self, latest: Time, limit: usize) -> Vec<K> {
        let due = self.iter().take_while(|(time, _)| *time <= latest);
        let keys: Vec<K> = due.take(limit).map(|(_, key)| key.clone()).collect();
        keys.iter().for_each(|key| _ = self.remove(key));
        keys
    }
}
