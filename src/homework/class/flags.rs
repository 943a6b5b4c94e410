//! Signs of copying. They change no mark: a person decides what they mean.

use crate::Scenario;
use crate::drivers::exercise::{Kind, labels_in, program};
use crate::homework::marks::{MarkStatus, Marks};
use crate::homework::student::{folded, hash};
use crate::text::listed;

/// What is compared of one marked hand-in.
pub struct Paper {
    student: String,
    key: String,
    answers: Vec<Compared>,
}

struct Compared {
    kind: Kind,
    is_right: bool,
    /// Of the answer; `None` if there is nothing to compare.
    hash: Option<u32>,
    /// The student's own labels, and those in a wrong answer that has some others.
    own: Vec<i64>,
    foreign: Vec<i64>,
}

/// A program without its comments and spacing.
fn code(source: &str) -> String {
    let (mut code, mut quote, mut in_comment) = (String::new(), None, false);
    // Every second piece is a docstring.
    for c in source.split("\"\"\"").step_by(2).flat_map(str::chars) {
        match c {
            '\n' => (quote, in_comment) = (None, false),
            '#' if quote.is_none() => in_comment = true,
            '"' | '\'' if !in_comment && quote.is_none_or(|open| open == c) => {
                quote = quote.xor(Some(c))
            }
            _ if !in_comment && !c.is_whitespace() => code.push(c),
            _ => {}
        }
    }
    code
}

impl Paper {
    pub fn new(marks: &Marks, questions: &[Scenario]) -> Self {
        let compared = marks.questions.iter().zip(questions).filter_map(|(mark, question)| {
            let (kind, own) = (Kind::of(question)?, question.values());
            let text = match kind {
                Kind::Program => Some(code(&mark.answer))
                    .filter(|it| *it != code(program::starting_text(question))),
                _ => Some(mark.answer.clone()),
            };
            let is_wrong = matches!(mark.status, MarkStatus::Wrong | MarkStatus::Unreadable);
            let named = if is_wrong && !matches!(kind, Kind::Count | Kind::Program) {
                labels_in(&mark.answer)
            } else {
                Vec::new()
            };
            Some(Compared {
                kind,
                is_right: mark.correct,
                hash: text.filter(|text| !text.trim().is_empty()).map(|text| hash(&[&text])),
                foreign: if named.iter().all(|label| own.contains(label)) {
                    Vec::new()
                } else {
                    named
                },
                own,
            })
        });
        Self {
            student: marks.student.clone(),
            key: folded(&marks.student),
            answers: compared.collect(),
        }
    }

    /// Whether a wrong answer would suit the other student's instance of the question.
    fn fits(&self, other: &Self, at: usize) -> bool {
        let (own, theirs) = (&self.answers[at], &other.answers[at]);
        let is_theirs = theirs.is_right && !own.is_right && own.hash == theirs.hash;
        match (own.kind, &own.foreign[..]) {
            // Counts often agree by chance, so another answer must point to the same student.
            (Kind::Count, _) => {
                let mut others =
                    (0..self.answers.len()).filter(|&at| self.answers[at].kind != Kind::Count);
                is_theirs && others.any(|at| self.fits(other, at))
            }
            (_, []) => false,
            (_, [_]) => is_theirs,
            (_, labels) => labels.iter().all(|label| theirs.own.contains(label)),
        }
    }

    pub fn flags(&self, class: &[&Self]) -> Vec<String> {
        let mut flags = Vec::new();
        for (at, own) in self.answers.iter().enumerate() {
            let is_alike = |other: &Self| match own.kind {
                Kind::Program => own.hash.is_some() && own.hash == other.answers[at].hash,
                _ => self.fits(other, at),
            };
            let others = class.iter().filter(|other| other.key != self.key && is_alike(other));
            let mut others = Vec::from_iter(others.map(|other| other.student.clone()));
            others.sort();
            others.dedup();
            let what = if own.kind == Kind::Program {
                "the same program as"
            } else {
                "the answer fits the labels of"
            };
            flags.extend(
                (!others.is_empty()).then(|| format!("Q{}: {what} {}.", at + 1, listed(others))),
            );
        }
        flags
    }
}
