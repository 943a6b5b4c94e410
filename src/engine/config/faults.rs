//! Links and nodes that are down, and when.

use crate::engine::ids::{NEVER, NodeId, Tick};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// Lower node first.
    Link(NodeId, NodeId),
    Node(NodeId),
}

impl Target {
    pub fn link(a: NodeId, b: NodeId) -> Self {
        Self::Link(a.min(b), a.max(b))
    }
}

/// A link or a node that is down from tick `from`, and back at tick `until`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    pub target: Target,
    pub from: Tick,
    pub until: Tick,
}

impl Fault {
    /// As the `faults` key has it.
    pub(crate) fn written(&self, name: impl Fn(NodeId) -> String) -> String {
        let target = match self.target {
            Target::Link(a, b) => format!("link:{}-{}", name(a), name(b)),
            Target::Node(node) => format!("crash:{}", name(node)),
        };
        match (self.from, self.until) {
            (0, NEVER) => target,
            (from, NEVER) => format!("{target}@{from}"),
            (from, until) => format!("{target}@{from}-{until}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written(|node| node.to_string()))
    }
}

/// One run's faults, indexed for the question that every message asks.
#[derive(Debug, Clone, Default)]
pub struct Faults {
    /// In order, with overlapping outages of one target merged.
    outages: Vec<Fault>,
    /// Whether any fault touches each node; empty if there are none.
    affected: Vec<bool>,
}

impl Faults {
    pub fn new(mut outages: Vec<Fault>, nodes: u32) -> Self {
        outages.sort();
        outages.dedup_by(|later, earlier| {
            let overlap = later.target == earlier.target && later.from <= earlier.until;
            if overlap {
                earlier.until = earlier.until.max(later.until);
            }
            overlap
        });
        let mut affected = vec![false; if outages.is_empty() { 0 } else { nodes as usize }];
        for fault in &outages {
            let (a, b) = match fault.target {
                Target::Link(a, b) => (a, b),
                Target::Node(node) => (node, node),
            };
            affected[a as usize] = true;
            affected[b as usize] = true;
        }
        Self { outages, affected }
    }

    pub fn all(&self) -> &[Fault] {
        &self.outages
    }

    /// The links that ever fail.
    pub fn links(&self) -> Vec<(NodeId, NodeId)> {
        let link = |fault: &Fault| match fault.target {
            Target::Link(a, b) => Some((a, b)),
            Target::Node(_) => None,
        };
        let mut links: Vec<_> = self.outages.iter().filter_map(link).collect();
        links.dedup();
        links
    }

    #[inline]
    pub fn touch(&self, node: NodeId) -> bool {
        self.affected.get(node as usize).is_some_and(|&affected| affected)
    }

    /// The first outage of `target` that covers any tick of `first..=last`.
    pub fn during(&self, target: Target, first: Tick, last: Tick) -> Option<&Fault> {
        let at =
            self.outages.partition_point(|fault| (fault.target, fault.until) <= (target, first));
        self.outages.get(at).filter(|fault| fault.target == target && fault.from <= last)
    }

    #[inline]
    pub fn down(&self, node: NodeId, tick: Tick) -> bool {
        self.touch(node) && self.during(Target::Node(node), tick, tick).is_some()
    }

    pub fn lose(&self, from: NodeId, to: NodeId, sent: Tick, arrival: Tick) -> bool {
        self.during(Target::link(from, to), sent, arrival).is_some() || self.down(to, arrival)
    }
}
