//! Proves safety for an election that never falls silent, whose messages pile up without end.
//!
//! It searches a network that is worse than any real one: a message that has been sent can arrive
//! at any later moment, any number of times, and any running timer can expire. What is safe there
//! is safe with any delays, losses and duplicates. A state is then just the nodes and the set of
//! messages sent so far, and that set only grows, which gives two shortcuts:
//!
//! - An input that leaves its node as it was only adds messages, so it is applied at once.
//! - A state is skipped if one with the same nodes and more messages has been seen.
//!
//! A failure here may need a duplicate that the scenario does not allow, so it proves nothing.
//! The ordinary search then looks for a real one.

use crate::drivers::explorer::model::moves::Model;
use crate::drivers::explorer::model::state::{ItemId, ItemKind};
use crate::engine::transitions::StateId;
use crate::engine::{NEVER, NodeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Messages sent and terms won, as bits by item. It never ends in a zero word.
#[derive(Clone, Default, PartialEq, Eq)]
struct History {
    bits: SmallVec<[u64; 4]>,
    count: u32,
}

impl History {
    fn has(&self, item: ItemId) -> bool {
        self.bits.get(item as usize / 64).is_some_and(|word| word >> (item % 64) & 1 == 1)
    }

    /// Says whether the item is new.
    fn add(&mut self, item: ItemId) -> bool {
        let is_new = !self.has(item);
        self.bits.resize(self.bits.len().max(item as usize / 64 + 1), 0);
        self.bits[item as usize / 64] |= 1 << (item % 64);
        self.count += u32::from(is_new);
        is_new
    }

    fn is_within(&self, other: &Self) -> bool {
        self.count <= other.count
            && self.bits.len() <= other.bits.len()
            && self.bits.iter().zip(&other.bits).all(|(a, b)| a & !b == 0)
    }

    fn items(&self) -> impl Iterator<Item = ItemId> {
        let of_word = |(at, &word): (ItemId, &u64)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * at + rest.trailing_zeros())
        };
        (0..).zip(&self.bits).flat_map(of_word)
    }
}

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
        let crashes = model.instance.faults.crashes();
        let returns = crashes.filter(|crash| crash.1.until != NEVER).count() as u32;
        // A node that crashes before its turn and comes back starts late. One that stays down is
        // like one that has started, and whose messages never arrive.
        let nodes = Nodes {
            states: model.cache.initial[..].into(),
            unstarted: if model.staggered || returns > 0 { 0 } else { model.setup.nodes() },
            restarts_left: model.options.restarts + returns,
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
        inputs.extend(
            history.items().filter(|&item| nodes.unstarted == 0 && is_message(model, item)),
        );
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
            let wins = || history.items().filter_map(|item| model.win(item));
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
    let cache = &mut model.cache;
    if nodes.unstarted > 0 {
        return vec![cache.items.id(count - nodes.unstarted, ItemKind::Start)];
    }
    let mut inputs = Vec::new();
    for (node, &state) in (0..).zip(&nodes.states) {
        let timers = cache.transitions.running(state).iter().map(|&timer| ItemKind::Timer(timer));
        let wake = cache.local(state).can_start.then_some(ItemKind::Wake);
        let restart = (nodes.restarts_left > 0).then_some(ItemKind::Recovery(0));
        inputs.extend(timers.chain(wake).chain(restart).map(|kind| cache.items.id(node, kind)));
    }
    inputs
}
