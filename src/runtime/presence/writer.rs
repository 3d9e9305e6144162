//! Keeps the store in step with this replica's open streams. An idle one costs the store nothing: only
//! arrivals and departures are written, and one lease in each partition is renewed.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout, timeout_at};

use super::PresenceGuard;
use super::attendances::{Attendances, Edited};
use super::lease::{Lease, TRUSTED_FOR};
use super::open_streams::{OpenStreams, PendingWrite};
use crate::retry;
use crate::runtime::{Failure, Overload, Shared};
use crate::store::Entry;
use crate::table::{Attendance, Game, Person, TIME_TO_RETURN};

const GAMES_AT_ONCE: usize = 64;
const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// What is left unwritten after that is cleared when the leases lapse.
const LONGEST_CLOSING: Duration = Duration::from_secs(2);
/// A player whose arrival takes longer is being kept from their game.
const LONGEST_FAIR_WAIT: Duration = Duration::from_secs(1);
/// A client gives a stream up once it has missed that many heartbeats.
const HEARTBEATS_TO_NOTICE: u32 = 3;

pub(crate) struct PresenceWriter {
    shared: Arc<Shared>,
    overload: Arc<Overload>,
    /// One for each partition.
    streams: Vec<Arc<OpenStreams>>,
    writers: Mutex<JoinSet<()>>,
}

impl PresenceWriter {
    pub(in crate::runtime) fn start(shared: Arc<Shared>, overload: Arc<Overload>) -> Arc<Self> {
        let streams = Vec::from_iter((0..shared.store.partitions()).map(|_| Arc::default()));
        let write_partition = |(partition, streams): (usize, &Arc<OpenStreams>)| {
            let writer = PartitionWriter {
                shared: shared.clone(),
                partition,
                streams: streams.clone(),
                lease: None,
                trusted_until: Instant::now(),
            };
            writer.run()
        };
        let writers = Mutex::new(streams.iter().enumerate().map(write_partition).collect());
        Arc::new(PresenceWriter {
            shared,
            overload,
            streams,
            writers,
        })
    }

    /// Waits until the game's attendance shows the player, and gives that attendance, unless the
    /// store no longer has the game.
    pub(in crate::runtime) async fn arrive(
        &self,
        game: &Game,
        (person, seat): (Person, u8),
        heartbeat: Duration,
    ) -> Result<(PresenceGuard, Option<Arc<Attendance>>), Failure> {
        let (partition, entry) = (self.shared.store.partition_of(&game.id), Entry::of(game));
        let streams = &self.streams[partition];
        let time_to_notice = HEARTBEATS_TO_NOTICE * heartbeat + TIME_TO_RETURN;
        let reply = streams.arrive(&entry, person, time_to_notice);
        let mut reply = reply.ok_or(Failure::Stopping)?;
        let guard = PresenceGuard::new(streams.clone(), entry, (person, seat));
        let reply = loop {
            match timeout(LONGEST_FAIR_WAIT, &mut reply).await {
                Ok(reply) => break reply.unwrap_or(Err(Failure::Stopping)),
                Err(_) => self.overload.note_in(partition, "players arriving at once"),
            }
        };
        let attendance = reply.inspect_err(|_| guard.cut_short())?;
        Ok((guard, attendance))
    }

    /// For a replica that is stopping: its players get their time to return from now on.
    pub async fn close(&self) {
        self.streams.iter().for_each(|streams| streams.close());
        let writers = std::mem::take(&mut *self.writers.lock());
        let _ = timeout(LONGEST_CLOSING, writers.join_all()).await;
    }
}

struct PartitionWriter {
    shared: Arc<Shared>,
    partition: usize,
    streams: Arc<OpenStreams>,
    lease: Option<Lease>,
    /// When streams are ended, unless a lease has been opened or renewed by then.
    trusted_until: Instant,
}

impl PartitionWriter {
    async fn run(mut self) {
        while self.wait_for_streams().await {
            let worked = timeout_at(self.trusted_until, self.work()).await;
            let worked = worked.unwrap_or_else(|_| {
                self.streams.evict();
                self.trusted_until = Instant::now() + TRUSTED_FOR;
                Err(Failure::UNVOUCHED)
            });
            if let Err(failure) = worked {
                self.streams.fail_arrivals(&failure);
                retry::pause(RETRY_PAUSE).await;
            }
        }
    }

    /// False once the open streams are closed, and all of that is written.
    async fn wait_for_streams(&mut self) -> bool {
        while self.streams.is_empty() {
            if self.streams.is_closed() {
                return false;
            }
            self.streams.changed.notified().await;
            // One that has lain unused is left to lapse.
            self.lease
                .take_if(|lease| lease.renewed.elapsed() > TRUSTED_FOR / 2);
            if self.lease.is_none() {
                self.trusted_until = Instant::now() + TRUSTED_FOR;
            }
        }
        true
    }

    /// Sees to the lease, or else writes some changes or waits for some.
    async fn work(&mut self) -> Result<(), Failure> {
        let (store, partition, streams) = (&*self.shared.store, self.partition, &*self.streams);
        if let Some(lease) = &mut self.lease
            && Instant::now() >= lease.renewal_time()
            && !lease.renew(store, partition).await?
        {
            self.lease = None;
        }
        let lease = match &mut self.lease {
            Some(lease) => lease,
            None => {
                streams.mark_all_unwritten();
                self.lease.insert(Lease::open(store, partition).await?)
            }
        };
        let trusted_until = lease.renewed + TRUSTED_FOR;
        if self.trusted_until != trusted_until {
            self.trusted_until = trusted_until;
            // The rest must not run under the old time limit.
            return Ok(());
        }
        let writes = streams.next_writes(GAMES_AT_ONCE);
        if writes.is_empty() {
            let _ = timeout_at(lease.renewal_time(), streams.changed.notified()).await;
        } else if !write(&self.shared.attendances, streams, lease, writes).await? {
            self.lease = None;
        }
        Ok(())
    }
}

/// False if the lease turns out to have lapsed.
async fn write(
    attendances: &Attendances,
    streams: &OpenStreams,
    lease: &mut Lease,
    writes: Vec<PendingWrite>,
) -> Result<bool, Failure> {
    let id = lease.id;
    let edits = writes.iter().map(|pending| {
        let lease_use = (id, pending.streams.lease_use());
        attendances.edit(
            &pending.entry,
            lease_use,
            Some(pending),
            |attendance, game| {
                pending.streams.write_into(attendance, id, game);
            },
        )
    });
    let outcomes = join_all(edits).await;
    if outcomes.iter().any(|it| matches!(it, Ok(Edited::Lapsed))) {
        return Ok(false);
    }
    let mut failure = None;
    for (pending, edited) in writes.into_iter().zip(outcomes) {
        let reply = edited.map(|edited| match edited {
            Edited::Done(attendance) => Some(attendance),
            Edited::Gone | Edited::Lapsed => None,
        });
        lease.writes += u64::from(matches!(reply, Ok(Some(_))));
        streams.written(pending, &reply);
        // One busy game is no reason to turn the others' players away.
        failure = failure.or(reply.err().filter(|failure| *failure != Failure::CONTENDED));
    }
    failure.map_or(Ok(true), Err)
}
