//! What Write needs: the programs to start from, and the result of Check.

use super::values::{Js, as_json, typed};
use crate::program::{EXAMPLES, Example, MAX_BYTES, TEMPLATE};
use crate::{Problem, Scenario, Size, algorithms};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// A built-in algorithm, written in Python.
#[derive(Serialize, Tsify)]
pub struct ExampleInfo {
    algorithm: &'static str,
    name: &'static str,
    source: &'static str,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Programs {
    max_bytes: usize,
    template: &'static str,
    examples: Vec<ExampleInfo>,
}

#[wasm_bindgen]
pub fn programs() -> Js<Ts<Programs>> {
    let info = |&Example { algorithm, source }| {
        Some(ExampleInfo { algorithm, name: algorithms::find(algorithm)?.spec.name, source })
    };
    typed(&Programs {
        max_bytes: MAX_BYTES,
        template: TEMPLATE,
        examples: EXAMPLES.iter().filter_map(info).collect(),
    })
}

/// The result of `check`.
#[derive(Serialize, Tsify)]
pub struct Check {
    #[tsify(type = r#""holds" | "violated" | "incomplete""#)]
    verdict: &'static str,
    /// What went wrong, or that nothing did.
    summary: String,
    /// What went well, in one or two sentences.
    held: Vec<String>,
    problems: Vec<Problem>,
    /// The runs that went well, by size, from the smallest.
    sizes: Vec<Size>,
    /// The line of the program at the moment of the failure, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    line: Option<u32>,
    /// A small run that fails. Its `step` is the moment of the failure.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_json")]
    counterexample: Option<Scenario>,
}

impl From<crate::Check> for Check {
    fn from(found: crate::Check) -> Self {
        let crate::Check { verdict, summary, held, counterexample, line, problems, sizes } = found;
        Self { verdict: verdict.as_str(), summary, held, problems, sizes, line, counterexample }
    }
}
