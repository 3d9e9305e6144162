//! Finds a list's games. Announcements are the fast path, and the indexes are the
//! truth: it reads them after any gap, and once a heartbeat.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use tokio::time::{Instant, Sleep, sleep};
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::list::List;
use super::moment::Moment;
use crate::retry;
use crate::runtime::Failure;
use crate::runtime::bulk::{Account, Traffic, Work};
use crate::runtime::error::MOST_FOLLOWED;
use crate::runtime::hub::{Announcements, Listening};
use crate::runtime::outage_retry::OutageRetry;
use crate::store::{Entry, LONGEST_CREATE, Scope, Span};
use crate::table::Time;

pub(super) const ENTRIES_A_READ: usize = 256;
/// Every game that will ever have a creation time this long ago is stored by now.
const SETTLING_TIME: Duration = LONGEST_CREATE.saturating_add(Duration::from_secs(5));
/// The running games are read again after one more heartbeat for each so many of them.
const RUNNING_A_HEARTBEAT: usize = 100;

pub(super) enum Found {
    /// Games that have just been created, or had a seat replaced.
    Announced(Vec<Entry>),
    /// Some of the newest games, which may have ended or not be stored yet.
    New(Vec<Entry>),
    /// Games that joined the list after their creation, each with when that was noted.
    Late(Vec<(Time, Entry)>),
    /// All that the index has as running.
    Running(Vec<Entry>),
}

/// One read of the store. A search reads all the new games, and then all the late ones.
#[derive(Clone)]
enum Read {
    NewAfter(Entry),
    LateAfter(Time),
    Running,
}

pub(super) struct Finder {
    list: Arc<List>,
    listening: Listening<Announcements>,
    /// Of the announcements that have been taken.
    serial: u64,
    /// When the last whole search began.
    searched: Moment,
    /// A search that is under way: its next read, and when it began.
    search: Option<(Read, Moment)>,
    pub searches_done: u64,
    wants_search: bool,
    wants_running: bool,
    heartbeats_since_running: usize,
    heartbeat: Pin<Box<Sleep>>,
    /// A task of its own, so that it holds nothing up while the tracker is busy with loads.
    reading: Option<AbortOnDropHandle<Result<Found, Failure>>>,
}

impl Finder {
    /// With the games that are running now, whose loading is charged to `account`.
    pub async fn open(list: Arc<List>, account: &Account) -> Result<(Finder, Vec<Entry>), Failure> {
        let shared = &list.lists.shared;
        let listening = shared.hub.listen_to_list(&list.owner);
        let serial = listening.view.borrow().serial();
        let searched = Moment::at(shared.store.now());
        let running = read_running(&list, account).await?;
        let finder = Finder {
            heartbeat: Box::pin(sleep(retry::jittered(shared.settings.heartbeat))),
            list,
            listening,
            serial,
            searched,
            search: None,
            searches_done: 0,
            wants_search: false,
            wants_running: false,
            heartbeats_since_running: 0,
            reading: None,
        };
        Ok((finder, running))
    }

    /// Every game that was created or noted before this time has been found, so no search goes further back.
    pub fn floor(&self) -> Time {
        let searched = self.searched.time(self.list.lists.shared.store.now());
        searched.earlier_by(SETTLING_TIME)
    }

    /// Gives what `searches_done` will be once a search that begins after now has ended.
    pub fn search_again(&mut self) -> u64 {
        self.wants_search = true;
        self.searches_done + 1 + u64::from(self.search.is_some())
    }

    /// It may be dropped at any point without losing anything.
    pub async fn next(&mut self, games_followed: usize) -> Result<Found, Failure> {
        loop {
            let announced = self.take_announced();
            if !announced.is_empty() {
                return Ok(Found::Announced(announced));
            }
            if self.reading.is_none() {
                self.reading = self.start_reading();
            }
            tokio::select! {
                biased;
                Some(found) = OptionFuture::from(self.reading.as_mut()) => {
                    self.reading = None;
                    let found = found.unwrap_or(Err(Failure::Stopping))?;
                    self.move_search_past(&found);
                    return Ok(found);
                }
                () = &mut self.heartbeat => self.beat(games_followed),
                _ = self.listening.view.changed() => {}
            }
        }
    }

    fn take_announced(&mut self) -> Vec<Entry> {
        let announcements = self.listening.view.borrow_and_update();
        let (entries, is_all) = announcements.since(self.serial);
        self.serial = announcements.serial();
        self.wants_search |= !is_all;
        entries
    }

    fn beat(&mut self, games_followed: usize) {
        self.heartbeat
            .as_mut()
            .reset(Instant::now() + self.list.lists.shared.settings.heartbeat);
        self.wants_search = true;
        self.heartbeats_since_running += 1;
        if self.heartbeats_since_running > games_followed / RUNNING_A_HEARTBEAT {
            (self.wants_running, self.heartbeats_since_running) = (true, 0);
        }
    }

    fn start_reading(&mut self) -> Option<AbortOnDropHandle<Result<Found, Failure>>> {
        let read = if std::mem::take(&mut self.wants_running) {
            Read::Running
        } else {
            if self.search.is_none() && std::mem::take(&mut self.wants_search) {
                let start = Entry::just_before(self.floor(), Uuid::nil());
                self.search = Some((
                    Read::NewAfter(start),
                    Moment::at(self.list.lists.shared.store.now()),
                ));
            }
            self.search.as_ref()?.0.clone()
        };
        let reading = keep_reading(self.list.clone(), read);
        Some(AbortOnDropHandle::new(tokio::spawn(reading)))
    }

    fn move_search_past(&mut self, found: &Found) {
        let Some(&(_, began)) = self.search.as_ref() else {
            return;
        };
        let next = match found {
            Found::New(entries) => Some(match entries.get(ENTRIES_A_READ - 1) {
                Some(last) => Read::NewAfter(last.clone()),
                None => Read::LateAfter(self.floor()),
            }),
            Found::Late(notes) => {
                let last = notes.get(ENTRIES_A_READ - 1);
                last.map(|&(noted, _)| Read::LateAfter(noted))
            }
            Found::Announced(_) | Found::Running(_) => return,
        };
        self.search = next.map(|read| (read, began));
        if self.search.is_none() {
            self.searched = began;
            self.searches_done += 1;
        }
    }
}

async fn keep_reading(list: Arc<List>, read: Read) -> Result<Found, Failure> {
    let mut retry = OutageRetry::default();
    loop {
        let permit = list.lists.scans.acquire().await;
        let found = read_once(&list, &read).await;
        drop(permit);
        if let Some(found) = retry.outlast(found).await? {
            return Ok(found);
        }
    }
}

async fn read_once(list: &List, read: &Read) -> Result<Found, Failure> {
    let store = &list.lists.shared.store;
    Ok(match read {
        Read::NewAfter(entry) => Found::New(read_page(list, Scope::All, Span::After(entry)).await?),
        Read::LateAfter(time) => Found::Late(
            store
                .late_entries(&list.owner, *time, ENTRIES_A_READ)
                .await?,
        ),
        Read::Running => Found::Running(read_running(list, Account::UNLIMITED).await?),
    })
}

async fn read_running(list: &List, account: &Account) -> Result<Vec<Entry>, Failure> {
    let mut running = Vec::new();
    loop {
        let page = read_page(list, Scope::Running, Span::Before(running.last())).await?;
        account.charge(Work::states(page.len()));
        let is_last = page.len() < ENTRIES_A_READ;
        running.extend(page);
        if running.len() > MOST_FOLLOWED {
            return Err(Failure::ListTooLong);
        }
        if is_last {
            return Ok(running);
        }
    }
}

/// After a full page it waits in the lane, since more will be read.
async fn read_page(list: &List, scope: Scope, span: Span<'_>) -> Result<Vec<Entry>, Failure> {
    let shared = &list.lists.shared;
    let page = shared
        .store
        .entries(&list.owner, scope, span, ENTRIES_A_READ)
        .await?;
    if page.len() == ENTRIES_A_READ {
        shared
            .lane
            .enter(Traffic::Reads, Work::events(page.len()))
            .await;
    }
    Ok(page)
}
