//! Splits the lines of a typed or pasted network into rows of words.

use crate::scenario::parse::text::tokens;
use std::collections::HashSet;

pub const BRACKETS: &[char] = &['(', ')', '[', ']', '{', '}'];
/// Stands for a link's attributes in the text of a row.
pub const ATTRIBUTES: char = '\u{1}';

pub type Row<'a> = Vec<&'a str>;

/// Whether a word has a dash between names, and not in a number such as `-5` or `1e-3`.
pub fn is_link(item: &str) -> bool {
    item.trim_start_matches('-').contains('-') && item.parse::<f64>().is_err()
}

/// The data, with one row on each line and a space around every colon.
pub struct Body {
    text: String,
    /// The first row was a line of its own, so it may hold counts.
    pub may_have_header: bool,
    /// Neighbour lists give a weight with each neighbour: `0: 1(7), 2(3)`.
    pub weighted_lists: bool,
    /// Each row was in brackets of its own.
    pub in_tuples: bool,
    /// One of those was empty.
    pub has_empty_tuple: bool,
    /// The text had arrows, which often lead from a node to all its neighbours.
    pub arrows: bool,
}

impl Body {
    pub fn new(lines: &[String], arrows: bool) -> Self {
        let joined =
            tightened(&with_whole_names(lines).replace(['"', '\''], " ").replace('=', ":"));
        let several = lines.len() > 1;
        let in_tuples = joined.lines().any(|line| line.trim_start().starts_with(BRACKETS))
            && joined.matches([')', ']', '}']).count() > 1
            && !joined.split(BRACKETS).flat_map(tokens).any(is_link);
        let mut text = String::with_capacity(joined.len());
        if in_tuples {
            split_tuples(&joined, &mut text);
        } else {
            for line in joined.replace(BRACKETS, " ").lines() {
                for part in pieces(line, ';', several).flat_map(|part| pieces(part, ',', several)) {
                    text.extend([part, "\n"]);
                }
            }
        }
        let weighted = |line: &str| {
            let after = line.split_once(':').map_or("", |parts| parts.1);
            after.matches('(').count() > 1
                || after.split_once('(').is_some_and(|parts| tokens(parts.0).count() == 1)
        };
        Self {
            text: text.replace(':', " : ").replace(ATTRIBUTES, &format!(" {ATTRIBUTES} ")),
            may_have_header: several && !lines[0].contains(BRACKETS),
            in_tuples,
            has_empty_tuple: in_tuples && joined.contains("[]"),
            arrows,
            weighted_lists: !in_tuples && joined.lines().any(weighted),
        }
    }

    pub fn rows(&self) -> Vec<Row<'_>> {
        let rows = self.text.lines().map(|line| tokens(line).collect::<Row>());
        let mut rows: Vec<Row> = rows.filter(|row| !row.is_empty()).collect();
        if rows.iter().any(|row| row.get(1).is_some_and(is_attributes)) {
            rows = from_multiline_lists(&rows);
        }
        rows.iter_mut().for_each(|row| row.retain(|word| !is_attributes(word)));
        rows.retain(|row| !row.is_empty());
        rows
    }
}

/// The lines as one text. In `New York,Boston` and `"New York" Boston` a name has a space in it,
/// which becomes `_`. In `a b, b c` it has none: there, no cell comes twice.
fn with_whole_names(lines: &[String]) -> String {
    let whole = |name: &str| name.trim().replace(' ', "_");
    let has_words = |cell: &str| cell.starts_with(char::is_alphabetic) && cell.contains(' ');
    for separator in ['\t', ';', ',', '-'] {
        let is_pair = |line: &String| {
            let cells = Vec::from_iter(line.split(separator).map(str::trim).take(4));
            let is_name = |cell: &&str| {
                cell.starts_with(char::is_alphabetic) && !cell.contains([':', ',', ';', '-'])
            };
            let is_weight = |cell: &&str| cell.parse::<f64>().is_ok();
            (2..=3).contains(&cells.len())
                && cells[..2].iter().all(is_name)
                && cells[2..].iter().all(is_weight)
        };
        if lines.iter().all(is_pair) {
            let cells =
                || lines.iter().flat_map(|line| line.split(separator).take(2).map(str::trim));
            let has_weight = |cell: &str| {
                cell.ends_with(')')
                    || tokens(cell).last().is_some_and(|it| it.parse::<f64>().is_ok())
            };
            let mut seen = HashSet::new();
            if cells().any(has_words)
                && !cells().any(has_weight)
                && cells().any(|cell| !seen.insert(cell))
            {
                let line =
                    |line: &String| Vec::from_iter(line.split(separator).map(whole)).join(" ");
                return Vec::from_iter(lines.iter().map(line)).join("\n");
            }
        }
    }
    let text = lines.join("\n");
    let quote = if text.contains('"') { '"' } else { '\'' };
    let part = |(at, part): (usize, &str)| {
        let is_name =
            at % 2 == 1 && has_words(part) && part.chars().all(|c| c.is_alphanumeric() || c == ' ');
        if is_name { whole(part) } else { part.into() }
    };
    Vec::from_iter(text.split(quote).enumerate().map(part)).join(" ")
}

fn is_attributes(word: &&str) -> bool {
    word.starts_with(ATTRIBUTES)
}

/// networkx's multiline lists have `node degree`, then `neighbour {attributes}` for each link.
fn from_multiline_lists<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let mut nodes = Vec::new();
    let mut links = Vec::new();
    for row in rows {
        match nodes.last() {
            Some(&node) if row.get(1).is_some_and(is_attributes) => {
                links.push([&[node], &row[..]].concat())
            }
            _ => nodes.push(row[0]),
        }
    }
    let linked: HashSet<_> = links.iter().flat_map(|link: &Row| [link[0], link[1]]).collect();
    links.extend(nodes.into_iter().filter(|node| !linked.contains(node)).map(|node| vec![node]));
    links
}

/// Removes the spaces around each dash, unless it is the sign of a number, as in `0 1 -5`.
fn tightened(text: &str) -> String {
    let mut tight = String::with_capacity(text.len());
    let mut parts = text.split('-');
    tight += parts.next().unwrap_or("");
    for part in parts {
        if part.starts_with(|c: char| !c.is_ascii_digit()) {
            tight.truncate(tight.trim_end_matches([' ', '\t']).len());
        }
        tight.extend(["-", part.trim_start_matches([' ', '\t'])]);
    }
    tight
}

/// Splits a line at `separator` if that stands between rows, and not between one row's words.
fn pieces(line: &str, separator: char, several: bool) -> impl Iterator<Item = &str> {
    let mut parts = line.split(separator).filter(|part| !part.trim().is_empty());
    let is_row = |part: &str| is_link(part.trim()) || tokens(part).nth(1).is_some();
    let is_list =
        line.split_once(':').is_some_and(|parts| !is_link(parts.0) && tokens(parts.0).count() == 1);
    let split = match () {
        _ if is_list => parts.all(|part| part.contains(':')),
        _ if several => parts.all(is_row),
        _ => separator == ';' || parts.any(is_row),
    };
    line.split(move |c| split && c == separator)
}

/// Puts each innermost pair of brackets on a line, with a weight that follows it.
fn split_tuples(text: &str, rows: &mut String) {
    let mut depth = 0usize;
    for c in text.chars() {
        let opens = "([{".contains(c);
        let closes = ")]}".contains(c);
        depth = (depth + usize::from(opens)).saturating_sub(closes.into());
        rows.push(match c {
            _ if opens => '\n',
            _ if closes || (c == '\n' && depth > 0) => ' ',
            _ => c,
        });
    }
}
