//! What is known of Mangala: proofs, and estimates where a proof would take too long.
//! Bots, analysis and reviews ask `judge`, which tries the `book`, the `prover` and then the `estimator`.
//! `docs/bots.md` says how the files in `data/` are made.

pub(crate) mod book;
pub(crate) mod bounds;
pub(crate) mod endings;
pub(crate) mod estimator;
pub(crate) mod evaluation;
pub(crate) mod judge;
pub(crate) mod layout;
pub(crate) mod numbering;
pub(crate) mod prover;
pub(crate) mod resident;
pub(crate) mod solver;
pub(crate) mod transpositions;
