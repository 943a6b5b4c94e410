//! What the judge has found, as data. `wording` puts it into sentences.

use super::networks::Shape;
use crate::Scenario;
use crate::drivers::explorer::Outcome;
use crate::drivers::run::Played;
use crate::scenario::choices::Feature;

#[derive(Default)]
pub struct Judgement {
    pub failure: Option<Refutation>,
    /// The runs that a verdict needs took too much work.
    pub was_too_slow: bool,
    pub tried: Tried,
    /// Whom a program elects, if that is all that is wrong with it.
    pub winning_end: Option<WinningEnd>,
    /// The question says who must win, so the program cannot.
    pub is_winner_demanded: bool,
}

/// The label that always wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WinningEnd {
    Smallest,
    Largest,
    Neither,
}

/// A run in which some of the other nodes name the leader, and some do not.
#[derive(Debug, Clone, Copy)]
pub struct PartlyInformed {
    pub nodes: u32,
    pub unaware: u32,
}

/// Why a program is wrong.
pub struct Refutation {
    pub objection: Objection,
    /// The run that shows it. Its `step` is the moment of the failure.
    pub scenario: Option<Scenario>,
    /// That run, if it came to an end.
    pub played: Option<Played>,
    /// The line of the program at that moment.
    pub line: Option<u32>,
}

pub enum Objection {
    /// The question forbids this.
    Uses(Feature),
    /// The run's own verdict says why.
    Fails,
    /// The run can repeat a loop of `lap` messages for ever.
    Endless {
        lap: u64,
    },
    /// A run on a few nodes takes more work than is allowed.
    DoesNotEnd,
    /// The run is still undecided, long after its last fault.
    NeverSettles,
    OverBound {
        bound: String,
        sent: u64,
        allowed: u64,
    },
}

/// The trials that went well.
#[derive(Default)]
pub struct Tried {
    /// From the smallest.
    pub sizes: Vec<Size>,
    pub shapes: Vec<Shape>,
    pub varied_labels: bool,
    pub varied_delays: bool,
    /// Some runs had splits and crashes that the judge made.
    pub made_trouble: bool,
    /// The sizes on which every schedule was tried, from the smallest.
    pub searched: Vec<u32>,
    /// No node went past this term in those searches.
    pub last_term: Option<u64>,
    /// The hunt's runs, and the most nodes in one.
    pub hunted_runs: u64,
    pub hunted_nodes: u32,
    /// The first such run, where nothing demands that all know.
    pub partly_informed: Option<PartlyInformed>,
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
    /// The most messages in any of them, or in any run that the search found.
    pub most_messages: u64,
}

impl Judgement {
    pub fn outcome(&self) -> Outcome {
        match self.failure {
            Some(_) => Outcome::Violated,
            None if self.was_too_slow => Outcome::Incomplete,
            None => Outcome::Holds,
        }
    }

    /// Whether there was nothing to try.
    pub(super) fn is_empty(&self) -> bool {
        self.outcome() == Outcome::Holds && self.tried.sizes.is_empty()
    }
}

impl Refutation {
    pub(super) fn without_a_run(objection: Objection) -> Self {
        Self { objection, scenario: None, played: None, line: None }
    }

    pub(super) fn by(objection: Objection, played: Played) -> Self {
        Self {
            objection,
            scenario: Some(played.scenario.clone()),
            played: Some(played),
            line: None,
        }
    }
}

impl Tried {
    pub(super) fn size(&mut self, nodes: u32) -> &mut Size {
        let at = self.sizes.partition_point(|size| size.nodes < nodes);
        if self.sizes.get(at).is_none_or(|size| size.nodes != nodes) {
            self.sizes.insert(at, Size { nodes, runs: 0, most_messages: 0 });
        }
        &mut self.sizes[at]
    }
}
