//! Safety and liveness, the ways that links can fail, and the two algorithms that detect failures.

use super::support::*;
use crate::engine::verdict::Property::*;

#[test]
fn safety_and_liveness_are_judged_apart() {
    for (link, safety, liveness) in [
        ("labels=1,2,3", Holds, Holds),
        ("labels=1,2,3&until=3", Holds, Holds),
        ("labels=1,2,3&until=2", Holds, Undecided),
        ("labels=1,2,3&limit=2", Holds, Undecided),
        ("labels=1,2,3&faults=link:0-1", Holds, Violated),
        ("labels=1,2,3&faults=link:0-1&until=90", Holds, Violated),
        ("labels=3,1,3", Violated, Holds),
        ("labels=1,2,3&announce=true&until=4", Holds, Undecided),
        ("labels=1,2,3&announce=true&until=elected", Holds, Holds),
        ("labels=1,2,3&faults=crash:2@50&until=10", Holds, Holds),
        ("algorithm=bully&labels=1,2,3&starters=0&faults=crash:2@0-10&until=11", Holds, Undecided),
        ("algorithm=bully&labels=1,2,3&timeout=500&faults=link:0-1@0-1&until=90", Holds, Holds),
    ] {
        let report = run(link);
        assert_eq!((report.safety, report.liveness), (safety, liveness), "{link}");
        assert_eq!(report.ok, (safety, liveness) == (Holds, Holds), "{link}");
        assert_eq!(watch(&scenario(link)).0, report, "{link}");
    }
}

#[test]
fn a_one_way_cut_loses_only_what_goes_that_way() {
    assert!(run("labels=1,2,3&faults=oneway:1-0").ok);
    assert_eq!(problems(&run("labels=1,2,3&faults=oneway:0-1")), ["no-leader", "assumption"]);
}

#[test]
fn a_partition_is_the_links_between_its_two_sides() {
    let base = "algorithm=floodmax&topology=grid:3x2&labels=ascending&faults=";
    let expected = run(&format!("{base}link:0-1@1-3,link:3-4@1-3"));
    assert_eq!(run(&format!("{base}partition:0.3@1-3")), expected);
    assert_eq!(run(&format!("{base}partition:P2.P3.P5.P6@1-3")), expected);
    assert!(expected.lost > 0);
}

#[test]
fn a_slow_link_has_its_own_delay() {
    assert_eq!(elect("labels=1,2,3&slow=1-0:50").time, 52);
    assert!(
        run("algorithm=bully&labels=1,2&slow=0-1:9").verdict.contains("link P1–P2 takes 9 ticks")
    );
}

#[test]
fn loss_and_duplication_strike_as_often_as_they_say_and_leave_the_delays_alone() {
    let opening = |keys: &str| {
        let link = format!("algorithm=floodmax&topology=complete:100&delay=1-9&fifo=false&{keys}");
        let (report, events) = watch(&scenario(&link));
        let mut originals = flights(&events);
        originals.retain(|flight| !flight.stamp.is_copy && flight.stamp.number <= 9900);
        originals.sort_by_key(|flight| flight.stamp.number);
        (report, Vec::from_iter(originals.iter().map(|flight| flight.arrival)))
    };
    let plain = opening("");
    let (lossy, delays) = opening("loss=0.2");
    // Of 9,900 messages, with a standard deviation of 40.
    assert!(lossy.lost.abs_diff(1980) < 160 && delays == plain.1, "{}", lossy.lost);
    let (doubled, delays) = opening("duplication=20%25");
    assert!(doubled.duplicated.abs_diff(1980) < 160 && delays == plain.1);
    assert!(doubled.assumptions[0].contains("no message arrives twice"));
}

#[test]
fn a_schedule_can_copy_a_message() {
    let (report, events) = watch(&scenario("labels=1&schedule=c1@5"));
    let arrivals = Vec::from_iter(
        flights(&events).iter().map(|flight| (flight.arrival, flight.stamp.is_copy)),
    );
    assert_eq!((report.messages, arrivals), (1, vec![(1, false), (5, true)]));
}

#[test]
fn any_live_node_can_hold_an_election_again() {
    for algorithm in ["bully", "ring-list"] {
        let link = format!("algorithm={algorithm}&labels=1,2,3,4&starters=0");
        assert_eq!(
            winning_labels(&elect(&format!("{link}&faults=crash:3@20&elections=1@22"))),
            [3]
        );
        assert!(elect(&format!("{link}&elections=3@20")).messages > elect(&link).messages);
    }
}

#[test]
fn the_ring_steps_over_nodes_that_are_down() {
    let ring = "algorithm=ring-list&labels=0,1,2,3,4,5,6,7&starters=3";
    for (faults, up, winner) in
        [("none", 8, 7), ("crash:7", 7, 6), ("crash:4,crash:5,crash:7", 5, 6)]
    {
        let report = elect(&format!("{ring}&faults={faults}"));
        let counts =
            ["election", "coordinator", "acknowledgement"].map(|kind| report.by_kind[kind]);
        assert_eq!(
            (counts, report.lost, winning_labels(&report)),
            ([8, 8, 2 * up], 2 * (8 - up), vec![winner])
        );
    }
    assert_eq!(
        winning_labels(&elect(&format!("{ring}&faults=crash:3@1"))),
        [7],
        "its starter crashes"
    );
}

#[test]
fn omega_agrees_in_the_end_whatever_the_bound_on_delays() {
    for seed in 0..200 {
        let link = format!(
            "algorithm=omega&labels=2,4,1,3&delay=1-40&faults=crash:1@100&until=3000&seed={seed}"
        );
        let (report, events) = watch(&scenario(&link));
        assert_eq!((report.ok, winning_labels(&report)), (true, vec![3]), "{link}");
        assert!(!firings(&events, "Correct").is_empty(), "{link}");
    }
}
