//! The key to a network, with only what its run has. It is part of the picture, so that an export explains itself.

use super::glyphs::{self, Chip};
use super::links::Marked;
use super::{terms, timers};
use crate::drivers::playback::Playback;
use crate::engine::{Kind, LinkMark, Look, Role, Topology};
use crate::view::draw::palette::{Colour, Palette};
use crate::view::draw::picture::{Pen, Picture, Point, Shape, TextStyle, point, text_width};
use crate::view::layout::Track;
use crate::view::narration::{self, Standing};

/// The least width of a column's text, in ems, so that the network seldom moves when an entry is added.
const USUAL_COLUMN: f64 = 9.5;

/// The space after each entry in a row, in ems. The estimate of a text's width adds some more.
const GAP: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Swatch {
    Node(Standing),
    Informed,
    Message(Look),
    Dead,
    Copy,
    Timer,
    Carried,
    Link(LinkMark),
    Axis(usize),
    Wrap,
    None,
}

pub struct Legend {
    items: Vec<(Swatch, String)>,
    /// Where each item's text starts, from the corner.
    places: Vec<Point>,
    font: f64,
    pub corner: Point,
    pub size: Point,
}

pub fn axis_colour(axis: usize, palette: &Palette) -> Colour {
    palette.tint(palette.series(axis), 0.72)
}

impl Legend {
    /// One legend for all these runs, in centred rows.
    pub fn new<'a>(runs: impl IntoIterator<Item = &'a Playback>, width: f64) -> Self {
        let mut names: Vec<(Swatch, Vec<String>)> = Vec::new();
        for (sample, name) in runs.into_iter().flat_map(Self::items) {
            match names.iter_mut().find(|(known, _)| *known == sample) {
                Some((_, known)) if known.contains(&name) => {}
                Some((_, known)) => known.push(name),
                None => names.push((sample, vec![name])),
            }
        }
        let items = names.into_iter().map(|(sample, names)| (sample, names.join(", "))).collect();
        Self::flowed(items, width)
    }

    #[cfg(test)]
    pub fn names(&self) -> Vec<&str> {
        self.items.iter().map(|(_, name)| &name[..]).collect()
    }

    fn items(playback: &Playback) -> Vec<(Swatch, String)> {
        let setup = playback.scenario.setup();
        let seen = playback.seen();
        let instance = playback.cursor.run.instance();
        let starts_down = || (0..setup.nodes()).any(|node| instance.faults.down(node, 0));
        let standings = [
            (Standing::Asleep, true),
            (Standing::Candidate, seen.role(Role::Candidate)),
            (Standing::Defeated, seen.role(Role::Defeated)),
            (Standing::NotElected, playback.leaves_candidates()),
            (Standing::Leader, seen.role(Role::Leader)),
            (Standing::Deposed, instance.deposed.is_some()),
            (Standing::Crashed, seen.crash || starts_down()),
        ];
        let mut items = Vec::new();
        for (standing, _) in standings.into_iter().filter(|&(_, occurs)| occurs) {
            items.push((Swatch::Node(standing), standing.name(setup).to_string()));
        }
        if timers::are_shown(setup) {
            items.push((Swatch::Timer, "time left".into()));
        }
        if setup.guarantee().informed && seen.belief {
            items.push((Swatch::Informed, "informed".into()));
        }
        if seen.carried && !setup.anonymous && !terms::has_captions(setup) {
            let name = narration::carried(setup).unwrap_or_else(|| "label carried".into());
            items.push((Swatch::Carried, name));
        }
        let marks = setup.spec().marks.iter().filter(|&&(mark, _)| seen.mark(mark));
        items.extend(marks.map(|&(mark, name)| (Swatch::Link(mark), name.into())));
        for (_, kind) in setup.kinds().iter().enumerate().filter(|&(at, _)| seen.kind(at)) {
            let name = if kind.name == Kind::ELECTION.name && setup.kinds().len() == 1 {
                "message"
            } else if kind.name == Kind::LEADER.name {
                "leader message"
            } else {
                &kind.name
            };
            items.push((Swatch::Message(kind.look), name.into()));
        }
        match (seen.discard, seen.loss) {
            (true, false) => items.push((Swatch::Dead, "discarded".into())),
            (true, true) => items.push((Swatch::Dead, "discarded or lost".into())),
            (false, true) => items.push((Swatch::Dead, "lost".into())),
            (false, false) => {}
        }
        if seen.copy {
            items.push((Swatch::Copy, "duplicate".into()));
        }
        match &setup.topology {
            Topology::Hypercube(dimensions @ 1..) => {
                items.push((Swatch::None, "dimension".into()));
                items.extend(
                    (0..*dimensions as usize).map(|axis| (Swatch::Axis(axis), axis.to_string())),
                );
            }
            Topology::Torus(torus) if torus.axes() == 3 => {
                items.extend(
                    (0..)
                        .zip(["X", "Y", "Z"])
                        .map(|(axis, name)| (Swatch::Axis(axis), name.into())),
                );
            }
            _ => {}
        }
        if matches!(setup.topology, Topology::Torus(_))
            && playback.scenario.given().display.positions.is_none()
        {
            items.push((Swatch::Wrap, "wraps round".into()));
        }
        items
    }

    fn flowed(items: Vec<(Swatch, String)>, width: f64) -> Self {
        let font = (width / 76.0).clamp(11.0, 15.0);
        let mut places = Vec::new();
        let mut at = point(0.0, 0.9 * font);
        let centre = |places: &mut [Point], end: Point| {
            let row = places.iter_mut().filter(|place| place.y == end.y);
            for place in row {
                place.x += ((width - end.x + GAP * font) / 2.0).max(0.0);
            }
        };
        for (sample, name) in &items {
            let sample_width = if *sample == Swatch::None { 0.0 } else { 1.6 * font };
            let wide = sample_width + text_width(name, font) + GAP * font;
            if at.x > 0.0 && at.x + wide > width + GAP * font {
                centre(&mut places, at);
                at = point(0.0, at.y + 1.45 * font);
            }
            places.push(at + point(sample_width, 0.0));
            at.x += wide;
        }
        centre(&mut places, at);
        Self {
            items,
            places,
            font,
            corner: Point::default(),
            size: point(width, at.y + 0.9 * font),
        }
    }

    /// The legend with one item under another.
    pub fn as_column(&self) -> Self {
        let items = self.items.clone();
        let font = self.font;
        let place = |row: usize| point(1.8, 0.8 + 1.65 * row as f64) * font;
        let widths = items.iter().map(|(_, name)| text_width(name, font));
        let widest = widths.fold(USUAL_COLUMN * font, f64::max);
        let size = place(items.len()) + point(widest + 2.0, -0.6 * font);
        Self { places: (0..items.len()).map(place).collect(), items, size, ..*self }
    }

    pub fn draw(&self, picture: &mut Picture, palette: &Palette) {
        let size = self.font;
        for ((sample, name), place) in self.items.iter().zip(&self.places) {
            let text = *place + self.corner;
            let at = text - point(0.9 * size, 0.0);
            let chip = |look, heading| Chip {
                at,
                heading,
                text: String::new(),
                look,
                height: 0.85 * size,
            };
            match *sample {
                Swatch::Node(role) => _ = glyphs::nodes(picture, role, &[at], 0.5 * size, palette),
                Swatch::Informed => glyphs::informed(picture, &[at], 0.45 * size),
                Swatch::Message(look) => {
                    Chip { at: at - point(0.1 * size, 0.0), ..chip(look, Some(point(1.0, 0.0))) }
                        .draw(picture, palette, 1.0);
                }
                Swatch::Dead => chip(Look::Election, None).draw(picture, palette, 1.0),
                Swatch::Copy => glyphs::copy_mark(picture, at, 0.6 * size, palette),
                Swatch::Timer => timers::arc(picture, at, 0.45 * size, 0.7, palette),
                Swatch::Axis(axis) => {
                    let arm = point(0.6 * size, 0.0);
                    picture.stroke(
                        vec![Shape::Line(at - arm, at + arm)],
                        Pen::solid(axis_colour(axis, palette), 2.5),
                    );
                }
                Swatch::Wrap => {
                    let arm = point(0.65 * size, 0.0);
                    picture.stroke(
                        vec![Shape::Line(at - arm, at + arm)],
                        Pen::dashed(palette.line, 1.2),
                    );
                }
                Swatch::Carried => {
                    picture.text("[7]", at, TextStyle::bold(0.85 * size, palette.blue))
                }
                Swatch::Link(mark) => {
                    let mut marked = Marked::default();
                    let arm = point(0.65 * size, 0.0);
                    marked.add(mark, Track::Straight(at - arm, at + arm));
                    marked.draw(picture, palette, 0.8 * size, 0.0);
                }
                Swatch::None => {}
            }
            picture.text(name, text, TextStyle::plain(size, palette.muted).left());
        }
    }
}
