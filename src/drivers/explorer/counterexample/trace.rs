//! Turns a path through the graph into a schedule for the simulator, with one event to a tick.

use super::overrides::Overrides;
use crate::drivers::explorer::model::moves::{Model, Moves};
use crate::drivers::explorer::model::state::{Item, ItemId, ItemKind, State};
use crate::drivers::explorer::model::successors::{Fate, Successor, Successors};
use crate::drivers::explorer::search::Search;
use crate::drivers::explorer::search::store::{Edge, ROOT};
use crate::engine::network::ports::TwoWayRing;
use crate::engine::{Coins, Fault, NEVER, NodeId, Schedule, Target, Tick, Timing, Tosses};

/// A message in flight or a running timer, with the number that the simulator gives it.
struct Underway {
    item: ItemId,
    number: u64,
    /// How long a timer is set for.
    after: Tick,
}

/// The simulator's view of the path so far.
#[derive(Default)]
pub struct Log {
    now: Tick,
    events: u64,
    sent: u64,
    timers_set: u64,
    underway: Vec<Underway>,
    schedule: Schedule,
    starters: Vec<(NodeId, Tick)>,
    /// A moment at which one of the starters would wake to no effect.
    idle_wake: Option<(NodeId, Tick)>,
    elections: Vec<(NodeId, Tick)>,
    crashes: Vec<Fault>,
    tosses: Vec<(NodeId, u32)>,
    /// Each dropped message's link, number and tick of sending.
    drops: Vec<(Target, u64, Tick)>,
    deliveries: Vec<(Target, Tick)>,
}

pub struct Trace {
    path: Vec<Edge>,
    done: usize,
    state: State,
    next: State,
    moves: Moves,
    successors: Successors,
    log: Log,
}

impl Trace {
    pub fn new(search: &Search, path: Vec<Edge>) -> Self {
        let mut state = State { nodes: search.model.cache.initial.clone(), items: Vec::new() };
        state.unpack(search.graph.packed(ROOT));
        let moves = Moves::default();
        let successors = Successors::default();
        let next = state.clone();
        Self { path, done: 0, state, next, moves, successors, log: Log::new(&search.model) }
    }

    /// Follows one edge. After the last, it returns the overrides and the messages sent.
    pub fn step(&mut self, search: &mut Search, work: &mut u64) -> Option<(Overrides, u64)> {
        let Search { model, graph, reduction, .. } = search;
        let Self { state, next, moves, successors, log, .. } = self;
        let Some(&edge) = self.path.get(self.done) else {
            return Some(std::mem::take(log).into_overrides(model));
        };
        next.unpack(graph.packed(edge.to));
        model.list_moves(state, moves);
        // An edge does not say which move made it, but the reduction's choice is the likeliest.
        let likely = reduction.choose(model, state, moves, None);
        for &item in moves.items[likely].iter().chain(&moves.items) {
            let mut differs = |model: &Model, successor: Successor| {
                *work += 1 + (state.nodes.len() + state.items.len()) as u64 / 16;
                let found = successor.state == next
                    && successor.effect.sent.len() == usize::from(edge.messages);
                if found {
                    log.note(model, state, item, &successor);
                }
                !found
            };
            if !successors.each(model, state, &[item], &mut differs) {
                break;
            }
        }
        std::mem::swap(state, next);
        self.done += 1;
        None
    }
}

fn link(model: &Model, message: ItemId) -> Target {
    let (a, b) = model.link(message);
    Target::Link(a, b)
}

/// Within a tick, wake-ups come after faults and before deliveries.
fn idle_wake(model: &Model, state: &State, node: NodeId, now: Tick) -> Option<(NodeId, Tick)> {
    let listed = model.instance.wakes(&model.setup).any(|wake| wake.0 == node);
    let down = model.is_down(state, node);
    let unable = down || !model.cache.local(state.nodes[node as usize]).can_start;
    (unable && (listed || model.options.every_starter_set))
        .then_some((node, now + Tick::from(!down)))
}

impl Log {
    pub fn new(model: &Model) -> Self {
        let down = |fault: &&Fault| matches!(fault.target, Target::Node(_)) && fault.from == 0;
        let crashes = model.instance.faults.all().iter().filter(down);
        let crashes = crashes.map(|&fault| Fault { until: NEVER, ..fault }).collect();
        Self { crashes, ..Self::default() }
    }

    fn advance_clock(&mut self, model: &Model, state: &State, item: ItemId) {
        let opens = self.events == 0
            && matches!(model.cache.items[item].kind, ItemKind::Wake | ItemKind::MayWake);
        self.events += 1;
        if !opens && !model.is_starting(state) {
            // A dropped message holds up its FIFO link for as long as it would have taken.
            self.now += Tick::from(model.setup.delay.max);
        }
    }

    /// Adds the move `item`, which led from `state` to `successor`.
    pub fn note(&mut self, model: &Model, state: &State, item: ItemId, successor: &Successor) {
        self.advance_clock(model, state, item);
        let Item { node, kind } = model.cache.items[item];
        let now = self.now;
        let target = Target::Node(node);
        match kind {
            ItemKind::Wake | ItemKind::MayWake => self.starters.push((node, now)),
            ItemKind::Election => self.elections.push((node, now)),
            ItemKind::Copy(message) => {
                let original = self.underway.iter().find(|underway| underway.item == message);
                self.schedule.copies.extend(original.map(|underway| (underway.number, now)));
                self.deliveries.push((link(model, message), now));
            }
            ItemKind::Crash(_) | ItemKind::CrashedByAdversary | ItemKind::Restart => {
                self.crashes.push(Fault { target, from: now, until: NEVER });
            }
            ItemKind::Recovery(_) => {
                let outage = self.crashes.iter_mut().rfind(|fault| fault.target == target);
                outage.into_iter().for_each(|fault| fault.until = now);
            }
            ItemKind::Message { .. } if model.has_faults => {
                self.deliveries.push((link(model, item), now))
            }
            _ => {}
        }
        if model.staggered && self.starters.is_empty() && self.idle_wake.is_none() {
            self.idle_wake = idle_wake(model, successor.state, node, now);
        }
        if let Some(at) = self.underway.iter().position(|underway| underway.item == item) {
            self.finish(model, at, now);
        }
        for (&item, fate) in successor.effect.sent.iter().zip(successor.fates) {
            self.sent += 1;
            match fate {
                Fate::Travels => self.underway.push(Underway { item, number: self.sent, after: 0 }),
                Fate::Dropped => self.drops.push((link(model, item), self.sent, now)),
                Fate::Unreachable => {}
            }
        }
        for &(item, after) in &successor.effect.timers {
            self.timers_set += 1;
            self.underway.push(Underway { item, number: self.timers_set, after });
        }
        self.tosses.extend(successor.effect.coins.iter().map(|&outcome| (node, outcome)));
        if model.has_timers || matches!(kind, ItemKind::Crash(_) | ItemKind::CrashedByAdversary) {
            self.finish_without_effect(model, node, successor.state);
        }
    }

    /// Stale timers, and whatever was on its way to a crashed node, come due to no effect.
    fn finish_without_effect(&mut self, model: &Model, node: NodeId, state: &State) {
        for at in (0..self.underway.len()).rev() {
            let item = self.underway[at].item;
            if model.cache.items[item].node == node {
                let newer = self.underway[at + 1..].iter().filter(|other| other.item == item);
                if newer.count()
                    >= state
                        .items
                        .iter()
                        .filter(|&&id| model.cache.items.when_due(id) == item)
                        .count()
                {
                    self.finish(model, at, self.now + 1);
                }
            }
        }
    }

    fn finish(&mut self, model: &Model, at: usize, tick: Tick) {
        let Underway { item, number, .. } = self.underway.remove(at);
        match model.cache.items[item].kind {
            ItemKind::Timer(_) => self.schedule.timers.push((number, tick)),
            _ => self.schedule.messages.push((number, Some(tick))),
        }
    }

    /// The run as a change to the scenario, and the messages sent in it.
    pub fn into_overrides(mut self, model: &Model) -> (Overrides, u64) {
        while let Some(last) = self.underway.last() {
            self.finish(model, self.underway.len() - 1, self.now + 1 + last.after);
        }
        if model.setup.spec().timing == Timing::BoundedDelays && self.schedule.timers.is_empty() {
            // A schedule that moves no timer would be blamed for breaking the delay bound.
            self.schedule.timers.push((1, self.now + 4 * Tick::from(model.setup.delay.max)));
        }
        let cut = |fault: &&Fault| fault.target.ends().is_some() && fault.lasts_throughout();
        let mut faults: Vec<_> = model.instance.faults.all().iter().filter(cut).copied().collect();
        let lossy = self.explain_drops(&mut faults);
        faults.append(&mut self.crashes);
        if self.starters.is_empty() {
            // A scenario must name some starter.
            self.starters.extend(self.idle_wake);
        }
        let overrides = Overrides {
            labels: model.options.every_labelling.then(|| model.instance.labels.clone()),
            starters: model.staggered.then(|| self.starters.clone()),
            faults: Some(faults),
            coins: self.coins(model),
            schedule: self.schedule,
            limit: None,
            until: model.conditions.goes_on.then_some(self.now),
            elections: (!self.elections.is_empty()).then_some(self.elections),
            lossy,
            events: self.events,
        };
        (overrides, self.sent)
    }

    /// A link that delivers nothing after its first loss has simply failed. On the others, which
    /// are returned, the schedule drops each message.
    fn explain_drops(&mut self, faults: &mut Vec<Fault>) -> Vec<Target> {
        let mut lossy = Vec::new();
        for &(target, number, tick) in &self.drops {
            if faults.iter().any(|fault| fault.target == target) {
                continue;
            }
            match self.deliveries.iter().rfind(|delivery| delivery.0 == target) {
                Some(&(_, last)) if last > tick || lossy.contains(&target) => {
                    self.schedule.messages.push((number, None));
                    if !lossy.contains(&target) {
                        lossy.push(target);
                    }
                }
                last => {
                    faults.push(Fault {
                        target,
                        from: last.map_or(0, |last| last.1 + 1),
                        until: NEVER,
                    });
                }
            }
        }
        lossy
    }

    fn coins(&self, model: &Model) -> Option<Coins> {
        if self.tosses.is_empty() || matches!(model.instance.coins, Coins::Clockwise(_)) {
            return None;
        }
        if model.setup.spec().tosses != Tosses::Direction {
            return Some(Coins::InOrder(self.tosses.iter().map(|toss| toss.1).collect()));
        }
        let mut clockwise = vec![true; model.setup.nodes() as usize];
        for &(node, port) in &self.tosses {
            clockwise[node as usize] = port == TwoWayRing::clockwise(node);
        }
        Some(Coins::Clockwise(clockwise))
    }
}
