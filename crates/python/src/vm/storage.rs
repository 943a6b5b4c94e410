//! Making and changing values. Every unit of memory is paid for first.

use super::{Vm, frozen};
use crate::limits::{BYTES_PER_UNIT, OBJECT_UNITS};
use crate::memory::{Object, Table};
use crate::value::Ref;
use crate::{ClassId, Outcome, Symbol, Value};
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Arc;

const SHARED: &str = "A global value, a class attribute or a default argument";

impl Vm<'_> {
    #[inline(always)]
    pub fn allocate(&mut self, units: usize) -> Outcome<()> {
        self.spend_on_memory(units)?;
        self.heap.units += units as u32;
        Ok(())
    }

    pub fn record(&mut self, class: ClassId, words: &[Value]) -> Outcome {
        self.allocate(words.len())?;
        let record = self.heap.next_record(class, words.len());
        words.iter().for_each(|word| self.heap.words.push(*word));
        Ok(Value::Record(record))
    }

    /// A record of `first`, if it is given, and then the registers.
    #[inline(always)]
    pub(super) fn record_from(
        &mut self,
        class: ClassId,
        first: Option<Value>,
        registers: &[Cell<Value>],
    ) -> Outcome {
        let len = registers.len() + usize::from(first.is_some());
        self.allocate(len)?;
        let record = self.heap.next_record(class, len);
        if let Some(first) = first {
            self.heap.words.push(first);
        }
        for register in registers {
            self.heap.words.push(register.get());
        }
        Ok(Value::Record(record))
    }

    /// An instance with no fields set.
    pub fn blank(&mut self, class: ClassId) -> Outcome<Ref> {
        let len = self.heap.class(class).slots.len() + 1;
        self.allocate(len)?;
        let record = self.heap.next_record(class, len);
        self.heap.words.resize(self.heap.words.len() + len, Value::Unset);
        Ok(record)
    }

    pub fn tuple(&mut self, items: &[Value]) -> Outcome {
        self.record(ClassId::TUPLE, items)
    }

    pub fn object(&mut self, class: ClassId, object: Object) -> Outcome {
        self.allocate(object.units())?;
        Ok(Value::Object(Ref::new(class, self.heap.push_object(object), 0)))
    }

    pub fn list(&mut self, items: Vec<Value>) -> Outcome {
        self.object(ClassId::LIST, Object::List(items.into(), None))
    }

    pub fn new_table(&mut self, class: ClassId) -> Outcome {
        self.object(class, Object::Table(Box::new(Table::EMPTY)))
    }

    /// A list, deque, dict or set of the same class with the same items.
    pub fn shallow_copy(&mut self, value: Value) -> Outcome {
        let Value::Object(it) = value else { return Ok(value) };
        self.object(it.class(), self.heap.object(it.at()).clone())
    }

    pub fn string(&mut self, text: &str) -> Outcome {
        self.symbol(text).map(Value::Str)
    }

    pub fn symbol(&mut self, text: &str) -> Outcome<Symbol> {
        self.allocate(OBJECT_UNITS + text.len() / BYTES_PER_UNIT)?;
        if let Some(symbol) = self.heap.symbol(text) {
            return Ok(symbol);
        }
        let text: Arc<str> = text.into();
        let symbol = Symbol::new(self.heap.push_object(Object::Str(text.clone())));
        if !self.heap.shared.loaded {
            self.module("")?.symbols.insert(text, symbol);
        }
        Ok(symbol)
    }

    /// Pays for text that is about to be built.
    pub fn reserve_text(&mut self, bytes: u64) -> Outcome<()> {
        self.spend_on_memory((bytes / BYTES_PER_UNIT as u64).min(u32::MAX.into()) as usize)
    }

    #[inline(always)]
    pub fn set_word(&mut self, record: Ref, index: usize, value: Value) -> Outcome<()> {
        let at = (record.at() + index).wrapping_sub(self.heap.shared.words.len());
        let Some(word) = self.heap.words.get_mut(at) else { return Err(frozen(SHARED)) };
        *word = value;
        self.changed |= at < self.old.0 && self.heap.owns(value);
        Ok(())
    }

    /// Sets a slot of the heap's root.
    #[inline]
    pub fn set_root_slot(&mut self, slot: usize, value: Value) {
        self.heap.words[slot + 1] = value;
        self.changed |= self.heap.owns(value);
    }

    #[inline(always)]
    fn object_mut(&mut self, value: Value) -> Outcome<&mut Object> {
        let Value::Object(it) = value else { unreachable!("callers check the class") };
        let at = it.at().wrapping_sub(self.heap.shared.objects.len());
        self.changed |= at < self.old.1;
        self.heap.objects.get_mut(at).ok_or_else(|| frozen(SHARED))
    }

    /// Growth must be paid for with [`Self::allocate`].
    pub fn list_mut(&mut self, list: Value) -> Outcome<&mut VecDeque<Value>> {
        match self.object_mut(list)? {
            Object::List(items, _) => Ok(items),
            _ => unreachable!("callers check the class"),
        }
    }

    pub fn table_mut(&mut self, table: Value) -> Outcome<&mut Table> {
        match self.object_mut(table)? {
            Object::Table(table) => Ok(table),
            _ => unreachable!("callers check the class"),
        }
    }

    /// Adds to one end of a list or deque. A full deque drops an item from the other.
    pub fn push(&mut self, list: Value, item: Value, at_back: bool) -> Outcome<()> {
        self.allocate(1)?;
        let changed = self.changed || self.heap.owns(item) && self.is_old(list);
        self.grown += i32::from(self.is_old(list));
        if let Object::List(items, longest) = self.object_mut(list)? {
            if at_back {
                items.push_back(item)
            } else {
                items.push_front(item)
            }
            if longest.is_some_and(|longest| items.len() > longest as usize) {
                if at_back {
                    items.pop_front()
                } else {
                    items.pop_back()
                };
            }
        }
        self.changed = changed;
        Ok(())
    }

    /// Removes the item at an index that the list has.
    pub fn take_out(&mut self, list: Value, index: usize) -> Outcome {
        self.spend_on_shift(list, index)?;
        let changed = self.changed;
        let item = self.list_mut(list)?.remove(index);
        (self.changed, self.grown) =
            (changed, self.grown - i32::from(item.is_some() && self.is_old(list)));
        Ok(item.unwrap_or(Value::None))
    }

    /// Whether a list or table was in this heap before the call.
    #[inline(always)]
    fn is_old(&self, object: Value) -> bool {
        matches!(object, Value::Object(it) if it.at().wrapping_sub(self.heap.shared.objects.len()) < self.old.1)
    }

    pub fn extend(&mut self, list: Value, iterable: Value, at_back: bool) -> Outcome<()> {
        self.items(iterable)?.into_iter().try_for_each(|item| self.push(list, item, at_back))
    }
}
