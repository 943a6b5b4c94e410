//! The papers' algorithms against the rest of the syllabus.

use super::evidence::{Evidence, Scale::*};
use super::refai::{ENTRIES, Entry, ORDINALS};
use super::rule::{Measurement, Relation::*};
use super::{Claim, REFAI, ROTEM, check_at, link, mean, percent};
use crate::drivers::experiment::Point;
use crate::text::{grouped, rounded};
use crate::theory::rings::dolev_klawe_rodeh;
use crate::view::charts::Table;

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
    title: "C and P against the $O(n log n)$ algorithms",
    says: "Although their _worst case_ is quadratic, C and P usually need fewer messages than the \
           algorithms that are $O(n log n)$ at worst, the best of which is bounded by \
           $1.356 n lg n + O(n)$.",
    links: || {
        let chart =
            format!("view=measure&compare={},{}&{SIZES}&per=n-ln-n", OURS[1], RIVALS.join(","));
        vec![link("See it in Measure", &chart, "C and P have the two lowest means at every size.")]
    },
    sized: false,
    needs: |_| {
        OURS.map(|id| format!("algorithm={id}&compare={}&{SIZES}&trials=200", RIVALS.join(",")))
            .into()
    },
    evidence: |points, _| Ok(on_rings(points)),
};

fn on_rings(points: &[Point]) -> Evidence {
    let name = |point: &Point| point.scenario.setup().spec().name;
    let rivals = RIVALS.map(|id| crate::algorithms::find(id).map_or(id, |rival| rival.spec.name));
    let mut table =
        Table::new(&[&["how often", "at n, beats"], &rivals[..], &["1.356 n lg n"]].concat());
    let mut checks = Vec::new();
    for point in points {
        let shares =
            point.tally.extra.iter().map(|&wins| wins as f64 / point.tally.successes() as f64);
        let hardest = shares.clone().zip(&rivals).min_by(|(a, _), (b, _)| a.total_cmp(b));
        checks.extend(hardest.map(|(share, rival)| {
            let check = check_at(point, name(point), 50.0, 100.0 * share);
            Measurement { case: format!("{}, against {rival}", check.case), ..check }
        }));
        let under_curve = point.tally.share(|messages| messages < dolev_klawe_rodeh(point.x));
        let cells = shares.chain([under_curve]).map(percent);
        table
            .rows
            .push([name(point).into(), grouped(point.x.into())].into_iter().chain(cells).collect());
    }
    let remark = "We take \"usually\" to mean on over half of the rings. Each mark is against the \
                  hardest of seven rivals, on the same 200 random rings.";
    let axes = (Log("nodes, $n$"), Between("% of rings on which it needs fewer", 0.0, 105.0));
    Evidence {
        table: Some(table),
        ..Evidence::new(AtLeast, "usually", axes, checks, remark.into())
    }
}

/// A kind of network, and the algorithms that are made for it.
struct Lattice {
    entry: &'static Entry,
    name: &'static str,
    small: &'static str,
    algorithms: &'static [&'static str],
}

const LATTICES: [Lattice; 3] = [
    Lattice {
        entry: &ENTRIES[0],
        name: "hypercubes",
        small: "hypercube:2",
        algorithms: &["refai-hypercube", "refai-hypercube-resilient", "hyperelect"],
    },
    Lattice {
        entry: &ENTRIES[2],
        name: "2D tori",
        small: "torus:3x3",
        algorithms: &["refai-torus-2d"],
    },
    Lattice {
        entry: &ENTRIES[3],
        name: "3D tori",
        small: "torus:3x3x3",
        algorithms: &["refai-torus-3d"],
    },
];
const GENERAL: [&str; 3] = ["floodmax", "echo-extinction", "yo-yo"];

pub const ON_LATTICES: Claim = Claim {
    id: "against-general",
    paper: REFAI,
    title: "Beside the other algorithms, on the same networks",
    says: "The survey's algorithms gain from knowing the network's shape. It does not compare \
           them with others, so our test is that they send fewer messages than FloodMax, which \
           works on any network.",
    links: || {
        let one = |Lattice { entry, name, small: network, algorithms: own }| {
            let rivals = [&own[1..], &GENERAL].concat().join(",");
            let sizes = entry.sizes;
            let chart = format!(
                "view=measure&algorithm={}&topology={network}&compare={rivals}&sizes={sizes}\
                 &trials=20&axes=log",
                own[0]
            );
            let note = "At every size, the survey's algorithms send fewer messages than FloodMax.";
            link(&format!("Measure on {name}"), &chart, note)
        };
        LATTICES.map(one).into()
    },
    sized: true,
    needs: |n| {
        let mut links = Vec::new();
        for Lattice { small: network, algorithms: own, .. } in
            LATTICES.into_iter().filter(|it| (it.entry.fits)(n))
        {
            let link = |id| format!("algorithm={id}&topology={network}&sizes={n}&trials=20");
            links.extend(own.iter().chain(&GENERAL).map(link));
        }
        links
    },
    evidence: |points, _| {
        let mut table = Table::new(&["network", "algorithm", "mean messages", "mean ticks"]);
        let mut checks = Vec::new();
        let mut names = Vec::new();
        for network in points.chunk_by(|a, b| a.scenario.own_network() == b.scenario.own_network())
        {
            let flooding = mean(&network[network.len() - GENERAL.len()]);
            for point in network {
                let spec = point.scenario.setup().spec();
                let ticks = point.time().mean.unwrap_or(f64::NAN);
                table.rows.push(vec![
                    point.scenario.network(),
                    spec.name.into(),
                    rounded(mean(point)),
                    rounded(ticks),
                ]);
                if spec.deposes {
                    let check = check_at(point, spec.name, flooding, mean(point));
                    checks.push(Measurement { x: names.len() as f64, ..check });
                    names.push(ORDINALS[Entry::number_of(point)].into());
                }
            }
        }
        let remark = "Everyone starts, and nothing fails. The table adds other algorithms; the \
                      counts of Echo and Yo-Yo do not include telling everyone.";
        let axes = (Named("the survey's algorithm", names), Linear("mean messages"));
        let evidence = Evidence::new(AtMost, "fewer than FloodMax", axes, checks, remark.into());
        Ok(Evidence { table: Some(table), ..evidence })
    },
};
