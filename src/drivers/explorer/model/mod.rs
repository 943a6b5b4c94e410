//! The states of the whole network, and the moves between them.

pub mod moves;
mod rounds;
pub mod state;
pub mod successors;
pub mod transition_cache;
