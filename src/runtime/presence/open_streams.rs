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
use crate::store::{Entry, LeaseUse};
use crate::table::{Attendance, LeaseId, Parting, Person, TIME_TO_RETURN};

/// A player who swaps one stream for another this quickly is never shown as absent.
const TIME_TO_SWAP: Duration = Duration::from_millis(500);

/// The attendance that shows an arrival. `None` if the store no longer has the game.
pub(super) type ArrivalReply = Result<Option<Arc<Attendance>>, Failure>;

#[derive(Default)]
pub(super) struct OpenStreams {
    inner: Mutex<Inner>,
    pub changed: Notify,
}

#[derive(Default)]
struct Inner {
    games: HashMap<Entry, GameEntry>,
    /// The games whose entry `is_unwritten`, oldest first.
    unwritten: VecDeque<Entry>,
    eviction: CancellationToken,
    is_closed: bool,
}

#[derive(Default)]
struct GameEntry {
    streams: GameStreams,
    /// Counts the changes, so that a write can tell whether it has covered them all.
    change_count: u64,
    is_unwritten: bool,
    arriving: Vec<(Person, oneshot::Sender<ArrivalReply>)>,
}

/// One game's streams, by player.
#[derive(Clone, Default)]
pub(super) struct GameStreams(Vec<(Person, StreamCount)>);

#[derive(Clone, Copy, Default)]
struct StreamCount {
    open: u32,
    /// The longest of any of them since the player last had none.
    time_to_notice: Duration,
    /// Of the streams that have closed. It is kept while others are open, for when they close too.
    departure: Option<Departure>,
}

#[derive(Clone, Copy)]
pub(super) struct Departure {
    parting: Parting,
    /// How long the player still counts as present.
    grace: Duration,
    seen_version: u32,
    time: Instant,
}

impl Departure {
    pub fn new(parting: Parting, seen_version: u32) -> Departure {
        let grace = match parting {
            Parting::Closed => TIME_TO_SWAP,
            // The player has been waited for already.
            Parting::FellSilent => Duration::ZERO,
            Parting::CutOff => TIME_TO_RETURN,
        };
        Departure {
            parting,
            grace,
            seen_version,
            time: Instant::now(),
        }
    }
}

/// One game's streams at one moment, to be written.
pub(super) struct PendingWrite {
    pub entry: Entry,
    pub streams: GameStreams,
    change_count: u64,
    /// Those whose new streams wait for it.
    pub arriving: Vec<Person>,
}

impl GameStreams {
    fn of(&mut self, person: Person) -> &mut StreamCount {
        let known = self.0.iter().position(|&(each, _)| each == person);
        let index = known.unwrap_or_else(|| {
            self.0.push((person, StreamCount::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    pub fn lease_use(&self) -> LeaseUse {
        if self.0.iter().any(|(_, streams)| streams.open > 0) {
            LeaseUse::HasStreams
        } else {
            LeaseUse::HasNoStreams
        }
    }

    /// How the player's latest stream here ended.
    pub fn parting_of(&self, person: Person) -> Option<Parting> {
        let (_, streams) = self.0.iter().find(|&&(each, _)| each == person)?;
        Some(streams.departure?.parting)
    }

    pub fn write_into(&self, attendance: &mut Attendance, lease: LeaseId, game: &Snapshot) {
        for &(person, streams) in &self.0 {
            let player = attendance.of_mut(person);
            if streams.open > 0 {
                player.arrive(lease, streams.time_to_notice);
            } else if let Some(departure) = streams.departure {
                // A failover may have taken away some of what the player saw.
                let seen_version = departure.seen_version.min(game.state.head.version);
                player.depart(lease, game.now + departure.grace, seen_version);
            }
        }
    }
}

impl StreamCount {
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

impl Inner {
    fn edit(&mut self, entry: &Entry, edit: impl FnOnce(&mut GameEntry)) {
        let game = self.games.entry(entry.clone()).or_default();
        edit(game);
        game.change_count += 1;
        if !game.is_unwritten {
            game.is_unwritten = true;
            self.unwritten.push_back(entry.clone());
        }
    }

    fn edit_all(&mut self, edit: impl Fn(&mut GameEntry)) {
        let entries: Vec<Entry> = self.games.keys().cloned().collect();
        for entry in entries {
            self.edit(&entry, &edit);
        }
    }
}

impl OpenStreams {
    /// Each arrival must be matched by one [`OpenStreams::depart`]. `None` once this is closed.
    pub fn arrive(
        &self,
        entry: &Entry,
        person: Person,
        time_to_notice: Duration,
    ) -> Option<oneshot::Receiver<ArrivalReply>> {
        let inner = &mut *self.inner.lock();
        if inner.is_closed {
            return None;
        }
        let (sender, reply) = oneshot::channel();
        inner.edit(entry, |game| {
            let streams = game.streams.of(person);
            streams.open += 1;
            streams.time_to_notice = streams.time_to_notice.max(time_to_notice);
            game.arriving.push((person, sender));
        });
        self.changed.notify_one();
        Some(reply)
    }

    pub fn depart(&self, entry: &Entry, person: Person, departure: Departure) {
        let inner = &mut *self.inner.lock();
        if !inner.is_closed {
            inner.edit(entry, |game| game.streams.of(person).depart(departure));
            self.changed.notify_one();
        }
    }

    /// Counts every stream as ended by the service, and takes no more.
    pub fn close(&self) {
        let departure = Departure::new(Parting::CutOff, 0);
        let inner = &mut *self.inner.lock();
        inner.is_closed = true;
        inner.edit_all(|game| {
            for (_, streams) in &mut game.streams.0 {
                (0..streams.open).for_each(|_| streams.depart(departure));
            }
        });
        self.changed.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.inner.lock().is_closed
    }

    pub fn is_empty(&self) -> bool {
        self.inner.lock().games.is_empty()
    }

    pub fn eviction(&self) -> CancellationToken {
        self.inner.lock().eviction.clone()
    }

    /// Tells every stream that is open now to end.
    pub fn evict(&self) {
        let eviction = std::mem::take(&mut self.inner.lock().eviction);
        eviction.cancel();
    }

    /// For a new lease, which no game's attendance names yet.
    pub fn mark_all_unwritten(&self) {
        self.inner.lock().edit_all(|_| {});
    }

    /// They stay unwritten until [`OpenStreams::written`], so a write may be dropped at any point.
    pub fn next_writes(&self, most: usize) -> Vec<PendingWrite> {
        let inner = self.inner.lock();
        let pending = |entry: &Entry| {
            let game = &inner.games[entry];
            PendingWrite {
                entry: entry.clone(),
                streams: game.streams.clone(),
                change_count: game.change_count,
                arriving: game.arriving.iter().map(|&(person, _)| person).collect(),
            }
        };
        inner.unwritten.iter().take(most).map(pending).collect()
    }

    /// Takes the outcome of writing the first of the pending writes that has none yet.
    pub fn written(&self, pending: PendingWrite, reply: &ArrivalReply) {
        let inner = &mut *self.inner.lock();
        let (games, unwritten) = (&mut inner.games, &mut inner.unwritten);
        let entry = unwritten
            .pop_front()
            .expect("each write is of an unwritten game");
        debug_assert_eq!(entry, pending.entry);
        let game = games
            .get_mut(&entry)
            .expect("an unwritten game has an entry");
        let later = game.arriving.split_off(pending.arriving.len());
        for (_, arriving) in std::mem::replace(&mut game.arriving, later) {
            let _ = arriving.send(reply.clone());
        }
        if reply.is_err() || game.change_count != pending.change_count {
            unwritten.push_back(entry);
        } else if game.streams.lease_use() == LeaseUse::HasNoStreams {
            games.remove(&entry);
        } else {
            game.is_unwritten = false;
            game.streams.0.retain(|(_, streams)| streams.open > 0);
        }
    }

    /// Fails every arrival that is still waiting.
    pub fn fail_arrivals(&self, failure: &Failure) {
        let inner = &mut *self.inner.lock();
        let (games, unwritten) = (&mut inner.games, &mut inner.unwritten);
        for entry in unwritten {
            let game = games
                .get_mut(entry)
                .expect("an unwritten game has an entry");
            for (_, arriving) in std::mem::take(&mut game.arriving) {
                let _ = arriving.send(Err(failure.clone()));
            }
        }
    }
}
