use super::position::Army;
use super::{Hole, Position, Rights, Throw};
use crate::vocabulary::{BySide, Side};

const MOST_ERS: u32 = 10;
const MOST_START_RIGHTS: usize = 32;

/// The table rules. Start from the default and change fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// A right that can be used may not be waived.
    pub must_move: bool,
    /// An er may not pass its gate until it has been through the enemy home.
    pub must_raid: bool,
    /// Enemy ers bar the way, as a side's own do.
    pub enemies_block: bool,
    /// The turns without a capture that draw the game. The default is 500.
    pub quiet_turn_limit: u16,
    /// From this many turns without a capture, `must_move` holds until the next one. `None` and zero
    /// both mean never.
    pub waive_limit: Option<u16>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            must_move: false,
            must_raid: false,
            enemies_block: false,
            quiet_turn_limit: 500,
            waive_limit: None,
        }
    }
}

/// How many people play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seats {
    /// One a side.
    Two,
    /// Two a side, who share its ers.
    Four,
}

impl Seats {
    /// 2 or 4.
    pub const fn count(self) -> u8 {
        match self {
            Seats::Two => 2,
            Seats::Four => 4,
        }
    }
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Er {
    /// Where it stands.
    pub hole: Hole,
    /// Whose it is.
    pub side: Side,
    /// The *boynuzlu er*, which makes its side's first move.
    pub horned: bool,
    /// It has left the enemy home, and stays in the middle for good.
    pub returned: bool,
}

/// A position that has not been checked. The default is the standard start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// In any order.
    pub ers: Vec<Er>,
    /// The seat whose turn it is, from 1.
    pub seat: u8,
    /// The throws in hand. With none, the seat throws next.
    pub rights: Vec<Throw>,
    /// The seats that have thrown a Kös.
    pub qualified_seats: Vec<u8>,
    /// Whether each side has made its first move.
    pub opened: BySide<bool>,
    /// Turns that have ended since the last capture.
    pub quiet_turns: u16,
}

impl Default for Setup {
    fn default() -> Setup {
        let ers = (1..=40).filter_map(Hole::new).filter_map(|hole| {
            Some(Er {
                hole,
                side: hole.home()?,
                horned: hole.number() % 10 == 0,
                returned: false,
            })
        });
        Setup {
            ers: ers.collect(),
            seat: 1,
            rights: Vec::new(),
            qualified_seats: Vec::new(),
            opened: BySide::default(),
            quiet_turns: 0,
        }
    }
}

/// Why a [`Setup`] is no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidSetup {
    /// That side has no er, or more than ten.
    #[error("the {0} side needs 1 to {MOST_ERS} ers")]
    ErCount(Side),
    /// Two ers stand there.
    #[error("two ers share hole {0}")]
    SharedHole(Hole),
    /// That side has several horned ers.
    #[error("the {0} side has more than one horned er")]
    TwoHornedErs(Side),
    /// A returned er stands there, outside the middle.
    #[error("the returned er on hole {0} is in a home")]
    ReturnedErInHome(Hole),
    /// The seat to move, or a qualified one, is not at the table.
    #[error("this game has no seat {0}")]
    NoSuchSeat(u8),
    /// More than 32 rights are in hand.
    #[error("a start position has at most {MOST_START_RIGHTS} rights")]
    TooManyRights,
    /// The game would be drawn already.
    #[error("quiet_turns must be below the quiet turn limit")]
    QuietTurns,
    /// The turn would have passed already.
    #[error("with rights in hand, the seat must be qualified and have a legal move")]
    NoLegalMove,
}

impl Position {
    /// The standard start: both homes full, and seat 1 to throw.
    pub fn new(rules: Rules, seats: Seats) -> Position {
        Position::place(&Setup::default(), rules, seats).expect("the standard start is legal")
    }

    /// Checks a start position.
    pub fn from_setup(setup: &Setup, rules: Rules, seats: Seats) -> Result<Position, InvalidSetup> {
        if setup.rights.len() > MOST_START_RIGHTS {
            return Err(InvalidSetup::TooManyRights);
        }
        let position = Position::place(setup, rules, seats)?;
        if let Some(side) = Side::ALL
            .into_iter()
            .find(|&side| position.armies[side].ers == 0)
        {
            return Err(InvalidSetup::ErCount(side));
        }
        if position.quiet_turns >= rules.quiet_turn_limit {
            return Err(InvalidSetup::QuietTurns);
        }
        Ok(position)
    }

    /// Accepts any position that play can reach, an ended one too.
    pub(crate) fn place(
        setup: &Setup,
        rules: Rules,
        seats: Seats,
    ) -> Result<Position, InvalidSetup> {
        let mut named_seats = setup.qualified_seats.iter().chain([&setup.seat]);
        if let Some(&seat) = named_seats.find(|seat| !(1..=seats.count()).contains(seat)) {
            return Err(InvalidSetup::NoSuchSeat(seat));
        }
        let position = Position {
            armies: armies(setup)?,
            rights: Rights::new(&setup.rights).ok_or(InvalidSetup::TooManyRights)?,
            seat: setup.seat,
            qualified: setup
                .qualified_seats
                .iter()
                .fold(0, |bits, seat| bits | 1 << seat),
            quiet_turns: setup.quiet_turns,
            rules,
            seats,
        };
        if !position.rights.is_empty() && !position.can_move() {
            return Err(InvalidSetup::NoLegalMove);
        }
        Ok(position)
    }
}

fn armies(setup: &Setup) -> Result<BySide<Army>, InvalidSetup> {
    let mut armies = BySide::from_fn(|side| Army {
        opened: setup.opened[side],
        ..Army::default()
    });
    for er in &setup.ers {
        if (armies[Side::First].ers | armies[Side::Second].ers) & er.hole.bit() != 0 {
            return Err(InvalidSetup::SharedHole(er.hole));
        }
        let army = &mut armies[er.side];
        army.ers |= er.hole.bit();
        if army.ers.count_ones() > MOST_ERS {
            return Err(InvalidSetup::ErCount(er.side));
        }
        if er.horned && army.horned.replace(er.hole).is_some() {
            return Err(InvalidSetup::TwoHornedErs(er.side));
        }
        if er.returned {
            if er.hole.home().is_some() {
                return Err(InvalidSetup::ReturnedErInHome(er.hole));
            }
            army.returned |= er.hole.bit();
        }
    }
    Ok(armies)
}
