//! How fast Play runs the clock.

use super::lane::Lane;
use crate::engine::Tick;

/// A wait in which nothing happens takes no longer than this.
const IDLE_SECONDS: f64 = 2.0;
/// A long run speeds up until all of it would take this long.
const RUN_SECONDS: f64 = 30.0;
/// Heartbeats go on and on, and must stay slow enough for a viewer to step in.
const MOST_HOPS_WITH_HEARTBEATS: f64 = 2.5;

/// Ticks a second at `clock`, and the tick up to which that holds if the run is waiting.
pub fn at(lanes: &[Lane], clock: f64) -> (f64, Option<Tick>) {
    let setup = lanes[0].scenario.setup();
    let hop = f64::from(setup.delay.min + setup.delay.max) / 2.0;
    let longest = 2 * Tick::from(setup.delay.max);
    let busy = |end| {
        lanes.iter().map(|lane| lane.timeline().busy_ticks(end, longest)).max().unwrap_or(0) as f64
    };
    // A hop a second at first, when most happens.
    let mut pace = hop.max((busy(Tick::MAX) / RUN_SECONDS).min(busy(clock as Tick) / 3.0));
    if setup.spec().until.is_some() {
        pace = pace.min(MOST_HOPS_WITH_HEARTBEATS * hop);
    }
    match wait(lanes, IDLE_SECONDS * pace) {
        Some((last, next)) => (pace.max((next - last) as f64 / IDLE_SECONDS), Some(next)),
        None => (pace, None),
    }
}

/// The ticks of the last event and of the next, unless a message is due within `soon` ticks.
fn wait(lanes: &[Lane], soon: f64) -> Option<(Tick, Tick)> {
    let playbacks: Vec<_> =
        lanes.iter().map(|lane| lane.playback.as_ref()).collect::<Option<_>>()?;
    let last =
        playbacks.iter().filter_map(|playback| playback.cursor.last_tick()).max().unwrap_or(0);
    // Finding the next event copies the run, which is slow with many messages in flight.
    let mut flights = lanes.iter().flat_map(|lane| &lane.flights);
    if flights.any(|flight| flight.arrival.saturating_sub(last) as f64 <= soon) {
        return None;
    }
    let next = playbacks.iter().filter_map(|playback| playback.next_tick()).min()?;
    (next > last).then_some((last, next))
}
