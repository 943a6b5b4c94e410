//! Looks for a right answer to a question whose author has given none.

use crate::algorithms::catalogue;
use crate::drivers::exercise::breaking;
use crate::drivers::explorer::{Conditions, Explorer, Options, Outcome};
use crate::drivers::judge::{Demands, judge};
use crate::drivers::run::play;
use crate::drivers::task::Fuel;
use crate::drivers::trouble::Trouble;
use crate::engine::{CERTAIN, Labels, NEVER, Tick, Values};
use crate::scenario::choices::Change;
use crate::scenario::{RunKeys, Setting};
use crate::{Result, Scenario};

/// Random changes that are tried before Break is.
const GUESSES: u32 = 400;
/// A guess that floods the network, or never ends, is given up after this much work.
const GUESS_WORK: u64 = 20_000;
/// A guess places its faults within the question's own run, or within so many ticks.
const MOST_TICKS: Tick = 5000;
/// The work that Break gets. It takes a second or two.
const SEARCH_WORK: u64 = 100_000_000;
const PERMUTED_NODES: u32 = 6;

/// Whether a built-in algorithm would get the mark, if it were written as a program.
pub async fn has_algorithm(question: &Scenario, fuel: &Fuel) -> Result<bool> {
    let demands = Demands::of(question)?;
    for algorithm in catalogue() {
        if let Some(entry) = demands.built_in_entry(question, algorithm)
            && let Ok(judgement) = judge(&entry, &demands, fuel).await
            && judgement.outcome() == Outcome::Holds
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether some run that the question allows fails as it asks.
pub async fn has_failing_run(question: &Scenario, fuel: &Fuel) -> Result<bool> {
    let own = play(&question.bare(), GUESS_WORK, fuel).await;
    let ticks = own.map_or(MOST_TICKS, |own| own.run.time().clamp(2, MOST_TICKS));
    for seed in 1..=GUESSES {
        if let Ok(run) = guess(question, ticks, seed)
            && let Some(played) = play(&run, GUESS_WORK, fuel).await
            && breaking::judge(question, &*played.run).0
            && is_allowed(question, &run)
        {
            return Ok(true);
        }
    }
    let mut explorer = explorer(question)?;
    explorer.finish(SEARCH_WORK, fuel).await;
    let Some(found) = explorer.conclusion().counterexample() else { return Ok(false) };
    Ok(is_allowed(question, &found.scenario) && breaking::fails(question, &found.scenario)?)
}

/// Whether a student could hand in this run.
pub fn is_allowed(question: &Scenario, run: &Scenario) -> bool {
    run.to_link().and_then(|link| breaking::read(question, &link)).is_ok()
}

fn may(question: &Scenario, change: Change) -> bool {
    breaking::allowed(question).contains(&change)
}

/// The question with some of the changes that it allows, made at random.
fn guess(question: &Scenario, ticks: Tick, seed: u32) -> Result<Scenario> {
    let mut trouble = Trouble::new(&question.setup().topology, seed);
    question.bare().changed(|keys| {
        let run = &mut keys.run;
        run.seed = Some(seed);
        run.topology = Some(question.own_network().clone());
        let mut labels = question.values();
        for &change in Change::ALL {
            if may(question, change) && !trouble.one_in(3) {
                make(change, run, &mut labels, ticks, &mut trouble);
            }
        }
        run.labels = Some(Labels::listed(labels));
    })
}

fn make(change: Change, run: &mut RunKeys, labels: &mut [i64], ticks: Tick, trouble: &mut Trouble) {
    let node = trouble.node();
    let from = trouble.ticks(ticks);
    let mut period = trouble.period(from, ticks);
    if trouble.one_in(2) {
        period.until = NEVER;
    }
    match change {
        Change::Labels => trouble.random.shuffle(labels),
        Change::Repeats => labels[node as usize] = labels[trouble.node() as usize],
        Change::Starters => run.set_starters(&[(node, 0), (trouble.node(), from)]),
        Change::Delays => {
            let usual = run.delay.map_or(1, |delay| delay.range().max);
            run.delay = Some(trouble.delay(20 * Tick::from(usual)));
            if let Some(link) = trouble.link().filter(|_| trouble.one_in(2)) {
                run.slow = Some(vec![trouble.slow(link, 20 * ticks)]);
            }
        }
        Change::Fifo => run.fifo = Some(false),
        Change::Losses if trouble.one_in(2) => run.loss = Some(CERTAIN / 10 * 3),
        Change::Losses => run.faults.get_or_insert_default().push(period.partition(&[node])),
        Change::Crashes => run.faults.get_or_insert_default().push(period.crash(node)),
        Change::Duplicates => run.duplication = Some(CERTAIN / 5),
        Change::Settings => {
            for own in run.algorithm.spec.parameters {
                match own.values {
                    Values::Flag(_) => run.settings.set(own.key, Setting::Flag(trouble.one_in(2))),
                    Values::Number { min, .. } => run.settings.set(own.key, Setting::Number(min)),
                    _ => {}
                }
            }
        }
    }
}

fn explorer(question: &Scenario) -> Result<Explorer> {
    let may = |change| may(question, change);
    let run = question.bare().changed(|keys| {
        if may(Change::Fifo) {
            keys.run.fifo = Some(false);
        }
    })?;
    let options = Options {
        every_labelling: may(Change::Labels) && run.setup().nodes() <= PERMUTED_NODES,
        every_starter_set: may(Change::Starters),
        failures: may(Change::Losses).into(),
        crashes: may(Change::Crashes).into(),
        restarts: may(Change::Crashes).into(),
        ..Options::default()
    };
    let usual = Conditions::of(run.setup());
    let hunt_loses = usual.hunt_loses && may(Change::Losses);
    Explorer::under(&run, options, Conditions { hunt_loses, ..usual })
}
