//! Saturation's count, and the trees that algorithms mark, against Kruskal's.

use super::random::{Dice, cases};
use super::support::*;
use crate::Scenario;
use crate::engine::{Cause, LinkMark, NEVER, NodeId};
use std::collections::BTreeSet;

/// The links that end with one of these marks, lower node first.
fn marked(scenario: &Scenario, wanted: &[LinkMark]) -> BTreeSet<(NodeId, NodeId)> {
    let mut run = scenario.observe();
    run.advance(NEVER, u64::MAX);
    let ends = |a| run.marks(a).into_iter().map(move |(b, mark)| (a, b, mark));
    let ends = (0..scenario.setup().nodes()).flat_map(ends).filter(|end| wanted.contains(&end.2));
    ends.map(|(a, b, _)| (a.min(b), a.max(b))).collect()
}

/// Keeps each link in turn unless it closes a cycle.
fn forest(
    nodes: u32,
    links: impl IntoIterator<Item = (NodeId, NodeId)>,
) -> BTreeSet<(NodeId, NodeId)> {
    let mut piece: Vec<u32> = (0..nodes).collect();
    let joins = |&(a, b): &(NodeId, NodeId)| {
        let old = piece[a as usize];
        let new = piece[b as usize];
        piece.iter_mut().filter(|own| **own == old).for_each(|own| *own = new);
        old != new
    };
    links.into_iter().filter(joins).collect()
}

fn random_graph(id: &str, seed: u32) -> Scenario {
    let mut dice = Dice::new(seed);
    let n = dice.between(1, 60);
    let links = dice.between(n - 1, (4 * n).min(n * (n - 1) / 2));
    let delay = dice.delay().0;
    let starters = dice.starters(n, 60);
    scenario(&format!(
        "algorithm={id}&topology=random:{n}x{links}@{seed}&delay={delay}&starters={starters}&seed={seed}"
    ))
}

#[test]
fn ghs_builds_kruskal_s_tree_on_random_graphs_under_random_delays() {
    for seed in cases(600) {
        let scenario = random_graph("ghs", seed);
        let topology = &scenario.setup().topology;
        let weights = topology.weights(seed);
        let mut links = Vec::from_iter(topology.edges());
        links.sort_by_key(|&(a, b)| weights.of(a, b));
        let kruskal = forest(topology.nodes(), links);
        assert_eq!(marked(&scenario, &[LinkMark::Tree, LinkMark::Parent]), kruskal, "{scenario:?}");
        let rejected = marked(&scenario, &[LinkMark::Dropped]);
        assert_eq!((kruskal.len() + rejected.len()) as u64, topology.links(), "{scenario:?}");
    }
}

#[test]
fn ghs_costs_what_two_small_graphs_do_by_hand() {
    assert_eq!(elect("algorithm=ghs&topology=graph:0-1:1,1-2:2,0-2:3").messages, 13);
    assert_eq!(elect("algorithm=ghs&topology=graph:0-1:1,1-2:3,2-3:2,0-3:4").messages, 32);
}

#[test]
fn saturation_takes_3n_plus_k_minus_4_messages() {
    for seed in cases(400) {
        let mut dice = Dice::new(seed);
        let tree = dice.tree(80);
        let delay = dice.delay().0;
        let base = scenario(&format!("algorithm=saturation&topology={tree}&delay={delay}"));
        let n = base.setup().nodes();
        let scenario = base.with(&[("starters", &dice.starters(n, 30))]).unwrap();
        let (report, events) = watch(&scenario);
        let k = events.iter().filter(|event| event.cause == Cause::Wake).count() as u64;
        assert_eq!(report.messages, 3 * u64::from(n) + k - 4, "{scenario:?}");
    }
}

#[test]
fn echo_marks_a_spanning_tree_and_yo_yo_prunes_every_link() {
    for seed in cases(100) {
        let echo = random_graph("echo-extinction", seed);
        let nodes = echo.setup().nodes();
        let parents = marked(&echo, &[LinkMark::Parent]);
        assert_eq!(parents.len() as u32, nodes - 1, "{echo:?}");
        assert_eq!(forest(nodes, parents.clone()), parents, "{echo:?}");
        let yo_yo = random_graph("yo-yo", seed);
        let pruned = marked(&yo_yo, &[LinkMark::Dropped]).len() as u64;
        assert_eq!(pruned, yo_yo.setup().topology.links(), "{yo_yo:?}");
    }
}
