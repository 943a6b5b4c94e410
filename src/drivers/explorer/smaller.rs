//! When a search cannot end, smaller cases may: fewer nodes, or a single starter. They prove nothing
//! about the case that was asked for, but they say how far an answer can be had.

use super::model::moves::Model;
use super::{Explorer, Options, Outcome, SmallerCase, SmallerOutcomes};
use crate::Scenario;
use crate::engine::Labels;

/// A search of fewer states than this was cut short on purpose, and is left at that.
const WORTH_IT: u64 = 400_000;
/// Each smaller case gets this share of the states and the memory of the search that could not end.
const SHARE: u64 = 12;

struct Case {
    scenario: Scenario,
    what: SmallerCase,
}

pub struct SmallerCases {
    options: Options,
    /// Each series of cases, largest first. It is followed from its end for as long as all is well.
    series: Vec<Vec<Case>>,
    explorer: Option<Explorer>,
    /// Whether a case of this series has held.
    has_held: bool,
    pub outcomes: SmallerOutcomes,
}

impl SmallerCases {
    /// `states` is how far the search of `given` got.
    pub fn new(given: &Scenario, model: &Model, states: u64) -> Self {
        let max_states = (states / SHARE).min(WORTH_IT - 1);
        let max_bytes = model.options.max_bytes / 4;
        let options = Options { max_states, max_bytes, runs: Some(0), ..model.options };
        let mut series = Vec::new();
        if states >= WORTH_IT {
            series.extend([Vec::from_iter(one_starter(given, model)), fewer_nodes(given)]);
        }
        Self {
            options,
            series,
            explorer: None,
            has_held: false,
            outcomes: SmallerOutcomes::default(),
        }
    }

    /// Does one piece of work, and says whether all is done.
    pub fn step(&mut self, work: &mut u64) -> bool {
        const SLICE: u64 = 1000;
        *work += SLICE;
        let Some(series) = self.series.last_mut() else { return true };
        let Some(case) = series.last() else {
            self.series.pop();
            self.has_held = false;
            return false;
        };
        let Some(explorer) = &mut self.explorer else {
            self.explorer = Explorer::new(&case.scenario, self.options).ok();
            series.pop_if(|_| self.explorer.is_none());
            return false;
        };
        if !explorer.advance(SLICE) {
            return false;
        }
        let verdict = explorer.conclusion().outcome();
        let what = case.what.clone();
        self.explorer = None;
        series.truncate(if verdict == Outcome::Holds { series.len() - 1 } else { 0 });
        match verdict {
            Outcome::Holds => {
                self.outcomes.holding.pop_if(|_| self.has_held);
                self.outcomes.holding.push(what);
                self.has_held = true;
            }
            Outcome::Violated => self.outcomes.failing.push(what),
            Outcome::Incomplete => {}
        }
        false
    }
}

fn fewer_nodes(given: &Scenario) -> Vec<Case> {
    const MOST_NODES: u32 = 16;
    let is_listed = matches!(given.setup().labels, Labels::Listed { .. });
    let case = |nodes| {
        let network = given.network_sized(nodes).ok()?;
        let scenario = given.changed(|keys| {
            keys.run.topology = Some(network.clone());
            keys.run.labels.take_if(|_| is_listed);
        });
        Some(Case { scenario: scenario.ok()?, what: SmallerCase::Network(network) })
    };
    (2..given.setup().nodes().min(MOST_NODES + 1)).rev().filter_map(case).collect()
}

fn one_starter(given: &Scenario, model: &Model) -> Option<Case> {
    let Model { setup, instance, options, .. } = model;
    let mut able = instance.wakes(setup).filter(|wake| instance.deposed != Some(wake.0));
    let (node, _) = able.next().filter(|_| able.next().is_some() && !options.every_labelling)?;
    Some(Case {
        scenario: given.with_starters(&[(node, 0)]).ok()?,
        what: SmallerCase::OneStarter(node),
    })
}
