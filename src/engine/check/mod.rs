//! Judges a run from outside the nodes.

pub mod assumptions;
pub mod verdict;
