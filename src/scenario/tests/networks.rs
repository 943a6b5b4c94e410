//! Listed networks, as people type them and as graph tools save them.

use super::pastes::{read_as, refused_for};
use crate::engine::rng::{Random, Stream};
use crate::scenario::format::content::{Content, recognise, replaces_field};
use crate::tests::support::{link, pairs, refused, scenario};
use crate::{Scenario, run};
use std::collections::BTreeSet;

/// A triangle with a tail, and the same with weights.
const KITE: &str = "graph:0-1,0-2,1-2,2-3";
const WEIGHTED: &str = "graph:0-1:7,0-2:3,1-2:9,2-3:4";

fn read(paste: &str) -> crate::Result<Scenario> {
    pairs(&[("algorithm", "floodmax"), ("topology", paste)])
}

/// Each paste is this network with these labels, and is recognised as a network.
#[track_caller]
fn all_are(clean: &str, labels: Option<&str>, pastes: &[&str]) {
    let wrong = pastes.iter().filter_map(|paste| {
        let found = read(paste).map_err(|error| error.message);
        let found = found.as_ref().map(|read| (read.get("topology"), read.get("labels")));
        let content = recognise(paste, "");
        (found != Ok((Some(clean), labels)) || content != Content::Network)
            .then(|| format!("{paste:?}: {found:?} {content:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn a_header_without_rows_is_no_network() {
    for paste in [
        "source,target",
        "Source;Target;Weight\r\n;;",
        "My small graph\nfrom to",
        "u,v",
        "parent,child",
    ] {
        refused(read(paste), "topology", "no rows", paste);
    }
    assert!(read("a b\nb start\nstart end").is_ok() && read("graph:parent-child").is_ok());
}

#[test]
fn an_unnamed_column_that_counts_the_rows_is_skipped() {
    let tabs = "\tsource\ttarget\n0\t0\t1\n1\t0\t2\n2\t1\t2\n3\t2\t3";
    all_are(KITE, None, &[tabs, "target,source,\n1,0,0\n2,0,1\n2,1,2\n3,2,3"]);
    refused(read("source,target,\n0,1,1\n1,2,2"), "topology", "does not fit", "");
}

#[test]
fn a_matrix_s_ids_are_compared_as_numbers() {
    all_are("graph:0-1:7", Some("41,17"), &[",4.1E+01,17\n41,0E-01,7.0E+00\n17,7,0"]);
}

#[test]
fn edge_lists() {
    let pastes = [
        KITE,
        "Graph: 2 – 3; 1-0; 2-0; 1-2; 2-1",
        "0-1-2-0 2-3",
        "graph:0 1, 0 2, 1 2, 2 3",
        "0 1\n0 2\n1 2\n2 3",
        "0 -> 1\n0 -> 2\n1 <-> 2\n2 → 3",
        "\u{feff}source,target\r\n0,1\r\n0,2\r\n\r\n1,2\r\n2,3\r\n",
        "Random graph 7\nfrom;to\n0;1\n0;2\n1;2\n2;3",
        "Exported 2024-01-05 10:30\nu v\n0 1\n0 2\n1 2\n2 3",
        "graph:# edges\n0\t1\n0\t2 # hub\n1\t2\n2\t3",
        "0-1\n0 2\n1-2\n2 3",
        "Edges 0-2\n0-1\n1-2\n2-3",
        "Nodes: 4\nEdges: 0-1, 0-2, 1-2, 2-3",
        "1) 0 1\n2) 0 2\n3) 1 2\n4) 2 3",
        "- 0-1\n- 0-2\n- 1-2\n- 2-3",
        "4\n0 1\n0 2\n1 2\n2 3",
        "4 4\n0 1\n0 2\n1 2\n2 3",
        "4\n4\n0 1\n0 2\n1 2\n2 3",
        "[(0, 1), (0, 2), (1, 2), (2, 3)]",
        "{{0,1}, {0,2}, {1,2}, {2,3}}",
        "E = {(0,1), (0,2), (1,2), (2,3)}",
        "EdgeView([(0, 1), (0, 2), (1, 2), (2, 3)])",
        "edges = [(0, 1),\n (0, 2), (1, 2),\n (2, 3)]",
        "[\n[\n0,\n1\n],\n[\n0,\n2\n],\n[1,2],[2,3]]",
        "0 1 {}\n0 2 {}\n1 2 {}\n2 3 {}",
        "G.add_edge(0, 1)\nG.add_edge(0, 2)\nG.add_edge(1, 2)\nG.add_edge(2, 3)",
        "0-1, 0-2, 1-2 and 2-3",
        "n = 4\nm = 4\n0 to 1\n0 to 2\n1 to 2\n2 to 3",
        "graph LR\nA --- B\nA --> C\nB --- C\nC --- D",
        "a-b, a-c, b-c, c-d",
        "My small graph\nC D\nA B\nA C\nB C",
        "alice,bob\nalice,carol\nbob,carol\ncarol,dave",
        "n0 n1\nn0 n2\nn1 n2\nn2 n3",
        "Source,Target,Type,Id,Label,timeset,Weight\n0,1,Undirected,0,,,1.0\n0,2,Undirected,1,\"a, b\",,1.0\n1,2,Undirected,2,,,1.0\n2,3,Undirected,3,,,1.0",
    ];
    all_are(KITE, None, &pastes);
    all_are("graph:0-1,1-2", None, &["3 2\n0 1\n1 2", "3\n0 1\n1 2"]);
    all_are("graph:0-1,0-2,1-2", None, &["Edges 0-2\n0-1\n1-2"]);
}

#[test]
fn ids_become_the_labels_unless_labels_are_given() {
    let from_one = [
        "1 2\n1 3\n2 3\n3 4",
        "graph:1-2,1-3,2-3,3-4",
        "4 4\n1 2\n1 3\n2 3\n3 4",
        "c a kite\np edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4",
        "4 4\n2 3\n1 3\n1 2 4\n3",
        "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 4\n2 1\n3 1\n3 2\n4 3",
        "1 -> 2, 3\n2 -> 3\n3 -> 4",
        "V = {1, 2, 3, 4}\nE = {{1,2}, {1,3}, {2,3}, {3,4}}",
        "P1-P2, P1-P3, P2-P3, P3-P4",
    ];
    all_are(KITE, Some("1,2,3,4"), &from_one);
    all_are("graph:0-1,0-2,1-2", Some("6,8,19"), &["6-19, 19-8, 8-6"]);
    all_are("graph:0-1,0-2,1-2", Some("0,10,20"), &["0 10\n10 20\n20 0", "0-10,10-20,20-0"]);
    let given = scenario("algorithm=floodmax&topology=6-19,19-8&labels=3,1,2");
    assert_eq!(link(&given), "#v=1&algorithm=floodmax&topology=graph:0-2,1-2&labels=3,1,2");
    let understood = "Read as an edge list: 3 nodes and 2 links. The nodes 6, 8 and 19 are numbered from 0, in that order.";
    assert_eq!(given.understood(), Some(understood));
}

#[test]
fn a_count_and_ids_above_a_matrix_or_neighbour_lists() {
    let pastes = [
        "4\n41 17 66 23\n0 1 0 0\n1 0 1 1\n0 1 0 1\n0 1 1 0",
        "# config\nn = 4\nIDs: 41, 17, 66, 23\n\nMatrix:\n0,1,0,0\n1,0,1,1\n0,1,0,1\n0,1,1,0",
        "4\n41\n17\n66\n23\n1 1 0 0\n1 1 1 1\n0 1 1 1\n0 1 1 1",
        "41 17 66 23\n0 1 0 0\n1 0 1 1\n0 1 0 1\n0 1 1 0",
        ",41,17,66,23\n41,0,1,0,0\n17,1,0,1,1\n66,0,1,0,1\n23,0,1,1,0",
        "4\n41 17 66 23\n17\n41 66 23\n17 23\n17 66",
        "4\n41 17 66 23\n1\n0 2 3\n1 3\n1 2",
        "4\n41 17 66 23\n2\n1 3 4\n2 4\n2 3",
        "4\n41 17 66 23\n41 17\n17 41 66 23\n66 17 23\n23 17 66",
        "4\n41 17 66 23\n41: 17\n17: 41 66 23\n66: 17 23\n23: 17 66",
        "4\n41 17 66 23\n41 17\n17 66\n17 23\n66 23",
    ];
    all_are("graph:0-1,1-2,1-3,2-3", Some("41,17,66,23"), &pastes);
    let (opened, _) = scenario("labels=3,1,2&k=2").opened(pastes[0].as_bytes()).unwrap();
    let report = run(&opened);
    assert_eq!(
        (opened.get("algorithm"), report.leaders[0].label, report.messages),
        (Some("floodmax"), 66, 16)
    );
    let understood =
        "Read as an adjacency matrix: 4 nodes and 4 links. The labels are 41, 17, 66 and 23.";
    assert_eq!(opened.understood(), Some(understood));
}

#[test]
fn matrices_and_neighbour_lists() {
    let pastes = [
        "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0",
        "4\n0 1 1 0\n0 0 1 0\n0 0 0 1\n0 0 0 0",
        "0110\n1010\n1101\n0010",
        "[[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]]",
        "array([[0., 1., 1., 0.],\n [1., 0., 1., 0.],\n [1., 1., 0., 1.],\n [0., 0., 1., 0.]])",
        "A = [0 1 1 0; 1 0 1 0; 1 1 0 1; 0 0 1 0];",
        "  A B C D\nA 0 1 1 0\nB 1 0 1 0\nC 1 1 0 1\nD 0 0 1 0",
        "0: 1 2\n1: 0 2\n2: 0 1 3\n3: 2",
        "Node 0: [1, 2]\nNode 1: [2]\nNode 2: [3]\nNode 3: []",
        "a -> b, c\nb -> a, c\nc -> a, b, d\nd -> c",
        "0 1 2\n1 2\n2 3\n3",
        "[[1, 2], [0, 2], [0, 1, 3], [2]]",
        "graph = {\n 'A': ['B', 'C'],\n 'B': ['C'],\n 'C': ['D'],\n}",
        "{\"0\": [1, 2], \"1\": [2], \"2\": [3]}",
    ];
    all_are(KITE, None, &pastes);
    all_are("graph:0-1,0-2", None, &["0 1 1\n1 0 0\n1 0 0"]);
}

#[test]
fn weights_are_kept() {
    let pastes = [
        WEIGHTED,
        "0 1 7\n0 2 3\n1 2 9\n2 3 4",
        "4 4\n0 1 7\n0 2 3\n1 2 9\n2 3 4",
        "0-1 7\n0-2 3\n1-2 9\n2-3 4",
        "0-1,7\n0-2,3\n1-2,9\n2-3,4",
        "A-B (7), A-C (3), B-C (9), C-D (4)",
        "[(0, 1, 7), (0, 2, 3), (1, 2, 9), (2, 3, 4)]",
        "{(0, 1): 7, (0, 2): 3, (1, 2): 9, (2, 3): 4}",
        "cost;to;from\n7;1;0\n3;2;0\n9;2;1\n4;3;2",
        "0 7 3 0\n7 0 9 0\n3 9 0 4\n0 0 4 0",
        "-1 7 3 -1\n7 -1 9 -1\n3 9 -1 4\n-1 -1 4 -1",
        "0 7 3 inf\n7 0 9 inf\n3 9 0 4\ninf inf 4 0",
        "0: 1(7), 2(3)\n1: 2(9)\n2: 3(4)",
        "{0: [(1, 7), (2, 3)], 1: [(2, 9)], 2: [(3, 4)]}",
        "graph { a -- b [label=7]; a -- c [weight=\"3\"]; edge [weight=9]; b -- c; c -- d [weight=4] }",
    ];
    all_are(WEIGHTED, None, &pastes);
    all_are("graph:0-1:-5,1-2:0", None, &["graph:0-1:-5,1-2:0", "0 1 -5\n1 2 0"]);
    let weights = read(WEIGHTED).unwrap().setup().topology.weights(1);
    assert_eq!([(1, 0), (0, 2), (2, 1), (2, 3)].map(|(a, b)| weights.of(a, b)), [7, 3, 9, 4]);
}

#[test]
fn weights_that_are_not_given_are_distinct_and_follow_the_seed() {
    for name in
        ["ring:9", "hypercube:3", "torus:3x4", "complete:5", "random:10x15", "graph:0-1-2-3-4-5"]
    {
        let topology = read(name).unwrap().setup().topology.clone();
        let drawn = |seed| {
            let weights = topology.weights(seed);
            topology.edges().map(|(a, b)| weights.of(b, a)).collect::<Vec<_>>()
        };
        assert!(
            drawn(1)
                .into_iter()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .eq(1..=topology.links() as i64)
        );
        assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2), "{name}");
    }
}

#[test]
fn dot_as_people_write_it() {
    let pastes = [
        "graph g {\n 0 -- 1;\n 0 -- 2;\n 1 -- 2 -- 3;\n}",
        "// mine\nstrict digraph \"my {graph\" { 0 -> 1;\r\n 0 -> 2; 1 -> 2; /* 0 -> 3 */ 2 -> 3 }",
        "graph { node [shape=circle]; {rank=same; A; B} A -- {B a}; subgraph cluster_1 { B -- a } a:n -- é }",
        "```dot\ngraph {\n0--1 0--2 1--2 2--3\n}\n```",
    ];
    all_are(KITE, None, &pastes);
    all_are("graph:0-1", Some("9,4"), &["graph { a [label=9]; b [label=\"4\"]; a -- b }"]);
    refused_for("topology", "at line 2", &["graph {\n0 -- ;\n}"]);
    refused_for("topology", "nested", &[&format!("graph {{ a {}", "{".repeat(100_000))]);
}

/// `tests/networks/write.py` made these.
#[test]
fn files_that_networkx_and_graphviz_wrote() {
    let links = [(17, 41, 7), (17, 66, 3), (17, 23, 9), (23, 66, 4), (5, 23, 12)];
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/networks")).unwrap();
    let files: Vec<_> = folder
        .map(|file| file.unwrap().path())
        .filter(|path| !path.ends_with("write.py"))
        .collect();
    assert_eq!(files.len(), 19);
    for path in files {
        let opened = scenario("").opened(&std::fs::read(&path).unwrap());
        let (opened, _) = opened.unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let labels: Vec<i64> = opened.list("labels").map(|label| label.parse().unwrap()).collect();
        let topology = &opened.setup().topology;
        assert_eq!(labels.len(), 5, "{path:?}");
        let found = topology.edges().enumerate().map(|(at, (a, b))| {
            let (a, b) = (labels[a as usize], labels[b as usize]);
            (a.min(b), a.max(b), topology.listed_weights().map(|weights| weights[at]))
        });
        let weighted = !path.file_name().unwrap().to_str().unwrap().starts_with("unweighted");
        let expected = links.map(|(a, b, weight)| (a, b, weighted.then_some(weight)));
        assert_eq!(found.collect::<BTreeSet<_>>(), expected.into(), "{path:?}");
    }
}

#[test]
fn each_plausible_reading_is_offered() {
    let cases: &[(&str, &[&str])] = &[
        ("4 3\n3 2\n2 1\n1 4", &["graph:P1-P2,P1-P4,P2-P3", "graph:P1-P2,P1-P4,P2-P3,P3-P4"]),
        ("Lab 0-2\n0-1\n1-2", &["graph:0-1,1-2", "graph:0-1,0-2,1-2"]),
        ("0 1 2\n1 2 0\n2 0 1", &["graph:0-1:2,0-2:1,1-2:0", "graph:0-1,0-2,1-2"]),
        ("0->1->2\n1->0\n2->0", &["graph:0-1,0-2,1-2", "graph:0-1,0-2"]),
        ("0 1 0.5\n1 2 0.25", &["graph:0-1:2,1-2:1", "graph:0-1,1-2"]),
        ("5 4\n0 1\n1 2", &["graph:0-1,1-2", "graph:P0-P1,P1-P2,P4-P5"]),
        ("0 -> 1, 2\n1 -> 2, 3", &["graph:0-1:2,1-2:3", "graph:0-1,0-2,1-2,1-3"]),
        ("graph:0-1:7,1-2", &["graph:0-1:7,1-2:1", "graph:0-1,1-2"]),
        ("4\n1 2\n2 3", &["graph:0,1-2,2-3", "graph:P1-P2,P2-P3,P4"]),
    ];
    for (paste, values) in cases {
        let error = read(paste).expect_err(paste);
        let offered: Vec<_> = error.readings.iter().map(|reading| &reading.value).collect();
        assert_eq!(offered, *values, "{paste:?}: {error}");
        values.iter().for_each(|value| assert_eq!(read(value).err(), None));
    }
}

#[test]
fn what_is_not_a_network_is_refused() {
    let unclear = [
        "graph:0,1,1,2",
        "0 1 1\n1 0 0\n5 6",
        "0 --7--> 1\n1 --3--> 2",
        "3,1,2",
        "0 1 5 9\n1 2 7 9",
    ];
    refused_for("topology", "unclear which numbers", &unclear);
    refused_for("topology", "to itself", &["graph:0-1,1-1", "0 1 0 0\n1 1 1 0\n0 1 0 1\n0 0 1 0"]);
    refused_for("topology", "must be square", &["4\n41 17 66 23\n0 1 0 0\n1 0 1 1\n0 1 0 1"]);
    refused_for("topology", "would be ignored", &["{\"uids\": [5, 6], \"edges\": [[0, 1]]}"]);
    refused_for("topology", "thousands", &["from,to,weight\n0,1,7\n1,2,\"1,200\""]);
    refused_for("topology", "is empty", &["[[1, 2], [2], []]"]);
    refused_for("topology", "stands alone", &["graph:0-1,1-2,2"]);
    refused_for("topology", "no links", &["graph:", "graph:0;1"]);
    refused_for(
        "topology",
        "whole number",
        &["graph:0-a", "0 1\n1 2\ntotal 2", "0 -1\n1 -2", "0 a\n1 2", "NaN,1\n1,2", "#REF!,1\n1,2"],
    );
    refused_for("topology", "2^24", &["graph:0-16777216"]);
    refused_for(
        "topology",
        "two weights",
        &["graph:0-1:7,1-0:8", "0 7 0 1\n8 0 1 0\n0 1 0 1\n1 0 1 0"],
    );
    refused_for(
        "topology",
        "cut short",
        &["p edge 3 3\ne 1 2\ne 2 3", "<graphml><graph>", "graph [ node [ id 0 ]"],
    );
    refused_for("topology", "like ring:8", &["small-world", "scale-free:20", "two-way-ring"]);
}

#[test]
fn released_clean_forms_keep_their_skipped_nodes() {
    for clean in ["graph:0", "graph:0,1-2,4", "graph:0-10,0-20,10-20", "graph:0-1,2", "graph:0,1-2"]
    {
        read_as("topology", clean, &[clean]);
        assert_eq!(read(clean).unwrap().get("labels"), None);
    }
    let sparse = read("graph:0-16777215").unwrap().setup().topology.clone();
    assert_eq!(
        (sparse.nodes(), sparse.pieces(), sparse.diameter()),
        (1 << 24, (1 << 24) - 1, Ok(1))
    );
    assert!(!sparse.is_at_hand());
}

#[test]
fn a_file_is_opened_as_what_it_holds() {
    let ring = scenario("algorithm=franklin&seed=4");
    let opened = |bytes: &[u8]| ring.opened(bytes).map(|opened| link(&opened.0));
    let labelled = "#v=1&algorithm=franklin&topology=ring:3&labels=7,9,8&seed=4";
    for file in ["3\n7 9 8", "node,label\n0,7\n1,9\n2,8", "7 -> 9 -> 8", "[7, 9, 8]"] {
        assert_eq!(opened(file.as_bytes()).as_deref(), Ok(labelled), "{file}");
    }
    for file in ["{\"seed\": 5}", "```json\n{\"seed\": 5}\n```", "see https://example.edu/#seed=5"]
    {
        assert_eq!(opened(file.as_bytes()).as_deref(), Ok("#v=1&algorithm=chang-roberts&seed=5"));
    }
    for labels in [
        "4\n2\n0\n3\n1",
        "0 5\n1 3\n2 8",
        "5\nx\n3",
        "1 2 2 1",
        "7\n7\n7",
        "node,label\n0,30\n1,(7)",
    ] {
        assert_eq!(recognise(labels, ""), Content::Labels, "{labels}");
    }
    for network in ["source,target\n,2\n2,3", "0 1 0\n1 0 1\n0 1 0\n0 0 1\n1 1"] {
        assert_eq!(recognise(network, ""), Content::Network, "{network}");
    }
    refused(opened(b"1\0\n\x002\0"), "", "not text", "a file");
    refused(opened(b"{\"sede\": 1, \"labels\": [1]}"), "sede", "seed", "a misspelt key");
    assert_eq!(
        ["7\n9", "7, 9", "0-1 1-2", "7", ", 7, 9"].map(replaces_field),
        [true, true, true, false, false]
    );
}

/// Whatever is read, or offered as a reading, must read the same again from its clean form.
#[test]
fn random_pastes_are_read_or_refused_without_a_panic() {
    let pieces: Vec<_> = "0|1|2|3|4|7|0|1|2| | | |\n|\n|\n|,|-|-|:|;|->|(|)|[|]|{|}|a|b|é|P|.|=|\"|'|#|{}|n = |graph|edges |node |label|p edge |<|>|\t|--|?|&".split('|').collect();
    let starts = [
        "",
        "",
        "",
        "graph:",
        "graph {",
        "3\n",
        "graph [ node [ id ",
        "{0: ",
        "source,target\n",
        "<graph><",
        "0 1\n",
    ];
    let mut random = Random::new(1, Stream::Trials);
    let blank = scenario("");
    let mut failed = Vec::new();
    for _ in 0..2000 {
        let mut text = starts[random.below(starts.len() as u32) as usize].to_string();
        // Every other paste uses only digits and spaces.
        let kinds = [15, pieces.len() as u32][random.below(2) as usize];
        for _ in 0..=random.below(20) {
            text += pieces[random.below(kinds) as usize];
        }
        let check = std::panic::AssertUnwindSafe(|| {
            _ = (
                blank.opened(text.as_bytes()),
                Scenario::from_link(&format!("x.html#labels={text}")),
            );
            for key in ["labels", "topology"] {
                let read = |text: &str| pairs(&[("algorithm", "yo-yo"), (key, text)]);
                match read(&text) {
                    Ok(read) => assert_eq!(link(&scenario(&link(&read))), link(&read), "{text:?}"),
                    Err(error) => error.readings.iter().for_each(|reading| {
                        assert_eq!(read(&reading.value).err(), None, "{text:?}");
                    }),
                }
            }
        });
        failed.extend(std::panic::catch_unwind(check).is_err().then_some(text));
    }
    assert_eq!(failed, [""; 0]);
}
