use std::sync::Arc;
use std::time::Duration;

use prost::Message;

use super::seats::{micros, read_replacements, read_seats, read_tallies, write_seats};
use crate::table::{Activity, Game, Head, Outage, Outcome, Pause, State, Status, Time, Turn};
use crate::vocabulary::stored::record::{self, state};
use crate::vocabulary::stored::{
    Codes, Read, SIDES, decode, ensure, narrow, need, read_side_flags, write_side_flags,
};
use crate::vocabulary::{BySide, EndReason, Side, Verdict};

/// Far above the longest game, and far below where adding events could overflow.
const MOST_VERSIONS: u32 = 1 << 30;

pub(super) const SEATS: Codes<Option<u8>> = Codes {
    first: 0,
    values: &[None, Some(1), Some(2), Some(3), Some(4)],
    what: "seat",
};

pub(super) const VERDICTS: Codes<Verdict> = Codes {
    first: 1,
    values: &[
        Verdict::Won(Side::First),
        Verdict::Won(Side::Second),
        Verdict::Draw,
        Verdict::Void,
    ],
    what: "verdict",
};

const END_REASONS: Codes<EndReason> = Codes {
    first: 1,
    values: &[
        EndReason::PlayedOut,
        EndReason::Resigned,
        EndReason::Forfeited,
        EndReason::DrawAgreed,
        EndReason::QuietTurnLimit,
        EndReason::Cancelled,
        EndReason::NoShow,
        EndReason::Abandoned,
        EndReason::Left,
        EndReason::Adjudicated,
    ],
    what: "end reason",
};

pub(crate) fn write_state(state: &State) -> Vec<u8> {
    state_record(state).encode_to_vec()
}

pub(super) fn state_record(state: &State) -> record::State {
    let status = match &state.status {
        Status::Running(turn) => state::Status::Turn(record::Turn {
            start: turn.start.0,
            due: turn.due.0,
            withheld: turn.withheld.map(micros),
        }),
        Status::Ended(outcome) => state::Status::Outcome(write_outcome(outcome)),
    };
    let turn_start = state.turn().map(|turn| turn.start);
    let is_mid_turn = turn_start.is_some_and(|start| state.time > start);
    let kept_time = |(left, start): (Duration, Time)| record::KeptTime {
        turn_start: start.0,
        left: micros(left),
    };
    record::State {
        time: if is_mid_turn { state.time.0 } else { 0 },
        kept_time: state.kept_time.zip(turn_start).map(kept_time),
        position_time: state.position_time.map(|time| time.0),
        last_action: state.last_action,
        board: state.board.write(),
        status: Some(status),
        draw_offer: SIDES.write(state.draw_offer),
        offered: write_side_flags(state.has_offered),
        activity: state.activity.as_deref().map(write_activity),
        pause: state.pause.map(|pause| span(pause.start, pause.until)),
        ..write_seats(state)
    }
}

pub(crate) fn read_state(bytes: &[u8], game: &Game, head: Head) -> Read<State> {
    let state: record::State = decode(bytes, "state record")?;
    let board = need(game.kind().read_board(&state.board)?, "board")?;
    ensure(
        board.seat_count() == game.terms.opening.seat_count(),
        "board",
    )?;
    ensure(
        (1..MOST_VERSIONS).contains(&head.version) && state.last_action <= head.version,
        "version",
    )?;
    let seat_count = board.seat_count();
    let (seats, tallies) = (
        read_seats(&state, seat_count)?,
        read_tallies(&state, seat_count)?,
    );
    ensure(
        state.activity.is_some() == game.tracks_presence(),
        "activity",
    )?;
    let status = match need(state.status, "status")? {
        state::Status::Turn(turn) => Status::Running(Turn {
            seat: need(board.seat(), "turn")?,
            start: Time(turn.start),
            due: Time(turn.due),
            withheld: turn.withheld.map(Duration::from_micros),
        }),
        state::Status::Outcome(outcome) => Status::Ended(read_outcome(outcome)?),
    };
    ensure(
        state.pause.is_none() || matches!(status, Status::Running(_)),
        "pause",
    )?;
    let (time, kept_time) = match status {
        Status::Running(Turn { start, .. }) => (
            start.max(Time(state.time)),
            state.kept_time.filter(|kept| kept.turn_start == start.0),
        ),
        Status::Ended(outcome) => (outcome.end_time, None),
    };
    Ok(State {
        head,
        time,
        kept_time: kept_time.map(|kept| Duration::from_micros(kept.left)),
        position_time: state.position_time.map(Time),
        last_action: state.last_action,
        board,
        status,
        seats,
        draw_offer: SIDES.read(state.draw_offer)?,
        has_offered: read_side_flags(state.offered),
        activity: state.activity.map(read_activity).transpose()?,
        tallies,
        replacements: read_replacements(state.replacements, seat_count)?,
        pause: state.pause.map(|pause| Pause {
            start: Time(pause.start),
            until: Time(pause.end),
        }),
    })
}

fn span(Time(start): Time, Time(end): Time) -> record::Span {
    record::Span { start, end }
}

fn write_activity(activity: &Activity) -> record::Activity {
    record::Activity {
        play_times: activity.play_times.map(|time| time.0).to_vec(),
        call_versions: activity.call_versions.to_vec(),
        offer_version: activity.offer_version,
        offer_time: activity.offer_time.0,
        resume_version: activity.resume_version,
        deadline_version: activity.deadline_version,
        pauses: activity
            .pauses
            .iter()
            .map(|pause| span(pause.start, pause.end))
            .collect(),
    }
}

fn read_activity(activity: record::Activity) -> Read<Arc<Activity>> {
    let play_times: [u64; 4] = need(activity.play_times.try_into().ok(), "activity")?;
    let pause = |pause: &record::Span| Outage {
        start: Time(pause.start),
        end: Time(pause.end),
    };
    Ok(Arc::new(Activity {
        play_times: play_times.map(Time),
        call_versions: need(activity.call_versions.try_into().ok(), "activity")?,
        offer_version: activity.offer_version,
        offer_time: Time(activity.offer_time),
        resume_version: activity.resume_version,
        deadline_version: activity.deadline_version,
        pauses: activity.pauses.iter().map(pause).collect(),
    }))
}

pub(super) fn write_outcome(outcome: &Outcome) -> record::Outcome {
    record::Outcome {
        verdict: VERDICTS.write(outcome.verdict),
        reason: END_REASONS.write(outcome.reason),
        first_half_points: outcome.half_points[Side::First].into(),
        second_half_points: outcome.half_points[Side::Second].into(),
        mars: outcome.mars,
        seat: SEATS.write(outcome.seat),
        end_time: outcome.end_time.0,
    }
}

pub(super) fn read_outcome(outcome: record::Outcome) -> Read<Outcome> {
    Ok(Outcome {
        verdict: VERDICTS.read(outcome.verdict)?,
        reason: END_REASONS.read(outcome.reason)?,
        half_points: BySide::new(
            narrow(outcome.first_half_points, "points")?,
            narrow(outcome.second_half_points, "points")?,
        ),
        mars: outcome.mars,
        seat: SEATS.read(outcome.seat)?,
        end_time: Time(outcome.end_time),
    })
}
