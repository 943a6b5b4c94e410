//! Exercises, marked against the papers' counts and brute force.

use crate::algorithms::catalogue;
use crate::drivers::exercise::{mark, question};
use crate::engine::Family;
use crate::run;
use crate::tests::support::{orders, refused, relabelled, scenario};
use crate::text::joined;

const FIGURE_1: &str = "labels=1,7,8,3,5,6,4,2";

#[track_caller]
fn check(link: &str, right: &[&str], wrong: &[&str]) {
    for (answers, correct) in [(right, true), (wrong, false)] {
        for answer in answers {
            let marked = mark(&scenario(link), answer).map(|mark| mark.correct);
            assert_eq!(marked, Ok(correct), "{link}: {answer}");
        }
    }
}

#[test]
fn an_author_is_warned_of_an_exercise_that_is_solved_or_left_to_chance() {
    let caveat = |link| {
        let question = crate::drivers::exercise::question(&scenario(link));
        question.unwrap().unwrap().caveat.unwrap_or_default()
    };
    assert!(caveat("labels=3,2,1&exercise=worst").contains("already"));
    assert!(caveat("algorithm=korach-rotem-santoro&exercise=count").contains("coins"));
    assert!(caveat("algorithm=itai-rodeh&exercise=winner").contains("coins"));
    assert_eq!(caveat("labels=3,2,1&exercise=best"), "");
    assert_eq!(caveat("algorithm=korach-rotem-santoro&exercise=winner"), "");
}

#[test]
fn the_conventions_name_the_faults_that_a_student_must_reckon_with() {
    let line = crate::view::pages::conventions::of_view(&scenario(
        "labels=ascending&faults=link:2-3@4,crash:5@1-9",
    ));
    assert!(line.contains("link between P3 and P4 is down from tick 4"), "{line}");
    assert!(line.contains("P6 is down from tick 1 until 9"), "{line}");
}

#[test]
fn predictions_are_marked_however_they_are_worded() {
    let link = |keys: &str| format!("{FIGURE_1}&{keys}");
    check(&link("exercise=winner"), &["8", " 8.", "Label 8", "8 wins!"], &["2", "8,7", "nobody"]);
    check(&link("exercise=winner&k=2"), &["8,7", "7 and 8", "[7, 8]"], &["8", "8,8"]);
    check(&link("exercise=winner&elect=min"), &["1"], &["8"]);
    check(&link("exercise=winner&faults=link:0-1"), &["None", "no leader"], &["8"]);
    check(&link("exercise=count"), &["21", "21 Messages.", "21.0"], &["20", "0"]);
    check("exercise=count&topology=ring:50&labels=descending", &["1,275", "1 275"], &["1"]);
    let anonymous = "exercise=winner&algorithm=itai-rodeh";
    let node = run(&scenario(anonymous)).leaders[0].node;
    check(anonymous, &[&format!("node {node}")], &[&(node + 1).to_string()]);
}

#[test]
fn arrangements_are_marked_by_their_count() {
    let worst = "exercise=worst&labels=5,-1,20,7";
    let best = "exercise=best&labels=5,-1,20,7";
    check(worst, &["20,7,5,-1", "5 -1 20 7", "7 → 5 → -1 → 20"], &["-1,5,7,20"]);
    check(best, &["-1,5,7,20", "20\n-1\n5\n7"], &["20,7,5,-1"]);
    let feedback = mark(&scenario(worst), "-1,5,7,20").unwrap().feedback;
    assert_eq!(feedback, "Not quite. This takes 7 messages; the worst case takes 10.");
}

#[test]
fn the_targets_are_those_that_brute_force_finds() {
    for spec in catalogue().iter().map(|algorithm| algorithm.spec).filter(|spec| !spec.anonymous) {
        let networks: &[&str] = match spec.family {
            Family::Ring => &["ring:1", "ring:2", "ring:3", "ring:5", "ring:4&announce=true"],
            Family::Hypercube => &["hypercube:2"],
            Family::Complete => &["complete:4"],
            Family::Any => &["star:4"],
            _ => &[],
        };
        let settings =
            ["", "&elect=min", "&starters=0", "&delay=uniform:1-5&fifo=false", "&limit=9"];
        for (network, keys) in networks.iter().flat_map(|on| settings.map(|keys| (on, keys))) {
            if network.contains("announce") && !spec.can_announce() {
                continue;
            }
            let base = scenario(&format!("algorithm={}&topology={network}{keys}", spec.id));
            let mut all = orders(&(1..=base.setup().nodes().into()).collect::<Vec<_>>());
            let cost = |order: &Vec<i64>| run(&relabelled(&base, order)).messages;
            let (good, bad): (Vec<_>, _) =
                all.into_iter().partition(|order| run(&relabelled(&base, order)).ok);
            all = good;
            let exercise = base.with(&[("exercise", "best")]).unwrap();
            if all.is_empty() {
                refused(question(&exercise), "exercise", "failed with every order", spec.id);
                continue;
            }
            if let Some(order) = bad.first() {
                assert!(!mark(&exercise, &joined(order, ",")).unwrap().correct, "{exercise:?}");
            }
            all.sort_by_cached_key(cost);
            let ends = [&all[0], &all[all.len() - 1]];
            for (kind, target) in ["best", "worst"].into_iter().zip(ends) {
                let exercise = base.with(&[("exercise", kind)]).unwrap();
                for order in ends {
                    let marked = mark(&exercise, &joined(order, ",")).unwrap();
                    let expected = cost(order) == cost(target);
                    assert_eq!(marked.correct, expected, "{exercise:?}: {marked:?}");
                }
            }
        }
    }
}

#[test]
fn a_question_has_its_prompt_and_its_labels() {
    assert_eq!(question(&scenario("")), Ok(None));
    let asked = question(&scenario("exercise=best&labels=5,-1&prompt=Try")).unwrap().unwrap();
    assert_eq!((&asked.prompt[..], asked.labels), ("Try", vec!["5".into(), "-1".into()]));
    let asked = question(&scenario("exercise=winner&k=2")).unwrap().unwrap();
    assert!(asked.prompt.contains("Which nodes") && asked.labels.is_empty());
}

#[test]
fn unclear_answers_and_impossible_exercises_are_refused() {
    let answers = [
        ("winner", "node 2", "just the label"),
        ("winner", "", "whole numbers"),
        ("count", "many", "whole number"),
        ("worst", "descending", "whole numbers"),
        ("worst", "8,7,6", "leaves out 1, 2, 3, 4 and 5"),
        ("best", "1,2,3,4,5,6,7,7", "leaves out 8"),
    ];
    for (kind, answer, words) in answers {
        let exercise = scenario(&format!("{FIGURE_1}&exercise={kind}"));
        refused(mark(&exercise, answer), "answer", words, answer);
    }
    let exercises = [
        ("labels=1,1,2", "distinct"),
        ("algorithm=itai-rodeh", "distinct"),
        ("topology=ring:65", "64 nodes"),
        ("algorithm=floodmax&topology=ring:8&diameter=1e7", "too long"),
    ];
    for (link, words) in exercises {
        refused(question(&scenario(&format!("{link}&exercise=worst"))), "exercise", words, link);
    }
    refused(mark(&scenario(""), "1"), "exercise", "set it", "no exercise");
}

#[test]
fn an_election_that_fails_is_no_solution() {
    let exercise = scenario("algorithm=refai-hypercube&labels=1,2,3,4&starters=0&exercise=best");
    // The best label is the failed leader, so here nobody starts.
    let marked = mark(&exercise, "4,1,2,3").unwrap();
    assert!(!marked.correct && marked.feedback.contains("the election fails"), "{marked:?}");
    // Refai's 5N/2 − 3.
    assert_eq!(
        mark(&exercise, "1,2,3,4").unwrap().feedback,
        "Correct. 7 messages: that is the best case."
    );
}

#[test]
fn an_order_gets_the_same_mark_after_it_is_put_on_the_ring() {
    let links = [
        "algorithm=korach-rotem-santoro&coins=1,0,0,1",
        "algorithm=korach-rotem-santoro&schedule=1@9,2@7",
        "schedule=3@lost",
        "algorithm=korach-rotem-santoro&directions=caca&delay=uniform:1-5",
    ];
    for (link, kind) in links.iter().flat_map(|link| [(link, "best"), (link, "worst")]) {
        let exercise = scenario(&format!("{link}&labels=1,2,3,4&exercise={kind}"));
        for answer in orders(&[1, 2, 3, 4]).iter().map(|order| joined(order, ",")) {
            let (shown, _) = exercise.edited("labels", &answer).unwrap();
            assert_eq!(mark(&exercise, &answer), mark(&shown, &answer), "{link}");
        }
    }
}
