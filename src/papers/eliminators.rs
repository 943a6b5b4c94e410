//! Lemmas 3 and 4 of Rotem, Korach and Santoro (1984): which labels can eliminate another in
//! Algorithm P. They are checked on small rings, under every toss of the coins.

use super::evidence::{Correction, Evidence, Scale::*};
use super::lemmas::{Hop, deliveries, rings, watched};
use super::rule::{Measurement, Relation::Equals};
use super::{Canvas, Claim, ROTEM, link};
use crate::Result;
use crate::engine::RecordedRun;
use crate::text::{counted, grouped, joined};
use crate::view::charts::Figure;
use crate::view::draw::picture::{self, Pen, Picture, Shape, TextStyle, point, wrapped};

const FIGURE_1: [u32; 8] = [1, 7, 8, 3, 5, 6, 4, 2];
const TRIED: &str =
    "on every ring of 4 and of 5 and on the paper's Figure 1, under every coin toss";

/// In the order of the coin's outcomes.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Clockwise,
    Anticlockwise,
}

fn watch(title: &str, ring: &str, directions: &str, note: &str) -> super::Link {
    link(
        title,
        &format!("algorithm=korach-rotem-santoro&labels={ring}&directions={directions}"),
        note,
    )
}

pub const CLAIMS: [Claim; 3] = [
    Claim {
        id: "lemma-3",
        paper: ROTEM,
        title: "Lemma 3: who can eliminate a clockwise label",
        says: "A record is a label that is larger than all before it on a label's way. Let the \
               first record be $f$ _hops_ away. A record at $h$ hops can eliminate a clockwise label \
               exactly if $⌊h/2⌋ ≤ f$, as our copy prints it. No other label can.",
        links: || {
            let note = "As printed, Lemma 3 says that 4 can eliminate 2. But P3 discards 2 at \
                        tick 1, before 4 gets there.";
            vec![watch("Watch the failing case", "2,3,1,4", "ccca", note)]
        },
        sized: false,
        needs: |_| Vec::new(),
        evidence: |_, canvas| eliminators(Way::Clockwise, canvas),
    },
    Claim {
        id: "lemma-4",
        paper: ROTEM,
        title: "Lemma 4: who can eliminate an anticlockwise label",
        says: "A record at $h$ _hops_ can eliminate an anticlockwise label exactly if $⌈h/2⌉ ≤ f$, \
               where the first record is $f$ hops away. No other label can.",
        links: || {
            let near = "Label 3 goes anticlockwise, and its first record is 4, so $f = 3$. The \
                        record 5 has $h = 4$. It meets 3 at P2, and eliminates it there.";
            let far = "Label 2 goes anticlockwise, and its first record is 3, so $f = 1$. The \
                       record 4 has $h = 3$, and comes too late: P3 has discarded 2.";
            vec![
                watch("Watch a record that is near enough", "5,4,2,1,3", "caaaa", near),
                watch("Watch one that is too far", "4,1,3,2", "caaa", far),
            ]
        },
        sized: false,
        needs: |_| Vec::new(),
        evidence: |_, canvas| eliminators(Way::Anticlockwise, canvas),
    },
    Claim {
        id: "elimination-odds",
        paper: ROTEM,
        title: "How likely each eliminator is",
        says: "Let $m$ records be able to eliminate a label. By the proof of Lemma 3, number $t$ does \
               it with probability $1/2^t$. The first is the exception, with $1/2 + 1/2^m$.",
        links: || {
            let second = "The records 4 and 5 can eliminate 3. It is 5 only if 4 goes clockwise \
                          and 5 does not, as here. That has probability 1/4.";
            let first = "With the other three tosses for 4 and 5, it is 4 that eliminates 3. \
                         That has probability 3/4.";
            vec![
                watch("Watch the first do it", "3,1,2,4,5", "ccccc", first),
                watch("Watch the second do it", "3,1,2,4,5", "cccca", second),
            ]
        },
        sized: false,
        needs: |_| Vec::new(),
        evidence: |_, _| probabilities(),
    },
];

/// The labels on a node's way, from its own.
fn ahead(ring: &[u32], node: usize, way: Way) -> Vec<u32> {
    let n = ring.len();
    let stride = if way == Way::Clockwise { 1 } else { ring.len() - 1 };
    (0..n).map(|distance| ring[(node + stride * distance) % n]).collect()
}

/// The distances of the records among those.
fn records(ahead: &[u32]) -> Vec<usize> {
    (1..ahead.len()).filter(|&at| ahead[..at].iter().all(|&label| label < ahead[at])).collect()
}

/// For each node whose label goes this way and loses: how many coin vectors let each label
/// eliminate it. Where two could, the paper credits the first that came towards it; if none did,
/// it is the discarding node's own.
fn observed(run: &mut dyn RecordedRun, ring: &[u32], way: Way) -> Vec<Vec<u32>> {
    let mut counts = vec![vec![0; ring.len() + 1]; ring.len()];
    for coins in 0..1 << ring.len() {
        let log = deliveries(run, ring, Some(coins));
        let goes_this_way = |node: usize| coins >> node & 1 == way as u32;
        for (at, &Hop { label, node: end, is_last }) in log.iter().enumerate() {
            let origin = ring.iter().position(|&own| own == label).unwrap_or(0);
            if !is_last || origin == end || !goes_this_way(origin) {
                continue;
            }
            let own = (ring[end] > label && !goes_this_way(end)).then_some(ring[end]);
            let passed_on =
                log[..at].iter().find(|hop| hop.node == end && !hop.is_last && hop.label > label);
            let eliminator = own.or(passed_on.map(|hop| hop.label)).unwrap_or(ring[end]);
            counts[origin][eliminator as usize] += 1;
        }
    }
    counts
}

/// Calls `check` for each losing label, with the labels on its way and how often each label
/// eliminates it. Five nodes allow three eliminators, and are few enough for the page's own thread.
fn each_loser(way: Way, mut check: impl FnMut(&[u32], &[u32])) -> Result<()> {
    for (n, rings) in
        [(4, rings(4).collect()), (5, rings(5).collect()), (8, vec![FIGURE_1.to_vec()])]
    {
        let mut run = watched(&format!("algorithm=korach-rotem-santoro&topology=ring:{n}"))?;
        for ring in rings {
            let counts = observed(&mut *run, &ring, way);
            (0..ring.len())
                .filter(|&node| ring[node] != n)
                .for_each(|node| check(&ahead(&ring, node, way), &counts[node]));
        }
    }
    Ok(())
}

/// The larger labels at one sort of distance.
#[derive(Clone, Copy, Default)]
struct Group {
    all: u32,
    eliminators: u32,
    /// The labels that the lemma names, with half the distance rounded down and up.
    named: [u32; 2],
}

fn eliminators(way: Way, canvas: &Canvas) -> Result<Evidence> {
    const GROUPS: [&str; 5] = ["under 2f", "2f", "2f + 1", "more", "no record"];
    let printed = usize::from(way == Way::Anticlockwise);
    let mut groups = [Group::default(); 5];
    let mut failing = None;
    each_loser(way, |ahead, counts| {
        let records = records(ahead);
        for d in (1..ahead.len()).filter(|&d| ahead[d] > ahead[0]) {
            let f = records[0];
            let is_record = records.contains(&d);
            let named = [d / 2, d.div_ceil(2)].map(|half| is_record && half <= f);
            let eliminates = counts[ahead[d] as usize] > 0;
            let group =
                &mut groups[if is_record { (d + 1).saturating_sub(2 * f).min(3) } else { 4 }];
            group.all += 1;
            group.eliminators += u32::from(eliminates);
            group.named = [0, 1].map(|at| group.named[at] + u32::from(named[at]));
            if named[printed] && !eliminates && failing.is_none() {
                failing = Some((ahead.to_vec(), f, d));
            }
        }
    })?;
    let checks = |rounding: usize| -> Vec<Measurement> {
        let check = |(at, group): (usize, &Group)| Measurement {
            series: "Seen to eliminate it".into(),
            x: at as f64,
            case: format!("{} ({})", GROUPS[at], counted(group.all.into(), "case")),
            claimed: 100.0 * f64::from(group.named[rounding]) / f64::from(group.all),
            measured: 100.0 * f64::from(group.eliminators) / f64::from(group.all),
            ..Measurement::default()
        };
        groups.iter().enumerate().map(check).collect()
    };
    let cases = grouped(groups.iter().map(|group| u64::from(group.all)).sum());
    let mut remark = format!("They cover {cases} pairs of labels, {TRIED}.");
    if let Some((ahead, ..)) = &failing {
        remark += &format!(" The smallest failing case is the ring {}:", joined(ahead, ", "));
    }
    let axes = (
        Named("the larger label's distance, $h$", GROUPS.map(String::from).into()),
        Between("% of such labels that can eliminate it", -8.0, 108.0),
    );
    Ok(Evidence {
        correction: (printed == 0)
            .then(|| Correction { words: "$⌈h/2⌉ ≤ f$, as in Lemma 4", checks: checks(1) }),
        figure: failing.map(|(ahead, f, d)| failing_case(canvas, &ahead, f, d)),
        ..Evidence::new(
            Equals,
            ["$⌊h/2⌋ ≤ f$", "$⌈h/2⌉ ≤ f$"][printed],
            axes,
            checks(printed),
            remark,
        )
    })
}

fn probabilities() -> Result<Evidence> {
    let mut cases = 0;
    let mut checks = Vec::new();
    each_loser(Way::Clockwise, |ahead, counts| {
        let mut possible = records(ahead);
        let f = possible[0];
        possible.retain(|d| d.div_ceil(2) <= f);
        let m = possible.len();
        for (t, d) in (1..).zip(possible) {
            let check = Measurement {
                series: format!("$m = {m}$"),
                x: f64::from(t - 1),
                case: format!("t = {t}"),
                claimed: 1.0 / f64::from(1 << t)
                    + if t == 1 { 1.0 / f64::from(1 << m) } else { 0.0 },
                measured: f64::from(counts[ahead[d] as usize]) / f64::from(1 << (ahead.len() - 1)),
                ..Measurement::default()
            };
            cases += 1;
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
    })?;
    checks.sort_by(|a, b| a.series.cmp(&b.series));
    let remark = format!(
        "They stand for {} probabilities, {TRIED}. Where two records reach a label together, the \
         nearer one is counted, as in the proof.",
        grouped(cases)
    );
    let most = checks.iter().map(|check| check.x as u32 + 1).max().unwrap_or(1);
    let numbers =
        Named("the eliminator's number, $t$", (1..=most).map(|t| t.to_string()).collect());
    Ok(Evidence::new(
        Equals,
        "its formula",
        (numbers, Linear("share of the coin tosses")),
        checks,
        remark,
    ))
}

/// A label's way as a row. By the tick at which the first record, `f` hops ahead, discards the
/// label, the record at `d` has come `f` hops towards it.
fn failing_case(canvas: &Canvas, ahead: &[u32], f: usize, d: usize) -> Figure {
    const RADIUS: f64 = 16.0;
    let mut picture = Picture::default();
    let palette = canvas.palette;
    let own = ahead[0];
    let first = ahead[f];
    let far = ahead[d];
    let caption = format!(
        "⌊{d}/2⌋ ≤ {f}, so the lemma names {far}. But P{first} discards {own} at tick {f}, when \
         {far} has only reached P{}. No coin toss lets {far} eliminate {own}.",
        ahead[d - f]
    );
    let gap = (canvas.width / ahead.len() as f64).min(110.0);
    let at = |d: usize| {
        point(canvas.width / 2.0 + gap * (d as f64 - (ahead.len() - 1) as f64 / 2.0), 52.0)
    };
    picture.stroke(vec![Shape::Line(at(0), at(ahead.len() - 1))], Pen::solid(palette.line, 1.5));
    for (distance, label) in ahead.iter().enumerate() {
        let (colour, role) = match distance {
            0 => (palette.blue, "the label".into()),
            _ if distance == f => (palette.orange, format!("f = {f}")),
            _ if distance == d => (palette.red, format!("h = {d}")),
            _ => (palette.muted, String::new()),
        };
        let circle = vec![Shape::Circle(at(distance), RADIUS)];
        picture.draw(circle, Some(palette.paper), Some(Pen::solid(colour, 2.0)));
        picture.text(label.to_string(), at(distance), TextStyle::bold(RADIUS, palette.ink));
        picture.text(role, at(distance) + point(0.0, 28.0), TextStyle::plain(13.0, colour));
    }
    for (from, to, colour) in [(0, f, palette.blue), (d, d - f, palette.red)] {
        let start = at(from) + point(0.0, -25.0);
        let end = at(to) + point(0.0, -25.0);
        let back = end + (start - end).unit() * 9.0;
        picture.stroke(vec![Shape::Line(start, back)], Pen::solid(colour, 2.0));
        let head = vec![end, back + point(0.0, 5.0), back + point(0.0, -5.0)];
        picture.fill(vec![Shape::Polygon(head)], colour);
        let middle = start.towards(end, 0.5) + point(0.0, -12.0);
        picture.text(
            format!("{} by tick {f}", ahead[from]),
            middle,
            TextStyle::plain(13.0, colour),
        );
    }
    let mut bottom = 88.0;
    for line in wrapped(&caption, 13.0, canvas.width - 16.0) {
        bottom += 18.0;
        picture.text(line, point(canvas.width / 2.0, bottom), TextStyle::plain(13.0, palette.ink));
    }
    let svg =
        picture::svg(point(canvas.width, bottom + 12.0), palette.paper, &picture.to_elements());
    Figure { title: caption, svg, spots: Vec::new() }
}
