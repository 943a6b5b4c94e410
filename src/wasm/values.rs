//! How values cross between Rust and JavaScript.

use crate::scenario::Pairs;
use crate::{Error, Scenario};
use js_sys::Reflect;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use std::cell::Cell;
use std::collections::BTreeMap;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub type Js<T> = Result<T, JsValue>;

// The build writes scenario.d.ts, from the table of keys.
#[wasm_bindgen(typescript_custom_section)]
const SCENARIO: &str = r#"import type { Scenario } from "./scenario.js";"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = JSON)]
    fn parse(text: &str) -> Js<JsValue>;
}

/// A scenario's keys, each with its value as in a link.
#[derive(Tsify)]
pub struct Keys(#[tsify(type = "Record<string, string>")] pub Scenario);

impl Serialize for Keys {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.keys())
    }
}

/// Keys or options as text, not yet checked. One that is `undefined` is left out.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Texts(
    #[tsify(type = "Record<string, string | undefined>")] BTreeMap<String, Option<String>>,
);

impl Texts {
    pub fn pairs(self) -> Pairs {
        self.0.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

/// A scenario that has not been checked: a link, or keys.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(untagged)]
pub enum Given {
    Link(String),
    Keys(Texts),
}

impl Given {
    pub fn read(self) -> crate::Result<Scenario> {
        match self {
            Self::Link(link) => Scenario::from_link(&link),
            Self::Keys(keys) => read_pairs(keys.pairs()),
        }
    }
}

thread_local! {
    /// The last scenario that was read or given to the page. The page passes the same keys to many
    /// calls in a row, and reading a long list or a program again for each would block it.
    static LAST: Cell<Option<Scenario>> = const { Cell::new(None) };
}

fn read_pairs(pairs: Pairs) -> crate::Result<Scenario> {
    let same = |last: &Scenario| {
        last.keys().count() == pairs.len()
            && pairs.iter().all(|(key, value)| last.get(key) == Some(value))
    };
    // Taken first, so that two large networks are never held at once.
    let last = LAST.take().filter(same);
    let scenario = last.map_or_else(|| Scenario::from_pairs(pairs), Ok)?;
    LAST.set(Some(scenario.clone()));
    Ok(scenario)
}

impl From<&Scenario> for Given {
    fn from(scenario: &Scenario) -> Self {
        Self::Keys(Texts(BTreeMap::from_iter(
            scenario.keys().map(|(key, value)| (key.into(), Some(value.into()))),
        )))
    }
}

/// An `Error` with the key at fault, and a program's line, as properties.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.message);
        if let (false, Ok(readings)) = (error.readings.is_empty(), plain(&error.readings)) {
            _ = Reflect::set(&thrown, &"readings".into(), &readings);
        }
        _ = Reflect::set(&thrown, &"key".into(), &error.key.into());
        if let Some(line) = error.line {
            _ = Reflect::set(&thrown, &"line".into(), &line.into());
        }
        thrown.into()
    }
}

/// One text is much quicker to pass than an object built call by call.
pub fn plain(data: &impl Serialize) -> Js<JsValue> {
    parse(&json(data)?)
}

/// Plain data that keeps its TypeScript type.
pub fn typed<T: Tsify + Serialize>(data: &T) -> Js<Ts<T>> {
    plain(data).map(Ts::new_unchecked)
}

pub fn from_typed<T: Tsify + DeserializeOwned>(value: Ts<T>) -> Js<T> {
    Ok(serde_wasm_bindgen::from_value(value.js_value())?)
}

pub fn scenario_of(given: Ts<Given>) -> Js<Scenario> {
    Ok(from_typed(given)?.read()?)
}

pub fn keys_of(scenario: Scenario) -> Js<Ts<Keys>> {
    LAST.set(Some(scenario.clone()));
    typed(&Keys(scenario))
}

/// Data that only the engine reads, on its way between threads. JSON text keeps large integers.
pub fn json(data: &impl Serialize) -> Js<String> {
    Ok(serde_json::to_string(data).map_err(|error| error.to_string())?)
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Js<T> {
    Ok(serde_json::from_str(text).map_err(|error| error.to_string())?)
}

/// The scenario with an API call's options in place of its own keys.
pub fn with_options(scenario: Scenario, options: &Pairs) -> crate::Result<Scenario> {
    let changes: Vec<_> = options.iter().map(|(key, value)| (&key[..], &value[..])).collect();
    if changes.is_empty() { Ok(scenario) } else { scenario.with(&changes) }
}

/// Writes a run that was found as the API gives scenarios.
pub fn as_json<S: Serializer>(run: &Option<Scenario>, serializer: S) -> Result<S::Ok, S::Error> {
    run.as_ref().map(Scenario::to_json).serialize(serializer)
}
