//! What the scenario makes happen, in order: faults first, then wake-ups, then further elections.

use super::event::Cause;
use crate::engine::config::faults::Target;
use crate::engine::config::instance::Instance;
use crate::engine::config::options::Config;
use crate::engine::ids::{NEVER, NodeId, Tick};
use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone, Copy)]
struct Entry {
    tick: Tick,
    node: NodeId,
    cause: Cause,
}

impl Entry {
    /// Within a tick come links, then nodes that crash or recover, wake-ups and elections.
    fn order(&self) -> impl Ord + use<> {
        let (part, far) = match self.cause {
            Cause::Cut(far)
            | Cause::Mended(far)
            | Cause::CutOneWay(far)
            | Cause::MendedOneWay(far) => (0, far),
            Cause::Wake => (2, 0),
            Cause::Election => (3, 0),
            _ => (1, 0),
        };
        (self.tick, part, self.node, far)
    }
}

#[derive(Clone, Default)]
pub struct PlannedEvents {
    /// Latest first. Where everyone starts, one entry stands for all the nodes from its own on.
    entries: Vec<Entry>,
    /// The node after the last that such an entry covers; 0 if starters are listed.
    everyone: NodeId,
    pub next_tick: Tick,
}

impl PlannedEvents {
    pub fn reset(&mut self, config: &Config, instance: &Instance) {
        self.entries.clear();
        self.everyone = if config.everyone_starts() { config.nodes() } else { 0 };
        let mut plan = |tick, node, cause| self.entries.push(Entry { tick, node, cause });
        for fault in instance.faults.all() {
            let (node, down, up) = match fault.target {
                Target::Link(a, b) => (a, Cause::Cut(b), Cause::Mended(b)),
                Target::OneWay(a, b) => (a, Cause::CutOneWay(b), Cause::MendedOneWay(b)),
                Target::Node(node) => (node, Cause::Crash, Cause::Recovery),
            };
            plan(fault.from, node, down);
            if fault.until != NEVER {
                plan(fault.until, node, up);
            }
        }
        if self.everyone > 0 {
            plan(0, 0, Cause::Wake);
        }
        for &(node, tick) in instance.listed_wakes() {
            plan(tick, node, Cause::Wake);
        }
        for &(node, tick) in instance.elections() {
            plan(tick, node, Cause::Election);
        }
        self.entries.sort_by_key(|entry| Reverse(entry.order()));
        self.look_ahead();
    }

    /// The next cause, and the nodes that it happens to.
    pub fn next(&self) -> (Cause, Range<NodeId>) {
        let &Entry { node, cause, .. } = self.entries.last().expect("an entry is due");
        (cause, node..if cause == Cause::Wake { self.everyone.max(node + 1) } else { node + 1 })
    }

    /// The next cause has happened to its nodes before `end`.
    pub fn done_up_to(&mut self, end: NodeId) {
        let (_, nodes) = self.next();
        match self.entries.last_mut() {
            Some(entry) if end < nodes.end => entry.node = end,
            _ => _ = self.entries.pop(),
        }
        self.look_ahead();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    fn look_ahead(&mut self) {
        self.next_tick = self.entries.last().map_or(NEVER, |entry| entry.tick);
    }
}
