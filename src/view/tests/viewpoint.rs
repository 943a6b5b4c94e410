//! One node's view shows all that has reached the node, and nothing else.

use super::pictures::watched;
use crate::tests::support::scenario;
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::point;
use crate::view::layout::Camera;

/// The picture and the story.
fn seen(link: &str) -> (String, Vec<String>) {
    let watch = watched(link);
    let shows = |panel: &str| panel == "network";
    let svg = watch.svg(point(520.0, 380.0), Camera::default(), Palette::of(false), shows);
    (
        svg.unwrap(),
        watch.story(0..watch.status().events as u64).into_iter().map(|line| line.text).collect(),
    )
}

#[test]
fn two_rings_look_the_same_until_different_messages_arrive() {
    // Label 9 needs four ticks to reach P5. Until then, the three nodes behind P5 are all that matters.
    let at = |labels: &str, step: u32| seen(&format!("labels={labels}&viewpoint=P5&step={step}"));
    let small = "5,1,2,4,3,0";
    let large = "5,1,7,2,9,4,3,0";
    for step in 0..4 {
        assert_eq!(at(small, step), at(large, step), "tick {step}");
    }
    assert_ne!(at(small, 4), at(large, 4));
}

#[test]
fn the_story_has_only_its_own_events_and_names_no_other_node() {
    let story = seen("labels=3,1,2&viewpoint=P2&step=end").1;
    let endings = ["wakes, and sends 2.", "receives 1, and sends nothing.", "3, and sends 3."];
    assert_eq!(story.len(), endings.len());
    assert!(story.iter().zip(endings).all(|(line, end)| line.ends_with(end)), "{story:?}");
}

#[test]
fn a_message_that_is_only_its_kind_is_named_once() {
    let program = "class A(Node):%0A def on_start(self): self.send(NEXT, ('announcement',))";
    let last_line =
        |keys: &str| seen(&format!("#program={program}&labels=1,2{keys}&step=end")).1.pop();
    assert_eq!(last_line("").unwrap(), "P1 receives announcement from P2.");
    let own = last_line("&viewpoint=P1").unwrap();
    assert_eq!(own, "P1 receives a message (announcement), and sends nothing.");
}

#[test]
fn a_node_cannot_tell_a_cut_link_from_a_slow_one() {
    let at = |trouble: &str| seen(&format!("labels=5,1,4,3,2&viewpoint=P1&{trouble}&step=1"));
    assert_eq!(at("faults=link:0-1"), at("slow=0-1:50"));
}

#[test]
fn every_algorithm_can_be_seen_from_a_node() {
    for algorithm in crate::algorithms::catalogue() {
        let (svg, story) = seen(&format!("algorithm={}&viewpoint=0&step=end", algorithm.spec.id));
        assert!(svg.contains("received") && !svg.contains("NaN"), "{}", algorithm.spec.id);
        assert!(!story.is_empty(), "{}", algorithm.spec.id);
    }
}

#[test]
fn a_node_that_is_not_there_is_reported_and_an_edit_forgets_it() {
    assert!(watched("labels=3,1,2&viewpoint=P9").note.contains("no node has the label 9"));
    let (edited, dropped) = scenario("labels=3,1,2&viewpoint=P3").edited("labels", "4,5").unwrap();
    assert_eq!((edited.get("viewpoint"), dropped), (None, vec!["viewpoint"]));
}
