//! The fixed order of a set: increasing, so that it does not depend on how the set was built.

use super::table::Entry;
use super::{Heap, Object};
use crate::{Layout, Value};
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
    pub(super) fn ordered(&self, table: Value) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.table(table).live().collect();
        if self.layout(table) != Layout::Set || self.table(table).is_tidy() {
            return entries;
        }
        let mut added = entries.split_off(self.table(table).live_and_sorted());
        added.sort_by(|a, b| self.rank(a.key, b.key));
        let mut rest = &entries[..];
        let mut merged = Vec::with_capacity(entries.len() + added.len());
        for entry in added {
            let before;
            (before, rest) =
                rest.split_at(rest.partition_point(|it| self.rank(it.key, entry.key).is_le()));
            merged.extend(before.iter().copied().chain([entry]));
        }
        merged.extend(rest);
        merged
    }

    /// The keys and values of a dict or set, in the order that a program sees.
    pub fn entries(&self, table: Value) -> Vec<(Value, Value)> {
        self.ordered(table).iter().map(|entry| (entry.key, entry.value)).collect()
    }

    /// Makes positions in the table follow that order. No program can tell.
    pub(crate) fn tidy(&mut self, table: Value) {
        if let (Value::Object(it), false) = (table, self.table(table).is_tidy()) {
            let entries = self.ordered(table);
            let own = self.objects.get_mut(it.at().wrapping_sub(self.shared.objects.len()));
            if let Some(Object::Table(table)) = own {
                table.arrange(entries);
            }
        }
    }

    fn rank(&self, a: Value, b: Value) -> Ordering {
        if let (Value::Int(a), Value::Int(b)) = (a, b) {
            return a.cmp(&b);
        }
        let [a, b] = [a, b].map(|value| {
            let mut parts = smallvec::SmallVec::new();
            self.flatten(value, &mut parts);
            parts
        });
        a.cmp(&b)
    }

    fn flatten<'a>(&'a self, value: Value, parts: &mut smallvec::SmallVec<[Part<'a>; PARTS]>) {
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
            Value::Record(record) if class.layout == Layout::Tuple || class.frozen => {
                for &item in self.words(record) {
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
