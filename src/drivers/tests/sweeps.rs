//! The experiments that Measure's keys describe.

use crate::algorithms::catalogue;
use crate::drivers::experiment::{Experiment, Sweep};
use crate::tests::support::{refused, scenario};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::point;
use crate::view::pages::measure::Measure;
use crate::{Result, Scenario};

fn planned(link: &str) -> Result<Experiment> {
    Sweep::new(&scenario(link))?.experiment()
}

fn values(link: &str) -> Vec<u32> {
    planned(link).unwrap().points.iter().map(|point| point.x).collect()
}

/// Draws the chart that `scenario` chooses.
pub fn draw(scenario: &Scenario, sweep: &Sweep, experiment: &Experiment) {
    let measure = Measure { sweep, experiment, scenario, palette: Palette::of(false) };
    let chart = measure.chart();
    let table = measure.table();
    let figure = chart.draw(point(600.0, 400.0), Palette::of(false));
    let text = [figure.svg, format!("{:?} {:?}", chart.table().rows, table.rows)].concat();
    assert!(text.contains("<svg") && !text.contains("NaN"), "{scenario:?}");
}

#[test]
fn every_default_sweep_runs_or_says_why_not() {
    for spec in catalogue().iter().map(|algorithm| algorithm.spec) {
        for of in ["n", "k", "detectors", "faults"] {
            let link = format!("algorithm={}&sweep={of}&trials=2", spec.id);
            if of == "k" && spec.parameters.iter().all(|own| own.key != "k") {
                refused(planned(&link), "k", "it is for chang-roberts", &link);
                continue;
            }
            let mut sweep = Sweep::new(&scenario(&link)).unwrap();
            // The search is slow, and one sweep of each algorithm is enough to try it.
            sweep.searches &= of == "detectors";
            let mut experiment = sweep.experiment().unwrap();
            draw(&scenario(&link), &sweep, &experiment);
            experiment.finish().unwrap();
            let failures: u64 = experiment.points.iter().map(|point| point.tally.failures).sum();
            let may_fail = of == "faults" || of == "detectors" && spec.id == "time-slice";
            assert!(experiment.points.len() > 4 && (failures == 0 || may_fail), "{link}");
            for chart in ["messages", "time&axes=log&per=n-ln-n", "distribution", "tail"] {
                draw(&scenario(&format!("{link}&chart={chart}")), &sweep, &experiment);
            }
        }
        for keys in ["", "&trials=all"] {
            let link = format!("algorithm={}{keys}", spec.id);
            match planned(&link) {
                Ok(experiment) => assert!(experiment.trials().1 > 0),
                Err(error) => assert!(error.key == "trials" && !keys.is_empty(), "{link}: {error}"),
            }
        }
    }
}

#[test]
fn default_sizes_leave_out_those_that_do_not_fit() {
    assert_eq!(values("topology=ring:400&k=300"), [350, 500, 750, 1000]);
    assert_eq!(values("topology=ring:2000&starters=1999"), [2000]);
    assert_eq!(values("sizes=30,10,30"), [10, 30]);
    refused(planned("k=5&sizes=10,4"), "k", "At n = 4", "given sizes");
    refused(planned("algorithm=hyperelect&sizes=10"), "sizes", "power of two", "given sizes");
}

#[test]
fn a_sweep_is_about_every_ring_and_toss() {
    for keys in ["labels=3,1,2&directions=cac&schedule=1@5", "directions=cacacaca", "coins=1,0"] {
        let link = format!("algorithm=korach-rotem-santoro&{keys}&sizes=4&trials=all");
        assert_eq!(planned(&link).unwrap().trials(), (0, 96));
    }
}

#[test]
fn a_lone_starter_is_never_deposed_by_chance() {
    for spec in catalogue().iter().map(|algorithm| algorithm.spec).filter(|spec| spec.deposes) {
        let link = format!("algorithm={}&starters=0&sizes=64&trials=400", spec.id);
        let mut experiment = planned(&link).unwrap();
        experiment.finish().unwrap();
        let point = &experiment.points[0];
        assert_eq!((point.tally.failures, point.scenario.get("starters")), (0, Some("0")));
    }
}

#[test]
fn each_case_is_drawn_against_its_own_curve() {
    let legend = |link: &str| {
        let scenario = scenario(&format!("{link}&sizes=4,8,16&trials=5"));
        let sweep = Sweep::new(&scenario).unwrap();
        let mut experiment = sweep.experiment().unwrap();
        experiment.finish().unwrap();
        let palette = Palette::of(false);
        let measure =
            Measure { sweep: &sweep, experiment: &experiment, scenario: &scenario, palette };
        Vec::from_iter(measure.chart().series.into_iter().map(|series| series.name))
    };
    let cases = legend("cases=true");
    let expected = ["nHₙ", "random", "2n − 1", "ascending", "n(n + 1)/2", "descending"];
    assert_eq!(cases.len(), expected.len(), "{cases:?}");
    assert!(cases.iter().zip(expected).all(|(name, part)| name.contains(part)), "{cases:?}");
    let descending = legend("labels=descending");
    assert!(descending.len() == 2 && descending[0].starts_with("Worst case"), "{descending:?}");
    let franklin = legend("algorithm=franklin&cases=true");
    assert!(franklin[franklin.len() - 2].starts_with("Worst case"), "{franklin:?}");
}

#[test]
fn an_experiment_counts_bits_only_when_asked() {
    let bits = |link: &str| {
        let summaries = crate::experiment(&scenario(link), crate::Trials::All, &[4]).unwrap();
        summaries[0].bits.map(|bits| (bits.min, bits.max))
    };
    // From 7 to 10 messages, each with a label of 3 bits.
    assert_eq!((bits("chart=bits"), bits("")), (Some((Some(21), Some(30))), None));
}
