//! What the charts show, and what they leave out.

use super::pictures::watched;
use crate::drivers::experiment::Sweep;
use crate::program::EXAMPLES;
use crate::tests::support::{link, scenario};
use crate::view::charts::{Chart, Series, Style};
use crate::view::draw::palette::LIGHT;
use crate::view::draw::picture::{point, text_width};
use crate::view::pages::measure::Measure;
use crate::{Scenario, run};

pub fn measured(link: &str) -> Chart {
    let scenario = &scenario(link);
    let sweep = &Sweep::new(scenario).unwrap();
    let mut experiment = sweep.experiment().unwrap();
    experiment.finish().unwrap();
    Measure { sweep, experiment: &experiment, scenario, palette: &LIGHT }.chart()
}

fn named<'a>(chart: &'a Chart, words: &str) -> &'a Series {
    let found = chart.series.iter().find(|series| series.full_name().contains(words));
    found.unwrap_or_else(|| panic!("no {words}"))
}

fn with_program(keys: &str) -> String {
    link(&Scenario::from_program(EXAMPLES[0].source, keys).unwrap())
}

#[test]
fn a_formula_for_the_worst_case_goes_through_marks_that_replay() {
    let chart = measured("algorithm=franklin&sizes=10,50,200&trials=10");
    for (title, colour) in [("Worst", LIGHT.worst()), ("Best", LIGHT.best())] {
        let line = named(&chart, &format!("{title} case"));
        let marks = named(&chart, &format!("{title} found"));
        assert!(marks.points.len() == 3 && marks.points.iter().all(|it| line.points.contains(it)));
        assert!(line.points.iter().all(|&(_, y)| chart.y.contains(y)));
        assert_eq!([line.colour, marks.colour], [colour; 2]);
    }
    let found = Vec::from_iter(chart.spots.iter().filter_map(|it| Some((it.y, it.link.as_ref()?))));
    assert!(
        found.len() == 6 && found.iter().all(|it| run(&scenario(it.1)).messages as f64 == it.0)
    );
}

#[test]
fn a_far_worst_case_takes_log_axes_or_is_left_out() {
    let keys = "sizes=10,300&trials=10";
    assert!(measured(keys).y.log);
    let linear = measured(&format!("{keys}&axes=linear"));
    assert!(linear.y.range.end < 4000.0 && linear.remarks[0].starts_with("The worst case is far"));
    assert!(!linear.draw(point(800.0, 400.0), &LIGHT).svg.contains("Worst"));
}

#[test]
fn a_program_gets_the_lines_that_a_built_in_has_formulas_for() {
    let chart = measured(&with_program("sizes=4,5,6,9,14,20&trials=5&compare=franklin"));
    let svg = chart.draw(point(900.0, 500.0), &LIGHT).svg;
    assert!(svg.contains(">n(n + 1)/2<") && svg.contains(">2n(⌊lg n⌋ + 1)<"));
    let live = watched(&with_program("topology=ring:6")).chart(false);
    assert_eq!(named(&live, "Worst: 21").points[0].1, 21.0);
    assert_eq!(named(&live, "Best: 11").points[0].1, 11.0);
    named(&watched(&with_program("topology=ring:12")).chart(false), "Worst found: 78");
}

#[test]
fn a_curve_of_one_s_own_is_drawn_on_each_chart_of_messages() {
    let keys = "topology=ring:8&sizes=8&trials=50&curve=3n;1000n";
    let charts = [
        measured(keys),
        measured(&format!("{keys}&chart=distribution")),
        watched(keys).chart(false),
    ];
    for chart in charts {
        let (x, y) = named(&chart, "Your curve: 3n").points[0];
        assert!(x == 24.0 || y == 24.0, "{}", chart.title);
        assert!(
            chart.remarks.iter().any(|it| it.contains("1000n") && it.contains("off the chart"))
        );
    }
    assert_eq!(
        named(&measured(&format!("{keys}&per=node")), "Your curve: 3n").points,
        [(8.0, 3.0)]
    );
    assert_eq!(Scenario::from_link("curve=n%2B").unwrap_err().key, "curve");
}

#[test]
fn the_means_set_the_scale() {
    let chart = measured("algorithm=raft&delay=15&sizes=3,15&trials=300");
    let means = named(&chart, "measured");
    assert!(means.whiskers.iter().any(|whisker| whisker.high > 2.0 * means.points[1].1));
    assert!(means.points[1].1 > 0.65 * chart.y.range.end);
}

#[test]
fn a_distribution_points_out_its_rare_worst_case() {
    let chart = measured("sizes=8&trials=all&chart=distribution");
    assert_eq!(named(&chart, "Worst: 36 (1 of 5,040)").points[0].0, 36.0);
}

#[test]
fn a_default_sweep_goes_on_until_elections_fail() {
    for keys in ["crashed", "loss", "delay", "timeout", "faults"] {
        let chart = measured(&format!("algorithm=raft&topology=complete:6&trials=3&sweep={keys}"));
        assert!(!chart.failures.is_empty(), "{keys}");
    }
    // A link to a stopped experiment keeps its points.
    let stopped = scenario("algorithm=raft&sweep=loss&done=5,5,5,4,4,4");
    let sweep = Sweep::new(&stopped).unwrap();
    assert_eq!(sweep.values(&sweep.bases[0]), [0, 5, 10, 15, 20, 25]);
}

#[test]
fn a_race_gives_nothing_away_before_it_ends() {
    let before = |labels| watched(&format!("labels={labels}&compare=franklin")).chart(false);
    let [easy, hard] =
        ["ascending", "descending"].map(|it| before(it).draw(point(400.0, 240.0), &LIGHT));
    assert_eq!(easy.svg, hard.svg);
    assert!(!easy.svg.contains("case") && !easy.svg.contains("mean"));
}

#[test]
fn no_two_texts_of_a_chart_overlap() {
    let charts = [
        measured("sizes=10,100&trials=9&compare=franklin,peterson,minmax,lelann,dkr-b"),
        measured("algorithm=hirschberg-sinclair&sizes=8,16,40&trials=9&curve=9n"),
        measured("sizes=50&trials=50&limit=220"),
        measured("sizes=8&trials=99&chart=distribution&compare=franklin"),
        watched("algorithm=franklin&step=end").chart(false),
    ];
    for (chart, size) in
        charts.iter().flat_map(|it| [(it, point(360.0, 300.0)), (it, point(900.0, 400.0))])
    {
        let svg = chart.draw(size, &LIGHT).svg;
        let mut boxes: Vec<[f64; 4]> = Vec::new();
        for element in svg.lines().filter(|line| line.starts_with("<text")) {
            let number = |at| element.split('"').nth(at).unwrap().parse::<f64>().unwrap();
            let width = 0.9 * text_width(element.split(['>', '<']).nth(2).unwrap(), number(5));
            let left = number(1) - if element.contains("middle") { width / 2.0 } else { 0.0 };
            let own = [left, left + width, number(3) - 0.75 * number(5), number(3)];
            let apart = |it: &[f64; 4]| {
                it[1] <= own[0] || own[1] <= it[0] || it[3] <= own[2] || own[3] <= it[2]
            };
            assert!(
                boxes.iter().all(apart) && own[1] <= size.x && own[3] <= size.y,
                "{element} in {size:?}"
            );
            boxes.push(own);
        }
        assert!(chart.series.iter().any(|series| matches!(series.style, Style::Theory(_))));
    }
}
