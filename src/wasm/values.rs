//! How values cross between Rust and JavaScript.

pub use crate::jobs::{Given, Texts, from_json, json, with_options};

use crate::jobs::remember;
use crate::{Error, Scenario};
use js_sys::Reflect;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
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
    remember(&scenario);
    typed(&Keys(scenario))
}
