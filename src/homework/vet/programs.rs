//! Tries a `program` question on its starting text, and on its author's solution.

use super::{FAILED_SOLUTION, Vetting, refusal, witness};
use crate::drivers::exercise::{marked, program, tested};
use crate::drivers::task::Fuel;
use crate::drivers::testing;
use crate::engine::Family;
use crate::homework::instance::instance;
use crate::scenario::choices::Feature;
use crate::scenario::lists;
use crate::{Result, Scenario};

pub async fn try_out(question: &Scenario, solution: Option<&str>, fuel: &Fuel) -> Result<Vetting> {
    let own = instance(question, 0)?;
    let has_tests = tested::has_tests(question);
    if has_tests {
        check_tests(question, solution)?;
    }
    // A starting text may have gaps that keep it from loading.
    let start = marked(&own, &program::starting_text(&own), fuel).await.ok();
    if start.as_ref().is_some_and(|mark| mark.correct) {
        return refusal(
            "This question is already solved: the text that students start from gets the mark. Take the solution out of it.",
        );
    }
    if let Some(test) = start.iter().flat_map(|mark| &mark.tests).find(|test| test.faulty) {
        let kind = if test.hidden { "hidden test" } else { "test" };
        return refusal(format!("The {kind} `{}` has a mistake. {}", test.name, test.message));
    }
    let mut caveats = Vec::new();
    let mut found = Vetting::default();
    match solution {
        Some(solution) => {
            let mark = marked(question, solution, fuel).await.map_err(|mut error| {
                error.key = "solution".into();
                error.message = format!("{FAILED_SOLUTION} {}", error.message);
                error
            })?;
            if !mark.correct {
                // The results of tests say the rest.
                let reason = if mark.tests.is_empty() { &mark.reason[..] } else { "" };
                found.refusal = Some(format!("{FAILED_SOLUTION} {reason}").trim_end().into());
            }
            found.tests = mark.tests;
        }
        None if has_tests => {
            caveats.push("No solution has been run against the tests. Give one, to be sure that they can be passed.".into());
        }
        None if !witness::has_algorithm(&own, fuel).await? => {
            return refusal(
                "No built-in algorithm does all that this question demands, so it may have no answer. Loosen the bound or the faults, or give a solution of your own.",
            );
        }
        None => {}
    }
    if let Some(share) = start.map(|mark| mark.share).filter(|&share| share > 0.0) {
        let percent = (100.0 * share).round();
        caveats.push(format!("The text that students start from earns {percent}% of the points."));
    }
    if needs_no_message(question) {
        caveats.push("With self.neighbours, a node here can tell who wins without a message. Consider forbidding it.".into());
    }
    found.caveat = Some(caveats.join(" ")).filter(|text| !text.is_empty());
    Ok(found)
}

fn check_tests(question: &Scenario, solution: Option<&str>) -> Result<()> {
    if tested::lacks_hidden_tests(question) {
        return refusal(
            "This is the students' copy, which lacks the hidden tests. Open your sheet file, or write them again.",
        );
    }
    let shown = question.given().exercise.tests.as_deref().unwrap_or_default();
    if solution.is_some_and(|solution| shown.contains(solution.trim())) {
        return refusal(
            "The tests that students see hold your solution. Move it to the hidden tests.",
        );
    }
    testing::listed(question).map(drop)
}

fn needs_no_message(question: &Scenario) -> bool {
    let setup = question.setup();
    let without = &question.given().run.without;
    let is_free = !lists(without, Feature::Neighbours) && !lists(without, Feature::Label);
    is_free && setup.topology.family() == Family::Complete && setup.is_faultless()
}
