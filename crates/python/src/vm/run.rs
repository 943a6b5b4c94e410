//! The instruction loop. It handles the usual operands in place, and hands on the others.

use super::Vm;
use super::arithmetic::quick;
use super::iterators::stopped_inside_generator;
use crate::code::{Collection, Function, Load, Loads, Op, REGISTERS, Register};
use crate::error::Raised;
use crate::limits::TRACED_LINES;
use crate::root::Member;
use crate::value::Ref;
use crate::{ClassId, Layout, PyResult, Symbol, Value};
use std::cell::Cell;

/// For a function that captures nothing and needs no default.
const NO_CLOSURE: Ref = Ref::new(ClassId::FUNCTION, 0, 0);

/// One call of a function.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub(super) function: &'a Function,
    /// The function's record: its number, defaults and cells.
    pub(super) closure: Ref,
    pub(super) registers: &'a [Cell<Value>; REGISTERS],
}

impl<'a> Frame<'a> {
    pub(super) fn get(&self, register: Register) -> Value {
        self.registers[usize::from(register)].get()
    }

    pub(super) fn set(&self, register: Register, value: Value) {
        self.registers[usize::from(register)].set(value);
    }

    fn load(&self, first: Loads) {
        for load in &self.function.loads[first.into()..] {
            match *load {
                Load::Move { to, from } => self.set(to, self.get(from)),
                Load::Constant { to, index } => {
                    self.set(to, self.function.constants[usize::from(index)])
                }
                Load::End => break,
            }
        }
    }

    pub(super) fn span(&self, first: Register, count: usize) -> &'a [Cell<Value>] {
        &self.registers[first.into()..usize::from(first) + count]
    }
}

pub(super) fn symbol(name: u16) -> Symbol {
    Symbol::new(name.into())
}

impl<'a> Vm<'a> {
    pub(super) fn registers(&self, base: usize) -> &'a [Cell<Value>; REGISTERS] {
        self.scratch.stack[base..].first_chunk().expect("the depth limit bounds the stack")
    }

    pub(crate) fn run_top_level(&mut self) -> PyResult<()> {
        let function = &self.code.functions[0];
        self.run(function, NO_CLOSURE, 0, 0).map(drop)
    }

    /// Runs a function whose arguments are on the stack, from `base`.
    pub(super) fn run(
        &mut self,
        function: &'a Function,
        closure: Ref,
        base: usize,
        at: usize,
    ) -> PyResult {
        match self.trace {
            None => self.execute::<false>(function, closure, base, at),
            Some(_) => self.execute::<true>(function, closure, base, at),
        }
    }

    #[inline(never)]
    fn execute<const TRACED: bool>(
        &mut self,
        mut function: &'a Function,
        closure: Ref,
        base: usize,
        mut at: usize,
    ) -> PyResult {
        let registers = self.registers(base);
        if let Some(general) = &function.without_root
            && !registers[0].get().is_record(self.root.value)
        {
            function = general;
        }
        let frame = Frame { function, closure, registers };
        if at == 0 {
            self.spend(function.cost as usize)?;
            for &register in &function.unset {
                frame.set(register, Value::Unset);
            }
        }
        self.descend()?;
        let top = std::mem::replace(&mut self.top, base + function.registers);
        let ops = &function.ops[..];
        let outcome = loop {
            macro_rules! attempt {
                ($outcome:expr) => {
                    match $outcome {
                        Ok(value) => value,
                        Err(raised) => match self.catch(raised, &frame, at - 1) {
                            Ok(handler) => {
                                at = handler;
                                continue;
                            }
                            Err(raised) => break Err(raised),
                        },
                    }
                };
            }
            if TRACED {
                self.note_line(function.lines[at]);
            }
            let op = &ops[at];
            at += 1;
            match *op {
                Op::Move { to, from } => frame.set(to, frame.get(from)),
                Op::Int { to, int } => frame.set(to, Value::Int(int.into())),
                Op::Constant { to, index } => frame.set(to, function.constants[usize::from(index)]),
                Op::Global { to, name } => match self.heap.shared.globals[usize::from(name)] {
                    Value::Unset => attempt!(Err(self.undefined(symbol(name), &frame))),
                    value => frame.set(to, value),
                },
                Op::Check { register, name } => {
                    if !frame.get(register).is_set() {
                        attempt!(Err(self.unbound(symbol(name), false)));
                    }
                }
                Op::Attribute { to, object, name } => {
                    match self.slot(frame.get(object), symbol(name)) {
                        Value::Unset => {
                            frame.set(to, attempt!(self.attribute(frame.get(object), symbol(name))))
                        }
                        value => frame.set(to, value),
                    }
                }
                Op::Field { to, word, name } => match self.heap.words[usize::from(word)] {
                    Value::Unset => {
                        frame.set(to, attempt!(self.attribute(self.root.value, symbol(name))))
                    }
                    value => frame.set(to, value),
                },
                Op::SetField { value, word } => {
                    self.set_root_slot(usize::from(word) - 1, frame.get(value))
                }
                Op::SetAttribute { object, value, name } => {
                    attempt!(self.set_attribute(frame.get(object), symbol(name), frame.get(value)));
                }
                Op::Method { to, object, name } => {
                    let object = frame.get(object);
                    let (method, receiver) = match self.method(object, symbol(name)) {
                        Value::Unset => {
                            (attempt!(self.attribute(object, symbol(name))), Value::Unset)
                        }
                        method => (method, object),
                    };
                    frame.set(to, method);
                    frame.set(to.wrapping_add(1), receiver);
                }
                Op::CallMethod { to, callee, count } => {
                    let first = callee + 1 + u8::from(!frame.get(callee + 1).is_set());
                    let arguments = frame.span(first, usize::from(callee + 2 - first + count));
                    frame.set(
                        to,
                        attempt!(self.call_in_place(
                            frame.get(callee),
                            base + usize::from(first),
                            arguments
                        )),
                    );
                }
                Op::Call { to, callee, count, loads } => {
                    frame.load(loads);
                    let arguments = frame.span(callee + 1, count.into());
                    frame.set(
                        to,
                        attempt!(self.call_in_place(
                            frame.get(callee),
                            base + usize::from(callee + 1),
                            arguments
                        )),
                    );
                }
                Op::Invoke { to, first, count, name, loads } => {
                    frame.load(loads);
                    let arguments = frame.span(first, usize::from(count) + 1);
                    let base = base + usize::from(first);
                    let outcome = match self.root_member(frame.get(first), symbol(name)) {
                        Member::Method(method) => self.call_in_place(method, base, arguments),
                        _ => self.call_attribute(symbol(name), base, arguments),
                    };
                    frame.set(to, attempt!(outcome));
                }
                Op::CallFunction { to, first, index, loads } => {
                    frame.load(loads);
                    let callee = &self.code.functions[usize::from(index)];
                    let base = base + usize::from(first);
                    frame.set(to, attempt!(self.execute::<TRACED>(callee, NO_CLOSURE, base, 0)));
                }
                Op::CallHost { to, first, count, method, loads } => {
                    frame.load(loads);
                    frame.set(
                        to,
                        attempt!(self.call_host(method.into(), frame.span(first, count.into()))),
                    );
                }
                Op::Construct { to, first, count, class, loads } => {
                    frame.load(loads);
                    frame
                        .set(to, attempt!(self.fill_slots(class, frame.span(first, count.into()))));
                }
                Op::Binary { to, left, right, op, in_place } => {
                    let left = frame.get(left);
                    let right = frame.get(right);
                    match (left, right) {
                        (Value::Int(a), Value::Int(b)) if let Some(int) = quick(op, a, b) => {
                            frame.set(to, Value::Int(int))
                        }
                        _ => frame.set(to, attempt!(self.binary(op, left, right, in_place))),
                    }
                }
                Op::BinaryInt { to, left, op, in_place, right } => match frame.get(left) {
                    Value::Int(a) if let Some(int) = quick(op, a, right.into()) => {
                        frame.set(to, Value::Int(int))
                    }
                    left => frame.set(
                        to,
                        attempt!(self.binary(op, left, Value::Int(right.into()), in_place)),
                    ),
                },
                Op::Unary { to, operand, op } => {
                    frame.set(to, attempt!(self.unary(op, frame.get(operand))))
                }
                Op::Compare { to, left, right, op } => {
                    let left = frame.get(left);
                    let right = frame.get(right);
                    match self.plain_comparison(op, left, right) {
                        Some(holds) => frame.set(to, holds.into()),
                        None => frame.set(to, attempt!(self.compare(op, left, right))),
                    }
                }
                Op::Among { to, item, first, count, wanted, loads } => {
                    frame.load(loads);
                    let found =
                        attempt!(self.is_one_of(frame.get(item), frame.span(first, count.into())));
                    frame.set(to, (found == wanted).into());
                }
                Op::KeepExtreme { best, value, better } => {
                    let value = frame.get(value);
                    if !frame.get(best).is_set()
                        || attempt!(self.holds(better, value, frame.get(best)))
                    {
                        frame.set(best, value);
                    }
                }
                Op::Len { to, value } => {
                    frame.set(to, Value::Int(attempt!(self.len(frame.get(value)))))
                }
                Op::SetItem { container, key, value } => {
                    attempt!(self.set_item(frame.get(container), frame.get(key), frame.get(value)));
                }
                Op::New { to, collection } => {
                    frame.set(to, attempt!(self.new_collection(collection)))
                }
                Op::Add { to, item } => attempt!(self.add(frame.get(to), frame.get(item))),
                Op::Iterate { to, from } => frame.set(to, attempt!(self.iterate(frame.get(from)))),
                Op::Item { to, container, key } => match (frame.get(container), frame.get(key)) {
                    (Value::Record(record), Value::Int(index))
                        if record.class() == ClassId::TUPLE
                            && (index as u64) < record.len() as u64 =>
                    {
                        frame.set(to, self.heap.word(record, index as usize));
                    }
                    (list @ Value::Object(_), Value::Int(index @ 0..0x7fff_ffff))
                        if let Some(&item) = self.heap.list(list).get(index as usize) =>
                    {
                        frame.set(to, item)
                    }
                    (dict @ Value::Object(object), key)
                        if self.heap.class(object.class()).layout == Layout::Dict =>
                    {
                        frame.set(to, attempt!(self.item_of_dict(dict, key)))
                    }
                    (container, key) => frame.set(to, attempt!(self.item(container, key))),
                },
                Op::Tuple { to, first, count, loads } => {
                    frame.load(loads);
                    let items = frame.span(first, count.into());
                    frame.set(to, attempt!(self.record_from(ClassId::TUPLE, None, items)));
                }
                Op::Unpack { first, from, count } => {
                    match (frame.get(from), frame.span(first, count.into())) {
                        (Value::Record(record), targets)
                            if record.class() == ClassId::TUPLE
                                && record.len() == targets.len() =>
                        {
                            for (target, item) in targets.iter().zip(self.heap.words(record)) {
                                target.set(*item);
                            }
                        }
                        (value, targets) => attempt!(self.unpack(value, targets, None)),
                    }
                }
                Op::Jump(target) => at = target.into(),
                Op::Branch { value, wanted, target } => {
                    if attempt!(self.truth(frame.get(value))) == wanted {
                        at = target.into();
                    }
                }
                Op::BranchCompare { left, right, op, wanted, target } => {
                    if attempt!(self.holds(op, frame.get(left), frame.get(right))) == wanted {
                        at = target.into();
                    }
                }
                Op::BranchConstant { left, op, wanted, index, target } => {
                    let right = function.constants[usize::from(index)];
                    if attempt!(self.holds(op, frame.get(left), right)) == wanted {
                        at = target.into();
                    }
                }
                Op::BranchClass { value, wanted, class, target } => {
                    if self.heap.derives(frame.get(value).class(), class) == wanted {
                        at = target.into();
                    }
                }
                Op::MatchField { to, subject, name, target } => {
                    let mut value = self.slot(frame.get(subject), symbol(name));
                    if !value.is_set() {
                        value = attempt!(self.find_attribute(frame.get(subject), symbol(name)));
                    }
                    frame.set(to, value);
                    if !value.is_set() {
                        at = target.into();
                    }
                }
                Op::MatchSequence { subject, len, longer, target } => {
                    if !attempt!(self.matches_sequence(frame.get(subject), len.into(), longer)) {
                        at = target.into();
                    }
                }
                Op::Loop { target, cost } => {
                    attempt!(self.spend(cost as usize));
                    at = target.into();
                }
                Op::Next { to, iterator, target: done } => {
                    match attempt!(self.next(frame.get(iterator))) {
                        Value::Unset => at = done.into(),
                        item => frame.set(to, item),
                    }
                }
                Op::Return(value) => break Ok(frame.get(value)),
                Op::ReturnNone => break Ok(Value::None),
                Op::Yield(value) => {
                    self.resume_at = Some(at);
                    break Ok(frame.get(value));
                }
                Op::Slow(index) => {
                    attempt!(self.run_slow(&function.slow_ops[usize::from(index)], &frame))
                }
            }
        };
        self.ascend();
        self.top = top;
        outcome
    }

    #[inline(never)]
    fn new_collection(&mut self, collection: Collection) -> PyResult {
        match collection {
            Collection::List => self.list(Vec::new()),
            Collection::Set => self.new_table(ClassId::SET),
            Collection::Dict => self.new_table(ClassId::DICT),
        }
    }

    /// Adds an item to a list or a set.
    #[inline(never)]
    fn add(&mut self, collection: Value, item: Value) -> PyResult<()> {
        match collection.class() {
            ClassId::LIST => self.push(collection, item, true),
            _ => self.insert(collection, item, Value::Unset),
        }
    }

    fn note_line(&mut self, line: u32) {
        if let Some(trace) = &mut self.trace
            && line != 0
            && trace.last() != Some(&line)
            && trace.len() < TRACED_LINES
        {
            trace.push(line);
        }
    }

    /// Where this frame handles the exception, if it does.
    #[cold]
    #[inline(never)]
    fn catch(&mut self, mut raised: Box<Raised>, frame: &Frame, at: usize) -> PyResult<usize> {
        let line = frame.function.lines[at];
        let handlers = &frame.function.handlers;
        let mut generators = frame.function.inlined_generators.iter();
        if raised.class().is_some_and(|class| self.heap.derives(class, ClassId::STOP_ITERATION))
            && generators.any(|generator| generator.contains(&(at as u16)))
        {
            raised = stopped_inside_generator();
        }
        if raised.line == 0 {
            raised.line = line;
        }
        match handlers.iter().find(|it| (it.start..it.end).contains(&(at as u16))) {
            Some(handler) if raised.class().is_some() => {
                let exception = self.caught(*raised).map_err(|mut raised| {
                    raised.line = line;
                    raised
                })?;
                frame.set(handler.register, exception);
                Ok(handler.target.into())
            }
            _ => Err(raised),
        }
    }
}
