//! The lemmas of Rotem, Korach and Santoro (1984), checked by following single labels through
//! watched runs.

use super::{Canvas, Claim, Finding, ROTEM, Ruling};
use crate::drivers::labellings::permute;
use crate::engine::{Cause, Coins, Flight, Label, NEVER, RecordedRun, Tag, label_ranked, rank_of};
use crate::text::{grouped, listed, rounded};
use crate::theory::statistics::fraction;
use crate::view::charts::{Figure, Table};
use crate::view::draw::picture::{self, Pen, Picture, Point, Shape, Type, point};
use crate::{Result, Scenario};

const FIGURE_1: [u32; 8] = [1, 7, 8, 3, 5, 6, 4, 2];

/// In the order of the coin's outcomes.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Clockwise,
    Anticlockwise,
}

pub const CLAIMS: [Claim; 4] = [
    Claim {
        id: "lemmas-1-2",
        paper: ROTEM,
        title: "Lemmas 1 and 2: uncorrelated, not independent",
        says: "The distances that two labels travel are uncorrelated: knowing a smaller label's \
               distance does not change a larger one's mean. Yet they are not independent: at n = \
               6, label 4 cannot travel 4 hops while label 5 travels 2.",
        link: "view=measure&chart=ranks&sizes=6&trials=all",
        sized: false,
        needs: |_| Vec::new(),
        judge: |_, _| distances(),
    },
    Claim {
        id: "lemma-3",
        paper: ROTEM,
        title: "Lemma 3: who can eliminate a clockwise label",
        says: "A label that goes clockwise can be eliminated by just those records (labels larger \
               than all before them on its way) for which half the distance, rounded down in our \
               copy, is no more than the first record's distance.",
        link: "algorithm=korach-rotem-santoro&labels=1,7,8,3,5,6,4,2&directions=ccaccccc",
        sized: false,
        needs: |_| Vec::new(),
        judge: |_, canvas| eliminators(Way::Clockwise, canvas),
    },
    Claim {
        id: "lemma-4",
        paper: ROTEM,
        title: "Lemma 4: who can eliminate an anticlockwise label",
        says: "The same holds for a label that goes anticlockwise, with half the distance rounded \
               up.",
        link: "algorithm=korach-rotem-santoro&labels=1,7,8,3,5,6,4,2&directions=aacaaaaa",
        sized: false,
        needs: |_| Vec::new(),
        judge: |_, canvas| eliminators(Way::Anticlockwise, canvas),
    },
    Claim {
        id: "elimination-odds",
        paper: ROTEM,
        title: "How likely each eliminator is",
        says: "By the proof of Lemma 3, the t-th of a label's m possible eliminators does it with \
               probability 1/2ᵗ, except the first, which has 1/2 + 1/2ᵐ.",
        link: "algorithm=korach-rotem-santoro&labels=1,7,8,3,5,6,4,2",
        sized: false,
        needs: |_| Vec::new(),
        judge: |_, _| probabilities(),
    },
];

/// Runs a ring again, and gives each delivery: its label, its node, and whether it ended there.
fn deliveries(
    run: &mut dyn RecordedRun,
    ring: &[u32],
    coins: Option<u32>,
) -> Vec<(u32, usize, bool)> {
    run.restart(&mut |_, instance| {
        instance.labels = ring.iter().map(|&rank| label_ranked(rank)).collect();
        if let Some(coins) = coins {
            instance.coins =
                Coins::Clockwise((0..ring.len()).map(|node| coins >> node & 1 == 0).collect());
        }
    });
    run.advance(NEVER, u64::MAX);
    let delivery = |event: crate::engine::Event| match event.cause {
        Cause::Message(Flight { tag: Tag::Label(label), .. }) => {
            Some((rank_of(label), event.node as usize, event.sent.is_empty()))
        }
        _ => None,
    };
    run.log().drain(..).filter_map(delivery).collect()
}

fn watched(link: &str) -> Result<Box<dyn RecordedRun>> {
    let scenario = Scenario::from_link(link)?;
    Ok(scenario.observe())
}

/// Every ring of labels 1 to n, up to rotation.
fn rings(n: u32) -> impl Iterator<Item = Vec<u32>> {
    (0..(1..n).product()).map(move |number| {
        let mut labels: Vec<Label> = (1..=n).map(label_ranked).collect();
        permute(&mut labels[..n as usize - 1], number);
        labels.iter().map(|&label| rank_of(label)).collect()
    })
}

fn distances() -> Result<Finding> {
    let mut run = watched("topology=ring:6")?;
    let hops_of = |ring: Vec<u32>| {
        let mut hops = [0u64; 7];
        deliveries(&mut *run, &ring, None).iter().for_each(|hop| hops[hop.0 as usize] += 1);
        hops
    };
    let all: Vec<[u64; 7]> = rings(6).map(hops_of).collect();
    let sum = |of: &dyn Fn(&[u64; 7]) -> u64| all.iter().map(of).sum::<u64>();
    let (count, mut unmoved, mut pairs) = (all.len() as u64, 0, 0);
    for (i, j) in (1..=6).flat_map(|j| (1..j).map(move |i| (i, j))) {
        let uncorrelated = count * sum(&|r| r[i] * r[j]) == sum(&|r| r[i]) * sum(&|r| r[j]);
        let same_mean = |x| {
            count * sum(&|r| r[j] * u64::from(r[i] == x))
                == sum(&|r| r[j]) * sum(&|r| (r[i] == x).into())
        };
        unmoved += u32::from(uncorrelated && (1..=6).all(same_mean));
        pairs += 1;
    }
    let (four, five) = (sum(&|r| (r[4] == 4).into()), sum(&|r| (r[5] == 2).into()));
    let both = sum(&|r| (r[4] == 4 && r[5] == 2).into());
    let mut table = Table::new(&["event", "probability"]);
    let events = [
        ("label 4 travels 4", four, count),
        ("label 5 travels 2", five, count),
        ("both, if independent", four * five, count * count),
        ("both", both, count),
    ];
    table.rows =
        events.map(|(name, cases, of)| vec![name.into(), fraction(cases.into(), of.into())]).into();
    let measured = format!(
        "Over all {count} rings of 6, {unmoved} of {pairs} pairs of labels have covariance 0 and \
         unchanged conditional means; the paper's pair of events occurs in {both} rings."
    );
    Finding::new(
        Ruling::Confirmed.provided(unmoved == pairs && both == 0 && four * five > 0),
        measured,
        table,
    )
}

/// The records on a label's way, each with its distance.
fn records(ring: &[u32], node: usize, way: Way) -> Vec<(u32, usize)> {
    let (mut largest, n) = (ring[node], ring.len());
    let stride = if way == Way::Clockwise { 1 } else { n - 1 };
    let ahead = (1..n).map(|distance| (ring[(node + stride * distance) % n], distance));
    let is_record = |&(label, _): &(u32, usize)| {
        let beats_all = label > largest;
        largest = largest.max(label);
        beats_all
    };
    ahead.filter(is_record).collect()
}

/// The records that the lemma names, with half their distance rounded up or down.
fn predicted(ring: &[u32], node: usize, way: Way, round_up: bool) -> Vec<u32> {
    let records = records(ring, node, way);
    let near = |record: &&(u32, usize)| (record.1 + usize::from(round_up)) / 2 <= records[0].1;
    records.iter().filter(near).map(|record| record.0).collect()
}

/// For each node whose label goes this way and loses: how many coin vectors let each label
/// eliminate it. Where two could, the paper credits the first that came towards it; if none did,
/// it is the discarding node's own.
fn observed(run: &mut dyn RecordedRun, ring: &[u32], way: Way) -> Vec<Vec<u32>> {
    let mut counts = vec![vec![0; ring.len() + 1]; ring.len()];
    for coins in 0..1 << ring.len() {
        let log = deliveries(run, ring, Some(coins));
        let goes_this_way = |node: usize| coins >> node & 1 == way as u32;
        for (at, &(label, end, ended)) in log.iter().enumerate() {
            let origin = ring.iter().position(|&own| own == label).unwrap_or(0);
            if !ended || origin == end || !goes_this_way(origin) {
                continue;
            }
            let own = (ring[end] > label && !goes_this_way(end)).then_some(ring[end]);
            let passed_on = log[..at].iter().find(|hop| hop.1 == end && !hop.2 && hop.0 > label);
            let eliminator = own.or(passed_on.map(|hop| hop.0)).unwrap_or(ring[end]);
            counts[origin][eliminator as usize] += 1;
        }
    }
    counts
}

/// Calls `check` for each losing node of every ring of 5, and of Figure 1. Five nodes allow
/// three eliminators, and are few enough to be tried on the page's own thread.
fn each_loser(way: Way, mut check: impl FnMut(&[u32], usize, &[u32])) -> Result<()> {
    for (n, rings) in [(5, rings(5).collect()), (8, vec![FIGURE_1.to_vec()])] {
        let mut run = watched(&format!("algorithm=korach-rotem-santoro&topology=ring:{n}"))?;
        for ring in rings {
            let counts = observed(&mut *run, &ring, way);
            (0..ring.len())
                .filter(|&node| ring[node] != n)
                .for_each(|node| check(&ring, node, &counts[node]));
        }
    }
    Ok(())
}

fn eliminators(way: Way, canvas: &Canvas) -> Result<Finding> {
    let (mut cases, mut right) = (0, [0, 0]);
    let mut table = Table::new(&["label in Figure 1", "records ahead", "eliminators seen"]);
    let mut in_figure_1 = vec![Vec::new(); FIGURE_1.len()];
    each_loser(way, |ring, node, counts| {
        let seen: Vec<u32> =
            (0..).zip(counts).filter(|entry| *entry.1 > 0).map(|entry| entry.0).collect();
        cases += 1;
        for round_up in [false, true] {
            right[usize::from(round_up)] += u64::from(predicted(ring, node, way, round_up) == seen);
        }
        if ring == FIGURE_1 {
            let records =
                listed(records(ring, node, way).iter().map(|record| record.0.to_string()));
            table.rows.push(vec![
                ring[node].to_string(),
                records,
                listed(seen.iter().map(u32::to_string)),
            ]);
            in_figure_1[node] = seen;
        }
    })?;
    let printed = usize::from(way == Way::Anticlockwise);
    let ruling = match right[printed] == cases {
        true => Ruling::Confirmed,
        false => Ruling::Misprint.provided(right[1 - printed] == cases),
    };
    let measured = format!(
        "Of {} labels on every ring of 5 and in Figure 1, under every coin toss, rounding up names \
         exactly the eliminators seen for {}, and rounding down for {}.",
        grouped(cases),
        grouped(right[1]),
        grouped(right[0]),
    );
    Ok(Finding {
        figure: Some(figure_1(canvas, way, &in_figure_1)),
        ..Finding::new(ruling, measured, table)?
    })
}

fn probabilities() -> Result<Finding> {
    let (mut cases, mut right) = (0, 0);
    let mut table = Table::new(&["label in Figure 1", "eliminator", "share of tosses", "formula"]);
    each_loser(Way::Clockwise, |ring, node, counts| {
        let (possible, tosses) =
            (predicted(ring, node, Way::Clockwise, true), f64::from(1 << (ring.len() - 1)));
        for (t, &eliminator) in (1..).zip(&possible) {
            let formula = 1.0 / f64::from(1 << t)
                + if t == 1 { 1.0 / f64::from(1 << possible.len()) } else { 0.0 };
            let seen = f64::from(counts[eliminator as usize]) / tosses;
            (cases, right) = (cases + 1, right + u64::from(seen == formula));
            if ring == FIGURE_1 && possible.len() > 1 {
                table.rows.push(
                    [ring[node].into(), eliminator.into(), seen, formula].map(rounded).into(),
                );
            }
        }
    })?;
    let measured = format!(
        "On every ring of 5 and in Figure 1, under every coin toss, {} of {} probabilities equal \
         the formula. Where two records reach a label together, the nearer one is counted, as in \
         the proof.",
        grouped(right),
        grouped(cases)
    );
    Finding::new(Ruling::Confirmed.provided(right == cases), measured, table)
}

/// Figure 1's ring twice, with one label's records and eliminators on each.
fn figure_1(canvas: &Canvas, way: Way, eliminators: &[Vec<u32>]) -> Figure {
    const KEY: &str = "Squares are records; filled ones can eliminate it.";
    let (mut picture, palette) = (Picture::default(), canvas.palette);
    let radius = (canvas.width / 4.0 - 26.0).min(90.0);
    let size = point(canvas.width, 2.0 * radius + 96.0);
    let (nodes, direction) = match way {
        Way::Clockwise => ([3, 7], "clockwise"),
        Way::Anticlockwise => ([0, 7], "anticlockwise"),
    };
    for (across, own) in [0.25, 0.75].into_iter().zip(nodes) {
        let (centre, node) = (point(size.x * across, radius + 24.0), (radius / 5.0).max(11.0));
        let records = records(&FIGURE_1, own, way);
        picture.stroke(vec![Shape::Circle(centre, radius)], Pen::solid(palette.line, 1.5));
        picture.text(direction, centre, Type::plain(11.0, palette.muted));
        for (at, label) in (0..).zip(FIGURE_1) {
            let at = centre + Point::heading(f64::from(at) / 8.0) * radius;
            let (shape, edge) = match records.iter().any(|record| record.0 == label) {
                true => (Shape::Box(at, point(node, node), 3.0), Pen::solid(palette.orange, 2.0)),
                false => (Shape::Circle(at, node), Pen::solid(palette.line, 1.0)),
            };
            let (fill, ink) = match label {
                _ if label == FIGURE_1[own] => (palette.blue, palette.paper),
                _ if eliminators[own].contains(&label) => (palette.orange, palette.paper),
                _ => (palette.paper, palette.ink),
            };
            picture.draw(vec![shape], Some(fill), Some(edge));
            picture.text(label.to_string(), at, Type::bold(node, ink));
        }
        let caption = format!("Label {}", FIGURE_1[own]);
        picture.text(caption, point(centre.x, size.y - 32.0), Type::bold(13.0, palette.ink));
    }
    let key = Type::plain((size.x / 27.0).min(13.0), palette.muted);
    picture.text(KEY, point(size.x / 2.0, size.y - 12.0), key);
    Figure {
        title: "Figure 1's ring, with two labels' records and eliminators".into(),
        svg: picture::svg(size, palette.paper, &picture.to_elements()),
        spots: Vec::new(),
    }
}
