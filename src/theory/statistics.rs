//! The little statistics that experiments need.

/// The 97.5th percentile of Student's t, to three decimals or better.
pub fn student_95(freedom: u64) -> f64 {
    const FEW: [f64; 4] = [12.7062, 4.3027, 3.1824, 2.7764];
    // The Cornish-Fisher expansion about the normal percentile, in powers of 1/freedom.
    const SERIES: [f64; 5] = [1.959_964, 2.372_271, 2.822_499, 2.555_850, 1.589_534];
    match freedom {
        ..=4 => FEW[freedom.max(1) as usize - 1],
        _ => SERIES.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term),
    }
}

/// Wilson's 95% interval for a share. Unlike the usual one, it has a width even with no hits.
pub fn wilson_95(hits: u64, trials: u64) -> (f64, f64) {
    const Z: f64 = 1.959_964;
    let hits = hits as f64;
    let trials = trials as f64;
    let centre = hits + Z * Z / 2.0;
    let total = trials + Z * Z;
    let margin = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
    (((centre - margin) / total).max(0.0), ((centre + margin) / total).min(1.0))
}

/// Chebyshev's bound on the chance of exceeding the mean by `excess` or more.
#[cfg(feature = "web")]
pub fn chebyshev(variance: f64, excess: f64) -> f64 {
    (variance / (excess * excess)).min(1.0)
}

/// A fraction in lowest terms.
pub fn fraction(numerator: u128, denominator: u128) -> String {
    let mut divisor = denominator;
    let mut rest = numerator;
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    match denominator / divisor {
        1 => (numerator / divisor).to_string(),
        lowest => format!("{}/{lowest}", numerator / divisor),
    }
}
