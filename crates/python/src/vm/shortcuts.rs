//! The usual cases of a few instructions, which need no look-up and no iterator.

use super::{Range, Vm};
use crate::code::ListMethod;
use crate::{ClassId, Layout, PyResult, Value};
use std::cell::Cell;

/// The registers in which a loop keeps its place.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// A tuple, list, dict, set or view; the end of a range; or else an iterator.
    pub(super) source: &'a Cell<Value>,
    /// The next index, or the range's next number. With an iterator it is `Unset`.
    pub(super) position: &'a Cell<Value>,
    /// The length that a dict or set must keep.
    pub(super) len: &'a Cell<Value>,
}

impl Vm<'_> {
    /// Calls the method, if the first argument is a list or deque that has it and can do it.
    /// Otherwise it gives `Unset`.
    #[inline(never)]
    pub(super) fn call_list_method(
        &mut self,
        method: ListMethod,
        arguments: &[Cell<Value>],
    ) -> PyResult {
        let list @ Value::Object(object) = arguments[0].get() else { return Ok(Value::Unset) };
        let at_back = match (method, object.class()) {
            (ListMethod::Append, ClassId::LIST | ClassId::DEQUE) => {
                self.push(list, arguments[1].get(), true)?;
                return Ok(Value::None);
            }
            (ListMethod::Pop, ClassId::LIST | ClassId::DEQUE) => true,
            (ListMethod::PopZero, ClassId::LIST) | (ListMethod::PopLeft, ClassId::DEQUE) => false,
            _ => return Ok(Value::Unset),
        };
        if self.heap.list(list).is_empty() {
            return Ok(Value::Unset);
        }
        Ok(self.pop(list, at_back)?.unwrap_or_default())
    }

    /// Starts a loop over the iterable.
    pub(super) fn begin(&mut self, iterable: Value, cursor: Cursor) -> PyResult<()> {
        let (source, position) = match iterable.class() {
            ClassId::TUPLE | ClassId::LIST => (iterable, Value::Int(0)),
            _ if let Some(Range { start, stop, step: 1 }) = Range::of(self.heap, iterable) => {
                (Value::Int(stop), Value::Int(start))
            }
            _ if matches!(
                self.heap.layout(iterable),
                Layout::Dict | Layout::Set | Layout::View
            ) =>
            {
                let table = self.table_behind(iterable);
                self.tidy(table)?;
                cursor.len.set(self.heap.table(table).len().into());
                (iterable, Value::Int(0))
            }
            _ => (self.iterate(iterable)?, Value::Unset),
        };
        cursor.source.set(source);
        cursor.position.set(position);
        Ok(())
    }

    /// The next item of a loop that [`Self::begin`] started, or `Unset` at the end.
    #[inline(always)]
    pub(super) fn advance(&mut self, cursor: Cursor) -> PyResult {
        let source = cursor.source.get();
        let Value::Int(at) = cursor.position.get() else { return self.next(source) };
        let item = match source {
            Value::Int(stop) if at < stop => Value::Int(at),
            Value::Int(_) => Value::Unset,
            _ if matches!(source.class(), ClassId::TUPLE | ClassId::LIST) => {
                self.heap.nth(source, at as usize).unwrap_or_default()
            }
            _ => return self.advance_in_table(source, cursor.position, cursor.len),
        };
        cursor.position.set(Value::Int(at.wrapping_add(1)));
        Ok(item)
    }

    #[inline(never)]
    fn advance_in_table(
        &mut self,
        source: Value,
        position: &Cell<Value>,
        len: &Cell<Value>,
    ) -> PyResult {
        let mut at = position.get().index();
        let item =
            self.next_entry(self.table_behind(source), &mut at, len.get(), Some(source.class()));
        position.set(at.into());
        item
    }

    /// The length of an attribute that the host works out.
    #[inline(never)]
    pub(super) fn computed_len(&mut self, method: usize) -> PyResult<i64> {
        if let Some(len) = self.host()?.attribute_len(method) {
            return Ok(len.into());
        }
        let whole = self.call_host(method, &[Cell::new(self.root.value)])?;
        self.len(whole)
    }

    /// An item of an attribute that the host works out.
    #[inline(never)]
    pub(super) fn computed_item(&mut self, method: usize, key: Value) -> PyResult {
        if let Value::Int(index) = key
            && let Ok(index) = index.try_into()
            && let Some(item) = self.host()?.attribute_item(method, index)
        {
            return Ok(Value::Int(item));
        }
        let whole = self.call_host(method, &[Cell::new(self.root.value)])?;
        self.item(whole, key)
    }
}
