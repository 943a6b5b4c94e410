//! What a search has found, as data. `wording` puts it into sentences.

use super::model::moves::Conditions;
use super::options::{Options, Outcome};
use super::search::Limit;
use crate::Scenario;
use crate::drivers::labellings::Labellings;
use crate::drivers::run::Played;
use crate::engine::{Instance, NodeId, Setup};
use crate::scenario::Network;

#[derive(Clone)]
pub enum Conclusion {
    /// The search is not over.
    Unfinished,
    /// Every run keeps the guarantee.
    Holds {
        fewest: Extreme,
        most: Extreme,
    },
    /// No run breaks safety, and no more was asked.
    Safe,
    /// Nothing went wrong, but only because no run has a leader.
    NobodyElected,
    /// There is nothing that a search could refute.
    OnlyLiveness,
    LimitReached(Limit, SmallerOutcomes),
    /// The simulator did not confirm the failure that the search found.
    NotReplayed,
    Fails(Played),
    /// The run can repeat a loop of `lap` messages for ever.
    Endless {
        run: Played,
        lap: u64,
    },
}

/// No run goes beyond `count`.
#[derive(Clone)]
pub struct Extreme {
    /// `None` where unlucky coins can make a run take any number of messages.
    pub count: Option<u64>,
    /// Whether some run is known to take just so many.
    pub is_reached: bool,
    pub run: Option<Scenario>,
}

/// A case that is like the one that was asked for, but has fewer runs.
#[derive(Clone)]
pub enum SmallerCase {
    Network(Network),
    OneStarter(NodeId),
}

#[derive(Clone, Default)]
pub struct SmallerOutcomes {
    /// The largest case that holds in each series.
    pub holding: Vec<SmallerCase>,
    pub failing: Vec<SmallerCase>,
}

/// Exactly which runs a search is about.
pub struct Coverage<'a> {
    pub given: &'a Scenario,
    /// Without what the search chooses for itself.
    pub setup: &'a Setup,
    pub instance: &'a Instance,
    pub options: Options,
    pub conditions: Conditions,
    pub labellings: &'a Labellings,
    /// No node goes past this term, if nodes have terms.
    pub last_term: Option<u64>,
    /// The search's own crashes spare a node while it leads.
    pub spares_leaders: bool,
    pub promises_only_liveness: bool,
}

impl Conclusion {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Holds { .. } | Self::Safe => Outcome::Holds,
            Self::Fails(_) | Self::Endless { .. } => Outcome::Violated,
            _ => Outcome::Incomplete,
        }
    }

    pub fn counterexample(&self) -> Option<&Played> {
        match self {
            Self::Fails(run) | Self::Endless { run, .. } => Some(run),
            _ => None,
        }
    }
}

impl Extreme {
    pub fn exact(&self) -> Option<u64> {
        self.count.filter(|_| self.is_reached)
    }
}
