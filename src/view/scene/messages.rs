//! Messages on their links: moving, lost, discarded or on a detour.

use super::glyphs::{self, Chip, LEGIBLE};
use super::legend::axis_colour;
use super::timers;
use crate::drivers::playback::Cursor;
use crate::engine::network::ports::TwoWayRing;
use crate::engine::{Cause, Flight, Kind, Look, Tag, Topology, rank_of};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Point, Shape, point};
use crate::view::layout::{Layout, Plan, Track};
use rustc_hash::FxHashMap;

/// A chip is a message drawn with its tag. Where there are more messages than this, they are dots.
const MOST_CHIPS: usize = 400;
const MOST_CHIPS_AMONG_TINY_NODES: usize = 16;
const MOST_HIGHLIGHTED: usize = 100;
pub const LOOKS: [Look; 4] = [Look::Reply, Look::Election, Look::Leader, Look::Detour];

pub struct Messages<'a> {
    layout: &'a Layout,
    cursor: &'a Cursor,
    palette: &'a Palette,
    kinds: &'a [Kind],
    clock: f64,
    /// Part of a tick is done, so messages are kept away from the nodes.
    mid_tick: bool,
    /// The height of a chip.
    pub height: f64,
}

impl<'a> Messages<'a> {
    pub fn new(layout: &'a Layout, cursor: &'a Cursor, clock: f64, palette: &'a Palette) -> Self {
        let mid_tick = cursor.position.events > 0;
        let clock = if mid_tick { cursor.position.ticks as f64 } else { clock };
        let ring = matches!(layout.plan, Plan::Ring { .. });
        let height = match layout.radius {
            ..LEGIBLE if !matches!(layout.plan, Plan::Ring { radius: ..70.0, .. }) => 18.0,
            radius => (radius * if ring { 0.92 } else { 0.86 }).clamp(13.0, 30.0),
        };
        Self { layout, cursor, palette, kinds: cursor.run.setup().kinds(), clock, mid_tick, height }
    }

    fn look(&self, flight: &Flight) -> Look {
        self.kinds[usize::from(flight.kind)].look
    }

    fn track(&self, flight: &Flight) -> Track {
        let clockwise = self.layout.points.len() > 2
            || self.cursor.run.setup().is_one_way()
            || flight.arrival_port != TwoWayRing::clockwise(flight.to);
        self.layout.track(flight.stamp.from, flight.to, clockwise)
    }

    /// How far along a message is, and whether it is lost there.
    fn progress(&self, flight: &Flight) -> (f64, bool) {
        let sent = flight.stamp.sent as f64;
        let journey = (flight.arrival - flight.stamp.sent) as f64;
        let share = ((self.clock - sent) / journey).clamp(0.0, 1.0);
        let share = if self.mid_tick { 0.27 + 0.46 * share } else { share };
        if !flight.stamp.lost {
            return (share, false);
        }
        let cut = self.cursor.run.instance().faults.cut(
            flight.stamp.from,
            flight.to,
            flight.stamp.sent,
            flight.arrival,
        );
        let lost_at = cut.map_or(0.5, |cut| ((cut.from as f64 - 0.5 - sent) / journey).max(0.36));
        (share.min(lost_at), share >= lost_at)
    }

    /// Between ticks a message is half way. Where that is on top of other messages (the diameters
    /// of a complete graph), or between the two ends of a link, it is drawn this much further on.
    fn offset(&self, flight: &Flight, track: &Track) -> f64 {
        let from = flight.stamp.from;
        let to = flight.to;
        match (&self.cursor.run.setup().topology, track) {
            (Topology::Complete(nodes @ 4..), _) if 2 * from.abs_diff(to) == *nodes => 0.12,
            (_, Track::Wrap(..)) => 0.06,
            _ => 0.0,
        }
    }

    /// A slow message would sit on a node for many ticks, and hide its label and its time-out.
    fn clear_of_nodes(&self, share: f64, track: &Track) -> f64 {
        let setup = self.cursor.run.setup();
        let Track::Straight(from, to) = *track else { return share };
        if setup.is_lockstep() || !timers::are_shown(setup) {
            return share;
        }
        let margin = ((self.layout.radius + 0.4 * self.height) / (to - from).length()).min(0.35);
        margin + (1.0 - 2.0 * margin) * share
    }

    /// A place beside the link, so that opposite directions pass each other. On a ring, clockwise
    /// messages are outside.
    fn beside(&self, track: &Track, share: f64, further: f64) -> Point {
        let aside = match track {
            Track::Arc { .. } => -(self.layout.radius + 0.62 * self.height + further),
            _ => 0.56 * self.height + further,
        };
        track.at(share) + track.tangent(share).right() * aside
    }

    /// Shows which link each message is on, where links cross, are in two parts or are not drawn.
    pub fn highlight_links(&self, picture: &mut Picture, flights: &[Flight]) {
        let busy = flights.iter().filter(|flight| !flight.stamp.lost);
        for flight in
            busy.take(if flights.len() <= MOST_HIGHLIGHTED { MOST_HIGHLIGHTED } else { 0 })
        {
            let from = flight.stamp.from;
            let to = flight.to;
            let Some(axis) = self.layout.axis(from, to) else {
                if self.layout.wraps(from, to) || !self.layout.draws(from, to) {
                    let pen = Pen::solid(self.palette.blue, (self.layout.radius / 10.0).max(1.2));
                    picture.stroke(vec![self.track(flight).shape()], pen);
                }
                continue;
            };
            let colour = axis_colour(axis, self.palette);
            let width = self.layout.radius / 6.0;
            let pen = Pen::solid(colour, width.max(1.5));
            picture.stroke(vec![self.track(flight).shape()], pen);
        }
    }

    /// Highlights the links that detours are on, or have just used.
    pub fn detours(&self, picture: &mut Picture, flights: &[Flight]) {
        let shown_for = 4.0 * f64::from(self.cursor.run.setup().delay.max);
        let recent = self
            .cursor
            .recent()
            .iter()
            .rev()
            .take_while(|e| e.tick as f64 > self.clock - shown_for);
        let arrived = recent.filter_map(|event| match &event.cause {
            Cause::Message(flight) => Some(flight),
            _ => None,
        });
        let detours = arrived.chain(flights).filter(|flight| self.look(flight) == Look::Detour);
        let pen = Pen::solid(
            self.palette.tint(self.palette.purple, 0.6),
            (0.3 * self.layout.radius).max(3.0),
        );
        picture.stroke(
            detours.take(MOST_CHIPS).map(|flight| self.track(flight).shape()).collect(),
            pen,
        );
    }

    /// Draws the messages, and returns where those with a chip are.
    pub fn draw(&self, picture: &mut Picture, flights: &[Flight]) -> Vec<(Point, u64)> {
        let most =
            if self.layout.radius >= LEGIBLE { MOST_CHIPS } else { MOST_CHIPS_AMONG_TINY_NODES };
        if flights.len() > most {
            self.dots(picture, flights);
            return Vec::new();
        }
        self.discards(picture, most);
        let mut side_by_side: FxHashMap<u64, u64> = FxHashMap::default();
        let mut draw = |flight: &Flight| {
            let track = self.track(flight);
            let (share, dead) = self.progress(flight);
            let link = u64::from(flight.to) << 40 | u64::from(flight.arrival_port) << 16;
            let others = side_by_side
                .entry(link | (flight.stamp.sent % 256) << 8 | (flight.arrival % 256))
                .or_default();
            let share = share + 4.0 * share * (1.0 - share) * self.offset(flight, &track);
            let share = self.clear_of_nodes(share, &track);
            let at = self.beside(&track, share, *others as f64 * 0.95 * self.height);
            *others += 1;
            self.chip(flight, at, (!dead).then(|| track.tangent(share))).draw(
                picture,
                self.palette,
                1.0,
            );
            if flight.stamp.is_copy {
                glyphs::copy_mark(picture, at, 0.8 * self.height, self.palette);
            }
            (at, flight.stamp.number)
        };
        flights.iter().map(&mut draw).collect()
    }

    fn chip(&self, flight: &Flight, at: Point, heading: Option<Point>) -> Chip {
        let text = flight.tag.text(self.cursor.run.setup());
        Chip { at, heading, text, look: self.look(flight), height: self.height }
    }

    /// Messages discarded in the last tick move away, crossed out.
    fn discards(&self, picture: &mut Picture, most: usize) {
        let recent =
            self.cursor.recent().iter().rev().take_while(|e| e.tick as f64 > self.clock - 1.0);
        let discarded = recent.filter(|event| event.rules.iter().any(|rule| rule.drops));
        for event in discarded.take(most) {
            let Cause::Message(flight) = &event.cause else { continue };
            let age = if self.mid_tick { 0.5 } else { (self.clock - event.tick as f64).max(0.0) };
            let track = self.track(flight);
            let at = match track {
                Track::Arc { .. } => self.beside(&track, 1.0, 0.6 * self.height * age),
                _ => {
                    self.beside(&track, 1.0, 0.0)
                        - track.tangent(1.0) * (self.layout.radius + 0.5 * self.height)
                }
            };
            let height = self.height * if let Track::Arc { .. } = track { 1.0 } else { 0.72 };
            Chip { height, ..self.chip(flight, at, None) }.draw(
                picture,
                self.palette,
                (2.0 - 2.0 * age).min(1.0),
            );
        }
    }

    /// One dot for each small cell that holds a message, which bounds the painting.
    fn dots(&self, picture: &mut Picture, flights: &[Flight]) {
        const GRID: usize = 512;
        let cell = if flights.len() > 3000 { 7.0 } else { 2.0 };
        let mut taken = vec![0u8; GRID * GRID];
        let mut by_look = vec![Vec::new(); LOOKS.len() + 1];
        let half =
            (0.3 * self.layout.radius).clamp(if flights.len() > 300 { 1.5 } else { 2.4 }, 4.0);
        let nodes = self.layout.points.len() as f64;
        for flight in flights {
            let mut track = self.track(flight);
            let (share, dead) = self.progress(flight);
            if let Track::Arc { radius, sweep, .. } = &mut track {
                // The better its label, the further out a message is drawn.
                let rank = if let Tag::Label(label) = flight.tag {
                    f64::from(rank_of(label)) / nodes
                } else {
                    0.0
                };
                *radius += sweep.signum() * (self.layout.radius + 4.0 + 22.0 * rank);
            }
            let at = track.at(share);
            let look = LOOKS
                .iter()
                .position(|&look| look == self.look(flight) && !dead)
                .unwrap_or(LOOKS.len());
            let spot =
                &mut taken[(at.y / cell) as usize % GRID * GRID + (at.x / cell) as usize % GRID];
            if *spot >> look & 1 == 0 {
                *spot |= 1 << look;
                by_look[look].push(Shape::Box(
                    at,
                    point(half, half),
                    if half > 2.0 { half } else { 0.0 },
                ));
            }
        }
        let colours = LOOKS
            .map(|look| glyphs::colour(look, self.palette))
            .into_iter()
            .chain([self.palette.red]);
        for (shapes, colour) in by_look.into_iter().zip(colours) {
            picture.fill(shapes, colour);
        }
    }
}
