//! Lemmas 1 and 2 of Rotem, Korach and Santoro (1984), checked by following single labels through
//! watched runs.

use super::evidence::{Evidence, Scale::*};
use super::rule::{Measurement, Relation::Equals};
use super::{Claim, ROTEM, link};
use crate::drivers::labellings::permute;
use crate::engine::{Cause, Coins, Flight, Label, NEVER, RecordedRun, Tag, label_ranked, rank_of};
use crate::theory::statistics::fraction;
use crate::{Result, Scenario};

pub const CLAIMS: [Claim; 1] = [Claim {
    id: "lemmas-1-2",
    paper: ROTEM,
    title: "Lemmas 1 and 2: uncorrelated, not independent",
    says: "Knowing how far a smaller label travels does not change a larger label's mean \
           distance, so the two are uncorrelated. Yet they are not independent: on a ring of 6, \
           label 4 cannot travel 4 _hops_ while label 5 travels 2.",
    links: || {
        let note = |hops: &str| {
            format!(
                "Label 4 travels 4 _hops_ only if P5 and P6 are neighbours. So label 5 travels 1 \
                 hop or 5, and never 2. Its mean is still 3. Here it travels {hops}."
            )
        };
        vec![
            link("Watch 4 hops and 1", "labels=4,1,2,3,5,6&tab=space-time", &note("1")),
            link("Watch 4 hops and 5", "labels=4,1,2,3,6,5&tab=space-time", &note("5")),
        ]
    },
    sized: false,
    needs: |_| Vec::new(),
    evidence: |_, _| distances(),
}];

/// The delivery of a label to a node.
pub struct Hop {
    pub label: u32,
    pub node: usize,
    /// The label goes no further.
    pub is_last: bool,
}

/// Runs a ring again, and gives each delivery.
pub fn deliveries(run: &mut dyn RecordedRun, ring: &[u32], coins: Option<u32>) -> Vec<Hop> {
    run.restart(&mut |_, instance| {
        instance.labels = ring.iter().map(|&rank| label_ranked(rank)).collect();
        if let Some(coins) = coins {
            instance.coins =
                Coins::Clockwise((0..ring.len()).map(|node| coins >> node & 1 == 0).collect());
        }
    });
    run.advance(NEVER, u64::MAX);
    let delivery = |event: crate::engine::Event| match event.cause {
        Cause::Message(Flight { tag: Tag::Label(label), .. }) => Some(Hop {
            label: rank_of(label),
            node: event.node as usize,
            is_last: event.sent.is_empty(),
        }),
        _ => None,
    };
    run.log().drain(..).filter_map(delivery).collect()
}

pub fn watched(link: &str) -> Result<Box<dyn RecordedRun>> {
    let scenario = Scenario::from_link(link)?;
    Ok(scenario.observe())
}

/// Every ring of labels 1 to n, up to rotation.
pub fn rings(n: u32) -> impl Iterator<Item = Vec<u32>> {
    (0..(1..n).product()).map(move |number| {
        let mut labels: Vec<Label> = (1..=n).map(label_ranked).collect();
        permute(&mut labels[..n as usize - 1], number);
        labels.iter().map(|&label| rank_of(label)).collect()
    })
}

fn distances() -> Result<Evidence> {
    let mut run = watched("topology=ring:6")?;
    let hops_of = |ring: Vec<u32>| {
        let mut hops = [0u64; 7];
        for hop in deliveries(&mut *run, &ring, None) {
            hops[hop.label as usize] += 1;
        }
        hops
    };
    let all: Vec<[u64; 7]> = rings(6).map(hops_of).collect();
    let sum = |of: &dyn Fn(&[u64; 7]) -> u64| all.iter().map(of).sum::<u64>();
    let count = all.len() as u64;
    let mut checks = Vec::new();
    let mut uncorrelated = 0;
    let mut pairs = 0;
    for (i, j) in (1..=6).rev().flat_map(|j| (1..j).map(move |i| (i, j))) {
        let product = sum(&|r| r[i] * r[j]);
        let total = sum(&|r| r[j]);
        uncorrelated += u32::from(count * product == sum(&|r| r[i]) * total);
        pairs += 1;
        for x in 1..=i as u64 {
            let rings = sum(&|r| (r[i] == x).into());
            let hops = sum(&|r| r[j] * u64::from(r[i] == x));
            checks.push(Measurement {
                series: format!("Label {j}"),
                x: x as f64,
                case: format!("where label {i} travels {x}"),
                claimed: total as f64 / count as f64,
                measured: hops as f64 / rings as f64,
                fraction: Some(fraction(hops.into(), rings.into())),
                ..Measurement::default()
            });
        }
    }
    let four = sum(&|r| (r[4] == 4).into());
    let five = sum(&|r| (r[5] == 2).into());
    let remark = format!(
        "Over all {count} rings of 6, {uncorrelated} of {pairs} pairs of labels have covariance \
         0. Label 4 travels 4 hops in {four} rings, label 5 travels 2 in {five}, and both happen \
         in {}.",
        sum(&|r| (r[4] == 4 && r[5] == 2).into())
    );
    let hops = Named("hops that a smaller label travels", (1..=5).map(|x| x.to_string()).collect());
    for check in checks.iter_mut() {
        check.x -= 1.0;
    }
    let axes = (hops, Linear("the larger label's mean hops"));
    Ok(Evidence::new(Equals, "its usual mean", axes, checks, remark))
}
