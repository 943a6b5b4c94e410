//! The fast simulators, compared with the naive one on seeded random scenarios.

use super::naive::{self, History, Line, Reason};
use super::random::{Dice, cases};
use super::support::*;
use crate::Scenario;
use crate::algorithms::catalogue;
use crate::author::*;
use crate::engine::Cause;
use crate::engine::rng::{Random, Stream};
use std::hash::BuildHasher;

/// Longer runs are compared up to here. The naive simulator knows no limit, so theirs is higher.
const MOST_MESSAGES: u64 = 3000;

/// Compares every input that a node is handed, and then the counts.
fn compare(scenario: &Scenario) -> History {
    let scenario = &scenario.with(&[("limit", "5000")]).unwrap();
    let (report, events) = watch(scenario);
    let lines = events.iter().filter_map(|event| {
        let reason = match event.cause {
            Cause::Recovery => Reason::Recovery,
            Cause::Wake => Reason::Wake,
            Cause::Election => Reason::Election,
            Cause::Timeout => Reason::Timeout,
            Cause::Message(flight) if flight.stamp.is_copy => Reason::Copy(flight.stamp.number),
            Cause::Message(flight) if !flight.stamp.lost => Reason::Message(flight.stamp.number),
            _ => return None,
        };
        Some(Line { tick: event.tick, node: event.node, reason, sent: event.sent.end - 1 })
    });
    let mut lines: Vec<Line> = lines.collect();
    let expected = naive::simulate(scenario, MOST_MESSAGES);
    let is_whole = expected.sent < MOST_MESSAGES;
    if !is_whole {
        lines.truncate(expected.lines.len());
    }
    assert_eq!(lines, expected.lines, "{scenario:?}");
    assert_eq!(crate::run(scenario), report, "{scenario:?}");
    if is_whole {
        let mut run = scenario.simulate();
        run.finish();
        let counts = run.counts();
        assert_eq!(
            (counts.messages, counts.lost, counts.duplicated, counts.time),
            (expected.sent, expected.lost, expected.copies, expected.time),
            "{scenario:?}"
        );
    }
    expected
}

#[test]
fn every_algorithm_runs_as_in_the_naive_simulator() {
    for algorithm in catalogue() {
        for seed in cases(100) {
            compare(&Dice::new(seed).scenario(algorithm, 12, seed % 2 == 0));
        }
    }
}

#[test]
fn unreliable_links_and_schedules_act_as_in_the_naive_simulator() {
    let mut lost = 0;
    let mut copies = 0;
    for algorithm in catalogue() {
        for seed in cases(80) {
            let mut dice = Dice::new(seed);
            let scenario = dice.scenario(algorithm, 8, seed % 4 == 0);
            let history = compare(&dice.disturbed(&scenario));
            lost += history.lost;
            copies += history.copies;
        }
    }
    assert!(lost > 5000 && copies > 5000, "{lost} were lost, and {copies} copied");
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
            let timer = Timer { slot, note: table.below(2) as u16 };
            let ticks = table.below(8).into();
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
    let mut expired = 0;
    for table in cases(2000) {
        let link = format!("topology=complete:3&table={table}{}", keys[table as usize % 4]);
        let mut scenario = Scenario::for_algorithm(&restless, &link).unwrap();
        if table % 3 == 0 {
            scenario = Dice::new(table).disturbed(&scenario);
        }
        let lines = compare(&scenario).lines;
        expired += lines.iter().filter(|line| line.reason == Reason::Timeout).count();
    }
    assert!(expired > 5000);
}
