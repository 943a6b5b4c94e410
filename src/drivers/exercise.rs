//! Self-checking exercises. The answer is marked by running the scenario.

use super::experiment::permute;
use super::run::Leader;
use crate::engine::{Halt, Labels, NEVER, Quantity, Rigour, Tosses};
use crate::scenario::{read_count, read_labels};
use crate::text::{counted, grouped, has_digit, joined, listed};
use crate::theory::curves;
use crate::{Error, Result, Scenario, run};
use serde::Serialize;

/// Where no formula gives the best or worst case, every arrangement is tried.
const MAX_SEARCHED_NODES: u32 = 8;
/// Keeps the search of 8! runs to seconds.
const MAX_SEARCHED_MESSAGES: u64 = 2000;
const MAX_ARRANGED_NODES: u32 = 64;
const WHOLE: &str = "answer with whole numbers";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Question {
    pub kind: String,
    /// The author's prompt, or a plain one.
    pub prompt: String,
    /// The labels to arrange; empty for a prediction.
    pub labels: Vec<String>,
    /// What its author should know before setting it.
    pub caveat: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mark {
    /// `winner`, `count`, `worst` or `best`.
    pub exercise: String,
    pub correct: bool,
    pub answer: String,
    pub feedback: String,
    /// The messages that the marked run took.
    pub messages: u64,
}

fn arranges(kind: &str) -> bool {
    matches!(kind, "worst" | "best")
}

pub fn question(scenario: &Scenario) -> Result<Option<Question>> {
    let (Some(kind), setup) = (scenario.get("exercise"), scenario.setup()) else { return Ok(None) };
    let refuse = |cure: &str| Err(Error::value("exercise", kind, cure));
    let mut labels = Vec::new();
    if arranges(kind) {
        if setup.spec().anonymous || setup.labels.repeated().is_some() {
            return refuse("arranging needs distinct labels that the algorithm uses.");
        }
        if setup.nodes() > MAX_ARRANGED_NODES {
            return refuse("use 64 nodes or fewer, so that they can be arranged by hand.");
        }
        if by_formula(scenario, kind).is_none() && !can_search(scenario) {
            return refuse("no formula gives this case, so use a short run on 8 nodes or fewer.");
        }
        labels = scenario
            .instance()
            .labels
            .iter()
            .map(|&label| setup.value(label).to_string())
            .collect();
    }
    let plain = match kind {
        "winner" if setup.spec().anonymous => "Which node wins? Give its number.",
        "winner" if setup.guarantee().leaders > 1 => "Which nodes win? Give their labels.",
        "winner" => "Which node wins? Give its own label.",
        "count" => "How many messages are sent in all?",
        "worst" => "Arrange the labels so that the election takes as many messages as possible.",
        _ => "Arrange the labels so that the election takes as few messages as possible.",
    };
    Ok(Some(Question {
        kind: kind.into(),
        prompt: scenario.get("prompt").unwrap_or(plain).into(),
        labels,
        caveat: caveat(scenario, kind).map(String::from),
    }))
}

fn caveat(scenario: &Scenario, kind: &str) -> Option<&'static str> {
    let setup = scenario.setup();
    if arranges(kind) {
        let target = by_formula(scenario, kind)?;
        let mut run = setup.simulate(scenario.instance());
        let finished = run.advance(NEVER, 50 * MAX_SEARCHED_MESSAGES) == Halt::Finished;
        let solved = finished && run.messages() == target;
        return solved.then_some("These labels are already a solution: shuffle them first.");
    }
    let drawn = setup.draws_starters_or_faults() || setup.delays_vary();
    let by_chance = match kind {
        "count" => drawn || setup.spec().tosses != Tosses::None,
        _ => setup.spec().anonymous || setup.random_faults > 0,
    };
    by_chance.then_some("The answer may depend on coins, delays or draws that students cannot see.")
}

/// A formula's extreme, if the labels alone decide the count.
fn by_formula(scenario: &Scenario, kind: &str) -> Option<u64> {
    let setup = scenario.setup();
    let labels_decide = setup.spec().tosses == Tosses::None && setup.everyone_starts();
    let of = if kind == "worst" { Quantity::Most } else { Quantity::Fewest };
    let extreme = curves::value(setup, Rigour::Exact, of).filter(|_| labels_decide)?;
    Some((extreme as u64).min(setup.limit))
}

fn can_search(scenario: &Scenario) -> bool {
    let setup = scenario.setup();
    setup.nodes() <= MAX_SEARCHED_NODES
        && setup.simulate(scenario.instance()).advance(NEVER, MAX_SEARCHED_MESSAGES)
            == Halt::Finished
}

/// The extreme over every arrangement, with the scenario's own coins and delays.
fn by_search(scenario: &Scenario, kind: &str) -> u64 {
    let mut run = scenario.setup().simulate(scenario.instance());
    let start = scenario.instance().labels;
    let counts = (0..(1..=scenario.setup().nodes()).product()).map(|digits: u32| {
        run.restart(&mut |setup, instance| {
            instance.labels.clone_from(&start);
            permute(&mut instance.labels, digits);
            instance.settle(setup);
        });
        run.advance(NEVER, 50 * MAX_SEARCHED_MESSAGES);
        run.messages()
    });
    if kind == "worst" { counts.max() } else { counts.min() }.unwrap_or(0)
}

/// The numbers in an answer. The error is a cure.
fn read_answer(kind: &str, answer: &str, anonymous: bool) -> std::result::Result<Vec<i64>, String> {
    let answer = answer.to_ascii_lowercase();
    let answer = answer.trim().trim_end_matches(['.', '!']);
    let numbers = match kind {
        "count" => {
            let count = answer.trim_end_matches("messages").trim_end_matches("message");
            let plainly = |cure| if count.contains(char::is_numeric) { cure } else { WHOLE.into() };
            return Ok(vec![read_count(count).map_err(plainly)? as i64]);
        }
        "winner" if ["none", "nobody", "no one", "no leader"].contains(&answer) => {
            return Ok(Vec::new());
        }
        "winner" if answer.contains("node") && !anonymous => {
            return Err("a node has a number and a label: give just the label".into());
        }
        "winner" => ["labels", "label", "nodes", "node", "wins", "win", "and", "&"]
            .iter()
            .fold(answer.into(), |text: String, word| text.replace(word, " ")),
        _ => answer.replace("->", ",").replace('→', ","),
    };
    match read_labels(&numbers) {
        Ok(Labels::Listed { values, .. }) => Ok(values),
        Err(cure) if has_digit(answer) => Err(cure),
        _ => Err(WHOLE.into()),
    }
}

pub fn mark(scenario: &Scenario, answer: &str) -> Result<Mark> {
    let Some(Question { kind, labels, .. }) = question(scenario)? else {
        return Err(Error::new("exercise", "exercise: set it to winner, count, worst or best."));
    };
    let unclear = |cure: String| Error::value("answer", answer, &format!("{cure}."));
    let anonymous = scenario.setup().spec().anonymous;
    let mut given = read_answer(&kind, answer, anonymous).map_err(unclear)?;
    let clean = joined(&given, ",");
    given.sort_unstable();
    let (correct, feedback, messages) = if arranges(&kind) {
        let mut own: Vec<i64> = labels.iter().filter_map(|label| label.parse().ok()).collect();
        own.sort_unstable();
        if own != given {
            let own = listed(own.iter().map(i64::to_string));
            return Err(unclear(format!("use each of {own} once")));
        }
        let arranged = scenario.with(&[("topology", &scenario.network()), ("labels", &clean)])?;
        let messages = run(&arranged).messages;
        let target = by_formula(scenario, &kind).unwrap_or_else(|| by_search(scenario, &kind));
        let cost = counted(messages, "message");
        let feedback = match messages == target {
            true => format!("{cost}: that is the {kind} case."),
            false => format!("This takes {cost}; the {kind} case takes {}.", grouped(target)),
        };
        (messages == target, feedback, messages)
    } else {
        let report = run(scenario);
        let name = |leader: &Leader| if anonymous { leader.node.into() } else { leader.label };
        let mut truth: Vec<i64> = match kind.as_str() {
            "count" => vec![report.messages as i64],
            _ => report.leaders.iter().map(name).collect(),
        };
        truth.sort_unstable();
        let counted_too = report.ok || kind != "count";
        let cost = format!(" It takes {}.", counted(report.messages, "message"));
        (truth == given, report.verdict + if counted_too { "" } else { &cost }, report.messages)
    };
    let feedback = format!("{} {feedback}", if correct { "Correct." } else { "Not quite." });
    Ok(Mark { exercise: kind, correct, answer: clean, feedback, messages })
}
