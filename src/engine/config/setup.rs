//! A checked scenario as the engine needs it, without its seed.

use crate::engine::{
    Algorithm, Fault, Guarantee, Kind, Label, MAX_PARAMETERS, NodeId, Rule, Spec, Tick, Topology,
};

#[derive(Clone)]
pub struct Setup {
    pub algorithm: &'static Algorithm,
    pub topology: Topology,
    pub labels: Labels,
    pub elect_min: bool,
    pub starters: Starters,
    pub deposed: Deposed,
    pub delay: Delay,
    pub fifo: bool,
    pub faults: Vec<Fault>,
    /// Further links, drawn from the seed, that are down throughout.
    pub random_faults: u32,
    pub announce: bool,
    pub limit: u64,
    pub parameters: [u32; MAX_PARAMETERS],
    pub coins: Coins,
    pub schedule: Schedule,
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

    /// A label that two nodes share.
    pub fn repeated(&self) -> Option<i64> {
        let Self::Listed { sorted, .. } = self else { return None };
        sorted.windows(2).rfind(|pair| pair[0] == pair[1]).map(|pair| pair[0])
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Starters {
    All,
    Listed(Vec<(NodeId, Tick)>),
    /// This many, drawn from the seed; never the deposed leader.
    Random(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deposed {
    Nobody,
    Best,
    Node(NodeId),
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

/// Tosses that the scenario fixes. The seed decides the rest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Coins {
    /// The first tosses of the run, in order.
    InOrder(Vec<u32>),
    /// Whether each node picks its clockwise port.
    Clockwise(Vec<bool>),
}

/// An adversary's changes to the run. Messages and timers are numbered from 1 as they are sent
/// or set, and both lists are in that order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schedule {
    /// When a message arrives; `None` drops it.
    pub messages: Vec<(u64, Option<Tick>)>,
    pub timers: Vec<(u64, Tick)>,
}

impl Schedule {
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty() && self.timers.is_empty()
    }
}

impl Setup {
    pub fn spec(&self) -> &'static Spec {
        self.algorithm.spec
    }

    pub fn nodes(&self) -> u32 {
        self.topology.nodes()
    }

    /// The number of nodes, for formulas.
    pub fn n(&self) -> f64 {
        self.nodes().into()
    }

    pub fn guarantee(&self) -> Guarantee {
        let guarantee = (self.spec().guarantee)(self);
        Guarantee { informed: guarantee.informed || self.announce, ..guarantee }
    }

    pub fn kinds(&self) -> Vec<Kind> {
        let extra = self.announce.then_some(Kind::ANNOUNCEMENT);
        self.spec().kinds.iter().copied().chain(extra).collect()
    }

    pub fn rules(&self) -> Vec<&'static Rule> {
        let extra = if self.announce { self.algorithm.announcement_rules } else { &[] };
        [self.spec().rules, extra].concat()
    }

    /// Nothing fails and no label repeats, as every formula supposes.
    pub fn is_sound(&self) -> bool {
        self.is_faultless() && self.labels.repeated().is_none()
    }

    pub fn is_faultless(&self) -> bool {
        self.faults.is_empty()
            && self.random_faults == 0
            && self.schedule.messages.iter().all(|entry| entry.1.is_some())
    }

    /// Sound, and everyone starts at once.
    pub fn is_textbook(&self) -> bool {
        self.is_sound() && self.everyone_starts()
    }

    /// Whether the seed picks starters or faults.
    pub fn draws_starters_or_faults(&self) -> bool {
        matches!(self.starters, Starters::Random(_)) || self.random_faults > 0
    }

    /// Whether one message may take longer than another.
    pub fn delays_vary(&self) -> bool {
        self.delay.min != self.delay.max || !self.schedule.is_empty()
    }

    /// Whether messages go only clockwise round a ring.
    pub fn is_one_way(&self) -> bool {
        self.spec().direction == "clockwise"
    }

    pub fn everyone_starts(&self) -> bool {
        self.starters == Starters::All
    }

    /// Every message takes one tick.
    pub fn is_lockstep(&self) -> bool {
        self.delay == Delay::UNIT && self.schedule.is_empty()
    }

    /// The label that a node sees for the `place`th smallest value, from 1.
    pub(crate) fn label_at(&self, place: u32) -> Label {
        Label(if self.elect_min { self.nodes() + 1 - place } else { place })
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
