//! Workbooks from Excel and LibreOffice. calamine reads them, once they are known to be small enough.

use super::Refusal;
use super::archive::Archive;
use super::table::{Table, TableRow};
use calamine::{Data, DataRef, Ods, Reader, Xlsx};
use quick_xml::events::{BytesStart, Event};
use std::io::Cursor;

/// What a workbook's files, and then its cells, may take up. Many cells can share one long text.
const MAX_BYTES: u64 = 64 << 20;
/// What a cell takes up in memory, even if it is empty.
const CELL_BYTES: u64 = 24;
const TOO_LARGE: Refusal = "This workbook is over the limit of 64 MB of cells.";
const DAMAGED: Refusal = "This workbook is damaged, or has a password. Save it again, as CSV.";
const ODS_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";

/// The tabs that are not empty, or `None` if the zip in `bytes` is not a workbook.
pub fn read(bytes: &[u8], archive: &mut Archive) -> Result<Option<Vec<Table>>, Refusal> {
    let kind = archive.find("mimetype").and_then(|entry| archive.read(&entry).ok());
    let is_ods = kind.is_some_and(|kind| kind.starts_with(ODS_TYPE));
    if !is_ods && archive.find("xl/workbook.xml").is_none() {
        return Ok(None);
    }
    let entries = archive.entries()?;
    if entries.iter().map(|entry| entry.bytes.min(MAX_BYTES + 1)).sum::<u64>() > MAX_BYTES {
        return Err(TOO_LARGE);
    }
    // calamine believes the sizes that a zip claims, so they are tried first.
    for entry in &entries {
        let xml = archive.read(entry)?;
        if entry.name == "content.xml" && ods_bytes(&xml).ok_or(DAMAGED)? > MAX_BYTES {
            return Err(TOO_LARGE);
        }
    }
    let mut tabs = Tabs { tables: Vec::new(), room: MAX_BYTES };
    if is_ods {
        tabs.read_ods(bytes)?;
    } else {
        tabs.read_xlsx(bytes)?;
    }
    tabs.tables.retain(|table| !table.rows.is_empty());
    Ok(Some(tabs.tables))
}

struct Tabs {
    tables: Vec<Table>,
    /// What is left of `MAX_BYTES`.
    room: u64,
}

impl Tabs {
    /// Cell by cell, since a whole range would hold every empty cell between two distant ones.
    fn read_xlsx(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| DAMAGED)?;
        for sheet in workbook.sheets_metadata().to_vec() {
            if sheet.typ != calamine::SheetType::WorkSheet {
                continue;
            }
            let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(|_| DAMAGED)?;
            self.begin(sheet.name);
            while let Some(cell) = cells.next_cell().map_err(|_| DAMAGED)? {
                let (row, column) = cell.get_position();
                let value = DataRef::clone(cell.get_value()).into();
                self.add(row as usize, column as usize, &value)?;
            }
        }
        Ok(())
    }

    fn read_ods(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        let mut workbook = Ods::new(Cursor::new(bytes)).map_err(|_| DAMAGED)?;
        for name in workbook.sheet_names() {
            let range = workbook.worksheet_range(&name).map_err(|_| DAMAGED)?;
            let (top, left) = range.start().unwrap_or_default();
            self.begin(name);
            for (row, column, value) in range.used_cells() {
                self.add(top as usize + row, left as usize + column, value)?;
            }
        }
        Ok(())
    }

    fn begin(&mut self, name: String) {
        self.tables.push(Table { name, rows: Vec::new(), separator: b',' });
    }

    /// `row` and `column` count from 0.
    fn add(&mut self, row: usize, column: usize, value: &Data) -> Result<(), Refusal> {
        let text = match value {
            // A date is stored as a number of days, which would pass for a label or an id.
            Data::DateTime(date) => {
                let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
            _ => value.to_string(),
        };
        let Some(table) = self.tables.last_mut().filter(|_| !text.trim().is_empty()) else {
            return Ok(());
        };
        if table.rows.last().is_none_or(|last| last.number != row + 1) {
            table.rows.push(TableRow { number: row + 1, cells: Vec::new() });
        }
        let last = table.rows.len() - 1;
        let cells = &mut table.rows[last].cells;
        let new_cells = (column + 1).saturating_sub(cells.len());
        let cost = text.len() as u64 + CELL_BYTES * new_cells as u64;
        self.room = self.room.checked_sub(cost).ok_or(TOO_LARGE)?;
        cells.resize(cells.len() + new_cells, String::new());
        cells[column] = text;
        Ok(())
    }
}

/// About what the cells of an .ods file take up. A few bytes of it can repeat a cell a billion
/// times, and calamine makes every copy.
fn ods_bytes(xml: &[u8]) -> Option<u64> {
    let repeats = |element: &BytesStart, key: &str| {
        let count = element.try_get_attribute(key).ok().flatten();
        count.and_then(|count| count.value.parse::<f64>().ok()).unwrap_or(1.0).max(1.0)
    };
    let mut reader = quick_xml::Reader::from_str(str::from_utf8(xml).ok()?);
    // Floats, since the products can pass any integer. The rows are those of all the tabs.
    let mut rows_here = 0.0;
    let mut row_repeats = 1.0;
    let mut columns_here = 0.0;
    let mut copies = 0.0;
    let mut height = 0.0_f64;
    let mut width = 0.0_f64;
    let mut text_bytes = 0.0;
    loop {
        let event = reader.read_event().ok()?;
        match &event {
            Event::Start(element) | Event::Empty(element) => match element.name().as_ref() {
                "table:table" => rows_here = height,
                "table:table-row" => {
                    row_repeats = repeats(element, "table:number-rows-repeated");
                    rows_here += row_repeats;
                    columns_here = 0.0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let column_repeats = repeats(element, "table:number-columns-repeated");
                    columns_here += column_repeats;
                    copies = row_repeats * column_repeats;
                    if element.contains("value") || element.contains("formula") {
                        height = height.max(rows_here);
                        width = width.max(columns_here);
                        text_bytes += copies * element.len() as f64;
                    }
                }
                "text:s" => text_bytes += copies * repeats(element, "text:c"),
                _ => {}
            },
            Event::Text(text) => text_bytes += copies * text.trim().len() as f64,
            Event::Eof => return Some((text_bytes + height * width * CELL_BYTES as f64) as u64),
            _ => {}
        }
    }
}
