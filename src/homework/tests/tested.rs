//! `program` questions with tests.

use super::*;
use crate::homework::vet::vet;
use crate::homework::{MarkStatus, QuestionMark, handed_out, mark};
use crate::tests::support::scenario;

const TESTS: &str = "from hustings.testing import run, test
@test
def elects(): assert run().ok
@test(points=2)
def is_cheap(): assert run(topology='ring:32', labels='descending').messages < 300
";
const HIDDEN: &str = "from hustings.testing import run, test
@test
def secret_name(): assert run(topology='ring:8', labels='ascending').messages == 15, 'secret words'
";

fn asked() -> Scenario {
    scenario("exercise=program&points=10").with(&[("tests", TESTS), ("hidden", HIDDEN)]).unwrap()
}

fn sheet_of(questions: &[Scenario]) -> Assignment {
    let sheet = Assignment { title: "Lab".into(), seed: 1, questions: questions.into() };
    Assignment::from_file(&sheet.to_file()).unwrap()
}

/// The student answers the copy that was handed out.
fn marked(sheet: &Assignment, source: &str) -> QuestionMark {
    let copy = Assignment::from_file(&sheet.to_link().unwrap()).unwrap();
    let hand_in = HandIn::new(&copy, "s1", vec![source.into()]).unwrap();
    mark(sheet, &hand_in).unwrap().questions.remove(0)
}

#[test]
fn the_points_are_shared_among_the_tests_and_the_judge_is_not_asked() {
    let sheet = sheet_of(&[asked()]);
    let score = |source: &str| {
        let mark = marked(&sheet, source);
        (mark.status, mark.score)
    };
    let chang_roberts = example("chang-roberts");
    assert_eq!(score(chang_roberts), (MarkStatus::Partial, 5.0));
    assert_eq!(score(example("franklin")), (MarkStatus::Partial, 7.5));
    // The judge would find the labels on which this one never wins.
    let lucky = chang_roberts.replace("self.win()", "self.label < 5000 and self.win()");
    assert_eq!(score(&lucky), (MarkStatus::Partial, 5.0));
    assert_eq!(
        score(&chang_roberts.replace("self.win()", "while True: pass")).0,
        MarkStatus::Wrong
    );
    assert_eq!(score("class A(Node"), (MarkStatus::Unreadable, 0.0));
}

#[test]
fn nothing_that_students_get_has_a_hidden_test() {
    // Without a variant, only their wording tells these two apart.
    let sheet = sheet_of(&[asked(), asked().with(&[("prompt", "Again")]).unwrap()]);
    let carrier = scenario("").with(&[("assignment", &sheet.to_file())]).unwrap();
    let copy = Assignment::from_file(&sheet.to_link().unwrap()).unwrap();
    let mark = marked(&sheet, example("franklin"));
    assert!(sheet.to_file().contains("secret") && mark.tests[2].message.contains("secret"));
    for text in [
        copy.to_file(),
        handed_out(&carrier).unwrap().to_file().unwrap(),
        handed_out(&asked()).unwrap().to_file().unwrap(),
        format!("{} {:?}", mark.feedback, mark.replay),
    ] {
        assert!(!text.contains("secret"), "{text}");
    }
    assert!(sheet.scorm_refusal().unwrap().contains("hidden tests"));
    // The visible tests alone would give the wrong mark.
    assert_eq!(marked(&copy, example("franklin")).status, MarkStatus::Incomplete);
    assert!(vet(&copy.questions[0], None).refusal.unwrap().contains("students' copy"));
}

#[test]
fn the_builder_runs_the_solution_against_the_tests() {
    let found = vet(&asked(), Some(example("chang-roberts")));
    assert!(found.refusal.unwrap().contains("Your own solution"));
    assert_eq!(Vec::from_iter(found.tests.iter().map(|test| test.ok)), [true, false, true]);
    let visible = asked().with(&[("hidden", "")]).unwrap();
    assert_eq!(vet(&visible, Some(example("franklin"))).refusal, None);
    assert!(vet(&visible, None).caveat.unwrap().contains("No solution"));
    let broken = asked().with(&[("hidden", "x = 1\ndef (")]).unwrap();
    let mistake = vet(&broken, None).mistake.unwrap();
    assert_eq!((&mistake.key[..], mistake.line), ("hidden", 2));
    assert_eq!(marked(&sheet_of(&[broken]), example("franklin")).status, MarkStatus::Incomplete);
    assert!(vet(&scenario("exercise=program&elect=none"), None).refusal.unwrap().contains("none"));
}

#[test]
fn the_starting_text_runs_in_the_question_s_model() {
    for keys in ["without=label", "elections=P1@50", "without=prev,n"] {
        let asked = scenario(&format!("exercise=program&{keys}"));
        let start = crate::drivers::exercise::Answer::untouched(&asked).unwrap();
        assert_eq!(run(&start).messages, 8, "{keys}");
    }
}
