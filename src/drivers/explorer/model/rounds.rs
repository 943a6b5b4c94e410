//! Where time is counted. What is sent or set waits out its ticks, and time moves on only when
//! nothing is due. A message waits for the longest delay, unless the adversary has it arrive early.

use super::moves::{Model, Moves};
use super::state::{ItemId, ItemKind, State};
use crate::engine::{Tick, Timing};

impl Model {
    /// By how many ticks a message may be early.
    fn slack(&self) -> Tick {
        match self.setup.spec().timing {
            Timing::Timely => (self.setup.delay.max - self.setup.delay.min).into(),
            _ => 0,
        }
    }

    /// The most ticks until an item arrives, if it is a message that is not yet due.
    fn ticks_in_flight(&self, id: ItemId) -> Option<Tick> {
        let items = &self.cache.items;
        let ItemKind::Later(due, ticks) = items[id].kind else { return None };
        matches!(items[due].kind, ItemKind::Message { .. }).then_some(ticks)
    }

    /// The messages that could arrive in the next tick, although they need not.
    pub fn list_early_arrivals(&mut self, state: &State, moves: &mut Moves) {
        let slack = self.slack();
        // Only the first such message of a FIFO link can.
        let mut last_rank = None;
        for &id in &state.items {
            let Some(ticks @ 2..) = self.ticks_in_flight(id) else { continue };
            let items = &mut self.cache.items;
            if last_rank.replace(items.rank(id)) != Some(items.rank(id)) && ticks <= slack + 1 {
                moves.items.push(items.id(items[id].node, ItemKind::ArrivesEarly(id)));
            }
        }
    }

    pub fn arrive_early(&mut self, state: &State, message: ItemId, next: &mut State) {
        let items = &mut self.cache.items;
        let early = items.id(items[message].node, ItemKind::Later(items.when_due(message), 1));
        let at = state.items.iter().position(|&id| id == message);
        next.nodes.clone_from(&state.nodes);
        next.items.clear();
        for (place, &id) in state.items.iter().enumerate() {
            items.insert(next, if Some(place) == at { early } else { id });
        }
    }

    /// Moves on to the next tick in which anything is due, or in which a message can be made early.
    pub fn next_round(&mut self, state: &State, next: &mut State) {
        let slack = self.slack();
        let wait = |&id: &ItemId| match (self.cache.items[id].kind, self.ticks_in_flight(id)) {
            (_, Some(ticks)) if slack > 0 => Some(ticks.saturating_sub(slack + 1).max(1)),
            (ItemKind::Later(_, ticks), _) => Some(ticks),
            _ => None,
        };
        let passed = state.items.iter().filter_map(wait).min().unwrap_or(0);
        let items = &mut self.cache.items;
        next.nodes.clone_from(&state.nodes);
        next.items.clear();
        for &id in &state.items {
            let node = items[id].node;
            match items[id].kind {
                ItemKind::Later(due, ticks) if ticks == passed => items.insert(next, due),
                ItemKind::Later(due, ticks) => {
                    items.add(next, node, ItemKind::Later(due, ticks - passed))
                }
                _ => items.insert(next, id),
            }
        }
    }
}
