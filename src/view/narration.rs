//! Events, nodes and rules in words, from what the protocols declare.

use super::prose;
use crate::drivers::playback::{LeftOut, MAX_LANES, Playback, Race};
use crate::engine::*;
use crate::text::{capitalised, counted, grouped, joined, listed};
use serde::Serialize;
use tsify::Tsify;

/// The story shows this many of the lines that one event printed.
const PRINTED_LINES: usize = 20;

/// The placeholders that compare labels, each with its word under `elect=max` and `elect=min`.
const COMPARISONS: [(&str, [&str; 2]); 4] = [
    ("{larger}", ["larger", "smaller"]),
    ("{smaller}", ["smaller", "larger"]),
    ("{largest}", ["largest", "smallest"]),
    ("{smallest}", ["smallest", "largest"]),
];

/// Fills in the placeholders that compare labels.
pub fn for_order(template: &str, elect_min: bool) -> String {
    let mut text = template.to_string();
    for (placeholder, [under_max, under_min]) in COMPARISONS {
        text = text.replace(placeholder, if elect_min { under_min } else { under_max });
    }
    text
}

/// One of an algorithm's texts as plain text, for `elect=max`.
pub fn unmarked(template: &str) -> String {
    prose::plain(&for_order(template, false))
}

/// The rule as it reads in this scenario.
pub fn instruction(rule: &Rule, setup: &Setup) -> String {
    let simplest = rule.for_one_winner.filter(|_| setup.guarantee().leaders == 1);
    for_order(simplest.unwrap_or(rule.text), setup.elect_min)
}

/// The algorithm's idea as it reads in this scenario.
pub fn idea(setup: &Setup) -> String {
    let spec = setup.spec();
    let general = spec.summary_for_several.filter(|_| setup.guarantee().leaders > 1);
    for_order(general.unwrap_or(spec.summary), setup.elect_min)
}

/// What the algorithm calls the label that a node carries, if it has a name for that.
pub fn carried(setup: &Setup) -> Option<String> {
    setup.spec().carried.map(|name| for_order(name, setup.elect_min))
}

/// One event, as the list of events shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct StoryLine {
    pub tick: f64,
    pub text: String,
    /// A sentence on the node's winning or stepping down, if it did either.
    pub turn: Option<String>,
    /// The first lines that a program printed in it.
    pub printed: Vec<String>,
}

impl StoryLine {
    pub fn of(event: &Event, run: &dyn Run) -> Self {
        Self::saying(sentence(event, run), event, run)
    }

    pub fn saying(text: String, event: &Event, run: &dyn Run) -> Self {
        let mut printed: Vec<String> =
            event.printed().iter().take(PRINTED_LINES).cloned().collect();
        if event.printed().len() > PRINTED_LINES {
            printed.push("… and more".into());
        }
        Self { tick: event.tick as f64, text, turn: turn(event, run), printed }
    }
}

fn turn(event: &Event, run: &dyn Run) -> Option<String> {
    let deed = match (event.role_before == Role::Leader, event.role_after == Role::Leader) {
        (false, true) if run.setup().guarantee().leaders > 1 => "is now a leader",
        (false, true) => "is now the leader",
        (true, false) => "steps down",
        _ => return None,
    };
    Some(format!("{} {deed}.", capitalised(&name(event.node, run))))
}

/// Who leads and how many nodes have each other standing, for a reader who cannot see the picture.
pub fn census(playback: &Playback) -> String {
    let run = &*playback.cursor.run;
    let mut parts = Vec::new();
    for (standing, nodes) in Standing::groups(playback).into_iter().rev() {
        let count = nodes.len() as u64;
        let word = standing.name(run.setup());
        match standing {
            _ if count == 0 => {}
            Standing::Leader if count == 1 => parts.push(format!("{} leads", name(nodes[0], run))),
            Standing::Leader | Standing::Candidate => parts.push(counted(count, word)),
            Standing::Defeated if run.setup().goes_on() => parts.push(counted(count, word)),
            _ => parts.push(format!("{} {word}", grouped(count))),
        }
    }
    capitalised(&joined(parts, ", "))
}

pub fn name(node: NodeId, run: &dyn Run) -> String {
    node_name(node, run.setup(), run.instance())
}

pub fn sentence(event: &Event, run: &dyn Run) -> String {
    let setup = run.setup();
    let node = name(event.node, run);
    let mut label = String::new();
    let mut from = String::new();
    let bare = match event.cause {
        Cause::Cut(far) => format!("the link between {node} and {} goes down", name(far, run)),
        Cause::Mended(far) => format!("the link between {node} and {} is back", name(far, run)),
        Cause::CutOneWay(far) => {
            format!("messages from {node} to {} stop getting through", name(far, run))
        }
        Cause::MendedOneWay(far) => {
            format!("messages from {node} to {} get through again", name(far, run))
        }
        Cause::Election => format!("{node} starts an election"),
        Cause::Crash => format!("{node} crashes"),
        Cause::Recovery => format!("{node} recovers"),
        Cause::Wake => format!("{node} wakes"),
        Cause::Timeout => format!("a timer expires at {node}"),
        Cause::Message(flight) => {
            label = flight.tag.text(setup);
            from = name(flight.stamp.from, run);
            let kind = &setup.kinds()[usize::from(flight.kind)].name;
            let fate = if flight.stamp.lost { "is lost on its way to" } else { "reaches" };
            format!("the {kind} message from {from} {fate} {node}")
        }
    };
    if setup.spec().rules.is_empty() {
        return without_rules(event, run, &bare);
    }
    let story = for_order(&story_of(&event.rules), setup.elect_min).replace("{node}", &node);
    let story = story.replace("{label}", &label).replace("{from}", &from);
    format!("{}.", capitalised(if story.is_empty() { &bare } else { &story }))
}

/// The rules' stories as one, which does not repeat its subject.
fn story_of(rules: &[&Rule]) -> String {
    let mut story = String::new();
    let mut is_about_node = false;
    for rule in rules {
        let deed = rule.story.strip_prefix("{node} ");
        story += &match deed {
            _ if story.is_empty() => rule.story.into(),
            Some(deed) if is_about_node => format!(", then {deed}"),
            _ => format!("; {}", rule.story),
        };
        is_about_node = deed.is_some();
    }
    story
}

/// What is written on a message, unless that is only the name of its kind.
pub fn tag_besides_kind(flight: &Flight, setup: &Setup) -> String {
    let kind = &setup.kinds()[usize::from(flight.kind)];
    let is_repeat = kind.is_named() && flight.tag == Tag::short(&kind.name);
    if is_repeat { String::new() } else { flight.tag.text(setup) }
}

/// With no rules to tell the story, as in a program, this says what came in and how much went out.
fn without_rules(event: &Event, run: &dyn Run, bare: &str) -> String {
    let setup = run.setup();
    let mut cause = capitalised(bare);
    if let Cause::Message(flight) = event.cause
        && !flight.stamp.lost
    {
        let kind = &setup.kinds()[usize::from(flight.kind)];
        let tag = tag_besides_kind(&flight, setup);
        let what = if kind.is_named() {
            format!("{} {tag}", kind.name)
        } else if tag.is_empty() {
            "a message".into()
        } else {
            tag
        };
        let node = capitalised(&name(event.node, run));
        let from = name(flight.stamp.from, run);
        cause = format!("{node} receives {} from {from}", what.trim_end());
    }
    match event.sent.end - event.sent.start {
        0 => format!("{cause}."),
        sent => format!("{cause}, and sends {}.", counted(sent, "message")),
    }
}

/// `8 events: Forward × 7, Discard × 1`.
pub fn tick_summary(events: &[Event]) -> String {
    let mut fired: Vec<(&str, u64)> = Vec::new();
    for rule in events.iter().flat_map(|event| &event.rules) {
        match fired.iter_mut().find(|(name, _)| *name == rule.name) {
            Some((_, count)) => *count += 1,
            None => fired.push((rule.name, 1)),
        }
    }
    let rules = fired.iter().map(|&(name, count)| format!("{name} × {}", grouped(count)));
    let colon = if fired.is_empty() { "" } else { ": " };
    format!("{}{colon}{}", counted(events.len() as u64, "event"), joined(rules, ", "))
}

/// A node's role as a viewer sees it, who also knows of crashes and of the failed leader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Asleep,
    Defeated,
    /// The election is over, and the node has lost without knowing it.
    NotElected,
    Candidate,
    Deposed,
    Crashed,
    Leader,
}

impl Standing {
    /// In the order of drawing, so that the leader is on top.
    pub const ALL: [Self; 7] = [
        Self::Asleep,
        Self::Defeated,
        Self::NotElected,
        Self::Candidate,
        Self::Deposed,
        Self::Crashed,
        Self::Leader,
    ];

    pub fn of(node: NodeId, run: &dyn Run, tick: Option<Tick>) -> Self {
        match run.status(node).role {
            _ if run.instance().faults.down(node, tick.unwrap_or(0)) => Self::Crashed,
            _ if run.instance().deposed == Some(node) => Self::Deposed,
            Role::Asleep => Self::Asleep,
            Role::Candidate => Self::Candidate,
            Role::Defeated => Self::Defeated,
            Role::Leader => Self::Leader,
        }
    }

    /// As the picture shows it, which also knows whether the election is over.
    pub fn shown(node: NodeId, playback: &Playback) -> Self {
        match Self::of(node, &*playback.cursor.run, playback.cursor.last_tick()) {
            Self::Candidate if playback.is_settled() => Self::NotElected,
            standing => standing,
        }
    }

    /// The nodes that are shown with each standing.
    pub fn groups(playback: &Playback) -> [(Self, Vec<NodeId>); 7] {
        let mut groups = Self::ALL.map(|standing| (standing, Vec::new()));
        for node in 0..playback.scenario.setup().nodes() {
            groups[Self::shown(node, playback) as usize].1.push(node);
        }
        groups
    }

    pub fn name(self, setup: &Setup) -> &'static str {
        match self {
            Self::Asleep => "asleep",
            Self::Defeated if setup.spec().until.is_some() => "follower",
            Self::Defeated => "defeated",
            Self::NotElected => "not elected",
            Self::Candidate => "candidate",
            Self::Deposed => "deposed",
            Self::Crashed => "crashed",
            Self::Leader => "leader",
        }
    }
}

pub fn role_name(node: NodeId, run: &dyn Run, tick: Option<Tick>) -> &'static str {
    Standing::of(node, run, tick).name(run.setup())
}

/// Everything about a node, as rows of name and value.
pub fn node_fields(
    node: NodeId,
    run: &dyn RecordedRun,
    tick: Option<Tick>,
) -> Vec<(String, String)> {
    let setup = run.setup();
    let status = run.status(node);
    let mut fields = Fields::new(setup);
    fields.text("role", role_name(node, run, tick));
    match &setup.topology {
        Topology::Hypercube(_) => _ = fields.place("address", node),
        Topology::Torus(_) => _ = fields.place("coordinates", node),
        _ => {}
    }
    let mut own = Fields::new(setup);
    run.describe_node(node, &mut own);
    // A program keeps its term in a variable, which is among its own fields.
    if let Some(term) = status.term.filter(|_| own.rows.iter().all(|(name, _)| name != "term")) {
        fields.text("term", &term.to_string());
    }
    match status.carries.text(setup) {
        nothing if nothing.is_empty() => {}
        vote if setup.spec().has_terms => _ = fields.text("voted for", &format!("P{vote}")),
        label => _ = fields.text(carried(setup).as_deref().unwrap_or("carries"), &label),
    }
    fields.rows.extend(own.rows);
    match status.belief {
        Belief::Nobody => {}
        Belief::Node(leader) => _ = fields.text("its leader", &name(leader, run)),
        Belief::Labels(winners) => match winners.single() {
            // The node that carries a winning label need not be the one that owns it.
            Some(label) if setup.guarantee().winner != Winner::Best && status.term.is_none() => {
                _ = fields.label("winning label", label)
            }
            Some(label) => _ = fields.text("its leader", &format!("P{}", setup.value(label))),
            None => _ = fields.number("leaders known", winners.count()),
        },
    }
    fields.rows
}

pub fn message_fields(flight: &Flight, run: &dyn RecordedRun) -> Vec<(String, String)> {
    let setup = run.setup();
    let stamp = flight.stamp;
    let mut fields = Fields::new(setup);
    fields.text("kind", &setup.kinds()[usize::from(flight.kind)].name);
    if setup.spec().has_phases() {
        fields.text("phase", &setup.spec().phase_name(flight.phase));
    }
    run.describe_message(stamp.number, &mut fields);
    fields.text("sent", &format!("by {} at tick {}", name(stamp.from, run), stamp.sent));
    let fate = if stamp.lost { "never reaches" } else { "arrives" };
    fields.text(fate, &format!("{}, due at tick {}", name(flight.to, run), flight.arrival));
    fields.rows
}

/// Why some algorithms are not in a race. Empty if all are.
pub fn left_out(race: &Race) -> String {
    let mut sentences = Vec::new();
    for reason in [LeftOut::OtherNetwork, LeftOut::OtherSettings, LeftOut::NoRoom] {
        let specs = race.left_out.iter().filter(|&&(_, why)| why == reason);
        let names: Vec<String> = specs.map(|(spec, _)| spec.name.into()).collect();
        if names.is_empty() {
            continue;
        }
        let names = listed(names);
        sentences.push(match reason {
            LeftOut::OtherNetwork => {
                format!("Watch leaves out {names}, which cannot run on this network.")
            }
            LeftOut::OtherSettings => {
                format!("Watch leaves out {names}, which cannot run with these settings.")
            }
            LeftOut::NoRoom => {
                format!("Watch shows at most {MAX_LANES} algorithms, so it leaves out {names}.")
            }
        });
    }
    sentences.join(" ")
}

/// The phases whose messages are in flight.
pub fn phases(flights: &[Flight], setup: &Setup) -> String {
    let spec = setup.spec();
    let mut phases: Vec<usize> = flights.iter().map(|flight| flight.phase).collect();
    phases.sort();
    phases.dedup();
    let number = |phase: usize| match spec.rounds {
        Some(rounds) => (phase - spec.phases.len() + rounds.first as usize).to_string(),
        None => format!("{} ({})", phase + 1, spec.phase_name(phase)),
    };
    let is_numbered = |&&phase: &&usize| match spec.rounds {
        Some(_) => (spec.phases.len()..ANNOUNCING).contains(&phase),
        None => phase < spec.phases.len(),
    };
    let numbers: Vec<String> = phases.iter().filter(is_numbered).map(|&at| number(at)).collect();
    let word = spec.rounds.map_or("phase", |rounds| rounds.name);
    capitalised(&match (&numbers[..], phases.first()) {
        ([], Some(&phase)) if spec.has_phases() => spec.phase_name(phase),
        ([], _) => String::new(),
        ([one], _) => format!("{word} {one}"),
        ([first, _, .., last], _) if spec.rounds.is_some() => format!("{word}s {first} to {last}"),
        _ => format!("{word}s {}", listed(numbers)),
    })
}
