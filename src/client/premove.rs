//! A move that is chosen before its turn.

use super::view::Published;
use super::{Connection, Error, GameSession};
use crate::v1::game_event::Kind;
use crate::v1::{GameState, Move};

impl GameSession {
    /// Makes that move as soon as the player has moves to choose from, which in a turn with throws is after
    /// the throw. False if it was not among them, or was cancelled or replaced by another first.
    pub async fn premove(&self, chosen: Move) -> Result<bool, Error> {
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
    async fn await_choice_with(&self, chosen: &Move) -> Option<GameState> {
        let mut throw_awaited_after: Option<usize> = None;
        let is_decided = |published: &Published| {
            let Published {
                view, events, taps, ..
            } = published;
            if let Some(turn) = &view.my_turn {
                if turn.must_throw {
                    throw_awaited_after.get_or_insert(events.len());
                } else if !taps.is_playing_from((view.state.version, view.state.tag)) {
                    return true;
                }
            }
            let mut later = events
                .iter()
                .skip(throw_awaited_after.unwrap_or(usize::MAX));
            later.any(|event| matches!(event.kind, Some(Kind::SticksThrown(_))))
                || matches!(view.connection, Connection::Closed(_))
        };
        let mut published = self.published.subscribe();
        let view = &published.wait_for(is_decided).await.ok()?.view;
        let mut legal = view.my_turn.iter().flat_map(|turn| &turn.legal_moves);
        let is_legal = legal.any(|legal| legal.r#move.as_ref() == Some(chosen));
        is_legal.then(|| view.state.clone())
    }
}
