//! The rule about how many may lead. The simulator, the search and the safety proof all ask here.

use crate::engine::ids::NodeId;
use crate::engine::spec::properties::Guarantee;

/// The nodes that lead at one moment. Those that are down do not count.
#[derive(Debug, Clone, Copy, Default)]
pub struct LeaderCount {
    all: usize,
    without_term: usize,
}

impl LeaderCount {
    pub fn add(&mut self, term: Option<u64>) {
        self.all += 1;
        self.without_term += usize::from(term.is_none());
    }

    pub fn remove(&mut self, term: Option<u64>) {
        self.all -= 1;
        self.without_term -= usize::from(term.is_none());
    }

    /// Leaders of different terms may overlap. A leader without a term may not.
    pub fn is_too_many(self, guarantee: Guarantee) -> bool {
        guarantee.exclusive && self.without_term > 0 && self.all > guarantee.leaders as usize
    }
}

impl FromIterator<Option<u64>> for LeaderCount {
    fn from_iter<Terms: IntoIterator<Item = Option<u64>>>(terms: Terms) -> Self {
        let mut count = Self::default();
        terms.into_iter().for_each(|term| count.add(term));
        count
    }
}

/// A node has won a term. That stays so after it has crashed or stepped down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TermWon {
    pub term: u64,
    pub node: NodeId,
}

impl TermWon {
    /// No term may have two winners.
    pub fn clashes_with(self, other: Self) -> bool {
        self.term == other.term && self.node != other.node
    }
}
