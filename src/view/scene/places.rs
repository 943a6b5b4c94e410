//! What is written beside a node: its place, where that means something, and what it carries.

use super::{glyphs, timers};
use crate::drivers::playback::Playback;
use crate::engine::{NodeId, Role, Run, Setup, Tag, Topology};
use crate::text::joined;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Picture, TextStyle, point, text_width};
use crate::view::layout::{Layout, Plan};

/// An address on a hypercube, coordinates on a torus, or a number if labels do not tell nodes apart.
pub fn text(setup: &Setup, node: NodeId) -> Option<String> {
    match setup.topology {
        _ if setup.spec().anonymous || setup.labels.repeated().is_some() => {
            Some(format!("#{node}"))
        }
        Topology::Hypercube(digits @ 1..) => Some(format!("{node:00$b}", digits as usize)),
        Topology::Torus(torus) => {
            Some(joined(torus.coordinates(node).iter().take(torus.axes() as usize), ","))
        }
        _ => None,
    }
}

/// What a node's disc says: its label. An anonymous node shows the id that it competes with and,
/// once it leads, the number by which the verdict names it.
pub fn inside(node: NodeId, run: &dyn Run) -> String {
    let setup = run.setup();
    match run.status(node) {
        _ if !setup.anonymous => Tag::Label(run.instance().label(node)).text(setup),
        status if status.role == Role::Leader => format!("#{node}"),
        status => status.carries.text(setup),
    }
}

pub fn draw(picture: &mut Picture, layout: &Layout, playback: &Playback, palette: &Palette) {
    let run = &*playback.cursor.run;
    let setup = run.setup();
    let size = (0.46 * layout.radius).max(9.5);
    let clear = layout.radius * if timers::are_shown(setup) { 1.45 } else { 1.1 };
    let least = if matches!(setup.topology, Topology::Torus(torus) if torus.axes() == 3) {
        17.0
    } else {
        13.0
    };
    let has_room = layout.radius >= least || setup.nodes() <= 10;
    for node in 0..setup.nodes() {
        let at = layout.at(node);
        let (aside, further) = match layout.plan {
            Plan::Ring { centre, .. } => ((centre - at).unit(), (centre - at).unit()),
            _ => (point(-0.72, -0.72), point(0.75, 0.75)),
        };
        let carries = run.status(node).carries;
        let leads = run.status(node).role == Role::Leader;
        let is_news = ![Tag::Blank, Tag::Label(run.instance().label(node))].contains(&carries);
        let carried = Some(carries.text(setup))
            .filter(|text| is_news && !setup.spec().anonymous && !text.is_empty());
        // Inside a small ring there is room for only one of the two.
        let cramped =
            matches!(layout.plan, Plan::Ring { radius: ..110.0, .. }) && carried.is_some();
        let place =
            text(setup, node).filter(|_| has_room && !cramped && !(leads && setup.anonymous));
        let beyond = if aside == further && place.is_some() { 2.9 * size } else { size };
        if let Some(place) = place {
            let half = text_width(&place, size) / 2.0;
            let mut middle =
                at + aside * (clear + 0.3 * size) + point(aside.x * half, 0.6 * aside.y * size);
            middle.x = middle.x.max(half + 1.0);
            picture.text(place, middle, TextStyle::plain(size, palette.muted));
        }
        if let Some(carried) = carried {
            let (text, size) = glyphs::fitted(carried, 1.2 * size, 2.0 * layout.radius);
            // At the end, only what the leader carries still matters.
            let style = match playback.is_settled() && !leads {
                true => TextStyle::plain(0.85 * size, palette.muted),
                false => TextStyle::bold(size, palette.blue),
            };
            picture.text(format!("[{text}]"), at + further * (clear + beyond), style);
        }
    }
}
