//! What Write needs: the programs to start from.

use super::values::{Js, typed};
use crate::algorithms;
use crate::program::{EXAMPLES, Example, MAX_BYTES, TEMPLATE};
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
