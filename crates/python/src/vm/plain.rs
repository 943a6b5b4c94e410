//! The usual cases of some operations, worked out on words. They run no code of the program's.
//! `None` leaves the case to the general operation, which starts from the same function or costs
//! the same.

use super::Vm;
use super::tables::SEARCH_STEPS;
use crate::class::Special;
use crate::code::{Binary, BuiltInMethod, Comparison};
use crate::limits::DEPTH;
use crate::memory::Search;
use crate::word::tag;
use crate::{ClassId, Layout, PyResult, Word};
use std::cell::Cell;

impl Comparison {
    /// For one that goes by value.
    #[inline(always)]
    pub(super) fn holds(self, a: i64, b: i64) -> bool {
        self as u32 >> (u32::from(a >= b) + u32::from(a > b)) & 1 == 1
    }
}

impl Binary {
    /// The result on two integers, where it is easy and cannot fail.
    #[inline(always)]
    pub(super) fn on_small_ints(self, a: i64, b: i64) -> Option<Word> {
        let are_short = i32::try_from(a).is_ok() && i32::try_from(b).is_ok();
        Word::of_int(match self {
            Self::Multiply if are_short => a * b,
            Self::FloorDivide if b > 0 => a.div_euclid(b),
            Self::Modulo if b > 0 => a.rem_euclid(b),
            Self::Power if a == 2 && (0..63).contains(&b) => 1 << b,
            Self::ShiftLeft if are_short && (0..32).contains(&b) => a << b,
            Self::ShiftRight if b >= 0 => a >> b.min(63),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            _ => return None,
        })
    }
}

/// The place that an integer names among so many items.
#[inline(always)]
fn index_in(key: Word, len: usize) -> Option<usize> {
    let index = key.as_int()?;
    let index = if index < 0 { index + len as i64 } else { index };
    ((index as u64) < len as u64).then_some(index as usize)
}

impl Vm<'_> {
    /// Pays, unless that would meet the limit.
    #[inline(always)]
    fn pay(&mut self, steps: usize) -> Option<()> {
        let left = self.steps - steps as i64;
        (left >= 0).then(|| self.steps = left)
    }

    #[inline(always)]
    pub(super) fn plain_truth(&self, word: Word) -> Option<bool> {
        match word {
            Word::TRUE => Some(true),
            Word::FALSE | Word::NONE => Some(false),
            _ if word.is_int() => Some(word != Word::ZERO),
            _ if word.tag() == tag::CONTAINER => Some(self.heap.container_len(word) > 0),
            _ if word.is_record_of(ClassId::TUPLE) => Some(word.len() > 0),
            // One of the module's strings has its length in place of an address.
            _ if word.tag() == tag::SIMPLE => Some(word.at() > 0),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn plain_len(&self, word: Word) -> Option<usize> {
        match word.tag() {
            tag::CONTAINER => Some(self.heap.container_len(word)),
            _ => word.is_record_of(ClassId::TUPLE).then(|| word.len()),
        }
    }

    /// The items of a tuple or list.
    #[inline(always)]
    pub(super) fn plain_items(&self, word: Word) -> Option<&[Word]> {
        if word.is_record_of(ClassId::TUPLE) {
            Some(self.heap.words(word))
        } else {
            word.is_list().then(|| self.heap.list(word))
        }
    }

    /// The same, or those of a named tuple that does not change how it is unpacked.
    #[inline(always)]
    pub(super) fn items_to_unpack(&self, word: Word) -> Option<&[Word]> {
        self.plain_items(word).or_else(|| {
            let class = self.heap.class(word.class());
            let is_plain = class.layout == Layout::Tuple && class.special(Special::Iter).is_none();
            is_plain.then(|| self.heap.words(word))
        })
    }

    /// `==`, where it is the same as comparing the two words. It costs no step.
    #[inline(always)]
    pub(super) fn plainly_equal(&self, a: Word, b: Word) -> Option<bool> {
        let are_alike = || {
            let class = a.class_of_odd();
            a.kind() == b.kind()
                && (class == ClassId::BOOL || self.heap.class(class).equal_by_identity)
        };
        (a.is_simple() && b.is_simple() || are_alike()).then_some(a == b)
    }

    #[inline(never)]
    pub(super) fn compare_plainly(&mut self, op: Comparison, a: Word, b: Word) -> Option<bool> {
        match op {
            Comparison::In | Comparison::NotIn => {
                Some(self.plainly_contains(b, a)? == (op == Comparison::In))
            }
            Comparison::Is | Comparison::IsNot => {
                let goes_by_word = a.tag() != tag::NUMBER && a.class() != ClassId::STR;
                goes_by_word.then_some((a == b) == (op == Comparison::Is))
            }
            _ if let Some((a, b)) = a.doubled_ints(b) => Some(op.holds(a, b)),
            _ if a.is_record_of(ClassId::TUPLE) && b.is_record_of(ClassId::TUPLE) => {
                self.compare_tuples(op, a, b)
            }
            Comparison::Equal | Comparison::NotEqual => {
                Some(self.plainly_equal(a, b)? == (op == Comparison::Equal))
            }
            _ => None,
        }
    }

    fn compare_tuples(&mut self, op: Comparison, a: Word, b: Word) -> Option<bool> {
        let mut index = 0;
        let holds = loop {
            match (self.heap.words(a).get(index), self.heap.words(b).get(index)) {
                (Some(&x), Some(&y)) if self.plainly_equal(x, y)? => index += 1,
                (Some(_), Some(_)) if op.is_equality() => break op == Comparison::NotEqual,
                (Some(&x), Some(&y)) => break x.doubled_ints(y).map(|(x, y)| op.holds(x, y))?,
                _ => break op.holds(a.len() as i64, b.len() as i64),
            }
        };
        (self.depth < DEPTH).then(|| self.pay(2 * (index + 1)))??;
        Some(holds)
    }

    fn plainly_contains(&mut self, container: Word, item: Word) -> Option<bool> {
        if container.is_table() {
            return Some(self.plain_lookup(container, item)?.is_some());
        } else if container.is_container_of(ClassId::DEQUE) {
            return None;
        }
        let items = self.plain_items(container)?;
        let mut found = None;
        for (index, &other) in items.iter().enumerate() {
            if self.plainly_equal(other, item)? {
                found = Some(index);
                break;
            }
        }
        self.pay(2 * found.map_or(items.len(), |index| index + 1))?;
        Some(found.is_some())
    }

    /// Only a simple key can be `Absent`.
    #[inline(always)]
    fn search(&self, table: Word, key: Word) -> Search {
        if key.is_simple() {
            return self.heap.search(table, key);
        }
        let is_member = self.heap.class(key.class_of_odd()).equal_by_identity;
        match is_member.then(|| self.heap.find_member(table, key)).flatten() {
            Some((position, value)) => Search::Found(position, value),
            None => Search::Unsure,
        }
    }

    /// The position and value of a key in a dict or set, if it is there.
    #[inline(always)]
    pub(super) fn plain_lookup(&mut self, table: Word, key: Word) -> Option<Option<(usize, Word)>> {
        let found = match self.search(table, key) {
            Search::Found(position, value) => Some((position, value)),
            Search::Absent => None,
            Search::Unsure => return None,
        };
        self.pay(SEARCH_STEPS)?;
        Some(found)
    }

    #[inline(always)]
    pub(super) fn plain_item(&mut self, container: Word, key: Word) -> Option<Word> {
        if let Some(items) = self.plain_items(container) {
            return Some(items[index_in(key, items.len())?]);
        }
        self.plain_entry(container, key)
    }

    #[inline(always)]
    pub(super) fn plain_entry(&mut self, dict: Word, key: Word) -> Option<Word> {
        if (dict.is_container_of(ClassId::DICT) || dict.is_dict())
            && let Search::Found(_, value) = self.search(dict, key)
        {
            self.pay(SEARCH_STEPS)?;
            return Some(value);
        }
        None
    }

    /// Says whether it could set the item.
    #[inline(never)]
    pub(super) fn set_plain_item(
        &mut self,
        container: Word,
        key: Word,
        value: Word,
    ) -> PyResult<bool> {
        if container.is_list()
            && let Some(index) = index_in(key, self.heap.container_len(container))
        {
            self.replace_item(container, index, value)?;
            return Ok(true);
        }
        Ok(container.is_dict() && self.insert_plainly(container, key, value)?)
    }

    /// Says whether it could.
    #[inline(always)]
    pub(super) fn insert_plainly(&mut self, table: Word, key: Word, value: Word) -> PyResult<bool> {
        match self.plain_lookup(table, key) {
            Some(Some((position, _))) => self.replace_entry(table, position, value)?,
            Some(None) => self.add_entry(table, None, key, value)?,
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Calls the method, if the first argument is a container that has it and can easily do it.
    /// Otherwise it gives `Unset`.
    #[inline(never)]
    pub(super) fn call_built_in_method(
        &mut self,
        method: BuiltInMethod,
        arguments: &[Cell<Word>],
    ) -> PyResult<Word> {
        let object = arguments[0].get();
        let is_list = object.is_container_of(ClassId::LIST);
        let is_deque = object.is_container_of(ClassId::DEQUE);
        let at_back = match method {
            BuiltInMethod::Append if is_list || is_deque => {
                self.push_word(object, arguments[1].get(), true)?;
                return Ok(Word::NONE);
            }
            BuiltInMethod::Pop if is_list || is_deque => true,
            BuiltInMethod::PopZero if is_list => false,
            BuiltInMethod::PopLeft if is_deque => false,
            BuiltInMethod::Add if object.is_container_of(ClassId::SET) => {
                let is_done = self.insert_plainly(object, arguments[1].get(), Word::UNSET)?;
                return Ok(if is_done { Word::NONE } else { Word::UNSET });
            }
            BuiltInMethod::Get if object.is_dict() => {
                return Ok(match self.plain_lookup(object, arguments[1].get()) {
                    Some(Some((_, value))) => value,
                    Some(None) => arguments.get(2).map_or(Word::NONE, Cell::get),
                    None => Word::UNSET,
                });
            }
            BuiltInMethod::PopKey
                if object.is_dict()
                    && let Search::Found(position, value) =
                        self.search(object, arguments[1].get()) =>
            {
                self.spend(SEARCH_STEPS)?;
                self.remove_entry(self.heap.value(object), position)?;
                return Ok(value);
            }
            BuiltInMethod::View(class) if object.is_dict() => {
                return self.record_of_words(class, &[object]);
            }
            _ => return Ok(Word::UNSET),
        };
        if self.heap.container_len(object) == 0 {
            return Ok(Word::UNSET);
        }
        Ok(self.pop_word(object, at_back)?.unwrap_or(Word::UNSET))
    }
}
