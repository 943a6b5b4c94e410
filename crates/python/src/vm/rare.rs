//! The instructions that are too rare or too slow to gain from a place in the main loop.

use super::run::{Frame, symbol};
use super::{Arguments, Vm};
use crate::code::Rare;
use crate::error::{raise, unsupported};
use crate::library;
use crate::{ClassId, Kind, Outcome, Symbol, Value};
use smallvec::SmallVec;
use std::cell::Cell;

impl<'a> Vm<'a> {
    #[inline(never)]
    pub(super) fn rare(&mut self, op: &Rare, frame: &Frame<'a>) -> Outcome<()> {
        let get = |register| frame.get(register);
        let (to, value) = match *op {
            Rare::Pass => return Ok(()),

            Rare::SetGlobal(name, from) => return self.set_global(symbol(name), get(from)),
            Rare::DeleteGlobal(name) => {
                let built_in = self.heap.shared.built_ins.get(&symbol(name)).copied();
                return self.set_global(symbol(name), built_in.unwrap_or(Value::Unset));
            }
            Rare::ClassName(to, dict, name) => {
                let global = self.heap.shared.globals[usize::from(name)];
                match self.lookup(get(dict), Value::Str(symbol(name)))?.unwrap_or(global) {
                    Value::Unset => return Err(self.undefined(symbol(name), frame)),
                    value => (to, value),
                }
            }
            Rare::MakeCell(to) => (to, self.record(ClassId::CELL, &[get(to)])?),
            Rare::Captured(to, index) => (
                to,
                self.heap.word(frame.closure, 1 + frame.function.defaults + usize::from(index)),
            ),
            Rare::ReadCell(to, cell, name, free) => match self.heap.parts(get(cell))[0] {
                Value::Unset => return Err(self.unbound(symbol(name), free)),
                value => (to, value),
            },
            Rare::WriteCell(cell, from) => {
                let cell = get(cell).record_of(ClassId::CELL).expect("the compiler made a cell");
                return self.set_word(cell, 0, get(from));
            }
            Rare::CheckExtreme(best, _) if get(best).is_set() => return Ok(()),
            Rare::CheckExtreme(_, better) => return Err(library::no_extreme(better)),
            Rare::DeleteItem(container, key) => {
                return self.set_item(get(container), get(key), Value::Unset);
            }
            Rare::DeleteAttribute(object, name) => {
                return self.store_attribute(get(object), symbol(name), Value::Unset);
            }
            Rare::Slice(to, first) => {
                (to, self.record_from(ClassId::SLICE, None, frame.span(first, 3))?)
            }
            Rare::Dict(to, first, ref keys) => {
                (to, self.dict_of(keys, frame.span(first, keys.len()))?)
            }
            Rare::Extend(to, from) => return self.spread(get(to), get(from)),
            Rare::Keywords(to, from, callee) => {
                return self.add_keywords(get(to), get(from), get(callee));
            }
            Rare::ListToTuple(to) => {
                let items = self.items(get(to))?;
                (to, self.tuple(&items)?)
            }
            Rare::UnpackStarred(first, from, before, after) => {
                let targets = frame.span(first, usize::from(before) + 1 + usize::from(after));
                return self.unpack(get(from), targets, Some(before.into()));
            }

            Rare::CallNamed(to, callee, count, ref names) => {
                let given = frame.span(callee + 1, usize::from(count) + 1);
                let (values, named) = given.split_at(given.len() - names.len());
                let without_self = usize::from(!values[0].get().is_set());
                let values: SmallVec<[Value; 8]> =
                    values[without_self..].iter().map(Cell::get).collect();
                let named: SmallVec<[_; 8]> =
                    names.iter().zip(named).map(|(name, it)| (symbol(*name), it.get())).collect();
                (to, self.call_with(get(callee), Arguments::new(&values, &named))?)
            }
            Rare::CallStarred(to, callee) => {
                (to, self.call_starred(get(callee), get(callee + 1), get(callee + 2))?)
            }
            Rare::Function(to, index, first, count) => {
                let parts = frame.span(first, count.into());
                (to, self.record_from(ClassId::FUNCTION, Some(Value::Int(index.into())), parts)?)
            }
            Rare::Class(to, index, bases, dict) => {
                (to, self.class_statement(index.into(), get(bases), get(dict))?)
            }
            Rare::Super(to, index, receiver) => {
                let class = self.heap.shared.defined[usize::from(index)];
                let class =
                    class.ok_or_else(|| unsupported("`super()` before its class is complete"))?;
                (to, self.record(ClassId::SUPER, &[class.into(), get(receiver)])?)
            }
            Rare::Module(index) => {
                return self.add_library(&self.code.libraries[usize::from(index)]);
            }
            Rare::Import(to, name) => match self.heap.shared.modules.get(&symbol(name)) {
                Some(&module) => (to, module),
                None => {
                    let package = self.heap.text(symbol(name)).split('.').next().unwrap_or("");
                    raise!(MODULE_NOT_FOUND_ERROR, "No module named '{package}'");
                }
            },
            Rare::ImportAll(module) => {
                let names = self.heap.class(get(module).class()).own.clone();
                return names
                    .into_iter()
                    .try_for_each(|(name, value)| self.set_global(name, value));
            }
            Rare::Format(to, value, conversion, format) => {
                let format = format.map(|it| self.text_of(get(it), "format")).transpose()?;
                let text = self.convert_and_format(
                    get(value),
                    conversion,
                    format.as_deref().unwrap_or(""),
                )?;
                (to, self.string(&text)?)
            }
            Rare::Join(to) => (to, self.join("", get(to))?),
            Rare::Raise(exception) => return Err(self.raise(get(exception))?),
            Rare::Reraise(exception) => return Err(self.raise_again(get(exception))),
            Rare::AssertionFailed(message) => {
                return Err(self.exception(ClassId::ASSERTION_ERROR, message.map(get).as_slice()));
            }
            Rare::Catches(to, exception, class) => {
                (to, self.catches(get(class), get(exception))?.into())
            }

            Rare::MatchMapping(to, subject) => {
                (to, (self.heap.kind(get(subject)) == Kind::Dict).into())
            }
            Rare::MatchKey(to, subject, key, value) => {
                let found = self.lookup(get(subject), get(key))?;
                frame.set(value, found.unwrap_or(Value::None));
                (to, found.is_some().into())
            }
            Rare::MatchClass(to, subject, class, positional, ref names) => {
                let parts = frame.span(class + 1, usize::from(positional) + names.len());
                (to, self.matches_class(get(subject), get(class), names, parts)?.into())
            }
        };
        frame.set(to, value);
        Ok(())
    }

    fn set_global(&mut self, name: Symbol, value: Value) -> Outcome<()> {
        if let Some(global) = self.module("A global variable")?.globals.get_mut(name.at()) {
            *global = value;
        }
        Ok(())
    }

    /// `*` and `**` in a display.
    fn spread(&mut self, to: Value, from: Value) -> Outcome<()> {
        match self.heap.kind(to) {
            Kind::List if !self.is_iterable(from) => raise!(
                TYPE_ERROR,
                "Value after * must be an iterable, not {}",
                self.heap.type_name(from)
            ),
            Kind::List => self.extend(to, from, true),
            Kind::Set => self.insert_all(to, from),
            _ if self.heap.kind(from) == Kind::Dict => self.update(to, from),
            _ => raise!(TYPE_ERROR, "'{}' object is not a mapping", self.heap.type_name(from)),
        }
    }

    fn add_keywords(&mut self, to: Value, from: Value, callee: Value) -> Outcome<()> {
        if self.heap.kind(from) != Kind::Dict {
            let (name, found) = (self.callee_name(callee), self.heap.type_name(from));
            raise!(TYPE_ERROR, "{name}() argument after ** must be a mapping, not {found}");
        }
        for (key, value) in self.entries(from)? {
            if self.lookup(to, key)?.is_some() {
                let (name, key) = (self.callee_name(callee), self.repr(key)?);
                raise!(TYPE_ERROR, "{name}() got multiple values for keyword argument {key}");
            }
            self.insert(to, key, value)?;
        }
        Ok(())
    }

    fn call_starred(&mut self, callee: Value, list: Value, dict: Value) -> Outcome {
        let mut named = Vec::new();
        for (key, value) in self.entries(dict)? {
            let Value::Str(name) = key else { raise!(TYPE_ERROR, "keywords must be strings") };
            named.push((name, value));
        }
        let values = self.items(list)?;
        self.call_with(callee, Arguments::new(&values, &named))
    }
}
