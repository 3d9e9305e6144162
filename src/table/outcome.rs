use super::Time;
use crate::vocabulary::{BySide, EndReason, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub verdict: Verdict,
    pub reason: EndReason,
    pub half_points: BySide<u8>,
    pub mars: bool,
    /// The seat that resigned, forfeited, walked away, aborted or did not show.
    pub seat: Option<u8>,
    pub end_time: Time,
}

impl Outcome {
    /// The seat whose failure to move ended the game.
    pub fn seat_out_of_time(&self) -> Option<u8> {
        use EndReason::{Abandoned, Forfeited, NoShow};
        self.seat
            .filter(|_| matches!(self.reason, Forfeited | NoShow | Abandoned))
    }
}
