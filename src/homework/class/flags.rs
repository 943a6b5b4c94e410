//! Signs of copying. They change no mark: a person decides what they mean.

use crate::Scenario;
use crate::drivers::exercise::{Kind, labels_in, program};
use crate::homework::marks::{MarkStatus, Marks, QuestionMark};
use crate::homework::student::hash;
use crate::text::listed;
use serde::{Deserialize, Serialize};

/// What is compared of one marked hand-in.
#[derive(Clone, Serialize, Deserialize)]
pub struct Paper(Vec<Compared>);

#[derive(Clone, Serialize, Deserialize)]
struct Compared {
    form: Form,
    is_right: bool,
    /// Of the answer; `None` if there is nothing to compare.
    hash: Option<u32>,
    /// The student's own labels.
    own: Vec<i64>,
    /// The labels in a wrong answer, if they are not all the student's own.
    foreign: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Form {
    Program,
    Text,
    /// A number or a formula, which can agree by chance.
    Number,
    Labels,
}

/// A program without its comments, docstrings and spacing.
fn code(source: &str) -> String {
    hustings_python::code_tokens(source).join(" ")
}

/// A text without its capitals, numbers, signs and spacing. Nothing is left of a short one, since
/// two students may write that by chance.
fn words(text: &str) -> String {
    const FEWEST_LETTERS: usize = 80;
    let letters = String::from_iter(text.to_lowercase().chars().filter(|it| it.is_alphabetic()));
    if letters.chars().count() < FEWEST_LETTERS { String::new() } else { letters }
}

impl Compared {
    fn new(mark: &QuestionMark, question: &Scenario) -> Self {
        let form = match Kind::of(question) {
            Some(Kind::Program) => Form::Program,
            Some(Kind::Text) => Form::Text,
            Some(Kind::Winner | Kind::Worst | Kind::Best | Kind::Survivors | Kind::Break) => {
                Form::Labels
            }
            _ => Form::Number,
        };
        let mut text = mark.answer.clone();
        if form == Form::Program {
            text = code(&text);
            if text == code(&program::starting_text(question)) {
                text.clear();
            }
        }
        if form == Form::Text {
            text = words(&text);
        }
        let own = question.values();
        let is_wrong = matches!(mark.status, MarkStatus::Wrong | MarkStatus::Unreadable);
        let mut foreign =
            if is_wrong && form == Form::Labels { labels_in(&mark.answer) } else { Vec::new() };
        if foreign.iter().all(|label| own.contains(label)) {
            foreign.clear();
        }
        let hash = (!text.trim().is_empty()).then(|| hash(&[&text]));
        Self { form, is_right: mark.correct, hash, own, foreign }
    }
}

impl Paper {
    pub fn new(marks: &Marks, questions: &[Scenario]) -> Self {
        Self(
            marks
                .questions
                .iter()
                .zip(questions)
                .map(|(mark, own)| Compared::new(mark, own))
                .collect(),
        )
    }

    /// Whether a wrong answer would suit the other student's instance of the question.
    fn fits(&self, other: &Self, at: usize) -> bool {
        let own = &self.0[at];
        let theirs = &other.0[at];
        let is_theirs = theirs.is_right && !own.is_right && own.hash == theirs.hash;
        match (own.form, &own.foreign[..]) {
            // Counts often agree by chance, so another answer must point to the same student.
            (Form::Number, _) => {
                let mut others = (0..self.0.len()).filter(|&at| self.0[at].form == Form::Labels);
                is_theirs && others.any(|at| self.fits(other, at))
            }
            (_, []) => false,
            (_, [_]) => is_theirs,
            (_, labels) => labels.iter().all(|label| theirs.own.contains(label)),
        }
    }

    /// `class` has each student's name and paper, and may have this one too.
    pub fn flags(&self, class: &[(String, &Self)]) -> Vec<String> {
        let mut flags = Vec::new();
        for (at, own) in self.0.iter().enumerate() {
            let is_written = matches!(own.form, Form::Program | Form::Text);
            if own.hash.is_none() || own.is_right && !is_written {
                continue;
            }
            let is_alike = |other: &Self| {
                if is_written { own.hash == other.0[at].hash } else { self.fits(other, at) }
            };
            let others =
                class.iter().filter(|(_, other)| !std::ptr::eq(self, *other) && is_alike(other));
            let mut others = Vec::from_iter(others.map(|(name, _)| name));
            others.sort();
            others.dedup();
            if !others.is_empty() {
                let what = match own.form {
                    Form::Program => "the same program as",
                    Form::Text => "the same words as",
                    Form::Number | Form::Labels => "the answer fits the labels of",
                };
                flags.push(format!("Q{}: {what} {}.", at + 1, listed(others.into_iter().cloned())));
            }
        }
        flags
    }
}
