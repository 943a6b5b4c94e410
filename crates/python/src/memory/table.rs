//! The entries of a dict or set, in the order of insertion. Comparing keys can run Python code, so
//! the caller does that.
//!
//! After a header come the keys and values, in pairs. A few simple keys are searched one by one. Any
//! other table also has each entry's hash, and an index by open addressing.

use super::Heap;
use super::copy::Contents;
use crate::hashing::hash_int;
use crate::value::Ref;
use crate::word::{Word, tag};
use crate::{ClassId, Symbol};
use smallvec::SmallVec;

/// The words of the header. The first has where the pairs start, from the header, and how many are live.
const HEADER: usize = 4;
/// How many pairs there are, with the gaps, and how many there is room for.
const FILLED: usize = 1;
/// How many of the first pairs are known to be in order, and the flags.
const ORDER: usize = 2;
/// A `defaultdict`'s function.
const FACTORY: usize = 3;

/// It has gaps or, if it is a set, is not sorted.
const UNTIDY: usize = 1;
const HASHED: usize = 2;

/// Up to this many simple keys are searched one by one.
const SMALL: usize = 8;

const fn small_header(len: usize, room: usize) -> [Word; HEADER] {
    [Word::of_pair(HEADER, len), Word::of_pair(len, room), Word::ZERO, Word::NONE]
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Only a simple key may lack it.
    hash: Option<u32>,
    /// `Unset` once it has been removed.
    pub(crate) key: Word,
    /// `Unset` in a set.
    pub(crate) value: Word,
}

/// What a search for a simple key finds.
pub(crate) enum Search {
    /// Its position, and its value.
    Found(usize, Word),
    Absent,
    /// Another kind of key may be equal to it.
    Unsure,
}

/// A table's words, from its header on.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a>(&'a [Word]);

impl<'a> Table<'a> {
    pub(crate) const ENTRY_UNITS: usize = 3;
    pub(crate) const SMALL: usize = SMALL;
    /// The pairs that an empty table has room for.
    pub(crate) const LEAST_ROOM: usize = SMALL / 2;
    /// Probes that cost no step. Only keys chosen to collide need more.
    pub(crate) const FREE_PROBES: usize = 64;

    /// Mixes a hash's bits by Fibonacci hashing, since those of small integers are not mixed at all.
    pub(crate) fn spread(hash: i64) -> u32 {
        ((hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    /// The words that follow the header.
    fn size(room: usize, is_hashed: bool) -> usize {
        room * if is_hashed { 4 } else { 2 }
    }

    pub(crate) fn len(self) -> usize {
        self.0[0].pair().1
    }

    fn start(self) -> usize {
        self.0[0].pair().0
    }

    fn room(self) -> usize {
        self.0[FILLED].pair().1
    }

    fn has(self, flag: usize) -> bool {
        self.0[ORDER].pair().1 & flag != 0
    }

    pub(crate) fn is_tidy(self) -> bool {
        !self.has(UNTIDY)
    }

    pub(crate) fn factory(self) -> Word {
        self.0[FACTORY]
    }

    /// The keys and values by position, with the gaps.
    #[inline(always)]
    pub(crate) fn pairs(self) -> &'a [[Word; 2]] {
        let filled = self.0[FILLED].pair().0;
        &self.0[self.start()..].as_chunks().0[..filled]
    }

    pub(crate) fn live(self) -> impl Iterator<Item = [Word; 2]> + 'a {
        self.pairs().iter().copied().filter(|[key, _]| key.is_set())
    }

    fn hash_at(self, position: usize) -> u32 {
        self.0[self.start() + 2 * self.room() + position].as_int().unwrap_or(0) as u32
    }

    /// The position that the index has after so many probes. Each of its words has two slots.
    fn probe(self, hash: u32, probes: usize) -> Option<usize> {
        let slot = (hash as usize).wrapping_add(probes) & (2 * self.room() - 1);
        let (even, odd) = self.0[self.start() + 3 * self.room() + slot / 2].pair();
        (if slot.is_multiple_of(2) { even } else { odd }).checked_sub(1)
    }

    /// With the gaps.
    pub(super) fn entries(self) -> impl Iterator<Item = Entry> + 'a {
        self.pairs().iter().enumerate().map(move |(position, &[key, value])| Entry {
            hash: self.has(HASHED).then(|| self.hash_at(position)),
            key,
            value,
        })
    }

    /// How many of the first of [`Self::live`] are known to be in order.
    pub(super) fn live_and_sorted(self) -> usize {
        self.pairs()[..self.0[ORDER].pair().0].iter().filter(|[key, _]| key.is_set()).count()
    }
}

/// Reading, by a table's word.
impl Heap {
    /// Anything but a dict or set has no entries.
    #[inline(always)]
    pub(crate) fn table(&self, table: Word) -> Table<'_> {
        const EMPTY: Table = Table(&small_header(0, 0));
        if table.is_table() { Table(self.words_from(table.at())) } else { EMPTY }
    }

    fn hash_of_simple(&self, key: Word) -> u32 {
        Table::spread(match key.as_int() {
            Some(int) => hash_int(int),
            None if key == Word::NONE => ClassId::NONE.hash_code(),
            None => self.text_and_hash(Symbol::new(key.len())).hash,
        })
    }

    /// Looks for a simple key in a dict or set.
    #[inline(always)]
    pub(crate) fn search(&self, table: Word, key: Word) -> Search {
        let table = Table(self.words_from(table.at()));
        if table.has(HASHED) {
            return self.search_in_index(table, key);
        }
        for (position, &[other, value]) in table.pairs().iter().enumerate() {
            if other == key {
                return Search::Found(position, value);
            }
        }
        Search::Absent
    }

    #[inline(never)]
    fn search_in_index(&self, table: Table, key: Word) -> Search {
        self.search_by_hash(table, key, self.hash_of_simple(key))
    }

    /// The position and value of a member of an enum that is `equal_by_identity`, if it is plainly there.
    #[inline(never)]
    pub(crate) fn find_member(&self, table: Word, member: Word) -> Option<(usize, Word)> {
        let table = Some(self.table(table)).filter(|table| table.has(HASHED))?;
        if let pairs = table.pairs()
            && pairs.len() <= SMALL
        {
            let position = pairs.iter().position(|&[key, _]| key == member)?;
            return Some((position, pairs[position][1]));
        }
        let hash = match self.class(member.class()).mixed {
            true => self.hash_of_simple(Some(self.words(member)[2]).filter(|it| it.is_simple())?),
            false => Table::spread(self.member_hash(Ref(member))),
        };
        match self.search_by_hash(table, member, hash) {
            Search::Found(position, value) => Some((position, value)),
            _ => None,
        }
    }

    #[inline(always)]
    fn search_by_hash(&self, table: Table, key: Word, hash: u32) -> Search {
        for probes in 0..Table::FREE_PROBES {
            let Some(position) = table.probe(hash, probes) else { return Search::Absent };
            let [other, value] = table.pairs()[position];
            if other == key {
                return Search::Found(position, value);
            } else if !other.is_simple() && other.is_set() && table.hash_at(position) == hash {
                break;
            }
        }
        Search::Unsure
    }

    /// The position and key of the next entry with this hash. `probes` starts at 0.
    pub(crate) fn candidate(
        &self,
        table: Word,
        hash: u32,
        probes: &mut usize,
    ) -> Option<(usize, Word)> {
        let table = self.table(table);
        let is_hashed = table.has(HASHED);
        loop {
            let position = if is_hashed { table.probe(hash, *probes)? } else { *probes };
            let [key, _] = *table.pairs().get(position)?;
            *probes += 1;
            let own = || if is_hashed { table.hash_at(position) } else { self.hash_of_simple(key) };
            if key.is_set() && own() == hash {
                return Some((position, key));
            }
        }
    }

    pub(super) fn table_contents(&self, word: Word) -> Contents {
        let table = self.table(word);
        let size = Table::size(table.room(), table.has(HASHED));
        let items = Word::of_pair(HEADER, table.len());
        Contents {
            header: [items, table.0[FILLED], table.0[ORDER], table.factory()],
            header_len: HEADER,
            address: word.at() + table.start(),
            values: 2 * table.pairs().len(),
            other_words: 2 * table.room()..size,
            size: HEADER + size,
        }
    }
}

/// Making and changing, by the place of a table's header.
impl Heap {
    fn table_at(&self, at: usize) -> Table<'_> {
        Table(&self.words[at..])
    }

    /// A table with room for up to [`SMALL`] pairs, and the place of the first. The caller must fill
    /// `len` of them with different simple keys and their values.
    #[inline(always)]
    pub(crate) fn new_table(&mut self, class: ClassId, len: usize, room: usize) -> (Word, usize) {
        let at = self.take_other_words(HEADER + 2 * room);
        self.words[at..at + HEADER].copy_from_slice(&small_header(len, room));
        (Word::new(tag::CONTAINER, class, 0, self.first + at), at + HEADER)
    }

    pub(crate) fn set_factory(&mut self, at: usize, factory: Word) {
        self.words[at + FACTORY] = factory;
    }

    #[inline(always)]
    pub(crate) fn set_entry(&mut self, at: usize, position: usize, value: Word) {
        let table = self.table_at(at);
        if position < table.pairs().len() {
            self.words[at + table.start() + 2 * position + 1] = value;
        }
    }

    fn mark_untidy(&mut self, at: usize) {
        let (sorted, flags) = self.words[at + ORDER].pair();
        self.words[at + ORDER] = Word::of_pair(sorted, flags | UNTIDY);
    }

    /// Adds a key that is not there. Only a simple one may come without its hash.
    pub(crate) fn push_entry(&mut self, at: usize, hash: Option<u32>, key: Word, value: Word) {
        let (start, len) = self.words[at].pair();
        let (filled, room) = self.words[at + FILLED].pair();
        // A dict's order is that of insertion, and one member is in order by itself.
        if !value.is_set() && len > 0 {
            self.mark_untidy(at);
        }
        let is_hashed = self.table_at(at).has(HASHED);
        if filled == room || !(is_hashed || key.is_simple()) {
            return self.push_into_full(at, Entry { hash, key, value });
        }
        self.words[at] = Word::of_pair(start, len + 1);
        self.words[at + FILLED] = Word::of_pair(filled + 1, room);
        self.words[at + start + 2 * filled] = key;
        self.words[at + start + 2 * filled + 1] = value;
        if is_hashed {
            self.add_to_index(at, filled, hash.unwrap_or_else(|| self.hash_of_simple(key)));
        }
    }

    #[inline(never)]
    fn push_into_full(&mut self, at: usize, entry: Entry) {
        let table = self.table_at(at);
        let mut entries = SmallVec::<[Entry; SMALL + 1]>::from_iter(table.entries());
        entries.push(entry);
        if entries.len() > SMALL {
            let (_, flags) = table.0[ORDER].pair();
            self.words[at + ORDER] = Word::of_pair(table.live_and_sorted(), flags);
            entries.retain(|entry| entry.key.is_set());
        }
        self.rebuild(at, &entries, room_for(entries.len()));
    }

    /// Writes the entries afresh: where they are if they fit, and otherwise in new words.
    fn rebuild(&mut self, at: usize, entries: &[Entry], room: usize) {
        let table = self.table_at(at);
        let needs_hash = |entry: &Entry| entry.key.is_set() && !entry.key.is_simple();
        let is_hashed = room > SMALL || entries.iter().any(needs_hash);
        let size = Table::size(room, is_hashed);
        let fits = size <= Table::size(table.room(), table.has(HASHED));
        let start = if fits { table.start() } else { self.take_other_words(size) - at };
        let len = entries.iter().filter(|entry| entry.key.is_set()).count();
        let (sorted, flags) = self.words[at + ORDER].pair();
        let flags = flags & UNTIDY | if is_hashed { HASHED } else { 0 };
        self.words[at] = Word::of_pair(start, len);
        self.words[at + FILLED] = Word::of_pair(entries.len(), room);
        self.words[at + ORDER] = Word::of_pair(sorted, flags);
        if is_hashed {
            self.words[at + start + 2 * room..at + start + size].fill(Word::ZERO);
        }
        for (position, &Entry { hash, key, value }) in entries.iter().enumerate() {
            self.words[at + start + 2 * position] = key;
            self.words[at + start + 2 * position + 1] = value;
            if is_hashed && key.is_set() {
                self.add_to_index(at, position, hash.unwrap_or_else(|| self.hash_of_simple(key)));
            }
        }
    }

    fn add_to_index(&mut self, at: usize, position: usize, hash: u32) {
        let table = self.table_at(at);
        let room = table.room();
        let hashes = at + table.start() + 2 * room;
        let probes = (0..).take_while(|&probes| table.probe(hash, probes).is_some()).count();
        let slot = (hash as usize).wrapping_add(probes) & (2 * room - 1);
        self.words[hashes + position] = hash.into();
        let word = &mut self.words[hashes + room + slot / 2];
        let (even, odd) = word.pair();
        *word = match slot % 2 {
            0 => Word::of_pair(position + 1, odd),
            _ => Word::of_pair(even, position + 1),
        };
    }

    /// Leaves a gap, and gives the value, if there is an entry at the position.
    pub(crate) fn remove_entry(&mut self, at: usize, position: usize) -> Option<Word> {
        let table = self.table_at(at);
        let [_, value] = *table.pairs().get(position).filter(|[key, _]| key.is_set())?;
        let (start, len) = self.words[at].pair();
        self.words[at] = Word::of_pair(start, len - 1);
        self.words[at + start + 2 * position] = Word::UNSET;
        self.words[at + start + 2 * position + 1] = Word::NONE;
        self.mark_untidy(at);
        Some(value)
    }

    /// Makes an entry of a tidy dict its last, or else its first.
    pub(crate) fn move_to_end(&mut self, at: usize, position: usize, last: bool) {
        let mut entries = Vec::from_iter(self.table_at(at).entries());
        if last {
            entries[position..].rotate_left(1);
        } else {
            entries[..=position].rotate_right(1);
        }
        self.rebuild(at, &entries, room_for(entries.len()));
    }

    pub(crate) fn clear_table(&mut self, at: usize) {
        let table = self.table_at(at);
        let start = table.start();
        let room = table.room().min(SMALL);
        self.words[at] = Word::of_pair(start, 0);
        self.words[at + FILLED] = Word::of_pair(0, room);
        self.words[at + ORDER] = Word::ZERO;
    }

    /// Takes the same entries, without gaps and in their final order.
    pub(super) fn arrange(&mut self, at: usize, entries: &[Entry]) {
        self.rebuild(at, entries, room_for(entries.len()));
        let (_, flags) = self.words[at + ORDER].pair();
        self.words[at + ORDER] = Word::of_pair(entries.len(), flags & HASHED);
    }
}

/// A power of two, as the index needs.
fn room_for(entries: usize) -> usize {
    match entries {
        _ if entries <= Table::LEAST_ROOM => Table::LEAST_ROOM,
        _ if entries <= SMALL => SMALL,
        _ => (3 * entries).next_power_of_two() / 2,
    }
}
