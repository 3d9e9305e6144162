//! The chance that the next chain of throws lets an enemy land on an er.

use super::odds::{Chains, FARTHEST, ODDS};
use crate::games::kos::rules::{Er, Hole, Position};
use crate::vocabulary::Side;

/// Indexed by hole.
type Board = [Option<Er>; 41];

pub(super) struct Threats<'a> {
    board: Board,
    position: &'a Position,
}

impl Threats<'_> {
    pub fn new(position: &Position) -> Threats<'_> {
        let mut board = [None; 41];
        for er in position.ers() {
            board[usize::from(er.hole.number())] = Some(er);
        }
        Threats { board, position }
    }

    /// An attacker that is not qualified needs a Kös in its chain.
    pub fn chance_against(&self, er: Er, is_qualified: bool) -> f32 {
        let attack = Attack {
            board: &self.board,
            position: self.position,
            side: !er.side,
        };
        let usable = if is_qualified {
            Chains::MAX
        } else {
            ODDS.single[1]
        };
        ODDS.chance(attack.on(er.hole.number()) & usable)
    }
}

/// One side's ways to a hole. On each approach only its nearest er counts, as that bars the rest.
struct Attack<'a> {
    board: &'a Board,
    position: &'a Position,
    side: Side,
}

impl Attack<'_> {
    fn on(&self, target: u8) -> Chains {
        self.behind(target, None) | self.katar(target)
    }

    /// Walks back from `start`. `beyond` is the steps still to go after crossing a border there.
    fn behind(&self, start: u8, beyond: Option<usize>) -> Chains {
        let (gate, rules) = (Hole::gate(self.side).number(), self.position.rules());
        let raid_entry = if self.side == Side::First { 31 } else { 1 };
        let (mut chains, mut hole, mut passed_gate) = (0, start, false);
        for steps in 0..FARTHEST {
            match self.board[usize::from(hole)].filter(|_| steps > 0 || beyond.is_some()) {
                Some(er) if er.side == self.side => {
                    let is_raiding = beyond.is_some() && start == gate;
                    let is_barred = if er.returned {
                        is_raiding
                    } else {
                        rules.must_raid && passed_gate
                    };
                    let ways =
                        beyond.map_or(ODDS.straight[steps], |after| ODDS.across[steps][after]);
                    return chains | if is_barred { 0 } else { ways };
                }
                Some(_) if rules.enemies_block => break,
                _ => {}
            }
            let border = match hole {
                11 => Some(10),
                21 => Some(40),
                _ => (hole == raid_entry).then_some(gate),
            };
            if let Some(before) = border.filter(|_| beyond.is_none()) {
                chains |= self.behind(before, Some(steps));
            }
            hole = match hole {
                1 | 31 => break,
                11 => 30,
                _ => hole - 1,
            };
            passed_gate |= hole == gate;
        }
        chains
    }

    fn katar(&self, target: u8) -> Chains {
        let home = if self.side == Side::First {
            31..=40
        } else {
            1..=10
        };
        let is_raider =
            |hole: &u8| self.board[usize::from(*hole)].is_some_and(|er| er.side == self.side);
        let line = if home.contains(&target) {
            (*home.start()..target).rev().take_while(is_raider).count()
        } else {
            0
        };
        if line >= 2 { ODDS.single[line] } else { 0 }
    }
}
