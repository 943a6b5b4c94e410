//! What Raft needs to be safe, and what more it needs to elect anyone.

use super::{FORGET, HEARTBEAT, TIMEOUT};
use crate::author::*;

pub const ASSUMPTIONS: &[Assumption] = &[
    Assumption::new("that a node's vote survives a crash", |config, _| {
        (config.has_recoveries() && FORGET.get(&config.parameters) == 1)
            .then(|| "here it is forgotten".into())
    }),
    Assumption::new("that a majority can reach each other in the end", no_majority)
        .proved_by_success(),
    Assumption::new("time-outs that are long enough, and that differ", |config, _| {
        let ((shortest, longest), delay) = (TIMEOUT.range(&config.parameters), config.delay.max);
        let between_heartbeats = HEARTBEAT.get(&config.parameters) + delay - config.delay.min;
        match () {
            () if longest < 2 * delay => Some(format!("a round trip can take {} ticks", 2 * delay)),
            () if shortest < between_heartbeats => {
                Some(format!("heartbeats can be {between_heartbeats} ticks apart"))
            }
            () => (longest - shortest < config.delay.min)
                .then(|| "they differ by less than the delay".into()),
        }
    })
    .proved_by_success(),
];

/// Ten of the longest time-outs after the last thing that the scenario makes happen.
pub fn until(config: &Config) -> Tick {
    config.last_planned_tick() + 10 * Tick::from(TIMEOUT.range(&config.parameters).1)
}

/// Whether, where the run stops, no node can talk both ways with a majority.
fn no_majority(config: &Config, instance: &Instance) -> Option<String> {
    let (faults, end, nodes) = (&instance.faults, config.until, config.nodes());
    let is_up = |node: NodeId| !faults.down(node, end);
    let up = (0..nodes).filter(|&node| is_up(node)).count() as u32;
    let reach = |a: NodeId| {
        let both_ways = |&b: &NodeId| !faults.lose(a, b, end, end) && !faults.lose(b, a, end, end);
        if faults.touch(a) { (0..nodes).filter(both_ways).count() as u32 } else { up }
    };
    let most = (0..nodes).filter(|&node| is_up(node)).map(reach).max().unwrap_or(0);
    (2 * most <= nodes).then(|| format!("at most {most} of the {nodes} nodes can"))
}
