//! Making and changing values. Every unit of memory is paid for first.

use super::compare::hash_text;
use super::{Vm, frozen};
use crate::limits::{BYTES_PER_UNIT, OBJECT_UNITS};
use crate::memory::{Object, Table};
use crate::value::Ref;
use crate::{ClassId, PyResult, Symbol, Value};
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Arc;

pub(super) const SHARED: &str = "A global value, a class attribute or a default argument";

impl Vm<'_> {
    pub(crate) fn allocate(&mut self, units: usize) -> PyResult<()> {
        self.spend_on_memory(units)?;
        self.heap.units += units as u32;
        Ok(())
    }

    pub(crate) fn record(&mut self, class: ClassId, words: &[Value]) -> PyResult {
        self.allocate(words.len())?;
        let record = self.heap.next_record(class, words.len());
        self.heap.words.extend(words.iter().copied());
        Ok(Value::Record(record))
    }

    /// A record of `first`, if it is given, and then the registers.
    pub(super) fn record_from(
        &mut self,
        class: ClassId,
        first: Option<Value>,
        registers: &[Cell<Value>],
    ) -> PyResult {
        let len = registers.len() + usize::from(first.is_some());
        self.allocate(len)?;
        let record = self.heap.next_record(class, len);
        if let Some(first) = first {
            self.heap.words.push(first);
        }
        self.heap.words.extend(registers.iter().map(Cell::get));
        Ok(Value::Record(record))
    }

    /// An instance with no fields set.
    pub(crate) fn blank(&mut self, class: ClassId) -> PyResult<Ref> {
        let len = self.heap.class(class).slots.len() + 1;
        self.allocate(len)?;
        let record = self.heap.next_record(class, len);
        self.heap.words.resize(self.heap.words.len() + len, Value::Unset);
        Ok(record)
    }

    /// A new tuple.
    pub fn tuple(&mut self, items: &[Value]) -> PyResult {
        self.record(ClassId::TUPLE, items)
    }

    pub(crate) fn object(&mut self, class: ClassId, object: Object) -> PyResult {
        self.allocate(object.units())?;
        Ok(Value::Object(Ref::new(class, self.heap.push_object(object), 0)))
    }

    /// A new list.
    pub fn list(&mut self, items: Vec<Value>) -> PyResult {
        self.object(ClassId::LIST, Object::List(items.into(), None))
    }

    pub(crate) fn new_table(&mut self, class: ClassId) -> PyResult {
        self.object(class, Object::Table(Table::EMPTY))
    }

    /// A list, deque, dict or set of the same class with the same items.
    pub(crate) fn shallow_copy(&mut self, value: Value) -> PyResult {
        let Value::Object(object) = value else { return Ok(value) };
        self.object(object.class(), self.heap.object(object.at()).clone())
    }

    pub(crate) fn string(&mut self, text: &str) -> PyResult {
        self.symbol(text).map(Value::Str)
    }

    pub(crate) fn symbol(&mut self, text: &str) -> PyResult<Symbol> {
        self.allocate(OBJECT_UNITS + text.len() / BYTES_PER_UNIT)?;
        if let Some(symbol) = self.heap.symbol(text) {
            return Ok(symbol);
        }
        let text: Arc<str> = text.into();
        let symbol =
            Symbol::new(self.heap.push_object(Object::Str(text.clone(), hash_text(&text))));
        if !self.heap.shared.loaded {
            self.module("")?.symbols.insert(text, symbol);
        }
        Ok(symbol)
    }

    /// Pays for text that is about to be built.
    pub(crate) fn reserve_text(&mut self, bytes: u64) -> PyResult<()> {
        self.spend_on_memory((bytes / BYTES_PER_UNIT as u64).min(u32::MAX.into()) as usize)
    }

    pub(crate) fn set_word(&mut self, record: Ref, index: usize, value: Value) -> PyResult<()> {
        let at = (record.at() + index).wrapping_sub(self.heap.shared.words.len());
        let Some(word) = self.heap.words.get_mut(at) else { return Err(frozen(SHARED)) };
        *word = value;
        self.changed |= at < self.old_words && self.is_new(value);
        Ok(())
    }

    /// Sets a slot of the heap's root.
    pub fn set_root_slot(&mut self, slot: usize, value: Value) {
        self.heap.words[slot + 1] = value;
        self.changed |= self.is_new(value);
    }

    /// Whether this call made the value.
    fn is_new(&self, value: Value) -> bool {
        let shared = &self.heap.shared;
        match value {
            Value::Record(record) => record.at() >= shared.words.len() + self.old_words,
            Value::Object(object) => object.at() >= shared.objects.len() + self.old_objects,
            Value::Str(text) => text.at() >= shared.objects.len() + self.old_objects,
            _ => false,
        }
    }

    /// A container that is about to be changed in a known way: it grows by so many units, and may
    /// come to hold a new value. That often leaves the call's garbage free to be dropped at once.
    fn edit(&mut self, container: Value, units: i32, gains_new: bool) -> PyResult<&mut Object> {
        let Value::Object(object) = container else { unreachable!("callers check the class") };
        let at = object.at().wrapping_sub(self.heap.shared.objects.len());
        if at < self.old_objects {
            self.changed |= gains_new;
            self.grown += units;
        }
        self.heap.objects.get_mut(at).ok_or_else(|| frozen(SHARED))
    }

    fn edit_list(
        &mut self,
        list: Value,
        units: i32,
        gains_new: bool,
    ) -> PyResult<&mut VecDeque<Value>> {
        match self.edit(list, units, gains_new)? {
            Object::List(items, _) => Ok(items),
            _ => unreachable!("callers check the class"),
        }
    }

    fn edit_table(&mut self, table: Value, units: i32, gains_new: bool) -> PyResult<&mut Table> {
        match self.edit(table, units, gains_new)? {
            Object::Table(table) => Ok(table),
            _ => unreachable!("callers check the class"),
        }
    }

    /// For any change. Growth must be paid for with [`Self::allocate`].
    pub(crate) fn list_mut(&mut self, list: Value) -> PyResult<&mut VecDeque<Value>> {
        self.edit_list(list, 0, true)
    }

    /// For any change. Growth must be paid for with [`Self::allocate`].
    pub(crate) fn table_mut(&mut self, table: Value) -> PyResult<&mut Table> {
        self.edit_table(table, 0, true)
    }

    /// Adds to one end of a list or deque. A full deque drops an item from the other.
    pub(crate) fn push(&mut self, list: Value, item: Value, at_back: bool) -> PyResult<()> {
        self.allocate(1)?;
        let Object::List(items, longest) = self.edit(list, 1, self.is_new(item))? else {
            unreachable!("callers check the class")
        };
        let is_full = longest.is_some_and(|longest| items.len() >= longest as usize);
        if at_back {
            items.push_back(item);
            items.pop_front_if(|_| is_full);
        } else {
            items.push_front(item);
            items.pop_back_if(|_| is_full);
        }
        Ok(())
    }

    /// Removes the item at one end of a list or deque, unless it is empty.
    pub(crate) fn pop(&mut self, list: Value, at_back: bool) -> PyResult<Option<Value>> {
        let units = if self.heap.list(list).is_empty() { 0 } else { -1 };
        let items = self.edit_list(list, units, false)?;
        Ok(if at_back { items.pop_back() } else { items.pop_front() })
    }

    /// Removes the item at an index, if the list still has one there.
    pub(crate) fn take_out(&mut self, list: Value, index: usize) -> PyResult {
        self.spend_on_shift(list, index)?;
        let units = if index < self.heap.list(list).len() { -1 } else { 0 };
        Ok(self.edit_list(list, units, false)?.remove(index).unwrap_or(Value::None))
    }

    /// Replaces the item at an index that the list has.
    pub(super) fn replace_item(&mut self, list: Value, index: usize, item: Value) -> PyResult<()> {
        self.edit_list(list, 0, self.is_new(item))?[index] = item;
        Ok(())
    }

    /// Adds an entry for a key that the table lacks.
    pub(super) fn add_entry(
        &mut self,
        table: Value,
        hash: u32,
        key: Value,
        value: Value,
    ) -> PyResult<()> {
        self.allocate(Table::ENTRY_UNITS)?;
        let gains_new = self.is_new(key) || self.is_new(value);
        self.edit_table(table, Table::ENTRY_UNITS as i32, gains_new)?.push(hash, key, value);
        Ok(())
    }

    pub(super) fn replace_entry(
        &mut self,
        table: Value,
        position: usize,
        value: Value,
    ) -> PyResult<()> {
        self.edit_table(table, 0, self.is_new(value))?.set(position, value);
        Ok(())
    }

    /// Removes the entry at a position, if the table still has one there, and gives its value.
    pub(crate) fn remove_entry(&mut self, table: Value, position: usize) -> PyResult {
        let is_there = self.heap.table(table).at(position).is_some_and(|(key, _)| key.is_set());
        let units = if is_there { -(Table::ENTRY_UNITS as i32) } else { 0 };
        Ok(self.edit_table(table, units, false)?.remove(position))
    }

    pub(crate) fn extend(&mut self, list: Value, iterable: Value, at_back: bool) -> PyResult<()> {
        self.items(iterable)?.into_iter().try_for_each(|item| self.push(list, item, at_back))
    }
}
