//! What Raft needs to be safe, and what more it needs to keep a leader.

use super::{CHECKQUORUM, FORGET, HEARTBEAT, PREVOTE, TIMEOUT, TIMEOUTS};
use crate::author::*;
use crate::engine::Reach;

pub const ASSUMPTIONS: &[Assumption] = &[
    Assumption::new("that a node's vote survives a crash", |config, _| {
        (config.has_recoveries() && is_on(&FORGET, config)).then(|| "here it is forgotten".into())
    })
    .needs_restart("no vote was ever forgotten"),
    Assumption::new("that a majority can reach each other in the end", no_majority)
        .proved_by_success(),
    Assumption::new("time-outs that are long enough, and that differ", bad_timeouts)
        .proved_by_success(),
    Assumption::new(
        "that a node which cannot hear the leader cannot reach its followers",
        livelock,
    )
    .proved_by_success(),
    Assumption::new("that a leader without a majority steps down", deadlock).proved_by_success(),
    Assumption::new("that few heartbeats in a row are lost", |config, _| {
        (config.loss > 0).then(|| "any message may be lost".into())
    })
    .proved_by_success(),
];

/// The shortest and the longest time-out of any node.
pub fn timeouts(config: &Config) -> (u32, u32) {
    let drawn = TIMEOUT.range(&config.parameters);
    let fixed = TIMEOUTS.range(&config.parameters);
    match config.parameters.per_node.len() as u32 {
        0 => drawn,
        count if count == config.nodes() => fixed,
        _ => (drawn.0.min(fixed.0), drawn.1.max(fixed.1)),
    }
}

/// Ten of the longest time-outs after the last thing that the scenario makes happen.
pub fn until(config: &Config) -> Tick {
    config.last_planned_tick() + 10 * Tick::from(timeouts(config).1)
}

fn is_on(flag: &Parameter, config: &Config) -> bool {
    flag.get(&config.parameters) == 1
}

fn at_the_end<'a>(config: &'a Config, instance: &'a Instance) -> Reach<'a> {
    Reach { config, instance, tick: config.until }
}

fn no_majority(config: &Config, instance: &Instance) -> Option<String> {
    let most = at_the_end(config, instance).largest_group();
    let nodes = config.nodes();
    (2 * most <= nodes).then(|| format!("at most {most} of the {nodes} nodes can"))
}

fn bad_timeouts(config: &Config, _: &Instance) -> Option<String> {
    let (shortest, longest) = timeouts(config);
    let delay = config.delay;
    let between_heartbeats = HEARTBEAT.get(&config.parameters) + delay.max - delay.min;
    if longest < 2 * delay.max {
        Some(format!("a round trip can take {} ticks", 2 * delay.max))
    } else if shortest < between_heartbeats {
        Some(format!("heartbeats can be {between_heartbeats} ticks apart"))
    } else if longest - shortest < delay.min {
        Some("they differ by less than the delay".into())
    } else {
        None
    }
}

/// One node does not hear another, although a third can talk with both.
struct PartialCut {
    speaker: NodeId,
    deaf: NodeId,
    between: NodeId,
}

fn partial_cut(config: &Config, instance: &Instance) -> Option<PartialCut> {
    let reach = at_the_end(config, instance);
    let ends = instance.faults.links().into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let mut cuts = ends.filter(|&(a, b)| reach.is_up(a) && reach.is_up(b) && !reach.delivers(a, b));
    cuts.find_map(|(speaker, deaf)| {
        let mut others = (0..config.nodes()).filter(|&node| node != speaker && node != deaf);
        let between =
            others.find(|&node| reach.connects(speaker, node) && reach.connects(node, deaf))?;
        Some(PartialCut { speaker, deaf, between })
    })
}

fn livelock(config: &Config, instance: &Instance) -> Option<String> {
    let cut = partial_cut(config, instance).filter(|_| !is_on(&PREVOTE, config))?;
    let name = |node| node_name(node, config, instance);
    Some(format!(
        "{} cannot hear {}, and can depose it through {}. Pre-Vote prevents that",
        name(cut.deaf),
        name(cut.speaker),
        name(cut.between)
    ))
}

fn deadlock(config: &Config, instance: &Instance) -> Option<String> {
    let can_stick = is_on(&PREVOTE, config) && !is_on(&CHECKQUORUM, config);
    (can_stick && partial_cut(config, instance).is_some()).then(|| {
        "here it does not, and a node that still hears it refuses every Pre-Vote. CheckQuorum \
         prevents that"
            .into()
    })
}
