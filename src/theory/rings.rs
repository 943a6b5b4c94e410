//! The formulas of Rotem, Korach and Santoro (1984), and the exact mean of their Algorithm-P.

/// H_n = 1 + 1/2 + … + 1/n.
pub fn harmonic(n: u32) -> f64 {
    const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;
    if n < 1000 {
        return (1..=n).rev().map(|i| 1.0 / f64::from(i)).sum();
    }
    // From here on the series is exact to the last bit or two.
    let n = f64::from(n);
    libm::log(n) + EULER_GAMMA + 1.0 / (2.0 * n) - 1.0 / (12.0 * n * n)
        + 1.0 / (120.0 * n * n * n * n)
}

/// Theorem 1.
#[cfg(feature = "web")]
pub fn c_mean(n: u32, k: u32) -> f64 {
    f64::from(k) * f64::from(n) * (harmonic(n) - harmonic(k) + 1.0)
}

/// The expected distance travelled by the `rank`th worst label.
#[cfg(feature = "web")]
pub fn c_distance(n: u32, k: u32, rank: u32) -> f64 {
    f64::from(n) * (f64::from(k) / f64::from(n - rank + 1)).min(1.0)
}

/// The distances are uncorrelated, so their variances add.
pub fn c_variance(n: u32, k: u32) -> f64 {
    let size = f64::from(n);
    let winners = f64::from(k);
    let term = |rank: u32| {
        let above = size - f64::from(rank) + 1.0;
        f64::from(rank - 1) * (above - winners) / (above * above * (above + 1.0))
    };
    winners * size * (1..=n - k).map(term).sum::<f64>()
}

/// Messages expected in tick h: a label makes hop h + 1 if it is among the k best of h + 1.
pub fn c_pace(n: u32, k: u32) -> impl Iterator<Item = f64> {
    (1..=n).map(move |hop| f64::from(n) * (f64::from(k) / f64::from(hop)).min(1.0))
}

/// Theorem 3, for n > 3.
#[cfg(test)]
pub fn p_bound(n: u32) -> f64 {
    0.75 * f64::from(n) * (harmonic(n) + 2.0 / 3.0 - 1.0 / (3.0 * f64::from(n)))
}

/// Messages of P expected in each tick; their sum is its exact mean. A label makes hop h + 1 if
/// the h labels ahead are smaller, and no record at distance h + 1 to 2h comes towards it.
pub fn p_pace(n: u32) -> impl Iterator<Item = f64> {
    let no_record = move |d: u32| if d < n { 1.0 - 0.5 / f64::from(d + 1) } else { 1.0 };
    (0..n).scan(1.0, move |unopposed, h| {
        if h > 0 {
            *unopposed *= no_record(2 * h - 1) * no_record(2 * h) / no_record(h);
        }
        Some(f64::from(n) / f64::from(h + 1) * *unopposed)
    })
}

/// P's exact mean: the sum of [`p_pace`]. For a large ring most of the sum has a closed form, which
/// is right to about ten figures.
pub fn p_mean(n: u32) -> f64 {
    const SUMMED: u32 = 1 << 14;
    if n <= 2 * SUMMED {
        return p_pace(n).sum();
    }
    // Hop h + 1 meets no record with probability g(min(2h, n − 1))/g(h), where g(m) is close to a
    // constant over √(m + 5/4). From half way round, the terms telescope.
    let half = (n - 1) / 2;
    let size = f64::from(n);
    let correction = 5.0 / 16.0 * (1.0 / f64::from(SUMMED) - 1.0 / f64::from(half + 1));
    let middle = (harmonic(half + 1) - harmonic(SUMMED) + correction) / std::f64::consts::SQRT_2;
    let rest = 2.0 * (1.0 - ((f64::from(half) + 1.25) / (size + 0.25)).sqrt());
    p_pace(n).take(SUMMED as usize).sum::<f64>() + size * (middle + rest)
}

/// The most rounds for n candidates, if each round removes at least as many as survive the next
/// round. Then r rounds need the (r + 1)th Fibonacci number of candidates, so r is about 1.44 lg n.
pub fn fibonacci_rounds(n: u32) -> u32 {
    let fibonacci = std::iter::successors(Some((1u64, 2u64)), |&(a, b)| Some((b, a + b)));
    fibonacci.take_while(|&(needed, _)| needed <= u64::from(n)).count() as u32
}

/// The leading term of Dolev, Klawe and Rodeh's bound, whose O(n) term is unstated.
#[cfg(feature = "web")]
pub fn dolev_klawe_rodeh(n: u32) -> f64 {
    1.356 * f64::from(n) * libm::log2(n.into())
}
