//! A naive simulator, as the oracle for the fast ones. It has one sorted map of events and no
//! shortcuts. It steps nodes through the explorer's interface, so it also holds the explorer and
//! the simulator to one meaning of timers.

use super::random::{Dice, cases};
use super::support::*;
use crate::Scenario;
use crate::algorithms::catalogue;
use crate::author::*;
use crate::engine::rng::{Random, Stream};
use crate::engine::transitions::{Input, Sent};
use crate::engine::{Cause, NEVER, Target};
use std::collections::BTreeMap;
use std::hash::BuildHasher;

/// When, where, why, and how many messages had been sent by the end of it.
type Line = (Tick, NodeId, String, u64);

#[derive(Clone, Copy)]
enum Due {
    Recovery(NodeId),
    Wake(NodeId),
    Message(u64, Sent),
    Timer(u64, NodeId, Timer),
}

/// Every input that a node is handed, in order.
fn reference(scenario: &Scenario) -> Vec<Line> {
    let (setup, instance) = (scenario.setup(), scenario.instance());
    let mut nodes = scenario.algorithm().transitions(setup, instance.clone());
    let mut states: Vec<_> = (0..setup.nodes()).map(|node| nodes.initial(node)).collect();
    let down = |target, first, last| {
        let mut faults = instance.faults.all().iter();
        faults.any(|fault| fault.target == target && fault.from <= last && first < fault.until)
    };
    // By tick, then recoveries, wake-ups, messages and timers, and then by node or by number.
    let mut agenda = BTreeMap::new();
    for fault in instance.faults.all().iter().filter(|fault| fault.until != NEVER) {
        if let Target::Node(node) = fault.target {
            agenda.insert((fault.until, 0, u64::from(node)), Due::Recovery(node));
        }
    }
    for (node, tick) in instance.wakes(setup) {
        agenda.insert((tick, 1, node.into()), Due::Wake(node));
    }
    let stream = |stream| Random::new(instance.seed, stream);
    let (mut delays, mut coins) = (stream(Stream::Delays), stream(Stream::Coins));
    let mut durations = stream(Stream::Timeouts);
    let (mut sent, mut timers_set, mut tossed, mut sorted) = (0, 0, 0, 0);
    let (mut last_arrival, mut slots, mut lines) = (BTreeMap::new(), BTreeMap::new(), Vec::new());

    while let Some(&(now, ..)) =
        agenda.keys().next().filter(|key| sent < 3000 && key.0 <= setup.until)
    {
        if std::mem::replace(&mut sorted, now) != now {
            // Each node's messages trade places among themselves, by a bubble sort.
            let keys: Vec<_> =
                agenda.range((now, 2, 0)..(now, 3, 0)).map(|entry| *entry.0).collect();
            for at in 0..keys.len() {
                let mut place = at;
                for earlier in (0..at).rev() {
                    let (Due::Message(_, a), Due::Message(_, b)) =
                        (agenda[&keys[place]], agenda[&keys[earlier]])
                    else {
                        unreachable!()
                    };
                    if a.to != b.to {
                        continue;
                    }
                    let same_link = setup.fifo && a.arrival_port == b.arrival_port;
                    if same_link || !nodes.goes_before(a.message, b.message) {
                        break;
                    }
                    let moved = agenda.insert(keys[earlier], agenda[&keys[place]]).unwrap();
                    agenda.insert(keys[place], moved);
                    place = earlier;
                }
            }
        }
        let (node, input, why) = match agenda.pop_first().unwrap().1 {
            Due::Recovery(node) => (node, Input::Recovery, "recovery".into()),
            Due::Wake(node) if instance.deposed == Some(node) => continue,
            Due::Wake(node) if !nodes.status(states[node as usize]).can_start => continue,
            Due::Wake(node) => (node, Input::Wake, "wake".into()),
            Due::Message(number, Sent { to, arrival_port, message }) => {
                (to, Input::Message { arrival_port, message }, format!("#{number}"))
            }
            Due::Timer(number, node, timer) => {
                let replaced = slots[&(node, timer.slot)] != number;
                if replaced || !nodes.is_running(states[node as usize], timer) {
                    continue;
                }
                (node, Input::Timeout(timer), "timeout".into())
            }
        };
        if down(Target::Node(node), now, now) {
            continue;
        }
        let (state, mut outcomes) = (states[node as usize], Vec::new());
        while let Some(&options) = nodes.step(state, input, &outcomes).tosses.get(outcomes.len()) {
            let drawn = coins.below(options);
            outcomes
                .push(instance.coins.fixed(tossed, node).map_or(drawn, |fixed| fixed % options));
            tossed += 1;
        }
        let step = nodes.step(state, input, &outcomes);
        states[node as usize] = step.state;
        for message in step.sent {
            sent += 1;
            let spread = setup.delay.max - setup.delay.min;
            let delay = setup.delay.min + if spread == 0 { 0 } else { delays.below(spread + 1) };
            let latest = last_arrival.entry((message.to, message.arrival_port)).or_insert(0);
            *latest = (now + Tick::from(delay)).max(if setup.fifo { *latest } else { 0 });
            let (link, receiver) = (Target::link(node, message.to), Target::Node(message.to));
            if !down(link, now, *latest) && !down(receiver, *latest, *latest) {
                agenda.insert((*latest, 2, sent), Due::Message(sent, message));
            }
        }
        for (timer, ticks) in step.timers {
            timers_set += 1;
            let spread = (ticks.end() - ticks.start()) as u32;
            let ticks =
                ticks.start() + if spread == 0 { 0 } else { durations.below(spread + 1).into() };
            slots.insert((node, timer.slot), timers_set);
            agenda.insert((now + ticks.max(1), 3, timers_set), Due::Timer(timers_set, node, timer));
        }
        lines.push((now, node, why, sent));
    }
    lines
}

/// Says how many timers expired.
fn check(scenario: &Scenario) -> usize {
    let scenario = &scenario.with(&[("limit", "5000"), ("loss", ""), ("duplication", "")]).unwrap();
    let (report, events) = watch(scenario);
    let seen = events.iter().filter_map(|event| {
        let why = match event.cause {
            Cause::Recovery => "recovery".into(),
            Cause::Wake => "wake".into(),
            Cause::Timeout => "timeout".into(),
            Cause::Message(flight) if !flight.stamp.lost => format!("#{}", flight.stamp.number),
            _ => return None,
        };
        Some((event.tick, event.node, why, event.sent.end - 1))
    });
    let (seen, expected): (Vec<Line>, _) = (seen.collect(), reference(scenario));
    let whole = expected.last().is_none_or(|last| last.3 < 3000);
    assert_eq!(if whole { &seen[..] } else { &seen[..expected.len()] }, expected, "{scenario:?}");
    assert_eq!(crate::run(scenario), report, "{scenario:?}");
    expected.iter().filter(|line| line.2 == "timeout").count()
}

#[test]
fn every_algorithm_runs_as_in_the_naive_simulator() {
    for algorithm in catalogue() {
        for seed in cases(150) {
            check(&Dice::new(seed).scenario(algorithm, 12, seed % 2 == 0));
        }
    }
}

const TABLE: Parameter = Parameter {
    key: "table",
    title: "",
    help: "",
    values: Values::Number { min: 0, max: |_| u32::MAX, default: |_| Ok(0) },
};

/// Sets, replaces and cancels timers and sends messages, as a table drawn from its number says.
struct Restless(u32);

impl Restless {
    fn act(&self, steps: &mut u8, input: u32, cx: &mut impl Context<Self>) {
        let hash = rustc_hash::FxBuildHasher.hash_one((self.0, cx.knows().label(), *steps, input));
        let mut table = Random::new((hash ^ hash >> 32) as u32, Stream::Trials);
        *steps = steps.saturating_add(1);
        for _ in 0..if *steps < 12 { 1 + table.below(4) } else { 0 } {
            // The last slot is beyond those that the simulator keeps as bits.
            let slot = [0, 1, 100][table.below(3) as usize];
            let (timer, ticks) =
                (Timer { slot, note: table.below(2) as u16 }, table.below(8).into());
            match table.below(12) {
                0..4 => cx.set_timer(timer, ticks),
                4 => cx.set_timer_within(timer, ticks..=ticks + 2000),
                5..8 => cx.cancel_timer(slot),
                8 => cx.change_timer(TimerChange::CancelAll),
                _ => cx.send(table.below(2), cx.knows().label()),
            }
        }
    }
}

impl Protocol for Restless {
    type Node = u8;
    type Message = Label;
    type Wiring = Complete;
    const SPEC: Spec =
        Spec { timing: Timing::Asynchronous, parameters: &[TABLE], ..Spec::on(Family::Complete) };

    fn init(&self, _: Knowledge<Self>) -> u8 {
        0
    }

    fn wake(&self, steps: &mut u8, cx: &mut impl Context<Self>) {
        self.act(steps, 0, cx);
    }

    fn receive(&self, steps: &mut u8, from: Port, _: Label, cx: &mut impl Context<Self>) {
        self.act(steps, 1 + from, cx);
    }

    fn timeout(&self, steps: &mut u8, timer: Timer, cx: &mut impl Context<Self>) {
        self.act(steps, u32::from(10 + 2 * timer.slot + timer.note), cx);
    }

    fn status(&self, steps: &u8) -> Status {
        Status::of(if *steps == 0 { Role::Asleep } else { Role::Candidate })
    }
}

#[test]
fn random_protocols_with_timers_run_as_in_the_naive_simulator() {
    let restless = Algorithm::of(|parameters| Restless(TABLE.get(parameters))).into();
    let keys = ["", "&delay=1-5", "&faults=crash:1@3-6", "&delay=2-4&fifo=false&starters=0,1@4"];
    let expired = cases(2000).map(|table| {
        let link = format!("topology=complete:3&table={table}{}", keys[table as usize % 4]);
        check(&Scenario::for_algorithm(&restless, &link).unwrap())
    });
    assert!(expired.sum::<usize>() > 5000);
}
