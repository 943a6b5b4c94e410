//! Persistent sets (Godefroid 1996) for nodes without timers on reliable FIFO links, worked out
//! from what each state of a node is known to receive.
//!
//! Some deliveries are held back, and the rest of the network is walked ahead through all that it
//! is known to do. If whatever can reach a node meanwhile commutes with what is held there, only
//! the held deliveries need be tried. The messages are `Numbered`, or the walk would deliver each
//! again and again, and find conflicts that no run has.
//!
//! The search is repeated until a whole pass has learned nothing. Then every step of every run is
//! known, by induction from the last states back, as numbering leaves no cycles. A run that avoids
//! the held deliveries could also follow one of them, so the walk finds its steps in the state
//! after that one, and they become known. Any other run is a reordering of one that begins with a
//! held delivery.

mod walk;

use crate::drivers::explorer::model::moves::Model;
use crate::drivers::explorer::model::state::{ItemId, ItemKind, State};
use crate::drivers::explorer::model::transition_cache::{ReactionId, TransitionCache};
use crate::engine::NodeId;
use crate::engine::transitions::StateId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use walk::Walk;

/// After this much work on one state, all its moves are tried.
const MOST_WORK: u64 = 20_000;

#[derive(Default)]
pub struct Lookahead {
    /// By state of a node: its reactions to the messages that it is known to receive.
    known: Vec<Vec<ReactionId>>,
    /// Something has become known during this pass of the search.
    pub has_learned: bool,
    /// By a reaction and another message: whether the two commute.
    commuting: FxHashMap<(ReactionId, ItemId), bool>,
    walk: Walk,
    /// The reactions that the walk has met at nodes where something is held.
    met: Vec<ReactionId>,
}

impl Lookahead {
    pub fn covers(model: &Model) -> bool {
        let conditions = model.conditions;
        model.options.reduce
            && model.setup.fifo
            && !(model.has_timers || model.is_timed || model.has_faults)
            && !(conditions.duplicates || conditions.goes_on)
    }

    /// Keeps only as many of `moves` as are enough.
    pub fn reduce(&mut self, cache: &mut TransitionCache, state: &State, moves: &mut Vec<ItemId>) {
        let only_messages_remain = cache.items.of(state).all(|item| {
            matches!(item.kind, ItemKind::Message { .. } | ItemKind::Started | ItemKind::Won(_))
        });
        if !only_messages_remain {
            return;
        }
        if let Some(held) = self.persistent_set(cache, state, moves) {
            *moves = held;
            for at in 0..self.met.len() {
                self.learn(cache, self.met[at]);
            }
        }
        for &message in &*moves {
            let reaction = cache.to(state.nodes[cache.items[message].node as usize], message);
            self.learn(cache, reaction);
        }
    }

    /// Grows a set from each move, all at the same pace, until nothing disturbs one of them.
    fn persistent_set(
        &mut self,
        cache: &mut TransitionCache,
        state: &State,
        moves: &[ItemId],
    ) -> Option<Vec<ItemId>> {
        let last_work = cache.work + MOST_WORK;
        let mut sets: Vec<_> = moves.iter().map(|&seed| vec![seed]).collect();
        for _ in 1..moves.len() {
            for held in &mut sets {
                let Some(disturber) = self.disturber(cache, state, held) else {
                    return Some(std::mem::take(held));
                };
                if cache.work > last_work {
                    return None;
                }
                held.insert(held.partition_point(|&other| other < disturber), disturber);
            }
            sets.sort();
            sets.dedup();
        }
        None
    }

    /// A move that leads to a message which does not commute with one of `held`.
    fn disturber(
        &mut self,
        cache: &mut TransitionCache,
        state: &State,
        held: &[ItemId],
    ) -> Option<ItemId> {
        self.walk.clear();
        self.met.clear();
        cache.work += (state.nodes.len() + state.items.len()) as u64 / 8;
        for queue in state.items.chunk_by(|&a, &b| cache.items.queues_behind(b, a)) {
            if !held.contains(&queue[0]) {
                queue.iter().for_each(|&message| self.walk.send(message, queue[0]));
            }
        }
        // Most conflicts show at the node itself, so it goes first.
        for &message in held {
            let node = cache.items[message].node;
            self.reach(cache, node, state.nodes[node as usize], held);
        }
        for (node, &own) in (0..).zip(&state.nodes) {
            self.reach(cache, node, own, held);
        }
        while let Some(reaction) = self.walk.next_step() {
            cache.work += 1;
            let input = cache[reaction].input;
            let node = cache.items[input].node;
            let cause = self.walk.cause(input);
            for &message in held {
                if cache.items[message].node == node {
                    if !self.commute(cache, reaction, message) {
                        return Some(cause);
                    }
                    self.met.push(reaction);
                }
            }
            for toss in 0..cache[reaction].effects.len() {
                let effect = &cache[reaction].effects[toss];
                effect.sent.iter().for_each(|&message| self.walk.send(message, cause));
                let after = effect.state;
                self.reach(cache, node, after, held);
            }
        }
        None
    }

    /// Lets the walk go on from one state of a node.
    fn reach(&mut self, cache: &mut TransitionCache, node: NodeId, own: StateId, held: &[ItemId]) {
        if !self.walk.visit(own) {
            return;
        }
        let mut after_held = None;
        for &message in held {
            if cache.items[message].node == node {
                let reaction = cache.to(own, message);
                self.met.push(reaction);
                after_held = Some(cache[reaction].effects[0].state);
            }
        }
        for &reaction in self.known.get(after_held.unwrap_or(own) as usize).into_iter().flatten() {
            let input = cache[reaction].input;
            if after_held.is_none() {
                self.walk.expect(input, reaction);
            } else if !held.iter().any(|&message| cache.items.queues_behind(input, message)) {
                self.walk.expect(input, cache.to(own, input));
            }
        }
    }

    /// Whether it makes no difference if `message` comes just before `reaction` or just after.
    fn commute(
        &mut self,
        cache: &mut TransitionCache,
        reaction: ReactionId,
        message: ItemId,
    ) -> bool {
        *self.commuting.entry((reaction, message)).or_insert_with(|| {
            let own = cache[reaction].state;
            let other = cache[reaction].input;
            let one_way = in_order(cache, own, [message, other]);
            one_way.is_some() && one_way == in_order(cache, own, [other, message])
        })
    }

    fn learn(&mut self, cache: &TransitionCache, reaction: ReactionId) {
        let own = cache[reaction].state as usize;
        if self.known.len() <= own {
            self.known.resize(own + 1, Vec::new());
        }
        if !self.known[own].contains(&reaction) {
            self.known[own].push(reaction);
            self.has_learned = true;
        }
    }

    pub fn bytes(&self) -> usize {
        128 * self.known.len() + 32 * self.commuting.len()
    }
}

/// The state after two messages, and what they add to each queue. `None` if a coin is tossed.
fn in_order(
    cache: &mut TransitionCache,
    mut own: StateId,
    messages: [ItemId; 2],
) -> Option<(StateId, SmallVec<[ItemId; 16]>)> {
    let mut added = SmallVec::new();
    for message in messages {
        let reaction = cache.to(own, message);
        let [effect] = &cache[reaction].effects[..] else { return None };
        added.extend(effect.sent.iter().copied().chain(effect.won));
        own = effect.state;
    }
    added.sort_by_key(|&item| cache.items.rank(item));
    Some((own, added))
}
