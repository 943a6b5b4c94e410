//! The instruction loop. It handles the usual operands in place, and hands on the others.

use super::Vm;
use super::arithmetic::quick;
use super::items::within;
use super::iterators::stopped_inside_generator;
use super::shortcuts::Cursor;
use crate::code::{Collection, Function, Op, Operand, REGISTERS, Register};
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

    fn cursor(&self, first: Register) -> Cursor<'a> {
        let register = |offset| &self.registers[usize::from(first.wrapping_add(offset))];
        Cursor { source: register(0), position: register(1), len: register(2) }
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
            std::hint::cold_path();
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
        let outcome = 'ops: loop {
            macro_rules! attempt {
                ($outcome:expr) => {
                    match $outcome {
                        Ok(value) => value,
                        Err(raised) => match self.catch(raised, &frame, at - 1) {
                            Ok(handler) => {
                                at = handler;
                                continue 'ops;
                            }
                            Err(raised) => break 'ops Err(raised),
                        },
                    }
                };
            }
            macro_rules! read {
                ($operand:expr) => {
                    match *$operand {
                        Operand::Register(register) => frame.get(register),
                        Operand::Constant(index) => function.constants[usize::from(index)],
                        Operand::Field(word) => match self.heap.words[usize::from(word)] {
                            Value::Unset => attempt!(Err(self.unset_field(word))),
                            value => value,
                        },
                    }
                };
            }
            macro_rules! load {
                ($loads:expr) => {
                    for load in &function.loads[$loads.start.into()..$loads.end.into()] {
                        frame.set(load.to, read!(&load.from));
                    }
                };
            }
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => {
                    if $condition {
                        // This keeps it a branch, which the processor can guess. Without it, the
                        // next instruction would have to wait for the condition.
                        std::hint::cold_path();
                        at = $target.into();
                    }
                };
            }
            if TRACED {
                self.note_line(function.lines[at]);
            }
            let op = &ops[at];
            at += 1;
            match *op {
                Op::Move { to, ref from } => frame.set(to, read!(from)),
                Op::Global { to, name } => match self.heap.shared.globals[usize::from(name)] {
                    Value::Unset => attempt!(Err(self.undefined(symbol(name), &frame))),
                    value => frame.set(to, value),
                },
                Op::Check { register, name, free } => {
                    if !frame.get(register).is_set() {
                        attempt!(Err(self.unbound(symbol(name), free)));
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
                Op::SetField { ref value, word } => {
                    let value = read!(value);
                    self.set_root_slot(usize::from(word) - 1, value);
                }
                Op::SetAttribute { object, value, name } => {
                    attempt!(self.set_attribute(frame.get(object), symbol(name), frame.get(value)));
                }
                Op::Method { to, ref object, name } => {
                    let object = read!(object);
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
                    load!(loads);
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
                Op::Invoke { to, first, count, name, loads, on_list } => {
                    load!(loads);
                    let arguments = frame.span(first, usize::from(count) + 1);
                    if let Some(method) = on_list
                        && let result = attempt!(self.call_list_method(method, arguments))
                        && result.is_set()
                    {
                        frame.set(to, result);
                        continue;
                    }
                    let base = base + usize::from(first);
                    let outcome = match self.root_member(frame.get(first), symbol(name)) {
                        Member::Method(method) => self.call_in_place(method, base, arguments),
                        _ => self.call_attribute(symbol(name), base, arguments),
                    };
                    frame.set(to, attempt!(outcome));
                }
                Op::CallFunction { to, first, index, loads } => {
                    load!(loads);
                    let callee = &self.code.functions[usize::from(index)];
                    let base = base + usize::from(first);
                    frame.set(to, attempt!(self.execute::<TRACED>(callee, NO_CLOSURE, base, 0)));
                }
                Op::CallHost { to, first, count, method, loads } => {
                    load!(loads);
                    frame.set(
                        to,
                        attempt!(self.call_host(method.into(), frame.span(first, count.into()))),
                    );
                }
                Op::CallRoot { to, method, ref first, ref second } => {
                    let first = read!(first);
                    let second = read!(second);
                    let result = self
                        .with_host(|vm, host| host.call_on_root(vm, method.into(), first, second));
                    frame.set(to, attempt!(result));
                }
                Op::Record { to, class, words } => {
                    let words = &function.loads[words.start.into()..words.end.into()];
                    attempt!(self.allocate(words.len()));
                    let record = self.heap.next_record(class, words.len());
                    for word in words {
                        let value = read!(&word.from);
                        self.heap.words.push(value);
                    }
                    frame.set(to, Value::Record(record));
                }
                Op::Binary { to, ref left, ref right, op, in_place } => {
                    let left = read!(left);
                    let right = read!(right);
                    match (left, right) {
                        (Value::Int(a), Value::Int(b)) if let Some(int) = quick(op, a, b) => {
                            frame.set(to, Value::Int(int))
                        }
                        _ => frame.set(to, attempt!(self.binary(op, left, right, in_place))),
                    }
                }
                Op::Unary { to, operand, op } => {
                    frame.set(to, attempt!(self.unary(op, frame.get(operand))))
                }
                Op::Compare { to, ref left, ref right, op } => {
                    let left = read!(left);
                    let right = read!(right);
                    match self.plain_comparison(op, left, right) {
                        Some(holds) => frame.set(to, holds.into()),
                        None => frame.set(to, attempt!(self.compare(op, left, right))),
                    }
                }
                Op::Among { to, item, first, count, wanted, loads } => {
                    load!(loads);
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
                Op::Len { to, ref value } => {
                    let value = read!(value);
                    frame.set(to, Value::Int(attempt!(self.len(value))));
                }
                Op::ComputedLen { to, method } => {
                    frame.set(to, Value::Int(attempt!(self.computed_len(method.into()))));
                }
                Op::ComputedItem { to, method, ref key } => {
                    let key = read!(key);
                    frame.set(to, attempt!(self.computed_item(method.into(), key)));
                }
                Op::SetItem { container, key, value } => {
                    attempt!(self.set_item(frame.get(container), frame.get(key), frame.get(value)));
                }
                Op::New { to, collection } => {
                    frame.set(to, attempt!(self.new_collection(collection)))
                }
                Op::Add { to, item } => attempt!(self.add(frame.get(to), frame.get(item))),
                Op::Iterate { to, from } => frame.set(to, attempt!(self.iterate(frame.get(from)))),
                Op::Item { to, ref container, ref key } => match (read!(container), read!(key)) {
                    (Value::Record(record), Value::Int(index))
                        if record.class() == ClassId::TUPLE
                            && let Some(index) = within(index, record.len() as i64) =>
                    {
                        frame.set(to, self.heap.word(record, index as usize));
                    }
                    (list @ Value::Object(_), Value::Int(index))
                        if let items = self.heap.list(list)
                            && let Some(index) = within(index, items.len() as i64) =>
                    {
                        frame.set(to, items[index as usize])
                    }
                    (dict @ Value::Object(object), key)
                        if self.heap.class(object.class()).layout == Layout::Dict =>
                    {
                        frame.set(to, attempt!(self.item_of_dict(dict, key)))
                    }
                    (container, key) => frame.set(to, attempt!(self.item(container, key))),
                },
                Op::Unpack { first, from, count } => {
                    let targets = frame.span(first, count.into());
                    if !self.unpack_tuple(frame.get(from), targets) {
                        attempt!(self.unpack(frame.get(from), targets, None));
                    }
                }
                Op::Jump(target) => at = target.into(),
                Op::Branch { ref value, wanted, target } => {
                    let value = read!(value);
                    let truth = match self.plain_truth(value) {
                        Some(truth) => truth,
                        None => attempt!(self.truth_of_object(value)),
                    };
                    jump_if!(truth == wanted, target);
                }
                Op::BranchCompare { ref left, ref right, op, wanted, target } => {
                    let left = read!(left);
                    let right = read!(right);
                    let holds = match self.plain_comparison(op, left, right) {
                        Some(holds) => holds,
                        None => attempt!(self.truth_of_comparison(op, left, right)),
                    };
                    jump_if!(holds == wanted, target);
                }
                Op::BranchClass { value, wanted, class, target } => {
                    jump_if!(self.heap.derives(frame.get(value).class(), class) == wanted, target);
                }
                Op::MatchField { to, subject, name, target } => {
                    let mut value = self.slot(frame.get(subject), symbol(name));
                    if !value.is_set() {
                        value = attempt!(self.find_attribute(frame.get(subject), symbol(name)));
                    }
                    frame.set(to, value);
                    jump_if!(!value.is_set(), target);
                }
                Op::MatchSequence { subject, least, target } => {
                    jump_if!(
                        attempt!(self.sequence_len(frame.get(subject))) < Some(least.into()),
                        target
                    );
                }
                Op::MatchItems { first, subject, count, target } => {
                    let subject = frame.get(subject);
                    let targets = frame.span(first, count.into());
                    let matches = match subject.record_of(ClassId::TUPLE) {
                        Some(_) => self.unpack_tuple(subject, targets),
                        None => attempt!(self.match_items(subject, targets)),
                    };
                    jump_if!(!matches, target);
                }
                Op::Begin { cursor, ref from } => {
                    let iterable = read!(from);
                    attempt!(self.begin(iterable, frame.cursor(cursor)));
                }
                Op::Advance { to, cursor, body, target, cost } => {
                    attempt!(self.spend(cost as usize));
                    match attempt!(self.advance(frame.cursor(cursor))) {
                        Value::Unset => at = target.into(),
                        item => {
                            frame.set(to, item);
                            at = body.into();
                        }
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

    /// The error of reading an [`Operand::Field`] that has no value.
    #[cold]
    #[inline(never)]
    fn unset_field(&mut self, word: u16) -> Box<Raised> {
        let name = self.heap.class(self.root.value.class()).slots[usize::from(word) - 1];
        self.attribute(self.root.value, name).expect_err("the class has no default")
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
