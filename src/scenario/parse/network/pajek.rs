//! Pajek's files: sections such as `*Vertices 4` and `*Edges`, with the nodes numbered from 1.

use super::draft::{Draft, Link, Node, Numbering};
use super::{Network, count};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::is_comment;
use crate::text::excerpt;

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\r', '\n']).map(str::trim).filter(|line| !is_comment(line))
}

/// The name of the section that a line opens, in lower case.
fn section(line: &str) -> Option<String> {
    Some(line.strip_prefix('*')?.split([' ', '\t']).next()?.to_lowercase())
}

pub fn is_pajek(text: &str) -> bool {
    lines(text).take(2).filter_map(section).any(|name| name == "vertices")
}

pub fn read(text: &str) -> Parsed<Network> {
    let mut draft = Draft::default();
    let mut open = String::new();
    let mut nodes = None;
    let mut matrix_row = 0;
    for line in lines(text) {
        let words = Vec::from_iter(line.split_whitespace());
        let unclear =
            || format!("\"{}\" is not a line of a Pajek network: correct it", excerpt(line));
        if let Some(name) = section(line) {
            if name == "vertices" {
                let given = words.get(1).and_then(|word| count(word)).ok_or_else(unclear)?;
                if nodes.replace(given).is_some() {
                    return Err("this file holds several graphs: keep one".into());
                }
            }
            open = name;
            matrix_row = 0;
            continue;
        }
        draft.has_arrows |= open.starts_with("arcs");
        match (&open[..], &words[..]) {
            ("vertices", [number, rest @ ..]) => {
                let quoted =
                    rest.first().filter(|word| word.starts_with('"')).and(line.split('"').nth(1));
                let label = quoted.or(rest.first().copied()).map(Into::into);
                draft.nodes.push(Node { name: (*number).into(), label });
            }
            ("edges" | "arcs", [a, b, rest @ ..]) => {
                draft.link(a, b, rest.first().copied().filter(|word| word.parse::<f64>().is_ok()));
            }
            ("edgeslist" | "arcslist", [a, others @ ..]) => {
                others.iter().for_each(|b| draft.link(a, b, None))
            }
            ("matrix", cells) if Some(cells.len()) == nodes => {
                matrix_row += 1;
                for (cell, column) in
                    cells.iter().zip(1..).filter(|(cell, _)| cell.parse() != Ok(0.0))
                {
                    let ends = [matrix_row, column].map(|node: usize| node.to_string().into());
                    draft.links.push(Link { ends, weight: Some((*cell).into()) });
                }
            }
            _ => return Err(unclear().into()),
        }
    }
    draft.without_unit_weights().finish("a Pajek file", &Numbering::Range(1, nodes.unwrap_or(0)))
}
