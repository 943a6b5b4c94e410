//! A network drawn by hand, and a network saved for other tools.

use super::edit::{Edited, described};
use super::values::{Given, Js, from_typed, scenario_of, typed};
use crate::scenario::Stroke;
use crate::view::draw::picture::point;
use crate::view::pages::board::{self, Board};
use crate::view::pages::dot;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// The network, on a board of this size.
#[wasm_bindgen]
pub fn board(scenario: Ts<Given>, width: f64, height: f64) -> Js<Ts<Board>> {
    typed(&board::board(&scenario_of(scenario)?, point(width, height))?)
}

/// Makes one change on that board.
#[wasm_bindgen]
pub fn draw(scenario: Ts<Given>, width: f64, height: f64, stroke: Ts<Stroke>) -> Js<Ts<Edited>> {
    described(board::draw(&scenario_of(scenario)?, point(width, height), from_typed(stroke)?)?)
}

#[wasm_bindgen(js_name = toDot)]
pub fn to_dot(scenario: Ts<Given>) -> Js<String> {
    Ok(dot::write(&scenario_of(scenario)?)?)
}
