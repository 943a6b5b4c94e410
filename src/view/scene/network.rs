//! The picture of a run at one moment: a backdrop that changes only with the layout, and a
//! foreground for each frame.

use super::faults::LinkFaults;
use super::glyphs::{self, LEGIBLE};
use super::inspect::Target;
use super::legend::{Legend, axis_colour};
use super::links;
use super::messages::Messages;
use super::viewpoint::{self, Viewpoint};
use super::{places, terms, timers};
use crate::Scenario;
use crate::drivers::playback::{Cursor, Playback};
use crate::engine::{Belief, Flight, NodeId, Topology, rank_of};
use crate::text::grouped;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Point, Shape, TextStyle, point};
use crate::view::layout::{self, Camera, Layout, Plan};
use crate::view::narration::Standing;

pub struct Stage {
    pub size: Point,
    pub camera: Camera,
    pub palette: &'static Palette,
    pub layout: Layout,
    /// The part of the picture that the legend leaves, from the top left.
    room: Point,
    legend: Option<Legend>,
    /// If set, only what this node can see is drawn.
    pub viewpoint: Option<NodeId>,
    /// Where each message was last drawn.
    chips: Vec<(Point, u64)>,
}

impl Stage {
    pub fn new(
        playback: &Playback,
        size: Point,
        camera: Camera,
        palette: &'static Palette,
    ) -> Self {
        let mut legend = Legend::new([playback], size.x);
        let mut room = point(size.x, (size.y - legend.size.y).max(size.y / 2.0));
        legend.corner = point(0.0, size.y - legend.size.y);
        // In a wide box, the network is larger if its legend stands beside it.
        let aspect = aspect_of(&playback.scenario, camera);
        let column = legend.as_column();
        let left = size.x - column.size.x;
        if column.size.y <= size.y && (left / aspect).min(size.y) > (size.x / aspect).min(room.y) {
            let stays_central =
                layout::is_ring(&playback.scenario) && left - column.size.x >= size.y;
            room = point(if stays_central { size.x } else { left }, size.y);
            legend = column;
            legend.corner = point(left, (size.y - legend.size.y) / 2.0);
        }
        Self { size, legend: Some(legend), ..Self::without_legend(playback, room, camera, palette) }
    }

    /// For one of several runs, which share a legend.
    pub fn without_legend(
        playback: &Playback,
        room: Point,
        camera: Camera,
        palette: &'static Palette,
    ) -> Self {
        let scenario = &playback.scenario;
        let layout = if terms::has_captions(scenario.setup()) && !layout::is_ring(scenario) {
            Layout::new(scenario, room - terms::MARGIN * 2.0, camera)
                .moved(terms::MARGIN)
                .enlarged()
        } else {
            Layout::new(scenario, room, camera)
        };
        let viewpoint = scenario.viewpoint().unwrap_or_default();
        Self {
            size: room,
            room,
            camera,
            palette,
            layout,
            legend: None,
            viewpoint,
            chips: Vec::new(),
        }
    }

    /// The links and the legend.
    pub fn backdrop(&self, playback: &Playback) -> Picture {
        if self.viewpoint.is_some() {
            return Picture::default();
        }
        let setup = playback.scenario.setup();
        let layout = &self.layout;
        let palette = self.palette;
        let mut picture = Picture::default();
        let width = (layout.radius / 11.0).clamp(0.6, 2.2);
        if let Plan::Ring { centre, radius } = layout.plan {
            picture.stroke(vec![Shape::Circle(centre, radius)], Pen::solid(palette.line, width));
        } else {
            // The more links there are, the fainter each must be.
            let strength = (2.6 / libm::log2(setup.topology.links() as f64 / 12.0 + 2.0)).min(1.0);
            let mut groups = vec![[Vec::new(), Vec::new()]; 25];
            for (a, b) in setup.topology.edges() {
                let group = &mut groups[layout.axis(a, b).map_or(0, |axis| axis + 1)];
                group[usize::from(layout.wraps(a, b))].push(layout.track(a, b, true).shape());
            }
            for (group, [direct, wrapping]) in groups.into_iter().enumerate().rev() {
                let colour =
                    group.checked_sub(1).map_or(palette.line, |axis| axis_colour(axis, palette));
                let long = match layout.plan {
                    Plan::Cube => group > 3,
                    Plan::Solid(_) => true,
                    _ => false,
                };
                // Long links cross everything, so they stay faint until a message is on them.
                let colour =
                    palette.tint(colour, if long { 0.7 * strength } else { strength.sqrt() });
                let pen = Pen::solid(colour, width * if long { 0.7 } else { 1.0 });
                picture.stroke(wrapping, Pen { dashed: layout.radius > 4.0, ..pen });
                picture.stroke(direct, pen);
            }
        }
        let goes_round = setup.spec().logical_ring && layout::is_ring(&playback.scenario);
        if (setup.is_one_way() || goes_round) && layout.radius >= LEGIBLE {
            let arrow = |node| {
                let track = layout.track(node, (node + 1) % setup.nodes(), true);
                let heading = track.tangent(0.5);
                let size = 0.38 * layout.radius + 2.0;
                glyphs::arrowhead(track.at(0.5) + heading * (size / 2.0), heading, size)
            };
            picture.fill((0..setup.nodes()).map(arrow).collect(), palette.line);
        }
        if let Plan::Flat(torus, pitch) = layout.plan
            && torus.axes() == 3
            && pitch > 14.0
        {
            let [x, y, depth] = torus.sides;
            let end = (layout.at(0) - layout.at(x)) * layout::WRAP;
            for z in 0..depth {
                let below = layout.at(z * x * y).towards(layout.at(z * x * y + x - 1), 0.5);
                let style = TextStyle::bold(12.0, palette.muted);
                picture.text(format!("z = {z}"), below + end + point(0.0, 7.0), style);
            }
        }
        if let Some(legend) = &self.legend {
            legend.draw(&mut picture, palette);
        }
        picture
    }

    /// Nodes and messages. Tick t happens at `clock` t, and is shown at rest at t + ½.
    pub fn foreground(
        &mut self,
        playback: &Playback,
        flights: &[Flight],
        clock: f64,
        selected: Option<Target>,
    ) -> Picture {
        if let Some(node) = self.viewpoint {
            return Viewpoint::new(playback, flights, node).draw(self.size, clock, self.palette);
        }
        let mut picture = Picture::default();
        // The last picture of an election that has succeeded shows its result, and no traffic.
        let is_settled = playback.is_settled();
        let flights = if is_settled { &[] } else { flights };
        let messages = Messages::new(&self.layout, &playback.cursor, clock, self.palette);
        messages.highlight_links(&mut picture, flights);
        if !playback.scenario.setup().spec().has_terms && !is_settled {
            messages.detours(&mut picture, flights);
        }
        links::marks(&mut picture, &self.layout, &*playback.cursor.run, self.palette);
        links::weights(&mut picture, &self.layout, &*playback.cursor.run, self.palette);
        LinkFaults { layout: &self.layout, palette: self.palette, playback }.draw(&mut picture);
        self.nodes(&mut picture, playback);
        if timers::are_shown(playback.scenario.setup()) && !is_settled {
            timers::draw(&mut picture, &self.layout, &playback.cursor, clock, self.palette);
        }
        self.message_count(&mut picture, &playback.cursor);
        self.chips = messages.draw(&mut picture, flights);

        let ring = match selected {
            Some(Target::Node(node)) => {
                Some((self.layout.at(node), 1.35 * self.layout.radius + 3.0))
            }
            Some(Target::Message(number)) => self
                .chips
                .iter()
                .find(|&&(_, drawn)| drawn == number)
                .map(|&(at, _)| (at, messages.height)),
            _ => None,
        };
        let ring = ring.map(|(at, radius)| Shape::Circle(at, radius));
        picture.stroke(ring.into_iter().collect(), Pen::solid(self.palette.ink, 2.0));
        picture
    }

    fn nodes(&self, picture: &mut Picture, playback: &Playback) {
        let cursor = &playback.cursor;
        let run = &*cursor.run;
        let layout = &self.layout;
        let palette = self.palette;
        let setup = run.setup();
        let radius = layout.radius;
        for (role, nodes) in Standing::groups(playback) {
            self.bars(picture, role, &nodes, cursor);
            let places: Vec<Point> = nodes.iter().map(|&node| layout.at(node)).collect();
            // Among tiny nodes, the leaders and the failed nodes are drawn large enough to read.
            let stands_out =
                matches!(role, Standing::Deposed | Standing::Crashed | Standing::Leader)
                    && nodes.len() <= 8;
            let radius = if stands_out && radius < LEGIBLE { 11.0 } else { radius };
            let ink = glyphs::nodes(picture, role, &places, radius, palette);
            for &node in nodes.iter().filter(|_| radius >= LEGIBLE) {
                let text = places::inside(node, run);
                let (text, size) = glyphs::fitted(text, 0.92 * radius, 1.75 * radius);
                picture.text(text, layout.at(node), TextStyle::bold(size, ink));
            }
        }
        if setup.guarantee().informed {
            let knows = |node: &NodeId| run.status(*node).belief != Belief::Nobody;
            let informed = (0..setup.nodes()).filter(knows).map(|node| layout.at(node));
            if radius >= LEGIBLE {
                let corner = point(0.78, -0.78) * radius;
                glyphs::informed(
                    picture,
                    &informed.map(|at| at + corner).collect::<Vec<_>>(),
                    0.3 * radius + 1.5,
                );
            } else {
                let core = point(0.55, 0.55) * radius.max(1.8);
                picture.fill(
                    informed.map(|at| Shape::Box(at, core, 0.0)).collect(),
                    crate::view::draw::palette::GOLD,
                );
            }
        }
        if terms::has_captions(setup) {
            for node in 0..setup.nodes() {
                terms::caption(picture, (layout, self.room), node, cursor, palette);
            }
        } else if radius >= 9.0 {
            places::draw(picture, layout, playback, palette);
        }
    }

    /// On a ring too large for labels, each node has a bar: the better its label, the longer.
    fn bars(&self, picture: &mut Picture, role: Standing, nodes: &[NodeId], cursor: &Cursor) {
        let layout = &self.layout;
        let setup = cursor.run.setup();
        let Plan::Ring { centre, radius } = layout.plan else { return };
        if layout.radius >= LEGIBLE || setup.spec().anonymous {
            return;
        }
        let bar = |&node: &NodeId| {
            let rank = f64::from(rank_of(cursor.run.instance().label(node))) / setup.n();
            Shape::Line(layout.at(node), layout.at(node).towards(centre, 0.02 + 0.3 * rank))
        };
        let colour = match role {
            Standing::Candidate => self.palette.blue,
            Standing::Leader => self.palette.orange,
            _ => self.palette.tint(self.palette.line, 0.45),
        };
        let width =
            (3.4 * radius / setup.n()).clamp(if nodes.len() < 200 { 1.0 } else { 0.5 }, 5.0);
        // Beyond this many, neighbouring bars share a pixel.
        let bars = nodes.iter().step_by(nodes.len() / 1500 + 1).map(bar);
        picture.stroke(bars.collect(), Pen::solid(colour, width));
    }

    /// The count, in the middle of a ring.
    fn message_count(&self, picture: &mut Picture, cursor: &Cursor) {
        let Plan::Ring { centre, radius } = self.layout.plan else { return };
        if radius < 68.0 {
            return;
        }
        let count = grouped(cursor.run.messages());
        let noun = if cursor.run.messages() == 1 { "message" } else { "messages" };
        let size = (radius / 4.2).min(1.5 * radius / count.len() as f64);
        picture.text(
            count,
            centre - point(0.0, 0.2 * size),
            TextStyle::plain(size, self.palette.ink),
        );
        let small = (0.3 * size).max(10.0);
        picture.text(
            noun,
            centre + point(0.0, 0.3 * size + small),
            TextStyle::plain(small, self.palette.muted),
        );
    }

    /// What lies under a pointer. Messages travel beside their links, so the nearer of the two wins.
    pub fn hit(&self, topology: &Topology, spot: Point, slack: f64) -> Option<Target> {
        if let Some(node) = self.viewpoint {
            let (centre, radius) = viewpoint::disc(self.size);
            return ((spot - centre).length() <= radius + slack).then_some(Target::Node(node));
        }
        let nearest = |found: &mut dyn Iterator<Item = (f64, Target)>, within: f64| {
            found
                .filter(|&(distance, _)| distance <= within)
                .min_by_key(|(distance, _)| distance.to_bits())
        };
        let layout = &self.layout;
        let nodes = (0..topology.nodes())
            .map(|node| ((layout.at(node) - spot).length(), Target::Node(node)));
        let mut chips =
            self.chips.iter().map(|(at, number)| ((*at - spot).length(), Target::Message(*number)));
        let link = |(a, b)| (layout.track(a, b, true).distance_to(spot), Target::Link(a, b));
        let links = topology.edges().filter(|&(a, b)| layout.draws(a, b));
        let mut links = links.take_while(|_| layout.radius >= 3.5).map(link);
        let on_a_link = || {
            let chip = nearest(&mut chips, (0.55 * layout.radius).max(slack).max(10.0));
            // The middle of a message opens it even where another link crosses.
            let chip = chip.map(|(distance, message)| ((distance - 3.0).max(0.0), message));
            nearest(&mut chip.into_iter().chain(nearest(&mut links, slack)), f64::MAX)
        };
        nearest(&mut nodes.clone(), layout.radius.max(3.0))
            .or_else(on_a_link)
            .or_else(|| nearest(&mut nodes.clone(), layout.radius + slack))
            .map(|(_, target)| target)
    }
}

/// The width over the height that a network takes when it is drawn well.
fn aspect_of(scenario: &Scenario, camera: Camera) -> f64 {
    /// That of a network which is arranged to suit its box.
    const FREE: f64 = 1.7;
    match scenario.setup().topology {
        _ if scenario.given().display.positions.is_some() => FREE,
        _ if terms::has_captions(scenario.setup()) => 1.4,
        Topology::Ring(_) | Topology::Complete(_) | Topology::Hypercube(..=3) => 1.0,
        Topology::Torus(torus) if torus.axes() == 2 || !camera.layers => {
            // A torus may be stretched.
            1.2 * f64::from(torus.sides[0]) / f64::from(torus.sides[torus.axes() as usize - 1])
        }
        _ => FREE,
    }
}
