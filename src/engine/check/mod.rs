//! Judges a run from outside the nodes.

pub mod leaders;
pub mod verdict;
pub mod wording;
