//! Who leads, followed from outside the nodes as the run goes.

use super::safety::{LeaderCount, TermWon};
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

/// A node has begun to lead, or to lead in a new term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Win {
    pub tick: Tick,
    pub node: NodeId,
}

/// What is kept about a node while it leads.
#[derive(Debug, Clone, Copy)]
struct Entry {
    /// Where it lies in `Leadership::leaders`.
    index: u32,
    term: Option<u64>,
}

#[derive(Debug, Clone)]
pub struct Leadership {
    /// In no particular order. Crashed nodes are left out.
    pub leaders: Vec<NodeId>,
    /// The first clash of the run.
    pub clash: Option<Clash>,
    /// The nodes that woke by themselves; empty if everyone starts.
    pub started: Vec<NodeId>,
    /// When the first leader was elected, and the latest.
    pub first_elected: Option<Tick>,
    pub last_elected: Option<Tick>,
    /// When a leader last stepped down or crashed.
    pub last_deposed: Option<Tick>,
    /// Every win, in order. They are kept only where a leader needs a majority.
    pub wins: Vec<Win>,
    /// The first node that was elected in each term.
    terms: FxHashMap<u64, NodeId>,
    entries: FxHashMap<NodeId, Entry>,
    count: LeaderCount,
    guarantee: Guarantee,
}

impl Default for Leadership {
    fn default() -> Self {
        Self {
            leaders: Vec::new(),
            clash: None,
            started: Vec::new(),
            first_elected: None,
            last_elected: None,
            last_deposed: None,
            wins: Vec::new(),
            terms: FxHashMap::default(),
            entries: FxHashMap::default(),
            count: LeaderCount::default(),
            guarantee: Guarantee::BEST,
        }
    }
}

impl Leadership {
    /// Starts afresh, in the same memory.
    pub fn reset(&mut self, guarantee: Guarantee) {
        self.leaders.clear();
        self.started.clear();
        self.wins.clear();
        self.terms.clear();
        self.entries.clear();
        self.clash = None;
        self.first_elected = None;
        self.last_elected = None;
        self.last_deposed = None;
        self.count = LeaderCount::default();
        self.guarantee = guarantee;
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
        if let Some(entry) = self.entries.remove(&node) {
            self.leaders.swap_remove(entry.index as usize);
            self.count.remove(entry.term);
            self.last_deposed = Some(now);
            if let Some(moved) = self.leaders.get(entry.index as usize) {
                self.entries.entry(*moved).and_modify(|moved| moved.index = entry.index);
            }
        }
        if leads {
            self.add(node, term, now);
        }
    }

    fn add(&mut self, node: NodeId, term: Option<u64>, now: Tick) {
        self.entries.insert(node, Entry { index: self.leaders.len() as u32, term });
        self.leaders.push(node);
        self.count.add(term);
        self.first_elected.get_or_insert(now);
        self.last_elected = Some(now);
        if self.guarantee.majority {
            self.wins.push(Win { tick: now, node });
        }
        let Some(term) = term else { return };
        let first = TermWon { term, node: *self.terms.entry(term).or_insert(node) };
        if first.clashes_with(TermWon { term, node }) && self.clash.is_none() {
            self.clash =
                Some(Clash { tick: now, term: Some(term), leaders: vec![first.node, node] });
        }
    }

    /// Looks for too many leaders at once.
    pub(in crate::engine) fn check(&mut self, now: Tick) {
        if self.count.is_too_many(self.guarantee) && self.clash.is_none() {
            self.clash = Some(Clash { tick: now, term: None, leaders: self.leaders.clone() });
        }
    }
}
