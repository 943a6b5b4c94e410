//! The keys `faults` and `slow`.

use super::lists::{MAX_DELAY, items_or_none, or_none, tick};
use super::nodes::Nodes;
use super::text::{self, Read};
use crate::engine::{Config, Fault, NEVER, NodeId, Target};
use crate::text::{excerpt, grouped, joined};

/// The most links that a scenario's partitions may cut.
const MAX_CUT: usize = 100_000;

/// The listed faults, and how many more links fail at random. A partition becomes its links.
pub fn faults(text: &str, nodes: &Nodes) -> Read<((Vec<Fault>, u32), String)> {
    let (mut faults, mut random, mut clean, mut cut) = (Vec::new(), 0, Vec::new(), 0);
    let name = |node| nodes.config.written(node);
    for item in items_or_none(&text::tightened(text, &['+'])) {
        let cure = || {
            let item = excerpt(&item);
            format!(
                "write \"{item}\" like link:P1-P2, link:P1-P2@3-20, crash:P5@4, oneway:P1-P2 or partition:P1.P4"
            )
        };
        let (what, when) = item.split_once('@').unwrap_or((&item, "0"));
        let (from, until) = match when.split_once('-') {
            Some((from, until)) => (tick(from)?, tick(until)?),
            None => (tick(when)?, NEVER),
        };
        if until <= from {
            return Err(format!("in \"{}\", the fault must end after it begins", excerpt(&item)));
        }
        let fault = |target| Fault { target, from, until };
        let target = match what.split_once(':').ok_or_else(cure)? {
            ("random", count) if what == item && random == 0 => {
                random = text::number(count, 0, nodes.config.topology.links())? as u32;
                continue;
            }
            ("crash", node) => Target::Node(nodes.read(node)?),
            ("link", ends) => {
                two_ends(ends).ok_or_else(cure).and_then(|(a, b)| nodes.link(a, b))?
            }
            ("oneway" | "one-way", ends) => {
                let (a, b) = two_ends(ends).ok_or_else(cure)?;
                nodes.linked_places(a, b).map(|(a, b)| Target::OneWay(a, b))?
            }
            ("partition", side) => {
                let side = side.split(['.', '+']).map(|node| nodes.read(node));
                let side = side
                    .collect::<Read<Vec<_>>>()
                    .map_err(|why| format!("list one side like partition:P1.P4; {why}"))?;
                let links = links_out_of(&side, nodes, MAX_CUT - cut)?;
                cut += links.len();
                faults.extend(links.into_iter().map(fault));
                let period = fault(Target::Node(0)).period();
                clean
                    .push(format!("partition:{}{period}", joined(side.into_iter().map(name), ".")));
                continue;
            }
            _ => return Err(cure()),
        };
        faults.push(fault(target));
        clean.push(fault(target).written(name));
    }
    clean.extend((random > 0).then(|| format!("random:{random}")));
    Ok(((faults, random), or_none(clean.join(","))))
}

pub fn write_faults(faults: &[Fault], config: &Config) -> String {
    joined(faults.iter().map(|fault| fault.written(|node| config.written(node))), ",")
}

/// A label may be negative: `P-4-P3`.
fn two_ends(text: &str) -> Option<(&str, &str)> {
    let (dash, _) = text.match_indices('-').find(|(at, _)| !text[..*at].ends_with('p'))?;
    Some((&text[..dash], &text[dash + 1..]))
}

/// Up to `most` links between these nodes and the rest.
fn links_out_of(side: &[NodeId], nodes: &Nodes, most: usize) -> Read<Vec<Target>> {
    let topology = &nodes.config.topology;
    let too_many = || {
        format!("partitions may cut up to {} links; use a smaller network", grouped(MAX_CUT as u64))
    };
    let mut side = side.iter().map(|&name| nodes.place(name)).collect::<Read<Vec<_>>>()?;
    side.sort_unstable();
    side.dedup();
    if side.len() == topology.nodes() as usize {
        return Err("a partition needs two sides: list only the nodes of one".into());
    }
    let ports =
        |side: &[NodeId]| side.iter().map(|&node| topology.degree(node) as usize).sum::<usize>();
    if !topology.is_at_hand() || ports(&side) > 10 * most {
        return Err(too_many());
    }
    let outside = |far: &NodeId| side.binary_search(far).is_err();
    let links = side.iter().flat_map(|&node| {
        topology.neighbours(node).filter(outside).map(move |far| Target::link(node, far))
    });
    Some(links.collect::<Vec<_>>()).filter(|links| links.len() <= most).ok_or_else(too_many)
}

/// A link, and the ticks that it takes.
type SlowLink = ((NodeId, NodeId), u32);

pub fn slow(text: &str, nodes: &Nodes) -> Read<(Vec<SlowLink>, String)> {
    let link = |item: &String| {
        let cure =
            || format!("write \"{}\" like P1-P2:50, for a link that takes 50 ticks", excerpt(item));
        let (ends, ticks) = item.trim_start_matches("link:").split_once(':').ok_or_else(cure)?;
        let (a, b) =
            two_ends(ends).ok_or_else(cure).and_then(|(a, b)| nodes.linked_places(a, b))?;
        Ok(((a.min(b), a.max(b)), text::number(ticks, 1, MAX_DELAY)? as u32))
    };
    let mut links = items_or_none(text).iter().map(link).collect::<Read<Vec<_>>>()?;
    links.sort();
    links.dedup();
    if let Some(((a, b), _)) =
        links.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| pair[0])
    {
        return Err(format!("link {a}-{b} has two delays: keep one"));
    }
    let clean =
        or_none(joined(links.iter().map(|((a, b), ticks)| format!("{a}-{b}:{ticks}")), ","));
    Ok((links, clean))
}
