//! The class list as one table, whatever its tabs, titles and repeated headers.

use super::names::{key, words};
use crate::scenario::files::archive::{self, Archive};
use crate::scenario::files::table::{Table, TableRow};
use crate::scenario::files::{self, workbook};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

const MAX_ROWS: usize = 5000;
const MAX_COLUMNS: usize = 1000;
/// How far down a tab its header may be.
const MAX_TITLES: usize = 10;
/// Words in the header of a column of ids, the surest first.
pub const ID_WORDS: [&str; 8] =
    ["id", "orgdefinedid", "number", "username", "login", "user", "matric", "matrikelnummer"];
const OTHER_WORDS: [&str; 5] = ["name", "surname", "student", "email", "identifier"];

/// The file as it was given.
#[derive(Clone, Serialize, Deserialize)]
pub struct ClassList {
    pub name: String,
    pub tabs: Vec<Table>,
    /// Whether it is written back with a byte-order mark.
    pub has_bom: bool,
}

/// Every row has a cell for each column.
#[derive(Default)]
pub struct Merged {
    /// The rows above the first header.
    pub titles: Vec<Vec<String>>,
    /// Its cells are blank if the list has no header.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The tabs that list no students.
    pub skipped_tabs: Vec<String>,
}

/// The columns of Moodle's grading worksheet.
pub struct Worksheet {
    /// It has `Participant 7`.
    pub identifier: usize,
    pub grade: usize,
    pub maximum: usize,
}

pub fn refusal(why: &str) -> Error {
    Error::new("roster", format!("The class list cannot be read. {why}"))
}

/// Whether a header's cell has `word`, as `Student ID`, `StudentID` and `IDs` have `id`.
pub fn heads(cell: &str, word: &str) -> bool {
    const MAX_WORDS: usize = 4;
    if cell.contains(|c: char| c.is_ascii_digit() || c == '@') {
        return false;
    }
    let words = words(&cell.to_lowercase().replace("e-mail", "email"));
    let is_it = |own: &String| {
        let starts = ["", "student", "first", "last", "full"];
        let ends = starts.into_iter().filter_map(|start| own.strip_prefix(start));
        ends.into_iter().any(|end| end == word || end.strip_suffix('s') == Some(word))
    };
    words.len() <= MAX_WORDS && words.iter().any(is_it)
}

pub fn is_address(cell: &str) -> bool {
    let cell = cell.trim();
    !cell.contains(' ') && cell.split_once('@').is_some_and(|(_, host)| host.contains('.'))
}

/// `100.00`, or `100,00`.
pub fn decimal(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The 7 of `Participant 7`.
pub fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim().trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell.trim()[word.len()..];
    (!word.is_empty() && !number.is_empty()).then_some(number)
}

fn header_words(row: &TableRow) -> usize {
    let is_known = |cell: &&str| ID_WORDS.iter().chain(&OTHER_WORDS).any(|word| heads(cell, word));
    row.filled().take(MAX_COLUMNS).filter(is_known).count()
}

/// The place of a tab's header. `is_student` says which rows certainly are not one.
fn find_header(rows: &[TableRow], is_student: &dyn Fn(&TableRow) -> bool) -> Option<usize> {
    let top = Vec::from_iter(rows.iter().take(MAX_TITLES).take_while(|row| !is_student(row)));
    if let Some(best) =
        top.iter().filter(|row| header_words(row) > 0).max_by_key(|row| header_words(row))
    {
        // It may be a repeat, even with its columns in another order.
        return top
            .iter()
            .position(|row| best.filled().all(|cell| row.filled().any(|own| own == cell)));
    }
    // In another language, it is the first row that is as wide as a student's, and has no number.
    let student = rows.get(top.len()).filter(|row| is_student(row))?;
    let is_number = |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(' ');
    top.iter().position(|row| {
        row.filled().count() >= student.filled().count()
            && !row.filled().any(is_number)
            && student.filled().any(|cell| is_number(cell) || is_address(cell))
    })
}

impl ClassList {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        let name = if name.is_empty() { "The class list" } else { name }.into();
        if archive::is_zip(bytes) {
            let tabs = Archive::open(bytes).and_then(|mut zip| workbook::read(bytes, &mut zip));
            let tabs = tabs.map_err(refusal)?.ok_or_else(|| refusal("It is not a spreadsheet."))?;
            return Ok(Self { name, tabs, has_bom: true });
        }
        let text = files::text(bytes).map_err(refusal)?;
        Ok(Self {
            name,
            tabs: vec![Table::from_csv(&text)],
            has_bom: Self::needs_bom(bytes, &text),
        })
    }

    /// A list is written back in UTF-8. If it had a mark or another encoding, Excel needs the mark.
    pub fn needs_bom(bytes: &[u8], text: &str) -> bool {
        bytes != text.as_bytes()
    }

    /// Whether it is Moodle's worksheet, or else `may_be_another` and has a class list's header.
    pub fn is_worksheet_or(&self, may_be_another: bool) -> bool {
        let mut top = self.tabs.iter().flat_map(|tab| tab.rows.iter().take(MAX_TITLES));
        may_be_another && top.any(|row| header_words(row) > 1)
            || self.merged(&HashSet::new()).is_ok_and(|merged| merged.worksheet().is_some())
    }

    /// `handed_in` has the key of each id in the hand-ins.
    pub fn merged(&self, handed_in: &HashSet<String>) -> Result<Merged> {
        if self.tabs.iter().map(|tab| tab.rows.len()).sum::<usize>() > MAX_ROWS + MAX_TITLES {
            return Err(refusal("It is over the limit of 5,000 rows."));
        }
        let is_student = |row: &TableRow| {
            row.filled().any(|cell| is_address(cell) || handed_in.contains(&key(cell)))
        };
        let mut merged = Merged::default();
        for tab in &self.tabs {
            let header = find_header(&tab.rows, &is_student);
            let width = tab.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
            let lists_students = header.is_some()
                || self.tabs.len() == 1
                || width == merged.header.len()
                || tab.rows.iter().any(is_student);
            if !lists_students {
                merged.skipped_tabs.push(tab.name.clone());
                continue;
            }
            let (titles, rows) = tab.rows.split_at(header.unwrap_or(0));
            if merged.rows.is_empty() {
                merged.titles = titles.iter().map(|row| row.cells.clone()).collect();
            }
            // Where each of the tab's columns goes.
            let mut columns = Vec::from_iter(0..width);
            for (at, row) in rows.iter().enumerate() {
                if width.max(merged.header.len()) > MAX_COLUMNS {
                    return Err(refusal("It is over the limit of 1,000 columns."));
                } else if at == 0 && header.is_some() || merged.is_header_again(row) {
                    columns = merged.columns_for(row, width);
                } else {
                    merged.add(row, &columns);
                }
            }
        }
        if merged.rows.is_empty() {
            return Err(refusal("It has no rows."));
        }
        for row in &mut merged.rows {
            row.resize(merged.header.len(), String::new());
        }
        Ok(merged)
    }
}

impl Merged {
    fn is_header_again(&self, row: &TableRow) -> bool {
        let is_known =
            |cell: &str| self.header.iter().any(|own| own.trim().eq_ignore_ascii_case(cell));
        let named = self.header.iter().filter(|own| !own.is_empty()).count();
        row.filled().all(is_known) && 2 * row.filled().count() > named
    }

    /// The column for each cell of a header. Those that are new are added.
    fn columns_for(&mut self, header: &TableRow, width: usize) -> Vec<usize> {
        let mut columns = Vec::new();
        for at in 0..width {
            let name = header.cells.get(at).map_or("", String::as_str);
            let is_same = |column: &usize| {
                self.header[*column].trim().eq_ignore_ascii_case(name.trim())
                    && !columns.contains(column)
            };
            let known = (0..self.header.len()).find(is_same);
            columns.push(known.unwrap_or(self.header.len()));
            if known.is_none() {
                self.header.push(name.into());
            }
        }
        columns
    }

    fn add(&mut self, row: &TableRow, columns: &[usize]) {
        self.header.resize(self.header.len().max(columns.len()), String::new());
        let mut cells = vec![String::new(); self.header.len()];
        for (cell, &column) in row.cells.iter().zip(columns) {
            cells[column] = cell.clone();
        }
        self.rows.push(cells);
    }

    pub fn has_header(&self) -> bool {
        self.header.iter().any(|cell| !cell.is_empty())
    }

    pub fn column_named(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| cell.trim().to_lowercase() == name.to_lowercase())
    }

    pub fn worksheet(&self) -> Option<Worksheet> {
        let named = || {
            Some(Worksheet {
                identifier: self.column_named("Identifier")?,
                grade: self.column_named("Grade")?,
                maximum: self.column_named("Maximum Grade").or(self.column_named("Scale"))?,
            })
        };
        named().or_else(|| self.worksheet_in_any_language())
    }

    /// Its first column numbers the participants, and the grade comes before the one maximum.
    fn worksheet_in_any_language(&self) -> Option<Worksheet> {
        // A list of ids such as s1001 has no long word before its numbers.
        const SHORTEST_WORD: usize = 6;
        let is_numbered = |row: &Vec<String>| {
            participant(&row[0])
                .is_some_and(|number| row[0].trim().len() >= number.len() + SHORTEST_WORD)
        };
        let first = self.rows.first()?;
        if !self.has_header() || !self.rows.iter().all(is_numbered) {
            return None;
        }
        let is_maximum = |&column: &usize| {
            let is_same = self.rows.iter().all(|row| row[column] == first[column]);
            is_same && first[column].contains(['.', ',']) && decimal(&first[column]).is_some()
        };
        let maximum = (2..first.len()).rfind(is_maximum)?;
        // The column before it may hold anything in another file, and is then never written over.
        let is_grade = |row: &Vec<String>| {
            row[maximum - 1].trim().is_empty()
                || decimal(&row[maximum - 1])
                    .is_some_and(|grade| Some(grade) <= decimal(&row[maximum]))
        };
        self.rows.iter().all(is_grade).then_some(Worksheet {
            identifier: 0,
            grade: maximum - 1,
            maximum,
        })
    }
}
