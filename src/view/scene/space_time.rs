//! The space-time diagram: a line for each node, time running right, and a stroke for each message.

use super::glyphs;
use super::places;
use crate::drivers::playback::Playback;
use crate::engine::{Flight, Look, NodeId, Tag, Tick, Topology};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Point, Shape, TextStyle, point, text_width};

const MAX_NODES: u32 = 256;
const MOST_MESSAGES: usize = 2500;
/// The length of a window, as a multiple of the largest delay.
const WINDOW: Tick = 24;

/// One window of the run, kept while the clock stays inside it.
pub struct Diagram {
    first: Tick,
    last: Tick,
    flights: Vec<Flight>,
    /// How much of the run was known when it was made.
    horizon: u64,
}

/// Where time and the nodes lie on the page.
struct Frame {
    left: f64,
    top: f64,
    per_tick: f64,
    per_node: f64,
    first: f64,
}

impl Frame {
    fn at(&self, clock: f64, row: f64) -> Point {
        point(
            self.left + (clock - self.first) * self.per_tick,
            self.top + (row + 0.5) * self.per_node,
        )
    }
}

impl Diagram {
    pub fn around(playback: &Playback, clock: f64) -> Self {
        let setup = playback.scenario.setup();
        let horizon = playback.horizon().ticks;
        let tick = clock.max(0.0) as Tick;
        let end = horizon.max(2) - 1;
        let window = WINDOW * Tick::from(setup.delay.max);
        let window = if end <= 2 * window { end } else { window };
        let mut first = tick.min(end - 1) / window * window;
        if setup.nodes() > MAX_NODES {
            return Self { first: 0, last: end, flights: Vec::new(), horizon };
        }
        let (mut flights, mut last) =
            playback.flights(first, end.min(first + window), MOST_MESSAGES);
        if last <= tick && last < end.min(first + window) {
            first = tick.min(end - 1);
            (flights, last) = playback.flights(first, end.min(first + window), MOST_MESSAGES);
        }
        Self { first, last, flights, horizon }
    }

    pub fn covers(&self, playback: &Playback, clock: f64) -> bool {
        let at_end = self.last + 1 >= self.horizon;
        let grown = at_end && self.horizon != playback.horizon().ticks;
        !grown && clock.max(0.0) >= self.first as f64 && (at_end || clock < self.last as f64)
    }

    fn frame(&self, playback: &Playback, size: Point) -> Frame {
        let setup = playback.scenario.setup();
        let place = places::text(setup, setup.nodes() - 1).unwrap_or_default();
        let left = 36.0 + text_width(&place, 9.5);
        let top = 6.0;
        Frame {
            left,
            top,
            per_tick: (size.x - left - 22.0) / (self.last - self.first).max(1) as f64,
            per_node: (size.y - top - 24.0) / playback.scenario.setup().n(),
            first: self.first as f64,
        }
    }

    /// The tick nearest to `x`.
    pub fn tick_at(&self, playback: &Playback, size: Point, x: f64) -> Tick {
        let frame = self.frame(playback, size);
        (self.first + ((x - frame.left) / frame.per_tick).round() as Tick).min(self.last)
    }

    pub fn draw(&self, playback: &Playback, clock: f64, size: Point, palette: &Palette) -> Picture {
        let mut picture = Picture::default();
        let frame = self.frame(playback, size);
        let setup = playback.scenario.setup();
        let small = TextStyle::plain(11.5, palette.muted);
        if setup.nodes() > MAX_NODES {
            picture.text(
                "The diagram is drawn for up to 256 nodes.",
                size * 0.5,
                TextStyle { size: 13.0, ..small },
            );
            return picture;
        }
        let first = self.first as f64;
        let last = self.last as f64;
        let rows = (0..setup.nodes()).step_by((13.0 / frame.per_node).ceil() as usize);
        let line =
            |node: NodeId| Shape::Line(frame.at(first, node.into()), frame.at(last, node.into()));
        picture.stroke(
            rows.clone().map(line).collect(),
            Pen::solid(palette.tint(palette.line, 0.4), 1.0),
        );
        for node in rows {
            let y = frame.at(first, node.into()).y;
            if let Some(place) = places::text(setup, node) {
                picture.text(place, point(2.0, y), TextStyle { size: 9.5, ..small.left() });
            }
            if !setup.spec().anonymous {
                let label = Tag::Label(playback.cursor.run.instance().label(node)).text(setup);
                let (label, size) = glyphs::fitted(label, 12.0, 26.0);
                picture.text(
                    label,
                    point(frame.left - 18.0, y),
                    TextStyle::bold(size, palette.ink),
                );
            }
        }
        let every =
            ((text_width(&self.last.to_string(), small.size) + 14.0) / frame.per_tick).ceil();
        picture.text("tick", point(2.0, size.y - 10.0), small.left());
        for tick in (self.first..=self.last).step_by(every as usize) {
            picture.text(
                tick.to_string(),
                point(frame.at(tick as f64, 0.0).x, size.y - 10.0),
                small,
            );
        }
        self.messages(&mut picture, playback, &frame, clock, palette);
        let now = frame.at(clock.clamp(first, last), 0.0).x;
        picture.stroke(
            vec![Shape::Line(point(now, 0.0), point(now, size.y - 20.0))],
            Pen::solid(palette.ink, 1.2),
        );
        picture
    }

    fn messages(
        &self,
        picture: &mut Picture,
        playback: &Playback,
        frame: &Frame,
        clock: f64,
        palette: &Palette,
    ) {
        let setup = playback.scenario.setup();
        let looks = super::messages::LOOKS;
        let kinds = setup.kinds();
        let n = setup.n();
        let first = self.first as f64;
        let last = self.last as f64;
        let mut past = vec![Vec::new(); looks.len()];
        let mut future = Vec::new();
        let mut crosses = Vec::new();
        let mut tags = Vec::new();
        // One tick alone can hold far too many messages to paint.
        let stride = self.flights.len().div_ceil(2 * MOST_MESSAGES).max(1);
        for flight in self.flights.iter().step_by(stride) {
            let sent = flight.stamp.sent as f64;
            let arrival = flight.arrival as f64;
            let from = f64::from(flight.stamp.from);
            let to = f64::from(flight.to);
            // A ring's closing link leaves by one edge, and comes in at the other.
            let wraps = matches!(setup.topology, Topology::Ring(3..)) && (from - to).abs() > 1.0;
            let shift = if wraps { n * (from - to).signum() } else { 0.0 };
            let row = |time: f64| from + (to + shift - from) * (time - sent) / (arrival - sent);
            let half = (sent + arrival) / 2.0;
            let look = looks
                .iter()
                .position(|&look| look == kinds[usize::from(flight.kind)].look)
                .unwrap_or(0);
            let pieces = [(sent, half, 0.0), (half, arrival, shift)];
            for (start, end, shift) in
                pieces.into_iter().take(if flight.stamp.lost { 1 } else { 2 })
            {
                let start = start.max(first);
                let end = end.min(last);
                let piece = |a: f64, b: f64| {
                    (a < b).then(|| {
                        Shape::Line(frame.at(a, row(a) - shift), frame.at(b, row(b) - shift))
                    })
                };
                past[look].extend(piece(start, end.min(clock)));
                future.extend(piece(start.max(clock), end));
            }
            // Messages that overtake each other tend to cross half way.
            let marked = if flight.stamp.lost { half } else { sent + 0.3 * (arrival - sent) };
            if (first..=last.min(clock)).contains(&marked) {
                let at = frame.at(marked, row(marked));
                if flight.stamp.lost {
                    crosses.extend(glyphs::cross(at, 4.0))
                } else {
                    tags.push((flight.tag, at))
                }
            }
        }
        picture.stroke(future, Pen::solid(palette.tint(palette.line, 0.45), 1.0));
        for (look, lines) in looks.into_iter().zip(past) {
            let pen = Pen::solid(
                glyphs::colour(look, palette),
                if self.flights.len() > 600 { 1.0 } else { 1.7 },
            );
            picture.stroke(lines, Pen { dashed: look == Look::Reply, ..pen });
        }
        picture.stroke(crosses, Pen::solid(palette.red, 2.0));
        if stride > 1 {
            let text = format!("1 message in {stride} is drawn.");
            let at = point(frame.left, 16.0);
            let half = point(text_width(&text, 6.0) + 4.0, 9.0);
            picture.fill(vec![Shape::Box(at + point(half.x, 0.0), half, 3.0)], palette.paper);
            picture.text(text, at + point(4.0, 0.0), TextStyle::plain(12.0, palette.ink).left());
        }
        if self.flights.len() <= 70 && frame.per_node >= 15.0 && frame.per_tick >= 26.0 {
            let halos = tags.iter().map(|&(tag, at)| {
                Shape::Box(at, point(text_width(&tag.text(setup), 5.5) + 2.0, 6.5), 3.0)
            });
            picture.fill(halos.collect(), palette.paper);
            for (tag, at) in tags {
                picture.text(tag.text(setup), at, TextStyle::bold(11.0, palette.ink));
            }
        }
    }
}
