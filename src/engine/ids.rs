//! The numbers that name ticks, nodes, ports and labels.

/// Time, in whole ticks.
pub type Tick = u64;
/// A node's place in the network, from 0.
pub type NodeId = u32;
/// One of a node's links, as the node itself numbers them, from 0.
pub type Port = u32;

/// No timer expires later than this, so that a tick always fits a JavaScript number.
pub const LAST_TICK: Tick = 1 << 52;
/// Later than anything that happens.
pub const NEVER: Tick = Tick::MAX;

/// A label as a node sees it: it can be compared, and nothing more. Greater is better, so
/// `elect=min` needs no code in any algorithm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Label(pub(in crate::engine) u32);

impl Label {
    /// Worse than every real label.
    pub const NONE: Self = Self(0);
}

/// A label's rank, from 1 for the worst. It is not a method, so that handlers cannot reach it.
pub fn rank_of(label: Label) -> u32 {
    label.0
}

/// The inverse of [`rank_of`].
pub fn label_ranked(rank: u32) -> Label {
    Label(rank)
}
