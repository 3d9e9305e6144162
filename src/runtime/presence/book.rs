//! The players' streams that this replica holds in one partition, and which games' attendance does
//! not show them yet.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::runtime::{Failure, Snapshot};
use crate::store::{Entry, Guest};
use crate::table::{Attendance, HostId, Person, TIME_TO_RETURN};

/// The attendance that shows an arrival. `None` if the store no longer has the game.
pub(super) type Welcome = Result<Option<Arc<Attendance>>, Failure>;

#[derive(Default)]
pub(super) struct Book {
    pages: Mutex<Pages>,
    pub changed: Notify,
}

#[derive(Default)]
struct Pages {
    games: HashMap<Entry, Page>,
    /// The games whose page `is_unwritten`, oldest first.
    unwritten: VecDeque<Entry>,
    eviction: CancellationToken,
    is_closed: bool,
}

#[derive(Default)]
struct Page {
    streams: Streams,
    /// Counts the changes, so that a write can tell whether it has covered them all.
    edition: u64,
    is_unwritten: bool,
    arriving: Vec<oneshot::Sender<Welcome>>,
}

/// One game's streams, by player.
#[derive(Clone, Default)]
pub(super) struct Streams(Vec<(Person, PlayersStreams)>);

#[derive(Clone, Copy, Default)]
struct PlayersStreams {
    open: u32,
    /// The longest of any of them since the player last had none.
    time_to_notice: Duration,
    /// Of the streams that have closed. It is kept while others are open, for when they close too.
    departure: Option<Departure>,
}

#[derive(Clone, Copy)]
pub(super) struct Departure {
    /// How long the player still counts as present.
    grace: Duration,
    seen_version: u32,
    time: Instant,
}

impl Departure {
    pub fn new(grace: Duration, seen_version: u32) -> Departure {
        Departure {
            grace,
            seen_version,
            time: Instant::now(),
        }
    }
}

/// What the book said of one game at one moment.
pub(super) struct Note {
    pub entry: Entry,
    pub streams: Streams,
    edition: u64,
    arriving: usize,
}

impl Streams {
    fn of(&mut self, person: Person) -> &mut PlayersStreams {
        let known = self.0.iter().position(|&(each, _)| each == person);
        let index = known.unwrap_or_else(|| {
            self.0.push((person, PlayersStreams::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    pub fn guest(&self) -> Guest {
        if self.0.iter().any(|(_, streams)| streams.open > 0) {
            Guest::Staying
        } else {
            Guest::Leaving
        }
    }

    pub fn write_into(&self, attendance: &mut Attendance, host: HostId, game: &Snapshot) {
        for &(person, streams) in &self.0 {
            let player = attendance.of_mut(person);
            if streams.open > 0 {
                player.arrive(host, streams.time_to_notice);
            } else if let Some(Departure {
                grace,
                seen_version,
                ..
            }) = streams.departure
            {
                // A failover may have taken away some of what the player saw.
                let seen_version = seen_version.min(game.state.head.version);
                player.depart(host, game.now + grace, seen_version);
            }
        }
    }
}

impl PlayersStreams {
    fn depart(&mut self, mut departure: Departure) {
        if let Some(earlier) = self.departure {
            let grace_left = earlier.grace.saturating_sub(earlier.time.elapsed());
            departure.grace = departure.grace.max(grace_left);
            departure.seen_version = departure.seen_version.max(earlier.seen_version);
        }
        self.departure = Some(departure);
        self.open -= 1;
    }
}

impl Pages {
    fn edit(&mut self, entry: &Entry, edit: impl FnOnce(&mut Page)) {
        let page = self.games.entry(entry.clone()).or_default();
        edit(page);
        page.edition += 1;
        if !std::mem::replace(&mut page.is_unwritten, true) {
            self.unwritten.push_back(entry.clone());
        }
    }

    fn edit_all(&mut self, edit: impl Fn(&mut Page)) {
        let entries: Vec<Entry> = self.games.keys().cloned().collect();
        for entry in entries {
            self.edit(&entry, &edit);
        }
    }
}

impl Book {
    /// Each arrival must be matched by one [`Book::depart`]. `None` once the book is closed.
    pub fn arrive(
        &self,
        entry: &Entry,
        person: Person,
        time_to_notice: Duration,
    ) -> Option<oneshot::Receiver<Welcome>> {
        let pages = &mut *self.pages.lock();
        if pages.is_closed {
            return None;
        }
        let (sender, welcome) = oneshot::channel();
        pages.edit(entry, |page| {
            let streams = page.streams.of(person);
            streams.open += 1;
            streams.time_to_notice = streams.time_to_notice.max(time_to_notice);
            page.arriving.push(sender);
        });
        self.changed.notify_one();
        Some(welcome)
    }

    pub fn depart(&self, entry: &Entry, person: Person, departure: Departure) {
        let pages = &mut *self.pages.lock();
        if !pages.is_closed {
            pages.edit(entry, |page| page.streams.of(person).depart(departure));
            self.changed.notify_one();
        }
    }

    /// Counts every stream as ended by the service, and takes no more.
    pub fn close(&self) {
        let departure = Departure::new(TIME_TO_RETURN, 0);
        let pages = &mut *self.pages.lock();
        pages.is_closed = true;
        pages.edit_all(|page| {
            for (_, streams) in &mut page.streams.0 {
                (0..streams.open).for_each(|_| streams.depart(departure));
            }
        });
        self.changed.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.pages.lock().is_closed
    }

    pub fn is_empty(&self) -> bool {
        self.pages.lock().games.is_empty()
    }

    pub fn eviction(&self) -> CancellationToken {
        self.pages.lock().eviction.clone()
    }

    /// Tells every stream that is open now to end.
    pub fn evict(&self) {
        let eviction = std::mem::take(&mut self.pages.lock().eviction);
        eviction.cancel();
    }

    /// For a new lease, which no game's attendance names yet.
    pub fn mark_all_unwritten(&self) {
        self.pages.lock().edit_all(|_| {});
    }

    /// They stay unwritten until [`Book::written`], so a write may be dropped at any point.
    pub fn next_notes(&self, most: usize) -> Vec<Note> {
        let pages = self.pages.lock();
        let note = |entry: &Entry| {
            let page = &pages.games[entry];
            Note {
                entry: entry.clone(),
                streams: page.streams.clone(),
                edition: page.edition,
                arriving: page.arriving.len(),
            }
        };
        pages.unwritten.iter().take(most).map(note).collect()
    }

    /// Takes the outcome of writing the first of the notes that has none yet.
    pub fn written(&self, note: Note, welcome: &Welcome) {
        let Pages {
            games, unwritten, ..
        } = &mut *self.pages.lock();
        let entry = unwritten
            .pop_front()
            .expect("each note is of an unwritten game");
        debug_assert_eq!(entry, note.entry);
        let page = games.get_mut(&entry).expect("an unwritten game has a page");
        let later = page.arriving.split_off(note.arriving);
        for arriving in std::mem::replace(&mut page.arriving, later) {
            let _ = arriving.send(welcome.clone());
        }
        if welcome.is_err() || page.edition != note.edition {
            unwritten.push_back(entry);
        } else if page.streams.guest() == Guest::Leaving {
            games.remove(&entry);
        } else {
            page.is_unwritten = false;
            page.streams.0.retain(|(_, streams)| streams.open > 0);
        }
    }

    /// Fails every arrival that is still waiting.
    pub fn turn_away(&self, failure: &Failure) {
        let Pages {
            games, unwritten, ..
        } = &mut *self.pages.lock();
        for entry in unwritten {
            let page = games.get_mut(entry).expect("an unwritten game has a page");
            for arriving in std::mem::take(&mut page.arriving) {
                let _ = arriving.send(Err(failure.clone()));
            }
        }
    }
}
