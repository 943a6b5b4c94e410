//! The rows of a spreadsheet, and CSV with any usual separator.

use serde::{Deserialize, Serialize};

/// One sheet of a workbook, or a whole CSV file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Table {
    /// The name on a workbook's tab.
    pub name: String,
    /// Without the empty rows.
    pub rows: Vec<TableRow>,
    /// What stands between the cells, in CSV.
    pub separator: u8,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TableRow {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<String>,
}

impl TableRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

impl Table {
    /// The separator is the one that splits the greatest share of the rows.
    pub fn from_csv(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let tables = b",;\t".map(|separator| Self::split_at(&text, separator));
        let split = |table: &Self| table.rows.iter().filter(|row| row.cells.len() > 1).count();
        let share = |table: &Self| 1000 * split(table) / table.rows.len().max(1);
        let mut table = tables.into_iter().max_by_key(share).unwrap_or_default();
        if split(&table) == 0 {
            table.separator = b',';
        }
        table
    }

    fn split_at(text: &str, separator: u8) -> Self {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(separator);
        let mut rows = Vec::new();
        let mut number = 0;
        // Text in memory, with rows of any length, gives no errors.
        for record in reader.from_reader(text.as_bytes()).into_records().flatten() {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let empty_lines = text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n');
            number += 1 + empty_lines.count();
            let row = TableRow { number, cells: record.iter().map(String::from).collect() };
            // A code fence round a pasted table is no row.
            if row.filled().any(|cell| !cell.starts_with("```")) {
                rows.push(row);
            }
        }
        Self { name: String::new(), rows, separator }
    }

    /// The cells as a spreadsheet would copy them, without any empty columns on the left.
    pub fn to_text(&self) -> String {
        let margin_of = |row: &TableRow| row.cells.iter().take_while(|it| it.is_empty()).count();
        let margin = self.rows.iter().map(margin_of).min().unwrap_or(0);
        let mut text = String::new();
        for row in &self.rows {
            text += &row.cells[margin..].join("\t").replace(['\r', '\n'], " ");
            text.push('\n');
        }
        text
    }
}
