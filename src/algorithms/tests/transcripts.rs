//! A small run of each algorithm, written out. `INSTA_UPDATE=always` writes them afresh.

use super::support::*;
use crate::Scenario;
use crate::algorithms::catalogue;
use crate::engine::{Algorithm, Cause, Family, Tag};
use std::fmt::Write;

pub fn cause(cause: Cause) -> String {
    match cause {
        Cause::Cut(far) => format!("loses its link to {far}"),
        Cause::Mended(far) => format!("regains its link to {far}"),
        Cause::CutOneWay(far) => format!("loses its way to {far}"),
        Cause::MendedOneWay(far) => format!("regains its way to {far}"),
        Cause::Election => "holds an election".into(),
        Cause::Crash => "crashes".into(),
        Cause::Recovery => "recovers".into(),
        Cause::Wake => "wakes".into(),
        Cause::Timeout => "times out".into(),
        Cause::Message(flight) => {
            let verb = if flight.stamp.lost { "misses" } else { "gets" };
            format!("{verb} #{} from {}", flight.stamp.number, flight.stamp.from)
        }
    }
}

fn example(algorithm: &std::sync::Arc<Algorithm>) -> Scenario {
    let keys = match (algorithm.spec.id, algorithm.spec.family) {
        ("itai-rodeh", _) => "topology=ring:3&range=3&coins=2,0,2,0,1",
        ("refai-hypercube-resilient", _) => "labels=2,3,1,4&starters=0&faults=link:0-1",
        ("raft", _) => "labels=1,2,3&timeout=10-20&heartbeat=6&faults=crash:0@22&until=50",
        ("omega", _) => "labels=1,2,3&faults=crash:2@2&until=11",
        ("time-slice" | "variable-speeds", _) => "labels=3,2,5,4",
        ("humblet", _) => "labels=2,5,1,4,3",
        ("saturation", _) => "topology=graph:0-1,1-2,1-3,3-4&labels=3,1,5,2,4&starters=0",
        ("ghs", _) => "topology=graph:0-1:1,1-2:3,2-3:2,0-3:4&labels=3,1,2,4",
        (_, Family::Ring) => "labels=3,1,4,2",
        (_, Family::Hypercube) => "labels=2,7,1,4,8,3,6,5&starters=0",
        (_, Family::Torus2) => "topology=torus:3x3&labels=ascending&starters=4&faults=link:1-4",
        (_, Family::Torus3) => "topology=torus:3x3x3&labels=ascending&starters=0&faults=link:4-13",
        (_, Family::Complete) => "labels=1,2,3,4&starters=0&faults=crash:3",
        (_, Family::Any) => "topology=graph:0-1,1-2,2-0,2-3&labels=3,1,2,4",
    };
    Scenario::for_algorithm(algorithm, keys).unwrap()
}

fn transcript(scenario: &Scenario) -> String {
    let (report, mut events) = watch(scenario);
    let mut text = format!("{scenario:?}\n\ntick node\n");
    // Acknowledgements would double the length, and say little.
    events.retain(|event| event.rules.first().is_none_or(|rule| rule.name != "Settle"));
    for event in events {
        let tag = match event.cause {
            Cause::Message(flight) if flight.tag != Tag::Blank => {
                format!("[{}]", flight.tag.text(scenario.setup()))
            }
            _ => String::new(),
        };
        let cause = format!("{} {tag}", cause(event.cause));
        let rules: Vec<_> = event.rules.iter().map(|rule| rule.name).collect();
        let sent = match (event.sent.start, event.sent.end - event.sent.start) {
            (_, 0) => String::new(),
            (first, 1) => format!(" -> #{first}"),
            (first, count) => format!(" -> #{first}-{}", first + count - 1),
        };
        let line =
            format!("{:4} {:4}  {cause:27}{}{sent}", event.tick, event.node, rules.join(", "));
        writeln!(text, "{}", line.trim_end()).unwrap();
    }
    format!("{text}\n{}\n", report.verdict)
}

#[test]
fn each_algorithm_runs_as_its_transcript_says() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("transcripts");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for algorithm in catalogue() {
        let text = transcript(&example(algorithm));
        settings.bind(|| insta::assert_snapshot!(algorithm.spec.id, text));
    }
}
