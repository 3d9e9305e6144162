//! Keeps one list's audience up to date. It decides which of the entries that are found need a look.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use uuid::Uuid;

use super::audience::Sighting;
use super::finder::{ENTRIES_A_READ, Finder, Found};
use super::followed::{FirstLook, Followed, Loader};
use super::list::{List, TrackedList};
use super::moment::Moment;
use crate::runtime::Failure;
use crate::runtime::bulk::Account;
use crate::runtime::error::MOST_FOLLOWED;
use crate::store::{Entry, INDEX_CHECK_DELAY};
use crate::table::Time;

/// Past that, an ending may be sent twice.
const MOST_SETTLED: usize = 4 * MOST_FOLLOWED;

/// How the tracker came by an entry. Of two ways, the later one here counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// It was running when the list opened.
    Opening,
    /// A later read of the running games. An index may go on naming a game whose ending has been sent.
    Recount,
    New,
    /// It may have joined the list after that opened. So it is owed even if it had ended by then,
    /// since a `ListGames` from that time may have lacked it.
    Late,
}

/// A game that a search may find again, and that needs no second look.
struct Settled {
    /// It is forgotten once no search goes back this far.
    until: Time,
    ending: Option<SentEnding>,
}

#[derive(Clone, Copy)]
struct SentEnding {
    time: Time,
    /// The last follower who had joined by then.
    last_member: u64,
}

/// Finds all that was running when some followers joined, so that they can be told when they are caught up.
struct CatchUp {
    last_member: u64,
    /// The number of a search that begins after they joined.
    search: u64,
    /// What awaited its first look when that search ended.
    owed: Option<HashSet<Uuid>>,
}

enum Report {
    Looked(Entry, Source, FirstLook),
    Changed(Box<Followed>, Sighting),
}

struct Tracker {
    list: Arc<List>,
    loader: Arc<Loader>,
    finder: Finder,
    opened: Moment,
    /// Each game's next report.
    reports: FuturesUnordered<BoxFuture<'static, Result<Report, Failure>>>,
    /// The entries that await their first look, and how each has been found again meanwhile.
    unseen: HashMap<Uuid, Option<Source>>,
    running: HashSet<Uuid>,
    settled: HashMap<Uuid, Settled>,
    catch_up: Option<CatchUp>,
    /// The last follower whose catch-up has begun.
    last_member: u64,
}

/// Runs until nobody follows the list. Its opening is charged to `account`.
pub(super) async fn track(list: TrackedList, account: Account) {
    let tracking = async {
        // Boxed, so that an idle list does not keep the room that its opening took.
        let mut tracker = Box::pin(Tracker::open(list.clone(), account)).await?;
        while !list.close_if_deserted() {
            tracker.update_audience()?;
            tracker.take_next().await?;
        }
        Ok(())
    };
    if let Err(failure) = tracking.await {
        list.close(&failure);
    }
}

impl Tracker {
    async fn open(list: Arc<List>, account: Account) -> Result<Tracker, Failure> {
        let opened = Moment::at(list.lists.shared.store.now());
        let last_member = list.audience.lock().last_number;
        let (finder, running) = Finder::open(list.clone(), &account).await?;
        let catch_up = CatchUp {
            last_member,
            search: 0,
            owed: None,
        };
        let mut tracker = Tracker {
            loader: Loader::new(list.clone()),
            list,
            finder,
            opened,
            reports: FuturesUnordered::new(),
            unseen: HashMap::new(),
            running: HashSet::new(),
            settled: HashMap::new(),
            catch_up: Some(catch_up),
            last_member,
        };
        for entry in running {
            tracker.look_at(entry, Source::Opening);
        }
        tracker.update_audience()?;
        tracker.list.audience.lock().open();
        Ok(tracker)
    }

    async fn take_next(&mut self) -> Result<(), Failure> {
        let has_room = self.unseen.len() < ENTRIES_A_READ;
        tokio::select! {
            biased;
            () = self.list.audience_changed.notified() => {}
            found = self.finder.next(self.running.len()), if has_room => self.take_found(found?),
            Some(report) = self.reports.next() => match report? {
                Report::Looked(entry, source, look) => self.take_look(entry, source, look)?,
                Report::Changed(followed, sighting) => self.take_change(followed, sighting),
            },
        }
        Ok(())
    }

    fn update_audience(&mut self) -> Result<(), Failure> {
        self.loader
            .count
            .store(self.running.len() + self.unseen.len(), Relaxed);
        let mut audience = self.list.audience.lock();
        audience.make_room(self.unseen.len())?;
        if let Some(catch_up) = &mut self.catch_up
            && self.finder.searches_done >= catch_up.search
        {
            let unseen = || self.unseen.keys().copied().collect();
            if catch_up.owed.get_or_insert_with(unseen).is_empty() {
                audience.note_all_found(catch_up.last_member);
                self.catch_up = None;
            }
        }
        if self.catch_up.is_none() && self.last_member < audience.last_number {
            self.last_member = audience.last_number;
            self.catch_up = Some(CatchUp {
                last_member: self.last_member,
                search: self.finder.search_again(),
                owed: None,
            });
        }
        Ok(())
    }

    fn now(&self) -> Time {
        self.list.lists.shared.store.now()
    }

    fn take_found(&mut self, found: Found) {
        match found {
            Found::Announced(entries) => {
                for entry in entries {
                    self.look_again(entry, Source::New);
                }
            }
            Found::New(entries) => {
                for entry in entries {
                    if !self.settled.contains_key(&entry.uid) {
                        self.look_at(entry, Source::New);
                    }
                }
            }
            Found::Late(notes) => {
                for (noted, entry) in notes {
                    self.take_late(noted, entry);
                }
                let floor = self.finder.floor();
                self.settled.retain(|_, settled| settled.until >= floor);
            }
            Found::Running(entries) => {
                for entry in entries {
                    self.look_at(entry, Source::Recount);
                }
            }
        }
    }

    fn take_late(&mut self, noted: Time, entry: Entry) {
        // A clock that was ahead may have dated the note far in the future.
        if let Some(settled) = self.settled.get_mut(&entry.uid) {
            settled.until = settled.until.max(noted);
        }
        let last_member = self.list.audience.lock().last_number;
        match self.sent_ending(&entry) {
            // Those who have joined since may have been told of it neither here nor by `ListGames`.
            Some(sent) if noted >= sent.time && last_member > sent.last_member => {
                self.look_at(entry, Source::Late)
            }
            Some(_) => {}
            None if noted >= self.opened.time(self.now()) => self.look_at(entry, Source::Late),
            None => self.look_at(entry, Source::New),
        }
    }

    fn sent_ending(&self, entry: &Entry) -> Option<SentEnding> {
        self.settled.get(&entry.uid)?.ending
    }

    /// For a game that was passed over, perhaps, and in which the list's player may have a seat by now.
    fn look_again(&mut self, entry: Entry, source: Source) {
        if self.sent_ending(&entry).is_none() {
            self.look_at(entry, source);
        }
    }

    fn look_at(&mut self, entry: Entry, source: Source) {
        if self.running.contains(&entry.uid) {
            return;
        }
        match self.unseen.entry(entry.uid) {
            Occupied(mut again) => _ = again.insert(Some(source).max(*again.get())),
            Vacant(place) => {
                place.insert(None);
                let loader = self.loader.clone();
                self.reports.push(Box::pin(async move {
                    let look = Followed::open(loader, &entry).await?;
                    Ok(Report::Looked(entry, source, look))
                }));
            }
        }
    }

    fn take_look(&mut self, entry: Entry, source: Source, look: FirstLook) -> Result<(), Failure> {
        let (uid, found_again) = (entry.uid, self.unseen.remove(&entry.uid).flatten());
        let is_owed = |end_time| match source {
            Source::Opening | Source::New => end_time >= self.opened.time(self.now()),
            Source::Recount => false,
            Source::Late => true,
        };
        match look {
            FirstLook::Running(..) if self.running.len() == MOST_FOLLOWED => {
                return Err(Failure::ListTooLong);
            }
            FirstLook::Running(followed, sighting) => {
                self.running.insert(uid);
                // A failover may have taken an ending back.
                self.settled.remove(&uid);
                self.take_change(followed, sighting);
            }
            FirstLook::Ended(end_time, sighting) if is_owed(end_time) => {
                self.send_ending(&entry, sighting)
            }
            // Its create, or a seat for the list's player, may have come between the read and the second finding.
            _ if let Some(again) = found_again => self.look_again(entry, again),
            FirstLook::Ended(..) if source == Source::Recount => {}
            FirstLook::Ended(..) | FirstLook::Unreadable => {
                self.settle(&entry, self.sent_ending(&entry))
            }
            FirstLook::Missing => {}
        }
        let owed = self.catch_up.as_mut().and_then(|it| it.owed.as_mut());
        if let Some(owed) = owed.filter(|_| !self.unseen.contains_key(&uid)) {
            owed.remove(&uid);
        }
        if self.unseen.is_empty() {
            self.unseen.shrink_to_fit();
        }
        Ok(())
    }

    fn take_change(&mut self, mut followed: Box<Followed>, sighting: Sighting) {
        if sighting.is_listed {
            self.list.audience.lock().publish(sighting, 0);
            self.reports.push(Box::pin(async move {
                let change = followed.next().await?;
                Ok(Report::Changed(followed, change))
            }));
            return;
        }
        let entry = Entry::of(&followed.cursor.game);
        self.running.remove(&entry.uid);
        if followed.has_ended {
            self.send_ending(&entry, sighting);
        } else {
            self.list.audience.lock().publish(sighting, 0);
            // The player may have been seated again while the game still counted as followed.
            self.look_at(entry, Source::New);
        }
    }

    fn send_ending(&mut self, entry: &Entry, sighting: Sighting) {
        let last_told = self.sent_ending(entry).map_or(0, |sent| sent.last_member);
        let mut audience = self.list.audience.lock();
        audience.publish(sighting, last_told);
        let (time, last_member) = (self.now(), audience.last_number);
        drop(audience);
        self.settle(entry, Some(SentEnding { time, last_member }));
    }

    fn settle(&mut self, entry: &Entry, ending: Option<SentEnding>) {
        // A game can be noted as late for as long as its entries are still to be checked.
        let until = self.now().max(entry.create_time) + INDEX_CHECK_DELAY;
        if self.settled.len() < MOST_SETTLED {
            self.settled.insert(entry.uid, Settled { until, ending });
        }
    }
}
