//! What `for` statements and comprehensions share: going through the items of an iterable.

use super::{Compiled, Compiler};
use crate::code::{Binary, Op, Operand, Register, Target};
use crate::{ClassId, Usage, Value};
use ruff_python_ast::Expr;

/// Where a loop keeps its place.
#[derive(Clone, Copy)]
pub(super) struct Started {
    /// An iterator or, in the second compilation, the first register of a cursor.
    pub(super) register: Register,
    /// In place of `enumerate`: the number of the last item.
    pub(super) counter: Option<Register>,
}

impl<'a> Compiler<'a> {
    /// An iterator over the value, in the next free register.
    pub(super) fn iterator(&mut self, iterable: &'a Expr) -> Compiled<Register> {
        let register = self.fresh(iterable)?;
        self.emit(Op::Iterate { to: register, from: register });
        Ok(register)
    }

    /// Starts a loop that assigns the items of the iterable to the target.
    pub(super) fn begin_loop(&mut self, target: &'a Expr, iterable: &'a Expr) -> Compiled<Started> {
        if let (Expr::Tuple(pair), Expr::Call(call)) = (target, iterable)
            && pair.len() == 2
            && !pair.iter().any(Expr::is_starred_expr)
            && self.line_of(call) == self.line
            && let Some([inner]) = self.built_in_call(call, "enumerate")?
        {
            let counter = self.temporary()?;
            self.constant(counter, Value::Int(-1));
            return Ok(Started { register: self.begin(inner)?, counter: Some(counter) });
        }
        Ok(Started { register: self.begin(iterable)?, counter: None })
    }

    fn begin(&mut self, iterable: &'a Expr) -> Compiled<Register> {
        if !self.is_optimising() {
            return self.iterator(iterable);
        }
        let cursor = self.reserve(3)?;
        if let Some([start, stop]) = self.bounds(iterable)? {
            self.part(iterable, |c| Ok(c.emit(Op::BeginRange { cursor, start, stop })))?;
            return Ok(cursor);
        }
        let from = match self.constant_tuple(iterable)? {
            Some(tuple) => self.part(iterable, |c| Ok(c.constant_operand(tuple)))?,
            None => self.operand(iterable)?,
        };
        self.emit(Op::Begin { cursor, from });
        Ok(cursor)
    }

    /// The start and stop of a range that goes up by 1, which then needs no record.
    fn bounds(&mut self, iterable: &'a Expr) -> Compiled<Option<[Operand; 2]>> {
        let zero = self.constant_operand(Value::Int(0));
        if let Some(method) = self.computed(iterable)
            && self.extension.methods[usize::from(method)].usage == Usage::Range
        {
            let to = self.temporary()?;
            self.emit(Op::ComputedLen { to, method });
            return Ok(Some([zero, Operand::Register(to)]));
        }
        let Expr::Call(call) = iterable else { return Ok(None) };
        if self.line_of(call) != self.line {
            return Ok(None);
        }
        Ok(match self.built_in_call(call, "range")? {
            Some([stop]) => Some([zero, self.operand(stop)?]),
            Some([start, stop]) => {
                Some([self.operand_before(start, &[stop])?, self.operand(stop)?])
            }
            _ => None,
        })
    }

    /// Adds a tuple of constants, or of such tuples, to the module's frozen values.
    fn constant_tuple(&mut self, expr: &'a Expr) -> Compiled<Option<Value>> {
        let (Expr::Tuple(tuple), Some(frozen)) = (expr, self.frozen()) else { return Ok(None) };
        let mut items = Vec::new();
        for item in tuple {
            let value = self.known(item)?.or(self.constant_tuple(item)?);
            match value.and_then(|value| frozen.heap.word_of(value)) {
                Some(word) => items.push(word),
                None => return Ok(None),
            }
        }
        if items.is_empty() {
            return Ok(None);
        }
        let at = frozen.heap.used + self.code.tuple_words.len();
        self.code.tuple_words.extend(&items);
        Ok(Some(frozen.heap.value(frozen.heap.record_at(ClassId::TUPLE, at, items.len()))))
    }

    /// Assigns the loop's next item. Returns the jump that is taken when there is none.
    pub(super) fn next(&mut self, mut target: &'a Expr, started: Started) -> Compiled<usize> {
        let iterator = started.register;
        let mut numbered = None;
        if let (Some(counter), Expr::Tuple(pair)) = (started.counter, target) {
            numbered = Some((&pair.elts[0], counter));
            target = &pair.elts[1];
        }
        // The number is assigned first, and may be to the same variable.
        let in_place = target.as_name_expr().filter(|_| numbered.is_none());
        let to = match in_place.and_then(|it| self.register_of(&it.id)) {
            Some(register) => register,
            None => self.temporary()?,
        };
        let done = self.emit(if self.is_optimising() {
            Op::Advance { to, cursor: iterator, cost: 0, body: self.here() + 1, target: 0 }
        } else {
            Op::Next { to, iterator, target: 0 }
        });
        if let Some((number, counter)) = numbered {
            let left = Operand::Register(counter);
            let right = self.constant_operand(Value::Int(1));
            self.emit(Op::Binary { to: counter, left, right, op: Binary::Add, in_place: false });
            self.assign(number, counter)?;
        }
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
