//! The tosses and the times that a scenario fixes.

use crate::engine::ids::{NodeId, Tick};
use crate::engine::network::ports::TwoWayRing;

/// Tosses that the scenario fixes. The seed decides the rest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Coins {
    /// The first tosses of the run, in order.
    InOrder(Vec<u32>),
    /// Whether each node picks its clockwise port.
    Clockwise(Vec<bool>),
}

/// An adversary's changes to the run. Messages and timers are numbered from 1 as they are sent
/// or set, and the lists are in that order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schedule {
    /// When a message arrives; `None` drops it.
    pub messages: Vec<(u64, Option<Tick>)>,
    pub timers: Vec<(u64, Tick)>,
    /// When a further copy of a message arrives.
    pub copies: Vec<(u64, Tick)>,
}

impl Schedule {
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty() && self.timers.is_empty() && self.copies.is_empty()
    }
}

impl Coins {
    /// The outcome of the run's `toss`th toss, made by `node`, if the scenario fixes it.
    #[inline]
    pub fn fixed(&self, toss: usize, node: NodeId) -> Option<u32> {
        match self {
            Self::InOrder(outcomes) => outcomes.get(toss).copied(),
            Self::Clockwise(clockwise) => {
                Some(TwoWayRing::clockwise(node) ^ u32::from(!clockwise[node as usize]))
            }
        }
    }
}
