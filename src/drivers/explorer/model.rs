//! The rules of the game: where a run begins, what may happen next, and what counts as a failure.

use super::Options;
use super::reactions::{Habits, Reactions};
use super::state::{Item, ItemId, State, What};
use crate::engine::machine::StateId;
use crate::engine::verdict::{Ending, Leadership, judge};
use crate::engine::{Cast, Fault, Guarantee, NEVER, NodeId, Part, Setup, Timers, Winner};
use std::sync::Arc;

/// One instance, with the adversary's powers over it.
pub struct Model {
    pub setup: Arc<Setup>,
    pub cast: Cast,
    pub options: Options,
    pub reactions: Reactions,
    /// Those that had been seen when the search began, so that the rules stay put.
    pub habits: Habits,
    pub guarantee: Guarantee,
    pub timers: Timers,
    /// Nodes wake one by one, not all at the outset.
    pub staggered: bool,
    /// Some link or node may fail.
    pub troubled: bool,
}

/// What a state has to offer.
#[derive(Default)]
pub struct Moves {
    /// Each is the item that is acted on, in the state's order; a felling is the mark it leaves.
    pub items: Vec<ItemId>,
    /// The run may stop here, since whatever else could happen is optional.
    pub may_end: bool,
    /// A node may yet crash or recover.
    pub precarious: bool,
}

pub fn lasts_throughout(fault: &Fault) -> bool {
    (fault.from, fault.until) == (0, NEVER)
}

impl Model {
    pub fn new(setup: Arc<Setup>, cast: Cast, options: Options) -> Self {
        let reactions = Reactions::new(&setup, &cast);
        Self {
            habits: Habits::default(),
            guarantee: setup.guarantee(),
            timers: reactions.machine.timers(),
            staggered: !setup.everyone_starts(),
            troubled: options.failures + options.crashes > 0 || !cast.faults.all().is_empty(),
            setup,
            cast,
            options,
            reactions,
        }
    }

    pub fn first_state(&mut self) -> State {
        let mut state = State { nodes: self.reactions.births.clone(), items: Vec::new() };
        let (items, faults) = (&mut self.reactions.items, self.cast.faults.all());
        for (at, fault) in faults.iter().enumerate() {
            if let Part::Node(node) = fault.part
                && (at == 0 || faults[at - 1].part != fault.part)
            {
                let what = match (fault.from, fault.until) {
                    (0, NEVER) => What::Dead,
                    (0, _) => What::Recovery(at as u32),
                    _ => What::Crash(at as u32),
                };
                items.add(&mut state, node, what);
            }
        }
        let able = |node: &NodeId| {
            let dead = self.cast.faults.during(Part::Node(*node), 0, 0);
            self.cast.deposed != Some(*node) && !dead.is_some_and(lasts_throughout)
        };
        if self.options.every_starter_set {
            items.add(&mut state, 0, What::NobodyAwake);
            for node in (0..self.setup.nodes()).filter(able) {
                items.add(&mut state, node, What::MayWake);
            }
        } else if self.staggered {
            for node in self.cast.wakes(&self.setup).map(|wake| wake.0).filter(able) {
                items.add(&mut state, node, What::Wake);
            }
        } else {
            items.add(&mut state, 0, What::Start);
        }
        state
    }

    /// Whether this is one of the steps that lead up to everyone having started.
    #[inline]
    pub fn is_starting(&self, state: &State) -> bool {
        state.items.first().is_some_and(|&first| self.reactions.items.rank(first) == 0)
    }

    #[inline]
    pub fn is_down(&self, state: &State, node: NodeId) -> bool {
        let down = |what| matches!(what, What::Dead | What::Felled | What::Recovery(_));
        self.troubled && self.has(state, node, down)
    }

    #[inline]
    pub fn is_gone(&self, state: &State, node: NodeId) -> bool {
        self.troubled && self.has(state, node, |what| matches!(what, What::Dead | What::Felled))
    }

    #[inline(never)]
    fn has(&self, state: &State, node: NodeId, wanted: fn(What) -> bool) -> bool {
        let items = &self.reactions.items;
        let from = usize::from(self.is_starting(state));
        let from = from + state.items[from..].partition_point(|&id| items[id].node < node);
        let own = state.items[from..].iter().map(|&id| items[id]);
        own.take_while(|item| item.node == node).any(|item| wanted(item.what))
    }

    /// By the adversary's further crashes. The scenario's own may strike anyone.
    fn is_spared(&self, state: StateId) -> bool {
        self.guarantee.survives_crashes && self.reactions.local(state).leads
    }

    pub fn only_starters_compete(&self) -> bool {
        self.staggered && self.guarantee.winner == Winner::BestStarter
    }

    pub fn list_moves(&mut self, state: &State, moves: &mut Moves) {
        let (reactions, items) = (&self.reactions, &self.reactions.items);
        let (mut previous, mut felled, mut blocked) = (u64::MAX, 0, None);
        let (mut obliged, mut unstarted, mut traffic) = (false, false, false);
        moves.items.clear();
        moves.precarious = false;
        for &id in &state.items {
            if std::mem::replace(&mut previous, items.rank(id)) == items.rank(id) {
                continue;
            }
            let Item { node, what } = items[id];
            let own = state.nodes[node as usize];
            let possible = match what {
                What::Message { .. } | What::Start | What::Wake => true,
                What::Crash(_) | What::Recovery(_) => true,
                What::Timer(_) => !state.items.iter().any(|&other| reactions.outlasts(id, other)),
                What::MayWake => reactions.local(own).can_start && !self.is_down(state, node),
                What::Dead | What::Felled | What::Started | What::Failed(_) | What::NobodyAwake => {
                    false
                }
            };
            match what {
                What::Message { .. } => traffic = true,
                What::Timer(_) if possible => traffic = true,
                What::Timer(_) => blocked = Some(id),
                What::Crash(_) | What::Recovery(_) => moves.precarious = true,
                What::Felled => felled += 1,
                What::NobodyAwake => unstarted = true,
                _ => {}
            }
            if possible {
                moves.items.push(id);
                obliged |= what != What::MayWake;
            }
        }
        if blocked.is_some() && !traffic {
            // Timers that all claim to outlast each other must still expire in some order.
            let timers = state.items.iter().filter(|&&id| matches!(items[id].what, What::Timer(_)));
            moves.items.extend(timers);
            obliged = true;
        }
        moves.may_end = !obliged && (!unstarted || moves.items.is_empty());
        if felled < self.options.crashes {
            self.list_fellings(state, moves);
        }
        if self.is_starting(state) {
            // The node whose turn it is may crash first; the others can wait for theirs.
            let items = &self.reactions.items;
            let turn = items[state.items[0]].node;
            let due = |item: Item| item.node == turn && item.what.is_due_at_start();
            moves.items.retain(|&id| due(items[id]));
            moves.precarious = true;
        }
    }

    fn list_fellings(&mut self, state: &State, moves: &mut Moves) {
        moves.precarious = true;
        for (node, &own) in (0..).zip(&state.nodes) {
            if !self.is_spared(own) && !self.is_down(state, node) {
                moves.items.push(self.reactions.items.id(node, What::Felled));
            }
        }
    }

    fn leaders<'a>(&'a self, state: &'a State) -> impl Iterator<Item = NodeId> + 'a {
        let leads = |&node: &NodeId| self.reactions.local(state.nodes[node as usize]).leads;
        (0..state.nodes.len() as NodeId).filter(leads).filter(|&node| !self.is_down(state, node))
    }

    /// Too many leaders at once, which no later event can make good.
    pub fn is_crowded(&self, state: &State) -> bool {
        self.guarantee.exclusive && self.leaders(state).count() > self.guarantee.leaders as usize
    }

    /// Whether a run that stops here has kept the guarantee.
    pub fn ends_well(&self, state: &State) -> bool {
        let mut leadership = Leadership::default();
        leadership.leaders.extend(self.leaders(state));
        let started = self.reactions.items.of(state).filter(|item| item.what == What::Started);
        leadership.started.extend(started.map(|item| item.node));
        let ending = Ending {
            setup: &self.setup,
            cast: &self.cast,
            leadership: &leadership,
            standing: &|node| self.reactions.machine.standing(state.nodes[node as usize]),
            crashed: &|node| self.is_down(state, node),
            cut_short: false,
        };
        judge(&ending).ok()
    }
}

impl What {
    fn is_due_at_start(self) -> bool {
        matches!(self, Self::Start | Self::Crash(_) | Self::Felled)
    }
}
