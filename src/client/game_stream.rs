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
use super::pace::Pace;
use crate::v1::game_service_client::GameServiceClient;
use crate::v1::play_game_request::Kind;
use crate::v1::{PlayGameResponse, WatchGameRequest, WatchGameResponse};

/// For a proxy that waits for the end of the requests. It is well within a player's time to come back.
const LONGEST_WAIT_FOR_PLAY: Duration = Duration::from_secs(2);

type Updates = Pin<Box<dyn Stream<Item = Result<WatchGameResponse, Status>> + Send + Sync>>;

pub(super) struct GameStream {
    usual_pace: Pace,
    pace: watch::Sender<Pace>,
    /// Of the latest action, or else of opening the stream.
    pub round_trip: watch::Sender<Duration>,
    wait_for_play: Duration,
    /// The open stream owns it.
    outbox: watch::Sender<Weak<Outbox>>,
}

impl GameStream {
    pub fn new(settings: &Settings) -> GameStream {
        let usual_pace = Pace::usual(settings.silence);
        GameStream {
            usual_pace,
            pace: watch::Sender::new(usual_pace),
            round_trip: watch::Sender::default(),
            wait_for_play: LONGEST_WAIT_FOR_PLAY.min(settings.call_timeout / 2),
            outbox: watch::Sender::default(),
        }
    }

    /// `None` unless a `PlayGame` is open.
    pub fn outbox(&self) -> Option<Arc<Outbox>> {
        self.outbox.borrow().upgrade()
    }

    pub fn pace(&self) -> Pace {
        *self.pace.borrow()
    }

    pub async fn open(
        &self,
        channel: Channel,
        watch: Request<WatchGameRequest>,
    ) -> Result<Response<Updates>, Status> {
        let (mut games, asked) = (GameServiceClient::new(channel), self.pace().heartbeat);
        let mut updates = self.open_at_pace(&mut games, &watch).await?;
        if self.pace().heartbeat < asked {
            // Only a stream shows the game's clock. It stays open meanwhile, so that the player stays present.
            updates = self.open_at_pace(&mut games, &watch).await?;
        }
        Ok(Response::new(updates))
    }

    /// It then takes the pace that the stream's game calls for.
    async fn open_at_pace(
        &self,
        games: &mut GameServiceClient<Channel>,
        watch: &Request<WatchGameRequest>,
    ) -> Result<Updates, Status> {
        let (start, heartbeat) = (Instant::now(), self.pace().heartbeat);
        let mut request = Request::new(watch.get_ref().clone().with_heartbeat(heartbeat));
        *request.metadata_mut() = watch.metadata().clone();
        let mut updates = match timeout(self.wait_for_play, self.play(games, &request)).await {
            Ok(Ok(updates)) => updates,
            Ok(Err(status)) if is_from_service(&status) => return Err(status),
            _ => Box::pin(games.watch_game(request).await?.into_inner()),
        };
        let first = updates.try_next().await?;
        self.round_trip.send_replace(start.elapsed());
        if !watch.get_ref().player_id.is_empty() {
            let game = first.as_ref().and_then(|first| first.game.as_ref());
            self.pace.send_replace(self.usual_pace.in_game(game));
        }
        Ok(Box::pin(tokio_stream::iter(first.map(Ok)).chain(updates)))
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
        let (heartbeat, mut last_heartbeat) = (self.pace().heartbeat, Instant::now());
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
