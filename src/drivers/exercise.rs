//! Self-checking exercises. The answer is marked by running the scenario.

use super::labellings::permute;
use super::run::{Leader, try_run};
use crate::engine::{Halt, Labels, NEVER, Quantity, Rigour, Tosses};
use crate::scenario::{read_count, read_labels};
use crate::text::{counted, grouped, has_digit, joined, listed};
use crate::theory::curves;
use crate::{Error, Result, Scenario};
use serde::Serialize;

/// Where no formula gives the best or worst case, every arrangement is tried.
const MAX_SEARCHED_NODES: u32 = 8;
/// Keeps the search of 8! runs to seconds.
const MAX_SEARCHED_MESSAGES: u64 = 2000;
/// Every order of six labels. It keeps asking a question quick.
const MAX_TRIED_FOR_A_SUCCESS: usize = 720;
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
        let scenario = &rearrangeable(scenario)?;
        if by_formula(scenario, kind).is_none() {
            if !can_search(scenario) {
                return refuse(
                    "no formula gives this case, so use a short run on 8 nodes or fewer.",
                );
            }
            if every_arrangement(scenario)
                .take(MAX_TRIED_FOR_A_SUCCESS)
                .all(|count| count.is_none())
            {
                return refuse(
                    "the election failed with every order that was tried. Change the starters, the faults or the limit.",
                );
            }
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
        if scenario.get("schedule").is_some() || scenario.get("coins").is_some() {
            return Some(
                "The schedule and the coins belong to one order, so marking ignores them.",
            );
        }
        let target = by_formula(scenario, kind)?;
        let mut run = scenario.simulate();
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

/// The scenario that an arrangement is tried in. A schedule and fixed coins number the messages
/// and tosses of one run, so they mean nothing once the labels have moved.
fn rearrangeable(scenario: &Scenario) -> Result<Scenario> {
    scenario.with(&[("topology", &scenario.network()), ("schedule", ""), ("coins", "")])
}

/// The best or worst count by formula, if the labels alone decide it and that election succeeds.
fn by_formula(scenario: &Scenario, kind: &str) -> Option<u64> {
    let setup = scenario.setup();
    let applies = setup.spec().tosses == Tosses::None
        && setup.everyone_starts()
        && setup.broken_assumptions(&scenario.instance(), false).is_empty();
    let of = if kind == "worst" { Quantity::Most } else { Quantity::Fewest };
    let extreme = curves::value(setup, Rigour::Exact, of).filter(|_| applies)? as u64;
    (extreme <= setup.limit).then_some(extreme)
}

fn can_search(scenario: &Scenario) -> bool {
    let setup = scenario.setup();
    setup.nodes() <= MAX_SEARCHED_NODES
        && scenario.simulate().advance(NEVER, MAX_SEARCHED_MESSAGES) == Halt::Finished
}

/// The messages that each arrangement takes, or `None` where its election fails. The first is the
/// scenario's own, and neighbours in this order are unlike each other.
fn every_arrangement(scenario: &Scenario) -> impl Iterator<Item = Option<u64>> {
    /// Shares no factor with 8!, so its multiples visit every arrangement.
    const STRIDE: u32 = 24_919;
    let mut run = scenario.simulate();
    let (start, count) = (scenario.instance().labels, (1..=scenario.setup().nodes()).product());
    (0..count).map(move |step: u32| {
        run.restart(&mut |setup, instance| {
            instance.labels.clone_from(&start);
            permute(&mut instance.labels, (count - 1 + step * STRIDE) % count);
            instance.settle(setup);
        });
        let finished = run.advance(NEVER, 10 * MAX_SEARCHED_MESSAGES) == Halt::Finished;
        (finished && run.verdict().ok()).then(|| run.messages())
    })
}

/// The best or worst count among the elections that succeed.
fn target(scenario: &Scenario, kind: &str) -> Option<u64> {
    by_formula(scenario, kind).or_else(|| {
        let counts = every_arrangement(scenario).flatten();
        if kind == "worst" { counts.max() } else { counts.min() }
    })
}

/// Marks an order of the labels, and gives the feedback and the messages that it takes.
fn mark_order(scenario: &Scenario, kind: &str, order: &str) -> Result<(bool, String, u64)> {
    let scenario = rearrangeable(scenario)?;
    let report = try_run(&scenario.with(&[("labels", order)])?)?;
    let messages = report.messages;
    if !report.ok {
        return Ok((
            false,
            format!("With this order the election fails. {}", report.verdict),
            messages,
        ));
    }
    let (target, cost) =
        (target(&scenario, kind).unwrap_or(messages), counted(messages, "message"));
    let correct = if kind == "worst" { messages >= target } else { messages <= target };
    let feedback = match correct {
        true => format!("{cost}: that is the {kind} case."),
        false => format!("This takes {cost}; the {kind} case takes {}.", grouped(target)),
    };
    Ok((correct, feedback, messages))
}

/// The numbers in an answer. The error says how to write it.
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
        mark_order(scenario, &kind, &clean)?
    } else {
        let report = try_run(scenario)?;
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
