//! Things due at future ticks, in order of tick and then of insertion, in constant time each.

use super::{NEVER, Tick};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Ticks ahead that the wheel covers. Anything later waits in a heap.
const SPAN: usize = 1024;
const WORDS: usize = SPAN / 64;
const NIL: u32 = u32::MAX;

/// The order of things, apart from the things, so that it is compiled once.
struct Wheel {
    /// Linked lists. The first `SPAN` entries head each tick's list; the rest are slots.
    next: Vec<u32>,
    tails: Box<[u32; SPAN]>,
    occupied: [u64; WORDS],
    occupied_words: u16,
    /// Tick, order of insertion, slot.
    far: BinaryHeap<Reverse<(Tick, u64, u32)>>,
    far_count: u64,
    far_tick: Tick,
    /// The first tick with anything due, apart from the one that is open.
    upcoming: Tick,
    /// The next slot of the tick that is open.
    due: u32,
    free: u32,
}

impl Clone for Wheel {
    #[inline(never)]
    fn clone(&self) -> Self {
        Self { next: self.next.clone(), tails: self.tails.clone(), far: self.far.clone(), ..*self }
    }
}

impl Wheel {
    #[inline(never)]
    fn new() -> Self {
        Self {
            next: vec![NIL; SPAN],
            tails: Box::new(std::array::from_fn(|bucket| bucket as u32)),
            occupied: [0; WORDS],
            occupied_words: 0,
            far: BinaryHeap::new(),
            far_count: 0,
            far_tick: NEVER,
            upcoming: NEVER,
            due: NIL,
            free: NIL,
        }
    }

    #[inline(always)]
    fn file(&mut self, slot: u32, now: Tick, tick: Tick) {
        self.upcoming = self.upcoming.min(tick);
        if tick - now >= SPAN as Tick {
            return self.file_far(slot, tick);
        }
        let bucket = tick as usize % SPAN;
        self.next[self.tails[bucket] as usize] = slot;
        self.tails[bucket] = slot;
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.occupied_words |= 1 << (bucket / 64);
    }

    #[cold]
    #[inline(never)]
    fn file_far(&mut self, slot: u32, tick: Tick) {
        self.far_count += 1;
        self.far.push(Reverse((tick, self.far_count, slot)));
        self.far_tick = self.far_tick.min(tick);
    }

    #[inline(always)]
    fn search(&self, now: Tick) -> Tick {
        if self.occupied_words == 0 {
            return self.far_tick;
        }
        let here = now as usize % SPAN;
        let ahead = self.occupied[here / 64] >> (here % 64);
        let after = here / 64 + 1;
        let skipped = self.occupied_words.rotate_right(after as u32).trailing_zeros() as usize;
        let word = (after + skipped) % WORDS;
        let later = word * 64 + self.occupied[word].trailing_zeros() as usize;
        let wait = std::hint::select_unpredictable(
            ahead != 0,
            ahead.trailing_zeros() as usize,
            later.wrapping_sub(here) % SPAN,
        );
        self.far_tick.min(now + wait as Tick)
    }

    #[inline(always)]
    fn open(&mut self, tick: Tick) {
        let bucket = tick as usize % SPAN;
        self.next[self.tails[bucket] as usize] = NIL;
        self.due = self.next[bucket];
        self.tails[bucket] = bucket as u32;
        let word = &mut self.occupied[bucket / 64];
        *word &= !(1 << (bucket % 64));
        self.occupied_words &= !(u16::from(*word == 0) << (bucket / 64));
        if tick == self.far_tick {
            self.open_far(tick);
        }
        // Searching now, rather than after the deliveries, lets the processor overlap the two.
        self.upcoming = self.search(tick);
    }

    /// What waited in the heap was filed before anything on the wheel, so it goes first.
    #[cold]
    #[inline(never)]
    fn open_far(&mut self, tick: Tick) {
        let (head, near) = (tick as usize % SPAN, self.due);
        let mut tail = head;
        while self.far_tick == tick {
            let Some(Reverse((_, _, slot))) = self.far.pop() else { break };
            self.next[tail] = slot;
            tail = slot as usize;
            self.far_tick = self.far.peek().map_or(NEVER, |entry| entry.0.0);
        }
        self.next[tail] = near;
        self.due = self.next[head];
    }

    fn due_slots(&self) -> impl Iterator<Item = u32> {
        let real = |slot: u32| (slot != NIL).then_some(slot);
        std::iter::successors(real(self.due), move |&slot| real(self.next[slot as usize]))
    }

    #[inline(never)]
    fn pending(&self, now: Tick) -> Vec<(Tick, usize)> {
        let mut all: Vec<_> = self.due_slots().map(|slot| (now, slot)).collect();
        for tick in now + 1..now + SPAN as Tick {
            let mut slot = tick as u32 % SPAN as u32;
            let tail = self.tails[slot as usize];
            while slot != tail {
                slot = self.next[slot as usize];
                all.push((tick, slot));
            }
        }
        all.extend(self.far.iter().map(|Reverse((tick, _, slot))| (*tick, *slot)));
        all.into_iter().map(|(tick, slot)| (tick, slot as usize - SPAN)).collect()
    }
}

#[derive(Clone)]
pub struct Calendar<T> {
    wheel: Wheel,
    pub items: Vec<T>,
}

impl<T: Copy> Calendar<T> {
    pub fn new() -> Self {
        Self { wheel: Wheel::new(), items: Vec::new() }
    }

    /// After a run that ended by itself, every slot is free and stays ready for the next.
    #[inline(never)]
    pub fn clear(&mut self) {
        if self.has_due() || self.next_tick() != NEVER {
            *self = Self::new();
        }
    }

    /// `tick` must be later than `now`.
    #[inline(always)]
    pub fn push(&mut self, now: Tick, tick: Tick, item: T) {
        let mut slot = self.wheel.free;
        if slot == NIL {
            slot = self.append(item);
        } else {
            self.wheel.free = self.wheel.next[slot as usize];
            self.items[slot as usize - SPAN] = item;
        }
        self.wheel.file(slot, now, tick);
    }

    #[inline(never)]
    fn append(&mut self, item: T) -> u32 {
        self.items.push(item);
        self.wheel.next.push(NIL);
        self.wheel.next.len() as u32 - 1
    }

    /// The next tick with something due, or [`NEVER`].
    #[inline(always)]
    pub fn next_tick(&self) -> Tick {
        self.wheel.upcoming
    }

    /// Makes `tick`'s items the ones that [`Self::pop`] gives. No earlier item may remain.
    #[inline(always)]
    pub fn open(&mut self, tick: Tick) {
        self.wheel.open(tick);
    }

    #[inline(always)]
    pub fn has_due(&self) -> bool {
        self.wheel.due != NIL
    }

    /// Call only while [`Self::has_due`].
    #[inline(always)]
    pub fn pop(&mut self) -> T {
        let slot = self.wheel.due;
        self.wheel.due = std::mem::replace(&mut self.wheel.next[slot as usize], self.wheel.free);
        self.wheel.free = slot;
        self.items[slot as usize - SPAN]
    }

    /// Where the open tick's items lie in `items`, in order.
    pub fn due_places(&self) -> impl Iterator<Item = u32> {
        self.wheel.due_slots().map(|slot| slot - SPAN as u32)
    }

    /// Everything still to come: its tick, and its place in `items`.
    pub fn pending(&self, now: Tick) -> Vec<(Tick, usize)> {
        self.wheel.pending(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::{Random, Stream};

    #[test]
    fn agrees_with_a_sorted_list() {
        for reach in [1, 3, 100, 1023, 1024, 5000] {
            let mut random = Random::new(reach, Stream::Delays);
            let (mut calendar, mut model) = (Calendar::new(), Vec::new());
            let (mut now, mut count) = (0, 0);
            while count < 3000 || !model.is_empty() {
                for _ in 0..if count < 3000 { 1 + random.below(3) } else { 0 } {
                    let tick = now + 1 + Tick::from(random.below(reach));
                    count += 1;
                    calendar.push(now, tick, count);
                    model.push((tick, count));
                }
                model.sort_unstable();
                assert_eq!(calendar.pending(now).len(), model.len());
                now = calendar.next_tick();
                assert_eq!(now, model[0].0);
                calendar.open(now);
                while calendar.has_due() {
                    assert_eq!((now, calendar.pop()), model.remove(0));
                }
            }
            assert_eq!(calendar.next_tick(), NEVER);
        }
    }
}
