//! The class list: who should have handed in, and what they are called.

use super::archive::{self, Archive, MAX_FILE_BYTES};
use super::table::{self, TableRow};
use crate::homework::student::folded;
use crate::scenario::{file_text, plain};
use crate::{Error, Result};
use std::collections::HashSet;

const MAX_STUDENTS: usize = 5000;
/// Words in the header of a column of ids, the surest first.
const ID_WORDS: [&str; 9] =
    ["id", "number", "username", "login", "user", "matric", "identifier", "email", "student"];

pub struct Member {
    pub id: String,
    pub name: String,
    pub key: String,
    /// The words of the id, and the words of each way to write the name.
    id_words: Vec<String>,
    spellings: Vec<Vec<String>>,
    /// The words of each address or number on the list that is this student's alone.
    other_ids: Vec<Vec<String>>,
}

/// An id as it is matched. A spreadsheet drops the zeros at the start of a number.
pub fn key(id: &str) -> String {
    let id = folded(id);
    if id.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("0{}", id.trim_start_matches('0'))
    } else {
        id
    }
}

pub fn words(text: &str) -> Vec<String> {
    let is_accent = |c: char| ('\u{300}'..'\u{370}').contains(&c);
    text.split(|c: char| !c.is_alphanumeric() && !is_accent(c))
        .filter(|word| !word.is_empty())
        .map(key)
        .collect()
}

impl Member {
    /// Whether these words, from a file's name or a row's other cells, name this student.
    pub fn is_named_in(&self, source: &[String]) -> bool {
        let id = &self.id_words;
        // A short id may be any word, or any number in a date.
        let is_telling = self.id.len() > 4 || is_mixed(&self.id);
        is_telling && has_run(source, id) || self.has_name_in(source)
    }

    /// Whether they hold what a course system adds, and a student would not type.
    pub fn has_name_in(&self, source: &[String]) -> bool {
        self.spellings.iter().any(|words| words.iter().all(|word| source.contains(word)))
            || self.other_ids.iter().any(|words| has_run(source, words))
    }
}

fn has_run(source: &[String], words: &[String]) -> bool {
    !words.is_empty() && source.windows(words.len()).any(|run| run == words)
}

fn is_mixed(id: &str) -> bool {
    id.contains(char::is_alphabetic) && id.contains(char::is_numeric)
}

/// An address or a long number, such as the course system's own id.
fn is_other_id(cell: &str) -> bool {
    cell.contains('@') || cell.len() > 4 && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Those that stand in more than one cell, and so name nobody.
fn shared_ids(rows: &[TableRow]) -> HashSet<String> {
    let mut seen = HashSet::new();
    let ids = rows.iter().flat_map(|row| &row.cells).filter(|cell| is_other_id(cell)).cloned();
    ids.filter(|id| !seen.insert(id.clone())).collect()
}

/// A name's words in any order, or joined with the surname first, as Canvas has them. One word
/// alone is too likely to be somebody else's.
fn spellings(name: &str) -> Vec<Vec<String>> {
    let mut words = words(name);
    words.truncate(if words.len() > 1 { 6 } else { 0 });
    let joined = |turn: usize| vec![[&words[turn..], &words[..turn]].concat().concat()];
    (0..words.len()).map(joined).chain((!words.is_empty()).then(|| words.clone())).collect()
}

fn refusal(why: &str) -> Error {
    Error::new("roster", format!("The class list cannot be read. {why}"))
}

pub fn rows(bytes: Vec<u8>) -> Result<Vec<TableRow>> {
    let rows = if archive::is_zip(&bytes) {
        let (archive, entries) = Archive::open(bytes).map_err(refusal)?;
        let sheets = table::from_workbook(&archive, &entries, &mut (4 * MAX_FILE_BYTES as u64));
        sheets.map_err(refusal)?.into_iter().find(|rows| !rows.is_empty()).unwrap_or_default()
    } else {
        table::from_text(file_text(&bytes).map_err(|error| refusal(&error.message))?)
    };
    match rows.len() {
        0 => Err(refusal("It has no rows.")),
        1..=MAX_STUDENTS => Ok(rows),
        _ => Err(refusal("It is over the limit of 5,000 rows.")),
    }
}

/// The column of ids is the one that holds the most of the ids that were `handed_in`.
pub fn members(rows: &[TableRow], handed_in: &HashSet<String>) -> Result<Vec<Member>> {
    let is_known = |row: &TableRow, column| {
        handed_in.contains(&key(row.cell(column))) && !row.cell(column).is_empty()
    };
    let columns = rows.iter().map(|row| row.cells.len()).max().unwrap_or(1);
    let matches = |column: &usize| rows.iter().filter(|row| is_known(row, *column)).count();
    let heads = |cell: &str, word: &str| {
        let cell = plain(cell).replace("e-mail", "email");
        let mut parts = cell.split(|c: char| !c.is_alphanumeric());
        !cell.contains(|c: char| c.is_ascii_digit() || c == '@')
            && parts.any(|part| {
                part.strip_prefix("student").unwrap_or(part) == word
                    || part.trim_end_matches('s') == word
            })
    };
    let by_header = || {
        ID_WORDS.iter().find_map(|word| {
            rows.iter().take(10).find_map(|row| row.cells.iter().position(|cell| heads(cell, word)))
        })
    };
    let column = (0..columns).rev().max_by_key(matches).filter(|column| matches(column) > 0);
    let column = column.or_else(by_header).or((columns == 1).then_some(0));
    let column = column.ok_or_else(|| {
        refusal("No column holds the ids of the hand-ins. Give the right one the header id.")
    })?;

    let first_known =
        rows.iter().position(|row| is_known(row, column)).unwrap_or(rows.len().min(10));
    let is_header = |row: &TableRow| {
        let is_name = |cell: &String| heads(cell, "name");
        ID_WORDS.iter().any(|word| heads(row.cell(column), word)) || row.cells.iter().any(is_name)
    };
    let header = rows[..first_known].iter().rposition(is_header);
    let is_name = |at: &usize| match header.map(|header| plain(rows[header].cell(*at))) {
        Some(cell) => {
            cell == "student"
                || cell.contains("name")
                    && !["user", "login", "course", "group"].iter().any(|it| cell.contains(it))
        }
        None => columns <= 3,
    };
    let names = Vec::from_iter((0..columns).filter(|&at| at != column).filter(is_name));
    let (mut members, mut seen, shared) = (Vec::new(), HashSet::new(), shared_ids(rows));
    for row in &rows[header.map_or(0, |header| header + 1)..] {
        let id = row.cell(column);
        if !id.is_empty() && !id.starts_with('#') && !id.starts_with("sep=") && seen.insert(key(id))
        {
            let name =
                Vec::from_iter(names.iter().map(|&at| row.cell(at))).join(" ").trim().to_string();
            let others =
                row.cells.iter().filter(|it| *it != id && is_other_id(it) && !shared.contains(*it));
            members.push(Member {
                other_ids: others.take(4).map(|cell| words(cell)).collect(),
                id_words: words(id),
                spellings: spellings(&name),
                id: id.into(),
                name,
                key: key(id),
            });
        }
    }
    Ok(members)
}
