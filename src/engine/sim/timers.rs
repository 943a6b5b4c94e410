//! Every node's timers. A cancelled one stays on the wheel, and is skipped when its tick comes.
//! While none is running, the wheel counts as empty, so a run does not wait for cancelled ones.

use super::event::RunningTimer;
use super::timing_wheel::TimingWheel;
use crate::engine::config::schedule::Schedule;
use crate::engine::ids::{LAST_TICK, NEVER, NodeId, Tick};
use crate::engine::node::timers::{Timer, TimerChange};
use crate::engine::rng::{Random, Stream};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct Entry {
    node: NodeId,
    timer: Timer,
    number: u64,
    set: Tick,
}

/// A node's first 64 slots, as bits. Most slots are set only once, and then need nothing more.
#[derive(Clone, Copy, Default)]
struct Slots {
    running: u64,
    used: u64,
}

fn bit(slot: u16) -> u64 {
    1u64.unbounded_shl(slot.into())
}

#[derive(Clone)]
pub struct Timers {
    wheel: TimingWheel<Entry>,
    slots: Vec<Slots>,
    /// The number of the timer in each slot that was set again, or that has no bit.
    latest: FxHashMap<(NodeId, u16), u64>,
    running: usize,
    /// How many have been set.
    pub count: u64,
    /// How many of the schedule's timers have been set.
    scheduled: usize,
    durations: Random,
}

impl Timers {
    /// Call [`Self::reset`] before use.
    pub fn new(nodes: u32) -> Self {
        Self {
            wheel: TimingWheel::new(),
            slots: vec![Slots::default(); nodes as usize],
            latest: FxHashMap::default(),
            running: 0,
            count: 0,
            scheduled: 0,
            durations: Random::new(0, Stream::Timeouts),
        }
    }

    pub fn reset(&mut self, seed: u32) {
        if self.count > 0 {
            self.wheel.clear();
            self.slots.fill(Slots::default());
            self.latest.clear();
        }
        (self.running, self.count, self.scheduled) = (0, 0, 0);
        self.durations = Random::new(seed, Stream::Timeouts);
    }

    /// The kind of change is known where a handler asks for it.
    #[inline(always)]
    pub fn change(&mut self, node: NodeId, change: TimerChange, now: Tick, schedule: &Schedule) {
        match change {
            TimerChange::Set(timer, shortest, longest) => {
                let ticks =
                    if longest > shortest { self.draw(shortest, longest) } else { shortest };
                self.set(node, timer, now, now.saturating_add(ticks), schedule);
            }
            TimerChange::Cancel(slot) => self.cancel(node, slot),
            TimerChange::CancelAll => self.cancel_all(node),
        }
    }

    fn draw(&mut self, shortest: Tick, longest: Tick) -> Tick {
        let spread = u32::try_from(longest - shortest).unwrap_or(u32::MAX);
        shortest.saturating_add(self.durations.below(spread.saturating_add(1)).into())
    }

    fn cancel_all(&mut self, node: NodeId) {
        let with_bits = std::mem::take(&mut self.slots[node as usize].running).count_ones();
        let removed = self.latest.extract_if(|key, _| key.0 == node);
        let without = removed.filter(|((_, slot), _)| bit(*slot) == 0).count();
        self.running -= with_bits as usize + without;
    }

    #[inline(never)]
    fn set(&mut self, node: NodeId, timer: Timer, now: Tick, due: Tick, schedule: &Schedule) {
        self.count += 1;
        let expiry = match schedule.timers.get(self.scheduled) {
            Some(&(number, tick)) if number == self.count => {
                self.scheduled += 1;
                tick
            }
            _ => due.min(LAST_TICK),
        };
        let entry = Entry { node, timer, number: self.count, set: now };
        self.cancel(node, timer.slot);
        if self.running == 0 {
            self.wheel.clear();
        }
        self.running += 1;
        self.wheel.push::<false>(now, expiry.max(now + 1), entry);
        let (slots, bit) = (&mut self.slots[node as usize], bit(timer.slot));
        if bit & !slots.used == 0 {
            self.latest.insert((node, timer.slot), self.count);
        }
        (slots.running, slots.used) = (slots.running | bit, slots.used | bit);
    }

    #[inline(always)]
    fn cancel(&mut self, node: NodeId, slot: u16) {
        let running = &mut self.slots[node as usize].running;
        let was_running = match bit(slot) {
            0 => self.cancel_without_bit(node, slot),
            bit => std::mem::replace(running, *running & !bit) & bit != 0,
        };
        self.running -= usize::from(was_running);
    }

    #[cold]
    fn cancel_without_bit(&mut self, node: NodeId, slot: u16) -> bool {
        self.latest.remove(&(node, slot)).is_some()
    }

    #[inline]
    fn is_running(&self, entry: &Entry) -> bool {
        let latest = || self.latest.get(&(entry.node, entry.timer.slot));
        match bit(entry.timer.slot) {
            0 => latest() == Some(&entry.number),
            bit => {
                self.slots[entry.node as usize].running & bit != 0
                    && latest().is_none_or(|&number| number == entry.number)
            }
        }
    }

    #[inline]
    pub fn next_tick(&self) -> Tick {
        if self.running == 0 { NEVER } else { self.wheel.next_tick() }
    }

    /// Makes `tick`'s timers the ones that are due.
    #[inline]
    pub fn open(&mut self, tick: Tick) {
        if tick == self.next_tick() {
            self.wheel.open(tick);
        }
    }

    #[inline]
    pub fn has_due(&self) -> bool {
        self.wheel.has_due()
    }

    /// Takes the next timer that is due, and gives it unless it was cancelled.
    #[inline]
    pub fn pop(&mut self) -> Option<(NodeId, Timer)> {
        let entry = *self.wheel.pop();
        self.is_running(&entry).then(|| {
            self.cancel(entry.node, entry.timer.slot);
            (entry.node, entry.timer)
        })
    }

    /// In the order set.
    pub fn running(&self, now: Tick) -> Vec<RunningTimer> {
        let running = self.wheel.pending(now).filter(|(_, entry)| self.is_running(entry));
        let mut timers: Vec<_> = running
            .map(|(expiry, &Entry { node, timer, number, set })| RunningTimer {
                node,
                timer,
                number,
                set,
                expiry,
            })
            .collect();
        timers.sort_unstable_by_key(|timer| timer.number);
        timers
    }

    pub fn bytes(&self) -> usize {
        self.wheel.bytes() + size_of_val(&self.slots[..]) + 24 * self.latest.capacity()
    }
}
