//! The judge, in both directions: on programs with known marks, on mutants, and on other styles.

mod advice;
mod check;
mod fairness;
mod known;
mod mutants;

use crate::drivers::explorer::Outcome;
use crate::{Check, Scenario, check};

/// Judges an answer to a question, and holds a counterexample to what is claimed for it.
fn judged(question: &str, source: &str) -> Check {
    let asked = Scenario::from_link(&format!("exercise=program&{question}")).unwrap();
    let found = check(&asked.with(&[("draft", source)]).unwrap()).unwrap();
    assert!(found.held.len() + usize::from(found.counterexample.is_some()) < 3, "{found:?}");
    if let Some(run) = found.counterexample.as_ref().filter(|_| !found.problems.is_empty()) {
        let replayed = crate::run(&run.to_link().unwrap().parse().unwrap());
        assert_eq!(replayed.problems, found.problems, "{question}\n{source}");
    }
    found
}

#[track_caller]
fn assert_right(question: &str, source: &str) {
    let found = judged(question, source);
    assert_eq!(found.verdict, Outcome::Holds, "{}\n{:?}", found.summary, found.counterexample);
}

/// Gives the summary.
#[track_caller]
fn assert_wrong(question: &str, source: &str) -> String {
    let found = judged(question, source);
    assert_eq!(found.verdict, Outcome::Violated, "{question}\n{source}\n{:?}", found.held);
    found.summary
}

fn example(algorithm: &str) -> &'static str {
    crate::program::EXAMPLES.iter().find(|it| it.algorithm == algorithm).unwrap().source
}

/// An example with some of its text replaced.
#[track_caller]
fn changed(algorithm: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(example(algorithm).into(), |source: String, (from, to)| {
        assert!(source.contains(from), "{from}");
        source.replace(from, to)
    })
}

const RAFT: &str = "topology=complete:3&elect=any&terms=1&faults=crash:P3";
