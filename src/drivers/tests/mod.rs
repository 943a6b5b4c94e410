//! Playback, experiments and exercises.

pub mod exercises;
pub mod experiments;
pub mod interventions;
pub mod memory;
mod ongoing;
pub mod playback;
mod programs;
pub mod sweeps;
