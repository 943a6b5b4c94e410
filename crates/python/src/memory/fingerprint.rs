//! Writes out what a value reaches, in a form that does not depend on addresses or garbage.
//! Two values give the same bytes only if no program could tell them apart.

use super::Heap;
use crate::word::{Word, tag};
use crate::{ClassId, Symbol, Value};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};

/// Shorter strings are written wherever they occur, so that it does not matter which are shared.
const SHORT: usize = 64;
/// Unlike any value's word.
const SHORT_TEXT: Word = Word::new(tag::OWN_TEXT, ClassId::STR, 0, 0);

struct Writer<'a, H> {
    heap: &'a Heap,
    state: &'a mut H,
    numbers: FxHashMap<Word, usize>,
    queue: Vec<Word>,
}

impl<H: Hasher> Writer<'_, H> {
    fn mention(&mut self, word: Word) {
        let heap = self.heap;
        match word.tag() {
            tag::NUMBER => (word.moved_to(0), heap.word_at(word.at())).hash(self.state),
            _ if !word.points_from(heap.first) => word.hash(self.state),
            tag::OWN_TEXT
                if let text = heap.text(Symbol::new(word.len()))
                    && text.len() <= SHORT =>
            {
                (SHORT_TEXT, text).hash(self.state);
            }
            own_tag => {
                let number = *self.numbers.entry(word).or_insert_with(|| {
                    self.queue.push(word);
                    self.queue.len()
                });
                Word::new(own_tag, word.class(), 0, heap.first + number).hash(self.state);
            }
        }
    }

    fn write(&mut self, word: Word) {
        let heap = self.heap;
        if word.tag() == tag::OWN_TEXT {
            return heap.text(Symbol::new(word.len())).hash(self.state);
        } else if word.is_table() {
            (heap.container_len(word) as u32).hash(self.state);
            self.mention(heap.table(word).factory());
            for entry in heap.ordered(word) {
                self.mention(entry.key);
                self.mention(entry.value);
            }
            return;
        } else if word.is_list() {
            heap.longest(word).map(|longest| longest as u32).hash(self.state);
        }
        let items = heap.sequence(word);
        (items.len() as u32).hash(self.state);
        for &item in items {
            self.mention(item);
        }
    }
}

impl Heap {
    /// Hashes what a record or container reaches. Neither addresses nor garbage make a difference.
    pub fn fingerprint(&self, root: Value, state: &mut impl Hasher) {
        self.fingerprint_of_word(root.reference(), state);
    }

    pub(super) fn fingerprint_of_word(&self, root: Word, state: &mut impl Hasher) {
        let mut writer = Writer { heap: self, state, numbers: Default::default(), queue: vec![] };
        writer.mention(root);
        let mut written = 0;
        while let Some(&word) = writer.queue.get(written) {
            writer.write(word);
            written += 1;
        }
    }
}
