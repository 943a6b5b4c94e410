//! Tables with a header row, as spreadsheets save them and as Markdown draws them.

use super::skipped::{MAX_TITLES, Skipped};
use super::text::{is_comment, starts_with_word};
use csv::{ReaderBuilder, StringRecord, Trim};

pub struct Table {
    /// The lines above the header.
    pub titles: Vec<String>,
    pub header: Vec<String>,
    /// Without the empty rows, or any repeat of the header.
    pub rows: Vec<StringRecord>,
}

impl Table {
    /// Finds a header of two or more cells that `is_header` accepts, and any rows below it. The
    /// lines above it must be titles, not data.
    pub fn find(text: &str, is_header: impl Fn(&Self) -> bool) -> Option<Self> {
        let mut lines = text.lines().filter(|line| !is_comment(line) && !is_rule(line));
        let mut titles = Vec::new();
        for _ in 0..MAX_TITLES {
            let line = lines.next()?;
            if !starts_with_word(line) {
                return None;
            }
            for delimiter in *b"\t;|, " {
                let header = records([line].into_iter(), delimiter).pop().unwrap_or_default();
                let header = header.iter().map(String::from).collect();
                let mut table = Self { titles: Vec::new(), header, rows: Vec::new() };
                if table.header.iter().skip(1).any(|cell| !cell.is_empty()) && is_header(&table) {
                    table.titles = titles;
                    table.rows = records(lines.filter(|other| *other != line), delimiter);
                    table.name_last_index();
                    return Some(table);
                }
            }
            titles.push(line.to_string());
        }
        None
    }

    /// The comments of `text`, the titles, and the columns other than `used`.
    pub fn skipped(&self, text: &str, used: &[Option<usize>]) -> Skipped {
        let mut skipped = Skipped::in_text(text);
        skipped.lines = self.titles.clone();
        for (at, name) in self.header.iter().enumerate() {
            if !name.is_empty() && !used.contains(&Some(at)) {
                skipped.columns.push(name.clone());
            }
        }
        skipped
    }

    /// A last column that has no name, but counts the rows from 0, holds no data.
    fn name_last_index(&mut self) {
        let last = self.header.len() - 1;
        let counts = |(at, row): (usize, &StringRecord)| row.get(last) == Some(&at.to_string());
        if self.header[last].is_empty() && self.rows.iter().enumerate().all(counts) {
            self.header[last] = "index".into();
        }
    }

    /// The column with the earliest of `names`, whatever stands between its words.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let is = |cell: &str, name: &str| {
            let cell = cell.split('(').next().unwrap_or(cell);
            cell.chars().filter(|c| c.is_alphanumeric()).eq(name.chars())
        };
        names.iter().find_map(|name| self.header.iter().position(|cell| is(cell, name)))
    }

    /// A row whose cells do not line up with the header's.
    pub fn uneven_row(&self) -> Option<&StringRecord> {
        let used = |cells: &mut dyn Iterator<Item = &str>| {
            cells.zip(1..).filter(|(cell, _)| !cell.is_empty()).last().map_or(0, |(_, count)| count)
        };
        let width = used(&mut self.header.iter().map(String::as_str));
        self.rows.iter().find(|row| row.len() < width || used(&mut row.iter()) > width)
    }
}

/// The line under a Markdown table's header.
fn is_rule(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| "-|:+ ".contains(c))
}

fn records<'a>(lines: impl Iterator<Item = &'a str>, delimiter: u8) -> Vec<StringRecord> {
    let mut text = String::new();
    for line in lines {
        match delimiter {
            b' ' => text += &line.split_whitespace().collect::<Vec<_>>().join(" "),
            _ => text += line,
        }
        text.push('\n');
    }
    let mut reader = ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(Trim::All).delimiter(delimiter);
    // Text in memory, with rows of any length, gives no errors.
    reader.from_reader(text.as_bytes()).into_records().flatten().collect()
}
