use super::{seat_state, timestamp};
use crate::table::{Game, Lineup, Occupant, Outcome, State, Status, Turn};
use crate::v1::{self, game_state};
use crate::vocabulary::api::side;
use crate::vocabulary::{EndReason, Side, Verdict};

pub(crate) fn state(game: &Game, state: &State) -> v1::GameState {
    let (lineup, is_running) = (state.lineup(game), !state.has_ended());
    v1::GameState {
        version: state.head.version,
        tag: state.head.tag.get(),
        board: Some(state.board.state_message(is_running)),
        status: Some(match &state.status {
            Status::Running(running) => game_state::Status::Turn(turn(lineup, running)),
            Status::Ended(ended) => game_state::Status::Outcome(outcome(game, ended)),
        }),
        draw_offer: side(state.draw_offer),
        seats: lineup.summaries().map(|seat| seat_state(&seat)).collect(),
        paused_until: state.pause.and_then(|pause| timestamp(pause.until)),
    }
}

/// For a state that was retraced from the log, which does not show the clocks.
pub(crate) fn past_state(game: &Game, past: &State) -> v1::GameState {
    let mut shown = state(game, past);
    if let Some(game_state::Status::Turn(turn)) = &mut shown.status {
        (turn.deadline, turn.legal_moves) = (None, Vec::new());
    }
    for seat in &mut shown.seats {
        seat.bank = None;
    }
    shown
}

fn turn(lineup: Lineup, turn: &Turn) -> v1::Turn {
    let Lineup { game, state } = lineup;
    let (player_id, clock) = match (lineup.occupant(turn.seat), lineup.stand_in_for(turn.seat)) {
        (Occupant::Player(player), None) => (player.as_str().into(), game.terms.clock),
        _ => (String::new(), None),
    };
    let whose = v1::Turn {
        seat: turn.seat.into(),
        side: side(Side::of_seat(turn.seat)),
        player_id,
        ..Default::default()
    };
    if state.pause.is_some() {
        return whose;
    }
    let legal_moves = state
        .board
        .legal_moves()
        .into_iter()
        .map(|legal| v1::LegalMove {
            r#move: Some(legal.play.message()),
            steps: legal.steps.into(),
            captures: legal.captures,
        });
    v1::Turn {
        must_throw: state.board.must_throw(),
        legal_moves: legal_moves.collect(),
        deadline: clock.and(timestamp(turn.due)),
        ..whose
    }
}

/// The only place where a seed leaves the service.
pub(crate) fn outcome(game: &Game, outcome: &Outcome) -> v1::Outcome {
    let verdict = match outcome.verdict {
        Verdict::Won(Side::First) => v1::Verdict::FirstWon,
        Verdict::Won(Side::Second) => v1::Verdict::SecondWon,
        Verdict::Draw => v1::Verdict::Draw,
        Verdict::Void => v1::Verdict::Void,
    };
    let reason = match outcome.reason {
        EndReason::PlayedOut => v1::EndReason::PlayedOut,
        EndReason::Resigned => v1::EndReason::Resigned,
        EndReason::Forfeited => v1::EndReason::Forfeited,
        EndReason::DrawAgreed => v1::EndReason::DrawAgreed,
        EndReason::QuietTurnLimit => v1::EndReason::QuietTurnLimit,
        EndReason::Cancelled => v1::EndReason::Cancelled,
        EndReason::NoShow => v1::EndReason::NoShow,
        EndReason::Abandoned => v1::EndReason::Abandoned,
        EndReason::Left => v1::EndReason::Left,
        EndReason::Adjudicated => v1::EndReason::Adjudicated,
    };
    v1::Outcome {
        verdict: verdict.into(),
        reason: reason.into(),
        first_points: f64::from(outcome.half_points[Side::First]) / 2.0,
        second_points: f64::from(outcome.half_points[Side::Second]) / 2.0,
        mars: outcome.mars,
        seat: outcome.seat.map_or(0, u32::from),
        end_time: timestamp(outcome.end_time),
        seed: game
            .seed
            .as_ref()
            .map_or_else(Vec::new, |seed| seed.reveal().to_vec()),
    }
}
