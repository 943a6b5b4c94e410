//! `worst` and `best`: the answer is an order of the labels.

use super::kind::Kind;
use super::{Marked, changes, typed};
use crate::drivers::cost::{Budget, Effort, Goal, Scope, Search};
use crate::drivers::labellings::permute;
use crate::drivers::task::{Fuel, Task};
use crate::drivers::wording::try_run;
use crate::engine::{Halt, Labels, NEVER, Quantity, Rigour, Tosses};
use crate::scenario::choices::Change;
use crate::scenario::{has_keys, read_keys};
use crate::text::{counted, grouped, listed};
use crate::theory::curves;
use crate::{Error, Result, Scenario};

/// Up to so many nodes every order is tried, if a run takes no more than so much work.
const MAX_ENUMERATED_NODES: u32 = 8;
const SHORT_RUN: u64 = 2000;
/// A run that takes more work counts as one that fails.
const MAX_RUN_WORK: u64 = 1_000_000;
/// Every order of six labels, or a few if runs are long. It keeps asking a question quick.
const SHORT_TRIES_FOR_A_SUCCESS: u32 = 720;
const LONG_TRIES_FOR_A_SUCCESS: u32 = 8;
const MAX_ARRANGED_NODES: u32 = 64;

/// Where no formula gives the target. A mark must stay the same in later releases, in which a
/// program's steps may be cheaper. So the runs are counted, and only a very slow program meets the
/// limits on work.
const SEARCH: Effort = Effort {
    goals: &[],
    enumeration: Budget { runs: 40_320, work: 200_000_000 },
    sampling: Budget::NONE,
    improvement: Budget { runs: 1500, work: 200_000_000 },
    work_per_run: MAX_RUN_WORK,
    most_work: u64::MAX,
};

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
    if scenario.simulate().advance(NEVER, MAX_RUN_WORK) != Halt::Finished {
        return refuse("this run is too long to try many orders. Use a smaller network.");
    }
    if !some_order_succeeds(scenario) {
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
    let finished = run.advance(NEVER, MAX_RUN_WORK) == Halt::Finished;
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

/// Whether the question is small enough that every order is tried, whatever that takes.
fn is_small(scenario: &Scenario) -> bool {
    scenario.setup().nodes() <= MAX_ENUMERATED_NODES
        && scenario.simulate().advance(NEVER, SHORT_RUN) == Halt::Finished
}

/// The first order that is tried is the scenario's own, and each is unlike the one before.
fn some_order_succeeds(scenario: &Scenario) -> bool {
    /// Shares no factor with 8!, so its multiples visit every arrangement.
    const STRIDE: u32 = 24_919;
    let (tries, work) = match is_small(scenario) {
        true => (SHORT_TRIES_FOR_A_SUCCESS, 10 * SHORT_RUN),
        false => (LONG_TRIES_FOR_A_SUCCESS, MAX_RUN_WORK),
    };
    let mut run = scenario.simulate();
    let start = scenario.instance().labels;
    let moved = scenario.setup().nodes().min(MAX_ENUMERATED_NODES);
    let count: u32 = (1..=moved).product();
    (0..count.min(tries)).any(|step| {
        run.restart(&mut |setup, instance| {
            instance.labels.clone_from(&start);
            permute(&mut instance.labels[..moved as usize], (count - 1 + step * STRIDE) % count);
            instance.settle(setup);
        });
        run.advance(NEVER, work) == Halt::Finished && run.verdict().ok()
    })
}

fn goal(kind: Kind) -> Goal {
    if kind == Kind::Worst { Goal::Worst } else { Goal::Best }
}

/// The messages that a right answer must reach.
#[derive(Clone, Copy)]
struct Target {
    messages: u64,
    /// No order does better.
    is_exact: bool,
}

async fn find_target(scenario: &Scenario, kind: Kind, fuel: &Fuel) -> Option<Target> {
    if let Some(messages) = by_formula(scenario, kind) {
        return Some(Target { messages, is_exact: true });
    }
    let goals: &[Goal] = if kind == Kind::Worst { &[Goal::Worst] } else { &[Goal::Best] };
    let mut effort = Effort { goals, ..SEARCH };
    if is_small(scenario) {
        effort.enumeration.work = u64::MAX;
        effort.work_per_run = 10 * SHORT_RUN;
    }
    let searched = Search::new(Scope::Labels).up_to(&scenario.bare(), effort, fuel).await;
    Some(Target { messages: searched.found(goal(kind))?.messages, is_exact: searched.is_exact })
}

/// The best or worst count that is known, among the elections that succeed.
pub fn target(scenario: &Scenario, kind: Kind) -> Option<u64> {
    let scenario = scenario.clone();
    let search = Task::new(async move |fuel| find_target(&scenario, kind, &fuel).await);
    Some(search.finish()?.messages)
}

/// Whether an order of this cost is a right answer.
pub fn meets(kind: Kind, cost: Option<u64>, target: Option<u64>) -> bool {
    cost.zip(target).is_some_and(|(cost, target)| goal(kind).meets(cost, target))
}

/// Marks the run that an order of the labels stands for.
pub async fn mark(question: &Scenario, kind: Kind, run: &Scenario, fuel: &Fuel) -> Result<Marked> {
    let report = try_run(run)?;
    let messages = report.messages;
    if !report.ok {
        let reason = format!("With this order the election fails. {}", report.verdict);
        return Ok(Marked { is_right: false, reason, messages });
    }
    let target = find_target(&rearrangeable(question)?, kind, fuel).await;
    let target = target.unwrap_or(Target { messages, is_exact: false });
    let is_right = goal(kind).meets(messages, target.messages);
    let cost = counted(messages, "message");
    let case = kind.id();
    let known = grouped(target.messages);
    let reason = match (is_right, target.is_exact) {
        (true, true) => format!("{cost}: that is the {case} case."),
        (false, true) => format!("This takes {cost}; the {case} case takes {known}."),
        (true, false) if messages == target.messages => {
            format!("{cost}: that equals the {case} found by a search.")
        }
        (true, false) => format!("{cost}: that beats the {case} found by a search, {known}."),
        (false, false) => format!("This takes {cost}; the {case} found by a search takes {known}."),
    };
    Ok(Marked { is_right, reason, messages })
}

#[cfg(test)]
mod tests {
    use crate::Scenario;
    use crate::drivers::exercise::mark;
    use crate::program::EXAMPLES;
    use crate::tests::support::scenario;
    use crate::text::joined;

    #[test]
    fn a_program_s_orders_are_marked_on_any_size() {
        for (nodes, words) in [(7, "the worst case"), (20, "the worst found")] {
            let [worst, best] = ["worst", "best"].map(|kind| {
                let keys = format!("topology=ring:{nodes}&exercise={kind}");
                Scenario::from_program(EXAMPLES[0].source, &keys).unwrap()
            });
            let ascending = joined(1..=nodes, ",");
            let descending = joined((1..=nodes).rev(), ",");
            let right = mark(&worst, &descending).unwrap();
            assert!(right.correct && right.feedback.contains(words), "{}", right.feedback);
            assert!(mark(&best, &ascending).unwrap().correct);
            assert!(!mark(&best, &descending).unwrap().correct);
            let nearly = descending.replace(",2,1", ",1,2");
            assert!(!mark(&worst, &nearly).unwrap().correct);
        }
    }

    #[test]
    fn a_built_in_without_a_formula_is_marked_beyond_eight_nodes() {
        let question = scenario("algorithm=hirschberg-sinclair&topology=ring:16&exercise=worst");
        let found = crate::cost(&question.with(&[("sizes", "16")]).unwrap()).unwrap();
        let worst = scenario(found.worst.points[0].link.as_ref().unwrap());
        assert!(mark(&question, worst.get("labels").unwrap()).unwrap().correct);
        assert!(!mark(&question, &joined(1..=16, ",")).unwrap().correct);
    }
}
