//! The keys that name nodes, links and ticks: starters, the schedule and the rest.

use super::nodes;
use super::text::{self, Read};
use crate::engine::*;
use crate::scenario::MAX_NODES;
use crate::scenario::given::{GivenDelay, Until};
use crate::text::excerpt;

pub const MAX_DELAY: u64 = 1_000_000;
/// Leaves room for every delay of a longest run below 2^53.
pub const MAX_TICK: u64 = 1_000_000_000_000_000;

pub fn tick(text: &str) -> Read<Tick> {
    text::number(text, 0, MAX_TICK).map_err(|cure| format!("tick {cure}"))
}

pub fn items_or_none(text: &str) -> Vec<String> {
    if text == "none" { Vec::new() } else { text::items(text) }
}

/// The ticks in `random:2@1-10`, if the starters have that form.
pub fn random_wakes(text: &str) -> Read<Option<(u32, u32)>> {
    match text.split_once('@') {
        Some((_, ticks)) if text.starts_with("random") => {
            let advice = |cure| format!("write random:3@1-10 for wake times from 1 to 10; {cure}");
            range(ticks.trim(), 0, MAX_DELAY).map(Some).map_err(advice)
        }
        _ => Ok(None),
    }
}

pub fn starters(text: &str) -> Read<Starters> {
    let text = match text.split_once('@') {
        Some((count, _)) if text.starts_with("random") => count,
        _ => text,
    };
    match &text::items(text)[..] {
        [] => Err("use all, or list nodes with optional wake times, like P1,P3@5".into()),
        [all] if all == "all" => Ok(Starters::All),
        [one] if one.starts_with("random") => {
            let count = one.strip_prefix("random:").unwrap_or(one);
            let count = text::number(count, 1, MAX_NODES.into())
                .map_err(|cure| format!("write random:3 for three random starters; {cure}"))?;
            Ok(Starters::Random(count as u32))
        }
        _ => wakes(text).map(Starters::Listed),
    }
}

/// Nodes, each with a tick.
pub fn wakes(text: &str) -> Read<Vec<(NodeName, Tick)>> {
    let wake = |item: &String| {
        let (node, at) = item.split_once('@').unwrap_or((item, "0"));
        Ok((nodes::name(node)?, tick(at)?))
    };
    text::items(text).iter().map(wake).collect()
}

/// `150-300`, or one number that stands for both ends.
pub fn range(text: &str, min: u64, max: u64) -> Read<(u32, u32)> {
    let range = text::without_brackets(text).replace("..", "-").replace(" to ", "-");
    let (least, most) = range.split_once('-').or(range.split_once(',')).unwrap_or((&range, &range));
    let least = text::number(least, min, max)?;
    Ok((least as u32, text::number(most, least, max)? as u32))
}

/// A chance from 0 to 1, or a percentage, in parts of [`CERTAIN`].
pub fn chance(text: &str) -> Read<u32> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 0.01));
    let share = number.trim().replace(',', ".").parse().map(|number: f64| number * scale);
    let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
    let share = share.ok_or("give a chance from 0 to 1, like 0.1, or a percentage, like 10%")?;
    let parts = (share * f64::from(CERTAIN)).round();
    if parts == 0.0 && share > 0.0 {
        return Err("the smallest chance above 0 is 0.000001".into());
    }
    Ok(parts as u32)
}

pub fn deposed(text: &str) -> Read<Deposed> {
    match text {
        "none" => Ok(Deposed::Nobody),
        "best" => Ok(Deposed::Best),
        _ => nodes::name(text).map(Deposed::Node).map_err(|cure| format!("{cure}; or use none")),
    }
}

pub fn delay(text: &str) -> Read<GivenDelay> {
    if text == "unit" {
        return Ok(GivenDelay::Unit);
    }
    let range = text::without_brackets(text.strip_prefix("uniform").unwrap_or(text));
    let (min, max) = self::range(range.trim_start_matches([':', ' ']), 1, MAX_DELAY)
        .map_err(|cure| format!("use unit, or like uniform:1-10; {cure}"))?;
    Ok(GivenDelay::between(min, max))
}

pub fn until(text: &str) -> Read<Until> {
    let tick = |text: &str| {
        text::number(text.trim(), 0, MAX_TICK)
            .map_err(|cure| format!("{cure}, or elected, or like elected@20000"))
    };
    match text.split_once('@') {
        None if text == "elected" => Ok(Until::Elected(None)),
        Some((word, last)) if word.trim() == "elected" => Ok(Until::Elected(Some(tick(last)?))),
        _ => tick(text).map(Until::Tick),
    }
}

pub fn schedule(text: &str) -> Read<Schedule> {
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
    Ok(schedule)
}

pub fn numbers(text: &str, min: u32, max: u32) -> Read<Vec<u32>> {
    let number = |item: &String| Ok(text::item(item, min.into(), max.into())? as u32);
    items_or_none(text).iter().map(number).collect()
}

/// Numbers and ranges, such as `5, 10-20, 50-200:50`, where the last has a step. It stops early
/// once it has more than `most`.
pub fn ranges(text: &str, min: u32, max: u32, most: usize) -> Read<Vec<u32>> {
    let text = text.replace("...", "-").replace("..", "-").replace('…', "-").replace(" to ", "-");
    let mut all = Vec::new();
    for item in items_or_none(&text) {
        let Some((first, rest)) = item.split_once('-').filter(|(first, _)| !first.is_empty())
        else {
            all.push(text::item(&item, min.into(), max.into())? as u32);
            continue;
        };
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        let in_range = |cure| format!("write a range like 10-20, or 10-100:10 with a step; {cure}");
        let first = text::number(first, min.into(), max.into()).map_err(in_range)?;
        let last = text::number(last, first, max.into()).map_err(in_range)?;
        let step = text::number(step, 1, max.into()).map_err(in_range)?;
        all.extend((first as u32..=last as u32).step_by(step as usize).take(most + 1));
        if all.len() > most {
            break;
        }
    }
    Ok(all)
}

/// Whether each node sends clockwise. No value at all leaves it to the coins.
pub fn directions(text: &str) -> Read<Vec<bool>> {
    if text == "random" {
        return Ok(Vec::new());
    }
    let letters = text::items(text).concat();
    if letters.is_empty() || !letters.bytes().all(|letter| matches!(letter, b'c' | b'a')) {
        return Err("use random, or a letter for each node: c clockwise, a anticlockwise".into());
    }
    Ok(letters.bytes().map(|letter| letter == b'c').collect())
}

/// `P1:150,P2:180`, or just `150,180` for the nodes in order of place.
pub fn numbers_by_node(text: &str, min: u32, max: u32) -> Read<Vec<(NodeName, u32)>> {
    let items = items_or_none(&text.replace('=', ":"));
    let is_named = items.iter().any(|item| item.contains(':'));
    let read = |(place, item): (usize, &String)| {
        let (node, number) = match item.split_once(':') {
            Some((node, number)) => (nodes::name(node)?, number),
            None if !is_named => (NodeName::Place(place as NodeId), &item[..]),
            None => return Err(format!("write \"{}\" like P1:150", excerpt(item))),
        };
        Ok((node, text::item(number, min.into(), max.into())? as u32))
    };
    items.iter().enumerate().map(read).collect()
}

#[cfg(test)]
mod tests {
    use crate::Scenario;

    #[test]
    fn sizes_may_be_ranges() {
        let read = |text: &str| {
            let scenario = Scenario::from_pairs(vec![("sizes".into(), text.into())]).ok()?;
            scenario.get("sizes").map(String::from)
        };
        for text in ["3-6", "3 – 6", "3..6", "3 to 6", "3, 4-5; 6", "[3-6]"] {
            assert_eq!(read(text).as_deref(), Some("3,4,5,6"), "{text}");
        }
        assert_eq!(read("5 10-35:10").as_deref(), Some("5,10,20,30"));
        for text in ["6-3", "3-", "-3", "1-16000000", "3-9:0", "0-4"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
