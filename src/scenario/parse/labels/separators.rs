//! Commas, spaces, brackets and blanks that may be more than separators. A wrong guess here would
//! run a different ring from the one that the user meant.

use crate::scenario::parse::text::{Read, integer, is_grouped, tokens};
use crate::text::{excerpt, has_digit};

const THOUSANDS: &str = "may be one number with a thousands separator, or several: remove the \
                         separator, or use one kind of separator throughout";

/// Checks the lines while they still have their quotes and brackets.
pub fn refuse_in_cells(lines: &[String]) -> Read<()> {
    lines.iter().try_for_each(|line| refuse_quoted_commas(line))?;
    refuse_bracketed_cells(lines)?;
    refuse_blanks_in_a_grid(lines)?;
    let opened = lines.iter().any(|line| line.contains(['(', '[']));
    let mut closed = lines.iter().flat_map(|line| tokens(line)).filter(|word| word.ends_with(')'));
    match closed.next().filter(|_| !opened) {
        Some(word) => Err(format!(
            "\"{}\" looks like the number of an entry: number every label, or none",
            excerpt(word)
        )),
        None => Ok(()),
    }
}

/// A row of a grid with a blank cell before or between its numbers, unlike some other row.
fn refuse_blanks_in_a_grid(lines: &[String]) -> Read<()> {
    let has_blank = |line: &&String| {
        line.trim_end_matches([',', ';', ' ']).split([',', ';']).any(|cell| cell.trim().is_empty())
    };
    let mut rows = lines.iter().filter(|line| has_digit(line));
    match rows.clone().find(has_blank).filter(|_| !rows.all(|line| has_blank(&line))) {
        Some(line) => {
            Err(format!("the row \"{}\" has a blank cell: fill it in or remove it", excerpt(line)))
        }
        None => Ok(()),
    }
}

/// A spreadsheet's accounting format writes -8 as `(8)`. Alone, that is a list of one.
fn refuse_bracketed_cells(rows: &[String]) -> Read<()> {
    let opened = rows.iter().flat_map(|row| row.split('(').skip(1));
    let mut cells = opened.filter_map(|rest| Some(rest.split_once(')')?.0.trim()));
    let several = rows.iter().flat_map(|row| tokens(row)).filter(|t| has_digit(t)).nth(1);
    match cells.find(|cell| integer(cell).is_ok()).filter(|_| several.is_some()) {
        Some(cell) => Err(format!(
            "\"({})\" may be a spreadsheet's negative number: write it with a minus sign, or \
             without the brackets",
            excerpt(cell)
        )),
        None => Ok(()),
    }
}

/// A CSV file quotes a cell because a comma lies within it.
fn refuse_quoted_commas(row: &str) -> Read<()> {
    let is_cell = |part: &&str| {
        let digit = |c: char| c.is_ascii_digit();
        part.ends_with(digit) && !part.starts_with([',', ' ']) && part.len() + 2 < row.len()
    };
    match row.split('"').filter(is_cell).find(|cell| cell.contains(',')) {
        Some(cell) => Err(format!("\"{}\" {THOUSANDS}", excerpt(cell))),
        None => Ok(()),
    }
}

/// Refuses commas and spaces that may lie within numbers.
pub fn refuse_in_numbers(rows: &[String]) -> Read<()> {
    // The first cell that `splits`, if there are other cells and each splits or is one number.
    let suspect = |between: &str, splits: &dyn Fn(&str) -> bool| {
        let cells = rows.iter().flat_map(|row| row.split(['\t', ';']));
        let cells = cells.flat_map(|cell| cell.split(between)).map(str::trim);
        let mut cells = cells.filter(|cell| tokens(cell).next().is_some());
        let cell = cells.clone().find(|cell| splits(cell))?;
        cells.clone().nth(1)?;
        cells.all(|cell| splits(cell) || tokens(cell).nth(1).is_none()).then(|| excerpt(cell))
    };
    let grouped = |cell: &str| is_grouped(cell, ',') || is_grouped(cell, ' ');
    if let Some(cell) = suspect(", ", &grouped).or_else(|| suspect(" ", &grouped)) {
        return Err(format!("\"{cell}\" {THOUSANDS}"));
    }
    let all = || rows.iter().flat_map(|row| tokens(row));
    let padded = |token: &&str| token.len() == 3 && token.starts_with('0') && !token.contains('.');
    if let Some(token) = all().skip(1).find(padded)
        && all().any(|token| token.len() < 3)
    {
        return Err(format!("\"{token}\" with the number before it {THOUSANDS}"));
    }
    let decimal = |cell: &str| {
        cell.split_once(',').is_some_and(|parts| {
            [parts.0, parts.1].map(str::parse::<i64>).iter().all(Result::is_ok)
        })
    };
    // Where every row has a comma, the rows are refused later as a table, with its readings.
    let table = rows.len() > 1 && rows.iter().all(|row| decimal(row));
    match suspect("\n", &decimal).filter(|_| !table) {
        Some(cell) => Err(format!(
            "\"{cell}\" may have a decimal comma, or be two columns: give only the whole labels"
        )),
        None => Ok(()),
    }
}

/// How many labels come before a blank cell inside a row. Blanks between all the labels are only
/// spacing.
pub fn blank_cell(row: &str) -> Option<usize> {
    let separator = [',', ';', '\t'].into_iter().find(|&c| row.contains(c))?;
    // The cell of each label, where a cell with several labels counts as several.
    let mut places = Vec::new();
    let mut next = 0;
    for cell in row.split(separator) {
        let labels = cell.split_whitespace().filter(|word| has_digit(word)).count();
        places.extend(next..next + labels);
        next += labels.max(1);
    }
    let mut gaps = places.windows(2).map(|pair| pair[1] - pair[0]);
    let usual = gaps.clone().min().unwrap_or(1);
    gaps.position(|gap| gap > usual).map(|at| at + 1)
}
