//! What the page needs of a program, beyond running it.

use crate::Scenario;
use crate::check;
use crate::drivers::experiment::Sweep;
use crate::drivers::playback::Playback;
use crate::program::{EXAMPLES, MAX_BYTES};

fn on_start(body: &str, keys: &str) -> Scenario {
    let source = format!("class A(Node):\n  def on_start(self):\n    {body}\n");
    Scenario::from_program(&source, keys).unwrap()
}

#[test]
fn measure_sweeps_a_program_beside_a_built_in_algorithm() {
    let keys = "sizes=4&trials=all&compare=lelann";
    let scenario = Scenario::from_program(EXAMPLES[0].source, keys).unwrap();
    let mut experiment = Sweep::new(&scenario).unwrap().experiment().unwrap();
    experiment.finish().unwrap();
    let most: Vec<_> = experiment.summaries().iter().map(|summary| summary.max).collect();
    // n(n + 1) / 2 and n².
    assert_eq!(most, [Some(10), Some(16)]);
}

#[test]
fn a_program_that_works_too_long_in_one_tick_is_not_animated() {
    let is_too_large = |nodes: u32| {
        let slow = on_start("sum(range(1_000_000))", &format!("topology=ring:{nodes}"));
        let mut playback = Playback::new(&slow);
        while !playback.run_ahead(10_000) && !playback.is_too_large() {}
        playback.is_too_large()
    };
    assert!(!is_too_large(2));
    assert!(is_too_large(30));
}

#[test]
fn a_check_that_fails_on_the_smallest_network_says_that_nothing_held() {
    let found = check(&on_start("self.win()", "")).unwrap();
    assert!(found.counterexample.is_some());
    assert_eq!(found.held, Vec::<String>::new());
}

#[test]
fn a_draft_that_a_link_could_not_give_back_is_refused() {
    let with_draft = |bytes| on_start("pass", "").with(&[("draft", &"(".repeat(bytes))]);
    let link = with_draft(MAX_BYTES).unwrap().to_link().unwrap();
    assert_eq!(Scenario::from_link(&link).unwrap().get("draft").unwrap().len(), MAX_BYTES);
    assert_eq!(with_draft(MAX_BYTES + 1).unwrap_err().key, "draft");
}
