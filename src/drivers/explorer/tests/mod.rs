//! The explorer, against published counts, brute force, the simulator and broken protocols.

mod algorithms;
mod automata;
mod broken;
mod counts;
mod hunt;
mod jumbled;
mod limits;
mod ongoing;
mod proof;
mod properties;

use super::{Explorer, Options, Outcome};
use crate::{Exploration, Report, Scenario, run};

fn scenario(link: &str) -> Scenario {
    link.parse().unwrap_or_else(|error| panic!("{link}: {error}"))
}

/// Explores a link as its own keys ask.
fn explored(link: &str) -> Exploration {
    let scenario = scenario(link);
    checked(&scenario, Options::of(&scenario))
}

/// Explores, and holds every run that comes back to what is claimed for it.
fn checked(scenario: &Scenario, options: Options) -> Exploration {
    replays_as_claimed(crate::explore(scenario, options).unwrap(), scenario, options)
}

/// The same, but it looks ahead from the start. `None` if that is not how it was settled.
fn looking_ahead(scenario: &Scenario, options: Options) -> Option<Exploration> {
    let mut explorer = Explorer::new(scenario, Options { runs: Some(0), ..options }).unwrap();
    explorer.shortcut_after = 0;
    assert!(explorer.advance(u64::MAX));
    let has_looked_ahead = explorer.search.reduction.lookahead.is_some();
    has_looked_ahead.then(|| replays_as_claimed(explorer.result(), scenario, options))
}

fn replays_as_claimed(found: Exploration, scenario: &Scenario, options: Options) -> Exploration {
    let context = format!("{scenario:?} {options:?} gave {found:?}");
    assert_eq!(found.counterexample.is_some(), found.verdict == Outcome::Violated, "{context}");
    assert_eq!(
        found.min_messages.is_some(),
        found.verdict == Outcome::Holds && !found.summary.contains("Safety holds"),
        "{context}"
    );
    assert!(found.verdict != Outcome::Incomplete || found.summary.contains("limit"), "{context}");
    if let Some(counterexample) = &found.counterexample {
        let report = replayed(counterexample);
        assert!(!report.ok, "{context}");
        assert_eq!(report.problems, found.problems, "{context}");
    }
    for (extreme, count) in [(&found.fewest, found.min_messages), (&found.most, found.max_messages)]
    {
        let outcome = extreme.as_ref().map(replayed).map(|report| (report.ok, report.messages));
        assert_eq!(outcome, count.map(|count| (true, count)), "{context}");
    }
    found
}

/// Runs a scenario after a trip through its link.
fn replayed(scenario: &Scenario) -> Report {
    let algorithm = scenario.algorithm();
    let link = scenario.to_link().unwrap();
    let reopened = match crate::algorithms::find(algorithm.spec.id) {
        Some(_) => Scenario::from_link(&link),
        None => Scenario::for_algorithm(algorithm, &link),
    };
    run(&reopened.unwrap())
}

fn extremes(found: &Exploration) -> (Outcome, Option<u64>, Option<u64>) {
    (found.verdict, found.min_messages, found.max_messages)
}

fn holds_with(fewest: u64, most: u64) -> (Outcome, Option<u64>, Option<u64>) {
    (Outcome::Holds, Some(fewest), Some(most))
}

fn kinds(found: &Exploration) -> Vec<&'static str> {
    found.problems.iter().map(|problem| problem.kind).collect()
}
