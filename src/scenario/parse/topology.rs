//! The `topology` key: named networks, generators and their limits.

use super::network::{self, Network};
use super::refusal::{Parsed, TOO_MANY_NODES};
use super::text::{self, Read};
use crate::engine::network::ports::Torus;
use crate::engine::{Family, Generator, Graph, Spec, Topology};
use crate::scenario::{MAX_LINKS, MAX_NODES};
use crate::text::{grouped, joined};
use std::sync::Arc;

pub const KINDS: &[&str] = &[
    "ring",
    "hypercube",
    "torus",
    "complete",
    "graph",
    "path",
    "star",
    "tree",
    "grid",
    "random",
    "empty",
];

/// The network that an algorithm gets when none is named.
pub fn default(spec: &Spec) -> &'static str {
    spec.network.unwrap_or(match spec.usual_family() {
        Family::Ring => "ring:8",
        Family::Hypercube => "hypercube:4",
        Family::Torus2 => "torus:4x4",
        Family::Torus3 => "torus:3x3x3",
        Family::Complete => "complete:6",
        Family::Any => "random:10x15",
    })
}

/// A network of the same kind as `like`, which is in clean form, with `nodes` nodes.
pub fn resized(like: &str, nodes: u32) -> Read<String> {
    let (kind, size) = like.split_once(':').unwrap_or((like, ""));
    let (size, seed) = size.split_at(size.find('@').unwrap_or(size.len()));
    let sides: Vec<u64> = size.split('x').filter_map(|side| side.parse().ok()).collect();
    let size = match kind {
        _ if nodes == 0 => return Err("a network needs at least one node".into()),
        _ if nodes > MAX_NODES => return Err(TOO_MANY_NODES.into()),
        "graph" => {
            return Err("a listed graph has one size: use a generator, like random:20".into());
        }
        "hypercube" if nodes.is_power_of_two() => nodes.ilog2().to_string(),
        "hypercube" => return Err(format!("a hypercube has a power of two nodes, not {nodes}")),
        "torus" | "grid" => {
            let least = if kind == "torus" { 3 } else { 1 };
            let sides = most_even_sides(nodes, sides.len() as u32, least).ok_or_else(|| {
                format!("{nodes} nodes do not make {} sides of 3 or more", sides.len())
            })?;
            joined(sides, "x")
        }
        "random" => {
            let links = sides[1] * u64::from(nodes) / sides[0];
            format!("{nodes}x{}{seed}", links.clamp(u64::from(nodes) - 1, pairs(nodes.into())))
        }
        _ => nodes.to_string(),
    };
    Ok(format!("{kind}:{size}"))
}

fn most_even_sides(nodes: u32, count: u32, least: u32) -> Option<Vec<u32>> {
    if count == 1 {
        return (nodes >= least).then(|| vec![nodes]);
    }
    let fits = |side: &u32| u64::from(*side).pow(count) <= u64::from(nodes);
    let longest = (1..).take_while(fits).last()?;
    (least..=longest).rev().filter(|&side| nodes.is_multiple_of(side)).find_map(|side| {
        let mut sides = most_even_sides(nodes / side, count - 1, side)?;
        sides.push(side);
        Some(sides)
    })
}

fn pairs(nodes: u64) -> u64 {
    nodes * (nodes - 1) / 2
}

/// A `topology` value that has been read.
pub struct Value {
    pub topology: Topology,
    pub clean: String,
    /// More about a network that was listed link by link.
    pub listed: Option<Network>,
}

pub fn read(raw: &str) -> Parsed<Value> {
    // A name and a size, as a link has them, cannot be a file or a list.
    if let Some((kind, size)) = raw.split_once(':')
        && kind != "graph"
        && KINDS.contains(&kind)
        && size.bytes().all(|byte| byte.is_ascii_digit() || byte == b'x')
    {
        let (topology, clean) = named(kind, size)?;
        return Ok(Value { topology, clean, listed: None });
    }
    let listed = |network: Network| Value {
        topology: Topology::Graph(network.graph.clone()),
        clean: network.clean.clone(),
        listed: Some(network),
    };
    let after_prefix = raw.trim_start().strip_prefix("graph:").unwrap_or(raw);
    if let Some(network) = network::read_file(after_prefix) {
        return network.map(listed);
    }
    let text = text::plain(raw);
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let size = rest.trim_start_matches([':', ' ', '=']);
    // `small-world` is an unknown name, not a link between two nodes.
    let lists_links = text.contains(['-', ',', ';', '→', '[', '{'])
        && (name.len() < 3 || text.contains([',', ';', ' ', '[', '{']) && !rest.starts_with(':'))
        || name.starts_with("edge")
        || name == "links";
    let network = match text::choice(name, KINDS).map(|at| KINDS[at]) {
        Ok("graph") if rest.trim_start().starts_with([':', '=']) || !text.contains('\n') => {
            network::read_text(size, true)
        }
        // Several lines list a network, whatever their title.
        _ if text.contains('\n') => {
            // A first tab ends a header's empty cell, and so is not mere spacing.
            let tab = if raw.trim_start_matches('\u{feff}').starts_with('\t') { "\t" } else { "" };
            network::read_text(&format!("{tab}{text}"), false)
        }
        Ok(kind) => {
            let (topology, clean) = named(kind, &text::without_brackets(size))?;
            return Ok(Value { topology, clean, listed: None });
        }
        Err(_) if lists_links => network::read_text(&text, false),
        Err(cure) => Err(format!("{cure}, with a size, like ring:8").into()),
    };
    let mut network = network?;
    network.skipped.restore_case(raw);
    Ok(listed(network))
}

fn named(kind: &str, rest: &str) -> Read<(Topology, String)> {
    let (size, seed) = match rest.split_once('@') {
        Some((size, seed)) if kind == "random" => (size, Some(seed)),
        _ => (rest, None),
    };
    let mut sides = sides(kind, size)?;
    let (nodes, links) = measure(kind, &mut sides)?;
    if nodes > u64::from(MAX_NODES) {
        return Err(TOO_MANY_NODES.into());
    }
    if links > MAX_LINKS {
        return Err(format!("{} links are over the limit of 67,108,864 (2^26)", grouped(links)));
    }
    let seed = seed.map(|seed| text::number(seed, 0, u32::MAX.into())).transpose()?;
    let suffix = seed.map_or_else(String::new, |seed| format!("@{seed}"));
    let clean = [kind, ":", &joined(&sides, "x"), &suffix].concat();
    let sides: Vec<u32> = sides.into_iter().map(|side| side as u32).collect();
    Ok((make(kind, &sides, nodes as u32, seed.unwrap_or(1) as u32), clean))
}

fn sides(kind: &str, size: &str) -> Read<Vec<u64>> {
    let (counts, example) = match kind {
        "torus" => (2..=3, "8x8 or torus:4x4x4"),
        "grid" => (2..=2, "4x3"),
        "random" => (1..=2, "20x30 (nodes x links)"),
        "hypercube" => (1..=1, "6 (dimensions)"),
        _ => (1..=1, "8"),
    };
    // A comma stands between sides only where it cannot stand between thousands.
    let one_number = counts.contains(&1) && (*counts.end() == 1 || text::is_grouped(size, ','));
    let separators: &[char] =
        if one_number || size.contains(['x', '*']) { &['x', '*'] } else { &[','] };
    let side = |side: &str| match text::number(side, 0, u64::MAX) {
        Err(_) if !side.is_empty() && side.bytes().all(|b| b.is_ascii_digit()) => Some(u64::MAX),
        read => read.ok(),
    };
    let sides: Option<Vec<u64>> = size.split(separators).map(str::trim).map(side).collect();
    sides
        .filter(|sides| counts.contains(&sides.len()))
        .ok_or_else(|| format!("give its size in whole numbers, like {kind}:{example}"))
}

/// Nodes and links, saturating, before anything is built.
fn measure(kind: &str, sides: &mut Vec<u64>) -> Read<(u64, u64)> {
    let product = sides.iter().fold(1u64, |product, &side| product.saturating_mul(side));
    let nodes = match kind {
        "hypercube" => 1 << sides[0].min(32),
        "random" => sides[0],
        _ => product,
    };
    let nodes = nodes.min(1 << 32);
    let links = match kind {
        "torus" if sides.iter().any(|&side| side < 3) => {
            return Err("each side of a torus must be 3 or more".into());
        }
        _ if nodes == 0 => return Err("a network needs at least one node".into()),
        "hypercube" => nodes * sides[0].min(32) / 2,
        "torus" | "grid" => nodes * sides.len() as u64,
        "complete" => pairs(nodes),
        "empty" => 0,
        "random" => {
            if sides.len() == 1 {
                sides.push((nodes * 3 / 2).min(pairs(nodes)));
            }
            if !(nodes - 1..=pairs(nodes)).contains(&sides[1]) {
                let (least, most) = (nodes - 1, pairs(nodes));
                return Err(format!(
                    "a connected graph of {nodes} nodes has {least} to {most} links"
                ));
            }
            sides[1]
        }
        _ => nodes,
    };
    Ok((nodes, links))
}

fn make(kind: &str, sides: &[u32], nodes: u32, seed: u32) -> Topology {
    let generator = match kind {
        "ring" => return Topology::Ring(nodes),
        "hypercube" => return Topology::Hypercube(sides[0]),
        "torus" => {
            let depth = sides.get(2).copied().unwrap_or(1);
            return Topology::Torus(Torus { sides: [sides[0], sides[1], depth] });
        }
        "complete" => return Topology::Complete(nodes),
        "empty" => return Topology::Graph(Arc::new(Graph::listed(nodes, Vec::new(), None))),
        "path" => Generator::Grid { width: 1 },
        "star" => Generator::Star,
        "tree" => Generator::Tree,
        "grid" => Generator::Grid { width: sides[0] },
        _ => Generator::Random { links: sides[1], seed },
    };
    Topology::Graph(Arc::new(Graph::generated(nodes, generator)))
}
