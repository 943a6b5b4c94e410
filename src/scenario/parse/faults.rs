//! The keys `faults` and `slow`.

use super::lists::{MAX_DELAY, items_or_none, tick};
use super::nodes::name;
use super::text::{self, Read};
use crate::engine::{Fault, NEVER, NodeName, Target};
use crate::scenario::MAX_LINKS;
use crate::scenario::given::{GivenFault, SlowLink};
use crate::text::excerpt;

pub fn faults(text: &str) -> Read<Vec<GivenFault>> {
    let mut faults = Vec::new();
    let mut random = 0;
    for item in items_or_none(&text::tightened(text, &['+'])) {
        match fault(&item)? {
            GivenFault::Random(count) if random == 0 => random = count,
            GivenFault::Random(_) => return Err(how_to_write(&item)),
            listed => faults.push(listed),
        }
    }
    if random > 0 {
        faults.push(GivenFault::Random(random));
    }
    Ok(faults)
}

fn how_to_write(item: &str) -> String {
    format!(
        "write \"{}\" like link:P1-P2, link:P1-P2@3-20, crash:P5@4, oneway:P1-P2 or partition:P1.P4",
        excerpt(item)
    )
}

fn fault(item: &str) -> Read<GivenFault> {
    let (what, when) = item.split_once('@').unwrap_or((item, "0"));
    let (from, until) = match when.split_once('-') {
        Some((from, until)) => (tick(from)?, tick(until)?),
        None => (tick(when)?, NEVER),
    };
    if until <= from {
        return Err(format!("in \"{}\", the fault must end after it begins", excerpt(item)));
    }
    let cure = || how_to_write(item);
    let target = match what.split_once(':').ok_or_else(cure)? {
        ("random", count) if what == item => {
            return Ok(GivenFault::Random(text::number(count, 0, MAX_LINKS)? as u32));
        }
        ("partition", side) => {
            let side: Read<Vec<NodeName>> = side.split(['.', '+']).map(name).collect();
            let side = side.map_err(|why| format!("list one side like partition:P1.P4; {why}"))?;
            return Ok(GivenFault::Partition { side, from, until });
        }
        ("crash", node) => Target::Node(name(node)?),
        ("link", ends) => {
            let (a, b) = two_ends(ends).ok_or_else(cure)?;
            Target::Link(name(a)?, name(b)?)
        }
        ("oneway" | "one-way", ends) => {
            let (a, b) = two_ends(ends).ok_or_else(cure)?;
            Target::OneWay(name(a)?, name(b)?)
        }
        _ => return Err(cure()),
    };
    Ok(GivenFault::One(Fault { target, from, until }))
}

/// A label may be negative: `P-4-P3`.
fn two_ends(text: &str) -> Option<(&str, &str)> {
    let (dash, _) = text.match_indices('-').find(|(at, _)| !text[..*at].ends_with('p'))?;
    Some((&text[..dash], &text[dash + 1..]))
}

pub fn slow(text: &str) -> Read<Vec<SlowLink>> {
    let link = |item: &String| {
        let cure =
            || format!("write \"{}\" like P1-P2:50, for a link that takes 50 ticks", excerpt(item));
        let (ends, ticks) = item.trim_start_matches("link:").split_once(':').ok_or_else(cure)?;
        let (a, b) = two_ends(ends).ok_or_else(cure)?;
        let ends = (name(a)?, name(b)?);
        Ok(SlowLink { ends, ticks: text::number(ticks, 1, MAX_DELAY)? as u32 })
    };
    items_or_none(text).iter().map(link).collect()
}
