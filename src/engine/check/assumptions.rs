//! What algorithms assume of a scenario, and how to tell that a scenario breaks it.

use crate::engine::{Instance, Setup, Target};
use crate::text::{counted, listed};

#[derive(Clone, Copy)]
pub struct Assumption {
    /// Completes "the algorithm assumes …".
    pub text: &'static str,
    /// Completes "…, but …" if the scenario breaks the assumption.
    pub breach: fn(&Setup, &Instance) -> Option<String>,
}

pub const USUAL: &[Assumption] = &[DISTINCT_LABELS, RELIABLE_LINKS, NO_CRASHES];
pub const USUAL_AND_FIFO: &[Assumption] = &[DISTINCT_LABELS, FIFO, RELIABLE_LINKS, NO_CRASHES];
pub const USUAL_AND_CONNECTED: &[Assumption] =
    &[CONNECTED, DISTINCT_LABELS, RELIABLE_LINKS, NO_CRASHES];

/// Every algorithm assumes this.
pub const SOMEBODY_STARTS: Assumption = Assumption {
    text: "that some node starts the election",
    breach: |setup, instance| {
        let able =
            |&(node, tick): &_| instance.deposed != Some(node) && !instance.faults.down(node, tick);
        let nobody = !instance.wakes(setup).any(|wake| able(&wake));
        nobody.then(|| "every starter is the deposed leader or has crashed".into())
    },
};

pub const DISTINCT_LABELS: Assumption = Assumption {
    text: "distinct labels",
    breach: |setup, _| setup.labels.repeated().map(|label| format!("label {label} is repeated")),
};

pub const FIFO: Assumption = Assumption {
    text: "FIFO links",
    breach: |setup, _| (!setup.fifo).then(|| "messages may overtake each other".into()),
};

pub const RELIABLE_LINKS: Assumption =
    Assumption { text: "links that lose nothing", breach: at_most_failing_links::<0> };

pub const NO_CRASHES: Assumption = Assumption {
    text: "that no node crashes",
    breach: |_, instance| {
        instance.faults.all().iter().find_map(|fault| match fault.target {
            Target::Node(node) => Some(format!("node {node} does")),
            Target::Link(..) => None,
        })
    },
};

pub const CONNECTED: Assumption = Assumption {
    text: "a connected network",
    breach: |setup, _| {
        let pieces = setup.topology.pieces();
        (pieces > 1).then(|| format!("this one is disconnected, in {pieces} pieces"))
    },
};

pub const BOUNDED_DELAY: Assumption = Assumption {
    text: "that no message takes longer than the largest delay",
    breach: |setup, _| {
        // A schedule that moves both messages and timers has stretched time itself.
        let messages_moved = setup.schedule.messages.iter().any(|entry| entry.1.is_some());
        let timers_moved = !setup.schedule.timers.is_empty();
        (messages_moved != timers_moved).then(|| "the schedule sets its own times".into())
    },
};

/// The breach of "at most `N` links fail".
pub fn at_most_failing_links<const N: usize>(setup: &Setup, instance: &Instance) -> Option<String> {
    failing_links_beyond(N, setup, instance)
}

fn failing_links_beyond(allowed: usize, setup: &Setup, instance: &Instance) -> Option<String> {
    let links = instance.faults.links();
    let dropped = setup.schedule.messages.iter().filter(|entry| entry.1.is_none()).count();
    if links.len() + dropped <= allowed {
        return None;
    }
    let names = listed(links.iter().map(|(a, b)| format!("{a}-{b}")));
    let failing = match links.len() {
        0 => None,
        1 => Some(format!("link {names} fails")),
        _ => Some(format!("links {names} fail")),
    };
    let dropping =
        (dropped > 0).then(|| format!("the schedule drops {}", counted(dropped as u64, "message")));
    Some(listed(failing.into_iter().chain(dropping)))
}

/// A sentence for each assumption that the scenario breaks.
pub fn broken(setup: &Setup, instance: &Instance) -> Vec<String> {
    let spec = setup.spec();
    let sentence = |assumption: &Assumption| {
        let breach = (assumption.breach)(setup, instance)?;
        Some(format!("{} assumes {}, but {breach}.", spec.name, assumption.text))
    };
    [SOMEBODY_STARTS].iter().chain(spec.assumptions).filter_map(sentence).collect()
}
