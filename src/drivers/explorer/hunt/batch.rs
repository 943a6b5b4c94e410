//! A numbered batch of random runs. It has a model of its own, so that it gives the same on any
//! worker, and so that what the model remembers is soon freed.

use super::adversary::Adversary;
use super::nemesis::Nemesis;
use super::strategy::Strategy;
use crate::Scenario;
use crate::drivers::explorer::Options;
use crate::drivers::explorer::counterexample::overrides::Overrides;
use crate::drivers::explorer::counterexample::shrink::{Goal, Shrink};
use crate::drivers::explorer::counterexample::trace::Log;
use crate::drivers::explorer::model::moves::{Conditions, Model, Moves};
use crate::drivers::explorer::model::state::State;
use crate::drivers::explorer::model::successors::Successors;
use crate::engine::Fault;
use crate::engine::rng::{Random, Stream};
use serde::{Deserialize, Serialize};

/// A batch begins runs until it has done this much work: some hundredths of a second.
pub const BATCH_WORK: u64 = 100_000;
/// A run is given up at this much work or memory, or so many steps for each node and link.
const MOST_WORK: u64 = 40 * BATCH_WORK;
const MOST_BYTES: usize = 32 << 20;
const STEPS_PER_PART: u32 = 500;
/// An election that goes on has no end to reach, so it is followed for fewer.
const STEPS_PER_PART_IF_ONGOING: u32 = 20;
/// With terms, the first few elections show what there is to find.
const STEPS_PER_PART_WITH_TERMS: u32 = 8;

/// What a batch came to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Without those that were given up.
    pub runs: u64,
    /// Where only liveness is promised: the runs in which the nodes had not agreed by the end.
    pub unsettled: u64,
    pub work: u64,
    /// Its last run failed, and the simulator agrees.
    pub failed: bool,
}

struct Run {
    /// The adversary's arguments, from which the run can be made again.
    origin: (Random, u32),
    adversary: Box<dyn Strategy>,
    steps: u32,
    state: State,
    /// Kept only for a run that the simulator is to play.
    log: Option<Log>,
}

enum Ending {
    Well,
    Failed,
    GivenUp,
}

pub struct Batch {
    pub tally: Tally,
    pub failure: Option<Box<Shrink>>,
    base: Scenario,
    model: Model,
    random: Random,
    /// The steps of the latest run that ended.
    length: u32,
    run: Option<Run>,
    next: State,
    moves: Moves,
    successors: Successors,
}

impl Batch {
    pub fn new(base: &Scenario, options: Options, conditions: Conditions, number: u32) -> Self {
        let mut random = Random::new(number, Stream::Trials);
        let mut instance = base.instance();
        if options.every_labelling {
            random.shuffle(&mut instance.labels);
            instance.settle(base.setup());
        }
        // Every other batch loses nothing, so that a failure which needs no loss is shown without.
        let loses = conditions.loses || conditions.hunt_loses && number % 2 == 1;
        let mut model = Model::new(base, instance, options, Conditions { loses, ..conditions });
        model.cache.samples_tosses = true;
        Self {
            tally: Tally::default(),
            failure: None,
            base: base.clone(),
            length: 2 * parts(&model),
            model,
            random,
            run: None,
            next: State::default(),
            moves: Moves::default(),
            successors: Successors::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.model.cache.bytes()
    }

    /// Does about `budget` transitions' worth of work, and says whether the batch is done.
    pub fn advance(&mut self, budget: u64) -> bool {
        let until = self.tally.work.saturating_add(budget.max(1));
        while !self.is_done() && self.tally.work < until {
            let mut run = self.run.take().unwrap_or_else(|| {
                self.model.behaviour = self.model.cache.behaviour;
                let random = Random::new(self.random.bits(), Stream::Trials);
                self.begin((random, self.length), self.model.promises_only_liveness())
            });
            let mut ending = None;
            while ending.is_none() && self.tally.work < until {
                ending = self.step(&mut run);
            }
            self.run = match ending {
                None => Some(run),
                Some(ending) => self.end(run, ending),
            };
        }
        self.is_done()
    }

    fn is_done(&self) -> bool {
        self.tally.failed || self.run.is_none() && self.tally.work >= BATCH_WORK
    }

    fn has_nemesis(&self) -> bool {
        self.model.conditions.goes_on && self.model.setup.spec().has_terms
    }

    fn begin(&mut self, origin: (Random, u32), logged: bool) -> Run {
        self.tally.work += 20;
        let adversary: Box<dyn Strategy> = match self.has_nemesis() {
            true => Box::new(Nemesis::new(origin.0.clone(), &self.model)),
            false => Box::new(Adversary::new(origin.0.clone(), &self.model, origin.1)),
        };
        Run {
            adversary,
            steps: 0,
            origin,
            state: self.model.first_state(),
            log: logged.then(|| Log::new(&self.model)),
        }
    }

    /// Gives the run that is to follow, if it is this one again.
    fn end(&mut self, run: Run, ending: Ending) -> Option<Run> {
        match (ending, run.log) {
            (Ending::Failed, None) => return Some(self.begin(run.origin, true)),
            (Ending::Failed, Some(log)) => {
                let (overrides, _) = log.into_overrides(&self.model);
                let starters_given = !self.model.options.every_starter_set;
                let goal = Goal::under(self.model.conditions);
                let work = &mut self.tally.work;
                self.failure =
                    Shrink::new(&self.base, overrides, goal, starters_given, work).map(Box::new);
                self.tally.failed = self.failure.is_some();
                self.tally.runs += u64::from(self.tally.failed);
            }
            (Ending::Well, Some(log)) => {
                let (overrides, _) = log.into_overrides(&self.model);
                if let Some(settles) = settles(&self.base, overrides, &mut self.tally.work) {
                    self.tally.runs += 1;
                    self.tally.unsettled += u64::from(!settles);
                }
            }
            (Ending::Well, None) => {
                self.tally.runs += 1;
                self.length = run.steps;
            }
            (Ending::GivenUp, _) => {}
        }
        None
    }

    fn step(&mut self, Run { adversary, steps, state, log, .. }: &mut Run) -> Option<Ending> {
        let most_if_ongoing =
            if self.has_nemesis() { STEPS_PER_PART_WITH_TERMS } else { STEPS_PER_PART_IF_ONGOING };
        let Self { model, moves, successors, next, tally, .. } = self;
        model.list_moves(state, moves);
        tally.work +=
            2 + (state.nodes.len() + state.items.len()) as u64 / 16 + moves.items.len() as u64 / 4;
        if model.is_unsafe(state) || moves.may_end && !model.ends_well(state) {
            return Some(Ending::Failed);
        }
        let bytes = model.cache.bytes();
        if model.conditions.goes_on && *steps > most_if_ongoing * parts(model) {
            return Some(Ending::Well);
        }
        let is_too_long = *steps > STEPS_PER_PART * parts(model) || tally.work > MOST_WORK;
        let is_repeat = log.is_some() && !model.promises_only_liveness();
        if !is_repeat && (is_too_long || bytes > MOST_BYTES.min(model.options.max_bytes)) {
            return Some(Ending::GivenUp);
        }
        // A move has no successor if it would pass the last term.
        while let Some(at) = adversary.choose(model, state, moves) {
            *steps += 1;
            let item = moves.items.swap_remove(at);
            let moved =
                successors.one(model, state, item, &mut **adversary, &mut |model, successor| {
                    log.iter_mut().for_each(|log| log.note(model, state, item, &successor));
                    next.nodes.clone_from(&successor.state.nodes);
                    next.items.clone_from(&successor.state.items);
                    true
                });
            // Asking the protocol costs far more than remembering its answer.
            tally.work += std::mem::take(&mut model.cache.work)
                + model.cache.bytes().saturating_sub(bytes) as u64 / 32;
            if moved {
                std::mem::swap(state, next);
                return None;
            }
        }
        Some(Ending::Well)
    }
}

/// Whether the nodes come to agree if the network behaves after this run. They get the scenario's
/// usual time, and then more, since the run may have made their time-outs long.
fn settles(base: &Scenario, mut run: Overrides, work: &mut u64) -> Option<bool> {
    let calm = run.until? + 1;
    let usual = base.setup().until.min(MOST_WORK);
    let own = base.instance().faults;
    let was_cut = |fault: &&mut Fault| fault.target.ends().is_some() && !own.all().contains(fault);
    run.faults
        .iter_mut()
        .flatten()
        .filter(was_cut)
        .for_each(|fault| fault.until = calm.max(fault.from + 1));
    run.events = MOST_WORK / 20;
    for times in [1, 16] {
        run.until = Some(calm + times * usual);
        if run.play(base, work)?.verdict.ok() {
            return Some(true);
        }
    }
    Some(false)
}

fn parts(model: &Model) -> u32 {
    model.setup.nodes() + model.setup.topology.links() as u32
}
