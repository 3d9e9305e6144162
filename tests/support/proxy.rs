use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use super::{Postgres, Redis, Replica, in_time, postgres_url};

/// A TCP proxy in front of Redis, PostgreSQL or a replica that can misbehave.
pub struct Proxy {
    pub url: String,
    faults: Arc<Faults>,
    _task: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct Faults {
    upstream: watch::Sender<String>,
    stalled: watch::Sender<bool>,
    /// Connections from an earlier era are half open.
    era: AtomicUsize,
    drop_commit_reply: AtomicBool,
    replies_dropped: AtomicUsize,
    connections_made: AtomicUsize,
    to_hold: Mutex<Option<Hold>>,
    latency: Mutex<Duration>,
}

/// What [`Proxy::stall_at`] waits for.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    Create,
    /// A move on its way to Redis, or games on theirs to PostgreSQL.
    Commit,
    CreateReply,
    CommitReply,
}

impl Proxy {
    pub async fn to(redis: &Redis) -> Proxy {
        Proxy::start(redis.port.address(), |address| format!("redis://{address}")).await
    }

    pub async fn to_postgres(postgres: &Postgres) -> Proxy {
        Proxy::start(postgres.port.address(), postgres_url).await
    }

    /// Its `url` is an address for [`super::Client::to`].
    pub async fn to_replica(replica: &Replica) -> Proxy {
        Proxy::start(replica.address(), str::to_owned).await
    }

    async fn start(upstream: String, url_of: fn(&str) -> String) -> Proxy {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = url_of(&listener.local_addr().unwrap().to_string());
        let faults = Arc::<Faults>::default();
        faults.upstream.send_replace(upstream);
        let shared = faults.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                connections.spawn(relay(client, shared.clone()));
            }
        });
        Proxy {
            url,
            faults,
            _task: AbortOnDropHandle::new(task),
        }
    }

    /// New connections go to another Redis, as after a failover.
    pub fn redirect(&self, redis: &Redis) {
        self.redirect_to(redis.port.address());
    }

    pub fn redirect_to(&self, address: String) {
        self.faults.upstream.send_replace(address);
    }

    /// Holds all bytes back, and later delivers them.
    pub fn stall(&self, stalled: bool) {
        self.faults.stalled.send_replace(stalled);
    }

    /// Starts `call`, and stalls the link just before that request or reply passes.
    pub async fn stall_at<T>(&self, hold: Hold, call: &mut (impl Future<Output = T> + Unpin)) {
        let is_held = self.try_stall_at(hold, call).await;
        assert!(is_held, "the call ended without being held");
    }

    /// False if the call ends first.
    pub async fn try_stall_at<T>(
        &self,
        hold: Hold,
        call: &mut (impl Future<Output = T> + Unpin),
    ) -> bool {
        *self.faults.to_hold.lock().unwrap() = Some(hold);
        let mut stalled = self.faults.stalled.subscribe();
        tokio::select! {
            _ = in_time(stalled.wait_for(|stalled| *stalled)) => true,
            _ = call => false,
        }
    }

    /// Every request takes that much longer to reach Redis.
    pub fn slow_down(&self, latency: Duration) {
        *self.faults.latency.lock().unwrap() = latency;
    }

    /// The connections open now swallow everything from here on, and never close.
    pub fn leave_half_open(&self) {
        self.faults.era.fetch_add(1, SeqCst);
    }

    /// The next commit reaches the server, and its connection is cut in place of the reply.
    pub fn drop_next_commit_reply(&self) {
        self.faults.drop_commit_reply.store(true, SeqCst);
    }

    pub fn connections_made(&self) -> usize {
        self.faults.connections_made.load(SeqCst)
    }

    pub fn replies_dropped(&self) -> usize {
        self.faults.replies_dropped.load(SeqCst)
    }
}

async fn relay(client: TcpStream, faults: Arc<Faults>) {
    faults.connections_made.fetch_add(1, SeqCst);
    let upstream = faults.upstream.borrow().clone();
    let Ok(server) = TcpStream::connect(upstream).await else {
        return;
    };
    let _ = (client.set_nodelay(true), server.set_nodelay(true));
    let ((from_client, to_client), (from_server, to_server)) =
        (client.into_split(), server.into_split());
    let era = faults.era.load(SeqCst);
    let (is_doomed, holds_reply) = (AtomicBool::new(false), AtomicBool::new(false));
    let on_request = |bytes: &[u8]| {
        let Some((request, reply)) = write_in(bytes) else {
            return true;
        };
        if request == Hold::Commit && faults.drop_commit_reply.swap(false, SeqCst) {
            is_doomed.store(true, SeqCst);
        }
        let hold = faults
            .to_hold
            .lock()
            .unwrap()
            .take_if(|hold| [request, reply].contains(hold));
        if hold == Some(request) {
            faults.stalled.send_replace(true);
        }
        holds_reply.fetch_or(hold == Some(reply), SeqCst);
        true
    };
    let on_reply = |_: &[u8]| {
        if holds_reply.swap(false, SeqCst) {
            faults.stalled.send_replace(true);
        }
        faults
            .replies_dropped
            .fetch_add(is_doomed.load(SeqCst).into(), SeqCst);
        !is_doomed.load(SeqCst)
    };
    let latency = || *faults.latency.lock().unwrap();
    tokio::select! {
        () = pump(from_client, to_server, &faults, era, on_request, latency) => {}
        () = pump(from_server, to_client, &faults, era, on_reply, || Duration::ZERO) => {}
    }
}

async fn pump(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    faults: &Faults,
    era: usize,
    pass: impl Fn(&[u8]) -> bool,
    latency: impl Fn() -> Duration,
) {
    let (sender, mut in_transit) = mpsc::channel(64);
    let read = async {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            let arrival = Instant::now() + latency();
            sender
                .send((arrival, buffer[..length].to_vec()))
                .await
                .unwrap();
        }
        drop(sender);
        std::future::pending().await
    };
    let write = async {
        let mut stalled = faults.stalled.subscribe();
        while let Some((arrival, bytes)) = in_transit.recv().await {
            if arrival > Instant::now() {
                sleep_until(arrival).await;
            }
            if faults.era.load(SeqCst) != era {
                continue;
            }
            if !pass(&bytes) {
                return;
            }
            let _ = stalled.wait_for(|stalled| !stalled).await;
            if to.write_all(&bytes).await.is_err() {
                return;
            }
        }
    };
    tokio::select! {
        () = read => {}
        () = write => {}
    }
}

/// Finds a create or a commit. For Redis, only a create's input has a `latest_arrival`, and only a
/// commit's is a record of one field, `pubsub`.
fn write_in(bytes: &[u8]) -> Option<(Hold, Hold)> {
    let text = String::from_utf8_lossy(bytes);
    let commit = ["\0\u{1}\u{fffd}pubsub", "ON CONFLICT (uid)"].map(|mark| text.find(mark));
    let commit = commit.into_iter().flatten().min();
    match (text.find("latest_arrival"), commit) {
        (Some(create), commit) if commit.is_none_or(|commit| create < commit) => {
            Some((Hold::Create, Hold::CreateReply))
        }
        (_, commit) => commit.map(|_| (Hold::Commit, Hold::CommitReply)),
    }
}
