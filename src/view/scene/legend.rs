//! The key under a network. It is part of the picture, so that an export explains itself.

use super::glyphs::{self, Chip};
use super::links::Marked;
use super::terms;
use crate::engine::{LinkMark, Look, Setup, Target, Topology};
use crate::view::draw::palette::{Colour, Palette};
use crate::view::draw::picture::{Pen, Picture, Point, Shape, Type, point, text_width};
use crate::view::layout::Track;

enum Sample {
    Node(&'static str),
    Informed,
    Message(Look),
    Dead,
    Copy,
    Timer,
    Carried,
    Link(LinkMark),
    Axis(usize),
    None,
}

pub struct Legend {
    /// Each entry, with its place relative to the legend's top left corner.
    entries: Vec<(Sample, String, Point)>,
    size: f64,
    pub height: f64,
}

pub fn axis_colour(axis: usize, palette: &Palette) -> Colour {
    palette.tint(palette.series(axis), 0.72)
}

impl Legend {
    /// `carries` says whether nodes show a label besides their own.
    pub fn new(setup: &Setup, carries: bool, width: f64) -> Self {
        let crashes = setup.faults.iter().any(|fault| matches!(fault.target, Target::Node(_)));
        let roles = [
            ("asleep", true),
            ("candidate", true),
            ("defeated", true),
            ("leader", true),
            ("deposed", setup.spec().deposes),
            ("crashed", crashes),
        ];
        let roles = roles.into_iter().filter(|role| role.1);
        let name = |role| {
            if role == "defeated" && setup.spec().until.is_some() { "follower" } else { role }
        };
        let mut items: Vec<_> =
            roles.map(|(role, _)| (Sample::Node(role), name(role).to_string())).collect();
        items.extend(terms::shows_timers(setup).then(|| (Sample::Timer, "time left".into())));
        items.extend(setup.guarantee().informed.then(|| (Sample::Informed, "informed".into())));
        let carried = setup.spec().carried.or(carries.then_some("label carried"));
        items.extend(carried.map(|name| (Sample::Carried, name.into())));
        let marks = setup.spec().marks.iter();
        items.extend(marks.map(|&(mark, name)| (Sample::Link(mark), name.into())));
        for kind in setup.kinds() {
            let is_alike = |item: &&mut (Sample, String)| matches!(item.0, Sample::Message(look) if look == kind.look);
            match items.iter_mut().find(is_alike) {
                Some((_, name)) => *name += &format!(", {}", kind.name),
                _ => items.push((
                    Sample::Message(kind.look),
                    kind.name.replace("leader", "leader message"),
                )),
            }
        }
        let discards = setup.rules().iter().any(|rule| rule.drops);
        match (discards, setup.is_faultless()) {
            (true, true) => items.push((Sample::Dead, "discarded".into())),
            (true, false) => items.push((Sample::Dead, "discarded or lost".into())),
            (false, false) => items.push((Sample::Dead, "lost".into())),
            (false, true) => {}
        }
        items.extend(setup.duplicates().then(|| (Sample::Copy, "duplicate".into())));
        match &setup.topology {
            Topology::Hypercube(dimensions @ 1..) => {
                items.push((Sample::None, "dimension".into()));
                items.extend(
                    (0..*dimensions as usize).map(|axis| (Sample::Axis(axis), axis.to_string())),
                );
            }
            Topology::Torus(torus) if torus.axes() == 3 => {
                items.extend(
                    (0..)
                        .zip(["X", "Y", "Z"])
                        .map(|(axis, name)| (Sample::Axis(axis), name.into())),
                );
            }
            _ => {}
        }
        Self::flowed(items, width)
    }

    /// Fills centred rows.
    fn flowed(items: Vec<(Sample, String)>, width: f64) -> Self {
        let size = (width / 56.0).clamp(10.5, 15.0);
        let mut entries: Vec<(Sample, String, Point)> = Vec::new();
        let mut at = point(0.0, 0.9 * size);
        let centre = |entries: &mut [(Sample, String, Point)], end: Point| {
            let row = entries.iter_mut().filter(|entry| entry.2.y == end.y);
            row.for_each(|entry| entry.2.x += (width - end.x + 0.7 * size) / 2.0);
        };
        for (sample, name) in items {
            let sample_width = if matches!(sample, Sample::None) { 0.0 } else { 1.6 * size };
            let wide = sample_width + text_width(&name, size) + 0.7 * size;
            if at.x + wide > width - 4.0 {
                centre(&mut entries, at);
                at = point(0.0, at.y + 1.6 * size);
            }
            entries.push((sample, name, at + point(sample_width, 0.0)));
            at.x += wide;
        }
        centre(&mut entries, at);
        Self { entries, size, height: at.y + 1.1 * size }
    }

    pub fn draw(&self, picture: &mut Picture, top: f64, palette: &Palette) {
        let size = self.size;
        for (sample, name, place) in &self.entries {
            let text = *place + point(0.0, top);
            let at = text - point(0.9 * size, 0.0);
            let chip = |look, heading| Chip {
                at,
                heading,
                text: String::new(),
                look,
                height: 0.85 * size,
            };
            match *sample {
                Sample::Node(role) => _ = glyphs::nodes(picture, role, &[at], 0.5 * size, palette),
                Sample::Informed => glyphs::informed(picture, &[at], 0.45 * size),
                Sample::Message(look) => {
                    Chip { at: at - point(0.1 * size, 0.0), ..chip(look, Some(point(1.0, 0.0))) }
                        .draw(picture, palette, 1.0);
                }
                Sample::Dead => chip(Look::Election, None).draw(picture, palette, 1.0),
                Sample::Copy => glyphs::copy_mark(picture, at, 0.6 * size, palette),
                Sample::Timer => terms::arc(picture, at, 0.45 * size, 0.7, palette),
                Sample::Axis(axis) => {
                    let arm = point(0.6 * size, 0.0);
                    picture.stroke(
                        vec![Shape::Line(at - arm, at + arm)],
                        Pen::solid(axis_colour(axis, palette), 2.5),
                    );
                }
                Sample::Carried => picture.text("[7]", at, Type::bold(0.85 * size, palette.blue)),
                Sample::Link(mark) => {
                    let (mut marked, arm) = (Marked::default(), point(0.65 * size, 0.0));
                    marked.add(mark, Track::Straight(at - arm, at + arm));
                    marked.draw(picture, palette, 0.8 * size, 0.0);
                }
                Sample::None => {}
            }
            picture.text(name, text, Type::plain(size, palette.muted).left());
        }
    }
}
