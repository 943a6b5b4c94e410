//! Marks a class: from files as a course system delivers them, to one row for each student.
//!
//! Add the files, call [`Class::read_next`] until all are read, mark each of [`Class::unmarked`]
//! anywhere and in any order, and then ask for a [`Class::report`].

mod by_hand;
mod files;
mod flags;
mod gradebook;
mod list;
mod names;
mod owners;
mod pieces;
mod report;
mod roster;
mod row;
mod sender;
mod sent;
mod spreadsheet;

pub use pieces::{is_assignment, is_hand_in};
pub use report::{ClassMarks, ReportOptions};
#[cfg(test)]
pub use row::{Decision, Row, RowStatus};

use super::assignment::Assignment;
use super::hand_in::HandIn;
use super::instance::questions;
use super::marks::{MarkStatus, Marks};
use crate::{Error, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use files::Files;
use flags::Paper;
use list::ClassList;
use sent::{Content, Marked, Origin, Sent};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// Each student may send an empty text box and a note beside a hand-in.
const MAX_SENT: usize = 20_000;
/// Of all the answers together.
const MAX_ANSWER_BYTES: usize = 256 << 20;

pub struct Class {
    assignment: Assignment,
    files: Files,
    kept: Kept,
    /// The key of each thing in `kept` that came from a file, so that a file counts only once.
    known: HashSet<String>,
    answer_bytes: usize,
}

/// All that is needed to carry on without the files.
#[derive(Default, Serialize, Deserialize)]
struct Kept {
    /// The text of the sheet that gave the marks.
    sheet: String,
    sent: Vec<Sent>,
    list: Option<ClassList>,
}

impl Class {
    /// Carries on from what [`Self::save`] gave, unless that is blank. If the sheet has changed
    /// since, every hand-in is to be marked again. Refuses a sheet that cannot be asked.
    pub fn new(assignment: Assignment, saved: &str) -> Result<Self> {
        questions(&assignment, "anyone")?;
        let damaged = || {
            Error::new(
                "saved",
                "The earlier marks cannot be read. Clear them, and add the files again.",
            )
        };
        let mut kept = if saved.is_empty() {
            Kept::default()
        } else {
            Kept::read(saved).ok_or_else(damaged)?
        };
        let sheet = assignment.to_file();
        for sent in kept.sent.iter_mut().filter(|_| kept.sheet != sheet) {
            if let Content::HandIn(answers) = &mut sent.content {
                answers.marked = None;
            }
        }
        kept.sheet = sheet;
        let from_files = kept.sent.iter().filter(|sent| sent.origin == Origin::File);
        Ok(Self {
            assignment,
            files: Files::default(),
            known: from_files.map(Sent::key).collect(),
            answer_bytes: kept.sent.iter().filter_map(Sent::answers).map(|it| it.file.len()).sum(),
            kept,
        })
    }

    /// The hand-ins, their marks and the class list, small enough for a browser to store.
    pub fn save(&self) -> String {
        let json = serde_json::to_vec(&self.kept).expect("plain data");
        BASE64.encode(miniz_oxide::deflate::compress_to_vec(&json, 1))
    }

    pub fn set_list(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let list = ClassList::read(name, bytes)?;
        let sent = files::in_list(&list, Origin::List).map_err(list::refusal)?;
        self.remove_list();
        self.kept.list = Some(list);
        self.take(sent)
    }

    pub fn remove_list(&mut self) {
        self.kept.list = None;
        self.kept.sent.retain(|sent| sent.origin != Origin::List);
    }

    /// The class list's file name, or blank.
    pub fn list_name(&self) -> &str {
        self.kept.list.as_ref().map_or("", |list| &list.name)
    }

    /// How many files and rows have been read.
    pub fn count(&self) -> usize {
        self.kept.sent.len()
    }

    /// Forgets what came from files with a blank name.
    pub fn remove_pasted(&mut self) {
        self.kept.sent.retain(|sent| sent.origin != Origin::Pasted);
    }

    /// Earlier marks are left out, since they often lie in the same folder.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        if !spreadsheet::is_marks(&bytes) {
            self.files.add(name, bytes);
        }
    }

    /// Reads one file, and says whether there was one. A class list among the files is taken as
    /// that, unless there is one already.
    pub fn read_next(&mut self) -> Result<bool> {
        let Some(mut found) = self.files.read_next(&self.assignment) else { return Ok(false) };
        match (found.list, &self.kept.list) {
            (Some(list), Some(old)) if list.name != old.name => {
                let why = format!("This is a class list, but {} is the one in use.", old.name);
                if found.sent.is_empty() {
                    found.sent.push(Sent {
                        source: list.name,
                        origin: Origin::List,
                        content: Content::unreadable(&why),
                    });
                }
            }
            (Some(list), _) => self.kept.list = Some(list),
            (None, _) => {}
        }
        self.take(found.sent)?;
        Ok(true)
    }

    fn take(&mut self, all: Vec<Sent>) -> Result<()> {
        for sent in all {
            if sent.origin == Origin::File && !self.known.insert(sent.key()) {
                continue;
            }
            self.answer_bytes += sent.answers().map_or(0, |answers| answers.file.len());
            if self.kept.sent.len() == MAX_SENT || self.answer_bytes > MAX_ANSWER_BYTES {
                let limit = "A class has at most 20,000 files or rows, and 256 MB of answers.";
                return Err(Error::new("files", format!("{limit} {} is past that.", sent.source)));
            }
            self.kept.sent.push(sent);
        }
        Ok(())
    }

    /// The numbers of the hand-ins that wait to be marked.
    pub fn unmarked(&self) -> Vec<usize> {
        let waits =
            |&at: &usize| self.kept.sent[at].answers().is_some_and(|it| it.marked.is_none());
        (0..self.kept.sent.len()).filter(waits).collect()
    }

    /// The text of a hand-in's file.
    pub fn hand_in(&self, number: usize) -> &str {
        self.kept.sent.get(number).and_then(Sent::answers).map_or("", |answers| &answers.file)
    }

    /// Takes one hand-in's marks, or the reason why it has none.
    pub fn absorb(&mut self, number: usize, marks: Result<Marks>) {
        let marked = marks.and_then(|marks| self.marked(number, marks));
        if let Some(Sent { content: Content::HandIn(answers), .. }) = self.kept.sent.get_mut(number)
        {
            answers.marked = Some(marked.map_err(|error| error.message));
        }
    }

    fn marked(&self, number: usize, mut marks: Marks) -> Result<Marked> {
        let hand_in = HandIn::from_text(self.hand_in(number))?;
        let paper = Paper::new(&marks, &questions(&self.assignment, &marks.student)?);
        show_earlier_answers(&mut marks, &hand_in, &hand_in.answers_to(&self.assignment)?);
        Ok(Marked { marks, paper, has_spare_answers: hand_in.has_spare_answers(&self.assignment) })
    }

    pub fn report(&self, options: &ReportOptions) -> Result<ClassMarks> {
        report::report(&self.assignment, &self.kept.sent, self.kept.list.as_ref(), options)
    }
}

/// A question that has changed is shown with the answer to the question that it has replaced: the
/// one in the same place, or else all those that `placed` has no use for.
fn show_earlier_answers(marks: &mut Marks, hand_in: &HandIn, placed: &[Option<&str>]) {
    let is_spare = |answer: &&String| {
        !answer.is_empty()
            && !placed.iter().flatten().any(|used| std::ptr::eq(*used, answer.as_str()))
    };
    let spare = Vec::from_iter(hand_in.answers.iter().filter(is_spare).cloned());
    for (at, mark) in marks.questions.iter_mut().enumerate() {
        if mark.status == MarkStatus::Changed {
            let in_place = hand_in.answers.get(at).filter(is_spare);
            mark.answer = in_place.cloned().unwrap_or_else(|| spare.join("\n"));
        }
    }
}

impl Kept {
    fn read(saved: &str) -> Option<Self> {
        let json = miniz_oxide::inflate::decompress_to_vec(&BASE64.decode(saved).ok()?).ok()?;
        serde_json::from_slice(&json).ok()
    }
}
