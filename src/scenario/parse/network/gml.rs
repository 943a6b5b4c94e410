//! GML: keys and values, where a value in square brackets holds more of them.
//!
//! It is read here because the crates for it refuse decimal numbers or are no longer maintained.

use super::Network;
use super::draft::{Draft, Node, Numbering};
use crate::scenario::parse::refusal::Parsed;

/// Whether `graph [` and a key come first, after such pairs as `Creator "yEd"`.
pub fn is_gml(text: &str) -> bool {
    let start: Vec<_> = words(text).take(16).collect();
    let at = start.iter().position(|&word| word == "[").unwrap_or(0);
    at % 2 == 1
        && start[at - 1] == "graph"
        && start.get(at + 1).is_some_and(|key| key.chars().all(|c| c.is_alphabetic() || c == '_'))
        && start[0].chars().all(char::is_alphabetic)
}

pub fn read(text: &str) -> Parsed<Network> {
    const BROKEN: &str = "this GML file is cut short, or its brackets do not match: correct it";
    let mut draft = Draft::default();
    // The keys of the open brackets, and the keys and values of the open node or edge.
    let mut path = Vec::new();
    let mut fields = Vec::new();
    let mut words = words(text);
    let mut graphs = 0;
    while let Some(key) = words.next() {
        if key != "]" {
            match words.next().filter(|&value| value != "]").ok_or(BROKEN)? {
                "[" => path.push(key),
                value if path.len() == 2 => fields.push((key, value.trim_matches('"'))),
                "1" if key == "directed" => draft.has_arrows = true,
                _ => {}
            }
            continue;
        }
        let field = |key: &str| fields.iter().find(|(own, _)| *own == key).map(|&(_, value)| value);
        let needed =
            |key: &str| field(key).ok_or_else(|| format!("a GML entry has no {key}: add one"));
        match path[..] {
            ["graph", "node"] => {
                let label = field("label").or(field("name")).map(Into::into);
                draft.nodes.push(Node { name: needed("id")?.into(), label });
            }
            ["graph", "edge"] => {
                draft.link(needed("source")?, needed("target")?, field("weight").or(field("value")))
            }
            ["graph"] => graphs += 1,
            _ => {}
        }
        if path.len() == 2 {
            fields.clear();
        }
        path.pop().ok_or(BROKEN)?;
    }
    match graphs {
        _ if !path.is_empty() => Err(BROKEN.into()),
        1 => draft.without_unit_weights().finish("a GML file", &Numbering::Sorted),
        _ => Err("this file holds several graphs: keep one".into()),
    }
}

fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        while text.starts_with('#') {
            text = text.split_once('\n').map_or("", |parts| parts.1).trim_start();
        }
        let length = match text.chars().next()? {
            '[' | ']' => Some(1),
            '"' => text[1..].find('"').map(|at| at + 2),
            _ => text.find(|c: char| c.is_whitespace() || "[]".contains(c)),
        };
        let word;
        (word, text) = text.split_at(length.unwrap_or(text.len()));
        Some(word)
    })
}
