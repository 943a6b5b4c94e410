//! The marks as CSV, written for Excel.

use super::row::{Row, RowMark, RowStatus};
use crate::Scenario;
use crate::drivers::exercise::Kind;
use crate::homework::marks::MarkStatus;

/// Excel's limit on a cell is 32,767 characters.
const MAX_CELL: usize = 32_000;

/// Text that no spreadsheet runs as a formula. One that expects the other separator splits the
/// row at commas or semicolons whatever the quotes say, so a formula may not follow those either.
pub fn as_text(text: &str) -> String {
    let mut safe = String::new();
    let mut may_start = true;
    for c in text.chars().take(MAX_CELL).map(|c| if c.is_control() { ' ' } else { c }) {
        if may_start && "=+-@＝＋－＠".contains(c) {
            safe.push('\'');
        }
        may_start = matches!(c, ',' | ';') || may_start && (c == '"' || c.is_whitespace());
        safe.push(c);
    }
    safe
}

fn cell(text: &str) -> String {
    format!("\"{}\"", as_text(text).replace('"', "\"\""))
}

/// With up to two decimals.
pub fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

/// The reason for a mark. One that the lecturer has changed is no longer the reason.
pub fn reason(mark: &RowMark) -> String {
    let is_changed =
        mark.is_by_hand && (mark.mark.status.is_open() || mark.points != Some(mark.mark.score));
    let own = match mark.points {
        Some(points) if is_changed => {
            format!("{} of {}, marked by hand.", number(points), mark.mark.out_of)
        }
        None if mark.mark.status == MarkStatus::Waiting => "Waiting to be marked.".into(),
        _ => mark.mark.feedback.clone(),
    };
    format!("{own} {}", mark.comment).trim().into()
}

/// `page` is the address that each link's `#` follows.
pub fn write(rows: &[Row], questions: &[Scenario], page: &str, separator: &str) -> String {
    let first = ["Student", "Name", "Status", "Score", "Out of", "Reason", "Flags"];
    let mut header = first.map(String::from).to_vec();
    let is_text = |question| Kind::of(question) == Some(Kind::Text);
    for (question, at) in questions.iter().zip(1..) {
        header.extend(["mark", "reason", "replay"].map(|it| format!("Q{at} {it}")));
        if is_text(question) {
            header.extend(["answer", "comment"].map(|it| format!("Q{at} {it}")));
        }
    }
    header.push("Source".into());
    // An Excel that expects semicolons has decimal commas.
    let decimal_sign = if separator == ";" { "," } else { "." };
    let points =
        |points: Option<f64>| points.map(number).unwrap_or_default().replace('.', decimal_sign);
    let line = |row: &Row| {
        let mut cells = vec![
            cell(&row.student),
            cell(&row.name),
            format!("{:?}", row.status).to_lowercase(),
            // A gradebook would import any score as final.
            points(row.score.filter(|_| row.status == RowStatus::Marked)),
            points(Some(row.out_of)),
            cell(format!("{} {}", row.reason, row.comment).trim()),
            cell(&row.flags.join(" ")),
        ];
        for (mark, question) in row.questions.iter().zip(questions) {
            cells.extend([points(mark.points), cell(&reason(mark)), cell(&replay(mark, page))]);
            if is_text(question) {
                cells.extend([cell(&mark.mark.answer), cell(&mark.comment)]);
            }
        }
        cells.resize(header.len() - 1, String::new());
        cells.push(cell(&row.source));
        cells.join(separator) + "\r\n"
    };
    // Without the byte-order mark, Excel would misread accents.
    format!("\u{feff}{}\r\n{}", header.join(separator), String::from_iter(rows.iter().map(line)))
}

fn replay(RowMark { mark, .. }: &RowMark, page: &str) -> String {
    let Some(link) = mark.replay.as_ref().filter(|_| mark.status != MarkStatus::Right) else {
        return String::new();
    };
    // A negative label follows a comma, and a link has no other way to hold that safely.
    let link = format!("{page}{}", link.replace(",-", "%2C-"));
    if link.len() > MAX_CELL { "The link is too long for a cell.".into() } else { link }
}

/// Whether a file is marks that were written earlier, which may lie among the hand-ins.
pub fn is_marks(bytes: &[u8]) -> bool {
    let starts = ["\u{feff}Student,Name,Status,Score,", "\u{feff}Student;Name;Status;Score;"];
    starts.iter().any(|start| bytes.starts_with(start.as_bytes()))
}
