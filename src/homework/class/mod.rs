//! Marks a class: from files as a course system delivers them to one row for each hand-in.
//!
//! Add the files, call [`Class::read_next`] until all are read, mark each of [`Class::hand_ins`]
//! anywhere and in any order, and then [`Class::finish`].

mod archive;
mod files;
mod flags;
mod roster;
mod row;
mod spreadsheet;
mod table;
mod text;

#[cfg(test)]
pub use archive::crc32;
pub use row::Row;
pub use text::{is_assignment, is_hand_in};

use super::assignment::Assignment;
use super::hand_in::{HandIn, Unreadable};
use super::instance::questions;
use super::marks::{Marks, points};
use super::student::folded;
use crate::text::{counted, joined, listed};
use crate::{Error, Result};
use files::{Files, Found};
use flags::Paper;
use roster::Member;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

const MAX_HAND_INS: usize = 10_000;
/// Of all the answers together.
const MAX_ANSWER_BYTES: usize = 256 << 20;

/// The marks of a class.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct ClassMarks {
    /// In order of id. Those without one come last.
    pub rows: Vec<Row>,
    /// The same, as the text of a file for Excel.
    pub csv: String,
    /// How many rows there are of each status, in a sentence.
    pub summary: String,
}

pub struct Class {
    assignment: Assignment,
    files: Files,
    roster: Option<Vec<table::TableRow>>,
    found: Vec<Found>,
    answer_bytes: usize,
    /// By place in `found`.
    marked: BTreeMap<usize, (Marks, Paper)>,
}

impl Class {
    /// Refuses an assignment that has a question which cannot be asked.
    pub fn new(assignment: Assignment) -> Result<Self> {
        questions(&assignment, "anyone")?;
        let (files, found, marked) = Default::default();
        Ok(Self { assignment, files, roster: None, found, answer_bytes: 0, marked })
    }

    pub fn set_roster(&mut self, bytes: Vec<u8>) -> Result<()> {
        self.roster = Some(roster::rows(bytes)?);
        Ok(())
    }

    /// Earlier marks are left out, since they often lie in the same folder.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        if !spreadsheet::is_marks(&bytes) {
            self.files.add(name, bytes);
        }
    }

    /// Reads one file, and says whether there was one.
    pub fn read_next(&mut self) -> Result<bool> {
        let Some(found) = self.files.read_next() else { return Ok(false) };
        self.answer_bytes += found.iter().map(Found::bytes).sum::<usize>();
        self.found.extend(found);
        if self.found.len() > MAX_HAND_INS || self.answer_bytes > MAX_ANSWER_BYTES {
            let last = &self.found[self.found.len() - 1].source;
            let why = format!(
                "A class has at most 10,000 hand-ins and 256 MB of answers. {last} is past that."
            );
            return Err(Error::new("files", why));
        }
        Ok(true)
    }

    /// Those that can be read, each with the number that [`Self::absorb`] takes.
    pub fn hand_ins(&self) -> impl Iterator<Item = (usize, &HandIn)> {
        self.found
            .iter()
            .enumerate()
            .filter_map(|(at, found)| Some((at, found.hand_in.as_ref().ok()?)))
    }

    /// Takes one hand-in's marks, or the reason why it has none.
    pub fn absorb(&mut self, at: usize, marks: Result<Marks>) {
        let compared = |marks: Marks| {
            let paper = Paper::new(&marks, &questions(&self.assignment, &marks.student)?);
            Ok((marks, paper))
        };
        match (marks.and_then(compared), self.found.get_mut(at)) {
            (Ok(marked), Some(_)) => drop(self.marked.insert(at, marked)),
            (Err(error), Some(found)) => {
                let student = found.hand_in.as_ref().ok().map(|hand_in| hand_in.student.clone());
                found.hand_in = Err(Unreadable { error, student });
            }
            (_, None) => {}
        }
    }

    /// `page` is the address of the playground, for the links in the CSV.
    pub fn finish(&self, page: &str, separator: &str) -> Result<ClassMarks> {
        if ![",", ";"].contains(&separator) {
            return Err(Error::value("separator", separator, "use a comma or a semicolon."));
        }
        let ids =
            HashSet::<_>::from_iter(self.found.iter().filter_map(claimed_id).map(roster::key));
        let members = self.roster.as_ref().map(|rows| roster::members(rows, &ids)).transpose()?;
        let members = members.as_deref();
        let senders = Vec::from_iter(
            self.found.iter().map(|found| sender(found, members.unwrap_or_default())),
        );
        let mut rows = Vec::from_iter(
            senders.iter().enumerate().map(|(at, &sender)| self.row(at, sender, members)),
        );
        self.note_duplicates(&mut rows, &senders);

        let present = HashSet::<_>::from_iter(rows.iter().map(|row| roster::key(&row.student)));
        for member in members.unwrap_or_default().iter().filter(|it| !present.contains(&it.key)) {
            let sent =
                senders.iter().position(|sender| sender.is_some_and(|it| it.key == member.key));
            let reason = match sent.map(|at| &rows[at]) {
                Some(row) => {
                    format!("No hand-in has this id. {} has the id {}.", row.source, row.student)
                }
                None => "No hand-in has this id.".into(),
            };
            let (student, name) = (member.id.clone(), member.name.clone());
            rows.push(Row {
                student,
                name,
                status: "missing",
                reason,
                out_of: self.out_of(),
                ..Row::default()
            });
        }
        rows.sort_by_key(|row| (row.student.is_empty(), folded(&row.student), row.score.is_none()));
        let csv = spreadsheet::write(&rows, self.assignment.questions.len(), page, separator);
        Ok(ClassMarks { summary: summary(&rows), csv, rows })
    }

    fn out_of(&self) -> u32 {
        self.assignment.questions.iter().map(points).sum()
    }

    fn row(&self, at: usize, sender: Option<&Member>, members: Option<&[Member]>) -> Row {
        let (found, claimed) = (&self.found[at], claimed_id(&self.found[at]));
        let member = match claimed.map(roster::key) {
            Some(key) => members.and_then(|members| members.iter().find(|it| it.key == key)),
            None => sender,
        };
        let mut row = Row {
            student: member.map_or(claimed.unwrap_or(""), |member| &member.id).into(),
            name: member.map_or("", |member| &member.name).into(),
            status: "unreadable",
            out_of: self.out_of(),
            source: found.source.clone(),
            ..Row::default()
        };
        let (Ok(hand_in), Some((marks, paper))) = (&found.hand_in, self.marked.get(&at)) else {
            let reason = found.hand_in.as_ref().err().map(|it| it.error.message.clone());
            return Row { reason: reason.unwrap_or("It has not been marked.".into()), ..row };
        };
        let open = marks.questions.iter().zip(1..).filter(|it| it.0.status.is_open());
        let open = Vec::from_iter(open.map(|it| format!("Q{}", it.1)));
        let doubts = [
            (!open.is_empty())
                .then(|| format!("Mark {} by hand, and add that to the score.", listed(open))),
            (members.is_some() && member.is_none())
                .then(|| "This id is not on the class list.".into()),
            sender
                .filter(|it| member.is_none_or(|own| own.key != it.key))
                .map(|it| format!("It seems to come from {}.", it.id)),
            hand_in
                .has_spare_answers(&self.assignment)
                .then(|| "It has more answers than the sheet has questions.".into()),
        ];
        row.reason = joined(doubts.into_iter().flatten(), " ");
        row.status = if row.reason.is_empty() { "marked" } else { "check" };
        row.flags = paper.flags(&Vec::from_iter(self.marked.values().map(|marked| &marked.1)));
        Row { score: Some(marks.score), questions: marks.questions.clone(), ..row }
    }

    /// A copy gets no score. Where one id has different answers, a person must choose.
    fn note_duplicates(&self, rows: &mut [Row], senders: &[Option<&Member>]) {
        let mut by_id: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for &at in self.marked.keys() {
            by_id.entry(roster::key(&rows[at].student)).or_default().push(at);
        }
        for (key, mut places) in by_id {
            // The original is the one that did not come from somebody else.
            let is_from_another = |at: &usize| senders[*at].is_some_and(|sender| sender.key != key);
            places = places
                .iter()
                .filter(|at| !is_from_another(at))
                .chain(places.iter().filter(|at| is_from_another(at)))
                .copied()
                .collect();
            let mut originals: Vec<usize> = Vec::new();
            for at in places {
                let is_same =
                    |other: &&usize| self.marked[other].0.questions == self.marked[&at].0.questions;
                let Some(&first) = originals.iter().find(is_same) else {
                    originals.push(at);
                    continue;
                };
                let reason = format!(
                    "It has the same id and answers as {}, which is marked. {}",
                    rows[first].source, rows[at].reason
                );
                let (score, questions, flags) = Default::default();
                rows[at] = Row {
                    status: "duplicate",
                    reason: reason.trim().into(),
                    score,
                    questions,
                    flags,
                    ..rows[at].clone()
                };
            }
            let versions = counted(originals.len() as u64, "different hand-in");
            // Nobody can put another student's mark in doubt by using their id.
            let is_clear = |place| place == 0 && originals[1..].iter().all(is_from_another);
            for (_, &at) in originals.iter().enumerate().filter(|it| !is_clear(it.0)) {
                let reason = format!(
                    "This id has {versions}. Choose the one that counts. {}",
                    rows[at].reason
                );
                (rows[at].status, rows[at].reason) = ("duplicate", reason.trim().into());
            }
        }
    }
}

fn claimed_id(found: &Found) -> Option<&str> {
    match &found.hand_in {
        Ok(hand_in) => Some(&hand_in.student),
        Err(unreadable) => unreadable.student.as_deref(),
    }
}

/// The one student whom a file's name, or a row's other cells, point to. Students name their own
/// files, so a copy may still bear its author's id as well.
fn sender<'a>(found: &Found, members: &'a [Member]) -> Option<&'a Member> {
    let (words, claimed) = (roster::words(&found.source), claimed_id(found).map(roster::key));
    let named = Vec::from_iter(members.iter().filter(|member| member.is_named_in(&words)));
    let own = named.iter().find(|member| Some(&member.key) == claimed.as_ref());
    // Two students may have one name, or one name may be part of the other.
    let is_other =
        |member: &&&Member| own.is_none_or(|own| own.key != member.key && !own.has_name_in(&words));
    match Vec::from_iter(named.iter().filter(is_other))[..] {
        [other] => Some(other),
        _ => own.copied(),
    }
}

fn summary(rows: &[Row]) -> String {
    let count = |is: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| is(row)).count();
    let statuses = [
        ("check", "to check"),
        ("duplicate", "duplicate"),
        ("unreadable", "unreadable"),
        ("missing", "missing"),
    ];
    let others = statuses.map(|(status, words)| (count(&|row| row.status == status), words));
    let others =
        others.into_iter().filter(|it| it.0 > 0).map(|(count, words)| format!(", {count} {words}"));
    let flagged = match count(&|row| !row.flags.is_empty()) {
        0 => String::new(),
        1 => " 1 has a flag.".into(),
        many => format!(" {many} have flags."),
    };
    let (all, marked) = (counted(rows.len() as u64, "row"), count(&|row| row.status == "marked"));
    format!("{all}: {marked} marked{}.{flagged}", String::from_iter(others))
}
