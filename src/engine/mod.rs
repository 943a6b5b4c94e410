//! The simulator and its contract with protocols. It knows no algorithm and no browser.

mod agenda;
mod algorithm;
pub mod assumptions;
mod calendar;
mod cast;
mod delays;
mod diameter;
mod event_loop;
mod faults;
mod graph;
mod knowledge;
pub mod machine;
pub mod net;
mod post;
mod protocol;
pub mod random;
mod recipe;
mod rows;
mod setup;
mod sheet;
mod simulation;
mod simulator;
mod spec;
mod topology;
mod tray;
mod usher;
pub mod verdict;
mod wire;
mod world;

pub use algorithm::{Algorithm, Drivers};
pub use cast::Cast;
pub use faults::{Fault, Faults, Part};
pub use graph::Graph;
pub use knowledge::{Birth, Fact, Knowledge};
pub use post::{Counts, PhaseCount};
pub use protocol::*;
pub use recipe::Recipe;
pub use setup::*;
pub use sheet::Sheet;
pub use simulation::*;
pub use spec::*;
pub use topology::{AnyNet, Family, Topology};

/// Time, in whole ticks.
pub type Tick = u64;
/// A node's number, from 0.
pub type NodeId = u32;
/// One of a node's links, as the node itself numbers them.
pub type Port = u32;

/// Later than anything that happens.
pub const NEVER: Tick = Tick::MAX;
