//! The lines of a typed or pasted network, in one notation and without captions or bullets.

use super::rows::{ATTRIBUTES, BRACKETS};
use super::titles::{self, Top, has_link, words};
use crate::scenario::parse::skipped::{MAX_TITLES, Skipped};
use crate::scenario::parse::text::{self, is_comment, stated_count, uncommented};
use crate::text::joined;
use std::collections::HashSet;

/// The words of a caption before the nodes.
const NODE_WORDS: &[&str] = &["nodes", "vertices", "v", "ids", "uids", "labels", "processes"];
/// The words of a caption before the links.
const LINK_WORDS: &[&str] = &[
    "edges",
    "edge",
    "links",
    "link",
    "connections",
    "connectivity",
    "graph",
    "network",
    "topology",
    "adj",
    "adjacency",
    "matrix",
    "list",
    "lists",
    "the",
    "are",
    "neighbours",
    "neighbors",
    "np",
    "array",
    "edgeview",
    "edgedataview",
    "outedgeview",
];
/// Words that may stand before a node's number.
const NODE_NOUNS: &[&str] = &["node ", "vertex ", "process "];
const ARROWS: &[&str] = &["<-->", "<->", "-->", "->", "=>", "---", "--", "→", "↔"];
/// The most nodes that `1..n` stands for.
const MAX_RANGE: usize = 4096;

pub struct Lines {
    pub data: Vec<String>,
    /// The lines right above the data that may be a part of it, and that are among `skipped`.
    pub doubtful: Vec<Doubtful>,
    pub skipped: Skipped,
}

pub struct Doubtful {
    pub written: String,
    /// What would be data.
    pub data: String,
    /// It would link a word to a number.
    pub is_mixed: bool,
}

/// A line of nodes, `Nodes: 4 7 9`, gets their count above it.
pub fn read(text: &str) -> Lines {
    let written = text.lines().filter(|line| !is_comment(line)).map(uncommented);
    let written = Vec::from_iter(written.filter(|line| !line.is_empty() && !text::is_rule(line)));
    let plain = Vec::from_iter(written.iter().map(|line| plain_line(line)));
    let data = without_captions(&plain);
    let top = Top::new(&data);
    let mut lines =
        Lines { data: Vec::new(), doubtful: Vec::new(), skipped: Skipped::in_text(text) };
    for (at, &own) in data.iter().enumerate() {
        let caption = &plain[at][..plain[at].len() - own.len()];
        let is_at_top = lines.data.is_empty();
        if let Some(count) = stated_count(written[at]).filter(|_| is_at_top) {
            lines.data.push(count.to_string());
        } else if !caption.is_empty() && words(own).next().is_none() && !own.contains(BRACKETS) {
            lines.skipped.lines.push(written[at].into());
            lines.doubtful.retain(|_| !is_at_top);
        } else if is_at_top
            && words(caption).any(|word| NODE_WORDS.contains(&word))
            && !has_link(own)
        {
            let ids = spelled_out(own);
            if let count @ 2.. = words(&ids).count() {
                lines.data.push(count.to_string());
            }
            lines.data.push(ids);
        } else if is_at_top && at < MAX_TITLES {
            lines.add_at_top(written[at], own, top.judge(at));
        } else {
            lines.data.push(own.into());
        }
    }
    without_markers(&mut lines.data);
    lines
}

impl Lines {
    fn add_at_top(&mut self, written: &str, own: &str, kind: titles::Kind) {
        match kind {
            titles::Kind::Data => return self.data.push(own.into()),
            titles::Kind::Title => self.doubtful.clear(),
            titles::Kind::Either { data, is_mixed } => {
                self.doubtful.push(Doubtful {
                    written: written.into(),
                    data: data.into(),
                    is_mixed,
                });
            }
        }
        self.skipped.lines.push(written.into());
    }
}

/// `1..4` as `1 2 3 4`.
fn spelled_out(ids: &str) -> String {
    let range = ids.split_once("..").and_then(|(first, last)| {
        Some(first.trim().parse::<usize>().ok()?..=last.trim().parse().ok()?)
    });
    range.filter(|range| *range.end() <= MAX_RANGE).map_or(ids.into(), |range| joined(range, " "))
}

/// A line with dashes for its arrows, and a number for each of networkx's `{'weight': 7}`.
fn plain_line(line: &str) -> String {
    let mut line = line.split("dtype").next().unwrap_or(line).to_string();
    // TLA+ writes a pair as `<<0, 1>>`.
    if line.contains("<<") {
        line = line.replace("<<", "(").replace(">>", ")");
    }
    // `G.add_edge(0, 1)`.
    if let Some((call, _)) =
        line.split_once('(').filter(|parts| parts.0.contains('.') && parts.0.contains("edge"))
    {
        line.drain(..call.len());
    }
    if line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(char::is_alphabetic) {
        line = line.replace(" to ", " - ").replace(" and ", ", ");
    }
    // In `0 --7--> 1` the 7 is no node. Left as it is, the line is refused.
    let inside_an_arrow = line.split(" --").skip(1).any(|rest| {
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        after.len() < rest.len() && after.starts_with('-')
    });
    if !inside_an_arrow && (line.contains(['>', '→', '↔']) || line.contains("--")) {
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

/// A word is no caption where it is the name of a node.
fn without_captions(lines: &[String]) -> Vec<&str> {
    let mut data = Vec::from_iter(lines.iter().map(|line| without_caption(line)));
    let has_captions = lines.iter().zip(&data).any(|(line, own)| line.len() > own.len());
    if has_captions && data.last().is_some_and(|last| text::starts_with_word(last)) {
        let rows =
            data.iter().filter(|own| titles::signs(own) == titles::signs(data[data.len() - 1]));
        let nodes = HashSet::<&str>::from_iter(rows.flat_map(|own| words(own)));
        for (line, own) in lines.iter().zip(&mut data) {
            if words(&line[..line.len() - own.len()]).any(|word| nodes.contains(word))
                && own.len() > 1
            {
                *own = line;
            }
        }
    }
    data
}

/// Drops a leading `Edges:`, `E =`, `my_links ==` or `np.array`. Without a sign after them, such
/// words are a caption only before links, so that `edge core` is a link itself.
fn without_caption(line: &str) -> &str {
    let is_known =
        |word: &str| word.len() > 1 && (LINK_WORDS.contains(&word) || NODE_WORDS.contains(&word));
    if !line.starts_with(char::is_alphabetic) {
        return line;
    }
    let mut named = line;
    if let Some((name, value)) = line.split_once([':', '=']).or_else(|| line.split_once("<-")) {
        let is_plain = !name.contains('-') && !name.contains(BRACKETS);
        let is_assignment =
            is_plain && (!line[name.len()..].starts_with(':') || value.starts_with('='));
        if is_assignment || words(name).all(is_known) {
            named = value.trim_start_matches([' ', '\t', '=']);
        }
    }
    let mut rest = named;
    loop {
        let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
        let after = rest[word.len()..].trim_start_matches([' ', '\t', '.', ',', ';', ':']);
        if !is_known(word) || after.starts_with('-') {
            break;
        }
        rest = after;
    }
    let is_links = has_link(rest)
        || rest.starts_with(BRACKETS)
        || !text::starts_with_word(rest) && words(rest).count() > 1;
    if is_links { rest } else { named }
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
