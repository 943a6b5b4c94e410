//! The keys that name nodes, links and ticks: starters, the schedule and the rest.

use super::nodes::Nodes;
use super::text::{self, Read};
use crate::engine::*;
use crate::text::{excerpt, joined};

pub const MAX_DELAY: u64 = 1_000_000;
/// Leaves room for every delay of a longest run below 2^53.
pub const MAX_TICK: u64 = 1_000_000_000_000_000;

pub fn tick(text: &str) -> Read<Tick> {
    text::number(text, 0, MAX_TICK).map_err(|cure| format!("tick {cure}"))
}

pub fn or_none(clean: String) -> String {
    if clean.is_empty() { "none".into() } else { clean }
}

pub fn items_or_none(text: &str) -> Vec<String> {
    if text == "none" { Vec::new() } else { text::items(text) }
}

pub fn starters(text: &str, nodes: &Nodes) -> Read<(Starters, String)> {
    let items = text::items(text);
    match &items[..] {
        [] => return Err("use all, or list nodes with optional wake times, like P1,P3@5".into()),
        [all] if all == "all" => return Ok((Starters::All, "all".into())),
        [one] if one.starts_with("random") => {
            let count = one.strip_prefix("random:").unwrap_or(one);
            let count = text::number(count, 1, nodes.config.nodes().into())
                .map_err(|cure| format!("write random:3 for three random starters; {cure}"))?;
            return Ok((Starters::Random(count as u32), format!("random:{count}")));
        }
        _ => {}
    }
    wakes(text, nodes).map(|(starters, clean)| (Starters::Listed(starters), clean))
}

/// Nodes, each with a tick.
pub fn wakes(text: &str, nodes: &Nodes) -> Read<(Vec<(NodeId, Tick)>, String)> {
    let wake = |item: &String| {
        let (name, at) = item.split_once('@').unwrap_or((item, "0"));
        Ok((nodes.read(name)?, tick(at)?))
    };
    let mut wakes = text::items(text).iter().map(wake).collect::<Read<Vec<_>>>()?;
    wakes.sort();
    wakes.dedup();
    let clean = write_starters(&wakes, nodes.config);
    Ok((wakes, clean))
}

/// `150-300`, or one number that stands for both ends.
pub fn range(text: &str, min: u64, max: u64) -> Read<(u32, u32)> {
    let range = text::without_brackets(text).replace("..", "-").replace(" to ", "-");
    let (least, most) = range.split_once('-').or(range.split_once(',')).unwrap_or((&range, &range));
    let least = text::number(least, min, max)?;
    Ok((least as u32, text::number(most, least, max)? as u32))
}

/// A chance from 0 to 1, or a percentage, in parts of [`CERTAIN`].
pub fn chance(text: &str) -> Read<(u32, String)> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 0.01));
    let share = number.trim().replace(',', ".").parse().map(|number: f64| number * scale);
    let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
    let share = share.ok_or("give a chance from 0 to 1, like 0.1, or a percentage, like 10%")?;
    let parts = (share * f64::from(CERTAIN)).round();
    if parts == 0.0 && share > 0.0 {
        return Err("the smallest chance above 0 is 0.000001".into());
    }
    Ok((parts as u32, (parts / f64::from(CERTAIN)).to_string()))
}

pub fn write_starters(starters: &[(NodeId, Tick)], config: &Config) -> String {
    let write = |&(node, at): &_| {
        let name = config.written(node);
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
            (Deposed::Node(node), nodes.config.written(node))
        }
    })
}

pub fn delay(text: &str) -> Read<(Delay, String)> {
    if text == "unit" {
        return Ok((Delay::UNIT, text.into()));
    }
    let range = text::without_brackets(text.strip_prefix("uniform").unwrap_or(text));
    let (min, max) = self::range(range.trim_start_matches([':', ' ']), 1, MAX_DELAY)
        .map_err(|cure| format!("use unit, or like uniform:1-10; {cure}"))?;
    Ok((Delay { min, max }, format!("uniform:{min}-{max}")))
}

pub fn schedule(text: &str) -> Read<(Schedule, String)> {
    let mut schedule = Schedule::default();
    for item in items_or_none(text) {
        let (number, fate) = item.split_once('@').ok_or_else(|| {
            let item = excerpt(&item);
            format!("write \"{item}\" like 5@7 (message 5 arrives at 7), 5@lost or t2@9 (a timer)")
        })?;
        let count = |number| text::number(number, 1, MAX_TICK);
        if let Some(message) = number.strip_prefix('c') {
            schedule.copies.push((count(message)?, tick(fate)?));
            continue;
        }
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
    schedule.copies.sort();
    let messages = schedule.messages.iter().map(|(number, fate)| match fate {
        Some(tick) => format!("{number}@{tick}"),
        None => format!("{number}@lost"),
    });
    let timers = schedule.timers.iter().map(|(number, tick)| format!("t{number}@{tick}"));
    let copies = schedule.copies.iter().map(|(number, tick)| format!("c{number}@{tick}"));
    or_none(joined(messages.chain(copies).chain(timers), ","))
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
