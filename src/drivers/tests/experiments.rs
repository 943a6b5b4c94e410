//! Experiments against reference counts, brute force and the papers' formulas.

use crate::algorithms::catalogue;
use crate::drivers::experiment::{Experiment, Extra, Point, Runner, Sweep, Tally, TrialBatch};
use crate::engine::{Family, Tosses};
use crate::tests::support::{Dice, orders, refused, relabelled, scenario};
use crate::text::joined;
use crate::{Scenario, Summary, Trials, experiment, run};
use std::collections::BTreeMap;

fn summary(link: &str, trials: Trials) -> Summary {
    experiment(&scenario(link), trials, &[]).unwrap().remove(0)
}

fn finished(scenario: &Scenario, trials: Trials, extra: Extra) -> Point {
    let point = Point::new(scenario.clone(), 0, trials, extra).unwrap();
    let mut experiment = Experiment::new(vec![point]).unwrap();
    experiment.finish().unwrap();
    experiment.points.remove(0)
}

/// Checks that a fraction is in lowest terms and equals `above / below`.
#[track_caller]
fn check_fraction(text: &str, above: u128, below: u128) {
    let (a, b) = text.split_once('/').unwrap_or((text, "1"));
    let (a, b): (u128, u128) = (a.parse().unwrap(), b.parse().unwrap());
    assert_eq!(a * below, above * b, "{text}");
    assert!([2, 3, 5, 7].iter().all(|prime| a % prime != 0 || b % prime != 0), "{text}");
}

#[test]
fn all_reproduces_the_reference_distributions() {
    let reference: serde_json::Value =
        serde_json::from_str(include_str!("../../algorithms/tests/rings.json")).unwrap();
    let cases = reference["distributions"].as_array().unwrap();
    assert_eq!(cases.len(), 10);
    for case in cases {
        let id = case["algorithm"].as_str().unwrap();
        let link = format!("algorithm={id}&topology=ring:{}&k={}", case["n"], case["k"]);
        let found = summary(&link, Trials::All);
        assert_eq!(serde_json::to_value(&found).unwrap()["histogram"], case["histogram"], "{link}");
        let [count, sum, squares] = [0, 1, 2].map(|power| -> u128 {
            let term = |&(x, times): &(u64, u64)| u128::from(x.pow(power) * times);
            found.histogram.iter().map(term).sum()
        });
        check_fraction(&found.exact_mean.unwrap(), sum, count);
        check_fraction(&found.exact_variance.unwrap(), count * squares - sum * sum, count * count);
        assert_eq!(found.interval, found.mean.zip(found.mean));
    }
    let p = summary("algorithm=korach-rotem-santoro&topology=ring:6", Trials::All);
    assert_eq!(p.exact_mean.as_deref(), Some("1073/80"));
}

#[test]
fn all_weighs_cases_as_running_every_order_does() {
    let plain = catalogue().iter().map(|algorithm| algorithm.spec).filter(|spec| {
        spec.tosses == Tosses::None && matches!(spec.family, Family::Ring | Family::Any)
    });
    let mut links = vec!["algorithm=refai-hypercube&topology=hypercube:2&starters=0".to_string()];
    links.push("algorithm=korach-rotem-santoro&topology=ring:5&directions=cacca".into());
    for spec in plain {
        let keys = ["", "&elect=min", "&starters=1,3@2", "&faults=link:0-1@2"];
        links.extend(keys.map(|keys| format!("algorithm={}&topology=ring:5{keys}", spec.id)));
    }
    for link in links {
        let base = scenario(&link);
        let found = summary(&link, Trials::All);
        let all = orders(&(1..=base.setup().nodes().into()).collect::<Vec<_>>());
        let mut counts = BTreeMap::new();
        let mut failures = 0;
        for report in all.iter().map(|order| run(&relabelled(&base, order))) {
            *if report.ok { counts.entry(report.messages).or_default() } else { &mut failures } +=
                1;
        }
        let weight = all.len() as u64 / found.trials;
        let weighed = found.histogram.iter().map(|&(messages, runs)| (messages, runs * weight));
        assert_eq!((weighed.collect(), found.failures * weight), (counts, failures), "{link}");
    }
}

fn harmonic(n: u32) -> f64 {
    (1..=n).map(|i| 1.0 / f64::from(i)).sum()
}

/// A 95% interval misses once in twenty, so no single one may be demanded to hit. Doubled, it is
/// about four standard errors wide, and a sound sampler misses one of these twelve in under 1% of
/// seeds, allowing for the skew of the counts.
#[test]
fn sampled_means_lie_near_the_exact_ones_up_to_100_000_nodes() {
    for (n, trials) in [(10, 20_000), (1000, 500), (10_000, 100), (100_000, 30)] {
        let c = |k: u32| f64::from(k * n) * (harmonic(n) - harmonic(k) + 1.0);
        let mut unopposed = vec![1.0];
        for d in 1..n as usize {
            unopposed.push(unopposed[d - 1] * (1.0 - 0.5 / (d + 1) as f64));
        }
        let hop = |h: usize| unopposed[(2 * h).min(n as usize - 1)] / unopposed[h] / (h + 1) as f64;
        let p = f64::from(n) * (0..n as usize).map(hop).sum::<f64>();
        for (keys, exact) in [("k=1", c(1)), ("k=2", c(2)), ("algorithm=korach-rotem-santoro", p)] {
            let found = summary(&format!("{keys}&topology=ring:{n}"), Trials::Sampled(trials));
            let (low, high) = found.interval.unwrap();
            assert!((found.mean.unwrap() - exact).abs() < high - low, "{keys}: {found:?}");
            assert!(high - low < 0.1 * exact, "{keys} at {n}: the interval says too little");
            assert!((found.theory.unwrap() / exact - 1.0).abs() < 1e-9, "{keys} at {n}");
        }
    }
}

/// The hits are binomial: 950 of 1,000, give or take 7. The range allows four times that.
#[test]
fn nineteen_intervals_in_twenty_hold_the_exact_mean() {
    let hits = (0..1000).filter(|seed| {
        let found = summary(&format!("topology=ring:20&seed={seed}"), Trials::Sampled(100));
        let (low, high) = found.interval.unwrap();
        (low..=high).contains(&(20.0 * harmonic(20)))
    });
    let hits = hits.count();
    assert!((920..=978).contains(&hits), "{hits}");
}

#[test]
fn the_closed_form_of_p_s_mean_equals_its_sum() {
    use crate::theory::rings::{p_mean, p_pace};
    for n in [32_768, 32_769, 32_770, 50_001, 1_000_000] {
        assert!((p_mean(n) / p_pace(n).sum::<f64>() - 1.0).abs() < 1e-10, "{n}");
    }
}

#[test]
fn an_experiment_honours_compare_sweep_and_sizes() {
    let points = |link, sizes| -> crate::Result<Vec<_>> {
        let found = experiment(&scenario(link), Trials::Sampled(2), sizes)?;
        Ok(found.iter().map(|point| (point.algorithm, point.x)).collect())
    };
    let first = "chang-roberts";
    assert_eq!(points("compare=franklin&sizes=5", &[]).unwrap(), [(first, 5), ("franklin", 5)]);
    assert_eq!(points("sizes=5", &[6]).unwrap(), [(first, 6)]);
    assert_eq!(points("sweep=k&values=2,3", &[]).unwrap(), [(first, 2), (first, 3)]);
    refused(points("sweep=k", &[6]), "sizes", "at one size", "sizes in a sweep of k");
}

#[test]
fn student_s_t_matches_its_table() {
    for (freedom, t) in [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (30, 2.042), (120, 1.98)]
    {
        assert!((crate::theory::statistics::student_95(freedom) - t).abs() < 1e-3, "{freedom}");
    }
}

#[test]
fn batches_may_be_cut_sliced_and_merged_in_any_way() {
    let mut dice = Dice::new(7);
    let mut cases: Vec<_> =
        (0..150).map(|_| (dice.scenario(), Trials::Sampled(12), Extra::None)).collect();
    cases.extend([
        (scenario("algorithm=korach-rotem-santoro&topology=ring:4"), Trials::All, Extra::Ranks),
        (scenario("compare=franklin,peterson"), Trials::Sampled(50), Extra::Wins),
    ]);
    for (scenario, trials, extra) in cases {
        let Point { scenario, tally: whole, .. } = finished(&scenario, trials, extra);
        let mut end = whole.trials;
        let mut merged = Tally::default();
        while end > 0 {
            let first = end.saturating_sub(1 + dice.below(7) as u64);
            let batch = TrialBatch { trials, extra, first, count: end - first };
            let mut runner = Runner::new(&scenario, batch).unwrap();
            while !runner.advance(1 + dice.below(40) as u64) {}
            let sent = serde_json::to_string(&runner.tally).unwrap();
            merged.absorb(&serde_json::from_str(&sent).unwrap());
            end = first;
        }
        assert_eq!(merged, whole, "{scenario:?}");
    }
}

#[test]
fn every_trial_replays_and_failures_are_never_averaged_in() {
    let mut dice = Dice::new(8);
    let mut mixed = 0;
    let mut cases: Vec<_> = (0..200).map(|_| (dice.scenario(), Trials::Sampled(10))).collect();
    let enumerated = [
        "algorithm=korach-rotem-santoro&topology=ring:4&elect=min&k=2",
        "algorithm=korach-rotem-santoro&labels=5,-2,9",
        "algorithm=refai-hypercube&topology=hypercube:2&starters=0",
        "topology=ring:5&limit=11",
    ];
    cases.extend(enumerated.map(|link| (scenario(link), Trials::All)));
    for (base, trials) in cases {
        let point = finished(&base, trials, Extra::None);
        let found = Summary::of(&point);
        let reports = (0..found.trials).map(|trial| run(&point.trial(trial).unwrap()));
        let good: Vec<f64> = reports.filter(|r| r.ok).map(|r| r.messages as f64).collect();
        assert_eq!(found.failures, found.trials - good.len() as u64, "{base:?}");
        let mean = (!good.is_empty() && found.cut_off + found.undecided == 0)
            .then(|| good.iter().sum::<f64>() / good.len() as f64);
        assert_eq!(found.mean, mean, "{base:?}");
        if let (Some(mean), 2..) = (mean, good.len()) {
            let squares: f64 = good.iter().map(|x| (x - mean).powi(2)).sum();
            let freedom = good.len() - usize::from(trials != Trials::All);
            assert!((found.variance.unwrap() - squares / freedom as f64).abs() < 1e-6, "{base:?}");
        }
        let replay = |link: &Option<String>| link.as_ref().map(|link| run(&scenario(link)));
        assert_eq!(replay(&found.best_run).map(|r| r.messages), found.min, "{base:?}");
        assert_eq!(replay(&found.worst_run).map(|r| r.messages), found.max, "{base:?}");
        assert_eq!(replay(&found.failed_run).map(|r| r.ok), (found.failures > 0).then_some(false));
        mixed += u32::from(found.failures > 0 && mean.is_some());
    }
    assert!(mixed > 5);
}

#[test]
fn each_rank_travels_as_theorem_1_says() {
    for (k, keys) in [(1, ""), (2, "&elect=min"), (3, "&announce=true")] {
        let ring = scenario(&format!("topology=ring:7&k={k}{keys}"));
        let hops: Vec<u64> = (1..=7).map(|i| (720 * 7 * k / (7 - i + 1)).min(720 * 7)).collect();
        assert_eq!(finished(&ring, Trials::All, Extra::Ranks).tally.extra, hops);
    }
}

#[test]
fn wins_are_counted_on_the_same_rings() {
    let base = scenario("topology=ring:5&compare=peterson-improved,lelann");
    let point = finished(&base, Trials::All, Extra::Wins);
    let wins = ["peterson-improved", "lelann"].map(|id| {
        let rings = (0..24).map(|trial| point.trial(trial).unwrap());
        rings.filter(|ring| run(ring).messages < run(&ring.rival(id).unwrap()).messages).count()
            as u64
    });
    assert_eq!(point.tally.extra, wins);
}

#[test]
fn an_enumeration_that_was_stopped_has_no_mean() {
    let ring = scenario("topology=ring:10");
    let mut stopped = Experiment::over_sizes(&ring, Trials::All, &[]).unwrap();
    let mut runner = Runner::new(&ring, stopped.next_batch().unwrap().1).unwrap();
    while !runner.advance(u64::MAX) {}
    stopped.points[0].tally.absorb(&runner.tally);
    let found = stopped.summaries().remove(0);
    assert!(found.trials > 1 && stopped.progress() < 1.0);
    assert_eq!((found.mean, found.variance, found.interval), (None, None, None));
    assert_eq!((found.exact_mean, found.time.mean), (None, None));
    assert!(found.bias.unwrap().contains("not a random sample"));
}

#[test]
fn runs_that_the_limit_cuts_off_leave_no_mean() {
    let found = summary("topology=ring:50&limit=220", Trials::Sampled(400));
    assert!((100..300).contains(&found.cut_off) && found.failures == found.cut_off);
    assert_eq!((found.mean, found.variance, found.interval), (None, None, None));
    assert_eq!((found.max, &found.worst_run, found.time), (None, &None, Default::default()));
    assert_eq!(found.min, summary("topology=ring:50", Trials::Sampled(400)).min);
    assert_eq!(summary("topology=ring:5&limit=11", Trials::All).exact_mean, None);
}

#[test]
fn one_trial_has_no_spread() {
    let found = summary("", Trials::Sampled(1));
    assert!(found.mean.is_some() && found.variance.is_none() && found.interval.is_none());
}

#[test]
fn requests_that_cannot_finish_are_refused_before_they_start() {
    let plan = |scenario: &Scenario, trials| Experiment::over_sizes(scenario, trials, &[]);
    let one = Trials::Sampled(1);
    let all = Trials::All;
    let cases = [
        ("topology=ring:1e6&labels=descending", one, "sizes", "over the limit"),
        ("topology=ring:1e6&labels=descending&k=100&starters=all", one, "sizes", "over the limit"),
        (
            "topology=ring:1e6&labels=ascending&elect=min&faults=crash:999@1e9",
            one,
            "sizes",
            "limit",
        ),
        ("topology=ring:1e6&algorithm=lelann", one, "sizes", "over the limit"),
        ("topology=ring:4000&labels=descending", Trials::Sampled(10_000_000), "trials", "hours"),
        ("topology=ring:1e6", Trials::Sampled(1_000_000), "trials", "hours"),
        ("algorithm=itai-rodeh&range=1", Trials::Sampled(10_000), "trials", "hours"),
        ("", Trials::Sampled(0), "trials", "from 1"),
        ("", Trials::Sampled(1 << 33), "trials", "from 1"),
        ("topology=ring:30", all, "trials", "at n = 30"),
        ("topology=ring:14", all, "trials", "6,227,020,800 runs"),
        ("algorithm=itai-rodeh", all, "trials", "without end"),
        ("delay=uniform:1-2", all, "trials", "random delays"),
        ("starters=random:1", all, "trials", "random starters"),
    ];
    for (link, trials, key, words) in cases {
        refused(plan(&scenario(link), trials), key, words, link);
    }
    let listed = scenario("").with(&[("labels", &joined((0..1_000_000).rev(), ","))]).unwrap();
    refused(plan(&listed, one), "sizes", "over the limit", "a listed descending ring");
}

#[test]
fn large_requests_that_can_finish_are_accepted() {
    let links = [
        "topology=ring:1e7",
        "topology=ring:1e7&labels=ascending",
        "topology=ring:1e7&starters=random:3",
        "topology=ring:1e7&algorithm=itai-rodeh",
        "topology=ring:1e6&labels=descending&limit=1e6",
        "topology=ring:1e6&algorithm=franklin",
        "topology=ring:1e6&algorithm=hirschberg-sinclair&labels=bit-reversal",
        "topology=hypercube:18&algorithm=refai-hypercube",
        "topology=hypercube:18&algorithm=hyperelect",
        "topology=torus:100x100x100&algorithm=refai-torus-3d&faults=random:2",
    ];
    for link in links {
        for seed in 1..4 {
            let large = scenario(link).reseeded(seed);
            let planned = Experiment::over_sizes(&large, Trials::Sampled(10), &[]);
            assert_eq!(planned.map(|plan| plan.trials()), Ok((0, 10)), "{large:?}");
        }
    }
}

#[test]
fn the_csv_has_a_row_for_each_point() {
    // The rings of 3 take 5 and 6 messages.
    let csv = |link, sizes| {
        let sweep = Sweep::as_given(&scenario(link), Trials::All, sizes).unwrap();
        let mut experiment = sweep.experiment().unwrap();
        experiment.finish().unwrap();
        experiment.csv()
    };
    let by_size = csv("", &[3]);
    let lines: Vec<&str> = by_size.lines().collect();
    assert_eq!(lines[1..], ["chang-roberts,3,2,0,5.5,0.25,5.5,5.5,5,6,5.5,3,3,3,random"]);
    assert_eq!(lines[0].split(',').count(), 15);
    let by_k = csv("topology=ring:3&sweep=k", &[]);
    assert!(by_k.starts_with("algorithm,n,k,") && by_k.lines().count() == 4);
    assert!(by_k.lines().all(|line| line.split(',').count() == 16));
}

#[test]
fn a_swept_value_that_its_key_would_refuse_is_refused() {
    for keys in [
        "sweep=k&values=0",
        "sweep=k&values=9",
        "sweep=detectors&values=0",
        "sweep=detectors&values=9",
        "sweep=faults&values=9",
        "sweep=delay&values=0",
        "sweep=delay&values=1000001",
        "sweep=loss&values=101",
        "sweep=crashed&values=8",
        "sweep=timeout&values=5",
        "algorithm=bully&sweep=timeout&values=0",
    ] {
        let planned = Sweep::new(&scenario(keys)).unwrap().experiment();
        assert!(planned.is_err_and(|error| error.message.starts_with("At ")), "{keys}");
    }
}
