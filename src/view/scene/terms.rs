//! What a node shows in an election that goes on: its term, its vote and its running time-out.

use super::{glyphs, places};
use crate::drivers::playback::Cursor;
use crate::engine::{NEVER, NodeId, Setup, Tag};
use crate::text::joined;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Point, Shape, Type, point, text_width};
use crate::view::layout::{Layout, Plan};

const MOST_CAPTIONED: u32 = 12;
const MOST_TIMED: u32 = 64;
/// The room that captions need around the network.
pub const MARGIN: Point = point(6.0, 30.0);

/// Whether each node has its term written beside it.
pub fn has_captions(setup: &Setup) -> bool {
    setup.spec().has_terms && setup.nodes() <= MOST_CAPTIONED
}

/// Whether time-outs drive the election, and are not only a guard against lost messages.
pub fn shows_timers(setup: &Setup) -> bool {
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
pub fn timers(picture: &mut Picture, layout: &Layout, cursor: &Cursor, clock: f64, on: &Palette) {
    let mut timers = cursor.run.running_timers();
    timers.sort_unstable_by_key(|timer| (timer.node, timer.timer.slot));
    timers.dedup_by_key(|timer| timer.node);
    let (faults, now) = (&cursor.run.instance().faults, cursor.last_tick().unwrap_or(0));
    for timer in timers.iter().filter(|timer| !faults.down(timer.node, now)) {
        let left = (timer.expiry as f64 - clock) / (timer.expiry - timer.set) as f64;
        let leads = cursor.run.leadership().leaders.contains(&timer.node);
        let radius = layout.radius * if leads { 1.42 } else { 1.2 };
        arc(picture, layout.at(timer.node), radius, left.clamp(0.0, 1.0), on);
    }
}

/// The node's term and vote, on the side away from the links. `room` is the picture's size.
pub fn caption(
    picture: &mut Picture,
    (layout, room): (&Layout, Point),
    node: NodeId,
    cursor: &Cursor,
    palette: &Palette,
) {
    let (status, at) = (cursor.run.status(node), layout.at(node));
    let size = (0.56 * layout.radius).clamp(11.5, 16.0);
    let term = status.term.map(|term| format!("term {term}"));
    let term = joined(places::text(cursor.run.setup(), node).into_iter().chain(term), " · ");
    let vote = match status.carries {
        Tag::Blank => String::new(),
        vote if vote == Tag::Label(cursor.run.instance().label(node)) => "voted for itself".into(),
        vote => {
            let (label, _) = glyphs::fitted(vote.text(cursor.run.setup()), size, 3.5 * size);
            format!("voted for P{label}")
        }
    };
    let half = point(text_width("voted for itself", size) / 2.0, 1.15 * size);
    let outward = match layout.plan {
        Plan::Ring { centre, .. } => (centre - at).unit(),
        _ => (at - room * 0.5).unit(),
    };
    let beyond = |way: Point| {
        let clear = |side: f64, part: f64| (side + 1.5 * layout.radius) / part.abs().max(1e-9);
        at + way * clear(half.x, way.x).min(clear(half.y, way.y)).min(room.y)
    };
    let mut place = beyond(outward);
    if place.x < half.x || place.x > room.x - half.x {
        place = beyond(point(0.0, if outward.y < -0.01 { -1.0 } else { 1.0 }));
        place.x = place.x.min(room.x - half.x).max(half.x);
    }
    picture.text(term, place - point(0.0, 0.6 * size), Type::bold(size, palette.ink));
    picture.text(vote, place + point(0.0, 0.6 * size), Type::plain(size, palette.blue));
}
