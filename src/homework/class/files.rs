//! Finds the hand-ins in whatever a course system delivers.

use super::archive::{self, Archive, Entry, MAX_FILE_BYTES, TOO_LARGE};
use super::table::{self, TableRow};
use crate::Error;
use crate::homework::hand_in::{HandIn, Unreadable};
use crate::homework::line;
use crate::scenario::{entries, unwrapped};
use crate::text::excerpt;
use std::cell::Cell;
use std::rc::Rc;

/// What one zip may unpack to. A zip inside it is a student's, and must not use that up.
const ZIP_BYTES: u64 = 1 << 30;
const INNER_ZIP_BYTES: u64 = 8 << 20;
const INNER_ZIP_FILES: usize = 100;
const MAX_DEPTH: u32 = 2;
/// Hand-ins in one file.
const MAX_IN_A_FILE: usize = 5000;

/// A hand-in, or something that should have been one.
pub struct Found {
    /// The file, and the row with its other cells.
    pub source: String,
    pub hand_in: Result<HandIn, Unreadable>,
}

enum Content {
    Bytes(Vec<u8>),
    /// With what is left of the archive's allowance.
    Packed(Rc<(Archive, Cell<u64>)>, Entry),
}

/// Files that wait to be read. Each is read in a step of its own, so that a page stays alive.
#[derive(Default)]
pub struct Files(std::collections::VecDeque<(String, Content, u32)>);

fn unreadable(source: &str, why: &str) -> Found {
    let error = Error::new("handIn", why);
    Found { source: source.into(), hand_in: Err(Unreadable { error, student: None }) }
}

/// What operating systems and editors leave in a folder.
fn is_litter(name: &str) -> bool {
    name.split(['/', '\\']).any(|part| {
        ["__MACOSX", ".DS_Store", ".git", "Thumbs.db", "desktop.ini"].contains(&part)
            || ["._", "~$", ".~lock"].iter().any(|start| part.starts_with(start))
    })
}

/// Whether `text` is the JSON of an assignment.
pub fn is_assignment(text: &str) -> bool {
    entries(unwrapped(text)).is_ok_and(|entries| {
        let has = |key| entries.iter().any(|entry| entry.0.eq_ignore_ascii_case(key));
        has("questions") && !has("answers")
    })
}

/// Whether `text` is meant to be a hand-in, though it may be damaged.
pub fn is_hand_in(text: &str) -> bool {
    match unwrapped(text).starts_with('{') {
        true => text.contains("\"student\"") || text.contains("\"answers\""),
        false => !line::find(text).is_empty(),
    }
}

impl Files {
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.extend((!is_litter(name)).then(|| (name.into(), Content::Bytes(bytes), 0)));
    }

    /// Reads the next file, if there is one.
    pub fn read_next(&mut self) -> Option<Vec<Found>> {
        let (name, content, depth) = self.0.pop_front()?;
        let name = if name.is_empty() { "Pasted text".into() } else { name };
        let bytes = match content {
            Content::Bytes(bytes) => Ok(bytes),
            Content::Packed(shared, entry) => {
                let mut allowance = shared.1.get();
                let bytes = shared.0.read(&entry, &mut allowance);
                shared.1.set(allowance);
                bytes
            }
        };
        let found = bytes.and_then(|bytes| match archive::is_zip(&bytes) {
            true => self.unpack(&name, bytes, depth),
            false if bytes.len() > MAX_FILE_BYTES => Err(TOO_LARGE),
            false => in_bytes(&name, &bytes),
        });
        Some(found.unwrap_or_else(|why| vec![unreadable(&name, why)]))
    }

    fn unpack(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        depth: u32,
    ) -> Result<Vec<Found>, &'static str> {
        let (archive, mut entries) = Archive::open(bytes)?;
        let mut allowance = if depth == 0 { ZIP_BYTES } else { INNER_ZIP_BYTES };
        if table::is_workbook(&entries) {
            allowance = allowance.min(4 * MAX_FILE_BYTES as u64);
            let sheets = table::from_workbook(&archive, &entries, &mut allowance)?;
            return some(
                sheets
                    .iter()
                    .flat_map(|rows| in_table(name, rows))
                    .take(MAX_IN_A_FILE + 1)
                    .collect(),
            );
        }
        // The text of a file from Word or LibreOffice.
        let document =
            entries.iter().find(|it| ["word/document.xml", "content.xml"].contains(&&it.name[..]));
        if let Some(entry) = document {
            let xml = archive.read(entry, &mut allowance)?;
            return in_text(name, &table::without_tags(&String::from_utf8_lossy(&xml)));
        }
        entries.retain(|entry| !is_litter(&entry.name));
        if entries.is_empty() {
            return Err("This zip is empty.");
        } else if depth >= MAX_DEPTH || depth > 0 && entries.len() > INNER_ZIP_FILES {
            return Err(
                "This zip is inside another, and holds too much. Unpack the outer one first.",
            );
        }
        let shared = Rc::new((archive, Cell::new(allowance)));
        for entry in entries.into_iter().rev() {
            let inner = format!("{name}/{}", String::from_iter(entry.name.chars().take(300)));
            self.0.push_front((inner, Content::Packed(shared.clone(), entry), depth + 1));
        }
        Ok(Vec::new())
    }
}

fn some(found: Vec<Found>) -> Result<Vec<Found>, &'static str> {
    match found.len() {
        0 => Err(
            "There is no hand-in in this file. A hand-in is a saved file, or a line that starts with HUSTINGS1-.",
        ),
        1..=MAX_IN_A_FILE => Ok(found),
        _ => Err("This file is over the limit of 5,000 hand-ins."),
    }
}

fn in_bytes(name: &str, bytes: &[u8]) -> Result<Vec<Found>, &'static str> {
    // A line is ASCII, so it is found in a spreadsheet of any code page. A file's id may not be.
    let text = String::from_utf8_lossy(bytes);
    let is_json = unwrapped(&text).starts_with('{') && !text.starts_with("{\\rtf");
    match () {
        () if bytes.starts_with(b"%PDF") => Err("This is a PDF, and not a hand-in."),
        () if bytes.contains(&0) || is_json && std::str::from_utf8(bytes).is_err() => Err(
            "This file is not UTF-8 text. If it holds a hand-in, save it again with the UTF-8 encoding.",
        ),
        () if unwrapped(&text).is_empty() => Err("This file is empty."),
        () if is_json && is_assignment(&text) => {
            Err("This is a sheet of questions, and not a hand-in.")
        }
        () if is_json => Ok(vec![Found { source: name.into(), hand_in: HandIn::read(&text) }]),
        () if is_table(name, &text) => some(in_table(name, &table::from_text(&text))),
        () => in_text(name, &text),
    }
}

/// Text that is not named as a table is one if most of its lines hold a whole hand-in.
fn is_table(name: &str, text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let whole = lines.clone().filter(|line| is_hand_in(line) && line.contains("ZZ")).count();
    let name = name.to_ascii_lowercase();
    name.ends_with(".csv") || name.ends_with(".tsv") || whole > 1 && 2 * whole >= lines.count()
}

fn in_text(name: &str, text: &str) -> Result<Vec<Found>, &'static str> {
    let lines = line::find(text);
    let source = |at: usize| {
        if lines.len() > 1 { format!("{name}, hand-in {}", at + 1) } else { name.into() }
    };
    let found = lines.iter().enumerate().take(MAX_IN_A_FILE + 1);
    some(
        found
            .map(|(at, line)| Found { source: source(at), hand_in: HandIn::read(line.1) })
            .collect(),
    )
}

/// Every row below the header counts, whether or not it holds a hand-in.
fn in_table(name: &str, rows: &[TableRow]) -> Vec<Found> {
    let column_of = |row: &TableRow| row.cells.iter().position(|cell| is_hand_in(cell));
    let Some((first, column)) =
        rows.iter().enumerate().find_map(|(at, row)| Some((at, column_of(row)?)))
    else {
        return Vec::new();
    };
    // Above the header are titles, which do not reach the column or are alone in their rows.
    let width = |row: &TableRow| row.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    let is_header = |row: &TableRow| {
        let is_words = row.cell(column).split_whitespace().all(|word| word.len() < 40);
        is_words && !row.cell(column).is_empty() && width(row) >= width(&rows[first]).min(2)
    };
    let start = rows[..first].iter().position(is_header).map_or(0, |header| header + 1);
    let mut found = Vec::new();
    for row in rows[start..].iter().take(MAX_IN_A_FILE + 1) {
        let others = row.cells.iter().map(|cell| match line::find(cell).first() {
            Some(&(at, _)) => cell[..at].trim(),
            None if is_hand_in(cell) => "",
            None => cell.trim(),
        });
        let others = Vec::from_iter(others.filter(|cell| !cell.is_empty()).take(8).map(excerpt));
        let others =
            if others.is_empty() { String::new() } else { format!(": {}", others.join(" | ")) };
        let source = format!("{name}, row {}{others}", row.number);
        let before = found.len();
        for cell in row.cells.iter().filter(|cell| is_hand_in(cell)) {
            let lines = line::find(cell);
            let texts = if lines.len() > 1 {
                lines.iter().map(|line| line.1).collect()
            } else {
                vec![&cell[..]]
            };
            let texts = texts.into_iter().take((MAX_IN_A_FILE + 1).saturating_sub(found.len()));
            found.extend(
                texts.map(|text| Found { source: source.clone(), hand_in: HandIn::read(text) }),
            );
        }
        if found.len() == before {
            found.push(unreadable(
                &source,
                "This row has no hand-in: no cell starts with HUSTINGS1-.",
            ));
        }
    }
    found
}
