//! Exercises, for practice and on a sheet. An answer is marked by running the scenario.

pub mod breaking;
mod changes;
pub mod formula;
mod kind;
pub mod names;
mod options;
pub mod order;
pub mod prediction;
pub mod program;
pub mod tested;
mod typed;
pub mod value;

pub use kind::Kind;
#[cfg(feature = "web")]
pub use typed::labels_in;

use super::explorer::Outcome;
use super::judge::{Demands, judge};
use super::run::play;
use super::task::Fuel;
use super::testing::TestResult;
use super::wording::Check;
use crate::engine::{Labels, Tosses};
use crate::scenario::MAX_LINK_BYTES;
use crate::text::joined;
use crate::{Error, Result, Scenario};
use options::{ASK_FORMULA, ASK_VALUE, KindOption};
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
    /// The same as the words of `allow`.
    pub allowed: Vec<String>,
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
    /// Only a person can mark it: it is a text, or a program that is too slow to be judged. It is
    /// not `correct`.
    pub incomplete: bool,
    /// The share of the points that it earns, from 0 to 1. Only tests give a part of them.
    #[serde(skip)]
    pub share: f64,
    /// The result of each test, if the question has tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub tests: Vec<TestResult>,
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
        Kind::Winner | Kind::Count | Kind::Text => {}
        Kind::Value => value::check_askable(scenario)?,
        Kind::Formula => formula::sized(scenario).map(drop)?,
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
    let described =
        described(scenario, if kind == Kind::Value { &ASK_VALUE } else { &ASK_FORMULA });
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
        Kind::Value => (
            &described[..],
            "Only the value: a number, a label, yes or no, none, or a list with commas",
        ),
        Kind::Formula => (&described[..], "A formula in n, such as 3n + n(n - 1)/2 or 2n lg n"),
        Kind::Text => (
            "Explain what happens in this run, and why.",
            "A few sentences, which your lecturer marks",
        ),
    };
    let prompt = scenario.given().exercise.prompt.as_deref().unwrap_or(plain);
    let labels = || scenario.values().iter().map(i64::to_string).collect();
    let mut asked = Question {
        kind: kind.id().into(),
        prompt: names::in_prompt(scenario, prompt),
        hint: hint.into(),
        phase: phase.into(),
        caveat: caveat(scenario, kind).map(String::from),
        ..Question::default()
    };
    match kind {
        Kind::Winner | Kind::Count | Kind::Value | Kind::Text => {}
        Kind::Formula => asked.rules = formula::rules(scenario)?,
        Kind::Worst | Kind::Best => asked.labels = labels(),
        Kind::Survivors => {
            asked.labels = labels();
            asked.rules = prediction::rules(scenario);
        }
        Kind::Break => {
            asked.rules = breaking::rules(scenario);
            asked.changes = breaking::keys(scenario);
            asked.allowed = breaking::allowed(scenario).iter().map(|it| it.word().into()).collect();
        }
        Kind::Program => {
            asked.rules = program::rules(scenario)?;
            asked.start = program::starting_text(scenario);
        }
    }
    Ok(Some(asked))
}

/// The prompt of a question that has only its `ask`.
fn described(scenario: &Scenario, option: &KindOption) -> String {
    let ask = scenario.given().exercise.ask.as_deref().unwrap_or(option.default);
    match option.choices.iter().find(|choice| choice.value == ask) {
        Some(choice) => choice.title.into(),
        None => format!("If net is this run, what is {ask} in the end?"),
    }
}

fn caveat(scenario: &Scenario, kind: Kind) -> Option<&'static str> {
    let setup = scenario.setup();
    let drawn = setup.draws_starters_or_faults() || setup.spec().tosses != Tosses::None;
    let by_chance = match kind {
        Kind::Worst | Kind::Best => return order::caveat(scenario, kind),
        Kind::Count | Kind::Value => drawn || setup.delays_vary(),
        Kind::Formula => drawn || setup.delays_vary() || setup.labels == Labels::Random,
        Kind::Survivors => drawn,
        Kind::Winner => setup.spec().anonymous || setup.random_faults > 0,
        Kind::Break | Kind::Program | Kind::Text => false,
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
            Kind::Program => program::tried(scenario, &program::starting_text(scenario)),
            Kind::Break => changes::pinned(scenario),
            _ => Ok(scenario.bare()),
        }
    }

    /// Runs nothing, so it tells nothing about whether the answer is right.
    pub fn read(scenario: &Scenario, kind: Kind, answer: &str) -> Result<Self> {
        let unclear = |cure: &str| typed::unclear(answer, cure);
        let is_typed = kind.predicts() || kind == Kind::Formula;
        if answer.len() > if is_typed { MAX_TYPED_BYTES } else { MAX_LINK_BYTES } {
            return Err(unclear("this is far too long"));
        }
        let of_own_run = |read: std::result::Result<String, String>| {
            read.map(|clean| Self { clean, run: scenario.bare() }).map_err(|cure| unclear(&cure))
        };
        Ok(match kind {
            Kind::Winner | Kind::Count | Kind::Survivors => {
                of_own_run(prediction::read(scenario, kind, answer))?
            }
            Kind::Value => of_own_run(value::read(answer))?,
            Kind::Formula => of_own_run(formula::read(answer))?,
            Kind::Text => of_own_run(Ok(answer.trim().replace("\r\n", "\n")))?,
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

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Right,
    /// It earns this share of the points, which is above 0.
    Partly(f64),
    Wrong,
    /// Only a person can tell.
    Open,
}

/// What marking has found, for any kind of exercise.
struct Finding {
    standing: Standing,
    reason: String,
    messages: u64,
    replay: Option<String>,
    tests: Vec<TestResult>,
}

impl Finding {
    fn new(standing: Standing, reason: String, replay: Option<Scenario>) -> Self {
        let replay = replay.and_then(|run| run.to_link().ok());
        Self { standing, reason, messages: 0, replay, tests: Vec::new() }
    }

    fn of_run(Marked { is_right, reason, messages }: Marked, run: Scenario) -> Self {
        let standing = if is_right { Standing::Right } else { Standing::Wrong };
        Self { messages, ..Self::new(standing, reason, Some(run)) }
    }

    /// A mistake in the lecturer's Python must cost the student nothing.
    fn faulty_question(error: &Error, replay: Option<Scenario>) -> Self {
        let reason = format!("The question itself has a mistake. {}", error.message);
        Self::new(Standing::Open, reason, replay)
    }
}

async fn judged(question: &Scenario, run: &Scenario, fuel: &Fuel) -> Result<Finding> {
    let found = Check::of(judge(run, &Demands::of(question)?, fuel).await?, question);
    let (standing, reason) = match found.verdict {
        Outcome::Holds => (Standing::Right, found.held.join(" ")),
        Outcome::Violated => (Standing::Wrong, found.summary),
        Outcome::Incomplete => {
            (Standing::Open, [vec![found.summary], found.held].concat().join(" "))
        }
    };
    Ok(Finding::new(standing, reason, found.counterexample))
}

/// Marks an answer. It refuses an exercise that cannot be asked, and an answer that cannot be read.
pub async fn marked(question: &Scenario, answer: &str, fuel: &Fuel) -> Result<Mark> {
    let kind = askable(question)?;
    let Answer { clean, run } = Answer::read(question, kind, answer)?;
    let found = match kind {
        Kind::Winner | Kind::Count | Kind::Survivors => {
            Finding::of_run(prediction::mark(question, kind, &clean)?, run)
        }
        Kind::Worst | Kind::Best => {
            Finding::of_run(order::mark(question, kind, &run, fuel).await?, run)
        }
        Kind::Break => {
            let limited = breaking::limited(&run)?;
            let played = play(&limited, u64::MAX, fuel).await.expect("its work has no limit");
            let (is_right, reason) = breaking::judge(question, &*played.run);
            Finding::of_run(Marked { is_right, reason, messages: played.run.messages() }, limited)
        }
        Kind::Program if tested::has_tests(question) => tested::mark(question, &clean, fuel).await,
        Kind::Program => judged(question, &run, fuel).await?,
        Kind::Value => value::mark(question, &clean, fuel).await,
        Kind::Formula => formula::mark(question, &clean, fuel).await?,
        Kind::Text => Finding::new(Standing::Open, String::new(), Some(run)),
    };
    let (opening, share) = match found.standing {
        Standing::Right => ("Correct.", 1.0),
        Standing::Partly(share) => ("Partly right.", share),
        Standing::Wrong => ("Not quite.", 0.0),
        Standing::Open => ("This needs a person to mark it.", 0.0),
    };
    Ok(Mark {
        exercise: kind.id().into(),
        correct: found.standing == Standing::Right,
        incomplete: found.standing == Standing::Open,
        share,
        tests: found.tests,
        answer: clean,
        feedback: format!("{opening} {}", found.reason).trim_end().into(),
        reason: found.reason,
        messages: found.messages,
        replay: found.replay,
    })
}

#[cfg(test)]
pub fn mark(question: &Scenario, answer: &str) -> Result<Mark> {
    let question = question.clone();
    let answer = answer.to_string();
    super::task::Task::new(async move |fuel| marked(&question, &answer, &fuel).await).finish()
}
