//! Builds the next state and its events. A step works on a copy, so a refusal changes nothing.

use std::time::Duration;

use super::{
    Actor, Event, EventKind, Game, Head, Lineup, Outcome, State, Status, Tag, Tallies, Time, Turn,
};
use crate::games::{BoardEvent, Move};
use crate::vocabulary::{
    BySide, Edition, EndReason, Entropy, Played, Progress, Refusal, Score, Side, Verdict,
};

/// In events. A game of Kös has about 800.
pub(super) const FULL_LOG: u32 = 20_000;

/// What a step needs from the outside world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'a> {
    pub now: Time,
    pub tag: Tag,
    pub pace: Pace,
    pub edition: Edition,
    /// The byte behind each throw, for replaying a log whose seed is not revealed. Otherwise empty.
    pub shown_throws: &'a [u8],
}

/// The service's own timing, for turns that no clock covers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub idle_limit: Duration,
    pub bot_delay: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub state: State,
    /// Empty only for a ruling that changes nothing.
    pub events: Vec<Event>,
}

/// The first state of a game.
pub(crate) fn open(game: &Game, context: Context) -> Change {
    let board = game.terms.opening.clone();
    let blank = State {
        head: Head {
            version: 0,
            tag: context.tag,
        },
        time: context.now,
        last_action: 0,
        board,
        status: Status::Running(Turn {
            seat: 1,
            start: context.now,
            due: context.now,
            withheld: None,
        }),
        seats: Default::default(),
        kept_time: None,
        position_time: None,
        draw_offer: None,
        has_offered: BySide::default(),
        activity: game.tracks_presence().then(Default::default),
        tallies: Tallies::default(),
        replacements: Vec::new(),
        pause: None,
    };
    let mut step = Step::new(game, &blank, context, None, Actor::Service);
    step.record(EventKind::Created);
    step.begin_set();
    step.finish()
}

pub(super) struct Step<'a> {
    pub game: &'a Game,
    pub state: State,
    pub context: Context<'a>,
    /// The seat and actor of the events recorded next.
    pub seat: Option<u8>,
    pub actor: Actor,
    pub events: Vec<Event>,
}

impl<'a> Step<'a> {
    pub fn new(
        game: &'a Game,
        state: &State,
        context: Context<'a>,
        seat: Option<u8>,
        actor: Actor,
    ) -> Step<'a> {
        Step {
            game,
            state: state.clone(),
            context,
            seat,
            actor,
            events: Vec::new(),
        }
    }

    /// Then it takes only what brings the game nearer its end, so that nobody gains by filling it.
    pub fn is_log_full(&self) -> bool {
        self.state.head.version >= FULL_LOG && self.context.edition == Edition::Current
    }

    pub fn lineup(&self) -> Lineup<'_> {
        self.state.lineup(self.game)
    }

    pub fn finish(mut self) -> Change {
        let seats = &self.state.seats;
        let has_stand_in = |seat: u8| seats[usize::from(seat) - 1].stand_in.is_some();
        self.state.tallies.count(&self.events, has_stand_in);
        Change {
            state: self.state,
            events: self.events,
        }
    }

    pub fn record(&mut self, kind: EventKind) {
        let Context { now: time, tag, .. } = self.context;
        let version = self.state.head.version + 1;
        self.state.head = Head { version, tag };
        self.state.time = self.state.time.max(time);
        self.events.push(Event {
            version,
            tag,
            time,
            seat: self.seat,
            actor: self.actor,
            kind,
            lag: None,
        });
    }

    /// For the start of a game too. The service plays any balanced opening, which the commit's tag draws, so that
    /// a replay of the log draws the same.
    fn begin_set(&mut self) {
        let to_move = |step: &Step| step.state.board.seat().expect("a set that has just begun");
        let draw = self.context.tag.get();
        for play in self.state.board.balanced_opening(draw) {
            (self.seat, self.actor) = (Some(to_move(self)), Actor::Service);
            let played = self.state.board.play(play, self.context.edition);
            self.record_on_board(played.expect("a legal opening").events);
        }
        self.fill_banks();
        self.begin_turn(to_move(self));
    }

    fn record_on_board(&mut self, events: Vec<BoardEvent>) {
        for event in events {
            self.record(EventKind::Board(event));
        }
        self.state.last_action = self.state.head.version;
    }

    pub fn throw(&mut self, seat: u8, entropy: &Entropy) -> Result<Progress, Refusal> {
        let (seed, shown) = (&self.game.seed, self.context.shown_throws);
        let chance = |index: u32, entropy: &[u8]| match seed {
            Some(seed) => Some(seed.byte(index, entropy)),
            None => shown.get(index as usize).copied(),
        };
        let thrown = self.state.board.throw(entropy, &chance)?;
        Ok(self.advance(seat, thrown))
    }

    pub fn play(&mut self, seat: u8, play: Move) -> Result<Progress, Refusal> {
        let played = self.state.board.play(play, self.context.edition)?;
        Ok(self.advance(seat, played))
    }

    /// Records a throw or move that the board has taken from `seat`, and moves the game on.
    pub fn advance(
        &mut self,
        seat: u8,
        Played { events, progress }: Played<BoardEvent>,
    ) -> Progress {
        self.record_on_board(events);
        let side = Side::of_seat(seat);
        self.state.has_offered[side] = false;
        self.state.draw_offer.take_if(|offerer| *offerer != side);
        if self.actor != Actor::Clock && self.state.seat(seat).stand_in.is_none() {
            let record = self.state.seat_mut(seat);
            record.has_acted = true;
            if progress != Progress::SameTurn {
                record.timeouts_in_a_row = 0;
            }
        }
        if progress != Progress::SameTurn {
            self.close_turn();
        }
        match progress {
            // Only a clock's deadline spans a whole turn: other waits count from the latest action.
            Progress::SameTurn if self.game.terms.clock.is_some() && self.actor != Actor::Bot => {}
            Progress::SameTurn => self.begin_turn(seat),
            Progress::NewTurn { seat } => self.begin_turn(seat),
            Progress::NewSet => self.begin_set(),
            Progress::Over(_) if self.lineup().is_rated_but_unplayed(self.context.edition) => {
                self.end(Verdict::Void, EndReason::NoShow, Score::default(), None);
            }
            Progress::Over(reason) => {
                let score = self.state.board.score();
                self.end(score.verdict(), reason, score, None);
            }
        }
        progress
    }

    /// Ends the game as a loss for that seat's side, whatever the points so far.
    pub fn concede(&mut self, seat: u8, reason: EndReason) {
        self.end_early(Verdict::Won(!Side::of_seat(seat)), reason, Some(seat));
    }

    pub fn void(&mut self, reason: EndReason, seat: Option<u8>) {
        self.end_early(Verdict::Void, reason, seat);
    }

    /// Ends a game that the board has not decided.
    pub fn end_early(&mut self, verdict: Verdict, reason: EndReason, seat: Option<u8>) {
        let board = &self.state.board;
        let score = match verdict {
            Verdict::Won(winner) => board.score_if_conceded(winner),
            Verdict::Draw => board.score().with(None, false),
            Verdict::Void => Score::default(),
        };
        self.settle_bank();
        self.end(verdict, reason, score, seat);
    }

    fn end(&mut self, verdict: Verdict, reason: EndReason, score: Score, seat: Option<u8>) {
        let mars = matches!(verdict, Verdict::Won(winner) if score.has_mars[winner]);
        let outcome = Outcome {
            verdict,
            reason,
            half_points: score.half_points,
            mars,
            seat,
            end_time: self.context.now,
        };
        self.record(EventKind::Ended(outcome));
        self.state.status = Status::Ended(outcome);
        self.state.last_action = self.state.head.version;
        self.state.time = outcome.end_time;
        self.state.draw_offer = None;
        self.state.pause = None;
        self.state.kept_time = None;
        self.state.position_time = None;
    }
}
