//! How long a program's time-outs are. The judge counts time in units of the longest, so that
//! 15-30 is as good as 3000-5000.

use super::cases::{Case, Cases, Faults};
use super::labels::Style;
use crate::Scenario;
use crate::drivers::run::{advance, start};
use crate::drivers::task::Fuel;
use crate::engine::{Halt, LAST_TICK, Tick};
use crate::scenario::Until;

/// The most work that one look at a program may take.
const WORK: u64 = 300_000;
/// A program is looked at on so many nodes, where its network comes in that size.
const NODES: u32 = 3;
/// Labels are raised by this, to see whether time-outs follow them.
const LABEL_STEP: i64 = 7;
/// Where heartbeats use up the work first, a trial gets this share of the ticks that were seen.
const SHARE_OF_SEEN: Tick = 50;

pub struct Timeouts {
    pub longest: Tick,
    /// The program waits as long as its label says.
    pub follow_labels: bool,
}

/// What one calm run shows.
#[derive(PartialEq, Eq)]
struct Sample {
    longest_set: Tick,
    first_elected: Option<Tick>,
    /// The tick that it reached, if the work ran out.
    given_up_at: Option<Tick>,
}

impl Timeouts {
    pub async fn measure(cases: &Cases<'_>, fuel: &Fuel) -> Self {
        let unknown = Self { longest: 1, follow_labels: false };
        let Some(calm) = calm_run(cases) else { return unknown };
        let sample = Sample::of(&calm, fuel).await;
        let raised = Vec::from_iter(calm.values().iter().map(|label| label + LABEL_STEP));
        let follow_labels = match calm.relabelled(&raised) {
            Ok(other) => Sample::of(&other, fuel).await != sample,
            Err(_) => true,
        };
        // A timer may be set for ever, in place of being cancelled.
        let longest_set = match sample.given_up_at {
            Some(seen) => sample.longest_set.min(seen / SHARE_OF_SEEN),
            None => sample.longest_set,
        };
        // A program may count short time-outs until they make a long one.
        let first_election = sample.first_elected.unwrap_or(0);
        let round_trip = 2 * Tick::from(calm.setup().delay.max);
        Self { longest: longest_set.max(first_election).max(round_trip), follow_labels }
    }
}

/// A small run without faults that nothing stops, if the program has timers.
fn calm_run(cases: &Cases) -> Option<Scenario> {
    if !cases.entry.setup().spec().has_timers() {
        return None;
    }
    let own = cases.entry.own_network();
    let sized = own.resized(NODES).ok().filter(|_| !cases.has_repeats());
    let case = |network| Case {
        network,
        labels: Style::Ascending,
        faults: Faults::None,
        longest_delay: None,
        seed: 1,
    };
    let small = sized.and_then(|network| cases.scenario(&case(network)));
    let calm = small.or_else(|| cases.own())?;
    calm.changed(|keys| keys.run.until = Some(Until::Tick(LAST_TICK / 8))).ok()
}

impl Sample {
    /// Runs until there has been a leader, and time for the longest time-out after that.
    async fn of(calm: &Scenario, fuel: &Fuel) -> Self {
        let before = fuel.spent();
        let mut run = start(calm, fuel).await;
        let mut until = 0;
        let given_up_at = loop {
            let left = WORK.saturating_sub(fuel.spent() - before);
            match advance(&mut *run, until, left, fuel).await {
                Halt::Finished => break None,
                Halt::Waiting(next) if left > 0 => {
                    let elected = run.leadership().first_elected;
                    if elected
                        .is_some_and(|tick| until >= tick.saturating_add(run.longest_timeout()))
                    {
                        break None;
                    }
                    until = next.max(2 * until);
                }
                _ => break Some(run.now()),
            }
        };
        let first_elected = run.leadership().first_elected;
        Self { longest_set: run.longest_timeout(), first_elected, given_up_at }
    }
}
