//! An algorithm's declaration: everything about it except its code.

use crate::engine::check::assumptions::Assumption;
use crate::engine::{Fact, Family, Setup};

pub const MAX_PARAMETERS: usize = 4;
pub const MAX_KINDS: usize = 6;
pub const MAX_PHASES: usize = 5;

pub struct Spec {
    pub id: &'static str,
    pub name: &'static str,
    pub citation: &'static str,
    /// The idea, in a sentence.
    pub summary: &'static str,
    pub family: Family,
    /// Which way messages travel, for the line of conventions.
    pub direction: &'static str,
    pub knows: &'static [Fact],
    /// Nodes are not told their labels.
    pub anonymous: bool,
    /// The election replaces a failed leader, which still relays.
    pub deposes: bool,
    pub assumptions: &'static [Assumption],
    pub guarantee: fn(&Setup) -> Guarantee,
    pub parameters: &'static [Parameter],
    pub tosses: Tosses,
    pub kinds: &'static [Kind],
    pub phases: &'static [&'static str],
    pub rules: &'static [&'static Rule],
    pub curves: &'static [Curve],
    /// The expected number of messages sent in each tick, where a formula gives it.
    pub pace: fn(&Setup) -> Option<Box<dyn Iterator<Item = f64>>>,
    pub presets: &'static [Preset],
}

impl Spec {
    /// The defaults that a declaration starts from.
    pub const fn on(family: Family) -> Self {
        Self {
            id: "",
            name: "",
            citation: "",
            summary: "",
            family,
            direction: "both ways",
            knows: &[],
            anonymous: false,
            deposes: false,
            assumptions: crate::engine::check::assumptions::USUAL,
            guarantee: |_| Guarantee::BEST,
            parameters: &[],
            tosses: Tosses::None,
            kinds: &[Kind::ELECTION],
            phases: &[],
            rules: &[],
            curves: &[],
            pace: |_| None,
            presets: &[],
        }
    }
}

/// One line of the algorithm.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// A message that ends at a rule named "Discard" is shown crossed out.
    pub name: &'static str,
    /// The instruction. "larger" and "smaller" trade places under `elect=min`.
    pub text: &'static str,
    /// What happened, with `{node}`, `{from}` and `{label}` (the message's tag) filled in.
    pub story: &'static str,
}

impl Rule {
    pub const fn new(name: &'static str, text: &'static str, story: &'static str) -> Self {
        Self { name, text, story }
    }
}

/// What the verdict holds a run to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guarantee {
    pub leaders: u32,
    pub winner: Winner,
    pub ties: Ties,
    /// Every node ends up knowing who won.
    pub informed: bool,
    /// There are never too many leaders, even for a moment.
    pub exclusive: bool,
    /// Nodes may crash, as long as one that has become leader does not.
    pub survives_crashes: bool,
}

impl Guarantee {
    pub const BEST: Self = Self {
        leaders: 1,
        winner: Winner::Best,
        ties: Ties::Unbroken,
        informed: false,
        exclusive: true,
        survives_crashes: false,
    };
    pub const BEST_KNOWN_TO_ALL: Self = Self { informed: true, ..Self::BEST };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Winner {
    Best,
    /// The best of the nodes that woke of their own accord.
    BestStarter,
    /// Any node, as long as it carries the best label.
    CarriesBest,
    Anyone,
}

/// Which of two nodes with equal labels is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ties {
    Unbroken,
    HigherNumber,
    MoreOnesThenHigherNumber,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tosses {
    None,
    /// Each node picks one of its two ports, once.
    Direction,
    Unbounded,
}

/// One of an algorithm's own scenario keys.
pub struct Parameter {
    pub key: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    pub values: Values,
}

pub enum Values {
    Number {
        min: u32,
        max: fn(&Setup) -> u32,
        default: fn(&Setup) -> Result<u32, String>,
    },
    /// Held as an index; the first is the default.
    Choice(&'static [&'static str]),
    /// Held as 0 or 1, with its default.
    Flag(bool),
    /// Fixes the outcome of [`Tosses::Direction`].
    Directions,
}

/// A kind of message, counted and drawn apart from the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    pub name: &'static str,
    pub look: Look,
}

impl Kind {
    pub const ELECTION: Self = Self::new("election", Look::Election);
    pub const LEADER: Self = Self::new("leader", Look::Leader);
    pub const ANNOUNCEMENT: Self = Self::new("announcement", Look::Leader);

    pub const fn new(name: &'static str, look: Look) -> Self {
        Self { name, look }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Election,
    Reply,
    Detour,
    Leader,
}

/// A formula from the literature.
pub struct Curve {
    pub of: Quantity,
    pub rigour: Rigour,
    pub name: &'static str,
    pub formula: &'static str,
    /// Without the announcement; `None` where the formula does not apply.
    pub value: fn(&Setup) -> Option<f64>,
}

impl Curve {
    pub const fn new(
        (rigour, of): (Rigour, Quantity),
        name: &'static str,
        formula: &'static str,
        value: fn(&Setup) -> Option<f64>,
    ) -> Self {
        Self { of, rigour, name, formula, value }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// Messages, averaged over all arrangements of the labels.
    Mean,
    Variance,
    Fewest,
    Most,
    Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rigour {
    Exact,
    /// A proved upper bound.
    Bound,
    /// Stated in a paper, and neither proved there nor relied on here.
    Claim,
}

/// A ready scenario.
pub struct Preset {
    pub purpose: Purpose,
    pub name: &'static str,
    /// What to notice.
    pub note: &'static str,
    /// Keys as in a link, without `algorithm`.
    pub keys: &'static str,
}

impl Preset {
    pub const fn new(
        purpose: Purpose,
        name: &'static str,
        keys: &'static str,
        note: &'static str,
    ) -> Self {
        Self { purpose, name, note, keys }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The algorithm's entry in the gallery.
    Gallery,
    Example,
    /// The best or worst case, which keeps the size of the network on screen.
    Extreme,
    /// Outside the assumptions, and fails as it stands.
    Failure,
    /// A question for the explorer, which finds the failure.
    Lesson,
}
