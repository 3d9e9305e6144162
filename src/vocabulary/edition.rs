/// The rules that a step follows. Play follows the current ones. A log does not say which release
/// wrote each of its commits, so a replay tries both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    Current,
    /// The rules before these corrections:
    /// - A player who takes a turn back from a stand-in gets only the time that they had left.
    /// - A move at the very deadline earns no increment.
    /// - A rated game in which no player threw or moved is void.
    /// - Kös has its default waive limit.
    Earlier,
}

impl Edition {
    pub const BOTH: [Edition; 2] = [Edition::Current, Edition::Earlier];
}
