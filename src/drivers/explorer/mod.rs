//! The adversary: tries every schedule of a scenario, and hands back the ones worth watching.
//!
//! For each labelling, `search` builds the graph of states by the rules in `model`, and picks
//! paths from it. `counterexample` turns a path into a scenario, checks that in the simulator, and
//! simplifies it. The `hunt` takes turns with the search, and tries random runs of the same model.
//! Where the search grows large, `automata` or a search that looks ahead may settle it instead, and
//! `proof` is for elections that go on. `phases` takes all of this in small steps, so a caller can
//! stop at any point.

mod automata;
mod counterexample;
mod extremes;
mod findings;
pub(crate) mod hunt;
mod model;
mod options;
mod phases;
mod proof;
mod search;
mod smaller;

pub use findings::{Conclusion, Coverage, Extreme, SmallerCase, SmallerOutcomes};
pub use model::moves::{Conditions, MAX_COPIES};
pub use model::transition_cache::MAX_TOSSES;
pub use options::{Options, Outcome, Progress};
pub use search::Limit;
pub use search::batch::MAX_SUCCESSORS;

use super::labellings::Labellings;
use super::task::Fuel;
use crate::text::grouped;
use crate::{Error, Result, Scenario};
use extremes::Extremes;
use hunt::Hunt;
use model::moves::Model;
use phases::{Phase, first_phase};
use search::Search;

pub const MAX_NODES: u32 = 4096;
pub const MAX_LINKS: u64 = 25_000;
pub const MAX_LABELLINGS: u64 = 1_000_000;
/// Stored states are found by 32-bit places.
const MAX_BYTES: usize = 2 << 30;

/// A search that gets this large hands over to `automata`, which takes longer to set up.
const AUTOMATA_AFTER: u64 = 10_000;

/// After this much work on one labelling, a shortcut is tried: looking ahead, or the proof by
/// quorums. No search by the judge gets so far, so no mark depends on them.
const SHORTCUT_AFTER: u64 = 600_000;
/// The work after which a shortcut is given up.
const SHORTCUT_WORK: u64 = 10_000_000;

/// A transition takes about as long as this many deliveries in the simulator.
pub const TRANSITION_WORK: u64 = 16;
/// A task lets the search go on by this many transitions at a time.
const SLICE: u64 = 300;

/// [`crate::explore`], a slice at a time.
pub struct Explorer {
    given: Scenario,
    /// The same, without what the search chooses for itself.
    base: Scenario,
    labellings: Labellings,
    search: Search,
    pub(crate) hunt: Hunt,
    phase: Phase,
    /// It is 0 once that search has settled a labelling, and out of reach once it has given up.
    automata_after: u64,
    /// Likewise.
    shortcut_after: u64,
    /// The work of searching this labelling.
    searched: u64,
    instances_done: u64,
    earlier_states: u64,
    extremes: Extremes,
    /// Whether any run that was searched has a leader.
    has_elected: bool,
    conclusion: Conclusion,
    /// All the work so far, in transitions.
    work: u64,
}

impl Explorer {
    /// Prepares the search. It refuses a network that is too large.
    pub fn new(scenario: &Scenario, options: Options) -> Result<Self> {
        Self::under(scenario, options, Conditions::of(scenario.setup()))
    }

    /// The same, with other conditions than the scenario's own.
    pub(crate) fn under(
        scenario: &Scenario,
        options: Options,
        conditions: Conditions,
    ) -> Result<Self> {
        if scenario.setup().guarantee().is_none() {
            return Err(crate::Error::value(
                "elect",
                "none",
                "Break has no guarantee to test. Remove this key.",
            ));
        }
        let mut options = options.completed_from(scenario);
        refuse_oversized(scenario, &options)?;
        options.max_bytes = options.max_bytes.min(MAX_BYTES);
        options.every_labelling &= !scenario.setup().spec().anonymous;
        let base = without_choices(scenario, &options)?;
        let setup = base.setup().clone();
        let mut instance = base.instance();
        let labellings = Labellings::new(
            &setup,
            &mut instance,
            options.every_labelling,
            options.every_starter_set,
        );
        if labellings.count > MAX_LABELLINGS {
            let nodes = setup.nodes();
            let most = grouped(MAX_LABELLINGS);
            let cure = format!(
                "{nodes} labels have over {most} arrangements. Use fewer nodes, or keep the \
                 labels as they are."
            );
            return Err(Error::value("vary", "labels", &cure));
        }
        let model = Model::new(&base, instance, options, conditions);
        let phase = first_phase(&model);
        let mut hunt = Hunt::new(&base, options, conditions);
        let mut conclusion = Conclusion::Unfinished;
        if matches!(phase, Phase::Hunt) {
            conclusion = Conclusion::OnlyLiveness;
            hunt.begin_only_turn();
        }
        Ok(Self {
            hunt,
            given: scenario.clone(),
            base,
            labellings,
            search: Search::new(model, options.max_states),
            phase,
            automata_after: AUTOMATA_AFTER,
            shortcut_after: SHORTCUT_AFTER,
            searched: 0,
            instances_done: 0,
            earlier_states: 0,
            extremes: Extremes::new(),
            has_elected: false,
            conclusion,
            work: 0,
        })
    }

    /// Leaves out the search, and gives the hunt so many transitions.
    pub(crate) fn only_hunting(mut self, work: u64) -> Self {
        self.hunt.allow_only(work);
        self.phase = Phase::Hunt;
        self
    }

    /// Goes on until the answer is ready, or until that has taken `most` deliveries' worth of work.
    /// A failure that has been found is still made simpler.
    pub(crate) async fn finish(&mut self, most: u64, fuel: &Fuel) {
        let start = fuel.spent();
        loop {
            let before = self.work;
            let is_done = self.advance(SLICE);
            fuel.spend(TRANSITION_WORK * (self.work - before)).await;
            let allowed = if self.conclusion.counterexample().is_some() { 4 * most } else { most };
            if is_done || fuel.spent() - start > allowed {
                return;
            }
        }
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
        self.work += work;
        matches!(self.phase, Phase::Done)
    }

    /// How far the search has got.
    pub fn progress(&self) -> Progress {
        let (states, bytes) = match &self.phase {
            Phase::Prove(proof) => (proof.states, proof.bytes()),
            Phase::Quorums(proof) => (proof.states(), proof.bytes()),
            Phase::LookAhead(second) => (self.search.states + second.states, second.bytes()),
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

    /// The answer so far.
    pub(crate) fn conclusion(&self) -> &Conclusion {
        &self.conclusion
    }

    pub(crate) fn coverage(&self) -> Coverage<'_> {
        let model = &self.search.model;
        let has_terms = model.setup.spec().has_terms || model.cache.terms_seen;
        Coverage {
            given: &self.given,
            setup: &model.setup,
            instance: &model.instance,
            options: model.options,
            conditions: model.conditions,
            labellings: &self.labellings,
            last_term: model.last_term.filter(|_| has_terms),
            spares_leaders: model.guarantee.survives_crashes,
            promises_only_liveness: model.promises_only_liveness(),
        }
    }
}

/// The run, without what the search chooses for itself.
fn without_choices(scenario: &Scenario, options: &Options) -> Result<Scenario> {
    scenario.bare().changed(|keys| {
        let run = &mut keys.run;
        run.schedule = None;
        run.coins = None;
        run.limit = None;
        run.until = None;
        run.loss = None;
        run.duplication = None;
        run.slow = None;
        if options.every_starter_set {
            // Any list will do: the verdict only needs to know that not everyone starts.
            run.set_starters(&[(0, 0)]);
        }
    })
}

fn refuse_oversized(scenario: &Scenario, options: &Options) -> Result<()> {
    let topology = &scenario.setup().topology;
    if topology.nodes() > MAX_NODES || topology.links() > MAX_LINKS {
        let nodes = grouped(MAX_NODES.into());
        let links = grouped(MAX_LINKS);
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
