//! Formulas and statistics.

pub mod curves;
pub mod fit;
pub mod formula;
#[cfg(feature = "web")]
pub mod mathml;
pub mod own;
pub mod raft;
#[cfg(test)]
pub mod refai;
pub mod rings;
pub mod statistics;
