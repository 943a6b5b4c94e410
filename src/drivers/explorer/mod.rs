//! The adversary: tries every schedule of a scenario, and hands back the ones worth watching.
//!
//! For each labelling, `search` builds the graph of states by the rules in `model`, and picks
//! paths from it. `counterexample` turns a path into a scenario, checks that in the simulator, and
//! simplifies it. The `hunt` takes turns with the search, and tries random runs of the same model.
//! All of it goes in small steps, so a caller can stop at any point.

mod automata;
mod counterexample;
mod extremes;
pub(crate) mod hunt;
mod model;
mod options;
mod search;
mod wording;

pub use options::{Exploration, Options, Outcome, Progress};

use super::labellings::Labellings;
use crate::text::grouped;
use crate::{Error, Result, Scenario};
use automata::{Answer, AutomataSearch};
use counterexample::overrides::Overrides;
use counterexample::shrink::{Goal, Shrink};
use counterexample::trace::Trace;
use extremes::Extremes;
use hunt::Hunt;
use model::moves::{Conditions, Model};
use search::analysis::{Analysis, Nearest};
use search::safety_proof::SafetyProof;
use search::store::Status;
use search::{Finding, Search};

pub const MAX_NODES: u32 = 4096;
pub const MAX_LINKS: u64 = 25_000;
pub const MAX_LABELLINGS: u64 = 1_000_000;
/// Stored states are found by 32-bit places.
const MAX_BYTES: usize = 2 << 30;

/// A search that gets this large hands over to `automata`, which takes longer to set up.
const AUTOMATA_AFTER: u64 = 10_000;

const CHOSEN_BY_THE_SEARCH: [&str; 7] =
    ["schedule", "coins", "limit", "until", "loss", "duplication", "slow"];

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

/// What a run is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Failure,
    /// With the messages of one lap.
    Endless(u64),
    Fewest,
    Most,
}

enum Phase {
    Prove(SafetyProof),
    Search,
    Automata(Box<AutomataSearch>),
    Analyse(Analysis),
    /// Looks for the nearest endless state if there is an analysis, and for the nearest bad state if not.
    Seek(Nearest, Option<Analysis>),
    Trace(Vec<(Purpose, Trace)>),
    Shrink(Purpose, Box<Shrink>),
    /// The search has given up, and the hunt has its last turn.
    Hunt,
    Done,
}

/// [`explore`], a slice at a time.
pub struct Explorer {
    /// The scenario, without what the search chooses for itself.
    base: Scenario,
    /// What the summary must say was left out of it.
    set_aside: String,
    labellings: Labellings,
    search: Search,
    pub(crate) hunt: Hunt,
    phase: Phase,
    /// It is 0 once that search has settled a labelling, and out of reach once it has given up.
    automata_after: u64,
    instances_done: u64,
    earlier_states: u64,
    extremes: Extremes,
    /// Filled in as the last phases go, and shown once they are done.
    found: Exploration,
}

impl Explorer {
    /// Prepares the search. It refuses a network that is too large.
    pub fn new(scenario: &Scenario, options: Options) -> Result<Self> {
        let mut options = options.completed_from(scenario);
        refuse_oversized(scenario, &options)?;
        options.max_bytes = options.max_bytes.min(MAX_BYTES);
        options.every_labelling &= !scenario.setup().spec().anonymous;
        let mut base = scenario.bare().with(&CHOSEN_BY_THE_SEARCH.map(|key| (key, "")))?;
        if options.every_starter_set {
            // Any list will do: the verdict only needs to know that not everyone starts.
            base = base.with_starters(&[(0, 0)])?;
        }
        let (setup, mut instance) = (base.setup().clone(), base.instance());
        let labellings = Labellings::new(
            &setup,
            &mut instance,
            options.every_labelling,
            options.every_starter_set,
        );
        if labellings.count > MAX_LABELLINGS {
            let (nodes, most) = (setup.nodes(), grouped(MAX_LABELLINGS));
            let cure = format!(
                "{nodes} labels have over {most} arrangements. Use fewer nodes, or keep the \
                 labels as they are."
            );
            return Err(Error::value("vary", "labels", &cure));
        }
        let model = Model::new(&base, instance, options, Conditions::of(scenario.setup()));
        let mut found = Exploration {
            verdict: Outcome::Incomplete,
            states: 0,
            runs: 0,
            min_messages: None,
            max_messages: None,
            counterexample: None,
            fewest: None,
            most: None,
            problems: Vec::new(),
            summary: wording::STOPPED.into(),
            coverage: wording::coverage(&model, &labellings, scenario),
        };
        let phase = first_phase(&model);
        if matches!(phase, Phase::Done) {
            found.summary = wording::only_liveness(&setup);
        }
        Ok(Self {
            hunt: Hunt::new(&base, options, model.conditions),
            base,
            set_aside: wording::set_aside(scenario, &model),
            labellings,
            search: Search::new(model, options.max_states),
            phase,
            automata_after: AUTOMATA_AFTER,
            instances_done: 0,
            earlier_states: 0,
            extremes: Extremes::new(),
            found,
        })
    }

    /// Does about `budget` transitions' worth of work, and says whether the answer is ready. How
    /// the work is cut into calls never changes the answer.
    pub fn advance(&mut self, budget: u64) -> bool {
        let mut work = 0;
        while !matches!(self.phase, Phase::Done) && work < budget.max(1) {
            if let Some(next) = self.take_turn(&mut work) {
                self.phase = next;
            }
        }
        matches!(self.phase, Phase::Done)
    }

    /// How far the search has got.
    pub fn progress(&self) -> Progress {
        let (states, bytes) = match &self.phase {
            Phase::Prove(proof) => (proof.states, proof.bytes()),
            Phase::Automata(second) => (self.search.states + second.states(), second.bytes()),
            _ => (self.search.states, 0),
        };
        Progress {
            states: self.earlier_states + states,
            runs: self.hunt.runs,
            bytes: self.hunt.bytes() + self.search.bytes() + bytes,
            instances_done: self.instances_done,
            instances: self.labellings.count,
        }
    }

    /// The answer so far: "incomplete", unless it is already certain.
    pub fn result(&self) -> Exploration {
        let Progress { states, runs, .. } = self.progress();
        let mut found = Exploration { states, runs, ..self.found.clone() };
        if found.verdict == Outcome::Incomplete {
            found.summary += &wording::hunted(runs);
        }
        found.summary += &self.set_aside;
        found
    }

    /// One piece of work, by the hunt or by the search.
    fn take_turn(&mut self, work: &mut u64) -> Option<Phase> {
        if self.hunt.has_turn() {
            let shrink = self.hunt.step(work)?;
            record(&mut self.found, Purpose::Failure, &shrink);
            return Some(Phase::Shrink(Purpose::Failure, shrink));
        }
        let (before, next) = (*work, self.step(work));
        if let Phase::Prove(_) | Phase::Search | Phase::Automata(_) =
            next.as_ref().unwrap_or(&self.phase)
        {
            self.hunt.note_search(*work - before);
        }
        next
    }

    /// One piece of work. Returns the next phase if this one is over.
    fn step(&mut self, work: &mut u64) -> Option<Phase> {
        let graph = &self.search.graph;
        match &mut self.phase {
            Phase::Prove(proof) => {
                let (model, before) = (&mut self.search.model, self.earlier_states);
                let Options { max_states, max_bytes, .. } = model.options;
                // Half of the limits are kept for the search for a counterexample.
                let too_large = 2 * (before + proof.states) > max_states
                    || 2 * (proof.bytes() + model.cache.bytes()) > max_bytes;
                if too_large || !proof.step(model, work)? {
                    return Some(Phase::Search);
                }
                (self.earlier_states, self.search.states) = (before + proof.states, 0);
                Some(self.next_instance(work))
            }
            Phase::Search if self.search.states >= self.automata_after => {
                self.automata_after = u64::MAX;
                Some(Phase::Automata(AutomataSearch::new(&self.base, &self.search.model)?.into()))
            }
            Phase::Automata(second) => {
                // As above, half of the states are kept in case this search settles nothing.
                let (search, states) = (&mut self.search, second.states());
                let answer = match 2 * states + search.states > search.max_states
                    || second.bytes() + search.bytes() > search.model.options.max_bytes
                {
                    true => None,
                    false => second.step(&mut search.model, work).transpose()?.ok(),
                };
                let states = states.min(search.max_states - search.states);
                search.max_states -= states;
                self.earlier_states += states;
                Some(self.after_automata(answer, work).unwrap_or(Phase::Search))
            }
            Phase::Search => Some(match self.search.step(work)? {
                Finding::Exhausted if self.search.model.conditions.goes_on => {
                    self.next_instance(work)
                }
                Finding::Exhausted => Phase::Analyse(Analysis::new(&self.search.graph)),
                Finding::Failure => Phase::Seek(Nearest::new(&self.search.graph), None),
                Finding::Stopped(limit) => {
                    self.found.summary = wording::limit_reached(limit, &self.search.model.options);
                    self.hunt.begin_last_turn();
                    Phase::Hunt
                }
            }),
            Phase::Analyse(analysis) => {
                if !analysis.step(graph, work) {
                    return None;
                }
                match std::mem::replace(&mut self.phase, Phase::Done) {
                    Phase::Analyse(analysis) => Some(self.after_analysis(analysis)),
                    other => Some(other),
                }
            }
            Phase::Seek(nearest, analysis) => {
                let wanted = |vertex| match &*analysis {
                    Some(analysis) => analysis.is_endless(vertex),
                    None => graph.status(vertex) == Status::Bad,
                };
                let mut path = nearest.step(graph, &wanted, work)?;
                let lap = analysis.as_ref().map(|analysis| analysis.add_laps(graph, &mut path));
                let purpose = lap.map_or(Purpose::Failure, Purpose::Endless);
                Some(Phase::Trace(vec![(purpose, Trace::new(&self.search, path))]))
            }
            Phase::Trace(traces) => {
                let Some((purpose, trace)) = traces.last_mut() else {
                    return Some(self.next_instance(work));
                };
                let (purpose, (overrides, sent)) = (*purpose, trace.step(&mut self.search, work)?);
                traces.pop();
                self.after_trace(purpose, overrides, sent, work)
            }
            Phase::Shrink(purpose, shrink) => {
                if !shrink.step(&self.base, work) {
                    return None;
                }
                record(&mut self.found, *purpose, shrink);
                let more = *purpose == Purpose::Fewest;
                Some(if more { self.shrink_extreme(Purpose::Most, work) } else { Phase::Done })
            }
            Phase::Hunt => Some(Phase::Done),
            Phase::Done => None,
        }
    }

    fn after_automata(&mut self, answer: Option<Answer>, work: &mut u64) -> Option<Phase> {
        match answer? {
            Answer::Suspect(run) => self.shrink(Purpose::Failure, run, Goal::Failure, work),
            Answer::Holds(extremes) => {
                self.extremes.include(*extremes);
                self.automata_after = 0;
                Some(self.next_instance(work))
            }
        }
    }

    fn after_analysis(&mut self, analysis: Analysis) -> Phase {
        let graph = &self.search.graph;
        if analysis.has_endless_state() {
            return Phase::Seek(Nearest::new(graph), Some(analysis));
        }
        let mut traces = Vec::new();
        if self.extremes.fewest.wants(analysis.fewest()) {
            traces.push((Purpose::Fewest, Trace::new(&self.search, analysis.fewest_path(graph))));
        }
        match analysis.most() {
            None => self.extremes.most.offer(Extremes::UNBOUNDED, None),
            Some(most) if self.extremes.most.wants(most) => {
                traces.push((Purpose::Most, Trace::new(&self.search, analysis.most_path(graph))));
            }
            Some(_) => {}
        }
        Phase::Trace(traces)
    }

    fn after_trace(
        &mut self,
        purpose: Purpose,
        overrides: Overrides,
        sent: u64,
        work: &mut u64,
    ) -> Option<Phase> {
        match purpose {
            Purpose::Fewest => self.extremes.fewest.offer(sent, Some(overrides)),
            Purpose::Most => self.extremes.most.offer(sent, Some(overrides)),
            Purpose::Failure => return Some(self.refute(purpose, overrides, work)),
            Purpose::Endless(lap) => {
                // The limit also stops a loop of timers that sends nothing.
                let limit = if lap == 0 { sent.max(1) } else { sent - 1 };
                return Some(self.refute(
                    purpose,
                    Overrides { limit: Some(limit), ..overrides },
                    work,
                ));
            }
        }
        None
    }

    fn refute(&mut self, purpose: Purpose, overrides: Overrides, work: &mut u64) -> Phase {
        let goal = if purpose == Purpose::Failure { Goal::Failure } else { Goal::Endless };
        self.shrink(purpose, overrides, goal, work).unwrap_or_else(|| {
            self.found.summary = wording::NOT_REPLAYED.into();
            Phase::Done
        })
    }

    fn shrink(
        &mut self,
        purpose: Purpose,
        overrides: Overrides,
        goal: Goal,
        work: &mut u64,
    ) -> Option<Phase> {
        let starters_given = !self.search.model.options.every_starter_set;
        let shrink = Shrink::new(&self.base, overrides, goal, starters_given, work)?;
        record(&mut self.found, purpose, &shrink);
        Some(Phase::Shrink(purpose, Box::new(shrink)))
    }

    fn next_instance(&mut self, work: &mut u64) -> Phase {
        self.instances_done += 1;
        let Model { setup, instance, options, conditions, .. } = &self.search.model;
        let mut instance = instance.clone();
        if !self.labellings.advance(setup, &mut instance) {
            return self.conclude(work);
        }
        *work += 20 * u64::from(setup.nodes());
        self.earlier_states += self.search.states;
        let allowance = options.max_states.saturating_sub(self.earlier_states);
        self.search =
            Search::new(Model::new(&self.base, instance, *options, *conditions), allowance);
        first_phase(&self.search.model)
    }

    fn conclude(&mut self, work: &mut u64) -> Phase {
        if self.search.model.conditions.goes_on {
            (self.found.verdict, self.found.summary) =
                (Outcome::Holds, wording::safe(&self.search.model));
            return Phase::Done;
        }
        let Extremes { fewest, most } = &self.extremes;
        let (found, timing) = (&mut self.found, self.base.setup().spec().timing);
        (found.min_messages, found.max_messages) = (fewest.exact(), most.exact());
        found.summary = wording::holds(&self.extremes, timing);
        found.verdict = Outcome::Holds;
        self.shrink_extreme(Purpose::Fewest, work)
    }

    fn shrink_extreme(&mut self, purpose: Purpose, work: &mut u64) -> Phase {
        let Extremes { fewest, most } = &mut self.extremes;
        let extreme = if purpose == Purpose::Most { most } else { fewest };
        let (run, goal) = (extreme.run.take(), Goal::Messages(extreme.count));
        match run.and_then(|run| self.shrink(purpose, run, goal, work)) {
            None if purpose == Purpose::Fewest => self.shrink_extreme(Purpose::Most, work),
            phase => phase.unwrap_or(Phase::Done),
        }
    }
}

fn first_phase(model: &Model) -> Phase {
    match () {
        () if !model.conditions.goes_on => Phase::Search,
        () if !model.guarantee.exclusive => Phase::Done,
        () if !model.instance.elections().is_empty() => Phase::Search,
        () => Phase::Prove(SafetyProof::new(model)),
    }
}

/// Notes the simplest run so far.
fn record(found: &mut Exploration, purpose: Purpose, shrink: &Shrink) {
    let (scenario, report) = (Some(shrink.scenario.clone()), &shrink.report);
    match purpose {
        Purpose::Fewest => found.fewest = scenario,
        Purpose::Most => found.most = scenario,
        Purpose::Failure | Purpose::Endless(_) => {
            (found.verdict, found.counterexample) = (Outcome::Violated, scenario);
            found.problems.clone_from(&report.problems);
            found.summary = match (purpose, report.assumptions.first()) {
                (Purpose::Endless(lap), Some(blame)) => {
                    format!("{} {blame}", wording::endless(lap))
                }
                (Purpose::Endless(lap), None) => wording::endless(lap),
                _ => report.verdict.clone(),
            };
        }
    }
}

fn refuse_oversized(scenario: &Scenario, options: &Options) -> Result<()> {
    let topology = &scenario.setup().topology;
    if topology.nodes() > MAX_NODES || topology.links() > MAX_LINKS {
        let (nodes, links) = (grouped(MAX_NODES.into()), grouped(MAX_LINKS));
        let cure = format!(
            "this is over the explorer's limit of {nodes} nodes and {links} links. Use a smaller \
             network; most failures show on a handful of nodes."
        );
        return Err(Error::value("topology", &scenario.network(), &cure));
    }
    if options.max_states == 0 {
        return Err(Error::value("maxStates", "0", "allow at least one state."));
    }
    Ok(())
}

#[cfg(test)]
pub mod tests;
