//! Which moves are legal, and why the others are not.

use std::ops::Deref;

use arrayvec::ArrayVec;

use super::{Hole, Position, Throw};
use crate::vocabulary::Side;

/// A legal move of one er.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// Where the er stands.
    pub from: Hole,
    /// Where it lands.
    pub to: Hole,
    /// The right that it spends.
    pub right: Throw,
    /// It lands on an enemy er.
    pub captures: bool,
    /// It jumps ers of its own side, as the rear of a katar.
    pub jumps: bool,
}

impl Move {
    /// The holes stepped through, ending with `to`.
    pub fn path(&self) -> impl Iterator<Item = Hole> + use<> {
        let from = self.from;
        (1..self.right.steps())
            .filter_map(move |step| from.ahead(step))
            .chain([self.to])
    }
}

/// Legal moves, on the stack. It reads as a slice.
// Ten ers with five throws each, and a second way on from the gate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveList(ArrayVec<Move, 51>);

impl Deref for MoveList {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

/// Why a throw, move or waiver is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum IllegalMove {
    #[error("the game has ended")]
    GameOver,
    #[error("the sticks have not been thrown this turn")]
    NotThrown,
    #[error("the sticks have been thrown this turn")]
    AlreadyThrown,
    #[error("a chain has at most 255 throws, and ends with its first İkilinç or Üçülünç")]
    NotAChain,
    #[error("no er of the mover's stands on that hole")]
    NoOwnEr,
    #[error("the horned er makes its side's first move")]
    HornedErFirst,
    #[error("no right in hand covers that distance")]
    NoSuchRight,
    #[error("the route does not lead from that hole to the other")]
    OffRoute,
    #[error("only a Kös crosses between a home and the middle, from the hole at the border")]
    BorderNeedsKos,
    #[error("a returned er enters no home again")]
    AlreadyReturned,
    #[error("an er may not pass its gate until it has been through the enemy home")]
    MustRaid,
    #[error("an er of the same side stands on that hole")]
    OwnErInHole,
    #[error("another er bars the way")]
    Blocked,
    #[error("a right that can be used may not be waived, by must_move or waive_limit")]
    MustMove,
}

impl IllegalMove {
    /// The name of the rule broken, such as `no_own_er`.
    pub const fn rule(self) -> &'static str {
        match self {
            IllegalMove::GameOver => "game_over",
            IllegalMove::NotThrown => "not_thrown",
            IllegalMove::AlreadyThrown => "already_thrown",
            IllegalMove::NotAChain => "not_a_chain",
            IllegalMove::NoOwnEr => "no_own_er",
            IllegalMove::HornedErFirst => "horned_er_first",
            IllegalMove::NoSuchRight => "no_such_right",
            IllegalMove::OffRoute => "off_route",
            IllegalMove::BorderNeedsKos => "border_needs_kos",
            IllegalMove::AlreadyReturned => "already_returned",
            IllegalMove::MustRaid => "must_raid",
            IllegalMove::OwnErInHole => "own_er_in_hole",
            IllegalMove::Blocked => "blocked",
            IllegalMove::MustMove => "must_move",
        }
    }
}

impl Position {
    /// Every move that [`Position::play`] accepts. Waiving is apart: see [`Position::may_waive`].
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = ArrayVec::new();
        self.find_move(|found| {
            moves.push(found);
            false
        });
        MoveList(moves)
    }

    pub(super) fn can_move(&self) -> bool {
        self.find_move(|_| true)
    }

    /// Offers each legal move to `accept`, until it takes one.
    fn find_move(&self, mut accept: impl FnMut(Move) -> bool) -> bool {
        if self.rights.is_empty() || !self.is_qualified(self.seat) || self.ending().is_some() {
            return false;
        }
        let side = self.side();
        Hole::each(self.movable_ers(side)).any(|from| {
            Throw::ALL
                .into_iter()
                .filter(|&right| self.rights.contains(right))
                .any(|right| {
                    let crossing = from.crossing(side).filter(|_| right == Throw::Kos);
                    [from.ahead(right.steps()), crossing]
                        .into_iter()
                        .flatten()
                        .any(|to| self.travel(side, from, to, right).is_ok_and(&mut accept))
                })
        })
    }

    /// Judges a move without playing it.
    pub fn check(&self, from: Hole, to: Hole) -> Result<Move, IllegalMove> {
        self.expect_rights()?;
        let side = self.side();
        if self.armies[side].ers & from.bit() == 0 {
            return Err(IllegalMove::NoOwnEr);
        }
        if self.movable_ers(side) & from.bit() == 0 {
            return Err(IllegalMove::HornedErFirst);
        }
        self.travel(side, from, to, self.right_for(side, from, to)?)
    }

    fn movable_ers(&self, side: Side) -> u64 {
        let army = &self.armies[side];
        army.horned
            .filter(|_| !army.opened)
            .map_or(army.ers, Hole::bit)
    }

    fn right_for(&self, side: Side, from: Hole, to: Hole) -> Result<Throw, IllegalMove> {
        let held = |right: &Throw| self.rights.contains(*right);
        if from.crossing(side) == Some(to) {
            return Some(Throw::Kos)
                .filter(held)
                .ok_or(IllegalMove::BorderNeedsKos);
        }
        match (from.steps_to(to), from.home(), to.home()) {
            (Some(steps @ 1..), ..) => Throw::from_steps(steps.into())
                .filter(held)
                .ok_or(IllegalMove::NoSuchRight),
            (None, Some(_), None) => Err(IllegalMove::BorderNeedsKos),
            (None, None, Some(home)) if home != side => Err(IllegalMove::BorderNeedsKos),
            _ => Err(IllegalMove::OffRoute),
        }
    }

    /// Judges a move that follows the route and spends a right in hand.
    #[inline]
    fn travel(&self, side: Side, from: Hole, to: Hole, right: Throw) -> Result<Move, IllegalMove> {
        let (own, enemies) = (self.armies[side].ers, self.armies[!side].ers);
        if from.home().is_none() {
            let returned = self.armies[side].returned & from.bit() != 0;
            if to.home().is_some() && returned {
                return Err(IllegalMove::AlreadyReturned);
            }
            let passes_gate =
                to.home().is_none() && from.steps_to(Hole::gate(side)) < Some(right.steps());
            if self.rules.must_raid && !returned && passes_gate {
                return Err(IllegalMove::MustRaid);
            }
        }
        if own & to.bit() != 0 {
            return Err(IllegalMove::OwnErInHole);
        }
        let between = (1..right.steps())
            .filter_map(|step| from.ahead(step))
            .fold(0, |set, h| set | h.bit());
        let is_rearmost = from == Hole::first_of_home(!side) || own & from.bit() >> 1 == 0;
        let jumps =
            from.home() == Some(!side) && is_rearmost && between != 0 && between & !own == 0;
        let barring = if self.rules.enemies_block {
            own | enemies
        } else {
            own
        };
        if between & barring != 0 && !jumps {
            return Err(IllegalMove::Blocked);
        }
        Ok(Move {
            from,
            to,
            right,
            captures: enemies & to.bit() != 0,
            jumps,
        })
    }
}
