//! `program`: the answer is an algorithm, and is marked by what it does.

use super::kind::WITHOUT;
use crate::drivers::check::{Bound, Checker, Demands};
use crate::engine::{Fact, Setup, Spec, Timing, Tosses, Winner};
use crate::program::{Decided, MAX_BYTES, TEMPLATE, redeclared};
use crate::scenario::{has_keys, read_keys, read_source};
use crate::text::{counted, grouped, listed};
use crate::{Error, Result, Scenario};

const MAX_NODES: u32 = 256;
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

/// A key of the question or, without it, what the built-in algorithm that it names would need. A
/// demand never comes from a program, which a student can edit.
fn demand<'a>(question: &'a Scenario, key: &str) -> Option<&'a str> {
    let is_built_in = !question.setup().spec().is_program();
    let implied = demands_of(question).into_iter().find(|pair| is_built_in && pair.0 == key);
    question.get(key).or(implied.map(|pair| pair.1))
}

/// `max`, `min` or `any`.
pub fn elects(question: &Scenario) -> &str {
    demand(question, "elect").unwrap_or("max")
}

pub fn timing(question: &Scenario) -> &str {
    demand(question, "timing").unwrap_or("asynchronous")
}

fn has_terms(question: &Scenario) -> bool {
    demand(question, "terms").is_some()
}

/// Whether the node with the best label always wins, and not one that only carries that label.
pub fn elects_the_best(setup: &Setup) -> bool {
    let winner = setup.guarantee().winner;
    winner == Winner::Best || winner == Winner::BestStarter && setup.everyone_starts()
}

pub fn starting_text(question: &Scenario) -> &str {
    question.get("draft").or(question.get("program")).unwrap_or(TEMPLATE)
}

pub fn demands(question: &Scenario) -> Result<Demands> {
    let bound = question.get("bound").map(Bound::read).transpose()?;
    Ok(Demands { bound, terms: has_terms(question) })
}

/// The keys that ask for a program which does what the scenario's own algorithm does.
pub fn demands_of(scenario: &Scenario) -> Vec<(&'static str, &'static str)> {
    let (setup, spec) = (scenario.setup(), scenario.setup().spec());
    let elect = if elects_the_best(setup) { setup.elect_min.then_some("min") } else { Some("any") };
    let timing = match spec.timing {
        Timing::NoTimers | Timing::Asynchronous => None,
        Timing::Timely => Some("timely"),
        // Only in rounds does a program's short time-out expire before a long one.
        Timing::BoundedDelays | Timing::Rounds => Some("rounds"),
    };
    let terms = (spec.has_terms && scenario.get("terms").is_none()).then_some("2");
    let keys = [("elect", elect), ("timing", timing), ("terms", terms)];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

pub fn check_askable(question: &Scenario) -> Result<()> {
    let refuse = |cure: &str| Err(Error::value("exercise", "program", cure));
    if question.setup().nodes() > MAX_NODES {
        return refuse("use 256 nodes or fewer.");
    }
    if question.setup().guarantee().leaders > 1 {
        return refuse("a program elects one leader, so remove k.");
    }
    demands(question).map(drop)
}

pub fn rules(question: &Scenario) -> Vec<String> {
    let (setup, network) = (question.setup(), question.network());
    let mut rules = vec![match elects(question) {
        "any" => "Exactly one node must win, no matter which.".to_string(),
        "min" => "The node with the smallest label must win.".into(),
        _ => "The node with the largest label must win.".into(),
    }];
    let mut add = |applies: bool, rule: String| rules.extend(applies.then_some(rule));
    add(setup.announce, "Every other node must name the leader, with lose(leader=…).".into());
    let sizes = if network.starts_with("graph") {
        "this network"
    } else {
        "networks of this kind and of many sizes"
    };
    let delays = if timing(question) == "asynchronous" { " and delays" } else { "" };
    add(true, format!("It is tried on {sizes}, with many labels{delays}, and then by Break."));
    add(true, "The labels are distinct, and may be any whole numbers from 1 to 1,000,000.".into());
    add(!setup.everyone_starts(), "Not every node starts by itself.".into());
    add(question.list("vary").any(|it| it == "starters"), "Any set of nodes may start.".into());
    add(!setup.fifo, "Messages on a link may overtake each other.".into());
    add(
        !setup.is_faultless(),
        "It must work with the faults that are shown, and without them.".into(),
    );
    for (key, noun, fault) in [
        ("failures", "link", "may fail"),
        ("crashes", "node", "may crash"),
        ("restarts", "node", "may crash and come back"),
    ] {
        let count = question.number(key).unwrap_or(0);
        add(count > 0, format!("Up to {} {fault}, at any moment.", counted(count, noun)));
    }
    add(timing(question) == "timely", "A timer expires only when no message is in flight.".into());
    add(timing(question) == "rounds", "The nodes run in lock-step rounds of one tick.".into());
    add(has_terms(question), "Leaders may have terms, but no term may have two.".into());
    if let Some(bound) = question.get("bound") {
        let links = if bound.contains('m') { " and m links" } else { "" };
        add(true, format!("No run on n nodes{links} may send more than {bound} messages."));
    }
    let banned =
        WITHOUT.choices.iter().filter(|it| question.list("without").any(|own| own == it.value));
    let banned = listed(banned.map(|it| it.title.into())).replace(" and ", " or ");
    add(banned != "none", format!("It may not use {banned}."));
    rules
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
    // Room for the lines that the question may add.
    let most = MAX_BYTES - 500;
    if source.len() > most {
        return Err(Error::new(
            "answer",
            format!("An answer has at most {} bytes.", grouped(most as u64)),
        ));
    }
    Ok(read_source(&source))
}

/// The question's network and conditions, with this `program` or `algorithm`.
pub fn under(question: &Scenario, code: &[(&'static str, &str)]) -> Result<Scenario> {
    let network = question.network();
    let kept =
        question.keys().filter(|pair| KEPT.contains(&pair.0)).chain([("topology", &network[..])]);
    let pairs = kept.chain(code.iter().copied()).map(|(key, value)| (key.into(), value.into()));
    Scenario::from_pairs(pairs.collect())
}

/// The run of an answer. The question decides `elects` and `timing`, whatever the answer declares.
pub fn tried(question: &Scenario, source: &str) -> Result<Scenario> {
    let elects = crate::scenario::choices::Elect::named(elects(question)).map(|it| it.word());
    let timing =
        crate::scenario::choices::ProgramTiming::named(timing(question)).map(|it| it.word());
    under(
        question,
        &[("program", &redeclared(source, Decided { elects, timing, has_terms: None })?)],
    )
}

/// What an algorithm uses, although the question forbids it.
pub fn forbidden(question: &Scenario, spec: &Spec) -> Option<&'static str> {
    let uses = |what: &str| match what {
        "n" => {
            [Fact::Size, Fact::Coordinates, Fact::AllLabels].iter().any(|&fact| spec.tells(fact))
        }
        "neighbours" => spec.tells(Fact::Neighbours) || spec.tells(Fact::AllLabels),
        "random" => spec.tosses != Tosses::None,
        _ => spec.has_timers() && spec.timing != Timing::Rounds,
    };
    let banned = |value| question.list("without").any(|own| own == value);
    let used = WITHOUT.choices.iter().find(|it| banned(it.value) && uses(it.value));
    // With terms, Break would let the leaders of different terms overlap.
    let terms = spec.has_terms && !has_terms(question);
    used.map(|it| it.title).or(terms.then_some("terms (the field self.term)"))
}

pub fn checker(question: &Scenario, tried: &Scenario) -> Result<Checker> {
    Checker::demanding(tried, Some(demands(question)?))
}
