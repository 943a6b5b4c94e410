//! `value`: the answer is what the Python expression in `ask` gives for the run.

mod expected;
mod typed;

pub use expected::Expected;

use super::{Finding, Standing, names};
use crate::drivers::task::Fuel;
use crate::drivers::testing;
use crate::{Error, Result, Scenario};
use expected::Likeness;

pub fn check_askable(question: &Scenario) -> Result<()> {
    match question.given().exercise.ask {
        Some(_) => Ok(()),
        None => Err(Error::new("ask", "ask: give the answer in Python, such as net.time.")),
    }
}

/// An answer on one line, with a semicolon for each line break. The error says how to write it.
pub fn read(answer: &str) -> std::result::Result<String, String> {
    if typed::tokens(answer).iter().all(|token| *token == typed::Token::Comma) {
        return Err("give a number, a label, a word or a list".into());
    }
    let lines = answer.lines().map(str::trim).filter(|line| !line.is_empty());
    Ok(crate::text::joined(lines, "; "))
}

pub async fn expected(question: &Scenario, fuel: &Fuel) -> Result<Expected> {
    let named = names::filled_in(question, question);
    let ask = named.given().exercise.ask.as_deref().unwrap_or_default();
    let value = testing::ask(&question.bare(), ask, fuel).await?;
    Expected::of(&value).ok_or_else(|| {
        Error::value("ask", ask, "students could not type this. Use a list of lists at most.")
    })
}

pub(super) async fn mark(question: &Scenario, clean: &str, fuel: &Fuel) -> Finding {
    let run = Some(question.bare());
    let expected = match expected(question, fuel).await {
        Ok(expected) => expected,
        Err(error) => return Finding::faulty_question(&error, run),
    };
    let right = &expected.text;
    let (standing, remark) = match expected.compare(clean) {
        Likeness::Same => (Standing::Right, ""),
        Likeness::Reordered => (Standing::Wrong, " The order counts."),
        Likeness::AmongWords => (Standing::Open, " This has it, but among other words."),
        Likeness::Different => (Standing::Wrong, ""),
    };
    Finding::new(standing, format!("The answer is {right}.{remark}"), run)
}
