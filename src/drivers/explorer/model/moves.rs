//! Where a run begins, what may happen next, and what counts as a failure.

use super::state::{Item, ItemId, ItemKind, State};
use super::transition_cache::{Behaviour, TransitionCache};
use crate::Scenario;
use crate::drivers::explorer::Options;
use crate::engine::transitions::StateId;
use crate::engine::verdict::{Ending, judge};
use crate::engine::{Fault, Guarantee, Instance, Leadership, NEVER, NodeId, Setup, Target, Winner};
use std::sync::Arc;

/// One instance, with the adversary's powers over it.
pub struct Model {
    pub setup: Arc<Setup>,
    pub instance: Instance,
    pub options: Options,
    pub cache: TransitionCache,
    /// Those that had been seen when the search began, so that the rules do not change during it.
    pub behaviour: Behaviour,
    pub guarantee: Guarantee,
    pub has_timers: bool,
    /// Nodes wake one by one, not all at the outset.
    pub staggered: bool,
    /// Some link or node may fail.
    pub has_faults: bool,
}

/// What can happen next in a state.
#[derive(Default)]
pub struct Moves {
    /// Each is the item that is acted on, in the state's order. A crash by the adversary is listed as the item that records it.
    pub items: Vec<ItemId>,
    /// The run may stop here, since whatever else could happen is optional.
    pub may_end: bool,
    /// A node may yet crash or recover.
    pub may_crash: bool,
}

pub fn lasts_throughout(fault: &Fault) -> bool {
    (fault.from, fault.until) == (0, NEVER)
}

impl Model {
    pub fn new(scenario: &Scenario, instance: Instance, options: Options) -> Self {
        let setup = scenario.setup().clone();
        let cache = TransitionCache::new(scenario.algorithm(), &setup, &instance);
        Self {
            behaviour: Behaviour::default(),
            guarantee: setup.guarantee(),
            has_timers: setup.spec().has_timers(),
            staggered: !setup.everyone_starts(),
            has_faults: options.failures + options.crashes > 0 || !instance.faults.all().is_empty(),
            setup,
            instance,
            options,
            cache,
        }
    }

    pub fn first_state(&mut self) -> State {
        let mut state = State { nodes: self.cache.initial.clone(), items: Vec::new() };
        let (items, faults) = (&mut self.cache.items, self.instance.faults.all());
        for (at, fault) in faults.iter().enumerate() {
            if let Target::Node(node) = fault.target
                && (at == 0 || faults[at - 1].target != fault.target)
            {
                let kind = match (fault.from, fault.until) {
                    (0, NEVER) => ItemKind::Dead,
                    (0, _) => ItemKind::Recovery(at as u32),
                    _ => ItemKind::Crash(at as u32),
                };
                items.add(&mut state, node, kind);
            }
        }
        let able = |node: &NodeId| {
            let dead = self.instance.faults.during(Target::Node(*node), 0, 0);
            self.instance.deposed != Some(*node) && !dead.is_some_and(lasts_throughout)
        };
        if self.options.every_starter_set {
            items.add(&mut state, 0, ItemKind::NobodyAwake);
            for node in (0..self.setup.nodes()).filter(able) {
                items.add(&mut state, node, ItemKind::MayWake);
            }
        } else if self.staggered {
            for node in self.instance.wakes(&self.setup).map(|wake| wake.0).filter(able) {
                items.add(&mut state, node, ItemKind::Wake);
            }
        } else {
            items.add(&mut state, 0, ItemKind::Start);
        }
        state
    }

    /// Whether this is one of the steps that lead up to everyone having started.
    #[inline]
    pub fn is_starting(&self, state: &State) -> bool {
        state.items.first().is_some_and(|&first| self.cache.items.rank(first) == 0)
    }

    #[inline]
    pub fn is_down(&self, state: &State, node: NodeId) -> bool {
        let down = |kind| {
            matches!(kind, ItemKind::Dead | ItemKind::CrashedByAdversary | ItemKind::Recovery(_))
        };
        self.has_faults && self.has(state, node, down)
    }

    #[inline]
    pub fn is_gone(&self, state: &State, node: NodeId) -> bool {
        self.has_faults
            && self.has(state, node, |kind| {
                matches!(kind, ItemKind::Dead | ItemKind::CrashedByAdversary)
            })
    }

    #[inline(never)]
    fn has(&self, state: &State, node: NodeId, wanted: fn(ItemKind) -> bool) -> bool {
        let items = &self.cache.items;
        let from = usize::from(self.is_starting(state));
        let from = from + state.items[from..].partition_point(|&id| items[id].node < node);
        let own = state.items[from..].iter().map(|&id| items[id]);
        own.take_while(|item| item.node == node).any(|item| wanted(item.kind))
    }

    /// By the adversary's further crashes. The scenario's own may strike anyone.
    fn is_spared(&self, state: StateId) -> bool {
        self.guarantee.survives_crashes && self.cache.local(state).leads
    }

    pub fn only_starters_compete(&self) -> bool {
        self.staggered && self.guarantee.winner == Winner::BestStarter
    }

    pub fn list_moves(&mut self, state: &State, moves: &mut Moves) {
        let (cache, items) = (&self.cache, &self.cache.items);
        let (mut previous, mut crashed, mut blocked) = (u64::MAX, 0, None);
        let (mut obliged, mut unstarted, mut traffic) = (false, false, false);
        moves.items.clear();
        moves.may_crash = false;
        for &id in &state.items {
            if std::mem::replace(&mut previous, items.rank(id)) == items.rank(id) {
                continue;
            }
            let Item { node, kind } = items[id];
            let own = state.nodes[node as usize];
            let possible = match kind {
                ItemKind::Message { .. } | ItemKind::Start | ItemKind::Wake => true,
                ItemKind::Crash(_) | ItemKind::Recovery(_) => true,
                ItemKind::Timer(_) => !state.items.iter().any(|&other| cache.outlasts(id, other)),
                ItemKind::MayWake => cache.local(own).can_start && !self.is_down(state, node),
                ItemKind::Dead
                | ItemKind::CrashedByAdversary
                | ItemKind::Started
                | ItemKind::Failed(_)
                | ItemKind::NobodyAwake => false,
            };
            match kind {
                ItemKind::Message { .. } => traffic = true,
                ItemKind::Timer(_) if possible => traffic = true,
                ItemKind::Timer(_) => blocked = Some(id),
                ItemKind::Crash(_) | ItemKind::Recovery(_) => moves.may_crash = true,
                ItemKind::CrashedByAdversary => crashed += 1,
                ItemKind::NobodyAwake => unstarted = true,
                _ => {}
            }
            if possible {
                moves.items.push(id);
                obliged |= kind != ItemKind::MayWake;
            }
        }
        if blocked.is_some() && !traffic {
            // Timers that all claim to outlast each other must still expire in some order.
            let timers =
                state.items.iter().filter(|&&id| matches!(items[id].kind, ItemKind::Timer(_)));
            moves.items.extend(timers);
            obliged = true;
        }
        moves.may_end = !obliged && (!unstarted || moves.items.is_empty());
        if crashed < self.options.crashes {
            self.list_crashes(state, moves);
        }
        if self.is_starting(state) {
            // The node whose turn it is may crash first; the others can wait for theirs.
            let items = &self.cache.items;
            let turn = items[state.items[0]].node;
            let due = |item: Item| item.node == turn && item.kind.is_due_at_start();
            moves.items.retain(|&id| due(items[id]));
            moves.may_crash = true;
        }
    }

    fn list_crashes(&mut self, state: &State, moves: &mut Moves) {
        moves.may_crash = true;
        for (node, &own) in (0..).zip(&state.nodes) {
            if !self.is_spared(own) && !self.is_down(state, node) {
                moves.items.push(self.cache.items.id(node, ItemKind::CrashedByAdversary));
            }
        }
    }

    fn leaders<'a>(&'a self, state: &'a State) -> impl Iterator<Item = NodeId> + 'a {
        let leads = |&node: &NodeId| self.cache.local(state.nodes[node as usize]).leads;
        (0..state.nodes.len() as NodeId).filter(leads).filter(|&node| !self.is_down(state, node))
    }

    /// Whether something has gone wrong that no later event can put right.
    pub fn is_unsafe(&self, state: &State) -> bool {
        let failed = |&node: &StateId| self.cache.local(node).failed;
        self.has_too_many_leaders(state)
            || self.cache.failures_seen && state.nodes.iter().any(failed)
    }

    fn has_too_many_leaders(&self, state: &State) -> bool {
        self.guarantee.exclusive && self.leaders(state).count() > self.guarantee.leaders as usize
    }

    /// Whether a run that stops here has kept the guarantee.
    pub fn ends_well(&self, state: &State) -> bool {
        let mut leadership = Leadership::default();
        leadership.leaders.extend(self.leaders(state));
        let started = self.cache.items.of(state).filter(|item| item.kind == ItemKind::Started);
        leadership.started.extend(started.map(|item| item.node));
        let ending = Ending {
            setup: &self.setup,
            instance: &self.instance,
            leadership: &leadership,
            status: &|node| self.cache.transitions.status(state.nodes[node as usize]),
            crashed: &|node| self.is_down(state, node),
            stop: None,
            error: None,
        };
        judge(&ending).ok()
    }
}

impl ItemKind {
    fn is_due_at_start(self) -> bool {
        matches!(self, Self::Start | Self::Crash(_) | Self::CrashedByAdversary)
    }
}
