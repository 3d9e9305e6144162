use std::sync::Arc;
use std::time::Duration;

use prost_types::Timestamp;
use tokio::sync::{Mutex, Notify, watch};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;
use tonic::Code;

use super::view::Published;
use super::watcher::Watcher;
use super::{Client, Connection, Error, ErrorKind, GameView, Updates};
use crate::v1::game_state::Status;
use crate::v1::{
    AnswerDrawRequest, GameState, MakeMoveRequest, Move, OfferDrawRequest, ResignRequest,
    ThrowSticksRequest,
};

/// Nobody chooses a move this soon after seeing the last one.
const DOUBLE_TAP: Duration = Duration::from_millis(300);
/// A stream that is this far behind a call's reply is opened again.
const LONGEST_LAG: Duration = Duration::from_secs(2);

/// One game, for a player or a spectator. An action returns once the view shows it. Dropping the
/// session closes its stream.
pub struct GameSession {
    client: Client,
    game_id: String,
    /// The terminal's players share one session, and take turns here.
    pub(crate) player_id: String,
    published: watch::Sender<Published>,
    reopen: Arc<Notify>,
    /// Locked while a throw or move is on its way.
    last_played: Mutex<Option<Instant>>,
    _watching: AbortOnDropHandle<()>,
}

impl Client {
    /// Returns once the game's state has come. With an empty `player_id` the session only watches.
    pub async fn join(&self, game_id: &str, player_id: &str) -> Result<GameSession, Error> {
        let watcher = Watcher::start(self, game_id, player_id).await?;
        let reopen = Arc::new(Notify::new());
        Ok(GameSession {
            client: self.clone(),
            game_id: game_id.into(),
            player_id: player_id.into(),
            published: watcher.published.clone(),
            reopen: reopen.clone(),
            last_played: Mutex::default(),
            _watching: AbortOnDropHandle::new(tokio::spawn(watcher.run(reopen))),
        })
    }
}

impl GameSession {
    /// The game as it stands.
    pub fn view(&self) -> GameView {
        self.published.borrow().view.clone()
    }

    /// A reader of its own, which starts with the whole log.
    pub fn updates(&self) -> Updates {
        Updates::new(self.published.subscribe())
    }

    /// Makes one of the turn's legal moves. While the last throw or move is on its way, and for
    /// 300 ms after it, this fails with [`ErrorKind::DoubleTap`]. A program passes the state that
    /// it chose from, and is spared those 300 ms.
    pub async fn make_move(
        &self,
        chosen: Move,
        chosen_from: Option<&GameState>,
    ) -> Result<(), Error> {
        self.play(chosen_from, |version, tag| async move {
            let request = MakeMoveRequest::default()
                .with_game_id(&self.game_id)
                .with_player_id(&self.player_id)
                .with_expected_version(version)
                .with_expected_tag(tag)
                .with_move(chosen);
            Ok(self.client.make_move(request).await?.state)
        })
        .await
    }

    /// Throws with this session's entropy, and is guarded as [`make_move`](Self::make_move) is.
    pub async fn throw_sticks(&self, chosen_from: Option<&GameState>) -> Result<(), Error> {
        let entropy = self.published.borrow().throw_check.entropy;
        self.play(chosen_from, |version, tag| async move {
            let request = ThrowSticksRequest::default()
                .with_game_id(&self.game_id)
                .with_player_id(&self.player_id)
                .with_expected_version(version)
                .with_expected_tag(tag)
                .with_entropy(entropy);
            let reply = self.client.throw_sticks(request).await?;
            self.published.send_if_modified(|published| {
                published
                    .throw_check
                    .first_thrown_after
                    .get_or_insert(version);
                false
            });
            Ok(reply.state)
        })
        .await
    }

    /// Loses the game for the player's side.
    pub async fn resign(&self) -> Result<(), Error> {
        let request = ResignRequest::default()
            .with_game_id(&self.game_id)
            .with_player_id(&self.player_id);
        self.catch_up(self.client.resign(request).await?.state)
            .await;
        Ok(())
    }

    /// Offers a draw, or accepts the other side's offer.
    pub async fn offer_draw(&self) -> Result<(), Error> {
        let request = OfferDrawRequest::default()
            .with_game_id(&self.game_id)
            .with_player_id(&self.player_id);
        self.catch_up(self.client.offer_draw(request).await?.state)
            .await;
        Ok(())
    }

    /// Answers the other side's offer.
    pub async fn answer_draw(&self, accept: bool) -> Result<(), Error> {
        let request = AnswerDrawRequest::default()
            .with_game_id(&self.game_id)
            .with_player_id(&self.player_id)
            .with_accept(accept);
        self.catch_up(self.client.answer_draw(request).await?.state)
            .await;
        Ok(())
    }

    /// For the current turn, its bank included. `None` while no clock runs.
    pub fn time_left(&self) -> Option<Duration> {
        running_clock(&self.published.borrow()).map(|(_, left)| left)
    }

    /// For a seat, from 1. `None` without a bank.
    pub fn bank(&self, seat: u32) -> Option<Duration> {
        let published = self.published.borrow();
        let held = published
            .view
            .state
            .seats
            .get((seat as usize).checked_sub(1)?)?;
        let bank = Duration::try_from(held.bank?).ok()?;
        Some(match running_clock(&published) {
            Some((mover, left)) if mover == seat => bank.min(left),
            _ => bank,
        })
    }

    /// By the server's clock, as for an absence's `deadline` or `paused_until`. Zero once it has passed.
    pub fn time_until(&self, time: Timestamp) -> Duration {
        self.published.borrow().clock.until(time)
    }

    async fn play<F>(
        &self,
        chosen_from: Option<&GameState>,
        send: impl FnOnce(u32, u32) -> F,
    ) -> Result<(), Error>
    where
        F: Future<Output = Result<Option<GameState>, Error>>,
    {
        let mut last_played = self.last_played.try_lock().map_err(|_| double_tap())?;
        if chosen_from.is_none() && last_played.is_some_and(|time| time.elapsed() < DOUBLE_TAP) {
            return Err(double_tap());
        }
        let head = |state: &GameState| (state.version, state.tag);
        let (version, tag) =
            chosen_from.map_or_else(|| head(&self.published.borrow().view.state), head);
        self.catch_up(send(version, tag).await?).await;
        *last_played = Some(Instant::now());
        Ok(())
    }

    async fn catch_up(&self, reply: Option<GameState>) {
        let version = reply.map_or(0, |state| state.version);
        let is_settled = |Published { view, .. }: &Published| {
            view.state.version >= version
                || matches!(view.connection, Connection::Asleep | Connection::Closed(_))
        };
        let mut published = self.published.subscribe();
        if timeout(LONGEST_LAG, published.wait_for(is_settled))
            .await
            .is_ok()
        {
            return;
        }
        self.reopen.notify_one();
        let _ = timeout(LONGEST_LAG, published.wait_for(is_settled)).await;
    }
}

/// The seat whose clock runs, and its time left.
fn running_clock(published: &Published) -> Option<(u32, Duration)> {
    match &published.view.state.status {
        Some(Status::Turn(turn)) => Some((turn.seat, published.clock.until(turn.deadline?))),
        _ => None,
    }
}

fn double_tap() -> Error {
    let message = "taken for a double tap; a program passes the state that it chose from";
    Error::new(ErrorKind::DoubleTap, Code::Aborted, message)
}
