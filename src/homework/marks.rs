//! Marks one hand-in, by running its answers.

use super::assignment::Assignment;
use super::hand_in::HandIn;
use super::instance::questions;
use crate::drivers::exercise::{Kind, Mark, marked};
use crate::drivers::task::{Fuel, Task};
use crate::drivers::testing::TestResult;
use crate::{Result, Scenario};
use serde::{Deserialize, Serialize};

/// The result of [`mark`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Marks {
    /// The id, as it was typed.
    pub student: String,
    /// The points that are earned so far.
    pub score: f64,
    /// The points of the questions that wait for a person. The score is final only if this is 0.
    pub waiting: u32,
    /// The points of all the questions.
    pub out_of: u32,
    /// In the order of the sheet.
    pub questions: Vec<QuestionMark>,
}

/// The mark for one answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuestionMark {
    /// Whether it earns the question's points.
    pub correct: bool,
    /// The same, in more detail.
    pub status: MarkStatus,
    /// The reason. It may give the right answer away.
    pub feedback: String,
    /// All of the question's points or none, unless it has tests.
    pub score: f64,
    /// The question's points.
    pub out_of: u32,
    /// In its clean form, if it could be read.
    pub answer: String,
    /// A link to the marked run or, for a program that fails, to a counterexample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub replay: Option<String>,
    /// The result of each test, if the question has tests. It gives the hidden ones away.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub tests: Vec<TestResult>,
}

/// What became of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum MarkStatus {
    /// It earns the points.
    Right,
    /// It passes some of the tests, and earns their share.
    Partial,
    /// It was tried, and is not right.
    Wrong,
    /// There is none.
    Blank,
    /// It is not an answer to this question: it has the wrong form, or changes too much.
    Unreadable,
    /// A person must look at it: say, a program has no fault but is too slow to be judged.
    Incomplete,
    /// It is a text, which the lecturer marks.
    Waiting,
    /// The question was added or changed after the student saw the sheet.
    Changed,
}

impl MarkStatus {
    /// Whether a person has to decide the mark.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Incomplete | Self::Waiting | Self::Changed)
    }
}

/// Marks a hand-in. It refuses one that is for another sheet.
pub fn mark(assignment: &Assignment, hand_in: &HandIn) -> Result<Marks> {
    Ok(marking(assignment, hand_in)?.finish())
}

pub fn points(question: &Scenario) -> u32 {
    question.given().exercise.points.unwrap_or(1)
}

pub fn total(points: impl Iterator<Item = f64>) -> f64 {
    rounded(points.fold(0.0, |sum, points| sum + points))
}

/// Sums and shares of tenths are not exact.
fn rounded(points: f64) -> f64 {
    (points * 1e9).round() / 1e9
}

fn status(question: &Scenario, mark: &Mark) -> MarkStatus {
    if mark.correct {
        MarkStatus::Right
    } else if Kind::of(question) == Some(Kind::Text) {
        MarkStatus::Waiting
    } else if mark.incomplete {
        MarkStatus::Incomplete
    } else if mark.share > 0.0 {
        MarkStatus::Partial
    } else {
        MarkStatus::Wrong
    }
}

/// [`mark`], as a task.
pub fn marking(assignment: &Assignment, hand_in: &HandIn) -> Result<Task<Marks>> {
    let own = questions(assignment, &hand_in.student)?;
    let answers = hand_in.answers_to(assignment)?.into_iter().map(|it| it.map(String::from));
    let answers: Vec<Option<String>> = answers.collect();
    let student = hand_in.student.clone();
    Ok(Task::new(async move |fuel| {
        let mut marks = Vec::new();
        for (index, (question, answer)) in own.iter().zip(answers).enumerate() {
            let fuel = fuel.part(index, own.len());
            marks.push(mark_answer(question, answer.as_deref(), &fuel).await);
            fuel.pause().await;
        }
        let open = marks.iter().filter(|mark| mark.status.is_open());
        Marks {
            student,
            waiting: open.map(|mark| mark.out_of).sum(),
            score: total(marks.iter().map(|mark| mark.score)),
            out_of: marks.iter().map(|mark| mark.out_of).sum(),
            questions: marks,
        }
    }))
}

/// `answer` is `None` if the student was not asked this question.
async fn mark_answer(question: &Scenario, answer: Option<&str>, fuel: &Fuel) -> QuestionMark {
    // A program question has no run of its own.
    let has_run = Kind::of(question) != Some(Kind::Program);
    let unmarked = |status, feedback: &str| QuestionMark {
        correct: false,
        status,
        feedback: feedback.into(),
        score: 0.0,
        tests: Vec::new(),
        out_of: points(question),
        answer: answer.unwrap_or_default().into(),
        replay: question.bare().to_link().ok().filter(|_| has_run),
    };
    let Some(answer) = answer else {
        let why = "This question was not on the student's sheet, or has changed since.";
        return unmarked(MarkStatus::Changed, why);
    };
    if answer.trim().is_empty() {
        return unmarked(MarkStatus::Blank, "No answer.");
    }
    match marked(question, answer, fuel).await {
        Err(error) => unmarked(MarkStatus::Unreadable, &error.message),
        Ok(mark) => QuestionMark {
            correct: mark.correct,
            status: status(question, &mark),
            feedback: mark.feedback,
            score: rounded(mark.share * f64::from(points(question))),
            tests: mark.tests,
            out_of: points(question),
            answer: mark.answer,
            replay: mark.replay,
        },
    }
}
