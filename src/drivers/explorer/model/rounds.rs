//! Lock-step rounds. What is sent or set waits out its ticks, and time moves on only when nothing
//! is due.

use super::moves::Model;
use super::state::{ItemKind, State};

impl Model {
    /// Moves on to the next round in which anything is due.
    pub fn next_round(&mut self, state: &State, next: &mut State) {
        let items = &mut self.cache.items;
        let ticks = |kind| if let ItemKind::Later(_, ticks) = kind { Some(ticks) } else { None };
        let passed = items.of(state).filter_map(|item| ticks(item.kind)).min().unwrap_or(0);
        next.nodes.clone_from(&state.nodes);
        next.items.clear();
        for &id in &state.items {
            let (node, kind) = (items[id].node, items[id].kind);
            match kind {
                ItemKind::Later(due, ticks) if ticks == passed => items.insert(next, due),
                ItemKind::Later(due, ticks) => {
                    items.add(next, node, ItemKind::Later(due, ticks - passed))
                }
                _ => items.insert(next, id),
            }
        }
    }
}
