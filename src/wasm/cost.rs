//! The result of a cost search, as its card shows it.

use super::values::{Given, Js, from_typed, scenario_of, typed};
use crate::view::charts::{Figure, Table};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::point;
use crate::view::pages::cost_chart;
use crate::{Cost, CostCase};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// `display` holds the key `curve`.
#[wasm_bindgen(js_name = costFigure)]
pub fn cost_figure(
    cost: Ts<Cost>,
    display: Ts<Given>,
    width: f64,
    height: f64,
    dark: bool,
) -> Js<Ts<Figure>> {
    let palette = Palette::of(dark);
    let chart = cost_chart::chart(&from_typed(cost)?, &scenario_of(display)?, palette);
    typed(&chart.draw(point(width, height), palette))
}

#[wasm_bindgen(js_name = costData)]
pub fn cost_data(cost: Ts<Cost>, display: Ts<Given>) -> Js<Ts<Table>> {
    let chart = cost_chart::chart(&from_typed(cost)?, &scenario_of(display)?, Palette::of(false));
    typed(&chart.table())
}

/// The case's answer, with its formula marked.
#[wasm_bindgen(js_name = costAnswer)]
pub fn cost_answer(case: Ts<CostCase>) -> Js<String> {
    Ok(cost_chart::marked_answer(&from_typed(case)?))
}
