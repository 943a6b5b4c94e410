//! What only the page uses: an algorithm's formulas and ready scenarios.

use crate::engine::config::options::Config;

/// The expected number of messages sent in each tick.
type Pace = Box<dyn Iterator<Item = f64>>;

/// An algorithm's formulas and ready scenarios.
#[derive(Clone, Copy)]
pub struct Notes {
    /// Without the announcement, which is added to them.
    pub curves: &'static [Curve],
    /// The expected number of messages sent in each tick, where a formula gives it.
    pub pace: fn(&Config) -> Option<Pace>,
    /// Ready scenarios.
    pub presets: &'static [Preset],
}

impl Notes {
    /// No formulas and no ready scenarios.
    pub const NONE: Self = Self { curves: &[], pace: |_| None, presets: &[] };
}

/// A formula from the literature. Its value is worked out from its text, so the two agree.
pub struct Curve {
    /// What it gives.
    pub of: Quantity,
    /// How far it can be trusted.
    pub rigour: Rigour,
    /// Its name in a legend, with marks as in a rule's text.
    pub name: &'static str,
    /// As a textbook prints it, such as `kn(Hₙ − Hₖ + 1)`.
    pub formula: &'static str,
    /// The same formula in its simplest form, for k = 1.
    pub for_one_winner: Option<&'static str>,
    /// Whether the scenario meets the formula's conditions.
    pub applies: fn(&Config) -> bool,
    /// It is a proved bound without its lower terms. Like a claim, no run is held to it.
    pub is_leading_term: bool,
}

impl Curve {
    /// Declares a formula.
    pub const fn new(
        (rigour, of): (Rigour, Quantity),
        name: &'static str,
        formula: &'static str,
        applies: fn(&Config) -> bool,
    ) -> Self {
        Self { of, rigour, name, formula, for_one_winner: None, applies, is_leading_term: false }
    }

    /// Marks the formula as a proved bound without its lower terms.
    pub const fn leading_term(self) -> Self {
        Self { is_leading_term: true, ..self }
    }

    /// Adds the form that the formula takes for k = 1.
    pub const fn for_one_winner(self, formula: &'static str) -> Self {
        Self { for_one_winner: Some(formula), ..self }
    }
}

/// What a formula gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// Messages, averaged over all arrangements of the labels.
    Mean,
    /// The variance of the messages, over all arrangements.
    Variance,
    /// Messages in the best case.
    Fewest,
    /// Messages in the worst case.
    Most,
    /// Messages that the algorithm's paper compares it with. Only the tail chart shows them.
    Benchmark,
    /// Ticks.
    Time,
    /// The share of elections in which nobody wins the first term.
    SplitVotes,
}

/// How far a formula can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rigour {
    /// It gives the very number.
    Exact,
    /// A proved upper bound.
    Bound,
    /// Derived for a simpler model, so close to the truth but not equal to it.
    Estimate,
    /// Stated in a paper, and neither proved there nor relied on here.
    Claim,
}

/// A ready scenario.
pub struct Preset {
    /// Where the page offers it.
    pub purpose: Purpose,
    /// Its name in a menu.
    pub name: &'static str,
    /// What to notice, with marks as in a rule's text.
    pub note: &'static str,
    /// Keys as in a link, without `algorithm`.
    pub keys: &'static str,
    /// Its order of labels is the costliest that is known.
    pub is_hardest: bool,
}

impl Preset {
    /// Declares a ready scenario.
    pub const fn new(
        purpose: Purpose,
        name: &'static str,
        keys: &'static str,
        note: &'static str,
    ) -> Self {
        Self { purpose, name, note, keys, is_hardest: false }
    }

    /// Marks the scenario as the one with the costliest order of labels that is known.
    pub const fn hardest(self) -> Self {
        Self { is_hardest: true, ..self }
    }
}

/// What a ready scenario is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The algorithm's entry in the gallery.
    Gallery,
    /// A further example.
    Example,
    /// The best or worst case, which keeps the size of the network on screen.
    Extreme,
    /// Outside the assumptions, and fails as it stands.
    Failure,
    /// A question for the explorer, which finds the failure.
    Lesson,
}
