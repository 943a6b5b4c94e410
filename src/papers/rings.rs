//! The theorems of Rotem, Korach and Santoro (1984).

use super::{Claim, Finding, ROTEM, Ruling, Stated, agrees, mean, runs, stated};
use crate::Result;
use crate::drivers::experiment::Point;
use crate::text::{grouped, rounded};
use crate::theory::rings::*;
use crate::theory::statistics;
use crate::view::charts::Table;
use std::f64::consts::PI;

const P: &str = "algorithm=korach-rotem-santoro";

const THEOREM_1: Stated =
    stated!("Finding the k largest labels takes", "kn(Hₙ − Hₖ + 1)", "messages on average.");
const THEOREM_3: Stated = stated!(
    "For n > 3, P needs at most",
    "¾n(Hₙ + ⅔ − 1/(3n))",
    "messages on average. The paper does not give the exact mean."
);

fn n_and_k(point: &Point) -> (u32, u32) {
    (point.x, point.scenario.setup().guarantee().leaders)
}

fn every_ring_of_8() -> impl Iterator<Item = String> {
    (1..=4).map(|k| format!("k={k}&sizes=8&trials=all"))
}

/// A row for each point: n, k, the runs, and then `rest`.
fn tabulate(points: &[Point], head: &[&str], rest: impl Fn(&Point) -> Vec<String>) -> Table {
    let row = |point: &Point| {
        let (n, k) = n_and_k(point);
        [vec![grouped(n.into()), k.to_string(), runs(point)], rest(point)].concat()
    };
    Table {
        rows: points.iter().map(row).collect(),
        ..Table::new(&[&["n", "k", "runs"], head].concat())
    }
}

fn shown(exact: Option<String>, value: f64) -> String {
    exact.filter(|exact| exact.contains('/')).map_or_else(String::new, |e| e + " = ")
        + &rounded(value)
}

pub const OF_C: [Claim; 5] = [
    Claim {
        id: "theorem-1",
        paper: ROTEM,
        title: "Theorem 1: the mean of C(k)",
        says: THEOREM_1.says,
        link: "view=measure",
        sized: false,
        needs: |_| {
            every_ring_of_8()
                .chain([1, 5].map(|k| format!("k={k}&sizes=1000&trials=500")))
                .collect()
        },
        judge: |points, _| {
            let formula = |point: &Point| THEOREM_1.at(point);
            let table = tabulate(points, &["mean", "formula"], |point| {
                vec![
                    shown(point.fractions().map(|exact| exact.0), mean(point)),
                    rounded(formula(point)),
                ]
            });
            let agreeing = points.iter().filter(|point| agrees(point, formula(point))).count();
            let measured = format!(
                "{agreeing} of {} means agree with the formula: exactly where every ring was run, \
                 and within sampling error otherwise.",
                points.len()
            );
            Finding::new(Ruling::Confirmed.provided(agreeing == points.len()), measured, table)
        },
    },
    Claim {
        id: "variance",
        paper: ROTEM,
        title: "The variance of C(k)",
        says: "The variance of the count is the sum of the variances of each label's distance, and \
               is below π²kn²/6.",
        link: "view=measure&chart=distribution&sizes=8&trials=all",
        sized: false,
        needs: |_| every_ring_of_8().collect(),
        judge: |points, _| {
            let values = |point: &Point| {
                let (n, k) = n_and_k(point);
                let cap = PI * PI * f64::from(k * n * n) / 6.0;
                (point.messages().variance.unwrap_or(f64::NAN), c_variance(n, k), cap)
            };
            let table = tabulate(points, &["variance", "formula", "π²kn²/6"], |point| {
                let (measured, formula, cap) = values(point);
                vec![
                    shown(point.fractions().map(|exact| exact.1), measured),
                    rounded(formula),
                    rounded(cap),
                ]
            });
            let right =
                points.iter().map(values).filter(|v| (v.0 - v.1).abs() < 1e-9 && v.0 < v.2).count();
            let measured = format!(
                "Over every ring of 8, the variance equals the formula for {right} of {} values of \
                 k.",
                points.len()
            );
            Finding::new(Ruling::Confirmed.provided(right == points.len()), measured, table)
        },
    },
    Claim {
        id: "theorem-2",
        paper: ROTEM,
        title: "Theorem 2: bad rings are rare",
        says: "The chance of needing (1 + δ) times the mean or more is at most π²/(6kδ²(Hₙ − Hₖ + \
               1)²), which tends to 0 as n grows.",
        link: "view=measure&chart=tail&sizes=100&trials=20000",
        sized: false,
        needs: |_| [1, 3].map(|k| format!("k={k}&sizes=100&trials=10000")).into(),
        judge: |points, _| {
            let (mut table, mut closest) = (Table::new(&["n", "k", "δ", "seen", "bound"]), 0.0f64);
            for point in points {
                let (n, k) = n_and_k(point);
                for delta in [0.25, 0.5, 1.0] {
                    let seen =
                        point.tally.share(|messages| messages >= (1.0 + delta) * c_mean(n, k));
                    let scale = delta * (harmonic(n) - harmonic(k) + 1.0);
                    let bound = PI * PI / (6.0 * f64::from(k) * scale * scale);
                    closest = closest.max(seen / bound);
                    table.rows.push([n.into(), k.into(), delta, seen, bound].map(rounded).into());
                }
            }
            let measured = format!(
                "The share of such rings reaches at most {}% of the bound.",
                rounded(100.0 * closest)
            );
            Finding::new(Ruling::Bound.provided(closest <= 1.0), measured, table)
        },
    },
    Claim {
        id: "beats-at-10",
        paper: ROTEM,
        title: "Better than 1.356 n lg n, at n = 10",
        says: "On a ring of 10, C needs fewer than 1.356 n lg n messages with probability over \
               0.98.",
        link: "view=measure&chart=tail&sizes=10&trials=all",
        sized: false,
        needs: |_| vec!["sizes=10&trials=all".into()],
        judge: |points, _| beats(points, 0.98),
    },
    Claim {
        id: "beats-at-500",
        paper: ROTEM,
        title: "Better than 1.356 n lg n, at n = 500",
        says: "On a ring of 500 that probability is over 0.99.",
        link: "view=measure&chart=tail&sizes=500&trials=10000",
        sized: false,
        needs: |_| vec!["sizes=500&trials=10000".into()],
        judge: |points, _| beats(points, 0.99),
    },
];

fn beats(points: &[Point], claimed: f64) -> Result<Finding> {
    let (point, n) = (&points[0], points[0].x);
    let threshold = dolev_klawe_rodeh(n);
    let share = point.tally.share(|messages| messages < threshold);
    let provable = 1.0 - statistics::chebyshev(c_variance(n, 1), threshold - c_mean(n, 1));
    let table = tabulate(points, &["1.356 n lg n", "share below", "by Chebyshev"], |_| {
        [threshold, share, provable].map(rounded).into()
    });
    let (below, all) = ((share * point.tally.trials as f64).round() as u64, point.tally.trials);
    let measured = format!(
        "{} of {} rings need fewer. Chebyshev's inequality with the paper's variance proves {}{}.",
        grouped(below),
        grouped(all),
        if provable < claimed { "only " } else { "" },
        rounded(provable),
    );
    Finding::new(Ruling::Confirmed.provided(share > claimed), measured, table)
}

pub const OF_P: [Claim; 3] = [
    Claim {
        id: "theorem-3",
        paper: ROTEM,
        title: "Theorem 3: the mean of P",
        says: THEOREM_3.says,
        link: "view=measure&algorithm=korach-rotem-santoro&per=n-ln-n",
        sized: false,
        needs: |_| {
            vec![format!("{P}&sizes=4,5,6,7&trials=all"), format!("{P}&sizes=100,1000&trials=1000")]
        },
        judge: |points, _| {
            let exact = |point: &Point| p_mean(point.x);
            let table = tabulate(points, &["mean", "exact mean", "Theorem 3"], |point| {
                let measured = shown(point.fractions().map(|exact| exact.0), mean(point));
                vec![measured, rounded(exact(point)), rounded(THEOREM_3.at(point))]
            });
            let agreeing = points.iter().filter(|point| agrees(point, exact(point))).count();
            let under = points.iter().filter(|point| mean(point) <= THEOREM_3.at(point)).count();
            let measured = format!(
                "{under} of {} means lie under the bound, and {agreeing} agree with the exact \
                 mean, which tends to nHₙ/√2.",
                points.len()
            );
            Finding::new(Ruling::Bound.provided(under == points.len()), measured, table)
        },
    },
    Claim {
        id: "p-against-c",
        paper: ROTEM,
        title: "P(k) against C(k)",
        says: "On average P is never worse than C, and its advantage shrinks as k grows.",
        link: "view=measure&compare=korach-rotem-santoro&topology=ring:100&sweep=k",
        sized: false,
        needs: |_| {
            let small = (1..=6).map(|k| format!("k={k}&sizes=6&trials=all"));
            let large =
                [1, 3, 10, 30].map(|k| format!("topology=ring:100&k={k}&sizes=100&trials=500"));
            small.chain(large).flat_map(|link| [format!("{P}&{link}"), link]).collect()
        },
        judge: |points, _| {
            let mut table = Table::new(&["n", "k", "C(k)", "P(k)", "P saves"]);
            let (mut never_worse, mut shrinks, mut previous) = (true, true, 1.0);
            let (mut steady, mut last) = (true, 1.0);
            for pair in points.chunks(2) {
                let ((n, k), p, c) = (n_and_k(&pair[0]), mean(&pair[0]), mean(&pair[1]));
                let saving = 1.0 - p / c;
                never_worse &= saving >= 0.0;
                steady &= k == 1 || saving <= last;
                last = saving;
                // The saving need not fall at once, but it must end lower than it began.
                shrinks &= !(k == n || k == 30) || saving < previous;
                previous = if k == 1 { saving } else { previous };
                let numbers = [n.into(), k.into(), c, p].map(rounded);
                table.rows.push([&numbers[..], &[format!("{:.1}%", 100.0 * saving)]].concat());
            }
            let measured = format!(
                "P's mean is {} C's, and at both sizes its saving at the largest k is {} than at k \
                 = 1.{}",
                if never_worse { "never above" } else { "sometimes above" },
                if shrinks { "smaller" } else { "not always smaller" },
                if steady { "" } else { " It does not fall at every step." },
            );
            Finding::new(Ruling::Confirmed.provided(never_worse && shrinks), measured, table)
        },
    },
    Claim {
        id: "time",
        paper: ROTEM,
        title: "Time n",
        says: "With unit delays, both algorithms finish in n steps on every ring.",
        link: "view=measure&compare=korach-rotem-santoro&chart=time",
        sized: false,
        needs: |_| {
            ["sizes=6&trials=all", "k=3&sizes=200&trials=200"]
                .iter()
                .flat_map(|&link| [link.into(), format!("{P}&{link}")])
                .collect()
        },
        judge: |points, _| {
            let range = |point: &Point| [point.tally.time.least.0, point.tally.time.most.0];
            let table = tabulate(points, &["algorithm", "fewest ticks", "most"], |point| {
                [vec![point.scenario.setup().spec().name.into()], range(point).map(grouped).into()]
                    .concat()
            });
            let exact = points.iter().all(|point| range(point) == [u64::from(point.x); 2]);
            let all = grouped(points.iter().map(|point| point.tally.trials).sum());
            let which = if exact { "Every one" } else { "Not every one" };
            let measured = format!("{which} of {all} runs took exactly n ticks.");
            Finding::new(Ruling::Confirmed.provided(exact), measured, table)
        },
    },
];
