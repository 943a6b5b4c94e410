//! Links and nodes that are down, and when.

use crate::engine::ids::{NEVER, NodeId, Tick};
use std::fmt;

/// What fails. A `Config` holds its nodes by name, and an `Instance` by place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target<Node = NodeId> {
    /// Lower node first.
    Link(Node, Node),
    Node(Node),
    /// A link in one direction, from the first node to the second.
    OneWay(Node, Node),
}

impl Target {
    pub fn link(a: NodeId, b: NodeId) -> Self {
        Self::Link(a.min(b), a.max(b))
    }
}

impl<Node: Ord> Target<Node> {
    /// The ends, if it is a link.
    pub fn ends(self) -> Option<(Node, Node)> {
        match self {
            Self::Link(a, b) | Self::OneWay(a, b) => Some((a, b)),
            Self::Node(_) => None,
        }
    }

    /// The same, with its nodes named in another way.
    pub fn map<Other: Ord + Copy>(self, rename: impl Fn(Node) -> Other) -> Target<Other> {
        match self {
            Self::Link(a, b) => {
                let a = rename(a);
                let b = rename(b);
                Target::Link(a.min(b), a.max(b))
            }
            Self::OneWay(a, b) => Target::OneWay(rename(a), rename(b)),
            Self::Node(node) => Target::Node(rename(node)),
        }
    }
}

/// A link or a node that is down from tick `from`, and back at tick `until`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault<Node = NodeId> {
    pub target: Target<Node>,
    pub from: Tick,
    pub until: Tick,
}

impl<Node: Ord> Fault<Node> {
    pub fn lasts_throughout(&self) -> bool {
        self.from == 0 && self.until == NEVER
    }

    /// The same, with its nodes named in another way.
    pub fn map<Other: Ord + Copy>(self, rename: impl Fn(Node) -> Other) -> Fault<Other> {
        Fault { target: self.target.map(rename), from: self.from, until: self.until }
    }
}

/// The part of a fault from the `@` on, as the `faults` key has it.
pub fn period(from: Tick, until: Tick) -> String {
    match (from, until) {
        (0, NEVER) => String::new(),
        (_, NEVER) => format!("@{from}"),
        _ => format!("@{from}-{until}"),
    }
}

/// As the `faults` key has it.
impl<Node: fmt::Display> fmt::Display for Fault<Node> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let period = period(self.from, self.until);
        match &self.target {
            Target::Link(a, b) => write!(f, "link:{a}-{b}{period}"),
            Target::OneWay(a, b) => write!(f, "oneway:{a}-{b}{period}"),
            Target::Node(node) => write!(f, "crash:{node}{period}"),
        }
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
