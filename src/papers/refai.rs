//! The eight formulas of Refai (2015), and his Table I and Figure 3.

use super::{Canvas, Claim, Finding, REFAI, Ruling, Stated, percent, stated};
use crate::Result;
use crate::drivers::experiment::Point;
use crate::text::{grouped, listed, rounded};
use crate::theory::curves;
use crate::view::charts::{Axis, Chart, Series, Style, Table};

/// One of the four algorithms, with the paper's costs.
pub struct Entry {
    /// With the one link failure that the formula allows for.
    pub keys: &'static str,
    sizes: &'static str,
    pub fits: fn(u32) -> bool,
    /// Messages, then steps: by formula, and as printed in Table I.
    stated: [Stated; 2],
    printed: [f64; 2],
}

pub const ENTRIES: [Entry; 4] = [
    Entry {
        keys: "algorithm=refai-hypercube",
        sizes: "16,64,256,1024",
        fits: u32::is_power_of_two,
        stated: [
            stated!("The hypercube election takes", "5N/2 − 3", "messages."),
            stated!("It takes", "N lg N + (N/2 − 1) + (N − 1)", "time steps."),
        ],
        printed: [157.0, 478.0],
    },
    Entry {
        keys: "algorithm=refai-hypercube-resilient&faults=random:1",
        sizes: "16,64,256,1024",
        fits: u32::is_power_of_two,
        stated: [
            stated!(
                "With one link failure, the hypercube election takes",
                "3N lg N + 3N − 5",
                "messages."
            ),
            stated!("It takes", "7 lg N − 7", "time steps."),
        ],
        printed: [13120.0, 35.0],
    },
    Entry {
        keys: "algorithm=refai-torus-2d&faults=random:1",
        sizes: "16,64,256,1024",
        fits: |n| n >= 9 && n.isqrt().pow(2) == n,
        stated: [
            stated!(
                "With one link failure, the 2D torus election takes",
                "7N + 4√N + 5",
                "messages."
            ),
            stated!("It takes", "3√N + 7", "time steps."),
        ],
        printed: [485.0, 31.0],
    },
    Entry {
        keys: "algorithm=refai-torus-3d&faults=random:1",
        sizes: "27,64,216,1000",
        fits: |n| (3..=32).any(|side| side * side * side == n),
        stated: [
            stated!(
                "With F link failures (here one), the 3D torus election takes",
                "8N + 4N^⅔ + 2N^⅓ + 6F",
                "messages."
            ),
            stated!("It takes", "6N^⅓ + 5 + 3F", "time steps."),
        ],
        printed: [590.0, 32.0],
    },
];

const MESSAGES: usize = 0;
const STEPS: usize = 1;
const NOUNS: [&str; 2] = ["messages", "ticks"];

impl Entry {
    /// The paper's formula on this many nodes, with one link failure.
    fn value(&self, of: usize, nodes: f64) -> f64 {
        curves::read(self.stated[of].formula).value(&|name| if name == "F" { 1.0 } else { nodes })
    }

    /// For each size, one detector and then all. Small networks get enough runs to meet their
    /// worst pairing of detector and cut link.
    fn links(&self, sizes: &str) -> Vec<String> {
        let both = |n: &str| {
            let (keys, trials) = (self.keys, if n.len() <= 2 { 1000 } else { 40 });
            ["random:1", "all"]
                .map(|who| format!("{keys}&starters={who}&sizes={n}&trials={trials}"))
        };
        sizes.split(',').flat_map(both).collect()
    }

    fn of(point: &Point) -> &'static Self {
        let named = |entry: &&Self| {
            entry.keys.split(['=', '&']).nth(1) == Some(point.scenario.setup().spec().id)
        };
        ENTRIES.iter().find(named).unwrap_or(&ENTRIES[0])
    }
}

fn most(point: &Point, of: usize) -> f64 {
    [point.tally.messages.most.0, point.tally.time.most.0][of] as f64
}

const fn formula<const ENTRY: usize, const OF: usize>(
    id: &'static str,
    title: &'static str,
    link: &'static str,
) -> Claim {
    let needs = |_| ENTRIES[ENTRY].links(ENTRIES[ENTRY].sizes);
    Claim {
        id,
        paper: REFAI,
        title,
        says: ENTRIES[ENTRY].stated[OF].says,
        link,
        sized: false,
        needs,
        judge: |points, _| judge_formula(points, OF),
    }
}

pub const CLAIMS: [Claim; 9] = [
    formula::<0, MESSAGES>(
        "first-messages",
        "First algorithm: messages",
        "view=measure&algorithm=refai-hypercube&starters=random:1",
    ),
    formula::<0, STEPS>(
        "first-steps",
        "First algorithm: steps",
        "view=measure&algorithm=refai-hypercube&starters=random:1&chart=time",
    ),
    formula::<1, MESSAGES>(
        "second-messages",
        "Second algorithm: messages",
        "view=measure&algorithm=refai-hypercube-resilient&faults=random:1",
    ),
    formula::<1, STEPS>(
        "second-steps",
        "Second algorithm: steps",
        "view=measure&algorithm=refai-hypercube-resilient&starters=random:1&faults=random:1\
         &chart=time",
    ),
    formula::<2, MESSAGES>(
        "third-messages",
        "Third algorithm: messages",
        "view=measure&algorithm=refai-torus-2d&faults=random:1",
    ),
    formula::<2, STEPS>(
        "third-steps",
        "Third algorithm: steps",
        "view=measure&algorithm=refai-torus-2d&starters=random:1&faults=random:1&chart=time",
    ),
    formula::<3, MESSAGES>(
        "fourth-messages",
        "Fourth algorithm: messages",
        "view=measure&algorithm=refai-torus-3d&faults=random:1",
    ),
    formula::<3, STEPS>(
        "fourth-steps",
        "Fourth algorithm: steps",
        "view=measure&algorithm=refai-torus-3d&starters=random:1&faults=random:1&chart=time",
    ),
    Claim {
        id: "table-1",
        paper: REFAI,
        title: "Table I and Figure 3",
        says: "The table and its chart give each algorithm's messages and steps on 64 nodes, from \
               the formulas.",
        link: "algorithm=refai-hypercube&topology=hypercube:6&starters=0\
               &compare=refai-hypercube-resilient",
        sized: true,
        needs: |n| {
            ENTRIES
                .iter()
                .filter(|entry| (entry.fits)(n))
                .flat_map(|entry| entry.links(&n.to_string()))
                .collect()
        },
        judge: table_1,
    },
];

fn judge_formula(points: &[Point], of: usize) -> Result<Finding> {
    let formula = |point: &Point| Entry::of(point).value(of, point.x.into());
    let mut table = Table::new(&["N", "formula", "most, one detector", "most, all detecting"]);
    for pair in points.chunks(2) {
        table.rows.push(
            [pair[0].x.into(), formula(&pair[0]), most(&pair[0], of), most(&pair[1], of)]
                .map(rounded)
                .into(),
        );
    }
    let (one, all) = (|| points.iter().step_by(2), || points.iter().skip(1).step_by(2));
    let peak = |points: &mut dyn Iterator<Item = &Point>| {
        points.map(|p| most(p, of) / formula(p)).fold(0.0, f64::max)
    };
    let (one_peak, all_peak, noun) = (peak(&mut one()), peak(&mut all()), NOUNS[of]);
    let is_a_message_count =
        of == STEPS && all().all(|p| (0.0..=1.0).contains(&(formula(p) - most(p, MESSAGES))));
    let exact = of == MESSAGES
        && one()
            .all(|p| p.tally.messages.least.0 as f64 == formula(p) && most(p, of) == formula(p));
    let (with_one, with_all) = (percent(one_peak), percent(all_peak));
    let (ruling, measured) = if is_a_message_count {
        let measured = format!(
            "The ticks reach only {with_one} of the formula. It is the number of messages, within one, when \
             every node notices the failure."
        );
        (Ruling::Misprint, measured)
    } else if exact {
        let measured = format!(
            "When one node notices the failure, every run takes exactly this many. When all do, the count \
             reaches {with_all} of the formula."
        );
        (Ruling::Confirmed, measured)
    } else {
        let measured = format!(
            "At worst, our version's {noun} reach {with_one} of the formula with one detector, and \
             {with_all} with all detecting."
        );
        (Ruling::Bound.provided(one_peak.max(all_peak) <= 1.0), measured)
    };
    Finding::new(ruling, measured, table)
}

fn table_1(points: &[Point], canvas: &Canvas) -> Result<Finding> {
    const SOURCES: [&str; 4] = ["printed (N = 64)", "by formula", "one detector", "all detecting"];
    let n = points[0].x;
    let mut table = Table::new(&[&["algorithm", "of"], &SOURCES[..]].concat());
    let bars = |(at, name): (usize, &&str)| {
        Series::new(*name, Style::Bars(0.2), canvas.palette.series(at), Vec::new())
    };
    let mut chart = Chart { title: format!("Figure 3 redone, at N = {n}"), ..Chart::default() };
    chart.series = SOURCES.iter().enumerate().map(bars).collect();
    let mut names = Vec::new();
    for of in [MESSAGES, STEPS] {
        for pair in points.chunks(2) {
            let entry = Entry::of(&pair[0]);
            let ordinal =
                ENTRIES.iter().position(|other| other.keys == entry.keys).unwrap_or(0) + 1;
            let values = [
                entry.printed[of],
                entry.value(of, n.into()),
                most(&pair[0], of),
                most(&pair[1], of),
            ];
            let name = pair[0].scenario.setup().spec().name;
            table.rows.push(
                [vec![format!("{ordinal}. {name}"), NOUNS[of].into()], values.map(rounded).into()]
                    .concat(),
            );
            for (at, value) in values.into_iter().enumerate().skip(usize::from(n != 64)) {
                chart.series[at].points.push((names.len() as f64 + 0.2 * at as f64 - 0.3, value));
            }
            names.push(format!("{}{ordinal}", ["M", "T"][of]));
        }
    }
    // The table is about N = 64, whichever algorithms fit the size that is measured.
    let cells = ENTRIES
        .iter()
        .flat_map(|entry| [MESSAGES, STEPS].map(|of| (entry.printed[of], entry.value(of, 64.0))));
    let misprints: Vec<String> = cells
        .filter(|(printed, due)| (printed - due).abs() > 0.5)
        .map(|(a, b)| format!("{} where its own formula gives {}", rounded(a), rounded(b)))
        .collect();
    chart.series.retain(|series| !series.points.is_empty());
    let heights = chart.series.iter().flat_map(|series| series.points.iter().map(|bar| bar.1));
    chart.y = Axis::around("count (log scale)", heights.chain([1.3]), true);
    chart.x = Axis {
        names: names.clone(),
        ..Axis::new("messages (M) and ticks (T) of each algorithm", -0.5..names.len() as f64 - 0.5)
    };
    let measured = format!(
        "The table prints {}. Measured values are the most in {} runs on {} nodes, with one \
         random link cut for all but the first algorithm.",
        if misprints.is_empty() {
            "what the formulas give".into()
        } else {
            listed(misprints.clone())
        },
        grouped(points[0].tally.trials),
        grouped(n.into()),
    );
    let ruling = if misprints.is_empty() { Ruling::Confirmed } else { Ruling::Misprint };
    Ok(Finding { figure: canvas.draw(&chart), ..Finding::new(ruling, measured, table)? })
}
