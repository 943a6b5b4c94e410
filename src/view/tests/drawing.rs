//! Networks drawn by hand, and saved as DOT.

use crate::engine::rng::{Random, Stream};
use crate::scenario::Stroke::{self, *};
use crate::tests::support::{link, pairs, refused, scenario};
use crate::view::draw::picture::{Point, point};
use crate::view::layout::{Camera, Layout};
use crate::view::pages::{board, dot};
use crate::{Scenario, run};
use std::collections::BTreeMap;

const SIZE: Point = point(800.0, 400.0);
const KITE: &str = "algorithm=floodmax&topology=graph:0-1,0-2,1-2,2-3&labels=41,-7,66,23\
                    &positions=96,96,96,304,304,200,504,200";

fn after(start: &str, strokes: &[Stroke]) -> Scenario {
    let draw = |now: Scenario, stroke: &Stroke| board::draw(&now, SIZE, stroke.clone()).unwrap().0;
    strokes.iter().fold(scenario(start), draw)
}

#[test]
fn a_network_is_drawn_from_nothing() {
    let nodes = [Begin([99, 99]), AddNode([200, 96]), AddNode([0, 9000])];
    assert_eq!(after("topology=ring:5000&starters=0", &nodes).get("topology"), Some("empty:3"));
    let rest = [AddLink(2, 1), Weight(1, 2, "−4".into()), AddLink(0, 1), Label(0, " 9 ".into())];
    assert_eq!(
        link(&after("topology=ring:5000&starters=0", &[&nodes[..], &rest].concat())),
        "#v=1&algorithm=floodmax&topology=graph:0-1:1,1-2:-4&labels=9,2,3\
         &positions=96,96,200,96,24,376"
    );
}

#[test]
fn only_a_change_of_shape_changes_the_algorithm() {
    let start = "algorithm=franklin&starters=1&step=2";
    let moved = after(start, &[MoveNode(0, [40, 40])]);
    assert_eq!((moved.get("labels"), moved.get("step")), (None, Some("2")));
    assert_eq!(run(&moved).messages, run(&scenario(start)).messages);
    assert_eq!(after(start, &[Label(0, "50".into())]).get("algorithm"), Some("franklin"));
    let chord = after(start, &[AddLink(0, 4)]);
    assert_eq!((chord.get("algorithm"), chord.get("starters")), (Some("floodmax"), Some("1")));
    assert_eq!(chord.label_values(), scenario(start).label_values());
}

#[test]
fn keys_go_on_naming_the_same_nodes() {
    let named = "starters=1,3@5,P-7@9&slow=0-1:5,2-3:9\
                 &faults=crash:1,crash:2@4-8,link:0-1,link:2-3@2,oneway:2-0,partition:1.P23,partition:1";
    let keys = |strokes: &[Stroke]| {
        let drawn = after(&format!("{KITE}&{named}"), strokes);
        ["starters", "slow", "faults"].map(|key| drawn.get(key).unwrap_or("").to_string())
    };
    let faults = "crash:1@4-8,link:1-2@2,oneway:1-0,partition:P23";
    assert_eq!(keys(&[DeleteNode(1)]), ["2@5", "1-2:9", faults]);
    assert_eq!(keys(&[DeleteLink(3, 2)])[1], "0-1:5");
    assert_eq!(keys(&[Label(1, "8".into())])[0], "1,3@5,P8@9");
    assert_eq!(keys(&[Label(0, "-7".into())])[0], "1,1@9,3@5");
    let (_, dropped) =
        board::draw(&scenario(&format!("{KITE}&starters=3")), SIZE, DeleteNode(3)).unwrap();
    assert_eq!(dropped, ["starters"]);
}

#[test]
fn a_refused_stroke_says_why() {
    let cases = [
        (KITE, Label(0, "1.5".into()), "whole number"),
        (KITE, Weight(0, 1, String::new()), "whole number"),
        (KITE, AddLink(1, 1), "two different nodes"),
        (KITE, MoveNode(4, [0, 0]), "no node 4"),
        ("topology=ring:1", DeleteNode(0), "at least one node"),
        ("topology=ring:64", AddNode([0, 0]), "up to 64"),
        ("topology=ring:65", MoveNode(0, [0, 0]), "up to 64"),
    ];
    for (start, stroke, words) in cases {
        let error = board::draw(&scenario(start), SIZE, stroke).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn positions_stay_only_while_they_suit_the_network() {
    let stays =
        |key, value| scenario(KITE).edited(key, value).unwrap().0.get("positions").is_some();
    assert!(stays("algorithm", "yo-yo") && stays("seed", "2") && stays("labels", "1,2,3,4"));
    assert!(stays("topology", "0-1,0-2,1-2,2-3,1-3"));
    assert!(!stays("topology", "0-3,1-3,2-3") && !stays("topology", "0-1,0-2,1-2,2-3,3-4"));
    assert!(!stays("topology", "star:4") && !stays("algorithm", "franklin"));
    refused("positions=1,2,3".parse::<Scenario>(), "positions", "8 nodes", "");
}

#[test]
fn watch_and_a_smaller_board_keep_the_drawing_s_shape() {
    let small = point(300.0, 500.0);
    let on_board = board::board(&scenario(KITE), small).unwrap().nodes;
    let on_board = on_board.iter().map(|([x, y], _)| point((*x).into(), (*y).into())).collect();
    for at in [Layout::new(&scenario(KITE), small, Camera::default()).points, on_board] {
        let down = at[1] - at[0];
        let across = at[3] - at[2];
        assert_eq!((down.x, across.y), (0.0, 0.0));
        assert!((down.y / across.x - 208.0 / 200.0).abs() < 0.03);
        assert!(at.iter().all(|at| (0.0..small.x).contains(&at.x)));
    }
}

/// The links by their ends' labels, with any listed weights.
fn links(scenario: &Scenario) -> BTreeMap<(i64, i64), Option<i64>> {
    let topology = &scenario.setup().topology;
    let labels = scenario.label_values();
    let weight = |at: usize| topology.listed_weights().map(|weights| weights[at]);
    let ends = |(a, b): (u32, u32)| (labels[a as usize], labels[b as usize]);
    topology.edges().enumerate().map(|(at, link)| (ends(link), weight(at))).collect()
}

#[track_caller]
fn reads_back(saved: &Scenario) {
    let text = dot::write(saved).unwrap();
    let read =
        scenario("").opened(text.as_bytes()).unwrap_or_else(|error| panic!("{text}{error}")).0;
    assert_eq!((read.label_values(), links(&read)), (saved.label_values(), links(saved)), "{text}");
}

#[test]
fn dot_reads_back_as_the_same_network() {
    let networks = ["ring:2", "ring:12", "torus:3x4", "hypercube:3", "graph:0", "graph:1-2:1,0,4"];
    let prompts =
        ["a \"label\" \\", "}\n0 -- 1 // {{{{{{", "#v=1&seed=2", "x\nclass A(Node):\n pass"];
    for (network, prompt) in networks.into_iter().zip(prompts.into_iter().cycle()) {
        reads_back(
            &pairs(&[("algorithm", "yo-yo"), ("topology", network), ("prompt", prompt)]).unwrap(),
        );
    }
    reads_back(&scenario("labels=0,1,2"));
    reads_back(&scenario("labels=5,-5,5"));
}

#[test]
fn random_strokes_change_just_what_they_name() {
    let mut random = Random::new(1, Stream::Graph);
    let mut now = scenario(KITE);
    let mut expected = links(&scenario(KITE));
    for _ in 0..200 {
        let labels = now.label_values();
        let [a, b] = [0; 2].map(|_| random.below(labels.len() as u32));
        let ends = (labels[a.min(b) as usize], labels[a.max(b) as usize]);
        let stroke = match random.below(6) {
            0 if labels.len() > 1 => {
                expected.retain(|link, _| ![link.0, link.1].contains(&labels[a as usize]));
                DeleteNode(a)
            }
            1 if expected.remove(&ends).is_some() => DeleteLink(a, b),
            2.. if a != b => {
                expected.insert(ends, None);
                AddLink(a, b)
            }
            _ => AddNode([random.below(800), random.below(400)]),
        };
        now = scenario(&link(&board::draw(&now, SIZE, stroke).unwrap().0));
        assert_eq!(links(&now), expected, "{now:?}");
        if !expected.is_empty() {
            reads_back(&now);
        }
    }
}
