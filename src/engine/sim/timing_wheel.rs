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

/// The lists of the ticks within [`SPAN`].
#[derive(Clone)]
struct Near {
    lists: [List; SPAN],
    occupied: [u64; WORDS],
}

impl Near {
    #[inline(always)]
    fn append<T>(&mut self, tick: Tick, place: u32, slots: &mut [Slot<T>]) {
        let bucket = tick as usize % SPAN;
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        let list = &mut self.lists[bucket];
        let last = std::mem::replace(&mut list.last, place);
        *slots.get_mut(last as usize).map_or(&mut list.first, |slot| &mut slot.next) = place;
    }

    /// Takes away a tick's list.
    fn take(&mut self, tick: Tick) -> u32 {
        let bucket = tick as usize % SPAN;
        self.occupied[bucket / 64] &= !(1 << (bucket % 64));
        std::mem::replace(&mut self.lists[bucket], EMPTY).first
    }

    /// The 64 ticks from this one on, as bits.
    fn ahead(&self, tick: Tick) -> u64 {
        let (word, bit) = (tick as usize % SPAN / 64, tick % 64);
        self.occupied[word] >> bit | self.occupied[(word + 1) % WORDS] << 1 << (63 - bit)
    }

    /// The first tick with a list, or [`NEVER`].
    #[inline(always)]
    fn search(&self, now: Tick) -> Tick {
        let mut tick = now;
        let mut ahead = self.ahead(now);
        while ahead == 0 {
            tick += 64;
            if tick >= now.saturating_add(SPAN as Tick) {
                return NEVER;
            }
            ahead = self.ahead(tick);
        }
        tick + Tick::from(ahead.trailing_zeros())
    }
}

/// Which ticks have something due, apart from the things, so that it is compiled once.
#[derive(Clone)]
struct Wheel {
    near: Box<Near>,
    far: BinaryHeap<Far>,
    /// The far slots that are not yet in the heap. A run may end before it needs them in order.
    unsorted: Vec<Far>,
    far_count: u64,
    far_tick: Tick,
}

impl Wheel {
    fn new() -> Self {
        Self {
            near: Box::new(Near { lists: [EMPTY; SPAN], occupied: [0; WORDS] }),
            far: BinaryHeap::new(),
            unsorted: Vec::new(),
            far_count: 0,
            far_tick: NEVER,
        }
    }

    fn clear(&mut self) {
        let Near { lists, occupied } = &mut *self.near;
        for (word, bits) in occupied.iter_mut().enumerate() {
            while *bits != 0 {
                lists[word * 64 + bits.trailing_zeros() as usize] = EMPTY;
                *bits &= *bits - 1;
            }
        }
        self.far.clear();
        self.unsorted.clear();
        self.far_tick = NEVER;
    }

    #[cold]
    #[inline(never)]
    fn add_far(&mut self, slot: u32, tick: Tick) {
        self.far_count += 1;
        self.unsorted.push(Far { tick: Reverse(tick), inserted: self.far_count, slot });
        self.far_tick = self.far_tick.min(tick);
    }

    #[cold]
    #[inline(never)]
    fn take_far(&mut self) -> u32 {
        self.far.extend(self.unsorted.drain(..));
        let slot = self.far.pop().map_or(NIL, |far| far.slot);
        self.far_tick = self.far.peek().map_or(NEVER, Far::tick);
        slot
    }

    fn pending(&self, now: Tick, due: u32, next: &dyn Fn(u32) -> u32) -> Vec<(Tick, usize)> {
        let mut all = Vec::new();
        for tick in now..now + SPAN as Tick {
            let mut slot =
                if tick == now { due } else { self.near.lists[tick as usize % SPAN].first };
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

/// The part of a wheel that changes with every item.
#[derive(Clone, Copy)]
pub struct Position {
    /// The next slot of the tick that is open.
    due: u32,
    free: u32,
    /// The first tick with anything due, apart from the one that is open.
    upcoming: Tick,
}

impl Position {
    const START: Self = Self { due: NIL, free: NIL, upcoming: NEVER };

    /// Puts an item in a free slot, and gives its place.
    #[inline(always)]
    fn fill<T>(&mut self, slots: &mut [Slot<T>], tick: Tick, item: T) -> u32 {
        let place = self.free;
        self.free = std::mem::replace(&mut slots[place as usize], Slot { item, next: NIL }).next;
        self.upcoming = self.upcoming.min(tick);
        place
    }

    fn pop<'a, T>(&mut self, slots: &'a mut [Slot<T>]) -> &'a mut T {
        let slot = &mut slots[self.due as usize];
        (self.due, self.free) = (std::mem::replace(&mut slot.next, self.free), self.due);
        &mut slot.item
    }
}

/// A wheel that has nothing beyond its span and need not grow, and so makes no call. Its user gives
/// `position` back to the wheel, and then calls [`TimingWheel::account`].
pub struct Cursor<'a, T> {
    near: &'a mut Near,
    slots: &'a mut [Slot<T>],
    pub position: Position,
}

impl<T> Cursor<'_, T> {
    #[inline(always)]
    pub fn push(&mut self, tick: Tick, item: T) {
        let place = self.position.fill(self.slots, tick, item);
        self.near.append(tick, place, self.slots);
    }

    pub fn has_due(&self) -> bool {
        (self.position.due as usize) < self.slots.len()
    }

    pub fn pop(&mut self) -> &mut T {
        self.position.pop(self.slots)
    }

    /// Opens the next tick with something due, unless it is after `last`.
    #[inline(always)]
    pub fn open_next(&mut self, last: Tick) -> Option<Tick> {
        let tick = self.position.upcoming;
        if tick > last {
            return None;
        }
        self.position.due = self.near.take(tick);
        self.position.upcoming = self.near.search(tick);
        Some(tick)
    }
}

#[derive(Clone)]
pub struct TimingWheel<T> {
    wheel: Wheel,
    pub slots: Vec<Slot<T>>,
    pub position: Position,
    in_use: usize,
}

impl<T: Clone> TimingWheel<T> {
    pub fn new() -> Self {
        Self { wheel: Wheel::new(), slots: Vec::new(), position: Position::START, in_use: 0 }
    }

    /// After a run that ended by itself, every slot is free and stays ready for the next.
    pub fn clear(&mut self) {
        if self.in_use > 0 {
            self.wheel.clear();
            self.slots.clear();
            self.position = Position::START;
            self.in_use = 0;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + 24 * (self.wheel.far.len() + self.wheel.unsorted.len())
    }

    pub fn in_use(&self) -> usize {
        self.in_use
    }

    pub fn bytes_in_use(&self) -> u64 {
        self.in_use as u64 * size_of::<Slot<T>>() as u64
    }

    pub fn has_free_slot(&self) -> bool {
        (self.position.free as usize) < self.slots.len()
    }

    /// `tick` must be later than `now`. `ROUTINE` promises a free slot, and a tick within [`SPAN`].
    /// Gives the item's place in `slots`.
    // The compiler would not inline this, and callgrind shows that the call matters.
    #[inline(always)]
    pub fn push<const ROUTINE: bool>(&mut self, now: Tick, tick: Tick, item: T) -> usize {
        if !ROUTINE && !self.has_free_slot() {
            self.add_slot(item.clone());
        }
        self.in_use += 1;
        let place = self.position.fill(&mut self.slots, tick, item);
        if !ROUTINE && tick - now >= SPAN as Tick {
            self.wheel.add_far(place, tick);
        } else {
            self.wheel.near.append(tick, place, &mut self.slots);
        }
        place as usize
    }

    #[inline(never)]
    pub fn push_rarely(&mut self, now: Tick, tick: Tick, item: T) {
        self.push::<false>(now, tick, item);
    }

    /// Adds a free slot, which holds a stale item.
    fn add_slot(&mut self, item: T) {
        let next = std::mem::replace(&mut self.position.free, self.slots.len() as u32);
        self.slots.push(Slot { item, next });
    }

    /// Makes sure of `count` free slots, unless there is no item yet to copy into new ones.
    pub fn reserve(&mut self, count: usize) -> bool {
        while self.slots.len() < self.in_use + count {
            let Some(first) = self.slots.first() else { return false };
            self.add_slot(first.item.clone());
        }
        true
    }

    pub fn cursor(&mut self) -> Cursor<'_, T> {
        Cursor { near: &mut self.wheel.near, slots: &mut self.slots, position: self.position }
    }

    /// Counts the items that a cursor has pushed and popped.
    pub fn account(&mut self, pushed: usize, popped: usize) {
        self.in_use = self.in_use + pushed - popped;
    }

    /// The next tick with something due, or [`NEVER`].
    pub fn next_tick(&self) -> Tick {
        self.position.upcoming
    }

    /// Makes `tick`'s items the ones that [`Self::pop`] gives. No earlier item may remain.
    // The compiler would not inline this, and the benchmarks show that the call matters.
    #[inline(always)]
    pub fn open(&mut self, tick: Tick) {
        let Position { due, upcoming, .. } = &mut self.position;
        if tick != *upcoming {
            return;
        }
        *due = self.wheel.near.take(tick);
        // What waited in the heap was added before anything on the wheel, so it goes first.
        while self.wheel.far_tick == tick {
            let place = self.wheel.take_far();
            self.slots[place as usize].next = std::mem::replace(due, place);
        }
        // Searching now, rather than after the deliveries, lets the processor overlap the two.
        *upcoming = self.wheel.near.search(tick).min(self.wheel.far_tick);
    }

    pub fn has_due(&self) -> bool {
        (self.position.due as usize) < self.slots.len()
    }

    /// Call only while [`Self::has_due`].
    pub fn pop(&mut self) -> &mut T {
        self.in_use -= 1;
        self.position.pop(&mut self.slots)
    }

    /// Where the open tick's items lie in `slots`, in order.
    pub fn due_places(&self) -> impl Iterator<Item = u32> {
        let real = |place: u32| (place != NIL).then_some(place);
        std::iter::successors(real(self.position.due), move |&place| {
            real(self.slots[place as usize].next)
        })
    }

    /// Puts the open tick's items in the order of their keys.
    pub fn sort_due(&mut self, key: impl Fn(&T) -> u32) {
        let key = |place: u32| key(&self.slots[place as usize].item);
        if self.due_places().is_sorted_by_key(key) {
            return;
        }
        let mut places: Vec<_> = self.due_places().map(|place| (key(place), place)).collect();
        places.sort_unstable();
        self.position.due = NIL;
        for (_, place) in places.into_iter().rev() {
            self.slots[place as usize].next = std::mem::replace(&mut self.position.due, place);
        }
    }

    /// Everything still to come, with its tick and its place.
    pub fn pending(&self, now: Tick) -> impl Iterator<Item = (Tick, usize, &T)> {
        let places =
            self.wheel.pending(now, self.position.due, &|place| self.slots[place as usize].next);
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
