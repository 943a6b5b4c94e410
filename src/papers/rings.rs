//! The theorems of Rotem, Korach and Santoro (1984).

use super::evidence::{Evidence, Scale::*};
use super::rule::{Measurement, Relation::*};
use super::{Canvas, Claim, Link, ROTEM, Stated, check_at, error, link, mean, percent, stated};
use crate::Result;
use crate::drivers::experiment::Point;
use crate::text::{grouped, rounded};
use crate::theory::rings::*;
use crate::theory::statistics;
use crate::view::charts::{Naming, Series, Style};
use std::f64::consts::PI;

const P: &str = "algorithm=korach-rotem-santoro";
const MEASURE: &str = "See it in Measure";

const THEOREM_1: Stated = stated!(
    "Algorithm C(k) is Chang-Roberts with $k$ winners. It takes",
    "kn(Hₙ − Hₖ + 1)",
    "messages on average."
);
const THEOREM_3: Stated = stated!(
    "Algorithm P is Korach-Rotem-Santoro, in which each node picks a direction at random. For $n > 3$, it needs at most",
    "¾n(Hₙ + ⅔ − 1/(3n))",
    "messages on average. The paper does not give the exact mean."
);

fn n_and_k(point: &Point) -> (u32, u32) {
    (point.x, point.scenario.setup().guarantee().leaders)
}

fn by_k(point: &Point) -> String {
    format!("$k = {}$", n_and_k(point).1)
}

/// The point's mean against a formula, both divided by n.
fn mean_per_node(point: &Point, series: String, formula: &Stated) -> Measurement {
    let n = f64::from(point.x);
    Measurement {
        error: error(point) / n,
        ..check_at(point, series, formula.at(point) / n, mean(point) / n)
    }
}

pub const OF_C: [Claim; 5] = [
    Claim {
        id: "theorem-1",
        paper: ROTEM,
        title: "Theorem 1: the mean of C(k)",
        says: THEOREM_1.says,
        links: || {
            let note = "Theorem 1: the measured means lie on the curve of the exact mean.";
            vec![link(MEASURE, "view=measure", note)]
        },
        sized: false,
        needs: |_| {
            let sizes = ["sizes=4,8&trials=all", "sizes=30,100,300,1000&trials=300"];
            (1..=3).flat_map(|k| sizes.map(|sizes| format!("k={k}&{sizes}"))).collect()
        },
        evidence: |points, _| {
            let check = |point: &Point| mean_per_node(point, by_k(point), &THEOREM_1);
            let exact = points[1].fractions().map(|exact| exact.mean).unwrap_or_default();
            let remark = format!(
                "Every ring of 4 and of 8 was run. For one winner among 8, the mean is exactly \
                 {exact} messages."
            );
            let axes = (Log("nodes, $n$"), Linear("mean messages per node"));
            let checks = points.iter().map(check).collect();
            Ok(Evidence::new(
                Equals,
                &format!("${}$, per node", THEOREM_1.formula),
                axes,
                checks,
                remark,
            ))
        },
    },
    Claim {
        id: "variance",
        paper: ROTEM,
        title: "The variance of C(k)",
        says: "The _variance_ of the number of messages is the sum of the variances of the \
               distances that the labels travel. The paper gives a formula for that sum.",
        links: || {
            let note = "The dashed lines come from the paper's variance. The table has the same \
                        deviation, measured over every ring of 8.";
            vec![link(MEASURE, "view=measure&chart=distribution&sizes=8&trials=all", note)]
        },
        sized: false,
        needs: |_| (1..=7).map(|k| format!("k={k}&sizes=8&trials=all")).collect(),
        evidence: |points, _| {
            let check = |point: &Point| {
                let (n, k) = n_and_k(point);
                let measured = point.messages().variance;
                Measurement {
                    x: k.into(),
                    case: by_k(point),
                    fraction: point.fractions().map(|exact| exact.variance),
                    ..check_at(
                        point,
                        "Every ring of 8",
                        c_variance(n, k),
                        measured.unwrap_or(f64::NAN),
                    )
                }
            };
            let axes = (Linear("winners, $k$"), Linear("variance of the messages"));
            let checks = points.iter().map(check).collect();
            Ok(Evidence::new(Equals, "the sum of the variances", axes, checks, String::new()))
        },
    },
    Claim {
        id: "theorem-2",
        paper: ROTEM,
        title: "Theorem 2: bad rings are rare",
        says: "The chance of needing $(1 + δ)$ times the mean or more is at most \
               $π²/(6kδ²(Hₙ − Hₖ + 1)²)$, which tends to 0 as $n$ grows.",
        links: || {
            let note = "The measured share of bad rings stays below the line of Theorem 2.";
            vec![link(MEASURE, "view=measure&chart=tail&sizes=100&trials=10000", note)]
        },
        sized: false,
        needs: |_| [1, 3].map(|k| format!("k={k}&sizes=100&trials=10000")).into(),
        evidence: |points, _| {
            let check = |point: &Point, delta: f64| {
                let (n, k) = n_and_k(point);
                let seen = point.tally.share(|messages| messages >= (1.0 + delta) * c_mean(n, k));
                let scale = delta * (harmonic(n) - harmonic(k) + 1.0);
                let bound = PI * PI / (6.0 * f64::from(k) * scale * scale);
                let check = check_at(point, by_k(point), 100.0 * bound, 100.0 * seen);
                Measurement { x: delta, case: format!("δ = {delta}, {}", check.case), ..check }
            };
            let deltas = [0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1.0];
            let checks: Vec<Measurement> =
                points.iter().flat_map(|point| deltas.map(|delta| check(point, delta))).collect();
            let remark = format!(
                "On rings of 100, the share reaches at most {} of the limit.",
                percent(checks.iter().map(|it| it.measured / it.claimed).fold(0.0, f64::max))
            );
            let axes = (Between("δ", 0.2, 1.05), Linear("% of rings that need so many"));
            Ok(Evidence::new(AtMost, "at most this", axes, checks, remark))
        },
    },
    Claim {
        id: "beats-at-10",
        paper: ROTEM,
        title: "Better than $1.356 n lg n$, at $n = 10$",
        says: "On a ring of 10, C needs fewer than $1.356 n lg n$ messages with probability over \
               0.98. That was the best _worst case_ known.",
        links: || beats_link("sizes=10&trials=all", "98%"),
        sized: false,
        needs: |_| vec!["sizes=10&trials=all".into()],
        evidence: |points, canvas| beats(&points[0], 0.98, canvas),
    },
    Claim {
        id: "beats-at-500",
        paper: ROTEM,
        title: "Better than $1.356 n lg n$, at $n = 500$",
        says: "On a ring of 500, C needs fewer than $1.356 n lg n$ messages with probability over \
               0.99.",
        links: || beats_link("sizes=500&trials=10000", "99%"),
        sized: false,
        needs: |_| vec!["sizes=500&trials=10000".into()],
        evidence: |points, canvas| beats(&points[0], 0.99, canvas),
    },
];

fn beats_link(rings: &str, share: &str) -> Vec<Link> {
    let note = format!(
        "The paper says that over {share} of rings lie left of the line at $1.356 n lg n$."
    );
    vec![link(MEASURE, &format!("view=measure&chart=tail&{rings}"), &note)]
}

fn beats(point: &Point, claimed: f64, canvas: &Canvas) -> Result<Evidence> {
    const LOWEST: f64 = 95.0;
    let n = point.x;
    let all = point.tally.successes();
    let threshold = dolev_klawe_rodeh(n);
    let mut below = 0;
    let mut curve = Vec::new();
    let share_below = |limit: f64| 100.0 * point.tally.share(|messages| messages < limit);
    for (messages, rings) in point.tally.distribution() {
        let corner = |rings| (messages as f64, 100.0 * rings as f64 / all as f64);
        curve.extend([corner(below), corner(below + rings)]);
        below += rings;
    }
    curve.push((threshold.max(point.tally.messages.most.value as f64), 100.0));
    curve.retain(|&(_, share)| share >= LOWEST);
    let first = curve.first().map_or(0.0, |&(x, _)| x);
    let last = point.tally.messages.most.value as f64;
    let share = share_below(threshold);
    let series = format!("At $1.356 n lg n = {}$", rounded(threshold));
    let check = Measurement { x: threshold, ..check_at(point, series, 100.0 * claimed, share) };
    let provable = 1.0 - statistics::chebyshev(c_variance(n, 1), threshold - c_mean(n, 1));
    let remark = format!(
        "{} of {} rings need fewer. Chebyshev's inequality with the paper's variance proves {}{}.",
        grouped((share / 100.0 * all as f64).round() as u64),
        grouped(all),
        if provable < claimed { "only " } else { "" },
        rounded(provable),
    );
    let axes = (
        Between("messages, x", first.min(threshold) * 0.98, last.max(threshold) * 1.02),
        Between("% of rings that need fewer than x", LOWEST, 100.2),
    );
    let pale = canvas.palette.tint(canvas.palette.blue, 0.45);
    let claim = format!("at least {} at the mark", percent(claimed));
    Ok(Evidence {
        behind: Some(Series::new("At every x", Style::Trace, pale, curve).named(Naming::Legend)),
        ..Evidence::new(AtLeast, &claim, axes, vec![check], remark)
    })
}

pub const OF_P: [Claim; 3] = [
    Claim {
        id: "theorem-3",
        paper: ROTEM,
        title: "Theorem 3: the mean of P",
        says: THEOREM_3.says,
        links: || {
            let note = "The measured means lie on the exact mean, below the line of Theorem 3.";
            vec![link(MEASURE, &format!("view=measure&{P}&per=n-ln-n"), note)]
        },
        sized: false,
        needs: |_| {
            ["sizes=4,5,6,7&trials=all", "sizes=15,30,100,300,1000&trials=800"]
                .map(|sizes| format!("{P}&{sizes}"))
                .into()
        },
        evidence: |points, _| {
            let check = |point: &Point| mean_per_node(point, "Algorithm P".into(), &THEOREM_3);
            let is_exact = |point: &&Point| {
                let exact = check_at(point, "", p_mean(point.x), mean(point));
                Measurement { error: error(point), ..exact }.agrees(Equals)
            };
            let remark = format!(
                "{} of {} agree with the exact mean that we derived, which tends to $nHₙ/√2$.",
                points.iter().filter(is_exact).count(),
                points.len()
            );
            let axes = (Log("nodes, $n$"), Linear("mean messages per node"));
            let claim = format!("at most ${}$, per node", THEOREM_3.formula);
            Ok(Evidence::new(AtMost, &claim, axes, points.iter().map(check).collect(), remark))
        },
    },
    Claim {
        id: "p-against-c",
        paper: ROTEM,
        title: "P(k) against C(k)",
        says: "On average, P never needs more messages than C.",
        links: || {
            let sweep = "view=measure&compare=korach-rotem-santoro&topology=ring:100&sweep=k\
                         &values=1,2,3,5,10,20,30";
            vec![link(MEASURE, sweep, "At every $k$, the mean of P lies below the mean of C.")]
        },
        sized: false,
        needs: |_| {
            let small = (1..=6).map(|k| format!("k={k}&sizes=6&trials=all"));
            let large = [1, 2, 3, 10, 30, 60]
                .map(|k| format!("topology=ring:100&k={k}&sizes=100&trials=300"));
            small.chain(large).flat_map(|link| [format!("{P}&{link}"), link]).collect()
        },
        evidence: |points, _| {
            let check = |pair: &[Point]| {
                let p = &pair[0];
                let (n, k) = n_and_k(&pair[0]);
                let scale = 100.0 / mean(&pair[1]);
                let check = check_at(p, format!("$n = {n}$"), 100.0, scale * mean(p));
                Measurement { x: k.into(), case: format!("k = {k}, {}", check.case), ..check }
            };
            let checks: Vec<Measurement> = points.chunks(2).map(check).collect();
            let sizes = points.iter().step_by(2).map(|point| point.x);
            let large: Vec<&Measurement> = checks
                .iter()
                .zip(sizes)
                .filter(|&(_, n)| n == 100)
                .map(|(check, _)| check)
                .collect();
            let best = large.iter().min_by(|a, b| a.measured.total_cmp(&b.measured));
            let saving = |check: &Measurement| {
                format!("{} at $k = {}$", percent(1.0 - check.measured / 100.0), check.x)
            };
            let remark = format!(
                "The paper adds that the saving shrinks as $k$ grows. On rings of 100 it falls \
                 from {} to {}.",
                saving(best.unwrap_or(&large[0])),
                saving(large[large.len() - 1]),
            );
            let axes = (Log("winners, $k$"), Between("P's mean, as % of C's", 70.0, 103.0));
            Ok(Evidence::new(AtMost, "at most C's mean", axes, checks, remark))
        },
    },
    Claim {
        id: "time",
        paper: ROTEM,
        title: "Time $n$",
        says: "If every message takes one tick, both algorithms finish in $n$ ticks on every ring.",
        links: || {
            let chart = "view=measure&compare=korach-rotem-santoro&chart=time";
            vec![link(MEASURE, chart, "Every run of both algorithms takes exactly $n$ ticks.")]
        },
        sized: false,
        needs: |_| {
            let rings = ["sizes=6&trials=all", "k=3&sizes=50,100,150,200&trials=100"];
            [P, ""].iter().flat_map(|own| rings.map(|rings| format!("{own}&{rings}"))).collect()
        },
        evidence: |points, _| {
            let check = |point: &Point| {
                let n = u64::from(point.x);
                let time = point.tally.time;
                let furthest =
                    if time.least.value < n { time.least.value } else { time.most.value };
                check_at(point, point.scenario.setup().spec().name, n as f64, furthest as f64)
            };
            let all = grouped(points.iter().map(|point| point.tally.trials).sum());
            let remark = format!("Of {all} runs, each mark is the one furthest from $n$ ticks.");
            let axes = (Linear("nodes, $n$"), Linear("ticks"));
            Ok(Evidence::new(Equals, "$n$", axes, points.iter().map(check).collect(), remark))
        },
    },
];
