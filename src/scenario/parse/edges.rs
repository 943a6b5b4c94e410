//! Edge lists, as typed (`0-1, 1-2`) or pasted (a pair on each line, or a program's tuples).

use super::paste;
use super::text::{self, Read};
use crate::engine::{Graph, NodeId};
use crate::scenario::{MAX_LINKS, MAX_NODES};
use crate::text::{excerpt, joined};
use std::fmt::Write;

const CURE: &str = "write links like 0-1,1-2";

pub fn read(text: &str) -> Read<(Graph, String)> {
    let rows = paste::read(text)?.rows;
    let (mut edges, mut lone) = (Vec::new(), Vec::new());
    let (mut first_node, mut last_node) = (NodeId::MAX, 0);
    let chains = chains(&rows)?;
    for chain in &chains {
        let mut previous = None;
        for name in chain.split('-') {
            let node = text::item(name, 0, u64::from(MAX_NODES) - 1)
                .map_err(|cure| format!("in \"{}\", node {cure}; {CURE}", excerpt(chain)))?
                as NodeId;
            if previous == Some(node) {
                return Err(format!("{node}-{node} joins a node to itself: remove it"));
            }
            edges.extend(previous.map(|previous| (previous, node)));
            lone.extend((name == chain).then_some(node));
            (previous, first_node, last_node) =
                (Some(node), first_node.min(node), last_node.max(node));
        }
    }
    if chains.is_empty() || (edges.is_empty() && last_node > 0) {
        return Err(format!("it has no links: {CURE}"));
    }
    if edges.len() as u64 > MAX_LINKS {
        return Err("that is over the limit of 67,108,864 (2^26) links".into());
    }
    if rows.len() > 1 && counts_the_rest(&chains) {
        let first = excerpt(&rows[0]);
        return Err(format!("\"{first}\" may count the nodes: remove that line, or move it down"));
    }
    if first_node > 0 {
        return Err("node 0 is in no link. Nodes are numbered from 0: renumber them, or list 0 \
                    by itself if it stands alone"
            .into());
    }
    let graph = Graph::new(last_node + 1, edges.into_iter());
    if let Some(node) = lone.into_iter().find(|&node| graph.degree(node) > 0) {
        return Err(format!("{node} stands alone, but is in a link too: {CURE}"));
    }
    let clean = write(&graph);
    Ok((graph, clean))
}

fn write(graph: &Graph) -> String {
    let mut clean = String::new();
    for node in 0..graph.nodes() {
        if graph.degree(node) == 0 && (node == 0 || node + 1 == graph.nodes()) {
            _ = write!(clean, "{node},");
        }
        let neighbours = (0..graph.degree(node)).map(|port| graph.follow(node, port).0);
        neighbours.filter(|&far| far > node).for_each(|far| _ = write!(clean, "{node}-{far},"));
    }
    clean.pop();
    clean
}

/// Whether the first entry could be the `nodes` or `nodes links` that many files open with.
fn counts_the_rest(chains: &[String]) -> bool {
    let numbers = chains[1..].iter().flat_map(|chain| chain.split('-'));
    let Some(last) = numbers.filter_map(|name| name.parse::<u64>().ok()).max() else {
        return false;
    };
    [format!("{}", last + 1), format!("{}-{}", last + 1, chains.len() - 1)].contains(&chains[0])
}

/// Each link as `a-b`, each path as `a-b-c`, and each lone node as `a`.
fn chains(rows: &[String]) -> Read<Vec<String>> {
    let body = rows.join("\n").replace("<->", "-").replace("->", "-").replace("--", "-");
    let unclear = |group: &str| {
        let group = excerpt(group.trim());
        format!(
            "in \"{group}\" it is unclear which numbers are pairs (weights, or a matrix?): {CURE}"
        )
    };
    let (dashed, lines) = (body.contains('-'), rows.len() > 1);
    let tuples = !dashed && body.matches([')', ']']).count() > 1;
    let ends: &[char] = match () {
        _ if tuples => &[')', ']'],
        _ if lines => &['\n'],
        _ if dashed || (body.contains(' ') && !body.contains([';', ')', ']'])) => &[',', ';'],
        _ => &[';'],
    };
    let mut chains = Vec::new();
    for group in body.split(ends) {
        let items = text::items(group);
        let links = items.iter().filter(|item| item.contains('-')).count();
        match items.len() {
            count if links == count => chains.extend(items),
            1 | 2 if links == 0 => chains.push(joined(items, "-")),
            _ => return Err(unclear(group)),
        }
    }
    Ok(chains)
}
