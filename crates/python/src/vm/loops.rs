//! Going through the items of an iterable. The usual kinds need no iterator.

use super::{Range, Vm};
use crate::error::{Raised, error};
use crate::word::tag;
use crate::{ClassId, PyResult, Value, Word};

/// The steps that a built-in pays for each item.
const ITEM_STEPS: usize = 2;

/// Where a loop is.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// A tuple, list, dict, set or view; the end of a range; or else an iterator.
    pub(super) source: Word,
    /// The next index, or the range's next number. With an iterator it is `Unset`.
    pub(super) position: Word,
    /// The length that a dict or set must keep. With anything else it is `Unset`.
    pub(super) len: Word,
}

impl Cursor {
    /// Both must be integers.
    pub(super) fn counting(start: Word, stop: Word) -> Self {
        Self { source: stop, position: start, len: Word::UNSET }
    }
}

fn is_view(word: Word) -> bool {
    [ClassId::KEYS, ClassId::VALUES, ClassId::ITEMS].into_iter().any(|it| word.is_record_of(it))
}

impl Vm<'_> {
    /// Starts a loop over the iterable.
    #[inline(always)]
    pub(crate) fn begin(&mut self, iterable: Word) -> PyResult<Cursor> {
        if iterable.is_record_of(ClassId::TUPLE) || iterable.is_container_of(ClassId::LIST) {
            return Ok(Cursor { source: iterable, position: Word::ZERO, len: Word::UNSET });
        }
        self.begin_other(iterable)
    }

    #[inline(never)]
    fn begin_other(&mut self, iterable: Word) -> PyResult<Cursor> {
        if iterable.is_table() || is_view(iterable) {
            let table = self.table_behind(iterable);
            self.tidy(table)?;
            let len = (self.heap.container_len(table) as u32).into();
            return Ok(Cursor { source: iterable, position: Word::ZERO, len });
        }
        let iterable = self.heap.value(iterable);
        match Range::of(self.heap, iterable) {
            Some(Range { start, stop, step: 1 }) => self.begin_range(start, stop),
            _ => self.iterate(iterable).map(Self::cursor_of_iterator),
        }
    }

    fn cursor_of_iterator(iterator: Value) -> Cursor {
        Cursor { source: iterator.reference(), position: Word::UNSET, len: Word::UNSET }
    }

    pub(super) fn begin_range(&mut self, start: i64, stop: i64) -> PyResult<Cursor> {
        match Word::of_int(start).zip(Word::of_int(stop)) {
            Some((start, stop)) => Ok(Cursor::counting(start, stop)),
            None => {
                let len = Range { start, stop, step: 1 }.len();
                self.count(start, 1, len).map(Self::cursor_of_iterator)
            }
        }
    }

    /// The loop's next item, or `Unset` at the end.
    #[inline(always)]
    pub(super) fn advance(&mut self, cursor: &mut Cursor) -> PyResult<Word> {
        let Cursor { source, position, len } = *cursor;
        if let Some((next, stop)) = position.doubled_ints(source) {
            if next >= stop {
                return Ok(Word::UNSET);
            }
            cursor.position = Word::of_doubled(next + 2);
            return Ok(position);
        }
        let Some(at) = position.as_int() else { return self.next_word(source) };
        let mut at = at as usize;
        let item = match len.as_int() {
            Some(len) => {
                self.next_entry(self.table_behind(source), &mut at, len, source.class())?
            }
            None => {
                at += 1;
                self.heap.sequence(source).get(at - 1).copied().unwrap_or(Word::UNSET)
            }
        };
        cursor.position = (at as u32).into();
        Ok(item)
    }

    #[inline(never)]
    fn next_word(&mut self, iterator: Word) -> PyResult<Word> {
        let item = self.next(self.heap.value(iterator))?;
        Ok(self.heap.store(item))
    }

    /// Starts a built-in's loop.
    pub(crate) fn cursor(&mut self, iterable: Value) -> PyResult<Cursor> {
        let iterable = self.heap.store(iterable);
        self.begin(iterable)
    }

    /// The next item for a built-in, which pays for it.
    pub(crate) fn pull(&mut self, cursor: &mut Cursor) -> PyResult<Option<Value>> {
        self.spend(ITEM_STEPS)?;
        let item = self.advance(cursor)?;
        Ok(item.is_set().then(|| self.heap.value(item)))
    }

    /// The same from an iterator.
    pub(super) fn pull_from(&mut self, iterator: Value) -> PyResult<Option<Value>> {
        self.spend(ITEM_STEPS)?;
        self.next(iterator).map(|item| item.is_set().then_some(item))
    }

    pub(crate) fn items(&mut self, iterable: Value) -> PyResult<Vec<Value>> {
        if matches!(iterable.class(), ClassId::TUPLE | ClassId::LIST) {
            self.spend(self.heap.len_of(iterable))?;
            return Ok(self.heap.values(self.heap.sequence(iterable.reference())).collect());
        }
        let mut cursor = self.cursor(iterable)?;
        let mut items = Vec::new();
        while let Some(item) = self.pull(&mut cursor)? {
            items.push(item);
        }
        Ok(items)
    }

    /// The dict that a view shows. A dict or set is itself.
    #[inline(always)]
    pub(super) fn table_behind(&self, word: Word) -> Word {
        if word.tag() == tag::RECORD { self.heap.word_at(word.at()) } else { word }
    }

    /// What the view shows of the first entry from `at` on, which moves past it. The table must
    /// still have the length `len`.
    #[inline(always)]
    pub(super) fn next_entry(
        &mut self,
        table: Word,
        at: &mut usize,
        len: i64,
        view: ClassId,
    ) -> PyResult<Word> {
        let entries = self.heap.table(table);
        if len as usize != entries.len() {
            return Err(changed_size(table));
        }
        while let Some(&[key, value]) = entries.pairs().get(*at) {
            *at += 1;
            if key.is_set() {
                return match view {
                    ClassId::VALUES => Ok(value),
                    ClassId::ITEMS => self.record_of_words(ClassId::TUPLE, &[key, value]),
                    _ => Ok(key),
                };
            }
        }
        Ok(Word::UNSET)
    }
}

#[cold]
fn changed_size(table: Word) -> Box<Raised> {
    let name = if table.is_dict() { "dictionary" } else { "Set" };
    error!(RUNTIME_ERROR, "{name} changed size during iteration")
        .cure("Loop over a copy: `list(...)`.")
}
