//! Lists and deques. The items lie side by side, with room to grow at both ends.
//!
//! The header has three words: where the items start and how many they are, where their room starts
//! and ends, and a deque's `maxlen`. Places count from the header, so a whole heap can be moved.

use super::Heap;
use super::copy::Contents;
use crate::ClassId;
use crate::word::{Word, tag};

const HEADER: usize = 3;
const ROOM: usize = 1;
const LONGEST: usize = 2;
/// Even an empty list starts with room for this many items.
const LEAST_ROOM: usize = 4;

fn header(len: usize, room: usize, longest: Word) -> [Word; HEADER] {
    [Word::of_pair(HEADER, len), Word::of_pair(HEADER, HEADER + room), longest]
}

/// Reading, by a list's word.
impl Heap {
    #[inline(always)]
    pub(crate) fn list(&self, list: Word) -> &[Word] {
        let words = self.words_from(list.at());
        let (start, len) = words[0].pair();
        &words[start..start + len]
    }

    /// A deque's `maxlen`.
    pub(crate) fn longest(&self, list: Word) -> Option<usize> {
        self.word_at(list.at() + LONGEST).as_int().map(|longest| longest as usize)
    }

    pub(super) fn list_contents(&self, list: Word, may_grow: bool) -> Contents {
        let (start, len) = self.word_at(list.at()).pair();
        let room = if may_grow { len + len / 2 + LEAST_ROOM } else { len };
        let [items, bounds, longest] = header(len, room, self.word_at(list.at() + LONGEST));
        Contents {
            header: [items, bounds, longest, Word::ZERO],
            header_len: HEADER,
            address: list.at() + start,
            values: len,
            other_words: len..len,
            size: HEADER + room,
        }
    }
}

/// Making and changing, by the place of a list's header.
impl Heap {
    /// An empty list with room for so many items. `longest` is `None` or an integer.
    #[inline(always)]
    pub(crate) fn new_list(&mut self, class: ClassId, room: usize, longest: Word) -> Word {
        let room = room.max(LEAST_ROOM);
        let at = self.take_other_words(HEADER + room);
        self.words[at..at + HEADER].copy_from_slice(&header(0, room, longest));
        Word::new(tag::CONTAINER, class, 0, self.first + at)
    }

    /// A list of so many items, and the place of the first. The caller must fill them.
    #[inline(always)]
    pub(crate) fn unfilled_list(&mut self, len: usize) -> (Word, usize) {
        let list = self.new_list(ClassId::LIST, len, Word::NONE);
        let at = list.at() - self.first;
        self.words[at] = Word::of_pair(HEADER, len);
        (list, at + HEADER)
    }

    #[inline(always)]
    pub(crate) fn list_mut(&mut self, at: usize) -> &mut [Word] {
        let (start, len) = self.words[at].pair();
        &mut self.words[at + start..at + start + len]
    }

    #[inline(always)]
    pub(crate) fn push_back(&mut self, at: usize, item: Word) {
        let (mut start, len) = self.words[at].pair();
        if start + len == self.words[at + ROOM].pair().1 {
            start = self.make_room_in_list(at, true);
        }
        self.words[at + start + len] = item;
        self.words[at] = Word::of_pair(start, len + 1);
    }

    pub(crate) fn push_front(&mut self, at: usize, item: Word) {
        let (mut start, len) = self.words[at].pair();
        if start == self.words[at + ROOM].pair().0 {
            start = self.make_room_in_list(at, false);
        }
        self.words[at + start - 1] = item;
        self.words[at] = Word::of_pair(start - 1, len + 1);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self, at: usize, at_back: bool) -> Option<Word> {
        let (start, len) = self.words[at].pair();
        let left = len.checked_sub(1)?;
        let item = self.words[at + start + if at_back { left } else { 0 }];
        // A queue that is often empty then never reaches the end of its room.
        let start =
            if left == 0 { self.words[at + ROOM].pair().0 } else { start + usize::from(!at_back) };
        self.words[at] = Word::of_pair(start, left);
        Some(item)
    }

    /// This and [`Self::remove_item`] move the items on the shorter side.
    pub(crate) fn insert_item(&mut self, at: usize, index: usize, item: Word) {
        if 2 * index < self.list_mut(at).len() {
            self.push_front(at, item);
            self.list_mut(at)[..=index].rotate_left(1);
        } else {
            self.push_back(at, item);
            self.list_mut(at)[index..].rotate_right(1);
        }
    }

    pub(crate) fn remove_item(&mut self, at: usize, index: usize) -> Option<Word> {
        let items = self.list_mut(at);
        let at_back = 2 * index >= items.len();
        if index >= items.len() {
            return None;
        } else if at_back {
            items[index..].rotate_left(1);
        } else {
            items[..=index].rotate_right(1);
        }
        self.pop(at, at_back)
    }

    /// Moves the last so many items to the front.
    pub(crate) fn rotate(&mut self, at: usize, places: usize) {
        let others = self.list_mut(at).len() - places;
        let from_back = places <= others;
        for _ in 0..places.min(others) {
            let item = self.pop(at, from_back).expect("it has that many items");
            if from_back { self.push_front(at, item) } else { self.push_back(at, item) }
        }
    }

    pub(crate) fn clear_list(&mut self, at: usize) {
        self.words[at] = Word::of_pair(self.words[at + ROOM].pair().0, 0);
    }

    /// Moves the items so that there is room at one end, and gives where they now start.
    #[inline(never)]
    fn make_room_in_list(&mut self, at: usize, at_back: bool) -> usize {
        let (start, len) = self.words[at].pair();
        let (mut low, mut high) = self.words[at + ROOM].pair();
        if 2 * len >= high - low {
            let room = 2 * len.max(LEAST_ROOM);
            if at + high == self.used {
                // Nothing lies after the items, so their room can simply go on.
                self.take_other_words(low + room - high);
            } else {
                low = self.take_other_words(room) - at;
            }
            high = low + room;
            self.words[at + ROOM] = Word::of_pair(low, high);
        }
        // Some room is left at the back, so that adding at both ends in turn moves nothing.
        let free = high - low - len;
        let new_start = if at_back { low } else { low + free - free / 4 };
        if new_start != start {
            self.words.copy_within(at + start..at + start + len, at + new_start);
        }
        new_start
    }
}
