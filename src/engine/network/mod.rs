//! Who is wired to whom.

pub mod adjacency;
pub mod diameter;
pub mod generators;
pub mod graph;
pub mod measured;
pub mod ports;
pub mod topology;
pub mod weights;
pub mod wiring;
