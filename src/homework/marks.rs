//! Marks one hand-in, by running its answers.

use super::assignment::Assignment;
use super::hand_in::HandIn;
use super::instance::questions;
use crate::drivers::exercise::{Kind, Marker};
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
    /// No fault was found in a program, but the search could not finish.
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
    let mut marker = HandInMarker::new(assignment, hand_in)?;
    while !marker.advance(u64::MAX) {}
    Ok(marker.result())
}

pub fn points(question: &Scenario) -> u32 {
    question.number("points").unwrap_or(1) as u32
}

/// [`mark`], a slice at a time.
pub struct HandInMarker {
    student: String,
    questions: Vec<(Scenario, Option<String>)>,
    marker: Option<Marker>,
    marks: Vec<QuestionMark>,
}

impl HandInMarker {
    pub fn new(assignment: &Assignment, hand_in: &HandIn) -> Result<Self> {
        let own = questions(assignment, &hand_in.student)?;
        let answers = hand_in.answers_to(assignment)?.into_iter().map(|it| it.map(String::from));
        let questions = own.into_iter().zip(answers).collect();
        Ok(Self { student: hand_in.student.clone(), questions, marker: None, marks: Vec::new() })
    }

    /// Does about `budget` deliveries' worth of work, and says whether the marks are ready.
    pub fn advance(&mut self, budget: u64) -> bool {
        let Some((question, answer)) = self.questions.get(self.marks.len()) else { return true };
        let unmarked = |status, feedback: &str| QuestionMark {
            correct: false,
            status,
            feedback: feedback.into(),
            score: 0,
            out_of: points(question),
            answer: answer.clone().unwrap_or_default(),
            // A program question has no run of its own.
            replay: question
                .bare()
                .to_link()
                .ok()
                .filter(|_| Kind::of(question) != Some(Kind::Program)),
        };
        let mark = match answer {
            None => unmarked(
                MarkStatus::Changed,
                "This question was not on the student's sheet, or has changed since.",
            ),
            Some(answer) if answer.trim().is_empty() => unmarked(MarkStatus::Blank, "No answer."),
            Some(answer) => {
                let marker = self.marker.take().map_or_else(|| Marker::new(question, answer), Ok);
                let marked = marker.and_then(|mut marker| match marker.advance(budget) {
                    true => marker.result().map(Some),
                    false => Ok(self.marker.replace(marker).and(None)),
                });
                match marked {
                    Ok(None) => return false,
                    Err(error) => unmarked(MarkStatus::Unreadable, &error.message),
                    Ok(Some(mark)) => QuestionMark {
                        correct: mark.correct,
                        status: match mark.incomplete {
                            true => MarkStatus::Incomplete,
                            false if mark.correct => MarkStatus::Right,
                            false => MarkStatus::Wrong,
                        },
                        feedback: mark.feedback,
                        score: if mark.correct { points(question) } else { 0 },
                        out_of: points(question),
                        answer: mark.answer,
                        replay: mark.replay,
                    },
                }
            }
        };
        self.marks.push(mark);
        self.marks.len() == self.questions.len()
    }

    /// The share of the work that is done, roughly.
    pub fn progress(&self) -> f64 {
        let part = self.marker.as_ref().map_or(0.0, Marker::progress);
        (self.marks.len() as f64 + part) / self.questions.len() as f64
    }

    pub fn result(&self) -> Marks {
        Marks {
            student: self.student.clone(),
            score: self.marks.iter().map(|mark| mark.score).sum(),
            out_of: self.marks.iter().map(|mark| mark.out_of).sum(),
            questions: self.marks.clone(),
        }
    }
}
