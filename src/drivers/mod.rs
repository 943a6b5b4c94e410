//! The ways to run a scenario.

pub mod cost;
pub mod digest;
pub mod estimate;
#[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page states a question"))]
pub mod exercise;
pub mod experiment;
pub mod explorer;
pub mod general;
pub mod judge;
pub mod labellings;
#[cfg(feature = "web")]
mod pieces;
#[cfg(feature = "web")]
pub mod playback;
pub mod run;
pub mod survivors;
pub mod task;
pub mod testing;
pub mod trouble;
pub mod wording;

#[cfg(test)]
pub mod tests;
