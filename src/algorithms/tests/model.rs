//! The engine's model of time, links, faults and chance, seen through a protocol that only talks.

use super::support::*;
use crate::author::*;
use crate::engine::*;
use crate::{Report, Scenario};
use std::collections::BTreeSet;

const fn number(key: &'static str) -> Parameter {
    let values = Values::Number { min: 0, max: |_| 1000, default: |_| Ok(0) };
    Parameter { key, title: "", help: "", values }
}

const SPEC: Spec = Spec {
    id: "talker",
    timing: Timing::Asynchronous,
    parameters: &[number("words"), number("alarm")],
    ..Spec::on(Family::Ring)
};

/// On waking it sends `words` messages, and sets a timer for `alarm` ticks if that is not 0.
struct Talker {
    words: u32,
    alarm: u32,
}

impl Protocol for Talker {
    type Node = Role;
    type Message = Label;
    type Wiring = OneWayRing;
    const SPEC: Spec = SPEC;

    fn init(&self, _: Knowledge<Self>) -> Role {
        Role::Asleep
    }

    fn wake(&self, role: &mut Role, cx: &mut impl Context<Self>) {
        *role = Role::Candidate;
        for _ in 0..self.words {
            cx.send(CLOCKWISE, cx.knows().label());
        }
        if self.alarm > 0 {
            cx.set_timer(Timer::slot(0), self.alarm.into());
        }
    }

    fn receive(&self, _: &mut Role, _: Port, _: Label, _: &mut impl Context<Self>) {}

    fn timeout(&self, _: &mut Role, _: Timer, _: &mut impl Context<Self>) {}

    fn status(&self, role: &Role) -> Status {
        Status::of(*role)
    }
}

fn talker(given: &Parameters) -> Talker {
    Talker { words: number("words").get(given), alarm: number("alarm").get(given) }
}

/// The watched run on a ring of three, checked against the counting run.
fn talk(keys: &str) -> (Report, Vec<Event>) {
    let scenario =
        Scenario::for_algorithm(&Algorithm::of(talker).into(), &format!("topology=ring:3&{keys}"))
            .unwrap();
    let watched = watch(&scenario);
    assert_eq!(watched.0, crate::run(&scenario), "{keys}");
    watched
}

fn story(keys: &str) -> String {
    let line = |event: &Event| {
        format!("{}:{} {}", event.tick, event.node, super::transcripts::cause(event.cause))
    };
    talk(keys).1.iter().map(line).collect::<Vec<_>>().join(", ")
}

/// Each message's number and tick of arrival, in order of arrival.
fn arrivals(keys: &str) -> Vec<(u64, Tick)> {
    flights(&talk(keys).1).iter().map(|flight| (flight.stamp.number, flight.arrival)).collect()
}

#[test]
fn within_a_tick_come_faults_then_wakes_then_deliveries_then_timers() {
    assert_eq!(
        story("words=1&alarm=1&starters=0,1@1&faults=link:0-2@1"),
        "0:0 wakes, 1:0 loses its link to 2, 1:1 wakes, 1:1 gets #1 from 0, 1:0 times out, \
         2:2 gets #2 from 1, 2:1 times out"
    );
}

#[test]
fn simultaneous_messages_are_handled_in_the_order_sent() {
    assert_eq!(arrivals("words=2&starters=2,0"), [(1, 1), (2, 1), (3, 1), (4, 1)]);
    assert_eq!(arrivals("words=1&starters=2,0@1&schedule=1@9,2@9"), [(1, 9), (2, 9)]);
}

#[test]
fn delays_cover_their_range_and_only_fifo_keeps_the_order() {
    let keys = "words=200&starters=0&delay=uniform:3-7";
    let loose = arrivals(&format!("{keys}&fifo=false"));
    let fifo = arrivals(keys);
    assert_eq!(BTreeSet::from_iter(loose.iter().map(|arrival| arrival.1)), (3..=7).collect());
    assert!(!loose.is_sorted());

    // Each arrives at its own time or with the one before it, so delays do not queue.
    let mut drawn = loose;
    drawn.sort_unstable();
    let held = drawn.iter().scan(0, |latest, &(number, tick)| {
        *latest = tick.max(*latest);
        Some((number, *latest))
    });
    assert_eq!(fifo, Vec::from_iter(held));
}

#[test]
fn a_link_loses_what_is_sent_on_it_or_in_flight_over_it() {
    // The one message is on link 0-1 from tick 5 to tick 8.
    for from in 0..12 {
        for until in from + 1..13 {
            let keys = format!("words=1&starters=0@5&delay=3&faults=link:1-0@{from}-{until}");
            let report = talk(&keys).0;
            let lost = from <= 8 && until > 5;
            let expected = if lost { (1, 1, 0) } else { (1, 0, 8) };
            assert_eq!((report.messages, report.lost, report.time), expected, "{keys}");
        }
    }
}

#[test]
fn a_crashed_node_is_silent_but_what_it_sent_still_arrives() {
    assert_eq!(
        story("words=1&alarm=5&delay=2&faults=crash:0@1,crash:2@0-4"),
        "0:2 crashes, 0:0 wakes, 0:1 wakes, 1:0 crashes, 2:1 gets #1 from 0, \
         2:2 misses #2 from 1, 4:2 recovers, 5:1 times out"
    );
}

#[test]
fn the_deposed_node_relays_but_neither_starts_nor_wins() {
    let link = "algorithm=refai-hypercube&labels=1,2,4,3";
    let (report, events) = watch(&scenario(link));
    let deposed: Vec<_> = events.iter().filter(|event| event.node == 2).collect();
    assert!(deposed.iter().all(|event| event.cause != Cause::Wake));
    assert!(deposed.iter().any(|event| !event.sent.is_empty()));
    assert_eq!(winning_labels(&report), [3]);
    assert_eq!(problems(&run(&format!("{link}&starters=2"))), ["no-leader", "assumption"]);
}

#[test]
fn time_is_the_last_delivery_whatever_timers_are_left() {
    assert_eq!(talk("words=1&alarm=900&delay=4").0.time, 4);
    // Here the timers of the asking nodes are never used.
    assert_eq!(elect("algorithm=bully&labels=1,2,3&timeout=5000").time, 2);
}

#[test]
fn the_limit_stops_a_run_only_when_it_needs_one_more_message() {
    for delay in ["unit", "uniform:1-5"] {
        let link = |limit| format!("labels=1,7,8,3,5,6,4,2&delay={delay}&limit={limit}");
        assert_eq!(elect(&link(21)).messages, 21);
        for limit in 1..21 {
            let report = run(&link(limit));
            assert_eq!((report.messages, problems(&report)), (limit, vec!["limit"]));
        }
    }
}

#[test]
fn a_slice_is_short_however_much_each_input_sends() {
    let hub = "algorithm=echo-extinction&topology=star:500&labels=ascending";
    for network in [hub, "algorithm=bully&topology=complete:500"] {
        for delay in ["unit", "uniform:1-2"] {
            let scenario = scenario(&format!("{network}&delay={delay}"));
            let mut run = scenario.simulate();
            let mut before = 0;
            while run.advance(u64::MAX, 1000) != Halt::Finished {
                assert!(run.messages() - before < 40_000, "{scenario:?} at {before}");
                before = run.messages();
            }
            assert!(before > 40_000, "{scenario:?}");
        }
    }
}

#[test]
fn nothing_happens_after_the_delivery_that_meets_the_limit() {
    let link = "algorithm=echo-extinction&topology=star:500&labels=ascending&limit=2000";
    let (report, events) = watch(&scenario(link));
    // 998 messages on waking, and 498 for each of the hub's first two deliveries.
    assert_eq!((report.messages, events.last().unwrap().sent.clone()), (2000, 1995..2001));
}

#[test]
fn a_schedule_moves_or_drops_single_messages_and_timers() {
    assert_eq!(
        story("words=3&alarm=2&starters=0&fifo=false&schedule=1@5,2@lost,t1@7"),
        "0:0 wakes, 1:1 misses #2 from 0, 1:1 gets #3 from 0, 5:1 gets #1 from 0, 7:0 times out"
    );
    assert_eq!(arrivals("words=2&starters=0&schedule=1@5"), [(1, 5), (2, 5)], "FIFO still holds");
    assert_eq!(arrivals("words=1&starters=0@4&schedule=1@2"), [(1, 5)], "time runs forwards");
}

#[test]
fn far_off_ticks_keep_their_order() {
    let ticks = [3, 255, 256, 257, 70_000, 1 << 40];
    let schedule = joined((1..).zip(ticks.iter().rev()).map(|(at, tick)| format!("{at}@{tick}")));
    let expected = Vec::from_iter((1..=6).rev().zip(ticks));
    assert_eq!(arrivals(&format!("words=6&starters=0&fifo=false&schedule={schedule}")), expected);
}

#[test]
fn labels_coins_and_delays_draw_on_separate_streams() {
    let instance = |keys: &str| scenario(&format!("topology=ring:30&{keys}")).instance().labels;
    let rival = "algorithm=korach-rotem-santoro&delay=1-9&starters=random:4&faults=random:2";
    assert_eq!(instance("seed=7"), instance(&format!("seed=7&{rival}")));
    assert_ne!(instance("seed=7"), instance("seed=8"));

    // Where each node's own label goes first, and how long it takes.
    let opening = |keys: &str| {
        let link = format!("algorithm=korach-rotem-santoro&topology=ring:30&fifo=false&{keys}");
        let mut first = flights(&watch(&scenario(&link)).1);
        first.sort_by_key(|flight| flight.stamp.number);
        first[..30].iter().map(|flight| (flight.to, flight.arrival)).unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (coins, delays) = opening("delay=1-9");
    assert_eq!(opening("delay=unit&labels=ascending").0, coins);
    assert_eq!(opening("delay=1-9&directions=c&labels=ascending").1, delays);
}

#[test]
fn random_labels_make_every_ring_equally_likely() {
    let ring = scenario("topology=ring:4");
    let mut seen = std::collections::BTreeMap::new();
    for seed in 0..24_000 {
        *seen.entry(Instance::new(ring.setup(), seed).labels).or_insert(0.0) += 1.0;
    }
    let chi_square: f64 = seen.values().map(|count: &f64| (count - 1000.0).powi(2) / 1000.0).sum();
    // With 23 degrees of freedom, chance exceeds 49.7 once in a thousand.
    assert!(seen.len() == 24 && chi_square < 49.7, "{chi_square}");
}
