//! What Bully assumes of its time-out and of crashes.

use super::{TIMEOUT, recovery_pause};
use crate::author::assumptions::{BOUNDED_DELAY, DISTINCT_LABELS, RELIABLE_LINKS};
use crate::author::*;
use crate::engine::{NEVER, Target};

pub const ASSUMPTIONS: &[Assumption] = &[
    Assumption::new("a time-out that covers a round trip", |config, _| {
        let timeout = TIMEOUT.get(&config.parameters);
        let delay = config.delay.max;
        is_too_short(config)
            .then(|| format!("it is {timeout} and a round trip can take {} ticks", 2 * delay))
    }),
    Assumption::new("that a survivor starts again if a leader crashes", unnoticed_crash)
        .proved_by_success(),
    Assumption::new("that the election reaches a survivor", no_survivor_asked).proved_by_success(),
    DISTINCT_LABELS,
    RELIABLE_LINKS,
    BOUNDED_DELAY,
];

/// Whether the time-out may expire before an answer arrives.
pub fn is_too_short(config: &Config) -> bool {
    TIMEOUT.get(&config.parameters) < 2 * config.delay.max
}

pub fn guarantee(config: &Config) -> Guarantee {
    // A better node that comes back takes over, so for a moment there are two.
    let exclusive = !config.has_recoveries() || is_too_short(config);
    Guarantee { exclusive, survives_crashes: true, ..Guarantee::BEST_KNOWN_TO_ALL }
}

/// The best label among the nodes that are up in the end.
fn best_survivor(config: &Config, instance: &Instance) -> Option<Label> {
    (0..config.nodes())
        .filter(|&node| survives(instance, node))
        .map(|node| instance.label(node))
        .max()
}

fn survives(instance: &Instance, node: NodeId) -> bool {
    !instance.faults.down(node, NEVER - 1)
}

/// Each node that is due to hold an election by itself, and when.
fn elections(config: &Config, instance: &Instance) -> impl Iterator<Item = (NodeId, Tick)> {
    let pause = recovery_pause(TIMEOUT.get(&config.parameters).into(), config.delay.max.into());
    let returns = instance.faults.crashes().filter(|(_, fault)| fault.until != NEVER);
    let returns = returns.map(move |(node, fault)| (node, fault.until + pause));
    instance
        .wakes(config)
        .chain(instance.elections().iter().copied())
        .chain(returns)
        .filter(|&(node, tick)| !instance.faults.down(node, tick))
}

/// The first tick at which `node` could proclaim itself, with the fastest links.
fn earliest_win(config: &Config, instance: &Instance, node: NodeId) -> Tick {
    let label = instance.label(node);
    let askers = elections(config, instance).filter(|&(asker, _)| instance.label(asker) <= label);
    let reached =
        askers.map(|(asker, tick)| tick + Tick::from(config.delay.min * u32::from(asker != node)));
    let wait = if instance.labels.iter().any(|&other| other > label) {
        TIMEOUT.get(&config.parameters)
    } else {
        0
    };
    reached.min().map_or(NEVER, |tick| tick + Tick::from(wait))
}

/// Nothing watches a leader, so its crash goes unnoticed unless a survivor asks again after
/// its last messages have arrived. A node that crashes before it can have won needs no such help.
fn unnoticed_crash(config: &Config, instance: &Instance) -> Option<String> {
    let best = Some(best_survivor(config, instance)?);
    let crashes_for_good = instance
        .faults
        .crashes()
        .filter(|&(node, fault)| fault.until == NEVER && Some(instance.label(node)) > best);
    let (node, crashed) = crashes_for_good
        .map(|(node, fault)| (node, fault.from))
        .filter(|&(node, crashed)| crashed > 0 && earliest_win(config, instance, node) < crashed)
        .max_by_key(|&(_, crashed)| crashed)?;
    let quiet = crashed + Tick::from(config.delay.max);
    let noticed =
        elections(config, instance).any(|(node, tick)| tick >= quiet && survives(instance, node));
    (!noticed).then(|| {
        format!(
            "{} may be leading when it crashes at tick {crashed}, and none starts from tick \
             {quiet} on",
            node_name(node, config, instance)
        )
    })
}

/// A starter need not survive, as long as it asks a better node that does.
fn no_survivor_asked(config: &Config, instance: &Instance) -> Option<String> {
    let Some(best) = best_survivor(config, instance) else {
        return Some("every node crashes permanently".into());
    };
    let never_crashed = |node, tick| instance.faults.during(Target::Node(node), 0, tick).is_none();
    let heard = |(node, tick)| {
        survives(instance, node) || instance.label(node) < best && never_crashed(node, tick)
    };
    let (starter, _) = elections(config, instance).next()?;
    let starter = node_name(starter, config, instance);
    (!elections(config, instance).any(heard))
        .then(|| format!("{starter} crashes permanently, and no survivor starts or is asked"))
}
