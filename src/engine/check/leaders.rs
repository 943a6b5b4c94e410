//! Who leads, followed from outside the nodes as the run goes.

use crate::engine::ids::{NodeId, Tick};
use crate::engine::spec::properties::Guarantee;
use rustc_hash::FxHashMap;

/// Too many leaders at once, or in one term.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clash {
    pub tick: Tick,
    pub term: Option<u64>,
    pub leaders: Vec<NodeId>,
}

#[derive(Debug, Clone, Default)]
pub struct Leadership {
    /// In no particular order. Crashed nodes are left out.
    pub leaders: Vec<NodeId>,
    /// The first one.
    pub clash: Option<Clash>,
    /// The nodes that woke by themselves; empty if everyone starts.
    pub started: Vec<NodeId>,
    /// When the first leader was elected.
    pub first_elected: Option<Tick>,
    /// The node that was elected in each term.
    terms: FxHashMap<u64, NodeId>,
    allowed: usize,
    /// Where each leader lies in `leaders`, and whether it has a term.
    places: FxHashMap<NodeId, (u32, bool)>,
    without_term: usize,
}

impl Leadership {
    pub fn reset(&mut self, guarantee: Guarantee) {
        self.leaders.clear();
        self.started.clear();
        self.terms.clear();
        self.places.clear();
        (self.clash, self.first_elected, self.without_term) = (None, None, 0);
        self.allowed = if guarantee.exclusive { guarantee.leaders as usize } else { usize::MAX };
    }

    /// Whether some node has won this term.
    pub fn was_won(&self, term: u64) -> bool {
        self.terms.contains_key(&term)
    }

    /// Notes whether a node leads now, and in which term.
    pub(in crate::engine) fn set(
        &mut self,
        node: NodeId,
        leads: bool,
        term: Option<u64>,
        now: Tick,
    ) {
        if let Some((at, had_term)) = self.places.remove(&node) {
            self.leaders.swap_remove(at as usize);
            self.without_term -= usize::from(!had_term);
            if let Some(moved) = self.leaders.get(at as usize) {
                self.places.entry(*moved).and_modify(|place| place.0 = at);
            }
        }
        if !leads {
            return;
        }
        self.places.insert(node, (self.leaders.len() as u32, term.is_some()));
        self.leaders.push(node);
        self.without_term += usize::from(term.is_none());
        self.first_elected.get_or_insert(now);
        let first = term.map_or(node, |term| *self.terms.entry(term).or_insert(node));
        if first != node {
            self.clash.get_or_insert(Clash { tick: now, term, leaders: vec![first, node] });
        }
    }

    /// Leaders of different terms may overlap. A leader without a term may not.
    pub(in crate::engine) fn check(&mut self, now: Tick) {
        if self.without_term > 0 && self.leaders.len() > self.allowed && self.clash.is_none() {
            self.clash = Some(Clash { tick: now, term: None, leaders: self.leaders.clone() });
        }
    }
}
