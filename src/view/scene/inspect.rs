//! A node, message or link that the viewer has picked: what it holds, and what can be done to it.

use crate::drivers::playback::{Intervention, Playback};
use crate::engine::{Flight, NodeId, Target as FaultTarget, Topology};
use crate::text::capitalised;
use crate::view::draw::picture::Point;
use crate::view::layout::Layout;
use crate::view::narration;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const MOST_LINKS_OFFERED: usize = 12;
const MOST_TIMERS_LISTED: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Node(u32),
    Message(u64),
    Link(u32, u32),
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Inspection {
    pub title: String,
    pub rows: Vec<(String, String)>,
    pub interventions: Vec<(String, Intervention)>,
    /// Rows with a button for each of a node's links.
    pub links: Vec<LinkRow>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct LinkRow {
    pub title: String,
    pub buttons: Vec<LinkButton>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct LinkButton {
    /// The node at the other end.
    pub far: String,
    /// What the button does, in full.
    pub name: String,
    pub down: bool,
    pub intervention: Intervention,
}

/// A drag from one node to its neighbour cuts their link in that direction. A line that is drawn
/// through the network parts the nodes on its two sides.
pub fn dragged(layout: &Layout, topology: &Topology, ends: (Point, Point)) -> Option<Intervention> {
    let nodes = 0..topology.nodes();
    let (from, to) = ends;
    let node_at = |spot: Point| {
        let distance = |node: &NodeId| (layout.at(*node) - spot).length();
        let nearest = nodes.clone().min_by_key(|node| distance(node).to_bits());
        nearest.filter(|node| distance(node) <= 1.3 * layout.radius)
    };
    if let Some(a) = node_at(from) {
        let b = node_at(to).filter(|&b| b != a && topology.neighbours(a).any(|far| far == b))?;
        return Some(Intervention::CutOneWay(a, b));
    }
    let is_right_of = |(start, end): (Point, Point), at: Point| {
        let across = (end - start).right();
        let away = at - start;
        across.x * away.x + across.y * away.y > 0.0
    };
    let is_crossed = |(a, b)| {
        let link = (layout.at(a), layout.at(b));
        is_right_of(ends, layout.at(a)) != is_right_of(ends, layout.at(b))
            && is_right_of(link, from) != is_right_of(link, to)
    };
    // A slip of the pointer during a click is no line.
    let is_line = (to - from).length() > 2.0 * layout.radius.max(15.0);
    let side = nodes.filter(|&node| is_right_of(ends, layout.at(node))).collect();
    (is_line && topology.edges().any(is_crossed)).then_some(Intervention::Partition(side))
}

fn link_rows(playback: &Playback, node: NodeId) -> Vec<LinkRow> {
    let topology = &playback.scenario.setup().topology;
    let cuts = playback.cuts();
    let row = |title: &str, one_way: bool| {
        let button = |far| {
            let (what, intervention) = if one_way {
                ("one way", Intervention::CutOneWay(node, far))
            } else {
                ("link", Intervention::Cut(node, far))
            };
            let down = if one_way {
                cuts.contains(&FaultTarget::OneWay(node, far))
            } else {
                cuts.iter().any(|cut| [Some((node, far)), Some((far, node))].contains(&cut.ends()))
            };
            let far = narration::name(far, &*playback.cursor.run);
            let name = format!("{} {what} to {far}", if down { "Mend" } else { "Cut" });
            LinkButton { far, name, down, intervention }
        };
        let buttons = topology.neighbours(node).take(MOST_LINKS_OFFERED).map(button).collect();
        LinkRow { title: title.into(), buttons }
    };
    let mut rows = vec![row("Cut link to", false), row("Cut one way to", true)];
    rows.retain(|row| !row.buttons.is_empty());
    rows
}

/// Adds a live node's timers, and what only a live node can be made to do.
fn add_live(inspection: &mut Inspection, playback: &Playback, node: NodeId) {
    let spec = playback.scenario.setup().spec();
    let mut timers = playback.cursor.run.running_timers();
    timers.retain(|timer| timer.node == node);
    timers.sort_by_key(|timer| timer.timer.slot);
    let mut offers = Vec::new();
    for (at, timer) in timers.iter().take(MOST_TIMERS_LISTED).enumerate() {
        let name = if at == 0 { "timer".into() } else { format!("timer {}", at + 1) };
        let offer = if at == 0 { "Time out now".into() } else { format!("End {name} now") };
        inspection.rows.push((name, format!("ticks {}–{}", timer.set, timer.expiry)));
        offers.push((offer, Intervention::TimeOut(timer.number)));
    }
    let elect = ("Start an election now".into(), Intervention::Elect(node));
    if spec.can_elect_again {
        offers.push(elect);
    }
    if spec.has_timers() {
        offers.push(("Restart".into(), Intervention::Restart(node)));
    }
    inspection.interventions.extend(offers);
}

/// `None` if the target is gone.
pub fn inspect(playback: &Playback, flights: &[Flight], target: Target) -> Option<Inspection> {
    let run = &*playback.cursor.run;
    let setup = playback.scenario.setup();
    Some(match target {
        Target::Node(node) if node < setup.nodes() => {
            let starter = if setup.spec().deposes { "detector" } else { "starter" };
            let start = match playback.is_listed_starter(node) {
                true => format!("Not a {starter}"),
                false if setup.everyone_starts() => format!("Make it the only {starter}"),
                false => format!("Make it a {starter} now"),
            };
            let deposed = run.instance().deposed == Some(node);
            let depose =
                if deposed { "Not the deposed leader" } else { "Make it the deposed leader" };
            let is_down = playback.is_down(FaultTarget::Node(node));
            let crash = if is_down { "Recover" } else { "Crash" };
            let mut inspection = Inspection {
                title: capitalised(&narration::name(node, run)),
                rows: narration::node_fields(node, run, playback.cursor.last_tick()),
                interventions: vec![(crash.into(), Intervention::Crash(node))],
                links: link_rows(playback, node),
            };
            if !is_down {
                add_live(&mut inspection, playback, node);
            }
            let sides = playback.sides();
            let part = match sides.len() {
                2 => Some(("Move to the other side", Intervention::ChangeSides(node))),
                _ if setup.nodes() == 1 || sides.contains(&vec![node]) => None,
                _ => Some(("Cut off from the rest", Intervention::Partition(vec![node]))),
            };
            // Where there are heartbeats, nobody is meant to sleep.
            let may_start = !deposed && (setup.spec().until.is_none() || !setup.everyone_starts());
            let offers = &mut inspection.interventions;
            offers.extend(part.map(|(name, intervention)| (name.into(), intervention)));
            if may_start {
                offers.push((start, Intervention::Start(node)));
            }
            if setup.spec().deposes {
                offers.push((depose.into(), Intervention::Depose(node)));
            }
            inspection
        }
        Target::Message(number) => {
            let with_copies = flights.iter().filter(|flight| flight.stamp.number == number);
            let flight = with_copies.min_by_key(|flight| flight.stamp.is_copy)?;
            let interventions = [
                ("Deliver next", Intervention::Deliver(number)),
                ("Hold back", Intervention::Hold(number)),
                ("Lose it", Intervention::Drop(number)),
            ];
            let from = flight.stamp.from;
            let to = flight.to;
            // On a small screen, a busy link is hard to hit between its messages.
            let is_cut = playback.is_down(FaultTarget::link(from, to));
            let cut = (
                if is_cut { "Mend its link" } else { "Cut its link" },
                Intervention::Cut(from, to),
            );
            let interventions = interventions
                .into_iter()
                .filter(|_| !flight.stamp.lost && !flight.stamp.is_copy)
                .chain((from != to).then_some(cut));
            Inspection {
                title: format!(
                    "{} no. {number}",
                    if flight.stamp.is_copy { "Copy of message" } else { "Message" }
                ),
                links: Vec::new(),
                rows: narration::message_fields(flight, run),
                interventions: interventions
                    .map(|(name, intervention)| (name.into(), intervention))
                    .collect(),
            }
        }
        _ => return None,
    })
}

/// Each of these nodes and then each message as a line of text, for keyboards and screen readers.
pub fn list(
    playback: &Playback,
    nodes: Range<NodeId>,
    flights: &[Flight],
) -> Vec<(String, Target)> {
    let run = &*playback.cursor.run;
    let setup = playback.scenario.setup();
    let node = |node| {
        let role = narration::role_name(node, run, playback.cursor.last_tick());
        (format!("{}: {role}", capitalised(&narration::name(node, run))), Target::Node(node))
    };
    let kinds = setup.kinds();
    let message = |flight: &Flight| {
        let kind = kinds[usize::from(flight.kind)].name.clone();
        let tag = flight.tag.text(setup);
        let [from, to] = [flight.stamp.from, flight.to].map(|node| narration::name(node, run));
        let number = flight.stamp.number;
        (format!("Message {number}: {kind} {tag}, {from} to {to}"), Target::Message(number))
    };
    nodes
        .take_while(|&node| node < setup.nodes())
        .map(node)
        .chain(flights.iter().map(message))
        .collect()
}
