//! Copies what a value reaches into another heap, breadth first, keeping aliases and cycles.
//! This collects garbage, and packs messages.

use super::{Heap, SPARE, Table, Text};
use crate::limits::OBJECT_UNITS;
use crate::word::{Word, tag};
use crate::{Layout, Symbol};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The most entries of working memory that are kept from one copy to the next.
const USUAL: usize = 1 << 16;

/// What a copy of a container is made of.
pub(super) struct Contents {
    /// For items that come straight after it. Only its last word may be a reference.
    pub(super) header: [Word; 4],
    pub(super) header_len: usize,
    /// Where the items are now.
    pub(super) address: usize,
    /// So many words there are values.
    pub(super) values: usize,
    /// These are not, and are needed too.
    pub(super) other_words: Range<usize>,
    /// With the header, and room to grow.
    pub(super) size: usize,
}

/// A record or container, and its copy.
#[derive(Clone, Copy)]
struct Move {
    from: Word,
    to: Word,
}

#[derive(Default)]
pub(crate) struct Copier {
    /// By old address: the new one plus 1, or 0.
    moved: Vec<u32>,
    moved_texts: FxHashMap<Word, Word>,
    records: Vec<Move>,
    containers: Vec<Move>,
    /// A message also gets copies of the module's values, where the receiver could want to change
    /// them. Its lists get no room to grow.
    is_message: bool,
    /// The words that the last collection left behind, for the next to fill.
    spare: Box<[Word]>,
}

impl Copier {
    /// `to` must be empty.
    pub(super) fn copy(
        &mut self,
        from: &Heap,
        root: Word,
        to: &mut Heap,
        is_message: bool,
    ) -> Word {
        self.is_message = is_message;
        self.records.clear();
        self.containers.clear();
        if self.moved.len() < from.first + from.used {
            self.moved.resize(from.first + from.used, 0);
        }
        let root = self.forward(from, root, to);
        let mut records = 0;
        let mut containers = 0;
        while records < self.records.len() || containers < self.containers.len() {
            while let Some(&record) = self.records.get(records) {
                self.forward_all(from, from.words(record.from), to, record.to.at() - to.first);
                records += 1;
            }
            while let Some(&container) = self.containers.get(containers) {
                self.fill_container(from, container, to);
                containers += 1;
            }
        }
        to.kept = to.units;
        for done in self.records.iter().chain(&self.containers) {
            self.moved[done.from.at()] = 0;
        }
        if !self.moved_texts.is_empty() {
            self.moved_texts.clear();
            // Clearing takes as long as the map is large.
            self.moved_texts.shrink_to(SPARE);
        }
        if self.moved.len() > from.first + USUAL {
            self.moved = Vec::new();
        }
        root
    }

    /// The records of the last copy and then its containers, each in the order found.
    pub(super) fn copies(&self) -> impl Iterator<Item = Word> {
        self.records.iter().chain(&self.containers).map(|it| it.to)
    }

    fn fill_container(&mut self, from: &Heap, container: Move, to: &mut Heap) {
        let Contents { header, header_len, address, values, other_words, .. } =
            from.contents(container.from, !self.is_message);
        let at = container.to.at() - to.first;
        self.forward_all(from, &header[..header_len], to, at);
        let items = from.words_from(address);
        self.forward_all(from, &items[..values], to, at + header_len);
        if !other_words.is_empty() {
            let copy = &mut to.words[at + header_len..];
            copy[other_words.clone()].copy_from_slice(&items[other_words]);
        }
    }

    #[inline(always)]
    fn forward_all(&mut self, from: &Heap, words: &[Word], to: &mut Heap, at: usize) {
        for (index, &word) in words.iter().enumerate() {
            let word = if word.is_reference() { self.forward(from, word, to) } else { word };
            to.words[at + index] = word;
        }
    }

    /// The word's copy. That of a record or container is filled later.
    fn forward(&mut self, from: &Heap, word: Word, to: &mut Heap) -> Word {
        if !(word.points_from(from.first) || self.is_message && from.can_change(word)) {
            return word;
        }
        match word.tag() {
            tag::NUMBER => {
                let at = to.take_words(1);
                to.words[at] = from.word_at(word.at());
                return word.moved_to(to.first + at);
            }
            tag::OWN_TEXT => return self.forward_text(from, word, to),
            tag::RECORD if word.len() == 0 => return word,
            _ => {}
        }
        if let Some(address) = self.moved[word.at()].checked_sub(1) {
            return word.moved_to(address as usize);
        }
        let (queue, size, units) = match word.tag() {
            tag::RECORD => (&mut self.records, word.len(), word.len()),
            _ => (
                &mut self.containers,
                from.contents(word, !self.is_message).size,
                from.container_units(word),
            ),
        };
        let copy = word.moved_to(to.first + to.take_words(size));
        to.units += units as u32;
        queue.push(Move { from: word, to: copy });
        self.moved[word.at()] = copy.at() as u32 + 1;
        copy
    }

    #[inline(never)]
    fn forward_text(&mut self, from: &Heap, word: Word, to: &mut Heap) -> Word {
        *self.moved_texts.entry(word).or_insert_with(|| {
            let text = from.text_and_hash(Symbol::new(word.len())).clone();
            to.units += Text::units(text.text.len()) as u32;
            Word::own_text(to.add_text(text))
        })
    }
}

impl Heap {
    #[inline(always)]
    fn contents(&self, container: Word, may_grow: bool) -> Contents {
        if container.is_list() {
            self.list_contents(container, may_grow)
        } else {
            self.table_contents(container)
        }
    }

    pub(crate) fn container_units(&self, container: Word) -> usize {
        let each = if container.is_list() { 1 } else { Table::ENTRY_UNITS };
        OBJECT_UNITS + each * self.container_len(container)
    }

    /// A container of the same class with the same items.
    pub(crate) fn copy_container(&mut self, container: Word) -> Word {
        let Contents { header, header_len, address, values, other_words, size } =
            self.contents(container, true);
        let at = self.take_other_words(size);
        self.words[at..at + header_len].copy_from_slice(&header[..header_len]);
        for part in [0..values, other_words] {
            for index in part {
                self.words[at + header_len + index] = self.word_at(address + index);
            }
        }
        container.moved_to(self.first + at)
    }

    /// Whether the value, or something in it, may be one that a program can change.
    fn can_change(&self, word: Word) -> bool {
        match word.tag() {
            tag::CONTAINER => true,
            tag::RECORD => matches!(
                self.class(word.class()).layout,
                Layout::Instance | Layout::Exception | Layout::Tuple
            ),
            _ => false,
        }
    }

    /// Frees whatever the root does not reach.
    pub(crate) fn collect(&mut self, root: Word, copier: &mut Copier) {
        let mut kept = Self::new(self.shared.clone());
        kept.words = std::mem::take(&mut copier.spare);
        // A small heap must not be left with the words of a large one.
        if kept.words.len() > 4 * self.used.min(8 * self.kept as usize) + 4 * SPARE {
            kept.words = Box::default();
        }
        copier.copy(self, root, &mut kept, false);
        let old = std::mem::replace(self, kept);
        if old.words.len() <= USUAL {
            copier.spare = old.words;
        }
    }
}
