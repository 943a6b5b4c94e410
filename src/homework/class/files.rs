//! Opens whatever files a course system delivers.

use super::list::ClassList;
use super::pieces::{self, Piece};
use super::sender::Sender;
use super::sent::{Content, Origin, Sent};
use crate::drivers::exercise::Kind;
use crate::homework::assignment::Assignment;
use crate::homework::hand_in::{HandIn, Unreadable};
use crate::scenario::files::archive::{self, Archive, Entry};
use crate::scenario::files::table::Table;
use crate::scenario::files::{self, Refusal, workbook};
use crate::scenario::{MAX_FILE_BYTES, unwrapped};
use crate::text::{excerpt, joined};
use std::collections::VecDeque;

/// What one zip may unpack to, with the zips inside it.
const ZIP_BYTES: u64 = 1 << 30;
/// A zip inside another is a student's, and must not use up the outer one's limit.
const INNER_ZIP_BYTES: u64 = 8 << 20;
const INNER_ZIP_FILES: usize = 100;
const MAX_DEPTH: u32 = 2;
const MAX_NAME_CHARACTERS: usize = 300;
/// Hand-ins in one file, and the bytes of their answers.
const MAX_IN_A_FILE: usize = 5000;
const MAX_ANSWER_BYTES: usize = 32 << 20;
const ZIP_TOO_LARGE: Refusal = "This zip is over the limit of 1 GB, unpacked.";

struct Waiting {
    name: String,
    bytes: Bytes,
    /// How many zips it is inside.
    depth: u32,
}

enum Bytes {
    Loose(Vec<u8>),
    Packed(Archive, Entry),
}

/// Files that wait to be read. Each is read in a step of its own, so that a page stays alive.
#[derive(Default)]
pub struct Files {
    waiting: VecDeque<Waiting>,
    /// What is left of `ZIP_BYTES`, for the outer zip that is being read.
    room: u64,
}

/// What one file holds.
#[derive(Default)]
pub struct Found {
    pub sent: Vec<Sent>,
    pub list: Option<ClassList>,
}

impl Found {
    fn only(name: &str, content: Content) -> Self {
        Self { sent: vec![Sent { source: name.into(), origin: Origin::File, content }], list: None }
    }
}

/// What operating systems and editors leave in a folder.
fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 6] =
        ["__MACOSX", "__pycache__", ".DS_Store", ".git", "Thumbs.db", "desktop.ini"];
    name.split(['/', '\\']).any(|part| {
        NAMES.contains(&part) || ["._", "~$", ".~lock"].iter().any(|start| part.starts_with(start))
    })
}

impl Files {
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        if !is_litter(name) {
            self.waiting.push_back(Waiting {
                name: name.into(),
                bytes: Bytes::Loose(bytes),
                depth: 0,
            });
        }
    }

    /// Reads the next file, if there is one.
    pub fn read_next(&mut self, sheet: &Assignment) -> Option<Found> {
        let Waiting { name, bytes, depth } = self.waiting.pop_front()?;
        let is_pasted = name.is_empty();
        let name = if is_pasted { "Pasted text".into() } else { name };
        let bytes = match bytes {
            Bytes::Loose(bytes) => Ok(bytes),
            Bytes::Packed(mut archive, entry) => archive.read(&entry),
        };
        // No student's file is taken for the class list.
        let is_lecturers = !is_pasted
            && depth == 0
            && name.matches('/').count() < 2
            && Sender::of(&name).is_none();
        let file = File { name: &name, depth, is_lecturers };
        let found = bytes.and_then(|bytes| {
            if archive::is_zip(&bytes) {
                self.unpack(&file, &bytes)
            } else {
                file.in_bytes(&bytes, sheet)
            }
        });
        let mut found = found.unwrap_or_else(|why| Found::only(&name, Content::unreadable(why)));
        if is_pasted {
            found.sent.iter_mut().for_each(|sent| sent.origin = Origin::Pasted);
        }
        Some(found)
    }

    fn unpack(&mut self, file: &File, bytes: &[u8]) -> Result<Found, Refusal> {
        let mut archive = Archive::open(bytes)?;
        if let Some(tabs) = workbook::read(bytes, &mut archive)? {
            return file.in_tables(tabs, false);
        }
        // The text of a file from Word or LibreOffice.
        if let Some(entry) =
            archive.find("word/document.xml").or_else(|| archive.find("content.xml"))
        {
            return file.in_prose(&pieces::without_tags(&files::text(&archive.read(&entry)?)?));
        }
        let mut entries = archive.entries()?;
        entries.retain(|entry| !is_litter(&entry.name));
        // A file that is too large is reported by itself, and never unpacked.
        let sizes = entries.iter().map(|entry| entry.bytes);
        let unpacked: u64 = sizes.filter(|&bytes| bytes <= MAX_FILE_BYTES as u64).sum();
        if entries.is_empty() {
            return Err("This zip is empty.");
        } else if file.depth == 0 {
            self.room = ZIP_BYTES;
        } else if file.depth >= MAX_DEPTH
            || entries.len() > INNER_ZIP_FILES
            || unpacked > INNER_ZIP_BYTES
        {
            return Err(
                "This zip is inside another, and holds too much. Unpack the outer one first.",
            );
        }
        self.room = self.room.checked_sub(unpacked).ok_or(ZIP_TOO_LARGE)?;
        for entry in entries.into_iter().rev() {
            let inner = String::from_iter(entry.name.chars().take(MAX_NAME_CHARACTERS));
            self.waiting.push_front(Waiting {
                name: format!("{}/{inner}", file.name),
                bytes: Bytes::Packed(archive.clone(), entry),
                depth: file.depth + 1,
            });
        }
        if archive.hides_files() {
            return Err("Several files in this zip have one name, and only one of them was read.");
        }
        Ok(Found::default())
    }
}

struct File<'a> {
    /// With its folders and zips.
    name: &'a str,
    depth: u32,
    is_lecturers: bool,
}

impl File<'_> {
    fn in_bytes(&self, bytes: &[u8], sheet: &Assignment) -> Result<Found, Refusal> {
        if bytes.starts_with(b"%PDF") {
            return Err("This is a PDF, and not a hand-in.");
        }
        let text = files::text(bytes)?;
        let has_hand_in = pieces::is_hand_in(&text);
        if unwrapped(&text).is_empty() {
            Ok(Found::only(self.name, Content::Empty))
        } else if !has_hand_in && self.name.to_ascii_lowercase().ends_with(".py") {
            self.as_program(&text, sheet)
        } else if pieces::is_assignment(&text) {
            Err("This is a sheet of questions, and not a hand-in.")
        } else if let Some(pieces) = pieces::in_json(self.name, &text) {
            self.in_pieces(pieces)
        } else if !has_hand_in && text.contains("Content-Transfer-Encoding: base64") {
            Err(
                "This mail is encoded. Open it in your mail program, and save its attachment or copy its text.",
            )
        } else if pieces::is_table(self.name, &text) {
            self.in_tables(vec![Table::from_csv(&text)], ClassList::needs_bom(bytes, &text))
        } else {
            self.in_prose(&text)
        }
    }

    /// `s1001.py` answers the sheet's one program question.
    fn as_program(&self, source: &str, sheet: &Assignment) -> Result<Found, Refusal> {
        let asks_for_it = |question| Kind::of(question) == Some(Kind::Program);
        let asked = Vec::from_iter(sheet.questions.iter().map(asks_for_it));
        if asked.iter().filter(|&&is_asked| is_asked).count() != 1 {
            return Err(
                "A program by itself is a hand-in only for a sheet with one program question.",
            );
        }
        let answers = asked.iter().map(|&is_asked| if is_asked { source } else { "" }.into());
        let own_name = Sender::own_file_name(self.name);
        let hand_in = HandIn::new(
            sheet,
            &own_name[..own_name.len().saturating_sub(".py".len())],
            answers.collect(),
        );
        let hand_in = hand_in.map_err(|error| Unreadable { error, student: None });
        Ok(Found::only(self.name, Content::of(hand_in, true)))
    }

    fn in_prose(&self, text: &str) -> Result<Found, Refusal> {
        let pieces = pieces::in_prose(self.name, text);
        if !pieces.is_empty() {
            return self.in_pieces(pieces);
        }
        let is_html = text.trim_start().starts_with('<');
        let words = if is_html { pieces::without_tags(text) } else { text.into() };
        let start = excerpt(&joined(words.split_whitespace().take(50), " "));
        Ok(Found::only(
            self.name,
            if start.is_empty() { Content::Empty } else { Content::Note(start) },
        ))
    }

    fn in_tables(&self, tabs: Vec<Table>, has_bom: bool) -> Result<Found, Refusal> {
        let list = ClassList { name: self.name.into(), tabs, has_bom };
        let in_tab = |tab| pieces::in_table(self.name, tab);
        let pieces = Vec::from_iter(list.tabs.iter().map(|tab| &tab.rows[..]).flat_map(in_tab));
        if self.is_lecturers && list.is_worksheet_or(pieces.is_empty()) {
            return Ok(Found { sent: in_list(&list, Origin::File)?, list: Some(list) });
        }
        self.in_pieces(pieces)
    }

    fn in_pieces(&self, pieces: Vec<Piece>) -> Result<Found, Refusal> {
        if pieces.is_empty() {
            return Err(
                "There is no hand-in in this file. A hand-in is a saved file, or a line that starts with HUSTINGS1-.",
            );
        }
        Ok(Found { sent: read(pieces, Origin::File)?, list: None })
    }
}

/// The hand-ins in a class list. Moodle's worksheet has the text that each student has typed.
pub fn in_list(list: &ClassList, origin: Origin) -> Result<Vec<Sent>, Refusal> {
    let pieces = list.tabs.iter().flat_map(|tab| pieces::in_table(&list.name, &tab.rows));
    read(pieces.filter(|piece| piece.text.is_some()).collect(), origin)
}

/// Reads the pieces of one file, within its limits.
fn read(pieces: Vec<Piece>, origin: Origin) -> Result<Vec<Sent>, Refusal> {
    const TOO_MUCH: Refusal =
        "This file is over the limit of 5,000 hand-ins, or of 32 MB of answers.";
    if pieces.len() > MAX_IN_A_FILE {
        return Err(TOO_MUCH);
    }
    let mut room = MAX_ANSWER_BYTES;
    let mut all = Vec::new();
    for Piece { source, text } in pieces {
        let content = match text {
            Some(text) => Content::of(HandIn::read(text), false),
            None => Content::unreadable("This row has no hand-in: no cell starts with HUSTINGS1-."),
        };
        let sent = Sent { source, origin, content };
        room = room.checked_sub(sent.answers().map_or(0, |it| it.file.len())).ok_or(TOO_MUCH)?;
        all.push(sent);
    }
    Ok(all)
}
