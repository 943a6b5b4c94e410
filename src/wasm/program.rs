//! What Write needs: the programs to start from, and the list of tests.

use super::values::{Js, scenario_of, typed};
use crate::drivers::testing;
use crate::jobs::Given;
use crate::program::{EXAMPLES, Example, MAX_BYTES, STUBS, TEMPLATE};
use crate::{TestResult, algorithms};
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
    /// The text of hustings.pyi.
    stubs: &'static str,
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
        stubs: STUBS,
        examples: EXAMPLES.iter().filter_map(info).collect(),
    })
}

#[derive(Serialize, Tsify)]
#[serde(transparent)]
pub struct TestList(Vec<TestResult>);

/// The scenario's tests, none of them run yet. It throws if they cannot be loaded.
#[wasm_bindgen(js_name = listTests)]
pub fn list_tests(scenario: Ts<Given>) -> Js<Ts<TestList>> {
    typed(&TestList(testing::listed(&scenario_of(scenario)?)?))
}
