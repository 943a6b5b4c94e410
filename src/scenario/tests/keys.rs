//! Each key's grammar, errors and limits.

use crate::Scenario;
use crate::scenario::keys;
use crate::tests::support::{link, pairs, refused, scenario};

/// An algorithm, a key, a value as someone might type it, and its clean form.
pub const VALUES: &[(&str, &str, &str, &str)] = &[
    ("chang-roberts", "v", "1.0", "1"),
    ("", "algorithm", "Hirschberg–Sinclair", "hirschberg-sinclair"),
    ("", "program", "  class A(Node):\r\n    pass", "class A(Node):\n  pass"),
    ("chang-roberts", "draft", "class A(\r\n  50% +", "class A(\n  50% +"),
    ("chang-roberts", "topology", "Ring (12)", "ring:12"),
    ("chang-roberts", "topology", "ring:1", "ring:1"),
    ("hyperelect", "topology", "hypercube: 3", "hypercube:3"),
    ("refai-torus-2d", "topology", "torus:3 × 4", "torus:3x4"),
    ("refai-torus-3d", "topology", "torus(3,4,3)", "torus:3x4x3"),
    ("bully", "topology", "complete=4", "complete:4"),
    ("yo-yo", "topology", "path:5", "path:5"),
    ("yo-yo", "topology", "star 5", "star:5"),
    ("yo-yo", "topology", "Empty 3", "empty:3"),
    ("yo-yo", "topology", "tree:7", "tree:7"),
    ("yo-yo", "topology", "grid:3*2", "grid:3x2"),
    ("yo-yo", "topology", "random:8", "random:8x12"),
    ("yo-yo", "topology", "random:1,000", "random:1000x1500"),
    ("yo-yo", "topology", "random:6x14@3", "random:6x14@3"),
    ("yo-yo", "topology", "graph:1-0, 4", "graph:0-1,4"),
    ("chang-roberts", "labels", "[-1, 0, 9007199254740991]", "-1,0,9007199254740991"),
    ("chang-roberts", "labels", "DESCENDING", "descending"),
    ("chang-roberts", "k", " 3 ", "3"),
    ("chang-roberts", "sleepers", "Relay", "relay"),
    ("korach-rotem-santoro", "directions", "CACA caca", "cacacaca"),
    ("korach-rotem-santoro", "directions", "a", "a"),
    ("itai-rodeh", "range", "1e3", "1000"),
    ("itai-rodeh", "rounds", "off", "false"),
    ("itai-rodeh", "coins", "[1 0 2]", "1,0,2"),
    ("floodmax", "diameter", "2", "2"),
    ("bully", "timeout", "5", "5"),
    ("raft", "timeout", "150 – 300", "150-300"),
    ("raft", "timeout", "200", "200-200"),
    ("raft", "heartbeat", "20", "20"),
    ("raft", "prevote", "Yes", "true"),
    ("raft", "checkquorum", "Yes", "true"),
    ("raft", "forget", "on", "true"),
    ("raft", "until", "1,000", "1000"),
    ("raft", "until", "Elected", "elected"),
    ("raft", "terms", "3", "3"),
    ("raft", "restarts", "1", "1"),
    ("raft", "faults", "partition: 0 + P3 @ 5-9; one-way:1-0", "partition:0.P3@5-9,oneway:1-0"),
    ("bully", "elections", "P2@9; 0@5", "0@5,P2@9"),
    ("chang-roberts", "loss", "10 %", "0.1"),
    ("chang-roberts", "loss", "0,25", "0.25"),
    ("chang-roberts", "duplication", "1e-3", "0.001"),
    ("chang-roberts", "slow", "1 - 0 : 50", "0-1:50"),
    ("chang-roberts", "schedule", "c2@9, 1@4", "1@4,c2@9"),
    ("chang-roberts", "elect", "MIN", "min"),
    ("chang-roberts", "starters", "3 @ 5; 0", "0,3@5"),
    ("chang-roberts", "starters", "All", "all"),
    ("chang-roberts", "starters", "random: 2", "random:2"),
    ("refai-hypercube", "deposed", "3", "3"),
    ("refai-hypercube", "deposed", "None", "none"),
    ("chang-roberts", "delay", "uniform: 1 – 10", "uniform:1-10"),
    ("chang-roberts", "delay", "uniform(1,100)", "uniform:1-100"),
    ("chang-roberts", "delay", "2..3", "uniform:2-3"),
    ("chang-roberts", "delay", "unit", "unit"),
    ("chang-roberts", "fifo", "No", "false"),
    ("chang-roberts", "faults", "Link: 1-0 @ 3-20; crash:5@4", "link:0-1@3-20,crash:5@4"),
    ("chang-roberts", "faults", "random:2 crash:5@0", "crash:5,random:2"),
    ("chang-roberts", "faults", "[]", "none"),
    ("chang-roberts", "announce", "1", "true"),
    ("chang-roberts", "seed", "4,294,967,295", "4294967295"),
    ("chang-roberts", "limit", "10^3", "1000"),
    ("bully", "schedule", "t2@9, 5@LOST, 3@7", "3@7,5@lost,t2@9"),
    ("chang-roberts", "step", "12.30", "12.30"),
    ("chang-roberts", "step", "3.0", "3"),
    ("chang-roberts", "step", "start.2", "start.2"),
    ("chang-roberts", "step", "End", "end"),
    ("chang-roberts", "view", "Measure", "measure"),
    ("chang-roberts", "compare", "Franklin, lelann, franklin", "franklin,lelann"),
    ("chang-roberts", "cases", "yes", "true"),
    ("chang-roberts", "sweep", "K", "k"),
    ("chang-roberts", "sizes", "4 2^3", "4,8"),
    ("chang-roberts", "values", "0,1", "0,1"),
    ("chang-roberts", "trials", "10,000", "10000"),
    ("chang-roberts", "trials", "ALL", "all"),
    ("chang-roberts", "chart", "ranks", "ranks"),
    ("chang-roberts", "at", "8", "8"),
    ("chang-roberts", "axes", "log", "log"),
    ("chang-roberts", "per", "n ln n", "n-ln-n"),
    ("chang-roberts", "vary", "labels starters", "labels,starters"),
    ("chang-roberts", "failures", "1", "1"),
    ("chang-roberts", "crashes", "2", "2"),
    ("chang-roberts", "reduce", "false", "false"),
    ("chang-roberts", "exercise", "Worst", "worst"),
    ("chang-roberts", "allow", "FIFO; delays", "fifo,delays"),
    ("chang-roberts", "violate", "Safety", "safety"),
    ("chang-roberts", "bound", " 2n log n + n", "2n log n + n"),
    ("chang-roberts", "without", "N, timers", "n,timers"),
    ("chang-roberts", "timing", "Rounds", "rounds"),
    ("chang-roberts", "ports", "Usual", "usual"),
    ("chang-roberts", "starters", "Random: 2 @ 1 - 10", "random:2@1-10"),
    ("chang-roberts", "curve", " n^2 ", "n^2"),
    ("chang-roberts", "ask", " net.time ", "net.time"),
    ("chang-roberts", "tests", "  @test\r\n  def a(): pass", "@test\ndef a(): pass"),
    ("chang-roberts", "hidden", "\u{feff}@test\r\ndef a(): pass", "@test\ndef a(): pass"),
    ("chang-roberts", "withheld", "yes", "true"),
    ("raft", "timeouts", "p2 = 180; P1: 150", "P2:180,P1:150"),
    ("raft", "timeouts", "150 180", "0:150,1:180"),
    ("chang-roberts", "points", "3.0", "3"),
    ("chang-roberts", "variant", "07", "7"),
    ("chang-roberts", "assignment", "{\"questions\":\r\n[]}", "{\"questions\":\n[]}"),
    ("chang-roberts", "prompt", " Who\r\r\nWins? ", "Who\n\nWins?"),
    ("chang-roberts", "panels", "network;chart", "network,chart"),
    ("chang-roberts", "controls", "none", "none"),
    ("chang-roberts", "theme", "dark", "dark"),
    ("chang-roberts", "done", "1,200,200, 0", "1,200,200,0"),
    ("chang-roberts", "tab", "Space-time", "space-time"),
    (
        "chang-roberts",
        "positions",
        "0,0, 1,1, 2,2, 3,3, 4,4, 5,5, 6,6, 7,7",
        "0,0,1,1,2,2,3,3,4,4,5,5,6,6,7,7",
    ),
    ("chang-roberts", "camera", "7,350", "7,350"),
    ("chang-roberts", "layers", "yes", "true"),
    ("chang-roberts", "viewpoint", " p5 ", "P5"),
    ("chang-roberts", "topic", "Programs:Mistakes", "programs:mistakes"),
    ("chang-roberts", "topic", "a%26b", "a-26b"),
    ("chang-roberts", "lesson", "Chang Roberts.md", "chang-roberts"),
    ("chang-roberts", "markdown", "\u{feff}  # Rings\r\n\r\n  50% + more", "# Rings\n\n50% + more"),
];

pub fn given(algorithm: &str, key: &str, value: &str) -> crate::Result<Scenario> {
    let all = [("algorithm", algorithm), (key, value)];
    pairs(&all[usize::from(algorithm.is_empty())..])
}

#[test]
fn every_key_is_cleaned_and_survives_links_and_json() {
    assert_eq!(keys::all().find(|key| VALUES.iter().all(|case| case.1 != *key)), None);
    for &(algorithm, key, typed, clean) in VALUES {
        let read = given(algorithm, key, typed).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(read.get(key), Some(clean));
        let written = read.to_link().unwrap();
        let json = serde_json::to_string(&scenario(&written).to_json()).unwrap();
        for file in [json, read.to_file().unwrap()] {
            assert_eq!(Scenario::from_file(&file).unwrap().to_link().unwrap(), written, "{file}");
        }
        assert_eq!(Scenario::from_file(&read.to_file().unwrap()).unwrap().get(key), Some(clean));
    }
}

#[test]
fn json_has_numbers_flags_and_lists() {
    let read = scenario("labels=2,-1&starters=0,1@4&fifo=false&faults=none&step=1.10&prompt=7");
    let expected = serde_json::json!({
        "v": 1, "algorithm": "chang-roberts", "labels": [2, -1], "starters": [0, "1@4"],
        "fifo": false, "faults": [], "step": "1.10", "prompt": "7",
    });
    assert_eq!(serde_json::to_value(read.to_json()).unwrap(), expected);
}

#[test]
fn an_error_names_the_key_the_value_and_the_cure() {
    let cases = [
        ("", "algorithm", "franklyn", "did you mean franklin?"),
        ("chang-roberts", "topology", "rign:8", "did you mean ring?"),
        ("chang-roberts", "topology", "ring", "like ring:8"),
        ("chang-roberts", "topology", "ring:0", "at least one node"),
        ("chang-roberts", "topology", "torus:4x4", "runs on a ring"),
        ("refai-torus-2d", "topology", "torus:2x4", "3 or more"),
        ("yo-yo", "topology", "random:5x11", "4 to 10 links"),
        ("hyperelect", "labels", "1,2,3", "power of two"),
        ("chang-roberts", "k", "9", "from 1 to 8"),
        ("franklin", "k", "2", "it is for chang-roberts"),
        ("korach-rotem-santoro", "directions", "cac", "3 letters for 8 nodes"),
        ("korach-rotem-santoro", "directions", "left", "c clockwise"),
        ("chang-roberts", "coins", "1", "no such setting"),
        ("chang-roberts", "elect", "best", "max, min"),
        ("chang-roberts", "elect", "any", "max or min"),
        ("chang-roberts", "starters", "8", "from 0 to 7"),
        ("chang-roberts", "starters", "0@x", "tick"),
        ("chang-roberts", "starters", "random:9", "from 1 to 8"),
        ("refai-hypercube", "starters", "0010", "in decimal"),
        ("chang-roberts", "deposed", "1", "no such setting"),
        ("chang-roberts", "delay", "uniform:5-2", "from 5 to"),
        ("chang-roberts", "delay", "uniform:0-2", "from 1 to"),
        ("chang-roberts", "fifo", "maybe", "true or false"),
        ("chang-roberts", "faults", "link:0-2", "linked to"),
        ("chang-roberts", "faults", "crash:1@5-5", "end after"),
        ("chang-roberts", "faults", "0-1", "like link:P1-P2"),
        ("bully", "announce", "true", "no such setting"),
        ("chang-roberts", "seed", "4294967296", "4,294,967,295"),
        ("chang-roberts", "seed", "-1", "from 0"),
        ("chang-roberts", "limit", "0", "from 1"),
        ("chang-roberts", "schedule", "1@2,1@3", "two entries"),
        ("chang-roberts", "schedule", "5", "like 5@7"),
        ("chang-roberts", "step", "1.2.3", "12.3"),
        ("chang-roberts", "sizes", "8,1,024", "thousands"),
        ("chang-roberts", "trials", "0", "or all"),
        ("chang-roberts", "compare", "petersen", "did you mean peterson?"),
        ("chang-roberts", "theme", "blue", "auto, light or dark"),
    ];
    for (algorithm, key, value, cure) in cases {
        refused(given(algorithm, key, value), key, &format!("{key}={value}: "), value);
        refused(given(algorithm, key, value), key, cure, value);
    }
    let uneven = "topology=ring:4&labels=1,2,3";
    refused(Scenario::from_link(uneven), "labels", "3 labels for a topology of 4", uneven);
}

#[test]
fn limits_admit_what_is_just_under_and_refuse_what_is_over() {
    let (huge, sizes) = ("9".repeat(40), |count| "8,".repeat(count));
    let cases = [
        ("topology", "ring:16777216", "ring:16777217", "2^24"),
        ("topology", "ring:2^24", &format!("ring:{huge}"), "2^24"),
        ("topology", "torus:256x256x256", &format!("torus:{huge}x{huge}x3"), "2^24"),
        ("topology", "hypercube:22", "hypercube:23", "2^26"),
        ("topology", "hypercube:0", "hypercube:4000000000", "2^24"),
        ("topology", "complete:11585", "complete:11586", "2^26"),
        ("topology", "random:300x44850", "random:16777216x67108865", "2^26"),
        ("topology", "grid:1x1", "grid:100000x100000", "2^24"),
        ("delay", "1-1000000", "1-1000001", "1,000,000"),
        ("starters", "0@1e15", "0@1000000000000001", "1,000,000,000,000,000"),
        ("limit", "1e12", "1e99", "1,000,000,000,000"),
        ("trials", "1e9", "1000000001", "1,000,000,000"),
        ("sizes", &sizes(256), &sizes(257), "256"),
        ("prompt", &"é".repeat(2000), &"é".repeat(2001), "2,000"),
    ];
    for (key, under, over, limit) in cases {
        assert_eq!(given("echo-extinction", key, under).err(), None);
        refused(given("echo-extinction", key, over), key, limit, over);
    }
}

#[test]
fn the_typescript_type_has_each_key_once() {
    let module = keys::typescript();
    assert_eq!(keys::all().find(|key| module.matches(&format!(" {key}?: ")).count() != 1), None);
    for field in [
        "elect?: \"max\" | \"min\" | \"any\" | \"none\";",
        "k?: number;",
        "rounds?: boolean;",
        "vary?: List;",
    ] {
        assert!(module.contains(field), "{field}");
    }
}

#[test]
fn the_manual_has_every_key() {
    let manual = include_str!("../../../docs/scenarios.md");
    let first_cells: String = manual.lines().filter_map(|row| row.split('|').nth(1)).collect();
    assert_eq!(keys::all().find(|key| !first_cells.contains(&format!("`{key}`"))), None);
}

#[test]
fn a_lesson_opens_learn_and_no_other_view_keeps_it() {
    let lesson = scenario("labels=3,1,2&lesson=halving");
    assert_eq!(lesson.get("view"), Some("learn"));
    assert_eq!(link(&lesson.edited("view", "").unwrap().0), link(&scenario("labels=3,1,2")));
    assert_eq!(scenario("view=measure&lesson=halving").get("lesson"), None);
    let of_bytes = |bytes| lesson.with(&[("markdown", &"a".repeat(bytes))]);
    assert!(of_bytes(50_000).is_ok());
    assert_eq!(of_bytes(50_001).unwrap_err().key, "markdown");
    assert_eq!(Scenario::from_link("#v=1&markdown=eNo").unwrap_err().key, "markdown");
}
