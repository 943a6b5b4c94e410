mod assignments;
mod examples;
mod interface;
mod mistakes;
mod raft;
mod scenarios;

use super::EXAMPLES;
use crate::{Report, Scenario};
use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};

fn scenario(source: &str, keys: &str) -> Scenario {
    Scenario::from_program(source, keys).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

fn run(source: &str, keys: &str) -> Report {
    crate::run(&scenario(source, keys))
}

fn example(algorithm: &str) -> &'static str {
    EXAMPLES.iter().find(|it| it.algorithm == algorithm).unwrap().source
}

/// A program whose class has these lines.
fn class(lines: &[&str]) -> String {
    format!("class A(Node):\n    {}\n", lines.join("\n    "))
}

fn winners(report: &Report) -> Vec<i64> {
    report.leaders.iter().map(|leader| leader.label).collect()
}

/// Runs a script on `python3`, from JSON to JSON.
pub fn python(script: &str, input: &Value) -> Value {
    let mut command = Command::new("python3");
    command.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("these tests need python3");
    child.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).expect("python3 gave JSON")
}

#[test]
fn the_stubs_name_all_that_a_node_has() {
    for method in super::interface::EXTENSION.methods {
        let entry = match method.is_attribute() {
            true => format!("    {}: ", method.name),
            false => format!("    def {}(", method.name),
        };
        assert!(super::STUBS.contains(&entry), "{entry}");
    }
}
