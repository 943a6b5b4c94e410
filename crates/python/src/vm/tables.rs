//! Finding, adding and removing the keys of dicts and sets.

use super::Vm;
use crate::error::raise;
use crate::memory::Table;
use crate::{ClassId, Layout, PyResult, Value, Word};
use smallvec::SmallVec;

pub(super) const SEARCH_STEPS: usize = 2;

impl Vm<'_> {
    /// The key's hash and, if it is there, its position.
    fn find(&mut self, table: Word, key: Value) -> PyResult<(u32, Option<usize>)> {
        let hash = Table::spread(self.hash(key)?);
        let mut probes = 0;
        let mut found = None;
        while let Some((position, other)) = self.heap.candidate(table, hash, &mut probes) {
            if self.equal(self.heap.value(other), key)? {
                found = Some(position);
                break;
            }
            self.spend(4)?;
        }
        self.spend(SEARCH_STEPS + probes.saturating_sub(Table::FREE_PROBES))?;
        Ok((hash, found))
    }

    /// A set cannot be a member, but may stand for the frozen set that is.
    pub(crate) fn position(&mut self, table: Value, mut key: Value) -> PyResult<Option<usize>> {
        if let Some(word) = self.heap.word_of(key)
            && let Some(found) = self.plain_lookup(table.reference(), word)
        {
            return Ok(found.map(|(position, _)| position));
        } else if key.class() == ClassId::SET && table.reference().is_set_of_members() {
            key = self.set_of(ClassId::FROZEN_SET, key)?;
        }
        Ok(self.find(table.reference(), key)?.1)
    }

    /// The key and value at a position, which may be a gap.
    pub(crate) fn entry_at(&self, table: Value, position: usize) -> Option<(Value, Value)> {
        let [key, value] = *self.heap.table(table.reference()).pairs().get(position)?;
        Some((self.heap.value(key), self.heap.value(value)))
    }

    /// The value under the key. That of a set's member is `Unset`.
    pub(crate) fn lookup(&mut self, table: Value, key: Value) -> PyResult<Option<Value>> {
        let position = self.position(table, key)?;
        Ok(position.and_then(|at| self.entry_at(table, at)).map(|(_, value)| value))
    }

    pub(crate) fn insert(&mut self, table: Value, key: Value, value: Value) -> PyResult<()> {
        let key = self.heap.store(key);
        let value = self.heap.store(value);
        self.insert_word(table.reference(), key, value)
    }

    fn insert_word(&mut self, table: Word, key: Word, value: Word) -> PyResult<()> {
        if self.insert_plainly(table, key, value)? {
            return Ok(());
        }
        match self.find(table, self.heap.value(key))? {
            (_, Some(position)) => self.replace_entry(table, position, value),
            (hash, None) => self.add_entry(table, Some(hash), key, value),
        }
    }

    pub(crate) fn remove(&mut self, table: Value, key: Value) -> PyResult<Option<Value>> {
        self.position(table, key)?.map(|position| self.remove_entry(table, position)).transpose()
    }

    pub(crate) fn entries(&mut self, table: Value) -> PyResult<Vec<(Value, Value)>> {
        self.tidy(table.reference())?;
        Ok(self.heap.entries(table))
    }

    pub(crate) fn insert_all(&mut self, set: Value, iterable: Value) -> PyResult<()> {
        self.items(iterable)?.into_iter().try_for_each(|item| self.insert(set, item, Value::Unset))
    }

    pub(crate) fn set_of(&mut self, class: ClassId, iterable: Value) -> PyResult {
        let set = self.new_table(class)?;
        self.insert_all(set, iterable)?;
        Ok(set)
    }

    /// Adds the entries of a dict, or an iterable of pairs.
    pub(crate) fn update(&mut self, dict: Value, from: Value) -> PyResult<()> {
        if self.heap.layout(from) == Layout::Dict {
            self.tidy(from.reference())?;
            let pairs = SmallVec::<[_; 8]>::from_iter(self.heap.table(from.reference()).live());
            let insert = |&[key, value]: &[Word; 2]| self.insert_word(dict.reference(), key, value);
            return pairs.iter().try_for_each(insert);
        }
        let mut cursor = self.cursor(from)?;
        for index in 0.. {
            let Some(pair) = self.pull(&mut cursor)? else { break };
            if !self.is_iterable(pair) {
                raise!(
                    TYPE_ERROR,
                    "cannot convert dictionary update sequence element #{index} to a sequence"
                );
            }
            match self.items(pair)?[..] {
                [key, value] => self.insert(dict, key, value)?,
                ref other => raise!(
                    VALUE_ERROR,
                    "dictionary update sequence element #{index} has length {}; 2 is required",
                    other.len()
                ),
            }
        }
        Ok(())
    }
}
