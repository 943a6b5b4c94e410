//! Every registered algorithm, on its smallest interesting instances.

use super::*;
use crate::algorithms::catalogue;
use crate::engine::{Family, Purpose, Timing};

fn assert_holds(link: &str) {
    let found = explored(link);
    assert_eq!(found.verdict, Outcome::Holds, "{link}: {found:?}");
}

fn assert_nothing_found_within(max_states: u64, link: &str) {
    let scenario = scenario(link);
    let found = checked(&scenario, Options { max_states, ..Options::of(&scenario) });
    assert_eq!(found.verdict, Outcome::Incomplete, "{link}: {found:?}");
}

#[test]
fn every_algorithm_keeps_its_guarantee() {
    for algorithm in catalogue() {
        let id = algorithm.spec.id;
        let instances: &[&str] = match algorithm.spec.family {
            // `ongoing` has the searches of those that never fall silent.
            _ if algorithm.spec.until.is_some() => continue,
            _ if id == "itai-rodeh" => &[
                "topology=ring:1",
                "topology=ring:3&rounds=false",
                "topology=ring:3&rounds=false&range=2&vary=starters&announce=true",
            ],
            _ if algorithm.spec.timing == Timing::Rounds => {
                &["topology=ring:1", "topology=ring:4&vary=labels", "labels=5,3,9,4,6"]
            }
            _ if id == "saturation" => {
                &["topology=path:4&vary=labels,starters", "topology=graph:0-1,1-2,1-3,3-4"]
            }
            // Three elections at once, each of two acknowledged laps, are too many states.
            _ if id == "ring-list" => &[
                "topology=complete:2&vary=labels,starters",
                "topology=complete:3&starters=0,1&vary=labels",
                "topology=complete:4&starters=0",
            ],
            Family::Ring => &[
                "topology=ring:1",
                "topology=ring:2&vary=labels,starters&announce=true",
                "topology=ring:3&vary=labels,starters&announce=true",
                "topology=ring:4&vary=labels,starters",
                "topology=ring:5&elect=min",
            ],
            Family::Hypercube => &[
                "topology=hypercube:1&vary=labels,starters",
                "topology=hypercube:2&vary=labels,starters",
                "topology=hypercube:3&labels=ascending&starters=0,5",
            ],
            Family::Torus2 => &["topology=torus:3x3", "topology=torus:3x3&starters=5"],
            Family::Torus3 => &["topology=torus:3x3x3"],
            Family::Complete => {
                &["topology=complete:3&vary=labels,starters", "topology=complete:4&starters=0"]
            }
            Family::Any => &[
                "topology=complete:3&vary=labels,starters",
                "topology=graph:0-1,1-2,2-3&vary=labels",
                "topology=graph:0-1,1-2,2-0,2-3",
            ],
        };
        instances.iter().for_each(|keys| assert_holds(&format!("algorithm={id}&{keys}")));
    }
}

#[test]
fn algorithms_that_do_not_assume_fifo_hold_without_it() {
    for algorithm in catalogue() {
        let keys = match algorithm.spec.family {
            _ if algorithm.spec.anonymous || algorithm.spec.until.is_some() => continue,
            _ if algorithm.spec.timing == Timing::Rounds => "topology=ring:3&vary=labels",
            _ if algorithm.spec.id == "saturation" => "topology=path:4&vary=starters",
            _ if algorithm.spec.id == "ring-list" => "topology=complete:3&starters=0,1",
            Family::Ring => "topology=ring:3&vary=labels,starters&announce=true",
            Family::Hypercube => "topology=hypercube:2&vary=labels,starters",
            Family::Complete | Family::Any => "topology=complete:3",
            Family::Torus2 => "topology=torus:3x3&starters=0",
            Family::Torus3 => continue,
        };
        let link = format!("algorithm={}&{keys}&fifo=false", algorithm.spec.id);
        if run(&scenario(&link)).assumptions.is_empty() {
            assert_holds(&link);
        }
    }
}

#[test]
fn the_resilient_hypercube_survives_any_one_link() {
    let link = "algorithm=refai-hypercube-resilient&labels=ascending";
    assert_holds(&format!("{link}&topology=hypercube:2&failures=1"));
    assert_holds(&format!("{link}&topology=hypercube:3&faults=link:0-1"));
    assert_holds(&format!("{link}&topology=hypercube:3&starters=0,5&failures=1"));
    for starter in [0, 3, 6] {
        assert_holds(&format!("{link}&topology=hypercube:3&starters={starter}&failures=1"));
    }
    assert_holds("algorithm=refai-hypercube-resilient&labels=1,1,1,1&starters=0&failures=1");
}

#[test]
fn the_2d_torus_survives_any_one_link() {
    assert_holds("algorithm=refai-torus-2d&topology=torus:3x3&starters=0&failures=1");
    assert_holds("algorithm=refai-torus-2d&topology=torus:3x3&starters=0,4&failures=1");
    assert_holds("algorithm=refai-torus-2d&topology=torus:3x3&faults=link:0-3");
}

#[test]
fn nothing_is_found_where_the_space_is_too_large_to_finish() {
    assert_nothing_found_within(100_000, "algorithm=itai-rodeh&topology=ring:3&fifo=false");
    assert_nothing_found_within(20_000, "algorithm=refai-torus-3d&vary=starters&failures=1");
}

#[test]
fn bully_survives_crashes_and_recoveries() {
    for keys in [
        "labels=1,2,3&crashes=2",
        "labels=1,2,3,4&starters=0&faults=crash:3",
        "labels=1,2,3,4&starters=0&faults=crash:3,crash:1@3",
        "labels=1,2,3,4&starters=0,1&faults=crash:3&crashes=1",
        "labels=1,2,3&starters=0&faults=crash:2@0-10",
        "labels=1,2,3&starters=0&faults=crash:1@2-5,crash:1@8-9",
        "labels=2,1,3&starters=0&faults=crash:0@0-4",
        "labels=1,2,3&starters=0&faults=crash:0@0-4",
        "labels=1,2,3&starters=0&delay=uniform:1-4",
    ] {
        assert_holds(&format!("algorithm=bully&{keys}"));
    }
}

#[test]
fn a_listed_crash_can_strike_the_leader_whatever_the_seed() {
    for keys in [
        "labels=1,2,3&starters=0&faults=crash:2@20",
        "labels=3,2,1&delay=uniform:1-5&faults=crash:0@1",
        "labels=1,2&starters=0@5&delay=uniform:1-5&faults=crash:1@8&seed=1",
        "labels=1,2&starters=0@5&delay=uniform:1-5&faults=crash:1@8&seed=3",
        "labels=1,2,3,4&starters=0&faults=crash:3,crash:2@3",
        "labels=1,2&faults=crash:1@8&vary=starters",
    ] {
        let found = explored(&format!("algorithm=bully&{keys}"));
        assert!(kinds(&found).contains(&"assumption"), "{keys}: {found:?}");
    }
    let returns = "algorithm=bully&labels=1,2&faults=crash:1@8-9";
    assert!(explored(returns).max_messages >= Some(run(&scenario(returns)).messages));
}

#[test]
fn the_summary_says_what_was_set_aside() {
    let dropped = "labels=1,2,3&schedule=3@lost";
    assert!(!run(&scenario(dropped)).ok);
    let Exploration { verdict, summary, coverage, .. } = explored(dropped);
    assert_eq!(verdict, Outcome::Holds);
    assert!(summary.contains("loses 1 message, which the search set aside"), "{summary}");
    assert!(summary.contains("links that may fail") && !coverage.contains("No link or node fails"));
    assert!(explored("labels=1,2,3&limit=2").summary.contains("limit of 2 messages was set aside"));
    assert!(explored("algorithm=bully&labels=1,2&schedule=t1@1").summary.contains("timers"));
    assert!(!explored("labels=1,2,3&schedule=3@7").summary.contains("aside"));
}

#[test]
fn every_holds_states_the_timing_that_it_assumes() {
    let late = "algorithm=bully&labels=1,2&starters=0&schedule=1@9";
    assert!(!run(&scenario(late)).ok);
    let Exploration { verdict, summary, .. } = explored(late);
    assert_eq!(verdict, Outcome::Holds);
    assert!(summary.contains("assumes that no message is slower"), "{summary}");
    assert!(summary.contains("times for messages were set aside"), "{summary}");
    assert!(explored("labels=1,2,3").summary.contains("Messages may take any time"));
}

#[test]
fn every_lesson_is_found_and_blames_one_assumption() {
    let mut lessons = 0;
    for algorithm in catalogue() {
        let presets = algorithm.spec.notes.presets.iter();
        for preset in presets.filter(|preset| preset.purpose == Purpose::Lesson) {
            let found = explored(&format!("algorithm={}&{}", algorithm.spec.id, preset.keys));
            assert_eq!(found.verdict, Outcome::Violated, "{}", preset.name);
            assert!(found.states < 200_000, "{}: {} states", preset.name, found.states);
            let blamed = kinds(&found).into_iter().filter(|&kind| kind == "assumption").count();
            assert_eq!(blamed, 1, "{found:?}");
            // With terms, the schedule also has to say when each node times out.
            let longest = if algorithm.spec.has_terms { 9 } else { 6 };
            let schedule = found.counterexample.unwrap().list("schedule").count();
            assert!(schedule <= longest, "{}", preset.name);
            lessons += 1;
        }
    }
    assert!(lessons >= 6);
}

#[test]
fn a_counterexample_has_no_schedule_or_fault_that_it_can_do_without() {
    let found = explored("algorithm=refai-hypercube&topology=hypercube:3&starters=0&failures=3");
    let counterexample = found.counterexample.unwrap();
    assert_eq!((counterexample.get("schedule"), counterexample.list("faults").count()), (None, 1));
}

#[test]
fn a_failure_is_found_in_a_space_too_large_to_finish() {
    for link in ["topology=ring:40&fifo=false&failures=1", "algorithm=itai-rodeh&crashes=1"] {
        assert_eq!(explored(link).verdict, Outcome::Violated, "{link}");
    }
}

#[test]
fn coverage_says_what_was_covered() {
    let found = explored("algorithm=bully&labels=1,2,3&vary=labels&crashes=1&faults=link:0-1@2-4");
    for part in [
        "Bully on complete:3",
        "every arrangement of the labels (6)",
        "Everyone starts at once",
        "in place 1 may lose any message",
        "1 more node may crash",
        "spares a node while it leads",
    ] {
        assert!(found.coverage.contains(part), "{part}: {}", found.coverage);
    }
}
