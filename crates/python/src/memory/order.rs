//! The fixed order of a set: increasing, so that it does not depend on how the set was built.

use super::Heap;
use super::table::Entry;
use crate::value::Ref;
use crate::{Layout, Value, Word};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// How many parts of a member decide its place. Members that agree so far keep their order.
const PARTS: usize = 16;
/// Likewise for the bytes of a string.
const BYTES: usize = 64;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part<'a> {
    End,
    /// The bits of the nearest float, arranged to sort, and the exact integer.
    Number(i64, i64),
    Text(&'a [u8]),
    Class(u16),
    Member(usize),
}

impl Heap {
    /// The entries of a dict or set, in the order that a program sees.
    pub(super) fn ordered(&self, table: Word) -> SmallVec<[Entry; 8]> {
        let view = self.table(table);
        let mut entries: SmallVec<_> = view.entries().filter(|it| it.key.is_set()).collect();
        if !table.is_set_of_members() || view.is_tidy() {
            return entries;
        }
        let (mut rest, added) = entries.split_at_mut(view.live_and_sorted());
        added.sort_by(|a, b| self.rank(a.key, b.key));
        let mut merged = SmallVec::with_capacity(view.len());
        for &mut entry in added {
            let before;
            let place = rest.partition_point(|it| self.rank(it.key, entry.key).is_le());
            (before, rest) = rest.split_at_mut(place);
            merged.extend_from_slice(before);
            merged.push(entry);
        }
        merged.extend_from_slice(rest);
        merged
    }

    /// The keys and values of a dict or set, in the order that a program sees.
    pub fn entries(&self, table: Value) -> Vec<(Value, Value)> {
        let entries = self.ordered(table.reference());
        entries.iter().map(|entry| (self.value(entry.key), self.value(entry.value))).collect()
    }

    /// Makes positions in the table follow that order. No program can tell.
    pub(crate) fn tidy(&mut self, table: Word) {
        if !self.table(table).is_tidy()
            && let Some(at) = self.place_of(table)
        {
            self.arrange(at, &self.ordered(table));
        }
    }

    fn rank(&self, a: Word, b: Word) -> Ordering {
        if let Some((a, b)) = a.doubled_ints(b) {
            return a.cmp(&b);
        }
        let [a, b] = [a, b].map(|word| {
            let mut parts = SmallVec::new();
            self.flatten(self.value(word), &mut parts);
            parts
        });
        a.cmp(&b)
    }

    fn flatten<'a>(&'a self, value: Value, parts: &mut SmallVec<[Part<'a>; PARTS]>) {
        let (value, class) = (self.plain(value), self.class(value.class()));
        if let Some(float) = value.as_float() {
            let bits = float.to_bits() as i64;
            let sortable = if bits < 0 { bits ^ i64::MAX } else { bits };
            return parts.push(Part::Number(sortable, value.as_int().unwrap_or(float as i64)));
        } else if let Some(text) = self.as_str(value) {
            return parts.push(Part::Text(&text.as_bytes()[..text.len().min(BYTES)]));
        }
        parts.push(Part::Class(value.class().0));
        match value {
            Value::Record(member) if class.layout == Layout::Enum => {
                parts.push(Part::Member(member.at()));
            }
            Value::Record(Ref(record)) if class.layout == Layout::Tuple || class.frozen => {
                for item in self.values(self.words(record)) {
                    if parts.len() >= PARTS {
                        return;
                    }
                    self.flatten(item, parts);
                }
                parts.push(Part::End);
            }
            _ => {}
        }
    }
}
