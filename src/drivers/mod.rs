//! The ways to run a scenario.

pub mod digest;
pub mod estimate;
pub mod exercise;
pub mod experiment;
pub mod explorer;
pub mod judge;
pub mod labellings;
mod pieces;
pub mod playback;
pub mod run;
pub mod survivors;
pub mod task;
pub mod trouble;
pub mod wording;

#[cfg(test)]
pub mod tests;
