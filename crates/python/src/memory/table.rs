//! The entries of a dict or set. Comparing keys can run Python code, so the caller does that.

use crate::Value;

/// Up to this many entries are searched one by one.
const SMALL: usize = 8;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) hash: u32,
    /// `Unset` once it has been removed.
    pub(crate) key: Value,
    pub(crate) value: Value,
}

#[derive(Debug, Clone)]
pub(crate) struct Table {
    /// In the order of insertion.
    entries: Vec<Entry>,
    /// Open addressing: an entry's position plus 1, or 0.
    index: Vec<u32>,
    len: u32,
    /// No gaps and, in a set, sorted.
    tidy: bool,
    /// How many of the first entries are known to be in order.
    sorted: u32,
    /// A `defaultdict`'s function.
    pub(crate) factory: Value,
}

impl Table {
    pub(crate) const ENTRY_UNITS: usize = 3;
    pub(crate) const EMPTY: Self = Self {
        entries: Vec::new(),
        index: Vec::new(),
        len: 0,
        tidy: true,
        sorted: 0,
        factory: Value::None,
    };

    /// Mixes a hash's bits by Fibonacci hashing, since those of small integers are not mixed at all.
    pub(crate) fn spread(hash: i64) -> u32 {
        ((hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    /// A dict of entries whose keys all differ.
    pub(super) fn of(entries: Vec<Entry>) -> Self {
        let mut table = Self { len: entries.len() as u32, entries, ..Self::EMPTY };
        table.reindex();
        table
    }

    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    /// Only a set's entries lack values.
    pub(crate) fn is_set(&self) -> bool {
        self.entries().next().is_some_and(|(_, value)| !value.is_set())
    }

    pub(crate) fn is_tidy(&self) -> bool {
        self.tidy
    }

    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = (Value, Value)> {
        self.live().map(|entry| (entry.key, entry.value))
    }

    pub(super) fn live(&self) -> impl DoubleEndedIterator<Item = Entry> {
        self.entries.iter().copied().filter(|entry| entry.key.is_set())
    }

    /// How many of the first of [`Self::live`] are known to be in order.
    pub(super) fn live_and_sorted(&self) -> usize {
        self.entries[..self.sorted as usize].iter().filter(|entry| entry.key.is_set()).count()
    }

    /// The entry at a position, which may be a gap.
    pub(crate) fn at(&self, position: usize) -> Option<(Value, Value)> {
        self.entries.get(position).map(|entry| (entry.key, entry.value))
    }

    /// The position and value of this very integer or string, if the table is small.
    pub(crate) fn scan(&self, key: Value) -> Option<(usize, Value)> {
        let entries = if self.index.is_empty() { &self.entries[..] } else { &[] };
        let mut keys = entries.iter().map(|entry| entry.key);
        let position = match key {
            Value::Int(int) => keys.position(|other| matches!(other, Value::Int(it) if it == int)),
            Value::Str(text) => {
                keys.position(|other| matches!(other, Value::Str(it) if it == text))
            }
            _ => None,
        }?;
        Some((position, entries[position].value))
    }

    /// The next entry with this hash, and its position. `probes` starts at 0.
    pub(crate) fn candidate(&self, hash: u32, probes: &mut usize) -> Option<(usize, Value)> {
        loop {
            let position = match self.index.len() {
                0 => *probes,
                slots => {
                    let slot = (hash as usize).wrapping_add(*probes) & (slots - 1);
                    self.index[slot].checked_sub(1)? as usize
                }
            };
            let entry = self.entries.get(position)?;
            *probes += 1;
            if entry.hash == hash && entry.key.is_set() {
                return Some((position, entry.key));
            }
        }
    }

    pub(crate) fn set(&mut self, position: usize, value: Value) {
        if let Some(entry) = self.entries.get_mut(position) {
            entry.value = value;
        }
    }

    /// Adds a key that is not there.
    pub(crate) fn push(&mut self, hash: u32, key: Value, value: Value) {
        self.entries.push(Entry { hash, key, value });
        self.len += 1;
        // A dict's order is that of insertion, and one member is in order by itself.
        self.tidy &= value.is_set() || self.len == 1;
        if self.entries.len() > SMALL.max(self.index.len() / 2) {
            self.sorted = self.live_and_sorted() as u32;
            self.entries.retain(|entry| entry.key.is_set());
            self.reindex();
        } else if !self.index.is_empty() {
            self.enter(self.entries.len() - 1);
        }
    }

    pub(crate) fn remove(&mut self, position: usize) -> Value {
        let Some(entry) = self.entries.get_mut(position).filter(|entry| entry.key.is_set()) else {
            return Value::None;
        };
        entry.key = Value::Unset;
        self.len -= 1;
        self.tidy = false;
        std::mem::replace(&mut entry.value, Value::None)
    }

    /// Makes an entry of a dict its last, or else its first.
    pub(crate) fn move_to_end(&mut self, position: usize, last: bool) {
        if last {
            self.entries[position..].rotate_left(1);
        } else {
            self.entries[..=position].rotate_right(1);
        }
        self.reindex();
    }

    pub(crate) fn clear(&mut self) {
        *self = Self { factory: self.factory, ..Self::EMPTY };
    }

    /// Takes the same entries, without gaps and in their final order.
    pub(super) fn arrange(&mut self, entries: Vec<Entry>) {
        self.sorted = entries.len() as u32;
        self.entries = entries;
        self.tidy = true;
        self.reindex();
    }

    pub(super) fn update(&mut self, mut change: impl FnMut(Value) -> Value) {
        self.factory = change(self.factory);
        for entry in &mut self.entries {
            entry.key = change(entry.key);
            entry.value = change(entry.value);
        }
    }

    fn reindex(&mut self) {
        self.index.clear();
        if self.entries.len() > SMALL {
            self.index.resize((3 * self.entries.len()).next_power_of_two(), 0);
            for position in 0..self.entries.len() {
                self.enter(position);
            }
        }
    }

    fn enter(&mut self, position: usize) {
        let mask = self.index.len() - 1;
        let mut slot = self.entries[position].hash as usize & mask;
        while self.index[slot] != 0 {
            slot = (slot + 1) & mask;
        }
        self.index[slot] = position as u32 + 1;
    }
}
