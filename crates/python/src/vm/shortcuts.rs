//! The usual cases of a few instructions, which need no look-up and no iterator.

use super::{Range, Vm};
use crate::code::ListMethod;
use crate::{ClassId, PyResult, Value};
use std::cell::Cell;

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

    /// The two registers of a loop: a tuple or list and the next index, the end of a range and its
    /// next number, or else an iterator and `Unset`.
    pub(super) fn begin(&mut self, iterable: Value) -> PyResult<[Value; 2]> {
        Ok(match iterable.class() {
            ClassId::TUPLE | ClassId::LIST => [iterable, Value::Int(0)],
            _ if let Some(Range { start, stop, step: 1 }) = Range::of(self.heap, iterable) => {
                [Value::Int(stop), Value::Int(start)]
            }
            _ => [self.iterate(iterable)?, Value::Unset],
        })
    }

    /// The next item of a loop that [`Self::begin`] started, or `Unset` at the end.
    #[inline(always)]
    pub(super) fn advance(&mut self, source: Value, position: &Cell<Value>) -> PyResult {
        let Value::Int(at) = position.get() else { return self.next(source) };
        position.set(Value::Int(at.wrapping_add(1)));
        Ok(match source {
            Value::Int(stop) if at < stop => Value::Int(at),
            Value::Int(_) => Value::Unset,
            sequence => self.heap.nth(sequence, at as usize).unwrap_or_default(),
        })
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
