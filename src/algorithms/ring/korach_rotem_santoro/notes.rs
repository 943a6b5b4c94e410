//! Algorithm-P: formulas and ready scenarios.

use crate::algorithms::shared::k_best::k;
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};
use crate::engine::Coins;
use crate::theory::rings;

fn one_winner(config: &Config) -> bool {
    config.is_textbook() && k(config) == 1
}

/// The analysis is of P itself, with fair coins and equal delays.
fn analysed(config: &Config) -> bool {
    let fair = matches!(&config.coins, Coins::InOrder(fixed) if fixed.is_empty());
    one_winner(config) && config.is_lockstep() && fair
}

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "Mean", "n Σ P(h)", analysed),
        Curve::new((Bound, Mean), "Theorem 3", "¾n(Hₙ + ⅔ − 1/(3n))", |config| {
            analysed(config) && config.nodes() > 3
        }),
        Curve::new((Exact, Fewest), "Best case", "2n − 1", one_winner),
        Curve::new((Exact, Most), "Worst case", "n(n + 1)/2", one_winner),
        Curve::new((Exact, Time), "Time", "n", |config| {
            config.is_textbook() && config.is_lockstep()
        }),
    ],
    pace: |config| analysed(config).then(|| Box::new(rings::p_pace(config.nodes())) as _),
    presets: &[
        Preset::new(
            Gallery,
            "Figure 1",
            "labels=1,7,8,3,5,6,4,2&directions=cacacaca",
            "When two labels pass each other, the smaller is discarded at the next node.",
        ),
        Preset::new(
            Extreme,
            "Best case",
            "labels=ascending&directions=c",
            "All go clockwise, and every label but the largest is discarded after one _hop_.",
        ),
        Preset::new(
            Extreme,
            "Worst case",
            "labels=descending&directions=c",
            "If every coin falls the same way, this is Chang-Roberts.",
        )
        .hardest(),
        Preset::new(
            Example,
            "Coins tame the worst ring",
            "topology=ring:24&labels=descending",
            "Chang-Roberts needs 300 messages here.",
        ),
        Preset::new(
            Example,
            "Sleepers relay",
            "labels=1,7,8,3,5,6,4,2&starters=0,4&sleepers=relay",
            "Only the two _starters_ compete, so P5 wins.",
        ),
        Preset::new(
            Failure,
            "Equal labels",
            "labels=3,1,3,2&directions=c",
            "Each node with label 3 mistakes the other 3 for its own.",
        ),
    ],
};
