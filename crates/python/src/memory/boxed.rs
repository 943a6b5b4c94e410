//! The parcels that need a heap of their own, and the memory that is kept for them.

use super::{Heap, Leaf};
use crate::word::{Word, tag};
use crate::{ClassId, Symbol, Value};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// A value in a heap that holds nothing else.
pub(super) struct Boxed {
    pub(super) value: Word,
    pub(super) heap: Heap,
    /// Each record and container there.
    pub(super) parts: Vec<Word>,
}

/// Where a copy of a box's words, and of its strings, begins in another heap.
#[derive(Clone, Copy)]
struct Place {
    words: usize,
    texts: usize,
}

impl Boxed {
    fn leaf(&self, word: Word) -> Option<Leaf> {
        match self.heap.value(word) {
            Value::Int(int) => Some(Leaf::Int(int)),
            Value::Float(_) => Some(Leaf::Float),
            value if !self.heap.owns(value) => Leaf::of_constant(word),
            Value::Str(text) => Some(Leaf::Other {
                is_constant: false,
                text_bytes: Some(self.heap.text(text).len()),
            }),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn visit_leaves(&self, visit: &mut impl FnMut(Leaf)) {
        let mut visit_word = |word: Word| {
            if let Some(leaf) = self.leaf(word) {
                visit(leaf);
            }
        };
        visit_word(self.value);
        for &part in &self.parts {
            self.heap.sequence(part).iter().copied().for_each(&mut visit_word);
            for [key, value] in self.heap.table(part).live() {
                // Only a dict's entries have values.
                let is_name = value.is_set() && key.is_simple() && key.class() == ClassId::STR;
                if !is_name {
                    visit_word(key);
                }
                visit_word(value);
            }
        }
    }

    /// What one of its words is in a copy at that place.
    #[inline(always)]
    fn moved(&self, word: Word, place: Place) -> Word {
        match word.tag() {
            _ if !word.points_from(self.heap.first) => word,
            tag::OWN_TEXT => Word::own_text(Symbol::new(word.len() + place.texts)),
            _ => word.moved_to(word.at() + place.words),
        }
    }

    /// Appends its heap to another.
    fn copy_into(&self, to: &mut Heap) -> Place {
        let heap = &self.heap;
        let place = Place { words: to.take_words(heap.used), texts: to.texts.len() };
        for (copy, &word) in to.words[place.words..].iter_mut().zip(&heap.words[..heap.used]) {
            *copy = self.moved(word, place);
        }
        if !heap.texts.is_empty() {
            to.texts.extend_from_slice(&heap.texts);
        }
        to.units += heap.units;
        place
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.value == other.value
            && self.heap.used == other.heap.used
            && self.heap.texts.len() == other.heap.texts.len()
            && self.has_copy_in(&other.heap, Place { words: 0, texts: 0 })
    }

    /// Whether another heap has exactly what [`Self::copy_into`] would put at that place.
    fn has_copy_in(&self, other: &Heap, place: Place) -> bool {
        let heap = &self.heap;
        let words = other.words[..other.used].get(place.words..place.words + heap.used);
        let texts = other.texts.get(place.texts..place.texts + heap.texts.len());
        let Some((words, texts)) = words.zip(texts) else { return false };
        Arc::ptr_eq(&heap.shared, &other.shared)
            && words.iter().zip(&heap.words).all(|(&copy, &word)| copy == self.moved(word, place))
            && texts.iter().zip(&heap.texts).all(|(copy, own)| Arc::ptr_eq(&copy.text, &own.text))
    }
}

impl Hash for Boxed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.heap.fingerprint_of_word(self.value, state);
    }
}

/// The memory of parcels that have been unpacked, for the next ones.
#[derive(Default)]
pub(crate) struct SpareBoxes {
    empty: Vec<Rc<Boxed>>,
    /// The last one, and where it went. Many a message is passed on as it came.
    received: Option<(Rc<Boxed>, Place)>,
    /// The last one that was packed. Many a message goes to several ports.
    sent: Option<Rc<Boxed>>,
}

impl SpareBoxes {
    /// An empty one, for the same module as the heap.
    pub(super) fn take(&mut self, sender: &Heap) -> Rc<Boxed> {
        match self.empty.pop() {
            Some(spare) if Arc::ptr_eq(&spare.heap.shared, &sender.shared) => return spare,
            Some(_) => self.empty.clear(),
            None => {}
        }
        let heap = Heap::new(sender.shared.clone());
        Rc::new(Boxed { value: Word::UNSET, heap, parts: Vec::new() })
    }

    /// The last one that was unpacked, if this value is an exact copy of it.
    pub(super) fn unchanged(&self, heap: &Heap, word: Word) -> Option<Rc<Boxed>> {
        let (boxed, place) = self.received.as_ref()?;
        let is_copy = word == boxed.moved(boxed.value, *place) && boxed.has_copy_in(heap, *place);
        is_copy.then(|| boxed.clone())
    }

    /// The box that was packed before this one, if the two hold the same, and otherwise this one.
    pub(super) fn shared(&mut self, boxed: Rc<Boxed>) -> Rc<Boxed> {
        if let Some(sent) = self.sent.as_ref().filter(|sent| sent.is_same_as(&boxed)).cloned() {
            self.give_back(boxed);
            return sent;
        }
        if let Some(earlier) = self.sent.replace(boxed.clone()) {
            self.give_back(earlier);
        }
        boxed
    }

    /// Copies the value into a heap, and gives its word there.
    pub(super) fn unpack(&mut self, boxed: Rc<Boxed>, to: &mut Heap) -> Word {
        let place = boxed.copy_into(to);
        let word = boxed.moved(boxed.value, place);
        if let Some((earlier, _)) = self.received.replace((boxed, place)) {
            self.give_back(earlier);
        }
        word
    }

    fn give_back(&mut self, mut boxed: Rc<Boxed>) {
        const MOST_SPARE: usize = 4096;
        const MOST_WORDS: usize = 64;
        if let Some(Boxed { heap, parts, .. }) = Rc::get_mut(&mut boxed)
            && heap.words.len() <= MOST_WORDS
            && self.empty.len() < MOST_SPARE
        {
            heap.used = 0;
            heap.units = 0;
            heap.texts.clear();
            parts.clear();
            self.empty.push(boxed);
        }
    }
}
