//! Which runs are small enough to animate, and the memory that animating one takes.

use crate::drivers::estimate::Estimate;
use crate::engine::Setup;

/// On a larger network, a frame takes too long to paint.
pub(super) const MAX_NODES: u32 = 4096;
const MAX_LINKS: u64 = 25_000;
/// Every checkpoint and every frame holds all the messages in flight.
pub(super) const MAX_IN_FLIGHT: usize = 1 << 18;
/// A program takes this many steps in a fifth of a second or so.
pub(super) const MAX_REPLAYED_STEPS: u64 = 20_000_000;
/// A watched message, with its sender, its number and its times.
const MESSAGE_BYTES: f64 = 64.0;
/// The viewer's copy of the run, the one that runs ahead, and those that a frame or a step makes.
const COPIES: f64 = 6.0;

pub fn is_animated(setup: &Setup, estimate: &Estimate) -> bool {
    setup.nodes() <= MAX_NODES
        && setup.topology.links() <= MAX_LINKS
        && estimate.in_flight <= MAX_IN_FLIGHT as f64
}

/// The memory for checkpoints of this size. Large ones get room for a few, or else every seek
/// would replay the whole run.
pub(super) fn checkpoint_room(bytes: usize) -> usize {
    (5 * bytes).clamp(32 << 20, 96 << 20)
}

pub fn animation_bytes(estimate: &Estimate) -> f64 {
    let copy = estimate.node_bytes + MESSAGE_BYTES * estimate.in_flight;
    COPIES * copy + checkpoint_room(copy as usize) as f64
}
