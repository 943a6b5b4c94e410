//! Events, nodes and rules in words, from what the protocols declare.

use crate::engine::*;
use crate::text::{capitalised, counted, grouped, joined, listed};

/// The story shows this many of the lines that one event printed.
const PRINTED_LINES: usize = 20;

/// Rules are written for `elect=max`.
pub fn for_order(text: &str, setup: &Setup) -> String {
    let swap = |text: String, (a, b): (&str, &str)| {
        text.split(a).map(|part| part.replace(b, a)).collect::<Vec<_>>().join(b)
    };
    let opposites = [("larger", "smaller"), ("largest", "smallest")];
    opposites.into_iter().filter(|_| setup.elect_min).fold(text.into(), swap)
}

/// The rule as it reads in this scenario.
pub fn instruction(rule: &Rule, setup: &Setup) -> String {
    let simplest = rule.for_one_winner.filter(|_| setup.guarantee().leaders == 1);
    for_order(simplest.unwrap_or(rule.text), setup)
}

/// The algorithm's idea as it reads in this scenario. A program's is its author's own text.
pub fn idea(setup: &Setup) -> String {
    let spec = setup.spec();
    let general = spec.summary_for_several.filter(|_| setup.guarantee().leaders > 1);
    if spec.is_program() {
        spec.summary.into()
    } else {
        for_order(general.unwrap_or(spec.summary), setup)
    }
}

pub fn name(node: NodeId, run: &dyn Run) -> String {
    node_name(node, run.setup(), run.instance())
}

pub fn sentence(event: &Event, run: &dyn Run) -> String {
    let (setup, node) = (run.setup(), name(event.node, run));
    let (mut label, mut from) = (String::new(), String::new());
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
            (label, from) = (flight.tag.text(setup), name(flight.stamp.from, run));
            let kind = &setup.kinds()[usize::from(flight.kind)].name;
            let fate = if flight.stamp.lost { "is lost on its way to" } else { "reaches" };
            format!("the {kind} message from {from} {fate} {node}")
        }
    };
    if setup.spec().is_program() {
        return of_program(event, run, &bare);
    }
    let story = for_order(&story_of(&event.rules), setup).replace("{node}", &node);
    let story = story.replace("{label}", &label).replace("{from}", &from);
    format!("{}.", capitalised(if story.is_empty() { &bare } else { &story }))
}

/// The rules' stories as one, which does not repeat its subject.
fn story_of(rules: &[&Rule]) -> String {
    let (mut story, mut is_about_node) = (String::new(), false);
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

/// A program has no rules to tell its story, so this says what came in and how much went out.
fn of_program(event: &Event, run: &dyn Run, bare: &str) -> String {
    let (setup, mut cause) = (run.setup(), capitalised(bare));
    if let Cause::Message(flight) = event.cause
        && !flight.stamp.lost
    {
        let (kind, tag) = (&setup.kinds()[usize::from(flight.kind)].name, flight.tag.text(setup));
        let what = match &**kind {
            "election" | "other" if tag.is_empty() => "a message".into(),
            "election" | "other" => tag,
            _ => format!("{kind} {tag}"),
        };
        let (node, from) = (capitalised(&name(event.node, run)), name(flight.stamp.from, run));
        cause = format!("{node} receives {} from {from}", what.trim_end());
    }
    match event.sent.end - event.sent.start {
        0 => format!("{cause}."),
        sent => format!("{cause}, and sends {}.", counted(sent, "message")),
    }
}

/// The first lines that a program printed in an event.
pub fn printed(event: &Event) -> Vec<String> {
    let (shown, rest) = event.printed().split_at(event.printed().len().min(PRINTED_LINES));
    let more = (!rest.is_empty()).then(|| "… and more".to_string());
    shown.iter().cloned().chain(more).collect()
}

/// `8 events: Forward × 7, Discard × 1`.
pub fn tick_summary(events: &[Event]) -> String {
    let mut fired: Vec<(&str, u64)> = Vec::new();
    for rule in events.iter().flat_map(|event| &event.rules) {
        match fired.iter_mut().find(|entry| entry.0 == rule.name) {
            Some(entry) => entry.1 += 1,
            None => fired.push((rule.name, 1)),
        }
    }
    let rules = fired.iter().map(|&(name, count)| format!("{name} × {}", grouped(count)));
    let colon = if fired.is_empty() { "" } else { ": " };
    format!("{}{colon}{}", counted(events.len() as u64, "event"), joined(rules, ", "))
}

pub fn role_name(node: NodeId, run: &dyn Run, tick: Option<Tick>) -> &'static str {
    match run.status(node).role {
        _ if run.instance().faults.down(node, tick.unwrap_or(0)) => "crashed",
        _ if run.instance().deposed == Some(node) => "deposed",
        Role::Asleep => "asleep",
        Role::Candidate => "candidate",
        Role::Defeated if run.setup().spec().until.is_some() => "follower",
        Role::Defeated => "defeated",
        Role::Leader => "leader",
    }
}

/// Everything about a node, as rows of name and value.
pub fn node_fields(
    node: NodeId,
    run: &dyn RecordedRun,
    tick: Option<Tick>,
) -> Vec<(String, String)> {
    let (setup, status) = (run.setup(), run.status(node));
    let mut fields = Fields::new(setup);
    fields.text("role", role_name(node, run, tick));
    match &setup.topology {
        Topology::Hypercube(_) => _ = fields.place("address", node),
        Topology::Torus(_) => _ = fields.place("coordinates", node),
        _ => {}
    }
    if let Some(term) = status.term.filter(|_| !setup.spec().is_program()) {
        fields.text("term", &term.to_string());
    }
    match status.carries.text(setup) {
        nothing if nothing.is_empty() => {}
        vote if setup.spec().has_terms => _ = fields.text("voted for", &format!("P{vote}")),
        carried => _ = fields.text(setup.spec().carried.unwrap_or("carries"), &carried),
    }
    run.describe_node(node, &mut fields);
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
    let (setup, stamp) = (run.setup(), flight.stamp);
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
