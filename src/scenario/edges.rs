//! Edge lists, as typed (`0-1, 1-2`) or pasted (a pair on each line, or a program's tuples).

use super::MAX_NODES;
use super::text::{self, Read, tokens};
use crate::engine::{Graph, NodeId};
use crate::words::{excerpt, joined};

pub fn read(text: &str) -> Read<(Graph, String)> {
    let (mut edges, mut last_node, mut has_zero) = (Vec::new(), 0, false);
    for chain in chains(text)? {
        let mut previous = None;
        for name in chain.split('-') {
            let node = text::number(name, 0, u64::from(MAX_NODES) - 1).map_err(|cure| {
                format!("in \"{}\", node {cure}; write links like 0-1,1-2", excerpt(&chain))
            })? as NodeId;
            if previous == Some(node) {
                return Err(format!("{node}-{node} joins a node to itself: remove it"));
            }
            edges.extend(previous.map(|previous| (previous, node)));
            (previous, last_node, has_zero) =
                (Some(node), last_node.max(node), has_zero || node == 0);
        }
    }
    if !has_zero {
        return Err(
            "node 0 is in no link. Nodes are numbered from 0: renumber them, or list 0 by \
                    itself if it stands alone"
                .into(),
        );
    }
    let graph = Graph::new(last_node + 1, edges.into_iter());
    let mut clean = Vec::new();
    for node in 0..=last_node {
        if graph.degree(node) == 0 && (node == 0 || node == last_node) {
            clean.push(node.to_string());
        }
        let far = (0..graph.degree(node)).map(|port| graph.follow(node, port).0);
        clean.extend(far.filter(|&far| far > node).map(|far| format!("{node}-{far}")));
    }
    Ok((graph, clean.join(",")))
}

/// Each link as `a-b`, each path as `a-b-c`, and each lone node as `a`.
fn chains(text: &str) -> Read<Vec<String>> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or("").trim());
    let is_title = |line: &&str| {
        let bare = text::without_brackets(line);
        tokens(&bare).next().is_none_or(|first| first.starts_with(char::is_alphabetic))
    };
    let body = joined(lines.skip_while(is_title), "\n");
    let body = body.replace("<->", "-").replace("->", "-").replace("--", "-");
    if body.is_empty() {
        return Err("list the links, like graph:0-1,1-2".into());
    }
    if body.contains('-') {
        return Ok(text::items(&body));
    }
    let spaced_pairs =
        !body.contains('\n') && body.contains(' ') && !body.contains([')', ']', ';']);
    let ends: &[char] = if spaced_pairs { &[','] } else { &[')', ']', ';', '\n'] };
    let chain = |group: &str| {
        let group = text::without_brackets(group);
        match tokens(&group).count() {
            0 => None,
            1 if spaced_pairs && body.contains(',') => {
                Some(Err("it is unclear which numbers are pairs: write links like 0-1,1-2".into()))
            }
            1 | 2 => Some(Ok(joined(tokens(&group), "-"))),
            _ => Some(Err(format!(
                "\"{}\" has more than two numbers (weights, or a matrix?): give two nodes for \
                 each link, like 0-1",
                excerpt(group.trim())
            ))),
        }
    };
    body.split(ends).filter_map(chain).collect()
}
