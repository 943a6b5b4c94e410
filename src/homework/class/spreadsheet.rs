//! The marks as CSV, written for Excel.

use super::row::Row;
use crate::homework::marks::MarkStatus;

/// Excel's limit on a cell is 32,767 characters.
const MAX_CELL: usize = 32_000;

/// A cell that no spreadsheet runs as a formula. One that expects the other separator splits the
/// row at commas or semicolons whatever the quotes say, so a formula may not follow those either.
fn cell(text: &str) -> String {
    let (mut cell, mut may_start) = (String::from('"'), true);
    for c in text.chars().take(MAX_CELL).map(|c| if c.is_control() { ' ' } else { c }) {
        if may_start && "=+-@＝＋－＠".contains(c) {
            cell.push('\'');
        }
        may_start = matches!(c, ',' | ';') || may_start && (c == '"' || c.is_whitespace());
        cell.extend(std::iter::repeat_n(c, if c == '"' { 2 } else { 1 }));
    }
    cell + "\""
}

/// `page` is the address that each link's `#` follows.
pub fn write(rows: &[Row], questions: usize, page: &str, separator: &str) -> String {
    let mut header = ["Student", "Name", "Status", "Score", "Out of", "Reason", "Flags"]
        .map(String::from)
        .to_vec();
    header.extend(
        (1..=questions).flat_map(|at| ["mark", "reason", "replay"].map(|it| format!("Q{at} {it}"))),
    );
    header.push("Source".into());
    let number = |number: Option<u32>| number.map_or(String::new(), |number| number.to_string());
    let line = |row: &Row| {
        let mut cells = vec![cell(&row.student), cell(&row.name), row.status.into()];
        cells.extend([
            number(row.score),
            number(Some(row.out_of)),
            cell(&row.reason),
            cell(&row.flags.join(" ")),
        ]);
        for mark in &row.questions {
            let replay = mark.replay.as_ref().filter(|_| mark.status != MarkStatus::Right);
            // A negative label follows a comma, and a link has no other way to hold that safely.
            let replay = replay.map(|link| format!("{page}{}", link.replace(",-", "%2C-")));
            let replay = replay.map(|link| {
                if link.len() > MAX_CELL { "The link is too long for a cell.".into() } else { link }
            });
            let score = number((!mark.status.is_open()).then_some(mark.score));
            cells.extend([score, cell(&mark.feedback), cell(&replay.unwrap_or_default())]);
        }
        cells.resize(header.len() - 1, String::new());
        cells.push(cell(&row.source));
        cells.join(separator) + "\r\n"
    };
    // Without the byte-order mark, Excel would misread accents.
    format!("\u{feff}{}\r\n{}", header.join(separator), String::from_iter(rows.iter().map(line)))
}

/// Whether a file is marks that were written earlier, which may lie among the hand-ins.
pub fn is_marks(bytes: &[u8]) -> bool {
    let starts = ["\u{feff}Student,Name,Status,Score,", "\u{feff}Student;Name;Status;Score;"];
    starts.iter().any(|start| bytes.starts_with(start.as_bytes()))
}
