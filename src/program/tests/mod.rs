mod assignments;
mod examples;
mod interface;
mod mistakes;
mod raft;
mod scenarios;

use super::EXAMPLES;
use crate::{Report, Scenario};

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
