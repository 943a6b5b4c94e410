//! The plain data that tells how one run went.

use crate::drivers::estimate::check_run;
use crate::engine::verdict::{Failure, Property, Verdict};
use crate::engine::{
    Deposed, Guarantee, NEVER, NodeId, PhaseCount, Run, Setup, Tag, Tick, Winner, node_name,
};
use crate::scenario::Scenario;
use crate::text::{capitalised, counted, grouped, listed};
use serde::Serialize;
use std::borrow::Cow;

/// A report names so many of the leaders.
const NAMED_LEADERS: usize = 10;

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
    /// The part of the verdict to show large: the first sentence of a success, or all of a failure.
    pub headline: String,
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
            type = r#""no-leader" | "several-leaders" | "too-few-leaders" | "wrong-leader" | "uninformed" | "unstable" | "limit" | "undecided" | "error" | "assumption""#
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
    fn new(kind: &'static str, text: String) -> Self {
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
        headline: error.message.clone(),
        verdict: error.message,
        ..Report::default()
    })
}

/// Runs a scenario to its end. It refuses one that would not fit in memory, or that has a fault on
/// a link that does not exist.
pub fn try_run(scenario: &Scenario) -> crate::Result<Report> {
    check_run(scenario)?;
    let mut simulation = scenario.simulate();
    simulation.finish();
    Ok(Report::of(&*simulation))
}

impl Report {
    /// Reports on a finished run.
    pub fn of(run: &dyn Run) -> Self {
        let setup = run.setup();
        let instance = run.instance();
        let counts = run.counts();
        let verdict = run.verdict();
        let assumptions = setup.broken_assumptions(instance, verdict.ok());
        let problems = problems(run, &verdict, &assumptions);
        let guarantee = promise(setup);
        let Sentences { headline, details } = match (problems.first(), assumptions.first()) {
            (None, _) => success(run, &verdict, counts.messages, &guarantee),
            (Some(first), None) => Sentences::only(first.text.clone()),
            (Some(first), Some(blame)) => Sentences::only(format!("{} {blame}", first.text)),
        };
        let leader = |&node: &NodeId| Leader {
            node,
            label: setup.value(instance.label(node)),
            term: run.status(node).term,
        };
        let name = |&node: &NodeId| node_name(node, setup, instance);
        let named_phase =
            |(at, count)| (setup.spec().phase_name(at).into(), Phase::of(count, counts.time));
        let by_phase = Named(counts.phases().map(named_phase).collect());
        let bits = counts.bits(setup);
        let by_kind = counts.kinds(setup).map(|(kind, count)| (kind.name.clone(), count));
        Self {
            ok: verdict.ok(),
            guarantee,
            safety: verdict.safety,
            liveness: verdict.liveness,
            verdict: [&headline[..], &details].concat(),
            headline,
            problems,
            assumptions,
            messages: counts.messages,
            bits,
            by_phase,
            lost: counts.lost,
            duplicated: counts.duplicated,
            time: counts.time,
            leaders: verdict.leaders.iter().map(leader).collect(),
            leader_names: verdict.leaders.iter().take(NAMED_LEADERS).map(name).collect(),
            by_kind: Named(by_kind.collect()),
            output: run.output().into(),
        }
    }
}

impl Phase {
    fn of(count: PhaseCount, last_delivery: Tick) -> Self {
        if count.first == NEVER {
            return Self::default();
        }
        // A run that is cut short leaves messages in flight.
        let end = count.last.min(last_delivery).max(count.first);
        Self { messages: count.messages, ticks: end - count.first, start: count.first, end }
    }
}

/// What went wrong, and then the assumptions that may be to blame.
fn problems(run: &dyn Run, verdict: &Verdict, assumptions: &[String]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for failure in &verdict.failures {
        problems.push(Problem {
            kind: failure.kind().name(),
            text: failure.text(&verdict.leaders, run.setup(), run.instance()),
            line: if let Failure::Error(error) = failure { error.line } else { None },
        });
    }
    if !verdict.ok() {
        problems.extend(assumptions.iter().map(|text| Problem::new("assumption", text.clone())));
    }
    problems
}

struct Sentences {
    headline: String,
    /// Each further sentence, after a space.
    details: String,
}

impl Sentences {
    fn only(headline: String) -> Self {
        Self { headline, details: String::new() }
    }
}

fn success(run: &dyn Run, verdict: &Verdict, messages: u64, promise: &str) -> Sentences {
    let setup = run.setup();
    let guarantee = setup.guarantee();
    if guarantee.is_none() {
        return unjudged(run, verdict, messages);
    }
    let status = run.status(verdict.leaders[0]);
    if let Some(term) = status.term {
        return leads_term(run, verdict, term, messages);
    }
    let names = verdict.leaders.iter().map(|&node| node_name(node, setup, run.instance()));
    let names = capitalised(&listed(names));
    let verb = if verdict.leaders.len() == 1 { "is" } else { "are" };
    let carrying = match status.carries {
        Tag::Label(label) if guarantee.winner == Winner::CarriesBest => {
            format!(", carrying label {},", setup.value(label))
        }
        _ => String::new(),
    };
    let known = if guarantee.informed { ", and everyone knows" } else { "" };
    // A node may win by a time-out, after the last delivery.
    let ticks = run.time().max(run.leadership().last_elected.unwrap_or(0));
    let cost = [counted(messages, "message"), counted(ticks, "tick")].join(" and ");
    let headline = match setup.goes_on() {
        // The cost is that of the whole run, with its heartbeats, and not of the election.
        true => format!("{names} leads when the run stops, after {cost}{known}."),
        false => [&names[..], &carrying, " ", verb, " elected after ", &cost, known, "."].concat(),
    };
    Sentences { headline, details: [" Checked: ", promise, "."].concat() }
}

fn unjudged(run: &dyn Run, verdict: &Verdict, messages: u64) -> Sentences {
    let names = verdict.leaders.iter().map(|&node| node_name(node, run.setup(), run.instance()));
    let who = match verdict.leaders.len() {
        0 => "No node leads".into(),
        1 => format!("{} leads", capitalised(&listed(names))),
        _ => format!("{} lead", capitalised(&listed(names))),
    };
    let headline = format!("{who} at the end, after {}.", counted(messages, "message"));
    Sentences { headline, details: " Who leads was not checked, because of elect=none.".into() }
}

/// Who may win, in a few words.
fn promise(setup: &Setup) -> String {
    let best = if setup.elect_min { "smallest" } else { "largest" };
    let Guarantee { winner, leaders, .. } = setup.guarantee();
    let best = match leaders {
        1 => ["the ", best, " label wins"].concat(),
        many => format!("the {many} {best} labels win"),
    };
    let some_are_out = setup.deposed != Deposed::Nobody || setup.never_crashed() < setup.nodes();
    match winner {
        Winner::Best if some_are_out => format!("of the nodes that remain, {best}"),
        Winner::Best => best,
        Winner::BestStarter => format!("of the nodes that start, {best}"),
        Winner::CarriesBest => format!("{best}, whichever node carries it"),
        Winner::Anyone => match leaders {
            0 => "nothing is promised about who wins".into(),
            1 => "exactly one node wins, no matter which".into(),
            many => format!("exactly {many} nodes win, no matter which"),
        },
    }
}

/// A success, for an algorithm with terms.
fn leads_term(run: &dyn Run, verdict: &Verdict, term: u64, messages: u64) -> Sentences {
    let setup = run.setup();
    let name = |&node: &NodeId| node_name(node, setup, run.instance());
    let leader = verdict.leaders[0];
    let headline = format!(
        "{} leads term {term}, after {}.",
        capitalised(&name(&leader)),
        counted(messages, "message")
    );
    let mut details = String::new();
    let win = run.leadership().wins.iter().rfind(|win| win.node == leader);
    if let Some(win) = win.filter(|_| setup.goes_on() && !setup.until_elected) {
        details += &format!(" It has kept that term since tick {}.", grouped(win.tick));
    }
    details += " No term had two leaders.";
    if let others @ [_, ..] = &verdict.leaders[1..] {
        let names = capitalised(&listed(others.iter().map(name)));
        let verb = if others.len() == 1 { "leads" } else { "lead" };
        details += &format!(" {names} still {verb} an older term, which does no harm.");
    }
    Sentences { headline, details }
}
