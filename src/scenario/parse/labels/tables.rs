//! Labels in one column of a table.

use super::reading;
use crate::scenario::parse::cells::Table;
use crate::scenario::parse::refusal::{Parsed, Refusal};
use crate::scenario::parse::skipped::Skipped;
use crate::scenario::parse::text::{integer, tokens};
use crate::text::{excerpt, joined};

/// Names of the column that holds the labels, the most certain first.
const LABELS: &[&str] =
    &["label", "labels", "nodelabel", "uid", "uids", "value", "id", "nodeid", "processid", "pid"];
/// Names of a column that numbers the nodes.
const PLACES: &[&str] = &["node", "process", "position", "place", "index", "id"];
const MAX_READINGS: usize = 4;

/// The labels of a table whose header names their column, or `None` if there is no such header.
pub fn with_header(text: &str) -> Parsed<Option<(Vec<i64>, Skipped)>> {
    let names_only = |table: &Table| {
        let is_name = |cell: &String| cell.is_empty() || cell.starts_with(char::is_alphabetic);
        table.header.iter().all(is_name) && table.column(LABELS).is_some()
    };
    // A title such as `Node ID` is two cells, but the rows below it are not.
    let is_whole = |table: &Table| !table.rows.is_empty() && table.uneven_row().is_none();
    let Some(table) = Table::find(text, names_only).filter(is_whole) else {
        return Ok(None);
    };
    let column = |at: usize| -> Parsed<Vec<i64>> {
        let cell = |row: &csv::StringRecord| match &row[at] {
            "" => Err(format!("the row \"{}\" has no label: add one", excerpt(&joined(row, ",")))),
            cell => integer(cell.strip_prefix('p').unwrap_or(cell)),
        };
        Ok(table.rows.iter().map(cell).collect::<Result<_, _>>()?)
    };
    let at = table.column(LABELS).expect("the header was chosen for it");
    let mut labels = column(at)?;
    let places = table.column(PLACES).filter(|&other| other != at);
    let skipped = table.skipped(text, &[Some(at), places]);
    if let Some(places) = places.and_then(|other| column(other).ok()) {
        let mut rows: Vec<_> = places.into_iter().zip(labels.iter().copied()).collect();
        rows.sort();
        let (first_place, _) = rows[0];
        if rows.iter().zip(first_place.clamp(0, 1)..).all(|((place, _), due)| *place == due) {
            labels = rows.into_iter().map(|(_, label)| label).collect();
        } else if text.contains("node id") && table.header == ["node", "id"] {
            return Ok(None);
        }
    }
    Ok(Some((labels, skipped)))
}

/// Refuses rows of equal length that may hold more than labels. A plain grid is read row by row.
/// `counted` says that a line above them gave the number of rows.
pub fn refuse_columns(rows: &[String], values: &[i64], header: &str, counted: bool) -> Parsed<()> {
    let width = values.len() / rows.len().max(1);
    let wrapped = |row: Option<&String>| row.is_some_and(|row| row.ends_with([',', ';']));
    if rows.len() < 2
        || width < 2
        || rows.iter().any(|row| tokens(row).count() != width)
        || (wrapped(rows.first()) && !wrapped(rows.last()))
    {
        return Ok(());
    }
    let counts = |step: usize, length: usize| {
        (0..length).all(|at| values[at * step] == values[0] + at as i64)
    };
    let named = header.split([',', ';', '\t']).filter(|cell| !cell.is_empty()).count() == width;
    let numbered = rows.len() > 2 && matches!(values[0], 0 | 1) && counts(width, rows.len());
    let indexed = rows.len() == 2 && matches!(values[0], 0 | 1) && counts(1, width);
    let indexed = indexed && !counts(1, width + 1) && width > 2;
    if !(counted || width == 2 || named || numbered || indexed) {
        return Ok(());
    }
    let column = |at: usize| {
        let column: Vec<i64> = values.iter().copied().skip(at).step_by(width).collect();
        reading(&column, &format!("from column {}", at + 1))
    };
    let mut readings = if indexed {
        vec![reading(&values[width..], "from the second row")]
    } else {
        (0..width.min(MAX_READINGS)).map(column).collect()
    };
    if !counted {
        readings.push(reading(values, "row by row"));
    }
    let doubt = match width {
        2 => "this is a table of 2 columns, or has decimal commas, so the second column may not hold labels".into(),
        _ => format!("this is a table of {width} columns, which may not all hold labels"),
    };
    Err(Refusal::ambiguous(&doubt, readings))
}
