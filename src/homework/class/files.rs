//! Opens whatever files a course system delivers.

use super::archive::{self, Archive, Entry, MAX_FILE_BYTES, TOO_LARGE};
use super::table;
use super::text::{self, Piece};
use crate::Error;
use crate::homework::hand_in::{HandIn, Unreadable};
use crate::scenario::unwrapped;
use std::cell::Cell;
use std::rc::Rc;

/// What one zip may unpack to. A zip inside it is a student's, and must not use that up.
const ZIP_BYTES: u64 = 1 << 30;
const INNER_ZIP_BYTES: u64 = 8 << 20;
const INNER_ZIP_FILES: usize = 100;
const MAX_DEPTH: u32 = 2;
/// Hand-ins in one file, and the bytes of their answers.
const MAX_IN_A_FILE: usize = 5000;
const MAX_ANSWER_BYTES: usize = 32 << 20;

/// A hand-in, or something that should have been one.
pub struct Found {
    /// The file, and the row with its other cells.
    pub source: String,
    pub hand_in: Result<HandIn, Unreadable>,
}

impl Found {
    pub fn bytes(&self) -> usize {
        self.hand_in.iter().flat_map(|it| &it.answers).map(String::len).sum()
    }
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
            return read(sheets.iter().flat_map(|rows| text::in_table(name, rows)).collect());
        }
        // The text of a file from Word or LibreOffice.
        let document =
            entries.iter().find(|it| ["word/document.xml", "content.xml"].contains(&&it.name[..]));
        if let Some(entry) = document {
            let xml = archive.read(entry, &mut allowance)?;
            return read(text::in_prose(
                name,
                &table::without_tags(&String::from_utf8_lossy(&xml)),
            ));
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

/// Reads the pieces of one file, within its limits.
fn read(pieces: Vec<Piece>) -> Result<Vec<Found>, &'static str> {
    const TOO_MUCH: &str = "This file is over the limit of 5,000 hand-ins, or of 32 MB of answers.";
    if pieces.is_empty() {
        return Err(
            "There is no hand-in in this file. A hand-in is a saved file, or a line that starts with HUSTINGS1-.",
        );
    } else if pieces.len() > MAX_IN_A_FILE {
        return Err(TOO_MUCH);
    }
    let mut room = MAX_ANSWER_BYTES;
    let read = |Piece { source, text }| {
        let found = match text {
            Some(text) => Found { source, hand_in: HandIn::read(text) },
            None => unreadable(&source, "This row has no hand-in: no cell starts with HUSTINGS1-."),
        };
        room = room.checked_sub(found.bytes()).ok_or(TOO_MUCH)?;
        Ok(found)
    };
    pieces.into_iter().map(read).collect()
}

fn in_bytes(name: &str, bytes: &[u8]) -> Result<Vec<Found>, &'static str> {
    // A line is ASCII, so it is found in a spreadsheet of any code page. A file's id may not be.
    let text = String::from_utf8_lossy(bytes);
    let json = text::in_json(name, &text);
    let is_binary = bytes.contains(&0) && !text::is_hand_in(&text);
    match json {
        _ if bytes.starts_with(b"%PDF") => Err("This is a PDF, and not a hand-in."),
        _ if is_binary || json.is_some() && std::str::from_utf8(bytes).is_err() => Err(
            "This file is not UTF-8 text. If it holds a hand-in, save it again with the UTF-8 encoding.",
        ),
        _ if unwrapped(&text).is_empty() => Err("This file is empty."),
        _ if text::is_assignment(&text) => Err("This is a sheet of questions, and not a hand-in."),
        Some(pieces) => read(pieces),
        None if !text::is_hand_in(&text) && text.contains("Content-Transfer-Encoding: base64") => {
            Err(
                "This mail is encoded. Open it in your mail program, and save its attachment or copy its text.",
            )
        }
        None if text::is_table(name, &text) => read(text::in_table(name, &table::from_text(&text))),
        None => read(text::in_prose(name, &text)),
    }
}
