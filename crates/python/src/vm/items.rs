//! Lengths, indexes and slices.

use super::Vm;
use crate::class::Special;
use crate::code::Collection;
use crate::error::{error, overflow, raise, unsupported};
use crate::{ClassId, Heap, Layout, PyResult, Value, Word};

#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) start: i64,
    pub(crate) stop: i64,
    pub(crate) step: i64,
}

impl Range {
    pub(crate) fn of(heap: &Heap, value: Value) -> Option<Self> {
        let range = value.record_of(ClassId::RANGE)?;
        let part = |index| heap.part(range, index).as_int();
        Some(Self { start: part(0)?, stop: part(1)?, step: part(2)? })
    }

    pub(crate) fn len(self) -> u64 {
        let is_empty =
            if self.step > 0 { self.start >= self.stop } else { self.start <= self.stop };
        if is_empty {
            0
        } else if self.step == 1 {
            self.start.abs_diff(self.stop)
        } else {
            (self.start.abs_diff(self.stop) - 1) / self.step.unsigned_abs() + 1
        }
    }

    /// Exact for any index below the length.
    pub(crate) fn nth(self, index: u64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    pub(crate) fn position(self, int: i64) -> Option<u64> {
        let index = self.start.abs_diff(int) / self.step.unsigned_abs();
        (index < self.len() && self.nth(index) == int).then_some(index)
    }

    /// What equal ranges have in common.
    pub(super) fn normalised(self) -> (u64, Option<i64>, Option<i64>) {
        (self.len(), (self.len() > 0).then_some(self.start), (self.len() > 1).then_some(self.step))
    }

    fn indexes(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).map(move |index| self.nth(index) as usize)
    }
}

/// An index, counted from the end if it is negative.
fn within(index: i64, len: i64) -> Option<u64> {
    let index = if index < 0 { index + len } else { index };
    (0..len).contains(&index).then_some(index as u64)
}

impl Vm<'_> {
    /// A new `range`, whose step must not be 0.
    pub fn range(&mut self, start: i64, stop: i64, step: i64) -> PyResult {
        self.record(ClassId::RANGE, &[start, stop, step].map(Value::Int))
    }

    /// An argument that must be an integer.
    #[inline(always)]
    pub(crate) fn integer(&self, value: Value) -> PyResult<i64> {
        if let Value::Int(int) = value { Ok(int) } else { self.unusual_integer(value) }
    }

    fn unusual_integer(&self, value: Value) -> PyResult<i64> {
        self.heap.plain(value).as_int().ok_or_else(|| {
            let error = error!(
                TYPE_ERROR,
                "'{}' object cannot be interpreted as an integer",
                self.heap.type_name(value)
            );
            if value.class() == ClassId::FLOAT {
                error.cure("Divide with `//`, or use `int(...)`.")
            } else {
                error
            }
        })
    }

    pub(crate) fn len(&mut self, value: Value) -> PyResult<i64> {
        if let Some(len) = self.plain_len(value.reference()) {
            return Ok(len as i64);
        }
        self.size(value)?.ok_or_else(|| {
            error!(TYPE_ERROR, "object of type '{}' has no len()", self.heap.type_name(value))
        })
    }

    /// The length, if it has one.
    pub(super) fn size(&mut self, value: Value) -> PyResult<Option<i64>> {
        if let Some(len) = self.call_special(Special::Len, &[value])? {
            return match self.integer(len)? {
                ..0 => raise!(VALUE_ERROR, "__len__() should return >= 0"),
                len => Ok(Some(len)),
            };
        }
        let len = match self.heap.layout(value) {
            Layout::Tuple | Layout::List | Layout::Dict | Layout::Set => self.heap.len_of(value),
            Layout::View => self.heap.len_of(self.heap.at(value, 0)),
            _ if let Some(range) = Range::of(self.heap, value) => {
                return range.len().try_into().map(Some).map_err(|_| overflow());
            }
            _ if let Some(text) = self.heap.as_str(value) => {
                let len = text.chars().count();
                self.spend_on_text(text.len() / 16)?;
                len
            }
            _ if let Some(class) = self.enum_class(value) => self.heap.class(class).members.len(),
            _ => return Ok(None),
        };
        Ok(Some(len as i64))
    }

    pub(super) fn enum_class(&self, value: Value) -> Option<ClassId> {
        value.as_class().filter(|class| self.heap.class(*class).layout == Layout::Enum)
    }

    /// The indexes that a slice picks from a sequence of this length.
    fn resolve(&self, slice: Value, len: i64) -> PyResult<Range> {
        let mut bounds = [None; 3];
        let parts = self.heap.sequence(slice.reference());
        for (bound, &part) in bounds.iter_mut().zip(parts).filter(|(_, part)| **part != Word::NONE)
        {
            *bound = self.heap.plain(self.heap.value(part)).as_int();
            if bound.is_none() {
                raise!(
                    TYPE_ERROR,
                    "slice indices must be integers or None or have an __index__ method"
                );
            }
        }
        let step = bounds[2].unwrap_or(1);
        let (low, high) = match step {
            0 => raise!(VALUE_ERROR, "slice step cannot be zero"),
            1.. => (0, len),
            _ => (-1, len - 1),
        };
        let fit = |bound: i64| (if bound < 0 { bound + len } else { bound }).clamp(low, high);
        let (start, stop) = if step > 0 { (low, high) } else { (high, low) };
        Ok(Range { start: bounds[0].map_or(start, fit), stop: bounds[1].map_or(stop, fit), step })
    }

    /// The place that `key` names in a sequence.
    fn place(&mut self, sequence: Value, key: Value, action: &str) -> PyResult<u64> {
        let len = self.len(sequence)?;
        let name = match sequence.class() {
            ClassId::STR => "string",
            _ if self.heap.layout(sequence) == Layout::Tuple => "tuple",
            class => &self.heap.class(class).name,
        };
        match (self.heap.plain(key).as_int(), sequence.class()) {
            (Some(index), _) if let Some(index) = within(index, len) => Ok(index),
            (Some(_), ClassId::RANGE) => raise!(INDEX_ERROR, "range object index out of range"),
            (Some(_), ClassId::LIST) => raise!(INDEX_ERROR, "list {action}index out of range"),
            (Some(_), _) => raise!(INDEX_ERROR, "{name} index out of range"),
            (_, ClassId::STR) => raise!(
                TYPE_ERROR,
                "string indices must be integers, not '{}'",
                self.heap.type_name(key)
            ),
            (_, ClassId::DEQUE) => raise!(
                TYPE_ERROR,
                "sequence index must be integer, not '{}'",
                self.heap.type_name(key)
            ),
            _ => raise!(
                TYPE_ERROR,
                "{name} indices must be integers or slices, not {}",
                self.heap.type_name(key)
            ),
        }
    }

    #[inline(never)]
    pub(crate) fn item(&mut self, container: Value, key: Value) -> PyResult {
        if self.heap.layout(container) == Layout::Dict {
            return self.item_of_dict(container, key);
        } else if let Some(item) = self.call_special(Special::GetItem, &[container, key])? {
            return Ok(item);
        }
        let container = self.heap.plain(container);
        match (self.heap.layout(container), container.class()) {
            (Layout::Tuple, _) | (_, ClassId::LIST | ClassId::STR | ClassId::RANGE)
                if key.class() == ClassId::SLICE =>
            {
                self.slice(container, key)
            }
            (Layout::Tuple | Layout::List, _) | (_, ClassId::STR | ClassId::RANGE) => {
                let index = self.place(container, key, "")?;
                if let Some(text) = self.heap.as_str(container) {
                    let letter = text.chars().nth(index as usize).unwrap_or_default();
                    self.spend_on_text(index as usize / 16)?;
                    return self.string(letter.encode_utf8(&mut [0; 4]));
                }
                let number =
                    Range::of(self.heap, container).map(|range| Value::Int(range.nth(index)));
                Ok(number
                    .or_else(|| self.heap.nth(container, index as usize))
                    .unwrap_or(Value::None))
            }
            _ if let Some(class) = self.enum_class(container) => {
                let member = if let Value::Str(name) = key {
                    self.heap.class(class).attribute(name)
                } else {
                    Value::None
                };
                if member.class() == class {
                    Ok(member)
                } else {
                    Err(self.exception(ClassId::KEY_ERROR, &[key]))
                }
            }
            // `list[int]` and `Optional[int]` are only ever hints.
            (_, ClassId::HINT) => Ok(container),
            _ if let Some(class) = container.as_class() => match class {
                _ if (ClassId::TUPLE..=ClassId::FROZEN_SET).contains(&class)
                    || matches!(class, ClassId::TYPE | ClassId::ORDERED_DICT) =>
                {
                    Ok(container)
                }
                _ if class.is_built_in() => raise!(
                    TYPE_ERROR,
                    "type '{}' is not subscriptable",
                    self.heap.class(class).name
                ),
                _ => Err(unsupported("A class with `[...]` after it")),
            },
            _ => raise!(
                TYPE_ERROR,
                "'{}' object is not subscriptable",
                self.heap.type_name(container)
            ),
        }
    }

    fn item_of_dict(&mut self, dict: Value, key: Value) -> PyResult {
        match self.lookup(dict, key)? {
            Some(value) => Ok(value),
            None => self.missing(dict, key),
        }
    }

    /// A `defaultdict`'s function, or `None`.
    pub(crate) fn factory(&self, dict: Value) -> Value {
        self.heap.value(self.heap.table(dict.reference()).factory())
    }

    pub(crate) fn set_factory(&mut self, dict: Value, factory: Value) -> PyResult<()> {
        let factory = self.heap.store(factory);
        self.change(dict, |heap, at| heap.set_factory(at, factory))
    }

    fn missing(&mut self, dict: Value, key: Value) -> PyResult {
        match self.factory(dict) {
            _ if dict.class() == ClassId::COUNTER => Ok(Value::Int(0)),
            Value::None => Err(self.exception(ClassId::KEY_ERROR, &[key])),
            factory => {
                let value = match factory.as_class().and_then(Collection::of) {
                    Some(collection) => {
                        let empty = self.new_collection(collection)?;
                        self.heap.value(empty)
                    }
                    None => self.call(factory, &[])?,
                };
                self.insert(dict, key, value)?;
                Ok(value)
            }
        }
    }

    fn slice(&mut self, sequence: Value, slice: Value) -> PyResult {
        let len = self.len(sequence)?;
        let picked = self.resolve(slice, len)?;
        if let Some(range) = Range::of(self.heap, sequence) {
            let at = |index: i64| range.step.checked_mul(index)?.checked_add(range.start);
            let start = at(picked.start).ok_or_else(overflow)?;
            let stop = at(picked.stop).ok_or_else(overflow)?;
            let step = range.step.checked_mul(picked.step).ok_or_else(overflow)?;
            return self.range(start, stop, step);
        } else if let Some(text) = self.heap.as_str(sequence) {
            let letters: Vec<char> = text.chars().collect();
            self.spend_on_text(text.len())?;
            return self.string(&picked.indexes().map(|index| letters[index]).collect::<String>());
        }
        let item = |heap: &mut Heap, index: usize| {
            heap.sequence(sequence.reference())[picked.nth(index as u64) as usize]
        };
        let len = picked.len() as usize;
        let slice = match sequence.class() {
            ClassId::LIST => self.list_with(len, item)?,
            _ => self.record_with(ClassId::TUPLE, len, item)?,
        };
        Ok(self.heap.value(slice))
    }

    /// Sets the item or, given `Unset`, deletes it.
    pub(crate) fn set_item(&mut self, container: Value, key: Value, value: Value) -> PyResult<()> {
        match self.heap.layout(container) {
            Layout::Dict if value.is_set() => self.insert(container, key, value),
            Layout::Dict => match self.remove(container, key)? {
                None if container.class() != ClassId::COUNTER => {
                    Err(self.exception(ClassId::KEY_ERROR, &[key]))
                }
                _ => Ok(()),
            },
            _ if (container.class(), key.class()) == (ClassId::LIST, ClassId::SLICE) => {
                self.set_slice(container, key, value)
            }
            Layout::List => {
                let index = self.place(container, key, "assignment ")? as usize;
                if !value.is_set() {
                    return self.take_out(container, index).map(drop);
                }
                let item = self.heap.store(value);
                self.replace_item(container.reference(), index, item)
            }
            _ if value.is_set() => {
                if self.call_special(Special::SetItem, &[container, key, value])?.is_none() {
                    let found = self.heap.type_name(container);
                    raise!(TYPE_ERROR, "'{found}' object does not support item assignment");
                }
                Ok(())
            }
            _ => {
                if self.call_special(Special::DelItem, &[container, key])?.is_none() {
                    let found = self.heap.type_name(container);
                    let is_index = self.is_iterable(container) && key.as_int().is_some();
                    let verb = if is_index { "doesn't" } else { "does not" };
                    raise!(TYPE_ERROR, "'{found}' object {verb} support item deletion");
                }
                Ok(())
            }
        }
    }

    /// Pays for moving the items on the shorter side of `index`.
    pub(crate) fn spend_on_shift(&mut self, list: Value, index: usize) -> PyResult<()> {
        self.spend(index.min(self.heap.len_of(list).saturating_sub(index)) / 8)
    }

    fn set_slice(&mut self, list: Value, slice: Value, value: Value) -> PyResult<()> {
        let step = self.resolve(slice, 0)?.step;
        if value.is_set() && !self.is_iterable(value) {
            raise!(
                TYPE_ERROR,
                "{}",
                if step == 1 {
                    "can only assign an iterable"
                } else {
                    "must assign iterable to extended slice"
                }
            );
        }
        let new = if value.is_set() { self.items(value)? } else { Vec::new() };
        let mut items = self.items(list)?;
        let picked = self.resolve(slice, items.len() as i64)?;
        self.allocate(new.len())?;
        if step == 1 {
            items.splice(picked.start as usize..picked.stop.max(picked.start) as usize, new);
        } else if value.is_set() && new.len() as u64 != picked.len() {
            raise!(
                VALUE_ERROR,
                "attempt to assign sequence of size {} to extended slice of size {}",
                new.len(),
                picked.len()
            );
        } else {
            let new = new.into_iter().chain(std::iter::repeat(Value::Unset));
            for (index, item) in picked.indexes().zip(new) {
                items[index] = item;
            }
            items.retain(|item| item.is_set());
        }
        self.set_items(list, &items)
    }
}
