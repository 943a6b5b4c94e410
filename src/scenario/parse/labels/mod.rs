//! Labels, as typed or as pasted from a spreadsheet, a text file or a program's output.
//!
//! No number is dropped or invented. Text that has two plausible readings is refused with both.

mod lines;
mod numbered;
mod separators;
mod tables;
mod wrappers;

use super::refusal::{Parsed, Refusal, TOO_MANY_NODES};
use super::skipped::Skipped;
use super::text::{self, Read, integer, tokens};
use crate::Reading;
use crate::engine::Labels;
use crate::scenario::MAX_NODES;
use crate::text::{counted, excerpt, has_digit, joined, listed};
use lines::{Above, Paste};

const PATTERNS: &[&str] = &["random", "ascending", "descending", "bit-reversal"];
const ARROWS: &[&str] = &["<->", "-->", "->", "=>", "→", "↔", "⇒", "⟶"];

pub fn read(text: &str) -> Parsed<(Labels, Skipped)> {
    if !has_digit(text) {
        let at =
            text::choice(text, PATTERNS).map_err(|cure| format!("{cure}, or list integers"))?;
        let patterns = [Labels::Random, Labels::Ascending, Labels::Descending, Labels::BitReversal];
        return Ok((patterns[at].clone(), Skipped::default()));
    }
    // Counting first refuses a list that is far too long without reading it.
    if text.len() > 2 * MAX_NODES as usize && tokens(text).nth(MAX_NODES as usize + 64).is_some() {
        return Err(TOO_MANY_NODES.into());
    }
    let (values, skipped) = match tables::with_header(text)? {
        Some(read) => read,
        None => {
            let paste = lines::read(text);
            (list(&paste)?, paste.skipped)
        }
    };
    match values.len() {
        0 => Err("list at least one integer".into()),
        count if count > MAX_NODES as usize => Err(TOO_MANY_NODES.into()),
        _ => Ok((Labels::listed(values), skipped)),
    }
}

/// What was made of `raw`, which has been read as `values`, in a sentence or two.
pub fn understood(values: &[i64], mut skipped: Skipped, raw: &str) -> String {
    skipped.restore_case(raw);
    format!("Read {}.{}", described(values), skipped.sentence())
}

/// Such as "3 labels (7, 8 and 9)".
fn described(values: &[i64]) -> String {
    let count = counted(values.len() as u64, "label");
    format!("{count} ({})", listed(values.iter().map(i64::to_string)))
}

fn reading(values: &[i64], how: &str) -> Reading {
    Reading { description: format!("{}, {how}", described(values)), value: joined(values, ",") }
}

fn integers(rows: &[String]) -> Read<Vec<i64>> {
    rows.iter().flat_map(|row| tokens(row)).map(integer).collect()
}

fn list(paste: &Paste) -> Parsed<Vec<i64>> {
    let values = match numbered::read(&paste.rows)? {
        Some(values) => values,
        None => unnumbered(paste)?,
    };
    match &paste.above {
        Above::Nothing => Ok(values),
        Above::Count(count, _) if *count == values.len() as i64 => Ok(values),
        Above::Count(_, line) if values.is_empty() => {
            Err(format!("\"{}\" is a count: list the labels below it", excerpt(line)).into())
        }
        _ if values.is_empty() => Ok(values),
        Above::Count(count, line) => {
            let doubt = format!("\"{}\" does not count the labels below it", excerpt(line));
            Err(with_or_without(&doubt, &[*count], &values))
        }
        Above::Numbers(numbers, line) => {
            let doubt = format!("\"{}\" may be a title or the first entry", excerpt(line));
            Err(with_or_without(&doubt, numbers, &values))
        }
    }
}

fn with_or_without(doubt: &str, first: &[i64], rest: &[i64]) -> Refusal {
    let without = reading(rest, "without the first line");
    Refusal::ambiguous(doubt, vec![without, reading(&[first, rest].concat(), "with it")])
}

fn unnumbered(paste: &Paste) -> Parsed<Vec<i64>> {
    let mut lines: Vec<String> = paste.rows.iter().map(|row| wrappers::without_p(row)).collect();
    let arrows = lines.iter().any(|line| ARROWS.iter().any(|arrow| line.contains(arrow)));
    for line in lines.iter_mut().filter(|line| line.contains(['>', '&', 'a']) || !line.is_ascii()) {
        for word in ARROWS.iter().chain(&[" and ", " & "]) {
            *line = line.replace(word, " ");
        }
    }
    separators::refuse_in_cells(&lines)?;
    let bracketed = lines.iter().any(|line| line.contains(['[', '(', '{']));
    let rows = rows(&lines);
    let mut values = integers(&rows)?;

    let widths: Vec<usize> = rows.iter().map(|row| tokens(row).count()).collect();
    let column = widths.iter().all(|&width| width == 1);
    let wrapped = lines.first().is_some_and(|line| line.ends_with(',') && !line.ends_with(",,"));
    // A first line that holds one number and nothing else may be a count.
    let lone_first = widths.len() > 1
        && matches!(paste.above, Above::Nothing)
        && text::is_integer(lines[0].trim_matches(['"', ';', ',', '\t', ' ']))
        && (!wrapped || values[0] == values.len() as i64 - 1);
    let counts = |count: usize| lone_first && values[0] == count as i64;
    if widths.len() > 2 && widths[1] > 1 && counts(widths[1]) {
        return Err("the count on the first line fits the second line, but more lines follow. \
                    Give just the labels; if this is a network, give it as topology"
            .into());
    }
    if !column && lone_first && (counts(widths.len() - 1) || widths.len() > 2) {
        tables::refuse_columns(&rows[1..], &values[1..], paste.header(), counts(rows.len() - 1))?;
    }
    separators::refuse_in_numbers(&rows)?;
    tables::refuse_columns(&rows, &values, paste.header(), false)?;

    if counts(values.len().saturating_sub(1)) {
        if (!column || bracketed) && !wrapped {
            return Ok(values.split_off(1));
        }
        if !paste.is_headed() && !paste.bullets && !is_one_to_n(&values) {
            let doubt = format!("the first number, {}, may count the rest", values[0]);
            return Err(with_or_without(&doubt, &values[..1], &values[1..]));
        }
    } else if lone_first && !column {
        let doubt = format!("{} stands alone like a count, but does not fit the rest", values[0]);
        return Err(with_or_without(&doubt, &values[..1], &values[1..]));
    }
    // `5 1`, above five labels: a count and something more, such as the node that starts.
    if let [short @ (2 | 3), long] = widths[..]
        && short < long
        && values[0] == long as i64
        && !wrapped
    {
        let doubt = "the first line may count the labels below it";
        return Err(with_or_without(doubt, &values[..short], &values[short..]));
    }
    if let [row] = &paste.rows[..]
        && let Some(before) = separators::blank_cell(row)
    {
        let doubt = format!("there is a blank cell after label {before}, so one may be missing");
        let whole = reading(&values, "without the blank");
        return Err(Refusal::ambiguous(
            &doubt,
            vec![whole, reading(&values[..before], "up to the blank")],
        ));
    }
    // `3 -> 1 -> 4 -> 3` returns to its first node.
    if arrows && values.len() > 2 && values.first() == values.last() {
        values.pop();
    }
    Ok(values)
}

fn is_one_to_n(values: &[i64]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(1..=values.len() as i64)
}

/// Each line, and each inner list of a nested one, without brackets and R's `[1]`.
fn rows(lines: &[String]) -> Vec<String> {
    let numbered_by_r = lines.first().is_some_and(|line| {
        line.strip_prefix("[1] ").is_some_and(|rest| !rest.contains(['[', ',']))
    });
    let mut rows = Vec::new();
    for line in lines {
        let lists =
            line.split([']', ')', '}']).skip((numbered_by_r && line.starts_with('[')).into());
        let bare = lists.map(|list| text::without_brackets(list).trim().to_string());
        rows.extend(bare.filter(|row| tokens(row).next().is_some()));
    }
    rows
}
