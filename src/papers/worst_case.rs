//! The worst case of Algorithm C, against the worst rings that the cost search finds.

use super::evidence::{Evidence, Scale::Log};
use super::rule::Relation::Equals;
use super::{Claim, ROTEM, Stated, check_worst, link, stated};
use crate::drivers::experiment::Point;

const WORST: Stated = stated!(
    "Algorithm C needs $O(n²)$ messages in its _worst case_. We test the exact count,",
    "n(n + 1)/2",
    "messages, for C and also for P."
);

pub const CLAIM: Claim = Claim {
    id: "worst-case",
    paper: ROTEM,
    title: "The worst case of C and P",
    says: WORST.says,
    links: || {
        let note = "The worst rings that the search finds lie on $n(n + 1)/2$.";
        vec![link("See it in Measure", "view=measure", note)]
    },
    sized: false,
    needs: |_| {
        let search = |(id, sizes)| format!("algorithm={id}&sizes={sizes}&trials=1&vary=labels");
        [("chang-roberts", "4,8,20,80,300"), ("korach-rotem-santoro", "3,5,12,40,150")]
            .map(search)
            .into()
    },
    evidence: |points, _| {
        let check = |(at, point): (usize, &Point)| {
            check_worst(at, point, point.scenario.setup().spec().name, WORST.at(point))
        };
        let remark = "Each is the worst ring that a search found, knowing nothing of the algorithm. \
                      For P it chooses the coins too.";
        let axes = (Log("nodes, $n$"), Log("most messages in a run"));
        let checks = points.iter().enumerate().map(check).collect();
        Ok(Evidence::new(Equals, &format!("${}$", WORST.formula), axes, checks, remark.into()))
    },
};
