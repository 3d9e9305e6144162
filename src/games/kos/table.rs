//! A game of Kös, with the count and entropy that its throws depend on.

use super::rules::{self, Ending, Hole, IllegalMove, Position, Rights, Sticks, Throw};
use crate::games::traits::Playable;
use crate::vocabulary::{
    Chance, Edition, EndReason, Entropy, LegalMove, Played, Progress, Refusal, Score, Side,
};

/// İkilinç earns no extra throw, so it ends a chain that runs past the end of a log.
const CHAIN_ENDING_STICKS: Sticks = Sticks::from_bits(0b0011);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    pub(super) position: Position,
    pub(super) throws_made: u32,
    pub(super) entropy: [Entropy; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Er { from: Hole, to: Hole },
    Waive,
}

impl From<rules::Move> for Move {
    fn from(legal: rules::Move) -> Move {
        Move::Er {
            from: legal.from,
            to: legal.to,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    SticksThrown {
        sticks: Sticks,
        index: u32,
        entropy: Entropy,
    },
    ErMoved(rules::Move),
    RightsWaived {
        rights: Rights,
        forced: bool,
    },
}

impl Table {
    pub(super) fn new(position: Position) -> Table {
        Table {
            position,
            throws_made: 0,
            entropy: Default::default(),
        }
    }

    /// Adds the event for any rights that the turn's end has taken.
    fn conclude(&self, mut events: Vec<Event>, lost: Rights, forced: bool) -> Played<Event> {
        if !lost.is_empty() {
            events.push(Event::RightsWaived {
                rights: lost,
                forced,
            });
        }
        let progress = match (self.position.seat(), self.position.ending()) {
            (Some(seat), _) if self.must_throw() => Progress::NewTurn { seat },
            (Some(_), _) => Progress::SameTurn,
            (None, Some(Ending::QuietTurnLimit)) => Progress::Over(EndReason::QuietTurnLimit),
            (None, _) => Progress::Over(EndReason::PlayedOut),
        };
        Played { events, progress }
    }
}

impl Playable for Table {
    type Move = Move;
    type Event = Event;

    const NAME: &str = "kos";
    const SEAT_COUNTS: &[u8] = &[2, 4];
    const NEEDS_SEED: bool = true;

    fn fill_in_rated_defaults(&mut self) {
        self.position.fill_in_waive_limit();
    }

    fn seat_count(&self) -> u8 {
        self.position.seats().count()
    }

    fn seat(&self) -> Option<u8> {
        self.position.seat()
    }

    fn must_throw(&self) -> bool {
        self.position.rights().is_empty()
    }

    fn legal_moves(&self) -> Vec<LegalMove<Move>> {
        let moves = self.position.legal_moves();
        let ers = moves.iter().map(|&legal| LegalMove {
            play: legal.into(),
            steps: legal.right.steps(),
            captures: legal.captures,
        });
        let waiver = LegalMove {
            play: Move::Waive,
            steps: 0,
            captures: false,
        };
        ers.chain(self.position.may_waive().then_some(waiver))
            .collect()
    }

    fn is_pass(play: Move) -> bool {
        play == Move::Waive
    }

    fn throw(&mut self, offered: &Entropy, chance: Chance<'_>) -> Result<Played<Event>, Refusal> {
        let seat = self.position.seat().ok_or(Refusal::GameOver)?;
        let entropy = &mut self.entropy[usize::from(seat) - 1];
        if entropy.is_empty() {
            entropy.clone_from(offered);
        }
        let mut events = Vec::new();
        let chain = Throw::chain(|| {
            let index = self.throws_made;
            let sticks = chance(index, entropy).map_or(CHAIN_ENDING_STICKS, Sticks::from_bits);
            self.throws_made = index.wrapping_add(1);
            events.push(Event::SticksThrown {
                sticks,
                index,
                entropy: entropy.clone(),
            });
            sticks
        });
        let lost = self.position.throw(&chain)?;
        Ok(self.conclude(events, lost, true))
    }

    fn play(&mut self, play: Move, edition: Edition) -> Result<Played<Event>, Refusal> {
        match play {
            Move::Er { from, to } => {
                let (played, lost) = self.position.play(from, to)?;
                Ok(self.conclude(vec![Event::ErMoved(played)], lost, true))
            }
            Move::Waive => {
                let lost = match edition {
                    Edition::Current => self.position.waive()?,
                    Edition::Earlier => self.position.waive_despite_default_limit()?,
                };
                Ok(self.conclude(Vec::new(), lost, false))
            }
        }
    }

    fn balanced_opening(&mut self, _: u32) -> Vec<Move> {
        Vec::new()
    }

    fn lose_set(&mut self) -> Option<Played<Event>> {
        None
    }

    fn begins_turn(event: &Event, previous: Option<&Event>) -> bool {
        let is_throw = |event: &Event| matches!(event, Event::SticksThrown { .. });
        is_throw(event) && !previous.is_some_and(is_throw)
    }

    fn score(&self) -> Score {
        match self.position.ending() {
            Some(Ending::Won(side)) => Score::default().with(Some(side), false),
            Some(Ending::QuietTurnLimit) => Score::default().with(None, false),
            None => Score::default(),
        }
    }

    fn score_if_conceded(&self, winner: Side) -> Score {
        Score::default().with(Some(winner), false)
    }
}

impl From<IllegalMove> for Refusal {
    fn from(illegal: IllegalMove) -> Refusal {
        match illegal {
            IllegalMove::GameOver => Refusal::GameOver,
            IllegalMove::NotThrown => Refusal::MustThrow,
            IllegalMove::AlreadyThrown => Refusal::MustMove,
            _ => Refusal::illegal(illegal.rule(), illegal),
        }
    }
}
