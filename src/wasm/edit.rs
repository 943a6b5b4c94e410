//! Changes to a scenario: from a form's field, a paste or a file.

use super::values::{Given, Js, Keys, scenario_of, typed};
use crate::Scenario;
use crate::scenario::{self, Content};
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

/// Opens a file that holds a scenario, labels, a network or a program.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(scenario: Ts<Given>, bytes: &[u8]) -> Js<Ts<Edited>> {
    described(scenario_of(scenario)?.opened(bytes)?)
}

/// What a file most likely holds.
#[wasm_bindgen(unchecked_return_type = r#""scenario" | "labels" | "network" | "program""#)]
pub fn recognise(bytes: &[u8]) -> Js<String> {
    let content = match scenario::recognise(scenario::file_text(bytes)?) {
        Content::Scenario => "scenario",
        Content::Labels => "labels",
        Content::Network => "network",
        Content::Program => "program",
    };
    Ok(content.into())
}

/// Whether a paste into the Labels or Network box replaces what the box holds.
#[wasm_bindgen(js_name = replacesField)]
pub fn replaces_field(pasted: &str) -> bool {
    scenario::replaces_field(pasted)
}

/// A file's text, unless it is empty, too large or not UTF-8.
#[wasm_bindgen(js_name = fileText)]
pub fn file_text(bytes: &[u8]) -> Js<String> {
    let text = scenario::file_text(bytes)?.trim_start_matches('\u{feff}');
    Ok(Some(text).filter(|text| !text.trim().is_empty()).ok_or("This file is empty.")?.into())
}
