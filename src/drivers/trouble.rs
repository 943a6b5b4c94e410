//! Random faults and delays for a run in the simulator. The judge uses them on an election with
//! terms, and vetting to find an answer to a `break` question.

use crate::engine::rng::{Random, Stream};
use crate::engine::{Fault, NodeId, NodeName, Target, Tick, Topology};
use crate::scenario::{GivenDelay, GivenFault, MAX_DELAY, SlowLink};

/// The ticks in which something is down.
#[derive(Clone, Copy)]
pub struct Period {
    pub from: Tick,
    pub until: Tick,
}

impl Period {
    pub fn crash(self, node: NodeId) -> GivenFault {
        Fault { target: Target::Node(node), from: self.from, until: self.until }.into()
    }

    /// Cuts these nodes off from the rest.
    pub fn partition(self, side: &[NodeId]) -> GivenFault {
        let side = side.iter().copied().map(NodeName::Place).collect();
        GivenFault::Partition { side, from: self.from, until: self.until }
    }
}

pub struct Trouble<'a> {
    pub random: Random,
    topology: &'a Topology,
}

impl<'a> Trouble<'a> {
    pub fn new(topology: &'a Topology, seed: u32) -> Self {
        Self { random: Random::new(seed, Stream::Faults), topology }
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.random.below(odds) == 0
    }

    /// From 0 to `most`, which may be too large for one draw.
    pub fn ticks(&mut self, most: Tick) -> Tick {
        const STEPS: u32 = 1 << 16;
        let step = u128::from(self.random.below(STEPS));
        (step * u128::from(most + 1) / u128::from(STEPS)) as Tick
    }

    /// It begins at `from`, and lasts for up to `longest` ticks.
    pub fn period(&mut self, from: Tick, longest: Tick) -> Period {
        Period { from, until: from + 1 + self.ticks(longest) }
    }

    pub fn node(&mut self) -> NodeId {
        self.random.below(self.topology.nodes())
    }

    /// A node and one of its neighbours, if it has any.
    pub fn link(&mut self) -> Option<(NodeId, NodeId)> {
        let node = self.node();
        let port = self.random.below(self.topology.degree(node).max(1));
        Some((node, self.topology.neighbours(node).nth(port as usize)?))
    }

    /// `count` nodes, with `member` among them.
    pub fn side(&mut self, member: NodeId, count: u32) -> Vec<NodeId> {
        let others = self.random.sample(count.max(1) - 1, self.topology.nodes() - 1);
        let mut side = Vec::from_iter(others.into_iter().map(|it| it + u32::from(it >= member)));
        side.push(member);
        side.sort_unstable();
        side
    }

    /// Splits the network into halves, or into any two parts.
    pub fn split(&mut self, period: Period) -> GivenFault {
        let half = (self.topology.nodes() / 2).max(1);
        let count = if self.one_in(2) { half } else { 1 + self.random.below(half) };
        let member = self.node();
        period.partition(&self.side(member, count))
    }

    pub fn cut(&mut self, period: Period) -> Option<GivenFault> {
        let (a, b) = self.link()?;
        Some(Fault { target: Target::link(a, b), from: period.from, until: period.until }.into())
    }

    /// A link that takes up to `longest` ticks.
    pub fn slow(&mut self, (a, b): (NodeId, NodeId), longest: Tick) -> SlowLink {
        let ticks = (1 + self.ticks(longest)).min(MAX_DELAY) as u32;
        SlowLink { ends: (NodeName::Place(a), NodeName::Place(b)), ticks }
    }

    /// Delays from 1 to some number that is at most `longest`.
    pub fn delay(&mut self, longest: Tick) -> GivenDelay {
        GivenDelay::between(1, (2 + self.ticks(longest)).min(MAX_DELAY) as u32)
    }
}
