//! Tells a network's titles from its data.
//!
//! A title stands above the data and starts with a word. A line that names nodes of the rows below
//! is data. Any other line that could be one more row has two readings.

use super::rows::{BRACKETS, is_link};
use crate::scenario::parse::skipped::MAX_TITLES;
use crate::scenario::parse::text::{self, MISSING};
use std::collections::HashMap;

pub enum Kind<'a> {
    Data,
    Title,
    /// A title, unless the network can be read with `data` too.
    Either {
        data: &'a str,
        is_mixed: bool,
    },
}

/// The first lines of a network, beside those below them.
pub struct Top<'a> {
    lines: &'a [&'a str],
    /// The last row, which shows what data looks like.
    sample: &'a str,
    /// For each word of the first lines, the last row that has it.
    last_row: HashMap<&'a str, usize>,
}

pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn has_link(line: &str) -> bool {
    line.contains('-') && text::items(line).iter().any(|item| is_link(item))
}

/// The strongest sign that stands between a line's words, or a space.
pub fn signs(line: &str) -> char {
    let line = line.trim_end_matches([',', ';', '\t', ':']);
    if has_link(line) {
        return '-';
    }
    [':', ';', ',', '\t'].into_iter().find(|&sign| line.contains(sign)).unwrap_or(' ')
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word != "inf"
}

impl<'a> Top<'a> {
    pub fn new(lines: &'a [&'a str]) -> Self {
        let sample = lines.iter().rev().find(|line| words(line).nth(1).is_some()).or(lines.last());
        let sample = sample.copied().unwrap_or("");
        let top =
            lines.iter().take(MAX_TITLES).take_while(|line| !line.starts_with(char::is_numeric));
        let mut last_row =
            HashMap::from_iter(top.flat_map(|line| words(line)).map(|word| (word, 0)));
        let sign = signs(sample);
        for (at, line) in lines.iter().enumerate().filter(|_| lines.len() > 1) {
            // A second title is no row.
            if last_row.is_empty() || at < MAX_TITLES && sign != ' ' && signs(line) == ' ' {
                continue;
            }
            for word in words(line) {
                last_row.entry(word).and_modify(|last| *last = at);
            }
        }
        Self { lines, sample, last_row }
    }

    /// `at` is a line that only titles have come before.
    pub fn judge(&self, at: usize) -> Kind<'a> {
        let line = self.lines[at];
        if at + 1 == self.lines.len() || !text::starts_with_word(line) || line.starts_with(BRACKETS)
        {
            return Kind::Data;
        }
        let is_node = |word: &&str| self.last_row.get(word).is_some_and(|&last| last > at);
        let width = words(line).count();
        let is_like_a_row = signs(line) == signs(self.sample);
        let is_as_wide = width == words(self.sample).count();
        if !words(self.sample).any(is_name) {
            let is_mixed = is_like_a_row
                && is_as_wide
                && width == 2
                && words(line).any(|word| !is_name(word) && is_node(&word));
            return above_numbers(line, is_as_wide, is_mixed);
        }
        let names = words(line).filter(|word| is_name(word));
        let nodes = names.clone().filter(is_node).count();
        let has_link_sign = ['-', ':'].contains(&signs(line));
        if nodes > 0 && (2 * nodes >= names.count() || has_link_sign && is_like_a_row)
            || has_link(line) && is_like_a_row && is_as_wide
        {
            Kind::Data
        } else if nodes == 0 && signs(line) == ' ' && width > words(self.sample).count() + 1 {
            Kind::Title
        } else if is_like_a_row || width == 1 && !line.ends_with(':') || signs(self.sample) == ' ' {
            Kind::Either { data: line, is_mixed: false }
        } else {
            Kind::Title
        }
    }
}

/// A line that starts with a word, where the nodes are numbers.
fn above_numbers(line: &str, is_as_wide: bool, is_mixed: bool) -> Kind<'_> {
    let first = text::tokens(line).next().unwrap_or("");
    let has_numbers = words(line).any(|word| !is_name(word));
    // A missing value, or a letter among numbers, is data with a mistake in it.
    let is_stray_letter = has_numbers && words(line).all(|word| !is_name(word) || word.len() == 1);
    if first.starts_with('#') || MISSING.contains(&first) || first == "inf" || is_stray_letter {
        return Kind::Data;
    }
    let tail = line.rsplit(char::is_alphabetic).next().unwrap_or("");
    let tail = tail.split_once([' ', '\t', ':', ',']).map_or("", |(_, tail)| tail.trim());
    let is_date = tail.contains(['/', ':']) || words(tail).any(|word| word.len() == 4);
    if words(tail).count() > 1 && !is_date {
        Kind::Either { data: tail, is_mixed: false }
    } else if is_as_wide {
        // It may name the columns of a matrix.
        Kind::Either { data: line, is_mixed }
    } else {
        Kind::Title
    }
}
