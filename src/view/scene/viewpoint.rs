//! A run as one node sees it: its own state, the near ends of its links, and what it has received
//! and sent. Nothing else is drawn or told.

use super::glyphs::{self, Chip};
use crate::drivers::playback::Playback;
use crate::engine::network::ports::TwoWayRing;
use crate::engine::{Cause, Event, Flight, NodeId, Setup, Tag, Topology};
use crate::text::{capitalised, counted};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Point, Shape, TextStyle, point};
use crate::view::narration::{self, Standing, StoryLine};
use std::ops::Range;

/// With more links than this, their far ends have no room for a question mark.
const MOST_MARKED_LINKS: usize = 8;
const MOST_DRAWN_LINKS: usize = 64;

/// One node's part of a run, at the playback's cursor.
pub struct Viewpoint<'a> {
    playback: &'a Playback,
    flights: &'a [Flight],
    node: NodeId,
}

/// Where the node is drawn in a picture of this size, and its radius.
pub fn disc(size: Point) -> (Point, f64) {
    let above = size.y - history_height(size);
    (point(size.x / 2.0, above / 2.0), (size.x.min(1.6 * above) / 11.0).clamp(12.0, 44.0))
}

fn history_height(size: Point) -> f64 {
    (0.34 * size.y).min(104.0)
}

impl<'a> Viewpoint<'a> {
    pub fn new(playback: &'a Playback, flights: &'a [Flight], node: NodeId) -> Self {
        Self { playback, flights, node }
    }

    fn setup(&self) -> &Setup {
        self.playback.scenario.setup()
    }

    /// Its latest events, oldest first. A node is not told of a lost message or a cut link.
    pub fn events(&self) -> Vec<&'a Event> {
        let is_noticed = |event: &&Event| match event.cause {
            Cause::Message(flight) => !flight.stamp.lost,
            Cause::Wake | Cause::Election | Cause::Timeout | Cause::Crash | Cause::Recovery => true,
            _ => false,
        };
        let recent = self.playback.cursor.recent().iter();
        recent.filter(|event| event.node == self.node).filter(is_noticed).collect()
    }

    /// Each message that it sent in an event has since arrived, or is still in flight.
    fn sent(&self, event: &'a Event) -> impl Iterator<Item = &'a Flight> {
        let latest = self.playback.cursor.recent();
        let since = &latest[latest.partition_point(|other| other.tick < event.tick)..];
        let arrived = since.iter().filter_map(|other| match &other.cause {
            Cause::Message(flight) => Some(flight),
            _ => None,
        });
        let is_own =
            |flight: &&Flight| event.sent.contains(&flight.stamp.number) && !flight.stamp.is_copy;
        arrived.chain(self.flights).filter(is_own).take(event.sent.clone().count())
    }

    fn first_sent(&self, event: &'a Event) -> Option<&'a Flight> {
        self.sent(event).find(|flight| flight.stamp.number == event.sent.start)
    }

    /// In a long run, the cursor no longer has the first events.
    fn has_forgotten(&self) -> bool {
        self.playback.cursor.events > self.playback.cursor.recent().len() as u64
    }

    /// Some of its events, in words.
    pub fn story(&self, wanted: Range<usize>) -> Vec<StoryLine> {
        let line = |(at, event): (usize, &'a Event)| {
            let gap = if at == 0 && self.has_forgotten() {
                "(Earlier events are left out.) "
            } else {
                ""
            };
            StoryLine::saying(
                gap.to_string() + &self.sentence(event),
                event,
                &*self.playback.cursor.run,
            )
        };
        self.events()
            .into_iter()
            .enumerate()
            .take(wanted.end)
            .skip(wanted.start)
            .map(line)
            .collect()
    }

    /// `P5 receives 8, and sends 8.` It does not say who is at the other end.
    fn sentence(&self, event: &'a Event) -> String {
        let setup = self.setup();
        let run = &*self.playback.cursor.run;
        let content = |flight: &Flight| {
            let kind = &setup.kinds()[usize::from(flight.kind)];
            let tag = narration::tag_besides_kind(flight, setup);
            if tag.is_empty() {
                format!("a message ({})", kind.name)
            } else if kind.is_named() {
                format!("{tag} ({})", kind.name)
            } else {
                tag
            }
        };
        let cause = match &event.cause {
            Cause::Message(flight) => format!("receives {}", content(flight)),
            cause => verb(cause).into(),
        };
        let response = match (event.sent.end - event.sent.start, self.first_sent(event)) {
            (0, _) => "nothing".into(),
            (1, Some(flight)) => content(flight),
            (count, _) => counted(count, "message"),
        };
        format!("{} {cause}, and sends {response}.", capitalised(&narration::name(self.node, run)))
    }

    pub fn draw(&self, size: Point, clock: f64, palette: &Palette) -> Picture {
        let mut picture = Picture::default();
        let run = &*self.playback.cursor.run;
        let setup = self.setup();
        let (centre, radius) = disc(size);
        self.links(&mut picture, size, palette);
        self.messages(&mut picture, size, clock, palette);

        let standing = Standing::of(self.node, run, self.playback.cursor.last_tick());
        let ink = glyphs::nodes(&mut picture, standing, &[centre], radius, palette);
        let shown = if setup.spec().anonymous {
            run.status(self.node).carries
        } else {
            Tag::Label(run.instance().label(self.node))
        };
        let (text, text_size) = glyphs::fitted(shown.text(setup), radius, 1.75 * radius);
        picture.text(text, centre, TextStyle::bold(text_size, ink));
        let below = centre + point(0.0, 1.3 * radius + 11.0);
        picture.text(standing.name(setup), below, TextStyle::plain(14.0, palette.muted));
        self.history(&mut picture, size, palette);
        picture
    }

    /// The far end of a link, which is counted from the left.
    fn end(&self, link: usize, size: Point) -> Point {
        let (centre, radius) = disc(size);
        let heading = Point::heading(0.75 + link as f64 / self.link_count() as f64);
        let reach = point((centre.x - radius).min(6.5 * radius), centre.y - 0.6 * radius);
        centre + point(heading.x * reach.x, heading.y * reach.y)
    }

    fn link_count(&self) -> usize {
        match &self.setup().topology {
            Topology::Ring(_) => 2,
            topology => (topology.degree(self.node) as usize).min(MOST_DRAWN_LINKS),
        }
    }

    /// The link that a message arrives on, or leaves by. On a ring, clockwise is to the right.
    fn link_of(&self, flight: &Flight, arriving: bool) -> usize {
        let setup = self.setup();
        let from = flight.stamp.from;
        let far = if arriving { from } else { flight.to };
        let Topology::Ring(nodes) = setup.topology else {
            let link = setup.topology.neighbours(self.node).position(|other| other == far);
            return link.unwrap_or(0) % MOST_DRAWN_LINKS;
        };
        let clockwise = match nodes {
            3.. => (from + 1) % nodes == flight.to,
            _ => setup.is_one_way() || flight.arrival_port != TwoWayRing::clockwise(flight.to),
        };
        usize::from(clockwise != arriving)
    }

    /// Each link fades out on its way to an unknown neighbour.
    fn links(&self, picture: &mut Picture, size: Point, palette: &Palette) {
        let (centre, radius) = disc(size);
        let count = self.link_count();
        for link in 0..count {
            let end = self.end(link, size);
            let middle = centre.towards(end, 0.6);
            picture.stroke(vec![Shape::Line(centre, middle)], Pen::solid(palette.line, 2.0));
            let faint = Pen::dashed(palette.tint(palette.line, 0.6), 2.0);
            picture.stroke(vec![Shape::Line(middle, end)], faint);
            if count <= MOST_MARKED_LINKS {
                let unknown = radius * if count > 2 { 0.5 } else { 0.8 };
                let fog = palette.tint(palette.line, 0.14);
                picture.fill(vec![Shape::Circle(end, unknown)], fog);
                picture.text("?", end, TextStyle::bold(1.1 * unknown, palette.muted));
            }
            if self.setup().is_one_way() {
                let tip = centre.towards(end, 0.45) + point(6.0, 0.0);
                picture.fill(vec![glyphs::arrowhead(tip, point(1.0, 0.0), 12.0)], palette.line);
            }
        }
    }

    fn chip(&self, flight: &Flight, at: Point, heading: Point, height: f64) -> Chip {
        let look = self.setup().kinds()[usize::from(flight.kind)].look;
        Chip { at, heading: Some(heading), text: flight.tag.text(self.setup()), look, height }
    }

    /// A message shows only as it arrives, or for a tick after it has left, whatever its fate.
    fn messages(&self, picture: &mut Picture, size: Point, clock: f64, palette: &Palette) {
        let (centre, radius) = disc(size);
        let position = self.playback.cursor.position;
        let clock = if position.events > 0 { position.ticks as f64 + 0.5 } else { clock };
        let height = (0.75 * radius).clamp(16.0, 30.0);
        let mut draw = |flight: &Flight, arriving: bool, share: f64| {
            let end = self.end(self.link_of(flight, arriving), size);
            let outward = (end - centre).unit();
            let heading = if arriving { outward * -1.0 } else { outward };
            let near = centre + outward * (radius + 0.9 * height);
            let at = near.towards(end, share) - heading.right() * (0.8 * height);
            let strength = (3.0 * (1.0 - share)).min(1.0);
            self.chip(flight, at, heading, height).draw(picture, palette, strength);
        };
        for flight in self.flights.iter().filter(|flight| !flight.stamp.lost) {
            let share = 2.0 * (flight.arrival as f64 - clock);
            if flight.to == self.node && position.events == 0 && (0.0..1.0).contains(&share) {
                draw(flight, true, share);
            }
        }
        for event in self.events().into_iter().rev().take(MOST_DRAWN_LINKS) {
            let share = (clock - event.tick as f64).max(0.0);
            if share >= 1.0 {
                break;
            }
            if let (Cause::Message(flight), true) =
                (&event.cause, event.sent.is_empty() && share <= 0.5)
            {
                draw(flight, true, 0.0);
            }
            for sent in self.sent(event).take(MOST_DRAWN_LINKS) {
                draw(sent, false, share);
            }
        }
    }

    /// A column for each of its latest events: what came in, over what went out.
    fn history(&self, picture: &mut Picture, size: Point, palette: &Palette) {
        const HEADING: f64 = 78.0;
        let tall = history_height(size);
        let events = self.events();
        let wide = (size.x - 8.0).min(600.0);
        let top = size.y - tall;
        let left = (size.x - wide) / 2.0;
        let height = (0.26 * tall).max(14.0);
        let [received, sent] = [0.29, 0.71].map(|share| top + share * tall);
        let middle = point(size.x / 2.0, top + tall / 2.0);
        let frame = Shape::Box(middle, point(wide / 2.0, tall / 2.0 - 3.0), 8.0);
        picture.stroke(vec![frame], Pen::solid(palette.tint(palette.line, 0.4), 1.0));
        let muted = TextStyle::plain(13.0, palette.muted);
        picture.text("received", point(left + 10.0, received), muted.left());
        picture.text("sent", point(left + 10.0, sent), muted.left());

        let pitch = if wide < 450.0 { 50.0 } else { 62.0 };
        let hidden = events.len().saturating_sub(((wide - HEADING) / pitch) as usize);
        for (column, &event) in events[hidden..].iter().enumerate() {
            let x = left + HEADING + (column as f64 + 0.5) * pitch;
            let mut cell = |y: f64, flight: Option<&Flight>, text: &str| match flight {
                Some(flight) => self
                    .chip(flight, point(x, y), point(1.0, 0.0), height)
                    .draw(picture, palette, 1.0),
                None => picture.text(text, point(x, y), muted),
            };
            if column == 0 && (hidden > 0 || self.has_forgotten() && events.len() > 1) {
                for y in [received, sent] {
                    cell(y, None, "…");
                }
                continue;
            }
            match &event.cause {
                Cause::Message(flight) => cell(received, Some(flight), ""),
                Cause::Timeout => cell(received, None, "timer"),
                Cause::Election => cell(received, None, "starts"),
                cause => cell(received, None, verb(cause)),
            }
            match event.sent.end - event.sent.start {
                0 => cell(sent, None, "–"),
                1 => cell(sent, self.first_sent(event), ""),
                count => cell(sent, None, &format!("× {count}")),
            }
        }
    }
}

fn verb(cause: &Cause) -> &'static str {
    match cause {
        Cause::Timeout => "times out",
        Cause::Election => "starts an election",
        Cause::Crash => "crashes",
        Cause::Recovery => "recovers",
        _ => "wakes",
    }
}
