//! The ways to run the same protocols.

pub mod explorer;
pub mod report;
