//! The Python Raft, and versions of it that are broken on purpose.

use super::{class, example, run, scenario};
use crate::engine::verdict::Property;
use crate::explore;
use crate::{Exploration, Options, Outcome};

fn changed(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(example("raft").into(), |source: String, (from, to)| {
        assert!(source.contains(from), "{from}");
        source.replace(from, to)
    })
}

fn explored(source: &str, keys: &str) -> Exploration {
    explore(&scenario(source, keys), Options::default()).unwrap()
}

/// Break finds two leaders in a term, in a run that plays.
fn assert_caught(source: &str, keys: &str) {
    let found = explored(source, keys);
    assert_eq!(found.verdict, Outcome::Violated, "{}", found.summary);
    let report = crate::run(&found.counterexample.unwrap());
    assert_eq!((report.safety, report.problems[0].kind), (Property::Violated, "several-leaders"));
}

#[test]
fn it_is_as_safe_as_the_built_in_and_elects_once_faults_stop() {
    for seed in 1..=40 {
        let faults = format!("partition:0.{}@300-900,crash:{}@200-260", 1 + seed % 4, seed % 5);
        let keys = format!(
            "topology=complete:5&delay=5-40&fifo=false&duplication=0.2&faults={faults}&seed={seed}&until=2500"
        );
        let built_in = crate::run(&format!("algorithm=raft&{keys}").parse().unwrap());
        for report in [run(example("raft"), &keys), built_in] {
            assert!(report.ok && report.leaders[0].term > Some(0), "{keys}: {}", report.verdict);
        }
    }
}

#[test]
fn it_stops_by_itself_and_a_new_term_follows_the_leaders_crash() {
    let keys = "topology=complete:3&delay=10";
    let first = run(example("raft"), keys).leaders[0];
    let second = run(example("raft"), &format!("{keys}&faults=crash:{}@1000", first.node));
    assert!(second.ok && second.leaders[0].term > first.term, "{}", second.verdict);
}

#[test]
fn break_proves_it_safe_and_random_time_outs_add_no_states() {
    let keys = "topology=complete:3&terms=2&restarts=1";
    let found = explored(example("raft"), keys);
    assert_eq!(found.verdict, Outcome::Holds, "{}", found.summary);
    assert!(found.summary.contains("up to term 2 and 1 restart"), "{}", found.summary);
    let draw = "random.randint(150, 300)";
    for other in ["200", "random.uniform(150, 300)", &format!("{draw} + {draw}")] {
        assert_eq!(explored(&changed(&[(draw, other)]), keys).states, found.states, "{other}");
    }
}

#[test]
fn break_finds_a_vote_that_is_counted_twice() {
    let counts_replies =
        changed(&[("self.voters.add(voter)", "self.voters.add(len(self.voters))")]);
    let keys = "topology=complete:4&terms=1&duplication=0.1";
    assert_caught(&counts_replies, keys);
    assert_eq!(explored(example("raft"), keys).verdict, Outcome::Holds);
}

#[test]
fn break_catches_other_broken_versions() {
    for (from, to, keys) in [
        (r#"("term", "vote")"#, r#"("term",)"#, "topology=complete:3&terms=1&restarts=1"),
        (" and self.vote in (None, port)", "", "topology=complete:3&terms=1"),
        ("> len(self.ports) + 1", ">= len(self.ports) + 1", "topology=complete:4&terms=1"),
        ("if term < self.term:", "if term < self.term and kind != 'vote':", "topology=complete:3"),
    ] {
        assert_caught(&changed(&[(from, to)]), keys);
    }
}

#[test]
fn a_term_field_counts_before_a_win_and_only_a_stable_one_survives_a_crash() {
    let term = |stable: &str, keys: &str| {
        let (init, start) =
            ("def __init__(self): self.term = 0", "def on_start(self): self.term = 7");
        let mut run = scenario(&class(&[stable, init, start]), keys).simulate();
        run.finish();
        run.status(0).term
    };
    assert_eq!(term("pass", "labels=1,2"), Some(7));
    assert_eq!(term("pass", "labels=1,2&faults=crash:0@1-2"), Some(0));
    assert_eq!(term("stable = ['term']", "labels=1,2&faults=crash:0@1-2"), Some(7));
}

#[test]
fn check_gives_it_time_whatever_until_says() {
    let found = crate::check(&scenario(example("raft"), "topology=complete:3&until=100")).unwrap();
    assert_eq!(found.verdict, Outcome::Holds, "{}", found.summary);
}

#[test]
fn terms_count_from_the_first_and_a_search_without_a_leader_does_not_hold() {
    let keys = "topology=complete:3&terms=1";
    let from_one = ("self.term = 0", "self.term = 1");
    assert_eq!(
        explored(&changed(&[from_one]), keys).states,
        explored(example("raft"), keys).states
    );
    assert_caught(&changed(&[from_one, (" and self.vote in (None, port)", "")]), keys);
    for found in [
        explored(&changed(&[("self.term + 1", "self.term + 10")]), keys),
        explored(example("raft"), &format!("{keys}&faults=crash:0,crash:1")),
    ] {
        assert!(
            found.verdict == Outcome::Incomplete && found.summary.starts_with("Nobody is elected")
        );
    }
}

#[test]
fn break_finds_a_restart_that_forgets_a_vote_for_itself() {
    let source = include_str!("../../../tests/programs/wrong-raft-own-vote-lost.py");
    assert_caught(source, "topology=complete:3&terms=1&restarts=1");
}

#[test]
fn a_leader_that_is_cut_off_for_ever_needs_a_successor() {
    let never_suspects = include_str!("../../../tests/programs/wrong-raft-never-suspects.py");
    let leader = run(never_suspects, "labels=1,2,3&topology=complete:3").leaders[0].node;
    let keys = format!("labels=1,2,3&topology=complete:3&faults=partition:{leader}@1000");
    assert_eq!(run(never_suspects, &keys).liveness, Property::Violated);
    assert!(run(example("raft"), &keys).ok);
}

#[test]
fn a_draw_that_decides_more_than_a_time_out_is_tried_in_full() {
    let draws = "self.set_timer(random.randint(150, 300))";
    let rarely_wins = format!("{draws}\n        if random.randint(1, 1000) == 7: self.win(term=0)");
    assert_caught(&changed(&[(draws, &rarely_wins)]), "topology=complete:3&terms=1");
}

#[test]
fn break_settles_it_with_a_node_that_stays_down() {
    for keys in ["topology=complete:3&terms=1&faults=crash:P3", "topology=complete:3&crashes=1"] {
        assert_eq!(explored(example("raft"), keys).verdict, Outcome::Holds, "{keys}");
    }
    let votes_twice = changed(&[(" and self.vote in (None, port)", "")]);
    assert_caught(&votes_twice, "topology=complete:4&terms=1&faults=crash:P4@1");
}
