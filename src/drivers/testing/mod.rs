//! A lecturer's tests, written in Python. docs/tests.md is the manual.
//!
//! `suite` loads a file of tests, and `runner` runs one of its functions. The module that they
//! import, `library.py`, turns each call into a `request`. A `session` answers those, with a
//! `network` for each run, on the scenario that the `subject` makes of the keys.

mod network;
mod readings;
mod request;
mod runner;
mod session;
mod subject;
mod suite;
#[cfg(test)]
mod tests;

pub use hustings_python::Data;

use super::task::{Fuel, Task};
use crate::text::grouped;
use crate::{Error, Result, Scenario};
use runner::{Ending, run_test};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use subject::Subject;
use suite::Suite;

/// The work of one test, and of all together, in deliveries. One call of the judge fits in a test.
const TEST_WORK: u64 = 600_000_000;
const ALL_WORK: u64 = 1_500_000_000;

/// The result of [`test`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TestReport {
    /// Whether every test passed.
    pub ok: bool,
    /// The points of the tests that passed.
    pub score: f64,
    /// The points of all the tests.
    pub out_of: f64,
    /// Those of `tests` and then those of `hidden`, in the order written.
    pub tests: Vec<TestResult>,
}

/// How one test went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    /// The name of its function.
    pub name: String,
    /// Its docstring, or else its name in words.
    pub title: String,
    /// Whether it is one of the `hidden` tests.
    pub hidden: bool,
    /// Whether it passed.
    pub ok: bool,
    /// It failed by a mistake in the test itself, such as a misspelt name or key.
    #[serde(default)]
    pub faulty: bool,
    /// All its points if it passed, and otherwise 0.
    pub score: f64,
    /// Its points.
    pub out_of: f64,
    /// Why it failed, in a few lines. Empty if it passed.
    pub message: String,
    /// If it failed: a link to its last run of the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub replay: Option<String>,
}

/// Runs the scenario's `tests` and `hidden` on its program.
///
/// ```
/// let tests = "from hustings.testing import run, test\n\
///              @test\n\
///              def elects_p8(): assert run(topology='ring:8').leader == 8";
/// let scenario: hustings::Scenario = "algorithm=franklin".parse()?;
/// assert!(hustings::test(&scenario.with(&[("tests", tests)])?)?.ok);
/// # Ok::<(), hustings::Error>(())
/// ```
pub fn test(scenario: &Scenario) -> Result<TestReport> {
    let scenario = scenario.clone();
    Task::new(|fuel| async move { tested(&scenario, None, &fuel).await }).finish()
}

/// [`test`], as a task. An `answer` takes the place of the scenario's own program. It refuses tests
/// or a program that cannot be loaded.
pub async fn tested(scenario: &Scenario, answer: Option<&str>, fuel: &Fuel) -> Result<TestReport> {
    let suites = suites(scenario)?;
    if suites.is_empty() {
        return Err(Error::new("tests", "There are no tests to run. Give them in the key tests."));
    }
    let subject = Rc::new(Subject::of(scenario, answer)?);
    let count = suites.iter().map(|suite| suite.tests.len()).sum();
    let mut tests = Vec::new();
    let mut work_left = ALL_WORK;
    for suite in &suites {
        for (test, mut result) in suite.tests.iter().zip(suite.results()) {
            let fuel = fuel.part(tests.len(), count);
            let ending = run_test(suite, test, &subject, work_left.min(TEST_WORK), &fuel).await;
            let Ending { value, is_faulty, replay, work } = ending;
            work_left = work_left.saturating_sub(work);
            match value {
                Ok(Data::None) => {
                    result.ok = true;
                    result.score = result.out_of;
                }
                // Otherwise `return net.ok` would always pass.
                Ok(_) => {
                    result.faulty = true;
                    result.message = "This test returns a value. Use `assert` instead.".into();
                }
                Err(message) => {
                    result.faulty = is_faulty;
                    result.message = message;
                    result.replay = replay.and_then(|run| run.to_link().ok());
                }
            }
            tests.push(result);
        }
    }
    Ok(TestReport {
        ok: tests.iter().all(|test| test.ok),
        score: tests.iter().fold(0.0, |sum, test| sum + test.score),
        out_of: tests.iter().fold(0.0, |sum, test| sum + test.out_of),
        tests,
    })
}

/// The scenario's tests, none of them run yet. It refuses tests that cannot be loaded.
#[cfg(feature = "web")]
pub fn listed(scenario: &Scenario) -> Result<Vec<TestResult>> {
    Ok(suites(scenario)?.iter().flat_map(Suite::results).collect())
}

fn suites(scenario: &Scenario) -> Result<Vec<Suite>> {
    let keys = &scenario.given().exercise;
    let mut suites = Vec::new();
    for (key, source) in [("tests", &keys.tests), ("hidden", &keys.hidden)] {
        if let Some(source) = source {
            suites.push(Suite::load(key, source)?);
        }
    }
    Ok(suites)
}

/// The value of a Python expression over the scenario's run `net`, which has `n` nodes. A node
/// becomes its label. A refusal has the key `ask`.
pub async fn ask(scenario: &Scenario, expression: &str, fuel: &Fuel) -> Result<Data> {
    let refuse = |why: &str| Error::value("ask", expression, why);
    let source = format!(
        "import math\nfrom hustings.testing import *\n@test\ndef asked():\n net = run()\n \
         n = len(net.nodes)\n return (\n{expression}\n)"
    );
    let suite = Suite::of_expression(&source).map_err(|failure| refuse(&failure.to_string()))?;
    let subject = Rc::new(Subject::of(&scenario.bare(), None)?);
    let ending = run_test(&suite, &suite.tests[0], &subject, TEST_WORK, fuel).await;
    ending.value.map_err(|why| refuse(&why))
}

fn too_much_work(allowed: u64) -> String {
    let what = if allowed < TEST_WORK { "The tests together have" } else { "This test has" };
    let limit = grouped(if allowed < TEST_WORK { ALL_WORK } else { TEST_WORK });
    format!(
        "{what} reached the limit of {limit} steps. Use fewer or smaller runs, or a faster program."
    )
}
