//! Finds where the hand-ins are in a file's text, or in the rows of a spreadsheet.

use crate::homework::line;
use crate::scenario::files::table::TableRow;
use crate::scenario::{entries, plain, unwrapped};
use crate::text::excerpt;
use serde_json::value::RawValue;

/// More than a file may hold, so that the rest need not be looked at.
const MAX_PIECES: usize = 5001;
/// A header has one of these in it. Any other row is reported, so that no student is passed over.
const HEADER_WORDS: [&str; 14] = [
    "name", "nom", "id", "student", "user", "mail", "time", "date", "hand", "line", "answer",
    "response", "submi", "text",
];

/// The text of one hand-in, or a row that lacks one.
pub struct Piece<'a> {
    pub source: String,
    pub text: Option<&'a str>,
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
    if unwrapped(text).starts_with('{') {
        return text.contains("\"student\"") || text.contains("\"answers\"");
    }
    !line::find(text).is_empty()
}

fn numbered<'a>(name: &str, texts: Vec<&'a str>) -> Vec<Piece<'a>> {
    let is_alone = texts.len() == 1;
    let piece = |(text, number)| Piece {
        source: if is_alone { name.into() } else { format!("{name}, hand-in {number}") },
        text: Some(text),
    };
    texts.into_iter().zip(1..=MAX_PIECES).map(piece).collect()
}

/// One JSON object, a list of them, or one on each line.
pub fn in_json<'a>(name: &str, text: &'a str) -> Option<Vec<Piece<'a>>> {
    let text = unwrapped(text);
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let texts = match serde_json::from_str::<Vec<&RawValue>>(text) {
        Ok(items) => items.into_iter().map(RawValue::get).collect(),
        _ if !text.starts_with('{') || text.starts_with("{\\rtf") => return None,
        _ if lines.clone().all(|line| line.starts_with('{')) => lines.collect(),
        _ => vec![text],
    };
    Some(numbered(name, texts))
}

/// Lines among other words, where they may be wrapped.
pub fn in_prose<'a>(name: &str, text: &'a str) -> Vec<Piece<'a>> {
    numbered(name, line::find(text).into_iter().map(|(_, line)| line).collect())
}

/// Text that is not named as a table is one if most of its lines hold a whole hand-in.
pub fn is_table(name: &str, text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let whole = lines.clone().filter(|line| is_hand_in(line) && line.contains("ZZ")).count();
    let name = name.to_ascii_lowercase();
    name.ends_with(".csv") || name.ends_with(".tsv") || whole > 1 && 2 * whole >= lines.count()
}

/// The first row after any titles and the header.
fn first_below_header(rows: &[TableRow]) -> Option<usize> {
    let column_of = |row: &TableRow| row.cells.iter().position(|cell| is_hand_in(cell));
    let (first, column) =
        rows.iter().enumerate().find_map(|(at, row)| Some((at, column_of(row)?)))?;
    let is_header = |row: &TableRow| {
        // A student's row has an id, a date or an address, and a cut line is one long word.
        let is_data = |(at, cell): (usize, &String)| {
            let has_number = cell.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() > 2);
            at != column && (has_number || cell.contains('@'))
                || cell.split_whitespace().any(|word| word.len() > 40)
        };
        let has_word = |cell: &String| {
            let cell = plain(cell);
            let mut words = cell.split(|c: char| !c.is_alphabetic());
            words.any(|word| {
                HEADER_WORDS
                    .iter()
                    .any(|it| word.starts_with(it) || it.len() > 2 && word.ends_with(it))
            })
        };
        !row.cell(column).is_empty()
            && !row.cells.iter().enumerate().any(is_data)
            && row.cells.iter().any(has_word)
    };
    // A title is alone in its row, and may have those words too.
    let width = |row: &TableRow| row.filled().count();
    let is_wide = |row: &TableRow| width(row) >= width(&rows[first]).min(2);
    Some(rows[..first].iter().position(|row| is_wide(row) && is_header(row)).map_or(0, |at| at + 1))
}

/// Every row below the header counts, whether or not it holds a hand-in.
pub fn in_table<'a>(name: &str, rows: &'a [TableRow]) -> Vec<Piece<'a>> {
    let in_row = |row: &'a TableRow| {
        let others = row.cells.iter().map(|cell| match line::find(cell).first() {
            Some(&(at, _)) => cell[..at].trim(),
            None if is_hand_in(cell) => "",
            None => cell.trim(),
        });
        let others = Vec::from_iter(others.filter(|cell| !cell.is_empty()).take(8).map(excerpt));
        let colon = if others.is_empty() { "" } else { ": " };
        let source = format!("{name}, row {}{colon}{}", row.number, others.join(" | "));
        let in_cell = |cell: &'a String| match line::find(cell) {
            lines if lines.len() > 1 => lines.into_iter().map(|(_, line)| Some(line)).collect(),
            _ => vec![Some(&cell[..])],
        };
        let mut texts =
            Vec::from_iter(row.cells.iter().filter(|cell| is_hand_in(cell)).flat_map(in_cell));
        if texts.is_empty() {
            texts.push(None);
        }
        texts.into_iter().map(move |text| Piece { source: source.clone(), text })
    };
    let (above, below) = rows.split_at(first_below_header(rows).unwrap_or(rows.len()));
    let is_header_again = |row: &TableRow| above.last().is_some_and(|it| it.cells == row.cells);
    below.iter().filter(|row| !is_header_again(row)).flat_map(in_row).take(MAX_PIECES).collect()
}

/// The text of some XML or HTML, without its tags.
pub fn without_tags(xml: &str) -> String {
    let pieces = xml.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = String::from_iter(pieces).replace("&nbsp;", " ");
    quick_xml::escape::unescape(&text).map(String::from).unwrap_or(text)
}
