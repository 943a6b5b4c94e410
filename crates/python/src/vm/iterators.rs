//! Iterators and generators. Each keeps its whole state in a record, so it can be copied.

use super::{Range, Vm};
use crate::class::Special;
use crate::code::Binary;
use crate::error::{Raised, error, raise, unsupported};
use crate::value::Ref;
use crate::{ClassId, Layout, PyResult, Symbol, Value, Word};
use smallvec::SmallVec;

const DONE: Value = Value::Unset;

impl Vm<'_> {
    pub(crate) fn is_iterable(&self, value: Value) -> bool {
        use Layout::{Dict, Iterator, List, Set, Tuple, View};
        matches!(self.heap.layout(value), Tuple | List | Dict | Set | View | Iterator)
            || matches!(self.heap.plain(value).class(), ClassId::STR | ClassId::RANGE)
            || self.enum_class(value).is_some()
            || self
                .special(value, Special::Iter)
                .or(self.special(value, Special::GetItem))
                .is_some()
    }

    pub(crate) fn is_iterator(&self, value: Value) -> bool {
        self.heap.layout(value) == Layout::Iterator || self.special(value, Special::Next).is_some()
    }

    pub(crate) fn iterate(&mut self, value: Value) -> PyResult {
        if let Some(iterator) = self.call_special(Special::Iter, &[value])? {
            if !self.is_iterator(iterator) {
                raise!(
                    TYPE_ERROR,
                    "iter() returned non-iterator of type '{}'",
                    self.heap.type_name(iterator)
                );
            }
            return Ok(iterator);
        }
        let value = self.heap.plain(value);
        let start = Value::Int(0);
        match self.heap.layout(value) {
            Layout::Iterator => Ok(value),
            _ if let Some(range) = Range::of(self.heap, value) => {
                self.count(range.start, range.step, range.len())
            }
            Layout::Tuple | Layout::List => {
                let len = if value.class() == ClassId::DEQUE {
                    self.heap.len_of(value).into()
                } else {
                    Value::None
                };
                self.record(ClassId::SEQUENCE_ITERATOR, &[value, start, len])
            }
            Layout::Dict | Layout::Set | Layout::View => {
                let table = self.table_behind(value.reference());
                self.tidy(table)?;
                let table = self.heap.value(table);
                self.record(
                    ClassId::TABLE_ITERATOR,
                    &[table, start, self.heap.len_of(table).into(), value.class().into()],
                )
            }
            _ if value.class() == ClassId::STR => {
                self.record(ClassId::SEQUENCE_ITERATOR, &[value, start, Value::None])
            }
            _ if let Some(class) = self.enum_class(value) => {
                let members = self.tuple(&self.heap.class(class).members.clone())?;
                self.iterate(members)
            }
            _ if self.is_iterable(value) => {
                Err(unsupported("A loop over an object without `__iter__`"))
            }
            _ => {
                let error =
                    error!(TYPE_ERROR, "'{}' object is not iterable", self.heap.type_name(value));
                Err(if value.class() == ClassId::INT {
                    error.cure("To count up to it, use `range(...)`.")
                } else {
                    error
                })
            }
        }
    }

    /// An iterator over so many integers.
    pub(crate) fn count(&mut self, first: i64, step: i64, len: u64) -> PyResult {
        self.record(ClassId::RANGE_ITERATOR, &[first, step, len as i64].map(Value::Int))
    }

    /// The next item, or `Unset` at the end.
    pub(crate) fn next(&mut self, iterator: Value) -> PyResult {
        let Value::Record(it) = iterator else { return Ok(DONE) };
        let part = |index| self.heap.part(it, index);
        match it.class() {
            ClassId::RANGE_ITERATOR => {
                let [next, step, left] = [0, 1, 2].map(|index| part(index).as_int().unwrap_or(0));
                if left == 0 {
                    return Ok(DONE);
                }
                self.set_part(it, 0, Value::Int(next.wrapping_add(step)))?;
                self.set_part(it, 2, Value::Int(left.wrapping_sub(1)))?;
                Ok(Value::Int(next))
            }
            ClassId::SEQUENCE_ITERATOR => {
                self.next_in_sequence(it, part(0), part(1).index(), part(2))
            }
            ClassId::TABLE_ITERATOR => {
                self.next_in_table(it, part(0), part(1).index(), part(2), part(3))
            }
            ClassId::REVERSED => {
                let left = part(1).index();
                let item = left.checked_sub(1).and_then(|index| self.heap.nth(part(0), index));
                self.set_part(it, 1, item.map_or(0, |_| left - 1).into())?;
                Ok(item.unwrap_or(DONE))
            }
            ClassId::GENERATOR => self.resume(it.0),
            _ => self.deeper(|vm| vm.next_from_others(it)),
        }
    }

    #[inline(never)]
    fn next_letter(&mut self, it: Ref, text: Symbol, at: usize) -> PyResult {
        let Some(letter) = self.heap.text(text)[at..].chars().next() else {
            self.set_part(it, 0, Value::None)?;
            return Ok(DONE);
        };
        let item = self.string(letter.encode_utf8(&mut [0; 4]))?;
        self.set_part(it, 1, (at + letter.len_utf8()).into())?;
        Ok(item)
    }

    fn next_in_sequence(&mut self, it: Ref, sequence: Value, at: usize, len: Value) -> PyResult {
        let item = match sequence {
            Value::Str(text) => return self.next_letter(it, text, at),
            Value::Object(_) if len != Value::None && len != self.heap.len_of(sequence).into() => {
                raise!(RUNTIME_ERROR, "deque mutated during iteration");
            }
            _ => self.heap.nth(sequence, at),
        };
        match item {
            Some(item) => {
                self.set_part(it, 1, (at + 1).into())?;
                Ok(item)
            }
            None => {
                self.set_part(it, 0, Value::None)?;
                Ok(DONE)
            }
        }
    }

    fn next_in_table(
        &mut self,
        it: Ref,
        table: Value,
        mut at: usize,
        len: Value,
        view: Value,
    ) -> PyResult {
        let item = match (table, len, view.as_class()) {
            (Value::Object(table), Value::Int(len), Some(view)) => {
                self.next_entry(table.0, &mut at, len, view)?
            }
            _ => Word::UNSET,
        };
        if item.is_set() {
            self.set_part(it, 1, at.into())?;
        } else {
            self.set_part(it, 0, Value::None)?;
        }
        Ok(self.heap.value(item))
    }

    /// The iterators that draw on other iterators, or on a program's own `__next__`.
    #[inline(never)]
    fn next_from_others(&mut self, it: Ref) -> PyResult {
        if self.heap.class(it.class()).layout != Layout::Iterator {
            let outcome = self.call_special(Special::Next, &[Value::Record(it)]);
            return Ok(self.unless(ClassId::STOP_ITERATION, outcome)?.flatten().unwrap_or(DONE));
        }
        // The first word is a count, a function or `strict`. The others are iterators.
        let first = self.heap.part(it, 0);
        loop {
            let mut items = SmallVec::<[Value; 4]>::new();
            for index in 1..it.len() {
                match self.pull_from(self.heap.part(it, index))? {
                    Some(item) => items.push(item),
                    None if it.class() == ClassId::ZIP && first == Value::True => {
                        return self.end_strictly(it, index);
                    }
                    None => return Ok(DONE),
                }
            }
            match it.class() {
                ClassId::ZIP => {
                    return if items.is_empty() { Ok(DONE) } else { self.tuple(&items) };
                }
                ClassId::MAP => return self.call(first, &items),
                ClassId::ENUMERATE => {
                    let next = self.binary(Binary::Add, first, Value::Int(1), false)?;
                    self.set_part(it, 0, next)?;
                    return self.tuple(&[first, items[0]]);
                }
                _ => {
                    let verdict =
                        if first == Value::None { items[0] } else { self.call(first, &items)? };
                    if self.truth(verdict)? {
                        return Ok(items[0]);
                    }
                }
            }
        }
    }

    fn end_strictly(&mut self, zip: Ref, ended: usize) -> PyResult {
        let before =
            |index: usize| if index == 2 { " 1".into() } else { format!("s 1-{}", index - 1) };
        if ended > 1 {
            raise!(VALUE_ERROR, "zip() argument {ended} is shorter than argument{}", before(ended));
        }
        for index in 2..zip.len() {
            if self.pull_from(self.heap.part(zip, index))?.is_some() {
                raise!(
                    VALUE_ERROR,
                    "zip() argument {index} is longer than argument{}",
                    before(index)
                );
            }
        }
        Ok(DONE)
    }

    /// A generator is its function, its next instruction and its registers. In place of the
    /// instruction it has `True` while it runs, and `None` once it has ended.
    #[inline(never)]
    fn resume(&mut self, generator: Word) -> PyResult {
        let [closure, place, ref saved @ ..] = *self.heap.words(generator) else { return Ok(DONE) };
        if place == Word::TRUE {
            raise!(VALUE_ERROR, "generator already executing");
        }
        let Some(at) = place.as_int() else { return Ok(DONE) };
        let base = self.top;
        let registers = &self.registers(base)[..saved.len()];
        for (register, word) in registers.iter().zip(saved) {
            register.set(*word);
        }
        self.spend(registers.len())?;
        self.set_word(generator, 1, Word::TRUE)?;
        let outcome = self.run(self.function_of(closure), closure, base, at as usize);
        let resume_at = self.resume_at.take();
        self.set_word(generator, 1, resume_at.map_or(Word::NONE, |at| (at as u32).into()))?;
        for (index, register) in registers.iter().enumerate() {
            self.set_word(generator, 2 + index, resume_at.map_or(Word::UNSET, |_| register.get()))?;
        }
        match self.unless(ClassId::STOP_ITERATION, outcome)? {
            Some(item) => Ok(resume_at.map_or(DONE, |_| self.heap.value(item))),
            None => Err(stopped_inside_generator()),
        }
    }
}

pub(super) fn stopped_inside_generator() -> Box<Raised> {
    error!(RUNTIME_ERROR, "generator raised StopIteration")
}
