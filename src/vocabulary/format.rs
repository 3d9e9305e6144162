/// A version of the stored records. A replica leaves alone whatever is newer than it knows, and keeps
/// any field that it doesn't know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Format(pub u32);

impl Format {
    /// Only read. The store raises a game of this format before anything else sees it.
    pub const FIRST: Format = Format(1);
    /// The lowest that is written.
    pub const LOWEST: Format = Format(2);
    /// Adds a waive limit that matters, lag, a first move's limit, a player's abort and balanced openings.
    pub const THIRD: Format = Format(3);
}
