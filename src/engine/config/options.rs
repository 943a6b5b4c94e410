//! A checked scenario, without its algorithm and its seed.

use super::faults::{Fault, Target};
use super::node_name::NodeName;
use super::schedule::{Coins, Schedule};
use crate::engine::ids::{Label, NEVER, NodeId, Tick};
use crate::engine::network::topology::Topology;

/// A chance of 1.
pub const CERTAIN: u32 = 1_000_000;

/// What a scenario says about the network and the run. A node in it may be named by its label and
/// not its place, so take starters, faults and the deposed node from an `Instance`.
#[derive(Clone)]
#[expect(missing_docs, reason = "each is the scenario key of that name")]
pub struct Config {
    pub topology: Topology,
    pub labels: Labels,
    pub elect_min: bool,
    /// `elect=none`: the run is held to no guarantee.
    pub is_unjudged: bool,
    pub without: Without,
    /// `ports=scrambled`.
    pub scrambles_ports: bool,
    pub starters: Starters,
    /// The first and the last tick at which a random starter may wake.
    pub random_wakes: (u32, u32),
    pub deposed: Deposed,
    pub delay: Delay,
    pub fifo: bool,
    pub faults: Vec<Fault<NodeName>>,
    /// Further links, drawn from the seed, that are down throughout.
    pub random_faults: u32,
    /// Chances, in parts of [`CERTAIN`].
    pub loss: u32,
    pub duplication: u32,
    /// Links with a delay of their own, lower node first and in order.
    pub slow: Vec<((NodeId, NodeId), u32)>,
    pub elections: Vec<(NodeName, Tick)>,
    /// The run stops after this tick, or never.
    pub until: Tick,
    /// It also stops as soon as there is a leader.
    pub until_elected: bool,
    pub announce: bool,
    pub limit: u64,
    pub parameters: Parameters,
    pub coins: Coins,
    pub schedule: Schedule,
    /// The algorithm's rule for equal labels, which also picks the deposed leader.
    pub ties: Ties,
    /// The algorithm hides the labels from its nodes, so no label can name one.
    pub anonymous: bool,
}

/// What a program may not use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Without {
    pub size: bool,
    pub neighbours: bool,
    pub random: bool,
    pub timers: bool,
    pub label: bool,
    /// Sending anticlockwise.
    pub prev: bool,
}

/// The values of an algorithm's own keys. Read one with [`crate::author::Parameter::get`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Parameters {
    pub(crate) ranges: Vec<(&'static str, (u32, u32))>,
    /// The numbers of the one key that gives nodes their own.
    pub(crate) per_node: Vec<(NodeName, u32)>,
}

impl Parameters {
    /// The least and the greatest value, which differ only for a range.
    pub(crate) fn by_key(&self, key: &str) -> Option<(u32, u32)> {
        self.ranges.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }
}

/// Which of two nodes with equal labels is better.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ties {
    /// Neither is.
    #[default]
    Unbroken,
    /// The one in the higher place.
    HigherNumber,
    /// The one with more 1 bits in its address, and then the one in the higher place.
    MoreOnesThenHigherNumber,
}

impl Ties {
    /// Among nodes with equal labels, higher wins.
    #[inline]
    pub fn merit(self, node: NodeId) -> u32 {
        match self {
            Self::Unbroken => 0,
            Self::HigherNumber => node,
            // Node numbers take 24 bits at most.
            Self::MoreOnesThenHigherNumber => node.count_ones() << 24 | node,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Labels {
    Random,
    Ascending,
    Descending,
    BitReversal,
    Listed {
        /// In node order.
        values: Vec<i64>,
        /// In increasing order, repeats included.
        sorted: Vec<i64>,
    },
}

impl Labels {
    pub fn listed(values: Vec<i64>) -> Self {
        let mut sorted = values.clone();
        sorted.sort_unstable();
        Self::Listed { values, sorted }
    }

    /// Whether several nodes have this label.
    pub fn is_shared(&self, label: i64) -> bool {
        let Self::Listed { sorted, .. } = self else { return false };
        sorted.get(sorted.partition_point(|&other| other < label) + 1) == Some(&label)
    }

    /// A label that two nodes share.
    pub fn repeated(&self) -> Option<i64> {
        let Self::Listed { sorted, .. } = self else { return None };
        sorted.windows(2).rfind(|pair| pair[0] == pair[1]).map(|pair| pair[0])
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Starters {
    All,
    Listed(Vec<(NodeName, Tick)>),
    /// This many, drawn from the seed; never the deposed leader.
    Random(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deposed {
    Nobody,
    Best,
    Node(NodeName),
}

/// Each message takes from `min` to `max` ticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Delay {
    pub min: u32,
    pub max: u32,
}

impl Delay {
    pub const UNIT: Self = Self { min: 1, max: 1 };
}

impl Config {
    /// The number of nodes.
    pub fn nodes(&self) -> u32 {
        self.topology.nodes()
    }

    /// The number of nodes, for formulas.
    pub fn n(&self) -> f64 {
        self.nodes().into()
    }

    /// Nothing fails, no label repeats, and one election runs to its end, as every formula supposes.
    pub fn is_sound(&self) -> bool {
        self.is_faultless()
            && self.labels.repeated().is_none()
            && self.elections.is_empty()
            && self.until == NEVER
    }

    /// No link or node fails, and no message is dropped or duplicated.
    pub fn is_faultless(&self) -> bool {
        self.faults.is_empty()
            && self.random_faults == 0
            && self.loss == 0
            && !self.duplicates()
            && self.schedule.messages.iter().all(|entry| entry.1.is_some())
    }

    /// Whether a node that allows for the largest delay may still wait in vain.
    pub fn may_miss_an_answer(&self) -> bool {
        !self.is_faultless() || !self.slow.is_empty() || !self.schedule.is_empty()
    }

    /// Whether some message may arrive twice.
    pub fn duplicates(&self) -> bool {
        self.duplication > 0 || !self.schedule.copies.is_empty()
    }

    /// Whether some node crashes and comes back.
    pub fn has_recoveries(&self) -> bool {
        self.faults.iter().any(|fault| fault.target.ends().is_none() && fault.until != NEVER)
    }

    /// The same, but with a node that crashes and comes back.
    pub(crate) fn with_a_restart(&self) -> Self {
        let mut config = self.clone();
        config.faults.push(Fault { target: Target::Node(NodeName::Place(0)), from: 1, until: 2 });
        config
    }

    /// How many nodes no listed fault ever brings down.
    pub fn never_crashed(&self) -> u32 {
        let mut crashed = Vec::from_iter(self.faults.iter().map(|fault| fault.target));
        crashed.retain(|target| target.ends().is_none());
        crashed.sort_unstable();
        crashed.dedup();
        self.nodes().saturating_sub(crashed.len() as u32)
    }

    /// The tick of the last fault, repair, wake-up or scheduled event.
    pub fn last_planned_tick(&self) -> Tick {
        self.planned_ticks().max().unwrap_or(0)
    }

    /// The tick of each of those, in no order.
    pub(crate) fn planned_ticks(&self) -> impl Iterator<Item = Tick> {
        let faults = self.faults.iter().flat_map(|fault| [fault.from, fault.until]);
        let starters =
            if let Starters::Listed(starters) = &self.starters { &starters[..] } else { &[] };
        let wakes = starters.iter().chain(&self.elections).map(|wake| wake.1);
        let Schedule { messages, timers, copies } = &self.schedule;
        let scheduled = timers
            .iter()
            .chain(copies)
            .map(|entry| entry.1)
            .chain(messages.iter().filter_map(|entry| entry.1));
        let random_wake = Some(Tick::from(self.random_wakes.1)).filter(|&tick| tick > 0);
        let wakes = wakes.chain(random_wake);
        faults.chain(wakes).chain(scheduled).filter(|&tick| tick != NEVER)
    }

    /// Sound, and everyone starts at once.
    pub fn is_textbook(&self) -> bool {
        self.is_sound() && self.everyone_starts()
    }

    /// Whether the seed picks starters, faults or the numbers of ports.
    pub fn draws_starters_or_faults(&self) -> bool {
        matches!(self.starters, Starters::Random(_))
            || self.random_faults > 0
            || self.scrambles_ports
    }

    /// Whether one message may take longer than another.
    pub fn delays_vary(&self) -> bool {
        self.delay.min != self.delay.max || !self.schedule.is_empty() || !self.slow.is_empty()
    }

    /// One node starts, at tick 0, and all the others sleep.
    pub fn one_starts(&self) -> bool {
        match &self.starters {
            Starters::Listed(starters) => matches!(starters[..], [(_, 0)]),
            starters => *starters == Starters::Random(1) && self.random_wakes == (0, 0),
        }
    }

    /// Every node wakes at tick 0.
    pub fn everyone_starts(&self) -> bool {
        self.starters == Starters::All
    }

    /// Every message takes one tick.
    pub fn is_lockstep(&self) -> bool {
        self.delay == Delay::UNIT && !self.delays_vary()
    }

    /// The label that a node sees for the `place`th smallest value, from 1.
    pub(crate) fn label_at(&self, place: u32) -> Label {
        Label(if self.elect_min { self.nodes() + 1 - place } else { place })
    }

    /// The label that the user knows by this number, if a node has it.
    pub fn label_of(&self, value: i64) -> Option<Label> {
        let place = match &self.labels {
            Labels::Listed { sorted, .. } => {
                let place = sorted.partition_point(|&other| other <= value);
                (sorted.get(place.wrapping_sub(1)) == Some(&value)).then_some(place as u32)
            }
            _ => u32::try_from(value).ok().filter(|place| (1..=self.nodes()).contains(place)),
        };
        place.map(|place| self.label_at(place))
    }

    /// The number that the user knows `label` by.
    pub fn value(&self, label: Label) -> i64 {
        let place = self.label_at(label.0).0;
        match &self.labels {
            Labels::Listed { sorted, .. } => sorted[place as usize - 1],
            _ => place.into(),
        }
    }
}
