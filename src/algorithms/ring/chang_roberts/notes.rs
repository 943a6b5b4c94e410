//! Chang-Roberts: formulas and ready scenarios.

use crate::algorithms::shared::k_best::k;
use crate::author::{Purpose::*, Quantity::*, Rigour::*, *};
use crate::theory::rings;

pub const NOTES: Notes = Notes {
    curves: &[
        Curve::new((Exact, Mean), "Mean", "kn(Hₙ − Hₖ + 1)", Config::is_textbook)
            .for_one_winner("nHₙ"),
        Curve::new((Exact, Variance), "Variance", "Σ V(Rᵢ)", Config::is_textbook),
        Curve::new((Exact, Fewest), "Best case", "k(2n − k)", Config::is_textbook)
            .for_one_winner("2n − 1"),
        Curve::new((Exact, Most), "Worst case", "kn + (n − k)(n + k − 1)/2", Config::is_textbook)
            .for_one_winner("n(n + 1)/2"),
        Curve::new((Exact, Time), "Time", "n", |config| {
            config.is_textbook() && config.is_lockstep()
        }),
        Curve::new((Bound, Variance), "Theorem 2", "π²kn²/6", Config::is_textbook)
            .for_one_winner("π²n²/6"),
        Curve::new((Claim, Benchmark), "Best worst case in 1984", "1.356 n lg n", |config| {
            config.is_textbook() && k(config) == 1 && !config.announce
        }),
    ],
    pace: |config| {
        let applies = config.is_textbook() && config.is_lockstep();
        applies.then(|| Box::new(rings::c_pace(config.nodes(), k(config))) as _)
    },
    presets: &[
        Preset::new(
            Gallery,
            "Figure 1",
            "labels=1,7,8,3,5,6,4,2",
            "The ring of Rotem, Korach and Santoro. Most labels are discarded within a _hop_ or \
             two; only 8 gets all the way round.",
        ),
        Preset::new(
            Extreme,
            "Best case",
            "labels=ascending",
            "Every label but the largest is discarded after one _hop_.",
        ),
        Preset::new(
            Extreme,
            "Worst case",
            "labels=descending",
            "Every label travels until it reaches the largest.",
        )
        .hardest(),
        Preset::new(
            Example,
            "Three winners",
            "labels=1,7,8,3,5,6,4,2&k=3",
            "A label survives two larger ones, and is discarded by the third.",
        ),
        Preset::new(
            Example,
            "One starter",
            "labels=1,2,3,4,5&starters=0&announce=true",
            "A node that is woken by a smaller label sends its own instead.",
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
            "labels=2,1,2,3",
            "One node with label 2 mistakes the other 2 for its own.",
        ),
        Preset::new(
            Lesson,
            "Equal labels",
            "labels=2,1,2,3",
            "The largest label is unique. Is that enough?",
        ),
    ],
};
