//! The examples, against the built-in algorithms and against CPython.

use super::{example, python, run, scenario, winners};
use crate::drivers::explorer::{Options, Outcome};
use crate::program::{EXAMPLES, TEMPLATE};
use crate::text::joined;
use crate::{Scenario, explore};
use serde_json::{Value, json};

fn networks(algorithm: &str) -> &'static [&'static str] {
    match algorithm {
        "bully" => &["complete:1", "complete:2", "complete:5", "complete:9"],
        "floodmax" | "echo-extinction" => {
            &["complete:1", "complete:5", "ring:7", "hypercube:3", "torus:3x4", "random:12"]
        }
        _ => &["ring:1", "ring:2", "ring:3", "ring:8", "ring:37"],
    }
}

#[test]
fn each_example_has_the_counts_and_the_winner_of_its_built_in() {
    // Raft draws its time-outs from other coins, so it has tests of its own.
    for it in EXAMPLES.iter().filter(|it| it.algorithm != "raft") {
        for (network, seed) in
            networks(it.algorithm).iter().flat_map(|it| (1..=12).map(move |seed| (it, seed)))
        {
            // A program's sleeper runs `on_start` first, where Chang-Roberts waits to see the message.
            let starters =
                if seed % 3 == 0 && it.algorithm != "chang-roberts" { "0" } else { "all" };
            // Ports on a ring are numbered differently, so messages get other delays. That changes
            // the time, and Echo's count.
            let varied = seed % 2 == 0 && !["bully", "echo-extinction"].contains(&it.algorithm);
            let delay = if varied { "1-5" } else { "1" };
            let keys = format!("topology={network}&seed={seed}&starters={starters}&delay={delay}");
            let program = scenario(it.source, &keys);
            let rounds = (it.algorithm == "floodmax")
                .then(|| format!("&diameter={}", program.setup().nodes() - 1));
            let built_in: Scenario =
                format!("algorithm={}&{keys}{}", it.algorithm, rounds.unwrap_or_default())
                    .parse()
                    .unwrap();
            let [ours, theirs] = [program, built_in].map(|it| crate::run(&it));
            assert!(ours.ok, "{} {keys}: {}", it.algorithm, ours.verdict);
            assert_eq!(
                (ours.messages, varied || ours.time == theirs.time, winners(&ours)),
                (theirs.messages, true, winners(&theirs)),
                "{} {keys}",
                it.algorithm
            );
        }
    }
}

#[test]
fn break_finds_the_same_extremes_as_for_the_built_in() {
    for algorithm in ["chang-roberts", "lelann", "hirschberg-sinclair", "franklin", "peterson"] {
        let keys = "labels=3,1,4,2";
        let both = [
            scenario(example(algorithm), keys),
            format!("algorithm={algorithm}&{keys}").parse().unwrap(),
        ];
        let [ours, theirs] = both.map(|it| explore(&it, Options::default()).unwrap());
        assert_eq!(
            (ours.verdict, ours.min_messages, ours.max_messages),
            (Outcome::Holds, theirs.min_messages, theirs.max_messages),
            "{algorithm}"
        );
    }
}

#[test]
fn the_template_runs_and_elects_nobody_yet() {
    let report = run(TEMPLATE, "labels=5,9");
    assert_eq!(
        (report.problems[0].kind, &report.output[..]),
        ("no-leader", &["9 received 5".to_string(), "5 received 9".into()][..])
    );
}

#[test]
fn programs_mean_what_they_mean_on_cpython() {
    const DRIVER: &str = "
sys.modules['hustings'] = sys.modules[__name__]
results = []
for source, topology, labels in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        names = {'Node': Node, 'NEXT': NEXT, 'PREV': PREV, '__name__': '__main__'}
        exec(source, names)
        program = [c for c in names.values() if isinstance(c, type) and issubclass(c, Node)][-1]
        results.append(json.loads(report(program, wiring(topology), labels, printed)))
print(json.dumps(results))";
    let harness = include_str!("../../../benches/peers/python/hustings.py")
        .split("if __name__")
        .next()
        .unwrap();
    let rings = ["ring:1", "ring:2", "ring:5", "ring:16"];
    let any = ["ring:6", "hypercube:3", "complete:4", "graph:0-1,1-2,1-3,3-4,0-4"];
    let mut programs: Vec<(&str, &[&str])> = vec![
        (include_str!("programs/gossip.py"), &any),
        (include_str!("programs/everyone_halts.py"), &rings),
        (include_str!("programs/one_way_probes.py"), &rings),
        (include_str!("programs/dimension_exchange.py"), &["hypercube:1", "hypercube:4"]),
        (example("bully"), &["complete:5"]),
        (example("floodmax"), &any),
        (example("echo-extinction"), &any),
    ];
    programs.extend(EXAMPLES[..5].iter().map(|it| (it.source, &rings[..])));
    let (mut cases, mut ours) = (Vec::new(), Vec::new());
    for (source, networks) in programs {
        for (network, step) in networks.iter().flat_map(|it| [7, 29, 50].map(|step| (it, step))) {
            let nodes = scenario(source, &format!("topology={network}")).setup().nodes();
            let labels = joined((1..=nodes).map(|node| node * step % 53), ",");
            let report = run(source, &format!("topology={network}&labels={labels}"));
            assert!(report.ok, "{network} {labels}: {}\n{source}", report.verdict);
            ours.push(json!({"messages": report.messages, "time": report.time, "leaders": winners(&report), "output": report.output}));
            cases.push(json!([source, network, labels]));
        }
    }
    let Value::Array(theirs) = python(&[harness, DRIVER].concat(), &cases.clone().into()) else {
        panic!()
    };
    assert_eq!(theirs.len(), ours.len());
    for ((ours, theirs), case) in ours.iter().zip(&theirs).zip(cases) {
        assert_eq!(ours, theirs, "{case}");
    }
}

#[test]
fn the_manual_starts_with_a_working_program() {
    let source = include_str!("../../../docs/programs.md")
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("python");
    assert_eq!(run(source, "labels=1,7,8,3,5,6,4,2").messages, 21);
}
