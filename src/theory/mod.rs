//! Shared mathematics, statistics, and the papers' claims.

pub mod curves;
pub mod refai;
pub mod rings;
pub mod statistics;
