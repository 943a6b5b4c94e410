//! A second search, for instances that are too large for the first, of a protocol whose nodes have
//! few states.
//!
//! It takes one set of failing links at a time. `closure` writes each node out as a table,
//! `minimise` merges what makes no difference, and `search` tries the orders that `persistent` picks.
//! Its links may reorder messages, since far more events commute then. That only adds runs: what
//! holds there holds on FIFO links. A failure is believed, and a count is exact, only once `replay`
//! has shown it on the real links. After a failure that it cannot show, the first search goes on.

mod closure;
mod minimise;
mod persistent;
mod replay;
mod search;
mod tables;

use super::counterexample::overrides::Overrides;
use super::extremes::Extremes;
use super::model::moves::Model;
use super::search::analysis::{Analysis, Nearest};
use super::search::store::{Edge, Status};
use crate::Scenario;
use crate::engine::NodeId;
use crate::engine::transitions::Transitions;
use closure::Closure;
use minimise::Minimiser;
use search::TableSearch;

/// The most cells in the tables for one set of failing links, and for all sets together.
const MAX_CELLS: (usize, usize) = (6_000_000, 400_000_000);
const MAX_LINK_SETS: usize = 1000;

/// Lower node first.
type Link = (NodeId, NodeId);

/// The instance is too large for this search, or the protocol does what it cannot follow.
pub struct GaveUp;

pub enum Answer {
    Holds(Box<Extremes>),
    /// A run that fails, unless it needed a message to overtake another.
    Suspect(Box<Overrides>),
}

enum Stage {
    Close(Box<Closure>),
    Minimise(Minimiser),
    Search(TableSearch),
    Analyse(TableSearch, Analysis),
    Seek(TableSearch, Nearest),
}

pub struct AutomataSearch {
    transitions: Box<dyn Transitions>,
    /// The sets of failing links that are still to be searched.
    link_sets: Vec<Vec<Link>>,
    max_cells: usize,
    stage: Option<Stage>,
    extremes: Extremes,
    /// The states of single nodes, and of the network, in the stages that are over.
    earlier_states: u64,
    table_bytes: usize,
}

impl AutomataSearch {
    /// `None` for what it does not cover.
    pub fn new(scenario: &Scenario, model: &Model) -> Option<Self> {
        let options = &model.options;
        let instance = &model.instance;
        let covered = model.cache.transitions.is_finite_state()
            && options.reduce
            && options.crashes + options.restarts == 0
            && instance.faults.crashes().next().is_none()
            && instance.elections().is_empty()
            && !(model.conditions.duplicates || model.conditions.goes_on)
            && !(model.is_timed || model.only_starters_compete());
        let link_sets = covered.then(|| link_sets(model))??;
        let mut transitions = scenario.algorithm().transitions(&model.setup, instance.clone());
        transitions.forget_timers();
        Some(Self {
            transitions,
            max_cells: MAX_CELLS.0.min(MAX_CELLS.1 / link_sets.len()),
            link_sets,
            stage: None,
            extremes: Extremes::new(),
            earlier_states: 0,
            table_bytes: 0,
        })
    }

    pub fn states(&self) -> u64 {
        self.earlier_states
            + match &self.stage {
                Some(Stage::Close(closure)) => closure.states(),
                Some(Stage::Search(search)) => search.graph.len().into(),
                _ => 0,
            }
    }

    pub fn bytes(&self) -> usize {
        self.transitions.bytes()
            + match &self.stage {
                Some(Stage::Search(it) | Stage::Analyse(it, _) | Stage::Seek(it, _)) => it.bytes(),
                _ => self.table_bytes,
            }
    }

    /// Does one piece of work.
    pub fn step(&mut self, model: &mut Model, work: &mut u64) -> Result<Option<Answer>, GaveUp> {
        *work += 1;
        let Some(stage) = &mut self.stage else {
            let Some(lossy) = self.link_sets.pop() else {
                let extremes = std::mem::replace(&mut self.extremes, Extremes::new());
                return Ok(Some(Answer::Holds(extremes.into())));
            };
            let closure = Closure::new(&mut *self.transitions, model.setup.nodes(), lossy);
            self.stage = Some(Stage::Close(closure.into()));
            return Ok(None);
        };
        match stage {
            Stage::Close(closure) => {
                let complete = closure.step(model, &mut *self.transitions, work)?;
                self.table_bytes = closure.bytes();
                if closure.cells > self.max_cells {
                    return Err(GaveUp);
                } else if complete {
                    self.earlier_states += closure.states();
                    *stage = Stage::Minimise(Minimiser::new(std::mem::take(&mut closure.automata)));
                }
            }
            Stage::Minimise(minimiser) => {
                if let Some(automata) = minimiser.step(work) {
                    *stage = Stage::Search(TableSearch::new(automata)?);
                }
            }
            Stage::Search(search) => {
                if let Some(ends_well) = search.step(model, work)?
                    && let Some(Stage::Search(search)) = self.stage.take()
                {
                    self.earlier_states += u64::from(search.graph.len());
                    self.stage = Some(if ends_well {
                        let analysis = Analysis::new(&search.graph);
                        Stage::Analyse(search, analysis)
                    } else {
                        let nearest = Nearest::new(&search.graph);
                        Stage::Seek(search, nearest)
                    });
                }
            }
            Stage::Analyse(search, analysis) => {
                if analysis.step(&search.graph, work) {
                    // A loop is for the first search to confirm.
                    let fewest = analysis.fewest();
                    let most = analysis.most().ok_or(GaveUp)?;
                    let Extremes { fewest: low, most: high } = &mut self.extremes;
                    let paths =
                        [analysis.fewest_path(&search.graph), analysis.most_path(&search.graph)];
                    for ((extreme, count), path) in
                        [(low, fewest), (high, most)].into_iter().zip(paths)
                    {
                        if extreme.wants(count) {
                            let (run, sent) = play(search, model, &path, work)?;
                            extreme.offer(count, (sent == count).then_some(run));
                        }
                    }
                    self.stage = None;
                }
            }
            Stage::Seek(search, nearest) => {
                let is_bad = |vertex| search.graph.status(vertex) == Status::Bad;
                if let Some(path) = nearest.step(&search.graph, &is_bad, work) {
                    return Ok(Some(Answer::Suspect(play(search, model, &path, work)?.0.into())));
                }
            }
        }
        Ok(None)
    }
}

fn play(
    search: &mut TableSearch,
    model: &mut Model,
    path: &[Edge],
    work: &mut u64,
) -> Result<(Overrides, u64), GaveUp> {
    let moves = search.moves(model, path)?;
    *work += 50 * moves.len() as u64;
    Ok(replay::replay(model, &search.automata, &moves))
}

/// Every way to pick as many links as may fail. A failing link need not lose anything, so smaller
/// sets are covered too. `None` if there are too many.
fn link_sets(model: &Model) -> Option<Vec<Vec<Link>>> {
    let transitions = &model.cache.transitions;
    let mut links = Vec::new();
    for from in 0..model.setup.nodes() {
        for port in 0..transitions.degree(from) {
            let to = transitions.follow(from, port).0;
            if !model.may_lose(from, to) {
                links.push((from.min(to), from.max(to)));
            }
        }
    }
    links.sort();
    links.dedup();
    let mut sets = vec![Vec::new()];
    for _ in 0..links.len().min(model.options.failures as usize) {
        let mut larger = Vec::new();
        for set in &sets {
            let later = links.iter().filter(|&link| Some(link) > set.last());
            larger.extend(later.map(|&link| [&set[..], &[link]].concat()));
            (larger.len() <= MAX_LINK_SETS).then_some(())?;
        }
        sets = larger;
    }
    Some(sets)
}
