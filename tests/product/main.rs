//! What stands between a user and the engine: reading scenarios, playback, experiments, the
//! papers' claims and exercises.

mod acts;
mod claims;
mod edits;
mod exercises;
mod experiments;
mod fuzz;
mod graphs;
mod keys;
mod links;
mod memory;
mod pastes;
mod playback;
mod support;
mod sweeps;
