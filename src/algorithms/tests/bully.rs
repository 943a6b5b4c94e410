//! Bully under crashes, recoveries and a short time-out.

use super::conformance::keeps_its_promise;
use super::random::{Dice, cases};
use super::support::*;

/// The example of the University of Illinois's CS 425: 80 is dead, and 6 notices.
const CLASS: &str = "algorithm=bully&labels=3,5,6,12,32,80&starters=2";

#[test]
fn the_classroom_example_costs_6_elections_3_oks_and_4_coordinators() {
    let report = elect(&format!("{CLASS}&faults=crash:5"));
    assert_eq!(["election", "ok", "coordinator"].map(|kind| report.by_kind[kind]), [6, 3, 4]);
    assert_eq!(winning_labels(&report), [32]);
}

#[test]
fn the_verdict_counts_the_ticks_up_to_a_win_by_time_out() {
    let report = elect("algorithm=bully&labels=1,2&starters=P1&faults=crash:P2&timeout=10");
    assert!(report.verdict.contains("1 message and 10 ticks"), "{}", report.verdict);
}

#[test]
fn a_crash_is_within_the_assumptions_exactly_when_the_classroom_example_survives_it() {
    let mut fatal = Vec::new();
    for dead in ["", "crash:5,"] {
        for (node, tick) in (0..6).flat_map(|node| (0..12).map(move |tick| (node, tick))) {
            let scenario = scenario(&format!("{CLASS}&faults={dead}crash:{node}@{tick}"));
            let ok = crate::run(&scenario).ok;
            assert_eq!(keeps_its_promise(&scenario), ok, "{scenario:?}");
            fatal.extend((!ok).then_some((dead, node, tick)));
        }
    }
    // The starter before it starts, or the winner after it has won: 80 at tick 1, 32 at tick 3.
    let expected = |dead, winner, reign: u32| {
        [(dead, 2, 0)].into_iter().chain((reign + 1..12).map(move |tick| (dead, winner, tick)))
    };
    assert_eq!(fatal, Vec::from_iter(expected("", 5, 1).chain(expected("crash:5,", 4, 3))));
}

#[test]
fn a_dead_coordinator_is_replaced_only_by_an_election_after_its_last_messages() {
    let link =
        |wake| format!("algorithm=bully&labels=1,2,3&starters=2,0@{wake}&faults=crash:2@1&delay=5");
    assert_eq!(winning_labels(&elect(&link(6))), [2]);
    // Its own election is cut short, but the node that it asks holds one in time.
    assert_eq!(winning_labels(&elect(&link(4))), [2]);
    let early = run(&link(0));
    assert!(early.assumptions[0].contains("P3 may be leading"), "{early:?}");
}

#[test]
fn a_starter_that_dies_must_have_asked_a_survivor() {
    let link = |starter| {
        format!(
            "algorithm=bully&labels=1,2,3,4&starters={starter}&faults=crash:3,crash:{starter}@1"
        )
    };
    assert_eq!(winning_labels(&elect(&link(0))), [3]);
    let report = run(&link(2));
    assert_eq!(problems(&report), ["no-leader", "assumption"]);
    assert!(report.verdict.contains("reaches a survivor"), "{}", report.verdict);
}

#[test]
fn the_best_node_takes_over_whenever_it_returns() {
    for delay in ["unit", "uniform:1-4"] {
        for (from, length) in (0..20).flat_map(|from| (1..20).map(move |length| (from, length))) {
            let link = format!("{CLASS}&delay={delay}&faults=crash:5@{from}-{}", from + length);
            assert_eq!(winning_labels(&elect(&link)), [80], "{link}");
        }
    }
}

#[test]
fn a_recovering_node_holds_its_election_even_after_a_dead_coordinators_last_words() {
    // Node 1 is back at tick 3, just in time to hear from node 2, which died at tick 1.
    let link = "algorithm=bully&labels=1,2,3&starters=2&delay=3&faults=crash:2@1,crash:1@1-3";
    assert_eq!(winning_labels(&elect(link)), [2]);
}

#[test]
fn a_time_out_shorter_than_a_round_trip_makes_two_coordinators() {
    for timeout in 1..=8 {
        let report = run(&format!("{CLASS}&delay=3&timeout={timeout}"));
        let expected = (timeout < 6).then_some(&"several-leaders");
        assert_eq!(problems(&report).first(), expected, "timeout={timeout}");
        assert_eq!(report.verdict.contains("a round trip can take 6"), timeout < 6);
    }
}

#[test]
fn a_dead_link_ends_the_retries() {
    // Node 0 keeps getting an OK from node 1, but never hears from the coordinator.
    let report = run("algorithm=bully&labels=1,2,3&starters=0&faults=link:0-2&limit=1000");
    assert_eq!(problems(&report), ["uninformed", "assumption"]);
}

#[test]
fn storms_of_crashes_and_recoveries_never_beat_the_assumptions() {
    let (mut within, mut survived) = (0, 0);
    for seed in cases(30_000) {
        let mut dice = Dice::new(seed);
        let (nodes, (delay, slowest)) = (dice.between(2, 6), dice.delay());
        let horizon = slowest * *dice.pick(&[2, 4, 8, 20]);
        // The best nodes matter most, so they crash most.
        let mut faults = Vec::new();
        for node in 0..nodes {
            if dice.below(nodes + 1) <= node {
                faults.push(dice.outages(&format!("crash:{node}"), horizon));
            }
        }
        let scenario = scenario(&format!(
            "algorithm=bully&labels={}&starters={}&delay={delay}&fifo={}&timeout={}&faults={}\
             &seed={seed}",
            joined(0..nodes),
            dice.starters(nodes, 2 * horizon),
            dice.one_in(2),
            2 * slowest + dice.pick(&[0, 0, 1, 7]),
            if faults.is_empty() { "none".into() } else { faults.join(",") },
        ));
        within += u32::from(keeps_its_promise(&scenario));
        survived += u32::from(crate::run(&scenario).ok);
    }
    assert!(survived > 10_000);
    assert_eq!(within, survived, "a run that succeeds has broken no assumption");
}
