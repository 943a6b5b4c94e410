//! What every algorithm in the registry owes, whatever it is.

use super::random::{Dice, cases};
use super::support::*;
use crate::algorithms::catalogue;
use crate::engine::Rule;
use crate::engine::verdict::Property;
use crate::engine::{Belief, Cause, Family, Halt, Role, Run, Tag, Ties, Winner};
use crate::view::narration::unmarked;
use crate::{Report, Scenario};
use std::collections::BTreeSet;

/// Works out the winners from the scenario's own numbers, and compares them with what the nodes
/// claim. It shares no code with the engine's verdict.
pub fn check_winners(scenario: &Scenario) {
    let setup = scenario.setup();
    let guarantee = scenario.setup().guarantee();
    let mut run = scenario.observe();
    run.advance(u64::MAX, u64::MAX);
    let woke = |event: &crate::engine::Event| (event.cause == Cause::Wake).then_some(event.node);
    let starters: BTreeSet<u32> = run.log().iter().filter_map(woke).collect();

    let instance = scenario.instance();
    let values: Vec<i64> = match scenario.get("labels").unwrap_or("random") {
        "random" => instance.labels.iter().map(|&label| setup.value(label)).collect(),
        listed => listed.split(',').map(|value| value.parse().unwrap()).collect(),
    };
    let merit = |node: &u32| {
        let value = values[*node as usize];
        let ones =
            if guarantee.ties == Ties::MoreOnesThenHigherNumber { node.count_ones() } else { 0 };
        (if setup.elect_min { -value } else { value }, ones, *node)
    };
    let deposed = match scenario.get("deposed") {
        None if setup.spec().deposes => (0..setup.nodes()).max_by_key(merit),
        given => given.and_then(|node| node.parse().ok()),
    };
    let dead = |node: u32| {
        let prefix = format!("crash:{node}@");
        scenario.list("faults").any(|fault| {
            format!("{fault}@").strip_prefix(&prefix).is_some_and(|when| !when.contains('-'))
        })
    };
    let alive = || (0..setup.nodes()).filter(|&node| !dead(node));
    let mut expected: Vec<u32> = alive()
        .filter(|&node| Some(node) != deposed)
        .filter(|node| scenario.get("sleepers") != Some("relay") || starters.contains(node))
        .collect();
    expected.sort_by_key(|node| std::cmp::Reverse(merit(node)));
    expected.truncate(scenario.number("k").unwrap_or(1) as usize);

    let mut leaders: Vec<u32> =
        alive().filter(|&node| run.status(node).role == Role::Leader).collect();
    leaders.sort_by_key(|node| std::cmp::Reverse(merit(node)));
    assert_eq!(leaders.len(), expected.len(), "{scenario:?}");
    match guarantee.winner {
        Winner::Anyone => {}
        Winner::CarriesBest => {
            let best = Tag::Label(instance.label(expected[0]));
            assert_eq!(run.status(leaders[0]).carries, best, "{scenario:?}");
        }
        _ => assert_eq!(leaders, expected, "{scenario:?}"),
    }
    if guarantee.informed {
        if guarantee.winner == Winner::Anyone {
            expected = leaders;
        }
        let labels =
            expected.iter().fold(Belief::Nobody, |all, &node| all.and(instance.label(node)));
        for node in alive().filter(|&node| Some(node) != deposed) {
            let knows = match run.status(node).belief {
                Belief::Node(believed) => expected == [believed],
                Belief::Nobody => false,
                belief => belief == labels || setup.spec().anonymous,
            };
            assert!(knows, "node {node} in {scenario:?}");
        }
    }
}

/// Says whether the scenario is within the assumptions. If it is, it must succeed.
pub fn keeps_its_promise(scenario: &Scenario) -> bool {
    let report = crate::run(scenario);
    if scenario.setup().spec().until.is_some() {
        // No tick is late enough to be sure of a leader, so only safety can be demanded.
        assert!(report.safety == Property::Holds || !report.assumptions.is_empty(), "{scenario:?}");
        return report.ok && report.assumptions.is_empty();
    } else if report.assumptions.is_empty() {
        assert!(report.ok, "{scenario:?}: {}", report.verdict);
        check_winners(scenario);
    } else if !report.ok {
        assert!(problems(&report).contains(&"assumption"), "{scenario:?}");
    }
    report.assumptions.is_empty()
}

#[test]
fn every_algorithm_elects_within_its_assumptions() {
    for algorithm in catalogue() {
        let mut sizes = BTreeSet::new();
        let mut within = 0;
        for seed in cases(1000) {
            let scenario = Dice::new(seed).scenario(algorithm, 24, false);
            if keeps_its_promise(&scenario) {
                within += 1;
                sizes.insert(scenario.setup().nodes());
            }
        }
        let id = algorithm.spec.id;
        assert!(within > 400, "{id}: only {within} cases were within the assumptions");
        assert!(id.contains("torus") || sizes.contains(&1) && sizes.contains(&2), "{id}");
    }
}

#[test]
fn a_run_that_fails_breaks_a_declared_assumption_and_never_panics() {
    for algorithm in catalogue() {
        let scenarios = cases(1000).map(|seed| Dice::new(seed).scenario(algorithm, 16, true));
        let within = scenarios.filter(keeps_its_promise).count();
        let share = within as f64 / cases(1000).len() as f64;
        assert!((0.03..0.95).contains(&share), "{}: {share} within", algorithm.spec.id);
    }
}

#[test]
fn the_rules_that_fire_are_exactly_those_declared() {
    for algorithm in catalogue() {
        let mut fired = BTreeSet::new();
        for seed in 0..300 {
            let scenario = Dice::new(seed).scenario(algorithm, 12, seed % 2 == 0);
            let declared = scenario.setup().rules();
            for event in watch(&scenario).1 {
                assert!(
                    event.sent.is_empty() || !event.rules.is_empty(),
                    "{event:?} in {scenario:?}"
                );
                for rule in event.rules {
                    assert!(declared.contains(&rule), "{} in {scenario:?}", rule.name);
                    fired.insert(rule.name);
                }
            }
        }
        let declared = algorithm.spec.rules.iter().chain(algorithm.spec.announcement);
        let mut declared: Vec<_> = declared.map(|rule| rule.name).collect();
        declared.sort_unstable();
        assert_eq!(Vec::from_iter(fired), declared, "{}", algorithm.spec.id);
    }
}

/// Advances in dribs and drabs of ticks and inputs.
fn finish_in_pieces(run: &mut dyn Run, dice: &mut Dice) -> Report {
    let mut until = 0;
    loop {
        match run.advance(until, dice.below(6).into()) {
            Halt::Finished => return Report::of(run),
            Halt::Waiting(tick) => until = tick + u64::from(dice.below(3)) - 1,
            Halt::OutOfBudget => {}
        }
    }
}

#[test]
fn watching_pausing_and_restarting_change_nothing() {
    for algorithm in catalogue() {
        for seed in cases(200) {
            let mut dice = Dice::new(seed);
            let mut scenario = dice.scenario(algorithm, 12, seed % 2 == 0);
            if dice.one_in(5) {
                scenario = scenario.with(&[("limit", &dice.between(1, 60).to_string())]).unwrap();
            }
            let counted = crate::run(&scenario);
            let (watched, events) = watch(&scenario);
            assert_eq!(watched, counted, "{scenario:?}");

            let mut counting = scenario.simulate();
            assert_eq!(finish_in_pieces(&mut *counting, &mut dice), counted, "{scenario:?}");
            let mut watching = scenario.observe();
            assert_eq!(finish_in_pieces(&mut *watching, &mut dice), counted, "{scenario:?}");
            assert_eq!(*watching.log(), events, "{scenario:?}");

            counting.restart(&mut |setup, instance| instance.draw(setup, seed));
            counting.advance(u64::MAX, 10);
            counting.restart(&mut |setup, instance| instance.draw(setup, scenario.seed()));
            counting.finish();
            assert_eq!(Report::of(&*counting), counted, "{scenario:?}");
        }
    }
}

/// The untimed loop works in batches of about a thousand messages, which small runs never fill.
#[test]
fn large_runs_count_alike_watched_or_not_at_any_pause_and_limit() {
    for algorithm in catalogue() {
        let topology = match algorithm.spec.family {
            Family::Ring if algorithm.spec.id == "lelann" => "ring:150",
            Family::Any if algorithm.spec.id == "saturation" => "tree:1500",
            Family::Ring => "ring:1500",
            Family::Torus2 => "torus:30x40",
            Family::Torus3 => "torus:9x10x11",
            Family::Complete if algorithm.spec.until.is_some() => "complete:20",
            Family::Complete => "complete:90",
            Family::Hypercube | Family::Any => "hypercube:9",
        };
        let whole = scenario(&format!("algorithm={}&topology={topology}", algorithm.spec.id));
        let needed = crate::run(&whole).messages as u32;
        let mut dice = Dice::new(needed);
        for limit in [needed, needed - 1, dice.between(1, needed), dice.between(1, 3000)] {
            let scenario = whole.with(&[("limit", &limit.to_string())]).unwrap();
            let mut counting = scenario.simulate();
            let mut watching = scenario.observe();
            for until in (0..).step_by(dice.between(1, 9) as usize) {
                let budget = dice.between(1, 3000).into();
                let mut halts = std::iter::repeat_with(|| counting.advance(until, budget));
                let halt = halts.find(|&halt| halt != Halt::OutOfBudget);
                assert_eq!(halt, Some(watching.advance(until, u64::MAX)), "{scenario:?}");
                assert_eq!(counting.counts(), watching.counts(), "{scenario:?} at {until}");
                if halt == Some(Halt::Finished) {
                    break;
                }
            }
            assert_eq!(Report::of(&*counting), Report::of(&*watching), "{scenario:?}");
            assert_eq!(counting.cut_short(), limit < needed, "{scenario:?}");
        }
    }
}

#[test]
fn the_counts_are_those_of_the_messages_seen() {
    for algorithm in catalogue() {
        for seed in cases(100) {
            let scenario = Dice::new(seed).scenario(algorithm, 12, seed % 2 == 0);
            let (report, events) = watch(&scenario);
            if problems(&report).contains(&"limit") || scenario.setup().until != u64::MAX {
                continue;
            }
            let mut flights = flights(&events);
            let last = flights
                .iter()
                .rfind(|flight| !flight.stamp.lost)
                .map_or(0, |flight| flight.arrival);
            flights.retain(|flight| !flight.stamp.is_copy);
            let lost = Vec::from_iter(flights.iter().filter(|flight| flight.stamp.lost));
            let seen = (flights.len() as u64, lost.len() as u64, last);
            assert_eq!((report.messages, report.lost, report.time), seen, "{scenario:?}");
            for (kind, &(_, count)) in (0..).zip(&report.by_kind.0) {
                let seen = flights.iter().filter(|flight| flight.kind == kind).count();
                assert_eq!(count, seen as u64, "{scenario:?}");
            }
            for (name, count) in &report.by_phase.0 {
                let spec = scenario.setup().spec();
                let seen = flights.iter().filter(|f| spec.phase_name(f.phase) == *name).count();
                assert_eq!(count.messages, seen as u64, "{scenario:?}");
            }
        }
    }
}

#[test]
fn every_algorithm_has_a_page_that_names_its_rules_and_keys() {
    const HEAD: &str = "| rule | |\n|---|---|\n";
    let path = |name: &str| format!("{}/docs/algorithms/{name}.md", env!("CARGO_MANIFEST_DIR"));
    let read = |name: &str| std::fs::read_to_string(path(name)).expect(name);
    let index = read("README");
    for spec in catalogue().iter().map(|algorithm| &algorithm.spec) {
        assert!(index.contains(&format!("({}.md)", spec.id)), "{} is not in the index", spec.id);
        let page = read(spec.id);
        let (_, rest) = page.split_once(HEAD).expect(spec.id);
        let written: String =
            rest.split_inclusive('\n').take_while(|line| line.starts_with('|')).collect();
        let row = |rule: &&Rule| format!("| {} | {} |\n", rule.name, unmarked(rule.text));
        let rows: String = spec.rules.iter().map(row).collect();
        assert!(written == rows, "the page of {} should have these rules:\n{rows}", spec.id);
        for key in spec.parameters.iter().map(|own| own.key) {
            assert!(page.contains(&format!("`{key}")), "the page of {} lacks {key}", spec.id);
        }
    }
}
