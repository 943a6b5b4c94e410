//! Generated graphs: what is known without building them, and what they are once built.

use crate::Scenario;
use crate::drivers::experiment::{Experiment, Trials};
use crate::engine::rng::{Random, Stream};
use crate::engine::{Graph, Topology};
use crate::tests::support::{refused, scenario};
use crate::view::pages::form::form;
use crate::view::pages::watch::Watch;
use std::collections::BTreeSet;

fn network(name: &str) -> Topology {
    scenario(&format!("algorithm=yo-yo&topology={name}")).setup().topology.clone()
}

/// By a search from every node; pairs without a path do not count.
fn longest_path(graph: &Graph) -> u32 {
    let distances = (0..graph.nodes()).flat_map(|node| graph.distances(node));
    distances.filter(|&hops| hops != u32::MAX).max().unwrap()
}

#[test]
fn what_is_claimed_of_a_graph_is_true_once_it_is_built() {
    let mut names =
        vec!["random:300".to_string(), "random:300x2000".into(), "random:400x399".into()];
    for n in 1..=40 {
        names.extend(["path", "star", "tree", "random"].map(|kind| format!("{kind}:{n}")));
        names.push(format!("grid:{}x{}", 1 + n % 6, 1 + n / 6));
        names.push(format!("random:150x{}@{n}", 149 + n * n));
    }
    for name in names {
        let topology = network(&name);
        let Topology::Graph(graph) = &topology else { panic!("{name}") };
        assert_eq!(topology.diameter(), Ok(longest_path(graph)), "{name}");
        assert_eq!(topology.links(), topology.edges().count() as u64, "{name}");
        assert!(topology.pieces() == 1 && !graph.distances(0).contains(&u32::MAX), "{name}");
        assert!((0..graph.nodes()).all(|node| topology.neighbours(node).is_sorted()), "{name}");
    }
}

#[test]
fn a_listed_graph_has_the_diameter_of_its_longest_piece() {
    let mut random = Random::new(1, Stream::Trials);
    for nodes in 3..150 {
        let ring = (0..nodes).map(|node| (node, (node + 1) % nodes));
        let others = (0..2 * nodes).map(|_| (nodes + random.below(99), nodes + random.below(99)));
        let graph = Graph::new(nodes + 99, ring.chain(others).filter(|(a, b)| a != b));
        assert_eq!(graph.diameter(), Ok(longest_path(&graph)), "{nodes}");
    }
}

/// What `random:nodes x links@seed` means, which version 1 links rely on.
fn by_definition(nodes: u32, links: u32, seed: u32) -> BTreeSet<(u32, u32)> {
    let mut random = Random::new(seed, Stream::Graph);
    let tree: BTreeSet<_> = (1..nodes).map(|node| (random.below(node), node)).collect();
    let (further, lacking) = (links - (nodes - 1), nodes * (nodes - 1) / 2 - links);
    let mut drawn = BTreeSet::new();
    while drawn.len() < lacking.min(further) as usize {
        let (a, b) = (random.below(nodes), random.below(nodes));
        let pair = (a.min(b), a.max(b));
        drawn.extend((a != b && !tree.contains(&pair)).then_some(pair));
    }
    let all = (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b)));
    if lacking < further { &all.collect() - &drawn } else { &tree | &drawn }
}

#[test]
fn a_random_graph_is_the_same_however_it_is_drawn() {
    let small = (1..=13).flat_map(|n| (n - 1..=n * (n - 1) / 2).map(move |links| (n, links)));
    let large = [599, 900, 1403, 1404, 20_000, 150_000].map(|links| (600, links));
    for (seed, (nodes, links)) in (0..).zip(small.chain(large)) {
        let name = format!("random:{nodes}x{links}@{seed}");
        assert!(network(&name).edges().eq(by_definition(nodes, links, seed)), "{name}");
    }
}

#[test]
fn a_large_graph_is_not_built_until_it_runs() {
    for keys in [
        "algorithm=yo-yo&topology=random:11000x3000000&faults=link:0-1,random:2",
        "algorithm=floodmax&topology=random:1000000&diameter=40",
        "algorithm=floodmax&topology=grid:4000x4000&starters=0&limit=1000",
        "algorithm=echo-extinction&topology=tree:1000000&compare=floodmax",
    ] {
        let read = scenario(keys);
        assert!(
            read.to_link().is_ok()
                && !form(&read).animated
                && Watch::new(&read).lanes[0].playback.is_none()
        );
        let plan = Experiment::over_sizes(&read, Trials::Sampled(1), &[]).unwrap();
        assert!(!read.setup().topology.is_at_hand(), "{keys}");
        assert!(!plan.points[0].scenario.setup().topology.is_at_hand(), "{keys}");
    }
}

#[test]
fn a_missing_link_of_a_large_graph_is_refused_once_it_is_built() {
    let faulty =
        |link| scenario(&format!("algorithm=yo-yo&topology=path:300000&faults=link:{link}"));
    refused(faulty("0-2").check_links(), "faults", "no link 0-2: place 0 is linked to 1", "0-2");
    assert_eq!(faulty("1-2").check_links(), Ok(()));
}

#[test]
fn a_graph_too_large_to_measure_gets_a_bound_that_is_enough() {
    for name in ["random:100000", "random:2000x300000"] {
        let (link, topology) = (format!("algorithm=floodmax&topology={name}"), network(name));
        let (Err(bound), Topology::Graph(graph)) = (topology.diameter(), &topology) else {
            panic!()
        };
        refused(link.parse::<Scenario>(), "diameter", &format!("set diameter={bound}"), name);
        assert!(
            graph.distances(0).into_iter().max() <= Some(bound) && bound < 60,
            "{name}: {bound}"
        );
    }
    for name in ["random:4096", "random:4096x8000", "random:4096x25000", "random:700x200000"] {
        assert!(network(name).diameter().is_ok(), "{name}");
    }
    let ring = Graph::new(4096, (0..4096).map(|node| (node, (node + 1) % 4096)));
    assert_eq!(ring.diameter(), Ok(2048));
}
