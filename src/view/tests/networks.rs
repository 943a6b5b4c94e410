//! Where networks are drawn, and what a pointer finds there.

use super::pictures::watched;
use crate::algorithms::catalogue;
use crate::tests::support::scenario;
use crate::view::draw::palette::LIGHT;
use crate::view::draw::picture::text_width;
use crate::view::draw::picture::{Mark, Point, point};
use crate::view::layout::{Camera, Layout, Plan, Track};
use crate::view::pages::watch::Watch;
use crate::view::scene::inspect::Target;
use crate::view::scene::network::Stage;

const PHONE: Point = point(356.0, 380.0);

/// The stage once it has been drawn, and the text in its foreground.
fn staged(watch: &Watch, size: Point) -> (Stage, Vec<(String, Point)>) {
    let lane = &watch.lanes[0];
    let clock = watch.status().clock;
    let playback = lane.playback.as_ref().unwrap();
    let mut stage = Stage::new(playback, size, Camera::default(), &LIGHT);
    let marks = stage.foreground(playback, &lane.flights, clock, None).marks;
    let text = |mark| if let Mark::Text { text, at, .. } = mark { Some((text, at)) } else { None };
    (stage, marks.into_iter().filter_map(text).collect())
}

#[test]
fn every_algorithm_s_nodes_and_text_stay_in_the_picture() {
    let defaults = catalogue().iter().map(|it| format!("algorithm={}&step=2", it.spec.id));
    let others = ["algorithm=refai-hypercube&topology=hypercube:4", "algorithm=raft&step=end"];
    for id in defaults.chain(others.map(String::from)) {
        let watch = watched(&id);
        for size in [PHONE, point(395.0, 290.0), point(730.0, 430.0)] {
            let (stage, texts) = staged(&watch, size);
            let inside = |at: Point, margin: f64| {
                (margin..=size.x - margin).contains(&at.x)
                    && (margin..=size.y - margin).contains(&at.y)
            };
            let layout = &stage.layout;
            assert!(layout.points.iter().all(|&at| inside(at, layout.radius)), "{id} in {size:?}");
            // No type is smaller than this.
            let is_cut = |(text, at): &&(String, Point)| {
                !inside(*at, 5.0) || at.x < text_width(text, 9.5) / 2.0 && !text.contains(' ')
            };
            assert_eq!(texts.iter().find(is_cut), None, "{id} in {size:?}");
        }
    }
}

#[test]
fn a_link_that_wraps_round_a_torus_is_about_as_long_as_the_others() {
    for (algorithm, sides) in [("2d", "3x3"), ("2d", "8x5"), ("3d", "4x3x5")] {
        let scenario =
            scenario(&format!("algorithm=refai-torus-{algorithm}&topology=torus:{sides}"));
        let layout = Layout::new(&scenario, PHONE, Camera::default());
        let longest = |wrapping: bool| {
            let links = scenario.setup().topology.edges();
            let links = links.filter(|&(a, b)| layout.wraps(a, b) == wrapping);
            links.map(|(a, b)| layout.track(a, b, true).length()).fold(0.0, f64::max)
        };
        // In a 3D view the ends are shorter, so that they cross fewer links.
        let least = if algorithm == "3d" { 0.25 } else { 0.5 };
        assert!((least..1.2).contains(&(longest(true) / longest(false))), "{sides}");
    }
}

#[test]
fn a_torus_fills_a_phone_s_width_and_both_ends_of_a_link_can_be_tapped() {
    let watch = watched("algorithm=refai-torus-2d&topology=torus:4x4");
    let (stage, _) = staged(&watch, PHONE);
    let ends = stage.layout.track(0, 3, true).middles();
    assert!(ends[1].x - ends[0].x > 0.85 * PHONE.x, "{ends:?}");
    for end in ends {
        let hit = stage.hit(&watch.lanes[0].scenario.setup().topology, end, 12.0);
        assert_eq!(hit, Some(Target::Link(0, 3)));
    }
}

#[test]
fn a_tap_on_a_busy_link_finds_the_link_and_a_tap_on_a_message_the_message() {
    let watch = watched("algorithm=floodmax&topology=grid:4x4&labels=ascending&step=0");
    let (stage, texts) = staged(&watch, PHONE);
    let topology = &watch.lanes[0].scenario.setup().topology;
    for (a, b) in topology.edges() {
        let middle = stage.layout.track(a, b, true).at(0.5);
        assert_eq!(stage.hit(topology, middle, 12.0), Some(Target::Link(a, b)));
    }
    let is_message = |text: &&(String, Point)| {
        matches!(stage.hit(topology, text.1, 12.0), Some(Target::Message(_)))
    };
    // Each of the 24 links has a message each way.
    assert_eq!(texts.iter().filter(is_message).count(), 48);
}

#[test]
fn a_ring_in_a_complete_graph_is_drawn_as_a_ring() {
    let ring = scenario("algorithm=ring-list&topology=complete:6");
    let layout = Layout::new(&ring, PHONE, Camera::default());
    assert!(matches!(layout.plan, Plan::Ring { .. }));
    assert_eq!(ring.setup().topology.edges().filter(|&(a, b)| layout.draws(a, b)).count(), 6);
    assert!(matches!(layout.track(5, 0, true), Track::Arc { sweep: 0.0.., .. }));
    assert!(matches!(layout.track(0, 5, true), Track::Arc { sweep: ..0.0, .. }));
    // A message that skips a node goes straight across.
    assert!(matches!(layout.track(1, 3, true), Track::Straight(..)));
}

#[test]
fn a_place_is_shown_only_where_it_means_something() {
    let shows = |link: &str, wanted: &str| {
        staged(&watched(link), point(700.0, 500.0)).1.iter().any(|text| text.0.contains(wanted))
    };
    assert!(!shows("labels=5,7,9", "#") && !shows("algorithm=raft", "#"));
    assert!(shows("labels=5,7,5", "#2") && shows("algorithm=itai-rodeh", "#2"));
    assert!(shows("algorithm=hyperelect&topology=hypercube:3", "011"));
    assert!(shows("algorithm=refai-torus-2d&topology=torus:4x3", "3,2"));
}

#[test]
fn any_page_of_events_is_what_stepping_through_them_tells() {
    // 20,100 messages: more than a cursor remembers, and past a checkpoint.
    let link = "topology=ring:200&labels=descending&delay=uniform:1-3";
    let watch = watched(&format!("{link}&step=end"));
    let mut stepper = watched(link);
    let total = watch.status().events as u64;
    assert_eq!(total, 200 + 20_100);
    for first in [0, 150, 16_350, 16_500, total - 30] {
        stepper.seek(crate::scenario::Position { ticks: 0, events: first + 30 });
        let told = stepper.status().story;
        assert_eq!(watch.story(first..first + 30), told[told.len() - 30..], "from {first}");
    }
    assert_eq!(watch.story(total - 1..total + 99).len(), 1);
}
