//! The messages of an untimed run. Each takes one tick, so they form one queue.

/// The most slots that are added before they are needed.
const GROWTH: usize = 1 << 15;

/// This tick's deliveries are `head..due`, and the next tick's are `due..filled`. The other slots
/// hold stale copies, so that sending is one comparison and one store.
pub(in crate::engine) struct UnitQueue<E> {
    pub slots: Vec<E>,
    pub head: usize,
    pub due: usize,
    pub filled: usize,
    /// What found no free slot.
    pub overflow: Vec<E>,
}

impl<E: Copy> UnitQueue<E> {
    pub const EMPTY: Self =
        Self { slots: Vec::new(), head: 0, due: 0, filled: 0, overflow: Vec::new() };

    /// Allocates for about this many waiting messages. Doubling up to them would copy them all,
    /// and leave holes in wasm memory.
    #[inline(never)]
    pub fn expect(&mut self, waiting: u64) {
        // The queue moves on through the slots before it goes back to the front.
        let slots = usize::try_from(waiting + waiting / 2).unwrap_or(0);
        _ = self.slots.try_reserve_exact(slots.saturating_sub(self.slots.len()));
    }

    /// Takes in the overflow, and frees `room` slots after it. There must be a message.
    #[inline(never)]
    pub fn make_room(&mut self, room: usize) {
        let (waiting, needed) = (self.filled - self.head, self.overflow.len() + room);
        let crowded = self.filled + needed > self.slots.len();
        // Moving a short queue to the front keeps it in the cache.
        if self.head > if crowded { waiting } else { 8 * waiting } {
            self.slots.copy_within(self.head..self.filled, 0);
            (self.head, self.due, self.filled) = (0, self.due - self.head, waiting);
        }
        if self.filled + needed > self.slots.len() {
            let filler = *self.overflow.first().unwrap_or_else(|| &self.slots[0]);
            self.slots.resize(self.filled + needed + (self.filled / 8).min(GROWTH), filler);
        }
        self.slots[self.filled..][..self.overflow.len()].copy_from_slice(&self.overflow);
        self.filled += self.overflow.len();
        self.overflow.clear();
    }
}
