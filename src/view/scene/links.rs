//! What the nodes have made of their links, and the links' weights.

use super::glyphs::{self, LEGIBLE};
use crate::engine::{Fact, LinkMark, NodeId, RecordedRun, Setup};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{Pen, Picture, Shape, TextStyle, point, text_width};
use crate::view::layout::{Layout, Track};

/// On a network with more links, marks could not be told apart, and finding them would be slow.
const MOST_MARKED: u64 = 10_000;
const MOST_WEIGHED: u64 = 120;

/// Links by their mark, each leading away from the node that marked it.
#[derive(Default)]
pub struct Marked([Vec<Track>; 5]);

impl Marked {
    pub fn add(&mut self, mark: LinkMark, track: Track) {
        self.0[mark as usize].push(track);
    }

    fn shapes(&self, marks: &[LinkMark]) -> Vec<Shape> {
        marks.iter().flat_map(|&mark| &self.0[mark as usize]).map(Track::shape).collect()
    }

    /// Arrows end `clearance` short of the far end. `radius` is the nodes'.
    pub fn draw(&self, picture: &mut Picture, palette: &Palette, radius: f64, clearance: f64) {
        let width = (radius / 11.0).clamp(0.6, 2.2);
        let dropped = self.shapes(&[LinkMark::Dropped]);
        picture.stroke(dropped.clone(), Pen::solid(palette.paper, width + 1.5));
        picture.stroke(dropped, Pen::dashed(palette.line, width.max(1.2)));
        picture.stroke(self.shapes(&[LinkMark::Arrow]), Pen::solid(palette.ink, width));
        let tree = self.shapes(&[LinkMark::Tree, LinkMark::Parent]);
        picture.stroke(tree, Pen::solid(palette.teal, 1.6 * width + 0.8));
        let size = 0.42 * radius + 4.0;
        let head = |track: &Track| {
            let share = (1.0 - clearance / track.length()).max(0.6);
            glyphs::arrowhead(track.at(share), track.tangent(share), size)
        };
        for (mark, colour) in [(LinkMark::Arrow, palette.ink), (LinkMark::Parent, palette.teal)] {
            let tracks = self.0[mark as usize].iter().filter(|_| radius >= 3.5);
            picture.fill(tracks.map(head).collect(), colour);
        }
    }
}

pub fn shows_weights(setup: &Setup) -> bool {
    let has_weights =
        setup.spec().tells(Fact::Weights) || setup.topology.listed_weights().is_some();
    has_weights && setup.topology.links() <= MOST_WEIGHED
}

pub fn marks(picture: &mut Picture, layout: &Layout, run: &dyn RecordedRun, palette: &Palette) {
    let setup = run.setup();
    if setup.spec().marks.is_empty() || setup.topology.links() > MOST_MARKED {
        return;
    }
    let mut marked = Marked::default();
    let mut in_a_tree = Vec::<NodeId>::new();
    for node in 0..setup.nodes() {
        for (far, mark) in run.marks(node) {
            marked.add(mark, layout.track(node, far, true));
            in_a_tree.extend([node, far].into_iter().filter(|_| mark >= LinkMark::Tree));
        }
    }
    // Trees that grow by weight are fragments, and each is shaded as one shape.
    if setup.spec().tells(Fact::Weights) {
        let shade = palette.tint(palette.teal, 0.16);
        let reach = 1.3 * layout.radius + 1.0;
        let tree = marked.shapes(&[LinkMark::Tree, LinkMark::Parent]);
        picture.stroke(tree, Pen::solid(shade, reach));
        in_a_tree.sort();
        in_a_tree.dedup();
        let discs = in_a_tree.iter().map(|&node| Shape::Circle(layout.at(node), reach));
        picture.fill(discs.collect(), shade);
    }
    marked.draw(picture, palette, layout.radius, layout.radius);
}

pub fn weights(picture: &mut Picture, layout: &Layout, run: &dyn RecordedRun, palette: &Palette) {
    let setup = run.setup();
    if !shows_weights(setup) || layout.radius < LEGIBLE {
        return;
    }
    let weights = run.instance().weights(setup);
    let size = (0.52 * layout.radius).max(10.5);
    for (a, b) in setup.topology.edges() {
        let text = weights.of(a, b).to_string();
        let at = layout.track(a, b, true).at(0.5);
        let half = point(text_width(&text, size) / 2.0 + 0.2 * size, 0.62 * size);
        picture.fill(vec![Shape::Box(at, half, 0.3 * size)], palette.paper);
        picture.text(text, at, TextStyle::bold(size, palette.muted));
    }
}
