//! A naive simulator, as the oracle for the fast ones. It has one sorted map of events and no
//! shortcuts, and follows "The model" in docs/scenarios.md. It steps nodes through the explorer's
//! interface, so it also holds the explorer and the simulator to one meaning of timers.

use crate::Scenario;
use crate::engine::rng::{Random, Stream};
use crate::engine::transitions::{Input, Sent, Step, Transitions};
use crate::engine::{CERTAIN, Instance, NEVER, NodeId, Port, Setup, Target, Tick, Timer};
use std::collections::BTreeMap;

/// Why a node is handed an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Recovery,
    Wake,
    Election,
    /// The message with this number, or a copy of it.
    Message(u64),
    Copy(u64),
    Timeout,
}

/// One input that a node was handed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub tick: Tick,
    pub node: NodeId,
    pub reason: Reason,
    /// How many messages had been sent by the end of it.
    pub sent: u64,
}

/// What happened in a run.
#[derive(Default)]
pub struct History {
    pub lines: Vec<Line>,
    pub sent: u64,
    pub lost: u64,
    pub copies: u64,
    /// The tick of the last delivery.
    pub time: Tick,
}

/// The parts of a tick, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Recoveries,
    Wakes,
    Elections,
    Messages,
    Timers,
}

/// A place in the agenda.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct When {
    tick: Tick,
    part: Part,
    /// A node's number or, for messages and timers, the order in which they were posted.
    order: u64,
}

#[derive(Clone, Copy)]
struct Due {
    node: NodeId,
    reason: Reason,
    input: Input,
}

struct Naive<'a> {
    setup: &'a Setup,
    instance: Instance,
    nodes: Box<dyn Transitions>,
    states: Vec<u32>,
    agenda: BTreeMap<When, Due>,
    now: Tick,
    history: History,
    deliveries_posted: u64,
    timers_set: u64,
    tosses: usize,
    /// By receiver and port.
    last_arrival: BTreeMap<(NodeId, Port), Tick>,
    /// The number of the latest timer in each node's slot.
    latest_timer: BTreeMap<(NodeId, u16), u64>,
    coins: Random,
    delays: Random,
    durations: Random,
    losses: Random,
    duplicates: Random,
}

/// Runs a scenario to its end, or until `most` messages have been sent.
pub fn simulate(scenario: &Scenario, most: u64) -> History {
    let mut naive = Naive::new(scenario);
    while let Some(&next) = naive.agenda.keys().next()
        && next.tick <= naive.setup.until
        && naive.history.sent < most
    {
        if next.tick != naive.now {
            naive.now = next.tick;
            naive.sort_deliveries();
        }
        let due = naive.agenda.remove(&next).unwrap();
        if naive.happens(next, due) {
            naive.handle(due);
        }
    }
    naive.history
}

/// A fixed value takes nothing from the stream.
fn draw(stream: &mut Random, least: Tick, most: Tick) -> Tick {
    if least == most { least } else { least + Tick::from(stream.below((most - least + 1) as u32)) }
}

impl<'a> Naive<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        let setup = scenario.setup();
        let instance = scenario.instance();
        let mut nodes = scenario.algorithm().transitions(setup, instance.clone());
        let mut agenda = BTreeMap::new();
        let mut plan = |tick, part, node: NodeId, reason, input| {
            agenda.insert(When { tick, part, order: node.into() }, Due { node, reason, input });
        };
        for (node, fault) in instance.faults.crashes().filter(|(_, fault)| fault.until != NEVER) {
            plan(fault.until, Part::Recoveries, node, Reason::Recovery, Input::Recovery);
        }
        for (node, tick) in instance.wakes(setup) {
            plan(tick, Part::Wakes, node, Reason::Wake, Input::Wake);
        }
        for &(node, tick) in instance.elections() {
            plan(tick, Part::Elections, node, Reason::Election, Input::Election);
        }
        Self {
            setup,
            states: (0..setup.nodes()).map(|node| nodes.initial(node)).collect(),
            nodes,
            agenda,
            now: 0,
            history: History::default(),
            deliveries_posted: 0,
            timers_set: 0,
            tosses: 0,
            last_arrival: BTreeMap::new(),
            latest_timer: BTreeMap::new(),
            coins: Random::new(instance.seed, Stream::Coins),
            delays: Random::new(instance.seed, Stream::Delays),
            durations: Random::new(instance.seed, Stream::Timeouts),
            losses: Random::new(instance.seed, Stream::Loss),
            duplicates: Random::new(instance.seed, Stream::Duplication),
            instance,
        }
    }

    /// Whether `target` is down at any tick from `first` to `last`.
    fn is_down(&self, target: Target, first: Tick, last: Tick) -> bool {
        let mut faults = self.instance.faults.all().iter();
        faults.any(|fault| fault.target == target && fault.from <= last && first < fault.until)
    }

    /// Each node's messages of this tick trade places among themselves, by a bubble sort.
    fn sort_deliveries(&mut self) {
        let start_of = |part| When { tick: self.now, part, order: 0 };
        let deliveries = self.agenda.range(start_of(Part::Messages)..start_of(Part::Timers));
        let places: Vec<When> = deliveries.map(|(&when, _)| when).collect();
        for (at, mut place) in places.iter().copied().enumerate() {
            let moving = self.agenda[&place];
            for &earlier in places[..at].iter().rev() {
                let ahead = self.agenda[&earlier];
                if ahead.node != moving.node {
                    continue;
                }
                if !self.overtakes(moving.input, ahead.input) {
                    break;
                }
                self.agenda.insert(earlier, moving);
                self.agenda.insert(place, ahead);
                place = earlier;
            }
        }
    }

    fn overtakes(&self, later: Input, earlier: Input) -> bool {
        let (
            Input::Message { arrival_port, message },
            Input::Message { arrival_port: earlier_port, message: earlier_message },
        ) = (later, earlier)
        else {
            unreachable!("only messages are sorted")
        };
        let keeps_order = self.setup.fifo && arrival_port == earlier_port;
        !keeps_order && self.nodes.goes_before(message, earlier_message)
    }

    fn happens(&self, when: When, Due { node, reason, input }: Due) -> bool {
        let state = self.states[node as usize];
        if self.is_down(Target::Node(node), self.now, self.now) {
            return false;
        }
        match input {
            Input::Wake | Input::Election => {
                let can_start = reason == Reason::Election || self.nodes.status(state).can_start;
                can_start && self.instance.deposed != Some(node)
            }
            Input::Timeout(timer) => {
                let is_latest = self.latest_timer[&(node, timer.slot)] == when.order;
                is_latest && self.nodes.is_running(state, timer)
            }
            Input::Message { .. } | Input::Recovery => true,
        }
    }

    fn handle(&mut self, Due { node, reason, input }: Due) {
        let step = self.step(node, input);
        self.states[node as usize] = step.state;
        for message in step.sent {
            self.send(node, message);
        }
        for (timer, ticks) in step.timers {
            self.set_timer(node, timer, *ticks.start(), *ticks.end());
        }
        if matches!(input, Input::Message { .. }) {
            self.history.time = self.now;
        }
        self.history.lines.push(Line { tick: self.now, node, reason, sent: self.history.sent });
    }

    /// Tries the handler again and again, with one more toss decided each time.
    fn step(&mut self, node: NodeId, input: Input) -> Step {
        let mut outcomes = Vec::new();
        loop {
            let step = self.nodes.step(self.states[node as usize], input, &outcomes);
            let Some(&options) = step.tosses.get(outcomes.len()) else { return step };
            let drawn = self.coins.below(options);
            let fixed = self.instance.coins.fixed(self.tosses, node);
            outcomes.push(fixed.map_or(drawn, |fixed| fixed % options));
            self.tosses += 1;
        }
    }

    fn send(&mut self, from: NodeId, sent: Sent) {
        self.history.sent += 1;
        let number = self.history.sent;
        let setup = self.setup;
        let is_this_link = |&&((a, b), _): &&_| Target::link(a, b) == Target::link(from, sent.to);
        let slow = setup.slow.iter().find(is_this_link).map(|&(_, delay)| Tick::from(delay));

        let drawn = draw(&mut self.delays, setup.delay.min.into(), setup.delay.max.into());
        let mut arrival = self.now + slow.unwrap_or(drawn);
        let mut is_dropped = self.losses.below(CERTAIN) < setup.loss;
        match setup.schedule.messages.iter().find(|&&(listed, _)| listed == number) {
            Some(&(_, Some(tick))) => arrival = tick,
            Some((_, None)) => is_dropped = true,
            None => {}
        }
        let listed = setup.schedule.copies.iter().filter(|&&(listed, _)| listed == number);
        let mut copies: Vec<Tick> = listed.map(|&(_, tick)| tick).collect();
        if self.duplicates.below(CERTAIN) < setup.duplication {
            let extra = self.duplicates.below(setup.delay.max - setup.delay.min + 1);
            copies.push(self.now + slow.unwrap_or((setup.delay.min + extra).into()));
        }

        // A copy may pass its own original, but on a FIFO link no earlier message.
        let channel = (sent.to, sent.arrival_port);
        let before = self.last_arrival.get(&channel).filter(|_| setup.fifo);
        let earliest = before.copied().unwrap_or(0).max(self.now + 1);
        let arrival = arrival.max(earliest);
        if is_dropped || !self.post(from, sent, Reason::Message(number), arrival) {
            self.history.lost += 1;
        }
        // A lost message still holds back those behind it. A lost copy was never made.
        let mut last = arrival;
        for copy in copies.into_iter().map(|tick| tick.max(earliest)) {
            if !is_dropped && self.post(from, sent, Reason::Copy(number), copy) {
                self.history.copies += 1;
                last = last.max(copy);
            }
        }
        self.last_arrival.insert(channel, last);
    }

    /// Puts a delivery on the agenda, unless a fault loses it. Says whether it will arrive.
    fn post(&mut self, from: NodeId, sent: Sent, reason: Reason, arrival: Tick) -> bool {
        let Sent { to, arrival_port, message } = sent;
        if self.is_down(Target::link(from, to), self.now, arrival)
            || self.is_down(Target::OneWay(from, to), self.now, arrival)
            || self.is_down(Target::Node(to), arrival, arrival)
        {
            return false;
        }
        self.deliveries_posted += 1;
        let when = When { tick: arrival, part: Part::Messages, order: self.deliveries_posted };
        let input = Input::Message { arrival_port, message };
        self.agenda.insert(when, Due { node: to, reason, input });
        true
    }

    fn set_timer(&mut self, node: NodeId, timer: Timer, shortest: Tick, longest: Tick) {
        self.timers_set += 1;
        let number = self.timers_set;
        let drawn = self.now + draw(&mut self.durations, shortest, longest);
        let listed = self.setup.schedule.timers.iter().find(|&&(listed, _)| listed == number);
        let expiry = listed.map_or(drawn, |&(_, tick)| tick).max(self.now + 1);
        self.latest_timer.insert((node, timer.slot), number);
        let when = When { tick: expiry, part: Part::Timers, order: number };
        let due = Due { node, reason: Reason::Timeout, input: Input::Timeout(timer) };
        self.agenda.insert(when, due);
    }
}
