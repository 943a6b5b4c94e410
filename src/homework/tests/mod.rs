mod breaking;
mod class;
mod fuzz;
mod hand_ins;
mod programs;
mod sheets;
mod vetting;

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

/// A zip of deflated files. `claimed` replaces the size that it states for each.
fn zip_claiming(files: &[(&str, &[u8])], claimed: Option<u32>) -> Vec<u8> {
    let (mut zip, mut directory) = (Vec::new(), Vec::new());
    let wide = |number: usize| (number as u32).to_le_bytes();
    for &(name, bytes) in files {
        let packed = miniz_oxide::deflate::compress_to_vec(bytes, 1);
        let size = claimed.map_or(bytes.len(), |claimed| claimed as usize);
        let (kind, checksum) =
            ([20, 0, 0, 8, 8, 0, 0, 0, 0, 0], super::class::crc32(bytes).to_le_bytes());
        let header =
            [&kind[..], &checksum, &wide(packed.len()), &wide(size), &wide(name.len())].concat();
        directory.extend(
            [&b"PK\x01\x02\x14\0"[..], &header, &[0; 10], &wide(zip.len()), name.as_bytes()]
                .concat(),
        );
        zip.extend([&b"PK\x03\x04"[..], &header, name.as_bytes(), &packed].concat());
    }
    let count = (files.len() as u16).to_le_bytes();
    [
        &zip[..],
        &directory,
        b"PK\x05\x06\0\0\0\0",
        &count,
        &count,
        &wide(directory.len()),
        &wide(zip.len()),
        &[0; 2],
    ]
    .concat()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    zip_claiming(files, None)
}
