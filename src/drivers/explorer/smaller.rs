//! When a search cannot end, smaller cases may: fewer nodes, or a single starter. They prove nothing
//! about the case that was asked for, but they say how far an answer can be had.

use super::model::moves::Model;
use super::{Explorer, Options, Outcome};
use crate::Scenario;
use crate::engine::{Labels, node_name};

/// A search of fewer states than this was cut short on purpose, and is left at that.
const WORTH_IT: u64 = 400_000;
/// Each smaller case gets this share of the states and the memory of the search that could not end.
const SHARE: u64 = 12;

struct Case {
    scenario: Scenario,
    /// It completes "nothing goes wrong …".
    words: String,
}

pub struct SmallerCases {
    options: Options,
    /// Each series of cases, largest first. It is followed from its end for as long as all is well.
    series: Vec<Vec<Case>>,
    explorer: Option<Explorer>,
    /// Whether a case of this series has held.
    has_held: bool,
    /// The largest case that holds in each series, and any that fails.
    pub holding: Vec<String>,
    pub failing: Vec<String>,
}

impl SmallerCases {
    /// `states` is how far the search of `given` got.
    pub fn new(given: &Scenario, model: &Model, states: u64) -> Self {
        let (max_states, max_bytes) =
            ((states / SHARE).min(WORTH_IT - 1), model.options.max_bytes / 4);
        let options = Options { max_states, max_bytes, runs: Some(0), ..model.options };
        let mut series = Vec::new();
        if states >= WORTH_IT {
            series.extend([Vec::from_iter(one_starter(given, model)), fewer_nodes(given)]);
        }
        let (holding, failing) = (Vec::new(), Vec::new());
        Self { options, series, explorer: None, has_held: false, holding, failing }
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
        let (verdict, words) = (explorer.result().verdict, case.words.clone());
        self.explorer = None;
        series.truncate(if verdict == Outcome::Holds { series.len() - 1 } else { 0 });
        match verdict {
            Outcome::Holds => {
                self.holding.pop_if(|_| self.has_held);
                self.holding.push(words);
                self.has_held = true;
            }
            Outcome::Violated => self.failing.push(words),
            Outcome::Incomplete => {}
        }
        false
    }
}

fn fewer_nodes(given: &Scenario) -> Vec<Case> {
    const MOST_NODES: u32 = 16;
    let is_listed = matches!(given.setup().labels, Labels::Listed { .. });
    let case = |nodes| {
        let network = given.network_of(nodes).ok()?;
        let labels = given.get("labels").filter(|_| !is_listed).unwrap_or("");
        let scenario = given.with(&[("topology", &network), ("labels", labels)]).ok()?;
        Some(Case { scenario, words: format!("on {network}") })
    };
    (2..given.setup().nodes().min(MOST_NODES + 1)).rev().filter_map(case).collect()
}

fn one_starter(given: &Scenario, model: &Model) -> Option<Case> {
    let Model { setup, instance, options, .. } = model;
    let mut able = instance.wakes(setup).filter(|wake| instance.deposed != Some(wake.0));
    let (node, _) = able.next().filter(|_| able.next().is_some() && !options.every_labelling)?;
    let words = format!("on this network if only {} starts", node_name(node, setup, instance));
    Some(Case { scenario: given.with_starters(&[(node, 0)]).ok()?, words })
}
