//! Format version 1, pinned. A released line must never change: it is a promise that a link
//! replays the same run. `v1.txt` has the first release's links. To pin another, add `? ? ? LINK`
//! to `v1-added.txt`, and the failure prints the full line.

mod homework;

use hustings::{Scenario, digest, run};

fn pinned() -> impl Iterator<Item = (&'static str, Scenario)> {
    include_str!("v1.txt").lines().chain(include_str!("v1-added.txt").lines()).map(|line| {
        let link = line.rsplit(' ').next().unwrap();
        (line, Scenario::from_link(link).unwrap_or_else(|error| panic!("{link}: {error}")))
    })
}

fn line_for(scenario: &Scenario) -> String {
    let (report, link) = (run(scenario), scenario.to_link().unwrap());
    format!("{} {} {} {link}", digest(scenario), report.messages, report.time)
}

#[test]
fn every_link_opens_whole_and_replays_the_same_run() {
    let now = pinned().map(|(line, scenario)| (line, line_for(&scenario)));
    let changed: Vec<String> = now.filter(|(then, now)| then != now).map(|pair| pair.1).collect();
    assert!(changed.is_empty(), "these now read:\n{}", changed.join("\n"));
}

#[test]
fn a_saved_file_opens_whole_and_replays_the_same_run() {
    let text = include_str!("v1.json");
    let scenario = Scenario::from_file(text).unwrap();
    assert_eq!(scenario.to_file().unwrap(), text);
    assert!(pinned().any(|(line, _)| line == line_for(&scenario)));
}
