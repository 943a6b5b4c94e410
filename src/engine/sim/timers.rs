//! Every node's timers. A cancelled one stays on the wheel, and is skipped when its tick comes.
//! While none is running, the wheel counts as empty, so a run does not wait for cancelled ones.
//!
//! Heartbeats put off the same timer again and again. Such a timer keeps the entry that it has, which
//! moves on to the real expiry when its own tick comes.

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
    /// The low bits of its number, which tell it from the others of its slot.
    number: u32,
}

/// The timer that was last set in a slot.
#[derive(Clone, Copy)]
struct Latest {
    note: u16,
    number: u64,
    set: Tick,
    expiry: Tick,
    /// The number of the entry that stands for it, which may be an earlier timer's.
    entry: u32,
    /// That entry's tick.
    queued: Tick,
}

/// 32 of a node's slots, as bits.
#[derive(Clone, Copy, Default)]
struct Slots {
    running: u32,
    /// The slots that may have an entry on the wheel.
    used: u32,
}

/// The most groups of [`Slots`] that all nodes may have together, besides one each.
const MAX_GROUPS: usize = 1 << 24;

#[derive(Clone)]
pub struct Timers {
    wheel: TimingWheel<Entry>,
    nodes: usize,
    /// Slots 0 to 31 of each node, then 32 to 63 of each, and so on as they are needed.
    slots: Vec<Slots>,
    /// The timer in each slot that has several entries on the wheel, or that has no bit.
    latest: FxHashMap<(NodeId, u16), Latest>,
    /// In a watched run, each entry's whole number and when it was set, by its place on the wheel.
    history: Option<Vec<(u64, Tick)>>,
    running: usize,
    /// Up to this tick, entries that have moved may be out of order.
    unordered_until: Tick,
    /// How many have been set.
    pub count: u64,
    /// The longest that any could have been set for.
    pub longest: Tick,
    /// How many of the schedule's timers have been set.
    scheduled: usize,
    durations: Random,
}

impl Timers {
    /// Call [`Self::reset`] before use.
    pub fn new(nodes: u32, watched: bool) -> Self {
        Self {
            wheel: TimingWheel::new(),
            nodes: nodes as usize,
            slots: vec![Slots::default(); nodes as usize],
            latest: FxHashMap::default(),
            history: watched.then(Vec::new),
            running: 0,
            unordered_until: 0,
            count: 0,
            longest: 0,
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
        self.running = 0;
        self.unordered_until = 0;
        self.count = 0;
        self.scheduled = 0;
        self.longest = 0;
        self.durations = Random::new(seed, Stream::Timeouts);
    }

    /// Where a slot's bits are in `slots`, if they are anywhere, and which bit is its own.
    fn locate(&self, node: NodeId, slot: u16) -> (usize, u32) {
        let first = u64::from(slot / 32) * self.nodes as u64;
        ((first + u64::from(node)).min(u32::MAX.into()) as usize, 1 << (slot % 32))
    }

    /// The kind of change is known where a handler asks for it.
    // The compiler would not inline this, and callgrind shows that the call matters.
    #[inline(always)]
    pub fn change(&mut self, node: NodeId, change: TimerChange, now: Tick, schedule: &Schedule) {
        match change {
            TimerChange::Set(timer, shortest, longest) => {
                self.longest = self.longest.max(longest);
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
        for slots in self.slots[node as usize..].iter_mut().step_by(self.nodes) {
            self.running -= std::mem::take(&mut slots.running).count_ones() as usize;
        }
        let with_bits = 32 * self.slots.len() / self.nodes;
        let without =
            |&(owner, slot): &(NodeId, u16)| owner == node && usize::from(slot) >= with_bits;
        if self.slots.len() + self.nodes > MAX_GROUPS {
            self.running -= self.latest.extract_if(|key, _| without(key)).count();
        }
    }

    #[inline]
    fn set(&mut self, node: NodeId, timer: Timer, now: Tick, due: Tick, schedule: &Schedule) {
        self.count += 1;
        let expiry = match schedule.timers.get(self.scheduled) {
            Some(&(number, tick)) if number == self.count => {
                self.scheduled += 1;
                tick
            }
            _ => due.min(LAST_TICK),
        };
        let expiry = expiry.max(now + 1);
        let (at, bit) = self.locate(node, timer.slot);
        let Timer { slot, note } = timer;
        if self.slots.get(at).is_some_and(|slots| slots.running & bit != 0)
            && let Some(latest) = self.latest.get_mut(&(node, slot))
            && latest.queued < expiry
        {
            *latest = Latest { note, number: self.count, set: now, expiry, ..*latest };
            return;
        }
        self.add(node, timer, now, expiry);
    }

    /// Gives the timer that has just been counted an entry of its own.
    #[inline(never)]
    fn add(&mut self, node: NodeId, timer: Timer, now: Tick, expiry: Tick) {
        let (at, bit) = self.locate(node, timer.slot);
        let Timer { slot, note } = timer;
        while at >= self.slots.len() && self.slots.len() + self.nodes <= MAX_GROUPS {
            self.slots.resize(self.slots.len() + self.nodes, Slots::default());
        }
        self.cancel(node, slot);
        if self.running == 0 {
            self.wheel.clear();
        }
        self.running += 1;
        let entry = Entry { node, timer, number: self.count as u32 };
        let place = self.wheel.push::<false>(now, expiry, entry);
        if let Some(history) = &mut self.history {
            history.resize(self.wheel.slots.len(), (0, 0));
            history[place] = (self.count, now);
        }
        let is_alone = self.slots.get_mut(at).is_some_and(|slots| {
            let was_used = slots.used & bit != 0;
            slots.running |= bit;
            slots.used |= bit;
            !was_used
        });
        if !is_alone {
            let number = self.count;
            let latest =
                Latest { note, number, set: now, expiry, entry: entry.number, queued: expiry };
            self.latest.insert((node, slot), latest);
        }
    }

    fn cancel(&mut self, node: NodeId, slot: u16) {
        let (at, bit) = self.locate(node, slot);
        let was_running = match self.slots.get_mut(at) {
            Some(Slots { running, .. }) => std::mem::replace(running, *running & !bit) & bit != 0,
            None => self.cancel_without_bit(node, slot),
        };
        self.running -= usize::from(was_running);
    }

    #[cold]
    fn cancel_without_bit(&mut self, node: NodeId, slot: u16) -> bool {
        self.latest.remove(&(node, slot)).is_some()
    }

    fn latest_of(&self, entry: &Entry) -> Option<&Latest> {
        self.latest.get(&(entry.node, entry.timer.slot))
    }

    /// Whether an entry stands for a timer that is running.
    fn is_running(&self, entry: &Entry) -> bool {
        let (at, bit) = self.locate(entry.node, entry.timer.slot);
        let is_its_own = |latest: &Latest| latest.entry == entry.number;
        match self.slots.get(at) {
            Some(slots) => slots.running & bit != 0 && self.latest_of(entry).is_none_or(is_its_own),
            None => self.latest_of(entry).is_some_and(is_its_own),
        }
    }

    /// Moves an entry that is due on to its timer's expiry, and says whether that is later.
    fn put_off(&mut self, Entry { node, timer, .. }: Entry) -> bool {
        let latest = self.latest.get_mut(&(node, timer.slot));
        let Some(latest) = latest.filter(|latest| latest.queued < latest.expiry) else {
            return false;
        };
        let now = std::mem::replace(&mut latest.queued, latest.expiry);
        latest.entry = latest.number as u32;
        let timer = Timer { note: latest.note, ..timer };
        self.wheel.push_rarely(now, latest.expiry, Entry { node, timer, number: latest.entry });
        self.unordered_until = self.unordered_until.max(latest.expiry);
        true
    }

    #[inline]
    pub fn next_tick(&self) -> Tick {
        if self.running == 0 { NEVER } else { self.wheel.next_tick() }
    }

    /// Makes `tick`'s timers the ones that are due.
    #[inline]
    pub fn open(&mut self, tick: Tick) {
        if tick == self.next_tick() {
            self.open_wheel(tick);
        }
    }

    #[inline(never)]
    fn open_wheel(&mut self, tick: Tick) {
        self.wheel.open(tick);
        if tick <= self.unordered_until {
            let next = (self.count + 1) as u32;
            self.wheel.sort_due(|entry| entry.number.wrapping_sub(next));
        }
    }

    #[inline]
    pub fn has_due(&self) -> bool {
        self.wheel.has_due()
    }

    /// Takes the next timer that is due, and gives it unless it was cancelled or put off.
    #[inline]
    pub fn pop(&mut self) -> Option<(NodeId, Timer)> {
        let entry = *self.wheel.pop();
        let (at, bit) = self.locate(entry.node, entry.timer.slot);
        let is_alone = self.latest.is_empty();
        let expires = match self.slots.get_mut(at) {
            Some(slots) if is_alone => {
                slots.used &= !bit;
                slots.running & bit != 0
            }
            _ => self.is_running(&entry) && !self.put_off(entry),
        };
        expires.then(|| {
            self.cancel(entry.node, entry.timer.slot);
            (entry.node, entry.timer)
        })
    }

    /// Whether any timer is running that passes `test`, given its node and expiry.
    pub fn any_running(&self, now: Tick, test: impl Fn(NodeId, Tick) -> bool) -> bool {
        let mut pending = self.wheel.pending(now);
        pending.any(|(tick, _, entry)| {
            let expiry = self.latest_of(entry).map_or(tick, |latest| latest.expiry);
            self.is_running(entry) && test(entry.node, expiry)
        })
    }

    /// A watched run's timers, in the order set.
    pub fn running(&self, now: Tick) -> Vec<RunningTimer> {
        let Some(history) = &self.history else { return Vec::new() };
        let running = self.wheel.pending(now).filter(|(.., entry)| self.is_running(entry));
        let mut timers: Vec<_> = running
            .map(|(expiry, place, entry @ &Entry { node, timer, .. })| {
                if let Some(&Latest { note, number, set, expiry, .. }) = self.latest_of(entry) {
                    let timer = Timer { note, ..timer };
                    return RunningTimer { node, timer, number, set, expiry };
                }
                let (number, set) = history[place];
                RunningTimer { node, timer, number, set, expiry }
            })
            .collect();
        timers.sort_by_key(|timer| timer.number);
        timers
    }

    pub fn bytes(&self) -> usize {
        let history = self.history.as_deref().map_or(0, size_of_val);
        let latest = size_of::<((NodeId, u16), Latest)>() * self.latest.capacity();
        self.wheel.bytes() + size_of_val(&self.slots[..]) + history + latest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timers_that_are_set_again_expire_in_the_order_last_set() {
        for unit in [1, 400] {
            let mut random = Random::new(unit as u32, Stream::Coins);
            let mut timers = Timers::new(3, true);
            timers.reset(0);
            let mut model: Vec<(Tick, NodeId, Timer)> = Vec::new();
            for now in (0..3000).map(|step| step * unit) {
                timers.open(now);
                for _ in 0..random.below(5) {
                    let node = random.below(3);
                    let timer = Timer { slot: random.below(2) as u16, note: random.bits() as u16 };
                    let ticks = unit * Tick::from(random.below(9));
                    model.retain(|&(_, owner, held)| (owner, held.slot) != (node, timer.slot));
                    let mut change = TimerChange::Cancel(timer.slot);
                    if ticks > 0 {
                        change = TimerChange::Set(timer, ticks, ticks);
                        model.push((now + ticks, node, timer));
                    }
                    timers.change(node, change, now, &Schedule::default());
                }
                let running = timers.running(now).into_iter();
                assert_eq!(Vec::from_iter(running.map(|it| (it.expiry, it.node, it.timer))), model);
                let mut expired = Vec::new();
                while timers.has_due() {
                    expired.extend(timers.pop().map(|(node, timer)| (now, node, timer)));
                }
                assert_eq!(expired, Vec::from_iter(model.extract_if(.., |held| held.0 == now)));
            }
        }
    }
}
