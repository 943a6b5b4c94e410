//! An algorithm's declared formulas, as they apply to one scenario.

use crate::engine::{Curve, Quantity, Rigour, Setup};

/// Declared formulas leave the announcement out: each winner's lap adds n messages and n ticks.
pub fn evaluate(curve: &Curve, setup: &Setup) -> Option<f64> {
    let lap = if setup.announce { setup.n() } else { 0.0 };
    let extra = match curve.of {
        Quantity::Variance => 0.0,
        Quantity::Time => lap,
        _ => lap * f64::from(setup.guarantee().leaders),
    };
    (curve.value)(setup).map(|value| value + extra)
}

/// The first formula of this sort that applies.
pub fn value(setup: &Setup, rigour: Rigour, of: Quantity) -> Option<f64> {
    let sort = setup.spec().curves.iter().filter(|curve| (curve.rigour, curve.of) == (rigour, of));
    sort.into_iter().find_map(|curve| evaluate(curve, setup))
}

/// The messages expected in each tick, announcement included.
pub fn pace(setup: &Setup) -> Option<impl Iterator<Item = f64> + use<>> {
    let lap = if setup.announce { setup.nodes() as usize } else { 0 };
    let announcing = std::iter::repeat_n(f64::from(setup.guarantee().leaders), lap);
    Some((setup.spec().pace)(setup)?.chain(announcing))
}

impl Rigour {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Bound => "bound",
            Self::Claim => "unproved",
        }
    }
}
