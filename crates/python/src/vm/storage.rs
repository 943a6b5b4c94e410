//! Making and changing values. Every unit of memory is paid for first.

use super::{Vm, frozen};
use crate::code::Collection;
use crate::hashing::hash_text;
use crate::limits::{BYTES_PER_UNIT, OBJECT_UNITS};
use crate::memory::{Heap, Table, Text};
use crate::value::Ref;
use crate::{ClassId, PyResult, Symbol, Value, Word};
use std::cell::Cell;

const SHARED: &str = "A global value, a class attribute or a default argument";

/// Making values.
impl Vm<'_> {
    #[inline(always)]
    pub(crate) fn allocate(&mut self, units: usize) -> PyResult<()> {
        self.spend_on_memory(units)?;
        self.heap.units += units as u32;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn allocate_table(&mut self, entries: usize) -> PyResult<()> {
        self.allocate(OBJECT_UNITS + Table::ENTRY_UNITS * entries)
    }

    #[inline(always)]
    pub(super) fn allocate_list(&mut self, items: usize) -> PyResult<()> {
        self.allocate(OBJECT_UNITS + items)
    }

    /// A record of so many words, each of which is made from its index.
    #[inline(always)]
    pub(crate) fn record_with(
        &mut self,
        class: ClassId,
        len: usize,
        word: impl Fn(&mut Heap, usize) -> Word,
    ) -> PyResult<Word> {
        self.allocate(len)?;
        let at = self.heap.take_words(len);
        for index in 0..len {
            self.heap.words[at + index] = word(self.heap, index);
        }
        Ok(self.heap.record_at(class, at, len))
    }

    #[inline(always)]
    pub(crate) fn record_of_words(&mut self, class: ClassId, words: &[Word]) -> PyResult<Word> {
        self.record_with(class, words.len(), |_, index| words[index])
    }

    pub(crate) fn record(&mut self, class: ClassId, values: &[Value]) -> PyResult {
        let record =
            self.record_with(class, values.len(), |heap, index| heap.store(values[index]))?;
        Ok(Value::Record(Ref(record)))
    }

    /// A record of `first`, if it is given, and then the registers.
    pub(super) fn record_from(
        &mut self,
        class: ClassId,
        first: Option<Word>,
        registers: &[Cell<Word>],
    ) -> PyResult<Word> {
        let skipped = usize::from(first.is_some());
        self.record_with(class, skipped + registers.len(), |_, index| match first {
            Some(first) if index == 0 => first,
            _ => registers[index - skipped].get(),
        })
    }

    /// An instance with no fields set.
    pub(crate) fn blank(&mut self, class: ClassId) -> PyResult<Ref> {
        let len = self.heap.class(class).slots.len() + 1;
        self.record_with(class, len, |_, _| Word::UNSET).map(Ref)
    }

    /// A new tuple.
    pub fn tuple(&mut self, items: &[Value]) -> PyResult {
        self.record(ClassId::TUPLE, items)
    }

    /// The same, of words.
    pub fn tuple_of_words(&mut self, items: &[Word]) -> PyResult {
        Ok(Value::Record(Ref(self.record_of_words(ClassId::TUPLE, items)?)))
    }

    /// A list of so many items, each of which is made from its index.
    #[inline(always)]
    pub(super) fn list_with(
        &mut self,
        len: usize,
        item: impl Fn(&mut Heap, usize) -> Word,
    ) -> PyResult<Word> {
        self.allocate_list(len)?;
        let (list, at) = self.heap.unfilled_list(len);
        for index in 0..len {
            self.heap.words[at + index] = item(self.heap, index);
        }
        Ok(list)
    }

    /// A new list.
    pub fn list(&mut self, items: &[Value]) -> PyResult {
        let list = self.list_with(items.len(), |heap, index| heap.store(items[index]))?;
        Ok(Value::Object(Ref(list)))
    }

    pub(crate) fn deque(&mut self, longest: Option<u32>) -> PyResult {
        self.allocate(OBJECT_UNITS)?;
        let longest = longest.map_or(Word::NONE, Word::from);
        Ok(Value::Object(Ref(self.heap.new_list(ClassId::DEQUE, 0, longest))))
    }

    #[inline(always)]
    pub(crate) fn new_table(&mut self, class: ClassId) -> PyResult {
        self.allocate_table(0)?;
        let (table, _) = self.heap.new_table(class, 0, Table::LEAST_ROOM);
        self.note_container(table)
    }

    #[inline(always)]
    fn note_container(&mut self, container: Word) -> PyResult {
        if !self.heap.shared.loaded && container.is_table() {
            self.module("")?.tables.push(container);
        }
        Ok(Value::Object(Ref(container)))
    }

    #[inline(never)]
    pub(super) fn new_collection(&mut self, collection: Collection) -> PyResult<Word> {
        let class = match collection {
            Collection::List => return self.list_with(0, |_, _| Word::UNSET),
            Collection::Set => ClassId::SET,
            Collection::Dict => ClassId::DICT,
        };
        self.new_table(class).map(Value::reference)
    }

    /// A list, deque, dict or set of the same class with the same items.
    pub(crate) fn shallow_copy(&mut self, value: Value) -> PyResult {
        let Value::Object(Ref(container)) = value else { return Ok(value) };
        self.allocate(self.heap.container_units(container))?;
        let copy = self.heap.copy_container(container);
        self.note_container(copy)
    }

    pub(crate) fn string(&mut self, text: &str) -> PyResult {
        self.symbol(text).map(Value::Str)
    }

    pub(crate) fn symbol(&mut self, text: &str) -> PyResult<Symbol> {
        self.allocate(Text::units(text.len()))?;
        if let Some(symbol) = self.heap.symbol(text) {
            return Ok(symbol);
        }
        let text = Text { text: text.into(), hash: hash_text(text) };
        if self.heap.shared.loaded {
            return Ok(self.heap.add_text(text));
        }
        let module = self.module("")?;
        let symbol = Symbol::new(module.texts.len());
        module.symbols.insert(text.text.clone(), symbol);
        module.texts.push(text);
        Ok(symbol)
    }

    /// Pays for text that is about to be built.
    pub(crate) fn reserve_text(&mut self, bytes: u64) -> PyResult<()> {
        self.spend_on_memory((bytes / BYTES_PER_UNIT as u64).min(u32::MAX.into()) as usize)
    }
}

/// Changing values.
impl Vm<'_> {
    /// Whether this call may have made the value.
    #[inline(always)]
    fn is_new(&self, word: Word) -> bool {
        word.points_from(self.first_new)
    }

    #[inline(always)]
    pub(crate) fn set_word(&mut self, record: Word, index: usize, word: Word) -> PyResult<()> {
        let Some(at) = self.heap.place_of(record) else { return Err(frozen(SHARED)) };
        self.heap.words[at + index] = word;
        self.changed |= record.at() < self.first_new && self.is_new(word);
        Ok(())
    }

    pub(crate) fn set_part(&mut self, record: Ref, index: usize, value: Value) -> PyResult<()> {
        let word = self.heap.store(value);
        self.set_word(record.0, index, word)
    }

    /// Sets a slot of the heap's root.
    pub fn set_root_slot(&mut self, slot: usize, value: Value) {
        let word = self.heap.store(value);
        self.set_root_word(slot + 1, word);
    }

    #[inline(always)]
    pub(super) fn set_root_word(&mut self, index: usize, word: Word) {
        self.heap.words[index] = word;
        if self.is_new(word) {
            self.changed = true;
        }
    }

    /// Changes a container, by the place of its header, in a known way: it grows by so many units,
    /// and may come to hold a new value. That often leaves the call's garbage free to be dropped at once.
    #[inline(always)]
    fn edit<T>(
        &mut self,
        container: Word,
        units: i32,
        gains_new: bool,
        change: impl FnOnce(&mut Heap, usize) -> T,
    ) -> PyResult<T> {
        let Some(at) = self.heap.place_of(container) else { return Err(frozen(SHARED)) };
        let used = self.heap.used;
        let result = change(self.heap, at);
        if container.at() < self.first_new {
            // Its items may have moved to new words.
            self.changed |= gains_new || self.heap.used != used;
            self.grown += units;
        }
        Ok(result)
    }

    /// For any change. Growth must be paid for with [`Self::allocate`].
    pub(crate) fn change(
        &mut self,
        container: Value,
        change: impl FnOnce(&mut Heap, usize),
    ) -> PyResult<()> {
        self.edit(container.reference(), 0, true, change)
    }

    /// Gives a list other items.
    pub(crate) fn set_items(&mut self, list: Value, items: &[Value]) -> PyResult<()> {
        self.change(list, |heap, at| {
            heap.clear_list(at);
            for &item in items {
                let item = heap.store(item);
                heap.push_back(at, item);
            }
        })
    }

    /// Adds to one end of a list or deque. A full deque drops an item from the other.
    #[inline(always)]
    pub(super) fn push_word(&mut self, list: Word, item: Word, at_back: bool) -> PyResult<()> {
        self.allocate(1)?;
        let is_full = list.is_container_of(ClassId::DEQUE)
            && self.heap.longest(list).is_some_and(|most| self.heap.container_len(list) >= most);
        self.edit(
            list,
            1,
            self.is_new(item),
            #[inline(always)]
            |heap, at| {
                if at_back {
                    heap.push_back(at, item)
                } else {
                    heap.push_front(at, item)
                }
                if is_full {
                    heap.pop(at, !at_back);
                }
            },
        )
    }

    pub(crate) fn push(&mut self, list: Value, item: Value, at_back: bool) -> PyResult<()> {
        let item = self.heap.store(item);
        self.push_word(list.reference(), item, at_back)
    }

    /// Adds an item to a list or a set.
    #[inline(never)]
    pub(super) fn add(&mut self, collection: Word, item: Word) -> PyResult<()> {
        if collection.is_container_of(ClassId::LIST) {
            return self.push_word(collection, item, true);
        }
        self.insert(self.heap.value(collection), self.heap.value(item), Value::Unset)
    }

    /// Removes the item at one end of a list or deque, unless it is empty.
    #[inline(always)]
    pub(crate) fn pop_word(&mut self, list: Word, at_back: bool) -> PyResult<Option<Word>> {
        let units = if self.heap.container_len(list) == 0 { 0 } else { -1 };
        self.edit(list, units, false, |heap, at| heap.pop(at, at_back))
    }

    /// Removes the item at an index, if the list still has one there.
    pub(crate) fn take_out(&mut self, list: Value, index: usize) -> PyResult {
        self.spend_on_shift(list, index)?;
        let units = if index < self.heap.len_of(list) { -1 } else { 0 };
        let item =
            self.edit(list.reference(), units, false, |heap, at| heap.remove_item(at, index))?;
        Ok(item.map_or(Value::None, |item| self.heap.value(item)))
    }

    /// Replaces the item at an index that the list has.
    pub(super) fn replace_item(&mut self, list: Word, index: usize, item: Word) -> PyResult<()> {
        self.edit(list, 0, self.is_new(item), |heap, at| heap.list_mut(at)[index] = item)
    }

    /// Adds an entry for a key that the table lacks. Only a simple key may come without its hash.
    pub(super) fn add_entry(
        &mut self,
        table: Word,
        hash: Option<u32>,
        key: Word,
        value: Word,
    ) -> PyResult<()> {
        self.allocate(Table::ENTRY_UNITS)?;
        let gains_new = self.is_new(key) || self.is_new(value);
        let units = Table::ENTRY_UNITS as i32;
        self.edit(table, units, gains_new, |heap, at| heap.push_entry(at, hash, key, value))
    }

    pub(super) fn replace_entry(
        &mut self,
        table: Word,
        position: usize,
        value: Word,
    ) -> PyResult<()> {
        self.edit(table, 0, self.is_new(value), |heap, at| heap.set_entry(at, position, value))
    }

    /// Removes the entry at a position, if the table still has one there, and gives its value.
    pub(crate) fn remove_entry(&mut self, table: Value, position: usize) -> PyResult {
        let table = table.reference();
        let is_there =
            self.heap.table(table).pairs().get(position).is_some_and(|it| it[0].is_set());
        let units = if is_there { -(Table::ENTRY_UNITS as i32) } else { 0 };
        let value = self.edit(table, units, false, |heap, at| heap.remove_entry(at, position))?;
        Ok(value.map_or(Value::None, |value| self.heap.value(value)))
    }

    /// Puts the table in order. It costs the same whether or not it was, since a program's state
    /// does not record that.
    #[inline(always)]
    pub(crate) fn tidy(&mut self, table: Word) -> PyResult<()> {
        let entries = self.heap.table(table);
        let is_tidy = entries.is_tidy();
        self.spend(entries.len())?;
        if is_tidy { Ok(()) } else { self.edit(table, 0, false, |heap, _| heap.tidy(table)) }
    }

    pub(crate) fn extend(&mut self, list: Value, iterable: Value, at_back: bool) -> PyResult<()> {
        if !matches!(iterable.class(), ClassId::TUPLE | ClassId::LIST) {
            let items = self.items(iterable)?;
            return items.into_iter().try_for_each(|item| self.push(list, item, at_back));
        }
        let len = self.heap.len_of(iterable);
        self.spend(len)?;
        for index in 0..len {
            let item = self.heap.sequence(iterable.reference())[index];
            self.push_word(list.reference(), item, at_back)?;
        }
        Ok(())
    }
}
