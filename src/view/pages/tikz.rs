//! The network at one moment of a run, as a LaTeX document with one TikZ picture. Nodes have names
//! and looks have styles, so that a lecturer can edit it.

use crate::drivers::playback::Playback;
use crate::engine::network::ports::TwoWayRing;
use crate::engine::{Flight, LinkMark, NodeId, Target, Topology};
use crate::view::draw::latex::{escaped, stand_ins};
use crate::view::draw::picture::{Point, point};
use crate::view::layout::{Camera, Layout, Track};
use crate::view::narration::Standing;
use crate::view::scene::links::shows_weights;
use crate::view::scene::places;
use crate::{Error, Result};
use std::collections::BTreeMap;

/// The layout's box, and its units in a centimetre. It fits the text of an article.
const SIZE: Point = point(600.0, 500.0);
const CENTIMETRE: f64 = 50.0;
/// How far from its link the bar of a one-way cut is, in centimetres.
const CUT_OFFSET: f64 = 0.25;
/// More than these would not be legible on a page, and TeX would run out of memory.
const MAX_NODES: u32 = 128;
const MAX_LINKS: u64 = 1000;
const MAX_MESSAGES: usize = 1000;

/// Only the styles that a picture uses are written.
const STYLES: [(&str, &str); 16] = [
    ("asleep", "vertex, dashed"),
    ("candidate", "vertex, thick"),
    ("defeated", "vertex, draw=gray, fill=black!12"),
    ("not elected", "vertex, draw=gray, fill=black!12"),
    ("follower", "vertex, draw=gray, fill=black!12"),
    ("leader", "vertex, thick, double, fill=yellow!50"),
    ("crashed", "vertex, draw=red, text=red, densely dotted, thick"),
    ("deposed", "vertex, draw=red, text=red"),
    ("link", "draw=black!70"),
    ("tree", "draw=teal, very thick"),
    ("dropped", "draw=black!30, dotted"),
    ("cut", "draw=red, dashed"),
    ("blocked", "draw=red, thick, dashed, -|"),
    ("weight", "fill=white, inner sep=1.5pt, font=\\footnotesize"),
    ("message", "draw=blue, fill=blue!10, rounded corners=2pt, inner sep=2pt, font=\\scriptsize"),
    ("lost", "message, draw=red, fill=white, dashed"),
];

/// `prompt` becomes a paragraph above the picture.
pub fn write(
    playback: &Playback,
    flights: &[Flight],
    camera: Camera,
    prompt: &str,
) -> Result<String> {
    let topology = &playback.scenario.setup().topology;
    if topology.nodes() > MAX_NODES || topology.links() > MAX_LINKS || flights.len() > MAX_MESSAGES
    {
        let limit = "A TikZ picture can have up to 128 nodes, 1,000 links and 1,000 messages.";
        return Err(Error::new(
            "",
            format!("{limit} Choose a smaller network, or save it as SVG."),
        ));
    }
    let layout = Layout::new(&playback.scenario, SIZE, camera);
    let parts = [
        ("Nodes. Each is named after its place, and shows its label.", nodes(playback, &layout)),
        ("Links", links(playback, &layout)),
        ("One-way cuts. No message gets past the bar.", one_way_cuts(playback, &layout)),
        ("Messages in flight, each near its sender", messages(playback, flights, &layout)),
    ];
    let parts = parts.iter().filter(|(_, lines)| !lines.is_empty());
    let picture: String =
        parts.map(|(title, lines)| format!("  % {title}\n  {};\n", lines.join(";\n  "))).collect();

    let is_used = |name: &str| {
        [']', ','].iter().any(|end| picture.contains(&format!("[{name}{end}")))
            || name == "message" && !flights.is_empty()
    };
    let styles = STYLES.iter().filter(|(name, _)| is_used(name));
    let styles: String =
        styles.map(|(name, look)| format!("  {name}/.style={{{look}}},\n")).collect();
    let millimetres = (20.0 * layout.radius / CENTIMETRE).clamp(3.0, 8.0);
    let font = if millimetres < 6.0 { ", font=\\tiny" } else { "" };
    let paragraphs = prompt.lines().filter(|line| !line.trim().is_empty());
    let paragraphs: String =
        paragraphs.map(|line| format!("\\noindent {}\n\n", escaped(line))).collect();
    let body = format!(
        "{paragraphs}\\begin{{center}}\n\\begin{{tikzpicture}}[\n  scale=1, >=stealth,\n  \
         vertex/.style={{circle, draw, fill=white, inner sep=1pt, minimum size={millimetres:.0}mm{font}}},\n\
         {styles}]\n{picture}\\end{{tikzpicture}}\n\\end{{center}}\n"
    );
    Ok(format!(
        "% Made with Hustings. The tikzpicture needs only \\usepackage{{tikz}}.\n\
         \\documentclass{{article}}\n\\usepackage{{tikz}}\n{}\\pagestyle{{empty}}\n\
         \\begin{{document}}\n\n{body}\n\\end{{document}}\n",
        stand_ins(&body)
    ))
}

fn nodes(playback: &Playback, layout: &Layout) -> Vec<String> {
    let run = &*playback.cursor.run;
    let line = |node: NodeId| {
        let role = Standing::shown(node, playback).name(run.setup());
        let text = number_or_text(&places::inside(node, run));
        format!("\\node[{role}] (n{node}) at {} {{{text}}}", coordinates(layout.at(node)))
    };
    (0..run.setup().nodes()).map(line).collect()
}

fn links(playback: &Playback, layout: &Layout) -> Vec<String> {
    let setup = playback.scenario.setup();
    let topology = &setup.topology;
    let nodes = setup.nodes();
    let ends: Vec<_> = match topology {
        Topology::Ring(_) => (0..nodes).map(|a| (a, (a + 1) % nodes)).collect(),
        _ => {
            let is_cut = |a, b| playback.is_down(Target::link(a, b));
            topology.edges().filter(|&(a, b)| layout.draws(a, b) || is_cut(a, b)).collect()
        }
    };
    let weights = shows_weights(setup).then(|| topology.weights(playback.scenario.seed()));
    let own = |node| {
        playback.cursor.run.marks(node).into_iter().map(move |(far, mark)| ((node, far), mark))
    };
    let marks: rustc_hash::FxHashMap<_, _> = (0..nodes).flat_map(own).collect();
    let line = |(a, b): (NodeId, NodeId)| {
        let marks = [(a, b), (b, a)].map(|way| marks.get(&way).copied().unwrap_or_default());
        let style = match marks[0].max(marks[1]) {
            _ if playback.is_down(Target::link(a, b)) => "cut",
            LinkMark::Tree | LinkMark::Parent => "tree",
            LinkMark::Dropped => "dropped",
            LinkMark::Plain | LinkMark::Arrow => "link",
        };
        let [forward, back] = marks.map(|mark| matches!(mark, LinkMark::Arrow | LinkMark::Parent));
        let arrow = match (forward || setup.is_one_way(), back) {
            (true, true) => ", <->",
            (true, false) => ", ->",
            (false, true) => ", <-",
            (false, false) => "",
        };
        let weight = weights.as_ref().map(|weights| number_or_text(&weights.of(a, b).to_string()));
        let weight = weight.map(|text| format!(" node[weight] {{{text}}}")).unwrap_or_default();
        format!("\\draw[{style}{arrow}] (n{a}) {}{weight} (n{b})", way(layout, a, b, true))
    };
    ends.into_iter().map(line).collect()
}

/// As on the page, a line runs beside the link, the way that is cut, and ends in a bar.
fn one_way_cuts(playback: &Playback, layout: &Layout) -> Vec<String> {
    let mut lines = Vec::new();
    for cut in playback.cuts() {
        if let Target::OneWay(from, to) = cut {
            let track = layout.track(from, to, true);
            // Short of the middle, where other links tend to cross.
            let bar = track.at(0.4) + track.tangent(0.4).right() * (CUT_OFFSET * CENTIMETRE);
            lines.push(format!("\\draw[blocked] (n{from}) -- {}", coordinates(bar)));
        }
    }
    lines
}

/// A point of the layout, in centimetres from the middle of the picture.
fn coordinates(at: Point) -> String {
    let Point { x, y } = at - SIZE * 0.5;
    // Adding zero turns -0 into 0.
    let [x, y] = [x, -y].map(|value| (100.0 * value / CENTIMETRE).round() / 100.0 + 0.0);
    format!("({x}, {y})")
}

/// Messages that go the same way along one link share a box.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    from: NodeId,
    to: NodeId,
    clockwise: bool,
    lost: bool,
}

fn messages(playback: &Playback, flights: &[Flight], layout: &Layout) -> Vec<String> {
    let setup = playback.scenario.setup();
    let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for flight in flights {
        let clockwise = setup.nodes() > 2
            || setup.is_one_way()
            || flight.arrival_port != TwoWayRing::clockwise(flight.to);
        let tag = flight.tag.text(setup);
        let kind = &setup.kinds()[usize::from(flight.kind)].name;
        let text = if tag.is_empty() { escaped(kind) } else { number_or_text(&tag) };
        let from = flight.stamp.from;
        let lost = flight.stamp.lost;
        groups.entry(Group { from, to: flight.to, clockwise, lost }).or_default().push(text);
    }
    let line = |(Group { from, to, clockwise, lost }, texts): (Group, Vec<String>)| {
        let (style, along) = if lost { ("lost", 0.4) } else { ("message", 0.22) };
        let way = way(layout, from, to, clockwise);
        format!(
            "\\path (n{from}) {way} node[{style}, pos={along}] {{{}}} (n{to})",
            texts.join(", ")
        )
    };
    groups.into_iter().map(line).collect()
}

/// The path operation that follows a link's track.
fn way(layout: &Layout, from: NodeId, to: NodeId, clockwise: bool) -> String {
    let track = layout.track(from, to, clockwise);
    let a = layout.at(from);
    let b = layout.at(to);
    // How far the middle of the track is to the left of a straight line.
    let aside = track.at(0.5) - a.towards(b, 0.5);
    let left = (a - b).unit().right();
    let bulge = aside.x * left.x + aside.y * left.y;
    let degrees = match track {
        _ if from == to => return "to[loop above]".into(),
        Track::Straight(..) => return "--".into(),
        // A link that wraps round a torus must clear the nodes of its row.
        Track::Wrap(..) => 22.0,
        _ => 2.0 * libm::atan(2.0 * bulge.abs() / (b - a).length().max(1e-9)).to_degrees(),
    };
    format!("to[bend {}={degrees:.0}]", if bulge > 0.0 { "left" } else { "right" })
}

/// A negative number gets a true minus sign.
fn number_or_text(text: &str) -> String {
    if text.parse::<i64>().is_ok_and(|number| number < 0) {
        format!("${text}$")
    } else {
        escaped(text)
    }
}
