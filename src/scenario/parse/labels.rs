//! Labels, as typed or as pasted from a spreadsheet, a text file or a program's output.

use super::paste;
use super::text::{self, Read, is_grouped, tokens};
use crate::engine::Labels;
use crate::scenario::MAX_NODES;
use crate::text::{excerpt, has_digit, joined};

const PATTERNS: &[&str] = &["random", "ascending", "descending", "bit-reversal"];
const LARGEST: i64 = (1 << 53) - 1;
const THOUSANDS: &str = "may be one number with a thousands separator, or several: remove the \
                         separator, or use one kind of separator throughout";

pub fn read(text: &str) -> Read<(Labels, String)> {
    if !has_digit(text) {
        let at =
            text::choice(text, PATTERNS).map_err(|cure| format!("{cure}, or list integers"))?;
        let patterns = [Labels::Random, Labels::Ascending, Labels::Descending, Labels::BitReversal];
        return Ok((patterns[at].clone(), PATTERNS[at].into()));
    }
    // Counting first spares a list that is far too long all the rest.
    if text.len() > 2 * MAX_NODES as usize && tokens(text).nth(MAX_NODES as usize + 64).is_some() {
        return Err(super::topology::TOO_MANY_NODES.into());
    }
    let paste = paste::read(text)?;
    paste.rows.iter().try_for_each(|row| refuse_quoted_commas(row))?;
    refuse_bracketed_cells(&paste.rows)?;
    let rows = rows(paste.rows);
    let all = rows.iter().flat_map(|row| tokens(row));
    let values = all.map(integer).collect::<Read<Vec<i64>>>()?;
    refuse_separators(&rows)?;
    refuse_tables(&rows, &values, &paste.header)?;
    match values.len() {
        0 => Err("list at least one integer".into()),
        count if count > MAX_NODES as usize => Err(super::topology::TOO_MANY_NODES.into()),
        _ => {
            let clean = joined(&values, ",");
            Ok((Labels::listed(values), clean))
        }
    }
}

/// Each line, and each inner list of a nested one, without brackets and R's `[1]`.
fn rows(lines: Vec<String>) -> Vec<String> {
    let numbered_by_r = lines.first().is_some_and(|line| {
        line.strip_prefix("[1] ").is_some_and(|rest| !rest.contains(['[', ',']))
    });
    let mut rows = Vec::new();
    for line in lines {
        let lists = line.split([']', ')']).skip((numbered_by_r && line.starts_with('[')).into());
        let bare = lists.map(|list| text::without_brackets(list).trim().to_string());
        rows.extend(bare.filter(|row| tokens(row).next().is_some()));
    }
    rows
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

/// Refuses commas and spaces that may lie within numbers. A wrong guess would run another ring
/// and pass it off as the user's.
fn refuse_separators(rows: &[String]) -> Read<()> {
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
    match suspect("\n", &decimal) {
        Some(cell) => Err(format!(
            "\"{cell}\" may have a decimal comma, or be two columns: give only the whole labels"
        )),
        None => Ok(()),
    }
}

/// Refuses rows of equal length that hold more than labels. A plain grid is read row by row.
fn refuse_tables(rows: &[String], values: &[i64], header: &str) -> Read<()> {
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
    let indexed = rows.len() == 2 && values[0] == 0 && counts(1, width) && !counts(1, width + 1);
    match width == 2 || named || numbered || indexed {
        true => Err(format!(
            "this is a table of {width} columns: paste only the labels, as one column or one row"
        )),
        false => Ok(()),
    }
}

fn integer(token: &str) -> Read<i64> {
    let written_out = without_exponent(token);
    let number = written_out.as_deref().unwrap_or(token);
    let whole = match number.split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|byte| byte == b'0') => {
            if zeros.len() == 3 && written_out.is_none() { number } else { whole }
        }
        _ => number,
    };
    let cure = match whole.parse::<i64>() {
        Ok(value) if (-LARGEST..=LARGEST).contains(&value) => return Ok(value),
        _ if text::is_integer(whole) => {
            "is out of range: labels lie within ±9,007,199,254,740,991 (2^53 − 1)"
        }
        _ if is_grouped(token, '.') => {
            "may have a thousands separator or a decimal point: write it without the dot"
        }
        _ if token.contains("e+") && written_out.is_none() => {
            "is in exponent form, which may have lost digits: write it out"
        }
        _ => "is not a whole number: remove or correct it",
    };
    Err(format!("\"{}\" {cure}", excerpt(token)))
}

/// `1.20e+01` as `12.0`, if it shows every digit, as NumPy's files do.
fn without_exponent(token: &str) -> Option<String> {
    let (mantissa, power) = token.split_once("e+")?;
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (moved, rest) = decimals.split_at_checked(power.parse().ok()?)?;
    Some(format!("{units}{moved}.{rest}"))
}
