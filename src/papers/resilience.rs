//! The central claim of Refai (2015): the elections survive a link failure. Samples cannot settle
//! that, so Break searches every run on the smallest networks.

use super::evidence::{Evidence, Scale::*};
use super::refai::ORDINALS;
use super::rule::{Measurement, Relation::AtLeast};
use super::{Canvas, Claim, Finding, REFAI, link};
use crate::drivers::explorer::Outcome;
use crate::text::{counted, grouped};
use crate::view::charts::Table;

/// One algorithm on its smallest network.
struct Tried {
    keys: &'static str,
    network: &'static str,
    /// The failures that it is said to survive.
    survives: u32,
}

const TRIED: [Tried; 3] = [
    Tried {
        keys: "algorithm=refai-hypercube&topology=hypercube:3",
        network: "3-cube",
        survives: 0,
    },
    Tried {
        keys: "algorithm=refai-hypercube-resilient&topology=hypercube:3",
        network: "3-cube",
        survives: 1,
    },
    Tried {
        keys: "algorithm=refai-torus-2d&topology=torus:3x3",
        network: "3x3 torus",
        survives: 1,
    },
];

/// How one of [`searches`] ended, and the states that it took.
pub type Searched = (Outcome, u64);

pub const CLAIM: Claim = Claim {
    id: "resilience",
    paper: REFAI,
    title: "A leader is elected even if a link fails",
    says: "Any nodes may notice that the leader has failed. The first algorithm then elects a new \
           one. The second and third do so even if one link fails, for good or now and then.",
    links: || {
        let in_break = |title, keys: &str| {
            let note = "Break tries every _schedule_, with any one link losing any messages.";
            link(title, &format!("view=break&{keys}"), note)
        };
        let fourth = "algorithm=refai-torus-3d&topology=torus:3x3x3&failures=1";
        vec![
            in_break("Search the second in Break", &searches()[2]),
            in_break("Search the third", &searches()[4]),
            in_break("Search the fourth, with all starting", fourth),
        ]
    },
    sized: false,
    needs: |_| Vec::new(),
    evidence: |_, _| Ok(evidence(&[])),
};

/// For each algorithm, the failures that it is said to survive, and then one more.
pub fn searches() -> Vec<String> {
    let both = |Tried { keys, survives, .. }| {
        [survives, survives + 1].map(|failures| format!("{keys}&vary=starters&failures={failures}"))
    };
    TRIED.into_iter().flat_map(both).collect()
}

/// Rules on the searches that have ended so far, which are the first ones.
pub fn judge(searched: &[Searched], canvas: &Canvas) -> Finding {
    evidence(searched).finding(0, canvas)
}

fn evidence(searched: &[Searched]) -> Evidence {
    let verdict = |search: usize| searched.get(search).map(|&(verdict, _)| verdict);
    let check = |at: usize| {
        let claimed = f64::from(TRIED[at].survives);
        let measured = match (verdict(2 * at), verdict(2 * at + 1)) {
            (Some(Outcome::Holds), Some(Outcome::Holds)) => claimed + 1.0,
            (Some(Outcome::Holds), _) => claimed,
            (Some(Outcome::Violated), _) => claimed - 1.0,
            _ => f64::NAN,
        };
        let case = format!("the {} algorithm, on the {}", ORDINALS[at], TRIED[at].network);
        let series = "Proved by a search".into();
        Measurement { series, x: at as f64, case, claimed, measured, ..Measurement::default() }
    };
    let checks: Vec<Measurement> = (0..TRIED.len()).map(check).collect();
    let mut table = Table::new(&["algorithm", "links that may fail", "verdict", "states"]);
    for (at, &(verdict, states)) in searched.iter().enumerate().take(2 * TRIED.len()) {
        let failures = (TRIED[at / 2].survives + at as u32 % 2).to_string();
        table.rows.push(vec![
            ORDINALS[at / 2].into(),
            failures,
            verdict.as_str().into(),
            grouped(states),
        ]);
    }
    let mut remark = match searched.len() {
        0 => "Nothing yet. The searches take some seconds, so they wait for you.".into(),
        done => format!(
            "{} of {} searches have ended, after {}. Each covers every set of starters and every \
             schedule, with one arrangement of the labels.",
            done,
            2 * TRIED.len(),
            counted(searched.iter().map(|(_, states)| states).sum(), "state"),
        ),
    };
    if (0..TRIED.len()).all(|at| verdict(2 * at + 1) == Some(Outcome::Violated)) {
        remark += " One more failure breaks each algorithm.";
    }
    let names =
        (0..TRIED.len()).map(|at| format!("{}, {}", ORDINALS[at], TRIED[at].network)).collect();
    let lowest = checks.iter().map(|check| check.measured).fold(0.0, f64::min);
    let axes = (
        Named("the algorithm and its network", names),
        Between("link failures that every run survives", lowest - 0.3, 2.3),
    );
    let evidence = Evidence::new(AtLeast, "at least this many", axes, checks, remark);
    Evidence { table: (!searched.is_empty()).then_some(table), ..evidence }
}
