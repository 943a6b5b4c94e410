//! A search of all the nodes together. A state is just the nodes and the set of messages sent so
//! far, and that set only grows, which gives two shortcuts:
//!
//! - An input that leaves its node as it was only adds messages, so it is applied at once.
//! - A state is skipped if one with the same nodes and more messages has been seen.

use super::bit_set::BitSet;
use super::{all_start_first, own_inputs, returns};
use crate::drivers::explorer::model::moves::Model;
use crate::drivers::explorer::model::state::{ItemId, ItemKind};
use crate::engine::NodeId;
use crate::engine::transitions::StateId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The messages sent and the terms won.
type History = BitSet;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Nodes {
    states: SmallVec<[StateId; 6]>,
    /// Where everyone starts at once: how many have yet to.
    unstarted: u32,
    restarts_left: u32,
}

pub struct SafetyProof {
    /// For each state of the nodes, the histories that no other contains.
    seen: FxHashMap<Nodes, Vec<History>>,
    to_do: Vec<(Nodes, History)>,
    pub states: u64,
}

impl SafetyProof {
    pub fn new(model: &Model) -> Self {
        let nodes = Nodes {
            states: model.cache.initial[..].into(),
            unstarted: if all_start_first(model) { model.setup.nodes() } else { 0 },
            restarts_left: model.options.restarts + returns(model),
        };
        Self { seen: FxHashMap::default(), to_do: vec![(nodes, History::default())], states: 0 }
    }

    pub fn bytes(&self) -> usize {
        let each = size_of::<(Nodes, History)>();
        each * (2 * self.seen.capacity() + self.to_do.capacity() + self.states as usize)
    }

    /// Expands one state. At the end, says whether safety is proved.
    pub fn step(&mut self, model: &mut Model, work: &mut u64) -> Option<bool> {
        let Some((nodes, mut history)) = self.to_do.pop() else { return Some(true) };
        *work += 1;
        if self.covers(&nodes, &history) {
            return None;
        }
        let mut inputs = other_inputs(model, &nodes);
        let is_message =
            |model: &Model, item| matches!(model.cache.items[item].kind, ItemKind::Message { .. });
        inputs
            .extend(history.iter().filter(|&item| nodes.unstarted == 0 && is_message(model, item)));
        let mut changes = Vec::new();
        while let Some(input) = inputs.pop() {
            let item = model.cache.items[input];
            if is_impossible(model, input) {
                continue;
            }
            let before = nodes.states[item.node as usize];
            let reaction = model.cache.to(before, input);
            *work += 1 + std::mem::take(&mut model.cache.work);
            for (toss, effect) in model.cache[reaction].effects.iter().enumerate() {
                if effect.state != before
                    || matches!(item.kind, ItemKind::Start | ItemKind::Recovery(_))
                {
                    changes.push((reaction, toss));
                } else {
                    inputs.extend(effect.sent.iter().filter(|&&sent| history.add(sent)));
                }
            }
        }
        if self.covers(&nodes, &history) {
            return None;
        }
        for (reaction, toss) in changes {
            let cache = &model.cache;
            let input = cache.items[cache[reaction].input];
            let effect = &cache[reaction].effects[toss];
            let mut next = nodes.clone();
            if model.is_past_last_term(effect.state) {
                continue;
            }
            next.states[input.node as usize] = effect.state;
            next.unstarted -= u32::from(input.kind == ItemKind::Start);
            next.restarts_left -= u32::from(matches!(input.kind, ItemKind::Recovery(_)));
            let mut longer = history.clone();
            effect.sent.iter().chain(&effect.won).for_each(|&item| _ = longer.add(item));
            let wins = || history.iter().filter_map(|item| model.win(item));
            let new_win = effect.won.and_then(|item| model.win(item));
            if cache.local(effect.state).failed
                || new_win.is_some_and(|new| wins().any(|old| old.clashes_with(new)))
                || model.are_too_many_leaders(next.states.iter().copied())
            {
                return Some(false);
            }
            if !self.covers(&next, &longer) {
                self.to_do.push((next, longer));
            }
        }
        let histories = self.seen.entry(nodes).or_default();
        histories.retain(|other| !other.is_within(&history));
        histories.push(history);
        self.states += 1;
        *work += histories.len() as u64 / 4;
        model.cache.overflowed.then_some(false)
    }

    fn covers(&self, nodes: &Nodes, history: &History) -> bool {
        self.seen.get(nodes).is_some_and(|seen| seen.iter().any(|other| history.is_within(other)))
    }
}

/// Whether a fault that lasts throughout rules an input out. Without this, the proof could see a
/// leader where no real run has one.
fn is_impossible(model: &Model, input: ItemId) -> bool {
    if !model.has_faults || model.cache.items[input].kind == ItemKind::Start {
        return false;
    }
    let (from, to) = model.ends(input);
    model.is_always_down(from) || model.is_always_down(to) || model.is_cut(from, to)
}

/// The wake-ups, time-outs and restarts that may come next.
fn other_inputs(model: &mut Model, nodes: &Nodes) -> Vec<ItemId> {
    let count = nodes.states.len() as NodeId;
    if nodes.unstarted > 0 {
        return vec![model.cache.items.id(count - nodes.unstarted, ItemKind::Start)];
    }
    let mut inputs = Vec::new();
    for (node, &state) in (0..).zip(&nodes.states) {
        inputs.extend(own_inputs(model, node, state, nodes.restarts_left > 0));
    }
    inputs
}
