//! What is left of a network when some links fail.

use crate::engine::{NodeId, Target, Topology};

/// The pieces that are left of a network without the links that `is_cut` accepts: each in order,
/// and all in the order of their first nodes.
pub fn pieces(topology: &Topology, is_cut: impl Fn(Target) -> bool) -> Vec<Vec<NodeId>> {
    let (mut seen, mut pieces) = (vec![false; topology.nodes() as usize], Vec::new());
    for first in 0..topology.nodes() {
        let (mut piece, mut to_do) = (Vec::new(), vec![first]);
        while let Some(node) = to_do.pop() {
            if !std::mem::replace(&mut seen[node as usize], true) {
                piece.push(node);
                let linked = |&far: &NodeId| !is_cut(Target::link(node, far));
                to_do.extend(topology.neighbours(node).filter(linked));
            }
        }
        piece.sort_unstable();
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    pieces
}
