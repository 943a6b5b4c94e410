//! What surrounds a typed or pasted network: titles, comments, bullets and a program's names.

use super::rows::{ATTRIBUTES, BRACKETS, is_link};
use crate::scenario::parse::text::{self, is_comment, stated_count, uncommented};
use crate::text::has_digit;

/// Words that may stand before the nodes.
const NODE_WORDS: &str = "nodes vertices v ids uids labels processes";
/// Words that may stand before the links.
const LINK_WORDS: &str = "edges edge links link connections connectivity e m graph network \
    topology g adj adjacency matrix list lists the are from to source target weight neighbours \
    neighbors np array edgeview edgedataview outedgeview";
/// Words that may stand before a node's number.
const NODE_NOUNS: &[&str] = &["node ", "vertex ", "process "];
const ARROWS: &[&str] = &["<-->", "<->", "-->", "->", "=>", "---", "--", "→", "↔"];
/// Each line that may be a title is compared with the whole text, so there must be few.
const MAX_TITLES: usize = 20;

#[derive(Default)]
pub struct Lines {
    pub data: Vec<String>,
    /// Lines above the data that may be titles: each as it was written, and the links in it.
    pub doubtful: Vec<(String, String)>,
}

/// The lines that hold data. A line of nodes, `Nodes: 4 7 9`, gets their count above it.
pub fn read(text: &str) -> Lines {
    let all = text.lines().filter(|line| !is_comment(line)).map(uncommented);
    let all: Vec<_> = all.filter(|line| !line.chars().all(|c| "-=_*".contains(c))).collect();
    let last = all.iter().rev().find(|line| words(line).next().is_some());
    let last = plain_line(last.unwrap_or(&""));
    let mut lines = Lines::default();
    for (at, &whole) in all.iter().enumerate() {
        let line = plain_line(whole);
        let data = without_lead(&line);
        let lead = &line[..line.len() - data.len()];
        if let Some(count) = stated_count(whole).filter(|_| lines.data.is_empty()) {
            lines.data.push(count.to_string());
            continue;
        }
        // `Edges:` and `Graph 7`.
        let only_words =
            !lead.is_empty() && words(data).next().is_none() && !data.contains(BRACKETS);
        if only_words || (!lead.is_empty() && !lead.contains([':', '=']) && text::is_integer(data))
        {
            continue;
        }
        if lines.data.is_empty() {
            let (count, below) = (words(data).count(), &all[at + 1..]);
            if words(lead).any(|word| is_among(NODE_WORDS, word)) && count > 1 && !has_link(data) {
                lines.data.push(count.to_string());
            } else if at < MAX_TITLES
                && !below.is_empty()
                && let Some(links) = title(data, below, without_lead(&last))
            {
                lines.doubtful.extend((!links.is_empty()).then(|| (whole.into(), links)));
                continue;
            }
        }
        lines.data.push(data.into());
    }
    without_markers(&mut lines.data);
    lines
}

/// If `line` may be a title, the links that it may hold instead. `last` shows what data looks like.
fn title(line: &str, below: &[&str], last: &str) -> Option<String> {
    let names = || words(line).filter(|word| is_name(word));
    let longest = names().map(str::len).max()?;
    if !words(last).next().is_some_and(is_name) {
        if text::tokens(line).any(|word| word.starts_with('#') || text::MISSING.contains(&word)) {
            return None;
        }
        // Above numbers, `x y w` is a title, but `1 a` is a link with a mistake in it.
        if has_digit(line)
            && (longest == 1 || words(line).count() < 3 && !line.starts_with(char::is_alphabetic))
        {
            return None;
        }
        let numbers: Vec<_> = words(line).skip_while(|word| is_name(word)).collect();
        if numbers.len() > 1
            && !line.contains(['-', ':', '/'])
            && !numbers.iter().any(|word| is_name(word))
        {
            return Some(numbers.join(" "));
        }
        let links = text::items(line).into_iter().filter(|item| is_numeric_link(item));
        return Some(links.collect::<Vec<_>>().join(","));
    }
    let recurs = |name| below.iter().any(|line| words(line).any(|word| word == name));
    let among_letters = longest > 2 && words(last).all(|word| word.len() < 3 || !is_name(word));
    match () {
        _ if names().take(8).any(recurs)
            && !(among_letters && words(line).count() > 2 && !has_link(line)) =>
        {
            None
        }
        _ if has_link(line) => among_letters.then(|| line.into()),
        _ if among_letters || has_link(last) => Some(String::new()),
        _ => Some(line.into()),
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A word such as `a` or `alice`, but not a number or one with a letter before it, like `P3`.
fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word != "inf" && !has_digit(word)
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

/// Drops a leading `Edges`, `E =`, `my_links =` or `np.array`.
fn without_lead(line: &str) -> &str {
    let known = |word: &str| is_among(LINK_WORDS, word) || is_among(NODE_WORDS, word);
    if !line.starts_with(char::is_alphabetic) {
        return line;
    }
    let mut rest = line;
    if let Some((name, value)) = line.split_once([':', '=']) {
        let is_assignment =
            line[name.len()..].starts_with('=') && !name.contains('-') && !name.contains(BRACKETS);
        let is_caption = words(name).all(known) && words(name).any(|word| word.len() > 1);
        if is_assignment || is_caption {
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
