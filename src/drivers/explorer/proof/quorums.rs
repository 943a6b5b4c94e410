//! The usual argument that two majorities meet, found by looking at one node at a time. So it
//! reaches larger networks than a search of all the nodes together.
//!
//! Each node is given every message that any node can ever send it, which yields a graph of its
//! states. That graph says what a node must have received to win a term, and which two messages it
//! never sends in the same run. A term has one winner if any two ways to win it, by different
//! nodes, need two such messages. A node's own win counts as a message that it sends.

use super::bit_set::BitSet;
use super::{all_start_first, own_inputs, returns};
use crate::drivers::explorer::model::moves::Model;
use crate::drivers::explorer::model::state::{ItemId, ItemKind};
use crate::drivers::explorer::model::transition_cache::{Effect, ReactionId};
use crate::engine::transitions::StateId;
use crate::engine::{NodeId, TermWon};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

#[derive(Clone, Default)]
struct Node {
    states: Vec<StateId>,
    arrivals: Vec<ItemId>,
    /// Its messages and its wins.
    outputs: BitSet,
}

/// What is known of the ways to one state of a node.
#[derive(Default)]
struct Past {
    /// All that the node may have sent on any of them.
    sent: Option<BitSet>,
    /// `sent` has grown since it was last passed on.
    has_grown: bool,
    /// It has received at least one of these sets of messages. Those that exclude nothing are left out.
    received: Vec<BitSet>,
}

pub struct QuorumProof {
    /// Its own, as its nodes get into states that no run has.
    model: Model,
    nodes: Vec<Node>,
    reached: BitSet,
    pasts: FxHashMap<StateId, Past>,
    /// By output: those that may be sent before it, or with it.
    earlier: FxHashMap<ItemId, BitSet>,
    /// By output: those that are never sent in the same run.
    excluded: FxHashMap<ItemId, BitSet>,
    /// Each way to win, with all that it needs.
    wins: Vec<(TermWon, BitSet)>,
    /// The work that is left. Each list is begun once those above it are empty.
    to_try: Vec<(StateId, ItemId)>,
    to_pass_on_sent: VecDeque<StateId>,
    to_pass_on_received: VecDeque<(StateId, BitSet)>,
    sets_kept: usize,
}

impl QuorumProof {
    pub fn new(model: Model) -> Self {
        let initial = model.cache.initial.clone();
        let mut proof = Self {
            nodes: vec![Node::default(); initial.len()],
            model,
            reached: BitSet::default(),
            pasts: FxHashMap::default(),
            earlier: FxHashMap::default(),
            excluded: FxHashMap::default(),
            wins: Vec::new(),
            to_try: Vec::new(),
            to_pass_on_sent: VecDeque::new(),
            to_pass_on_received: VecDeque::new(),
            sets_kept: 0,
        };
        for (node, &state) in (0..).zip(&initial) {
            proof.add_sent(state, &BitSet::default());
            proof.add_received(state, &BitSet::default(), &mut 0);
            if all_start_first(&proof.model) {
                proof.to_try.push((state, proof.model.cache.items.id(node, ItemKind::Start)));
            } else {
                proof.reach(node, state);
            }
        }
        proof
    }

    /// The states of single nodes.
    pub fn states(&self) -> u64 {
        self.reached.len().into()
    }

    pub fn bytes(&self) -> usize {
        let sets = 2 * self.sets_kept + self.pasts.len() + self.wins.len();
        let each = 2 * size_of::<BitSet>() + self.model.cache.items.len() / 8;
        self.model.cache.bytes() + 8 * self.to_try.capacity() + sets * each
    }

    /// Does one piece of work. At the end, says whether safety is proved.
    pub fn step(&mut self, work: &mut u64) -> Option<bool> {
        *work += 1;
        let may_hold = if let Some((state, input)) = self.to_try.pop() {
            self.try_input(state, input, work)
        } else if let Some(state) = self.to_pass_on_sent.pop_front() {
            self.pass_on_sent(state, work);
            true
        } else if let Some((state, received)) = self.to_pass_on_received.pop_front() {
            self.pass_on_received(state, &received, work);
            true
        } else if let Some((win, needed)) = self.wins.pop() {
            self.excludes_rivals(win, &needed, work)
        } else {
            return Some(true);
        };
        (!may_hold).then_some(false)
    }

    fn reach(&mut self, node: NodeId, state: StateId) {
        if self.reached.add(state) {
            let may_restart = self.model.options.restarts + returns(&self.model) > 0;
            let own = own_inputs(&mut self.model, node, state, may_restart);
            let Node { states, arrivals, .. } = &mut self.nodes[node as usize];
            self.to_try.extend(own.chain(arrivals.iter().copied()).map(|input| (state, input)));
            states.push(state);
        }
    }

    /// Adds to a node's graph. Says whether the proof can still succeed.
    fn try_input(&mut self, state: StateId, input: ItemId, work: &mut u64) -> bool {
        let node = self.model.cache.items[input].node;
        let reaction = self.model.cache.to(state, input);
        *work += 4 + std::mem::take(&mut self.model.cache.work);
        for toss in 0..self.model.cache[reaction].effects.len() {
            let cache = &self.model.cache;
            let effect = &cache[reaction].effects[toss];
            if self.model.is_past_last_term(effect.state) {
                continue;
            }
            let after = cache.local(effect.state);
            if after.failed || after.leads && after.term.is_none() {
                return false;
            }
            if let Some(won) = effect.won {
                self.nodes[node as usize].outputs.add(won);
            }
            for &message in &effect.sent {
                if self.nodes[node as usize].outputs.add(message) {
                    let receiver = &mut self.nodes[cache.items[message].node as usize];
                    receiver.arrivals.push(message);
                    self.to_try.extend(receiver.states.iter().map(|&state| (state, message)));
                }
            }
            self.reach(node, effect.state);
        }
        !self.model.cache.overflowed
    }

    /// Each step from a state, with the toss.
    fn steps(&self, state: StateId) -> Vec<(ReactionId, usize)> {
        let cache = &self.model.cache;
        let mut steps = Vec::new();
        for &reaction in &cache.local(state).reactions {
            for (toss, effect) in cache[reaction].effects.iter().enumerate() {
                if !self.model.is_past_last_term(effect.state) {
                    steps.push((reaction, toss));
                }
            }
        }
        steps
    }

    fn add_sent(&mut self, state: StateId, more: &BitSet) {
        let past = self.pasts.entry(state).or_default();
        if past.sent.as_ref().is_none_or(|known| !more.is_within(known)) {
            past.sent.get_or_insert_default().add_all(more);
            if !std::mem::replace(&mut past.has_grown, true) {
                self.to_pass_on_sent.push_back(state);
            }
        }
    }

    fn pass_on_sent(&mut self, state: StateId, work: &mut u64) {
        let past = self.pasts.entry(state).or_default();
        past.has_grown = false;
        let before = past.sent.clone().unwrap_or_default();
        for (reaction, toss) in self.steps(state) {
            *work += 1;
            let effect = &self.model.cache[reaction].effects[toss];
            let outputs = || effect.sent.iter().copied().chain(effect.won);
            let mut sent = before.clone();
            outputs().for_each(|output| _ = sent.add(output));
            outputs().for_each(|output| self.earlier.entry(output).or_default().add_all(&sent));
            self.add_sent(effect.state, &sent);
        }
    }

    fn add_received(&mut self, state: StateId, received: &BitSet, work: &mut u64) {
        let known = &mut self.pasts.entry(state).or_default().received;
        *work += known.len() as u64 / 16;
        if !known.iter().any(|fewer| fewer.is_within(received)) {
            known.retain(|more| !received.is_within(more));
            known.push(received.clone());
            self.sets_kept += 1;
            self.to_pass_on_received.push_back((state, received.clone()));
        }
    }

    fn pass_on_received(&mut self, state: StateId, received: &BitSet, work: &mut u64) {
        // A smaller set may have taken its place.
        if !self.pasts[&state].received.contains(received) {
            return;
        }
        for (reaction, toss) in self.steps(state) {
            *work += 1;
            let input = self.model.cache[reaction].input;
            let Effect { state: after, won, .. } = self.model.cache[reaction].effects[toss];
            if after == state {
                continue;
            }
            let mut needed = received.clone();
            let is_message = matches!(self.model.cache.items[input].kind, ItemKind::Message { .. });
            if is_message && self.excluded_by(input, work).len() > 0 {
                needed.add(input);
            }
            self.add_received(after, &needed, work);
            if let Some(won) = won {
                needed.add(won);
                self.wins.extend(self.model.win(won).map(|win| (win, needed)));
            }
        }
    }

    fn excluded_by(&mut self, output: ItemId, work: &mut u64) -> &BitSet {
        self.excluded.entry(output).or_insert_with(|| {
            let may_follow = |late: ItemId, early: ItemId| self.earlier[&late].has(early);
            let outputs = &self.nodes[self.model.ends(output).0 as usize].outputs;
            *work += u64::from(outputs.len()) / 4;
            let mut excluded = BitSet::default();
            for other in outputs.iter() {
                if !may_follow(output, other) && !may_follow(other, output) {
                    excluded.add(other);
                }
            }
            excluded
        })
    }

    /// Whether each of the remaining ways for another node to win this term needs something that
    /// is never sent in the same run as something in `needed`.
    fn excludes_rivals(&mut self, win: TermWon, needed: &BitSet, work: &mut u64) -> bool {
        let mut excluded = BitSet::default();
        needed.iter().for_each(|item| excluded.add_all(self.excluded_by(item, work)));
        *work += self.wins.len() as u64 / 16;
        let mut rivals = self.wins.iter().filter(|rival| rival.0.clashes_with(win));
        rivals.all(|(_, theirs)| theirs.meets(&excluded))
    }
}
