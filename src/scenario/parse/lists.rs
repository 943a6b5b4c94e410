//! The keys that name nodes, links and ticks: starters, faults, the schedule and the rest.

use super::nodes::Nodes;
use super::text::{self, Read};
use crate::engine::*;
use crate::text::{excerpt, joined};

pub const MAX_DELAY: u64 = 1_000_000;
/// Leaves room for every delay of a longest run below 2^53.
pub const MAX_TICK: u64 = 1_000_000_000_000_000;

fn tick(text: &str) -> Read<Tick> {
    text::number(text, 0, MAX_TICK).map_err(|cure| format!("tick {cure}"))
}

fn or_none(clean: String) -> String {
    if clean.is_empty() { "none".into() } else { clean }
}

fn items_or_none(text: &str) -> Vec<String> {
    if text == "none" { Vec::new() } else { text::items(text) }
}

pub fn starters(text: &str, nodes: &Nodes) -> Read<(Starters, String)> {
    let items = text::items(text);
    match &items[..] {
        [] => return Err("use all, or list nodes with optional wake times, like 0,3@5".into()),
        [all] if all == "all" => return Ok((Starters::All, "all".into())),
        [one] if one.starts_with("random") => {
            let count = one.strip_prefix("random:").unwrap_or(one);
            let count = text::number(count, 1, nodes.config.nodes().into())
                .map_err(|cure| format!("write random:3 for three random starters; {cure}"))?;
            return Ok((Starters::Random(count as u32), format!("random:{count}")));
        }
        _ => {}
    }
    let starter = |item: &String| {
        let (name, at) = item.split_once('@').unwrap_or((item, "0"));
        Ok((nodes.read(name)?, tick(at)?))
    };
    let mut starters = items.iter().map(starter).collect::<Read<Vec<_>>>()?;
    starters.sort();
    starters.dedup();
    let clean = write_starters(&starters, nodes.config);
    Ok((Starters::Listed(starters), clean))
}

pub fn write_starters(starters: &[(NodeId, Tick)], config: &Config) -> String {
    let write = |&(node, at): &_| {
        let name = config.node_name(node, "");
        if at == 0 { name } else { format!("{name}@{at}") }
    };
    joined(starters.iter().map(write), ",")
}

pub fn deposed(text: &str, nodes: &Nodes) -> Read<(Deposed, String)> {
    Ok(match text {
        "none" => (Deposed::Nobody, text.into()),
        "best" => (Deposed::Best, text.into()),
        _ => {
            let node = nodes.read(text).map_err(|cure| format!("{cure}; or use none"))?;
            (Deposed::Node(node), nodes.config.node_name(node, ""))
        }
    })
}

pub fn delay(text: &str) -> Read<(Delay, String)> {
    if text == "unit" {
        return Ok((Delay::UNIT, text.into()));
    }
    let range = text::without_brackets(text.strip_prefix("uniform").unwrap_or(text));
    let range = range.trim_start_matches([':', ' ']).replace("..", "-");
    let (min, max) = range.split_once('-').or(range.split_once(',')).unwrap_or((&range, &range));
    let read = || {
        let min = text::number(min, 1, MAX_DELAY)?;
        Ok(Delay { min: min as u32, max: text::number(max, min, MAX_DELAY)? as u32 })
    };
    let delay = read().map_err(|cure: String| format!("use unit, or like uniform:1-10; {cure}"))?;
    Ok((delay, format!("uniform:{}-{}", delay.min, delay.max)))
}

/// The listed faults, and how many more links fail at random.
pub fn faults(text: &str, nodes: &Nodes) -> Read<((Vec<Fault>, u32), String)> {
    let (mut faults, mut random) = (Vec::new(), 0);
    for item in items_or_none(text) {
        let cure =
            || format!("write \"{}\" like link:0-1, link:0-1@3-20 or crash:5@4", excerpt(&item));
        let (what, when) = item.split_once('@').unwrap_or((&item, "0"));
        let target = match what.split_once(':').ok_or_else(cure)? {
            ("random", count) if what == item && random == 0 => {
                random = text::number(count, 0, nodes.config.topology.links())? as u32;
                continue;
            }
            ("crash", name) => Target::Node(nodes.read(name)?),
            ("link", ends) => {
                // A label may be negative: `P-4-P3`.
                let dash = ends.match_indices('-').find(|(at, _)| !ends[..*at].ends_with('p'));
                let (a, b) = ends.split_at(dash.ok_or_else(cure)?.0);
                nodes.link(a, &b[1..])?
            }
            _ => return Err(cure()),
        };
        let (from, until) = match when.split_once('-') {
            Some((from, until)) => (tick(from)?, tick(until)?),
            None => (tick(when)?, NEVER),
        };
        if until <= from {
            return Err(format!("in \"{}\", the fault must end after it begins", excerpt(&item)));
        }
        faults.push(Fault { target, from, until });
    }
    let clean = write_faults(&faults, random, nodes.config);
    Ok(((faults, random), clean))
}

pub fn write_faults(faults: &[Fault], random: u32, config: &Config) -> String {
    let random = (random > 0).then(|| format!("random:{random}"));
    or_none(joined(
        faults.iter().map(|fault| fault.written(|node| config.node_name(node, ""))).chain(random),
        ",",
    ))
}

pub fn schedule(text: &str) -> Read<(Schedule, String)> {
    let mut schedule = Schedule::default();
    for item in items_or_none(text) {
        let (number, fate) = item.split_once('@').ok_or_else(|| {
            let item = excerpt(&item);
            format!("write \"{item}\" like 5@7 (message 5 arrives at 7), 5@lost or t2@9 (a timer)")
        })?;
        let count = |number| text::number(number, 1, MAX_TICK);
        match (number.strip_prefix('t'), fate) {
            (Some(timer), at) => schedule.timers.push((count(timer)?, tick(at)?)),
            (None, "lost") => schedule.messages.push((count(number)?, None)),
            (None, at) => schedule.messages.push((count(number)?, Some(tick(at)?))),
        }
    }
    let clean = write_schedule(&mut schedule);
    let messages = schedule.messages.windows(2).find(|pair| pair[0].0 == pair[1].0);
    let timers = schedule.timers.windows(2).find(|pair| pair[0].0 == pair[1].0);
    match messages.map(|pair| pair[0].0).or(timers.map(|pair| pair[0].0)) {
        Some(number) => Err(format!("number {number} has two entries: keep one")),
        None => Ok((schedule, clean)),
    }
}

/// Puts a schedule in order, and writes it.
pub fn write_schedule(schedule: &mut Schedule) -> String {
    schedule.messages.sort();
    schedule.timers.sort();
    let messages = schedule.messages.iter().map(|(number, fate)| match fate {
        Some(tick) => format!("{number}@{tick}"),
        None => format!("{number}@lost"),
    });
    let timers = schedule.timers.iter().map(|(number, tick)| format!("t{number}@{tick}"));
    or_none(joined(messages.chain(timers), ","))
}

pub fn numbers(text: &str, min: u32, max: u32) -> Read<(Vec<u32>, String)> {
    let number = |item: &String| Ok(text::item(item, min.into(), max.into())? as u32);
    let numbers = items_or_none(text).iter().map(number).collect::<Read<Vec<_>>>()?;
    let clean = or_none(joined(&numbers, ","));
    Ok((numbers, clean))
}

/// Whether each node sends clockwise; `None` leaves it to the coins.
pub fn directions(text: &str, nodes: u32) -> Read<(Option<Vec<bool>>, String)> {
    if text == "random" {
        return Ok((None, text.into()));
    }
    let letters = text::items(text).concat();
    if !letters.bytes().all(|letter| matches!(letter, b'c' | b'a')) {
        return Err("use random, or a letter for each node: c clockwise, a anticlockwise".into());
    }
    if ![1, nodes as usize].contains(&letters.len()) {
        let count = letters.len();
        return Err(format!("there are {count} letters for {nodes} nodes: give each node one"));
    }
    let clockwise = letters.bytes().cycle().take(nodes as usize).map(|letter| letter == b'c');
    Ok((Some(clockwise.collect()), letters))
}
