//! Finding, adding and removing the keys of dicts and sets.

use super::Vm;
use crate::error::raise;

use crate::memory::{Object, Table};
use crate::{ClassId, Kind, Outcome, Symbol, Value};
use std::cell::Cell;

/// Probes that are free. Only keys chosen to collide need more.
const FREE_PROBES: usize = 64;

const SEARCH_STEPS: usize = 2;

/// Mixes a hash's bits by Fibonacci hashing, since those of small integers are not mixed at all.
fn spread(hash: i64) -> u32 {
    ((hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Vm<'_> {
    /// The key's position, if a small table has that very integer or constant string. No other key
    /// can be equal to it then, so it needs no hash. The search is paid for just as by `find`.
    #[inline(always)]
    fn find_plainly(&mut self, table: Value, key: Value) -> Outcome<Option<(usize, Value)>> {
        let is_plain = matches!(key, Value::Int(_) | Value::Str(_)) && !self.heap.owns(key);
        let found = if is_plain { self.heap.table(table).scan(key) } else { None };
        if found.is_some() {
            self.spend(SEARCH_STEPS)?;
        }
        Ok(found)
    }

    /// The key's hash and, if it is there, its position.
    fn find(&mut self, table: Value, key: Value) -> Outcome<(u32, Option<usize>)> {
        let hash = spread(self.hash(key)?);
        let (mut probes, mut found) = (0, None);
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
    pub fn position(&mut self, table: Value, mut key: Value) -> Outcome<Option<usize>> {
        if matches!(key, Value::Object(key) if key.class() == ClassId::SET)
            && self.heap.kind(table) == Kind::Set
        {
            key = self.set_of(ClassId::FROZEN_SET, key)?;
        }
        Ok(self.find(table, key)?.1)
    }

    /// The value under the key. That of a set's member is `Unset`.
    pub fn lookup(&mut self, table: Value, key: Value) -> Outcome<Option<Value>> {
        if let Some((_, value)) = self.find_plainly(table, key)? {
            return Ok(Some(value));
        }
        let position = self.position(table, key)?;
        Ok(position.and_then(|at| self.heap.table(table).at(at)).map(|(_, value)| value))
    }

    pub fn insert(&mut self, table: Value, key: Value, value: Value) -> Outcome<()> {
        if let Some((position, _)) = self.find_plainly(table, key)? {
            return self.replace_entry(table, position, value);
        }
        match self.find(table, key)? {
            (_, Some(position)) => self.replace_entry(table, position, value),
            (hash, None) => self.add_entry(table, hash, key, value),
        }
    }

    pub fn remove(&mut self, table: Value, key: Value) -> Outcome<Option<Value>> {
        self.position(table, key)?.map(|position| self.remove_entry(table, position)).transpose()
    }

    /// Puts the table in order. It costs the same whether or not it was, since a program's state
    /// does not record that.
    pub fn tidy(&mut self, table: Value) -> Outcome<()> {
        self.spend(self.heap.table(table).len())?;
        self.heap.tidy(table);
        Ok(())
    }

    pub fn entries(&mut self, table: Value) -> Outcome<Vec<(Value, Value)>> {
        self.tidy(table)?;
        Ok(self.heap.table(table).entries().collect())
    }

    /// A dict of different strings, each with the value in its register.
    pub(super) fn dict_of(&mut self, keys: &[Symbol], values: &[Cell<Value>]) -> Outcome {
        let mut table = Table::EMPTY;
        for (&key, value) in keys.iter().zip(values) {
            table.push(spread(self.heap.hash_of_text(key)), Value::Str(key), value.get());
        }
        self.object(ClassId::DICT, Object::Table(table))
    }

    pub fn insert_all(&mut self, set: Value, iterable: Value) -> Outcome<()> {
        self.items(iterable)?.into_iter().try_for_each(|item| self.insert(set, item, Value::Unset))
    }

    pub fn set_of(&mut self, class: ClassId, iterable: Value) -> Outcome {
        let set = self.new_table(class)?;
        self.insert_all(set, iterable).map(|()| set)
    }

    /// Adds the entries of a dict, or an iterable of pairs.
    pub fn update(&mut self, dict: Value, from: Value) -> Outcome<()> {
        if self.heap.kind(from) == Kind::Dict {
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
