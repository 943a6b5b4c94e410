//! The instructions that are too rare or too slow to gain from a place in the main loop.

use super::run::{Frame, symbol};
use super::{Arguments, Vm};
use crate::code::SlowOp;
use crate::error::{raise, unsupported};
use crate::library;
use crate::{ClassId, Layout, PyResult, Symbol, Value};
use smallvec::SmallVec;
use std::cell::Cell;

impl<'a> Vm<'a> {
    #[inline(never)]
    pub(super) fn run_slow(&mut self, op: &SlowOp, frame: &Frame<'a>) -> PyResult<()> {
        let get = |register| frame.get(register);
        let (to, value) = match *op {
            SlowOp::Pass => return Ok(()),

            SlowOp::SetGlobal { name, from } => return self.set_global(symbol(name), get(from)),
            SlowOp::DeleteGlobal(name) => {
                let built_in = self.heap.shared.built_ins.get(&symbol(name)).copied();
                return self.set_global(symbol(name), built_in.unwrap_or(Value::Unset));
            }
            SlowOp::ClassName { to, dict, name } => {
                let global = self.heap.shared.globals[usize::from(name)];
                match self.lookup(get(dict), Value::Str(symbol(name)))?.unwrap_or(global) {
                    Value::Unset => return Err(self.undefined(symbol(name), frame)),
                    value => (to, value),
                }
            }
            SlowOp::MakeCell(to) => (to, self.record(ClassId::CELL, &[get(to)])?),
            SlowOp::Captured { to, index } => (
                to,
                self.heap.word(frame.closure, 1 + frame.function.defaults + usize::from(index)),
            ),
            SlowOp::ReadCell { to, cell, name, free } => match self.heap.parts(get(cell))[0] {
                Value::Unset => return Err(self.unbound(symbol(name), free)),
                value => (to, value),
            },
            SlowOp::WriteCell { cell, from } => {
                let cell = get(cell).record_of(ClassId::CELL).expect("the compiler made a cell");
                return self.set_word(cell, 0, get(from));
            }
            SlowOp::CheckExtreme { best, .. } if get(best).is_set() => return Ok(()),
            SlowOp::CheckExtreme { better, .. } => return Err(library::no_extreme(better)),
            SlowOp::DeleteItem { container, key } => {
                return self.set_item(get(container), get(key), Value::Unset);
            }
            SlowOp::DeleteAttribute { object, name } => {
                return self.store_attribute(get(object), symbol(name), Value::Unset);
            }
            SlowOp::Slice { to, first } => {
                (to, self.record_from(ClassId::SLICE, None, frame.span(first, 3))?)
            }
            SlowOp::Dict { to, first, ref keys } => {
                (to, self.dict_of(keys, frame.span(first, keys.len()))?)
            }
            SlowOp::Extend { to, from } => return self.spread(get(to), get(from)),
            SlowOp::Keywords { to, from, callee } => {
                return self.add_keywords(get(to), get(from), get(callee));
            }
            SlowOp::ListToTuple(to) => {
                let items = self.items(get(to))?;
                (to, self.tuple(&items)?)
            }
            SlowOp::UnpackStarred { first, from, before, after } => {
                let targets = frame.span(first, usize::from(before) + 1 + usize::from(after));
                return self.unpack(get(from), targets, Some(before.into()));
            }

            SlowOp::CallNamed { to, callee, count, ref names } => {
                let given = frame.span(callee + 1, usize::from(count) + 1);
                let (values, named) = given.split_at(given.len() - names.len());
                let without_self = usize::from(!values[0].get().is_set());
                let values: SmallVec<[Value; 8]> =
                    values[without_self..].iter().map(Cell::get).collect();
                let named: SmallVec<[_; 8]> =
                    names.iter().zip(named).map(|(name, it)| (symbol(*name), it.get())).collect();
                (to, self.call_with(get(callee), Arguments::new(&values, &named))?)
            }
            SlowOp::CallStarred { to, callee } => {
                (to, self.call_starred(get(callee), get(callee + 1), get(callee + 2))?)
            }
            SlowOp::Function { to, index, first, count } => {
                let parts = frame.span(first, count.into());
                (to, self.record_from(ClassId::FUNCTION, Some(Value::Int(index.into())), parts)?)
            }
            SlowOp::Class { to, index, bases, dict } => {
                (to, self.class_statement(index.into(), get(bases), get(dict))?)
            }
            SlowOp::Super { to, index, receiver } => {
                let class = self.heap.shared.defined[usize::from(index)];
                let class =
                    class.ok_or_else(|| unsupported("`super()` before its class is complete"))?;
                (to, self.record(ClassId::SUPER, &[class.into(), get(receiver)])?)
            }
            SlowOp::Module(index) => {
                return self.add_library(&self.code.libraries[usize::from(index)]);
            }
            SlowOp::Import { to, name } => match self.heap.shared.modules.get(&symbol(name)) {
                Some(&module) => (to, module),
                None => {
                    let package = self.heap.text(symbol(name)).split('.').next().unwrap_or("");
                    raise!(MODULE_NOT_FOUND_ERROR, "No module named '{package}'");
                }
            },
            SlowOp::ImportAll(module) => {
                let names = self.heap.class(get(module).class()).own.clone();
                return names
                    .into_iter()
                    .try_for_each(|(name, value)| self.set_global(name, value));
            }
            SlowOp::Format { to, value, conversion, format } => {
                let format = format.map(|it| self.text_of(get(it), "format")).transpose()?;
                let text = self.convert_and_format(
                    get(value),
                    conversion,
                    format.as_deref().unwrap_or(""),
                )?;
                (to, self.string(&text)?)
            }
            SlowOp::Join(to) => (to, self.join("", get(to))?),
            SlowOp::Raise(exception) => return Err(self.raise(get(exception))?),
            SlowOp::Reraise(exception) => return Err(self.raise_again(get(exception))),
            SlowOp::AssertionFailed(message) => {
                return Err(self.exception(ClassId::ASSERTION_ERROR, message.map(get).as_slice()));
            }
            SlowOp::Catches { to, exception, class } => {
                (to, self.catches(get(class), get(exception))?.into())
            }

            SlowOp::MatchMapping { to, subject } => {
                (to, (self.heap.layout(get(subject)) == Layout::Dict).into())
            }
            SlowOp::MatchKey { to, subject, key, value } => {
                let found = self.lookup(get(subject), get(key))?;
                frame.set(value, found.unwrap_or(Value::None));
                (to, found.is_some().into())
            }
            SlowOp::MatchClass { to, subject, class, positional, ref names } => {
                let parts = frame.span(class + 1, usize::from(positional) + names.len());
                (to, self.matches_class(get(subject), get(class), names, parts)?.into())
            }
        };
        frame.set(to, value);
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
        for (key, value) in self.entries(dict)? {
            let Value::Str(name) = key else { raise!(TYPE_ERROR, "keywords must be strings") };
            named.push((name, value));
        }
        let values = self.items(list)?;
        self.call_with(callee, Arguments::new(&values, &named))
    }
}
