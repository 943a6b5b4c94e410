//! What was asked and what was found, in plain sentences.

use super::report::{Problem, Report};
use crate::drivers::explorer::{
    Conclusion, Coverage, Explorer, Extreme, Limit, MAX_COPIES, MAX_SUCCESSORS, MAX_TOSSES,
    Options, Outcome, Progress, SmallerCase, SmallerOutcomes,
};
use crate::engine::{
    Coins, Fault, NEVER, NodeName, Setup, Starters, Target, Timing, Tosses, node_name,
};
use crate::scenario::DEFAULT_LIMIT;
use crate::text::{capitalised, counted, grouped, joined, listed};
use crate::{Result, Scenario};

/// The result of [`explore`].
#[derive(Debug, Clone)]
pub struct Exploration {
    /// What the search has settled.
    pub verdict: Outcome,
    /// The states visited.
    pub states: u64,
    /// The random runs that the hunt has tried.
    pub runs: u64,
    /// `None` unless the guarantee holds.
    pub min_messages: Option<u64>,
    /// `None` also where retries make it unbounded.
    pub max_messages: Option<u64>,
    /// A run that fails, if the verdict is that one does.
    pub counterexample: Option<Scenario>,
    /// A run with `min_messages`.
    pub fewest: Option<Scenario>,
    /// A run with `max_messages`.
    pub most: Option<Scenario>,
    /// What `run` reports for the counterexample.
    pub problems: Vec<Problem>,
    /// What went wrong, or that nothing can, or which limit was reached.
    pub summary: String,
    /// Exactly which runs the search is about.
    pub coverage: String,
    /// The scenario breaks an assumption about restarts, but no node restarts, so it holds in vain.
    pub needs_restart: bool,
}

/// Tries every run of a scenario.
///
/// ```
/// use hustings::{Options, Outcome, explore};
///
/// let scenario = "algorithm=peterson&labels=1,2,3&fifo=false".parse()?;
/// let found = explore(&scenario, Options::default())?;
/// assert_eq!(found.verdict, Outcome::Violated);
/// assert!(!hustings::run(&found.counterexample.unwrap()).ok);
/// # Ok::<(), hustings::Error>(())
/// ```
pub fn explore(scenario: &Scenario, options: Options) -> Result<Exploration> {
    let mut explorer = Explorer::new(scenario, options)?;
    while !explorer.advance(u64::MAX) {}
    Ok(explorer.result())
}

impl Explorer {
    /// The answer so far: "incomplete", unless it is already certain.
    pub fn result(&self) -> Exploration {
        let Progress { states, runs, .. } = self.progress();
        let searched = self.coverage();
        let conclusion = self.conclusion();
        let report = conclusion.counterexample().map(|played| Report::of(&*played.run));
        let mut summary = concluded(conclusion, report.as_ref(), &searched);
        let untried = untried(&searched).filter(|_| conclusion.outcome() == Outcome::Holds);
        if let Some(unseen) = untried {
            summary =
                format!("No node restarts, so {unseen}. Allow a restart to try that. {summary}");
        }
        if conclusion.outcome() == Outcome::Incomplete {
            summary += &match searched.promises_only_liveness {
                true => settled(runs, self.hunt.unsettled),
                false => hunted(runs),
            };
        }
        let (fewest, most) = match conclusion {
            Conclusion::Holds { fewest, most } => (Some(fewest), Some(most)),
            _ => (None, None),
        };
        Exploration {
            verdict: conclusion.outcome(),
            states,
            runs,
            min_messages: fewest.and_then(Extreme::exact),
            max_messages: most.and_then(Extreme::exact),
            counterexample: conclusion.counterexample().map(|played| played.scenario.clone()),
            fewest: fewest.and_then(|extreme| extreme.run.clone()),
            most: most.and_then(|extreme| extreme.run.clone()),
            problems: report.map_or(Vec::new(), |report| report.problems),
            summary: summary + &set_aside(&searched),
            coverage: coverage(&searched, conclusion),
            needs_restart: untried.is_some(),
        }
    }
}

/// `report` is that of the counterexample, if there is one.
fn concluded(conclusion: &Conclusion, report: Option<&Report>, searched: &Coverage) -> String {
    let spec = searched.setup.spec();
    match conclusion {
        Conclusion::Unfinished => {
            "Stopped before every run was tried. Nothing had gone wrong so far.".into()
        }
        Conclusion::Holds { fewest, most } => {
            format!("{} {}", holds(fewest, most), assumed(spec.timing))
        }
        Conclusion::Safe => safe(searched),
        Conclusion::NobodyElected => {
            let within =
                searched.last_term.map_or(String::new(), |last| format!(" up to term {last}"));
            format!("Nobody is elected in any run{within}, so the search shows nothing.")
        }
        Conclusion::OnlyLiveness => format!(
            "{} promises only liveness: that the nodes agree in the end. With any delays, no moment \
             is the end, so no search can prove or refute that.",
            spec.name
        ),
        Conclusion::LimitReached(limit, smaller) => limit_reached(*limit, smaller, searched),
        Conclusion::NotReplayed => "The search found a failing order of events, but the simulator \
                                    did not confirm it, so nothing is settled."
            .into(),
        Conclusion::Fails(_) => report.map_or(String::new(), |report| report.verdict.clone()),
        Conclusion::Endless { lap, .. } => match report.and_then(|it| it.assumptions.first()) {
            Some(blame) => format!("{} {blame}", endless(*lap)),
            None => endless(*lap),
        },
    }
}

/// What the scenario asks for in vain, because no node restarts.
fn untried(searched: &Coverage) -> Option<&'static str> {
    let Coverage { setup, instance, options, .. } = searched;
    if options.restarts > 0 || setup.has_recoveries() {
        return None;
    }
    let mut about_restarts = setup.assumptions().filter(|it| it.needs_restart.is_some());
    about_restarts
        .find(|it| (it.breach)(&setup.with_a_restart(), instance).is_some())?
        .needs_restart
}

fn holds(fewest: &Extreme, most: &Extreme) -> String {
    let low = fewest.count.unwrap_or(0);
    let Some(high) = most.count else {
        return format!(
            "The guarantee holds in every run that ends, and a run ends with probability 1. It \
             takes at least {}; unlucky coins can make it take any number.",
            counted(low, "message")
        );
    };
    let messages = counted(high, "message");
    if low == high {
        format!("The guarantee holds in every run, and each takes {messages}.")
    } else if fewest.is_reached && most.is_reached {
        format!("The guarantee holds in every run, with {} to {messages}.", grouped(low))
    } else {
        format!(
            "The guarantee holds in every run. Each takes at least {} and at most {messages}, but \
             these limits may only be reached if links can reorder messages.",
            grouped(low)
        )
    }
}

/// For an election that goes on.
fn safe(searched: &Coverage) -> String {
    let restarts = counted(searched.options.restarts.into(), "restart");
    let promise = match searched.last_term {
        Some(last) => {
            format!("no term has two leaders, in any run up to term {last} and {restarts}")
        }
        None => format!("there are never two leaders at once, in any run with up to {restarts}"),
    };
    let timing = assumed(searched.setup.spec().timing);
    format!("Safety holds: {promise}. {timing} Liveness is not judged, since the run need not end.")
}

fn assumed(timing: Timing) -> &'static str {
    match timing {
        Timing::NoTimers => "Messages may take any time.",
        Timing::Asynchronous => "Messages may take any time, and a timer may expire at any moment.",
        Timing::BoundedDelays => {
            "This assumes that no message is slower than the largest delay, so that a long enough \
             timer never expires before the answer that it waits for."
        }
        Timing::Timely => {
            "This assumes that every timer runs for its own ticks, and that every message keeps to \
             the scenario's delay."
        }
        Timing::Rounds => "This assumes lock-step rounds: every message takes exactly one tick.",
    }
}

pub(super) fn endless(lap: u64) -> String {
    let events = if lap == 0 { "time-outs".into() } else { counted(lap, "message") };
    format!("The run need never end: it can repeat a loop of {events} for ever.")
}

fn hunted(runs: u64) -> String {
    match runs {
        0 => String::new(),
        _ => format!(
            " No failure was found in {} either, which proves nothing.",
            counted(runs, "random run")
        ),
    }
}

/// What the hunt found, where only liveness is promised.
fn settled(runs: u64, unsettled: u64) -> String {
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

fn limit_reached(limit: Limit, smaller: &SmallerOutcomes, searched: &Coverage) -> String {
    let Coverage { options, setup, instance, .. } = searched;
    let case = |case: &SmallerCase| match case {
        SmallerCase::Network(network) => format!("on {}", network.name()),
        SmallerCase::OneStarter(node) => {
            format!("on this network if only {} starts", node_name(*node, setup, instance))
        }
    };
    let (kind, cure) = match limit {
        Limit::States => (counted(options.max_states, "state"), "a smaller network"),
        Limit::Memory => {
            let megabytes = options.max_bytes.div_ceil(1 << 20) as u64;
            (format!("{} MB of memory", grouped(megabytes)), "a smaller network")
        }
        Limit::Choices => {
            let tosses = grouped(MAX_TOSSES as u64);
            let ways = grouped(MAX_SUCCESSORS as u64);
            let kind = format!("{tosses} outcomes of the coins, or {ways} choices, in one step");
            (kind, "a smaller range, or fewer failures")
        }
    };
    let cure = if options.reduce { cure } else { "the reduction" };
    let mut text = format!("Reached the limit of {kind}. Nothing had gone wrong so far.");
    if smaller.holding.is_empty() {
        text += &format!(" Try {cure}.");
    } else {
        let cases = joined(smaller.holding.iter().map(case), ", or ");
        text += &format!(" In a smaller case every run could be tried: none goes wrong {cases}.");
    }
    if !smaller.failing.is_empty() {
        text += &format!(
            " But a run goes wrong {}.",
            joined(smaller.failing.iter().map(case), ", and ")
        );
    }
    text
}

fn drops(setup: &Setup) -> u64 {
    setup.schedule.messages.iter().filter(|entry| entry.1.is_none()).count() as u64
}

/// Sentences, each after a space, on what can fail the scenario's own run but is not searched.
fn set_aside(searched: &Coverage) -> String {
    let setup = searched.given.setup();
    let options = &searched.options;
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
        if timing == Timing::Rounds && setup.delay.max > 1 {
            text += " The scenario's delay was set aside, so its own run may still fail.";
        }
    }
    if !setup.slow.is_empty() && !matches!(timing, Timing::NoTimers | Timing::Asynchronous) {
        text += " The slow links were set aside, so the scenario's own run may still fail.";
    }
    if !setup.schedule.copies.is_empty() && !searched.conditions.duplicates {
        text += " The schedule's copies were set aside; any duplication above 0 covers them.";
    }
    if setup.until != NEVER && !searched.conditions.goes_on {
        text += " Every run was followed to its end, beyond until.";
    }
    // A program has a low limit even if none was asked for.
    if searched.given.given().run.limit.is_some() && setup.limit < DEFAULT_LIMIT {
        text += &format!(" The limit of {} was set aside.", counted(setup.limit, "message"));
    }
    text
}

fn coverage(searched: &Coverage, conclusion: &Conclusion) -> String {
    let Coverage { setup, options, labellings, given, .. } = searched;
    let network = given.network();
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
        starters(searched),
    ];
    let summary_has_timing = matches!(conclusion, Conclusion::Holds { .. } | Conclusion::Safe);
    if setup.spec().has_timers() && !summary_has_timing {
        sentences.push(assumed(setup.spec().timing).into());
    }
    if let Some(last) = searched.last_term {
        sentences.push(format!("No node goes past term {last}."));
    }
    if !searched.instance.elections().is_empty() {
        sentences.push("Each further election may start at any moment.".into());
    }
    let faults = faults(searched);
    if drops(given.setup()) > 0 {
        sentences.push("The schedule's lost messages are set aside.".into());
    } else if faults.is_empty() {
        sentences.push("No link or node fails.".into());
    }
    sentences.extend(faults);
    sentences.join(" ")
}

fn starters(searched: &Coverage) -> String {
    if searched.options.every_starter_set {
        return "Any set of one or more nodes may start, each at any moment.".into();
    }
    if searched.setup.everyone_starts() {
        return "Everyone starts at once.".into();
    }
    let mut nodes: Vec<_> = match &searched.setup.starters {
        Starters::Listed(starters) => starters.iter().map(|wake| wake.0).collect(),
        _ => searched.instance.wakes(searched.setup).map(|wake| NodeName::Place(wake.0)).collect(),
    };
    nodes.dedup();
    match (nodes.len(), capitalised(&listed(nodes.iter().map(|&node| name(node, searched))))) {
        (1, node) => format!("{node} starts."),
        (_, nodes) => format!("{nodes} start, each at any moment."),
    }
}

fn name(node: NodeName, searched: &Coverage) -> String {
    searched.setup.spoken(node, (!searched.options.every_labelling).then_some(searched.instance))
}

fn faults(searched: &Coverage) -> Vec<String> {
    let Options { failures, crashes, restarts, every_labelling, .. } = searched.options;
    // A fault that names a label moves with it from one arrangement to the next.
    let as_given = every_labelling && searched.setup.random_faults == 0;
    let all = match as_given {
        true => searched.setup.faults.clone(),
        false => {
            searched.instance.faults.all().iter().map(|fault| fault.map(NodeName::Place)).collect()
        }
    };
    let name = |node| name(node, searched);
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
    if searched.conditions.loses || searched.conditions.hunt_loses {
        sentences.push("Any message may be lost.".into());
    }
    if searched.conditions.duplicates {
        sentences.push(format!("Up to {MAX_COPIES} messages may arrive twice."));
    }
    if searched.spares_leaders && crashes > 0 {
        sentences.push("Such a crash spares a node while it leads.".into());
    }
    sentences
}
