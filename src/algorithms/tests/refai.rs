//! Refai's four algorithms (2015): their counts, their faults and their growth.

use super::conformance::keeps_its_promise;
use super::random::{Dice, cases};
use super::support::*;
use crate::Report;
use crate::engine::{Cause, Event, Flight};
use crate::theory::refai::*;
use std::collections::BTreeSet;

const CUBE: &str = "algorithm=refai-hypercube&topology=hypercube";
const RESILIENT: &str = "algorithm=refai-hypercube-resilient&topology=hypercube";
const FLAT: &str = "algorithm=refai-torus-2d&topology=torus";
const SOLID: &str = "algorithm=refai-torus-3d&topology=torus";

fn by_phase(report: &Report) -> Vec<u64> {
    report.by_phase.0.iter().map(|(_, phase)| phase.messages).collect()
}

#[test]
fn table_1_follows_from_the_formulas_but_for_one_misprint() {
    let messages =
        [first_messages(64.), second_messages(64.), third_messages(64.), fourth_messages(64., 1.)];
    let steps = [first_steps(64.), second_steps(64.), third_steps(64.), fourth_steps(64., 1.)];
    assert_eq!(messages, [157., 1339., 485., 590.], "the table has 13120 for the second");
    assert_eq!(steps, [478., 35., 31., 32.]);
}

#[test]
fn any_one_detector_of_64_needs_157_messages_and_at_most_17_ticks() {
    let mut slowest = 0;
    for detector in 0..64 {
        let keys = format!("6&starters={detector}&deposed={}", (detector + 9) % 64);
        let report = elect(&format!("{CUBE}:{keys}"));
        assert_eq!((report.messages, by_phase(&report)), (157, vec![63, 31, 63]), "{keys}");
        assert_eq!(elect(&format!("{RESILIENT}:{keys}")).messages, 2 * 157, "{keys}");
        slowest = slowest.max(report.time);
    }
    assert_eq!(slowest, 17);
}

#[test]
fn the_478_steps_are_the_messages_when_everyone_detects() {
    assert_eq!(by_phase(&elect(&format!("{CUBE}:6&deposed=none"))), [384, 31, 63]);
    let counts = (0..64).map(|deposed| elect(&format!("{CUBE}:6&deposed={deposed}")).messages);
    assert_eq!(BTreeSet::from_iter(counts), [477, 478].into());
}

#[test]
fn every_set_of_detectors_elects_on_a_3_cube_within_the_bound() {
    for (set, seed) in (1..256).flat_map(|set| (0..20).map(move |seed| (set, seed))) {
        let starters = joined((0..8).filter(|node| set >> node & 1 == 1));
        let link = format!("{CUBE}:3&starters={starters}&deposed=none&delay=1-6&seed={seed}");
        assert!(elect(&link).messages as f64 <= first_steps(8.), "{link}");
    }
}

#[test]
fn equal_labels_go_to_more_ones_and_then_the_higher_address() {
    let winner = |link: String| elect(&link).leaders[0].node;
    for cube in [CUBE, RESILIENT] {
        assert_eq!(winner(format!("{cube}:3&labels=0,0,0,5,5,0,0,0&deposed=none")), 3);
        assert_eq!(winner(format!("{cube}:3&labels=0,5,5,0,0,0,0,0&deposed=none")), 2);
        assert_eq!(winner(format!("{cube}:3&labels=5,5,5,5,5,5,5,5")), 6, "7 is deposed");
    }
    assert_eq!(winner(format!("{FLAT}:3x3&labels=0,0,0,5,5,0,0,0,0&deposed=none")), 4);
}

/// The messages of each phase on a torus of side s, by counting its lines. A lone detector at
/// `height` makes each column's call travel from there to the top.
fn torus_phases(axes: u32, s: u64, height: Option<u64>) -> Vec<u64> {
    let columns = s.pow(axes - 1);
    let lone = height.is_some();
    let calls = height.map_or(s - 1, |height| (s - height) % s);
    // A broadcast goes both ways round a line, and the two halves cross.
    let broadcast = (s + 1) * (0..axes).map(|axis| s.pow(axis)).sum::<u64>();
    let column_phase = 2 * columns * (s + calls);
    match axes {
        2 => vec![if lone { s + 1 } else { 2 * s * s }, column_phase, 2 * s, broadcast],
        _ => {
            let alarm = if lone { s + s * s } else { 2 * s * s * s };
            vec![2 * alarm, column_phase, 2 * s * s, 2 * s, 2 * broadcast]
        }
    }
}

#[test]
fn the_torus_counts_and_times_are_those_derived_phase_by_phase() {
    for (algorithm, axes, sides) in [(FLAT, 2, 3..=12), (SOLID, 3, 3..=6)] {
        for s in sides {
            let network = joined(vec![s; axes as usize]).replace(',', "x");
            let link = format!("{algorithm}:{network}&deposed=none");
            assert_eq!(by_phase(&elect(&link)), torus_phases(axes, s, None), "{link}");
            let mut times = BTreeSet::new();
            for detector in 0..s.pow(axes) {
                let report = elect(&format!("{link}&starters={detector}"));
                let expected = torus_phases(axes, s, Some(detector / s.pow(axes - 1)));
                assert_eq!(by_phase(&report), expected, "{link}&starters={detector}");
                times.insert(report.time);
            }
            let (fastest, lead_in) = match axes {
                2 => (2 * s + 2 * (s / 2) + 1, s / 2 + s - 1),
                _ => (3 * s + 3 * (s / 2) + 2, 3 * (s - 1)),
            };
            assert_eq!(elect(&link).time, fastest, "{link}");
            assert_eq!(times.first().zip(times.last()), Some((&fastest, &(fastest + lead_in))));
        }
    }
}

/// Cuts each link at each tick of the run, permanently and briefly. Returns the runs that fail.
fn failures_under_every_cut(network: &str) -> usize {
    let mut failures = 0;
    let mut losses = 0;
    for starters in ["0", "13", "3,12", "5,10@2,7@5", "all"] {
        for delay in ["unit", "uniform:1-3"] {
            let base = format!("{network}&labels=bit-reversal&starters={starters}&delay={delay}");
            let ticks = elect(&base).time;
            let sound = scenario(&base);
            for (a, b) in sound.setup().topology.edges() {
                for from in 0..=ticks + 1 {
                    for until in ["".into(), format!("-{}", from + 1), format!("-{}", from + 4)] {
                        let cut = scenario(&format!("{base}&faults=link:{a}-{b}@{from}{until}"));
                        let report = crate::run(&cut);
                        assert!(report.ok || !report.assumptions.is_empty(), "{cut:?}");
                        // Node 15 holds 16 and is deposed, which leaves 15 at node 7.
                        assert!(!report.ok || report.leaders[0].node == 7, "{cut:?}");
                        failures += usize::from(!report.ok);
                        losses += report.lost;
                    }
                }
            }
        }
    }
    assert!(losses > 1000, "the cuts lose only {losses} messages");
    failures
}

#[test]
fn the_resilient_4_cube_survives_every_cut_at_every_tick() {
    assert_eq!(failures_under_every_cut(&format!("{RESILIENT}:4")), 0);
}

#[test]
fn the_4x4_torus_survives_every_cut_at_every_tick() {
    assert_eq!(failures_under_every_cut(&format!("{FLAT}:4x4")), 0);
}

#[test]
fn the_plain_4_cube_does_not() {
    assert!(failures_under_every_cut(&format!("{CUBE}:4")) > 1000);
}

#[test]
fn a_message_whose_acknowledgement_is_lost_arrives_twice_and_does_no_harm() {
    let link = format!("{RESILIENT}:3&labels=ascending&starters=0&faults=link:0-1@2-3");
    let (report, events) = watch(&scenario(&link));
    let acknowledged = firings(&events, "Acknowledge").len() as u64;
    assert_eq!((report.ok, report.lost, acknowledged), (true, 1, 17 + 1));
    assert_eq!(report.messages, 2 * 17 + 6);
}

#[test]
fn random_faults_within_the_guarantee_are_survived_up_to_512_nodes() {
    let promises = [
        ("refai-hypercube", 0),
        ("refai-hypercube-resilient", 1),
        ("refai-torus-2d", 1),
        ("refai-torus-3d", 5),
    ];
    for (id, links) in promises {
        let mut largest = 0;
        let mut within = 0;
        for seed in cases(600) {
            let mut dice = Dice::new(seed);
            let most = *dice.pick(&[32, 64, 512]);
            let base = dice.scenario(crate::algorithms::find(id).unwrap(), most, false);
            let setup = base.setup();
            let ticks = crate::run(&base).time as u32;
            let faults = dice.cuts(&setup.topology, links, ticks + 1).join(",");
            let labels = dice.labels(setup.nodes(), seed % 2 == 0);
            if keeps_its_promise(&base.with(&[("faults", &faults), ("labels", &labels)]).unwrap()) {
                largest = largest.max(setup.nodes());
                within += 1;
            }
        }
        assert!(largest >= 440 && within > 400, "{id}: {within} cases, up to {largest} nodes");
    }
}

type Link = (u32, u32);

fn link_of(flight: &Flight) -> Link {
    (flight.stamp.from.min(flight.to), flight.stamp.from.max(flight.to))
}

fn cut(links: &[Link]) -> String {
    joined(links.iter().map(|(a, b)| format!("link:{a}-{b}")))
}

/// Follows the message that `event` sent for as long as it is relayed.
fn route(events: &[Event], mut event: Event) -> Vec<Flight> {
    let mut route = Vec::new();
    loop {
        let arrival = events.iter().find_map(|later| match later.cause {
            Cause::Message(flight) if flight.stamp.number == event.sent.start => {
                Some((flight, later))
            }
            _ => None,
        });
        let (flight, next) = arrival.expect("every message arrives or is lost");
        route.push(flight);
        if next.rules.iter().all(|rule| rule.name != "Relay") {
            return route;
        }
        event = next.clone();
    }
}

/// Finds the six routes from `from` to its neighbour `to` by watching: each time that a detour
/// gets through, `choose` picks a link of it to cut. Every run on the way must elect.
fn hunt(base: &str, (from, to): Link, mut choose: impl FnMut(&[Link]) -> Link) -> Vec<Vec<Link>> {
    let mut cuts = vec![(from.min(to), from.max(to))];
    let mut routes = vec![cuts.clone()];
    while routes.len() < 6 {
        let link = format!("{base}&faults={}", cut(&cuts));
        let (report, events) = watch(&scenario(&link));
        assert!(report.ok && report.assumptions.is_empty(), "{link}: {}", report.verdict);
        let detours = firings(&events, "Detour").into_iter().filter(|event| event.node == from);
        let through = detours
            .map(|event| route(&events, event.clone()))
            .find(|route| route.last().is_some_and(|last| last.to == to && !last.stamp.lost));
        let links: Vec<Link> = through.expect(&link).iter().map(link_of).collect();
        cuts.push(choose(&links));
        routes.push(links);
    }
    let link = format!("{base}&faults={}&limit=100000", cut(&cuts));
    let (report, events) = watch(&scenario(&link));
    assert!(!firings(&events, "Give up").is_empty(), "{link}");
    assert!(!problems(&report).contains(&"limit"), "{link}");
    routes
}

#[test]
fn the_six_routes_are_link_disjoint_and_outlast_five_cuts_aimed_at_them() {
    for (seed, sides) in (0..).zip(["3x3x3", "4x4x4", "3x4x5", "5x3x4", "4x5x3"]) {
        let mut dice = Dice::new(seed);
        let base = format!("{SOLID}:{sides}&labels=ascending&starters=0");
        // Node 0 broadcasts by all six of its ports.
        for to in scenario(&base).setup().topology.neighbours(0) {
            for _ in 0..6 {
                let routes = hunt(&base, (0, to), |links| *dice.pick(links));
                assert_eq!(Vec::from_iter(routes.iter().map(Vec::len)), [1, 3, 3, 3, 3, 9]);
                for (at, route) in routes.iter().enumerate() {
                    let shared = routes[..at].concat().into_iter().find(|l| route.contains(l));
                    assert_eq!(shared, None, "{base}, from 0 to {to}: {routes:?}");
                }
            }
        }
    }
}

#[test]
fn the_first_detours_are_the_papers() {
    // On this torus a step along X adds 1, along Y 4, and along Z 16.
    let base = format!("{SOLID}:4x4x4&labels=ascending&starters=0");
    let first = |to| hunt(&base, (0, to), |links| links[1]).swap_remove(1);
    assert_eq!(first(16), [(0, 1), (1, 17), (16, 17)]);
    assert_eq!(first(4), [(0, 1), (1, 5), (4, 5)]);
    assert_eq!(first(1), [(0, 4), (4, 5), (1, 5)]);
}

#[test]
fn any_node_may_lose_five_of_its_six_links_but_not_all() {
    let base = format!("{SOLID}:3x3x4&labels=ascending&limit=20000");
    let network = scenario(&base);
    for node in 0..35 {
        let links: Vec<Link> =
            network.setup().topology.neighbours(node).map(|far| (node, far)).collect();
        for (spared, starters) in (0..6).zip(["0", "all", "17", "all", "34", "5,20@9"].iter()) {
            let others = [&links[..spared], &links[spared + 1..]].concat();
            let link = format!("{base}&starters={starters}&faults={}", cut(&others));
            assert_eq!(elect(&link).leaders[0].node, 34, "{link}");
        }
        let report = run(&format!("{base}&faults={}", cut(&links)));
        assert_eq!(problems(&report), ["no-leader", "assumption"], "node {node}");
    }
}

#[test]
fn beyond_the_guarantee_a_run_ends_promptly() {
    // A message has at most six routes, 22 hops in all, and each hop may be acknowledged.
    for (network, links) in [
        (format!("{RESILIENT}:4"), 32),
        (format!("{FLAT}:4x4"), 32),
        (format!("{SOLID}:3x3x3"), 81),
    ] {
        let sound = elect(&format!("{network}&deposed=none"));
        for (count, seed) in (1..=links).flat_map(|count| (0..5).map(move |seed| (count, seed))) {
            let link = format!("{network}&faults=random:{count}&seed={seed}&limit=1000000");
            let report = run(&link);
            assert!(report.messages <= 22 * sound.messages, "{link}");
            assert!(report.time <= 44 * sound.time, "{link}");
        }
    }
}

#[test]
fn hypercubes_take_logarithmic_time_from_64_to_262144_nodes() {
    for lg in [6, 9, 12, 15, 18] {
        let n = 1u64 << lg;
        for (cube, copies) in [(CUBE, 1), (RESILIENT, 2)] {
            let link = format!("{cube}:{lg}&labels=ascending");
            let one = elect(&format!("{link}&starters=0"));
            let all = elect(&link);
            assert_eq!(one.messages, copies * (5 * n / 2 - 3), "{link}");
            assert!(all.messages <= copies * (n * lg + 3 * n / 2 - 2), "{link}");
            assert!(one.time.max(all.time) <= 3 * lg - 2 + copies, "{link}");
        }
        // One message of each phase at most crosses the link each way; a detour adds five.
        let cut = elect(&format!("{RESILIENT}:{lg}&labels=ascending&starters=0&faults=link:0-1"));
        assert!(cut.messages <= 5 * n - 6 + 5 * cut.lost && cut.lost <= 3, "{lg}: {cut:?}");
        assert!(cut.time <= 3 * lg + 4 * cut.lost, "{lg}: {cut:?}");
    }
}

#[test]
fn tori_take_linear_messages_and_time_in_their_side_from_64_to_262144_nodes() {
    let flat = [8, 32, 128, 512].map(|side| (FLAT, 2, side, 1));
    for (torus, axes, s, faults) in flat.into_iter().chain([4u64, 16, 64].map(|s| (SOLID, 3, s, 5)))
    {
        let network = joined(vec![s; axes as usize]).replace(',', "x");
        let link = format!("{torus}:{network}&labels=ascending");
        // The last detector is the one that leaves the election furthest to go.
        let far = if axes == 2 { s + s / 2 } else { 1 + s + s * s };
        for (starters, height) in [("all".into(), None), (far.to_string(), Some(1))] {
            let link = format!("{link}&starters={starters}&deposed=none");
            let sound: u64 = torus_phases(axes, s, height).iter().sum();
            let cuts =
                cut(&[(0, 1), (0, s as u32), (1, 2), (1, 1 + s as u32), (0, s as u32 - 1)]
                    [..faults]);
            let whole = elect(&link);
            let broken = elect(&format!("{link}&faults={cuts}"));
            assert!(whole.messages == sound && sound < 12 * s.pow(axes), "{link}");
            assert!(whole.time <= if axes == 2 { 9 * s / 2 } else { 15 * s / 2 }, "{link}");
            assert!(broken.lost > 0 && broken.messages <= sound + 100 * faults as u64, "{link}");
            // In two dimensions a cut sends the alarm and the broadcast the long way round.
            let delay = if axes == 2 { 3 * s / 2 } else { 30 * faults as u64 };
            assert!(broken.time <= whole.time + delay, "{link}&faults={cuts}");
        }
    }
}
