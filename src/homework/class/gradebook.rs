//! The lecturer's own class list, with its grade column filled, ready to upload.

use super::list::{ClassList, Merged, decimal};
use super::names::{has_run, key, words};
use super::roster::{POINTS_POSSIBLE, Roster};
use super::row::{Row, RowStatus};
use super::spreadsheet::{as_text, number, reason};
use crate::text::{counted, excerpt, joined, listed};
use crate::{Error, Result};
use serde::Serialize;
use tsify::Tsify;

/// Moodle's exports do not give a column's maximum. This is its default.
const MOODLE_MAXIMUM: f64 = 100.0;
/// Brightspace's last column, which must stay last.
const END_OF_LINE: &str = "End-of-Line Indicator";

/// How the class list was filled in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Filling {
    /// The headers of the columns that can take the grades. The last may be a new one.
    pub columns: Vec<String>,
    /// The one that has them. Blank if the lecturer must choose.
    pub column: String,
    /// What the grades are scaled to.
    pub out_of: f64,
    /// Whether the list itself gives that number.
    pub is_out_of_given: bool,
    /// What was written and what was left out, in sentences.
    pub note: String,
}

pub struct Request<'a> {
    pub title: &'a str,
    pub column: &'a str,
    pub out_of: Option<f64>,
}

/// A column that can take grades.
#[derive(Clone)]
struct Target {
    /// `None` for a column that is to be added.
    at: Option<usize>,
    header: String,
    /// The maximum as the list writes it, or blank.
    maximum: String,
    feedback: Option<usize>,
}

/// The text of the file, unless a column must be chosen first.
pub fn fill(
    list: &ClassList,
    roster: &Roster,
    rows: &[Row],
    request: &Request,
) -> Result<(Option<String>, Filling)> {
    let table = &roster.table;
    let targets = targets(table, request.title);
    let mut filling = Filling {
        columns: targets.iter().map(|it| it.header.clone()).collect(),
        ..Filling::default()
    };
    let Some(target) = choose(table, &targets, request)? else {
        let columns = joined(filling.columns.iter().map(|header| format!("\"{header}\"")), ", ");
        filling.note = format!("Choose the column for the grades: {columns}.");
        return Ok((None, filling));
    };
    let given = decimal(&target.maximum).filter(|&maximum| maximum > 0.0);
    if given.is_none() && table.worksheet().is_some() {
        filling.note = "This assignment is graded by a scale. Grade it by points, and download the worksheet again.".into();
        return Ok((None, filling));
    }
    let is_from_moodle =
        table.column_named("First name").and(table.column_named("Email address")).is_some()
            || target.header.trim().ends_with("(Real)");
    let usual =
        if is_from_moodle { MOODLE_MAXIMUM } else { rows.first().map_or(0.0, |row| row.out_of) };
    filling.out_of = given.or(request.out_of).unwrap_or(usual);
    filling.is_out_of_given = given.is_some();
    filling.column = target.header.clone();

    let mut header = table.header.clone();
    let mut cells = table.rows.clone();
    let column = target.at.unwrap_or_else(|| add_column(&mut header, &mut cells, &filling));
    let locked = table.column_named("Grade can be changed");
    let mut tally = Tally::default();
    for row in rows.iter().filter(|row| row.status != RowStatus::Missing) {
        let name = if row.name.is_empty() { &row.student } else { &row.name };
        let name = excerpt(if name.is_empty() { &row.source } else { name });
        let Some(member) = row.member else {
            tally.unlisted.push(name);
            continue;
        };
        let cells = &mut cells[roster.members[member].row];
        match row.score.filter(|_| row.status == RowStatus::Marked) {
            None => tally.waiting.push(name),
            Some(_) if locked.is_some_and(|at| cells[at] == "No") => tally.locked.push(name),
            Some(score) => {
                let share = if row.out_of > 0.0 { score / row.out_of } else { 0.0 };
                let grade = written_like(share * filling.out_of, &target.maximum);
                tally.written += 1;
                if decimal(&cells[column]).is_some_and(|old| Some(old) != decimal(&grade)) {
                    tally.replaced += 1;
                }
                cells[column] = grade;
                if let Some(at) = target.feedback {
                    cells[at] = as_text(&feedback(row));
                }
            }
        }
    }
    filling.note = tally.note(&filling, target.feedback.is_some());
    let mut all = table.titles.clone();
    if table.has_header() {
        all.push(header);
    }
    all.extend(cells);
    Ok((Some(write(list, &all)), filling))
}

#[derive(Default)]
struct Tally {
    written: u64,
    replaced: u64,
    waiting: Vec<String>,
    locked: Vec<String>,
    unlisted: Vec<String>,
}

impl Tally {
    fn note(self, filling: &Filling, has_feedback: bool) -> String {
        let grades = counted(self.written, "grade");
        let feedback = if has_feedback { ", with feedback" } else { "" };
        let out_of = number(filling.out_of);
        let mut note = format!("{grades} out of {out_of} in \"{}\"{feedback}.", filling.column);
        if self.replaced > 0 {
            note += &format!(" That replaces {}.", counted(self.replaced, "earlier grade"));
        }
        let left_out = [
            ("Not written until you decide", self.waiting),
            ("Locked in Moodle", self.locked),
            ("Not on the list", self.unlisted),
        ];
        for (why, names) in left_out.into_iter().filter(|(_, names)| !names.is_empty()) {
            note += &format!(" {why}: {}.", listed(names));
        }
        note
    }
}

fn targets(table: &Merged, title: &str) -> Vec<Target> {
    if let Some(worksheet) = table.worksheet() {
        let is_feedback = |cell: &String| {
            ["feedback", "comment", "komment"].iter().any(|it| cell.to_lowercase().contains(it))
        };
        let mut maxima = table.rows.iter().map(|row| &row[worksheet.maximum]);
        return vec![Target {
            at: Some(worksheet.grade),
            header: table.header[worksheet.grade].clone(),
            maximum: maxima.find(|cell| decimal(cell).is_some()).cloned().unwrap_or_default(),
            feedback: table
                .header
                .iter()
                .rposition(is_feedback)
                .filter(|&at| at != worksheet.grade),
        }];
    }
    let mut targets = Vec::from_iter(
        (0..table.header.len())
            .filter(|&at| takes_grades(table, at))
            .map(|at| target_at(table, at)),
    );
    let title = if title.is_empty() { "Grade" } else { title };
    let new = new_target(table, title);
    if targets.iter().all(|target| target.header != new.header) {
        targets.push(table.column_named(&new.header).map_or(new, |at| target_at(table, at)));
    }
    targets
}

fn new_target(table: &Merged, name: &str) -> Target {
    let ending = if table.column_named(END_OF_LINE).is_some() { " Points Grade" } else { "" };
    Target { at: None, header: format!("{name}{ending}"), maximum: String::new(), feedback: None }
}

/// Canvas's row of maxima.
fn points_possible(table: &Merged) -> Option<&Vec<String>> {
    table.rows.iter().find(|row| row[0].trim() == POINTS_POSSIBLE)
}

/// Totals are worked out by the course system, and take no grades.
fn takes_grades(table: &Merged, at: usize) -> bool {
    let header = table.header[at].trim().to_lowercase();
    if let Some(maxima) = points_possible(table) {
        return decimal(&maxima[at]).is_some();
    }
    let is_total = header.ends_with(" total (real)")
        || ["total [", "weighted total ["].iter().any(|it| header.starts_with(it));
    let is_plain = words(&header)
        .first()
        .is_some_and(|word| ["grade", "mark", "score", "points"].contains(&&word[..]));
    !is_total
        && (header.ends_with("(real)")
            || header.contains(" points grade")
            || header.contains("[total pts:")
            || is_plain)
}

fn target_at(table: &Merged, at: usize) -> Target {
    let header = table.header[at].trim().to_lowercase();
    // Blackboard, Brightspace, and a lecturer's own "Grade (out of 20)" or "Grade/20".
    let after = ["[total pts:", "maxpoints:", "out of", "grade/"]
        .iter()
        .find_map(|sign| header.split_once(sign));
    let in_header = after.and_then(|(_, rest)| rest.trim().split([' ', ']', '>', ')']).next());
    let maximum =
        points_possible(table).map(|maxima| maxima[at].trim()).or(in_header).unwrap_or("");
    let own = header.strip_suffix("(real)").map(|item| format!("{item}(Feedback)"));
    let usual = ["Feedback to Learner", "Feedback", "Feedback comments"];
    let feedback =
        own.as_deref().into_iter().chain(usual).find_map(|name| table.column_named(name));
    Target { at: Some(at), header: table.header[at].clone(), maximum: maximum.into(), feedback }
}

/// The column that the lecturer names, or else the only one that can be meant.
fn choose(table: &Merged, targets: &[Target], request: &Request) -> Result<Option<Target>> {
    let existing = Vec::from_iter(targets.iter().filter(|target| target.at.is_some()));
    let wanted = key(request.column);
    if wanted.is_empty() {
        // Among several, a column is taken only if it has no grades and is named like the sheet.
        let is_empty = |target: &Target| {
            let mut students = table.rows.iter().filter(|row| row[0].trim() != POINTS_POSSIBLE);
            target.at.is_some_and(|at| students.all(|row| decimal(&row[at]).is_none()))
        };
        let start = words(request.title.split(':').next().unwrap_or(""));
        let is_alike = |target: &Target| has_run(&words(&target.header), &start);
        let alike = Vec::from_iter(existing.iter().filter(|target| is_alike(target)));
        return Ok(match (&existing[..], &alike[..]) {
            ([], _) => targets.first().cloned(),
            ([only], _) => Some((*only).clone()),
            (_, [alike]) if is_empty(alike) => Some((**alike).clone()),
            _ => None,
        });
    }
    let named = words(request.column);
    let holding = Vec::from_iter(existing.iter().filter(|it| has_run(&words(&it.header), &named)));
    if let Some(target) = targets.iter().find(|target| key(&target.header) == wanted) {
        return Ok(Some(target.clone()));
    } else if let [target] = holding[..] {
        return Ok(Some((*target).clone()));
    } else if let Some(at) = table.column_named(request.column.trim()) {
        // A column of names or ids is never overwritten.
        let is_free = |cell: &str| {
            ["", "-"].contains(&cell.trim()) || decimal(cell).is_some_and(|it| it <= 1000.0)
        };
        if table.worksheet().is_none() && table.rows.iter().all(|row| is_free(&row[at])) {
            return Ok(Some(target_at(table, at)));
        }
    } else if existing.is_empty() {
        return Ok(Some(new_target(table, request.column.trim())));
    }
    let columns = joined(targets.iter().map(|target| format!("\"{}\"", target.header)), ", ");
    Err(Error::value(
        "column",
        request.column,
        &format!("name one column for grades. There is {columns}."),
    ))
}

/// Gives the new column's place.
fn add_column(header: &mut Vec<String>, rows: &mut [Vec<String>], filling: &Filling) -> usize {
    let at = header.iter().position(|cell| cell == END_OF_LINE).unwrap_or(header.len());
    header.insert(at, filling.column.clone());
    for row in rows {
        let is_maxima = row[0].trim() == POINTS_POSSIBLE;
        row.insert(at, if is_maxima { number(filling.out_of) } else { String::new() });
    }
    at
}

/// A grade with the decimal sign that the list's maximum has.
fn written_like(grade: f64, maximum: &str) -> String {
    match maximum.chars().find(|c| ['.', ','].contains(c)) {
        Some(sign) => format!("{grade:.2}").replace('.', &sign.to_string()),
        None => number(grade),
    }
}

fn feedback(row: &Row) -> String {
    let questions =
        row.questions.iter().zip(1..).map(|(mark, number)| format!("Q{number}: {}", reason(mark)));
    format!("{} {}", row.comment, joined(questions, " ")).trim().into()
}

fn write(list: &ClassList, rows: &[Vec<String>]) -> String {
    const IN_MEMORY: &str = "text that is written to memory";
    let mut writer = csv::WriterBuilder::new()
        .delimiter(list.tabs[0].separator)
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        .from_writer(Vec::new());
    // The list may hold what students have typed. Moodle's "-" for no grade must stay as it is.
    let safe = |cell: &String| {
        let is_formula =
            cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.trim().len() > 1;
        if is_formula && decimal(cell).is_none() { format!("'{cell}") } else { cell.clone() }
    };
    for row in rows {
        writer.write_record(row.iter().map(safe)).expect(IN_MEMORY);
    }
    let text = String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect(IN_MEMORY);
    if list.has_bom { format!("\u{feff}{text}") } else { text }
}
