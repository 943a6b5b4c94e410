//! The marks of a class: its rows, its CSV and its gradebook.

use super::gradebook::{self, Filling, Request};
use super::list::ClassList;
use super::names::key;
use super::roster::Roster;
use super::row::{Context, Decision, Row, RowStatus};
use super::sent::Sent;
use super::{by_hand, owners, spreadsheet};
use crate::homework::assignment::Assignment;
use crate::homework::marks::points;
use crate::homework::student::folded;
use crate::text::counted;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use tsify::Tsify;

/// The marks of a class.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Tsify)]
pub struct ClassMarks {
    /// One for each student, in order of id. Those without an id come last.
    pub rows: Vec<Row>,
    /// The same, as the text of a file for Excel.
    pub csv: String,
    /// How many rows there are of each status, in a sentence.
    pub summary: String,
    /// What was read from the class list, and what was skipped.
    pub understood: String,
    /// The class list as it was given, with its grade column filled, as CSV.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<String>,
    /// How that was filled, or why it was not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filling: Option<Filling>,
}

#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct ReportOptions {
    /// The address of the playground, for the links in the CSV.
    pub page: String,
    /// Between the CSV's cells. Blank is a comma.
    pub separator: String,
    /// The gradebook's column for the grades, or a part of its header.
    pub column: String,
    /// What grades are scaled to, where the class list does not say.
    pub out_of: String,
    pub decisions: Vec<Decision>,
    /// The text of an earlier CSV, in which the lecturer has marked answers that wait.
    pub by_hand: String,
}

pub fn report(
    sheet: &Assignment,
    sent: &[Sent],
    list: Option<&ClassList>,
    options: &ReportOptions,
) -> Result<ClassMarks> {
    let separator = match &options.separator[..] {
        "" | "," => ",",
        ";" => ";",
        other => return Err(Error::value("separator", other, "use a comma or a semicolon.")),
    };
    let out_of = match options.out_of.trim() {
        "" => None,
        text => {
            let number = super::list::decimal(text).filter(|&number| number > 0.0);
            Some(number.ok_or_else(|| Error::value("outOf", text, "use a number above 0."))?)
        }
    };
    let handed_in = HashSet::from_iter(sent.iter().filter_map(Sent::claimed_id).map(key));
    let roster = list.map(|list| Roster::new(list, &handed_in)).transpose()?;
    let rows_with = |decisions: &[Decision]| rows(sheet, sent, roster.as_ref(), decisions);
    let mut rows = rows_with(&options.decisions);
    if !options.by_hand.is_empty() {
        let typed = by_hand::decisions(&options.by_hand, &rows)?;
        rows = rows_with(&[&options.decisions[..], &typed].concat());
    }
    let mut marks = ClassMarks {
        csv: spreadsheet::write(&rows, &sheet.questions, &options.page, separator),
        summary: summary(&rows),
        rows,
        ..ClassMarks::default()
    };
    if let Some((list, roster)) = list.zip(roster) {
        let request = Request { title: &sheet.title, column: &options.column, out_of };
        let (gradebook, filling) = gradebook::fill(list, &roster, &marks.rows, &request)?;
        marks.gradebook = gradebook;
        marks.filling = Some(filling);
        marks.understood = roster.understood();
    }
    Ok(marks)
}

fn rows(
    sheet: &Assignment,
    sent: &[Sent],
    roster: Option<&Roster>,
    decisions: &[Decision],
) -> Vec<Row> {
    let mut context = Context {
        fingerprints: sheet.fingerprints(),
        out_of: sheet.questions.iter().map(|question| f64::from(points(question))).sum(),
        decisions: HashMap::new(),
    };
    for decision in decisions {
        context.decisions.entry(&decision.key).or_default().insert(&decision.question, decision);
    }
    let students = owners::gather(sent, roster);
    let marked = Vec::from_iter(students.iter().map(|student| {
        context.row(student, roster.zip(student.member).map(|(roster, at)| &roster.members[at]))
    }));
    let papers = Vec::from_iter(marked.iter().filter_map(|(row, marked)| {
        let name = if row.student.is_empty() { &row.name } else { &row.student };
        Some((name.clone(), &(*marked)?.paper))
    }));
    let mut rows = Vec::from_iter(marked.into_iter().map(|(row, marked)| Row {
        flags: marked.map(|marked| marked.paper.flags(&papers)).unwrap_or_default(),
        ..row
    }));
    rows.sort_by_cached_key(|row| {
        (row.student.is_empty(), folded(&row.student), row.name.is_empty())
    });
    rows
}

fn summary(rows: &[Row]) -> String {
    let count = |status| rows.iter().filter(|row| row.status == status).count();
    let mut text =
        format!("{}: {} marked", counted(rows.len() as u64, "row"), count(RowStatus::Marked));
    let others = [
        (RowStatus::Check, "to check"),
        (RowStatus::Duplicate, "with several hand-ins"),
        (RowStatus::Unreadable, "unreadable"),
        (RowStatus::Missing, "missing"),
    ];
    for (status, words) in others.into_iter().filter(|&(status, _)| count(status) > 0) {
        text += &format!(", {} {words}", count(status));
    }
    match rows.iter().filter(|row| !row.flags.is_empty()).count() {
        0 => format!("{text}."),
        1 => format!("{text}. 1 has a flag."),
        many => format!("{text}. {many} have flags."),
    }
}
