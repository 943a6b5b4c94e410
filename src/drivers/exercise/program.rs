//! `program`: the answer is an algorithm, and is marked by what it does.

use super::tested;
use crate::drivers::judge::{Demands, MAX_NODES};
use crate::drivers::wording::feature_name;
use crate::engine::Starters;
use crate::program::{MAX_BYTES, TEMPLATE};
use crate::scenario::choices::{Elect, Feature, NetworkKind, PortOrder, ProgramTiming, Varied};
use crate::scenario::{has_keys, lists, read_keys, read_source};
use crate::text::{alternatives, counted, grouped};
use crate::{Error, Result, Scenario};

/// Room for the lines that a question may add to an answer.
const ADDED_BYTES: usize = 500;
/// The terms that are searched, in a question that is made from an algorithm with terms.
const USUAL_TERMS: &str = "2";
const ANONYMOUS_TEMPLATE: &str = include_str!("anonymous.py");
const ON_ELECTION: &str = "
    def on_election(self):
        # The node is told to hold another election.
        pass
";

/// The question's keys that also hold for the answer. Nothing else is carried over.
pub const KEPT: [&str; 20] = [
    "labels",
    "starters",
    "delay",
    "fifo",
    "faults",
    "slow",
    "loss",
    "duplication",
    "announce",
    "seed",
    "until",
    "vary",
    "failures",
    "crashes",
    "restarts",
    "terms",
    "k",
    "elections",
    "ports",
    "without",
];

/// The author's text, or else a template that the question's model can run.
pub fn starting_text(question: &Scenario) -> String {
    let keys = question.given();
    if let Some(own) = keys.own_program().filter(|own| own.trim() != TEMPLATE.trim()) {
        return own.into();
    }
    let is_anonymous = lists(&keys.run.without, Feature::Label);
    let mut text = String::from(if is_anonymous { ANONYMOUS_TEMPLATE } else { TEMPLATE });
    if keys.run.elections.is_some() {
        text += ON_ELECTION;
    }
    text
}

/// The keys that ask for a program which does what the scenario's own algorithm does.
pub fn demands_of(scenario: &Scenario) -> Vec<(&'static str, &'static str)> {
    let own = Demands::met_by(scenario.setup());
    let usual = Demands::usual();
    let mut keys = Vec::new();
    let is_unjudged = scenario.given().run.elect == Some(Elect::Unjudged);
    let elect = if is_unjudged { Some(Elect::Unjudged) } else { own.elect };
    if let Some(elect) = elect.filter(|_| elect != usual.elect) {
        keys.push(("elect", elect.word()));
    }
    if let Some(timing) = own.timing.filter(|_| own.timing != usual.timing) {
        keys.push(("timing", timing.word()));
    }
    if own.has_terms == Some(true) && scenario.given().search.terms.is_none() {
        keys.push(("terms", USUAL_TERMS));
    }
    if own.hides_labels() && scenario.given().run.without.is_none() {
        keys.push(("without", Feature::Label.word()));
    }
    keys
}

pub fn check_askable(question: &Scenario) -> Result<()> {
    let refuse = |cure: &str| Err(Error::value("exercise", "program", cure));
    if question.setup().nodes() > MAX_NODES {
        return refuse("use 256 nodes or fewer.");
    }
    if question.given().run.elect == Some(Elect::Unjudged) && !tested::has_tests(question) {
        let cure = "the tests alone decide, but there are none. Write some, or say who must win.";
        return Err(Error::value("elect", "none", cure));
    }
    Demands::of(question).map(drop)
}

/// All that is asked of an answer.
pub fn rules(question: &Scenario) -> Result<Vec<String>> {
    let demands = Demands::of(question)?;
    let setup = question.setup();
    let search = &question.given().search;
    let has_terms = demands.has_terms == Some(true);
    let mut rules = Vec::new();
    let mut add = |applies: bool, rule: &str| {
        if applies {
            rules.push(rule.to_string());
        }
    };
    let is_judged = demands.elect != Some(Elect::Unjudged);
    let leaders = setup.guarantee().leaders;
    let run = &question.given().run;
    // With `elect=any`, the tests may well say who wins.
    let is_left_to_tests =
        tested::has_tests(question) && demands.elect == Some(Elect::Any) && !has_terms;
    let names_winners = is_judged && !is_left_to_tests;
    add(names_winners && leaders == 1, winner(demands.elect, has_terms));
    add(names_winners && leaders > 1, &winners(demands.elect, leaders));
    add(setup.announce, "Every other node must name the leader, with lose(leader=…).");
    add(is_judged, &networks_and_labels(question, &demands));
    add(demands.hides_labels(), "The nodes are anonymous: they have no self.label.");
    add(
        demands.banned.contains(&Feature::Prev),
        "The ring is one-way: a node may send only to NEXT.",
    );
    add(
        run.ports == Some(PortOrder::Scrambled),
        "Each node's ports are numbered at random, so they tell no direction.",
    );
    add(!setup.everyone_starts(), &starters(question));
    add(
        run.elections.is_some(),
        "A node may be told to hold another election, by a call of on_election().",
    );
    add(lists(&search.vary, Varied::Starters), "Any set of nodes may start.");
    add(!setup.fifo, "Messages on a link may overtake each other.");
    add(!setup.is_faultless(), "It must work with the faults that are shown, and without them.");
    for (count, noun, fault) in [
        (search.failures, "link", "may fail"),
        (search.crashes, "node", "may crash"),
        (search.restarts, "node", "may crash and come back"),
    ] {
        let count = count.unwrap_or(0);
        add(count > 0, &format!("Up to {} {fault}, at any moment.", counted(count.into(), noun)));
    }
    add(
        has_terms && is_judged,
        "The network may split, and the leader may crash. Once a majority can talk, one leader \
         must be elected and keep its term.",
    );
    add(true, timing(demands.timing));
    if let Some(bound) = &demands.bound {
        let links = if bound.counts_links() { " and m links" } else { "" };
        let until = if has_terms { " before it has a leader" } else { "" };
        add(
            true,
            &format!("No run on n nodes{links} may send more than {} messages{until}.", bound.text),
        );
    }
    let banned =
        demands.banned.iter().filter(|feature| ![Feature::Label, Feature::Prev].contains(feature));
    let banned = alternatives(&Vec::from_iter(banned.copied().map(feature_name)));
    add(!banned.is_empty(), &format!("It may not use {banned}."));
    add(tested::has_tests(question), tested::rule(question));
    Ok(rules)
}

fn starters(question: &Scenario) -> String {
    let setup = question.setup();
    match (&setup.starters, setup.random_wakes) {
        (Starters::Random(count), (first, last)) if last > 0 => format!(
            "The starters are {} at random, which wake between tick {first} and tick {last}.",
            counted((*count).into(), "node")
        ),
        _ => "Not every node starts by itself.".into(),
    }
}

fn winners(elect: Option<Elect>, leaders: u32) -> String {
    let who = match elect {
        Some(Elect::Any) => "Exactly self.k nodes must win, no matter which",
        Some(Elect::Min) => "The nodes with the self.k smallest labels must win",
        _ => "The nodes with the self.k largest labels must win",
    };
    format!("{who}. Here self.k is {leaders}.")
}

fn winner(elect: Option<Elect>, has_terms: bool) -> &'static str {
    match (elect, has_terms) {
        (Some(Elect::Any), false) => "Exactly one node must win, no matter which.",
        (Some(Elect::Any), true) => {
            "Any node may win, with win(term=…). No term may have two leaders."
        }
        (Some(Elect::Min), false) => "The node with the smallest label must win.",
        (Some(Elect::Min), true) => {
            "The smallest label that can be reached must win, with win(term=…). No term may have two leaders."
        }
        (_, false) => "The node with the largest label must win.",
        (_, true) => {
            "The largest label that can be reached must win, with win(term=…). No term may have two leaders."
        }
    }
}

fn networks_and_labels(question: &Scenario, demands: &Demands) -> String {
    let network = question.own_network();
    // Tests need not call the judge.
    let tried = if tested::has_tests(question) { "It may be tried" } else { "It is tried" };
    if question.setup().labels.repeated().is_some() && !demands.hides_labels() {
        return format!("{tried} on this network, with these labels in other orders too.");
    }
    let networks = match network.kind() {
        NetworkKind::Graph => "this network",
        NetworkKind::Tree | NetworkKind::Random if network.is_tree() => {
            "trees of many shapes and sizes"
        }
        NetworkKind::Random => "connected networks of many shapes and sizes",
        _ => "networks of this kind and of many sizes",
    };
    let labels = match demands.hides_labels() {
        true => "",
        false => " The labels are distinct whole numbers, and may be 0, negative or very large.",
    };
    format!("{tried} on {networks}.{labels}")
}

fn timing(timing: Option<ProgramTiming>) -> &'static str {
    match timing {
        Some(ProgramTiming::Timely) => {
            "Messages keep to the delay that is shown, so timers can rely on it."
        }
        Some(ProgramTiming::Rounds) => "The nodes run in lock-step rounds of one tick.",
        _ => "Messages may take any time.",
    }
}

/// The source in an answer, which may also be in a code fence, a link or a scenario.
pub fn read(answer: &str) -> Result<String> {
    let fenced = answer.trim().strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    let mut source = fenced.map_or(answer, |parts| parts.1.trim_end_matches('`')).to_string();
    let is_python = source.lines().any(|line| line.trim_start().starts_with("class "));
    if !is_python && has_keys(&source) {
        let program = read_keys(&source)?.into_iter().find(|pair| pair.0 == "program");
        source =
            program.ok_or_else(|| Error::new("answer", "The answer is a link with no program."))?.1;
    }
    let most = MAX_BYTES - ADDED_BYTES;
    if source.len() > most {
        return Err(Error::new(
            "answer",
            format!("An answer has at most {} bytes.", grouped(most as u64)),
        ));
    }
    Ok(read_source(&source))
}

/// The run of an answer. The question decides who wins, the timing and whether there are terms.
pub fn tried(question: &Scenario, source: &str) -> Result<Scenario> {
    Demands::of(question)?.entry(question, source)
}
