//! Tries a question on some made-up students before it is set. It refuses one that cannot be
//! answered, is already solved, or depends on a draw that students cannot see.

mod formulas;
mod programs;
mod witness;

use super::instance::instance;
use crate::drivers::exercise::{Kind, breaking, marked, names, order, prediction, value};
use crate::drivers::task::Fuel;
use crate::drivers::testing::TestResult;
use crate::drivers::trouble::Period;
use crate::engine::rng::{Random, Stream};
use crate::engine::{Fact, Fault, Labels, NEVER, Target, Tosses};
use crate::text::joined;
use crate::{Error, Result, Scenario};
use serde::Serialize;

const STUDENTS: u32 = 24;
/// Other seeds that each student's run is tried with.
const SEEDS: u32 = 5;
/// Above the seeds that authors type.
const FIRST_SEED: u32 = 1000;
const GUESSED_ORDERS: u32 = 100;
/// A share of students that is worth a caveat.
const NOTABLE: f64 = 0.05;
/// The students whose answers the author is shown.
const EXAMPLES: usize = 3;
const FAILED_SOLUTION: &str = "Your own solution would not get the mark.";

/// What is wrong with a question. It may be set if there is no `refusal`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Vetting {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub refusal: Option<String>,
    /// Where the refusal is, if it is about a line of Python.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub mistake: Option<RefusedLine>,
    /// What its author should know.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub caveat: Option<String>,
    /// What the right answer is, for its author to compare with what was meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub example: Option<String>,
    /// How the author's own solution does in each test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub tests: Vec<TestResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct RefusedLine {
    /// `tests`, `hidden` or `solution`.
    pub key: String,
    /// From 1.
    pub line: u32,
}

fn refusal<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::new("exercise", why))
}

/// One made-up student.
struct Student {
    question: Scenario,
    /// The right answer or, for an order, its cost. It is empty for the kinds that have many answers.
    answer: String,
}

/// `solution` is the author's own answer, to the question with the labels that the author sees.
pub async fn vetted(question: Scenario, solution: Option<String>, fuel: Fuel) -> Vetting {
    let solution = solution.as_deref().filter(|text| !text.trim().is_empty());
    let found = try_out(&question, solution, &fuel).await;
    found.unwrap_or_else(|Error { key, message, line, .. }| Vetting {
        refusal: Some(message),
        mistake: line.map(|line| RefusedLine { key, line }),
        ..Vetting::default()
    })
}

#[cfg(test)]
pub fn vet(question: &Scenario, solution: Option<&str>) -> Vetting {
    let solution = solution.map(String::from);
    crate::drivers::task::Task::new(|fuel| vetted(question.clone(), solution, fuel)).finish()
}

async fn try_out(question: &Scenario, solution: Option<&str>, fuel: &Fuel) -> Result<Vetting> {
    let kind = Kind::needed(question)?;
    names::check(question)?;
    match kind {
        Kind::Program => return programs::try_out(question, solution, fuel).await,
        Kind::Formula => return formulas::try_out(&instance(question, 0)?, fuel).await,
        _ => {}
    }
    let mut students = Vec::new();
    for number in 0..STUDENTS {
        students.push(student(question, kind, number, fuel).await?);
        fuel.pause().await;
    }
    let mut found = Vetting { caveat: caveat(question, kind, &students)?, ..Vetting::default() };
    let own = &students[0].question;
    match (kind, solution) {
        (Kind::Break, Some(solution)) => {
            let mark = marked(question, solution, fuel).await?;
            if !mark.correct {
                return refusal(format!("{FAILED_SOLUTION} {}", mark.reason));
            }
        }
        (Kind::Break, None) if !witness::has_failing_run(own, fuel).await? => {
            let why = "No failing run was found with the changes that this question allows. Allow more \
                       changes, or change the network.";
            return Err(Error::new("allow", why));
        }
        (Kind::Value, _) => {
            let answers = joined(students[..EXAMPLES].iter().map(|it| &it.answer), "; ");
            let order = match value::expected(own, fuel).await?.needs_order() {
                true => " The order counts. If it should not, ask for a set(…).",
                false => "",
            };
            found.example = Some(format!("Three students' answers: {answers}.{order}"));
        }
        _ => {}
    }
    Ok(found)
}

async fn student(question: &Scenario, kind: Kind, number: u32, fuel: &Fuel) -> Result<Student> {
    let own = instance(question, number)?;
    let answer = match kind {
        Kind::Break if breaking::fails_as_it_is(&own)? => {
            return refusal(
                "This question is already solved: the election fails as it is. Start from a run that goes well.",
            );
        }
        Kind::Break | Kind::Text => String::new(),
        _ => without_draws(&own, kind, number, fuel).await?,
    };
    Ok(Student { question: own, answer })
}

/// What decides the mark, for the kinds that have one right answer.
async fn outcome(own: &Scenario, kind: Kind, fuel: &Fuel) -> Result<String> {
    Ok(match kind {
        Kind::Value => value::expected(own, fuel).await?.text,
        _ if kind.predicts() => prediction::written(&prediction::truth(own, kind)?.0),
        _ => joined(order::cost(own), ""),
    })
}

/// The outcome, if it is the same whatever the seed draws and without a schedule.
async fn without_draws(own: &Scenario, kind: Kind, student: u32, fuel: &Fuel) -> Result<String> {
    let unscheduled = order::rearrangeable(own)?;
    let answer = outcome(if kind.arranges() { &unscheduled } else { own }, kind, fuel).await?;
    if outcome(&unscheduled, kind, fuel).await? != answer {
        return Draw { what: "the schedule or the fixed coins", cure: "Remove them" }.refusal();
    }
    let draw = Draw::of(own);
    // The picture shows the weights that the seed draws.
    if draw.is_none() && own.setup().spec().tells(Fact::Weights) {
        return Ok(answer);
    }
    for seed in (0..SEEDS).map(|step| FIRST_SEED + SEEDS * student + step) {
        if outcome(&instance(&unscheduled.reseeded(seed), 0)?, kind, fuel).await? != answer {
            return draw.unwrap_or(Draw::UNKNOWN).refusal();
        }
    }
    Ok(answer)
}

/// Something that the seed decides, and how to do without it.
struct Draw {
    what: &'static str,
    cure: &'static str,
}

impl Draw {
    const UNKNOWN: Self =
        Self { what: "what the seed draws", cure: "Ask another kind of question" };

    fn refusal<T>(self) -> Result<T> {
        let Self { what, cure } = self;
        refusal(format!("The answer depends on {what}, which students cannot see. {cure}."))
    }

    fn of(scenario: &Scenario) -> Option<Self> {
        let setup = scenario.setup();
        let (what, cure) = if setup.draws_starters_or_faults() {
            ("random starters or faults", "List them instead")
        } else if setup.loss > 0 || setup.duplication > 0 {
            ("random losses or copies", "Remove them")
        } else if setup.spec().tosses != Tosses::None {
            ("the algorithm's coins", "Ask another kind of question")
        } else if setup.delay.min < setup.delay.max {
            ("random delays", "Give every message the same delay")
        } else if setup.parameters.by_key("timeouts").is_some() {
            ("random time-outs", "Give each node its own, under Fixed time-outs")
        } else {
            return None;
        };
        Some(Self { what, cure })
    }
}

/// What the author should know. It refuses an order that is already solved.
fn caveat(question: &Scenario, kind: Kind, students: &[Student]) -> Result<Option<String>> {
    let setup = question.setup();
    let percent = |share: f64| (100.0 * share).round();
    let caveat = match kind {
        Kind::Text => return Ok(None),
        Kind::Worst | Kind::Best => {
            let share = share_of_solutions(question, kind, students)?;
            (share >= NOTABLE).then(|| {
                format!("About {}% of all orders are right, so a guess may get the mark.", percent(share))
            })
        }
        Kind::Break => falls_to_one_fault(&students[0].question).then(|| {
            "One cut link or one crash is enough, so this is easy to guess. Allow fewer changes, or ask for safety to fail.".into()
        }),
        Kind::Winner if students.iter().all(is_won_by_the_best) => Some(
            "The best label wins here, as the question itself says. Crash a node, or choose another algorithm.".into(),
        ),
        _ => match share_alike(students) {
            1.0.. => Some("Every student has the same answer, so it can be copied.".into()),
            share @ NOTABLE.. => {
                Some(format!("About {}% of copied answers would be right by chance.", percent(share)))
            }
            _ => None,
        },
    };
    if matches!(setup.labels, Labels::Listed { .. }) && share_alike(students) == 1.0 {
        let text = "The labels are listed, so every student has the same question and can copy the answer.";
        return Ok(Some(text.into()));
    }
    Ok(caveat)
}

fn is_won_by_the_best(Student { question, answer }: &Student) -> bool {
    let labels = question.values().into_iter();
    let best = if question.setup().elect_min { labels.min() } else { labels.max() };
    question.setup().is_faultless() && *answer == joined(best, "")
}

fn falls_to_one_fault(own: &Scenario) -> bool {
    let cut = |(a, b)| Fault { target: Target::Link(a, b), from: 0, until: NEVER }.into();
    let crash = Period { from: 0, until: NEVER }.crash(0);
    let mut faults = own.setup().topology.edges().next().map(cut).into_iter().chain([crash]);
    faults.any(|fault| {
        let run = own.bare().changed(|keys| keys.run.faults.get_or_insert_default().push(fault));
        run.is_ok_and(|run| {
            witness::is_allowed(own, &run) && breaking::fails(own, &run) == Ok(true)
        })
    })
}

/// The share of pairs of students who have the same answer.
fn share_alike(students: &[Student]) -> f64 {
    let others = |own: &Student| students.iter().filter(|it| it.answer == own.answer).count() - 1;
    students.iter().map(others).sum::<usize>() as f64 / f64::from(STUDENTS * (STUDENTS - 1))
}

/// The share of random orders that are right. It refuses if a student starts with one.
fn share_of_solutions(question: &Scenario, kind: Kind, students: &[Student]) -> Result<f64> {
    let own = order::rearrangeable(&students[0].question)?;
    let target = order::target(&own, kind);
    for student in students {
        let own = order::rearrangeable(&student.question)?;
        // The target is the same for all, unless the algorithm computes with its labels.
        if order::meets(kind, order::cost(&own), target) && order::target(&own, kind) == target {
            return refusal(match question.setup().labels {
                Labels::Listed { .. } => {
                    "This question is already solved: shuffle the labels first."
                }
                _ => {
                    "This question is already solved: nearly every order takes the same number of messages. Choose another algorithm or size."
                }
            });
        }
    }
    let mut labels = own.values();
    let mut random = Random::new(1, Stream::Trials);
    let mut right = 0;
    for _ in 0..GUESSED_ORDERS {
        random.shuffle(&mut labels);
        right += u32::from(order::meets(kind, order::cost(&order::tried(&own, &labels)?), target));
    }
    Ok(f64::from(right) / f64::from(GUESSED_ORDERS))
}
