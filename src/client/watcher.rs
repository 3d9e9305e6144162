//! Keeps one game's view up to date from its stream, which is the only source of it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, broadcast, watch};
use tokio::time::Instant;
use tonic::Code;

use super::clock::ServerClock;
use super::game_stream::GameStream;
use super::lag::restarts_thinking;
use super::signals::SIGNALS_KEPT;
use super::stream::{Item, Resuming};
use super::throws::ThrowCheck;
use super::view::Published;
use super::{Client, Connection, Error, ErrorKind, Fairness, GameView};
use crate::v1::game_state::Status;
use crate::v1::{
    ErrorReason, Game, GameEvent, GameState, Signal, WatchGameRequest, WatchGameResponse,
};

pub(super) struct Watcher {
    stream: Resuming<WatchGameResponse>,
    pub game_stream: Arc<GameStream>,
    /// It names the last event received.
    request: WatchGameRequest,
    pub published: watch::Sender<Published>,
    pub signals: broadcast::Sender<Signal>,
    /// As it was first seen, since only then does the seed's hash bind the service.
    game: Option<Game>,
    /// Events whose state has yet to come.
    unpublished: Vec<GameEvent>,
    is_restarting: bool,
}

impl Watcher {
    /// Returns once the game's state has come.
    pub async fn start(client: &Client, game_id: &str, player_id: &str) -> Result<Watcher, Error> {
        let view = GameView {
            game: Default::default(),
            state: Default::default(),
            my_turn: None,
            outcome: None,
            absent: Vec::new(),
            maintenance: None,
            throws: Fairness::None,
            connection: Connection::Reconnecting(None),
        };
        let request = WatchGameRequest::default()
            .with_game_id(game_id)
            .with_player_id(player_id);
        let game_stream = Arc::new(GameStream::new(client.settings()));
        let mut watcher = Watcher {
            stream: Resuming::new(client, client.limits().patience),
            request: request.with_after_version(0),
            signals: broadcast::Sender::new(SIGNALS_KEPT),
            game_stream,
            published: watch::Sender::new(Published {
                view,
                events: Vec::new(),
                restarts: 0,
                clock: ServerClock::default(),
                throw_check: ThrowCheck::new(),
                taps: Default::default(),
                thinking_since: Instant::now(),
            }),
            game: None,
            unpublished: Vec::new(),
            is_restarting: false,
        };
        while watcher.published.borrow().view.state.version == 0 {
            watcher.step().await?;
        }
        watcher.stream.patience = Duration::MAX;
        Ok(watcher)
    }

    pub async fn run(mut self, reopen: Arc<Notify>) {
        while self.published.borrow().view.outcome.is_none() {
            tokio::select! {
                () = reopen.notified() => self.stream.reopen(),
                stepped = self.step() => if let Err(error) = stepped {
                    return self.show_connection(Connection::Closed(Some(error)));
                }
            }
        }
    }

    async fn step(&mut self) -> Result<(), Error> {
        self.stream.quick_limit = self.game_stream.pace().limit;
        let open = |channel, request| self.game_stream.open(channel, request);
        match self.stream.next(&self.request, open).await {
            Ok(Item::Message { message, is_first }) => self.receive(message, is_first)?,
            Ok(Item::Lost(connection)) => self.show_connection(connection),
            Err(error)
                if error.is(ErrorReason::HistoryChanged)
                    && self.request.after_version != Some(0) =>
            {
                (self.request.after_version, self.request.after_tag) = (Some(0), 0);
                self.unpublished.clear();
                self.is_restarting = true;
                self.show_connection(Connection::Reconnecting(Some(error)));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn show_connection(&self, connection: Connection) {
        self.published.send_modify(|Published { view, .. }| {
            if matches!(connection, Connection::Closed(_)) {
                view.my_turn = None;
            }
            view.connection = connection;
        });
    }

    fn receive(&mut self, mut message: WatchGameResponse, is_first: bool) -> Result<(), Error> {
        if let Some(game) = message.game.take()
            && self.game.get_or_insert_with(|| game.clone()).uid != game.uid
        {
            let why = "the game is gone, and its id now names another";
            return Err(Error::new(
                ErrorKind::Refused(ErrorReason::GameNotFound),
                Code::NotFound,
                why,
            ));
        }
        if let Some(last) = message.events.last() {
            (self.request.after_version, self.request.after_tag) = (Some(last.version), last.tag);
        }
        for signal in message.signals {
            // It fails only if nobody listens.
            let _ = self.signals.send(signal);
        }
        let mut events = message.events.iter();
        let is_new_position = events.any(|event| restarts_thinking(event, message.state.as_ref()));
        let known_events = message
            .events
            .into_iter()
            .filter(|event| event.kind.is_some());
        self.unpublished.extend(known_events);
        let is_news = message.state.is_some() || message.presence.is_some();
        self.published.send_if_modified(|published| {
            published.clock.hear(message.server_time, is_first);
            let is_news = is_news || published.view.maintenance != message.maintenance;
            published.view.maintenance = message.maintenance;
            if is_new_position {
                published.thinking_since = Instant::now();
            }
            if is_first || message.presence.is_some() {
                published.view.absent = message.presence.unwrap_or_default().absent;
            }
            if let Some(state) = message.state {
                if std::mem::take(&mut self.is_restarting) {
                    published.events.clear();
                    published.restarts += 1;
                    published.throw_check.first_thrown_after = None;
                }
                published.events.append(&mut self.unpublished);
                published.view.game = self.game.clone().unwrap_or_default();
                published.taps.see((state.version, state.tag));
                show_state(published, state, &self.request.player_id);
            }
            is_news
        });
        Ok(())
    }
}

/// Without this, readers would wait for ever once the app's callback had panicked.
impl Drop for Watcher {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let error = Error::new(
                ErrorKind::Unreachable,
                Code::Internal,
                "a callback panicked",
            );
            self.show_connection(Connection::Closed(Some(error)));
        }
    }
}

fn show_state(published: &mut Published, state: GameState, player_id: &str) {
    let view = &mut published.view;
    let can_play = !player_id.is_empty() && state.paused_until.is_none();
    (view.my_turn, view.connection) = (None, Connection::Live);
    match &state.status {
        Some(Status::Turn(turn)) if can_play && turn.player_id == player_id => {
            view.my_turn = Some(turn.clone());
        }
        Some(Status::Outcome(outcome)) => {
            view.outcome = Some(outcome.clone());
            view.absent.clear();
            view.maintenance = None;
            view.connection = Connection::Closed(None);
        }
        _ => {}
    }
    view.state = state;
    view.throws = published
        .throw_check
        .judge(&view.game, view.outcome.as_ref(), &published.events);
}
