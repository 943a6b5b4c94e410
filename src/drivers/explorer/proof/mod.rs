//! Proves safety for an election that never falls silent, whose messages pile up without end.
//!
//! Both proofs are about a network that is worse than any real one: a message that has been sent
//! can arrive at any later moment, any number of times, and any running timer can expire. What is
//! safe there is safe with any delays, losses and duplicates.
//!
//! A failure there may need a duplicate that the scenario does not allow, so it proves nothing.
//! The ordinary search then looks for a real one.

mod bit_set;
mod histories;
mod quorums;

pub use histories::SafetyProof;
pub use quorums::QuorumProof;

use super::model::moves::{Model, Moves};
use super::model::state::{ItemId, ItemKind};
use super::model::successors::Successors;
use crate::engine::transitions::StateId;
use crate::engine::{NEVER, NodeId};

/// Plays a run in which nothing is lost, and nothing else happens while a message can arrive.
pub fn calm_run_elects(model: &mut Model, work: &mut u64) -> bool {
    const MOST_STEPS: usize = 1000;
    let mut state = model.first_state();
    let mut moves = Moves::default();
    let mut successors = Successors::default();
    for _ in 0..MOST_STEPS {
        model.list_moves(&state, &mut moves);
        let items = &model.cache.items;
        moves.items.sort_by_key(|&id| !matches!(items[id].kind, ItemKind::Message { .. }));
        let before = state.clone();
        successors.each(model, &before, &moves.items, &mut |_, first| {
            state.clone_from(first.state);
            false
        });
        *work += 1 + state.items.len() as u64 / 4 + std::mem::take(&mut model.cache.work);
    }
    model.has_seen_a_leader()
}

/// The scenario's own crashes that end.
fn returns(model: &Model) -> u32 {
    model.instance.faults.crashes().filter(|crash| crash.1.until != NEVER).count() as u32
}

/// A node that crashes before its turn and comes back starts late. One that stays down is like one
/// that has started, and whose messages never arrive.
fn all_start_first(model: &Model) -> bool {
    !model.staggered && returns(model) == 0
}

/// The wake-up, time-outs and restart that may come next at a node that has had its turn to start.
fn own_inputs(
    model: &mut Model,
    node: NodeId,
    state: StateId,
    may_restart: bool,
) -> impl Iterator<Item = ItemId> {
    let cache = &mut model.cache;
    let wake = cache.local(state).can_start.then_some(ItemKind::Wake);
    let restart = may_restart.then_some(ItemKind::Recovery(0));
    let timers = cache.transitions.running(state).iter().map(|&timer| ItemKind::Timer(timer));
    let items = &mut cache.items;
    timers.chain(wake).chain(restart).map(move |kind| items.id(node, kind))
}
