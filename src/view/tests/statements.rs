//! What captions, tables and exports say is true of what was run.

use super::pictures::watched;
use crate::drivers::experiment::Sweep;
use crate::run;
use crate::tests::support::scenario;
use crate::view::charts::{Chart, Style};
use crate::view::draw::palette::Palette;
use crate::view::layout::Camera;
use crate::view::pages::measure::Measure;
use crate::view::pages::{conventions, tikz};
use crate::view::prose::plain;

fn measured<T>(link: &str, read: impl FnOnce(&Measure) -> T) -> T {
    let scenario = &scenario(&format!("view=measure&{link}"));
    let sweep = &Sweep::new(scenario).unwrap();
    let mut experiment = sweep.experiment().unwrap();
    experiment.finish().unwrap();
    read(&Measure { sweep, experiment: &experiment, scenario, palette: Palette::of(false) })
}

#[test]
fn the_conventions_of_a_sweep_describe_its_runs() {
    let cases = [
        ("sweep=detectors", "as many random nodes start as the axis shows", "everyone"),
        ("sweep=faults&faults=crash:1", "as many random links are down", "place 1"),
        ("sweep=k&k=2", "the k largest labels win", "2 largest"),
        ("labels=3,1,2&schedule=1@5", "On a ring of n nodes, with random labels", "schedule"),
        ("labels=descending&sweep=k", "On ring:8, with descending labels", "random"),
    ];
    for (link, said, unsaid) in cases {
        let line = plain(&conventions::of_view(&scenario(&format!("view=measure&{link}"))));
        assert!(line.contains(said) && !line.contains(unsaid), "{link}: {line}");
    }
    let figure = measured("sweep=detectors&trials=2", |measure| measure.svg());
    let texts = figure.split("</text>").filter_map(|part| Some(part.rsplit_once('>')?.1));
    let caption = crate::text::joined(texts, " ");
    assert!(caption.contains("random nodes start") && !caption.contains("everyone"), "{caption}");
}

#[test]
fn the_conventions_of_a_comparison_cover_every_algorithm() {
    assert_eq!(
        plain(&conventions::of_view(&scenario("view=measure&compare=bully"))),
        "The largest label wins; everyone starts at once; unit delays. Chang-Roberts: on a ring of \
         n nodes, with random labels; messages go clockwise; no announcement. Bully: on a complete \
         graph of n nodes, with random labels; messages go both ways; the count includes telling \
         everyone."
    );
    let race = "k=2&schedule=1@5&compare=franklin";
    let marked = conventions::of_view(&scenario(race));
    let line = plain(&marked);
    assert!(
        line.contains("Chang-Roberts: the 2 largest labels win; messages go clockwise; an adv")
    );
    assert!(line.ends_with("Franklin: the largest label wins; messages go both ways."), "{line}");
    assert_eq!(marked, conventions::of_runs(watched(race).lanes.iter().map(|lane| &lane.scenario)));
    assert!(!conventions::of_view(&scenario(&format!("{race}&view=break"))).contains("Franklin"));
}

#[test]
fn a_distribution_s_table_and_csv_hold_every_trial() {
    let link = "chart=distribution&sizes=100&trials=3000&compare=korach-rotem-santoro";
    let (chart, csv) = measured(link, |measure| (measure.chart(), measure.csv()));
    let table = chart.table();
    let number = |text: &str| text.replace(',', "").parse::<u64>().unwrap();
    assert!(table.rows.len() > 80 && table.rows.len() == chart.spots.len());
    assert_eq!(table.rows.iter().map(|row| number(&row[2])).sum::<u64>(), 6000);
    assert_eq!(
        csv.lines().skip(1).map(|row| number(row.split(',').nth(3).unwrap())).sum::<u64>(),
        6000
    );
    // One ring of 3 takes 5 messages, and the other 6.
    assert_eq!(
        measured("chart=tail&sizes=3&trials=all", |measure| measure.csv()),
        "algorithm,n,messages,trials,share,labels\nchang-roberts,3,5,1,0.5,random\n\
         chang-roberts,3,6,1,0.5,random\n"
    );
    let ranks = measured("chart=ranks&topology=ring:3&sweep=k&values=1&trials=all", |m| m.csv());
    assert!(
        ranks.starts_with("algorithm,n,k,rank,mean_hops,labels\n") && ranks.contains(",3,1,2,1.5,")
    );
}

#[test]
fn a_chart_s_table_has_every_measurement() {
    let sizes = crate::text::joined(2..66, ",");
    let table = measured(&format!("sizes={sizes}&trials=2"), |measure| measure.chart().table());
    assert_eq!(table.rows.iter().filter(|row| row[0].ends_with("measured")).count(), 64);
}

#[test]
fn the_worst_trial_of_the_time_chart_takes_longest() {
    measured("chart=time&sizes=20&trials=200&delay=uniform:1-9", |measure| {
        let point = &measure.experiment.points[0];
        let notable = measure.notable()[0];
        let time = |trial| run(&point.trial(trial).unwrap()).time;
        assert_eq!(notable.worst.map(time), (0..200).map(time).max());
        assert_eq!(notable.best.map(time), (0..200).map(time).min());
        assert_ne!(
            notable.worst,
            point.notable(crate::drivers::experiment::Metric::Messages).worst
        );
    });
}

#[test]
fn no_chart_draws_a_sample_that_the_limit_has_biased() {
    for chart in ["messages", "time", "distribution", "tail", "ranks"] {
        measured(&format!("sizes=50&limit=220&chart={chart}"), |measure| {
            let drawn = measure.chart();
            assert!(drawn.note.contains("reached the limit of 220"), "{chart}");
            assert!(drawn.spots.iter().all(|spot| spot.text.contains("failed")), "{chart}");
            assert_eq!(measure.table().rows[0][4], "–");
        });
    }
}

#[test]
fn a_legend_s_formula_is_the_one_that_is_drawn() {
    let names =
        |chart: Chart| crate::text::joined(chart.series.iter().map(|s| plain(&s.name)), "\n");
    let legend = |link| names(watched(link).chart(false));
    for formula in ["Best case: 2n − 1 = 15", "Mean: nHₙ = 21.74", "Worst case: n(n + 1)/2 = 36"]
    {
        assert!(legend("topology=ring:8").contains(formula));
    }
    assert!(legend("topology=ring:8&announce=true").contains("Best case: 2n − 1 + n = 23"));
    assert!(legend("topology=ring:8&k=2&announce=true").contains("k(2n − k) + kn = 44"));
    let swept = |link| measured(link, |measure| names(measure.chart()));
    assert!(swept("sizes=8&trials=2&announce=true").contains("Mean (exact): nHₙ + n"));
    assert!(swept("sweep=k&trials=2").contains("Best case (exact): k(2n − k)"));
}

#[test]
fn the_screen_the_csv_and_the_api_give_one_theory_and_name_the_order() {
    // On a ring of 1,000: n(n + 1)/2, 2n − 1, and n times the harmonic number 7.4855.
    let theories = [("descending", 500_500.0), ("ascending", 1999.0), ("random", 7485.0)];
    for keys in ["labels=descending", "cases=true"] {
        measured(&format!("{keys}&sizes=1000&trials=2"), |measure| {
            let table = measure.table();
            let csv = measure.csv();
            let lines: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
            let column = lines[0].iter().position(|&name| name == "theory_mean").unwrap();
            for (at, summary) in measure.experiment.summaries().into_iter().enumerate() {
                let &(order, theory) = theories.iter().find(|it| it.0 == summary.labels).unwrap();
                assert_eq!(summary.theory.unwrap().round(), theory);
                assert_eq!(lines[at + 1][column].parse::<f64>().unwrap().round(), theory);
                assert_eq!(lines[at + 1].last(), Some(&order));
                assert_eq!(table.rows[at][0], format!("Chang-Roberts, {order}"));
                assert_eq!(table.rows[at][6], crate::text::rounded(theory));
                assert!(summary.row.iter().map(|(_, cell)| cell).eq(&table.rows[at]));
            }
        });
    }
    let unlike_any_formula = "labels=bit-reversal&sizes=8,16&trials=2";
    assert_eq!(measured(unlike_any_formula, |it| it.experiment.summaries()[0].theory), None);
}

#[test]
fn a_point_with_leaderless_runs_is_drawn_as_a_lower_bound() {
    let link = "algorithm=raft&delay=15&sweep=timeout&values=0,150&trials=5&chart=time";
    measured(link, |measure| {
        let chart = measure.chart();
        let bounds = chart.series.iter().find(|series| series.style == Style::LowerBounds);
        // With equal time-outs nobody ever wins, and a trial waits for a hundred of them.
        assert_eq!(bounds.unwrap().points, [(0.0, 15_000.0)]);
        assert!(measure.table().rows[0].contains(&"≥ 15,000".into()));
    });
}

#[test]
fn tikz_tells_a_one_way_cut_from_a_healthy_link() {
    let picture = |keys: &str| {
        let watch = watched(&format!("algorithm=floodmax&topology=path:3&{keys}"));
        let playback = watch.lanes[0].playback.as_ref().unwrap();
        tikz::write(playback, &[], Camera::default(), "").unwrap()
    };
    assert!(!picture("").contains("blocked"));
    let cut = picture("faults=oneway:1-0");
    assert!(cut.contains("\\draw[blocked] (n1) ") && cut.contains("blocked/.style"), "{cut}");
    assert!(!cut.contains("\\draw[blocked] (n0)"));
    assert!(!picture("faults=oneway:1-0@0-1&step=2").contains("blocked"));
}
