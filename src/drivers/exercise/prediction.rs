//! `winner`, `count` and `survivors`: the answer is what the run does.

use super::kind::Kind;
use super::{Marked, typed};
use crate::drivers::survivors::survivors;
use crate::drivers::wording::{Leader, Report, try_run};
use crate::engine::{Halt, NEVER, Winner};
use crate::text::{capitalised, counted, joined};
use crate::{Error, Result, Scenario};

const MAX_TRACED_NODES: u32 = 64;
const MAX_TRACED_MESSAGES: u64 = 100_000;

/// The algorithm's own word for a phase.
pub fn phase(scenario: &Scenario) -> &'static str {
    scenario.setup().spec().rounds.map_or("phase", |rounds| rounds.name)
}

/// Refuses a scenario whose phases cannot be traced by hand.
pub fn check_traceable(scenario: &Scenario) -> Result<()> {
    let refuse = |cure: &str| Err(Error::value("exercise", "survivors", cure));
    if scenario.setup().nodes() > MAX_TRACED_NODES
        || scenario.simulate().advance(NEVER, MAX_TRACED_MESSAGES) != Halt::Finished
    {
        return refuse("use a short run on 64 nodes or fewer, so that it can be traced by hand.");
    }
    match survivors(scenario) {
        Some(phases) if phases.iter().any(|phase| !phase.is_empty()) => Ok(()),
        Some(_) => refuse("no label comes through a phase of this run. Remove its faults."),
        None => refuse("this algorithm has no phases in which labels compete. Choose another."),
    }
}

pub fn rules(scenario: &Scenario) -> Vec<String> {
    let carried = scenario.setup().guarantee().winner == Winner::CarriesBest;
    let carried = carried.then_some("Give the label that each candidate carries, and not its own.");
    let stop = format!("Stop after the {} that leaves one label.", phase(scenario));
    carried.map(String::from).into_iter().chain([stop]).collect()
}

/// Algorithms differ in how many phases the last candidate needs to learn that it has won.
fn until_one_is_left(mut phases: Vec<Vec<i64>>) -> Vec<Vec<i64>> {
    phases.retain(|phase| !phase.is_empty());
    while matches!(&phases[..], [.., before, last] if last.len() == 1 && before == last) {
        phases.pop();
    }
    phases
}

pub fn written(phases: &[Vec<i64>]) -> String {
    joined(phases.iter().map(|phase| joined(phase, ",")), "; ")
}

/// An answer in its one clean form.
pub fn read(scenario: &Scenario, kind: Kind, answer: &str) -> std::result::Result<String, String> {
    if kind == Kind::Survivors {
        return typed::lists(answer).map(|phases| written(&phases));
    }
    let numbers = typed::numbers(kind, answer, scenario.setup().spec().anonymous)?;
    Ok(if numbers.is_empty() { "none".into() } else { joined(numbers, ",") })
}

/// The right answer, as lists of numbers in increasing order, and the run's report.
pub fn truth(scenario: &Scenario, kind: Kind) -> Result<(Vec<Vec<i64>>, Report)> {
    let report = try_run(scenario)?;
    let anonymous = scenario.setup().spec().anonymous;
    let name = |leader: &Leader| if anonymous { leader.node.into() } else { leader.label };
    let mut lists = match kind {
        Kind::Count => vec![vec![report.messages as i64]],
        Kind::Survivors => survivors(scenario).unwrap_or_default(),
        _ => vec![report.leaders.iter().map(name).collect()],
    };
    lists.iter_mut().for_each(|list| list.sort_unstable());
    Ok((until_one_is_left(lists), report))
}

pub fn mark(scenario: &Scenario, kind: Kind, clean: &str) -> Result<Marked> {
    let (truth, report) = truth(scenario, kind)?;
    let given = until_one_is_left(typed::lists(clean).unwrap_or_default());
    let reason = match kind {
        Kind::Survivors => {
            let first = scenario.setup().spec().rounds.map_or(1, |rounds| rounds.first as usize);
            let name = |at: usize| format!("{} {}", phase(scenario), first + at);
            let left = |at: usize| joined(&truth[at], ", ");
            match (0..truth.len()).find(|&at| given.get(at) != Some(&truth[at])) {
                Some(at) => format!("{} leaves {}.", capitalised(&name(at)), left(at)),
                None if truth.is_empty() => report.verdict,
                None => format!(
                    "It ends with {}, which leaves {}.",
                    name(truth.len() - 1),
                    left(truth.len() - 1)
                ),
            }
        }
        Kind::Count if !report.ok => {
            format!("{} It takes {}.", report.verdict, counted(report.messages, "message"))
        }
        _ => report.verdict,
    };
    Ok(Marked { is_right: truth == given, reason, messages: report.messages })
}
