//! An algorithm's declared formulas, as they apply to one scenario.

use super::formula::Formula;
use super::{raft, rings};
use crate::engine::{Config, Curve, Quantity, Rigour, Setup, Target};

/// Something that a formula may name. The glossary says what each means.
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
    symbol("d", |setup| {
        setup.parameters.by_key("diameter").map_or(f64::NAN, |(rounds, _)| rounds.into())
    }),
    symbol("F", |setup| {
        let links = setup.faults.iter().filter(|fault| matches!(fault.target, Target::Link(..)));
        links.count() as f64 + f64::from(setup.random_faults)
    }),
    symbol("π", |_| std::f64::consts::PI),
    symbol("v", |setup| least_label(setup) as f64),
    symbol("H(⌊n/2⌋)", |setup| rings::harmonic(setup.nodes() / 2)),
    symbol("Hₙ", |setup| rings::harmonic(setup.nodes())),
    symbol("Rₙ", |setup| rings::fibonacci_rounds(setup.nodes()).into()),
    symbol("s", |setup| setup.never_crashed().into()),
    symbol("t", |setup| timeouts(setup).0),
    symbol("r", |setup| timeouts(setup).1),
    symbol("δ", |setup| setup.delay.max.into()),
    symbol("Pₛ", |setup| {
        raft::split_vote(
            setup.nodes(),
            setup.never_crashed(),
            setup.delay.max.into(),
            timeouts(setup).1,
        )
    }),
    symbol("Hₖ", |setup| rings::harmonic(winners(setup))),
    symbol("Σ V(Rᵢ)", |setup| rings::c_variance(setup.nodes(), winners(setup))),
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
pub fn first(setup: &Setup, rigour: Rigour, of: Quantity) -> Option<&'static Curve> {
    let mut curves = setup.spec().notes.curves.iter();
    curves.find(|curve| (curve.rigour, curve.of) == (rigour, of) && (curve.applies)(setup))
}

/// The value of [`first`].
pub fn value(setup: &Setup, rigour: Rigour, of: Quantity) -> Option<f64> {
    evaluate(first(setup, rigour, of)?, setup)
}

/// The messages expected in each tick, announcement included.
#[cfg(feature = "web")]
pub fn pace(setup: &Setup) -> Option<impl Iterator<Item = f64> + use<>> {
    let lap = if setup.announce { setup.nodes() as usize } else { 0 };
    let announcing = std::iter::repeat_n(f64::from(winners(setup)), lap);
    Some((setup.spec().notes.pace)(setup)?.chain(announcing))
}

impl Rigour {
    #[cfg(feature = "web")]
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Bound => "bound",
            Self::Estimate => "estimate",
            Self::Claim => "unproved",
        }
    }
}
