//! The ways to run the same protocols.

pub mod report;
