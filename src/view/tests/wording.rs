//! What the first screen says, and what it calls a node.

use super::pictures::watched;
use crate::algorithms::catalogue;
use crate::tests::support::scenario;
use crate::view::draw::{palette::Palette, picture::point};
use crate::view::layout::Camera;
use crate::view::pages::{comparison, conventions, form::form, introduction};
use crate::view::prose::plain;
use crate::{Scenario, digest, run};

const RING: &str = "labels=1,7,8,3,5,6,4,2";

fn rules(link: &str) -> Vec<String> {
    form(&scenario(link)).algorithm.rules.into_iter().map(|rule| rule.0).collect()
}

fn field(scenario: &Scenario, key: &str) -> String {
    form(scenario).fields.into_iter().find(|field| field.key == key).unwrap().value
}

#[test]
fn a_rule_is_listed_only_where_it_can_fire() {
    assert_eq!(rules(RING), ["Send", "Forward", "Discard", "Win"]);
    for (id, rule, keys) in [
        ("chang-roberts", "Count", "k=2"),
        ("chang-roberts", "Relay", "sleepers=relay&starters=0"),
        ("bully", "Recover", "faults=crash:1@2-9"),
        ("bully", "Retry", "faults=crash:1@2"),
        ("raft", "Pre-Vote", "prevote=true"),
        ("omega", "Suspect", "timeout=3"),
        ("ring-list", "Skip", "faults=crash:1"),
        ("refai-torus-2d", "Detour", "schedule=3@lost"),
        ("refai-torus-2d", "Give up", "faults=random:2"),
    ] {
        assert!(!rules(&format!("algorithm={id}")).contains(&rule.into()), "{id}: {rule}");
        assert!(rules(&format!("algorithm={id}&{keys}")).contains(&rule.into()), "{id}: {rule}");
    }
}

#[test]
fn k_appears_only_above_one() {
    let mentions_k = |link: &str| {
        let algorithm = form(&scenario(link)).algorithm;
        let text = format!("{:?}", (algorithm.rules, algorithm.summary, algorithm.citation));
        text.split(|c: char| !c.is_alphabetic()).any(|word| word == "k")
    };
    for spec in catalogue().iter().map(|algorithm| algorithm.spec) {
        assert!(!mentions_k(&format!("algorithm={}", spec.id)), "{}", spec.id);
        let takes_k = spec.parameters.iter().any(|parameter| parameter.key == "k");
        assert!(!takes_k || mentions_k(&format!("algorithm={}&k=2", spec.id)), "{}", spec.id);
    }
}

#[test]
fn the_introduction_is_true_of_its_scenario() {
    for (link, words) in [
        (RING, "These 8 nodes must elect one leader"),
        ("k=3", "elect 3 leaders"),
        ("algorithm=itai-rodeh", "no labels"),
        ("algorithm=refai-hypercube", "has failed"),
        ("topology=ring:1", "alone"),
    ] {
        assert!(plain(&introduction::problem(scenario(link).setup())).contains(words), "{link}");
    }
    assert!(!introduction::problem(scenario("algorithm=bully").setup()).contains("only its own"));
    assert!(form(&scenario("elect=min")).algorithm.summary.contains("meets a smaller one"));
}

#[test]
fn a_place_is_named_only_where_a_label_will_not_do() {
    for (link, words) in [
        (RING, "P8 is elected"),
        ("labels=2,1,2,3", "P3 and P2 (place 2)"),
        ("algorithm=itai-rodeh&topology=ring:1", "Node 0 is elected"),
        ("labels=4,9,6&faults=link:0-1", "link P4–P9 fails"),
    ] {
        let verdict = run(&scenario(link)).verdict;
        assert!(verdict.contains(words), "{verdict}");
    }
    let line = |view| conventions::of_view(&scenario(&format!("{RING}&starters=2&view={view}")));
    assert!(line("watch").contains("P8 starts"));
    assert!(line("measure").contains("the node in place 2 starts"));
}

#[test]
fn a_field_shows_labels_and_typing_them_back_gives_the_same_run() {
    let given = scenario(
        "algorithm=bully&labels=30,-5,0,2&starters=0,3@2&slow=1-2:3&elections=2@30\
         &faults=link:0-1@3-20,oneway:1-2@9,partition:0.3@40-41,crash:1@2,random:1",
    );
    for (key, shown) in [
        ("starters", "P30,P2@2"),
        ("slow", "P-5-P0:3"),
        ("elections", "P0@30"),
        ("faults", "link:P30-P-5@3-20,oneway:P-5-P0@9,partition:P30.P2@40-41,crash:P-5@2,random:1"),
    ] {
        assert_eq!(field(&given, key), shown);
        assert_eq!(digest(&given.edited(key, shown).unwrap().0), digest(&given), "{key}");
    }
    assert_eq!(field(&scenario("labels=2,1,2&starters=0,1"), "starters"), "0,P1");
    assert_eq!(field(&scenario("algorithm=itai-rodeh&starters=1"), "starters"), "1");
    assert_eq!(field(&scenario("view=measure&starters=1"), "starters"), "1");
}

#[test]
fn a_number_typed_in_a_field_is_the_label_on_show() {
    let typed = |key, text| scenario(RING).edited(key, text).map(|edited| edited.0);
    assert_eq!(field(&typed("starters", "8, 3 @ 5").unwrap(), "starters"), "P3@5,P8");
    assert_eq!(field(&typed("faults", "Link: 7-8").unwrap(), "faults"), "link:P7-P8");
    assert_eq!(field(&typed("starters", "random:3").unwrap(), "starters"), "random:3");
    let placed = typed("faults", "link:0-1").unwrap();
    assert_eq!(
        placed.understood(),
        Some("Read those numbers as places, counted from 0: link:P1-P7.")
    );
    // Places 3 and 4 are neighbours, but the user can see a 3 and a 4, and means those.
    let refusal = typed("faults", "link:3-4").unwrap_err().message;
    assert!(refusal.contains("P3 is linked to P5 and P8"), "{refusal}");
    assert_eq!(scenario(&format!("{RING}&starters=3")).get("starters"), Some("3"));
}

#[test]
fn a_sweep_keeps_a_named_label_s_rank() {
    let listed = scenario("algorithm=bully&labels=3,80,5&faults=crash:P80");
    let sweep = crate::drivers::experiment::Sweep::new(&listed).unwrap();
    assert_eq!(sweep.bases[0].get("faults"), Some("crash:P3"));
}

#[test]
fn a_race_says_why_the_quadratic_algorithm_is_cheapest_and_offers_the_opposite() {
    for link in ["compare=franklin", "algorithm=franklin&compare=chang-roberts"] {
        let race = scenario(&format!("{RING}&{link}"));
        let remark = comparison::remark(&race).unwrap();
        // 8 · 9 / 2 = 36 and 8 H₈ = 21.74.
        for words in ["Chang-Roberts cheaper than Franklin", "n(n + 1)/2", "only 36", "nHₙ = 21.74"]
        {
            assert!(remark.text.contains(words), "{}", remark.text);
        }
        let (words, changes) = remark.offer.unwrap();
        // 64 · 65 / 2, and 4n.
        assert_eq!(words, "Try 64 nodes in descending order: 2,080 against 256");
        let changes: Vec<_> = changes.iter().map(|(key, value)| (&key[..], &value[..])).collect();
        assert!(comparison::remark(&race.with(&changes).unwrap()).is_none());
    }
    let text = |link| comparison::remark(&scenario(link)).map(|remark| remark.text);
    assert!(!text("topology=ring:200&compare=franklin").unwrap().contains("this small"));
    assert!(text("view=measure&compare=franklin").unwrap().contains("means over random orders"));
    for link in ["algorithm=peterson&compare=franklin", "compare=franklin&faults=crash:1", RING] {
        assert_eq!(text(link), None, "{link}");
    }
}

#[test]
fn a_program_s_legend_has_the_other_kind_only_if_it_is_sent() {
    let has_other = |second: &str| {
        let source = format!(
            "class A(Node):\n  def on_start(self):\n    self.send(NEXT, ('bid', 1))\n    \
             self.send(NEXT, {second})\n  def on_message(self, port, message):\n    pass\n"
        );
        let watch = watched(&Scenario::from_program(&source, "").unwrap().to_link().unwrap());
        let shows = |panel: &str| panel == "network";
        let svg = watch.svg(point(520.0, 380.0), Camera::default(), Palette::of(false), shows);
        svg.unwrap().contains("other</text>")
    };
    assert!(has_other("7") && !has_other("('bid', 2)"));
}

#[test]
fn a_control_character_in_a_message_leaves_a_saved_picture_well_formed() {
    let source = "class A(Node):\n  def on_start(self):\n    self.seen = '\\x02'\n    \
                  self.send(NEXT, '\\x01\\uffff')\n    self.send(NEXT, ('\\x1b', 1))\n  \
                  def on_message(self, port, message):\n    pass\n";
    let program = Scenario::from_program(source, "topology=ring:3&step=0").unwrap();
    let watch = watched(&program.to_link().unwrap());
    let svg = watch.svg(point(520.0, 380.0), Camera::default(), Palette::of(false), |_| true);
    let svg = svg.unwrap();
    assert!(svg.contains(char::REPLACEMENT_CHARACTER));
    // The production `Char` of XML 1.0.
    let is_allowed = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    assert!(svg.chars().all(is_allowed));
}

#[test]
fn a_story_does_not_repeat_its_subject() {
    let story = watched("algorithm=bully&labels=1,2,3&starters=0&step=end").status().story;
    let line = "P2 answers P1 with OK, then holds an election.";
    assert!(story.iter().any(|told| told.text == line), "{story:?}");
}

#[test]
fn a_winner_may_be_given_as_the_verdict_names_it() {
    for (keys, answer) in
        [("", "P8"), ("", "p8 wins."), ("&k=2", "P7 and P8"), ("&elect=min", "P-1")]
    {
        let asked = scenario(&format!("labels=-1,7,8&exercise=winner{keys}"));
        assert!(crate::drivers::exercise::mark(&asked, answer).unwrap().correct, "{answer}");
    }
}

#[test]
fn a_run_with_heartbeats_does_not_call_its_whole_length_the_election() {
    let verdict = crate::run(&scenario("algorithm=omega&labels=2,4,1,3")).verdict;
    assert!(verdict.starts_with("P4 leads when the run stops"), "{verdict}");
}
