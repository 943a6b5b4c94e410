//! Changes to a scenario: from a form's field, a paste or a file.

use super::values::{Given, Js, Keys, scenario_of, typed};
use crate::Scenario;
use crate::scenario;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// A scenario after a change.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Edited {
    keys: Keys,
    /// The keys that no longer apply, and were removed.
    dropped: Vec<String>,
    /// How pasted labels or a pasted network were read.
    understood: Option<String>,
}

pub fn described((scenario, dropped): (Scenario, Vec<&str>)) -> Js<Ts<Edited>> {
    typed(&Edited {
        dropped: dropped.into_iter().map(String::from).collect(),
        understood: scenario.understood().map(String::from),
        keys: Keys(scenario),
    })
}

/// Makes one change, as from a form.
#[wasm_bindgen]
pub fn edit(scenario: Ts<Given>, key: &str, value: &str) -> Js<Ts<Edited>> {
    described(scenario_of(scenario)?.edited(key, value)?)
}

/// Whether a paste into the Labels or Network box replaces what the box holds.
#[wasm_bindgen(js_name = replacesField)]
pub fn replaces_field(pasted: &str) -> bool {
    scenario::replaces_field(pasted)
}
