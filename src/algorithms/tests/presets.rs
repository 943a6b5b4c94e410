//! Every ready scenario does what its note says.

use super::curves::small_networks;
use super::support::*;
use crate::Scenario;
use crate::algorithms::{catalogue, find};
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;
use crate::engine::{Cause, Event, Purpose, Tag};

fn preset(id: &str, name: &str) -> Scenario {
    let algorithm = find(id).unwrap();
    let mut presets = algorithm.spec.notes.presets.iter();
    let preset = presets.find(|preset| preset.name == name && preset.purpose != Purpose::Lesson);
    Scenario::for_algorithm(algorithm, preset.expect(name).keys).unwrap()
}

fn report(id: &str, name: &str) -> crate::Report {
    crate::run(&preset(id, name))
}

/// The nodes that apply a rule, in order.
fn nodes(id: &str, name: &str, rule: &str) -> Vec<u32> {
    firings(&watch(&preset(id, name)).1, rule).iter().map(|event| event.node).collect()
}

#[test]
fn every_algorithm_has_one_gallery_entry_and_a_failure() {
    for spec in catalogue().iter().map(|algorithm| algorithm.spec) {
        let count = |purpose| spec.notes.presets.iter().filter(|p| p.purpose == purpose).count();
        assert!(count(Purpose::Gallery) == 1 && count(Purpose::Failure) > 0, "{}", spec.id);
    }
}

#[test]
fn failures_fail_for_a_named_reason_and_the_rest_elect() {
    for algorithm in catalogue() {
        for preset in algorithm.spec.notes.presets {
            let link = format!("algorithm={}&{}", algorithm.spec.id, preset.keys);
            match preset.purpose {
                Purpose::Lesson => assert_eq!(scenario(&link).setup().spec().id, algorithm.spec.id),
                Purpose::Failure => {
                    let report = run(&link);
                    assert!(!report.ok && report.verdict.contains(" assumes "), "{link}");
                    assert!(report.messages < 1000, "{link} is too long to watch");
                }
                _ => _ = elect(&link),
            }
        }
    }
}

#[test]
fn best_and_worst_cases_are_the_best_and_the_worst() {
    let mut checked = 0;
    for algorithm in catalogue() {
        for preset in algorithm.spec.notes.presets.iter().filter(|p| p.purpose == Purpose::Extreme)
        {
            let quantity = match preset.name {
                "Best case" => Fewest,
                "Worst case" => Most,
                _ => continue,
            };
            let base = scenario(&format!("algorithm={}", algorithm.spec.id));
            for network in small_networks(&algorithm.spec) {
                let extreme = base.with(&[("topology", &network)]).unwrap().preset(preset).unwrap();
                let census = Census::of(&extreme);
                let expected = if quantity == Most { census.most() } else { census.fewest() };
                assert_eq!(crate::run(&extreme).messages, expected, "{extreme:?}");
            }
            for nodes in [9, 13, 31, 32, 33, 100, 257] {
                let extreme = base.resized(nodes).unwrap().preset(preset).unwrap();
                let messages = crate::run(&extreme).messages as f64;
                assert_eq!(Some(messages), curve(&extreme, Exact, quantity), "{extreme:?}");
            }
            checked += 1;
        }
    }
    assert!(checked >= 11, "{checked}");
}

#[test]
fn the_failures_are_those_that_the_notes_describe() {
    let failures = [
        ("chang-roberts", "Equal labels", "several-leaders"),
        ("korach-rotem-santoro", "Equal labels", "several-leaders"),
        ("lelann", "Overtaking", "several-leaders"),
        ("hirschberg-sinclair", "Equal labels", "several-leaders"),
        ("franklin", "Equal labels", "several-leaders"),
        ("peterson", "Overtaking", "wrong-leader"),
        ("peterson-improved", "Overtaking", "no-leader"),
        ("itai-rodeh", "One id", "limit"),
        ("refai-hypercube", "A cut link", "no-leader"),
        ("refai-hypercube-resilient", "A failure on a detour", "no-leader"),
        ("refai-torus-2d", "A failure on a detour", "no-leader"),
        ("refai-torus-3d", "A node cut off", "no-leader"),
        ("hyperelect", "A cut link", "no-leader"),
        ("bully", "A short time-out", "several-leaders"),
        ("floodmax", "Too few rounds", "several-leaders"),
        ("echo-extinction", "Two islands", "several-leaders"),
        ("yo-yo", "Equal labels", "several-leaders"),
        ("dkr-b", "Equal labels", "several-leaders"),
        ("higham-przytycka", "Equal labels", "several-leaders"),
        ("minmax", "Equal labels", "several-leaders"),
        ("time-slice", "A slow ring", "several-leaders"),
        ("time-slice", "A late start", "several-leaders"),
        ("variable-speeds", "Equal labels", "several-leaders"),
        ("humblet", "Equal labels", "no-leader"),
        ("saturation", "A cycle", "no-leader"),
        ("ghs", "Equal weights", "several-leaders"),
    ];
    for (id, name, problem) in failures {
        assert_eq!(problems(&report(id, name))[0], problem, "{id}");
    }
}

#[test]
fn the_ring_notes_are_true() {
    for id in ["chang-roberts", "korach-rotem-santoro"] {
        assert_eq!(winning_labels(&report(id, "Figure 1")), [8]);
        assert_eq!(winning_labels(&report(id, "Sleepers relay")), [5]);
    }
    assert_eq!(winning_labels(&report("chang-roberts", "Three winners")), [8, 7, 6]);
    assert_eq!(nodes("chang-roberts", "One starter", "Discard"), [1, 2, 3, 4]);

    // Head on: a label is discarded by a node whose own label is smaller.
    let figure = preset("korach-rotem-santoro", "Figure 1");
    let head_on = |event: &&Event| {
        matches!(event.cause, Cause::Message(flight)
            if matches!(flight.tag, Tag::Label(label) if label > figure.instance().label(event.node)))
    };
    assert!(firings(&watch(&figure).1, "Discard").iter().any(head_on));
    let tamed = preset("korach-rotem-santoro", "Coins tame the worst ring");
    assert_eq!(crate::run(&tamed.rival("chang-roberts").unwrap()).messages, 300);
    assert!(crate::run(&tamed).messages < 200);

    assert_eq!(report("lelann", "Everyone sees everything").messages, 64);
    assert_eq!(nodes("franklin", "Three rounds", "Survive").len(), 3 + 1);
    assert_eq!(winning_labels(&report("peterson", "The label moves")), [4]);
    let probes = |name| nodes("hirschberg-sinclair", name, "Probe").len();
    assert_eq!(probes("Doubling probes"), 16 + 8 + 4 + 2 + 1);
    assert_eq!((probes("Easy ring"), probes("Hard ring")), (8 + 1 + 1 + 1, 8 + 4 + 2 + 1));
    assert!(nodes("itai-rodeh", "Breaking a tie", "Retry").len() > 1);
}

#[test]
fn the_notes_on_detours_are_true() {
    assert_eq!(report("refai-hypercube", "The paper's 64 nodes").messages, 157);
    let everyone = flights(&watch(&preset("refai-hypercube", "Everyone")).1);
    let alarms = everyone.iter().filter(|flight| flight.phase == 0);
    let links = alarms.map(|f| (f.stamp.from.min(f.to), f.stamp.from.max(f.to)));
    assert_eq!(std::collections::BTreeSet::from_iter(links).len(), 32);

    assert_eq!(nodes("refai-hypercube-resilient", "A cut link", "Detour"), [0]);
    assert_eq!(nodes("refai-torus-2d", "A cut link", "Relay"), [6, 11, 11, 6]);
    assert_eq!(nodes("refai-torus-3d", "A cut link", "Relay")[..2], [5, 14]);
    let tries = nodes("refai-torus-3d", "A failure on a detour", "Detour");
    assert_eq!(tries[..3], [4, 5, 4], "node 5 has lost a link of its own");
    for (id, lines) in [("refai-torus-2d", 5 + 1), ("refai-torus-3d", 16 + 4 + 1)] {
        for name in ["One detector", "Everyone"] {
            assert_eq!(nodes(id, name, "Open a lap").len(), lines, "{id}, {name}");
        }
    }
}

#[test]
fn the_other_notes_are_true() {
    assert_eq!(nodes("bully", "The leader has crashed", "Proclaim"), [4]);
    assert_eq!(nodes("bully", "A crash mid-election", "Retry"), [2, 3]);
    assert_eq!(nodes("bully", "A crash mid-election", "Proclaim"), [3]);
    assert_eq!(nodes("bully", "The bully returns", "Proclaim"), [4, 5]);
    assert!(nodes("bully", "A short time-out", "Proclaim").contains(&2));
    assert_eq!(nodes("hyperelect", "A tournament", "Advance").len(), 8 + 4 + 2 + 1);
    assert_eq!(report("echo-extinction", "A single wave").messages, 2 * 17);
    assert_eq!(nodes("echo-extinction", "Wave after wave", "Join").len(), 8 * 7 / 2);

    let iterations = |name| {
        let winner = report("yo-yo", name).leaders[0].node;
        nodes("yo-yo", name, "Yo-").into_iter().filter(|&node| node == winner).count() as u64
    };
    assert_eq!(iterations("Many sources"), [8, 4, 2, 1].len() as u64);
    let rounds = iterations("Down and up");
    let offers = report("yo-yo", "Down and up").by_kind["label"];
    assert!(rounds > 1 && offers < 18 * rounds, "{offers} labels in {rounds} iterations");
}
