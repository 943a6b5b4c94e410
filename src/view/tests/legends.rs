//! A chart of several algorithms says whose each line is, and how often each failed.

use super::charts::measured;
use super::pictures::watched;
use crate::view::charts::{Style, percentage};
use crate::view::draw::palette::LIGHT;
use crate::view::draw::picture::point;

#[test]
fn each_curve_stands_with_its_algorithm() {
    for kind in ["messages", "distribution", "tail"] {
        let chart = measured(&format!("sizes=8&trials=30&compare=franklin&chart={kind}"));
        for (colour, owner) in [(LIGHT.blue, "Chang-Roberts"), (LIGHT.orange, "Franklin")] {
            let own = chart.series.iter().filter(|it| it.colour == colour && !it.name.is_empty());
            let names: Vec<_> = own.map(|series| series.full_name()).collect();
            let are_named = names.iter().all(|name| name.starts_with(owner));
            assert!(!names.is_empty() && are_named, "{kind}: {names:?}");
        }
    }
}

#[test]
fn a_race_has_each_algorithm_s_mean_and_worst_case() {
    let chart = watched("labels=1,7,8,3,5,6,4,2&compare=lelann,franklin&step=end").chart(false);
    let heights = |wanted: fn(Style) -> bool| -> Vec<f64> {
        let lines = chart.series.iter().filter(|series| wanted(series.style));
        lines.filter_map(|line| Some(line.points.last()?.1)).collect()
    };
    // 8H₈ = 761/35, and LeLann always takes n².
    let means = heights(|style| style == Style::Mean);
    assert!(means.len() == 3 && (means[0] - 761.0 / 35.0).abs() < 1e-9 && means[1] == 64.0);
    let worst = heights(|style| matches!(style, Style::Theory(_)));
    // n(n + 1)/2, and Franklin's 2n(lg n + 1). LeLann has no case worse than its mean.
    assert_eq!(worst, [36.0, 64.0]);
}

#[test]
fn a_failure_mark_shows_its_share() {
    // With every message lost, every election fails. With few lost, only some do.
    let chart = measured("topology=ring:8&sweep=loss&values=0,2,100&trials=200");
    let shares: Vec<f64> = chart.failures[0].marks.iter().map(|mark| mark.y).collect();
    assert!(matches!(shares[..], [0.05..0.3, 1.0]), "{shares:?}");
    assert!(chart.draw(point(600.0, 400.0), &LIGHT).svg.contains(">100%<"));
    assert_eq!([0.004, 0.126, 0.996, 1.0].map(percentage), ["<1%", "13%", ">99%", "100%"]);
}
