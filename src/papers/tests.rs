//! The rulings on the papers' claims, and that they follow from the measurements.

use super::Ruling::*;
use crate::drivers::experiment::{Experiment, Sweep};
use crate::papers::{self, Canvas, Finding, Ruling};
use crate::tests::support::{refused, scenario};
use crate::view::draw::palette::Palette;
use crate::view::pages::watch::Watch;

const RULINGS: &[(&str, Ruling, &str)] = &[
    ("theorem-1", Confirmed, "761/35"),
    ("variance", Confirmed, "4 of 4"),
    ("theorem-2", Bound, ""),
    ("beats-at-10", Confirmed, "362,476 of 362,880"),
    ("beats-at-500", Confirmed, "only 0.9881"),
    ("lemmas-1-2", Confirmed, "15 of 15"),
    ("lemma-3", Misprint, r#"["2", "7 and 8", "7 and 8"]"#),
    ("lemma-4", Confirmed, ""),
    ("elimination-odds", Confirmed, r#"["1", "7", "0.75", "0.75"]"#),
    ("theorem-3", Bound, "1073/80"),
    ("p-against-c", Confirmed, "never above"),
    ("time", Confirmed, "Every one"),
    ("against-n-log-n", Confirmed, ""),
    ("first-messages", Confirmed, r#"["64", "157", "157""#),
    ("first-steps", Misprint, r#"["64", "478", "17""#),
    ("second-messages", Bound, ""),
    ("second-steps", NotReproduced, ""),
    ("third-messages", Bound, ""),
    ("third-steps", NotReproduced, ""),
    ("fourth-messages", NotReproduced, ""),
    ("fourth-steps", NotReproduced, ""),
    ("table-1", Misprint, "13,120 where its own formula gives 1,339"),
    ("against-general", Confirmed, "4 of 4"),
];

fn measured(id: &str, size: u32) -> Experiment {
    let mut experiment = papers::find(id).unwrap().experiment(size).unwrap();
    experiment.finish().unwrap();
    experiment
}

fn judged(id: &str, experiment: &Experiment) -> crate::Result<Finding> {
    papers::find(id)?.judge(experiment, &Canvas { width: 280.0, palette: Palette::of(true) })
}

#[test]
fn each_claim_has_its_ruling() {
    assert!(papers::all().map(|claim| claim.id).eq(RULINGS.iter().map(|ruling| ruling.0)));
    for &(id, ruling, evidence) in RULINGS {
        let finding = judged(id, &measured(id, 64)).unwrap();
        let text = format!("{} {:?}", finding.measured, finding.table.rows);
        assert_eq!(finding.ruling, ruling, "{id}: {text}");
        assert!(text.contains(evidence) && !text.contains("NaN"), "{id}: {text}");
        assert!(!text.contains("failed"), "{id}: {text}");
        assert!(finding.table.rows.iter().all(|row| row.len() == finding.table.head.len()), "{id}");
    }
}

#[test]
fn other_measurements_would_change_the_ruling() {
    let doctored = |id, change: &dyn Fn(&mut crate::drivers::experiment::Tally)| {
        let mut experiment = measured(id, 64);
        change(&mut experiment.points[0].tally);
        judged(id, &experiment).unwrap().ruling
    };
    assert_eq!(doctored("theorem-1", &|tally| tally.messages.sum += 1), NotReproduced);
    assert_eq!(doctored("variance", &|tally| tally.messages.squares += 1), NotReproduced);
    assert_eq!(doctored("time", &|tally| tally.time.most.0 += 1), NotReproduced);
    assert_eq!(doctored("third-messages", &|tally| tally.messages.most.0 *= 2), NotReproduced);
    assert_eq!(doctored("against-general", &|tally| tally.failures += 1), NotReproduced);
    let unfinished = papers::find("time").unwrap().experiment(0).unwrap();
    refused(judged("time", &unfinished), "claim", "finish", "an unfinished experiment");
}

#[test]
fn a_sized_claim_takes_any_size_that_fits_a_network() {
    for claim in papers::all().filter(|claim| claim.sized) {
        for size in [4, 8, 9, 27, 100] {
            let finding = judged(claim.id, &measured(claim.id, size)).unwrap();
            assert!(!finding.table.rows.is_empty() && !finding.measured.contains("failed"));
            assert!(claim.id != "table-1" || finding.ruling == Misprint, "at {size}");
        }
        for size in [0, 2, 10, 65_536, u32::MAX] {
            refused(claim.experiment(size), "N", "power of two", claim.id);
        }
    }
}

#[test]
fn each_claim_s_link_opens() {
    for claim in papers::all() {
        let opened = scenario(claim.link);
        let problem = match opened.get("view") {
            Some("measure") => {
                Sweep::new(&opened).and_then(|sweep| sweep.experiment()).err().map(|e| e.message)
            }
            _ => Some(Watch::new(&opened).note).filter(|note| !note.is_empty()),
        };
        assert_eq!(problem, None, "{}", claim.id);
    }
}
