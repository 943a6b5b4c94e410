//! The eight formulas of Refai (2015), and his Table I and Figure 3.

use super::evidence::{Correction, Evidence, Scale::*};
use super::rule::{Measurement, Relation::*};
use super::{Canvas, Claim, Link, REFAI, Stated, check_at, check_worst, link, percent, stated};
use crate::Result;
use crate::drivers::experiment::{Extreme, Point};
use crate::text::{grouped, listed, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Series, Style, Table};

/// One of the four algorithms, with the paper's costs.
pub struct Entry {
    id: &'static str,
    /// With the one link failure that the formula allows for.
    pub keys: &'static str,
    pub sizes: &'static str,
    pub fits: fn(u32) -> bool,
    /// Messages, then steps: by formula, and as printed in Table I.
    stated: [Stated; 2],
    printed: [f64; 2],
}

pub const ENTRIES: [Entry; 4] = [
    Entry {
        id: "refai-hypercube",
        keys: "algorithm=refai-hypercube",
        sizes: "16,64,256,1024",
        fits: u32::is_power_of_two,
        stated: [
            stated!(
                "One or more nodes notice that the leader has failed. The _hypercube_ election then takes",
                "5N/2 − 3",
                "messages."
            ),
            stated!(
                "The _hypercube_ election takes",
                "N lg N + (N/2 − 1) + (N − 1)",
                "time steps."
            ),
        ],
        printed: [157.0, 478.0],
    },
    Entry {
        id: "refai-hypercube-resilient",
        keys: "algorithm=refai-hypercube-resilient&faults=random:1",
        sizes: "16,64,256,1024",
        fits: u32::is_power_of_two,
        stated: [
            stated!(
                "With one link failure, the _hypercube_ election takes",
                "3N lg N + 3N − 5",
                "messages."
            ),
            stated!(
                "With one link failure, the _hypercube_ election takes",
                "7 lg N − 7",
                "time steps."
            ),
        ],
        printed: [13120.0, 35.0],
    },
    Entry {
        id: "refai-torus-2d",
        keys: "algorithm=refai-torus-2d&faults=random:1",
        sizes: "16,64,256,1024",
        fits: |n| n >= 9 && n.isqrt().pow(2) == n,
        stated: [
            stated!(
                "With one link failure, the 2D _torus_ election takes",
                "7N + 4√N + 5",
                "messages."
            ),
            stated!(
                "With one link failure, the 2D _torus_ election takes",
                "3√N + 7",
                "time steps."
            ),
        ],
        printed: [485.0, 31.0],
    },
    Entry {
        id: "refai-torus-3d",
        keys: "algorithm=refai-torus-3d&faults=random:1",
        sizes: "27,64,216,1000",
        fits: |n| (3..=32).any(|side| side * side * side == n),
        stated: [
            stated!(
                "With $F$ link failures (here one), the 3D _torus_ election takes",
                "8N + 4N^⅔ + 2N^⅓ + 6F",
                "messages."
            ),
            stated!(
                "With $F$ link failures (here one), the 3D _torus_ election takes",
                "6N^⅓ + 5 + 3F",
                "time steps."
            ),
        ],
        printed: [590.0, 32.0],
    },
];

const MESSAGES: usize = 0;
const STEPS: usize = 1;
const NOUNS: [&str; 2] = ["messages", "ticks"];
pub const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
/// The survey lets one or more nodes notice the failure, so every formula is tried at both ends.
const STARTERS: [(&str, &str); 2] = [("One starter", "random:1"), ("All start", "all")];

impl Entry {
    /// The paper's formula on this many nodes, with one link failure.
    fn value(&self, of: usize, nodes: f64) -> f64 {
        curves::read(self.stated[of].formula).value(&|name| if name == "F" { 1.0 } else { nodes })
    }

    /// For each size, one starter and then all. Small networks get enough runs to meet their
    /// worst pairing of starter and cut link.
    fn experiments(&self, sizes: &str) -> Vec<String> {
        let both = |n: &str| {
            let keys = self.keys;
            let trials = if n.len() <= 2 { 1000 } else { 40 };
            STARTERS.map(|(_, who)| format!("{keys}&starters={who}&sizes={n}&trials={trials}"))
        };
        sizes.split(',').flat_map(both).collect()
    }

    /// Measure's chart, on the three smaller sizes.
    fn chart(&self, starters: &str) -> String {
        let sizes = self.sizes.rsplit_once(',').unwrap_or_default().0;
        format!("view=measure&{}&starters={starters}&sizes={sizes}&trials=1000", self.keys)
    }

    fn links(&self, of: usize) -> Vec<Link> {
        let most = [
            "Each triangle is the worst run found",
            "The top of each thin bar is the most in any run",
        ];
        let note =
            format!("The paper gives ${}$ {}. {}.", self.stated[of].formula, NOUNS[of], most[of]);
        let chart = |who| format!("{}&chart={}", self.chart(who), ["messages", "time"][of]);
        vec![
            link("Measure with one starter", &chart("random:1"), &note),
            link("Measure with all starting", &chart("all"), &note),
        ]
    }

    pub fn number_of(point: &Point) -> usize {
        let id = point.scenario.setup().spec().id;
        ENTRIES.iter().position(|entry| entry.id == id).unwrap_or(0)
    }
}

/// The largest count, and the trial that had it.
fn most(point: &Point, of: usize) -> Extreme {
    [point.tally.messages.most, point.tally.time.most][of]
}

const fn formula<const ENTRY: usize, const OF: usize>(
    id: &'static str,
    title: &'static str,
) -> Claim {
    Claim {
        id,
        paper: REFAI,
        title,
        says: ENTRIES[ENTRY].stated[OF].says,
        links: || ENTRIES[ENTRY].links(OF),
        sized: false,
        needs: |_| {
            let search = if OF == MESSAGES { "&vary=labels" } else { "" };
            let links = ENTRIES[ENTRY].experiments(ENTRIES[ENTRY].sizes);
            links.into_iter().map(|link| link + search).collect()
        },
        evidence: |points, _| Ok(against_formula(points, OF)),
    }
}

pub const CLAIMS: [Claim; 9] = [
    formula::<0, MESSAGES>("first-messages", "First algorithm: messages"),
    Claim {
        links: || {
            let first = &ENTRIES[0];
            let note = "The paper's formula for steps, $N lg N + 3N/2 − 2$, counts the messages \
                        when all $N$ nodes start.";
            let messages = format!("{}&deposed=none", first.chart("all"));
            let ticks = Link { title: "Measure the ticks".into(), ..first.links(STEPS).remove(0) };
            vec![ticks, link("Measure the messages", &messages, note)]
        },
        needs: |_| {
            let Entry { keys, sizes, .. } = ENTRIES[0];
            let everyone = format!("{keys}&deposed=none&sizes={sizes}&trials=20");
            [ENTRIES[0].experiments(sizes), vec![everyone]].concat()
        },
        evidence: |points, _| Ok(steps_or_messages(points)),
        ..formula::<0, STEPS>("first-steps", "First algorithm: steps")
    },
    formula::<1, MESSAGES>("second-messages", "Second algorithm: messages"),
    formula::<1, STEPS>("second-steps", "Second algorithm: steps"),
    formula::<2, MESSAGES>("third-messages", "Third algorithm: messages"),
    formula::<2, STEPS>("third-steps", "Third algorithm: steps"),
    formula::<3, MESSAGES>("fourth-messages", "Fourth algorithm: messages"),
    formula::<3, STEPS>("fourth-steps", "Fourth algorithm: steps"),
    Claim {
        id: "table-1",
        paper: REFAI,
        title: "Table I and Figure 3",
        says: "The table and its chart give each algorithm's messages and steps on 64 nodes, from \
               the formulas.",
        links: || {
            let one = |(entry, ordinal): (&Entry, &str)| {
                let note = format!(
                    "At $N = 64$, Table I prints {} messages. The paper's own formula, which is \
                     drawn here, gives {}.",
                    rounded(entry.printed[MESSAGES]),
                    rounded(entry.value(MESSAGES, 64.0)),
                );
                link(&format!("Measure the {ordinal}"), &entry.chart("random:1"), &note)
            };
            ENTRIES.iter().zip(ORDINALS).map(one).collect()
        },
        sized: true,
        needs: |n| {
            let fitting = ENTRIES.iter().filter(|entry| (entry.fits)(n));
            fitting.flat_map(|entry| entry.experiments(&n.to_string())).collect()
        },
        evidence: table_1,
    },
];

/// Each formula is read as a limit on every run. For messages, the worst run is also searched for.
fn against_formula(points: &[Point], of: usize) -> Evidence {
    let entry = &ENTRIES[Entry::number_of(&points[0])];
    let check = |(at, point): (usize, &Point)| {
        let claimed = entry.value(of, point.x.into());
        if of == MESSAGES {
            return check_worst(at, point, STARTERS[at % 2].0, claimed);
        }
        let Extreme { value, trial } = most(point, of);
        Measurement {
            trial: Some((at as u32, trial as f64)),
            ..check_at(point, STARTERS[at % 2].0, claimed, value as f64)
        }
    };
    let checks: Vec<Measurement> = points.iter().enumerate().map(check).collect();
    let [one, all] = [0, 1].map(|first| {
        let own = || checks.iter().skip(first).step_by(2);
        if own().all(|check| check.agrees(Equals)) {
            "exactly the formula".into()
        } else {
            let peak = own().map(|check| check.measured / check.claimed).fold(0.0, f64::max);
            format!("up to {} of the formula", percent(peak))
        }
    });
    let remark =
        format!("With one starter, our version takes {one}. With all starting, it takes {all}.");
    let y =
        if of == MESSAGES { Log("most messages in a run") } else { Linear("most ticks in a run") };
    let axes = (Log("nodes, $N$"), y);
    Evidence::new(AtMost, &format!("at most ${}$", entry.stated[of].formula), axes, checks, remark)
}

/// The last third of the points have no failed leader, so that all N nodes start.
fn steps_or_messages(points: &[Point]) -> Evidence {
    let (usual, everyone) = points.split_at(points.len() / 3 * 2);
    let check = |point: &Point| {
        let claimed = ENTRIES[0].value(STEPS, point.x.into());
        check_at(point, "Messages when all $N$ start", claimed, most(point, MESSAGES).value as f64)
    };
    let mut evidence = against_formula(usual, STEPS);
    let corrected = Vec::from_iter(everyone.iter().map(check));
    evidence.remark += &format!(
        " But at {} of {} sizes the formula is exactly the number of messages when all $N$ start.",
        corrected.iter().filter(|check| check.agrees(Equals)).count(),
        corrected.len(),
    );
    evidence.correction =
        Some(Correction { words: "it counts the messages when all $N$ start", checks: corrected });
    evidence.y = Log("most ticks in a run");
    evidence
}

fn cell_name(of: usize, entry: usize) -> String {
    format!("{}{}", ["M", "T"][of], entry + 1)
}

const CELLS: &str = "messages (M) and ticks (T) of algorithms 1 to 4";

/// The table is about N = 64, whichever size is measured.
fn table_1(points: &[Point], canvas: &Canvas) -> Result<Evidence> {
    let check = |at: usize| {
        let of = at / 4;
        let entry = &ENTRIES[at % 4];
        Measurement {
            series: "The paper's own formula at $N = 64$".into(),
            x: at as f64,
            case: format!("{} of the {} algorithm", NOUNS[of], ORDINALS[at % 4]),
            claimed: entry.printed[of],
            measured: entry.value(of, 64.0),
            ..Measurement::default()
        }
    };
    let checks: Vec<Measurement> = (0..8).map(check).collect();
    let mut corrected = checks.clone();
    corrected[1].claimed = 1339.0;
    let misprint = |check: &Measurement| {
        let printed = rounded(check.claimed);
        let due = rounded(check.measured);
        format!("{printed} where its own formula gives {due}")
    };
    let remark = format!(
        "The table prints {}. The next chart adds the most in {} runs on {} nodes, with one \
         random link cut for all but the first algorithm.",
        listed(checks.iter().filter(|check| !check.agrees(Equals)).map(misprint)),
        grouped(points[0].tally.trials),
        grouped(points[0].x.into()),
    );
    let axes = (Named(CELLS, (0..8).map(|at| cell_name(at / 4, at % 4)).collect()), Log("count"));
    let (chart, table) = figure_3(points, canvas);
    Ok(Evidence {
        correction: Some(Correction { words: "1,339 for 13,120", checks: corrected }),
        figure: Some(canvas.draw(&chart)),
        table: Some(table),
        ..Evidence::new(Equals, "as Table I prints it", axes, checks, remark)
    })
}

fn figure_3(points: &[Point], canvas: &Canvas) -> (Chart, Table) {
    const SOURCES: [&str; 3] = ["By formula", STARTERS[0].0, STARTERS[1].0];
    let n = points[0].x;
    let mut table = Table::new(&[&["algorithm", "of"], &SOURCES[..]].concat());
    let bars = |(at, name): (usize, &&str)| {
        Series::new(*name, Style::Bars(0.26), canvas.palette.rival(at), Vec::new())
    };
    let mut chart = Chart { title: format!("Figure 3 redone, at N = {n}"), ..Chart::default() };
    chart.series = SOURCES.iter().enumerate().map(bars).collect();
    let mut names = Vec::new();
    for of in [MESSAGES, STEPS] {
        for pair in points.chunks(2) {
            let number = Entry::number_of(&pair[0]);
            let name = pair[0].scenario.setup().spec().name;
            let values = [
                ENTRIES[number].value(of, n.into()),
                most(&pair[0], of).value as f64,
                most(&pair[1], of).value as f64,
            ];
            let start = vec![format!("{}. {name}", number + 1), NOUNS[of].into()];
            table.rows.push([start, values.map(rounded).into()].concat());
            for (at, value) in values.into_iter().enumerate() {
                chart.series[at]
                    .points
                    .push((names.len() as f64 + 0.26 * (at as f64 - 1.0), value));
            }
            names.push(cell_name(of, number));
        }
    }
    let heights = chart.series.iter().flat_map(|series| series.points.iter().map(|&(_, y)| y));
    chart.y = Axis::around(&chart.title, heights.chain([1.3]), true);
    chart.x = Axis { names: names.clone(), ..Axis::new(CELLS, -0.5..names.len() as f64 - 0.5) };
    (chart, table)
}
