//! A game at the table, with time passed in.

use std::time::Duration;

use crate::codec::api;
use crate::games::Board;
use crate::table::*;
use crate::v1::GameRecord;
use crate::vocabulary::{Edition, EndReason, Refusal, Seed, Side, Verdict};

pub(crate) const IDLE_LIMIT: Duration = Duration::from_secs(30 * 24 * 3600);

pub(crate) fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub(crate) fn clock(turn_seconds: u64) -> TimeControl {
    TimeControl {
        turn_time: secs(turn_seconds),
        ..Default::default()
    }
}

/// A game in progress, with its log and a clock that tests turn by hand.
#[derive(Clone)]
pub(crate) struct Sitting {
    pub game: Game,
    pub state: State,
    pub log: Vec<Event>,
    pub now: Time,
    pub edition: Edition,
}

impl Sitting {
    pub fn new(opening: Board, clock: Option<TimeControl>) -> Sitting {
        let players =
            (1..=opening.seat_count()).map(|seat| PlayerId::new(&format!("p{seat}")).unwrap());
        Sitting::seated(players.map(Occupant::Player).collect(), opening, clock)
    }

    pub fn seated(seats: Vec<Occupant>, opening: Board, clock: Option<TimeControl>) -> Sitting {
        let now = Time::from_millis(1_800_000_000_000);
        let game = Game {
            id: GameId::new("g").unwrap(),
            uid: uuid::Uuid::from_u128(7),
            create_time: now,
            // In Kös, its first chain is Ak Dört, Kös, İkilinç, and its second İkilinç.
            seed: opening
                .kind()
                .needs_seed()
                .then(|| Seed::new(std::array::from_fn(|i| i as u8))),
            terms: Terms {
                seats,
                opening,
                clock,
                rated: false,
                allow_spectators: false,
                allow_abort: false,
                labels: Default::default(),
                chosen_seed: None,
                group: None,
                presence: None,
                notifications: None,
            },
        };
        let Change { state, events } = open(&game, context(now, 0));
        Sitting {
            game,
            state,
            log: events,
            now,
            edition: Edition::Current,
        }
    }

    /// The same game from its start, on other terms.
    pub fn with_terms(mut self, change: impl FnOnce(&mut Terms)) -> Sitting {
        change(&mut self.game.terms);
        let Change { state, events } = open(&self.game, context(self.now, 0));
        (self.state, self.log) = (state, events);
        self
    }

    pub fn command(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
        let change = apply(&self.game, &self.state, command, self.context())?;
        Ok(self.take(change))
    }

    /// For whoever plays the seat.
    pub fn act(&mut self, seat: u8, action: Action) -> Result<Vec<Event>, Refusal> {
        self.act_as(seat, self.lineup().playing_bot(seat).is_some(), action)
    }

    pub fn act_in_person(&mut self, seat: u8, action: Action) -> Result<Vec<Event>, Refusal> {
        self.act_as(seat, false, action)
    }

    fn act_as(&mut self, seat: u8, is_bots: bool, action: Action) -> Result<Vec<Event>, Refusal> {
        self.command(&Command::Seat {
            seat,
            is_bots,
            action,
            expected: None,
            think_time: None,
        })
    }

    /// A throw or move from a client that reports its thinking.
    pub fn act_after_thinking(
        &mut self,
        think_time: Duration,
        action: Action,
    ) -> Result<Vec<Event>, Refusal> {
        self.command(&Command::Seat {
            seat: self.turn().seat,
            is_bots: false,
            action,
            expected: None,
            think_time: Some(think_time),
        })
    }

    pub fn context(&self) -> Context<'static> {
        Context {
            edition: self.edition,
            ..context(self.now, self.log.len())
        }
    }

    pub fn rule(&mut self, ruling: Ruling) -> Result<Vec<Event>, Refusal> {
        self.command(&Command::Rule(ruling))
    }

    pub fn wait(&mut self, time: Duration) {
        self.now = self.now + time;
    }

    /// Lets that much time pass in an outage.
    pub fn suffer_outage(&mut self, length: Duration) -> Option<Vec<Event>> {
        let (start, end) = (self.now, self.now + length);
        let context = context(end, self.log.len());
        let change = restart_clock(&self.game, &self.state, &[Outage { start, end }], context)?;
        self.now = end;
        Some(self.take(change))
    }

    pub fn hand_back(&mut self, seat: u8) -> Option<Vec<Event>> {
        let change = hand_back(&self.game, &self.state, seat, self.context())?;
        Some(self.take(change))
    }

    pub fn lineup(&self) -> Lineup<'_> {
        self.state.lineup(&self.game)
    }

    pub fn expire_at(&mut self, now: Time, outages: &[Outage]) -> Option<Vec<Event>> {
        self.now = self.now.max(now);
        let context = self.context();
        let change = expire(&self.game, &self.state, outages, context, |moves| {
            moves.last().copied()
        })?;
        Some(self.take(change))
    }

    /// As if that seat's limit had run out while others were there.
    pub fn leave(&mut self, seat: u8) -> Option<Vec<Event>> {
        self.lineup().players_seats().find(|&held| held == seat)?;
        self.carry_out(match self.game.terms.presence?.stand_in {
            Some(_) => Leaving::StandIn(seat),
            None if self.state.seat(seat).has_acted => Leaving::Loss(seat),
            None => Leaving::NoShow(seat),
        })
    }

    pub fn carry_out(&mut self, leaving: Leaving) -> Option<Vec<Event>> {
        let change = leave(&self.game, &self.state, leaving, self.context())?;
        Some(self.take(change))
    }

    /// The store's clock is set back by that much.
    pub fn set_clock_back(&mut self, by: Duration) -> Option<Vec<Event>> {
        self.now = self.now.earlier_by(by);
        let change = set_clock_back(&self.game, &self.state, self.context())?;
        Some(self.take(change))
    }

    pub fn time_out(&mut self) -> Vec<Event> {
        self.expire_at(self.turn().due, &[]).unwrap()
    }

    fn take(&mut self, change: Change) -> Vec<Event> {
        self.state = change.state;
        self.log.extend(change.events.clone());
        change.events
    }

    pub fn turn(&self) -> Turn {
        self.state.turn().unwrap()
    }

    pub fn record(&self) -> GameRecord {
        GameRecord {
            annulment: None,
            game: Some(api::game(&self.game)),
            state: Some(api::state(&self.game, &self.state)),
            events: api::events(self.lineup(), &self.log),
        }
    }

    pub fn outcome(&self) -> Outcome {
        let Status::Ended(outcome) = self.state.status else {
            panic!("the game is still running")
        };
        assert_eq!(self.log.last().unwrap().kind, EventKind::Ended(outcome));
        outcome
    }

    /// The verdict, the reason, both sides' half points and the seat at fault.
    pub fn ending(&self) -> (Verdict, EndReason, [u8; 2], Option<u8>) {
        let outcome = self.outcome();
        (
            outcome.verdict,
            outcome.reason,
            Side::ALL.map(|side| outcome.half_points[side]),
            outcome.seat,
        )
    }
}

fn context(now: Time, events: usize) -> Context<'static> {
    let pace = Pace {
        idle_limit: IDLE_LIMIT,
        bot_delay: Duration::from_millis(500),
    };
    Context {
        now,
        tag: Tag::new(events as u32 + 1000).unwrap(),
        pace,
        edition: Edition::Current,
        shown_throws: &[],
    }
}
