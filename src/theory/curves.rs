//! An algorithm's declared formulas, as they apply to one scenario.

use super::formula::Formula;
use super::{raft, rings};
use crate::engine::{Config, Curve, Quantity, Rigour, Setup, Target};

/// Something that a formula may name.
pub struct Symbol {
    pub name: &'static str,
    value: fn(&Setup) -> f64,
}

const fn symbol(name: &'static str, value: fn(&Setup) -> f64) -> Symbol {
    Symbol { name, value }
}

fn winners(setup: &Setup) -> u32 {
    setup.guarantee().leaders
}

/// The shortest time-out, and how much longer the longest is.
fn timeouts(setup: &Setup) -> (f64, f64) {
    let range = setup.parameters.by_key("timeout");
    range.map_or((f64::NAN, f64::NAN), |(least, most)| (least.into(), (most - least).into()))
}

pub fn least_label(config: &Config) -> i64 {
    config.value(config.label_at(1))
}

pub const SYMBOLS: &[Symbol] = &[
    symbol("n", |setup| setup.n()),
    symbol("N", |setup| setup.n()),
    symbol("k", |setup| winners(setup).into()),
    symbol("links", |setup| setup.topology.links() as f64),
    // The diameter that the nodes are told.
    symbol("d", |setup| {
        setup.parameters.by_key("diameter").map_or(f64::NAN, |rounds| rounds.0.into())
    }),
    // The number of links that fail.
    symbol("F", |setup| {
        let links = setup.faults.iter().filter(|fault| matches!(fault.target, Target::Link(..)));
        links.count() as f64 + f64::from(setup.random_faults)
    }),
    // The smallest label.
    symbol("v", |setup| least_label(setup) as f64),
    // 1 + 1/2 + … + 1/⌊n/2⌋.
    symbol("H(⌊n/2⌋)", |setup| rings::harmonic(setup.nodes() / 2)),
    // 1 + 1/2 + … + 1/n, which is about ln n.
    symbol("Hₙ", |setup| rings::harmonic(setup.nodes())),
    // The most rounds that n candidates can last, which is about 1.44 lg n.
    symbol("Rₙ", |setup| rings::fibonacci_rounds(setup.nodes()).into()),
    // The number of nodes that are up.
    symbol("s", |setup| setup.never_crashed().into()),
    // The shortest time-out.
    symbol("t", |setup| timeouts(setup).0),
    // The width of the range of time-outs.
    symbol("r", |setup| timeouts(setup).1),
    // The delay of a message.
    symbol("δ", |setup| setup.delay.max.into()),
    // The chance of a split vote: Σ C(s, i) lⁱ (1 − l)ˢ⁻ⁱ from i = s − ⌊n/2⌋ to s,
    // where l is about δ/r.
    symbol("Pₛ", |setup| {
        raft::split_vote(
            setup.nodes(),
            setup.never_crashed(),
            setup.delay.max.into(),
            timeouts(setup).1,
        )
    }),
    // 1 + 1/2 + … + 1/k.
    symbol("Hₖ", |setup| rings::harmonic(winners(setup))),
    // The sum of the variances of the distances that the labels travel.
    symbol("Σ V(Rᵢ)", |setup| rings::c_variance(setup.nodes(), winners(setup))),
    // The sum, over h, of the chance that a label makes hop h.
    symbol("Σ P(h)", |setup| rings::p_mean(setup.nodes()) / setup.n()),
];

/// The curve's formula for this scenario. Each winner's announcement adds n messages and n ticks.
/// Where a chart covers several values of k, ask with the largest.
pub fn text(curve: &Curve, setup: &Setup) -> String {
    let one_winner = winners(setup) == 1;
    let formula = curve.for_one_winner.filter(|_| one_winner).unwrap_or(curve.formula);
    let lap = match curve.of {
        _ if !setup.announce => "",
        Quantity::Variance => "",
        _ if one_winner || curve.of == Quantity::Time => " + n",
        _ => " + kn",
    };
    format!("{formula}{lap}")
}

/// # Panics
/// If the text is not a formula. The tests read every one that is declared.
pub fn read(text: &str) -> Formula {
    let names: Vec<_> = SYMBOLS.iter().map(|symbol| symbol.name).collect();
    Formula::read(text, &names).unwrap_or_else(|rest| panic!("cannot read {text} from {rest}"))
}

/// The value of a formula's text in a scenario.
pub fn value_of(text: &str, setup: &Setup) -> f64 {
    let symbol = |name: &str| SYMBOLS.iter().find(|symbol| symbol.name == name);
    read(text).value(&|name| symbol(name).map_or(f64::NAN, |symbol| (symbol.value)(setup)))
}

/// The value of [`text`], if the formula applies.
pub fn evaluate(curve: &Curve, setup: &Setup) -> Option<f64> {
    (curve.applies)(setup).then(|| value_of(&text(curve, setup), setup))
}

/// The first formula of this sort that applies.
pub fn value(setup: &Setup, rigour: Rigour, of: Quantity) -> Option<f64> {
    let curves = setup.spec().notes.curves.iter();
    let mut sort = curves.filter(|curve| (curve.rigour, curve.of) == (rigour, of));
    sort.find_map(|curve| evaluate(curve, setup))
}

/// The messages expected in each tick, announcement included.
pub fn pace(setup: &Setup) -> Option<impl Iterator<Item = f64> + use<>> {
    let lap = if setup.announce { setup.nodes() as usize } else { 0 };
    let announcing = std::iter::repeat_n(f64::from(winners(setup)), lap);
    Some((setup.spec().notes.pace)(setup)?.chain(announcing))
}

impl Curve {
    /// Whether it is a proved bound without its lower terms. Like a claim, no run is held to it.
    pub(crate) fn is_leading_term(&self) -> bool {
        self.name.contains("O(n)")
    }
}

impl Rigour {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Bound => "bound",
            Self::Estimate => "estimate",
            Self::Claim => "unproved",
        }
    }
}
