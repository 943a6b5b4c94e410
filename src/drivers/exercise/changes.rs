//! An answer that is a scenario, and how it differs from the question.

use super::options::ALLOW;
use crate::engine::{Fault, Instance, NEVER, Setup, Values};
use crate::scenario::choices::Change;
use crate::scenario::{keys, read_keys};
use crate::text::{joined, listed};
use crate::{Error, Result, Scenario};

/// The question's run, with its network and labels written out.
pub fn pinned(question: &Scenario) -> Result<Scenario> {
    question.bare().with_labels(&question.instance().labels)
}

/// A link or JSON object that names a format or an algorithm is a whole scenario. Any other holds
/// changes to `base`.
pub fn read(base: &Scenario, answer: &str) -> Result<Scenario> {
    let mut pairs = read_keys(answer)?;
    // A link may have been copied while it showed the exercise, or any view.
    let is_known = |key: &str| keys::all().any(|known| known == key);
    pairs.retain(|pair| !is_known(&pair.0) || keys::shapes_run(&pair.0));
    if pairs.iter().any(|pair| ["v", "algorithm", "program"].contains(&&pair.0[..])) {
        return Scenario::from_pairs(pairs);
    }
    base.with(&Vec::from_iter(pairs.iter().map(|(key, value)| (&key[..], &value[..]))))
}

/// A change in the words that follow "You may".
pub fn title(change: Change) -> &'static str {
    let choice = ALLOW.choices.iter().find(|choice| choice.value == change.word());
    choice.expect("every change can be chosen").title
}

/// Refuses a scenario that differs from `base` in more than the ways that are `allowed`.
pub fn check(base: &Scenario, given: &Scenario, allowed: &[Change]) -> Result<()> {
    let refuse = |why: String| Err(Error::new("answer", why));
    let old = base.setup();
    let new = given.setup();
    let fixed = [
        (
            "the algorithm",
            old.spec().id != new.spec().id || base.get("program") != given.get("program"),
        ),
        ("the network", base.network() != given.network()),
        ("which label wins (elect)", old.elect_min != new.elect_min),
        ("the announcement", old.announce != new.announce),
    ];
    if let Some((what, _)) = fixed.iter().find(|&&(_, is_changed)| is_changed) {
        return refuse(format!("The answer changes {what}, which the question does not allow."));
    }
    let own = base.values();
    let labels = given.values();
    if !labels.iter().all(|label| own.contains(label)) {
        let own = joined(own, ", ");
        let labels = listed(labels.iter().map(i64::to_string));
        return refuse(format!("The answer has the labels {labels}, but the question has {own}."));
    }
    if old.deposed != new.deposed && base.instance().deposed != given.instance().deposed {
        return refuse(
            "The answer changes the deposed node, which the question does not allow.".into(),
        );
    }
    let made = made(base, given, allowed.contains(&Change::Delays));
    match made.into_iter().find(|change| !allowed.contains(change)) {
        Some(change) => refuse(format!(
            "The answer changes too much: this question does not let you {}.",
            title(change)
        )),
        None => Ok(()),
    }
}

/// The changes that were made. The seed and the coins are chance, and never count.
fn made(base: &Scenario, given: &Scenario, may_delay: bool) -> Vec<Change> {
    let old: &Setup = base.setup();
    let new: &Setup = given.setup();
    let before = base.instance();
    let after = given.instance();
    let sorted = |instance: &Instance, setup: &Setup| {
        let mut values = Vec::from_iter(instance.labels.iter().map(|&label| setup.value(label)));
        values.sort_unstable();
        values
    };
    let repeats = sorted(&before, old) != sorted(&after, new);
    // A node may be named by its label in one, and by its place in the other.
    let faults_differ = |of_links: bool| {
        // Break moves the question's own faults in time, along with the messages.
        let timed = |fault: &Fault| match may_delay {
            true => (fault.target, fault.from.min(1), u64::from(fault.until == NEVER)),
            false => (fault.target, fault.from, fault.until),
        };
        let some = |faults: &[Fault]| {
            let some = faults.iter().filter(|fault| fault.target.ends().is_some() == of_links);
            Vec::from_iter(some.map(timed))
        };
        let named = |setup: &Setup| {
            let faults = setup.faults.iter().copied();
            Vec::from_iter(faults.filter(|fault| fault.target.ends().is_some() == of_links))
        };
        named(old) != named(new) && some(before.faults.all()) != some(after.faults.all())
    };
    let scheduled = |setup: &Setup, lost: bool| {
        Vec::from_iter(setup.schedule.messages.iter().copied().filter(|it| it.1.is_none() == lost))
    };
    let settings =
        old.spec().parameters.iter().filter(|own| !matches!(own.values, Values::Directions));
    let changes = [
        (Change::Labels, !repeats && base.values() != given.values()),
        (Change::Repeats, repeats),
        (
            Change::Starters,
            old.starters != new.starters && !before.wakes(old).eq(after.wakes(new))
                || old.elections != new.elections && before.elections() != after.elections(),
        ),
        (
            Change::Delays,
            (old.delay, &old.slow, &old.schedule.timers, scheduled(old, false))
                != (new.delay, &new.slow, &new.schedule.timers, scheduled(new, false)),
        ),
        (Change::Fifo, old.fifo != new.fifo),
        (
            Change::Losses,
            faults_differ(true)
                || (old.loss, old.random_faults, scheduled(old, true))
                    != (new.loss, new.random_faults, scheduled(new, true)),
        ),
        (Change::Crashes, faults_differ(false)),
        (
            Change::Duplicates,
            (old.duplication, &old.schedule.copies) != (new.duplication, &new.schedule.copies),
        ),
        // A default may follow from the delay, and a form may write a default out.
        (
            Change::Settings,
            settings.map(|own| own.key).any(|key| {
                base.get(key) != given.get(key)
                    && old.parameters.by_key(key) != new.parameters.by_key(key)
            }),
        ),
    ];
    changes.into_iter().filter(|&(_, is_made)| is_made).map(|(name, _)| name).collect()
}
