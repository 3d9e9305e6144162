use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use async_trait::async_trait;

use super::{MOST_RESULTS, MemoryStore, full};
use crate::store::results::{ERASURE_SLACK, OWN_RESULT_DELAY};
use crate::store::{
    Delivery, Erasure, Fetch, GameRecords, MOST_SUBSCRIPTIONS, ResultId, Results, StoreResult,
    Subscription, SubscriptionName, Topic,
};
use crate::table::{PlayerId, Time};

#[derive(Default)]
pub(super) struct Stream {
    entries: VecDeque<Delivery>,
    last_serial: u64,
    groups: BTreeMap<SubscriptionName, Group>,
    erasures: HashMap<PlayerId, Erasure>,
}

#[derive(Default)]
struct Group {
    ack_timeout: Duration,
    last_delivered: u64,
    /// Who holds each result, and since when.
    pending: BTreeMap<ResultId, (String, Time)>,
}

impl Group {
    fn needs(&self, id: ResultId) -> bool {
        id.serial > self.last_delivered || self.pending.contains_key(&id)
    }

    fn overdue(&self, consumer: &str, own: bool, now: Time) -> impl Iterator<Item = ResultId> {
        let longest_hold = if own {
            self.ack_timeout + OWN_RESULT_DELAY
        } else {
            self.ack_timeout
        };
        self.pending
            .iter()
            .filter(move |(_, (holder, since))| {
                (holder == consumer) == own && now.since(*since) >= longest_hold
            })
            .map(|(id, _)| *id)
    }
}

#[async_trait]
impl Results for MemoryStore {
    async fn append_result(&self, record: &[u8]) -> StoreResult<()> {
        let stream = &mut self.data.lock().results;
        if stream.entries.len() >= MOST_RESULTS {
            return Err(full(MOST_RESULTS));
        }
        stream.last_serial += 1;
        let id = ResultId {
            millis: self.now().millis(),
            serial: stream.last_serial,
        };
        stream.entries.push_back(Delivery {
            id,
            record: record.to_vec(),
        });
        self.publish(Topic::Results, &[]);
        Ok(())
    }

    async fn put_subscription(
        &self,
        name: &SubscriptionName,
        ack_timeout: Duration,
    ) -> StoreResult<bool> {
        let groups = &mut self.data.lock().results.groups;
        let fits = groups.contains_key(name) || groups.len() < MOST_SUBSCRIPTIONS;
        if fits {
            groups.entry(name.clone()).or_default().ack_timeout = ack_timeout;
        }
        Ok(fits)
    }

    async fn subscriptions(&self) -> StoreResult<Vec<Subscription>> {
        let stream = &self.data.lock().results;
        let describe = |(name, group): (&SubscriptionName, &Group)| {
            let undelivered =
                (stream.last_serial - group.last_delivered).min(stream.entries.len() as u64);
            let backlog = undelivered + group.pending.len() as u64;
            Subscription {
                name: name.clone(),
                ack_timeout: group.ack_timeout,
                backlog,
            }
        };
        Ok(stream.groups.iter().map(describe).collect())
    }

    async fn delete_subscription(&self, name: &SubscriptionName) -> StoreResult<bool> {
        let existed = self.data.lock().results.groups.remove(name).is_some();
        self.publish(Topic::Results, &[]);
        Ok(existed)
    }

    async fn fetch_results(&self, fetch: Fetch<'_>) -> StoreResult<Option<Vec<Delivery>>> {
        let (now, stream) = (self.now(), &mut self.data.lock().results);
        let (entries, groups) = (&stream.entries, &mut stream.groups);
        let Some(group) = groups.get_mut(fetch.subscription) else {
            return Ok(None);
        };
        let held = group
            .pending
            .values()
            .filter(|(holder, _)| holder == fetch.consumer)
            .count();
        let overdue = |own| {
            group
                .overdue(fetch.consumer, own, now)
                .take_while(|_| fetch.reclaim)
        };
        let undelivered = entries.partition_point(|entry| entry.id.serial <= group.last_delivered);
        let fresh = entries.range(undelivered..).map(|entry| entry.id);
        let more = overdue(false)
            .chain(fresh)
            .take(fetch.max_unacked.saturating_sub(held));
        let ids: Vec<ResultId> = overdue(true).chain(more).take(fetch.limit).collect();
        let deliver = |id: ResultId| {
            group.pending.insert(id, (fetch.consumer.into(), now));
            group.last_delivered = group.last_delivered.max(id.serial);
            Some(entries[entries.binary_search_by_key(&id, |entry| entry.id).ok()?].clone())
        };
        Ok(Some(ids.into_iter().filter_map(deliver).collect()))
    }

    async fn ack_results(&self, name: &SubscriptionName, ids: &[ResultId]) -> StoreResult<bool> {
        let mut data = self.data.lock();
        let Some(group) = data.results.groups.get_mut(name) else {
            return Ok(false);
        };
        ids.iter().for_each(|id| drop(group.pending.remove(id)));
        self.publish(Topic::Results, &[]);
        Ok(true)
    }

    async fn note_erasure(&self, player: &PlayerId, pseudonym: &PlayerId) -> StoreResult<()> {
        let erasure = Erasure {
            time: self.now(),
            pseudonym: pseudonym.clone(),
        };
        self.data
            .lock()
            .results
            .erasures
            .insert(player.clone(), erasure);
        Ok(())
    }

    async fn erasures(&self, players: &[&PlayerId]) -> StoreResult<Vec<Option<Erasure>>> {
        let erasures = &self.data.lock().results.erasures;
        Ok(players
            .iter()
            .map(|&player| erasures.get(player).cloned())
            .collect())
    }

    async fn trim_results(&self, before: Time) -> StoreResult<()> {
        let stream = &mut self.data.lock().results;
        let is_spent = |Delivery { id, .. }: &mut Delivery| {
            id.millis < before.millis() && !stream.groups.values().any(|group| group.needs(*id))
        };
        while stream.entries.pop_front_if(is_spent).is_some() {}
        let oldest = stream
            .entries
            .front()
            .map(|it| Time::from_millis(it.id.millis));
        let oldest = oldest.unwrap_or(self.now());
        stream
            .erasures
            .retain(|_, it| it.time + ERASURE_SLACK > oldest);
        Ok(())
    }
}
