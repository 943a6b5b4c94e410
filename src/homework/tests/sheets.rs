//! Reading a sheet, and each student's own instance of it.

use super::*;
use crate::drivers::exercise::{self, Kind};
use crate::homework::{as_question, mark};
use crate::tests::support::{link, scenario};
use std::collections::BTreeSet;

fn labels(sheet: &Assignment, student: &str) -> Vec<Vec<i64>> {
    questions(sheet, student).unwrap().iter().map(Scenario::values).collect()
}

#[test]
fn each_student_has_distinct_labels_that_no_other_has() {
    let sheet = sheet(&[
        "exercise=winner",
        "exercise=winner",
        "exercise=count&topology=ring:200",
        "exercise=winner&algorithm=time-slice",
    ]);
    let mut seen = BTreeSet::new();
    for own in students(40).flat_map(|student| labels(&sheet, &student)) {
        let distinct = BTreeSet::from_iter(&own);
        assert!(distinct.len() == own.len() && !distinct.contains(&1), "{own:?}");
        assert!(seen.insert(own));
    }
}

#[test]
fn an_id_is_the_same_whatever_its_spaces_case_and_accent_marks() {
    let sheet = three_questions();
    for (id, same) in
        [("s1001", " S 1001\u{a0}"), ("s1001", "ｓ１００１"), ("é7", "E\u{301}7"), ("ß7", "SS7")]
    {
        assert_eq!(labels(&sheet, id), labels(&sheet, same), "{same}");
    }
    assert_ne!(labels(&sheet, "e7"), labels(&sheet, "é7"));
    for id in ["", " \u{feff}", &"s".repeat(101)] {
        assert_eq!(questions(&sheet, id).unwrap_err().key, "student");
    }
}

#[test]
fn copied_answers_earn_almost_nothing() {
    let (sheet, copied) = (three_questions(), right_answers("s1000"));
    let mut right = [0; 3];
    for student in students(120) {
        assert_eq!(mark(&sheet, &honest(&student)).unwrap().score, 6.0, "{student}");
        let marks = mark(&sheet, &HandIn::new(&sheet, &student, copied.clone()).unwrap()).unwrap();
        (0..3).for_each(|at| right[at] += usize::from(marks.questions[at].correct));
    }
    // A ring of 8 has only 22 possible counts.
    assert!(right[0] <= 1 && right[1] < 24 && right[2] == 0, "{right:?}");
}

#[test]
fn nobody_starts_with_a_solution() {
    let sheet = sheet(&[
        "exercise=worst&topology=ring:3",
        "exercise=best&topology=ring:4&labels=ascending",
        "exercise=best&algorithm=franklin&topology=ring:5",
    ]);
    for own in students(30).flat_map(|student| questions(&sheet, &student).unwrap()) {
        assert!(!exercise::mark(&own, &joined(own.values(), ",")).unwrap().correct, "{own:?}");
    }
}

#[test]
fn listed_labels_stay_and_a_pattern_or_a_named_node_keeps_its_rank() {
    let bully = "exercise=winner&algorithm=bully&topology=complete:5&faults=crash:P5&starters=P2@3";
    let own = questions(
        &sheet(&["exercise=count&labels=3,1,2", "exercise=count&labels=descending", bully]),
        "s1",
    )
    .unwrap();
    assert_eq!(own[0].values(), [3, 1, 2]);
    assert!(own[1].values().is_sorted_by(|a, b| a > b) && run(&own[1]).messages == 36);
    let mut sorted = own[2].values();
    sorted.sort_unstable();
    assert_eq!(own[2].get("faults").unwrap(), format!("crash:P{}", sorted[4]));
    assert_eq!(own[2].get("starters").unwrap(), format!("P{}@3", sorted[1]));
    assert_eq!(run(&own[2]).leaders[0].label, sorted[3]);
}

#[test]
fn a_sheet_can_be_corrected_after_it_has_been_answered() {
    let hand_in = honest("s1001");
    let mut corrected =
        Assignment::from_file(&three_questions().to_file().replace("Week 3", "Week 4")).unwrap();
    corrected.questions[0] =
        corrected.questions[0].with(&[("prompt", "Who?"), ("points", "10")]).unwrap();
    corrected.questions.reverse();
    assert_eq!(mark(&corrected, &hand_in).unwrap().score, 15.0);

    // Only the question whose run has changed is lost, and it says so.
    corrected.questions[1] = corrected.questions[1].with(&[("topology", "ring:9")]).unwrap();
    let marks = mark(&corrected, &hand_in).unwrap();
    assert!(marks.score == 13.0 && marks.questions[1].status.is_open(), "{marks:?}");
    corrected.seed += 1;
    assert!(mark(&corrected, &hand_in).unwrap_err().message.contains("another sheet"));
}

#[test]
fn questions_about_one_run_never_take_each_other_s_answers() {
    let (repeats, losses) = (
        "exercise=break&labels=3,1,2&allow=repeats&points=2",
        "exercise=break&labels=3,1,2&allow=losses",
    );
    let asked = sheet(&[repeats, losses]);
    let answers = vec!["labels=3,1,3".into(), "faults=link:0-1".into()];
    let hand_in = HandIn::new(&asked, "s1001", answers).unwrap();
    let score = |sheet: &Assignment| mark(sheet, &hand_in).map(|marks| marks.score).ok();
    assert_eq!([score(&asked), score(&sheet(&[losses, repeats]))], [Some(3.0); 2]);

    let mut saved = Assignment::from_file(&asked.to_file()).unwrap();
    saved.questions.remove(0);
    saved.questions[0] = saved.questions[0].with(&[("points", "7")]).unwrap();
    assert_eq!(score(&Assignment::from_file(&saved.to_file()).unwrap()), Some(7.0));
    // By hand, with nothing left to say which one it was, it is not guessed.
    assert_eq!(score(&sheet(&[losses])), None);
}

#[test]
fn answers_are_read_as_students_type_them() {
    let asked = sheet(&[
        "exercise=survivors&algorithm=franklin&labels=5,0,4,2,3,1",
        "exercise=worst&labels=100,200,300",
    ]);
    let marks = |answers: [&str; 2]| {
        mark(&asked, &HandIn::new(&asked, "s1", answers.map(String::from).into()).unwrap()).unwrap()
    };
    for traced in [
        "After 1 round: 5, 4, 3\nAfter 2 rounds: 5",
        "1st round: 5 4 3, 2nd round: 5",
        "1) 5,4,3 2) 5",
        "(5, 4, 3) (5)",
        "round 1: 5, 4, 3 round 2: 5",
    ] {
        assert_eq!(marks([traced, "300, 200 and 100"]).score, 2.0, "{traced}");
    }
    for (order, words) in [("300 200", "leaves out 100"), ("1 2 300", "does not have 1 and 2")] {
        assert!(marks(["", order]).questions[1].feedback.contains(words), "{order}");
    }
}

#[test]
fn a_program_is_not_failed_for_an_idle_import_or_its_kind_of_space() {
    let asked = sheet(&["exercise=program&topology=ring:3&without=random"]);
    let plain = example("chang-roberts");
    for (source, score) in [
        (format!("import random\n{plain}"), 1),
        (plain.replace("    ", &"\u{a0}".repeat(4)), 1),
        (format!("from random import choice as c\nPICK = c\n{plain}"), 0),
        (format!("from random import *\n{plain}"), 0),
    ] {
        let hand_in = HandIn::new(&asked, "s1", vec![source.clone()]).unwrap();
        assert_eq!(mark(&asked, &hand_in).unwrap().score, f64::from(score), "{source}");
    }
}

#[test]
fn a_sheet_survives_its_file_and_its_link() {
    let file = r#"{ "Title": "Élections \"1\"", "questions": [
        { "exercise": "program", "topology": "complete:4", "elect": "min", "bound": "n^2", "points": 4 },
        { "exercise": "survivors", "algorithm": "Franklin", "prompt": "a\nb & c#d" } ] }"#;
    let sheet = Assignment::from_file(&format!("\u{feff}{}", file.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Assignment::from_file(r#"{ "seed": 7.0, "questions": [] }"#).unwrap().seed, 7);
    let link = sheet.to_link().unwrap();
    for text in [sheet.to_file(), format!("See <https://example.org/{link}>.")] {
        assert_eq!(Assignment::from_file(&text).unwrap().to_file(), sheet.to_file());
    }
    let cut = Assignment::from_file(&link[..link.len() - 9]).unwrap_err();
    assert!(cut.message.contains("cut short"), "{cut}");
}

#[test]
fn a_bad_sheet_is_refused_with_the_cause() {
    let one =
        |question: &str| format!(r#"{{ "questions": [{{ "exercise": "count" }}, {question}] }}"#);
    let many = format!(r#"{{ "questions": [{}] }}"#, joined([r#""exercise=count""#; 51], ","));
    for (file, words) in [
        ("[]", "one JSON object"),
        ("{ \"title\": \"a\"", "JSON is broken"),
        (r#"{ "title": "a" }"#, "no list of questions"),
        (r#"{ "v": 2, "parts": [] }"#, "newer version"),
        (r#"{ "titel": "a", "questions": [] }"#, "titel"),
        (r#"{ "questions": [] }"#, "no questions"),
        (&many, "at most 50"),
        (&one("{}"), "Question 2: exercise"),
        (&one("7"), "Question 2:"),
        (&one(r#"{ "exercise": "count", "points": 0.5 }"#), "Question 2: points"),
        (&one(r#"{ "exercise": "count", "topology": "ring:1000" }"#), "256 nodes"),
        (&one(r#"{ "exercise": "survivors" }"#), "no phases"),
        (&one(r#"{ "exercise": "program", "bound": "O(n log n)" }"#), "give the constants"),
        (&one(r#"{ "exercise": "program", "elect": "none" }"#), "there are none"),
        (&one(r#"{ "exercise": "count", "elect": "any" }"#), "use max or min"),
    ] {
        let error =
            Assignment::from_file(file).and_then(|sheet| questions(&sheet, "s1")).unwrap_err();
        assert!(error.message.contains(words), "{file}: {error}");
    }
}

#[test]
fn a_question_from_the_playground_keeps_nothing_that_gives_it_away() {
    let shown = scenario(
        "labels=30,10,20&starters=P20&view=measure&step=end&compare=lelann&bound=n&points=2",
    );
    assert_eq!(
        link(&as_question(&shown, "count", true).unwrap()),
        "#v=1&algorithm=chang-roberts&topology=ring:3&starters=P2&exercise=count&points=2"
    );
    let own = format!(
        "{}\n    elects = \"min\"\n",
        example("chang-roberts").replace("label >", "label <")
    );
    let own = Scenario::from_program(&own, "topology=ring:5&fifo=false&draft=a%3A").unwrap();
    let asked = as_question(&own, "program", true).unwrap();
    assert_eq!(asked.get("program"), Some(crate::program::TEMPLATE));
    assert_eq!(
        ["elect", "fifo", "draft"].map(|key| asked.get(key)),
        [Some("min"), Some("false"), None]
    );
    for algorithm in crate::algorithms::catalogue() {
        let shown = scenario(&format!("algorithm={}", algorithm.spec.id));
        for (first, second) in
            Kind::ALL.iter().flat_map(|kind| [(kind, "count"), (kind, "program")])
        {
            let asked = as_question(&shown, first.id(), true).unwrap();
            assert_eq!(as_question(&asked, second, true).unwrap().network(), shown.network());
        }
    }
}

#[test]
fn survivors_are_read_however_they_are_written() {
    // Of 50, 0, 40, 20, 30, 10, the labels above both neighbours are 50, 40 and 30.
    let asked = scenario("exercise=survivors&algorithm=franklin&labels=50,0,40,20,30,10");
    let right = [
        "30,40,50; 50",
        "50 40 30\r\n\r\n50\r\n50",
        "[[30, 40, 50], [50], [50]]",
        "{30,40,50} -> {50}",
        "Round 1: 30, 40 and 50\nRound 2: 50.",
        "after phase 1 P30 P40 P50, after phase 2 P50",
        "1. 30-40-50\n2) 50",
        r#"{"1": [30, 40, 50], "2": [50]}"#,
    ];
    let wrong =
        ["50", "30,40,50", "30,40,50,50", "40,50; 50", "30,40,50; 40,50; 50", "30,40,50; 50; 40"];
    for (answers, correct) in [(&right[..], true), (&wrong, false)] {
        for answer in answers {
            assert_eq!(exercise::mark(&asked, answer).unwrap().correct, correct, "{answer}");
        }
    }
    let feedback = exercise::mark(&asked, "30,40,50; 40").unwrap().feedback;
    assert_eq!(feedback, "Not quite. Round 2 leaves 50.");
    assert_eq!(exercise::mark(&asked, "the peaks").unwrap_err().key, "answer");
}
