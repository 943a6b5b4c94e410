//! The builder's refusals.

use super::*;
use crate::homework::vet::vet;
use crate::tests::support::scenario;

#[test]
fn a_question_that_is_unfair_or_pointless_is_refused() {
    for (link, words) in [
        ("exercise=survivors", "no phases"),
        ("exercise=worst&algorithm=hirschberg-sinclair&topology=ring:65", "64 nodes"),
        ("exercise=count&algorithm=itai-rodeh&range=1", "never ends"),
        ("exercise=break&topology=ring:3&allow=delays,fifo,labels,starters", "No failing run"),
        ("exercise=program&bound=n&topology=graph:0-1,1-2,0-2", "may have no answer"),
        ("exercise=program&topology=empty:3", "may have no answer"),
        ("exercise=worst&labels=4,3,2,1", "already solved"),
        ("exercise=best&algorithm=lelann&topology=ring:4", "already solved"),
        ("exercise=break&faults=link:0-1", "already solved"),
        ("exercise=count&algorithm=korach-rotem-santoro", "coins"),
        ("exercise=worst&algorithm=korach-rotem-santoro&topology=ring:4", "coins"),
        ("exercise=winner&algorithm=itai-rodeh", "coins"),
        ("exercise=winner&algorithm=raft", "cannot see"),
        ("exercise=count&starters=random:2&sleepers=relay", "random starters"),
        ("exercise=count&algorithm=echo-extinction&delay=1-9", "random delays"),
        ("exercise=count&schedule=1@lost,2@lost,3@lost", "the schedule"),
    ] {
        let refusal = vet(&scenario(link), None).refusal.unwrap_or_default();
        assert!(refusal.contains(words), "{link}: {refusal}");
    }
}

#[test]
fn a_fair_question_passes_with_what_its_author_should_know() {
    for (link, words) in [
        ("exercise=winner", "best label wins"),
        ("exercise=winner&algorithm=peterson", ""),
        ("exercise=winner&algorithm=korach-rotem-santoro&delay=1-9", "best label wins"),
        ("exercise=worst", ""),
        ("exercise=survivors&algorithm=peterson", ""),
        ("exercise=winner&algorithm=bully&topology=complete:5&faults=crash:P5", ""),
        ("exercise=break&allow=repeats&violate=safety", ""),
        ("exercise=break&algorithm=peterson&topology=ring:4&allow=fifo,delays", ""),
        ("exercise=program&topology=graph:0-1,1-2", ""),
        ("exercise=break", "One cut link"),
        ("exercise=count&delay=1-9", "% of copied answers"),
        ("exercise=count&algorithm=lelann", "same answer"),
        ("exercise=winner&labels=3,1,2", "labels are listed"),
        ("exercise=best&topology=ring:4", "a guess"),
    ] {
        let found = vet(&scenario(link), None);
        let caveat = found.caveat.clone().unwrap_or_default();
        assert!(found.refusal.is_none() && caveat.contains(words), "{link}: {found:?}");
        assert_eq!(caveat.is_empty(), words.is_empty(), "{link}: {found:?}");
    }
}

#[test]
fn an_author_s_own_solution_is_marked_and_must_not_be_the_starting_text() {
    let (asked, echo) =
        (scenario("exercise=program&topology=graph:0-1,1-2"), example("echo-extinction"));
    assert_eq!(vet(&asked, Some(echo)).refusal, None);
    let refusal = |asked: &Scenario, solution| vet(asked, solution).refusal.unwrap();
    assert!(
        refusal(&asked.with(&[("bound", "1")]).unwrap(), Some(echo)).contains("Your own solution")
    );
    assert!(refusal(&asked.with(&[("program", echo)]).unwrap(), None).contains("already solved"));
}
