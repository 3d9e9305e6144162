//! A game's stream, which also carries its player's actions for as long as it is a `PlayGame`.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_stream::{Stream, StreamExt};
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

use super::Client;
use super::error::{is_from_service, status_of};
use super::fallback::Rpc;
use crate::v1::game_service_client::GameServiceClient;
use crate::v1::play_game_request::Kind;
use crate::v1::{Answer, PlayGameRequest, PlayGameResponse, WatchGameRequest, WatchGameResponse};

type Updates = Pin<Box<dyn Stream<Item = Result<WatchGameResponse, Status>> + Send + Sync>>;

pub(super) struct Line {
    client: Client,
    /// The open stream owns it, so its closing lets go of every action that waits.
    outbox: Mutex<Weak<Outbox>>,
    /// Until the stream's first message.
    opening: Mutex<Option<Rpc>>,
}

struct Outbox {
    requests: mpsc::UnboundedSender<PlayGameRequest>,
    /// By request id.
    waiting: Mutex<HashMap<String, oneshot::Sender<Answer>>>,
}

impl Line {
    pub fn new(client: &Client) -> Arc<Line> {
        Arc::new(Line {
            client: client.clone(),
            outbox: Mutex::default(),
            opening: Mutex::default(),
        })
    }

    /// The server then notices a dead link as soon as this client does.
    pub fn heartbeat(&self) -> Duration {
        (self.client.settings().silence / 3).clamp(Duration::from_secs(1), Duration::from_hours(24))
    }

    pub async fn open(
        &self,
        channel: Channel,
        watch: Request<WatchGameRequest>,
    ) -> Result<Response<Updates>, Status> {
        let mut games = GameServiceClient::new(channel);
        if !self.client.fallback().is_on() {
            *lock(&self.opening) = Some(Rpc::PlayGame);
            match self.play(&mut games, &watch).await {
                Err(status) if !is_from_service(&status) => self.note_silent_failure(),
                opened => return opened,
            }
        }
        *lock(&self.opening) = Some(Rpc::WatchGame);
        let opened = games.watch_game(watch).await?;
        Ok(opened.map(|updates| -> Updates { Box::pin(updates) }))
    }

    pub fn note_message(&self) {
        lock(&self.opening).take();
    }

    /// For a failure without a word from the service.
    pub fn note_silent_failure(&self) {
        if let Some(rpc) = lock(&self.opening).take() {
            self.client.fallback().note_failure(rpc);
        }
    }

    async fn play(
        &self,
        games: &mut GameServiceClient<Channel>,
        watch: &Request<WatchGameRequest>,
    ) -> Result<Response<Updates>, Status> {
        let (requests, unsent) = mpsc::unbounded_channel();
        let _ = requests.send(PlayGameRequest::default().with_watch(watch.get_ref().clone()));
        let mut request = Request::new(UnboundedReceiverStream::new(unsent));
        *request.metadata_mut() = watch.metadata().clone();
        let mut responses = games.play_game(request).await?.into_inner();
        // A proxy may send headers before it refuses.
        let first = responses.message().await?;

        let waiting = Mutex::default();
        let outbox = Arc::new(Outbox { requests, waiting });
        *lock(&self.outbox) = Arc::downgrade(&outbox);
        let (heartbeat, mut last_heartbeat) = (self.heartbeat(), Instant::now());
        let mut take_in = move |PlayGameResponse { update, answers }| {
            // It goes in reply to a message, while the radio is awake anyway.
            if last_heartbeat.elapsed() >= heartbeat / 2 {
                last_heartbeat = Instant::now();
                let _ = outbox.requests.send(PlayGameRequest::default());
            }
            for answer in answers {
                if let Some(action) = lock(&outbox.waiting).remove(&answer.request_id) {
                    let _ = action.send(answer);
                }
            }
            update
        };
        let updates = move |response: Result<_, Status>| response.map(&mut take_in).transpose();
        let responses = tokio_stream::iter(first.map(Ok)).chain(responses);
        Ok(Response::new(Box::pin(responses.filter_map(updates))))
    }

    /// Gives the game's version after the action. `None` unless a `PlayGame` is open.
    pub fn send(
        &self,
        request_id: &str,
        action: Kind,
    ) -> Option<impl Future<Output = Result<u32, Status>> + use<>> {
        let outbox = lock(&self.outbox).upgrade()?;
        let (sender, answer) = oneshot::channel();
        lock(&outbox.waiting).insert(request_id.into(), sender);
        let _ = outbox.requests.send(PlayGameRequest { kind: Some(action) });
        Some(async {
            let closed = |_| Status::unavailable("the stream closed before its answer");
            let Answer {
                version, failure, ..
            } = answer.await.map_err(closed)?;
            failure.map_or(Ok(version), |failure| Err(status_of(failure)))
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
