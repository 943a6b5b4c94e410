//! What the scenario makes happen, in order: faults first, then wake-ups, then further elections.

use super::event::Cause;
use crate::engine::config::faults::Target;
use crate::engine::config::instance::Instance;
use crate::engine::config::options::Config;
use crate::engine::ids::{NEVER, NodeId, Tick};

#[derive(Clone, Default)]
pub struct PlannedEvents {
    /// Latest first. Where everyone starts, one entry stands for all the nodes from its own on.
    entries: Vec<(Tick, NodeId, Cause)>,
    /// The node after the last that such an entry covers; 0 if starters are listed.
    everyone: NodeId,
    pub next_tick: Tick,
}

impl PlannedEvents {
    pub fn reset(&mut self, config: &Config, instance: &Instance) {
        let entries = &mut self.entries;
        entries.clear();
        for fault in instance.faults.all() {
            let (node, down, up) = match fault.target {
                Target::Link(a, b) => (a, Cause::Cut(b), Cause::Mended(b)),
                Target::OneWay(a, b) => (a, Cause::CutOneWay(b), Cause::MendedOneWay(b)),
                Target::Node(node) => (node, Cause::Crash, Cause::Recovery),
            };
            entries.push((fault.from, node, down));
            entries.extend((fault.until != NEVER).then_some((fault.until, node, up)));
        }
        self.everyone = if config.everyone_starts() { config.nodes() } else { 0 };
        entries.extend((self.everyone > 0).then_some((0, 0, Cause::Wake)));
        entries
            .extend(instance.listed_wakes().iter().map(|&(node, tick)| (tick, node, Cause::Wake)));
        entries
            .extend(instance.elections().iter().map(|&(node, tick)| (tick, node, Cause::Election)));
        let latest_first = |&(tick, node, cause): &_| {
            let order = match cause {
                Cause::Cut(far)
                | Cause::Mended(far)
                | Cause::CutOneWay(far)
                | Cause::MendedOneWay(far) => (0, node, far),
                Cause::Wake => (2, node, 0),
                Cause::Election => (3, node, 0),
                _ => (1, node, 0),
            };
            std::cmp::Reverse((tick, order))
        };
        if entries.len() > 1 {
            entries.sort_by_key(latest_first);
        }
        self.look_ahead();
    }

    /// The next cause, and the nodes that it happens to.
    pub fn next(&self) -> (Cause, std::ops::Range<NodeId>) {
        let &(_, node, cause) = self.entries.last().expect("an entry is due");
        (cause, node..if cause == Cause::Wake { self.everyone.max(node + 1) } else { node + 1 })
    }

    /// The next cause has happened to its nodes before `end`.
    pub fn done_up_to(&mut self, end: NodeId) {
        let unfinished = end < self.next().1.end;
        match self.entries.last_mut() {
            Some(entry) if unfinished => entry.1 = end,
            _ => _ = self.entries.pop(),
        }
        self.look_ahead();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    fn look_ahead(&mut self) {
        self.next_tick = self.entries.last().map_or(NEVER, |entry| entry.0);
    }
}
