//! What each instruction means, for any operands.

use super::Vm;
use super::frame::Frame;
use crate::code::{Function, Loads, Op, Operand, Register, Target};
use crate::error::Raised;
use crate::limits::TRACED_LINES;
use crate::{ClassId, PyResult, Value, Word};
use smallvec::SmallVec;

/// What comes after an instruction.
pub(super) enum Flow {
    At(usize),
    Return(Word),
}

impl<'a> Vm<'a> {
    pub(super) fn get(&self, frame: &Frame, register: Register) -> Value {
        self.heap.value(frame.get(register))
    }

    #[inline(always)]
    fn read_word(&mut self, frame: &Frame, operand: Operand) -> PyResult<Word> {
        match operand {
            Operand::Register(register) => Ok(frame.get(register)),
            Operand::Constant(index) => {
                Ok(self.heap.store(frame.function.constants[usize::from(index)]))
            }
            Operand::Field(word) => match self.heap.words[usize::from(word)] {
                Word::UNSET => Err(self.no_field(word)),
                word => Ok(word),
            },
        }
    }

    #[cold]
    fn no_field(&mut self, word: u16) -> Box<Raised> {
        let name = self.heap.class(self.root.word.class()).slots[usize::from(word) - 1];
        let root = self.heap.value(self.root.word);
        self.attribute(root, name).expect_err("the class has no default")
    }

    #[inline(always)]
    fn read(&mut self, frame: &Frame, operand: Operand) -> PyResult {
        match operand {
            Operand::Constant(index) => Ok(frame.function.constants[usize::from(index)]),
            _ => {
                let word = self.read_word(frame, operand)?;
                Ok(self.heap.value(word))
            }
        }
    }

    fn load(&mut self, frame: &Frame, loads: Loads) -> PyResult<()> {
        for load in frame.function.loads_of(loads) {
            frame.set(load.to, self.read_word(frame, load.from)?);
        }
        Ok(())
    }

    fn read_words(&mut self, frame: &Frame, words: Loads) -> PyResult<SmallVec<[Word; 8]>> {
        frame.function.loads_of(words).iter().map(|it| self.read_word(frame, it.from)).collect()
    }

    /// Runs the instruction at `at`, in the call whose registers start at `base`.
    #[inline(never)]
    pub(super) fn step(
        &mut self,
        function: &'a Function,
        closure: Word,
        base: usize,
        at: usize,
    ) -> PyResult<Flow> {
        let frame = &Frame { function, closure, registers: self.registers(base), base };
        self.note_line(function.lines[at]);
        let jump_if = |condition: bool, target: Target| {
            Ok(Flow::At(if condition { target.into() } else { at + 1 }))
        };
        let go_on = Ok(Flow::At(at + 1));
        let set = |to: Register, word: Word| {
            frame.set(to, word);
            Ok(Flow::At(at + 1))
        };
        let (to, value) = match function.ops[at] {
            Op::Move { to, from } => return set(to, self.read_word(frame, from)?),
            Op::Global { to, name } => match self.heap.shared.globals[usize::from(name)] {
                Value::Unset => return Err(self.undefined(name.into(), frame)),
                value => (to, value),
            },
            Op::Check { register, .. } if frame.get(register).is_set() => return go_on,
            Op::Check { name, free, .. } => return Err(self.unbound(name.into(), free)),
            Op::Attribute { to, object, name } => {
                let object = self.read(frame, object)?;
                (to, self.attribute(object, name.into())?)
            }
            Op::SetField { value, word } => {
                let value = self.read_word(frame, value)?;
                self.set_root_word(word.into(), value);
                return go_on;
            }
            Op::SetAttribute { object, value, name } => {
                self.set_attribute(self.get(frame, object), name.into(), self.get(frame, value))?;
                return go_on;
            }
            Op::Method { to, object, name } => {
                let object = self.read_word(frame, object)?;
                let method = self.method(object, name.into());
                if method.is_set() {
                    frame.set(to.wrapping_add(1), object);
                    return set(to, method);
                }
                let attribute = self.attribute(self.heap.value(object), name.into())?;
                frame.set(to.wrapping_add(1), Word::UNSET);
                (to, attribute)
            }
            Op::CallMethod { to, callee, count, built_in } => {
                return set(to, self.call_method(*frame, callee, count, built_in)?);
            }
            Op::Call { to, callee, count, loads } => {
                self.load(frame, loads)?;
                let arguments = frame.span(callee + 1, count.into());
                let base = base + usize::from(callee + 1);
                return set(to, self.call_in_place(frame.get(callee), base, arguments)?);
            }
            Op::Invoke { to, first, count, name, loads, built_in } => {
                self.load(frame, loads)?;
                return set(to, self.invoke_method(*frame, first, count, name.into(), built_in)?);
            }
            Op::CallFunction { to, first, index, loads } => {
                self.load(frame, loads)?;
                let callee = &self.code.functions[usize::from(index)];
                return set(to, self.run(callee, Word::UNSET, base + usize::from(first), 0)?);
            }
            Op::Enter { cost, loads } => {
                self.load(frame, loads)?;
                self.spend(cost as usize)?;
                return go_on;
            }
            Op::CallHost { to, first, count, method, loads } => {
                self.load(frame, loads)?;
                let arguments = self.values_of(frame.span(first, count.into()));
                (to, self.call_host(method.into(), &arguments)?)
            }
            Op::CallRoot { to, method, first, second, .. } => {
                let first = self.read_word(frame, first)?;
                let second = self.read_word(frame, second)?;
                return set(to, self.call_on_root(method, first, second)?);
            }
            Op::Record { to, class, words } => {
                let words = self.read_words(frame, words)?;
                return set(to, self.record_of_words(class, &words)?);
            }
            Op::List { to, words } => {
                let words = self.read_words(frame, words)?;
                return set(to, self.list_with(words.len(), |_, index| words[index])?);
            }
            Op::Dict { to, words } => {
                let words = self.read_words(frame, words)?;
                return set(to, self.dict_of(words.as_chunks().0)?);
            }
            Op::Binary { to, left, right, op, in_place } => {
                let left = self.read(frame, left)?;
                let right = self.read(frame, right)?;
                (to, self.binary(op, left, right, in_place)?)
            }
            Op::Unary { to, operand, op } => (to, self.unary(op, self.get(frame, operand))?),
            Op::Compare { to, left, right, op } => {
                let left = self.read(frame, left)?;
                let right = self.read(frame, right)?;
                (to, self.compare(op, left, right)?)
            }
            Op::Among { to, item, first, count, wanted, loads } => {
                self.load(frame, loads)?;
                let options = self.values_of(frame.span(first, count.into()));
                (to, (self.is_one_of(self.get(frame, item), &options)? == wanted).into())
            }
            Op::KeepExtreme { best, value, better } => {
                let so_far = self.get(frame, best);
                if !so_far.is_set() || self.holds(better, self.get(frame, value), so_far)? {
                    frame.set(best, frame.get(value));
                }
                return go_on;
            }
            Op::Len { to, value } => {
                let value = self.read(frame, value)?;
                (to, Value::Int(self.len(value)?))
            }
            Op::ComputedLen { to, method } => (to, Value::Int(self.computed_len(method)?)),
            Op::ComputedItem { to, method, key } => {
                let key = self.read_word(frame, key)?;
                (to, self.computed_item(method, key)?)
            }
            Op::Item { to, container, key } => {
                let container = self.read(frame, container)?;
                let key = self.read(frame, key)?;
                (to, self.item(container, key)?)
            }
            Op::SetItem { container, key, value } => {
                let [container, key, value] = [container, key, value].map(|it| self.get(frame, it));
                self.set_item(container, key, value)?;
                return go_on;
            }
            Op::New { to, collection } => return set(to, self.new_collection(collection)?),
            Op::Add { to, item } => {
                self.add(frame.get(to), frame.get(item))?;
                return go_on;
            }
            Op::Iterate { to, from } => (to, self.iterate(self.get(frame, from))?),
            Op::Unpack { first, from, count } => {
                self.unpack(self.get(frame, from), frame.span(first, count.into()), None)?;
                return go_on;
            }
            Op::Jump(target) => return jump_if(true, target),
            Op::Branch { value, wanted, target } => {
                let value = self.read(frame, value)?;
                return jump_if(self.truth(value)? == wanted, target);
            }
            Op::BranchCompare { left, right, op, wanted, target } => {
                let left = self.read(frame, left)?;
                let right = self.read(frame, right)?;
                return jump_if(self.holds(op, left, right)? == wanted, target);
            }
            Op::BranchClass { value, wanted, class, target } => {
                return jump_if(
                    self.heap.derives(frame.get(value).class(), class) == wanted,
                    target,
                );
            }
            Op::MatchField { to, subject, name, target } => {
                let value = self.find_attribute(self.get(frame, subject), name.into())?;
                frame.set(to, self.heap.store(value));
                return jump_if(!value.is_set(), target);
            }
            Op::MatchSequence { subject, least, target } => {
                let len = self.sequence_len(self.get(frame, subject))?;
                return jump_if(len < Some(least.into()), target);
            }
            Op::MatchItems { first, subject, count, target } => {
                let targets = frame.span(first, count.into());
                return jump_if(!self.match_items(self.get(frame, subject), targets)?, target);
            }
            Op::Begin { cursor, from } => {
                let iterable = self.read_word(frame, from)?;
                frame.set_cursor(cursor, self.begin(iterable)?);
                return go_on;
            }
            Op::BeginRange { cursor, start, stop } => {
                let start = self.read(frame, start)?;
                let stop = self.read(frame, stop)?;
                frame.set_cursor(
                    cursor,
                    self.begin_range(self.integer(start)?, self.integer(stop)?)?,
                );
                return go_on;
            }
            Op::Advance { to, cursor: first, body, target, cost } => {
                self.spend(cost as usize)?;
                let mut cursor = frame.cursor(first);
                let item = self.advance(&mut cursor)?;
                frame.set_position(first, cursor);
                if !item.is_set() {
                    return jump_if(true, target);
                }
                frame.set(to, item);
                return jump_if(true, body);
            }
            Op::Loop { target, cost } => {
                self.spend(cost as usize)?;
                return jump_if(true, target);
            }
            Op::Next { to, iterator, target } => match self.next(self.get(frame, iterator))? {
                Value::Unset => return jump_if(true, target),
                item => (to, item),
            },
            Op::Return(value) => return Ok(Flow::Return(frame.get(value))),
            Op::ReturnNone => return Ok(Flow::Return(Word::NONE)),
            Op::Yield(value) => {
                self.resume_at = Some(at + 1);
                return Ok(Flow::Return(frame.get(value)));
            }
            Op::Slow(index) => {
                self.run_slow(&function.slow_ops[usize::from(index)], function, closure, base)?;
                return go_on;
            }
        };
        set(to, self.heap.store(value))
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

    /// A dict of different simple keys.
    fn dict_of(&mut self, entries: &[[Word; 2]]) -> PyResult<Word> {
        let dict = self.new_table(ClassId::DICT)?.reference();
        for &[key, value] in entries {
            self.add_entry(dict, None, key, value)?;
        }
        Ok(dict)
    }
}
