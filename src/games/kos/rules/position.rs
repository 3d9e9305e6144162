use std::mem;

use super::{Er, Hole, IllegalMove, Move, Rights, Rules, Seats, Throw};
use crate::vocabulary::{BySide, Side};

/// A legal position, running or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) armies: BySide<Army>,
    /// Never held without a legal move: the turn passes instead.
    pub(super) rights: Rights,
    pub(super) seat: u8,
    /// Bit `n` is seat `n`.
    pub(super) qualified: u8,
    pub(super) quiet_turns: u16,
    pub(super) rules: Rules,
    pub(super) seats: Seats,
}

/// One side's ers, as sets of [`Hole::bit`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Army {
    pub ers: u64,
    pub returned: u64,
    pub horned: Option<Hole>,
    pub opened: bool,
}

impl Army {
    /// Takes any er off the hole, and tells whether it was horned and whether returned.
    fn lift(&mut self, hole: Hole) -> (bool, bool) {
        let marks = (
            self.horned.take_if(|at| *at == hole).is_some(),
            self.returned & hole.bit() != 0,
        );
        self.ers &= !hole.bit();
        self.returned &= !hole.bit();
        marks
    }
}

/// How a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// That side captured every enemy er.
    Won(Side),
    /// A draw: too many turns passed without a capture.
    QuietTurnLimit,
}

impl Position {
    /// The table rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// How many people play.
    pub fn seats(&self) -> Seats {
        self.seats
    }

    /// The seat whose turn it is, from 1, or `None` once the game has ended.
    pub fn seat(&self) -> Option<u8> {
        self.ending().is_none().then_some(self.seat)
    }

    /// Like [`Position::seat`], but an ended game keeps the seat at which it stopped.
    #[cfg(feature = "server")]
    pub(crate) fn last_seat(&self) -> u8 {
        self.seat
    }

    pub(super) fn side(&self) -> Side {
        Side::of_seat(self.seat)
    }

    /// The turn's unused throws. With none, the seat throws next.
    pub fn rights(&self) -> Rights {
        self.rights
    }

    /// Whether that seat has thrown a Kös, and so may move.
    pub fn is_qualified(&self, seat: u8) -> bool {
        seat <= self.seats.count() && self.qualified >> seat & 1 == 1
    }

    /// Whether that side has made its first move.
    pub fn has_opened(&self, side: Side) -> bool {
        self.armies[side].opened
    }

    /// Turns that have ended since the last capture.
    pub fn quiet_turns(&self) -> u16 {
        self.quiet_turns
    }

    /// The ers on the board, in order of hole.
    pub fn ers(&self) -> impl Iterator<Item = Er> + use<> {
        let armies = self.armies;
        Hole::each(armies[Side::First].ers | armies[Side::Second].ers).map(move |hole| {
            let side = if armies[Side::First].ers & hole.bit() != 0 {
                Side::First
            } else {
                Side::Second
            };
            let army = &armies[side];
            Er {
                hole,
                side,
                horned: army.horned == Some(hole),
                returned: army.returned & hole.bit() != 0,
            }
        })
    }

    /// How the game ended, or `None` while it runs.
    pub fn ending(&self) -> Option<Ending> {
        match Side::ALL
            .into_iter()
            .find(|&side| self.armies[!side].ers == 0)
        {
            Some(winner) => Some(Ending::Won(winner)),
            None => {
                (self.quiet_turns >= self.rules.quiet_turn_limit).then_some(Ending::QuietTurnLimit)
            }
        }
    }

    /// Whether [`Position::waive`] would succeed.
    pub fn may_waive(&self) -> bool {
        !self.rights.is_empty() && !self.must_move()
    }

    fn must_move(&self) -> bool {
        self.rules.must_move || self.turns_until_waive_limit() == Some(0)
    }

    /// `None` if there is no such limit.
    pub(crate) fn turns_until_waive_limit(&self) -> Option<u16> {
        let limit = self.rules.waive_limit.filter(|&limit| limit > 0)?;
        Some(limit.saturating_sub(self.quiet_turns))
    }

    /// Takes the turn's whole chain of throws. If none can be used the turn passes, and the
    /// rights so lost are returned.
    pub fn throw(&mut self, chain: &[Throw]) -> Result<Rights, IllegalMove> {
        if self.ending().is_some() {
            return Err(IllegalMove::GameOver);
        }
        if !self.rights.is_empty() {
            return Err(IllegalMove::AlreadyThrown);
        }
        let is_whole = chain
            .iter()
            .position(|throw| !throw.earns_extra_throw())
            .map(|at| at + 1);
        self.rights = Rights::new(chain)
            .filter(|_| is_whole == Some(chain.len()))
            .ok_or(IllegalMove::NotAChain)?;
        if self.rights.contains(Throw::Kos) {
            self.qualified |= 1 << self.seat;
        }
        Ok(self.end_turn_if_stuck())
    }

    /// Moves an er. If no right left can be used the turn passes, and the rights so lost are
    /// returned with the move.
    pub fn play(&mut self, from: Hole, to: Hole) -> Result<(Move, Rights), IllegalMove> {
        let played = self.check(from, to)?;
        let side = self.side();
        self.armies[!side].lift(to);
        let army = &mut self.armies[side];
        let (horned, returned) = army.lift(from);
        army.ers |= to.bit();
        army.opened = true;
        if horned {
            army.horned = Some(to);
        }
        if returned || (from.home() == Some(!side) && to.home().is_none()) {
            army.returned |= to.bit();
        }
        if played.captures {
            self.quiet_turns = 0;
        }
        self.rights.spend(played.right);
        if self.ending().is_some() {
            self.rights = Rights::default();
            return Ok((played, Rights::default()));
        }
        Ok((played, self.end_turn_if_stuck()))
    }

    /// Gives up the turn's remaining rights, and returns them.
    pub fn waive(&mut self) -> Result<Rights, IllegalMove> {
        self.expect_rights()?;
        if self.must_move() {
            return Err(IllegalMove::MustMove);
        }
        Ok(self.end_turn())
    }

    pub(super) fn expect_rights(&self) -> Result<(), IllegalMove> {
        match self.ending() {
            Some(_) => Err(IllegalMove::GameOver),
            None if self.rights.is_empty() => Err(IllegalMove::NotThrown),
            None => Ok(()),
        }
    }

    fn end_turn_if_stuck(&mut self) -> Rights {
        if self.can_move() {
            Rights::default()
        } else {
            self.end_turn()
        }
    }

    fn end_turn(&mut self) -> Rights {
        self.seat = self.seat % self.seats.count() + 1;
        self.quiet_turns += 1;
        mem::take(&mut self.rights)
    }
}

/// The waive limit that the service gives a rated game.
#[cfg(feature = "server")]
impl Position {
    fn default_waive_limit(&self) -> u16 {
        self.rules.quiet_turn_limit.div_ceil(10)
    }

    pub(crate) fn fill_in_waive_limit(&mut self) {
        let default = self.default_waive_limit();
        self.rules.waive_limit.get_or_insert(default);
    }

    pub(crate) fn has_default_waive_limit(&self) -> bool {
        self.rules.waive_limit == Some(self.default_waive_limit())
    }

    /// For a game that a release without the limit played on.
    pub(crate) fn waive_despite_default_limit(&mut self) -> Result<Rights, IllegalMove> {
        self.expect_rights()?;
        if self.has_default_waive_limit() && !self.rules.must_move {
            return Ok(self.end_turn());
        }
        self.waive()
    }
}
