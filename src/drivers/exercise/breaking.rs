//! `break`: the answer is a run in which the election fails.

use super::changes;
use super::options::ALLOW;
use crate::Report;
use crate::engine::verdict::Property;
use crate::engine::{NEVER, Run};
use crate::scenario::choices::{Change, Violate};
use crate::text::{counted, joined};
use crate::{Error, Result, Scenario};

const MAX_NODES: u32 = 256;
/// Every answer is run to this many messages, whatever `limit` it has.
const LIMIT: u64 = 300_000;
/// A run that reaches the limit goes round for ever only if it has lasted this many of its longest
/// delays since the last planned event. One that merely floods the network is over sooner.
const ENDLESS_DELAYS: u64 = 1000;

pub fn allowed(question: &Scenario) -> Vec<Change> {
    let usual = || ALLOW.default.split(',').filter_map(Change::named).collect();
    question.given().exercise.allow.clone().unwrap_or_else(usual)
}

fn needs_safety(question: &Scenario) -> bool {
    // With heartbeats a run never ends, so a leader could always be yet to come.
    question.given().exercise.violate == Some(Violate::Safety)
        || question.setup().spec().until.is_some()
}

pub fn check_askable(question: &Scenario) -> Result<()> {
    if question.setup().nodes() > MAX_NODES {
        return Err(Error::value("exercise", "break", "use 256 nodes or fewer."));
    }
    Ok(())
}

pub fn rules(question: &Scenario) -> Vec<String> {
    let allowed = allowed(question);
    let in_order = Change::ALL.iter().filter(|change| allowed.contains(change));
    let titles = in_order.map(|&change| changes::title(change));
    let may = match joined(titles, "; ") {
        none if none.is_empty() => "You may change only the seed and the coins.".into(),
        some => format!("You may {some}. All else stays as it is."),
    };
    let goal = match needs_safety(question) {
        true => "Safety must fail: for example, the run has two leaders, or the wrong one.",
        false => "The run must have two leaders, the wrong one or none, or break another promise.",
    };
    let trivial =
        "A run that is only stopped early, or in which no node takes part, does not count.";
    vec![may, goal.into(), trivial.into()]
}

/// The scenario keys that an answer may set.
pub fn keys(question: &Scenario) -> Vec<String> {
    let own = question.setup().spec().parameters.iter().map(|own| own.key);
    let mut keys = vec!["seed", "coins", "directions", "until", "limit"];
    for change in allowed(question) {
        match change {
            Change::Labels | Change::Repeats => keys.push("labels"),
            Change::Starters => keys.extend(["starters", "elections"]),
            Change::Delays => keys.extend(["delay", "slow", "schedule"]),
            Change::Fifo => keys.push("fifo"),
            Change::Losses => keys.extend(["faults", "loss", "schedule"]),
            Change::Crashes => keys.push("faults"),
            Change::Duplicates => keys.extend(["duplication", "schedule"]),
            Change::Settings => keys.extend(own.clone()),
        }
    }
    let mut once: Vec<String> = Vec::new();
    for key in keys.into_iter().map(String::from) {
        if !once.contains(&key) {
            once.push(key);
        }
    }
    once
}

/// The run that an answer stands for, if the question allows it.
pub fn read(question: &Scenario, answer: &str) -> Result<Scenario> {
    let base = changes::pinned(question)?;
    let given = changes::read(&base, answer)?;
    changes::check(&base, &given, &allowed(question))?;
    Ok(given)
}

/// The same run as it is marked.
pub fn limited(run: &Scenario) -> Result<Scenario> {
    let run = run.changed(|keys| keys.run.limit = Some(LIMIT))?;
    crate::drivers::estimate::check_run(&run).map(|()| run)
}

/// Whether a finished run fails as the question asks, and the feedback.
pub fn judge(question: &Scenario, run: &dyn Run) -> (bool, String) {
    let report = Report::of(run);
    let setup = run.setup();
    let longest = setup.slow.iter().map(|link| link.1).fold(setup.delay.max, u32::max);
    let is_endless = run.cut_short()
        && run.now() > setup.last_planned_tick() + ENDLESS_DELAYS * u64::from(longest);
    let is_down =
        |node| run.instance().faults.down(node, NEVER - 1) || run.instance().deposed == Some(node);
    let verdict = &report.verdict;
    match () {
        () if report.ok => (false, format!("The election does not fail. {verdict}")),
        () if report.safety == Property::Violated => (true, report.verdict),
        () if report.messages == 0 => {
            (false, "No message is sent, so no election takes place.".into())
        }
        () if (0..setup.nodes()).all(is_down) => (false, "No node is left to be elected.".into()),
        () if needs_safety(question) => (false, format!("Safety does not fail. {verdict}")),
        () if report.liveness == Property::Violated => (true, report.verdict),
        () if is_endless => (
            true,
            format!(
                "The run does not end: it goes on after {}.",
                counted(report.messages, "message")
            ),
        ),
        () => (false, format!("The run is stopped, but nothing has failed yet. {verdict}")),
    }
}

/// Whether this run would be a right answer to the question.
pub fn fails(question: &Scenario, run: &Scenario) -> Result<bool> {
    let mut run = limited(run)?.simulate();
    run.finish();
    Ok(judge(question, &*run).0)
}

/// Whether the question needs no change at all.
pub fn fails_as_it_is(question: &Scenario) -> Result<bool> {
    fails(question, &question.bare())
}
