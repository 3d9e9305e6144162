//! A match of one or more sets of Mangala.

use super::openings;
use super::rules::{Pit, Position, STONES, SetResult, Sowing};
use crate::games::traits::Playable;
use crate::vocabulary::{
    BySide, Chance, Edition, EndReason, Entropy, LegalMove, Played, Progress, Refusal, Score, Side,
};

pub(super) const MOST_SETS: u8 = 15;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Match {
    pub(super) sets: u8,
    pub(super) plays_all_sets: bool,
    /// With balanced openings: the number of the latest one, or zero before the first.
    pub(super) balanced_opening: Option<u8>,
    /// The set in progress, or the last one once the match is over.
    pub(super) position: Position,
    pub(super) last_played: Option<(Side, Pit)>,
    pub(super) last_emptied: Option<(Side, Pit)>,
    pub(super) finished: Vec<Set>,
}

/// A finished set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Set {
    pub(super) stones: BySide<u8>,
    pub(super) winner: Option<Side>,
    pub(super) mars: bool,
    pub(super) lost_on_time: bool,
}

impl Set {
    pub(super) fn lost_on_time(stones: BySide<u8>, loser: Side) -> Set {
        Set {
            stones,
            winner: Some(!loser),
            mars: false,
            lost_on_time: true,
        }
    }
}

impl From<SetResult> for Set {
    fn from(result: SetResult) -> Set {
        Set {
            stones: result.stones,
            winner: result.winner,
            mars: result.mars,
            lost_on_time: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    PitSown(Sowing),
    SetEnded(Set),
}

impl Match {
    pub(super) fn new(position: Position, sets: u8) -> Match {
        Match {
            sets,
            plays_all_sets: false,
            balanced_opening: None,
            position,
            last_played: None,
            last_emptied: None,
            finished: Vec::new(),
        }
    }

    fn finish_set(&mut self, set: Set) -> Progress {
        self.finished.push(set);
        if self.is_over() {
            return Progress::Over(EndReason::PlayedOut);
        }
        let starter = Side::ALL[self.finished.len() % 2];
        self.position = Position::standard(self.position.rules(), starter);
        (self.last_played, self.last_emptied) = (None, None);
        Progress::NewSet
    }

    fn is_over(&self) -> bool {
        let remaining = usize::from(self.sets).saturating_sub(self.finished.len());
        let best_set = Score::half_points_for_win(self.position.rules().mars_threshold < STONES);
        let is_decided = usize::from(self.score().lead()) > remaining * usize::from(best_set);
        remaining == 0 || (is_decided && !self.plays_all_sets)
    }
}

fn seat_of(side: Side) -> u8 {
    side as u8 + 1
}

impl Playable for Match {
    type Move = Pit;
    type Event = Event;

    const NAME: &str = "mangala";
    const SEAT_COUNTS: &[u8] = &[2];
    const NEEDS_SEED: bool = false;

    fn fill_in_rated_defaults(&mut self) {}

    fn seat_count(&self) -> u8 {
        2
    }

    fn seat(&self) -> Option<u8> {
        self.position.to_move().map(seat_of)
    }

    fn must_throw(&self) -> bool {
        false
    }

    fn legal_moves(&self) -> Vec<LegalMove<Pit>> {
        let describe = |pit| {
            let mut after = self.position;
            let captures = after.sow(pit).is_ok_and(|sowing| sowing.captured > 0);
            LegalMove {
                play: pit,
                steps: 0,
                captures,
            }
        };
        self.position.legal_pits().map(describe).collect()
    }

    fn is_pass(_: Pit) -> bool {
        false
    }

    fn throw(&mut self, _: &Entropy, _: Chance<'_>) -> Result<Played<Event>, Refusal> {
        Err(Refusal::WrongGameKind)
    }

    fn play(&mut self, pit: Pit, _: Edition) -> Result<Played<Event>, Refusal> {
        let sowing = self
            .position
            .sow(pit)
            .map_err(|illegal| Refusal::illegal(illegal.rule(), illegal))?;
        self.last_played = Some((sowing.side, pit));
        self.last_emptied = sowing.captured_from().next();
        let mut events = vec![Event::PitSown(sowing)];
        let progress = match self.position.result().map(Set::from) {
            Some(set) => {
                events.push(Event::SetEnded(set));
                self.finish_set(set)
            }
            // An extra move is a turn of its own.
            None => Progress::NewTurn {
                seat: self.seat().ok_or(Refusal::GameOver)?,
            },
        };
        Ok(Played { events, progress })
    }

    /// An even set repeats the one before it, which the other side started.
    fn balanced_opening(&mut self, draw: u32) -> Vec<Pit> {
        let Some(number) = &mut self.balanced_opening else {
            return Vec::new();
        };
        if self.finished.len().is_multiple_of(2) {
            *number = openings::number_drawn_by(draw);
        }
        openings::moves(self.position.rules().leftover, *number)
    }

    fn lose_set(&mut self) -> Option<Played<Event>> {
        let loser = self.position.to_move()?;
        let rows = BySide::from_fn(|side| self.position.row(side));
        let set = Set::lost_on_time(BySide::from_fn(|side| rows[side].store), loser);
        self.position = Position::restore(rows, None, self.position.rules()).ok()?;
        Some(Played {
            events: vec![Event::SetEnded(set)],
            progress: self.finish_set(set),
        })
    }

    fn begins_turn(event: &Event, _: Option<&Event>) -> bool {
        match event {
            Event::PitSown(_) => true,
            Event::SetEnded(set) => set.lost_on_time,
        }
    }

    fn score(&self) -> Score {
        self.finished.iter().fold(Score::default(), |score, set| {
            score.with(set.winner, set.mars)
        })
    }

    /// Giving up does not escape a mars that is already certain.
    fn score_if_conceded(&self, winner: Side) -> Score {
        self.score()
            .with(Some(winner), self.position.mars_is_certain(winner))
    }
}
