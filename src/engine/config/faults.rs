//! Links and nodes that are down, and when.

use crate::engine::ids::{NEVER, NodeId, Tick};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// Lower node first.
    Link(NodeId, NodeId),
    Node(NodeId),
    /// A link in one direction, from the first node to the second.
    OneWay(NodeId, NodeId),
}

impl Target {
    pub fn link(a: NodeId, b: NodeId) -> Self {
        Self::Link(a.min(b), a.max(b))
    }

    /// The ends, if it is a link.
    pub fn ends(self) -> Option<(NodeId, NodeId)> {
        match self {
            Self::Link(a, b) | Self::OneWay(a, b) => Some((a, b)),
            Self::Node(_) => None,
        }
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
    pub fn lasts_throughout(&self) -> bool {
        (self.from, self.until) == (0, NEVER)
    }

    /// As the `faults` key has it.
    pub(crate) fn written(&self, name: impl Fn(NodeId) -> String) -> String {
        let target = match self.target {
            Target::Link(a, b) => format!("link:{}-{}", name(a), name(b)),
            Target::OneWay(a, b) => format!("oneway:{}-{}", name(a), name(b)),
            Target::Node(node) => format!("crash:{}", name(node)),
        };
        target + &self.period()
    }

    /// The part of that from the `@` on.
    pub(crate) fn period(&self) -> String {
        match (self.from, self.until) {
            (0, NEVER) => String::new(),
            (from, NEVER) => format!("@{from}"),
            (from, until) => format!("@{from}-{until}"),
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
                Target::Link(a, b) | Target::OneWay(a, b) => (a, b),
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

    /// The links that ever fail in either direction, lower node first.
    pub fn links(&self) -> Vec<(NodeId, NodeId)> {
        let ends = self.outages.iter().filter_map(|fault| fault.target.ends());
        let mut links: Vec<_> = ends.map(|(a, b)| (a.min(b), a.max(b))).collect();
        links.sort();
        links.dedup();
        links
    }

    /// Each time that a node is down.
    pub fn crashes(&self) -> impl Iterator<Item = (NodeId, &Fault)> {
        self.outages.iter().filter_map(|fault| match fault.target {
            Target::Node(node) => Some((node, fault)),
            _ => None,
        })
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

    /// The outage of the link that a message meets on its way, if any.
    pub fn cut(&self, from: NodeId, to: NodeId, sent: Tick, arrival: Tick) -> Option<&Fault> {
        let outages = [Target::link(from, to), Target::OneWay(from, to)]
            .map(|target| self.during(target, sent, arrival));
        outages.into_iter().flatten().min_by_key(|fault| fault.from)
    }

    pub fn lose(&self, from: NodeId, to: NodeId, sent: Tick, arrival: Tick) -> bool {
        self.cut(from, to, sent, arrival).is_some() || self.down(to, arrival)
    }
}
