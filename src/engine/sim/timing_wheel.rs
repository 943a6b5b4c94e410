//! Things due at future ticks, in order of tick and then of insertion, in constant time each.

use crate::engine::ids::{NEVER, Tick};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Ticks ahead that the wheel covers. Anything later waits in a heap.
pub const SPAN: usize = 1024;
const WORDS: usize = SPAN / 64;
const NIL: u32 = u32::MAX;

/// One tick's slots, linked in the order added.
#[derive(Clone, Copy)]
struct List {
    first: u32,
    last: u32,
}

const EMPTY: List = List { first: NIL, last: NIL };

/// A slot that is due beyond the wheel's span. The soonest tick's latest slot is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Far {
    tick: Reverse<Tick>,
    inserted: u64,
    slot: u32,
}

impl Far {
    fn tick(&self) -> Tick {
        self.tick.0
    }
}

/// Which ticks have something due, apart from the things, so that it is compiled once.
#[derive(Clone)]
struct Wheel {
    lists: Box<[List; SPAN]>,
    occupied: [u64; WORDS],
    occupied_words: u32,
    far: BinaryHeap<Far>,
    /// The far slots that are not yet in the heap. A run may end before it needs them in order.
    unsorted: Vec<Far>,
    far_count: u64,
    far_tick: Tick,
    /// The first tick with anything due, apart from the one that is open.
    upcoming: Tick,
}

impl Wheel {
    fn new() -> Self {
        Self {
            lists: Box::new([EMPTY; SPAN]),
            occupied: [0; WORDS],
            occupied_words: 0,
            far: BinaryHeap::new(),
            unsorted: Vec::new(),
            far_count: 0,
            far_tick: NEVER,
            upcoming: NEVER,
        }
    }

    fn clear(&mut self) {
        for (word, bits) in self.occupied.iter_mut().enumerate() {
            while *bits != 0 {
                self.lists[word * 64 + bits.trailing_zeros() as usize] = EMPTY;
                *bits &= *bits - 1;
            }
        }
        self.far.clear();
        self.unsorted.clear();
        self.occupied_words = 0;
        self.far_tick = NEVER;
        self.upcoming = NEVER;
    }

    /// Marks a tick as occupied, and gives its list.
    fn occupy(&mut self, tick: Tick) -> &mut List {
        let bucket = tick as usize % SPAN;
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.occupied_words |= 1 << (bucket / 64);
        &mut self.lists[bucket]
    }

    #[cold]
    #[inline(never)]
    fn add_far(&mut self, slot: u32, tick: Tick) {
        self.far_count += 1;
        self.unsorted.push(Far { tick: Reverse(tick), inserted: self.far_count, slot });
        self.far_tick = self.far_tick.min(tick);
    }

    /// Takes away a tick's list.
    fn take(&mut self, tick: Tick) -> u32 {
        let bucket = tick as usize % SPAN;
        let word = &mut self.occupied[bucket / 64];
        *word &= !(1 << (bucket % 64));
        self.occupied_words &= !(u32::from(*word == 0) << (bucket / 64));
        std::mem::replace(&mut self.lists[bucket], EMPTY).first
    }

    #[cold]
    #[inline(never)]
    fn take_far(&mut self) -> u32 {
        self.far.extend(self.unsorted.drain(..));
        let slot = self.far.pop().map_or(NIL, |far| far.slot);
        self.far_tick = self.far.peek().map_or(NEVER, Far::tick);
        slot
    }

    fn search(&self, now: Tick) -> Tick {
        if self.occupied_words == 0 {
            return self.far_tick;
        }
        let here = now as usize % SPAN;
        let ahead = self.occupied[here / 64] >> (here % 64);
        let after = here / 64 + 1;
        let twice = self.occupied_words | self.occupied_words << WORDS;
        let word = (after + (twice >> after).trailing_zeros() as usize) % WORDS;
        let later = word * 64 + self.occupied[word].trailing_zeros() as usize;
        let wait = std::hint::select_unpredictable(
            ahead != 0,
            ahead.trailing_zeros() as usize,
            later.wrapping_sub(here) % SPAN,
        );
        self.far_tick.min(now + wait as Tick)
    }

    fn pending(&self, now: Tick, due: u32, next: &dyn Fn(u32) -> u32) -> Vec<(Tick, usize)> {
        let mut all = Vec::new();
        for tick in now..now + SPAN as Tick {
            let mut slot = if tick == now { due } else { self.lists[tick as usize % SPAN].first };
            while slot != NIL {
                all.push((tick, slot as usize));
                slot = next(slot);
            }
        }
        all.extend(
            self.far.iter().chain(&self.unsorted).map(|far| (far.tick(), far.slot as usize)),
        );
        all
    }
}

#[derive(Clone, Copy)]
pub struct Slot<T> {
    pub item: T,
    next: u32,
}

#[derive(Clone)]
pub struct TimingWheel<T> {
    wheel: Wheel,
    pub slots: Vec<Slot<T>>,
    /// The next slot of the tick that is open.
    due: u32,
    free: u32,
}

impl<T: Clone> TimingWheel<T> {
    pub fn new() -> Self {
        Self { wheel: Wheel::new(), slots: Vec::new(), due: NIL, free: NIL }
    }

    /// After a run that ended by itself, every slot is free and stays ready for the next.
    pub fn clear(&mut self) {
        if self.has_due() || self.next_tick() != NEVER {
            self.wheel.clear();
            self.slots.clear();
            self.due = NIL;
            self.free = NIL;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + 24 * (self.wheel.far.len() + self.wheel.unsorted.len())
    }

    pub fn has_free_slot(&self) -> bool {
        (self.free as usize) < self.slots.len()
    }

    /// `tick` must be later than `now`. `ROUTINE` promises a free slot, and a tick within [`SPAN`].
    /// Gives the item's place in `slots`.
    // The compiler would not inline this, and callgrind shows that the call matters.
    #[inline(always)]
    pub fn push<const ROUTINE: bool>(&mut self, now: Tick, tick: Tick, item: T) -> usize {
        if !ROUTINE && !self.has_free_slot() {
            self.free = self.slots.len() as u32;
            self.slots.push(Slot { item: item.clone(), next: NIL });
        }
        let place = self.free;
        self.free =
            std::mem::replace(&mut self.slots[place as usize], Slot { item, next: NIL }).next;
        self.wheel.upcoming = self.wheel.upcoming.min(tick);
        if !ROUTINE && tick - now >= SPAN as Tick {
            self.wheel.add_far(place, tick);
            return place as usize;
        }
        let list = self.wheel.occupy(tick);
        let last = std::mem::replace(&mut list.last, place);
        *self.slots.get_mut(last as usize).map_or(&mut list.first, |slot| &mut slot.next) = place;
        place as usize
    }

    #[inline(never)]
    pub fn push_rarely(&mut self, now: Tick, tick: Tick, item: T) {
        self.push::<false>(now, tick, item);
    }

    /// The next tick with something due, or [`NEVER`].
    pub fn next_tick(&self) -> Tick {
        self.wheel.upcoming
    }

    /// Makes `tick`'s items the ones that [`Self::pop`] gives. No earlier item may remain.
    // The compiler would not inline this, and the benchmarks show that the call matters.
    #[inline(always)]
    pub fn open(&mut self, tick: Tick) {
        self.due = self.wheel.take(tick);
        // What waited in the heap was added before anything on the wheel, so it goes first.
        while self.wheel.far_tick == tick {
            let place = self.wheel.take_far();
            self.slots[place as usize].next = std::mem::replace(&mut self.due, place);
        }
        // Searching now, rather than after the deliveries, lets the processor overlap the two.
        self.wheel.upcoming = self.wheel.search(tick);
    }

    pub fn has_due(&self) -> bool {
        (self.due as usize) < self.slots.len()
    }

    /// Call only while [`Self::has_due`].
    pub fn pop(&mut self) -> &mut T {
        let slot = &mut self.slots[self.due as usize];
        (self.due, self.free) = (std::mem::replace(&mut slot.next, self.free), self.due);
        &mut slot.item
    }

    /// Where the open tick's items lie in `slots`, in order.
    pub fn due_places(&self) -> impl Iterator<Item = u32> {
        let real = |place: u32| (place != NIL).then_some(place);
        std::iter::successors(real(self.due), move |&place| real(self.slots[place as usize].next))
    }

    /// Puts the open tick's items in the order of their keys.
    pub fn sort_due(&mut self, key: impl Fn(&T) -> u32) {
        let key = |place: u32| key(&self.slots[place as usize].item);
        if self.due_places().is_sorted_by_key(key) {
            return;
        }
        let mut places: Vec<_> = self.due_places().map(|place| (key(place), place)).collect();
        places.sort_unstable();
        self.due = NIL;
        for (_, place) in places.into_iter().rev() {
            self.slots[place as usize].next = std::mem::replace(&mut self.due, place);
        }
    }

    /// Everything still to come, with its tick and its place.
    pub fn pending(&self, now: Tick) -> impl Iterator<Item = (Tick, usize, &T)> {
        let places = self.wheel.pending(now, self.due, &|place| self.slots[place as usize].next);
        places.into_iter().map(|(tick, place)| (tick, place, &self.slots[place].item))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rng::{Random, Stream};

    #[test]
    fn agrees_with_a_sorted_list() {
        for reach in [1, 3, 100, 1023, 1024, 5000] {
            let mut random = Random::new(reach, Stream::Delays);
            let mut wheel = TimingWheel::new();
            let mut model = Vec::new();
            let mut now = 0;
            let mut count = 0;
            while count < 3000 || !model.is_empty() {
                for _ in 0..if count < 3000 { 1 + random.below(3) } else { 0 } {
                    let tick = now + 1 + Tick::from(random.below(reach));
                    count += 1;
                    wheel.push::<false>(now, tick, count);
                    model.push((tick, count));
                }
                model.sort_unstable();
                assert_eq!(wheel.pending(now).count(), model.len());
                now = wheel.next_tick();
                assert_eq!(now, model[0].0);
                wheel.open(now);
                while wheel.has_due() {
                    assert_eq!((now, *wheel.pop()), model.remove(0));
                }
            }
            assert_eq!(wheel.next_tick(), NEVER);
        }
    }
}
