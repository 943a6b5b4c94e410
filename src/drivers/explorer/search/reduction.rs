//! Partial-order reduction: picks a few of a state's moves, such that every run from the state
//! ends just as some run that begins with one of them does, and at the same cost.

use super::commutation::Audit;
use super::lookahead::Lookahead;
use super::store::VertexId;
use crate::drivers::explorer::model::moves::{Model, Moves};
use crate::drivers::explorer::model::state::{ItemId, ItemKind, State};
use std::ops::Range;

pub struct Reduction {
    pub audit: Audit,
    /// If there is one, it takes the place of the other rules.
    pub lookahead: Option<Lookahead>,
    /// For each node, the channels by which a message can ever reach it.
    arrival_ports: Vec<usize>,
}

impl Reduction {
    pub fn new(model: &Model) -> Self {
        let transitions = &model.cache.transitions;
        let mut arrival_ports = vec![0; model.setup.nodes() as usize];
        for node in 0..model.setup.nodes() {
            let dead = model.is_always_down(node);
            for port in 0..transitions.degree(node) {
                let (far, _) = transitions.follow(node, port);
                arrival_ports[far as usize] += usize::from(!dead && !model.is_cut(node, far));
            }
        }
        Self { audit: Audit::default(), lookahead: None, arrival_ports }
    }

    /// The part of `moves` that is enough. A guess is recorded against `vertex`, if there is one.
    pub fn choose(
        &mut self,
        model: &mut Model,
        state: &State,
        moves: &mut Moves,
        vertex: Option<VertexId>,
    ) -> Range<usize> {
        if let Some(lookahead) = &mut self.lookahead {
            if vertex.is_some() && !model.has_fleeting_failures() {
                lookahead.reduce(&mut model.cache, state, &mut moves.items);
            }
            return 0..moves.items.len();
        }
        let all = 0..moves.items.len();
        if !model.options.reduce || moves.irregular || all.len() < 2 {
            return all;
        }
        let ample = self.ample_set(model, &moves.items);
        if !model.is_timed && ample.as_ref().is_none_or(|inputs| inputs.len() > 1) {
            for (at, &id) in moves.items.iter().enumerate() {
                if is_message(model, id) {
                    let own = state.nodes[model.cache.items[id].node as usize];
                    let reaction = model.cache.to(own, id);
                    if self.audit.rely_on(&model.cache, reaction, vertex) {
                        return at..at + 1;
                    }
                }
            }
        }
        ample.unwrap_or(all)
    }

    /// Whether the search must be repeated with what it has learned since this was last asked.
    pub fn needs_another_pass(&mut self) -> bool {
        self.lookahead.as_mut().is_some_and(|it| std::mem::take(&mut it.has_learned))
    }

    pub fn bytes(&self) -> usize {
        self.audit.bytes() + self.lookahead.as_ref().map_or(0, Lookahead::bytes)
    }

    /// The moves of a node with a message waiting on every channel. On FIFO links its next input
    /// must be one of these, whatever the others do first. So it is where time is counted, for any
    /// node with something due.
    fn ample_set(&self, model: &Model, moves: &[ItemId]) -> Option<Range<usize>> {
        if model.has_fleeting_failures()
            || !model.is_timed && (!model.setup.fifo || model.has_timers)
        {
            return None;
        }
        let node = |id: &ItemId| model.cache.items[*id].node as usize;
        let mut start = 0;
        let mut fewest = None::<Range<usize>>;
        for inputs in moves.chunk_by(|a, b| node(a) == node(b)) {
            let waiting = inputs.iter().filter(|&&id| is_message(model, id)).count();
            let is_timer = |&id: &ItemId| matches!(model.cache.items[id].kind, ItemKind::Timer(_));
            let has_all = match model.is_timed {
                true => waiting > 0 || inputs.iter().any(is_timer),
                false => waiting > 0 && waiting == self.arrival_ports[node(&inputs[0])],
            };
            if has_all && fewest.as_ref().is_none_or(|fewest| inputs.len() < fewest.len()) {
                fewest = Some(start..start + inputs.len());
                if inputs.len() == 1 {
                    break;
                }
            }
            start += inputs.len();
        }
        fewest
    }
}

fn is_message(model: &Model, id: ItemId) -> bool {
    matches!(model.cache.items[id].kind, ItemKind::Message { .. })
}
