//! Keeps the store in step with this replica's books. An idle stream costs the store nothing: only
//! arrivals and departures are written, and one lease in each partition is renewed.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use super::Stay;
use super::book::{Book, Note};
use super::lease::{Lease, TRUSTED_FOR};
use super::register::{Edited, Register};
use crate::retry;
use crate::runtime::{Failure, Overload};
use crate::store::{Entry, Store};
use crate::table::{Attendance, Game, Person, TIME_TO_RETURN};

const GAMES_AT_ONCE: usize = 64;
const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// What is left unwritten after that is released when the leases lapse.
const LONGEST_CLOSING: Duration = Duration::from_secs(2);
/// A player whose arrival takes longer is being kept from their game.
const LONGEST_FAIR_WAIT: Duration = Duration::from_secs(1);
/// A client gives a stream up once it has missed that many heartbeats.
const HEARTBEATS_TO_NOTICE: u32 = 3;

pub(crate) struct Desks {
    store: Arc<dyn Store>,
    overload: Arc<Overload>,
    /// One for each partition.
    books: Vec<Arc<Book>>,
    desks: Mutex<JoinSet<()>>,
}

impl Desks {
    pub(in crate::runtime) fn start(
        store: Arc<dyn Store>,
        register: &Arc<Register>,
        overload: Arc<Overload>,
    ) -> Arc<Desks> {
        let books: Vec<Arc<Book>> = (0..store.partitions()).map(|_| Arc::default()).collect();
        let work_at_desk = |(partition, book): (usize, &Arc<Book>)| {
            let desk = Desk {
                store: store.clone(),
                register: register.clone(),
                partition,
                book: book.clone(),
                lease: None,
                trusted_until: Instant::now(),
            };
            desk.run()
        };
        let desks = Mutex::new(books.iter().enumerate().map(work_at_desk).collect());
        Arc::new(Desks {
            store,
            overload,
            books,
            desks,
        })
    }

    /// Waits until the game's attendance shows the player, and gives that attendance, unless the
    /// store no longer has the game.
    pub(in crate::runtime) async fn arrive(
        &self,
        game: &Game,
        (person, seat): (Person, u8),
        heartbeat: Duration,
        close_connection: CancellationToken,
    ) -> Result<(Stay, Option<Arc<Attendance>>), Failure> {
        let (partition, entry) = (self.store.partition_of(&game.id), Entry::of(game));
        let book = &self.books[partition];
        let time_to_notice = HEARTBEATS_TO_NOTICE * heartbeat + TIME_TO_RETURN;
        let welcome = book.arrive(&entry, person, time_to_notice);
        let mut welcome = welcome.ok_or(Failure::Stopping)?;
        let stay = Stay::new(book.clone(), entry, (person, seat), close_connection);
        let welcome = loop {
            match timeout(LONGEST_FAIR_WAIT, &mut welcome).await {
                Ok(welcome) => break welcome.unwrap_or(Err(Failure::Stopping)),
                Err(_) => self.overload.note_slow_arrival(partition),
            }
        };
        let attendance = welcome.inspect_err(|_| stay.cut_short())?;
        Ok((stay, attendance))
    }

    /// For a replica that is stopping: its players get their time to return from now on.
    pub async fn close(&self) {
        self.books.iter().for_each(|book| book.close());
        let desks = std::mem::take(&mut *self.desks.lock());
        let _ = timeout(LONGEST_CLOSING, desks.join_all()).await;
    }
}

struct Desk {
    store: Arc<dyn Store>,
    register: Arc<Register>,
    partition: usize,
    book: Arc<Book>,
    lease: Option<Lease>,
    /// When streams are ended, unless a lease has been opened or renewed by then.
    trusted_until: Instant,
}

impl Desk {
    async fn run(mut self) {
        while self.wait_for_guests().await {
            let worked = timeout_at(self.trusted_until, self.work()).await;
            let worked = worked.unwrap_or_else(|_| {
                self.book.evict();
                self.trusted_until = Instant::now() + TRUSTED_FOR;
                Err(Failure::UNVOUCHED)
            });
            if worked
                .inspect_err(|failure| self.book.turn_away(failure))
                .is_err()
            {
                retry::pause(RETRY_PAUSE).await;
            }
        }
    }

    /// False once the book is closed and all of it is written.
    async fn wait_for_guests(&mut self) -> bool {
        while self.book.is_empty() {
            if self.book.is_closed() {
                return false;
            }
            self.book.changed.notified().await;
            // One that has lain unused is left to lapse.
            self.lease
                .take_if(|lease| lease.renewed.elapsed() > TRUSTED_FOR / 2);
            if self.lease.is_none() {
                self.trusted_until = Instant::now() + TRUSTED_FOR;
            }
        }
        true
    }

    /// Sees to the lease, or else writes some notes or waits for some.
    async fn work(&mut self) -> Result<(), Failure> {
        let (store, partition, book) = (&*self.store, self.partition, &*self.book);
        if let Some(lease) = &mut self.lease
            && Instant::now() >= lease.renewal_time()
            && !lease.renew(store, partition).await?
        {
            self.lease = None;
        }
        let lease = match &mut self.lease {
            Some(lease) => lease,
            None => {
                book.mark_all_unwritten();
                self.lease.insert(Lease::open(store, partition).await?)
            }
        };
        let trusted_until = lease.renewed + TRUSTED_FOR;
        // The rest must not run under the old time limit.
        if std::mem::replace(&mut self.trusted_until, trusted_until) != trusted_until {
            return Ok(());
        }
        let notes = book.next_notes(GAMES_AT_ONCE);
        if notes.is_empty() {
            let _ = timeout_at(lease.renewal_time(), book.changed.notified()).await;
        } else if !write(&self.register, book, lease, notes).await? {
            self.lease = None;
        }
        Ok(())
    }
}

/// False if the lease turns out to have lapsed.
async fn write(
    register: &Register,
    book: &Book,
    lease: &mut Lease,
    notes: Vec<Note>,
) -> Result<bool, Failure> {
    let host = lease.host;
    let edits = notes.iter().map(|note| {
        let guest = (host, note.streams.guest());
        register.edit(&note.entry, guest, |attendance, game| {
            note.streams.write_into(attendance, host, game);
        })
    });
    let outcomes = join_all(edits).await;
    if outcomes
        .iter()
        .any(|edited| matches!(edited, Ok(Edited::Lapsed)))
    {
        return Ok(false);
    }
    let mut failure = None;
    for (note, edited) in notes.into_iter().zip(outcomes) {
        let welcome = edited.map(|edited| match edited {
            Edited::Done(attendance) => Some(attendance),
            Edited::Gone | Edited::Lapsed => None,
        });
        lease.rewrites += u64::from(matches!(welcome, Ok(Some(_))));
        book.written(note, &welcome);
        // One busy game is no reason to turn the others' players away.
        failure = failure.or(welcome
            .err()
            .filter(|failure| *failure != Failure::CONTENDED));
    }
    failure.map_or(Ok(true), Err)
}
