use std::cmp::Ordering;
use std::fmt;

use super::packed::{EACH_PIT, PITS, STORE_SHIFT, count, filled_pits, sow};
use super::{Effect, InvalidSetup, Leftover, Pit, Pits, Row, Rules, STONES, Setup, Sowing};
use crate::vocabulary::{BySide, Side};

/// A legal position of one set, running or ended.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// As `packed.rs` describes.
    rows: BySide<u64>,
    to_move: Option<Side>,
    rules: Rules,
}

/// Why a pit cannot be sown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The set has ended.
    #[error("the set has ended")]
    SetOver,
    /// The pit has no stones.
    #[error("that pit is empty")]
    EmptyPit,
}

impl IllegalMove {
    /// The name of the rule broken, such as `empty_pit`.
    pub const fn rule(self) -> &'static str {
        match self {
            IllegalMove::SetOver => "set_over",
            IllegalMove::EmptyPit => "empty_pit",
        }
    }
}

/// How a set ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetResult {
    /// The stores, leftover stones included.
    pub stones: BySide<u8>,
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// The margin was over the threshold.
    pub mars: bool,
}

impl SetResult {
    pub(crate) fn new(stones: BySide<u8>, mars: bool) -> SetResult {
        let winner = match stones[Side::First].cmp(&stones[Side::Second]) {
            Ordering::Greater => Some(Side::First),
            Ordering::Less => Some(Side::Second),
            Ordering::Equal => None,
        };
        SetResult {
            stones,
            winner,
            mars,
        }
    }
}

impl Position {
    /// The standard start: four stones in every pit, and the first side to move.
    pub fn new(rules: Rules) -> Position {
        Position::standard(rules, Side::First)
    }

    pub(crate) fn standard(rules: Rules, to_move: Side) -> Position {
        Position {
            rows: BySide::new(4 * EACH_PIT, 4 * EACH_PIT),
            to_move: Some(to_move),
            rules,
        }
    }

    /// Checks a start position.
    pub fn from_setup(setup: &Setup, rules: Rules) -> Result<Position, InvalidSetup> {
        Position::restore(setup.rows, Some(setup.to_move), rules)
    }

    /// Like [`Position::from_setup`], but the set may have ended.
    pub(crate) fn restore(
        rows: BySide<Row>,
        to_move: Option<Side>,
        rules: Rules,
    ) -> Result<Position, InvalidSetup> {
        let stones = Side::ALL.map(|side| rows[side].in_play() + u32::from(rows[side].store));
        if stones[0] + stones[1] > u32::from(STONES) {
            return Err(InvalidSetup::TooManyStones);
        }
        if to_move.is_some()
            && let Some(side) = Side::ALL
                .into_iter()
                .find(|&side| rows[side].in_play() == 0)
        {
            return Err(InvalidSetup::EmptyRow(side));
        }
        let rows = BySide::from_fn(|side| {
            let Row {
                pits: [a, b, c, d, e, f],
                store,
            } = rows[side];
            u64::from_le_bytes([a, b, c, d, e, f, store, 0])
        });
        Ok(Position {
            rows,
            to_move,
            rules,
        })
    }

    /// The options in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// That side's pits and store.
    #[inline]
    pub fn row(&self, side: Side) -> Row {
        let [a, b, c, d, e, f, store, _] = self.rows[side].to_le_bytes();
        Row {
            pits: [a, b, c, d, e, f],
            store,
        }
    }

    /// Who sows next, or `None` once the set has ended.
    #[inline]
    pub fn to_move(&self) -> Option<Side> {
        self.to_move
    }

    /// The pits that [`Position::sow`] accepts.
    #[inline]
    pub fn legal_pits(&self) -> Pits {
        filled_pits(self.to_move.map_or(0, |side| self.rows[side]))
    }

    /// Plays one of the mover's pits. If that ends the set, the leftover stones go to a store.
    #[inline]
    pub fn sow(&mut self, pit: Pit) -> Result<Sowing, IllegalMove> {
        let side = self.to_move.ok_or(IllegalMove::SetOver)?;
        let stones = count(self.rows[side], pit.index() as u8);
        if stones == 0 {
            return Err(IllegalMove::EmptyPit);
        }
        let (mut own, mut opposing) = (self.rows[side], self.rows[!side]);
        let (effect, captured) = sow(&mut own, &mut opposing, pit);
        self.rows[side] = own;
        self.rows[!side] = opposing;
        self.to_move = Some(if effect == Effect::ExtraTurn {
            side
        } else {
            !side
        });
        if own & PITS == 0 || opposing & PITS == 0 {
            self.end_set();
        }
        Ok(Sowing {
            side,
            pit,
            stones,
            effect,
            captured,
        })
    }

    fn end_set(&mut self) {
        for side in Side::ALL {
            let left = u64::from(self.row(side).in_play());
            let taker = if self.rules.leftover == Leftover::Owner {
                side
            } else {
                !side
            };
            self.rows[side] &= !PITS;
            self.rows[taker] += left << STORE_SHIFT;
        }
        self.to_move = None;
    }

    /// How the set ended, or `None` while it runs.
    pub fn result(&self) -> Option<SetResult> {
        let stones = BySide::from_fn(|side| self.row(side).store);
        let margin = stones[Side::First].abs_diff(stones[Side::Second]);
        self.to_move
            .is_none()
            .then(|| SetResult::new(stones, margin > self.rules.mars_threshold))
    }

    /// Whether that side would win by mars even if it never took another stone.
    pub fn mars_is_certain(&self, side: Side) -> bool {
        let (own, other) = (self.row(side), self.row(!side));
        let rest = own.in_play() + other.in_play() + u32::from(other.store);
        u32::from(own.store) > rest + u32::from(self.rules.mars_threshold)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position")
            .field("first", &self.row(Side::First))
            .field("second", &self.row(Side::Second))
            .field("to_move", &self.to_move)
            .field("rules", &self.rules)
            .finish()
    }
}
