//! The Watch view's model, and its painting.

use super::values::{Given, Js, Keys, from_json, from_typed, keys_of, plain, scenario_of, typed};
use crate::Report;
use crate::drivers::estimate;
use crate::drivers::playback::{Intervention, Playback, Race};
use crate::engine::network::measured;
use crate::scenario::Position;
use crate::view::charts::{Figure, Table};
use crate::view::draw::canvas;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Picture, Point, point};
use crate::view::layout::Camera;
use crate::view::pages::lane::Lane;
use crate::view::pages::tables;
use crate::view::pages::tikz;
use crate::view::pages::watch::{self, WatchStatus};
use crate::view::scene::inspect::{self, Inspection, Target};
use crate::view::scene::legend::Legend;
use crate::view::scene::network::Stage;
use crate::view::scene::space_time::Diagram;
use serde_wasm_bindgen::from_value;
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

/// Whether reading these keys, or this link, must wait for a large graph to be measured.
#[wasm_bindgen(js_name = mustMeasure)]
pub fn must_measure(scenario: Ts<Given>) -> bool {
    measured::unless_slow(|| scenario_of(scenario).map(|it| Race::of(&it).measure())).is_none()
}

/// Does a slice of that work, and says whether none is left.
#[wasm_bindgen(js_name = continueMeasuring)]
pub fn continue_measuring() -> bool {
    measured::continue_measuring()
}

#[wasm_bindgen]
pub struct Watch {
    inner: watch::Watch,
    camera: Camera,
    dark: bool,
    density: f64,
}

fn size_of(canvas: &HtmlCanvasElement) -> Point {
    point(canvas.client_width().max(40).into(), canvas.client_height().max(40).into())
}

#[wasm_bindgen]
impl Watch {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: Ts<Given>) -> Js<Watch> {
        let inner = watch::Watch::new(&scenario_of(scenario)?);
        Ok(Self { inner, camera: Camera::default(), dark: false, density: 1.0 })
    }

    /// Why some of `compare` is not shown; empty if all of it is.
    pub fn note(&self) -> String {
        self.inner.note.clone()
    }

    /// What to ask before any work is done, if it needs much memory.
    pub fn question(&self) -> Option<String> {
        estimate::question(self.inner.bytes())
    }

    /// Runs a little further ahead, and says whether there is nothing left to do.
    pub fn work(&mut self, events: u32) -> bool {
        self.inner.work(events.into())
    }

    /// Each run's scenario.
    #[wasm_bindgen(unchecked_return_type = "Keys[]")]
    pub fn lanes(&self) -> Js<JsValue> {
        plain(&self.inner.lanes.iter().map(|lane| Keys(lane.scenario.clone())).collect::<Vec<_>>())
    }

    /// Takes the timeline of a run that is too large to animate, from a `count` job.
    pub fn adopt(&mut self, lane: usize, timeline: &str) -> Js<()> {
        self.inner.lanes[lane].counted = from_json(timeline)?;
        Ok(())
    }

    /// Goes to a `step`, as in a link.
    pub fn seek(&mut self, step: &str) -> Js<()> {
        self.inner.seek(crate::Scenario::from_link(&format!("step={step}"))?.step());
        Ok(())
    }

    /// Goes to just after a tick; -1 is the start.
    #[wasm_bindgen(js_name = seekTick)]
    pub fn seek_tick(&mut self, tick: f64) {
        self.inner.seek(Position { ticks: (tick + 1.0) as u64, events: 0 });
    }

    #[wasm_bindgen(js_name = stepEvent)]
    pub fn step_event(&mut self, forward: bool) {
        let position = self.inner.by_event(forward);
        self.inner.seek(position);
    }

    /// The tick after which one step forward or back comes to rest.
    #[wasm_bindgen(js_name = neighbouringTick)]
    pub fn neighbouring_tick(&self, forward: bool, by_phase: bool) -> f64 {
        let position =
            if by_phase { self.inner.by_phase(forward) } else { self.inner.by_tick(forward) };
        position.ticks as f64 - 1.0
    }

    pub fn status(&self) -> Js<Ts<WatchStatus>> {
        typed(&self.inner.status())
    }

    pub fn report(&self, lane: usize) -> Js<Option<Ts<Report>>> {
        self.inner.report(lane).map(typed).transpose()
    }

    /// Sets how things look from the next painting on. The camera's angles are in turns.
    pub fn look(&mut self, dark: bool, density: f64, yaw: f64, pitch: f64, layers: bool) {
        let home = Camera::default();
        self.camera = Camera { yaw: home.yaw + yaw, pitch: home.pitch + pitch, layers };
        self.dark = dark;
        self.density = density;
    }

    /// Paints a frame, and the backdrop too if it is out of date.
    pub fn paint(
        &mut self,
        lane: usize,
        back: &HtmlCanvasElement,
        front: &HtmlCanvasElement,
        clock: f64,
        #[wasm_bindgen(unchecked_param_type = "Target | undefined")] selected: JsValue,
    ) -> Js<()> {
        let alone = self.inner.lanes.len() == 1;
        let Lane { playback: Some(playback), stage, flights, .. } = &mut self.inner.lanes[lane]
        else {
            return Ok(());
        };
        let size = size_of(front);
        let palette = Palette::of(self.dark);
        let sharp = back.width() == (size.x * self.density).round() as u32;
        stage.take_if(|old| {
            !sharp || (old.size, old.camera, old.palette) != (size, self.camera, palette)
        });
        let fresh = stage.is_none();
        let new = if alone { Stage::new } else { Stage::without_legend };
        let stage = stage.get_or_insert_with(|| new(playback, size, self.camera, palette));
        if fresh {
            canvas::paint(back, &stage.backdrop(playback), size, self.density)?;
        }
        let picture = stage.foreground(playback, flights, clock, from_value(selected)?);
        canvas::paint(front, &picture, size, self.density)
    }

    /// Paints the legend that several runs share, and returns its height.
    #[wasm_bindgen(js_name = paintLegend)]
    pub fn paint_legend(&self, onto: &HtmlCanvasElement) -> Js<f64> {
        let runs = self.inner.lanes.iter().filter_map(|lane| lane.playback.as_ref());
        let legend = Legend::new(runs, size_of(onto).x);
        let mut picture = Picture::default();
        legend.draw(&mut picture, Palette::of(self.dark));
        canvas::paint(onto, &picture, legend.size, self.density)?;
        Ok(legend.size.y)
    }

    /// These panels as they stand, as SVG, if any of them can be drawn.
    pub fn svg(&self, width: f64, height: f64, panels: Vec<String>) -> Option<String> {
        let shows = |panel: &str| panels.iter().any(|chosen| chosen == panel);
        self.inner.svg(point(width, height), self.camera, Palette::of(self.dark), shows)
    }

    /// The first run's network as it stands, as a LaTeX document.
    pub fn tikz(&self, prompt: &str) -> Js<Option<String>> {
        let flights = &self.inner.lanes[0].flights;
        let write = |playback| tikz::write(playback, flights, self.camera, prompt);
        Ok(self.playback(0).map(write).transpose()?)
    }

    #[wasm_bindgen(js_name = paintDiagram)]
    pub fn paint_diagram(&mut self, onto: &HtmlCanvasElement, clock: f64) -> Js<()> {
        let watch::Watch { lanes, diagram, .. } = &mut self.inner;
        let Some(playback) = &lanes[0].playback else { return Ok(()) };
        diagram.take_if(|diagram| !diagram.covers(playback, clock));
        let diagram = diagram.get_or_insert_with(|| Diagram::around(playback, clock));
        let picture = diagram.draw(playback, clock, size_of(onto), Palette::of(self.dark));
        canvas::paint(onto, &picture, size_of(onto), self.density)
    }

    #[wasm_bindgen(js_name = diagramTick)]
    pub fn diagram_tick(&self, on: &HtmlCanvasElement, x: f64) -> Option<f64> {
        Some(self.inner.diagram.as_ref()?.tick_at(self.playback(0)?, size_of(on), x) as f64)
    }

    pub fn figure(&self, width: f64, height: f64, dark: bool) -> Js<Ts<Figure>> {
        typed(&self.inner.chart(dark).draw(point(width, height), Palette::of(dark)))
    }

    #[wasm_bindgen(js_name = chartData)]
    pub fn chart_data(&self) -> Js<Ts<Table>> {
        typed(&self.inner.chart(self.dark).table())
    }

    fn playback(&self, lane: usize) -> Option<&Playback> {
        self.inner.lanes.get(lane)?.playback.as_ref()
    }

    #[wasm_bindgen(unchecked_return_type = "Target | null")]
    pub fn hit(&self, lane: usize, x: f64, y: f64, slack: f64) -> Js<JsValue> {
        let Lane { stage, scenario, .. } = &self.inner.lanes[lane];
        plain(
            &stage
                .as_ref()
                .and_then(|stage| stage.hit(&scenario.setup().topology, point(x, y), slack)),
        )
    }

    /// What a drag between two places of the first run's picture does.
    #[wasm_bindgen(unchecked_return_type = "Intervention | null")]
    pub fn dragged(&self, from_x: f64, from_y: f64, to_x: f64, to_y: f64) -> Js<JsValue> {
        let Lane { stage, scenario, .. } = &self.inner.lanes[0];
        let ends = (point(from_x, from_y), point(to_x, to_y));
        let topology = &scenario.setup().topology;
        plain(&stage.as_ref().and_then(|stage| inspect::dragged(&stage.layout, topology, ends)))
    }

    pub fn inspect(&self, lane: usize, target: Ts<Target>) -> Js<Option<Ts<Inspection>>> {
        let target = from_typed(target)?;
        let flights = &self.inner.lanes[lane].flights;
        self.playback(lane)
            .and_then(|playback| inspect::inspect(playback, flights, target))
            .as_ref()
            .map(typed)
            .transpose()
    }

    /// Some of the first run's nodes, in words.
    #[wasm_bindgen(js_name = nodeList, unchecked_return_type = "[string, Target][]")]
    pub fn node_list(&self, first: u32, end: u32) -> Js<JsValue> {
        let list = |playback| inspect::list(playback, first..end, &[]);
        plain(&self.playback(0).map(list).unwrap_or_default())
    }

    /// Some of its messages in flight, in words.
    #[wasm_bindgen(js_name = messageList, unchecked_return_type = "[string, Target][]")]
    pub fn message_list(&self, first: usize, end: usize) -> Js<JsValue> {
        let flights = &self.inner.lanes[0].flights;
        let flights = flights.get(first..end.min(flights.len())).unwrap_or_default();
        let list = |playback| inspect::list(playback, 0..0, flights);
        plain(&self.playback(0).map(list).unwrap_or_default())
    }

    #[wasm_bindgen(js_name = nodeTable)]
    pub fn node_table(&self, first: u32, end: u32) -> Js<Ts<Table>> {
        let table = |playback| tables::nodes(playback, first..end);
        typed(&self.playback(0).map(table).unwrap_or_default())
    }

    /// Some of its events so far, as in `WatchStatus`.
    #[wasm_bindgen(unchecked_return_type = "StoryLine[]")]
    pub fn story(&self, first: f64, end: f64) -> Js<JsValue> {
        plain(&self.inner.story(first as u64..end as u64))
    }

    #[wasm_bindgen(js_name = phaseTable)]
    pub fn phase_table(&self) -> Js<Ts<Table>> {
        let table = |playback| tables::phases(playback, &self.inner.lanes[0].flights);
        typed(&self.playback(0).map(table).unwrap_or_default())
    }

    /// The scenario in which the viewer has done this to the first run.
    pub fn after(&self, intervention: Ts<Intervention>) -> Js<Ts<Keys>> {
        keys_of(self.playback(0).ok_or("nothing is animated")?.after(&from_typed(intervention)?)?)
    }
}
