use std::sync::Arc;
use std::time::Duration;

use prost_types::Timestamp;
use tokio::sync::{Notify, broadcast, watch};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::actions::Action;
use super::game_stream::GameStream;
use super::taps::Head;
use super::view::Published;
use super::watcher::Watcher;
use super::{Client, Connection, Error, GameView, Signals, Updates, lag};
use crate::v1::game_state::Status;
use crate::v1::{
    AbortGameRequest, AnswerDrawRequest, GameState, MakeMoveRequest, Move, OfferDrawRequest,
    ResignRequest, SendSignalRequest, Signal, ThrowSticksRequest,
};

/// A stream that is this far behind an action's reply is opened again.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(2);

/// One game, for a player or a spectator. An action returns once the view shows it. Dropping the
/// session closes its stream.
pub struct GameSession {
    client: Client,
    game_id: String,
    /// The terminal's players share one session, and take turns here.
    pub(crate) player_id: String,
    /// The stream takes only this player's actions.
    joined_as: String,
    stream: Arc<GameStream>,
    pub(super) published: watch::Sender<Published>,
    pub(super) premove_cancelled: Notify,
    /// Weak, so that its readers end with the stream.
    signals: broadcast::WeakSender<Signal>,
    reopen: Arc<Notify>,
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
            joined_as: player_id.into(),
            stream: watcher.game_stream.clone(),
            published: watcher.published.clone(),
            premove_cancelled: Notify::new(),
            signals: watcher.signals.downgrade(),
            reopen: reopen.clone(),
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
    /// 300 ms after it, this fails with [`DoubleTap`](super::ErrorKind::DoubleTap). A program passes the state that
    /// it chose from, and is spared those 300 ms. A screen must not.
    pub async fn make_move(
        &self,
        chosen: Move,
        chosen_from: Option<&GameState>,
    ) -> Result<(), Error> {
        self.play(chosen_from, |version, tag| async move {
            let request = MakeMoveRequest::default()
                .with_expected_version(version)
                .with_expected_tag(tag)
                .with_think_time(self.think_time())
                .with_move(chosen);
            self.send(request).await
        })
        .await
    }

    /// Throws with this session's entropy, and is guarded as [`make_move`](Self::make_move) is.
    pub async fn throw_sticks(&self, chosen_from: Option<&GameState>) -> Result<(), Error> {
        let entropy = self.published.borrow().throw_check.entropy;
        self.play(chosen_from, |version, tag| async move {
            let request = ThrowSticksRequest::default()
                .with_expected_version(version)
                .with_expected_tag(tag)
                .with_think_time(self.think_time())
                .with_entropy(entropy);
            let reached = self.send(request).await?;
            quietly(&self.published, |published| {
                published
                    .throw_check
                    .first_thrown_after
                    .get_or_insert(version);
            });
            Ok(reached)
        })
        .await
    }

    /// Says that the position is only now before the player, as when its animation has ended. Their thinking
    /// otherwise counts from when the view showed it.
    pub fn start_thinking(&self) {
        quietly(&self.published, |published| {
            published.thinking_since = Instant::now()
        });
    }

    /// Voids a game that has `allow_abort`, before the player's side has moved.
    pub async fn abort(&self) -> Result<(), Error> {
        self.act(AbortGameRequest::default()).await
    }

    /// Passes a number from 1 to 65535, such as an emote's, to the game's open streams. It is tried only once.
    pub async fn send_signal(&self, code: u16) -> Result<(), Error> {
        let request = SendSignalRequest::default()
            .with_game_id(&self.game_id)
            .with_player_id(&self.player_id)
            .with_code(code.into());
        self.client.send_signal(request).await.map(drop)
    }

    /// A reader of its own.
    pub fn signals(&self) -> Signals {
        let sender = self.signals.upgrade();
        Signals(
            sender
                .unwrap_or_else(|| broadcast::Sender::new(1))
                .subscribe(),
        )
    }

    /// Loses the game for the player's side.
    pub async fn resign(&self) -> Result<(), Error> {
        self.act(ResignRequest::default()).await
    }

    /// Offers a draw, or accepts the other side's offer.
    pub async fn offer_draw(&self) -> Result<(), Error> {
        self.act(OfferDrawRequest::default()).await
    }

    /// Answers the other side's offer.
    pub async fn answer_draw(&self, accept: bool) -> Result<(), Error> {
        self.act(AnswerDrawRequest::default().with_accept(accept))
            .await
    }

    /// For the current turn, its bank included. On the player's own, it is the time in which a move can still be
    /// made over this link. `None` while no clock runs.
    pub fn time_left(&self) -> Option<Duration> {
        self.running_clock(&self.published.borrow())
            .map(|(_, left)| left)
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
        // The deadline is then the limit's, and says nothing of the bank.
        let limit = published
            .view
            .game
            .clock
            .as_ref()
            .and_then(|it| it.first_move_limit);
        let is_limited = held.own_turns == 0
            && limit.is_some_and(|it| Duration::try_from(it).is_ok_and(|it| it < bank));
        Some(match self.running_clock(&published) {
            Some((mover, left)) if mover == seat && !is_limited => bank.min(left),
            _ => bank,
        })
    }

    /// By the server's clock, as for an absence's `deadline` or `paused_until`. Zero once it has passed.
    pub fn time_until(&self, time: Timestamp) -> Duration {
        self.published.borrow().clock.until(time)
    }

    /// The seat whose clock runs, and its time left.
    fn running_clock(&self, published: &Published) -> Option<(u32, Duration)> {
        let Some(Status::Turn(turn)) = &published.view.state.status else {
            return None;
        };
        let delay = match turn.player_id == self.player_id {
            true => lag::uncovered(*self.stream.round_trip.borrow(), turn.seat, published),
            false => Duration::ZERO,
        };
        let left = published.clock.until(
            turn.deadline
                .filter(|_| published.view.maintenance.is_none())?,
        );
        Some((turn.seat, left.saturating_sub(delay)))
    }

    fn think_time(&self) -> Duration {
        self.published.borrow().thinking_since.elapsed()
    }

    async fn play<F>(
        &self,
        chosen_from: Option<&GameState>,
        send: impl FnOnce(u32, u32) -> F,
    ) -> Result<(), Error>
    where
        F: Future<Output = Result<u32, Error>>,
    {
        let head = |state: &GameState| (state.version, state.tag);
        let from = chosen_from.map_or_else(|| head(&self.published.borrow().view.state), head);
        let mut begun = Ok(());
        quietly(&self.published, |published| {
            begun = published.taps.begin(from, chosen_from.is_none())
        });
        begun?;
        let mut playing = Playing {
            published: &self.published,
            from,
            may_have_moved: true,
        };
        let (version, tag) = from;
        let sent = send(version, tag).await;
        let reached = sent.inspect_err(|error| {
            playing.may_have_moved = error.is_outcome_unknown();
            self.cancel_premove();
        })?;
        // The stream may not have shown it yet.
        self.published.send_if_modified(|Published { view, .. }| {
            view.state.version == version && view.my_turn.take().is_some()
        });
        self.catch_up(reached).await;
        Ok(())
    }

    async fn act(&self, action: impl Action) -> Result<(), Error> {
        let reached = self.send(action).await?;
        self.catch_up(reached).await;
        Ok(())
    }

    async fn send(&self, action: impl Action) -> Result<u32, Error> {
        let stream = (self.player_id == self.joined_as).then_some(&*self.stream);
        let ids = (self.game_id.as_str(), self.player_id.as_str());
        self.client.act(stream, ids, action).await
    }

    async fn catch_up(&self, version: u32) {
        let is_settled = |Published { view, .. }: &Published| {
            view.state.version >= version
                || matches!(view.connection, Connection::Asleep | Connection::Closed(_))
        };
        let mut published = self.published.subscribe();
        if timeout(LONGEST_CATCH_UP, published.wait_for(is_settled))
            .await
            .is_ok()
        {
            return;
        }
        self.reopen.notify_one();
        let _ = timeout(LONGEST_CATCH_UP, published.wait_for(is_settled)).await;
    }
}

/// Makes a change that is no news to readers.
fn quietly(published: &watch::Sender<Published>, change: impl FnOnce(&mut Published)) {
    published.send_if_modified(|published| {
        change(published);
        false
    });
}

/// Tells the guard that a throw or move is over, even if its caller cancels it.
struct Playing<'a> {
    published: &'a watch::Sender<Published>,
    from: Head,
    may_have_moved: bool,
}

impl Drop for Playing<'_> {
    fn drop(&mut self) {
        quietly(self.published, |published| {
            published.taps.end(self.from, self.may_have_moved)
        });
    }
}
