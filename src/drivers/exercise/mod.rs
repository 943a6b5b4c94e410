//! Exercises, for practice and on a sheet. An answer is marked by running the scenario.

pub mod breaking;
mod changes;
mod kind;
pub mod order;
pub mod prediction;
pub mod program;
mod typed;

pub use kind::Kind;
#[cfg(feature = "web")]
pub use typed::labels_in;

use super::explorer::Outcome;
use super::judge::{Demands, judge};
use super::run::play;
use super::task::Fuel;
use super::wording::Check;
use crate::engine::Tosses;
use crate::scenario::MAX_LINK_BYTES;
use crate::text::joined;
use crate::{Result, Scenario};
use serde::Serialize;

/// No list of labels is longer.
const MAX_TYPED_BYTES: usize = 20_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Question {
    pub kind: String,
    /// The author's prompt, or a plain one.
    pub prompt: String,
    /// All else that a right answer must do, in sentences.
    pub rules: Vec<String>,
    /// How to write the answer.
    pub hint: String,
    /// The algorithm's own word for a phase.
    pub phase: String,
    /// The labels to arrange, or to choose the survivors from; empty for the other kinds.
    pub labels: Vec<String>,
    /// The keys that the answer to a `break` exercise may set.
    pub changes: Vec<String>,
    /// The text that a program starts from.
    pub start: String,
    /// What its author should know before setting it.
    pub caveat: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Mark {
    /// The kind of exercise.
    pub exercise: String,
    pub correct: bool,
    /// No fault was found in a program, but it is too slow to be judged. It is not `correct`.
    pub incomplete: bool,
    pub answer: String,
    pub feedback: String,
    /// The same, without the words that say whether it is right.
    #[serde(skip)]
    pub reason: String,
    /// The messages that the marked run took. For a program, 0.
    pub messages: u64,
    /// A link to the marked run or, for a program that fails, to a counterexample.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub replay: Option<String>,
}

/// The kind of exercise. It refuses one that cannot be asked.
pub fn askable(scenario: &Scenario) -> Result<Kind> {
    let kind = Kind::needed(scenario)?;
    match kind {
        Kind::Winner | Kind::Count => {}
        Kind::Worst | Kind::Best => order::check_askable(scenario, kind)?,
        Kind::Survivors => prediction::check_traceable(scenario)?,
        Kind::Break => breaking::check_askable(scenario)?,
        Kind::Program => program::check_askable(scenario)?,
    }
    Ok(kind)
}

pub fn question(scenario: &Scenario) -> Result<Option<Question>> {
    if Kind::of(scenario).is_none() {
        return Ok(None);
    }
    let kind = askable(scenario)?;
    let setup = scenario.setup();
    let phase = prediction::phase(scenario);
    let traced = format!("Which labels are still competing after each {phase}?");
    let lines = format!("One line for each {phase}, with commas between the labels");
    const ORDER: &str = "The labels in order, with commas between them";
    let (plain, hint) = match kind {
        Kind::Winner if setup.spec().anonymous => ("Which node wins? Give its number.", "A number"),
        Kind::Winner if setup.guarantee().leaders > 1 => {
            ("Which nodes win? Give their labels.", "Labels, with commas between them")
        }
        Kind::Winner => ("Which node wins? Give its own label.", "A label, or none"),
        Kind::Count => ("How many messages are sent in all?", "A number"),
        Kind::Worst => {
            ("Arrange the labels so that the election takes as many messages as possible.", ORDER)
        }
        Kind::Best => {
            ("Arrange the labels so that the election takes as few messages as possible.", ORDER)
        }
        Kind::Survivors => (&traced[..], &lines[..]),
        Kind::Break => ("Make the election fail.", "A link to a run that fails"),
        Kind::Program => ("Write an algorithm that elects a leader.", "A program in Python"),
    };
    let labels = || scenario.values().iter().map(i64::to_string).collect();
    let mut asked = Question {
        kind: kind.id().into(),
        prompt: scenario.given().exercise.prompt.as_deref().unwrap_or(plain).into(),
        hint: hint.into(),
        phase: phase.into(),
        caveat: caveat(scenario, kind).map(String::from),
        ..Question::default()
    };
    match kind {
        Kind::Winner | Kind::Count => {}
        Kind::Worst | Kind::Best => asked.labels = labels(),
        Kind::Survivors => {
            asked.labels = labels();
            asked.rules = prediction::rules(scenario);
        }
        Kind::Break => {
            asked.rules = breaking::rules(scenario);
            asked.changes = breaking::keys(scenario);
        }
        Kind::Program => {
            asked.rules = program::rules(scenario)?;
            asked.start = program::starting_text(scenario).into();
        }
    }
    Ok(Some(asked))
}

fn caveat(scenario: &Scenario, kind: Kind) -> Option<&'static str> {
    let setup = scenario.setup();
    let drawn = setup.draws_starters_or_faults() || setup.spec().tosses != Tosses::None;
    let by_chance = match kind {
        Kind::Worst | Kind::Best => return order::caveat(scenario, kind),
        Kind::Count => drawn || setup.delays_vary(),
        Kind::Survivors => drawn,
        Kind::Winner => setup.spec().anonymous || setup.random_faults > 0,
        Kind::Break | Kind::Program => false,
    };
    by_chance.then_some("The answer may depend on coins, delays or draws that students cannot see.")
}

/// An answer whose form is right.
pub struct Answer {
    pub clean: String,
    /// The run that it stands for. For a prediction, that is the question's own.
    pub run: Scenario,
}

impl Answer {
    /// The run that a student starts from.
    pub fn untouched(scenario: &Scenario) -> Result<Scenario> {
        match Kind::needed(scenario)? {
            Kind::Program => program::tried(scenario, program::starting_text(scenario)),
            Kind::Break => changes::pinned(scenario),
            _ => Ok(scenario.bare()),
        }
    }

    /// Runs nothing, so it tells nothing about whether the answer is right.
    pub fn read(scenario: &Scenario, kind: Kind, answer: &str) -> Result<Self> {
        let unclear = |cure: &str| typed::unclear(answer, cure);
        if answer.len() > if kind.predicts() { MAX_TYPED_BYTES } else { MAX_LINK_BYTES } {
            return Err(unclear("this is far too long"));
        }
        Ok(match kind {
            Kind::Winner | Kind::Count | Kind::Survivors => {
                let clean =
                    prediction::read(scenario, kind, answer).map_err(|cure| unclear(&cure))?;
                Self { clean, run: scenario.bare() }
            }
            Kind::Worst | Kind::Best => {
                let order = order::read(scenario, kind, answer)?;
                Self { run: order::tried(scenario, &order)?, clean: joined(order, ",") }
            }
            Kind::Break if !answer.contains(['=', '{', '%', '?']) => {
                return Err(unclear("give a link to the run that fails"));
            }
            Kind::Break => {
                let run = breaking::read(scenario, answer)?;
                Self { clean: run.to_link()?, run }
            }
            Kind::Program => {
                let clean = program::read(answer)?;
                Self { run: program::tried(scenario, &clean)?, clean }
            }
        })
    }
}

/// How an answer did.
pub struct Marked {
    pub is_right: bool,
    pub reason: String,
    /// The messages that the marked run took.
    pub messages: u64,
}

/// Marks an answer. It refuses an exercise that cannot be asked, and an answer that cannot be read.
pub async fn marked(question: &Scenario, answer: &str, fuel: &Fuel) -> Result<Mark> {
    let kind = askable(question)?;
    let Answer { clean, run } = Answer::read(question, kind, answer)?;
    let mut replay = Some(run.clone());
    let mut incomplete = false;
    let Marked { is_right, reason, messages } = match kind {
        Kind::Winner | Kind::Count | Kind::Survivors => prediction::mark(question, kind, &clean)?,
        Kind::Worst | Kind::Best => order::mark(question, kind, &run)?,
        Kind::Break => {
            let limited = breaking::limited(&run)?;
            let played = play(&limited, u64::MAX, fuel).await.expect("its work has no limit");
            let (is_right, reason) = breaking::judge(question, &*played.run);
            replay = Some(limited);
            Marked { is_right, reason, messages: played.run.messages() }
        }
        Kind::Program => {
            let found = Check::of(judge(&run, &Demands::of(question)?, fuel).await?, question);
            replay = found.counterexample;
            incomplete = found.verdict == Outcome::Incomplete;
            let reason = match found.verdict {
                Outcome::Holds => found.held.join(" "),
                Outcome::Violated => found.summary,
                Outcome::Incomplete => [vec![found.summary], found.held].concat().join(" "),
            };
            Marked { is_right: found.verdict == Outcome::Holds, reason, messages: 0 }
        }
    };
    let opening = match (is_right, incomplete) {
        (true, _) => "Correct.",
        (_, true) => "This needs a person to mark it.",
        _ => "Not quite.",
    };
    Ok(Mark {
        exercise: kind.id().into(),
        correct: is_right,
        incomplete,
        answer: clean,
        feedback: format!("{opening} {reason}"),
        reason,
        messages,
        replay: replay.and_then(|run| run.to_link().ok()),
    })
}

#[cfg(test)]
pub fn mark(question: &Scenario, answer: &str) -> Result<Mark> {
    let question = question.clone();
    let answer = answer.to_string();
    super::task::Task::new(async move |fuel| marked(&question, &answer, &fuel).await).finish()
}
