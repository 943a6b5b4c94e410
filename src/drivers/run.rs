//! One run, and the plain data that tells how it went.

use crate::engine::verdict::{Failure, Property, Verdict};
use crate::engine::{Deposed, Guarantee, NEVER, NodeId, Run, Setup, Tag, Tick, Winner, node_name};
use crate::scenario::Scenario;
use crate::text::{capitalised, counted, listed};
use serde::Serialize;
use std::borrow::Cow;

/// The result of [`run`].
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Whether the algorithm's guarantee held.
    pub ok: bool,
    /// Whether nothing happened that may never happen, such as two leaders at once.
    pub safety: Property,
    /// Whether a leader was elected in the end, and is known as the algorithm promises.
    pub liveness: Property,
    /// What went wrong, and then the broken assumptions; empty if `ok`.
    pub problems: Vec<Problem>,
    /// The assumptions that the scenario breaks, even if this run got away with it.
    pub assumptions: Vec<String>,
    /// Who may win, by the guarantee that was checked.
    pub guarantee: String,
    /// The outcome, in plain words.
    pub verdict: String,
    /// The messages sent.
    pub messages: u64,
    /// In all the messages. docs/measure.md states the encoding.
    pub bits: u64,
    /// How many of them were lost.
    pub lost: u64,
    /// Copies that the links made, which are not among the messages.
    pub duplicated: u64,
    /// The tick of the last delivery.
    pub time: u64,
    /// Best first.
    pub leaders: Vec<Leader>,
    /// The first ten of them, as the verdict names them: `P8`.
    pub leader_names: Vec<String>,
    /// The messages of each kind.
    #[cfg_attr(feature = "web", tsify(type = "Record<string, number>"))]
    pub by_kind: Named<u64>,
    /// In order of phase; empty for an algorithm without phases.
    #[cfg_attr(feature = "web", tsify(type = "Record<string, Phase>"))]
    pub by_phase: Named<Phase>,
    /// The first 1,000 lines that a program printed.
    pub output: Vec<String>,
}

/// Something that went wrong in a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Problem {
    /// What sort of problem it is.
    #[cfg_attr(
        feature = "web",
        tsify(
            type = r#""no-leader" | "several-leaders" | "too-few-leaders" | "wrong-leader" | "uninformed" | "limit" | "undecided" | "error" | "assumption""#
        )
    )]
    pub kind: &'static str,
    /// The problem, in a sentence.
    pub text: String,
    /// For an error in a program: its line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub line: Option<u32>,
}

impl Problem {
    pub(crate) fn new(kind: &'static str, text: String) -> Self {
        Self { kind, text, line: None }
    }
}

/// A node that leads when the run ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Leader {
    /// Its place in the network, from 0.
    pub node: u32,
    /// The node's own label.
    pub label: i64,
    /// Where the algorithm has terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(optional))]
    pub term: Option<u64>,
}

/// What one phase of an algorithm cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Phase {
    /// The messages sent in it.
    pub messages: u64,
    /// From its first send to its last delivery. Phases overlap.
    pub ticks: u64,
    /// The tick of its first send.
    pub start: u64,
    /// The tick of its last delivery.
    pub end: u64,
}

/// Values by name, in a fixed order; an object in JSON.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Named<T>(pub Vec<(Cow<'static, str>, T)>);

impl<T> std::ops::Index<&str> for Named<T> {
    type Output = T;

    fn index(&self, name: &str) -> &T {
        &self.0.iter().find(|entry| entry.0 == name).expect("a declared name").1
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// Runs a scenario to its end. If [`try_run`] would refuse it, nothing is run: the report is not
/// `ok`, and its one problem has the kind `refused`.
pub fn run(scenario: &Scenario) -> Report {
    try_run(scenario).unwrap_or_else(|error| Report {
        problems: vec![Problem::new("refused", error.message.clone())],
        verdict: error.message,
        ..Report::default()
    })
}

/// Runs a scenario to its end. It refuses one that would not fit in memory, or that has a fault on
/// a link that does not exist.
pub fn try_run(scenario: &Scenario) -> crate::Result<Report> {
    super::estimate::check_run(scenario)?;
    let mut simulation = scenario.simulate();
    simulation.finish();
    Ok(Report::of(&*simulation))
}

impl Report {
    /// Reports on a finished run.
    pub fn of(run: &dyn Run) -> Self {
        let (setup, instance, counts, verdict) =
            (run.setup(), run.instance(), run.counts(), run.verdict());
        let assumptions = setup.broken_assumptions(instance, verdict.ok());
        let failures = verdict.failures.iter().map(|failure| Problem {
            kind: failure.kind(),
            text: failure.text(&verdict.leaders, setup, instance),
            line: if let Failure::Error(error) = failure { error.line } else { None },
        });
        let blame = assumptions.iter().filter(|_| !verdict.ok());
        let blame = blame.map(|text| Problem::new("assumption", text.clone()));
        let problems: Vec<Problem> = failures.chain(blame).collect();

        let leader = |&node: &NodeId| Leader {
            node,
            label: setup.value(instance.label(node)),
            term: run.status(node).term,
        };
        let phase = |count: crate::engine::PhaseCount| match count.first {
            NEVER => Phase::default(),
            start => {
                // A run that is cut short leaves messages in flight.
                let end = count.last.min(counts.time).max(start);
                Phase { messages: count.messages, ticks: end - start, start, end }
            }
        };
        let named_phase = |(at, count)| (setup.spec().phase_name(at).into(), phase(count));
        let sentence = match problems.first() {
            None => success(run, &verdict, counts.messages, counts.time),
            Some(first) => {
                let reasons = assumptions.first().map_or("", String::as_str);
                format!("{} {reasons}", first.text).trim_end().into()
            }
        };
        Self {
            ok: verdict.ok(),
            guarantee: promise(setup),
            safety: verdict.safety,
            liveness: verdict.liveness,
            verdict: sentence,
            problems,
            assumptions,
            messages: counts.messages,
            bits: counts.bits(setup),
            by_phase: Named(counts.phases().map(named_phase).collect()),
            lost: counts.lost,
            duplicated: counts.duplicated,
            time: counts.time,
            leaders: verdict.leaders.iter().map(leader).collect(),
            leader_names: verdict
                .leaders
                .iter()
                .take(10)
                .map(|&node| node_name(node, setup, instance))
                .collect(),
            by_kind: Named(
                (setup.kinds().iter().map(|kind| kind.name.clone()).zip(counts.by_kind))
                    // A program's kinds are only those that it might send.
                    .filter(|(_, count)| *count > 0 || !setup.spec().is_program())
                    .collect(),
            ),
            output: run.output().into(),
        }
    }
}

fn success(run: &dyn Run, verdict: &Verdict, messages: u64, time: Tick) -> String {
    let (setup, guarantee) = (run.setup(), run.setup().guarantee());
    if let Some(term) = run.status(verdict.leaders[0]).term {
        return leads_term(run, verdict, term, messages);
    }
    let names = listed(verdict.leaders.iter().map(|&node| node_name(node, setup, run.instance())));
    let verb = if verdict.leaders.len() == 1 { "is" } else { "are" };
    let carrying = match run.status(verdict.leaders[0]).carries {
        Tag::Label(label) if guarantee.winner == Winner::CarriesBest => {
            format!(", carrying label {},", setup.value(label))
        }
        _ => String::new(),
    };
    let known = if guarantee.informed { ", and everyone knows" } else { "" };
    let cost = format!("{} and {}", counted(messages, "message"), counted(time, "tick"));
    let (names, checked) = (capitalised(&names), promise(setup));
    if setup.spec().until.is_some() && !setup.spec().is_program() {
        // Its heartbeats go on, so the cost is that of the whole run and not of the election.
        return format!(
            "{names} leads when the run stops, after {cost}{known}. Checked: {checked}."
        );
    }
    format!("{names}{carrying} {verb} elected after {cost}{known}. Checked: {checked}.")
}

/// Who may win, in a few words.
fn promise(setup: &Setup) -> String {
    let best = if setup.elect_min { "smallest" } else { "largest" };
    let Guarantee { winner, leaders, .. } = setup.guarantee();
    let best = match leaders {
        1 => format!("the {best} label wins"),
        many => format!("the {many} {best} labels win"),
    };
    let some_are_out = setup.deposed != Deposed::Nobody || setup.never_crashed() < setup.nodes();
    match winner {
        Winner::Best if some_are_out => format!("of the nodes that remain, {best}"),
        Winner::Best => best,
        Winner::BestStarter => format!("of the nodes that start, {best}"),
        Winner::CarriesBest => format!("{best}, whichever node carries it"),
        Winner::Anyone => "exactly one node wins, no matter which".into(),
    }
}

/// The same, for an algorithm with terms.
fn leads_term(run: &dyn Run, verdict: &Verdict, term: u64, messages: u64) -> String {
    let name = |&node: &NodeId| node_name(node, run.setup(), run.instance());
    let (leader, cost) = (capitalised(&name(&verdict.leaders[0])), counted(messages, "message"));
    let outdated = match &verdict.leaders[1..] {
        [] => String::new(),
        others => {
            let names = capitalised(&listed(others.iter().map(name)));
            let verb = if others.len() == 1 { "leads" } else { "lead" };
            format!(" {names} still {verb} an older term, which does no harm.")
        }
    };
    format!("{leader} leads term {term}, after {cost}. No term had two leaders.{outdated}")
}
