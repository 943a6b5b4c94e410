//! Each kind of picture and chart, compared with its saved copy in tests/pictures. After a change
//! that is meant, run `INSTA_UPDATE=always cargo test --lib pictures`, and look at the new files.

use crate::drivers::experiment::Sweep;
use crate::papers::{self, Canvas};
use crate::tests::support::scenario;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::{self, Point, point};
use crate::view::layout::Camera;
use crate::view::pages::measure::Measure;
use crate::view::pages::watch::Watch;
use crate::view::scene::network::Stage;
use crate::view::scene::space_time::Diagram;

const SIZE: Point = point(520.0, 380.0);
const FIGURE_1: &str = "labels=1,7,8,3,5,6,4,2";

fn check(pictures: impl IntoIterator<Item = (&'static str, String)>) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../../tests/pictures");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for (name, svg) in pictures {
        // A binary snapshot is a file of its own, which a browser can show.
        let file = format!("{name}.svg");
        settings.bind(|| insta::assert_binary_snapshot!(file.as_str(), svg.into_bytes()));
    }
}

/// Watch, once its background work is done.
pub fn watched(link: &str) -> Watch {
    let mut watch = Watch::new(&scenario(link));
    while !watch.work(100_000) {}
    watch
}

fn network(link: &str, dark: bool) -> String {
    let watch = watched(link);
    let palette = Palette::of(dark);
    let lane = &watch.lanes[0];
    let playback = lane.playback.as_ref().unwrap();
    let mut stage = Stage::new(playback, SIZE, Camera::default(), palette);
    let back = stage.backdrop(playback).to_elements();
    let front = stage.foreground(playback, &lane.flights, watch.status().clock, None);
    picture::svg(SIZE, palette.paper, &(back + &front.to_elements()))
}

#[test]
fn networks() {
    let links = [
        ("ring", "labels=1,7,8,3,5,6,4,2&k=2&step=2"),
        ("ring-large", "topology=ring:90&step=12"),
        ("ring-two-way", "algorithm=franklin&topology=ring:5&faults=link:0-1@1&step=1"),
        ("hypercube", "algorithm=refai-hypercube&topology=hypercube:3&starters=0&step=1"),
        ("torus-2d", "algorithm=refai-torus-2d&topology=torus:3x3&starters=0&step=2"),
        ("torus-3d", "algorithm=refai-torus-3d&topology=torus:3x3x3&starters=0&step=2"),
        ("complete", "algorithm=bully&topology=complete:4&faults=crash:3&starters=0&step=1"),
        ("graph", "algorithm=echo-extinction&topology=random:6x8&starters=0,3&step=2"),
        ("fragments", "algorithm=ghs&topology=grid:3x2&step=9"),
        ("pruning", "algorithm=yo-yo&topology=random:8x11&step=6"),
    ];
    check(links.map(|(name, link)| (name, network(link, false))));
    check([("ring-dark", network("labels=3,1,2&announce=true&step=end", true))]);
}

#[test]
fn watch_s_charts_and_diagram() {
    let palette = Palette::of(false);
    let chart = |link: &str| watched(link).chart(false).draw(SIZE, palette).svg;
    let watch = watched("labels=3,1,4,2&delay=uniform:1-3&step=4");
    let playback = watch.lanes[0].playback.as_ref().unwrap();
    let diagram = Diagram::around(playback, 4.5).draw(playback, 4.5, SIZE, palette);
    check([
        ("chart-run", chart(&format!("{FIGURE_1}&step=end"))),
        ("chart-race", chart(&format!("{FIGURE_1}&compare=franklin&step=5"))),
        (
            "chart-terms",
            chart("algorithm=raft&topology=complete:4&faults=crash:0@400&until=900&step=end"),
        ),
        ("chart-phases", chart("algorithm=refai-hypercube&topology=hypercube:3&step=end")),
        ("space-time", picture::svg(SIZE, palette.paper, &diagram.to_elements())),
    ]);
}

#[test]
fn measure_s_charts() {
    let figure = |link: &str| {
        let scenario = &scenario(&format!("view=measure&{link}"));
        let sweep = &Sweep::new(scenario).unwrap();
        let mut experiment = sweep.experiment().unwrap();
        experiment.finish().unwrap();
        Measure { sweep, experiment: &experiment, scenario, palette: Palette::of(false) }.svg()
    };
    let links = [
        ("measure-messages", "sizes=4,8,16&trials=20"),
        ("measure-time", "sizes=4,16&trials=20&compare=franklin&chart=time&axes=log"),
        ("measure-distribution", "sizes=6&trials=all&chart=distribution"),
        ("measure-tail", "sizes=6&trials=all&chart=tail"),
        ("measure-ranks", "sizes=6&trials=all&chart=ranks"),
        ("measure-cases", "sizes=4,8,16&trials=20&algorithm=franklin&cases=true"),
    ];
    check(links.map(|(name, link)| (name, figure(link))));
}

#[test]
fn the_papers_figures() {
    let figure = |id, size| {
        let claim = papers::find(id).unwrap();
        let mut experiment = claim.experiment(size).unwrap();
        experiment.finish().unwrap();
        let canvas = Canvas { width: SIZE.x, palette: Palette::of(false) };
        claim.judge(&experiment, &canvas).unwrap()
    };
    let lemma = figure("lemma-3", 0);
    let table = figure("table-1", 4);
    let case = lemma.figure.unwrap();
    check(
        [
            ("paper-lemma-3", lemma.plot),
            ("paper-failing-case", case),
            ("paper-table-1", table.plot),
        ]
        .map(|(name, figure)| (name, figure.svg)),
    );
}
