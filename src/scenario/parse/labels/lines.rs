//! Sorts the lines of pasted labels into titles, a count and data.
//!
//! A title stands above the data, starts with a word, and cannot itself be read as labels.

use super::wrappers::{HEADERS, is_number, without_name, without_numpy_types, without_p};
use crate::scenario::parse::skipped::Skipped;
use crate::scenario::parse::text::{self, MISSING, integer, is_comment, stated_count, tokens};
use crate::text::has_digit;

const BULLETS: &[char] = &['-', '*', '•', '◦', '▪', '‣', '·', '●', '\u{f0b7}'];

/// Numbers in a line above the labels.
#[derive(Default)]
pub enum Above {
    #[default]
    Nothing,
    /// `n = 5`, with its line.
    Count(i64, String),
    /// Numbers that may be the first labels or part of a title, with their line.
    Numbers(Vec<i64>, String),
}

#[derive(Default)]
pub struct Paste {
    pub skipped: Skipped,
    pub above: Above,
    pub rows: Vec<String>,
    pub bullets: bool,
}

impl Paste {
    /// The last title, which may name columns.
    pub fn header(&self) -> &str {
        self.skipped.lines.last().map_or("", String::as_str)
    }

    /// Whether the last title says that labels follow.
    pub fn is_headed(&self) -> bool {
        is_header(self.header())
    }

    /// The data in a line that only titles have come before. A title is noted as skipped.
    fn first_row<'a>(&mut self, line: &'a str, is_last: bool) -> Option<&'a str> {
        if let Some(count) = stated_count(line).filter(|_| matches!(self.above, Above::Nothing)) {
            self.above = Above::Count(count, line.into());
            return None;
        }
        let data = without_name(line);
        let numbers = longest_list(data);
        let is_named_data = data != line && !numbers.is_empty() && !has_words(data);
        let opens_a_list =
            line.contains(['[', '(', '{']) || line.ends_with(',') || numbers.len() > 1;
        let is_cell = self.is_headed() && !is_header(line);
        let is_data = if is_named_data { opens_a_list } else { !may_be_title(line) };
        if is_last || is_cell || is_data {
            return Some(data);
        }
        // `Labels: 5` and `Use 3, 1 and then` may hold the first labels.
        if is_named_data || numbers.len() > 1 {
            match &mut self.above {
                Above::Numbers(earlier, _) => earlier.extend(numbers),
                above => *above = Above::Numbers(numbers, line.into()),
            }
        }
        self.skipped.lines.push(line.into());
        None
    }
}

pub fn read(text: &str) -> Paste {
    let content = || {
        let lines = text.lines().filter(|line| !is_comment(line)).map(text::uncommented);
        lines.filter(|line| !text::is_rule(line))
    };
    let marked = content().filter(|line| without_bullet(line).is_some()).count();
    let from_first_mark = content().skip_while(|line| without_bullet(line).is_none()).count();
    let bullets = marked > 1 && marked == from_first_mark;
    let mut paste = Paste { bullets, skipped: Skipped::in_text(text), ..Paste::default() };
    let mut lines = content().peekable();
    while let Some(line) = lines.next() {
        let line = without_bullet(line).filter(|_| bullets).unwrap_or(line);
        let line = &without_numpy_types(line)[..];
        let is_after_count = matches!(&paste.rows[..], [first] if text::is_integer(first));
        let row = if is_numbered(line) {
            Some(line)
        } else if is_after_count && is_list(without_name(line)) {
            Some(without_name(line))
        } else if paste.rows.is_empty() {
            paste.first_row(line, lines.peek().is_none())
        } else {
            Some(line)
        };
        paste.rows.extend(row.map(String::from));
    }
    // A row of names, `P1 P2 P3`, above a row of labels.
    if let [names, labels] = &paste.rows[..]
        && tokens(names).all(|name| without_p(name) != name)
        && !labels.contains('p')
        && tokens(names).count() == tokens(labels).count()
        && is_list(labels)
    {
        paste.skipped.lines.push(paste.rows.remove(0));
    }
    paste
}

fn is_header(line: &str) -> bool {
    HEADERS.contains(&line.trim_matches(['"', ',', ';', ':']))
}

/// A missing value, or a letter among numbers, is data with a mistake in it.
fn may_be_title(line: &str) -> bool {
    let bare = without_p(&text::without_brackets(line));
    let first = tokens(&bare).next().unwrap_or("");
    let is_stray_letter =
        first.len() == 1 && tokens(&bare).skip(1).all(is_number) && is_list(&bare);
    let opens_a_list = line.contains('[') && line.ends_with(',');
    let is_missing = MISSING.contains(&first) || first.starts_with('#');
    text::starts_with_word(&bare) && !is_missing && !is_stray_letter && !opens_a_list
}

/// A line such as `P1: 30`, `node 2 = 30` or `a) 30`.
fn is_numbered(line: &str) -> bool {
    let Some((name, label)) = line.split_once([':', '=', ')']) else { return false };
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || " _[]".contains(c));
    let is_letter = name.len() == 1 && line[1..].starts_with(')');
    (is_letter || has_digit(name) && ["p", "n", "node", "process", "processor"].contains(&word))
        && has_digit(label)
}

fn has_words(data: &str) -> bool {
    without_p(data).replace(" and ", " ").contains(char::is_alphabetic)
}

fn is_list(data: &str) -> bool {
    longest_list(data).len() > 1
}

/// The longest run of integers with nothing but separators between them.
fn longest_list(line: &str) -> Vec<i64> {
    let bare = without_p(&text::without_brackets(line)).replace("->", " ").replace('→', " ");
    let words = tokens(&bare).filter(|&word| word != "and");
    let numbers: Vec<Option<i64>> = words.map(|word| integer(word).ok()).collect();
    let longest = numbers.split(Option::is_none).max_by_key(|run| run.len());
    longest.unwrap_or_default().iter().flatten().copied().collect()
}

fn without_bullet(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(BULLETS)?;
    (rest.starts_with([' ', '\t']) || !line.starts_with('-')).then(|| rest.trim_start())
}
