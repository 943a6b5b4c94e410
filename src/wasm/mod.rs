//! The JavaScript boundary. Scenarios cross it as plain objects, so nothing that the page holds
//! is lost if this instance traps.

mod cost;
mod drawing;
mod edit;
mod experiment;
mod files;
mod homework;
mod job;
mod program;
mod prose;
mod run;
mod values;
mod watch;

use crate::Scenario;
use crate::drivers::exercise::{self, Question};
use crate::engine::Purpose;
use crate::homework::handed_out;
use crate::scenario::{self, Part};
use crate::view::pages::form::{self, Form};
use crate::view::pages::share::{self, Snippets};
use serde::Serialize;
use std::collections::BTreeMap;
use tsify::{Ts, Tsify};
use values::{Given, Js, Keys, Texts, from_typed, keys_of, plain, scenario_of, typed};
use wasm_bindgen::prelude::*;

/// Quicker than the standard allocator for the many small blocks of a short run.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Makes a panic throw an error with its message. Otherwise JavaScript would see only a trap.
#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let error = js_sys::Error::new(&panic.to_string().replace('\n', " "));
        error.set_name("Panic");
        wasm_bindgen::throw_val(error.into());
    }));
}

#[wasm_bindgen(unchecked_return_type = "AlgorithmInfo[]")]
pub fn algorithms() -> Js<JsValue> {
    plain(&form::algorithms())
}

/// Checks and cleans an object of keys, or a link.
#[wasm_bindgen]
pub fn read(scenario: Ts<Given>) -> Js<Ts<Keys>> {
    keys_of(scenario_of(scenario)?)
}

#[wasm_bindgen(js_name = readAttributes)]
pub fn read_attributes(attributes: Ts<Texts>) -> Js<Ts<Keys>> {
    keys_of(Scenario::from_attributes(from_typed(attributes)?.pairs())?)
}

/// The source of scenario.d.ts, for the build.
#[wasm_bindgen(js_name = scenarioType)]
pub fn scenario_type() -> String {
    scenario::keys::typescript()
}

/// The keys of the parts that the page treats apart, for the build.
#[wasm_bindgen(js_name = keyLists, unchecked_return_type = "Record<string, string[]>")]
pub fn key_lists() -> Js<JsValue> {
    let of = |part| Vec::from_iter(scenario::keys::all().filter(|key| Part::of(key) == part));
    let parts = [("sweep", Part::Sweep), ("search", Part::Search), ("place", Part::Place)];
    plain(&BTreeMap::from(parts.map(|(name, part)| (name, of(part)))))
}

#[wasm_bindgen(js_name = toLink)]
pub fn to_link(scenario: Ts<Given>) -> Js<String> {
    Ok(handed_out(&scenario_of(scenario)?)?.to_link()?)
}

#[wasm_bindgen(js_name = toJson, unchecked_return_type = "Scenario")]
pub fn to_json(scenario: Ts<Given>) -> Js<JsValue> {
    plain(&scenario_of(scenario)?.to_json())
}

#[wasm_bindgen(js_name = toFile)]
pub fn to_file(scenario: Ts<Given>) -> Js<String> {
    Ok(scenario_of(scenario)?.to_file()?)
}

#[wasm_bindgen(js_name = shapesRun)]
pub fn shapes_run(key: &str) -> bool {
    scenario::keys::shapes_run(key)
}

/// What an author can choose to show.
#[derive(Serialize, Tsify)]
pub struct Parts {
    panels: &'static [&'static str],
    controls: &'static [&'static str],
}

#[wasm_bindgen]
pub fn parts() -> Js<Ts<Parts>> {
    typed(&Parts { panels: scenario::keys::PANELS, controls: scenario::keys::CONTROLS })
}

#[wasm_bindgen]
pub fn form(scenario: Ts<Given>) -> Js<Ts<Form>> {
    typed(&form::form(&scenario_of(scenario)?))
}

/// The gallery's entries, or the explorer's lessons.
#[wasm_bindgen(unchecked_return_type = "Offer[]")]
pub fn offers(lessons: bool) -> Js<JsValue> {
    let offers = form::offers(if lessons { Purpose::Lesson } else { Purpose::Gallery })?;
    plain(&offers)
}

#[wasm_bindgen]
pub fn question(scenario: Ts<Given>) -> Js<Option<Ts<Question>>> {
    exercise::question(&scenario_of(scenario)?)?.as_ref().map(typed).transpose()
}

#[wasm_bindgen]
pub fn snippets(scenario: Ts<Given>, page: &str, script: &str) -> Js<Ts<Snippets>> {
    typed(&share::snippets(&handed_out(&scenario_of(scenario)?)?, page, script)?)
}

#[wasm_bindgen]
pub fn escaped(text: &str) -> String {
    share::escaped(text)
}

/// The only randomness that does not come from a seed.
#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> Js<u32> {
    // Six digits are easy to read out in a lecture.
    getrandom::u32().map(|bits| bits % 1_000_000).map_err(|error| error.to_string().into())
}
