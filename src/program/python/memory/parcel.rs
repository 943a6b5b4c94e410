//! A value on its way from one heap to another.

use super::{Copier, Heap, Object};
use crate::program::python::error::{Outcome, fatal};
use crate::program::python::value::{Symbol, Value};
use crate::program::python::{ClassId, Vm};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// Emptied heaps that are kept for the next parcels, and the most units that each may have held.
const SPARE_HEAPS: usize = 4096;
const SPARE_UNITS: u32 = 32;

/// A deep copy of a value, which never changes.
#[derive(Clone)]
pub(crate) struct Parcel {
    value: Value,
    /// Absent for a number, a bool or `None`.
    heap: Option<Rc<Heap>>,
    /// The sender's own note about the value. It takes up no room, and is not hashed.
    pub(crate) mark: u8,
}

impl Parcel {
    pub(crate) fn contents(&self) -> (Value, Option<&Heap>) {
        (self.value, self.heap.as_deref())
    }

    /// The units of memory that it holds.
    #[inline(always)]
    pub(crate) fn units(&self) -> u32 {
        self.heap.as_ref().map_or(0, |heap| heap.units)
    }
}

impl Parcel {
    /// Visits whatever its containers hold, other than containers that were copied with it and a
    /// dict's constant keys. The flag says that the value is one of the module's constants.
    #[inline]
    pub(crate) fn visit_contents(&self, mut visit: impl FnMut(Value, bool)) {
        let Some(heap) = self.heap.as_deref() else { return visit(self.value, false) };
        let mut item = |value: Value| match value {
            Value::Record(_) | Value::Object(_) if heap.owns(value) => {}
            _ => visit(value, !heap.owns(value)),
        };
        item(self.value);
        heap.words.iter().for_each(|&word| item(word));
        for object in &heap.objects {
            match object {
                Object::Str(_) => {}
                Object::List(items, _) => items.iter().for_each(|&value| item(value)),
                Object::Table(table) => {
                    for entry in table.live() {
                        let is_name = matches!(entry.key, Value::Str(_)) && !heap.owns(entry.key);
                        if !is_name || table.is_set() {
                            item(entry.key);
                        }
                        if !table.is_set() {
                            item(entry.value);
                        }
                    }
                }
            }
        }
    }
}

impl Hash for Parcel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.heap {
            Some(heap) => heap.fingerprint(self.value, state),
            None => self.value.hash(state),
        }
    }
}

impl Vm<'_> {
    #[inline(always)]
    pub(crate) fn pack(&mut self, value: Value) -> Outcome<Parcel> {
        match value {
            Value::Int(_) | Value::Float(_) | Value::None | Value::True | Value::False => {
                Ok(Parcel { value, heap: None, mark: 0 })
            }
            _ => self.pack_graph(value),
        }
    }

    fn pack_graph(&mut self, value: Value) -> Outcome<Parcel> {
        let from = &*self.heap;
        let spare = self.scratch.spare.borrow_mut().pop();
        let mut heap = spare.unwrap_or_else(|| Rc::new(Heap::new(from.shared.clone())));
        let to = Rc::make_mut(&mut heap);
        if !std::sync::Arc::ptr_eq(&to.shared, &from.shared) {
            to.shared = from.shared.clone();
        }
        let value = match from.copy_flat(value, to) {
            Some(value) => value,
            None => from.copy_deep(value, to, &mut self.scratch.copier.borrow_mut())?,
        };
        self.spend_on_memory(to.units as usize)?;
        Ok(Parcel { value, heap: Some(heap), mark: 0 })
    }

    /// The parcel's value, in this heap.
    #[inline(always)]
    pub(crate) fn unpack_parcel(&mut self, parcel: Parcel) -> Value {
        match parcel.heap {
            None => parcel.value,
            Some(heap) => self.unpack_graph(parcel.value, heap),
        }
    }

    fn unpack_graph(&mut self, value: Value, mut from: Rc<Heap>) -> Value {
        let to = &mut *self.heap;
        let (words, objects) = (to.words.len(), to.objects.len());
        let moved = |value: Value| match value {
            _ if !from.owns(value) => value,
            Value::Record(it) if it.len() > 0 => Value::Record(it.moved_to(it.at() + words)),
            Value::Object(it) => Value::Object(it.moved_to(it.at() + objects)),
            Value::Str(it) => Value::Str(Symbol::new(it.at() + objects)),
            _ => value,
        };
        for &word in &from.words {
            to.words.push(if from.owns(word) { moved(word) } else { word });
        }
        for object in &from.objects {
            let mut object = object.clone();
            object.update(moved);
            to.objects.push(object);
        }
        to.units += from.units;
        let value = moved(value);
        let mut spare = self.scratch.spare.borrow_mut();
        if let Some(heap) = Rc::get_mut(&mut from)
            && heap.units <= SPARE_UNITS
            && spare.len() < SPARE_HEAPS
        {
            heap.words.clear();
            heap.objects.clear();
            spare.push(from);
        }
        value
    }
}

impl Heap {
    /// Copies a record that points to nothing else that needs copying, as most messages are.
    #[inline(always)]
    fn copy_flat(&self, value: Value, to: &mut Heap) -> Option<Value> {
        let Value::Record(record) = value else { return None };
        if !self.can_change(value) || self.class(record.class()).hosted {
            return None;
        }
        let copy = to.next_record(record.class(), record.len());
        for &word in self.words(record) {
            if self.owns(word) || self.can_change(word) {
                to.words.clear();
                return None;
            }
            to.words.push(word);
        }
        to.units = record.len() as u32;
        Some(Value::Record(copy))
    }

    fn copy_deep(&self, value: Value, to: &mut Heap, copier: &mut Copier) -> Outcome {
        let copy = copier.copy(self, value, to, true);
        if copier.met_host {
            let class = &self.class(ClassId::HOST).name;
            return Err(fatal(format!("A {class} cannot be sent, alone or inside another value"))
                .cure("Send one of its fields instead."));
        }
        Ok(copy)
    }
}
