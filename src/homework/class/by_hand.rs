//! Points and comments that the lecturer has typed into the CSV of marks, for answers that wait.

use super::list::decimal;
use super::names::words;
use super::row::{Decision, Row, RowMark, RowStatus};
use super::spreadsheet::as_text;
use crate::homework::assignment::MAX_QUESTIONS;
use crate::scenario::files::table::{Table, TableRow};
use crate::{Error, Result};
use std::collections::HashMap;

fn refusal(why: String) -> Error {
    Error::new("byHand", why)
}

/// A cell as it is after any spreadsheet, which may drop an apostrophe, or make 007 into 7.0.
fn essence(cell: &str) -> String {
    words(cell.strip_suffix(".0").unwrap_or(cell)).concat()
}

struct Columns<'a>(&'a TableRow);

impl Columns<'_> {
    fn has_marked_text(&self, line: &TableRow) -> bool {
        let is_filled = |name: String| self.cell(line, &name).is_some_and(|cell| !cell.is_empty());
        (1..=MAX_QUESTIONS).any(|number| {
            is_filled(format!("Q{number} answer")) && is_filled(format!("Q{number} mark"))
        })
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.0.cells.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name))
    }

    fn cell<'a>(&self, line: &'a TableRow, name: &str) -> Option<&'a str> {
        self.find(name).map(|column| line.cell(column))
    }
}

/// `rows` are the marks without these decisions.
pub fn decisions(csv: &str, rows: &[Row]) -> Result<Vec<Decision>> {
    let table = Table::from_csv(csv.trim_start_matches('\u{feff}'));
    let is_header =
        |line: &TableRow| ["Student", "Q1 mark"].iter().all(|it| Columns(line).find(it).is_some());
    let Some(header) = table.rows.iter().position(is_header) else {
        return Err(refusal(
            "This is not a CSV of marks: it needs the columns Student and Q1 mark.".into(),
        ));
    };
    let columns = Columns(&table.rows[header]);
    let mut rows_by_id: HashMap<String, Vec<&Row>> = HashMap::new();
    for row in rows {
        rows_by_id.entry(essence(&row.student)).or_default().push(row);
    }
    let mut decisions = Vec::new();
    for line in &table.rows[header + 1..] {
        let id = essence(columns.cell(line, "Student").unwrap_or_default());
        let source = essence(columns.cell(line, "Source").unwrap_or_default());
        // Two hand-ins may claim one id.
        let row = match rows_by_id.get(&id).map(Vec::as_slice) {
            Some([only]) => Some(only),
            Some(several) => several.iter().find(|row| essence(&row.source) == source),
            None => None,
        };
        let Some(row) = row.filter(|row| row.status != RowStatus::Missing) else {
            if columns.has_marked_text(line) {
                let why = "has a mark for a text, but its hand-in is not among the files.";
                return Err(refusal(format!("Row {} {why}", line.number)));
            }
            continue;
        };
        for (mark, number) in
            row.questions.iter().zip(1..).filter(|(mark, _)| mark.points.is_none())
        {
            decisions.extend(decision(&columns, line, row, mark, number)?);
        }
    }
    Ok(decisions)
}

fn decision(
    columns: &Columns,
    line: &TableRow,
    row: &Row,
    mark: &RowMark,
    number: usize,
) -> Result<Option<Decision>> {
    let cell = |name: &str| columns.cell(line, &format!("Q{number} {name}"));
    let typed = cell("mark").unwrap_or_default();
    let comment = cell("comment").unwrap_or_default();
    if typed.is_empty() && comment.is_empty() {
        return Ok(None);
    }
    let place = format!("Row {}, Q{number}", line.number);
    if cell("answer").is_some_and(|answer| essence(answer) != essence(&as_text(&mark.mark.answer)))
    {
        return Err(refusal(format!(
            "{place}: {} has handed in another text since. Empty its mark and its comment.",
            row.student
        )));
    }
    let out_of = mark.mark.out_of;
    let points = decimal(typed).filter(|points| (0.0..=out_of.into()).contains(points));
    if points.is_none() && !typed.is_empty() {
        return Err(refusal(format!("{place}: give a number from 0 to {out_of}.")));
    }
    Ok(Some(Decision {
        key: row.key.clone(),
        question: mark.question.clone(),
        points,
        comment: comment.into(),
        accepted: false,
    }))
}
