//! What players, bots and backends may do, and the order in which it is judged.

use std::time::Duration;

use super::step::Step;
use super::{Actor, Change, Context, EventKind, Game, Head, Ruling, State, Tag, Tally, Turn};
use crate::games::Move;
use crate::vocabulary::{EndReason, Entropy, Progress, Refusal, Side, Verdict};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Seat {
        seat: u8,
        /// A seat can pass between a player and a bot while a call is on its way.
        is_bots: bool,
        action: Action,
        expected: Option<Expected>,
        /// As the client reports it, for a throw or move.
        think_time: Option<Duration>,
    },
    Abort,
    Rule(Ruling),
}

/// The point of the game that a caller saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Expected {
    pub version: u32,
    /// Only the log knows an earlier version's tag, so checking it is left to whoever has the log.
    pub tag: Option<Tag>,
}

impl Expected {
    pub fn names(self, head: Head) -> bool {
        self.version == head.version && self.tag.is_none_or(|tag| tag == head.tag)
    }
}

impl From<Head> for Expected {
    fn from(Head { version, tag }: Head) -> Expected {
        Expected {
            version,
            tag: Some(tag),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Throw(Entropy),
    Move(Move),
    Resign,
    Abort,
    OfferDraw,
    AnswerDraw { accept: bool },
}

impl Action {
    /// A throw or move, which is good only for the position that it was meant for.
    pub fn is_positional(&self) -> bool {
        matches!(self, Action::Throw(_) | Action::Move(_))
    }
}

impl Command {
    pub fn is_positional(&self) -> bool {
        matches!(self, Command::Seat { action, .. } if action.is_positional())
    }
}

pub(crate) fn apply(
    game: &Game,
    state: &State,
    command: &Command,
    context: Context,
) -> Result<Change, Refusal> {
    let version = state.head.version;
    if let Command::Seat {
        expected: Some(expected),
        ..
    } = command
        && !state.is_position_of(expected.version)
    {
        return Err(Refusal::VersionMismatch { version });
    }
    let turn = state.turn().ok_or(Refusal::GameOver)?;
    let (seat, actor) = match *command {
        Command::Seat {
            seat,
            is_bots: true,
            ..
        } => (Some(seat), Actor::Bot),
        Command::Seat { seat, .. } => (Some(seat), Actor::Player),
        Command::Abort => (None, Actor::Service),
        Command::Rule(_) => (None, Actor::Arbiter),
    };
    let mut step = Step::new(game, state, context, seat, actor);
    match command {
        Command::Seat {
            seat,
            action,
            think_time,
            ..
        } => step.act(*seat, action, *think_time, turn)?,
        Command::Abort => step.void(EndReason::Cancelled, None),
        Command::Rule(ruling) => step.rule(ruling, turn)?,
    }
    if let (Some(seat), Actor::Player) = (seat, actor) {
        step.note_call(seat, command.is_positional());
    }
    Ok(step.finish())
}

impl Step<'_> {
    fn act(
        &mut self,
        seat: u8,
        action: &Action,
        think_time: Option<Duration>,
        turn: Turn,
    ) -> Result<(), Refusal> {
        let is_seated = match self.actor {
            Actor::Bot => self.lineup().playing_bot(seat).is_some(),
            _ => self.lineup().players_seats().any(|held| held == seat),
        };
        if !is_seated {
            return Err(Refusal::NotSeated);
        }
        let kind = self.game.kind();
        let is_offered = self.state.draw_offer == Some(!Side::of_seat(seat));
        match action {
            Action::Throw(_) if !kind.needs_seed() => return Err(Refusal::WrongGameKind),
            Action::Move(play) if play.kind() != kind => return Err(Refusal::WrongGameKind),
            Action::Throw(entropy) => {
                self.take_turn(seat, turn)?;
                self.with_lag(seat, think_time, |step| step.throw(seat, entropy))?;
            }
            Action::Move(play) => {
                self.take_turn(seat, turn)?;
                self.with_lag(seat, think_time, |step| step.play(seat, *play))?;
            }
            Action::Abort => self.abort(seat)?,
            Action::Resign => match self.lineup().successor_to(seat) {
                Some(level) => self.seat_stand_in(seat, level, true),
                None => self.concede(seat, EndReason::Resigned),
            },
            Action::OfferDraw | Action::AnswerDraw { accept: true } if is_offered => {
                self.end_early(Verdict::Draw, EndReason::DrawAgreed, None);
            }
            Action::AnswerDraw { .. } if is_offered => self.decline_draw(),
            Action::AnswerDraw { .. } => return Err(Refusal::NoOffer),
            Action::OfferDraw => self.offer_draw(Side::of_seat(seat))?,
        }
        Ok(())
    }

    /// Comes before every throw or move that a call makes.
    fn take_turn(&mut self, seat: u8, turn: Turn) -> Result<(), Refusal> {
        if self.state.pause.is_some() {
            return Err(Refusal::GamePaused);
        }
        if seat != turn.seat {
            return Err(Refusal::NotYourTurn { seat: turn.seat });
        }
        if self.actor == Actor::Player && self.lineup().awaits_return(seat) {
            self.dismiss_stand_in(seat);
        }
        self.lift_first_move_limit();
        Ok(())
    }

    fn with_lag(
        &mut self,
        seat: u8,
        think_time: Option<Duration>,
        play: impl FnOnce(&mut Self) -> Result<Progress, Refusal>,
    ) -> Result<(), Refusal> {
        let is_players = self.actor == Actor::Player;
        let lag = is_players.then(|| self.refund_lag(seat, think_time));
        let first_event = self.events.len();
        play(self)?;
        self.events[first_event].lag = lag.flatten();
        Ok(())
    }

    fn abort(&mut self, seat: u8) -> Result<(), Refusal> {
        if !self.game.terms.allow_abort {
            return Err(Refusal::AbortNotAllowed);
        }
        // Or a player could abort because of how the first throw fell.
        let has_throws = self.game.kind().needs_seed();
        let counts = |other: u8| has_throws || Side::of_seat(other) == Side::of_seat(seat);
        let has_played = |other: u8| self.state.tallies.of(other) != Tally::default();
        if self.game.seats().any(|it| counts(it) && has_played(it)) {
            return Err(Refusal::TooLateToAbort);
        }
        self.void(EndReason::Cancelled, Some(seat));
        Ok(())
    }

    fn note_call(&mut self, seat: u8, is_play: bool) {
        let (index, version) = (usize::from(seat) - 1, self.state.head.version);
        if let Some(activity) = self.state.activity_mut() {
            activity.call_versions[index] = version;
            if is_play {
                activity.play_times[index] = self.context.now;
            }
        }
    }

    fn offer_draw(&mut self, side: Side) -> Result<(), Refusal> {
        if self.is_log_full() {
            return Err(Refusal::NoRoomForOffer);
        }
        if std::mem::replace(&mut self.state.has_offered[side], true) {
            return Err(Refusal::AlreadyOffered);
        }
        self.state.draw_offer = Some(side);
        self.record(EventKind::DrawOffered);
        let version = self.state.head.version;
        if let Some(activity) = self.state.activity_mut() {
            (activity.offer_version, activity.offer_time) = (version, self.context.now);
        }
        if self
            .game
            .seats_of(!side)
            .all(|seat| self.lineup().playing_bot(seat).is_some())
        {
            (self.seat, self.actor) = (self.game.seats_of(!side).next(), Actor::Bot);
            self.decline_draw();
        }
        Ok(())
    }

    fn decline_draw(&mut self) {
        self.state.draw_offer = None;
        self.record(EventKind::DrawDeclined);
    }
}
