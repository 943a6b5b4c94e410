//! Changes to a scenario: from a form's field, a paste or a file.

use super::values::{Given, Js, Keys, Texts, from_typed, keys_of, plain, scenario_of, typed};
use crate::Scenario;
use crate::scenario;
use crate::view::pages::form::{network, rivals};
use serde::Serialize;
use std::collections::BTreeMap;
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

/// A scenario after another algorithm has been picked.
#[derive(Serialize, Tsify)]
pub struct Picked {
    keys: Keys,
    /// Those of the keys that the user did not choose.
    #[tsify(type = "Keys")]
    supplied: BTreeMap<String, String>,
    /// The user's own keys that do not fit, and were removed.
    dropped: Vec<&'static str>,
}

/// What an algorithm opens with.
#[wasm_bindgen]
pub fn opening(algorithm: &str) -> Js<Ts<Keys>> {
    keys_of(Scenario::opening(algorithm)?)
}

/// Gives `opening` those of the scenario's keys that were not `supplied`, and that fit it.
#[wasm_bindgen]
pub fn pick(scenario: Ts<Given>, supplied: Ts<Texts>, opening: Ts<Given>) -> Js<Ts<Picked>> {
    let supplied = from_typed(supplied)?.pairs();
    let picked = scenario_of(scenario)?.picked(&supplied, &scenario_of(opening)?);
    typed(&Picked {
        keys: Keys(picked.scenario),
        supplied: picked.supplied.into_iter().collect(),
        dropped: picked.dropped,
    })
}

/// The keys of a link that seem to have come with its algorithm or with a preset.
#[wasm_bindgen(js_name = seeminglySupplied, unchecked_return_type = "Keys")]
pub fn seemingly_supplied(scenario: Ts<Given>) -> Js<JsValue> {
    plain(&BTreeMap::from_iter(scenario_of(scenario)?.seemingly_supplied()))
}

#[wasm_bindgen(js_name = withoutSupplied)]
pub fn without_supplied(scenario: Ts<Given>, supplied: Ts<Texts>) -> Js<Ts<Keys>> {
    keys_of(scenario_of(scenario)?.without(&from_typed(supplied)?.pairs())?)
}

#[wasm_bindgen(js_name = keysNamingNodes)]
pub fn keys_naming_nodes(scenario: Ts<Given>) -> Js<Vec<String>> {
    Ok(scenario_of(scenario)?.keys_naming_nodes().map(String::from).collect())
}

/// A smaller `topology`, if Break cannot finish on the scenario's own.
#[wasm_bindgen(js_name = networkForBreak)]
pub fn network_for_break(scenario: Ts<Given>) -> Js<Option<String>> {
    Ok(scenario_of(scenario)?.network_for_break())
}

/// The `topology` that a typed size means for the scenario's kind of network.
#[wasm_bindgen(js_name = sizedNetwork)]
pub fn sized_network(scenario: Ts<Given>, typed: &str) -> Js<String> {
    Ok(network::sized(&scenario_of(scenario)?, typed))
}

/// The algorithms that Compare offers.
#[wasm_bindgen(js_name = rivalGroups, unchecked_return_type = "RivalGroup[]")]
pub fn rival_groups(scenario: Ts<Given>) -> Js<JsValue> {
    plain(&rivals::rivals(&scenario_of(scenario)?))
}

/// Whether a paste into the Labels or Network box replaces what the box holds.
#[wasm_bindgen(js_name = replacesField)]
pub fn replaces_field(pasted: &str) -> bool {
    scenario::replaces_field(pasted)
}
