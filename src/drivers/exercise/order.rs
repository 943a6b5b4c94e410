//! `worst` and `best`: the answer is an order of the labels.

use super::kind::Kind;
use super::{Marked, changes, typed};
use crate::drivers::labellings::permute;
use crate::drivers::wording::try_run;
use crate::engine::{Halt, Labels, NEVER, Quantity, Rigour, Tosses};
use crate::scenario::choices::Change;
use crate::scenario::{has_keys, read_keys};
use crate::text::{counted, grouped, listed};
use crate::theory::curves;
use crate::{Error, Result, Scenario};

/// Where no formula gives the best or worst case, every arrangement is tried.
const MAX_SEARCHED_NODES: u32 = 8;
/// Keeps the search of 8! runs to seconds.
const MAX_SEARCHED_MESSAGES: u64 = 2000;
/// Every order of six labels. It keeps asking a question quick.
const MAX_TRIED_FOR_A_SUCCESS: usize = 720;
const MAX_ARRANGED_NODES: u32 = 64;

pub fn check_askable(scenario: &Scenario, kind: Kind) -> Result<()> {
    let setup = scenario.setup();
    let refuse = |cure: &str| Err(Error::value("exercise", kind.id(), cure));
    if setup.spec().anonymous || setup.labels.repeated().is_some() {
        return refuse("arranging needs distinct labels that the algorithm uses.");
    }
    if setup.nodes() > MAX_ARRANGED_NODES {
        return refuse("use 64 nodes or fewer, so that they can be arranged by hand.");
    }
    let scenario = &rearrangeable(scenario)?;
    if by_formula(scenario, kind).is_some() {
        return Ok(());
    }
    if !can_search(scenario) {
        return refuse("no formula gives this case, so use a short run on 8 nodes or fewer.");
    }
    if every_arrangement(scenario).take(MAX_TRIED_FOR_A_SUCCESS).all(|count| count.is_none()) {
        return refuse(
            "the election failed with every order that was tried. Change the starters, the faults or the limit.",
        );
    }
    Ok(())
}

pub fn caveat(scenario: &Scenario, kind: Kind) -> Option<&'static str> {
    let given = &scenario.given().run;
    if given.schedule.is_some() || given.coins.is_some() {
        return Some("The schedule and the coins belong to one order, so marking ignores them.");
    }
    let solved = Some(by_formula(scenario, kind)?) == cost(scenario);
    solved.then_some("These labels are already a solution: shuffle them first.")
}

/// The messages of the scenario's own order, or `None` if its election fails.
pub fn cost(scenario: &Scenario) -> Option<u64> {
    let mut run = scenario.simulate();
    let finished = run.advance(NEVER, 50 * MAX_SEARCHED_MESSAGES) == Halt::Finished;
    (finished && run.verdict().ok()).then(|| run.messages())
}

/// The order in an answer: the question's own labels, as a list or in a link.
pub fn read(scenario: &Scenario, kind: Kind, answer: &str) -> Result<Vec<i64>> {
    let unclear = |cure: String| typed::unclear(answer, &cure);
    let given = if has_keys(answer) {
        if read_keys(answer)?.iter().all(|pair| pair.0 != "labels") {
            return Err(unclear("this link has no labels, so it may have been cut short".into()));
        }
        let base = changes::pinned(&rearrangeable(scenario)?)?;
        let given = rearrangeable(&changes::read(&base, answer)?)?;
        changes::check(&base, &given, &[Change::Labels])?;
        given.values()
    } else {
        typed::numbers(kind, answer, false).map_err(unclear)?
    };
    let mut own = scenario.values();
    let mut sorted = given.clone();
    own.sort_unstable();
    sorted.sort_unstable();
    if own != sorted {
        let lacking = |all: &[i64], within: &[i64]| -> Vec<String> {
            let lacking = all.iter().filter(|label| within.binary_search(label).is_err());
            lacking.map(i64::to_string).collect()
        };
        let missing = lacking(&own, &sorted);
        let foreign = lacking(&sorted, &own);
        return Err(unclear(match (missing.is_empty(), foreign.is_empty()) {
            (true, true) => "use each label only once".into(),
            (_, true) => format!("use each label once; this leaves out {}", listed(missing)),
            _ => format!("use each label once; the question does not have {}", listed(foreign)),
        }));
    }
    Ok(given)
}

pub fn tried(scenario: &Scenario, order: &[i64]) -> Result<Scenario> {
    rearrangeable(&scenario.bare())?
        .changed(|keys| keys.run.labels = Some(Labels::listed(order.into())))
}

/// The scenario that an arrangement is tried in. A schedule and fixed coins number the messages
/// and tosses of one run, so they mean nothing once the labels have moved.
pub fn rearrangeable(scenario: &Scenario) -> Result<Scenario> {
    scenario.changed(|keys| {
        keys.run.topology = Some(scenario.own_network().clone());
        keys.run.schedule = None;
        keys.run.coins = None;
    })
}

/// The best or worst count by formula, if the labels alone decide it and that election succeeds.
fn by_formula(scenario: &Scenario, kind: Kind) -> Option<u64> {
    let setup = scenario.setup();
    let applies = setup.spec().tosses == Tosses::None
        && setup.everyone_starts()
        && setup.broken_assumptions(&scenario.instance(), false).is_empty();
    let of = if kind == Kind::Worst { Quantity::Most } else { Quantity::Fewest };
    let extreme = curves::value(setup, Rigour::Exact, of).filter(|_| applies)? as u64;
    (extreme <= setup.limit).then_some(extreme)
}

fn can_search(scenario: &Scenario) -> bool {
    let setup = scenario.setup();
    setup.nodes() <= MAX_SEARCHED_NODES
        && scenario.simulate().advance(NEVER, MAX_SEARCHED_MESSAGES) == Halt::Finished
}

/// The messages that each arrangement takes, or `None` where its election fails. The first is the
/// scenario's own, and neighbours in this order are unlike each other.
fn every_arrangement(scenario: &Scenario) -> impl Iterator<Item = Option<u64>> {
    /// Shares no factor with 8!, so its multiples visit every arrangement.
    const STRIDE: u32 = 24_919;
    let mut run = scenario.simulate();
    let start = scenario.instance().labels;
    let count = (1..=scenario.setup().nodes()).product();
    (0..count).map(move |step: u32| {
        run.restart(&mut |setup, instance| {
            instance.labels.clone_from(&start);
            permute(&mut instance.labels, (count - 1 + step * STRIDE) % count);
            instance.settle(setup);
        });
        let finished = run.advance(NEVER, 10 * MAX_SEARCHED_MESSAGES) == Halt::Finished;
        (finished && run.verdict().ok()).then(|| run.messages())
    })
}

/// The best or worst count among the elections that succeed.
pub fn target(scenario: &Scenario, kind: Kind) -> Option<u64> {
    by_formula(scenario, kind).or_else(|| {
        let counts = every_arrangement(scenario).flatten();
        if kind == Kind::Worst { counts.max() } else { counts.min() }
    })
}

/// Marks the run that an order of the labels stands for.
pub fn mark(question: &Scenario, kind: Kind, run: &Scenario) -> Result<Marked> {
    let report = try_run(run)?;
    let messages = report.messages;
    if !report.ok {
        let reason = format!("With this order the election fails. {}", report.verdict);
        return Ok(Marked { is_right: false, reason, messages });
    }
    let target = target(&rearrangeable(question)?, kind).unwrap_or(messages);
    let is_right = if kind == Kind::Worst { messages >= target } else { messages <= target };
    let cost = counted(messages, "message");
    let case = kind.id();
    let reason = match is_right {
        true => format!("{cost}: that is the {case} case."),
        false => format!("This takes {cost}; the {case} case takes {}.", grouped(target)),
    };
    Ok(Marked { is_right, reason, messages })
}
