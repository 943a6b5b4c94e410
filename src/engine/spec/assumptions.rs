//! What algorithms assume of a scenario, and how to tell that a scenario breaks it.

use crate::engine::config::instance::Instance;
use crate::engine::config::names::{link_name, node_name};
use crate::engine::config::options::Config;
use crate::text::{counted, listed};

/// Something that must be true of a scenario for an algorithm to work.
#[derive(Clone, Copy)]
pub struct Assumption {
    /// Completes "the algorithm assumes …".
    pub text: &'static str,
    /// Completes "…, but …" if the scenario breaks the assumption.
    pub breach: fn(&Config, &Instance) -> Option<String>,
    /// A run that succeeds has kept the assumption, whatever `breach` guesses from the scenario.
    pub proved_by_success: bool,
    /// If only a restart can break it: what a search without one has not seen. It completes "No
    /// node restarts, so …".
    pub needs_restart: Option<&'static str>,
}

impl Assumption {
    /// Declares an assumption.
    pub const fn new(text: &'static str, breach: fn(&Config, &Instance) -> Option<String>) -> Self {
        Self { text, breach, proved_by_success: false, needs_restart: None }
    }

    /// Marks an assumption that only a restart can break.
    pub const fn needs_restart(self, unseen: &'static str) -> Self {
        Self { needs_restart: Some(unseen), ..self }
    }

    /// Marks an assumption that every successful run keeps.
    pub const fn proved_by_success(self) -> Self {
        Self { proved_by_success: true, ..self }
    }
}

/// Distinct labels, and no faults.
pub const USUAL: &[Assumption] = &[DISTINCT_LABELS, RELIABLE_LINKS, NO_CRASHES];
/// [`USUAL`], on links that keep their order.
pub const USUAL_AND_FIFO: &[Assumption] = &[DISTINCT_LABELS, FIFO, RELIABLE_LINKS, NO_CRASHES];
/// [`USUAL`], on a connected network.
pub const USUAL_AND_CONNECTED: &[Assumption] =
    &[CONNECTED, DISTINCT_LABELS, RELIABLE_LINKS, NO_CRASHES];

/// Every algorithm assumes this.
pub const SOMEBODY_STARTS: Assumption =
    Assumption::new("that some node starts the election", |config, instance| {
        let able =
            |&(node, tick): &_| instance.deposed != Some(node) && !instance.faults.down(node, tick);
        let nobody = !instance.wakes(config).any(|wake| able(&wake));
        nobody.then(|| "every starter is the deposed leader or has crashed".into())
    })
    .proved_by_success();

/// No two nodes have the same label.
pub const DISTINCT_LABELS: Assumption = Assumption::new("distinct labels", |config, _| {
    config.labels.repeated().map(|label| format!("label {label} is repeated"))
});

/// Each link delivers its messages in the order sent.
pub const FIFO: Assumption = Assumption::new("FIFO links", |config, _| {
    (!config.fifo).then(|| "messages may overtake each other".into())
});

/// No message is lost on a link.
pub const RELIABLE_LINKS: Assumption =
    Assumption::new("links that lose nothing", at_most_failing_links::<0>);

/// Every algorithm assumes this, unless it says otherwise.
pub const NO_DUPLICATES: Assumption =
    Assumption::new("that no message arrives twice", |config, _| {
        config.duplicates().then(|| "some may".into())
    });

/// No node crashes.
pub const NO_CRASHES: Assumption = Assumption::new("that no node crashes", |config, instance| {
    let (node, _) = instance.faults.crashes().next()?;
    Some(format!("{} does", node_name(node, config, instance)))
});

/// There is a path between any two nodes.
pub const CONNECTED: Assumption = Assumption::new("a connected network", |config, _| {
    let pieces = config.topology.pieces();
    (pieces > 1).then(|| format!("this one is disconnected, in {pieces} pieces"))
});

/// Time-outs can rely on the largest delay.
pub const BOUNDED_DELAY: Assumption =
    Assumption::new("that no message takes longer than the largest delay", |config, instance| {
        if let Some(&(ends, ticks)) = config.slow.iter().find(|link| link.1 > config.delay.max) {
            return Some(format!("link {} takes {ticks} ticks", link_name(ends, config, instance)));
        }
        // A schedule that moves both messages and timers has stretched time itself.
        let messages_moved = config.schedule.messages.iter().any(|entry| entry.1.is_some());
        let timers_moved = !config.schedule.timers.is_empty();
        (messages_moved != timers_moved).then(|| "the schedule sets its own times".into())
    });

/// The breach of "at most `N` links fail".
pub fn at_most_failing_links<const N: usize>(
    config: &Config,
    instance: &Instance,
) -> Option<String> {
    failing_links_beyond(N, config, instance)
}

fn failing_links_beyond(allowed: usize, config: &Config, instance: &Instance) -> Option<String> {
    if config.loss > 0 {
        return Some("any message may be lost".into());
    }
    let links = instance.faults.links();
    let dropped = config.schedule.messages.iter().filter(|entry| entry.1.is_none()).count();
    if links.len() + dropped <= allowed {
        return None;
    }
    let names = listed(links.iter().map(|&ends| link_name(ends, config, instance)));
    let failing = match links.len() {
        0 => None,
        1 => Some(format!("link {names} fails")),
        _ => Some(format!("links {names} fail")),
    };
    let dropping =
        (dropped > 0).then(|| format!("the schedule loses {}", counted(dropped as u64, "message")));
    Some(listed(failing.into_iter().chain(dropping)))
}
