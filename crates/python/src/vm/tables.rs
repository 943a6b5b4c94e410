//! Finding, adding and removing the keys of dicts and sets.

use super::Vm;
use crate::error::raise;

use crate::memory::{Object, Table};
use crate::{ClassId, Layout, PyResult, Symbol, Value};
use std::cell::Cell;

/// Probes that are free. Only keys chosen to collide need more.
const FREE_PROBES: usize = 64;

const SEARCH_STEPS: usize = 2;

impl Vm<'_> {
    /// The key's position, if a small table has that very integer or constant string. No other key
    /// can be equal to it then, so it needs no hash. The search is paid for just as by `find`.
    #[inline(always)]
    fn find_plainly(&mut self, table: Value, key: Value) -> PyResult<Option<(usize, Value)>> {
        let found = if self.heap.owns(key) { None } else { self.heap.table(table).scan(key) };
        if found.is_some() {
            self.spend(SEARCH_STEPS)?;
        }
        Ok(found)
    }

    /// The key's hash and, if it is there, its position.
    fn find(&mut self, table: Value, key: Value) -> PyResult<(u32, Option<usize>)> {
        let hash = Table::spread(self.hash(key)?);
        let mut probes = 0;
        let mut found = None;
        while let Some((position, other)) = self.heap.table(table).candidate(hash, &mut probes) {
            if self.equal(other, key)? {
                found = Some(position);
                break;
            }
            self.spend(4)?;
        }
        self.spend(SEARCH_STEPS + probes.saturating_sub(FREE_PROBES))?;
        Ok((hash, found))
    }

    /// A set cannot be a member, but may stand for the frozen set that is.
    pub(crate) fn position(&mut self, table: Value, mut key: Value) -> PyResult<Option<usize>> {
        if matches!(key, Value::Object(key) if key.class() == ClassId::SET)
            && self.heap.layout(table) == Layout::Set
        {
            key = self.set_of(ClassId::FROZEN_SET, key)?;
        }
        Ok(self.find(table, key)?.1)
    }

    /// The value under the key. That of a set's member is `Unset`.
    pub(crate) fn lookup(&mut self, table: Value, key: Value) -> PyResult<Option<Value>> {
        if let Some((_, value)) = self.find_plainly(table, key)? {
            return Ok(Some(value));
        }
        let position = self.position(table, key)?;
        Ok(position.and_then(|at| self.heap.table(table).at(at)).map(|(_, value)| value))
    }

    pub(crate) fn insert(&mut self, table: Value, key: Value, value: Value) -> PyResult<()> {
        if let Some((position, _)) = self.find_plainly(table, key)? {
            return self.replace_entry(table, position, value);
        }
        match self.find(table, key)? {
            (_, Some(position)) => self.replace_entry(table, position, value),
            (hash, None) => self.add_entry(table, hash, key, value),
        }
    }

    pub(crate) fn remove(&mut self, table: Value, key: Value) -> PyResult<Option<Value>> {
        self.position(table, key)?.map(|position| self.remove_entry(table, position)).transpose()
    }

    /// Puts the table in order. It costs the same whether or not it was, since a program's state
    /// does not record that.
    pub(crate) fn tidy(&mut self, table: Value) -> PyResult<()> {
        self.spend(self.heap.table(table).len())?;
        self.heap.tidy(table);
        Ok(())
    }

    pub(crate) fn entries(&mut self, table: Value) -> PyResult<Vec<(Value, Value)>> {
        self.tidy(table)?;
        Ok(self.heap.table(table).entries().collect())
    }

    /// A dict of different strings, each with the value in its register.
    pub(super) fn dict_of(&mut self, keys: &[Symbol], values: &[Cell<Value>]) -> PyResult {
        let table = self.heap.table_of(keys.iter().copied().zip(values.iter().map(Cell::get)));
        self.object(ClassId::DICT, Object::Table(table))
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
            return self
                .entries(from)?
                .into_iter()
                .try_for_each(|(key, value)| self.insert(dict, key, value));
        }
        let iterator = self.iterate(from)?;
        for index in 0.. {
            let Some(pair) = self.pull(iterator)? else { break };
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
