//! Delays, faults and stops as a scenario gives them, before `resolve` fits them to the network.

use crate::engine::{Delay, Fault, NodeName, Tick};

/// `unit` and `uniform:1-1` run alike, but a question's fingerprint tells them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GivenDelay {
    Unit,
    Uniform(Delay),
}

/// When a run stops.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Tick(Tick),
    /// At the first leader, or else at this tick.
    Elected(Option<Tick>),
}

/// One item of `faults`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GivenFault {
    One(Fault<NodeName>),
    /// Every link between these nodes and the rest.
    Partition {
        side: Vec<NodeName>,
        from: Tick,
        until: Tick,
    },
    /// So many links, drawn from the seed, are down throughout.
    Random(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlowLink {
    pub ends: (NodeName, NodeName),
    pub ticks: u32,
}
