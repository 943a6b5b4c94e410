//! What `for` statements and comprehensions share: going through the items of an iterable.

use super::{Compiled, Compiler};
use crate::code::{Op, Register, Target};
use crate::value::Ref;
use crate::{ClassId, Value};
use ruff_python_ast::Expr;

impl<'a> Compiler<'a> {
    /// An iterator over the value, in the next free register.
    pub(super) fn iterator(&mut self, iterable: &'a Expr) -> Compiled<Register> {
        let register = self.fresh(iterable)?;
        self.emit(Op::Iterate { to: register, from: register });
        Ok(register)
    }

    /// Starts a loop over the value, and gives the register for [`Self::next`].
    pub(super) fn begin_loop(&mut self, iterable: &'a Expr) -> Compiled<Register> {
        if !self.is_optimising() {
            return self.iterator(iterable);
        }
        let cursor = self.reserve(3)?;
        let from = match self.constant_tuple(iterable)? {
            Some(tuple) => self.part(iterable, |c| Ok(c.constant_operand(tuple)))?,
            None => self.operand(iterable)?,
        };
        self.emit(Op::Begin { cursor, from });
        Ok(cursor)
    }

    /// Adds a tuple of constants, or of such tuples, to the module's frozen values.
    fn constant_tuple(&mut self, expr: &'a Expr) -> Compiled<Option<Value>> {
        let (Expr::Tuple(tuple), Some(frozen)) = (expr, self.frozen()) else { return Ok(None) };
        let mut items = Vec::new();
        for item in tuple {
            match self.known(item)?.or(self.constant_tuple(item)?) {
                Some(value) => items.push(value),
                None => return Ok(None),
            }
        }
        if items.is_empty() {
            return Ok(None);
        }
        let at = frozen.heap.words.len() + self.code.tuple_words.len();
        self.code.tuple_words.extend(&items);
        Ok(Some(Value::Record(Ref::new(ClassId::TUPLE, at, items.len()))))
    }

    /// Assigns the loop's next item. Returns the jump that is taken when there is none.
    pub(super) fn next(&mut self, target: &'a Expr, iterator: Register) -> Compiled<usize> {
        let to = match target.as_name_expr().and_then(|it| self.register_of(&it.id)) {
            Some(register) => register,
            None => self.temporary()?,
        };
        let done = self.emit(if self.is_optimising() {
            Op::Advance { to, cursor: iterator, cost: 0, body: self.here() + 1, target: 0 }
        } else {
            Op::Next { to, iterator, target: 0 }
        });
        self.assign(target, to)?;
        Ok(done)
    }

    /// Goes back to `start`. A turn costs what has been compiled since the cost was `before`.
    pub(super) fn repeat(&mut self, start: Target, before: u32) {
        let cost = self.unit.function.cost - before + 1;
        self.emit(match self.unit.function.ops.get(usize::from(start)) {
            // A copy of the loop's first instruction saves a jump in each turn.
            Some(&Op::Advance { to, cursor, body, .. }) => {
                Op::Advance { to, cursor, cost, body, target: self.here() + 1 }
            }
            _ => Op::Loop { target: start, cost },
        });
    }
}
