/// A version of the stored records. A replica leaves alone whatever is newer than it knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Format(pub u32);

impl Format {
    /// What the first release reads and writes. That release drops any field that it doesn't know.
    pub const FIRST: Format = Format(1);
    /// From this one on, a replica keeps the fields that it doesn't know.
    pub const EXTENSIBLE: Format = Format(2);
    /// Adds a game of Kös in which a waive limit matters.
    pub const THIRD: Format = Format(3);
}
