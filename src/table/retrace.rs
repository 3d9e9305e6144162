//! Works out a game's past states from its log. It judges nothing again, and their clocks mean nothing.

use super::step::Step;
use super::{Actor, Context, Event, EventKind, Lineup, Pause, StandIn, State, Status, open};
use crate::games::{Board, BoardEvent, Move};
use crate::vocabulary::stored::{Read, Unreadable, ensure, need};
use crate::vocabulary::{Choice, Edition, Entropy, Side};

const UNSOUND: &str = "log";

/// What one call did.
pub(crate) struct Retraced {
    pub state: State,
    pub decisions: Vec<Decision>,
}

/// A move, and the board on which it was made.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    /// Of its event.
    pub version: u32,
    pub seat: u8,
    pub board: Board,
    pub play: Move,
    /// The seat's occupant made it, and not the clock or a stand-in.
    pub is_own: bool,
}

/// Each call that `log` holds whole, oldest first. The log follows `before`, or else begins with the
/// game's first event. `latest` is of its last event or a later one.
pub(crate) fn retrace<'a>(
    latest: Lineup<'a>,
    mut before: Option<State>,
    log: &'a [Event],
) -> impl Iterator<Item = Read<Retraced>> + use<'a> {
    let mut calls = log.chunk_by(|one, next| one.tag == next.tag);
    if log
        .last()
        .is_some_and(|last| last.version < latest.state.head.version)
    {
        // The last call may go on past the end.
        calls.next_back();
    }
    calls.map(move |events| {
        let retrace_by = |edition| retrace_call(latest, before.as_ref(), events, edition);
        let retraced = retrace_by(Edition::Current).or_else(|_| retrace_by(Edition::Earlier))?;
        before = Some(retraced.state.clone());
        Ok(retraced)
    })
}

fn retrace_call(
    latest: Lineup,
    before: Option<&State>,
    events: &[Event],
    edition: Edition,
) -> Read<Retraced> {
    let context = Context {
        now: events[0].time,
        tag: events[0].tag,
        pace: Default::default(),
        edition,
        shown_throws: &[],
    };
    let mut decisions = Vec::new();
    let change = match before {
        None => open(latest.game, context),
        Some(before) => {
            let mut step = Step::new(latest.game, before, context, None, Actor::Service);
            while let Some(event) = events.get(step.events.len()) {
                ensure(!step.state.has_ended(), UNSOUND)?;
                decisions.extend(step.redo(event, latest.state)?);
            }
            step.finish()
        }
    };
    let [made, logged] =
        [&change.events[..], events].map(|events| events.iter().map(|event| &event.kind));
    ensure(made.eq(logged), UNSOUND)?;
    Ok(Retraced {
        state: change.state,
        decisions,
    })
}

impl Step<'_> {
    /// Records that event again, and any that follow from it.
    fn redo(&mut self, event: &Event, latest: &State) -> Read<Option<Decision>> {
        (self.seat, self.actor) = (event.seat, event.actor);
        let seat = need(
            self.game.seats().find(|&seat| Some(seat) == event.seat),
            UNSOUND,
        );
        match &event.kind {
            EventKind::Board(on_board) => return self.redo_on_board(on_board, seat?),
            EventKind::DrawOffered => self.state.draw_offer = Some(Side::of_seat(seat?)),
            EventKind::DrawDeclined => self.state.draw_offer = None,
            EventKind::Paused { until } => {
                let (start, until) = (event.time, *until);
                self.state.pause = Some(Pause { start, until });
            }
            EventKind::Resumed => self.state.pause = None,
            EventKind::SeatChanged { stand_in, .. } => {
                let seat = seat?;
                self.state.seat_mut(seat).stand_in = stand_in.map(|level| StandIn {
                    level,
                    since: event.time,
                    is_for_good: event.actor == Actor::Player,
                });
                let mut replacements = latest.replacements.iter();
                if let Some(replacement) = replacements.find(|each| each.version == event.version) {
                    self.state.replacements.push(replacement.clone());
                    self.state
                        .draw_offer
                        .take_if(|side| *side == Side::of_seat(seat));
                }
            }
            EventKind::Ended(outcome) => {
                self.state.status = Status::Ended(*outcome);
                (self.state.draw_offer, self.state.pause) = (None, None);
            }
            EventKind::Created | EventKind::ClockRestarted | EventKind::ClockAdjusted(_) => {}
        }
        self.record(event.kind.clone());
        Ok(None)
    }

    fn redo_on_board(&mut self, event: &BoardEvent, seat: u8) -> Read<Option<Decision>> {
        let unsound = |_| Unreadable::Corrupt(UNSOUND);
        match Move::choice_behind(&event.message()) {
            Some(Choice::Move(play)) => {
                let decision = Decision {
                    version: self.state.head.version + 1,
                    seat,
                    board: self.state.board.clone(),
                    play,
                    is_own: self.actor != Actor::Clock
                        && self.lineup().stand_in_for(seat).is_none(),
                };
                self.play(seat, play).map_err(unsound)?;
                return Ok(Some(decision));
            }
            Some(Choice::Throw { entropy, .. }) => {
                let entropy = need(Entropy::try_from(entropy).ok(), UNSOUND)?;
                self.throw(seat, &entropy).map_err(unsound)?;
            }
            None => {
                let lost = need(self.state.board.lose_set(), UNSOUND)?;
                self.advance(seat, lost);
            }
        }
        Ok(None)
    }
}
