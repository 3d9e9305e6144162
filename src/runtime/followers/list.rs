//! The lists that a replica tracks. Each lasts from its first follower until its last, or until a failure.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore};

use super::audience::{Audience, ListReader, Signals};
use crate::room::Room;
use crate::runtime::{Failure, Shared};
use crate::store::Owner;

/// Reads of indexes on a replica, apart from each list's first.
const SCANS_AT_ONCE: usize = 64;

pub(super) struct Lists {
    pub shared: Arc<Shared>,
    pub scans: Semaphore,
    /// For the games of all lists.
    room: Arc<Room>,
    /// It is locked before any audience.
    open: Mutex<HashMap<Owner, Arc<List>>>,
}

pub(super) struct List {
    pub lists: Arc<Lists>,
    pub owner: Owner,
    pub audience: Mutex<Audience>,
    /// Tells the tracker that a follower has come or gone.
    pub audience_changed: Notify,
}

/// The tracker's hold on its list. Dropping it ends the list's streams.
pub(super) struct TrackedList(pub Arc<List>);

/// A follower's place in a list's audience.
pub(super) struct Membership {
    pub list: Arc<List>,
    pub number: u64,
    pub signals: Arc<Signals>,
}

impl Lists {
    pub fn new(shared: Arc<Shared>) -> Arc<Lists> {
        Arc::new(Lists {
            scans: Semaphore::new(SCANS_AT_ONCE),
            room: Room::new(shared.settings.most_followed_games),
            open: Mutex::default(),
            shared,
        })
    }

    /// It also gives the list if that is new, and needs a tracker.
    pub fn join(
        self: &Arc<Self>,
        owner: &Owner,
        reader: Option<ListReader>,
    ) -> Result<(Membership, Option<TrackedList>), Failure> {
        let mut open = self.open.lock();
        let known = open.get(owner).cloned();
        let is_new = known.is_none();
        let list = known.unwrap_or_else(|| {
            Arc::new(List {
                lists: self.clone(),
                owner: owner.clone(),
                audience: Mutex::new(Audience::new(self.room.clone())),
                audience_changed: Notify::new(),
            })
        });
        let (number, signals) = list.audience.lock().join(reader)?;
        open.insert(owner.clone(), list.clone());
        list.audience_changed.notify_one();
        let new_list = is_new.then(|| TrackedList(list.clone()));
        Ok((
            Membership {
                list,
                number,
                signals,
            },
            new_list,
        ))
    }
}

impl List {
    /// Any player may follow a group, so only a player's own short list goes ahead of the lane.
    pub fn is_bulk(&self, games: usize) -> bool {
        const SHORT: usize = 32;
        matches!(self.owner, Owner::Group(_)) || games > SHORT
    }

    /// Closes it if nobody follows it.
    pub fn close_if_deserted(&self) -> bool {
        if self.audience.lock().size() > 0 {
            return false;
        }
        let mut open = self.lists.open.lock();
        let is_deserted = self.audience.lock().size() == 0;
        if is_deserted {
            self.leave(&mut open);
        }
        is_deserted
    }

    pub fn close(&self, cause: &Failure) {
        self.leave(&mut self.lists.open.lock());
        self.audience.lock().dismiss_all(cause);
    }

    /// Its owner may have a newer list by now.
    fn leave(&self, open: &mut HashMap<Owner, Arc<List>>) {
        if open
            .get(&self.owner)
            .is_some_and(|list| std::ptr::eq(&**list, self))
        {
            open.remove(&self.owner);
        }
    }
}

impl Deref for TrackedList {
    type Target = Arc<List>;

    fn deref(&self) -> &Arc<List> {
        &self.0
    }
}

impl Drop for TrackedList {
    fn drop(&mut self) {
        self.close(&Failure::Stopping);
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.list.audience.lock().leave(self.number);
        self.list.audience_changed.notify_one();
    }
}
