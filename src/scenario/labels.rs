//! Labels, as typed or as pasted from a spreadsheet, a text file or a program's output.

use super::MAX_NODES;
use super::text::{self, Read, is_grouped, tokens};
use crate::engine::Labels;
use crate::words::{excerpt, joined};

const PATTERNS: &[&str] = &["random", "ascending", "descending", "bit-reversal"];
const LARGEST: i64 = (1 << 53) - 1;

pub fn read(text: &str) -> Read<(Labels, String)> {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        let at =
            text::choice(text, PATTERNS).map_err(|cure| format!("{cure}, or list integers"))?;
        let patterns = [Labels::Random, Labels::Ascending, Labels::Descending, Labels::BitReversal];
        return Ok((patterns[at].clone(), PATTERNS[at].into()));
    }
    let rows = rows(text);
    refuse_ambiguity(&rows)?;
    let all = rows.iter().flat_map(|row| tokens(row));
    let values = all.take(MAX_NODES as usize + 1).map(integer).collect::<Read<Vec<i64>>>()?;
    match values.len() {
        0 => Err("list at least one integer".into()),
        count if count > MAX_NODES as usize => Err(super::network::TOO_MANY_NODES.into()),
        _ => {
            let clean = joined(&values, ",");
            Ok((Labels::listed(values), clean))
        }
    }
}

/// The lines that hold labels, without titles, comments and a program's trimmings.
fn rows(text: &str) -> Vec<String> {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(['#', '%']));
    let mut lines: Vec<&str> = lines.filter(|line| tokens(line).next().is_some()).collect();
    let titles = lines.iter().take(lines.len().max(1) - 1).take_while(|l| is_title(l)).count();
    lines.drain(..titles);
    let numbered_by_r = lines.first().is_some_and(|line| {
        line.strip_prefix("[1] ").is_some_and(|rest| !rest.contains(['[', ',']))
    });
    let trim = |(at, mut line): (usize, &str)| {
        if numbered_by_r {
            line = line.split_once(']').map_or(line, |parts| parts.1);
        }
        if at == 0 {
            line = without_name(line);
        }
        text::without_brackets(line.split("dtype").next().unwrap_or(line)).trim().to_string()
    };
    lines.into_iter().enumerate().map(trim).filter(|row| !row.is_empty()).collect()
}

fn is_title(line: &str) -> bool {
    let bare = text::without_brackets(line);
    let first = tokens(&bare).next().unwrap_or("");
    let missing_value = ["nan", "null", "none", "undefined", "inf", "n/a", "na"].contains(&first);
    let named_list = without_name(line) != line && {
        let rest = text::without_brackets(without_name(line));
        tokens(&rest).count() > 1 && tokens(&rest).all(|token| integer(token).is_ok())
    };
    let wordy = tokens(&bare).filter(|token| integer(token).is_err()).count() * 2;
    first.starts_with(|c: char| c.is_alphabetic() || "/=*".contains(c))
        && wordy >= tokens(&bare).count()
        && !missing_value
        && !named_list
}

/// Drops a leading `labels:`, `ring =`, `array(` or header cell.
fn without_name(line: &str) -> &str {
    let name_ends = line.find(|c: char| c.is_ascii_digit() || c == '-').unwrap_or(line.len());
    let name = &line[..name_ends];
    let known = ["label", "labels", "id", "ids", "uid", "ring", "node", "nodes", "value", "values"];
    let bare = text::without_brackets(name);
    let is_name = name.contains([':', '=', '(', '[', '\t'])
        || (name.ends_with([' ', ',', ';']) && tokens(&bare).any(|word| known.contains(&word)));
    match line.find([':', '=']) {
        Some(at) if line.starts_with(char::is_alphabetic) && at > name_ends => &line[at + 1..],
        _ if is_name && !name.contains("nan") && !name.contains("null") => &line[name_ends..],
        _ => line,
    }
}

/// A wrong guess here would run another ring and pass it off as the user's.
fn refuse_ambiguity(rows: &[String]) -> Read<()> {
    const THOUSANDS: &str = "may be one number with a thousands separator, or several: remove \
                             the separator, or use one kind of separator throughout";
    let cells = || {
        let cells = rows.iter().flat_map(|row| row.split(['\t', ';']).flat_map(|c| c.split(", ")));
        cells.map(str::trim).filter(|cell| !cell.is_empty())
    };
    let grouped = |cell: &&str| is_grouped(cell, ',') || is_grouped(cell, ' ');
    let single = |cell: &str| tokens(cell).nth(1).is_none();
    if cells().nth(1).is_some()
        && let Some(cell) = cells().find(grouped)
        && cells().all(|cell| grouped(&cell) || single(cell))
    {
        return Err(format!("\"{}\" {THOUSANDS}", excerpt(cell)));
    }
    let all = || rows.iter().flat_map(|row| tokens(row));
    let padded = |token: &&str| token.len() == 3 && token.starts_with('0') && !token.contains('.');
    if let Some(token) = all().skip(1).find(padded)
        && all().any(|token| token.len() < 3)
    {
        return Err(format!("\"{token}\" with the number before it {THOUSANDS}"));
    }
    let pair = |text: &str| tokens(text).count() == 2 && !text.ends_with([',', ';']);
    if rows.len() > 1 && rows.iter().all(|row| pair(row)) {
        return Err("each row has two numbers (two columns, or a decimal comma): paste only the \
                    column of whole labels"
            .into());
    }
    if cells().nth(1).is_some() && cells().all(|cell| pair(cell) && cell.contains(',')) {
        return Err("these look like numbers with decimal commas: labels are whole numbers".into());
    }
    Ok(())
}

fn integer(token: &str) -> Read<i64> {
    let whole = match token.split_once('.') {
        Some((whole, zeros)) if zeros.len() != 3 && zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => token,
    };
    let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    let cure = match whole.parse::<i64>() {
        Ok(value) if (-LARGEST..=LARGEST).contains(&value) => return Ok(value),
        _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            "is out of range: labels lie within ±9,007,199,254,740,991 (2^53 − 1)"
        }
        _ if is_grouped(token, '.') => {
            "may have a thousands separator or a decimal point: write it without the dot"
        }
        _ if token.contains("e+") => {
            "is in exponent form, which may have lost digits: write it out"
        }
        _ => "is not a whole number: remove or correct it",
    };
    Err(format!("\"{}\" {cure}", excerpt(token)))
}
