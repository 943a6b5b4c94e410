//! Each student's labels, and the hand-ins that have been written, pinned. A change would give the
//! wrong marks to work that is already handed in.

use hustings::{Assignment, HandIn, mark, questions};

fn sheet() -> Assignment {
    Assignment::from_file(include_str!("homework.json")).unwrap()
}

#[test]
fn a_student_gets_the_same_questions_for_ever() {
    let mut now = String::new();
    for student in ["s1001", "20270042", "É.ß"] {
        for question in questions(&sheet(), student).unwrap() {
            let [labels, faults] = ["labels", "faults"].map(|key| question.get(key).unwrap_or("-"));
            now += &format!("{student} {labels} {faults}\n");
        }
    }
    assert_eq!(now, include_str!("homework.txt"), "these now read:\n{now}");
}

#[test]
fn a_line_that_was_handed_in_keeps_its_marks() {
    let marks = mark(&sheet(), &HandIn::from_text(include_str!("hand-in.txt")).unwrap()).unwrap();
    let correct = Vec::from_iter(marks.questions.iter().map(|question| question.correct));
    assert_eq!(correct, [true, false, true, true, false, false, false, false, true, false]);
}

/// Its first two answers are right only for the starter and the labels that the student was given.
#[test]
fn values_a_formula_a_text_and_a_tested_program_keep_their_marks() {
    let sheet = Assignment::from_file(include_str!("tasks.json")).unwrap();
    let marks =
        mark(&sheet, &HandIn::from_text(include_str!("tasks-hand-in.txt")).unwrap()).unwrap();
    let scores = Vec::from_iter(marks.questions.iter().map(|question| question.score));
    assert_eq!((scores, marks.waiting), (vec![1.0, 1.0, 1.0, 0.0, 2.0], 2));
}
