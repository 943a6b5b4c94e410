//! The running time-outs of an election that goes on, as arcs around the nodes.

use crate::drivers::playback::Cursor;
use crate::engine::{NEVER, Setup};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Point, Shape};
use crate::view::layout::Layout;

const MOST_TIMED: u32 = 64;

/// Whether time-outs drive the election, and are not only a guard against lost messages.
pub fn are_shown(setup: &Setup) -> bool {
    let spec = setup.spec();
    let goes_on = spec.has_terms || spec.can_elect_again || setup.until != NEVER;
    spec.has_timers() && goes_on && setup.nodes() <= MOST_TIMED
}

/// An arc around a node, clockwise from the top.
pub fn arc(picture: &mut Picture, at: Point, radius: f64, share: f64, palette: &Palette) {
    let steps = 2 + (40.0 * share) as u32;
    let corner = |step| at + Point::heading(share * f64::from(step) / f64::from(steps)) * radius;
    let pen = Pen::solid(palette.muted, (radius / 8.0).max(2.0));
    picture.stroke(vec![Shape::Path((0..=steps).map(corner).collect())], pen);
}

/// What is left of each live node's first timer.
pub fn draw(picture: &mut Picture, layout: &Layout, cursor: &Cursor, clock: f64, on: &Palette) {
    let mut timers = cursor.run.running_timers();
    timers.sort_by_key(|timer| (timer.node, timer.timer.slot));
    timers.dedup_by_key(|timer| timer.node);
    let faults = &cursor.run.instance().faults;
    let now = cursor.last_tick().unwrap_or(0);
    for timer in timers.iter().filter(|timer| !faults.down(timer.node, now)) {
        let left = (timer.expiry as f64 - clock) / (timer.expiry - timer.set) as f64;
        let leads = cursor.run.leadership().leaders.contains(&timer.node);
        let radius = layout.radius * if leads { 1.42 } else { 1.2 };
        arc(picture, layout.at(timer.node), radius, left.clamp(0.0, 1.0), on);
    }
}
