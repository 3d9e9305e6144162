/// The rules that a step follows. Play follows the current ones. A log does not say which release
/// wrote each of its commits, so a replay tries both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    Current,
    /// The rules of earlier releases, by which:
    /// - A player who takes a turn back from a stand-in gets a whole new one.
    /// - A move at the very deadline earns the increment.
    /// - A rated game has a winner though no player threw or moved.
    /// - A leaver loses on any turn, and at an empty table without the further wait.
    /// - A side may waive past the default waive limit of Kös.
    /// - A `ClockRestarted` always follows an outage, and never a clock that was set back.
    /// - A log is never full.
    Earlier,
}

impl Edition {
    pub const BOTH: [Edition; 2] = [Edition::Current, Edition::Earlier];
}
