//! `value`, `formula` and `text` questions, and prompts that name nodes.

use super::class::{gathered, outline};
use super::*;
use crate::drivers::exercise::{self, question};
use crate::homework::class::ReportOptions;
use crate::homework::vet::vet;
use crate::homework::{MarkStatus, mark};
use crate::tests::support::scenario;

fn asking(keys: &str, ask: &str) -> Scenario {
    scenario(&format!("exercise=value&{keys}")).with(&[("ask", ask)]).unwrap()
}

#[track_caller]
fn assert_marks(asked: &Scenario, right: &[&str], wrong: &[&str]) {
    for answer in right {
        let mark = exercise::mark(asked, answer).unwrap();
        assert!(mark.correct, "{answer}: {mark:?}");
        assert!(exercise::mark(asked, &mark.answer).unwrap().correct, "{answer}: {mark:?}");
    }
    for answer in wrong {
        let mark = exercise::mark(asked, answer).unwrap();
        assert!(!mark.correct && !mark.incomplete, "{answer}: {mark:?}");
    }
}

#[test]
fn a_value_is_read_as_people_type_it() {
    let check = |ask, right: &[&str], wrong: &[&str]| {
        assert_marks(&asking("labels=3,-7,2", ask), right, wrong);
    };
    check(
        "net.leader",
        &[
            "3",
            "P3",
            " p 3.",
            "node 3",
            "Node #3",
            "The leader is P3!",
            "three",
            "３",
            "3.0",
            "[3]",
        ],
        &["2", "P33", "-3", "3, 2", "P2 and P3", "none", "3.5", "3-7", "leader"],
    );
    check("min(net.nodes)", &["-7", "P-7", "node −7"], &["7"]);
    check("1024", &["1024 ticks", "1,024", "1 024", "2^10", "t = 1024"], &["1.024", "1, 24"]);
    check("7 / 3", &["2.33", "2,333", "7/3"], &["2.3", "2", "2.34"]);
    check("net.ok", &["yes", "Yes.", "TRUE", "y"], &["no", "false", "n", "yes no", "1"]);
    check("None", &["none", "None", "Nobody", "no one", "no leader", "-"], &["0", "no", "P3"]);
    check("[]", &["none", "[]", "{ }", "∅", "empty"], &["0"]);
    check("'pre-vote'", &["Pre-Vote", "\"prevote\""], &["vote"]);
    check("'leader'", &["leader", "It is the leader"], &["candidate"]);
    check(
        "net.nodes",
        &["3,-7,2", "[P3, P-7, P2]", "3 -7 2", "3\n-7\n2", "3 -> -7 -> 2", "3; -7 and 2"],
        &["2, 3, -7", "3, -7", "3, -7, 2, 2"],
    );
    check("set(net.nodes)", &["{2, 3, -7}", "nodes -7, 2 and 3"], &["2, 3", "2, 3, 7", "2, 2, 3"]);
    check("(12, 'no')", &["12, no", "(12, No)"], &["no, 12"]);
    check("[{1, 2}, {3}]", &["2 1; 3", "[{1,2},{3}]", "1,2\n3"], &["1; 2 3", "3; 1 2"]);
    check(
        "{'ok': 3, 'election': 5}",
        &["election: 5, ok: 3", "{'ok': 3, 'election': 5}", "OK=3\nELECTION=5"],
        &["election: 3, ok: 5", "ok: 3"],
    );
}

#[test]
fn a_person_marks_a_value_among_other_words_and_a_question_with_a_mistake() {
    let leader = asking("labels=3,1,2", "net.leader");
    for answer in ["P1 votes for P3", "not 3", "> 3", "3 or 2"] {
        assert!(exercise::mark(&leader, answer).unwrap().incomplete, "{answer}");
    }
    assert!(exercise::mark(&leader, "P3 (label 3)").unwrap().correct);
    assert!(exercise::mark(&asking("", "net.ok"), "Yes, P8 wins").unwrap().incomplete);
    assert!(exercise::mark(&asking("", "net.nope"), "3").unwrap().incomplete);
    assert!(exercise::mark(&leader, "...").is_err());
}

#[test]
fn a_value_and_a_prompt_are_about_the_student_s_own_nodes() {
    let asked = asking("topology=ring:4", "net.node({P4}).neighbours[0]");
    let asked = asked.with(&[("prompt", "Who follows {P4}? {P9} {n} {")]).unwrap();
    let sheet = sheet(&[&asked.to_link().unwrap()]);
    let mut previous = String::from("0");
    for student in students(5) {
        let own = &questions(&sheet, &student).unwrap()[0];
        let labels = own.values();
        let best = (0..4).max_by_key(|&at| labels[at]).unwrap();
        let prompt = format!("Who follows P{}? {{P9}} {{n}} {{", labels[best]);
        assert_eq!(question(own).unwrap().unwrap().prompt, prompt);
        let right = format!("P{}", labels[(best + 1) % 4]);
        assert_marks(own, &[&right], &[&previous]);
        previous = right;
    }
    assert!(question(&asked).unwrap().unwrap().prompt.starts_with("Who follows P4?"));
    assert!(vet(&asked, None).refusal.unwrap().contains("{P9} is no node"));
}

#[test]
fn a_formula_is_read_as_people_type_it_and_must_fit_every_size() {
    let right = [
        "n(n+1)/2",
        "N * (N + 1) / 2",
        "(n^2+n)/2",
        "n**2/2 + n/2",
        "½n² + ½n",
        "0.5n^2+0,5n",
        "n*(n+1)//2",
        "n × (n + 1) ÷ 2",
        "n(n+1):2",
        "[n(n+1)]/2 messages.",
        "-n/2 + n + n²/2",
        "(n³ + n²)/(2n)",
        "$\\frac{n(n+1)}{2}$",
        "\\frac{1}{2} \\cdot n^{2} + \\frac{n}{2}",
        "\\binom{n+1}{2}",
        "{n+1 \\choose 2}",
        "C(n+1, 2)",
        "n + n choose 2",
        "(n+1) choose 2",
        "math.comb(n, 2) + n",
        "(pow(n, 2) + n) / 2",
        "M(n) = n(n+1)/2",
        "Total: 1 + 2 + ... + n = n(n+1)/2, for n >= 1",
    ];
    // The picture has six nodes and 21 messages.
    let wrong =
        ["21", "3n + 3", "n(n-1)/2", "n^2/2", "n^2+n/2", "n(n+1)/2 + 1/(n-3)", "(n+1)//2*n"];
    let asked = scenario("exercise=formula&labels=descending&topology=ring:6");
    assert_marks(&asked, &right, &wrong);
    let deep = "(".repeat(10_000);
    let nested = "C(".repeat(30) + "n" + &",3)".repeat(30);
    for (answer, words) in [
        ("O(n^2)", "exact number"),
        ("1+2+...+n", "work the sum out"),
        ("n(n+1", "ends too soon"),
        ("k(k+1)/2", "cannot be read"),
        ("n < 3", "not a bound"),
        ("choose", "cannot be read"),
        (&deep, "too long"),
        (&"lg".repeat(9000), "too long"),
        (&nested, "too long"),
    ] {
        let error = exercise::mark(&asked, answer).unwrap_err();
        assert!(error.message.contains(words), "{answer}: {error:?}");
    }
}

#[test]
fn a_formula_may_be_of_anything_at_chosen_sizes() {
    // Everyone asks every better node, and the largest label is the one that has crashed.
    let bully = "algorithm=bully&topology=complete:5&faults=crash:P5&starters=P4&exercise=formula";
    assert_marks(&scenario(&format!("{bully}&sizes=5,6,9")), &["1 + (n - 2)"], &["4"]);
    let time = scenario("exercise=formula&labels=ascending&ask=net.time");
    assert_marks(&time, &["n"], &["2n - 1"]);
}

#[test]
fn a_value_or_a_formula_that_students_cannot_work_out_is_refused() {
    for (link, words) in [
        ("exercise=value", "give the answer in Python"),
        ("exercise=value&ask=net.nope", "nope"),
        ("exercise=value&ask=[[[1%5D%5D%5D", "could not type"),
        ("exercise=value&ask=net.time&delay=1-9", "random delays"),
        ("exercise=value&ask=net.leader&algorithm=raft", "random time-outs"),
        ("exercise=formula", "order of the labels"),
        ("exercise=formula&labels=3,2,1", "cannot be listed"),
        ("exercise=formula&labels=descending&sizes=8,8,9", "three sizes"),
        ("exercise=formula&labels=descending&sizes=3,4,1000", "256 nodes"),
        ("exercise=formula&labels=descending&ask=net.ok", "a number"),
    ] {
        let refusal = vet(&scenario(link), None).refusal.unwrap_or_default();
        assert!(refusal.contains(words), "{link}: {refusal}");
    }
    let found = vet(&scenario("exercise=formula&labels=descending&sizes=3,4,5"), None);
    assert!(found.example.unwrap().contains("3 → 6; 4 → 10; 5 → 15"));
}

#[test]
fn a_text_waits_for_the_lecturer_unless_it_is_blank() {
    let sheet = sheet(&["exercise=text&points=3", "exercise=text&points=2&variant=1"]);
    let hand_in = HandIn::new(&sheet, "s1", vec!["Because\r\nit is.".into(), " ".into()]).unwrap();
    let marks = mark(&sheet, &HandIn::from_text(&hand_in.to_line()).unwrap()).unwrap();
    let statuses = Vec::from_iter(marks.questions.iter().map(|mark| mark.status));
    assert_eq!(statuses, [MarkStatus::Waiting, MarkStatus::Blank]);
    assert_eq!((marks.waiting, &marks.questions[0].answer[..]), (3, "Because\nit is."));
    assert!(sheet.scorm_refusal().unwrap().contains("question 1"));
}

#[test]
fn a_text_has_no_grade_until_it_is_marked_and_then_it_is_in_every_file() {
    let sheet = sheet(&["exercise=text&points=4"]);
    let file = |id, text: &str| HandIn::new(&sheet, id, vec![text.into()]).unwrap().to_file();
    let long = "The largest label is never discarded, so it comes home. ".repeat(3);
    let files = [file("007", &long), file("s2", &long.to_uppercase()), file("s3", "=No idea")];
    let files = Vec::from_iter(["a", "b", "c"].into_iter().zip(files.iter().map(String::as_bytes)));
    let class = gathered(&sheet, &files, Some(b"ID,Grade,Feedback\n007,,\ns2,,\ns3,,")).unwrap();
    let report = |by_hand: String| class.report(&ReportOptions { by_hand, ..Default::default() });
    let waiting = report(String::new()).unwrap();
    assert_eq!(outline(&waiting), "007 check 0, s2 check 0, s3 check 0");
    assert_eq!(waiting.rows[0].flags, ["Q1: the same words as s2."]);
    assert!(waiting.csv.contains(",check,,4,") && waiting.csv.contains("\"'=No idea\""));
    assert!(waiting.gradebook.is_none_or(|book| book.contains("007,,\r\ns2,,")));

    let typed = |points, answer| {
        format!("Student;Q1 mark;Q1 answer;Q1 comment\n7;{points};{answer};Why?\ns3;0;=No idea;")
    };
    let marked = report(typed("2,5", &long[..])).unwrap();
    assert_eq!(outline(&marked), "007 marked 2.5, s2 check 0, s3 marked 0");
    assert!(
        marked
            .gradebook
            .as_ref()
            .unwrap()
            .contains("007,2.5,\"Q1: 2.5 of 4, marked by hand. Why?\"")
    );
    assert_eq!(report(marked.csv.clone()).unwrap(), marked);
    assert!(report(typed("5", &long)).unwrap_err().message.contains("from 0 to 4"));
    let stranger = typed("2", &long).replace("s3", "s4");
    assert!(report(stranger).unwrap_err().message.contains("not among the files"));
    assert!(report(typed("2", "Older")).unwrap_err().message.contains("another text"));
}

#[test]
fn the_lecturer_chooses_between_two_texts_of_one_student() {
    let sheet = sheet(&["exercise=text"]);
    let file = |text: &str| HandIn::new(&sheet, "s1", vec![text.into()]).unwrap().to_file();
    let [first, second] = [file("Draft"), file("Final")];
    let class = gathered(&sheet, &[("a", first.as_bytes()), ("b", second.as_bytes())], None);
    assert_eq!(outline(&class.unwrap().report(&ReportOptions::default()).unwrap()), "s1 duplicate");
}

#[test]
fn a_mutated_value_or_formula_is_marked_as_its_clean_form_is_or_refused() {
    let cases = [
        (asking("labels=2,1", "{'a': 1, 'b': -2.5}"), "{a: P1;\nb = −2.5} and no one"),
        (asking("labels=2,1", "7 / 2"), "It takes 7/2 ticks, 1,024."),
        (
            scenario("exercise=formula&labels=descending&sizes=3"),
            "M(n) = \\frac{n²}{2} + 0,5n + {n \\choose 2} − C(n, 2)",
        ),
    ];
    let mut accepted = 0;
    for mut dice in crate::tests::support::cases(150).map(crate::tests::support::Dice::new) {
        for (asked, answer) in &cases {
            let text = crate::tests::fuzz::mutated(answer, &mut dice);
            let Ok(first) = exercise::mark(asked, &text) else { continue };
            accepted += 1;
            assert_eq!(exercise::mark(asked, &first.answer).as_ref(), Ok(&first), "{text}");
        }
    }
    assert!(accepted > 200, "{accepted}");
}
