//! `program`: the answer is an algorithm, and is marked by what it does.

use crate::drivers::judge::{Demands, MAX_NODES};
use crate::drivers::wording::feature_name;
use crate::program::{MAX_BYTES, TEMPLATE};
use crate::scenario::choices::{Elect, Feature, NetworkKind, ProgramTiming, Varied};
use crate::scenario::{has_keys, lists, read_keys, read_source};
use crate::text::{counted, grouped, joined};
use crate::{Error, Result, Scenario};

/// Room for the lines that a question may add to an answer.
const ADDED_BYTES: usize = 500;
/// The terms that are searched, in a question that is made from an algorithm with terms.
const USUAL_TERMS: &str = "2";

/// The question's keys that also hold for the answer. Nothing else is carried over.
pub const KEPT: [&str; 16] = [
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
];

pub fn starting_text(question: &Scenario) -> &str {
    let keys = question.given();
    keys.place.draft.as_deref().or(keys.run.program.as_deref()).unwrap_or(TEMPLATE)
}

/// The keys that ask for a program which does what the scenario's own algorithm does.
pub fn demands_of(scenario: &Scenario) -> Vec<(&'static str, &'static str)> {
    let own = Demands::met_by(scenario.setup());
    let usual = Demands::usual();
    let mut keys = Vec::new();
    if let Some(elect) = own.elect.filter(|_| own.elect != usual.elect) {
        keys.push(("elect", elect.word()));
    }
    if let Some(timing) = own.timing.filter(|_| own.timing != usual.timing) {
        keys.push(("timing", timing.word()));
    }
    if own.has_terms == Some(true) && scenario.given().search.terms.is_none() {
        keys.push(("terms", USUAL_TERMS));
    }
    if own.hides_labels() {
        keys.push(("without", Feature::Label.word()));
    }
    keys
}

pub fn check_askable(question: &Scenario) -> Result<()> {
    let refuse = |cure: &str| Err(Error::value("exercise", "program", cure));
    if question.setup().nodes() > MAX_NODES {
        return refuse("use 256 nodes or fewer.");
    }
    if question.setup().guarantee().leaders > 1 {
        return refuse("a program elects one leader, so remove k.");
    }
    Demands::of(question).map(drop)
}

/// All that the judge will ask of an answer.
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
    add(true, winner(demands.elect, has_terms));
    add(setup.announce, "Every other node must name the leader, with lose(leader=…).");
    add(true, &networks_and_labels(question, &demands));
    add(!setup.everyone_starts(), "Not every node starts by itself.");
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
        has_terms,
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
    let banned = demands.banned.iter().filter(|&&feature| feature != Feature::Label);
    let banned = joined(banned.copied().map(feature_name), " or ");
    add(!banned.is_empty(), &format!("It may not use {banned}."));
    Ok(rules)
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
    if question.setup().labels.repeated().is_some() && !demands.hides_labels() {
        return "It is tried on this network, with these labels in other orders too.".into();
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
        true => "The nodes are anonymous: they all have the same label.",
        false => "The labels are distinct whole numbers, and may be 0, negative or very large.",
    };
    format!("It is tried on {networks}. {labels}")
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
