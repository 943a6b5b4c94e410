//! Mutants and restyled versions of every Python example. A mutant that the judge passes must also
//! survive a larger search that shares none of the judge's plan.
//!
//! The usual run takes a sample. `HUSTINGS_EFFORT=16` takes them all, and prints the rates.

use super::*;
use crate::drivers::exercise::program::tried;
use crate::engine::rng::{Random, Stream};
use crate::engine::verdict::Property;
use crate::program::tests::python;
use crate::tests::support::cases;
use crate::text::joined;
use crate::{Options, explore, run};

/// Each example, and the question that it answers.
const QUESTIONS: [(&str, &str); 9] = [
    ("chang-roberts", "topology=ring:8"),
    ("lelann", "topology=ring:8"),
    ("hirschberg-sinclair", "topology=ring:8"),
    ("franklin", "topology=ring:8"),
    ("peterson", "topology=ring:8&elect=any"),
    ("floodmax", "topology=random:8x12"),
    ("echo-extinction", "topology=random:8x12"),
    ("bully", "topology=complete:5&faults=crash:P5&starters=P1&timing=rounds"),
    ("raft", "topology=complete:3&elect=any&terms=1&restarts=1"),
];
/// The usual run takes one mutant in so many.
const SAMPLE: u32 = 16;

#[derive(serde::Deserialize)]
struct Rewritten {
    change: String,
    source: String,
}

/// The example's `mutants` or `styles`.
fn rewritten(algorithm: &str, kind: &str) -> Vec<Rewritten> {
    let all = python(include_str!("rewrite.py"), &example(algorithm).into());
    serde_json::from_value(all[kind].clone()).unwrap()
}

struct Dice(Random);

impl Dice {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.below(bound)
    }

    fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.below(most - least + 1)
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }
}

fn labels(nodes: u32, dice: &mut Dice) -> Vec<i64> {
    let first = i64::from(dice.between(0, 200)) - 150;
    let mut labels = Vec::from_iter((0..nodes).map(|at| first + 2 * i64::from(at)));
    dice.0.shuffle(&mut labels);
    labels
}

/// Random keys that the example's question allows, and whether liveness may be judged under them.
fn random_run(algorithm: &str, dice: &mut Dice) -> (String, bool) {
    let nodes = match algorithm {
        "raft" => dice.between(3, 7),
        _ if dice.one_in(20) => dice.between(2, 48),
        _ => dice.between(2, 10),
    };
    let labels = labels(nodes, dice);
    let mut keys = format!("labels={}&seed={}", joined(&labels, ","), dice.below(1_000_000));
    let delay = format!("&delay=1-{}", dice.between(1, 60));
    match algorithm {
        "floodmax" | "echo-extinction" => {
            let links = dice.between(nodes - 1, (2 * nodes).min(nodes * (nodes - 1) / 2));
            keys += &format!("&topology=random:{nodes}x{links}@{}{delay}", dice.below(1000));
        }
        "bully" => {
            let (least, most) = (labels.iter().min().unwrap(), labels.iter().max().unwrap());
            let faults = if dice.one_in(2) { format!("crash:P{most}") } else { "none".into() };
            keys += &format!("&topology=complete:{nodes}&starters=P{least}&faults={faults}");
        }
        "raft" => {
            let from = dice.below(600);
            let restart =
                format!("crash:{}@{from}-{}", dice.below(nodes), from + dice.between(1, 60));
            let side = joined(0..dice.between(1, nodes / 2), ".");
            let from = dice.below(900);
            let end = if dice.one_in(2) || 2 * side.split('.').count() as u32 == nodes {
                format!("-{}", from + dice.between(1, 900))
            } else {
                String::new()
            };
            keys += &format!(
                "&topology=complete:{nodes}&faults={restart},partition:{side}@{from}{end}"
            );
            if dice.one_in(2) {
                return (keys + &format!("&delay=1-{}&until=2000", dice.between(20, 400)), false);
            }
            keys += "&until=12000";
        }
        _ => keys += &format!("&topology=ring:{nodes}{delay}"),
    }
    (keys, true)
}

/// A run that fails, from random runs and from Break on the smallest networks.
fn independent_failure(algorithm: &str, question: &str, source: &str) -> Option<String> {
    let question = Scenario::from_link(&format!("exercise=program&{question}")).unwrap();
    let declared = tried(&question, source).unwrap();
    let scenario =
        |keys: &str| Scenario::from_program(declared.get("program").unwrap(), keys).unwrap();
    for seed in cases(64) {
        let (keys, has_liveness) =
            random_run(algorithm, &mut Dice(Random::new(seed, Stream::Trials)));
        let report = run(&scenario(&keys));
        // An election with random time-outs is live if it ends at all, however many terms it takes.
        let settles = || run(&scenario(&keys.replace("until=12000", "until=600000"))).ok;
        if report.safety == Property::Violated || has_liveness && !report.ok && !settles() {
            return Some(format!("{keys}: {}", report.verdict));
        }
    }
    let searches: &[&str] = match algorithm {
        "raft" => {
            &["topology=complete:3&terms=2&restarts=1", "topology=complete:5&terms=3&restarts=1"]
        }
        "bully" => &["labels=1,2,3,4&topology=complete:4&faults=crash:P4&starters=P1"],
        "floodmax" | "echo-extinction" => {
            &["topology=complete:3&vary=labels", "topology=path:5&vary=labels"]
        }
        _ => &["topology=ring:4&vary=labels", "topology=ring:6&vary=labels"],
    };
    let max_states = cases(10_000).len() as u64;
    searches.iter().find_map(|keys| {
        let found = explore(&scenario(keys), Options { max_states, ..Options::default() }).unwrap();
        found.counterexample.map(|_| format!("{keys}: {}", found.summary))
    })
}

#[test]
fn a_mutant_is_caught_with_a_run_that_replays_or_survives_a_larger_search() {
    let stride = (SAMPLE / cases(1).len() as u32).max(1) as usize;
    let mut missed = Vec::new();
    let mut caught_in_all = 0;
    for (algorithm, question) in QUESTIONS {
        let mut mutants = rewritten(algorithm, "mutants");
        mutants.retain(|it| Scenario::from_program(&it.source, "").is_ok());
        let mut caught = 0;
        let mut survived = 0;
        for Rewritten { change, source } in mutants.iter().step_by(stride) {
            let found = judged(question, source);
            assert_ne!(found.verdict, Outcome::Incomplete, "{algorithm}, {change}");
            if found.verdict == Outcome::Violated {
                assert!(found.counterexample.is_some(), "{algorithm}, {change}");
                caught += 1;
            } else if let Some(failure) = independent_failure(algorithm, question, source) {
                missed.push(format!("{algorithm}, {change}: {failure}"));
            } else {
                survived += 1;
            }
        }
        println!("{algorithm}: {caught} caught, {survived} survive both");
        caught_in_all += caught;
    }
    assert!(missed.is_empty() && caught_in_all >= 10, "{}", missed.join("\n"));
}

#[test]
fn a_right_program_stays_right_in_another_style() {
    let stride = if cases(1).len() > 1 { 1 } else { 3 };
    let styled = QUESTIONS.iter().flat_map(|(algorithm, question)| {
        rewritten(algorithm, "styles").into_iter().map(move |style| (algorithm, question, style))
    });
    for (algorithm, question, Rewritten { change, source }) in styled.step_by(stride) {
        let found = judged(question, &source);
        assert_eq!(found.verdict, Outcome::Holds, "{algorithm}, {change}: {}", found.summary);
    }
}
