//! Each node's terms against time.

use crate::engine::{NodeId, Role, Run, Tick};

/// More nodes than this have no line of their own.
pub const MOST_FOLLOWED: u32 = 64;

/// From this tick on, a node is in this term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TermChange {
    pub tick: Tick,
    pub term: u64,
    pub leads: bool,
    pub is_down: bool,
}

/// The changes of each node, as seen at the ticks that the timeline samples. Empty for an algorithm
/// without terms.
#[derive(Debug, Clone, Default)]
pub struct Terms {
    pub by_node: Vec<Vec<TermChange>>,
}

impl Terms {
    pub(super) fn note(&mut self, run: &dyn Run, tick: Tick) {
        let nodes = run.setup().nodes();
        if !run.setup().spec().has_terms || nodes > MOST_FOLLOWED {
            return;
        }
        self.by_node.resize(nodes as usize, Vec::new());
        for (node, changes) in (0 as NodeId..).zip(&mut self.by_node) {
            let status = run.status(node);
            let is_down = run.instance().faults.down(node, tick);
            let leads = status.role == Role::Leader && !is_down;
            let now = TermChange { tick, term: status.term.unwrap_or(0), leads, is_down };
            if changes.last().is_none_or(|last| TermChange { tick, ..*last } != now) {
                changes.push(now);
            }
        }
    }
}
