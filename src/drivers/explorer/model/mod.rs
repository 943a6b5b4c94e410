//! The states of the whole network, and the moves between them.

pub mod moves;
mod numbered;
mod rounds;
pub mod state;
pub mod successors;
pub mod transition_cache;
