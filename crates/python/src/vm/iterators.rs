//! Iterators and generators. Each keeps its whole state in a record, so it can be copied.

use super::storage::SHARED;
use super::{Range, Vm, frozen};
use crate::class::Special;
use crate::code::Binary;
use crate::error::{Raised, error, raise, unsupported};
use crate::value::Ref;
use crate::{ClassId, Layout, PyResult, Symbol, Value};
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
                    self.heap.list(value).len().into()
                } else {
                    Value::None
                };
                self.record(ClassId::SEQUENCE_ITERATOR, &[value, start, len])
            }
            Layout::Dict | Layout::Set | Layout::View => {
                let table = self.table_behind(value);
                self.tidy(table)?;
                self.record(
                    ClassId::TABLE_ITERATOR,
                    &[table, start, self.heap.table(table).len().into(), value.class().into()],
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

    /// The dict that a view shows. A dict or set is itself.
    pub(super) fn table_behind(&self, value: Value) -> Value {
        if let Value::Record(view) = value { self.heap.word(view, 0) } else { value }
    }

    /// An iterator over so many integers.
    pub(crate) fn count(&mut self, first: i64, step: i64, len: u64) -> PyResult {
        self.record(ClassId::RANGE_ITERATOR, &[first, step, len as i64].map(Value::Int))
    }

    /// The next item for a built-in, which pays for it.
    pub(crate) fn pull(&mut self, iterator: Value) -> PyResult<Option<Value>> {
        self.spend(2)?;
        self.next(iterator).map(|item| item.is_set().then_some(item))
    }

    pub(crate) fn items(&mut self, iterable: Value) -> PyResult<Vec<Value>> {
        let items: Vec<Value> = match iterable.class() {
            ClassId::TUPLE => self.heap.parts(iterable).to_vec(),
            ClassId::LIST => self.heap.list(iterable).iter().copied().collect(),
            _ => {
                let iterator = self.iterate(iterable)?;
                let mut items = Vec::new();
                while let Some(item) = self.pull(iterator)? {
                    items.push(item);
                }
                return Ok(items);
            }
        };
        self.spend(items.len())?;
        Ok(items)
    }

    /// The next item, or `Unset` at the end.
    #[inline(always)]
    pub(crate) fn next(&mut self, iterator: Value) -> PyResult {
        let Value::Record(record) = iterator else { return Ok(DONE) };
        let at = record.at().wrapping_sub(self.heap.shared.words.len());
        if record.class() == ClassId::RANGE_ITERATOR
            && let Some([Value::Int(next), Value::Int(step), Value::Int(left), ..]) =
                self.heap.words.get_mut(at..)
        {
            if *left == 0 {
                return Ok(DONE);
            }
            *left = left.wrapping_sub(1);
            return Ok(Value::Int(std::mem::replace(next, next.wrapping_add(*step))));
        }
        self.next_in_record(record)
    }

    fn next_in_record(&mut self, it: Ref) -> PyResult {
        match (it.class(), self.heap.words(it)) {
            // `next` has advanced any that is not frozen.
            (ClassId::RANGE_ITERATOR, [.., Value::Int(0)]) => Ok(DONE),
            (ClassId::RANGE_ITERATOR, _) => Err(frozen(SHARED)),
            (ClassId::SEQUENCE_ITERATOR, &[sequence, at, len]) => {
                self.next_in_sequence(it, sequence, at.index(), len)
            }
            (ClassId::TABLE_ITERATOR, &[table, at, len, view]) => {
                self.next_in_table(it, table, at.index(), len, view)
            }
            (ClassId::REVERSED, &[sequence, left]) => {
                let item =
                    left.index().checked_sub(1).and_then(|index| self.heap.nth(sequence, index));
                self.set_word(it, 1, item.map_or(0, |_| left.index() - 1).into())?;
                Ok(item.unwrap_or(DONE))
            }
            (ClassId::GENERATOR, _) => self.resume(it),
            _ => self.deeper(|vm| vm.next_from_others(it)),
        }
    }

    #[inline(never)]
    fn next_letter(&mut self, it: Ref, text: Symbol, at: usize) -> PyResult {
        let Some(letter) = self.heap.text(text)[at..].chars().next() else {
            self.set_word(it, 0, Value::None)?;
            return Ok(DONE);
        };
        let item = self.string(letter.encode_utf8(&mut [0; 4]))?;
        self.set_word(it, 1, (at + letter.len_utf8()).into())?;
        Ok(item)
    }

    fn next_in_sequence(&mut self, it: Ref, sequence: Value, at: usize, len: Value) -> PyResult {
        let item = match sequence {
            Value::Str(text) => return self.next_letter(it, text, at),
            Value::Object(_)
                if len != Value::None && len != self.heap.list(sequence).len().into() =>
            {
                raise!(RUNTIME_ERROR, "deque mutated during iteration");
            }
            _ => self.heap.nth(sequence, at),
        };
        match item {
            Some(item) => {
                self.set_word(it, 1, (at + 1).into())?;
                Ok(item)
            }
            None => {
                self.set_word(it, 0, Value::None)?;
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
        let item = self.next_entry(table, &mut at, len, view.as_class())?;
        if item.is_set() {
            self.set_word(it, 1, at.into())?;
        } else {
            self.set_word(it, 0, Value::None)?;
        }
        Ok(item)
    }

    /// What the view shows of the first entry from `at` on, which moves past it. The table must
    /// still have the length `len`.
    #[inline(always)]
    pub(super) fn next_entry(
        &mut self,
        table: Value,
        at: &mut usize,
        len: Value,
        view: Option<ClassId>,
    ) -> PyResult {
        let entries = self.heap.table(table);
        if table != Value::None && len.index() != entries.len() {
            let name = if self.heap.layout(table) == Layout::Set { "Set" } else { "dictionary" };
            let error = error!(RUNTIME_ERROR, "{name} changed size during iteration");
            return Err(error.cure("Loop over a copy: `list(...)`."));
        }
        while let Some((key, value)) = entries.at(*at) {
            *at += 1;
            if key.is_set() {
                return match view {
                    Some(ClassId::VALUES) => Ok(value),
                    Some(ClassId::ITEMS) => self.tuple(&[key, value]),
                    _ => Ok(key),
                };
            }
        }
        Ok(DONE)
    }

    /// The iterators that draw on other iterators, or on a program's own `__next__`.
    #[inline(never)]
    fn next_from_others(&mut self, it: Ref) -> PyResult {
        if self.heap.class(it.class()).layout != Layout::Iterator {
            let outcome = self.call_special(Special::Next, &[Value::Record(it)]);
            return Ok(self.unless(ClassId::STOP_ITERATION, outcome)?.flatten().unwrap_or(DONE));
        }
        // The first word is a count, a function or `strict`. The others are iterators.
        let first = self.heap.word(it, 0);
        loop {
            let mut items = SmallVec::<[Value; 4]>::new();
            for index in 1..it.len() {
                match self.pull(self.heap.word(it, index))? {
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
                    self.set_word(it, 0, next)?;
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
            if self.pull(self.heap.word(zip, index))?.is_some() {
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
    fn resume(&mut self, generator: Ref) -> PyResult {
        let words = self.heap.words(generator);
        let base = self.top;
        let (closure, at) = match (words[0], words[1]) {
            (Value::Record(closure), Value::Int(at)) => (closure, at as usize),
            (_, Value::True) => raise!(VALUE_ERROR, "generator already executing"),
            _ => return Ok(DONE),
        };
        let registers = &self.registers(base)[..words.len() - 2];
        for (register, word) in registers.iter().zip(&words[2..]) {
            register.set(*word);
        }
        self.spend(registers.len())?;
        self.set_word(generator, 1, Value::True)?;
        let outcome = self.run(self.function_of(closure), closure, base, at);
        let resume_at = self.resume_at.take();
        self.set_word(generator, 1, resume_at.map_or(Value::None, Value::from))?;
        for (index, register) in registers.iter().enumerate() {
            self.set_word(
                generator,
                2 + index,
                resume_at.map_or(Value::Unset, |_| register.get()),
            )?;
        }
        match self.unless(ClassId::STOP_ITERATION, outcome)? {
            Some(item) => Ok(resume_at.map_or(DONE, |_| item)),
            None => Err(stopped_inside_generator()),
        }
    }
}

pub(super) fn stopped_inside_generator() -> Box<Raised> {
    error!(RUNTIME_ERROR, "generator raised StopIteration")
}
