//! The JavaScript boundary. Scenarios cross it as plain objects, so nothing that the page holds
//! is lost if this instance traps.

mod experiment;
mod job;
mod watch;

use crate::drivers::exercise::{self, Question};
use crate::engine::Purpose;
use crate::scenario::{self, Pairs};
use crate::view::pages::form::{self, Form};
use crate::view::pages::share::{self, Snippets};
use crate::{Error, Scenario};
use js_sys::{Array, Object, Reflect};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const KEYS: &str = "/** A scenario's keys, each with its value as in a link. */
export type Keys = Record<string, string>;";

type Js<T> = Result<T, JsValue>;

/// An `Error` with the key at fault as a property.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.message);
        _ = Reflect::set(&thrown, &"key".into(), &error.key.into());
        thrown.into()
    }
}

fn plain(data: &impl Serialize) -> Js<JsValue> {
    Ok(data.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// Data that only the engine reads, on its way between threads. JSON text keeps large integers.
fn json(data: &impl Serialize) -> Js<JsValue> {
    Ok(serde_json::to_string(data).map_err(|error| error.to_string())?.into())
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Js<T> {
    Ok(serde_json::from_str(text).map_err(|error| error.to_string())?)
}

/// Plain data that keeps its TypeScript type.
fn typed<T: Tsify + Serialize>(data: &T) -> Js<Ts<T>> {
    plain(data).map(Ts::new_unchecked)
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String, catch)]
    fn stringify(value: &JsValue) -> Js<String>;
}

/// A value as the text that a link would have for it.
fn text_of(value: &JsValue) -> Js<String> {
    let is_list = value.is_object() && Reflect::has(value, &js_sys::Symbol::iterator())?;
    if !is_list {
        return stringify(value);
    }
    let items = Array::from(value);
    // Joining would silently skip a hole.
    match items.includes(&JsValue::NULL, 0) || items.includes(&JsValue::UNDEFINED, 0) {
        true => Ok("null".into()),
        false => stringify(&items),
    }
}

fn pairs_of(object: &JsValue, what: &str) -> Js<Pairs> {
    if object.is_undefined() {
        return Ok(Pairs::new());
    }
    if !object.is_object() || Array::is_array(object) {
        return Err(Error::value(what, &stringify(object)?, "give an object of keys.").into());
    }
    let mut pairs = Pairs::new();
    for entry in Object::entries(object.unchecked_ref()) {
        let entry: Array = entry.unchecked_into();
        if !entry.get(1).is_null_or_undefined() {
            pairs.push((stringify(&entry.get(0))?, text_of(&entry.get(1))?));
        }
    }
    Ok(pairs)
}

/// An object of keys, or a link.
fn scenario_of(value: &JsValue) -> Js<Scenario> {
    Ok(match value.as_string() {
        Some(link) => Scenario::from_link(&link)?,
        None => Scenario::from_pairs(pairs_of(value, "scenario")?)?,
    })
}

/// An API call's options, which must be among `known`.
fn options_of(options: &JsValue, known: &[&str]) -> Js<Pairs> {
    let pairs = pairs_of(options, "options")?;
    match pairs.iter().find(|pair| !known.contains(&&pair.0[..])) {
        Some((key, value)) => {
            let cure = format!("there is no such option; use {}.", known.join(", "));
            Err(Error::value(key, value, &cure).into())
        }
        None => Ok(pairs),
    }
}

fn with(scenario: &Scenario, pairs: &Pairs) -> Js<Scenario> {
    let changes: Vec<_> = pairs.iter().map(|(key, value)| (&key[..], &value[..])).collect();
    Ok(if changes.is_empty() { scenario.clone() } else { scenario.with(&changes)? })
}

fn keys_of(scenario: &Scenario) -> Js<JsValue> {
    let object = Object::new();
    for (key, value) in scenario.keys() {
        Reflect::set(&object, &key.into(), &value.into())?;
    }
    Ok(object.into())
}

#[wasm_bindgen(unchecked_return_type = "AlgorithmInfo[]")]
pub fn algorithms() -> Js<JsValue> {
    plain(&form::algorithms())
}

/// Checks and cleans an object of keys, or a link.
#[wasm_bindgen(unchecked_return_type = "Keys")]
pub fn read(scenario: &JsValue) -> Js<JsValue> {
    keys_of(&scenario_of(scenario)?)
}

#[wasm_bindgen(js_name = readFile, unchecked_return_type = "Keys")]
pub fn read_file(text: &str) -> Js<JsValue> {
    keys_of(&Scenario::from_file(text)?)
}

#[wasm_bindgen(js_name = readAttributes, unchecked_return_type = "Keys")]
pub fn read_attributes(attributes: &JsValue) -> Js<JsValue> {
    keys_of(&Scenario::from_attributes(pairs_of(attributes, "attributes")?)?)
}

/// The scenario after one change in a form, and the keys that had to go.
#[wasm_bindgen(unchecked_return_type = "[Keys, string[]]")]
pub fn edit(scenario: &JsValue, key: &str, value: &str) -> Js<JsValue> {
    let (edited, dropped) = scenario_of(scenario)?.edited(key, value)?;
    Ok(Array::of2(&keys_of(&edited)?, &plain(&dropped)?).into())
}

#[wasm_bindgen(js_name = toLink)]
pub fn to_link(scenario: &JsValue) -> Js<String> {
    Ok(scenario_of(scenario)?.to_link()?)
}

#[wasm_bindgen(js_name = toJson, unchecked_return_type = "object")]
pub fn to_json(scenario: &JsValue) -> Js<JsValue> {
    plain(&scenario_of(scenario)?.to_json())
}

#[wasm_bindgen(js_name = toFile)]
pub fn to_file(scenario: &JsValue) -> Js<String> {
    Ok(scenario_of(scenario)?.to_file()?)
}

#[wasm_bindgen(js_name = shapesRun)]
pub fn shapes_run(key: &str) -> bool {
    scenario::keys::shapes_run(key)
}

/// The panels, and the controls, that an author can choose from.
#[wasm_bindgen(unchecked_return_type = "[string[], string[]]")]
pub fn parts() -> Js<JsValue> {
    plain(&(scenario::keys::PANELS, scenario::keys::CONTROLS))
}

#[wasm_bindgen]
pub fn form(scenario: &JsValue) -> Js<Ts<Form>> {
    typed(&form::form(&scenario_of(scenario)?))
}

/// The gallery's entries, or the explorer's lessons.
#[wasm_bindgen(unchecked_return_type = "Offer[]")]
pub fn offers(lessons: bool) -> Js<JsValue> {
    let offers = form::offers(if lessons { Purpose::Lesson } else { Purpose::Gallery })?;
    plain(&offers)
}

#[wasm_bindgen]
pub fn question(scenario: &JsValue) -> Js<Option<Ts<Question>>> {
    exercise::question(&scenario_of(scenario)?)?.as_ref().map(typed).transpose()
}

#[wasm_bindgen]
pub fn snippets(scenario: &JsValue, page: &str, script: &str) -> Js<Ts<Snippets>> {
    typed(&share::snippets(&scenario_of(scenario)?, page, script)?)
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
