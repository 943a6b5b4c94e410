//! Where a run begins, what may happen next, and what counts as a failure.

use super::state::{Item, ItemId, ItemKind, State};
use super::transition_cache::{Behaviour, TransitionCache};
use crate::Scenario;
use crate::drivers::explorer::Options;
use crate::engine::transitions::StateId;
use crate::engine::verdict::{Ending, judge};
use crate::engine::{
    Fault, Guarantee, Instance, Leadership, NEVER, NodeId, NodeName, Setup, Target, Timing, Winner,
};
use std::sync::Arc;

/// One instance, with the adversary's powers over it.
pub struct Model {
    pub setup: Arc<Setup>,
    pub instance: Instance,
    pub options: Options,
    pub conditions: Conditions,
    pub in_rounds: bool,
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
    /// A node may yet crash or recover, or a message be duplicated. No reduction allows for that.
    pub irregular: bool,
}

/// The most duplicates in one run. With no limit, every run could go on for ever.
pub const MAX_COPIES: usize = 2;

/// What the scenario allows, beyond the explorer's options.
#[derive(Debug, Clone, Copy)]
pub struct Conditions {
    /// Any message may be lost.
    pub loses: bool,
    pub duplicates: bool,
    /// The run need not fall silent, so only safety is judged.
    pub goes_on: bool,
}

impl Conditions {
    pub fn of(setup: &Setup) -> Self {
        let may_go_on = matches!(setup.spec().timing, Timing::Asynchronous | Timing::Timely);
        let goes_on = may_go_on && setup.until != NEVER;
        Self { loses: setup.loss > 0, duplicates: setup.duplication > 0, goes_on }
    }
}

impl Model {
    pub fn new(
        scenario: &Scenario,
        instance: Instance,
        options: Options,
        conditions: Conditions,
    ) -> Self {
        let setup = scenario.setup().clone();
        let cache = TransitionCache::new(scenario.algorithm(), &setup, &instance);
        Self {
            behaviour: Behaviour::default(),
            guarantee: guarantee(&setup, &options),
            in_rounds: setup.spec().timing == Timing::Rounds,
            conditions,
            has_timers: setup.spec().has_timers(),
            staggered: !setup.everyone_starts(),
            has_faults: options.failures + options.crashes + options.restarts > 0
                || conditions.loses
                || !instance.faults.all().is_empty(),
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
            self.instance.deposed != Some(*node) && !dead.is_some_and(Fault::lasts_throughout)
        };
        for &(node, _) in self.instance.elections() {
            items.add(&mut state, node, ItemKind::Election);
        }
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
    #[inline(always)]
    pub fn is_starting(&self, state: &State) -> bool {
        state.items.first().is_some_and(|&first| self.cache.items.rank(first) == 0)
    }

    #[inline(always)]
    pub fn is_down(&self, state: &State, node: NodeId) -> bool {
        let down = |kind| {
            matches!(kind, ItemKind::Dead | ItemKind::CrashedByAdversary | ItemKind::Recovery(_))
        };
        self.has_faults && self.has(state, node, down)
    }

    #[inline(always)]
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

    /// By the adversary's further crashes. The scenario's own may hit anyone.
    fn is_spared(&self, state: StateId) -> bool {
        self.guarantee.survives_crashes && self.cache.local(state).leads
    }

    /// Nothing counts as a failure at any one moment, and the run has no last moment.
    pub fn promises_only_liveness(&self) -> bool {
        self.conditions.goes_on && !self.guarantee.exclusive
    }

    pub fn only_starters_compete(&self) -> bool {
        self.staggered && self.guarantee.winner == Winner::BestStarter
    }

    pub fn list_moves(&mut self, state: &State, moves: &mut Moves) {
        let (cache, items) = (&self.cache, &self.cache.items);
        let timers_wait = self.has_timers && self.setup.spec().timing != Timing::Asynchronous;
        let (mut previous, mut blocked) = (u64::MAX, false);
        let (mut obliged, mut unstarted, mut traffic, mut later) = (false, false, false, false);
        moves.items.clear();
        moves.irregular = false;
        for &id in &state.items {
            if std::mem::replace(&mut previous, items.rank(id)) == items.rank(id) {
                continue;
            }
            let Item { node, kind } = items[id];
            let possible = match kind {
                ItemKind::Message { .. } => {
                    traffic = true;
                    true
                }
                ItemKind::Timer(_) => {
                    let waits =
                        timers_wait && state.items.iter().any(|&other| cache.outlasts(id, other));
                    (blocked, traffic) = (blocked || waits, traffic || !waits);
                    !waits
                }
                ItemKind::Start | ItemKind::Wake | ItemKind::Election => true,
                ItemKind::MayWake => {
                    cache.local(state.nodes[node as usize]).can_start && !self.is_down(state, node)
                }
                ItemKind::Crash(_) | ItemKind::Recovery(_) => {
                    moves.irregular = true;
                    matches!(kind, ItemKind::Recovery(_)) || !self.is_down(state, node)
                }
                _ => {
                    unstarted |= kind == ItemKind::NobodyAwake;
                    later |= matches!(kind, ItemKind::Later(..));
                    false
                }
            };
            if possible {
                moves.items.push(id);
                obliged |= kind != ItemKind::MayWake;
            }
        }
        if blocked && !traffic {
            // Timers that all claim to outlast each other must still expire in some order.
            let is_timer = |&&id: &&ItemId| matches!(items[id].kind, ItemKind::Timer(_));
            moves.items.extend(state.items.iter().filter(is_timer));
            obliged = true;
        } else if later && !traffic {
            moves.items.push(self.cache.items.id(0, ItemKind::NextRound));
            obliged = true;
        }
        moves.may_end =
            !obliged && (!unstarted || moves.items.is_empty()) && !self.conditions.goes_on;
        if self.has_faults || self.conditions.duplicates {
            self.list_further_faults(state, moves);
        }
        if self.is_starting(state) {
            // The node whose turn it is may crash first; the others can wait for theirs.
            let items = &self.cache.items;
            let turn = items[state.items[0]].node;
            let due = |item: Item| item.node == turn && item.kind.is_due_at_start();
            moves.items.retain(|&id| due(items[id]));
            moves.irregular = true;
        }
    }

    /// The copies, crashes and restarts that the adversary has left.
    fn list_further_faults(&mut self, state: &State, moves: &mut Moves) {
        let used = |kind| self.cache.items.of(state).filter(|item| item.kind == kind).count();
        let copies = self.conditions.duplicates && used(ItemKind::Copied) < MAX_COPIES;
        let crashes = used(ItemKind::CrashedByAdversary) < self.options.crashes as usize;
        let restarts = used(ItemKind::Restarted) < self.options.restarts as usize;
        moves.irregular |= copies || crashes || restarts;
        for at in 0..if copies { moves.items.len() } else { 0 } {
            let id = moves.items[at];
            if let Item { node, kind: ItemKind::Message { .. } } = self.cache.items[id] {
                moves.items.push(self.cache.items.id(node, ItemKind::Copy(id)));
            }
        }
        for (node, &own) in (0..).zip(&state.nodes) {
            if crashes && !self.is_spared(own) && !self.is_down(state, node) {
                moves.items.push(self.cache.items.id(node, ItemKind::CrashedByAdversary));
            }
            if restarts && !self.is_down(state, node) {
                moves.items.push(self.cache.items.id(node, ItemKind::Restart));
            }
        }
    }

    /// The search of an election that goes on leaves out every run that gets this far.
    #[inline(always)]
    pub fn is_past_last_term(&self, state: StateId) -> bool {
        self.conditions.goes_on && self.cache.local(state).term > Some(self.options.terms.into())
    }

    fn leaders<'a>(&'a self, state: &'a State) -> impl Iterator<Item = NodeId> + 'a {
        let leads = |&node: &NodeId| self.cache.local(state.nodes[node as usize]).leads;
        (0..state.nodes.len() as NodeId).filter(leads).filter(|&node| !self.is_down(state, node))
    }

    /// Whether something has gone wrong that no later event can put right.
    pub fn is_unsafe(&self, state: &State) -> bool {
        let failed = |&node: &StateId| self.cache.local(node).failed;
        let claims = state.nodes.iter().filter(|&&node| self.cache.local(node).leads).count();
        claims > self.guarantee.leaders as usize
            && self.are_too_many_leaders(self.leaders(state).map(|node| state.nodes[node as usize]))
            || self.cache.failures_seen && state.nodes.iter().any(failed)
            || self.cache.terms_seen && self.has_term_won_twice(state)
    }

    /// Leaders of different terms may overlap. A leader without a term may not.
    #[inline(always)]
    pub fn are_too_many_leaders(&self, live: impl Iterator<Item = StateId>) -> bool {
        let leaders = live.map(|state| self.cache.local(state)).filter(|local| local.leads);
        let (count, termless) = leaders
            .fold((0, false), |(count, any), local| (count + 1, any || local.term.is_none()));
        self.guarantee.exclusive && termless && count > self.guarantee.leaders
    }

    fn has_term_won_twice(&self, state: &State) -> bool {
        let wins =
            || self.cache.items.of(state).filter(|item| matches!(item.kind, ItemKind::Won(_)));
        wins().any(|win| wins().any(|other| other.kind == win.kind && other.node != win.node))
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
            now: 0,
            longest_timeout: 0,
            stop: None,
            error: None,
        };
        judge(&ending).ok()
    }
}

/// An algorithm may promise less once nodes recover, whether the scenario or the search has them.
fn guarantee(setup: &Setup, options: &Options) -> Guarantee {
    let mut config = (**setup).clone();
    let restart = Fault { target: Target::Node(NodeName::Place(0)), from: 1, until: 2 };
    config.faults.extend((options.restarts > 0).then_some(restart));
    Guarantee { exclusive: (setup.spec().guarantee)(&config).exclusive, ..setup.guarantee() }
}

impl ItemKind {
    fn is_due_at_start(self) -> bool {
        matches!(self, Self::Start | Self::Crash(_) | Self::CrashedByAdversary)
    }
}
