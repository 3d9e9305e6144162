//! What passes between a game's board and the table that drives it.

use arrayvec::ArrayVec;

use super::EndReason;

/// A player's own contribution to their throws.
pub(crate) type Entropy = ArrayVec<u8, 32>;

/// The random byte for a game's throw of that number, by a seat that has sent that entropy.
/// `None` only past the end of a log that is being replayed without its seed.
pub(crate) type Chance<'a> = &'a dyn Fn(u32, &[u8]) -> Option<u8>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LegalMove<M> {
    pub play: M,
    /// The throw that it spends, or zero in a game without throws.
    pub steps: u8,
    pub captures: bool,
}

impl<M> LegalMove<M> {
    pub fn map<N>(self, convert: impl FnOnce(M) -> N) -> LegalMove<N> {
        LegalMove {
            play: convert(self.play),
            steps: self.steps,
            captures: self.captures,
        }
    }
}

/// What a throw or move did.
pub(crate) struct Played<E> {
    /// Never empty.
    pub events: Vec<E>,
    pub progress: Progress,
}

impl<E> Played<E> {
    pub fn map<F>(self, convert: impl FnMut(E) -> F) -> Played<F> {
        Played {
            events: self.events.into_iter().map(convert).collect(),
            progress: self.progress,
        }
    }
}

/// Where the board stands after a throw or move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// The same deadline goes on.
    SameTurn,
    NewTurn {
        seat: u8,
    },
    NewSet,
    Over(EndReason),
}

/// What a player did to cause an event of a log.
pub(crate) enum Choice<'a, M> {
    /// `byte` is what [`Chance`] gave, as far as the event shows it.
    Throw {
        entropy: &'a [u8],
        byte: u8,
    },
    Move(M),
}

impl<'a, M> Choice<'a, M> {
    pub fn map<N>(self, convert: impl FnOnce(M) -> N) -> Choice<'a, N> {
        match self {
            Choice::Throw { entropy, byte } => Choice::Throw { entropy, byte },
            Choice::Move(play) => Choice::Move(convert(play)),
        }
    }
}
