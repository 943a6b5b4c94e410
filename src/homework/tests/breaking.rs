//! An answer to `break` must really fail, and may change only what the question allows.

use super::*;
use crate::drivers::exercise::mark;
use crate::tests::support::scenario;
use crate::{Options, explore};

/// "right", "wrong", or the refusal.
fn outcome(question: &str, answer: &str) -> String {
    match mark(&scenario(&format!("exercise=break&{question}")), answer) {
        Ok(mark) if mark.correct => "right".into(),
        Ok(_) => "wrong".into(),
        Err(error) => error.message,
    }
}

#[test]
fn what_break_finds_is_right_for_its_finder_alone() {
    let sheet = sheet(&[
        "exercise=break&algorithm=peterson&topology=ring:4&labels=ascending&allow=fifo,delays",
    ]);
    let own =
        Vec::from_iter(students(6).map(|student| questions(&sheet, &student).unwrap().remove(0)));
    for (at, question) in own.iter().enumerate() {
        let found = explore(&question.with(&[("fifo", "false")]).unwrap(), Options::default());
        let run = found.unwrap().counterexample.unwrap();
        for answer in [run.to_link().unwrap(), run.to_file().unwrap()] {
            let marked = mark(question, &answer).unwrap();
            assert!(marked.correct && fails(&marked.replay.unwrap()));
            assert_eq!(mark(question, &marked.answer).unwrap().answer, marked.answer);
            let copied = mark(&own[(at + 1) % own.len()], &answer).unwrap_err();
            assert!(copied.message.contains("has the labels"), "{copied}");
        }
    }
}

#[test]
fn each_change_needs_its_own_permission() {
    let changes = [
        ("labels", "labels=20,10,30"),
        ("repeats", "labels=30,10,30"),
        ("starters", "starters=0"),
        ("delays", "delay=1-5"),
        ("delays", "slow=0-1:9"),
        ("delays", "schedule=1@9"),
        ("fifo", "fifo=false"),
        ("losses", "faults=link:0-1"),
        ("losses", "faults=random:1"),
        ("losses", "faults=partition:0"),
        ("losses", "loss=0.5"),
        ("losses", "schedule=1@lost"),
        ("crashes", "faults=crash:P30@1"),
        ("duplicates", "duplication=0.1"),
        ("duplicates", "schedule=c1@5"),
        ("settings", "k=2"),
    ];
    for (needed, change) in changes {
        for allowed in crate::scenario::choices::Change::WORDS {
            let found = outcome(&format!("labels=10,20,30&allow={allowed}"), change);
            assert_eq!(
                found.contains("does not let you"),
                needed != *allowed,
                "{allowed}, {change}: {found}"
            );
        }
    }
    let defaults =
        "#v=1&labels=10,20,30&fifo=true&faults=none&delay=unit&k=1&elect=max&seed=9&view=break";
    assert_eq!(outcome("labels=10,20,30&allow=none", defaults), "wrong");
}

#[test]
fn the_algorithm_the_network_and_the_promise_never_change() {
    for (answer, words) in [
        ("algorithm=lelann&labels=10,20,30&faults=link:0-1", "the algorithm"),
        (r#"{ "program": "class A(Node): pass", "labels": [10, 20, 30] }"#, "the algorithm"),
        ("#v=1&labels=10,20,30,30", "the network"),
        ("elect=min", "elect"),
        ("announce=true", "announcement"),
        ("labels=1,2,2", "has the labels"),
        ("it fails", "give a link"),
    ] {
        let found = outcome("labels=10,20,30", answer);
        assert!(found.contains(words), "{answer}: {found}");
    }
}

#[test]
fn a_run_that_is_only_stopped_or_never_begins_does_not_fail() {
    let (ring, raft) = ("labels=10,20,30", "algorithm=raft&topology=complete:3");
    for (question, answer, expected) in [
        (ring, "limit=1", "wrong"),
        (ring, "until=0", "wrong"),
        (ring, "until=2", "wrong"),
        (ring, "until=elected", "wrong"),
        (ring, "starters=0@10&until=5", "wrong"),
        (ring, "starters=0,1@10,2@10&until=5", "wrong"),
        (ring, "starters=0&faults=crash:0", "wrong"),
        (ring, "faults=crash:0@1,crash:1@1,crash:2@1", "wrong"),
        (raft, "until=10", "wrong"),
        (raft, "until=1e15", "wrong"),
        (ring, "faults=link:0-1", "right"),
        (ring, "faults=link:0-1&limit=1", "right"),
        ("labels=10,20,30&violate=safety", "faults=link:0-1", "wrong"),
        ("labels=10,20,30&violate=safety", "labels=30,10,30", "right"),
        // With one id to draw, every round is a tie.
        ("algorithm=itai-rodeh&topology=ring:2&allow=settings", "range=1", "right"),
    ] {
        assert_eq!(outcome(question, answer), expected, "{question}: {answer}");
    }
}
