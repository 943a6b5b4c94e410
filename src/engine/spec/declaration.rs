//! An algorithm's declaration.

use super::assumptions::{Assumption, USUAL};
use super::bits::Widths;
use super::notes::Notes;
use super::parameters::Parameter;
use super::phases::{ANNOUNCING, LAST_PHASE, Rounds};
use super::properties::Guarantee;
use super::rules::{Kind, LinkMark, Rule};
use crate::engine::config::options::Config;
use crate::engine::ids::Tick;
use crate::engine::network::topology::Family;

/// Everything about an algorithm except its handlers. The page, the charts and the conformance
/// tests are built from it.
#[derive(Clone, Copy)]
pub struct Spec {
    /// Its name in a link.
    pub id: &'static str,
    /// Its name in the page.
    pub name: &'static str,
    /// Authors and year.
    pub citation: &'static str,
    /// The idea, in a sentence.
    pub summary: &'static str,
    /// The same for k > 1, if it differs.
    pub summary_for_several: Option<&'static str>,
    /// The networks that it runs on.
    pub family: Family,
    /// The kind of network of a link that names none, if that is narrower than `family`.
    pub usual_family: Option<Family>,
    /// The network of a link that names none, if the family's usual one will not do.
    pub network: Option<&'static str>,
    /// Which way messages travel, for the line of conventions.
    pub direction: &'static str,
    /// What its nodes are told, besides their label and their number of ports.
    pub knows: &'static [Fact],
    /// Nodes are not told their labels.
    pub anonymous: bool,
    /// The election replaces a failed leader, which still relays.
    pub deposes: bool,
    /// Whether it uses timers, and what it assumes of them.
    pub timing: Timing,
    /// Its handlers are a user's code, so a single one may take very long.
    pub interpreted: bool,
    /// Its nodes have terms, and those that do not lead are followers.
    pub has_terms: bool,
    /// A message that arrives twice does it no harm.
    pub tolerates_duplicates: bool,
    /// A node can hold a new election in any state: `elect` is called whenever `elections` says.
    pub can_elect_again: bool,
    /// Its messages go round a complete graph in order of place, so the graph is drawn as a ring.
    pub logical_ring: bool,
    /// If it never falls silent: the tick at which a run stops, unless the scenario says.
    pub until: Option<fn(&Config) -> Tick>,
    /// What must be true of a scenario for the guarantee to hold.
    pub assumptions: &'static [Assumption],
    /// Why a scenario cannot be run at all, if it cannot: the key to blame, and the cure.
    pub refuses: fn(&Config) -> Option<(&'static str, String)>,
    /// What the verdict holds a run to.
    pub guarantee: fn(&Config) -> Guarantee,
    /// Its own scenario keys.
    pub parameters: &'static [Parameter],
    /// How it uses coins.
    pub tosses: Tosses,
    /// Its kinds of message.
    pub kinds: &'static [Kind],
    /// The bits in the fields of a message of each kind. By default it holds one label.
    pub bits: fn(usize, Widths, &Config) -> u32,
    /// The phases that it goes through once, by name.
    pub phases: &'static [&'static str],
    /// The phases that it then repeats.
    pub rounds: Option<Rounds>,
    /// The marks that it puts on links, each with its name in the legend.
    pub marks: &'static [(LinkMark, &'static str)],
    /// What its nodes carry, for the legend, if that is not just another node's label.
    pub carried: Option<&'static str>,
    /// Its rules, in the order that the page lists them.
    pub rules: &'static [&'static Rule],
    /// The rules that `announce=true` adds; none if the algorithm has no such setting.
    pub announcement: &'static [&'static Rule],
    /// It takes `announce=true` without such rules, and its own handlers must then name the winner.
    pub announces_if_told: bool,
    /// Its formulas and ready scenarios.
    pub notes: Notes,
}

impl Spec {
    /// The id of every program.
    pub const PROGRAM: &str = "program";

    /// The defaults that a declaration starts from.
    pub const fn on(family: Family) -> Self {
        const ONE_KIND: &[Kind] = &[Kind::ELECTION];
        Self {
            id: "",
            name: "",
            citation: "",
            summary: "",
            summary_for_several: None,
            family,
            usual_family: None,
            network: None,
            direction: "both ways",
            knows: &[],
            anonymous: false,
            deposes: false,
            timing: Timing::NoTimers,
            interpreted: false,
            has_terms: false,
            tolerates_duplicates: false,
            can_elect_again: false,
            logical_ring: false,
            until: None,
            assumptions: USUAL,
            refuses: |_| None,
            guarantee: |_| Guarantee::BEST,
            parameters: &[],
            tosses: Tosses::None,
            kinds: ONE_KIND,
            bits: |_, widths, _| widths.label,
            phases: &[],
            rounds: None,
            marks: &[],
            carried: None,
            rules: &[],
            announcement: &[],
            announces_if_told: false,
            notes: Notes::NONE,
        }
    }

    /// Whether it is a program.
    pub fn is_program(&self) -> bool {
        self.id == Self::PROGRAM
    }

    /// Whether it takes `announce=true`.
    pub fn can_announce(&self) -> bool {
        !self.announcement.is_empty() || self.announces_if_told
    }

    /// The kind of network that it gets if the scenario names none.
    pub fn usual_family(&self) -> Family {
        self.usual_family.unwrap_or(self.family)
    }

    /// One of its own keys.
    pub fn parameter(&self, key: &str) -> Option<&'static Parameter> {
        self.parameters.iter().find(|parameter| parameter.key == key)
    }

    /// Whether its messages are counted by phase. A program says who is in a phase, but not which
    /// messages are.
    pub const fn has_phases(&self) -> bool {
        !self.interpreted && (!self.phases.is_empty() || self.rounds.is_some())
    }

    /// A phase's key in a report's `byPhase`, such as "reduce" or "round 2".
    pub fn phase_name(&self, phase: usize) -> String {
        match (self.phases.get(phase), self.rounds) {
            (Some(&name), _) => name.into(),
            (_, Some(Rounds { name, first })) if phase != ANNOUNCING => {
                let later = if phase >= LAST_PHASE { " and later" } else { "" };
                format!(
                    "{name} {}{later}",
                    phase.min(LAST_PHASE) - self.phases.len() + first as usize
                )
            }
            _ => "announcement".into(),
        }
    }

    /// Whether it may set timers.
    pub const fn has_timers(&self) -> bool {
        !matches!(self.timing, Timing::NoTimers)
    }

    /// Whether its nodes are told `fact`.
    pub const fn tells(&self, fact: Fact) -> bool {
        let mut at = 0;
        while at < self.knows.len() && self.knows[at] as u8 != fact as u8 {
            at += 1;
        }
        at < self.knows.len()
    }
}

/// Something that an algorithm assumes every node knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    /// The number of nodes.
    Size,
    /// The node's own address, and the network's dimensions.
    Coordinates,
    /// The longest that a message can take.
    DelayBound,
    /// Every node's label, by address.
    AllLabels,
    /// The label of the neighbour at each port.
    Neighbours,
    /// The number that a label stands for, so that a node can do arithmetic on it.
    LabelValues,
    /// The weights of its own links, which the picture then shows.
    Weights,
}

/// When the explorer lets a timer expire. The simulator always counts its ticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// The algorithm sets no timer.
    NoTimers,
    /// At any moment.
    Asynchronous,
    /// Not before whatever [`crate::author::Hints::outlasts`] says that it waits for.
    BoundedDelays,
    /// Only when no message is in flight.
    Timely,
    /// In lock-step rounds: every message takes one tick, and every timer its own ticks.
    Rounds,
}

/// How an algorithm uses coins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tosses {
    /// It tosses none.
    None,
    /// Each node picks one of its two ports, once.
    Direction,
    /// There is no limit to the tosses in a run.
    Unbounded,
}
