//! Where a run begins, what may happen next, and what counts as a failure.

use super::numbered::Numbered;
use super::state::{Item, ItemId, ItemKind, State};
use super::transition_cache::{Behaviour, TransitionCache};
use crate::Scenario;
use crate::drivers::explorer::Options;
use crate::engine::transitions::{StateId, Transitions};
use crate::engine::verdict::{Ending, Property, judge};
use crate::engine::{
    Fault, Guarantee, Instance, LeaderCount, Leadership, NEVER, NodeId, Setup, Target, TermWon,
    Timing, Winner,
};
use std::sync::Arc;

/// One instance, with the adversary's powers over it.
pub struct Model {
    pub setup: Arc<Setup>,
    pub instance: Instance,
    pub options: Options,
    pub conditions: Conditions,
    /// Messages and timers wait out their ticks.
    pub is_timed: bool,
    /// The search of an election that goes on leaves out every run that gets past this term.
    pub last_term: Option<u64>,
    pub cache: TransitionCache,
    /// The behaviour that had been seen when the search began, so that the rules do not change during it.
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
    /// The run need not fall silent.
    pub goes_on: bool,
    /// Liveness is not judged. That is always so if the run goes on.
    pub only_safety: bool,
    /// The hunt may lose any message, even if the search may not.
    pub hunt_loses: bool,
}

impl Conditions {
    pub fn of(setup: &Setup) -> Self {
        let may_go_on = matches!(setup.spec().timing, Timing::Asynchronous | Timing::Timely);
        let goes_on = setup.goes_on() || may_go_on && setup.until != NEVER;
        Self {
            loses: setup.loss > 0,
            duplicates: setup.duplication > 0,
            goes_on,
            only_safety: goes_on,
            // Terms are there to outlast splits of the network.
            hunt_loses: goes_on && setup.spec().has_terms,
        }
    }
}

impl Model {
    pub fn new(
        scenario: &Scenario,
        instance: Instance,
        options: Options,
        conditions: Conditions,
    ) -> Self {
        let transitions = scenario.algorithm().transitions(scenario.setup(), instance.clone());
        Self::of(transitions, scenario.setup().clone(), instance, options, conditions)
    }

    /// The same model, with nothing learned yet.
    pub fn afresh(&self, scenario: &Scenario) -> Self {
        Self::new(scenario, self.instance.clone(), self.options, self.conditions)
    }

    /// The same, with the messages of each link numbered.
    pub fn numbered(&self, scenario: &Scenario) -> Self {
        let plain = scenario.algorithm().transitions(&self.setup, self.instance.clone());
        let numbered = Box::new(Numbered::new(plain));
        Self::of(numbered, self.setup.clone(), self.instance.clone(), self.options, self.conditions)
    }

    fn of(
        transitions: Box<dyn Transitions>,
        setup: Arc<Setup>,
        instance: Instance,
        options: Options,
        conditions: Conditions,
    ) -> Self {
        let mut cache = TransitionCache::new(transitions, &setup, &instance);
        let last_term =
            conditions.goes_on.then(|| cache.term_before_first() + u64::from(options.terms));
        Self {
            behaviour: Behaviour::default(),
            guarantee: guarantee(&setup, &options),
            is_timed: cache.is_timed(),
            last_term,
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
        let items = &mut self.cache.items;
        let faults = self.instance.faults.all();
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
    pub fn is_starting(&self, state: &State) -> bool {
        state.items.first().is_some_and(|&first| self.cache.items.rank(first) == 0)
    }

    pub fn is_down(&self, state: &State, node: NodeId) -> bool {
        let down = |kind| {
            matches!(kind, ItemKind::Dead | ItemKind::CrashedByAdversary | ItemKind::Recovery(_))
        };
        self.has_faults && self.has(state, node, down)
    }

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

    /// Reordering could hide a moment with two leaders, if one of them then steps down.
    pub fn has_fleeting_failures(&self) -> bool {
        self.guarantee.exclusive && self.behaviour.resigns
    }

    pub fn only_starters_compete(&self) -> bool {
        self.staggered && self.guarantee.winner == Winner::BestStarter
    }

    pub fn list_moves(&mut self, state: &State, moves: &mut Moves) {
        let cache = &self.cache;
        let items = &cache.items;
        let timers_wait = self.has_timers && self.setup.spec().timing != Timing::Asynchronous;
        let mut previous = u64::MAX;
        // Some timer waits for something else.
        let mut blocked = false;
        // Some move must happen before the run can end.
        let mut obliged = false;
        let mut unstarted = false;
        // Some message or timer is due now, and some is due in a later tick.
        let mut traffic = false;
        let mut later = false;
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
                    blocked |= waits;
                    traffic |= !waits;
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
            self.list_early_arrivals(state, moves);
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

    pub fn is_past_last_term(&self, state: StateId) -> bool {
        self.last_term.is_some_and(|last| self.cache.local(state).term > Some(last))
    }

    /// Whether a node has been seen to lead, within the last term.
    pub fn has_seen_a_leader(&self) -> bool {
        self.cache
            .states()
            .any(|state| self.cache.local(state).leads && !self.is_past_last_term(state))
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

    pub fn are_too_many_leaders(&self, live: impl Iterator<Item = StateId>) -> bool {
        let leaders = live.map(|state| self.cache.local(state)).filter(|local| local.leads);
        LeaderCount::from_iter(leaders.map(|local| local.term)).is_too_many(self.guarantee)
    }

    /// The win that an item records, if it is such a record.
    pub fn win(&self, item: ItemId) -> Option<TermWon> {
        match self.cache.items[item] {
            Item { node, kind: ItemKind::Won(term) } => Some(TermWon { term, node }),
            _ => None,
        }
    }

    fn has_term_won_twice(&self, state: &State) -> bool {
        let wins = || state.items.iter().filter_map(|&item| self.win(item));
        wins().any(|win| wins().any(|other| other.clashes_with(win)))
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
        let verdict = judge(&ending);
        if self.conditions.only_safety { verdict.safety == Property::Holds } else { verdict.ok() }
    }
}

/// An algorithm may promise less once nodes recover, whether the scenario or the search has them.
fn guarantee(setup: &Setup, options: &Options) -> Guarantee {
    let config = if options.restarts > 0 { setup.with_a_restart() } else { (**setup).clone() };
    Guarantee { exclusive: (setup.spec().guarantee)(&config).exclusive, ..setup.guarantee() }
}

impl ItemKind {
    fn is_due_at_start(self) -> bool {
        matches!(self, Self::Start | Self::Crash(_) | Self::CrashedByAdversary)
    }
}
