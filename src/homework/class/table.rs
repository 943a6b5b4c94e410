//! The rows of a spreadsheet: CSV with any usual separator, or a workbook from Excel.

use super::archive::{Archive, Entry, MAX_FILE_BYTES};
use quick_xml::Reader;
use quick_xml::events::Event;

/// Cells further to the right are not read.
const MAX_COLUMNS: usize = 1000;
const DAMAGED: &str = "This workbook is damaged. Save it again, as CSV.";

/// A row that is not empty.
pub struct TableRow {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<String>,
}

impl TableRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// A code fence round a pasted table is no row.
    fn is_filled(&self) -> bool {
        self.cells.iter().any(|cell| !cell.trim().is_empty() && !cell.starts_with("```"))
    }
}

/// The separator is the one that splits the greatest share of the rows.
pub fn from_text(text: &str) -> Vec<TableRow> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let rows = |separator| {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(separator);
        let (mut rows, mut number) = (Vec::new(), 0);
        // Text in memory, with rows of any length, gives no errors.
        for record in reader.from_reader(text.as_bytes()).into_records().flatten() {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            number += 1 + text.bytes().skip(start).take_while(|&byte| byte == b'\n').count();
            let row = TableRow {
                number,
                cells: record.iter().take(MAX_COLUMNS).map(String::from).collect(),
            };
            rows.extend(row.is_filled().then_some(row));
        }
        rows
    };
    let split = |rows: &Vec<TableRow>| {
        1000 * rows.iter().filter(|row| row.cells.len() > 1).count() / rows.len().max(1)
    };
    b",;\t".iter().copied().map(rows).max_by_key(split).unwrap_or_default()
}

/// The text of some XML, without its tags.
pub fn without_tags(xml: &str) -> String {
    let text = String::from_iter(
        xml.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1)),
    );
    quick_xml::escape::unescape(&text).map(String::from).unwrap_or(text)
}

/// Gives `visit` the attributes `r` and `t`, and the text, of each element with this name.
fn elements(
    xml: &str,
    name: &str,
    visit: &mut dyn FnMut([String; 2], String) -> Option<()>,
) -> Option<()> {
    let mut reader = Reader::from_str(xml);
    loop {
        let (element, has_text) = match reader.read_event().ok()? {
            Event::Start(element) => (element, true),
            Event::Empty(element) => (element, false),
            Event::Eof => return Some(()),
            _ => continue,
        };
        if element.local_name().as_ref() == name {
            let attribute = |key| Some(element.try_get_attribute(key).ok()??.value.to_string());
            let span = if has_text { reader.read_to_end(element.name()).ok()? } else { 0..0 };
            let inner = xml.get(span.start as usize..span.end as usize)?;
            // A formula comes before its value, and a guide to pronunciation after its text.
            let inner = inner.rsplit("</f>").next()?.split("<rPh").next()?;
            visit(["r", "t"].map(|key| attribute(key).unwrap_or_default()), without_tags(inner))?;
        }
    }
}

pub fn is_workbook(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.name == "xl/workbook.xml")
}

/// The rows of each sheet.
pub fn from_workbook(
    archive: &Archive,
    entries: &[Entry],
    allowance: &mut u64,
) -> Result<Vec<Vec<TableRow>>, &'static str> {
    let mut xml = |entry| {
        archive
            .read(entry, allowance)
            .map(|bytes| String::from_utf8_lossy(&bytes).replace('\u{feff}', ""))
    };
    let mut shared = Vec::new();
    for entry in entries.iter().filter(|entry| entry.name == "xl/sharedStrings.xml") {
        elements(&xml(entry)?, "si", &mut |_, text| {
            shared.push(text);
            Some(())
        })
        .ok_or(DAMAGED)?;
    }
    // Many cells can name one long text.
    let (mut sheets, mut room) = (Vec::new(), 4 * MAX_FILE_BYTES);
    for entry in entries.iter().filter(|entry| entry.name.starts_with("xl/worksheets/sheet")) {
        let mut rows: Vec<TableRow> = Vec::new();
        let mut add = |[place, kind]: [String; 2], text: String| {
            let text = if kind == "s" {
                shared.get(text.trim().parse::<usize>().ok()?)?.clone()
            } else {
                text
            };
            let (letters, number) = place.split_at(place.find(|c: char| c.is_ascii_digit())?);
            let column = letters
                .bytes()
                .take(4)
                .fold(0, |column, letter| 26 * column + usize::from(letter % 32));
            let number = number.parse().ok()?;
            if !text.is_empty() && (1..=MAX_COLUMNS).contains(&column) {
                room = room.checked_sub(text.len() + 12 * column)?;
                if rows.last().is_none_or(|row| row.number != number) {
                    rows.push(TableRow { number, cells: Vec::new() });
                }
                let cells = &mut rows.last_mut()?.cells;
                cells.resize(cells.len().max(column), String::new());
                cells[column - 1] = text;
            }
            Some(())
        };
        elements(&xml(entry)?, "c", &mut add).ok_or(DAMAGED)?;
        rows.retain(TableRow::is_filled);
        sheets.push(rows);
    }
    Ok(sheets)
}
