use super::Time;

/// An arbiter has struck an ended game's result. Its log and outcome stay as they were.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Annulment {
    pub time: Time,
    pub note: String,
}
