//! The chance of a split vote, from Ongaro (2014, chapter 9).

/// With `up` of `nodes` up, a fixed `delay`, and time-outs drawn from `width` + 1 whole ticks.
///
/// The vote splits if so many nodes time out within one delay of the first that the rest are no
/// majority. Ongaro's time is continuous. Here a request that arrives in the very tick of a
/// time-out comes first, which takes half a tick off the delay.
pub fn split_vote(nodes: u32, up: u32, delay: f64, width: f64) -> f64 {
    continuous_split_vote(nodes, up, (delay - 0.5) / (width + 1.0))
}

/// `share` is the delay as a share of the range of time-outs.
fn continuous_split_vote(nodes: u32, up: u32, share: f64) -> f64 {
    let ln_factorial = |count: u32| libm::lgamma(f64::from(count) + 1.0);
    let term = |close: u32| {
        let ways = ln_factorial(up) - ln_factorial(close) - ln_factorial(up - close);
        let chance =
            f64::from(close) * libm::log(share) + f64::from(up - close) * libm::log1p(-share);
        libm::exp(ways + chance)
    };
    (up.saturating_sub(nodes / 2)..=up).map(term).sum()
}

#[test]
fn five_nodes_with_one_down_split_as_ongaro_says() {
    let percent = |share| (1000.0 * continuous_split_vote(5, 4, share)).round() / 10.0;
    assert_eq!([percent(0.1), percent(0.2)], [5.2, 18.1]);
}
