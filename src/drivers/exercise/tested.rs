//! A `program` question with tests. Its points are shared among them, and the judge counts only
//! where a test calls it.

use super::{Finding, Standing};
use crate::Scenario;
use crate::drivers::task::Fuel;
use crate::drivers::testing::{self, TestReport};
use crate::text::{counted, joined};

pub fn has_hidden_tests(question: &Scenario) -> bool {
    let keys = &question.given().exercise;
    keys.hidden.is_some() || keys.withheld == Some(true)
}

pub fn has_tests(question: &Scenario) -> bool {
    question.given().exercise.tests.is_some() || has_hidden_tests(question)
}

/// Whether this is the students' copy, from which hidden tests have been taken.
pub fn lacks_hidden_tests(question: &Scenario) -> bool {
    has_hidden_tests(question) && question.given().exercise.hidden.is_none()
}

/// The question as students get it.
pub fn without_hidden_tests(question: &Scenario) -> Scenario {
    question.noting(|keys| {
        if keys.exercise.hidden.take().is_some() {
            keys.exercise.withheld = Some(true);
        }
    })
}

pub(super) fn rule(question: &Scenario) -> &'static str {
    match (question.given().exercise.tests.is_some(), has_hidden_tests(question)) {
        (true, false) => "Each test that your program passes earns its share of the points.",
        (true, true) => {
            "Each test that your program passes earns its share of the points. Some tests are hidden, and run only when it is marked."
        }
        (false, _) => {
            "It is marked by hidden tests. Each one that it passes earns its share of the points."
        }
    }
}

/// Students may get this back, so it tells nothing of a hidden test but its result.
fn reason(report: &TestReport) -> String {
    let failed = Vec::from_iter(report.tests.iter().filter(|test| !test.ok));
    let passed = report.tests.len() - failed.len();
    let all = counted(report.tests.len() as u64, "test");
    let mut sentences = vec![format!("It passes {passed} of {all}.")];
    for test in failed.iter().filter(|test| !test.hidden) {
        sentences.push(format!("It fails “{}”.", test.title.trim_end_matches('.')));
    }
    let hidden = failed.iter().filter(|test| test.hidden).count();
    if hidden > 0 {
        sentences.push(format!("It fails {}.", counted(hidden as u64, "hidden test")));
    }
    joined(sentences, " ")
}

pub(super) async fn mark(question: &Scenario, source: &str, fuel: &Fuel) -> Finding {
    if lacks_hidden_tests(question) {
        let reason = "This is the students' copy of the question, without its hidden tests. Mark with your sheet file.";
        return Finding::new(Standing::Open, reason.into(), None);
    }
    let report = match testing::tested(question, Some(source), fuel).await {
        Ok(report) => report,
        Err(error) => return Finding::faulty_question(&error, None),
    };
    // A mistake in a test must cost the student nothing.
    if let Some(test) = report.tests.iter().find(|test| test.faulty) {
        let which =
            if test.hidden { "a hidden test".into() } else { format!("“{}”", test.title) };
        let reason = format!("The question itself has a mistake, in {which}.");
        return Finding { tests: report.tests, ..Finding::new(Standing::Open, reason, None) };
    }
    let share = report.score / report.out_of;
    let standing = if report.ok {
        Standing::Right
    } else if share > 0.0 {
        Standing::Partly(share)
    } else {
        Standing::Wrong
    };
    let shown = report.tests.iter().filter(|test| !test.ok && !test.hidden);
    let replay = shown.filter_map(|test| test.replay.clone()).next();
    let finding = Finding::new(standing, reason(&report), None);
    Finding { replay, tests: report.tests, ..finding }
}
