//! The papers' algorithms against the rest of the syllabus.

use super::refai::ENTRIES;
use super::{Canvas, Claim, Finding, REFAI, ROTEM, Ruling, mean, percent};
use crate::Result;
use crate::drivers::experiment::Point;
use crate::engine::Rigour;
use crate::text::{grouped, rounded};
use crate::theory::rings::dolev_klawe_rodeh;
use crate::view::charts::{Axis, Chart, Series, Style, Table};

const OURS: [&str; 2] = ["chang-roberts", "korach-rotem-santoro"];
const RIVALS: [&str; 7] = [
    "hirschberg-sinclair",
    "franklin",
    "peterson",
    "peterson-improved",
    "dkr-b",
    "minmax",
    "higham-przytycka",
];
const SIZES: &str = "sizes=10,30,100,300,1000";

pub const ON_RINGS: Claim = Claim {
    id: "against-n-log-n",
    paper: ROTEM,
    title: "C and P against the O(n log n) algorithms",
    says: "Although their worst case is quadratic, C and P usually need fewer messages than the \
           algorithms that are O(n log n) at worst, the best of which is bounded by 1.356 n lg n + \
           O(n).",
    link: "view=measure&compare=korach-rotem-santoro,hirschberg-sinclair,franklin,peterson,\
           peterson-improved,dkr-b,minmax,higham-przytycka&per=n-ln-n",
    sized: false,
    needs: |_| {
        let contests = OURS
            .map(|id| format!("algorithm={id}&compare={}&{SIZES}&trials=200", RIVALS.join(",")));
        contests
            .into_iter()
            .chain(RIVALS.map(|id| format!("algorithm={id}&{SIZES}&trials=40")))
            .collect()
    },
    judge: on_rings,
};

fn on_rings(points: &[Point], canvas: &Canvas) -> Result<Finding> {
    let name = |point: &Point| point.scenario.setup().spec().name;
    let algorithms: Vec<&[Point]> = points.chunk_by(|a, b| name(a) == name(b)).collect();
    let rivals: Vec<&str> =
        algorithms[OURS.len()..].iter().map(|points| name(&points[0])).collect();
    let mut table =
        Table::new(&[&["how often", "at n, beats"], &rivals[..], &["1.356 n lg n"]].concat());
    let mut lowest = (1.0, String::new());
    for point in algorithms[..OURS.len()].iter().copied().flatten() {
        let shares =
            point.tally.extra.iter().map(|&wins| wins as f64 / point.tally.successes() as f64);
        for (share, rival) in shares.clone().zip(&rivals) {
            if share < lowest.0 {
                lowest = (share, format!("{} against {rival} at n = {}", name(point), point.x));
            }
        }
        let under_curve = point.tally.share(|messages| messages < dolev_klawe_rodeh(point.x));
        let cells = shares.chain([under_curve]).map(percent);
        table
            .rows
            .push([name(point).into(), grouped(point.x.into())].into_iter().chain(cells).collect());
    }
    let per_n_lg_n =
        |point: &Point| (point.x.into(), 1.356 * mean(point) / dolev_klawe_rodeh(point.x));
    let dots = |(at, points): (usize, &&[Point])| {
        Series::new(
            name(&points[0]),
            Style::Dots(at),
            canvas.palette.series(at),
            points.iter().map(per_n_lg_n).collect(),
        )
    };
    let mut chart = Chart { title: "Mean messages per n lg n".into(), ..Chart::default() };
    chart.series = algorithms.iter().enumerate().map(dots).collect();
    chart.x = Axis::around("nodes, n", points.iter().map(|point| point.x.into()), true);
    chart.y = Axis::around(
        "mean messages per n lg n",
        points.iter().map(|point| per_n_lg_n(point).1),
        false,
    );
    let level = vec![(chart.x.range.start, 1.356), (chart.x.range.end, 1.356)];
    chart.series.push(Series::new(
        "1.356 n lg n, without its O(n) term",
        Style::Theory(Rigour::Claim),
        canvas.palette.ink,
        level,
    ));
    let measured = format!(
        "On the same 200 random rings of each size, the lowest share of wins is {}: {}.",
        percent(lowest.0),
        lowest.1
    );
    Ok(Finding {
        figure: canvas.draw(&chart),
        ..Finding::new(Ruling::Confirmed.provided(lowest.0 > 0.5), measured, table)?
    })
}

pub const ON_LATTICES: Claim = Claim {
    id: "against-general",
    paper: REFAI,
    title: "Beside the other algorithms, on the same networks",
    says: "The survey's algorithms use the network's shape to elect in O(log N) steps on a \
           hypercube, and with O(N) messages on a torus. The paper does not compare them with \
           others: our test is that they send fewer messages than flooding.",
    link: "algorithm=refai-hypercube&topology=hypercube:4&compare=hyperelect,echo-extinction,yo-yo",
    sized: true,
    needs: |n| {
        let networks = [
            (0, "hypercube:2", "refai-hypercube refai-hypercube-resilient hyperelect"),
            (2, "torus:3x3", "refai-torus-2d"),
            (3, "torus:3x3x3", "refai-torus-3d"),
        ];
        let mut links = Vec::new();
        for (_, network, own) in networks.into_iter().filter(|network| (ENTRIES[network.0].fits)(n))
        {
            let ids = own.split(' ').chain(["floodmax", "echo-extinction", "yo-yo"]);
            links.extend(
                ids.map(|id| format!("algorithm={id}&topology={network}&sizes={n}&trials=20")),
            );
        }
        links
    },
    judge: |points, _| {
        let mut table = Table::new(&["network", "algorithm", "mean messages", "mean ticks"]);
        let (mut cheaper, mut compared) = (0, 0);
        for network in points.chunk_by(|a, b| a.scenario.network() == b.scenario.network()) {
            let flooding = mean(&network[network.len() - 3]);
            for point in network {
                let (spec, ticks) =
                    (point.scenario.setup().spec(), point.time().mean.unwrap_or(f64::NAN));
                table.rows.push(vec![
                    point.scenario.network(),
                    spec.name.into(),
                    rounded(mean(point)),
                    rounded(ticks),
                ]);
                compared += u32::from(spec.deposes);
                cheaper += u32::from(spec.deposes && mean(point) < flooding);
            }
        }
        let measured = format!(
            "With everyone starting and no faults, {cheaper} of {compared} send fewer messages \
             than FloodMax. The counts of Echo and Yo-Yo do not include telling everyone."
        );
        Finding::new(Ruling::Confirmed.provided(cheaper == compared), measured, table)
    },
};
