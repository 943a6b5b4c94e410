//! The ways to run the same protocols.

pub mod digest;
pub mod exercise;
pub mod experiment;
pub mod explorer;
pub mod playback;
pub mod report;
