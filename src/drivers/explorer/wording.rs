//! What was asked and what was found, in plain sentences.

use super::Options;
use super::extremes::Extremes;
use super::model::moves::{MAX_COPIES, Model};
use super::model::transition_cache::MAX_TOSSES;
use super::search::Limit;
use super::search::batch::MAX_SUCCESSORS;
use super::smaller::SmallerCases;
use crate::Scenario;
use crate::drivers::labellings::Labellings;
use crate::engine::{Coins, Fault, NEVER, NodeName, Setup, Starters, Target, Timing, Tosses};
use crate::scenario::DEFAULT_LIMIT;
use crate::text::{capitalised, counted, grouped, listed};

pub const STOPPED: &str = "Stopped before every run was tried. Nothing had gone wrong so far.";
pub const NOT_REPLAYED: &str = "The search found a failing order of events, but the simulator did \
    not confirm it, so nothing is settled.";

pub fn holds(Extremes { fewest, most }: &Extremes, timing: Timing) -> String {
    let messages = |count| counted(count, "message");
    let (low, high) = (grouped(fewest.count), messages(most.count));
    let outcome = match most.count {
        Extremes::UNBOUNDED => format!(
            "The guarantee holds in every run that ends, and a run ends with probability 1. It \
             takes at least {}; unlucky coins can make it take any number.",
            messages(fewest.count)
        ),
        most if most == fewest.count => {
            format!("The guarantee holds in every run, and each takes {high}.")
        }
        _ if fewest.run.is_none() || most.run.is_none() => format!(
            "The guarantee holds in every run. Each takes at least {low} and at most {high}, but \
             these limits may only be reached if links can reorder messages."
        ),
        _ => format!("The guarantee holds in every run, with {low} to {high}."),
    };
    format!("{outcome} {}", assumed(timing))
}

/// For an election that goes on.
pub fn safe(model: &Model) -> String {
    let Options { terms, restarts, .. } = model.options;
    let restarts = counted(restarts.into(), "restart");
    let promise = match model.cache.terms_seen {
        true => format!("no term has two leaders, in any run up to term {terms} and {restarts}"),
        false => format!("there are never two leaders at once, in any run with up to {restarts}"),
    };
    let timing = assumed(model.setup.spec().timing);
    format!("Safety holds: {promise}. {timing} Liveness is not judged, since the run need not end.")
}

pub fn only_liveness(setup: &Setup) -> String {
    format!(
        "{} promises only liveness: that the nodes agree in the end. With any delays, no moment is \
         the end, so no search can prove or refute that.",
        setup.spec().name
    )
}

fn assumed(timing: Timing) -> &'static str {
    match timing {
        Timing::NoTimers => "Messages may take any time.",
        Timing::Asynchronous => "Messages may take any time, and a timer may expire at any moment.",
        Timing::BoundedDelays => {
            "This assumes that no message is slower than the largest delay, so that a long enough \
             timer never expires before the answer that it waits for."
        }
        Timing::Timely => "This assumes that a timer expires only when no message is in flight.",
        Timing::Rounds => "This assumes lock-step rounds: every message takes exactly one tick.",
    }
}

pub fn endless(lap: u64) -> String {
    let events = if lap == 0 { "time-outs".into() } else { counted(lap, "message") };
    format!("The run need never end: it can repeat a loop of {events} for ever.")
}

pub fn hunted(runs: u64) -> String {
    match runs {
        0 => String::new(),
        _ => format!(
            " No failure was found in {} either, which proves nothing.",
            counted(runs, "random run")
        ),
    }
}

/// What the hunt found, where only liveness is promised.
pub fn settled(runs: u64, unsettled: u64) -> String {
    let outcome = match unsettled {
        _ if runs == 0 => return String::new(),
        0 => "in every one".into(),
        _ => {
            format!("in {}, and still did not in {}", grouped(runs - unsettled), grouped(unsettled))
        }
    };
    format!(
        " In {}, the adversary had its way for a while, and then the network behaved. The nodes \
         came to agree on the right leader {outcome}.",
        counted(runs, "random run")
    )
}

pub fn limit_reached(limit: Limit, options: &Options, smaller: &SmallerCases) -> String {
    let (kind, cure) = match limit {
        Limit::States => (counted(options.max_states, "state"), "a smaller network"),
        Limit::Memory => {
            let megabytes = options.max_bytes.div_ceil(1 << 20) as u64;
            (format!("{} MB of memory", grouped(megabytes)), "a smaller network")
        }
        Limit::Choices => {
            let (tosses, ways) = (grouped(MAX_TOSSES as u64), grouped(MAX_SUCCESSORS as u64));
            let kind = format!("{tosses} outcomes of the coins, or {ways} choices, in one step");
            (kind, "a smaller range, or fewer failures")
        }
    };
    let cure = if options.reduce { cure } else { "the reduction" };
    let mut text = format!("Reached the limit of {kind}. Nothing had gone wrong so far.");
    if smaller.holding.is_empty() {
        text += &format!(" Try {cure}.");
    } else {
        let cases = smaller.holding.join(", or ");
        text += &format!(" In a smaller case every run could be tried: none goes wrong {cases}.");
    }
    if !smaller.failing.is_empty() {
        text += &format!(" But a run goes wrong {}.", smaller.failing.join(", and "));
    }
    text
}

fn drops(setup: &Setup) -> u64 {
    setup.schedule.messages.iter().filter(|entry| entry.1.is_none()).count() as u64
}

/// Sentences, each after a space, on what can fail the scenario's own run but is not searched.
pub fn set_aside(scenario: &Scenario, model: &Model) -> String {
    let setup = scenario.setup();
    let options = &model.options;
    let mut text = String::new();
    if drops(setup) > 0 {
        let cure = if options.failures > 0 { "covers" } else { "can be raised to cover" };
        text += &format!(
            " The schedule loses {}, which the search set aside; \"links that may fail\" \
             (failures) {cure} losses.",
            counted(drops(setup), "message")
        );
    }
    // Where the search tries any timing, it covers whatever times the scenario gives.
    let timing = setup.spec().timing;
    if !matches!(timing, Timing::NoTimers | Timing::Asynchronous) {
        let moves_messages = setup.schedule.messages.iter().any(|entry| entry.1.is_some());
        let moved = [(moves_messages, "messages"), (!setup.schedule.timers.is_empty(), "timers")];
        let moved: Vec<String> =
            moved.iter().filter(|what| what.0).map(|what| what.1.into()).collect();
        if !moved.is_empty() {
            text += &format!(
                " The schedule's times for {} were set aside, so the scenario's own run may still fail.",
                listed(moved)
            );
        }
        if timing != Timing::BoundedDelays && setup.delay.max > 1 {
            text += " The scenario's delay was set aside, so its own run may still fail.";
        }
    }
    if !setup.slow.is_empty() && !matches!(timing, Timing::NoTimers | Timing::Asynchronous) {
        text += " The slow links were set aside, so the scenario's own run may still fail.";
    }
    if !setup.schedule.copies.is_empty() && !model.conditions.duplicates {
        text += " The schedule's copies were set aside; any duplication above 0 covers them.";
    }
    if setup.until != NEVER && !model.conditions.goes_on {
        text += " Every run was followed to its end, beyond until.";
    }
    // A program has a low limit even if none was asked for.
    if scenario.get("limit").is_some() && setup.limit < DEFAULT_LIMIT {
        text += &format!(" The limit of {} was set aside.", counted(setup.limit, "message"));
    }
    text
}

pub fn coverage(model: &Model, labellings: &Labellings, given: &Scenario) -> String {
    let (setup, options, network) = (&model.setup, &model.options, given.network());
    let links = if setup.fifo { "FIFO links" } else { "links that may reorder messages" };
    let coins = match (setup.spec().tosses, &setup.coins) {
        (Tosses::None, _) => "",
        (_, Coins::Clockwise(_)) => ", with the given directions",
        _ => ", and every toss of the coins",
    };
    let labels = match (options.every_labelling, labellings.up_to_rotation) {
        _ if setup.spec().anonymous => String::new(),
        (false, _) => " with these labels".into(),
        (true, turned) => format!(
            " with every arrangement of the labels ({}{})",
            grouped(labellings.count),
            if turned { ", up to rotation" } else { "" }
        ),
    };
    let mut sentences = vec![
        format!(
            "{} on {network}{labels}: every order of delivery on {links}{coins}.",
            setup.spec().name
        ),
        starters(model),
    ];
    if model.has_timers {
        sentences.push(assumed(setup.spec().timing).into());
    }
    if model.conditions.goes_on && (setup.spec().has_terms || model.cache.terms_seen) {
        sentences.push(format!("No node goes past term {}.", options.terms));
    }
    if !model.instance.elections().is_empty() {
        sentences.push("Each further election may start at any moment.".into());
    }
    let faults = faults(model);
    if drops(given.setup()) > 0 {
        sentences.push("The schedule's lost messages are set aside.".into());
    } else if faults.is_empty() {
        sentences.push("No link or node fails.".into());
    }
    sentences.extend(faults);
    sentences.join(" ")
}

fn starters(model: &Model) -> String {
    if model.options.every_starter_set {
        return "Any set of one or more nodes may start, each at any moment.".into();
    }
    if !model.staggered {
        return "Everyone starts at once.".into();
    }
    let mut nodes: Vec<_> = match &model.setup.starters {
        Starters::Listed(starters) => starters.iter().map(|wake| wake.0).collect(),
        _ => model.instance.wakes(&model.setup).map(|wake| NodeName::Place(wake.0)).collect(),
    };
    nodes.dedup();
    match (nodes.len(), capitalised(&listed(nodes.iter().map(|&node| name(node, model))))) {
        (1, node) => format!("{node} starts."),
        (_, nodes) => format!("{nodes} start, each at any moment."),
    }
}

fn name(node: NodeName, model: &Model) -> String {
    model.setup.spoken(node, (!model.options.every_labelling).then_some(&model.instance))
}

fn faults(model: &Model) -> Vec<String> {
    let Options { failures, crashes, restarts, every_labelling, .. } = model.options;
    // A fault that names a label moves with it from one arrangement to the next.
    let as_given = every_labelling && model.setup.random_faults == 0;
    let all = match as_given {
        true => model.setup.faults.clone(),
        false => {
            model.instance.faults.all().iter().map(|fault| fault.map(NodeName::Place)).collect()
        }
    };
    let name = |node| name(node, model);
    let link = |a, b| format!("the link between {} and {}", name(a), name(b));
    let named = |fault: &Fault<NodeName>| match (fault.target, fault.lasts_throughout()) {
        (Target::Link(a, b), true) => format!("{} is down", link(a, b)),
        (Target::Link(a, b), false) => format!("{} may lose any message", link(a, b)),
        (Target::OneWay(a, b), true) => format!("nothing gets from {} to {}", name(a), name(b)),
        (Target::OneWay(a, b), false) => {
            format!("any message from {} to {} may be lost", name(a), name(b))
        }
        (Target::Node(node), true) => format!("{} is down throughout", name(node)),
        (Target::Node(node), false) => match (fault.from, fault.until) {
            (0, _) => format!("{} is down and recovers at any moment", name(node)),
            (_, NEVER) => format!("{} crashes at any moment", name(node)),
            _ => format!("{} crashes and recovers at any moments", name(node)),
        },
    };
    let mut sentences = Vec::new();
    if !all.is_empty() {
        sentences.push(format!("{}.", capitalised(&listed(all.iter().map(named)))));
    }
    let up_to = |count: u32, noun: &str| {
        let more = if all.is_empty() { "" } else { "more " };
        format!("Up to {}", counted(count.into(), &format!("{more}{noun}")))
    };
    if failures > 0 {
        sentences.push(format!("{} may lose any messages.", up_to(failures, "link")));
    }
    if crashes > 0 {
        sentences.push(format!("{} may crash at any moment.", up_to(crashes, "node")));
    }
    if restarts > 0 {
        sentences
            .push(format!("{} may crash and come back at any moments.", up_to(restarts, "node")));
    }
    if model.conditions.loses {
        sentences.push("Any message may be lost.".into());
    }
    if model.conditions.duplicates {
        sentences.push(format!("Up to {MAX_COPIES} messages may arrive twice."));
    }
    if model.guarantee.survives_crashes && crashes > 0 {
        sentences.push("Such a crash spares a node while it leads.".into());
    }
    sentences
}
