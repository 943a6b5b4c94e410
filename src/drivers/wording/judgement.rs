//! The judge's verdict, in three lines or fewer.

use super::exploration::endless;
use super::report::{Problem, Report};
use crate::drivers::explorer::Outcome;
use crate::drivers::judge::{
    Judgement, LARGEST_PLAIN_LABEL, Objection, PartlyInformed, Refutation, Shape, Size, Tried,
    WORK_PER_RUN, WinningEnd, judge_scenario,
};
use crate::drivers::task::{Fuel, Task};
use crate::engine::{Labels, Slip};
use crate::scenario::choices::{Feature, NetworkKind};
use crate::text::{counted, grouped, joined, listed};
use crate::{Result, Scenario};

/// The result of [`check`].
#[derive(Debug, Clone)]
pub struct Check {
    /// `Holds` if nothing failed. `Incomplete` only if the program is too slow for the runs that a
    /// verdict needs.
    pub verdict: Outcome,
    /// What went wrong, or that nothing did.
    pub summary: String,
    /// What went well, in one or two sentences.
    pub held: Vec<String>,
    /// A small run that fails. Its `step` is the moment of the failure.
    pub counterexample: Option<Scenario>,
    /// The line of the program at that moment, from 1.
    pub line: Option<u32>,
    /// What `run` reports for the counterexample.
    pub problems: Vec<Problem>,
    /// The runs that went well, by size, from the smallest.
    pub sizes: Vec<Size>,
    /// Only some nodes name the leader, which `announce=true` would count as a failure.
    pub offers_announce: bool,
}

/// Judges the scenario's program, or algorithm. It honours the keys of a question.
///
/// ```
/// let greedy = "class Greedy(Node):\n    def on_start(self): self.win()";
/// let scenario = hustings::Scenario::from_program(greedy, "topology=ring:8")?;
/// let found = hustings::check(&scenario)?;
/// assert_eq!(found.counterexample.unwrap().get("topology"), Some("ring:2"));
/// # Ok::<(), hustings::Error>(())
/// ```
pub fn check(scenario: &Scenario) -> Result<Check> {
    Task::new(|fuel| checked(scenario.clone(), fuel)).finish()
}

/// [`check`], as a task.
pub async fn checked(scenario: Scenario, fuel: Fuel) -> Result<Check> {
    Ok(Check::of(judge_scenario(&scenario, &fuel).await?, &scenario))
}

impl Check {
    /// `asked` is the scenario or the question that was judged.
    pub(crate) fn of(judgement: Judgement, asked: &Scenario) -> Self {
        let verdict = judgement.outcome();
        let Judgement { failure, was_too_slow, mut tried, winning_end, is_winner_demanded } =
            judgement;
        let Some(refutation) = failure else {
            let mut summary = String::from(match was_too_slow {
                true => {
                    "No failure was found, but the program is too slow for all the runs that a verdict needs."
                }
                false => "No failure was found. That is no proof for larger networks.",
            });
            if let Some(PartlyInformed { nodes, unaware }) = tried.partly_informed {
                summary += &format!(
                    " Only some nodes name the leader: in one run, {unaware} of the {nodes} nodes \
                     never did. The setting `announce` demands that all do."
                );
            }
            return Self {
                verdict,
                summary,
                offers_announce: tried.partly_informed.is_some(),
                held: runs(&tried).into_iter().chain(schedules(&tried)).collect(),
                counterexample: None,
                line: None,
                problems: Vec::new(),
                sizes: tried.sizes,
            };
        };
        let failing = refutation.scenario.as_ref().map_or(0, |run| run.setup().nodes());
        tried.sizes.retain(|size| size.nodes < failing);
        let report = refutation.played.as_ref().map(|played| Report::of(&*played.run));
        let mut summary = refuted(&refutation, report.as_ref(), asked);
        if let Some(end) = winning_end {
            summary += &whom_it_elects(end, is_winner_demanded);
        }
        let slip = refutation.scenario.as_ref().and_then(|run| run.algorithm().slips.first());
        if let Some(Slip { line, text }) = slip {
            summary += &format!(" Look at line {line}. {text}");
        }
        Self {
            verdict,
            summary,
            offers_announce: false,
            held: Vec::from_iter(runs(&tried)),
            line: slip.map(|slip| slip.line).or(refutation.line),
            counterexample: refutation.scenario,
            problems: report.map_or(Vec::new(), |report| report.problems),
            sizes: tried.sizes,
        }
    }
}

fn whom_it_elects(end: WinningEnd, is_demanded: bool) -> String {
    let (seen, word) = match end {
        WinningEnd::Smallest => ("The smallest label won in every run that was tried", "min"),
        WinningEnd::Largest => ("The largest label won in every run that was tried", "max"),
        WinningEnd::Neither => {
            ("There was one leader in every run, but with no fixed label", "any")
        }
    };
    match (end, is_demanded) {
        (WinningEnd::Neither, true) => String::new(),
        (_, true) => format!(" {seen}, but the question asks for the other end."),
        _ => format!(" {seen}. If you mean that, write `elects = \"{word}\"` in the class."),
    }
}

/// What a program may not use, as its source has it.
pub fn feature_name(feature: Feature) -> &'static str {
    match feature {
        Feature::Size => "self.n",
        Feature::Neighbours => "self.neighbours",
        Feature::Random => "random",
        Feature::Timers => "timers",
        Feature::Label => "self.label",
        Feature::Prev => "the port PREV",
    }
}

fn refuted(refutation: &Refutation, report: Option<&Report>, asked: &Scenario) -> String {
    let why = match &refutation.objection {
        Objection::Uses(feature) => {
            return format!(
                "The program uses {}, which the question does not allow.",
                feature_name(*feature)
            );
        }
        Objection::Fails => report.map_or(String::new(), |report| failure(report, refutation)),
        Objection::Endless { lap } => endless(*lap),
        Objection::DoesNotEnd => {
            format!("The run has not ended after {} steps.", grouped(WORK_PER_RUN))
        }
        Objection::NeverSettles => "No leader settles, even long after the last fault.".into(),
        Objection::OverBound { bound, sent, allowed } => format!(
            "It sends {}, and the bound {bound} allows {}.",
            counted(*sent, "message"),
            grouped(*allowed)
        ),
    };
    let place = refutation.scenario.as_ref().map_or(String::new(), |run| place(run, asked));
    format!("It fails on {place}. {why}")
}

fn failure(report: &Report, refutation: &Refutation) -> String {
    let mut text = String::new();
    let mut problems = report.problems.iter();
    // A limit that only stopped the run matters less than what went wrong before it.
    let limited = refutation.played.as_ref().is_some_and(|played| {
        played.verdict.meets_limit() && played.verdict.first_failure().is_some()
    });
    let Some(first) = problems.nth(usize::from(limited)) else { return text };
    text += &first.text;
    if let Some(line) = refutation.line.filter(|_| first.line.is_none()) {
        text += &format!(" That comes from line {line}.");
    }
    // What a program assumes is only guessed from its source.
    let is_built_in =
        refutation.scenario.as_ref().is_some_and(|run| !run.setup().spec().is_program());
    if let Some(blame) = report.assumptions.first().filter(|_| is_built_in) {
        text += &format!(" {blame}");
    }
    text
}

/// Such as "a ring of 3 nodes labelled -3, -1 and -2".
fn place(run: &Scenario, asked: &Scenario) -> String {
    let setup = run.setup();
    let kind = network_name(run.own_network().kind());
    let mut text = format!("{kind} of {}", counted(setup.nodes().into(), "node"));
    if let Labels::Listed { values, sorted } = &setup.labels {
        let is_unusual = |label: &i64| !(1..=LARGEST_PLAIN_LABEL).contains(label);
        if sorted.len() > 1 && sorted.first() == sorted.last() {
            text += ", which all have the same label";
        } else if values.iter().any(is_unusual) {
            text += &format!(" labelled {}", listed(values.iter().map(i64::to_string)));
        }
    }
    let is_slower = setup.delay.max > asked.setup().delay.max || !setup.slow.is_empty();
    let has = |is_link: bool| setup.faults.iter().any(|it| it.target.ends().is_some() == is_link);
    if setup.spec().has_terms {
        text += match (has(true), has(false)) {
            (true, true) => ", with a split and a crash",
            (true, false) => ", with a split",
            (false, true) => ", with a crash",
            (false, false) if is_slower => ", with long delays",
            (false, false) => "",
        };
    }
    text
}

fn network_name(kind: NetworkKind) -> &'static str {
    match kind {
        NetworkKind::Ring => "a ring",
        NetworkKind::Path => "a path",
        NetworkKind::Star => "a star",
        NetworkKind::Tree => "a tree",
        NetworkKind::Complete => "a complete graph",
        NetworkKind::Random => "a random graph",
        NetworkKind::Hypercube => "a hypercube",
        NetworkKind::Torus => "a torus",
        NetworkKind::Grid => "a grid",
        NetworkKind::Graph | NetworkKind::Empty => "a network",
    }
}

/// "2 to 32 nodes", or "5 nodes".
fn range(least: u32, most: u32) -> String {
    let from = if least == most { String::new() } else { format!("{least} to ") };
    format!("{from}{}", counted(most.into(), "node"))
}

fn runs(tried: &Tried) -> Option<String> {
    let nodes = range(tried.sizes.first()?.nodes, tried.sizes.last()?.nodes);
    let runs = counted(tried.sizes.iter().map(|size| u64::from(size.runs)).sum(), "run");
    let mut shapes = Vec::new();
    for name in tried.shapes.iter().copied().map(shape_name) {
        if !shapes.contains(&name) {
            shapes.push(name);
        }
    }
    let varied = [
        (tried.varied_labels, "labels"),
        (tried.varied_delays, "delays"),
        (tried.made_trouble, "splits"),
        (tried.made_trouble, "crashes"),
    ];
    let varied = Vec::from_iter(varied.into_iter().filter(|it| it.0).map(|it| it.1));
    let with =
        if varied.is_empty() { String::new() } else { format!(", with many {}", all_of(&varied)) };
    Some(format!("{runs} went well, on {} of {nodes}{with}.", all_of(&shapes)))
}

/// `a, b and c`, however many there are.
fn all_of(items: &[&str]) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", joined(others, ", ")),
        _ => items.concat(),
    }
}

fn shape_name(shape: Shape) -> &'static str {
    match shape {
        Shape::Path | Shape::Own(NetworkKind::Path) => "paths",
        Shape::Star | Shape::Own(NetworkKind::Star) => "stars",
        Shape::Cycle | Shape::Own(NetworkKind::Ring) => "rings",
        Shape::Tree | Shape::Own(NetworkKind::Tree) => "trees",
        Shape::Complete | Shape::Own(NetworkKind::Complete) => "complete graphs",
        Shape::CliqueWithTail => "cliques with a tail",
        Shape::Random | Shape::Own(NetworkKind::Random) => "random graphs",
        Shape::Own(NetworkKind::Hypercube) => "hypercubes",
        Shape::Own(NetworkKind::Torus) => "tori",
        Shape::Own(NetworkKind::Grid) => "grids",
        Shape::Own(NetworkKind::Graph | NetworkKind::Empty) => "this network",
    }
}

/// How far the search and the hunt got.
fn schedules(tried: &Tried) -> Option<String> {
    let searched = tried.searched.first().zip(tried.searched.last()).map(|(&least, &most)| {
        let terms = tried.last_term.map_or(String::new(), |last| format!(" up to term {last}"));
        format!("every schedule on {}{terms}", range(least, most))
    });
    let hunted = (tried.hunted_runs > 0).then(|| {
        let runs = counted(tried.hunted_runs, "random schedule");
        format!("{runs} on up to {}", counted(tried.hunted_nodes.into(), "node"))
    });
    match (searched, hunted) {
        (Some(searched), Some(hunted)) => Some(format!("So did {searched}, and {hunted}.")),
        (Some(searched), None) => Some(format!("So did {searched}.")),
        (None, Some(hunted)) => {
            Some(format!("So did {hunted}. There are too many to try them all."))
        }
        (None, None) => None,
    }
}
