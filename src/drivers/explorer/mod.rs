//! The adversary: tries every schedule of a scenario, and hands back the ones worth watching.
//!
//! For each labelling, `search` builds the graph of states by the rules in `model`, and picks
//! paths from it. `counterexample` turns a path into a scenario, checks that in the simulator, and
//! simplifies it. The `hunt` takes turns with the search, and tries random runs of the same model.
//! Where the search grows large, `automata` may settle it instead. `phases` takes all of this in
//! small steps, so a caller can stop at any point.

mod automata;
mod counterexample;
mod extremes;
pub(crate) mod hunt;
mod model;
mod options;
mod phases;
mod search;
mod smaller;
mod wording;

pub use options::{Exploration, Options, Outcome, Progress};

use super::labellings::Labellings;
use crate::text::grouped;
use crate::{Error, Result, Scenario};
use extremes::Extremes;
use hunt::Hunt;
use model::moves::{Conditions, Model};
use phases::{Phase, first_phase};
use search::Search;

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

/// [`explore`], a slice at a time.
pub struct Explorer {
    given: Scenario,
    /// The same, without what the search chooses for itself.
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
        let mut hunt = Hunt::new(&base, options, model.conditions);
        if matches!(phase, Phase::Hunt) {
            found.summary = wording::only_liveness(&setup);
            hunt.begin_only_turn();
        }
        Ok(Self {
            hunt,
            given: scenario.clone(),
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

    /// Leaves out the search, so that only the hunt's last turn is left.
    pub(crate) fn only_hunting(mut self) -> Self {
        if !matches!(self.phase, Phase::Done) {
            self.hunt.begin_last_turn();
            self.phase = Phase::Hunt;
        }
        self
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
            found.summary += &match self.search.model.promises_only_liveness() {
                true => wording::settled(runs, self.hunt.unsettled),
                false => wording::hunted(runs),
            };
        }
        found.summary += &self.set_aside;
        found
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
