//! What a file or a paste holds. Its name decides first, then its structure, then its header or
//! caption, and only then its numbers.

use super::{json, link};
use crate::scenario::parse::skipped::MAX_TITLES;
use crate::scenario::parse::{labels, network, source, text, topology};
use crate::text::has_digit;
use std::collections::HashSet;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// A scenario file or a link.
    Scenario,
    /// A value for `labels`.
    Labels,
    /// A value for `topology`.
    Network,
    /// A value for `program`.
    Program,
    /// A value for `tests`.
    Tests,
}

const NETWORK_ENDINGS: &[&str] = &[
    "dot", "gv", "gml", "graphml", "gexf", "net", "paj", "pajek", "edgelist", "edges", "adjlist",
    "mtx", "dimacs", "col",
];

/// What `text` most likely holds, even if it has a mistake in it. `name` is its file's, or blank.
pub fn recognise(text: &str, name: &str) -> Content {
    let content = by_ending(name).or_else(|| by_structure(text)).unwrap_or_else(|| {
        let plain = text::plain(text);
        by_header(&plain).unwrap_or_else(|| by_numbers(text, &plain))
    });
    if content == Content::Program && source::is_tests(text) { Content::Tests } else { content }
}

fn by_ending(name: &str) -> Option<Content> {
    match &name.rsplit_once('.')?.1.to_ascii_lowercase()[..] {
        "py" => Some(Content::Program),
        ending => NETWORK_ENDINGS.contains(&ending).then_some(Content::Network),
    }
}

fn by_structure(text: &str) -> Option<Content> {
    // A graph tool's file may hold anything in its captions, even a link or a line of Python.
    if network::is_file(text) {
        Some(Content::Network)
    } else if source::is_program(text) {
        Some(Content::Program)
    } else if json::is_scenario(text) || is_only_a_link(text) {
        Some(Content::Scenario)
    } else if network::read_file(text).is_some_and(|json| json.is_ok()) {
        Some(Content::Network)
    } else {
        None
    }
}

/// An address in a comment, in a title or in JSON only says where the data is from.
fn is_only_a_link(text: &str) -> bool {
    let text = text::unwrapped(text);
    let is_json =
        text.trim_start_matches(['[', ' ', '\r', '\n']).starts_with('{') && text.contains("\":");
    if is_json || !link::is_link(text) {
        return false;
    }
    let lines = text.split(['\r', '\n']).map(str::trim);
    // Mail may have broken the link inside a key.
    if !lines.clone().any(link::is_link) {
        return true;
    }
    let data = Vec::from_iter(lines.map(without_remark).filter(|line| !line.is_empty()));
    // Other sites use `v` too, so by itself it shows a link only where nothing else is given.
    let is_own_link = |line: &&str| line.contains("v=1&") || link::is_link(&line.replace("v=", ""));
    match data[..] {
        [] => true,
        [only] => link::is_link(only),
        _ => data.iter().any(is_own_link),
    }
}

/// A line without its comment. `#v=1&…` starts like one, but is a link.
fn without_remark(line: &str) -> &str {
    let first_word = line.split(' ').next().unwrap_or("");
    let is_bare_link = link::is_link(first_word) && !first_word.contains("://");
    let is_dimacs_comment = first_word == "c";
    if line.starts_with(['#', '%', '/']) && !is_bare_link || is_dimacs_comment {
        return "";
    }
    let marks = [" # ", "\t# ", " #http", " // "];
    &line[..marks.iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len())]
}

fn by_header(plain: &str) -> Option<Content> {
    for line in plain.lines().take(MAX_TITLES) {
        let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.take(MAX_TITLES));
        let has = |word| words.contains(&word);
        let is_header = !has_digit(line) && !text::is_comment(line);
        let is_caption = matches!(words[..], ["edges" | "links", ..])
            && line.contains([':', '=', '{', '['])
            && !text::is_comment(line);
        if has("source") && has("target") && is_header || is_caption {
            return Some(Content::Network);
        }
        // Gephi's table of links has a column of labels too, and a node may be called `label`.
        let has_labels = || labels::read(plain).is_ok() || topology::read(plain).is_err();
        if is_header
            && (has("label") || has("uid"))
            && !plain.contains(['[', '{', '<'])
            && has_labels()
        {
            return Some(Content::Labels);
        }
    }
    None
}

fn by_numbers(text: &str, plain: &str) -> Content {
    let is_named = || topology::read(text).is_ok_and(|read| read.listed.is_none());
    if !plain.contains(['\n', ',']) && is_named() {
        return Content::Network;
    }
    let rows = Rows::of(plain);
    // networkx writes `{}` after a link.
    if rows.has_title_like_a_link() || plain.contains(" {}\n") {
        return Content::Network;
    }
    let labels = labels::read(plain).map(|(labels, _)| labels);
    // An edge list or a matrix can also be read as labels, but then some of them repeat.
    let are_distinct = matches!(&labels, Ok(labels) if labels.repeated().is_none());
    let is_binary = plain.chars().all(|c| "01\n".contains(c));
    let is_one_row =
        labels.is_ok() && !plain.contains(['\n', '[', '{']) && !plain.starts_with("graph");
    if are_distinct && !is_binary || is_one_row {
        return Content::Labels;
    }
    let may_be_labels = match &labels {
        Ok(_) => true,
        Err(_) if rows.are_pairs() => rows.are_numbered_values(),
        Err(refusal) if !refusal.readings.is_empty() => true,
        Err(_) => {
            let has_signs =
                plain.contains(['{', '<']) || plain.contains("--") || plain.starts_with("graph");
            !has_signs && !rows.are_mostly_wider_than(1)
        }
    };
    let is_network = match topology::read(text).map(|read| read.topology) {
        // Any rows of numbers can be links that touch no others.
        Ok(network) if labels.is_ok() && network.pieces() > 1 => {
            2 * network.pieces() < network.nodes() && network.links() > 1
        }
        Ok(network) => network.links() > 0 && (network.pieces() == 1 || !may_be_labels),
        // A grid with repeats is more likely a matrix with a mistake in it.
        Err(_) if labels.is_ok() => rows.words.len() > 2 && rows.are_mostly_wider_than(2),
        Err(refusal) => !refusal.readings.is_empty() || !may_be_labels,
    };
    if is_network { Content::Network } else { Content::Labels }
}

/// The words of each line, or of each pair of brackets.
struct Rows<'a> {
    titles: Vec<Vec<&'a str>>,
    words: Vec<Vec<&'a str>>,
}

impl<'a> Rows<'a> {
    fn of(plain: &'a str) -> Self {
        let lines = plain.lines().filter(|line| !text::is_comment(line)).map(text::uncommented);
        let words = |row: &'a str| {
            row.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
        };
        let rows = lines.flat_map(|line| line.split(['(', ')', '[', ']', '{', '}'])).map(words);
        let mut rows = Vec::from_iter(rows.filter(|row: &Vec<&str>| !row.is_empty()));
        // Above numbers, a row that starts with a word is a title or a header.
        let is_numbers = |row: &Vec<&str>| text::is_integer(row[0]);
        let words = rows.split_off(rows.iter().position(is_numbers).unwrap_or(0));
        Self { titles: rows, words }
    }

    /// Whether all the rows are pairs, and a title has a number of the rows below, as a link would.
    fn has_title_like_a_link(&self) -> bool {
        let is_below = |word| self.words.iter().any(|row| row.contains(word));
        self.titles.len() > 1
            && self.titles.iter().chain(&self.words).all(|row| row.len() == 2)
            && self.titles.iter().flatten().take(MAX_TITLES).any(is_below)
    }

    fn are_pairs(&self) -> bool {
        self.words.len() > 1 && self.words.iter().all(|row| row.len() == 2)
    }

    fn are_mostly_wider_than(&self, width: usize) -> bool {
        let wide = self.words.iter().filter(|row| row.len() > width).count();
        wide > 1 && 2 * wide >= self.words.len()
    }

    /// Whether the first column counts the rows, and the second mostly has other numbers.
    fn are_numbered_values(&self) -> bool {
        let counts_from = |first: usize| {
            self.words.iter().zip(first..).all(|(row, due)| row[0].parse() == Ok(due))
        };
        let numbers = HashSet::<_>::from_iter(self.words.iter().map(|row| row[0]));
        let among_them = self.words.iter().filter(|row| numbers.contains(row[1])).count();
        (counts_from(0) || counts_from(1)) && 2 * among_them < self.words.len()
    }
}

/// Whether a paste into the Labels or Network box is a whole value, which replaces the old one.
/// Otherwise the last old label and the first new one would be joined.
pub fn replaces_field(pasted: &str) -> bool {
    let plain = text::plain(pasted);
    let continues = plain.starts_with([',', ';']);
    plain.contains('\n')
        || (!continues && text::tokens(&plain).filter(|word| has_digit(word)).nth(1).is_some())
}
