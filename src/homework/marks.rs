//! Marks one hand-in, by running its answers.

use super::assignment::Assignment;
use super::hand_in::HandIn;
use super::instance::questions;
use crate::drivers::exercise::{Kind, marked};
use crate::drivers::task::{Fuel, Task};
use crate::{Result, Scenario};
use serde::{Deserialize, Serialize};

/// The result of [`mark`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Marks {
    /// The id, as it was typed.
    pub student: String,
    /// The points of the right answers.
    pub score: u32,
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
    /// All of the question's points, or none.
    pub score: u32,
    /// The question's points.
    pub out_of: u32,
    /// In its clean form, if it could be read.
    pub answer: String,
    /// A link to the marked run or, for a program that fails, to a counterexample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub replay: Option<String>,
}

/// What became of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum MarkStatus {
    /// It earns the points.
    Right,
    /// It was tried, and is not right.
    Wrong,
    /// There is none.
    Blank,
    /// It is not an answer to this question: it has the wrong form, or changes too much.
    Unreadable,
    /// No fault was found in a program, but it is too slow to be judged.
    Incomplete,
    /// The question was added or changed after the student saw the sheet.
    Changed,
}

impl MarkStatus {
    /// Whether a person has to decide the mark.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Incomplete | Self::Changed)
    }
}

/// Marks a hand-in. It refuses one that is for another sheet.
pub fn mark(assignment: &Assignment, hand_in: &HandIn) -> Result<Marks> {
    Ok(marking(assignment, hand_in)?.finish())
}

pub fn points(question: &Scenario) -> u32 {
    question.given().exercise.points.unwrap_or(1)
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
        Marks {
            student,
            score: marks.iter().map(|mark| mark.score).sum(),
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
        score: 0,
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
            status: match (mark.correct, mark.incomplete) {
                (true, _) => MarkStatus::Right,
                (_, true) => MarkStatus::Incomplete,
                _ => MarkStatus::Wrong,
            },
            feedback: mark.feedback,
            score: if mark.correct { points(question) } else { 0 },
            out_of: points(question),
            answer: mark.answer,
            replay: mark.replay,
        },
    }
}
