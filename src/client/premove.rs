//! A move that is chosen before its turn.

use super::lag::restarts_thinking;
use super::view::Published;
use super::{Connection, Error, GameSession};
use crate::v1::game_event::Kind;
use crate::v1::seat::Occupant;
use crate::v1::{Actor, GameEvent, GameState, Move, SeatState};

/// The game as it was when a premove was chosen.
struct Chosen {
    seat: Option<u32>,
    events: usize,
    restarts: u32,
    /// A throw or move was on its way, so the premove is for a later position.
    was_playing: bool,
}

impl GameSession {
    /// Makes that move as soon as the player has moves to choose from, which in a turn with throws is after
    /// the throw. False if it was dropped: it was not among them, the game went on without the player, or it was
    /// cancelled or replaced. Within 300 ms of a tap, this fails with [`DoubleTap`](super::ErrorKind::DoubleTap).
    pub async fn premove(&self, chosen: Move) -> Result<bool, Error> {
        self.published.borrow().taps.check_premove()?;
        self.cancel_premove();
        let cancelled = self.premove_cancelled.notified();
        let legal_in = tokio::select! {
            biased;
            () = cancelled => None,
            state = self.await_choice_with(&chosen) => state,
        };
        match legal_in {
            Some(state) => self.make_move(chosen, Some(&state)).await.map(|()| true),
            None => Ok(false),
        }
    }

    /// Drops a premove that has not been sent. So does a throw or move that fails.
    pub fn cancel_premove(&self) {
        self.premove_cancelled.notify_waiters();
    }

    /// The state of the player's next choice, if that move is legal in it.
    async fn await_choice_with(&self, play: &Move) -> Option<GameState> {
        let mut updates = self.published.subscribe();
        let chosen = Chosen::in_game(&updates.borrow(), &self.player_id);
        let is_decided = |game: &Published| chosen.is_outdated(game) || chosen.is_due(game);
        let game = updates.wait_for(is_decided).await.ok()?;
        let mut legal = game.view.my_turn.iter().flat_map(|turn| &turn.legal_moves);
        let is_legal = legal.any(|legal| legal.r#move.as_ref() == Some(play));
        (is_legal && !chosen.is_outdated(&game)).then(|| game.view.state.clone())
    }
}

impl Chosen {
    fn in_game(game: &Published, player_id: &str) -> Chosen {
        let state = &game.view.state;
        let is_players = |seat: &SeatState| {
            let occupant = seat.occupant.as_ref().and_then(|it| it.occupant.as_ref());
            matches!(occupant, Some(Occupant::PlayerId(id)) if id == player_id)
        };
        Chosen {
            seat: (1..)
                .zip(&state.seats)
                .find_map(|(seat, held)| is_players(held).then_some(seat)),
            events: game.events.len(),
            restarts: game.restarts,
            was_playing: game.taps.is_playing_from((state.version, state.tag)),
        }
    }

    /// Whether the turn that it was meant for will never come.
    fn is_outdated(&self, game: &Published) -> bool {
        let overtakes = |event: &GameEvent| {
            let is_for_player = matches!(event.actor(), Actor::Clock | Actor::Bot);
            matches!(event.kind, Some(Kind::SetEnded(_))) || (is_for_player && self.is_own(event))
        };
        matches!(game.view.connection, Connection::Closed(_))
            || game.restarts != self.restarts
            || self.later(game).any(overtakes)
    }

    fn is_due(&self, game: &Published) -> bool {
        let is_own_throw = |event: &GameEvent| {
            matches!(event.kind, Some(Kind::SticksThrown(_))) && self.is_own(event)
        };
        let has_choice = game
            .view
            .my_turn
            .as_ref()
            .is_some_and(|turn| !turn.must_throw);
        let has_moved_on = self.later(game).any(|event| restarts_thinking(event, None));
        self.later(game).any(is_own_throw) || (has_choice && (has_moved_on || !self.was_playing))
    }

    fn is_own(&self, event: &GameEvent) -> bool {
        Some(event.seat) == self.seat
    }

    fn later<'a>(&self, game: &'a Published) -> impl Iterator<Item = &'a GameEvent> {
        game.events.iter().skip(self.events)
    }
}
