//! Networks whose nodes are tuples, as networkx names those of a grid or a hypercube.
//!
//! `(0, 1)` is a link elsewhere. It is a node only where tuples stand in pairs or lists, and some
//! tuple comes twice or could be no link.

use super::Network;
use super::draft::{Draft, Link, Numbering};
use super::rows::ATTRIBUTES;
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::{is_integer, tokens};
use crate::text::joined;
use std::collections::HashSet;

struct Tuple<'a> {
    /// Such as `(0, 1)`.
    name: String,
    is_loop: bool,
    /// The text between it and the tuples before and after it.
    before: &'a str,
    after: &'a str,
}

/// Whether `text` is a dictionary from tuples to lists of them.
pub fn has_tuple_keys(text: &str) -> bool {
    let Some((_, rest)) = text.split_once('{') else { return false };
    let value = rest.trim_start().strip_prefix('(').and_then(|rest| rest.split_once("):"));
    value.is_some_and(|(_, value)| opens_list(value))
}

fn opens_list(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{'])
}

fn tuples(text: &str) -> Vec<Tuple<'_>> {
    let mut tuples: Vec<Tuple> = Vec::new();
    let mut end = 0;
    for (start, _) in text.match_indices('(') {
        let inner = &text[start + 1..];
        let length = inner.find(['(', ')']).filter(|&at| inner[at..].starts_with(')'));
        let parts = Vec::from_iter(tokens(&inner[..length.unwrap_or(0)]));
        let Some(length) =
            length.filter(|_| parts.len() > 1 && parts.iter().all(|it| is_integer(it)))
        else {
            continue;
        };
        let before = &text[end..start];
        if let Some(last) = tuples.last_mut() {
            last.after = before;
        }
        end = start + length + 2;
        let name = format!("({})", joined(&parts, ", "));
        tuples.push(Tuple { name, is_loop: parts[0] == parts[1], before, after: &text[end..] });
    }
    tuples
}

/// `None` unless the nodes are tuples.
pub fn read(lines: &[String]) -> Option<Parsed<Network>> {
    if !lines.first()?.trim_start_matches(['[', '{', '"', ' ']).starts_with('(') {
        return None;
    }
    let text = lines.join("\n");
    let tuples = tuples(&text);
    let is_dictionary = has_tuple_keys(&text);
    let opens_pair = |tuple: &Tuple| tuple.before.trim_end().ends_with('(');
    // `((0, 1), (1, 2))` alone is two links.
    let is_nested = tuples.len() > 2 && tuples.iter().step_by(2).all(opens_pair);
    // Each row is a node and its neighbours.
    // networkx's multiline lists have `node degree`, then `neighbour {attributes}` for each link.
    let is_multiline = tuples.len() == lines.len() && text.contains(ATTRIBUTES);
    let starts_row = |tuple: &Tuple| {
        if is_dictionary {
            tuple.after.strip_prefix(':').is_some_and(opens_list)
        } else if is_multiline {
            !tuple.after.contains(ATTRIBUTES)
        } else if is_nested {
            opens_pair(tuple)
        } else {
            tuple.before.contains('\n')
        }
    };
    let rows = Vec::from_iter(tuples.chunk_by(|_, next| !starts_row(next)));
    let mut seen = HashSet::new();
    let repeats = tuples.iter().any(|tuple| !seen.insert(&tuple.name));
    let is_one_link =
        matches!(&tuples[..], [a, b] if a.after.trim().is_empty() && (a.is_loop || b.is_loop));
    let is_list_of_links =
        !is_nested && !is_dictionary && (text.starts_with(['[', '{']) || rows.len() == 1);
    let are_nodes = is_one_link || !is_list_of_links && (repeats || is_nested || is_dictionary);
    if !are_nodes || rows.iter().all(|row| row.len() == 1) {
        return None;
    }
    let mut draft = Draft::default();
    for row in &rows {
        draft.node(&row[0].name);
        for far in &row[1..] {
            let rest = far.after.split(['\n', '(']).next().unwrap_or("");
            let weight = rest
                .split([' ', ',', ';', '\t', ':', ')', ']', '}', ATTRIBUTES])
                .find(|word| word.parse::<f64>().is_ok());
            let ends = [&row[0].name, &far.name].map(Into::into);
            draft.links.push(Link { ends, weight: weight.map(Into::into) });
        }
    }
    Some(draft.without_unit_weights().finish("links between tuples", &Numbering::Sorted))
}
