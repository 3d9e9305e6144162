//! Opens a game's stream: `PlayGame`, or `WatchGame` where a proxy or an older server won't carry that.

use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_stream::{Stream, StreamExt};
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

use super::caller::Settings;
use super::error::is_from_service;
use super::outbox::Outbox;
use crate::v1::game_service_client::GameServiceClient;
use crate::v1::play_game_request::Kind;
use crate::v1::{PlayGameResponse, WatchGameRequest, WatchGameResponse};

/// For a proxy that waits for the end of the requests. It is well within a player's time to come back.
const LONGEST_WAIT_FOR_PLAY: Duration = Duration::from_secs(2);

type Updates = Pin<Box<dyn Stream<Item = Result<WatchGameResponse, Status>> + Send + Sync>>;

pub(super) struct GameStream {
    /// The server then notices a dead link as soon as this client does.
    pub heartbeat: Duration,
    wait_for_play: Duration,
    /// The open stream owns it.
    outbox: watch::Sender<Weak<Outbox>>,
}

impl GameStream {
    pub fn new(settings: &Settings) -> GameStream {
        GameStream {
            heartbeat: (settings.silence / 3)
                .clamp(Duration::from_secs(1), Duration::from_hours(24)),
            wait_for_play: LONGEST_WAIT_FOR_PLAY.min(settings.call_timeout / 2),
            outbox: watch::Sender::default(),
        }
    }

    /// `None` unless a `PlayGame` is open.
    pub fn outbox(&self) -> Option<Arc<Outbox>> {
        self.outbox.borrow().upgrade()
    }

    pub async fn open(
        &self,
        channel: Channel,
        watch: Request<WatchGameRequest>,
    ) -> Result<Response<Updates>, Status> {
        let mut games = GameServiceClient::new(channel);
        let updates = match timeout(self.wait_for_play, self.play(&mut games, &watch)).await {
            Ok(Ok(updates)) => updates,
            Ok(Err(status)) if is_from_service(&status) => return Err(status),
            _ => Box::pin(games.watch_game(watch).await?.into_inner()),
        };
        Ok(Response::new(updates))
    }

    async fn play(
        &self,
        games: &mut GameServiceClient<Channel>,
        watch: &Request<WatchGameRequest>,
    ) -> Result<Updates, Status> {
        let (outbox, requests) = Outbox::new();
        outbox.send(Some(Kind::Watch(watch.get_ref().clone())));
        let mut request = Request::new(requests);
        *request.metadata_mut() = watch.metadata().clone();
        let mut responses = games.play_game(request).await?.into_inner();
        // A proxy may send headers before it refuses.
        let first = responses.message().await?;

        let outbox = Arc::new(outbox);
        self.outbox.send_replace(Arc::downgrade(&outbox));
        let (heartbeat, mut last_heartbeat) = (self.heartbeat, Instant::now());
        let mut take_in = move |PlayGameResponse { update, answers }| {
            // It goes in reply to a message, while the radio is awake anyway.
            if last_heartbeat.elapsed() >= heartbeat / 2 {
                last_heartbeat = Instant::now();
                outbox.send(None);
            }
            answers.into_iter().for_each(|answer| outbox.settle(answer));
            update
        };
        let responses = tokio_stream::iter(first.map(Ok)).chain(responses);
        Ok(Box::pin(responses.filter_map(move |response| {
            response.map(&mut take_in).transpose()
        })))
    }
}
