//! The hunt finds what the search cannot reach, proves nothing, and does not depend on who helps.

use super::*;
use crate::drivers::explorer::model::moves::{Conditions, Model, Moves};
use crate::drivers::explorer::model::successors::{Picker, Successors};
use crate::engine::NodeId;
use crate::engine::rng::{Random, Stream};

const PETERSON: &str = "algorithm=peterson&topology=ring:40&fifo=false";
const TORUS: &str = "algorithm=refai-torus-3d&topology=torus:3x3x3&failures=8";

/// With a search that gives up at once.
fn hunt_only(scenario: &Scenario, runs: Option<u64>) -> Options {
    Options { max_bytes: 16 << 20, max_states: 1, runs, ..Options::of(scenario) }
}

fn hunted(link: &str, runs: Option<u64>) -> Exploration {
    let scenario = scenario(link);
    checked(&scenario, hunt_only(&scenario, runs))
}

#[test]
fn one_late_message_breaks_peterson_on_40_nodes() {
    for seed in 1..=3 {
        let found = explored(&format!("{PETERSON}&seed={seed}"));
        assert!(found.runs > 0, "{found:?}");
        assert_eq!(found.counterexample.unwrap().list("schedule").count(), 1);
    }
}

#[test]
fn six_cut_links_are_enough_to_break_the_3d_torus() {
    let run = explored(TORUS).counterexample.unwrap();
    // It survives five, and a node has six.
    assert_eq!((run.list("faults").count(), run.get("schedule")), (6, None), "{run:?}");
}

#[test]
fn those_finds_are_not_luck() {
    for link in [PETERSON, TORUS] {
        let explorer = Explorer::new(&scenario(link), Options::default()).unwrap();
        let fails = |&number: &u32| {
            let mut batch = explorer.hunt.batch(number);
            batch.advance(u64::MAX) && batch.tally.failed
        };
        assert!((0..10).filter(fails).count() >= 7, "{link}");
    }
}

#[test]
fn it_agrees_with_the_search_under_each_kind_of_fault() {
    use Outcome::*;
    for (link, verdict) in [
        ("algorithm=lelann&labels=3,1,2&fifo=false", Violated),
        ("algorithm=peterson&topology=ring:4&fifo=false&vary=labels", Violated),
        ("algorithm=refai-torus-2d&topology=torus:3x3&starters=0&failures=2", Violated),
        ("algorithm=refai-hypercube&topology=hypercube:2&faults=link:0-1@3", Violated),
        ("algorithm=raft&topology=complete:3&forget=true&restarts=1", Violated),
        ("algorithm=itai-rodeh&topology=ring:3&rounds=false&fifo=false", Violated),
        ("algorithm=floodmax&topology=path:4&failures=1", Violated),
        ("topology=ring:4&crashes=1", Violated),
        ("topology=ring:4&loss=0.1", Violated),
        ("labels=2,1,2,3", Violated),
        ("topology=ring:4&vary=starters,labels", Holds),
        ("algorithm=korach-rotem-santoro&topology=ring:4&starters=0,2@5", Holds),
        ("algorithm=refai-hypercube-resilient&topology=hypercube:2&failures=1", Holds),
        ("algorithm=bully&topology=complete:3&crashes=1", Holds),
        ("algorithm=floodmax&topology=path:4", Holds),
    ] {
        let searched = checked(&scenario(link), Options { runs: Some(0), ..Options::default() });
        assert_eq!((searched.verdict, searched.runs), (verdict, 0), "{link}");
        let found = hunted(link, Some(200));
        assert_eq!(found.verdict, if verdict == Holds { Incomplete } else { Violated }, "{link}");
        assert!(found.runs >= if verdict == Holds { 200 } else { 1 }, "{link}");
    }
}

#[test]
fn finding_nothing_is_incomplete_and_says_how_many_runs_were_tried() {
    let found = hunted("topology=ring:12", Some(1500));
    assert!(found.verdict == Outcome::Incomplete && found.runs >= 1500);
    assert!(found.summary.contains(&format!("{} random runs", crate::text::grouped(found.runs))));
    assert!(!hunted("topology=ring:12", Some(0)).summary.contains("random"));
}

#[test]
fn a_small_search_never_meets_the_hunt() {
    for link in ["topology=ring:8&reduce=false", "algorithm=peterson&topology=ring:5&fifo=false"] {
        assert_eq!(explored(link).runs, 0, "{link}");
    }
}

#[test]
fn a_program_is_hunted_too() {
    let source = include_str!("../../../program/examples/peterson.py");
    let program = Scenario::from_program(source, "topology=ring:20&fifo=false").unwrap();
    let found = crate::explore(&program, hunt_only(&program, None)).unwrap();
    let link = found.counterexample.unwrap().to_link().unwrap();
    assert!(!run(&Scenario::from_link(&link).unwrap()).ok);
}

#[test]
fn neither_helpers_nor_slices_change_the_answer() {
    for (link, runs) in [("topology=ring:12", 6000), (RARE, 1_000_000)] {
        let answer = |helpers: u32, slice: u64| {
            let options = hunt_only(&scenario(link), Some(runs));
            let mut explorer = Explorer::new(&scenario(link), options).unwrap();
            let mut shared = 0;
            while !explorer.advance(slice) {
                for number in explorer.hunt.to_share(helpers).rev() {
                    let mut batch = explorer.hunt.batch(number);
                    while !batch.advance(777) {}
                    explorer.hunt.absorb(number, batch.tally);
                    shared += 1;
                }
            }
            assert_eq!(shared > 0, helpers > 0, "{link}");
            format!("{:?}", explorer.result())
        };
        assert_eq!(answer(0, u64::MAX), answer(3, 1000), "{link}");
    }
}

/// It fails, but not in the first batch.
const RARE: &str = "algorithm=raft&topology=complete:11&forget=true&restarts=1&terms=1";

impl Picker for Random {
    fn toss(&mut self, outcomes: usize) -> usize {
        self.below(outcomes as u32) as usize
    }

    fn loses(&mut self, _: (NodeId, NodeId)) -> bool {
        self.below(3) == 0
    }
}

#[test]
fn a_picked_successor_is_one_that_the_search_would_try() {
    for link in [
        "algorithm=refai-torus-2d&topology=torus:3x3&failures=2&faults=link:0-1@4",
        "algorithm=itai-rodeh&topology=ring:3&duplication=0.1&crashes=1&vary=starters",
        "algorithm=raft&topology=complete:3&restarts=1&loss=0.1",
    ] {
        let scenario = scenario(link);
        let mut random = Random::new(1, Stream::Trials);
        let options = Options::of(&scenario);
        let conditions = Conditions::of(scenario.setup());
        let mut model = Model::new(&scenario, scenario.instance(), options, conditions);
        let mut state = model.first_state();
        let mut moves = Moves::default();
        let mut successors = Successors::default();
        for _ in 0..1000 {
            model.list_moves(&state, &mut moves);
            let mut picked = None;
            if !moves.items.is_empty() {
                let item = moves.items[random.toss(moves.items.len())];
                successors.one(&mut model, &state, item, &mut random, &mut |_, successor| {
                    picked.replace(successor.state.clone()).is_none()
                });
                let is_unmet = successors.each(&mut model, &state, &[item], &mut |_, successor| {
                    picked.as_ref() != Some(successor.state)
                });
                assert_eq!(is_unmet, picked.is_none(), "{link}");
            }
            state = picked.unwrap_or_else(|| model.first_state());
        }
    }
}
