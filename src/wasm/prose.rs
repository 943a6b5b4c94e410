//! Text as HTML, with formulas and the glossary.

use super::values::{Given, Js, scenario_of, typed};
use crate::view::pages::comparison::{self, Remark};
use crate::view::prose::{self, Tips};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn prose(text: &str, plain: bool) -> String {
    prose::html(text, if plain { Tips::Without } else { Tips::With })
}

/// The text without its marks.
#[wasm_bindgen(js_name = plainText)]
pub fn plain_text(text: &str) -> String {
    prose::plain(text)
}

#[wasm_bindgen]
pub fn formula(text: &str, display: bool) -> Option<String> {
    prose::formula(text, display)
}

#[wasm_bindgen]
pub fn explanation(names: &str) -> String {
    prose::explanation(names)
}

#[wasm_bindgen]
pub fn comparison(scenario: Ts<Given>) -> Js<Option<Ts<Remark>>> {
    comparison::remark(&scenario_of(scenario)?).as_ref().map(typed).transpose()
}
