//! Raft: the formulas of Ongaro (2014, chapter 9), and ready scenarios.

use super::{PREVOTE, TIMEOUT};
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};
use crate::engine::Fault;

/// Ongaro's model: all timers start together, a majority is up throughout, and every message
/// takes the same time, with a round trip shorter than any time-out.
fn analysed(config: &Config) -> bool {
    let (shortest, longest) = TIMEOUT.range(&config.parameters);
    let down_throughout =
        |fault: &Fault<_>| fault.target.ends().is_none() && fault.lasts_throughout();
    config.everyone_starts()
        && config.faults.iter().all(down_throughout)
        && 2 * config.never_crashed() > config.nodes()
        && config.nodes() > 1
        && (config.loss, config.duplication, config.random_faults) == (0, 0, 0)
        && !config.delays_vary()
        && 2 * config.delay.max < shortest
        && config.delay.max <= longest - shortest
        && PREVOTE.get(&config.parameters) == 0
        && config.parameters.per_node.is_empty()
}

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Estimate, SplitVotes), "Ongaro", "Pₛ", analysed),
        Curve::new((Estimate, Time), "Ongaro", "(t + r/(s + 1))/(1 − Pₛ) + 2δ", |config| {
            analysed(config) && config.until_elected
        }),
    ],
    presets: &[
        Preset::new(
            Gallery,
            "A calm election",
            "topology=complete:5&delay=15&until=500",
            "The first node to time out asks for votes, and wins before any other times out.",
        ),
        Preset::new(
            Example,
            "A split vote",
            "topology=complete:4&delay=15&until=600&seed=6",
            "Several nodes time out almost together, so nobody wins term 1. New _time-outs_ break the tie.",
        ),
        Preset::new(
            Example,
            "The leader crashes",
            "topology=complete:5&delay=15&faults=crash:4@400&until=1000",
            "The _heartbeats_ stop, a _follower_ times out, and term 2 has a new leader.",
        ),
        Preset::new(
            Example,
            "A leader in a minority",
            "topology=complete:5&delay=15&faults=partition:3.4@400&until=1100",
            "The old leader still leads term 1, while the _majority_ elects another for term 2.",
        ),
        Preset::new(
            Example,
            "A node rejoins",
            "topology=complete:5&delay=15&faults=partition:2@300-1000&until=1700",
            "A node that is cut off starts term after term. When it is back, its high term makes \
             a good leader step down.",
        ),
        Preset::new(
            Example,
            "It rejoins, with Pre-Vote",
            "topology=complete:5&prevote=true&delay=15&faults=partition:2@300-1000&until=1700",
            "A node that is cut off gets no _majority_ for a new term, so the leader stays when it \
             is back.",
        ),
        Preset::new(
            Failure,
            "Two leaders take turns",
            "labels=1,2,3&delay=15&faults=link:0-2&until=3000",
            "P1 and P3 cannot hear each other. Each times out in turn, and deposes the other \
             through P2.",
        ),
        Preset::new(
            Example,
            "Pre-Vote ends the turns",
            "labels=1,2,3&prevote=true&delay=15&faults=link:0-2&until=3000",
            "P2 still hears its leader, so it refuses the other node's Pre-Vote, and the leader \
             stays.",
        ),
        Preset::new(
            Failure,
            "Pre-Vote gets stuck",
            "labels=1,2,3,4,5&prevote=true&delay=15&faults=link:0-3@100,link:2-3@100,crash:4@100\
             &until=3100&schedule=t4@10",
            "The leader P4 reaches only P2. P1 and P3 need P2 for a majority, but it refuses \
             them while it hears P4.",
        ),
        Preset::new(
            Example,
            "CheckQuorum frees it",
            "labels=1,2,3,4,5&prevote=true&checkquorum=true&delay=15\
             &faults=link:0-3@100,link:2-3@100,crash:4@100&until=3100&schedule=t4@10",
            "P4 hears no majority, and steps down. Then P2 is free to vote for a new leader.",
        ),
        Preset::new(
            Failure,
            "A forgotten vote",
            "topology=complete:3&forget=true&delay=30&faults=crash:1@185-200&until=236\
             &schedule=t1@150,t2@300,t3@175",
            "A node votes, restarts, and votes again in the same term. So that term has two leaders.",
        ),
        Preset::new(
            Lesson,
            "A forgotten vote",
            "topology=complete:3&forget=true&terms=2&restarts=1",
            "What if a node does not write its vote to disk?",
        ),
    ],
    ..Notes::NONE
};
