//! Exercises, for practice and on a sheet. An answer is marked by running the scenario.

pub mod breaking;
mod changes;
mod kind;
pub mod order;
pub mod prediction;
pub mod program;
mod typed;

pub use kind::Kind;
pub use typed::labels_in;

use super::check::Checker;
use super::explorer::Outcome;
use crate::engine::{Halt, NEVER, Run, Tosses};
use crate::scenario::MAX_LINK_BYTES;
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
    /// No fault was found in a program, but the search could not finish. It is not `correct`.
    pub incomplete: bool,
    pub answer: String,
    pub feedback: String,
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
    let (kind, setup, phase) = (askable(scenario)?, scenario.setup(), prediction::phase(scenario));
    let (traced, lines) = (
        format!("Which labels are still competing after each {phase}?"),
        format!("One line for each {phase}, with commas between the labels"),
    );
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
        prompt: scenario.get("prompt").unwrap_or(plain).into(),
        hint: hint.into(),
        phase: phase.into(),
        caveat: caveat(scenario, kind).map(String::from),
        ..Question::default()
    };
    match kind {
        Kind::Winner | Kind::Count => {}
        Kind::Worst | Kind::Best => asked.labels = labels(),
        Kind::Survivors => (asked.labels, asked.rules) = (labels(), prediction::rules(scenario)),
        Kind::Break => {
            (asked.rules, asked.changes) = (breaking::rules(scenario), breaking::keys(scenario));
        }
        Kind::Program => {
            asked.rules = program::rules(scenario);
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
                let clean = order::read(scenario, kind, answer)?;
                Self { run: order::tried(scenario, &clean)?, clean }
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

enum Work {
    /// It is quick, and done in one piece.
    Whole,
    Run(Box<dyn Run>),
    Check(Box<Checker>),
    /// What the program should not have used.
    Forbidden(&'static str),
}

/// Marks an answer, a slice at a time.
pub struct Marker {
    scenario: Scenario,
    kind: Kind,
    answer: Answer,
    work: Work,
}

impl Marker {
    /// Refuses an exercise that cannot be asked, and an answer that cannot be read.
    pub fn new(scenario: &Scenario, answer: &str) -> Result<Self> {
        let kind = askable(scenario)?;
        let mut answer = Answer::read(scenario, kind, answer)?;
        let work = match kind {
            Kind::Break => {
                answer.run = breaking::limited(&answer.run)?;
                Work::Run(answer.run.simulate())
            }
            Kind::Program => match program::forbidden(scenario, answer.run.setup().spec()) {
                Some(what) => Work::Forbidden(what),
                None => Work::Check(program::checker(scenario, &answer.run)?.into()),
            },
            _ => Work::Whole,
        };
        Ok(Self { scenario: scenario.clone(), kind, answer, work })
    }

    /// Does about `budget` deliveries' worth of work, and says whether the mark is ready.
    pub fn advance(&mut self, budget: u64) -> bool {
        match &mut self.work {
            Work::Run(run) => run.advance(NEVER, budget) == Halt::Finished,
            Work::Check(checker) => checker.advance(budget),
            Work::Whole | Work::Forbidden(_) => true,
        }
    }

    /// The share of the work that is done, roughly.
    pub fn progress(&self) -> f64 {
        if let Work::Check(checker) = &self.work { checker.progress() } else { 0.0 }
    }

    pub fn result(&self) -> Result<Mark> {
        let (Self { scenario, kind, .. }, Answer { clean, run }) = (self, &self.answer);
        let (mut replay, mut incomplete) = (Some(run.clone()), false);
        let (correct, feedback, messages) = match &self.work {
            Work::Whole if kind.arranges() => order::mark(scenario, *kind, clean)?,
            Work::Whole => prediction::mark(scenario, *kind, clean)?,
            Work::Run(run) => {
                let (correct, feedback) = breaking::judge(scenario, &**run);
                (correct, feedback, run.messages())
            }
            Work::Forbidden(what) => {
                (false, format!("The program uses {what}, which the question does not allow."), 0)
            }
            Work::Check(checker) => {
                let found = checker.result();
                (replay, incomplete) = (found.counterexample, found.verdict == Outcome::Incomplete);
                let feedback = match found.verdict {
                    Outcome::Holds => found.held.join(" "),
                    Outcome::Violated => found.summary,
                    Outcome::Incomplete => [vec![found.summary], found.held].concat().join(" "),
                };
                (found.verdict == Outcome::Holds, feedback, 0)
            }
        };
        let opening = match (correct, incomplete) {
            (true, _) => "Correct.",
            (_, true) => "The search is incomplete.",
            _ => "Not quite.",
        };
        Ok(Mark {
            exercise: kind.id().into(),
            correct,
            incomplete,
            answer: clean.clone(),
            feedback: format!("{opening} {feedback}"),
            messages,
            replay: replay.and_then(|run| run.to_link().ok()),
        })
    }
}

#[cfg(test)]
pub fn mark(scenario: &Scenario, answer: &str) -> Result<Mark> {
    let mut marker = Marker::new(scenario, answer)?;
    while !marker.advance(u64::MAX) {}
    marker.result()
}
