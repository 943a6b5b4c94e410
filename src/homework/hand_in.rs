//! One student's answers. Nothing in it is trusted, and anything else that it holds is ignored.

use super::assignment::{Assignment, MAX_QUESTIONS, quoted, text_of};
use super::line;
use super::student::student_id;
use crate::scenario::{check_version, entries, unwrapped};
use crate::text::joined;
use crate::{Error, Result};
use serde_json::value::RawValue;

const MAX_BYTES: usize = 1 << 20;

/// One student's answers to an [`Assignment`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HandIn {
    /// The id, as it was typed.
    pub student: String,
    /// As text. A blank one is no answer.
    pub answers: Vec<String>,
    /// The fingerprint of the question that each answer is for. Without them, the order decides.
    asked: Option<Vec<String>>,
}

/// A hand-in that cannot be read, and whose it seems to be.
pub struct Unreadable {
    pub error: Error,
    #[cfg_attr(
        not(feature = "web"),
        expect(dead_code, reason = "only a class has students to tell apart")
    )]
    pub student: Option<String>,
}

fn refusal(why: &str) -> Error {
    Error::new("handIn", format!("This hand-in cannot be read: {why}."))
}

/// The id in JSON that may be cut off.
fn student_in(json: &str) -> Option<String> {
    let rest = json.split_once("\"student\"")?.1.trim_start().strip_prefix(':')?.trim_start();
    let (id, _) = rest.strip_prefix('"')?.split_once('"')?;
    student_id(id).ok().map(|_| id.trim().into())
}

/// An answer that is a JSON value, as the text that a student would type.
fn answer_text(value: &RawValue) -> String {
    let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(value.get()) else {
        return if value.get() == "null" { String::new() } else { text_of(value) };
    };
    let items = Vec::from_iter(items.into_iter().map(text_of));
    let is_number = |item: &String| item.trim().parse::<f64>().is_ok();
    match items.iter().all(is_number) {
        true if items.is_empty() => "none".into(),
        true => items.join(","),
        false => items.join("\n"),
    }
}

impl HandIn {
    /// The answers are in the order of the questions.
    pub fn new(assignment: &Assignment, student: &str, mut answers: Vec<String>) -> Result<Self> {
        student_id(student)?;
        let asked = assignment.fingerprints();
        if answers.len() > asked.len() {
            return Err(Error::new("answers", "There are more answers than questions."));
        }
        answers.resize(asked.len(), String::new());
        let hand_in = Self { student: student.trim().into(), answers, asked: Some(asked) };
        match hand_in.to_file().len() > MAX_BYTES {
            true => Err(Error::new("answers", "The answers are over the limit of 1 MB.")),
            false => Ok(hand_in),
        }
    }

    /// Reads a hand-in's file, or any text that has its line in it.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::read(text).map_err(|unreadable| unreadable.error)
    }

    pub(super) fn read(text: &str) -> std::result::Result<Self, Unreadable> {
        let unreadable = |error, json: &str| Unreadable { error, student: student_in(json) };
        let json = match (unwrapped(text), &line::find(text)[..]) {
            (json, _) if json.starts_with('{') => json.into(),
            (_, [(_, line)]) => line::read(line, MAX_BYTES)
                .map_err(|damage| unreadable(refusal(damage.why), &damage.start))?,
            (_, []) => {
                let why = "it is neither a hand-in's file nor a line that starts with HUSTINGS1-";
                return Err(unreadable(refusal(why), ""));
            }
            _ => {
                return Err(unreadable(
                    refusal("there are several here, so give one at a time"),
                    "",
                ));
            }
        };
        Self::from_json(&json).map_err(|error| unreadable(error, &json))
    }

    fn from_json(json: &str) -> Result<Self> {
        if json.len() > MAX_BYTES {
            return Err(refusal("it is over the limit of 1 MB"));
        }
        let entries = entries(json).map_err(|error| match error.is_eof() {
            true => refusal("its file is cut off"),
            false => refusal(&format!("its JSON is broken ({error})")),
        })?;
        let field = |key: &str| {
            let mut given = entries.iter().filter(|entry| entry.0.trim().eq_ignore_ascii_case(key));
            match (given.next(), given.next()) {
                (first, None) => Ok(first.map(|entry| entry.1).filter(|it| it.get() != "null")),
                _ => Err(refusal(&format!("it has \"{key}\" twice"))),
            }
        };
        let list = |key: &str| {
            let items = field(key)?.map(|list| serde_json::from_str::<Vec<&RawValue>>(list.get()));
            match items.transpose() {
                Ok(items) if items.as_ref().is_none_or(|it| it.len() <= MAX_QUESTIONS) => Ok(items),
                _ => {
                    Err(refusal(&format!("its \"{key}\" must be a list of up to {MAX_QUESTIONS}")))
                }
            }
        };
        field("v")?.map(|version| check_version(&text_of(version))).transpose()?;
        let answers = list("answers")?.ok_or_else(|| refusal("it has no list of \"answers\""))?;
        let student = field("student")?.filter(|id| !id.get().starts_with(['{', '[', 't', 'f']));
        let student = student.map(text_of).unwrap_or_default();
        student_id(&student)?;
        Ok(Self {
            student: student.trim().into(),
            answers: answers.into_iter().map(answer_text).collect(),
            asked: list("asked")?.map(|asked| asked.into_iter().map(text_of).collect()),
        })
    }

    /// Each key starts after `gap`, and each answer after `inner`.
    fn json(&self, gap: &str, inner: &str) -> String {
        let list = |items: &[String], gap| {
            joined(items.iter().map(|it| format!("{gap}{}", quoted(it))), ",")
        };
        let asked =
            self.asked.as_ref().map(|asked| format!("{gap}\"asked\":[{}],", list(asked, "")));
        let asked = asked.unwrap_or_default();
        let student = quoted(&self.student);
        let answers = list(&self.answers, inner);
        format!(
            "{{{gap}\"student\":{student},{gap}\"v\":1,{asked}{gap}\"answers\":[{answers}{gap}]"
        )
    }

    /// The text of its file.
    pub fn to_file(&self) -> String {
        self.json("\n  ", "\n    ") + "\n}\n"
    }

    /// The same as one line, which survives mail and spreadsheets.
    pub fn to_line(&self) -> String {
        line::write(&(self.json("", "") + "}"))
    }

    /// Whether it has answers beyond the last question, with nothing to say what they are for.
    #[cfg(feature = "web")]
    pub(super) fn has_spare_answers(&self, assignment: &Assignment) -> bool {
        let mut spare = self.answers.iter().skip(assignment.questions.len());
        self.asked.is_none() && spare.any(|answer| !answer.trim().is_empty())
    }

    /// The answer to each of the assignment's questions, or `None` for a question that the student
    /// was not asked. It refuses a hand-in that answers none of them.
    pub fn answers_to(&self, assignment: &Assignment) -> Result<Vec<Option<&str>>> {
        let answer = |(at, fingerprint): (usize, String)| {
            let at = match &self.asked {
                Some(asked) => asked.iter().position(|own| *own == fingerprint)?,
                None => at,
            };
            Some(self.answers.get(at).map_or("", String::as_str))
        };
        let answers = Vec::from_iter(assignment.fingerprints().into_iter().enumerate().map(answer));
        if !answers.is_empty() && answers.iter().all(Option::is_none) {
            let why = "This hand-in is for another sheet, or for a version with other questions.";
            return Err(Error::new("handIn", why));
        }
        Ok(answers)
    }
}
