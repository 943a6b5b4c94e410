//! Text as HTML, with formulas and the glossary.

use super::values::{Given, Js, scenario_of, typed};
use crate::view::pages::comparison::{self, Remark};
use crate::view::prose::{self, Tips};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn prose(text: &str, plain: bool) -> String {
    prose::with_tips(text, if plain { Tips::None } else { Tips::Terms })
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
