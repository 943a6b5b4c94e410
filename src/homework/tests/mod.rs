mod breaking;
mod class;
mod fuzz;
mod gradebook;
mod hand_ins;
mod programs;
mod sheets;
mod tested;
mod values;
mod vetting;
pub mod zips;

use super::{Assignment, HandIn, questions};
use crate::program::EXAMPLES;
use crate::text::joined;
use crate::{Scenario, run};

/// A sheet whose questions are given as links.
fn sheet(links: &[&str]) -> Assignment {
    let file = serde_json::json!({ "title": "Week 3", "questions": links });
    Assignment::from_file(&file.to_string()).unwrap()
}

fn students(count: usize) -> impl Iterator<Item = String> {
    (1001..).take(count).map(|number| format!("s{number}"))
}

fn example(algorithm: &str) -> &'static str {
    EXAMPLES.iter().find(|example| example.algorithm == algorithm).unwrap().source
}

/// Three questions on Chang-Roberts, for 1, 2 and 3 points.
fn three_questions() -> Assignment {
    sheet(&["exercise=winner", "exercise=count&points=2", "exercise=worst&points=3"])
}

/// Each label travels until it meets a larger one, and the largest goes all the way round.
fn messages_by_hand(labels: &[i64]) -> usize {
    let n = labels.len();
    let hops = |at: usize| (1..=n).find(|hop| labels[(at + hop) % n] >= labels[at]).unwrap();
    (0..n).map(hops).sum()
}

/// The right answers to [`three_questions`], worked out without the engine.
fn right_answers(student: &str) -> Vec<String> {
    let own = Vec::from_iter(
        questions(&three_questions(), student).unwrap().iter().map(Scenario::values),
    );
    let mut falling = own[2].clone();
    falling.sort_unstable_by(|a, b| b.cmp(a));
    vec![
        own[0].iter().max().unwrap().to_string(),
        messages_by_hand(&own[1]).to_string(),
        joined(falling, ", "),
    ]
}

fn honest(student: &str) -> HandIn {
    HandIn::new(&three_questions(), student, right_answers(student)).unwrap()
}

/// Whether a link replays an election that fails.
fn fails(link: &str) -> bool {
    !run(&link.parse().unwrap()).ok
}
