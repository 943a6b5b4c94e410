//! Splits typed or pasted text into rows of words, without its titles, comments and brackets.

use crate::scenario::parse::text::{self, is_comment, stated_count, tokens, uncommented};
use crate::text::has_digit;

/// Words that may stand before the nodes.
const NODE_WORDS: &[&str] = &["nodes", "vertices", "v", "ids", "uids", "labels", "processes"];
/// Words that may stand before the links.
const LINK_WORDS: &[&str] = &[
    "edges",
    "edge",
    "links",
    "link",
    "e",
    "m",
    "graph",
    "network",
    "topology",
    "g",
    "adj",
    "adjacency",
    "matrix",
    "list",
    "the",
    "are",
    "edgeview",
    "edgedataview",
    "outedgeview",
    "np",
    "array",
    "from",
    "to",
    "source",
    "target",
    "weight",
    "neighbours",
    "neighbors",
];
/// Words that may stand before a node's number.
const NODE_NOUNS: &[&str] = &["node ", "vertex ", "process "];
const ARROWS: &[&str] = &["<-->", "<->", "-->", "->", "=>", "--", "→", "↔"];
const BRACKETS: &[char] = &['(', ')', '[', ']', '{', '}'];

pub type Row<'a> = Vec<&'a str>;

pub struct Lines {
    pub data: Vec<String>,
    /// A first line that may be a title, and the data in it if it is not.
    pub doubtful_title: Option<(String, String)>,
}

/// The lines that hold data. A line of nodes, `Nodes: 4 7 9`, gets their count above it.
pub fn lines(text: &str) -> Lines {
    let all = text.lines().filter(|line| !is_comment(line)).map(uncommented);
    let all: Vec<_> = all.filter(|line| !line.chars().all(|c| "-=_*".contains(c))).collect();
    let sample = all.iter().rev().find(|line| words(line).next().is_some()).unwrap_or(&"");
    let sample = plain_line(sample);
    let lettered = words(without_lead(&sample)).next().is_some_and(is_name);
    let mut lines = Lines { data: Vec::new(), doubtful_title: None };
    for (at, &whole) in all.iter().enumerate() {
        let line = plain_line(whole);
        let data = without_lead(&line);
        let lead = &line[..line.len() - data.len()];
        if let Some(count) = stated_count(whole).filter(|_| lines.data.is_empty()) {
            lines.data.push(count.to_string());
            continue;
        }
        if words(lead).any(|word| NODE_WORDS.contains(&word)) && lines.data.is_empty() {
            let count = words(data).count();
            lines.data.extend((count > 1 && !has_link(data)).then(|| count.to_string()));
        }
        let numbered_title =
            !lead.is_empty() && !lead.contains([':', '=']) && text::is_integer(data);
        let only_words = words(&line).next().is_some() && words(data).next().is_none();
        if (only_words && !data.contains(BRACKETS)) || numbered_title {
            continue;
        }
        // Titles are few, and each is compared with the whole text.
        if lines.data.is_empty() && at + 1 < all.len() && at < 20 && words(data).any(is_name) {
            let recurs =
                |word| all[at + 1..].iter().any(|line| words(line).any(|other| other == word));
            let names = || words(data).filter(|word| is_name(word));
            let short = words(without_lead(&sample)).all(|word| word.len() < 3 || !is_name(word));
            let unlike = !lettered || (short && names().any(|word| word.len() > 2));
            if unlike && (lettered || names().any(|word| word.len() > 1) || words(data).count() < 4)
            {
                let links = text::items(data).into_iter().filter(|item| is_numeric_link(item));
                let links = links.collect::<Vec<_>>().join(",");
                let numbers: Vec<_> = words(data).skip_while(|word| is_name(word)).collect();
                let pair = numbers.len() > 1
                    && !data.contains(['-', ':', '/'])
                    && !numbers.iter().any(|word| is_name(word));
                let data = if pair { numbers.join(" ") } else { links };
                lines.doubtful_title =
                    (!data.is_empty()).then(|| (whole.into(), data)).or(lines.doubtful_title);
                continue;
            }
            if lettered && !names().take(8).any(recurs) && !has_link(data) {
                if !has_link(&sample) && lines.doubtful_title.is_none() {
                    lines.doubtful_title = Some((whole.into(), data.into()));
                }
                continue;
            }
        }
        lines.data.push(data.into());
    }
    without_markers(&mut lines.data);
    lines
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A word such as `a` or `alice`, but not a number or one with a letter before it, like `P3`.
fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word != "inf" && !has_digit(word)
}

pub fn is_link(item: &str) -> bool {
    item.trim_start_matches('-').contains('-') && item.parse::<f64>().is_err()
}

fn has_link(line: &str) -> bool {
    text::items(line).iter().any(|item| is_link(item))
}

/// `0-2`, but not the date `2024-01-05`.
fn is_numeric_link(item: &str) -> bool {
    let is_date = item.split('-').count() == 3 && item.split('-').any(|part| part.len() == 4);
    is_link(item) && item.split('-').all(text::is_integer) && !is_date
}

/// A line with dashes for its arrows, and a number for each of networkx's `{'weight': 7}`.
fn plain_line(line: &str) -> String {
    let mut line = line.split("dtype").next().unwrap_or(line).to_string();
    if line.contains(['>', '→', '↔']) || line.contains("--") {
        line = ARROWS.iter().fold(line, |line, arrow| line.replace(arrow, " - "));
    }
    for noun in NODE_NOUNS {
        if line
            .split(noun)
            .nth(1)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            line = line.replace(noun, "");
        }
    }
    let mut parts = line.split('{');
    let mut plain = String::from(parts.next().unwrap_or(""));
    for part in parts {
        match part.split_once('}') {
            Some((inner, rest))
                if inner.is_empty() || inner.starts_with(['\'', '"']) && inner.contains(':') =>
            {
                let weight = inner.split(',').find_map(|entry| {
                    let (key, value) = entry.split_once(':')?;
                    (key.trim_matches(['\'', '"', ' ']) == "weight").then_some(value)
                });
                plain += &format!(" {ATTRIBUTES} {} {rest}", weight.unwrap_or(""));
            }
            _ => plain += &format!("{{{part}"),
        }
    }
    ["weight=", "weight:", "weight ="].iter().fold(plain, |line, word| line.replace(word, ":"))
}

/// Stands for a link's attributes in the text of a row.
const ATTRIBUTES: char = '\u{1}';

/// Drops a leading `Edges`, `E =`, `my_links =` or `np.array`.
fn without_lead(line: &str) -> &str {
    let known = |word: &str| LINK_WORDS.contains(&word) || NODE_WORDS.contains(&word);
    let mut rest = line;
    if let Some((name, value)) = line.split_once([':', '=']) {
        let is_assignment =
            line[name.len()..].starts_with('=') && !name.contains('-') && !name.contains(BRACKETS);
        let is_caption = words(name).all(known) && words(name).any(|word| word.len() > 1);
        if name.starts_with(char::is_alphabetic) && (is_assignment || is_caption) {
            rest = value.trim_start();
        }
    }
    loop {
        let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
        let after = rest[word.len()..].trim_start_matches([' ', '\t', '.', ',', ';', ':']);
        if word.len() < 2 || !known(word) || after.starts_with('-') {
            return rest;
        }
        rest = after;
    }
}

/// Drops bullets, or the `1)` and `1.` of a numbered list, if every line has one.
fn without_markers(lines: &mut [String]) {
    let marker = |line: &str| {
        let first = line.split([' ', '\t']).next().filter(|first| first.len() < line.len())?;
        let is_number = first.strip_suffix([')', '.']).is_some_and(text::is_integer);
        let is_float = first.ends_with('.') && line.ends_with('.');
        (is_number && !is_float || ["-", "*", "•"].contains(&first)).then_some(first.len())
    };
    if lines.len() > 1 && lines.iter().all(|line| marker(line).is_some()) {
        lines.iter_mut().for_each(|line| drop(line.drain(..marker(line).unwrap_or(0))));
    }
}

/// The data, with one row on each line and a space around every colon.
pub struct Body {
    text: String,
    /// The first row was a line of its own, so it may hold counts.
    pub may_have_header: bool,
    /// Neighbour lists give a weight with each neighbour: `0: 1(7), 2(3)`.
    pub weighted_lists: bool,
}

impl Body {
    pub fn new(lines: &[String]) -> Self {
        let joined = tightened(&lines.join("\n").replace(['"', '\''], " ").replace('=', ":"));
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
            weighted_lists: !in_tuples && joined.lines().any(weighted),
        }
    }

    pub fn rows(&self) -> Vec<Row<'_>> {
        let rows = self.text.lines().map(|line| tokens(line).collect::<Row>());
        let mut rows: Vec<Row> = rows.filter(|row| !row.is_empty()).collect();
        let is_attributes = |word: &&str| word.starts_with(ATTRIBUTES);
        // networkx's multiline lists: `node degree`, then `neighbour {attributes}` on each line.
        if rows.iter().any(|row| row.get(1).is_some_and(is_attributes)) {
            let mut node = "";
            for row in &mut rows {
                match row.get(1).is_some_and(is_attributes) {
                    true => row.insert(0, node),
                    false => {
                        (node, *row) =
                            (row[0], row[..if row.get(1) == Some(&"0") { 1 } else { 0 }].to_vec())
                    }
                }
            }
            let linked: std::collections::BTreeSet<_> =
                rows.iter().filter(|row| row.len() > 1).flat_map(|row| [row[0], row[1]]).collect();
            rows.retain(|row| {
                row.len() > 1 || row.first().is_some_and(|node| !linked.contains(node))
            });
        }
        rows.iter_mut().for_each(|row| row.retain(|word| !is_attributes(word)));
        rows.retain(|row| !row.is_empty());
        rows
    }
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
        let (opens, closes) = ("([{".contains(c), ")]}".contains(c));
        depth = (depth + usize::from(opens)).saturating_sub(closes.into());
        rows.push(match c {
            _ if opens => '\n',
            _ if closes || (c == '\n' && depth > 0) => ' ',
            _ => c,
        });
    }
}
