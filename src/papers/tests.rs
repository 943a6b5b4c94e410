//! The rulings on the papers' claims, that they follow from the measurements, and that each link
//! shows its claim.

use super::rule::Ruling::{self, *};
use super::rule::{Measurement, Relation, ruling};
use crate::drivers::experiment::{Experiment, Sweep};
use crate::papers::{self, Canvas, Finding, resilience};
use crate::tests::support::{refused, scenario};
use crate::view::charts::{Chart, Series, Style};
use crate::view::draw::palette::{LIGHT, Palette};
use crate::view::pages::measure::Measure;
use crate::view::prose::plain;

const RULINGS: &[(&str, Ruling, &str)] = &[
    ("theorem-1", Confirmed, "761/35"),
    ("variance", Confirmed, "All 7 marks"),
    ("theorem-2", Bound, ""),
    ("beats-at-10", Bound, "362,476 of 362,880"),
    ("beats-at-500", Bound, "only 0.9881"),
    ("worst-case", Confirmed, r#"300 nodes, the worst found", "45,150", "45,150""#),
    ("lemmas-1-2", Confirmed, "15 of 15"),
    ("lemma-3", Misprint, "the ring 2, 3, 1, 4"),
    ("lemma-4", Confirmed, ""),
    ("elimination-odds", Confirmed, r#"["m = 2: t = 1", "0.75", "0.75", "yes"]"#),
    ("theorem-3", Bound, "9 of 9 agree"),
    ("p-against-c", Bound, ""),
    ("time", Confirmed, ""),
    ("against-n-log-n", Bound, ""),
    ("resilience", NotSettled, "Nothing yet"),
    ("first-messages", NotReproduced, "one starter, our version takes exactly the formula"),
    ("first-steps", Bound, r#""478", "478", "yes""#),
    ("second-messages", Bound, ""),
    ("second-steps", NotReproduced, ""),
    ("third-messages", Bound, ""),
    ("third-steps", NotReproduced, ""),
    ("fourth-messages", NotReproduced, ""),
    ("fourth-steps", NotReproduced, ""),
    ("table-1", Misprint, "13,120 where its own formula gives 1,339"),
    ("against-general", Bound, "All 4 marks"),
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
fn the_first_ruling_that_fits_is_given() {
    use Relation::*;
    let checks = |values: &[f64]| -> Vec<Measurement> {
        let check = |&measured| Measurement {
            claimed: 10.0,
            measured,
            error: 0.5,
            ..Measurement::default()
        };
        values.iter().map(check).collect()
    };
    for (relation, values, corrected, failed, expected) in [
        (Equals, &[10.0, 10.4][..], &[][..], 0, Confirmed),
        (AtMost, &[10.0, 9.6], &[10.0], 0, Confirmed),
        (Equals, &[10.0, 9.0], &[10.0, 10.0], 0, Misprint),
        (AtMost, &[1.0], &[10.0], 0, Bound),
        (AtMost, &[11.0], &[10.0], 0, Misprint),
        (AtMost, &[1.0, 10.0], &[9.0], 0, Bound),
        (AtLeast, &[11.0], &[], 0, Bound),
        (Equals, &[10.0, 9.0], &[], 0, NotReproduced),
        (AtMost, &[1.0, 10.6], &[], 0, NotReproduced),
        (AtLeast, &[9.0, f64::NAN], &[], 0, NotReproduced),
        (Equals, &[10.0], &[10.0], 1, NotReproduced),
        (Equals, &[10.0, f64::NAN], &[], 0, NotSettled),
        (AtMost, &[], &[], 0, NotSettled),
    ] {
        assert_eq!(
            ruling(relation, &checks(values), &checks(corrected), failed),
            expected,
            "{values:?}"
        );
    }
}

#[test]
fn each_claim_has_its_ruling_and_its_plot_shows_why() {
    assert!(papers::all().map(|claim| claim.id).eq(RULINGS.iter().map(|ruling| ruling.0)));
    for &(id, ruling, evidence) in RULINGS {
        let experiment = measured(id, 64);
        let finding = judged(id, &experiment).unwrap();
        let text = format!("{} {:?}", finding.measured, finding.checks.rows);
        assert_eq!(finding.ruling, ruling, "{id}: {text}");
        assert!(text.contains(evidence) && !text.contains("NaN"), "{id}: {text}");
        assert!(!text.contains("failed"), "{id}: {text}");

        let claim = papers::find(id).unwrap();
        let notes = (claim.links)().into_iter().map(|link| link.note);
        for text in notes.chain([claim.title.into(), claim.says.into(), finding.measured]) {
            assert!(!plain(&text).contains(['$', '_']), "a mark is not understood: {text}");
        }
        let shown = format!("{:?} {:?}", finding.checks, finding.plot.spots);
        assert!(!shown.contains('$') && !finding.plot.svg.contains("$<"), "{id}");

        let canvas = Canvas { width: 280.0, palette: &LIGHT };
        let evidence = (papers::find(id).unwrap().evidence)(&experiment.points, &canvas).unwrap();
        let chart = evidence.chart(&LIGHT);
        for check in &evidence.checks {
            let heights =
                [check.claimed, if check.is_settled() { check.measured } else { check.claimed }];
            let in_view = chart.x.contains(check.x) && heights.iter().all(|y| chart.y.contains(*y));
            assert!(in_view, "{id}: {check:?}");
        }
        let has = |name| chart.series.iter().any(|series| series.name.starts_with(name));
        assert_eq!(has("Corrected"), ruling == Misprint, "{id}");
        assert!(ruling == Misprint || has("Disagrees") == (ruling == NotReproduced), "{id}");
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
    assert_eq!(doctored("time", &|tally| tally.time.most.value += 1), NotReproduced);
    assert_eq!(doctored("third-messages", &|tally| tally.messages.most.value *= 2), NotReproduced);
    assert_eq!(doctored("against-general", &|tally| tally.failures += 1), NotReproduced);
    let unfinished = papers::find("time").unwrap().experiment(0).unwrap();
    refused(judged("time", &unfinished), "claim", "finish", "an unfinished experiment");
}

#[test]
fn the_searches_confirm_that_one_link_may_fail() {
    use crate::Outcome::{Holds, Incomplete, Violated};
    let search = |link: String| {
        let found = crate::explore(&scenario(&link), crate::Options::default()).unwrap();
        (found.verdict, found.states)
    };
    let judge =
        |searched: &[_]| resilience::judge(searched, &Canvas { width: 280.0, palette: &LIGHT });
    let mut searched = Vec::from_iter(resilience::searches().into_iter().map(search));
    assert!(searched.iter().map(|it| it.0).eq([Holds, Violated].repeat(3)));
    assert_eq!(judge(&searched).ruling, Confirmed);
    assert_eq!(judge(&searched[..4]).ruling, NotSettled);
    for (verdict, ruling) in [(Incomplete, NotSettled), (Violated, NotReproduced)] {
        searched[2].0 = verdict;
        assert_eq!(judge(&searched).ruling, ruling);
    }
}

#[test]
fn a_sized_claim_takes_any_size_that_fits_a_network() {
    for claim in papers::all().filter(|claim| claim.sized) {
        for size in [4, 8, 9, 27, 100] {
            let finding = judged(claim.id, &measured(claim.id, size)).unwrap();
            assert!(
                !finding.table.unwrap().rows.is_empty() && !finding.measured.contains("failed")
            );
            assert!(claim.id != "table-1" || finding.ruling == Misprint, "at {size}");
        }
        for size in [0, 2, 10, 65_536, u32::MAX] {
            refused(claim.experiment(size), "N", "power of two", claim.id);
        }
    }
}

/// The chart that a link opens, with fewer runs unless its numbers are `pinned`.
fn chart_of(link: &str, pinned: bool) -> Chart {
    let mut opened = scenario(link);
    assert_eq!(opened.get("view"), Some("measure"), "{link}");
    if !pinned {
        opened = opened.with(&[("trials", "10")]).unwrap();
    }
    let sweep = Sweep::new(&opened).unwrap();
    let mut experiment = sweep.experiment().unwrap();
    experiment.finish().unwrap();
    assert!(experiment.points.iter().all(|point| point.tally.failures == 0), "{link}");
    Measure { sweep: &sweep, experiment: &experiment, scenario: &opened, palette: &LIGHT }.chart()
}

/// The series whose name has these words, if at least two of its points can be seen.
fn visible<'a>(chart: &'a Chart, words: &str) -> &'a Series {
    let is_seen = |series: &&Series| {
        let seen = |at: &&(f64, f64)| chart.x.contains(at.0) && at.1 <= chart.y.range.end;
        plain(&series.name).contains(words) && series.points.iter().filter(seen).count() >= 2
    };
    let names = Vec::from_iter(chart.series.iter().map(|series| &series.name));
    chart.series.iter().find(is_seen).unwrap_or_else(|| panic!("no {words} in {names:?}"))
}

/// How far a label travels in a link's run, and the label of the node where it stops.
fn journey(link: &str, label: u32) -> (usize, u32) {
    let ring: Vec<u32> = scenario(link).label_values().iter().map(|&label| label as u32).collect();
    let log = super::lemmas::deliveries(&mut *scenario(link).observe(), &ring, None);
    let hops = Vec::from_iter(log.iter().filter(|hop| hop.label == label));
    (hops.len(), ring[hops[hops.len() - 1].node])
}

#[test]
fn each_link_shows_its_claim() {
    for claim in papers::all() {
        let links: Vec<String> = (claim.links)().into_iter().map(|link| link.link).collect();
        // Each link's chart has a line with these words, and measurements.
        let draws = |words: &[&str], pinned| {
            assert_eq!(links.len(), words.len(), "{}", claim.id);
            for (link, words) in links.iter().zip(words) {
                let chart = chart_of(link, pinned);
                assert!(matches!(visible(&chart, words).style, Style::Theory(_)), "{link}");
                let is_data = |it: &Series| matches!(it.style, Style::Dots(_) | Style::Bars(_));
                assert!(chart.series.iter().any(|it| is_data(it) && it.points.len() > 1), "{link}");
            }
        };
        // Its chart has these measurements, lowest first at the largest x.
        let orders = |link: &str, names: &[&str]| {
            let chart = chart_of(link, false);
            let last = |name: &&str| {
                let mut marks = chart.series.iter().filter(|it| matches!(it.style, Style::Dots(_)));
                marks.find(|it| it.name.contains(name)).unwrap().points.last().unwrap().1
            };
            assert!(names.iter().map(last).is_sorted(), "{link}");
        };
        let journeys = |label| Vec::from_iter(links.iter().map(|link| journey(link, label)));
        match claim.id {
            "theorem-1" => draws(&["nHₙ"], false),
            "worst-case" => draws(&["n(n + 1)/2"], false),
            "variance" => draws(&["deviation (exact)"], true),
            "theorem-2" => draws(&["Theorem 2"], false),
            "beats-at-10" => draws(&["1.356 n lg n = 45.05; 99.89% need fewer"], true),
            "beats-at-500" => draws(&["1.356 n lg n = 6,079"], false),
            "lemmas-1-2" => {
                assert_eq!([journeys(4), journeys(5)], [[(4, 5), (4, 6)], [(1, 6), (5, 6)]])
            }
            "lemma-3" => assert_eq!(journeys(2), [(1, 3)]),
            "lemma-4" => {
                assert_eq!([journey(&links[0], 3), journey(&links[1], 2)], [(2, 2), (1, 3)])
            }
            "elimination-odds" => assert_eq!(journeys(3), [(3, 4), (2, 2)]),
            "theorem-3" => draws(&["Theorem 3"], false),
            "p-against-c" => orders(&links[0], &["Korach", "Chang"]),
            "time" => draws(&[": n"], false),
            "against-n-log-n" => orders(&links[0], &["Korach", "Chang", "Higham", "Hirschberg"]),
            "resilience" => {
                let asks = |link: &String| {
                    let opened = scenario(link);
                    (opened.get("view") == Some("break"))
                        .then(|| crate::Options::of(&opened).failures)
                };
                assert_eq!(Vec::from_iter(links.iter().map(asks)), [Some(1); 3]);
            }
            "first-messages" => draws(&["5N/2 − 3"; 2], false),
            "first-steps" => draws(&["N lg N + 3N/2 − 2"; 2], false),
            "second-messages" => draws(&["3N lg N + 3N − 5"; 2], false),
            "second-steps" => {
                draws(&["7 lg N − 7"; 2], false);
                // Only a rare run is too slow, and the link has enough trials to meet it.
                let chart = chart_of(
                    &format!("{}&sizes=16", links[0].replace("&sizes=16,64,256", "")),
                    true,
                );
                assert!(chart.spots.iter().any(|spot| spot.x == 16.0 && spot.y > 21.0));
            }
            "third-messages" => draws(&["7N + 4√N + 5"; 2], false),
            "third-steps" => draws(&["3√N + 7"; 2], false),
            "fourth-messages" => draws(&["8N + 4N^⅔ + 2N^⅓ + 6F"; 2], false),
            "fourth-steps" => draws(&["6N^⅓ + 5 + 3F"; 2], false),
            "table-1" => {
                let formulas = [("5N/2", 157.0), ("3N lg", 1339.0), ("7N", 485.0), ("8N", 590.0)];
                for (link, (words, value)) in links.iter().zip(formulas) {
                    assert!(visible(&chart_of(link, false), words).points.contains(&(64.0, value)));
                }
            }
            "against-general" => links.iter().for_each(|link| orders(link, &["Refai", "FloodMax"])),
            id => panic!("nothing checks the links of {id}"),
        }
    }
}
