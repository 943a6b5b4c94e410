//! What a viewer can do to a run. Each intervention gives a new scenario with the same past,
//! except those that change how the run began: deposing a node, and removing a starter.

use super::Playback;
use crate::engine::*;
use crate::scenario::{Position, Until};
use crate::{Error, Result, Scenario};
use serde::{Deserialize, Serialize};

/// A message that is held back arrives later by this many times the largest delay.
const HOLD: Tick = 3;
/// How many ticks in a row a node may replace a timer that is made to expire.
const MOST_RESETS: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Intervention {
    /// Wakes a node now, or takes it off the list of starters.
    Start(u32),
    Depose(u32),
    /// Crashes a node, or brings it back.
    Crash(u32),
    /// Crashes a node, and brings it back a tick later.
    Restart(u32),
    /// Has a node hold an election, whatever its state.
    Elect(u32),
    /// Makes the timer with this number expire.
    TimeOut(u64),
    /// Cuts a link, or mends it.
    Cut(u32, u32),
    /// Cuts or mends a link only for messages from the first node to the second.
    CutOneWay(u32, u32),
    /// Cuts every link between these nodes and the rest.
    Partition(Vec<u32>),
    /// Moves a node to the other side of a partition.
    ChangeSides(u32),
    /// Mends every link.
    Heal,
    /// Makes this message the next to arrive.
    Deliver(u64),
    Hold(u64),
    Drop(u64),
}

impl Playback {
    /// The first tick that an intervention can still change.
    pub(super) fn first_open_tick(&self) -> Tick {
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
        let setup = self.scenario.setup();
        let instance = self.cursor.run.instance();
        !setup.everyone_starts() && instance.wakes(setup).any(|(starter, _)| starter == node)
    }

    pub fn after(&self, intervention: &Intervention) -> Result<Scenario> {
        let here = self.scenario.at(self.position());
        let now = self.first_open_tick();
        // What happens at a node shows once its tick is over. A crash at the start shows as it is.
        let shown = |scenario: Scenario| scenario.at(Position::after(now));
        let changed = match *intervention {
            Intervention::Start(node) => self.toggle_starter(&here, node),
            Intervention::Depose(node) => {
                let is_deposed = self.cursor.run.instance().deposed == Some(node);
                let deposed =
                    if is_deposed { Deposed::Nobody } else { Deposed::Node(NodeName::Place(node)) };
                here.changed(|keys| {
                    keys.run.deposed = Some(deposed);
                    keys.run.schedule = None;
                })
            }
            Intervention::Crash(node) if now == 0 => self.toggle_crash(&here, node),
            Intervention::Crash(node) => self.toggle_crash(&here, node).map(shown),
            Intervention::Restart(node) => self
                .with_outages(&here, &[], &[Target::Node(node)], now + 1)
                .map(|restarted| restarted.at(Position::after(now + 1))),
            Intervention::Elect(node) => self.with_election(&here, node, now).map(shown),
            Intervention::TimeOut(number) => self.time_out(&here, number),
            Intervention::Cut(a, b) => self.toggle_link(&here, a, b),
            Intervention::CutOneWay(a, b) => self.toggle_fault(&here, Target::OneWay(a, b)),
            Intervention::Partition(ref side) => self.partition(&here, side),
            Intervention::ChangeSides(node) => self.change_sides(&here, node),
            Intervention::Heal => self.with_outages(&here, &self.cuts(), &[], NEVER),
            Intervention::Deliver(number)
            | Intervention::Hold(number)
            | Intervention::Drop(number) => self.reschedule(&here, number, intervention),
        }?;
        self.with_time_to_react(changed)
    }

    /// Moves `until` on, if the run would stop before the effect of an intervention is seen.
    fn with_time_to_react(&self, changed: Scenario) -> Result<Scenario> {
        let setup = changed.setup();
        let timers = self.cursor.run.running_timers();
        let timeout = timers.iter().map(|timer| timer.expiry - timer.set).max().unwrap_or(0);
        let needed = match setup.spec().until {
            Some(usual) => (usual(setup) - setup.last_planned_tick()) / 3,
            None => (3 * timeout).max(4 * Tick::from(setup.nodes()) * Tick::from(setup.delay.max)),
        };
        let wanted = self.first_open_tick() + needed;
        let stops_early = if setup.until_elected { self.is_at_end() } else { setup.until < wanted };
        if !stops_early {
            return Ok(changed);
        }
        changed.changed(|keys| keys.run.until = Some(Until::Tick(wanted)))
    }

    pub(super) fn with_election(
        &self,
        here: &Scenario,
        node: NodeId,
        at: Tick,
    ) -> Result<Scenario> {
        let mut elections = self.cursor.run.instance().elections().to_vec();
        if !elections.contains(&(node, at)) {
            elections.push((node, at));
        }
        here.with_schedule(self.past_schedule())?.with_elections(&elections)
    }

    fn time_out(&self, here: &Scenario, number: u64) -> Result<Scenario> {
        let mut ahead = self.cursor.run.fork();
        let mut tick = self.first_open_tick();
        let Some(mut timer) = ahead.running_timers().into_iter().find(|it| it.number == number)
        else {
            return Err(Error::new("schedule", "That timer is no longer running."));
        };
        // A message comes first in its tick, and may start the timer again. Then that one expires.
        for _ in 0..MOST_RESETS {
            ahead.advance(tick, u64::MAX);
            let replaces = |new: &RunningTimer| {
                (new.node, new.timer.slot) == (timer.node, timer.timer.slot)
                    && new.number != timer.number
            };
            match ahead.running_timers().into_iter().find(replaces) {
                Some(new) if timer.expiry > tick => (timer, tick) = (new, tick + 1),
                _ => break,
            }
        }
        let mut schedule = self.past_schedule();
        schedule.timers.retain(|&(number, _)| number != timer.number);
        schedule.timers.push((timer.number, tick));
        Ok(here.with_schedule(schedule)?.at(Position::after(tick)))
    }

    /// The schedule without its entries for what has not been sent: an intervention changes those.
    pub(super) fn past_schedule(&self) -> Schedule {
        let run = &self.cursor.run;
        let mut schedule = self.scenario.setup().schedule.clone();
        schedule.messages.retain(|&(number, _)| number <= run.messages());
        schedule.copies.retain(|&(number, _)| number <= run.messages());
        schedule.timers.retain(|&(number, _)| number <= run.timers_set());
        schedule
    }

    fn toggle_starter(&self, here: &Scenario, node: NodeId) -> Result<Scenario> {
        let setup = self.scenario.setup();
        if setup.everyone_starts() {
            return here
                .at(Position::START)
                .with_schedule(Schedule::default())?
                .with_starters(&[(node, 0)]);
        }
        let mut starters: Vec<_> = self.cursor.run.instance().wakes(setup).collect();
        if !self.is_listed_starter(node) {
            starters.push((node, self.first_open_tick()));
            return here.with_schedule(self.past_schedule())?.with_starters(&starters);
        }
        starters.retain(|&(starter, _)| starter != node);
        if starters.is_empty() {
            return Err(Error::new("starters", "This is the only starter: add another one first."));
        }
        here.with_schedule(Schedule::default())?.with_starters(&starters)
    }

    fn reschedule(
        &self,
        here: &Scenario,
        number: u64,
        intervention: &Intervention,
    ) -> Result<Scenario> {
        let setup = self.scenario.setup();
        let mut flights = self.cursor.run.in_flight();
        // A copy has the number of its original, which may have arrived long ago.
        flights.retain(|flight| !flight.stamp.is_copy);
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
                // The messages that were kept waiting behind it must not now arrive in the past.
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
        schedule
            .messages
            .retain(|(old, _)| changes.binary_search_by_key(old, |&(new, _)| new).is_err());
        schedule.messages.extend(changes);
        Ok(here.with_schedule(schedule)?.at(position))
    }
}
