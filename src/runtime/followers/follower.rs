//! One stream of one list.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

use super::finder::{ENTRIES_A_READ, Finder, Found};
use super::followed::{FirstLook, Followed, Sighting, Subject};
use super::moment::Moment;
use super::{Followers, MOST_FOLLOWED};
use crate::codec::api::{self, EncodedGame, ListFrame};
use crate::runtime::Failure;
use crate::store::{Entry, INDEX_CHECK_DELAY, Owner};
use crate::table::{PlayerId, Time};

const LOADS_AT_ONCE: usize = 64;
/// Past that, an ending may be sent twice.
const MOST_SETTLED: usize = 4 * MOST_FOLLOWED;

/// How a follower came by an entry. Of two ways, the later one here counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// It was running when the stream opened.
    Opening,
    /// A later read of the running games. An index may go on naming a game whose ending has been sent.
    Recount,
    New,
    /// It may have joined the list after the stream opened. So it is owed even if it had ended by then,
    /// since a `ListGames` from that time may have lacked it.
    Late,
}

/// A game that a search may find again, and that needs no second look.
struct Settled {
    /// It is forgotten once no search goes back this far.
    until: Time,
    is_ending_sent: bool,
}

enum Report {
    Looked(Entry, Source, FirstLook),
    Changed(Box<Followed>, Sighting),
}

pub(crate) struct Follower {
    subject: Arc<Subject>,
    finder: Finder,
    opened: Moment,
    /// Each game's next report. None is taken until the stream is read.
    reports: FuturesUnordered<BoxFuture<'static, Result<Report, Failure>>>,
    /// The entries that await their first look, and how each has been found again meanwhile.
    unseen: HashMap<Uuid, Option<Source>>,
    /// How many of those were running when the stream opened.
    owed: usize,
    running: HashSet<Uuid>,
    /// Running games that are not sent.
    hidden: HashSet<Uuid>,
    settled: HashMap<Uuid, Settled>,
}

impl Followers {
    /// The stream's first message, and the source of the rest. `reader` is `None` for a caller with a role.
    pub async fn follow(
        self: &Arc<Self>,
        owner: Owner,
        reader: Option<PlayerId>,
    ) -> Result<(ListFrame, Box<Follower>), Failure> {
        let opened = Moment::at(self.shared.store.now());
        let (finder, running) = Finder::open(self.clone(), owner.clone()).await?;
        let subject = Subject {
            followers: self.clone(),
            shared: self.shared.clone(),
            owner,
            reader,
            loads: Semaphore::new(LOADS_AT_ONCE),
        };
        let mut follower = Follower {
            subject: subject.into(),
            finder,
            opened,
            reports: FuturesUnordered::new(),
            unseen: HashMap::new(),
            owed: running.len(),
            running: HashSet::new(),
            hidden: HashSet::new(),
            settled: HashMap::new(),
        };
        for entry in running {
            follower.look_at(entry, Source::Opening)?;
        }
        Ok((follower.frame(Vec::new()), follower.into()))
    }
}

impl Follower {
    pub async fn next(&mut self) -> Result<ListFrame, Failure> {
        let heartbeat = Instant::now() + self.subject.shared.settings.heartbeat;
        let was_caught_up = self.owed == 0;
        loop {
            let has_room = self.unseen.len() < ENTRIES_A_READ;
            tokio::select! {
                biased;
                found = self.finder.next(self.running.len()), if has_room => self.take_found(found?)?,
                Some(report) = self.reports.next() => {
                    let games = self.take_ready_reports(report?)?;
                    if !games.is_empty() || was_caught_up != (self.owed == 0) {
                        return Ok(self.frame(games));
                    }
                }
                () = sleep_until(heartbeat) => return Ok(self.frame(Vec::new())),
            }
        }
    }

    fn frame(&self, games: Vec<EncodedGame>) -> ListFrame {
        ListFrame {
            games,
            caught_up: self.owed == 0,
            server_time: api::timestamp(self.subject.shared.store.now()),
        }
    }

    fn take_found(&mut self, found: Found) -> Result<(), Failure> {
        match found {
            Found::Announced(entries) => {
                for entry in entries {
                    self.look_again(entry, Source::New)?;
                }
            }
            Found::New(entries) => {
                for entry in entries {
                    if !self.settled.contains_key(&entry.uid) {
                        self.look_at(entry, Source::New)?;
                    }
                }
            }
            Found::Late(notes) => {
                let opened = self.opened_time();
                for (noted, entry) in notes {
                    // A clock that was ahead may have dated the note far in the future.
                    if let Some(settled) = self.settled.get_mut(&entry.uid) {
                        settled.until = settled.until.max(noted);
                    }
                    let source = if noted >= opened {
                        Source::Late
                    } else {
                        Source::New
                    };
                    self.look_again(entry, source)?;
                }
                let floor = self.finder.floor();
                self.settled.retain(|_, settled| settled.until >= floor);
            }
            Found::Running(entries) => {
                let uids = entries.iter().map(|entry| entry.uid);
                self.hidden = uids.filter(|uid| self.hidden.contains(uid)).collect();
                for entry in entries {
                    self.look_at(entry, Source::Recount)?;
                }
            }
        }
        Ok(())
    }

    fn opened_time(&self) -> Time {
        self.opened.time(self.subject.shared.store.now())
    }

    /// For a game that was passed over, perhaps, and in which the reader may have a seat by now.
    fn look_again(&mut self, entry: Entry, source: Source) -> Result<(), Failure> {
        if (self.settled.get(&entry.uid)).is_some_and(|settled| settled.is_ending_sent) {
            return Ok(());
        }
        self.hidden.remove(&entry.uid);
        self.look_at(entry, source)
    }

    fn look_at(&mut self, entry: Entry, source: Source) -> Result<(), Failure> {
        if self.running.contains(&entry.uid) || self.hidden.contains(&entry.uid) {
            return Ok(());
        }
        match self.unseen.entry(entry.uid) {
            Occupied(mut again) => _ = again.insert(Some(source).max(*again.get())),
            Vacant(place) => {
                let subject = self.subject.clone();
                let room = subject.take_room()?;
                place.insert(None);
                self.reports.push(Box::pin(async move {
                    let look = Followed::open(subject, &entry, room).await?;
                    Ok(Report::Looked(entry, source, look))
                }));
            }
        }
        Ok(())
    }

    fn take_ready_reports(&mut self, first: Report) -> Result<Vec<EncodedGame>, Failure> {
        // All are gathered first, so that no game comes twice in one message.
        let mut reports = vec![first];
        while reports.len() < ListFrame::MOST_GAMES
            && let Some(report) = self.reports.next().now_or_never().flatten()
        {
            reports.push(report?);
        }
        let mut games = Vec::new();
        for report in reports {
            games.extend(match report {
                Report::Looked(entry, source, look) => self.take_look(entry, source, look)?,
                Report::Changed(followed, change) => Some(self.take_change(followed, change)?),
            });
        }
        Ok(games)
    }

    fn take_look(
        &mut self,
        entry: Entry,
        source: Source,
        look: FirstLook,
    ) -> Result<Option<EncodedGame>, Failure> {
        let found_again = self.unseen.remove(&entry.uid).flatten();
        if self.unseen.is_empty() {
            self.unseen.shrink_to_fit();
        }
        self.owed -= usize::from(source == Source::Opening);
        let is_owed = |end_time| match source {
            Source::Opening | Source::New => end_time >= self.opened_time(),
            Source::Recount => false,
            Source::Late => true,
        };
        match look {
            FirstLook::Running(..) if self.running.len() == MOST_FOLLOWED => {
                Err(Failure::ListTooLong)
            }
            FirstLook::Running(followed, game) => {
                self.running.insert(entry.uid);
                self.await_change(followed);
                Ok(Some(game))
            }
            FirstLook::Ended(end_time, game) if is_owed(end_time) => {
                self.settle(&entry, true);
                Ok(Some(game))
            }
            // Its create, or a seat for the reader, may have come between the read and the second finding.
            _ if let Some(again) = found_again => self.look_again(entry, again).map(|()| None),
            FirstLook::Ended(..) if source == Source::Recount => Ok(None),
            FirstLook::Ended(..) => {
                self.settle(&entry, false);
                Ok(None)
            }
            FirstLook::Hidden => {
                self.settle(&entry, false);
                if self.hidden.len() < MOST_FOLLOWED {
                    self.hidden.insert(entry.uid);
                }
                Ok(None)
            }
            FirstLook::Missing => Ok(None),
        }
    }

    fn take_change(
        &mut self,
        followed: Box<Followed>,
        change: Sighting,
    ) -> Result<EncodedGame, Failure> {
        match change {
            Sighting::Moved(game) => {
                self.await_change(followed);
                Ok(game)
            }
            Sighting::Unseated(game) => {
                let entry = self.stop_following(followed);
                // The player may have been seated again while the game still counted as followed.
                self.look_at(entry, Source::New)?;
                Ok(game)
            }
            Sighting::Ended(game) => {
                let entry = self.stop_following(followed);
                self.settle(&entry, true);
                Ok(game)
            }
        }
    }

    #[expect(clippy::boxed_local, reason = "dropping it frees the game's room")]
    fn stop_following(&mut self, followed: Box<Followed>) -> Entry {
        self.running.remove(&followed.cursor.game.uid);
        Entry::of(&followed.cursor.game)
    }

    fn await_change(&mut self, mut followed: Box<Followed>) {
        self.reports.push(Box::pin(async move {
            let change = followed.next().await?;
            Ok(Report::Changed(followed, change))
        }));
    }

    fn settle(&mut self, entry: &Entry, is_ending_sent: bool) {
        // A game can be noted as late for as long as its entries are still to be checked.
        let until = self.subject.shared.store.now().max(entry.create_time) + INDEX_CHECK_DELAY;
        if self.settled.len() < MOST_SETTLED {
            self.settled.insert(
                entry.uid,
                Settled {
                    until,
                    is_ending_sent,
                },
            );
        }
    }
}
