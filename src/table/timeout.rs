//! What happens when a player's time, the idle limit or a pause runs out.

use super::step::Step;
use super::{Actor, Change, Context, Game, Lineup, Outage, State, Time, restart_clock};
use crate::games::Move;
use crate::vocabulary::{Edition, EndReason, Entropy, Progress};

/// What a timeout costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Penalty {
    Void(EndReason),
    LoseGame(EndReason),
    LoseSet,
    RandomMove,
}

impl Lineup<'_> {
    /// Whether the clock has run out on a player who loses the game or the set by that. No call of a
    /// player's may come before such a timeout.
    pub fn is_lost_on_time(self, now: Time) -> bool {
        let is_running = self.game.terms.clock.is_some() && self.state.pause.is_none();
        let overdue = self
            .players_turn()
            .filter(|turn| is_running && turn.due <= now);
        let penalty = overdue.map(|turn| self.penalty(turn.seat, Edition::Current));
        matches!(penalty, Some(Penalty::LoseGame(_) | Penalty::LoseSet))
    }

    /// For that seat's next timeout.
    fn penalty(self, seat: u8, edition: Edition) -> Penalty {
        let record = self.state.seat(seat);
        let Some(clock) = self.game.terms.clock else {
            return match record.has_acted {
                true => Penalty::LoseGame(EndReason::Abandoned),
                false => Penalty::Void(EndReason::Abandoned),
            };
        };
        let forfeits = clock.forfeit_after == record.timeouts_in_a_row.saturating_add(1);
        let is_limited = self.state.turn().is_some_and(|it| it.withheld.is_some());
        let is_no_show = is_limited || (clock.abort_on_no_show && !record.has_acted);
        // A forfeit before anything at all has been played is a walkover.
        let has_no_winner = self.is_rated_but_unplayed(edition) && self.has_service_played();
        if is_no_show || (forfeits && has_no_winner) {
            Penalty::Void(EndReason::NoShow)
        } else if forfeits {
            Penalty::LoseGame(EndReason::Forfeited)
        } else if clock.timeout_loses_set {
            Penalty::LoseSet
        } else {
            Penalty::RandomMove
        }
    }

    /// Whether the clock or a stand-in has taken any turn.
    fn has_service_played(self) -> bool {
        let tallies = self.state.tallies;
        let mut seats = self.game.seats().map(|seat| tallies.of(seat));
        seats.any(|tally| tally.timeouts > 0 || tally.stand_in_turns > 0)
    }
}

/// Ends a pause, or acts for a player whose time has run out. `None` if neither is due.
/// `choose` picks among the legal moves.
pub(crate) fn expire(
    game: &Game,
    state: &State,
    outages: &[Outage],
    context: Context,
    choose: impl FnMut(&[Move]) -> Option<Move>,
) -> Option<Change> {
    if let Some(pause) = state.pause {
        let mut step = Step::new(game, state, context, None, Actor::Service);
        step.resume();
        return (pause.until <= context.now).then(|| step.finish());
    }
    let turn = state.lineup(game).players_turn();
    let turn = turn.filter(|turn| turn.due <= context.now)?;
    if let Some(restarted) = restart_clock(game, state, outages, context) {
        return Some(restarted);
    }

    let actor = if game.terms.clock.is_some() {
        Actor::Clock
    } else {
        Actor::Service
    };
    let penalty = state.lineup(game).penalty(turn.seat, context.edition);
    let mut step = Step::new(game, state, context, Some(turn.seat), actor);
    let record = step.state.seat_mut(turn.seat);
    record.timeouts_in_a_row = record.timeouts_in_a_row.saturating_add(1);
    match penalty {
        Penalty::Void(reason) => step.void(reason, Some(turn.seat)),
        Penalty::LoseGame(reason) => step.concede(turn.seat, reason),
        Penalty::LoseSet => {
            let lost = step.state.board.lose_set()?;
            step.advance(turn.seat, lost);
        }
        Penalty::RandomMove => step.finish_turn(turn.seat, choose)?,
    }
    Some(step.finish())
}

impl Step<'_> {
    fn finish_turn(
        &mut self,
        seat: u8,
        mut choose: impl FnMut(&[Move]) -> Option<Move>,
    ) -> Option<()> {
        loop {
            let progress = if self.state.board.must_throw() {
                self.throw(seat, &Entropy::new())
            } else {
                let legal = self
                    .state
                    .board
                    .legal_moves()
                    .into_iter()
                    .map(|legal| legal.play);
                let moves: Vec<Move> = legal.filter(|play| !play.is_pass()).collect();
                self.play(seat, choose(&moves)?)
            };
            if progress.ok()? != Progress::SameTurn {
                return Some(());
            }
        }
    }
}
