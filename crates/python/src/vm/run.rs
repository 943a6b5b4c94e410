//! The instruction loop. It tries each instruction's quick form, and then its general one.

use super::frame::Frame;
use super::general::Flow;
use super::iterators::stopped_inside_generator;
use super::loops::Cursor;
use super::{Range, STACK, Vm};
use crate::code::{Comparison, Function, REGISTERS};
use crate::error::Raised;
use crate::library::from_range;
use crate::limits::DEPTH;
use crate::quick::{END, Quick, RETURN, Source};
use crate::word::tag;
use crate::{ClassId, Parcel, PyResult, Word};
use std::cell::Cell;

impl<'a> Vm<'a> {
    pub(super) fn registers(&self, base: usize) -> &'a [Cell<Word>; REGISTERS] {
        // The depth limit keeps the base below that number.
        self.stack[base % STACK..].first_chunk().expect("the stack has room after any base")
    }

    pub(crate) fn run_top_level(&mut self) -> PyResult<()> {
        self.run(&self.code.functions[0], Word::UNSET, 0, 0).map(drop)
    }

    /// Runs a function from the instruction `at`. Its arguments are on the stack, from `base`. One
    /// that captures nothing and needs no default may have `Unset` for its closure.
    #[inline(never)]
    pub(super) fn run(
        &mut self,
        mut function: &'a Function,
        closure: Word,
        base: usize,
        mut at: usize,
    ) -> PyResult<Word> {
        let registers = self.registers(base);
        if registers[0].get() != self.root.word
            && let Some(general) = &function.without_root
        {
            std::hint::cold_path();
            function = general;
        }
        let frame = Frame { function, closure, registers, base };
        if at == 0 {
            self.spend(function.cost as usize)?;
            for &register in &function.unset {
                frame.set(register, Word::UNSET);
            }
        }
        self.descend()?;
        let top = std::mem::replace(&mut self.top, base + function.registers);
        let ops = if self.is_traced() { &[] } else { &function.quick[..] };
        let outcome = 'ops: loop {
            let instruction = ops.get(at).unwrap_or(&END);
            let raised = 'raised: {
                'general: {
                    /// Leaves the instruction to its general form unless there is a value.
                    macro_rules! or_general {
                        ($option:expr) => {
                            match $option {
                                Some(value) => value,
                                None => {
                                    std::hint::cold_path();
                                    break 'general;
                                }
                            }
                        };
                    }
                    macro_rules! or_raise {
                        ($outcome:expr) => {
                            match $outcome {
                                Ok(value) => value,
                                Err(raised) => break 'raised raised,
                            }
                        };
                    }
                    macro_rules! set {
                        ($word:expr) => {{
                            let word = $word;
                            or_general!(word.is_set().then_some(word))
                        }};
                    }
                    macro_rules! read {
                        ($source:expr) => {
                            match *$source {
                                Source::Register(register) => frame.get(register),
                                Source::Constant(word) => word,
                                Source::Field(word) => {
                                    set!(*or_general!(self.heap.words.get(usize::from(word))))
                                }
                            }
                        };
                    }
                    macro_rules! ints {
                        ($left:expr, $right:expr) => {
                            or_general!(read!($left).doubled_ints(read!($right)))
                        };
                    }
                    macro_rules! load {
                        ($loads:expr) => {
                            for (to, from) in $loads {
                                frame.set(*to, read!(from));
                            }
                        };
                    }
                    macro_rules! go_to {
                        ($target:expr) => {{
                            at = $target.into();
                            continue 'ops;
                        }};
                    }
                    macro_rules! branch {
                        ($condition:expr, $target:expr) => {
                            if $condition {
                                // This keeps it a branch, which the processor can guess. Without
                                // it, the next instruction would have to wait for the condition.
                                std::hint::cold_path();
                                go_to!(*$target);
                            }
                        };
                    }
                    match &instruction.op {
                        Quick::General => break 'general,
                        Quick::End if at == usize::from(RETURN) => break 'ops Ok(Word::NONE),
                        Quick::End => break 'ops self.run_generally(function, closure, base, at),
                        Quick::Jump => {}
                        Quick::Slow(index) => {
                            let op = &function.slow_ops[usize::from(*index)];
                            or_raise!(self.run_slow(op, function, closure, base));
                        }
                        Quick::Moves(loads) => load!(loads),
                        Quick::Enter { cost, loads } => {
                            load!(loads);
                            or_raise!(self.spend(*cost as usize));
                        }
                        Quick::CallNative { to, owner, native, count, arguments } => {
                            let [first, second, third] = &**arguments;
                            let words = [read!(first), read!(second), read!(third)];
                            frame.set(
                                *to,
                                or_raise!(self.call_fitted_native(native, *owner, &words, *count)),
                            );
                        }
                        Quick::Move { to, from } => frame.set(*to, read!(from)),
                        Quick::Check(register) | Quick::CheckExtreme(register) => {
                            set!(frame.get(*register));
                        }
                        Quick::Attribute { to, name, object } => {
                            frame.set(*to, set!(self.slot(read!(object), *name)));
                        }
                        Quick::SetField { word, value } => {
                            self.set_root_word(usize::from(*word), read!(value));
                        }
                        Quick::SetFields(changes) => {
                            for (word, value) in changes {
                                self.set_root_word(usize::from(*word), read!(value));
                            }
                        }
                        Quick::SetAttribute { object, value, name } => {
                            or_general!(self.set_slot(
                                frame.get(*object),
                                *name,
                                frame.get(*value)
                            ));
                        }
                        Quick::Method { to, known, name, object } => {
                            let object = read!(object);
                            let mut known = known.iter().flatten();
                            let method = match known.find(|it| object.is_container_of(it.class)) {
                                Some(known) => Word::constant(ClassId::NATIVE, known.native.into()),
                                None => set!(self.method(object, (*name).into())),
                            };
                            frame.set(*to, method);
                            frame.set(to.wrapping_add(1), object);
                        }
                        Quick::CallMethod { to, callee, count, built_in } => {
                            frame.set(
                                *to,
                                or_raise!(self.call_method(frame, *callee, *count, *built_in)),
                            );
                        }
                        Quick::Call { to, callee, count, loads } => {
                            load!(loads);
                            let first = callee + 1;
                            frame.set(
                                *to,
                                or_raise!(self.call_in_place(
                                    frame.get(*callee),
                                    base + usize::from(first),
                                    frame.span(first, (*count).into())
                                )),
                            );
                        }
                        Quick::Extreme { to, better, left, right } => {
                            let (a, b) = ints!(left, right);
                            or_general!((self.depth < DEPTH).then_some(()));
                            frame
                                .set(*to, Word::of_doubled(if better.holds(b, a) { b } else { a }));
                        }
                        Quick::Random { to, includes_last, first, last } => {
                            let (first, last) = ints!(first, last);
                            or_general!((self.depth < DEPTH).then_some(()));
                            let stop = (last >> 1) + i64::from(*includes_last);
                            let range = Range { start: first >> 1, stop, step: 1 };
                            frame.set(
                                *to,
                                Word::of_doubled(or_raise!(from_range(self, range)) << 1),
                            );
                        }
                        Quick::Invoke { to, first, count, built_in, name, loads } => {
                            load!(loads);
                            frame.set(
                                *to,
                                or_raise!(
                                    self.invoke_method(frame, *first, *count, *name, *built_in)
                                ),
                            );
                        }
                        Quick::Append { to, list, item } => {
                            let list = read!(list);
                            or_general!(list.is_list().then_some(()));
                            or_raise!(self.push_word(list, read!(item), true));
                            frame.set(*to, Word::NONE);
                        }
                        Quick::PopFront { to, class, list } => {
                            let list = read!(list);
                            or_general!(list.is_container_of(*class).then_some(()));
                            or_general!((self.heap.container_len(list) > 0).then_some(()));
                            frame.set(*to, or_general!(or_raise!(self.pop_word(list, false))));
                        }
                        Quick::CallFunction { to, first, index, loads } => {
                            load!(loads);
                            let callee = &self.code.functions[usize::from(*index)];
                            let base = base + usize::from(*first);
                            frame.set(*to, or_raise!(self.run(callee, Word::UNSET, base, 0)));
                        }
                        Quick::CallRoot { to, method, first, second } => {
                            let first = read!(first);
                            let second = read!(second);
                            frame.set(*to, or_raise!(self.call_on_root(*method, first, second)));
                        }
                        Quick::Send { to, address, value } => {
                            let address = read!(address);
                            let parcel = or_raise!(self.pack(read!(value)));
                            or_raise!(self.send(address, parcel));
                            frame.set(*to, Word::NONE);
                        }
                        Quick::SendNew { to, shape, address_and_items } => {
                            let [address, a, b, c, d] = &**address_and_items;
                            let address = read!(address);
                            let items = [read!(a), read!(b), read!(c), read!(d)];
                            let parcel = or_general!(Parcel::of_items(self.heap, *shape, items));
                            // Making the value costs as much as packing it.
                            or_raise!(self.spend_on_memory(2 * usize::from(shape.units)));
                            or_raise!(self.send(address, parcel));
                            frame.set(*to, Word::NONE);
                        }
                        Quick::List { to, words } => {
                            let (list, start) = self.heap.unfilled_list(words.len());
                            for (place, word) in (start..).zip(words) {
                                self.heap.words[place] = read!(word);
                            }
                            or_raise!(self.allocate_list(words.len()));
                            frame.set(*to, list);
                        }
                        Quick::Record { to, class, words } => {
                            self.heap.make_room(words.len());
                            let start = self.heap.used;
                            for (place, word) in (start..).zip(words) {
                                self.heap.words[place] = read!(word);
                            }
                            or_raise!(self.allocate(words.len()));
                            self.heap.used += words.len();
                            frame.set(*to, self.heap.record_at(*class, start, words.len()));
                        }
                        Quick::Dict { to, entries } => {
                            let (dict, start) =
                                self.heap.new_table(ClassId::DICT, entries.len(), entries.len());
                            for (place, (key, value)) in (start..).step_by(2).zip(entries) {
                                self.heap.words[place] = *key;
                                self.heap.words[place + 1] = read!(value);
                            }
                            or_raise!(self.allocate_table(entries.len()));
                            frame.set(*to, dict);
                        }
                        Quick::Sum { to, left, right } => {
                            let (a, b) = ints!(left, right);
                            frame.set(*to, Word::of_doubled(or_general!(a.checked_add(b))));
                        }
                        Quick::SumInField { to, word, left, right } => {
                            let (a, b) = ints!(left, right);
                            let sum = Word::of_doubled(or_general!(a.checked_add(b)));
                            frame.set(*to, sum);
                            self.set_root_word(usize::from(*word), sum);
                        }
                        Quick::Difference { to, left, right } => {
                            let (a, b) = ints!(left, right);
                            frame.set(*to, Word::of_doubled(or_general!(a.checked_sub(b))));
                        }
                        Quick::Binary { to, op, left, right } => {
                            let (a, b) = ints!(left, right);
                            frame.set(*to, or_general!(op.on_small_ints(a >> 1, b >> 1)));
                        }
                        Quick::Not { to, operand } => {
                            let truth = or_general!(self.plain_truth(frame.get(*operand)));
                            frame.set(*to, (!truth).into());
                        }
                        Quick::Compare { to, op, left, right } => {
                            let left = read!(left);
                            let holds = self.compare_plainly(*op, left, read!(right));
                            frame.set(*to, or_general!(holds).into());
                        }
                        Quick::Among { to, item, wanted, options } => {
                            let item = frame.get(*item);
                            let mut found = false;
                            for option in options {
                                found |= or_general!(self.plainly_equal(read!(option), item));
                            }
                            frame.set(*to, (found == *wanted).into());
                        }
                        Quick::KeepExtreme { best, value, better } => {
                            let value = frame.get(*value);
                            let so_far = frame.get(*best);
                            if !so_far.is_set() || {
                                let (a, b) = or_general!(value.doubled_ints(so_far));
                                better.holds(a, b)
                            } {
                                frame.set(*best, value);
                            }
                        }
                        Quick::Len { to, value } => {
                            let len = or_general!(self.plain_len(read!(value)));
                            frame.set(*to, (len as u32).into());
                        }
                        Quick::ComputedLen { to, method } => {
                            let host = or_general!(&self.host);
                            frame
                                .set(*to, or_general!(host.attribute_len((*method).into())).into());
                        }
                        Quick::ComputedItem { to, method, key } => {
                            let item = self.item_from_host((*method).into(), read!(key));
                            frame.set(*to, or_general!(item.and_then(Word::of_int)));
                        }
                        Quick::Item { to, container, key } => {
                            let container = read!(container);
                            frame.set(*to, or_general!(self.plain_item(container, read!(key))));
                        }
                        Quick::Entry { to, dict, key } => {
                            frame.set(*to, or_general!(self.plain_entry(read!(dict), *key)));
                        }
                        Quick::SetItem { container, key, value } => {
                            let [container, key, value] =
                                [container, key, value].map(|register| frame.get(*register));
                            let is_done = or_raise!(self.set_plain_item(container, key, value));
                            or_general!(is_done.then_some(()));
                        }
                        Quick::New { to, collection } => {
                            frame.set(*to, or_raise!(self.new_collection(*collection)));
                        }
                        Quick::Add { to, item } => {
                            or_raise!(self.add(frame.get(*to), frame.get(*item)));
                        }
                        Quick::Unpack { first, from, count } => {
                            let items = or_general!(self.items_to_unpack(frame.get(*from)));
                            or_general!((items.len() == usize::from(*count)).then_some(()));
                            for (offset, &item) in items.iter().enumerate() {
                                frame.set(first.wrapping_add(offset as u8), item);
                            }
                        }
                        Quick::MatchItems { first, subject, count, target, leading } => {
                            let subject = frame.get(*subject);
                            if !subject.is_reference() {
                                go_to!(*target);
                            }
                            let items = or_general!(self.items_to_unpack(subject));
                            if items.len() != usize::from(*count)
                                || leading.is_set() && items[0] != *leading && items[0].is_simple()
                            {
                                go_to!(*target);
                            }
                            for (offset, &item) in items.iter().enumerate() {
                                frame.set(first.wrapping_add(offset as u8), item);
                            }
                        }
                        Quick::Branch { target, value } => {
                            branch!(or_general!(self.plain_truth(read!(value))), target);
                        }
                        Quick::BranchItem { to, target, container, key } => {
                            let container = read!(container);
                            let item = or_general!(self.plain_item(container, read!(key)));
                            frame.set(*to, item);
                            let Some(truth) = self.plain_truth(item) else {
                                go_to!(instruction.at + 1)
                            };
                            branch!(truth, target);
                        }
                        Quick::BranchOrder { target, op, left, right } => {
                            let left = read!(left);
                            let right = read!(right);
                            match left.doubled_ints(right) {
                                Some((a, b)) => branch!(op.holds(a, b), target),
                                None => branch!(
                                    or_general!(self.compare_plainly(*op, left, right)),
                                    target
                                ),
                            }
                        }
                        Quick::BranchEqual { target, left, right } => {
                            let left = read!(left);
                            let right = read!(right);
                            if left.is_simple() && right.is_simple() {
                                branch!(left == right, target);
                            } else {
                                let equal = self.compare_plainly(Comparison::Equal, left, right);
                                branch!(or_general!(equal), target);
                            }
                        }
                        Quick::BranchConstant { target, left, constant } => {
                            let left = read!(left);
                            let is_alike =
                                left.tag() == tag::RECORD && left.kind() == constant.kind();
                            or_general!((left.is_simple() || is_alike).then_some(()));
                            branch!(left == *constant, target);
                        }
                        Quick::Switch { value, cases } => {
                            let value = read!(value);
                            or_general!(value.is_simple().then_some(()));
                            for (constant, target) in cases {
                                branch!(value == *constant, target);
                            }
                        }
                        Quick::BranchIs { target, left, constant } => {
                            branch!(read!(left) == *constant, target);
                        }
                        Quick::BranchCompare { target, op, left, right } => {
                            let left = read!(left);
                            branch!(
                                or_general!(self.compare_plainly(*op, left, read!(right))),
                                target
                            );
                        }
                        Quick::BranchClass { target, value, class } => {
                            branch!(self.heap.derives(frame.get(*value).class(), *class), target);
                        }
                        Quick::Begin { cursor, from } => {
                            let iterable = read!(from);
                            frame.set_cursor(*cursor, or_raise!(self.begin(iterable)));
                        }
                        Quick::BeginRange { cursor, start, stop } => {
                            let (start, stop) = ints!(start, stop);
                            let [start, stop] = [start, stop].map(Word::of_doubled);
                            frame.set_cursor(*cursor, Cursor::counting(start, stop));
                        }
                        Quick::Advance { to, cursor: first, target, cost } => {
                            or_raise!(self.spend(*cost as usize));
                            let mut cursor = frame.cursor(*first);
                            let item = or_raise!(self.advance(&mut cursor));
                            frame.set_position(*first, cursor);
                            if !item.is_set() {
                                go_to!(*target);
                            }
                            frame.set(*to, item);
                        }
                        Quick::Loop { cost } => or_raise!(self.spend(*cost as usize)),
                        Quick::Return(value) => break 'ops Ok(frame.get(*value)),
                    }
                    go_to!(instruction.next);
                }
                match self.step(function, closure, base, instruction.at.into()) {
                    Ok(Flow::At(next)) => {
                        at = next;
                        continue 'ops;
                    }
                    Ok(Flow::Return(word)) => break 'ops Ok(word),
                    Err(raised) => raised,
                }
            };
            match self.catch(raised, function, base, instruction.at.into()) {
                Ok(handler) => at = handler,
                Err(raised) => break Err(raised),
            }
        };
        self.ascend();
        self.top = top;
        outcome
    }

    /// The rest of a call that is traced, or that the top level makes.
    #[inline(never)]
    fn run_generally(
        &mut self,
        function: &'a Function,
        closure: Word,
        base: usize,
        mut at: usize,
    ) -> PyResult<Word> {
        loop {
            at = match self.step(function, closure, base, at) {
                Ok(Flow::At(next)) => next,
                Ok(Flow::Return(word)) => return Ok(word),
                Err(raised) => self.catch(raised, function, base, at)?,
            };
        }
    }

    /// Where this call of the function handles the exception, if it does.
    #[cold]
    #[inline(never)]
    fn catch(
        &mut self,
        mut raised: Box<Raised>,
        function: &Function,
        base: usize,
        at: usize,
    ) -> PyResult<usize> {
        let line = function.lines[at];
        let mut generators = function.inlined_generators.iter();
        if raised.class().is_some_and(|class| self.heap.derives(class, ClassId::STOP_ITERATION))
            && generators.any(|generator| generator.contains(&(at as u16)))
        {
            raised = stopped_inside_generator();
        }
        if raised.line == 0 {
            raised.line = line;
        }
        match function.handlers.iter().find(|it| (it.start..it.end).contains(&(at as u16))) {
            Some(handler) if raised.class().is_some() => {
                let exception = self.caught(*raised).map_err(|mut raised| {
                    raised.line = line;
                    raised
                })?;
                self.registers(base)[usize::from(handler.register)].set(exception.reference());
                Ok(handler.target.into())
            }
            _ => Err(raised),
        }
    }
}
