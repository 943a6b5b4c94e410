//! What a viewer can do to a run. Each intervention gives a new scenario with the same past,
//! except those that change how the run began: deposing a node, and removing a starter.

use super::Playback;
use crate::engine::*;
use crate::scenario::Position;
use crate::{Error, Result, Scenario};
use serde::{Deserialize, Serialize};

/// A message that is held back arrives later by this many times the largest delay.
const HOLD: Tick = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Intervention {
    /// Wakes a node now, or takes it off the list of starters.
    Start(u32),
    Depose(u32),
    /// Crashes a node, or brings it back.
    Crash(u32),
    /// Cuts a link, or mends it.
    Cut(u32, u32),
    /// Makes this message the next to arrive.
    Deliver(u64),
    Hold(u64),
    Drop(u64),
}

impl Playback {
    /// The first tick that an intervention can still change.
    fn first_open_tick(&self) -> Tick {
        self.position().ticks + u64::from(self.position().events > 0)
    }

    fn position(&self) -> Position {
        self.cursor.position.max(self.clock)
    }

    /// Whether a link or node will be down in the next tick.
    pub fn is_down(&self, part: Target) -> bool {
        let tick = self.first_open_tick();
        self.cursor.run.instance().faults.during(part, tick, tick).is_some()
    }

    pub fn is_listed_starter(&self, node: NodeId) -> bool {
        let (setup, instance) = (self.scenario.setup(), self.cursor.run.instance());
        !setup.everyone_starts() && instance.wakes(setup).any(|wake| wake.0 == node)
    }

    pub fn after(&self, intervention: Intervention) -> Result<Scenario> {
        let here = self.scenario.at(self.position());
        match intervention {
            Intervention::Start(node) => self.toggle_starter(&here, node),
            Intervention::Depose(node) if self.cursor.run.instance().deposed == Some(node) => {
                here.with(&[("deposed", "none"), ("schedule", "")])
            }
            Intervention::Depose(node) => {
                here.with(&[("deposed", &node.to_string()), ("schedule", "")])
            }
            Intervention::Crash(node) => self.toggle_fault(&here, Target::Node(node)),
            Intervention::Cut(a, b) => self.toggle_fault(&here, Target::link(a, b)),
            Intervention::Deliver(number)
            | Intervention::Hold(number)
            | Intervention::Drop(number) => self.reschedule(&here, number, intervention),
        }
    }

    /// The schedule without its entries for what has not been sent: an intervention changes those.
    fn past_schedule(&self) -> Schedule {
        let (run, mut schedule) = (&self.cursor.run, self.scenario.setup().schedule.clone());
        schedule.messages.retain(|entry| entry.0 <= run.messages());
        schedule.timers.retain(|entry| entry.0 <= run.timers_set());
        schedule
    }

    fn toggle_starter(&self, here: &Scenario, node: NodeId) -> Result<Scenario> {
        let setup = self.scenario.setup();
        if setup.everyone_starts() {
            return here.at(Position::START).with(&[("schedule", "")])?.with_starters(&[(node, 0)]);
        }
        let mut starters: Vec<_> = self.cursor.run.instance().wakes(setup).collect();
        if !self.is_listed_starter(node) {
            starters.push((node, self.first_open_tick()));
            return here.with_schedule(self.past_schedule())?.with_starters(&starters);
        }
        starters.retain(|starter| starter.0 != node);
        if starters.is_empty() {
            return Err(Error::new("starters", "This is the only starter: add another one first."));
        }
        here.with(&[("schedule", "")])?.with_starters(&starters)
    }

    fn toggle_fault(&self, here: &Scenario, part: Target) -> Result<Scenario> {
        let now = self.first_open_tick();
        let mut faults = self.cursor.run.instance().faults.all().to_vec();
        if !self.is_down(part) {
            faults.push(Fault { target: part, from: now, until: NEVER });
        } else if let Some(fault) =
            faults.iter_mut().find(|f| f.target == part && (f.from..f.until).contains(&now))
        {
            fault.until = now;
        }
        faults.retain(|fault| fault.from < fault.until);
        // Reading the list checks the target, and the instance then merges outages that overlap.
        let changed = here.with_schedule(self.past_schedule())?.with_faults(&faults)?;
        changed.with_faults(changed.instance().faults.all())
    }

    fn reschedule(
        &self,
        here: &Scenario,
        number: u64,
        intervention: Intervention,
    ) -> Result<Scenario> {
        let (setup, flights) = (self.scenario.setup(), self.cursor.run.in_flight());
        let refuse = |message: &str| Err(Error::new("schedule", message));
        let Some(chosen) = flights.iter().find(|f| f.stamp.number == number && !f.stamp.lost)
        else {
            return refuse("That message is no longer in flight.");
        };
        let queue = flights.iter().filter(|other| {
            setup.fifo && (other.to, other.arrival_port) == (chosen.to, chosen.arrival_port)
        });
        let (ahead, behind): (Vec<&Flight>, _) = queue.partition(|f| f.stamp.number <= number);
        let mut changes = Vec::new();
        let mut position = self.cursor.position;
        match intervention {
            Intervention::Drop(_) => {
                // Those that were kept waiting behind it must not now arrive in the past.
                let waiting = behind.iter().filter(|f| f.arrival == chosen.arrival);
                changes.extend(
                    waiting.filter(|f| !f.stamp.lost).map(|f| (f.stamp.number, Some(f.arrival))),
                );
                changes.push((number, None));
            }
            Intervention::Hold(_) => {
                changes.push((number, Some(chosen.arrival + HOLD * Tick::from(setup.delay.max))));
            }
            _ => {
                let ahead = ahead.iter().filter(|other| other.stamp.number < number);
                if ahead.clone().any(|other| !other.stamp.lost) {
                    return refuse(
                        "Links are FIFO, and another message is ahead of this one on its link. \
                         Deliver that one first, or turn FIFO off.",
                    );
                }
                // A lost message keeps its place in the queue.
                let next = ahead.map(|lost| lost.arrival).fold(self.first_open_tick(), Tick::max);
                // Everything else that is due by then, or waited only for this, comes later.
                let due = flights.iter().filter(|f| f.arrival <= next && f.stamp.number != number);
                let freed = behind.into_iter().filter(|f| f.arrival > next);
                let waits = due.chain(freed).filter(|f| !f.stamp.lost);
                changes.extend(waits.map(|f| (f.stamp.number, Some(f.arrival.max(next + 1)))));
                changes.push((number, Some(next)));
                position = Position::after(next);
            }
        }
        changes.sort();
        let mut schedule = self.past_schedule();
        schedule.messages.retain(|old| changes.binary_search_by_key(&old.0, |new| new.0).is_err());
        schedule.messages.extend(changes);
        Ok(here.with_schedule(schedule)?.at(position))
    }
}
