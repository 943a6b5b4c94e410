//! The ways to run a scenario.

pub mod check;
pub mod digest;
pub mod estimate;
pub mod exercise;
pub mod experiment;
pub mod explorer;
pub mod labellings;
pub mod phases;
mod pieces;
pub mod playback;
pub mod run;

#[cfg(test)]
pub mod tests;
