//! A node, message or link that the viewer has picked: what it holds, and what can be done to it.

use crate::drivers::playback::{Intervention, Playback};
use crate::engine::{Flight, Target as FaultTarget};
use crate::view::narration;
use serde::{Deserialize, Serialize};

const MOST_LINKS_OFFERED: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Node(u32),
    Message(u64),
    Link(u32, u32),
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Inspection {
    pub title: String,
    pub rows: Vec<(String, String)>,
    pub interventions: Vec<(String, Intervention)>,
}

/// `None` if the target is gone.
pub fn inspect(playback: &Playback, flights: &[Flight], target: Target) -> Option<Inspection> {
    let (run, setup) = (&*playback.cursor.run, playback.scenario.setup());
    let cut = |a: u32, b: u32| {
        let verb = if playback.is_down(FaultTarget::link(a, b)) { "Mend" } else { "Cut" };
        (format!("{verb} link to #{b}"), Intervention::Cut(a, b))
    };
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
            let crash = if playback.is_down(FaultTarget::Node(node)) { "Recover" } else { "Crash" };
            let mut interventions = Vec::new();
            interventions.extend((!deposed).then_some((start, Intervention::Start(node))));
            interventions
                .extend(setup.spec().deposes.then(|| (depose.into(), Intervention::Depose(node))));
            interventions.push((crash.into(), Intervention::Crash(node)));
            interventions.extend(
                setup.topology.neighbours(node).take(MOST_LINKS_OFFERED).map(|far| cut(node, far)),
            );
            let rows = narration::node_fields(node, run, playback.cursor.last_tick());
            Inspection { title: format!("Node #{node}"), rows, interventions }
        }
        Target::Message(number) => {
            let flight = flights.iter().find(|flight| flight.stamp.number == number)?;
            let interventions = [
                ("Deliver next", Intervention::Deliver(number)),
                ("Hold back", Intervention::Hold(number)),
                ("Drop", Intervention::Drop(number)),
            ];
            let interventions = interventions.into_iter().filter(|_| !flight.stamp.lost);
            Inspection {
                title: format!("Message {number}"),
                rows: narration::message_fields(flight, run),
                interventions: interventions
                    .map(|(name, intervention)| (name.into(), intervention))
                    .collect(),
            }
        }
        _ => return None,
    })
}

/// Each node and then each message as a line of text, for keyboards and screen readers.
pub fn list(playback: &Playback, flights: &[Flight], most: usize) -> Vec<(String, Target)> {
    let (run, setup) = (&*playback.cursor.run, playback.scenario.setup());
    let node = |node| {
        let role = narration::role_name(node, run, playback.cursor.last_tick());
        let name = crate::engine::node_name(node, setup, run.instance());
        (format!("{}: {role}", crate::text::capitalised(&name)), Target::Node(node))
    };
    let kinds = setup.kinds();
    let message = |flight: &Flight| {
        let (kind, tag) = (kinds[usize::from(flight.kind)].name.clone(), flight.tag.text(setup));
        let (number, from, to) = (flight.stamp.number, flight.stamp.from, flight.to);
        (format!("Message {number}: {kind} {tag}, #{from} to #{to}"), Target::Message(number))
    };
    (0..setup.nodes()).take(most).map(node).chain(flights.iter().take(most).map(message)).collect()
}
