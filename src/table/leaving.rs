//! What the service does about players who have stayed away.

use super::absence::Wait;
use super::step::Step;
use super::{Actor, Attendance, Change, Context, Game, Lineup, State, Time};
use crate::vocabulary::{Edition, EndReason, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leaving {
    StandIn(u8),
    Loss(u8),
    NoShow(u8),
    /// Both sides left at about the same time, and nobody came back.
    Together,
}

/// Does what the game's attendance calls for. `None` if its log alone rules that out.
pub(crate) fn leave(
    game: &Game,
    state: &State,
    leaving: Leaving,
    context: Context,
) -> Option<Change> {
    let lineup = state.lineup(game);
    let seat = match leaving {
        Leaving::StandIn(seat) | Leaving::Loss(seat) | Leaving::NoShow(seat) => Some(seat),
        Leaving::Together => None,
    };
    let wait = wait_behind(lineup, leaving, context.edition)?;
    let earliest = Attendance::default().end_of_limit(lineup, wait, Time::default(), &[])?;
    let is_bots = seat.is_some_and(|seat| lineup.bot_in(seat).is_some());
    if state.has_ended() || is_bots || context.now < earliest {
        return None;
    }

    let mut step = Step::new(game, state, context, seat, Actor::Service);
    match leaving {
        Leaving::StandIn(seat) if lineup.stand_in_for(seat).is_none() => {
            step.seat_stand_in(seat, game.terms.presence?.stand_in?, false);
        }
        Leaving::Loss(seat) if lineup.has_side_acted(Side::of_seat(seat)) => {
            step.concede(seat, EndReason::Left);
        }
        Leaving::NoShow(seat) if !state.seat(seat).has_acted => {
            step.void(EndReason::NoShow, Some(seat));
        }
        Leaving::Together => step.void(EndReason::Left, None),
        _ => return None,
    }
    Some(step.finish())
}

/// The shortest wait that can lead to `leaving`. `None` if no wait can.
fn wait_behind(lineup: Lineup, leaving: Leaving, edition: Edition) -> Option<Wait> {
    let empty_table = (!lineup.has_own_bot()).then_some(Wait::ForAnyone);
    match (leaving, edition) {
        (Leaving::StandIn(seat) | Leaving::NoShow(seat), _) => Some(Wait::ForSeat(seat)),
        (Leaving::Together, _) => empty_table,
        (Leaving::Loss(_), Edition::Current) if lineup.has_stand_ins() => empty_table,
        (Leaving::Loss(seat), Edition::Current) => {
            lineup.is_sides_turn(seat).then_some(Wait::ForSeat(seat))
        }
        (Leaving::Loss(seat), Edition::Earlier) => {
            let could_lose = !lineup.has_stand_ins() || lineup.awaits_return(seat);
            could_lose.then_some(Wait::ForSeat(seat))
        }
    }
}
