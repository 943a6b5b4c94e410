//! The simulator and its contract with protocols. It knows no algorithm and no browser.

pub mod algorithm;
pub mod check;
pub mod config;
pub mod network;
pub mod node;
pub mod rng;
pub mod sim;
pub mod transitions;

pub use algorithm::spec::*;
pub use algorithm::{Algorithm, Backends};
pub use config::faults::{Fault, Faults, Target};
pub use config::instance::Instance;
pub use config::setup::*;
pub use network::generators::Generator;
pub use network::graph::Graph;
pub use network::topology::{AnyWiring, Family, Topology};
pub use node::fields::Fields;
pub use node::knowledge::{Fact, Init, Knowledge};
pub use node::protocol::*;
pub use sim::links::{Counts, PhaseCount};
pub use sim::run::*;

/// Time, in whole ticks.
pub type Tick = u64;
/// A node's number, from 0.
pub type NodeId = u32;
/// One of a node's links, as the node itself numbers them.
pub type Port = u32;

/// Later than anything that happens.
pub const NEVER: Tick = Tick::MAX;
