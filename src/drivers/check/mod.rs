//! The Check button: runs on many sizes, labellings and delays, and then Break on the smallest
//! networks and its hunt on the others. It says what held, or gives the smallest failing run.
//!
//! Everything else in the scenario stays: the kind of network, the starters, the faults, `fifo`
//! and `announce`. Nothing depends on the clock, so a check always gives the same answer.

mod demands;
mod samples;
#[cfg(test)]
mod tests;

pub use demands::{Bound, Demands};

use super::estimate::check_run;
use super::explorer::{Explorer, Options, Outcome};
use super::run::{Problem, Report};
use crate::engine::{Halt, NEVER, Run};
use crate::program::steps_taken;
use crate::text::{counted, grouped, listed};
use crate::{Result, Scenario};

/// A run goes on by this much work at a time.
const SLICE: u64 = 5000;
/// A run that takes more slices than this is given up.
const MOST_SLICES: u64 = 100_000;
/// The explorer's unit of work, in deliveries.
const TRANSITION_WORK: u64 = 20;
/// Break tries networks of up to this many nodes, and every labelling of up to this many.
const SEARCHED_NODES: u32 = 9;
const PERMUTED_NODES: u32 = 5;
const STATES_PER_SEARCH: u64 = 300_000;
/// On each other network, the hunt's runs have at least this many nodes and links in all.
const HUNTED_PARTS: u64 = 2000;
/// A mark needs a search of this many nodes. Larger ones get fewer states, since a whole class waits.
const MARKED_NODES: u32 = 3;
const STATES_PER_MARKED_SEARCH: u64 = 40_000;
/// The steps that a program may take while it is marked: in one run, and in all.
const STEPS_PER_RUN: u64 = 100_000_000;
const STEPS_PER_MARK: u64 = 400_000_000;

/// The result of [`check`].
#[derive(Debug, Clone)]
pub struct Check {
    /// `Holds` if nothing failed, every run ended and Break settled at least one network.
    pub verdict: Outcome,
    /// What went wrong, or that nothing did.
    pub summary: String,
    /// A sentence for each thing that held.
    pub held: Vec<String>,
    /// The failing run with the fewest nodes.
    pub counterexample: Option<Scenario>,
    /// What `run` reports for it.
    pub problems: Vec<Problem>,
    /// The runs that went well, by size, from the smallest.
    pub sizes: Vec<Size>,
}

/// The runs of one size that went well.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Size {
    /// The number of nodes.
    pub nodes: u32,
    /// How many runs there were.
    pub runs: u32,
    /// The most messages in any of them, or in any run that Break found.
    pub most_messages: u64,
}

/// Tries the scenario's program, or algorithm, on many runs.
///
/// ```
/// let greedy = "class Greedy(Node):\n    def on_start(self): self.win()";
/// let scenario = hustings::Scenario::from_program(greedy, "topology=ring:8")?;
/// let found = hustings::check(&scenario)?;
/// assert_eq!(found.counterexample.unwrap().get("topology"), Some("ring:2"));
/// # Ok::<(), hustings::Error>(())
/// ```
pub fn check(scenario: &Scenario) -> Result<Check> {
    let mut checker = Checker::new(scenario)?;
    while !checker.advance(u64::MAX) {}
    Ok(checker.result())
}

/// A search through terms is slow on more.
const SEARCHED_NODES_WITH_TERMS: u32 = 3;

fn is_endless(problems: &[Problem]) -> bool {
    problems.first().is_some_and(|first| first.kind == "limit")
}

enum Task {
    Run(Scenario, Box<dyn Run>, u64),
    Search(Scenario, bool, Box<Explorer>),
    Hunt(u32, Box<Explorer>),
}

/// [`check`], a slice at a time.
pub struct Checker {
    samples: samples::Samples,
    /// The networks that Break has yet to try, the smallest last, and whether in every labelling.
    searches: Vec<(Scenario, bool)>,
    options: Options,
    task: Option<Task>,
    tasks_done: usize,
    sizes: Vec<Size>,
    /// The networks that Break has settled, and whether in every labelling.
    settled: Vec<(Scenario, bool)>,
    /// The sizes that the hunt has tried since, each with its runs.
    hunted: Vec<(u32, u64)>,
    /// Why a run or the last search did not come to an end.
    unfinished_run: Option<String>,
    unfinished_search: Option<String>,
    failure: Option<(Scenario, String, Vec<Problem>)>,
    is_done: bool,
    /// Only for a mark.
    demands: Option<Demands>,
    /// A program's steps: in all, and before the present task.
    steps: (u64, u64),
}

impl Checker {
    /// Refuses a scenario of which no run can be made.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        Self::demanding(scenario, None)
    }

    /// With `demands` it is stricter, tries more runs, and stops after a fixed amount of work.
    pub fn demanding(scenario: &Scenario, demands: Option<Demands>) -> Result<Self> {
        let samples = samples::Samples::of(scenario, demands.as_ref())?;
        let has_terms = scenario.setup().spec().has_terms;
        let most = if has_terms { SEARCHED_NODES_WITH_TERMS } else { SEARCHED_NODES };
        let small = samples.networks().iter().rev().filter(|it| it.setup().nodes() <= most);
        Ok(Self {
            searches: small.map(|it| (it.clone(), it.setup().nodes() <= PERMUTED_NODES)).collect(),
            samples,
            options: Options { max_states: STATES_PER_SEARCH, ..Options::of(scenario) },
            task: None,
            tasks_done: 0,
            sizes: Vec::new(),
            settled: Vec::new(),
            hunted: Vec::new(),
            unfinished_run: None,
            unfinished_search: None,
            failure: None,
            is_done: false,
            demands,
            steps: (0, 0),
        })
    }

    /// Does about `budget` deliveries' worth of work, and says whether the answer is ready. How
    /// the work is cut into calls never changes the answer.
    pub fn advance(&mut self, budget: u64) -> bool {
        for _ in 0..budget.div_ceil(SLICE).max(1) {
            let before = steps_taken();
            match self.task.take().or_else(|| self.next_task()) {
                Some(task) => self.task = self.work_on(task),
                None => self.is_done = true,
            }
            self.steps.0 += steps_taken() - before;
            if self.demands.is_some() && !self.is_done {
                self.stop_if_slow();
            }
            if self.is_done {
                break;
            }
        }
        self.is_done
    }

    /// The share of the work that is done, from 0 to 1, roughly.
    pub fn progress(&self) -> f64 {
        let searched =
            self.settled.len() as f64 / (self.settled.len() + self.searches.len() + 1) as f64;
        let sampled =
            self.tasks_done as f64 / (self.tasks_done + self.samples.left()).max(1) as f64;
        if self.is_done { 1.0 } else { (sampled + searched) / 2.0 }
    }

    fn stop_if_slow(&mut self) {
        let (all, before) = self.steps;
        let why = format!("The program took over {} steps in all.", grouped(STEPS_PER_MARK));
        match &self.task {
            Some(Task::Run(sample, ..)) if all - before > STEPS_PER_RUN => {
                let why = format!("The run has not ended after {} steps.", grouped(STEPS_PER_RUN));
                self.failure = Some((sample.clone(), why, Vec::new()));
            }
            _ if all <= STEPS_PER_MARK => return,
            Some(Task::Search(..)) => self.unfinished_search = Some(why),
            _ if self.samples.left() == 0 && self.task.is_none() => {
                self.unfinished_search = Some(why);
            }
            _ => self.unfinished_run = Some(why),
        }
        self.is_done = true;
    }

    fn next_task(&mut self) -> Option<Task> {
        self.steps.1 = self.steps.0;
        let sampling = self.failure.is_none() && self.unfinished_run.is_none();
        if sampling && let Some(sample) = self.samples.find(|it| check_run(it).is_ok()) {
            let run = sample.simulate();
            return Some(Task::Run(sample, run, 0));
        }
        // Any failure decides a mark. Break only has to shorten a run that never ends.
        if self.demands.is_some() && self.failure.as_ref().is_some_and(|it| !is_endless(&it.2)) {
            return None;
        }
        let smallest = self.failure.as_ref().map_or(u32::MAX, |failure| failure.0.setup().nodes());
        let Some((network, every_labelling)) =
            self.searches.pop().filter(|it| it.0.setup().nodes() <= smallest)
        else {
            return self.next_hunt();
        };
        let mut options = Options { every_labelling, ..self.options };
        let is_needed = self.failure.is_none() && !self.has_searched_enough();
        if self.demands.is_some() && !is_needed {
            options.max_states = STATES_PER_MARKED_SEARCH;
        }
        let explorer = Explorer::new(&network, options).ok()?;
        Some(Task::Search(network, every_labelling, Box::new(explorer)))
    }

    /// Random runs on the smallest network that is left. A mark has no time for them.
    fn next_hunt(&self) -> Option<Task> {
        if self.demands.is_some() || self.failure.is_some() || self.unfinished_run.is_some() {
            return None;
        }
        let settled = self.settled.iter().map(|it| it.0.setup().nodes());
        let done = settled.chain(self.hunted.iter().map(|it| it.0)).max().unwrap_or(0);
        let network = self.samples.networks().iter().find(|it| it.setup().nodes() > done)?;
        let parts = u64::from(network.setup().nodes()) + network.setup().topology.links();
        let runs = Some(HUNTED_PARTS.div_ceil(parts));
        let options = Options { every_labelling: false, runs, ..self.options };
        let explorer = Explorer::new(network, options).ok()?.only_hunting();
        Some(Task::Hunt(network.setup().nodes(), Box::new(explorer)))
    }

    /// Two nodes are enough for a check, but not for a mark, unless terms make three too many.
    fn has_searched_enough(&self) -> bool {
        self.settled.iter().any(|(network, _)| {
            let setup = network.setup();
            let is_largest = self.searches.is_empty() && self.unfinished_search.is_none();
            self.demands.is_none()
                || setup.nodes() >= MARKED_NODES
                || setup.spec().has_terms
                || is_largest && self.is_done
        })
    }

    /// Gives the task back unless it is over.
    fn work_on(&mut self, mut task: Task) -> Option<Task> {
        match &mut task {
            Task::Run(sample, run, slices) => {
                *slices += 1;
                if run.advance(NEVER, SLICE) == Halt::Finished {
                    self.after_run(sample, Report::of(&**run));
                } else if *slices == MOST_SLICES {
                    self.unfinished_run = Some(format!(
                        "A run on {} took too long, and was given up.",
                        sample.network()
                    ));
                } else {
                    return Some(task);
                }
            }
            Task::Search(network, every_labelling, explorer) => {
                if !explorer.advance(SLICE / TRANSITION_WORK) {
                    return Some(task);
                }
                self.after_search(network, *every_labelling, explorer);
            }
            Task::Hunt(nodes, explorer) => {
                if !explorer.advance(SLICE / TRANSITION_WORK) {
                    return Some(task);
                }
                let found = explorer.result();
                match found.counterexample {
                    Some(run) => self.failure = Some((run, found.summary, found.problems)),
                    None => self.hunted.push((*nodes, found.runs)),
                }
            }
        }
        None
    }

    fn size(&mut self, nodes: u32) -> &mut Size {
        let at = self.sizes.partition_point(|size| size.nodes < nodes);
        if self.sizes.get(at).is_none_or(|size| size.nodes != nodes) {
            self.sizes.insert(at, Size { nodes, runs: 0, most_messages: 0 });
        }
        &mut self.sizes[at]
    }

    fn after_run(&mut self, sample: &Scenario, report: Report) {
        self.tasks_done += 1;
        let unmet = self.demands.as_ref().and_then(|demands| demands.unmet(sample, &report));
        if let Some(why) = unmet {
            self.failure = Some((sample.clone(), why, Vec::new()));
        } else if report.ok {
            let size = self.size(sample.setup().nodes());
            (size.runs, size.most_messages) =
                (size.runs + 1, size.most_messages.max(report.messages));
        } else if report.problems[0].kind == "undecided" && self.demands.is_none() {
            self.unfinished_run = Some(format!("On {}: {}", sample.network(), report.verdict));
        } else {
            self.failure = Some((sample.clone(), report.verdict, report.problems));
        }
    }

    fn after_search(&mut self, network: &Scenario, every_labelling: bool, explorer: &Explorer) {
        let found = explorer.result();
        match (found.verdict, found.counterexample) {
            (_, Some(run)) => {
                // A sample of the same size is as small, and needs no schedule, unless it only
                // ends at the limit on messages.
                let is_plain = |(sample, _, problems): &(Scenario, String, Vec<Problem>)| {
                    sample.setup().nodes() == run.setup().nodes() && !is_endless(problems)
                };
                if !self.failure.as_ref().is_some_and(is_plain) {
                    self.failure = Some((run, found.summary, found.problems));
                }
                self.searches.clear();
            }
            (Outcome::Holds, _) => {
                let unmet = |run: Scenario| {
                    let why = self.demands.as_ref()?.excess(&run, found.max_messages?)?;
                    Some((run, why, Vec::new()))
                };
                if let Some(failure) = found.most.and_then(unmet) {
                    return self.failure = Some(failure);
                }
                let size = self.size(network.setup().nodes());
                size.most_messages = size.most_messages.max(found.max_messages.unwrap_or(0));
                self.settled.push((network.clone(), every_labelling));
            }
            _ => {
                self.unfinished_search = Some(found.summary);
                self.searches = Vec::from_iter(every_labelling.then(|| (network.clone(), false)));
            }
        }
    }

    /// The answer so far: "incomplete", unless it is already certain.
    pub fn result(&self) -> Check {
        let (verdict, summary) = match (&self.failure, &self.unfinished_run) {
            (Some((run, summary, _)), _) => (
                Outcome::Violated,
                format!("It fails on {}. {summary}", counted(run.setup().nodes().into(), "node")),
            ),
            _ if !self.is_done => (Outcome::Incomplete, "Stopped early. No failure so far.".into()),
            (_, Some(why)) => (Outcome::Incomplete, format!("No failure was found. {why}")),
            _ if !self.has_searched_enough() => {
                let why = self.unfinished_search.as_deref().unwrap_or("The network is too large.");
                (
                    Outcome::Incomplete,
                    format!("No failure was found, but Break could not try every schedule. {why}"),
                )
            }
            _ => (
                Outcome::Holds,
                "No failure was found. That is no proof for larger networks.".into(),
            ),
        };
        let smallest = self.failure.as_ref().map_or(u32::MAX, |failure| failure.0.setup().nodes());
        let sizes: Vec<Size> =
            self.sizes.iter().copied().filter(|size| size.nodes < smallest).collect();
        Check {
            verdict,
            summary,
            held: self.held(&sizes, smallest),
            counterexample: self.failure.as_ref().map(|failure| failure.0.clone()),
            problems: self.failure.as_ref().map_or(Vec::new(), |failure| failure.2.clone()),
            sizes,
        }
    }

    fn held(&self, sizes: &[Size], smallest_failure: u32) -> Vec<String> {
        let mut held = Vec::new();
        if let (Some(first), Some(last)) = (sizes.first(), sizes.last()) {
            let runs = counted(sizes.iter().map(|size| u64::from(size.runs)).sum(), "run");
            let from = if first == last { String::new() } else { format!("{} to ", first.nodes) };
            let delays = if self.samples.varies_delays() { " and delays" } else { "" };
            held.push(format!(
                "{runs} on {from}{}, with different labels{delays}, went well.",
                counted(last.nodes.into(), "node")
            ));
        }
        for (every_labelling, labels) in [(true, "every order"), (false, "one order")] {
            let settled = self.settled.iter().filter(|it| it.1 == every_labelling);
            let nodes = settled.map(|it| it.0.setup().nodes()).filter(|n| *n < smallest_failure);
            let nodes: Vec<String> = nodes.map(|nodes| nodes.to_string()).collect();
            if !nodes.is_empty() {
                let sizes = listed(nodes);
                held.push(format!(
                    "Every schedule on {sizes} nodes, with {labels} of the labels, went well."
                ));
            }
        }
        let hunted = Vec::from_iter(self.hunted.iter().filter(|it| it.1 > 0));
        if let (Some((first, _)), Some((last, _))) = (hunted.first(), hunted.last()) {
            let runs = counted(hunted.iter().map(|it| it.1).sum(), "run");
            let from = if first == last { String::new() } else { format!("{first} to ") };
            held.push(format!(
                "{runs} against a random adversary, on {from}{last} nodes, went well."
            ));
        }
        held
    }
}
