//! What a node shows in an election that goes on: its term and its vote.

use super::{glyphs, places};
use crate::drivers::playback::Cursor;
use crate::engine::{NodeId, Setup, Tag};
use crate::text::joined;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Picture, Point, TextStyle, point, text_width};
use crate::view::layout::{Layout, Plan};

const MOST_CAPTIONED: u32 = 12;
/// The room that captions need around the network.
pub const MARGIN: Point = point(6.0, 40.0);

/// Whether each node has its term written beside it.
pub fn has_captions(setup: &Setup) -> bool {
    setup.spec().has_terms && setup.nodes() <= MOST_CAPTIONED
}

/// The node's term and vote, on the side away from the links. `room` is the picture's size.
pub fn caption(
    picture: &mut Picture,
    (layout, room): (&Layout, Point),
    node: NodeId,
    cursor: &Cursor,
    palette: &Palette,
) {
    let status = cursor.run.status(node);
    let at = layout.at(node);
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
    place.y = place.y.min(room.y - half.y).max(half.y);
    picture.text(term, place - point(0.0, 0.6 * size), TextStyle::bold(size, palette.ink));
    picture.text(vote, place + point(0.0, 0.6 * size), TextStyle::plain(size, palette.blue));
}
