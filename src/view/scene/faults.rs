//! What is wrong with the links: cuts, one-way cuts, partitions and slow links.

use super::glyphs;
use crate::drivers::playback::Playback;
use crate::engine::{NodeId, Target};
use crate::text::counted;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Shape, TextStyle, point, text_width};
use crate::view::layout::{Layout, Track};

/// More cut links than this are plain red lines. Dashes are slow to paint, and would not show.
const MOST_CUTS_MARKED: usize = 300;
/// In a larger network, the sides of a partition are not coloured and slow links not labelled.
const MOST_NODES_COLOURED: usize = 64;

pub struct LinkFaults<'a> {
    pub layout: &'a Layout,
    pub palette: &'a Palette,
    pub playback: &'a Playback,
}

impl LinkFaults<'_> {
    pub fn draw(&self, picture: &mut Picture) {
        let sides = if self.is_small() { self.playback.sides() } else { Vec::new() };
        let side_of = |node| sides.iter().position(|side| side.contains(&node));
        let mut between = Vec::new();
        let mut within = Vec::new();
        let cuts = self.playback.cuts();
        for &cut in &cuts {
            if let Target::Link(a, b) = cut {
                if side_of(a) == side_of(b) {
                    within.push(self.layout.track(a, b, true));
                } else if self.layout.draws(a, b) {
                    between.push(self.layout.track(a, b, true));
                }
            }
        }
        // A few cuts are marked one by one. The many of a partition would hide the messages.
        if between.len() <= 2 {
            within.append(&mut between);
        }
        self.dashes(picture, &between, 0.65);
        self.colour_sides(picture, &sides);
        self.slow_links(picture);
        self.cuts(picture, &within);
        for &cut in cuts.iter().take(MOST_CUTS_MARKED) {
            if let Target::OneWay(from, to) = cut {
                self.one_way(picture, &self.layout.track(from, to, true));
            }
        }
    }

    fn is_small(&self) -> bool {
        self.layout.points.len() <= MOST_NODES_COLOURED
    }

    fn width(&self) -> f64 {
        (self.layout.radius / 9.0).clamp(1.2, 2.6)
    }

    fn colour_sides(&self, picture: &mut Picture, sides: &[Vec<NodeId>]) {
        let layout = self.layout;
        let palette = self.palette;
        let topology = &self.playback.scenario.setup().topology;
        let colours = [palette.teal, palette.purple, palette.green, palette.orange];
        for (side, colour) in sides.iter().zip(colours.into_iter().cycle()) {
            let inside = topology
                .edges()
                .filter(|(a, b)| side.contains(a) && side.contains(b) && layout.draws(*a, *b));
            let links: Vec<_> = inside.map(|(a, b)| layout.track(a, b, true).shape()).collect();
            let pale = palette.tint(colour, 0.2);
            picture.stroke(links.clone(), Pen::solid(pale, 0.6 * layout.radius));
            let halo = |&node: &NodeId| Shape::Circle(layout.at(node), 1.55 * layout.radius);
            picture.fill(side.iter().map(halo).collect(), pale);
            picture.stroke(links, Pen::solid(palette.tint(colour, 0.8), 0.7 * self.width()));
        }
    }

    fn slow_links(&self, picture: &mut Picture) {
        let palette = self.palette;
        for &((a, b), ticks) in self.playback.scenario.setup().slow.iter().take(MOST_CUTS_MARKED) {
            let track = self.layout.track(a, b, true);
            picture.stroke(vec![track.shape()], Pen::solid(palette.teal, 2.0 * self.width()));
            if self.is_small() {
                let text = counted(ticks.into(), "tick");
                let at = track.at(0.3);
                let half = point(text_width(&text, 12.0) / 2.0 + 3.0, 9.0);
                let pen = Pen::solid(palette.teal, 1.0);
                picture.draw(vec![Shape::Box(at, half, 4.0)], Some(palette.paper), Some(pen));
                picture.text(text, at, TextStyle::bold(12.0, palette.teal));
            }
        }
    }

    fn dashes(&self, picture: &mut Picture, tracks: &[Track], strength: f64) {
        let shapes = tracks.iter().map(Track::shape);
        let palette = self.palette;
        if tracks.len() > MOST_CUTS_MARKED {
            let pen = Pen::solid(palette.tint(palette.red, 0.5), 0.5);
            return picture.stroke(shapes.collect(), pen);
        }
        picture.stroke(shapes.clone().collect(), Pen::solid(palette.paper, self.width() + 2.0));
        let pen = Pen::dashed(palette.tint(palette.red, strength), strength * self.width());
        picture.stroke(shapes.collect(), pen);
    }

    fn cuts(&self, picture: &mut Picture, tracks: &[Track]) {
        self.dashes(picture, tracks, 1.0);
        if tracks.len() <= MOST_CUTS_MARKED {
            let arm = (0.34 * self.layout.radius).max(3.5);
            let crosses =
                tracks.iter().flat_map(Track::middles).flat_map(|at| glyphs::cross(at, arm));
            picture.stroke(crosses.collect(), Pen::solid(self.palette.red, 1.4 * self.width()));
        }
    }

    /// An arrow that runs into a bar, beside the link, where messages in that direction travel.
    fn one_way(&self, picture: &mut Picture, track: &Track) {
        let red = self.palette.red;
        let size = (0.36 * self.layout.radius).max(5.0);
        let beside = |share| track.at(share) + track.tangent(share).right() * (0.9 * size);
        let shaft = (0..=8).map(|step| beside(0.45 * f64::from(step) / 8.0));
        picture.stroke(vec![Shape::Path(shaft.collect())], Pen::dashed(red, self.width()));
        let heading = track.tangent(0.45);
        let tip = beside(0.45) + heading * size;
        let arm = heading.right() * (0.8 * size);
        picture.fill(vec![glyphs::arrowhead(tip, heading, size)], red);
        picture
            .stroke(vec![Shape::Line(tip - arm, tip + arm)], Pen::solid(red, 1.4 * self.width()));
    }
}
