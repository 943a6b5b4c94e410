//! What the scenario makes happen, in order: faults first, then wake-ups, by node.

use crate::engine::{Cause, Instance, NEVER, NodeId, Setup, Target, Tick};

#[derive(Clone, Default)]
pub(in crate::engine) struct PlannedEvents {
    /// Latest first. Where everyone starts, one entry stands for all the nodes from its own on.
    entries: Vec<(Tick, NodeId, Cause)>,
    /// The node after the last that such an entry covers; 0 if starters are listed.
    everyone: NodeId,
    pub next_tick: Tick,
}

impl PlannedEvents {
    #[inline(never)]
    pub fn reset(&mut self, setup: &Setup, instance: &Instance) {
        let entries = &mut self.entries;
        entries.clear();
        for fault in instance.faults.all() {
            let (node, down, up) = match fault.target {
                Target::Link(a, b) => (a, Cause::Cut(b), Cause::Mended(b)),
                Target::Node(node) => (node, Cause::Crash, Cause::Recovery),
            };
            entries.push((fault.from, node, down));
            entries.extend((fault.until != NEVER).then_some((fault.until, node, up)));
        }
        self.everyone = if setup.everyone_starts() { setup.nodes() } else { 0 };
        entries.extend((self.everyone > 0).then_some((0, 0, Cause::Wake)));
        entries
            .extend(instance.listed_wakes().iter().map(|&(node, tick)| (tick, node, Cause::Wake)));
        let latest_first = |&(tick, node, cause): &_| {
            let order = match cause {
                Cause::Cut(far) | Cause::Mended(far) => (0, node, far),
                Cause::Wake => (2, node, 0),
                _ => (1, node, 0),
            };
            std::cmp::Reverse((tick, order))
        };
        if entries.len() > 1 {
            entries.sort_by_key(latest_first);
        }
        self.look_ahead();
    }

    /// The next cause, and the nodes (no more than `budget`) that it befalls.
    #[inline(never)]
    pub fn pop(&mut self, budget: u64) -> (Cause, std::ops::Range<NodeId>) {
        let (tick, node, cause) = self.entries.pop().expect("an entry is due");
        let last = if cause == Cause::Wake { self.everyone.max(node + 1) } else { node + 1 };
        let end = u64::from(last).min(budget.saturating_add(node.into())) as NodeId;
        if end < last {
            self.entries.push((tick, end, cause));
        }
        self.look_ahead();
        (cause, node..end)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    fn look_ahead(&mut self) {
        self.next_tick = self.entries.last().map_or(NEVER, |entry| entry.0);
    }
}
