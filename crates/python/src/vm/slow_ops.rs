//! The instructions that are too rare or too slow to gain from a quick form.

use super::frame::Frame;
use super::{Arguments, Vm};
use crate::code::{Function, SlowOp};
use crate::error::{raise, unsupported};
use crate::library;
use crate::{ClassId, Layout, PyResult, Symbol, Value, Word};
use smallvec::SmallVec;

impl<'a> Vm<'a> {
    #[inline(never)]
    pub(super) fn run_slow(
        &mut self,
        op: &SlowOp,
        function: &'a Function,
        closure: Word,
        base: usize,
    ) -> PyResult<()> {
        let frame = &Frame { function, closure, registers: self.registers(base), base };
        let (to, value) = match *op {
            SlowOp::Pass => return Ok(()),

            SlowOp::SetGlobal { name, from } => {
                return self.set_global(Symbol::from(name), self.get(frame, from));
            }
            SlowOp::DeleteGlobal(name) => {
                let built_in = self.heap.shared.built_ins.get(&Symbol::from(name)).copied();
                return self.set_global(Symbol::from(name), built_in.unwrap_or(Value::Unset));
            }
            SlowOp::ClassName { to, dict, name } => {
                let global = self.heap.shared.globals[usize::from(name)];
                match self
                    .lookup(self.get(frame, dict), Value::Str(Symbol::from(name)))?
                    .unwrap_or(global)
                {
                    Value::Unset => return Err(self.undefined(Symbol::from(name), frame)),
                    value => (to, value),
                }
            }
            SlowOp::MakeCell(to) => (to, self.record(ClassId::CELL, &[self.get(frame, to)])?),
            SlowOp::Captured { to, index } => (
                to,
                self.heap.value(
                    self.heap.words(frame.closure)
                        [1 + frame.function.defaults + usize::from(index)],
                ),
            ),
            SlowOp::ReadCell { to, cell, name, free } => {
                match self.heap.at(self.get(frame, cell), 0) {
                    Value::Unset => return Err(self.unbound(Symbol::from(name), free)),
                    value => (to, value),
                }
            }
            SlowOp::WriteCell { cell, from } => {
                return self.set_word(frame.get(cell), 0, frame.get(from));
            }
            SlowOp::CheckExtreme { best, .. } if self.get(frame, best).is_set() => return Ok(()),
            SlowOp::CheckExtreme { better, .. } => return Err(library::no_extreme(better)),
            SlowOp::DeleteItem { container, key } => {
                return self.set_item(
                    self.get(frame, container),
                    self.get(frame, key),
                    Value::Unset,
                );
            }
            SlowOp::DeleteAttribute { object, name } => {
                return self.store_attribute(
                    self.get(frame, object),
                    Symbol::from(name),
                    Value::Unset,
                );
            }
            SlowOp::Slice { to, first } => {
                let slice = self.record_from(ClassId::SLICE, None, frame.span(first, 3))?;
                (to, self.heap.value(slice))
            }
            SlowOp::Extend { to, from } => {
                return self.spread(self.get(frame, to), self.get(frame, from));
            }
            SlowOp::Keywords { to, from, callee } => {
                return self.add_keywords(
                    self.get(frame, to),
                    self.get(frame, from),
                    self.get(frame, callee),
                );
            }
            SlowOp::ListToTuple(to) => {
                let items = self.items(self.get(frame, to))?;
                (to, self.tuple(&items)?)
            }
            SlowOp::UnpackStarred { first, from, before, after } => {
                let targets = frame.span(first, usize::from(before) + 1 + usize::from(after));
                return self.unpack(self.get(frame, from), targets, Some(before.into()));
            }

            SlowOp::CallNamed { to, callee, count, ref names } => {
                let given = frame.span(callee + 1, usize::from(count) + 1);
                let (values, named) = given.split_at(given.len() - names.len());
                let without_self = usize::from(!values[0].get().is_set());
                let values = self.values_of(&values[without_self..]);
                let mut pairs = SmallVec::<[_; 8]>::new();
                for (&name, value) in names.iter().zip(named) {
                    pairs.push((Symbol::from(name), self.heap.value(value.get())));
                }
                (to, self.call_with(self.get(frame, callee), Arguments::new(&values, &pairs))?)
            }
            SlowOp::CallStarred { to, callee } => (
                to,
                self.call_starred(
                    self.get(frame, callee),
                    self.get(frame, callee + 1),
                    self.get(frame, callee + 2),
                )?,
            ),
            SlowOp::Function { to, index, first, count } => {
                let parts = frame.span(first, count.into());
                let index = Some(u32::from(index).into());
                let function = self.record_from(ClassId::FUNCTION, index, parts)?;
                (to, self.heap.value(function))
            }
            SlowOp::Class { to, index, bases, dict } => (
                to,
                self.class_statement(index.into(), self.get(frame, bases), self.get(frame, dict))?,
            ),
            SlowOp::Super { to, index, receiver } => {
                let class = self.heap.shared.defined[usize::from(index)];
                let class =
                    class.ok_or_else(|| unsupported("`super()` before its class is complete"))?;
                (to, self.record(ClassId::SUPER, &[class.into(), self.get(frame, receiver)])?)
            }
            SlowOp::Module(index) => {
                return self.add_library(&self.code.libraries[usize::from(index)]);
            }
            SlowOp::Import { to, name } => {
                match self.heap.shared.modules.get(&Symbol::from(name)) {
                    Some(&module) => (to, module),
                    None => {
                        let package =
                            self.heap.text(Symbol::from(name)).split('.').next().unwrap_or("");
                        raise!(MODULE_NOT_FOUND_ERROR, "No module named '{package}'");
                    }
                }
            }
            SlowOp::ImportAll(module) => {
                let names = self.heap.class(self.get(frame, module).class()).own.clone();
                return names
                    .into_iter()
                    .try_for_each(|(name, value)| self.set_global(name, value));
            }
            SlowOp::Format { to, value, conversion, format } => {
                let format =
                    format.map(|it| self.text_of(self.get(frame, it), "format")).transpose()?;
                let text = self.convert_and_format(
                    self.get(frame, value),
                    conversion,
                    format.as_deref().unwrap_or(""),
                )?;
                (to, self.string(&text)?)
            }
            SlowOp::Join(to) => (to, self.join("", self.get(frame, to))?),
            SlowOp::Raise(exception) => return Err(self.raise(self.get(frame, exception))?),
            SlowOp::Reraise(exception) => return Err(self.raise_again(self.get(frame, exception))),
            SlowOp::AssertionFailed(message) => {
                return Err(self.exception(
                    ClassId::ASSERTION_ERROR,
                    message.map(|it| self.get(frame, it)).as_slice(),
                ));
            }
            SlowOp::Catches { to, exception, class } => {
                (to, self.catches(self.get(frame, class), self.get(frame, exception))?.into())
            }

            SlowOp::MatchMapping { to, subject } => {
                (to, (self.heap.layout(self.get(frame, subject)) == Layout::Dict).into())
            }
            SlowOp::MatchKey { to, subject, key, value } => {
                let found = self.lookup(self.get(frame, subject), self.get(frame, key))?;
                frame.set(value, self.heap.store(found.unwrap_or(Value::None)));
                (to, found.is_some().into())
            }
            SlowOp::MatchClass { to, subject, class, positional, ref names } => {
                let parts = frame.span(class + 1, usize::from(positional) + names.len());
                (
                    to,
                    self.matches_class(
                        self.get(frame, subject),
                        self.get(frame, class),
                        names,
                        parts,
                    )?
                    .into(),
                )
            }
        };
        frame.set(to, self.heap.store(value));
        Ok(())
    }

    fn set_global(&mut self, name: Symbol, value: Value) -> PyResult<()> {
        if let Some(global) = self.module("A global variable")?.globals.get_mut(name.at()) {
            *global = value;
        }
        Ok(())
    }

    /// `*` and `**` in a display.
    fn spread(&mut self, to: Value, from: Value) -> PyResult<()> {
        match self.heap.layout(to) {
            Layout::List if !self.is_iterable(from) => raise!(
                TYPE_ERROR,
                "Value after * must be an iterable, not {}",
                self.heap.type_name(from)
            ),
            Layout::List => self.extend(to, from, true),
            Layout::Set => self.insert_all(to, from),
            _ if self.heap.layout(from) == Layout::Dict => self.update(to, from),
            _ => raise!(TYPE_ERROR, "'{}' object is not a mapping", self.heap.type_name(from)),
        }
    }

    fn add_keywords(&mut self, to: Value, from: Value, callee: Value) -> PyResult<()> {
        if self.heap.layout(from) != Layout::Dict {
            let name = self.callee_name(callee);
            let found = self.heap.type_name(from);
            raise!(TYPE_ERROR, "{name}() argument after ** must be a mapping, not {found}");
        }
        for (key, value) in self.entries(from)? {
            if self.lookup(to, key)?.is_some() {
                let name = self.callee_name(callee);
                let key = self.repr(key)?;
                raise!(TYPE_ERROR, "{name}() got multiple values for keyword argument {key}");
            }
            self.insert(to, key, value)?;
        }
        Ok(())
    }

    fn call_starred(&mut self, callee: Value, list: Value, dict: Value) -> PyResult {
        let mut named = Vec::new();
        let entries = if dict == Value::None { Vec::new() } else { self.entries(dict)? };
        for (key, value) in entries {
            let Value::Str(name) = key else { raise!(TYPE_ERROR, "keywords must be strings") };
            named.push((name, value));
        }
        self.spend(self.heap.len_of(list))?;
        let mut values = SmallVec::<[Value; 8]>::new();
        for &word in self.heap.list(list.reference()) {
            values.push(self.heap.value(word));
        }
        self.call_with(callee, Arguments::new(&values, &named))
    }
}
