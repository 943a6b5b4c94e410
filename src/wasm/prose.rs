//! Text as HTML, with formulas and the glossary.

use crate::view::prose::{self, Tips};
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
