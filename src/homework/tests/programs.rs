//! Programs that are right, lucky, dishonest or endless.

use super::*;
use crate::drivers::exercise::{Mark, mark};
use crate::tests::support::scenario;

fn marked(keys: &str, source: &str) -> Mark {
    let sheet = sheet(&[&format!("exercise=program&{keys}")]);
    mark(&questions(&sheet, "s1001").unwrap()[0], source).unwrap()
}

fn changed(from: &str, to: &str) -> String {
    assert!(example("chang-roberts").contains(from));
    example("chang-roberts").replace(from, to)
}

#[track_caller]
fn assert_refuted(keys: &str, source: &str) {
    let mark = marked(keys, source);
    assert!(!mark.correct && !mark.incomplete, "{mark:?}");
    assert!(fails(mark.replay.as_ref().unwrap()), "{mark:?}");
}

#[test]
fn a_right_program_is_told_what_was_tried() {
    let mark = marked(
        "bound=n(n%2B1)/2&without=n",
        &format!("```python\n{}```", example("chang-roberts")),
    );
    assert!(mark.correct && mark.replay.is_none(), "{mark:?}");
    assert!(mark.feedback.contains("2 to 256 nodes") && mark.feedback.contains("every schedule"));
}

#[test]
fn a_program_that_knows_the_labels_fails() {
    let own = questions(&sheet(&["exercise=program"]), "s1001").unwrap()[0].values();
    let wins_if = |test: &str| {
        format!("class A(Node):\n    def on_start(self):\n        if {test}: self.win()")
    };
    assert_refuted("", &wins_if(&format!("self.label == {}", own.iter().max().unwrap())));
    assert_refuted("", &wins_if("self.label == self.n"));
    // Check's own labels are all below 100.
    assert_refuted("", &changed("self.win()", "self.label < 5000 and self.win()"));
    // The named node must not fix the labels, and the fault must not be counted on.
    let second = wins_if("sum(it > self.label for it in self.neighbours) == 1");
    assert_refuted("topology=complete:5&faults=crash:P5", &second);
}

#[test]
fn the_question_decides_who_wins_and_when_timers_expire() {
    let smallest = changed("label > self.label", "label < self.label");
    assert_refuted("", &format!("{smallest}\n    elects = \"min\""));
    assert_refuted("", &format!("{smallest}\n    elects = \"any\""));
    assert_refuted("elect=min", example("chang-roberts"));
    assert!(
        marked(
            "elect=min&topology=graph:0-1,1-2,0-2",
            &example("echo-extinction")
                .replace(" > ", " <? ")
                .replace(" < ", " > ")
                .replace("<?", "<")
        )
        .correct
    );
}

#[test]
fn a_program_that_never_ends_fails() {
    assert_refuted("", &changed("self.win()", "self.win(); self.send(NEXT, label)"));
    assert_refuted("", &changed("self.win()", "while True: pass"));
    assert_refuted(
        "",
        "class A(Node):\n    def on_start(self): self.set_timer(1)\n    def on_timer(self, name): self.set_timer(1)",
    );
    // Each handler stays within its own limit.
    let slow = changed("self.win()", "sum(range(2_000_000)); self.send(NEXT, label)");
    let mark = marked("", &slow);
    assert!(
        !mark.correct && mark.feedback.contains("has not ended") && mark.replay.is_some(),
        "{mark:?}"
    );
}

#[test]
fn a_bound_is_tried_on_rings_that_are_large_enough_to_tell() {
    // 64 × 65 / 2 = 2,080 is within 8 × 64 × 6, but 128 × 129 / 2 is not within 8 × 128 × 7.
    let mark = marked("bound=8 n log n", example("chang-roberts"));
    assert!(
        !mark.correct && mark.feedback.contains("8,256") && mark.feedback.contains("7,168"),
        "{mark:?}"
    );
    assert_eq!(run(&mark.replay.unwrap().parse().unwrap()).messages, 8256);
}

#[test]
fn what_is_forbidden_is_named() {
    let counts = changed("self.win()", "self.n and self.win()");
    assert!(marked("without=n", &counts).feedback.contains("uses self.n"));
    assert_refuted("without=n", &changed("self.win()", "getattr(self, chr(110)) and self.win()"));
    let error = mark(&scenario("exercise=program"), "class A(Node:\n  pass").unwrap_err();
    assert_eq!(error.line, Some(1));
}

#[test]
fn a_program_is_right_if_nothing_is_found_and_left_to_a_person_if_it_is_too_slow() {
    let tosses = changed("self.win()", "self.luck = random.random(); self.win()");
    let right = marked("topology=ring:3", &format!("import random\n{tosses}"));
    assert!(right.correct && right.feedback.contains("too many to try them all"), "{right:?}");
    let slow = marked("", &changed("self.win()", "sum(range(2_000_000)); self.win()"));
    assert!(slow.incomplete && !slow.correct && slow.replay.is_none(), "{slow:?}");
}

#[test]
fn a_built_in_algorithm_in_the_question_can_be_written_as_it_is() {
    for keys in
        ["algorithm=peterson", "algorithm=bully&topology=complete:4&faults=crash:P4&starters=P1"]
    {
        let shown = scenario(keys);
        let source = example(shown.setup().spec().id);
        let named = shown.with(&[("exercise", "program")]).unwrap();
        let built = crate::homework::as_question(&shown, "program", true).unwrap();
        let rules = |question| crate::drivers::exercise::question(question).unwrap().unwrap().rules;
        assert_eq!(rules(&named), rules(&built));
        let marked = mark(&built, source).unwrap();
        assert!(marked.correct, "{keys}: {}", marked.feedback);
    }
}
