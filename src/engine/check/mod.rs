//! Judges a run from outside the nodes.

pub mod ending;
pub mod failure;
pub mod leaders;
pub mod reach;
pub mod safety;
pub mod stability;
pub mod verdict;
