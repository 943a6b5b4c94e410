//! Writes out what a value reaches, in a form that does not depend on addresses or garbage.
//! Two values give the same bytes only if no program could tell them apart.

use super::{Heap, Object};
use crate::Value;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};

/// Shorter strings are written wherever they occur, so that it does not matter which are shared.
const SHORT: usize = 64;
/// Unlike the first bytes of any value.
const OWN: isize = -1;
const SHORT_TEXT: isize = -2;

struct Writer<'a, H> {
    heap: &'a Heap,
    state: &'a mut H,
    numbers: FxHashMap<Value, u32>,
    queue: Vec<Value>,
}

impl<H: Hasher> Writer<'_, H> {
    fn mention(&mut self, value: Value) {
        match value {
            _ if !self.heap.owns(value) => value.hash(self.state),
            Value::Str(text) if self.heap.text(text).len() <= SHORT => {
                (SHORT_TEXT, self.heap.text(text)).hash(self.state);
            }
            _ => {
                let number = self.numbers.entry(value).or_insert_with(|| {
                    self.queue.push(value);
                    self.queue.len() as u32
                });
                (OWN, *number).hash(self.state);
            }
        }
    }

    fn write(&mut self, value: Value) {
        let heap = self.heap;
        value.class().hash(self.state);
        match value {
            Value::Str(text) => heap.text(text).hash(self.state),
            Value::Object(object)
                if let Object::List(items, longest) = heap.object(object.at()) =>
            {
                (items.len() as u32, longest).hash(self.state);
                for item in items.iter() {
                    self.mention(*item);
                }
            }
            Value::Object(_) => {
                (heap.table(value).len() as u32).hash(self.state);
                self.mention(heap.table(value).factory);
                for entry in heap.ordered(value) {
                    self.mention(entry.key);
                    self.mention(entry.value);
                }
            }
            _ => {
                (heap.parts(value).len() as u32).hash(self.state);
                for word in heap.parts(value).iter() {
                    self.mention(*word);
                }
            }
        }
    }
}

impl Heap {
    /// Hashes what the value reaches. Neither addresses nor garbage make a difference.
    pub fn fingerprint(&self, root: Value, state: &mut impl Hasher) {
        let mut writer = Writer { heap: self, state, numbers: Default::default(), queue: vec![] };
        writer.mention(root);
        let mut written = 0;
        while let Some(&value) = writer.queue.get(written) {
            writer.write(value);
            written += 1;
        }
    }
}
