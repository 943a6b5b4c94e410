//! The other algorithms that courses teach, against published values and separate derivations.

use super::random::Dice;
use super::support::*;
use crate::engine::Coins;
use crate::engine::Quantity::*;
use crate::engine::Rigour::*;

fn values(labels: &str) -> Vec<i64> {
    labels.split(',').map(|label| label.parse().unwrap()).collect()
}

/// Plays synchronous rounds on a list of labels until one is left, and counts them.
fn rounds(mut ring: Vec<i64>, survives: impl Fn(u64, [i64; 3]) -> bool) -> u64 {
    let mut round = 0;
    while ring.len() > 1 {
        let n = ring.len();
        let around = |at: usize| [ring[(at + n - 1) % n], ring[at], ring[(at + 1) % n]];
        ring = (0..n).filter(|&at| survives(round, around(at))).map(|at| ring[at]).collect();
        round += 1;
    }
    round
}

#[test]
fn the_round_based_rings_cost_what_a_list_of_their_labels_says() {
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let n = dice.between(1, 150);
        let labels = dice.labels(n, false);
        let delay = dice.delay().0;
        let starters = dice.starters(n, 20);
        let keys = format!("labels={labels}&delay={delay}&starters={starters}&seed={seed}");
        let cost = |id: &str| elect(&format!("algorithm={id}&{keys}")).messages;
        let peaks = rounds(values(&labels), |_, [a, b, c]| b > a.max(c));
        let steps =
            rounds(values(&labels), |step, [a, b, c]| b > if step % 2 == 0 { a } else { c });
        let n = u64::from(n);
        assert_eq!(cost("lelann"), n * n, "{keys}");
        assert_eq!(cost("franklin"), 2 * n * (peaks + 1), "{keys}");
        assert_eq!(cost("peterson"), 2 * n * peaks + n, "{keys}");
        assert_eq!(cost("peterson-improved"), n * (steps + 1), "{keys}");
    }
}

#[test]
fn hirschberg_sinclair_costs_the_sum_of_its_probes() {
    let cost_of = |ring: &[i64], node: usize| {
        let n = ring.len();
        let mut cost = 0;
        for range in (0..).map(|phase| 1 << phase) {
            let stop = |step| (1..=range).find(|hop| ring[(node + hop * step) % n] >= ring[node]);
            let stops = [stop(1), stop(n - 1)];
            cost += stops.iter().map(|stop| stop.unwrap_or(2 * range)).sum::<usize>();
            if stops != [None, None] {
                break;
            }
        }
        cost as u64
    };
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let n = dice.between(1, 150);
        let labels = dice.labels(n, false);
        let delay = dice.delay().0;
        let link =
            format!("algorithm=hirschberg-sinclair&labels={labels}&delay={delay}&fifo=false");
        let ring = values(&labels);
        let expected: u64 = (0..ring.len()).map(|node| cost_of(&ring, node)).sum();
        assert_eq!(elect(&link).messages, expected, "{link}");
    }
}

#[test]
fn franklin_needs_36_messages_on_fokkinks_ring() {
    assert_eq!(elect("algorithm=franklin&labels=5,0,4,2,3,1").messages, 36);
}

#[test]
fn peterson_needs_15_messages_on_spins_ring_and_20_announced() {
    let report = elect("algorithm=peterson&labels=3,2,1,5,4");
    assert_eq!((report.messages, winning_labels(&report)), (15, vec![4]));
    assert!(report.verdict.contains("carrying label 5"), "{}", report.verdict);
    assert_eq!(elect("algorithm=peterson&labels=3,2,1,5,4&announce=true").messages, 20);
}

#[test]
fn the_fibonacci_bound_of_peterson_improved_is_tight_on_small_rings() {
    for (n, steps) in (1..=8).zip([1, 2, 3, 3, 4, 4, 4, 5]) {
        let ring = scenario(&format!("algorithm=peterson-improved&topology=ring:{n}"));
        assert_eq!(Census::of(&ring).most(), n * steps);
        assert_eq!(curve(&ring, Bound, Most), Some((n * steps) as f64));
    }
}

#[test]
fn itai_rodeh_elects_whatever_the_first_draw_and_needs_2n_minus_1_at_best() {
    for n in 1..=5u32 {
        let ring = scenario(&format!("algorithm=itai-rodeh&topology=ring:{n}&range={}", n.max(2)));
        let mut fewest = u64::MAX;
        for draw in 0..n.pow(n) {
            let ids: Vec<u32> = (0..n).map(|node| draw / n.pow(node) % n).collect();
            let top = ids.iter().max().unwrap();
            let drawn = ring.with_coins(&Coins::InOrder(ids.clone())).unwrap();
            let report = crate::run(&drawn);
            assert!(report.ok && ids[report.leaders[0].node as usize] == *top, "{drawn:?}");
            fewest = fewest.min(report.messages);
        }
        assert_eq!(curve(&ring, Exact, Fewest), Some(fewest as f64));
    }
}

#[test]
fn itai_rodeh_can_leave_no_leader_only_with_neither_rounds_nor_fifo() {
    let leaderless = |keys: &str| {
        let link = format!("algorithm=itai-rodeh&topology=ring:3&range=3&delay=1-1000&{keys}");
        let slow_first =
            |seed| format!("{link}&seed={seed}&schedule={}@{}", seed % 3 + 1, 2000 + seed);
        (0..3000).filter(|&seed| problems(&run(&slow_first(seed))).contains(&"no-leader")).count()
    };
    assert!(leaderless("rounds=false&fifo=false") > 0);
    assert_eq!(leaderless("rounds=true&fifo=false") + leaderless("rounds=false&fifo=true"), 0);
}

#[test]
fn hyperelect_is_linear() {
    for lg in 1..=14 {
        let n = 1u64 << lg;
        for labels in ["random", "ascending", "descending", "bit-reversal"] {
            let link = format!("algorithm=hyperelect&topology=hypercube:{lg}&labels={labels}");
            let report = elect(&link);
            assert!(report.messages <= 7 * n - lg * lg - 3 * lg - 7, "{link}");
            assert_eq!(report.by_kind["leader"], n - 1, "{link}");
        }
    }
}

#[test]
fn floodmax_and_a_lone_echo_use_each_link_twice_a_round() {
    let networks = [
        ("ring:9", 9, 4),
        ("path:7", 6, 6),
        ("star:7", 6, 2),
        ("grid:4x3", 17, 5),
        ("hypercube:4", 32, 4),
        ("torus:3x4x5", 180, 5),
        ("complete:5", 10, 1),
        ("graph:0-1,1-2,2-0,2-3,3-4", 5, 3),
    ];
    for (network, links, diameter) in networks {
        let cost = |keys: &str| elect(&format!("topology={network}&algorithm={keys}")).messages;
        assert_eq!(cost("floodmax"), 2 * links * diameter, "{network}");
        assert_eq!(cost("echo-extinction&starters=1&sleepers=relay"), 2 * links, "{network}");
    }
}

#[test]
fn a_network_in_pieces_gets_a_true_verdict() {
    for id in ["floodmax", "echo-extinction", "yo-yo"] {
        let link = format!("algorithm={id}&topology=graph:0-1,1-2,3-4&labels=1,2,3,4,5");
        let report = run(&link);
        assert_eq!(problems(&report), ["several-leaders", "assumption"], "{link}");
        assert_eq!(winning_labels(&report), [5, 3], "{link}");
        assert_eq!(problems(&run(&format!("{link}&starters=0")))[0], "wrong-leader", "{link}");
    }
}

#[test]
fn yo_yo_needs_fibonacci_many_rounds_on_fibonacci_trees() {
    // A new leaf takes over each source's label. The old source becomes the sink where that
    // label beats the old sinks, which become sources for one iteration.
    let mut labels = vec![0, -1];
    let mut edges = vec![(0, 1)];
    let mut sources = vec![0];
    for iterations in 1..=10 {
        let network = joined(edges.iter().map(|(a, b)| format!("{a}-{b}")));
        let tree = scenario(&format!(
            "algorithm=yo-yo&topology=graph:{network}&labels={}",
            joined(&labels)
        ));
        let (report, events) = watch(&tree);
        let winner = report.leaders[0].node;
        let offers = firings(&events, "Yo-").iter().filter(|event| event.node == winner).count();
        assert!(report.ok && offers == iterations, "{tree:?}");
        // The greetings make one more round. Halving would allow 144 nodes only 9 iterations.
        let bound = 2 * edges.len() * (iterations + 1);
        assert!(report.messages <= bound as u64, "{tree:?}");
        assert_eq!(curve(&tree, Bound, Most), Some(bound as f64));

        let sinks: Vec<usize> = (0..labels.len()).filter(|node| !sources.contains(node)).collect();
        for source in std::mem::replace(&mut sources, sinks) {
            let leaf = labels.len();
            labels.push(labels[source]);
            labels[source] = -(leaf as i64);
            edges.push((source, leaf));
            sources.push(leaf);
        }
    }
}
