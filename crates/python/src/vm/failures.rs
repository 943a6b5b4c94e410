//! Raising and catching exceptions, and putting them into words.

use super::Vm;
use super::frame::Frame;
use crate::error::{Raised, What, closest, error, raise};
use crate::library::PYTHON_MODULES;
use crate::{ClassId, Failure, Layout, PyResult, Symbol, Value};

/// The words of an exception.
const ARGUMENTS: usize = 1;
const LINE: usize = 2;
const CURE: usize = 3;

const LONGEST_MESSAGE: usize = 500;

/// What people who know other languages write.
const FOREIGN: [(&str, &str); 6] = [
    ("true", "True"),
    ("false", "False"),
    ("null", "None"),
    ("nil", "None"),
    ("this", "self"),
    ("xrange", "range"),
];

impl Vm<'_> {
    pub(crate) fn new_exception(&mut self, class: ClassId, arguments: &[Value]) -> PyResult {
        let exception = self.blank(class)?;
        let arguments = self.tuple(arguments)?;
        self.set_part(exception, ARGUMENTS, arguments)?;
        Ok(Value::Record(exception))
    }

    pub(crate) fn exception(&mut self, class: ClassId, arguments: &[Value]) -> Box<Raised> {
        self.new_exception(class, arguments)
            .map_or_else(|raised| raised, |it| Raised::new(What::Exception(it)))
    }

    pub(super) fn raise(&mut self, mut value: Value) -> PyResult<Box<Raised>> {
        if value.as_class().is_some_and(|class| self.heap.class(class).layout == Layout::Exception)
        {
            value = self.call(value, &[])?;
        }
        if self.heap.layout(value) != Layout::Exception {
            raise!(TYPE_ERROR, "exceptions must derive from BaseException");
        }
        Ok(Raised::new(What::Exception(value)))
    }

    pub(super) fn raise_again(&self, exception: Value) -> Box<Raised> {
        let cure = self.heap.as_str(self.heap.at(exception, CURE)).map(Into::into);
        Box::new(Raised {
            what: What::Exception(exception),
            line: self.heap.at(exception, LINE).index() as u32,
            cure,
        })
    }

    /// The exception's object. It remembers where it came from, in case it is raised again.
    pub(super) fn caught(&mut self, raised: Raised) -> PyResult {
        const COST: usize = 50;
        self.spend(COST)?;
        let exception = match raised.what {
            What::Exception(exception) => exception,
            What::Pending(class, message) => {
                let message = self.string(&message)?;
                self.new_exception(class, &[message])?
            }
            What::Fatal(_) => return Err(Box::new(raised)),
        };
        if let (Value::Record(record), true) = (exception, self.heap.owns(exception)) {
            let cure = raised.cure.map_or(Ok(Value::Unset), |cure| self.string(&cure))?;
            self.set_part(record, LINE, Value::Int(raised.line.into()))?;
            self.set_part(record, CURE, cure)?;
        }
        Ok(exception)
    }

    pub(super) fn catches(&mut self, classes: Value, exception: Value) -> PyResult<bool> {
        let listed =
            if classes.class() == ClassId::TUPLE { self.items(classes)? } else { vec![classes] };
        let mut caught = false;
        for class in listed {
            match class.as_class() {
                Some(class) if self.heap.class(class).layout == Layout::Exception => {
                    caught |= self.heap.class(exception.class()).derives_from(class);
                }
                _ => raise!(
                    TYPE_ERROR,
                    "catching classes that do not inherit from BaseException is not allowed"
                ),
            }
        }
        Ok(caught)
    }

    /// `None` if the outcome is an exception of this class.
    pub(crate) fn unless<T>(&self, class: ClassId, outcome: PyResult<T>) -> PyResult<Option<T>> {
        match outcome {
            Err(raised)
                if raised.class().is_some_and(|it| self.heap.class(it).derives_from(class)) =>
            {
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    #[cold]
    pub(crate) fn failure(&mut self, raised: Raised, line: u32) -> Failure {
        let class = raised.class();
        let text = match raised.what {
            What::Fatal(text) | What::Pending(_, text) => text,
            What::Exception(exception) => self.str(exception).unwrap_or_default(),
        };
        let mut message = match class.map(|class| &self.heap.class(class).name) {
            Some(name) if text.is_empty() => name.clone(),
            Some(name) => format!("{name}: {text}"),
            None => text,
        };
        if message.len() > LONGEST_MESSAGE {
            message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
            message.push('…');
        }
        let general = match class {
            Some(ClassId::KEY_ERROR) => Some("That key is not there. Test with `in` first."),
            _ if message.contains("'NoneType'") => {
                Some("A value here is still `None`. Test with `is None` first.")
            }
            _ => None,
        };
        let cure = raised.cure.or(general.map(Into::into));
        Failure { line: if raised.line == 0 { line } else { raised.line }, message, cure }
    }

    #[cold]
    pub(super) fn undefined(&mut self, name: Symbol, frame: &Frame) -> Box<Raised> {
        // Looking for a cure reads every name.
        if let Err(raised) =
            self.spend(7 * (self.code.strings.len() + self.heap.shared.built_ins.len()))
        {
            return raised;
        }
        let heap = &*self.heap;
        let text = &**self.heap.text(name);
        let error = error!(NAME_ERROR, "name '{text}' is not defined");
        let locals = frame.function.variables.iter().map(|it| &**heap.text(Symbol::from(*it)));
        let in_method = locals.clone().next() == Some("self");
        let is_member = heap.shared.classes[ClassId::HOST.index()..].iter().any(|class| {
            class.layout == Layout::Instance
                && (class.word(name).is_some() || class.attribute(name).is_set())
        });
        let in_python = PYTHON_MODULES.iter().any(|module| module.name == text);
        if in_python || heap.shared.modules.contains_key(&name) {
            return error.cure(format!("Add `import {text}` at the top."));
        } else if in_method && is_member {
            return error.suggest(Some(&format!("self.{text}")));
        } else if text == "self" {
            return error.cure("Make `self` the method's first parameter.");
        }
        let mut modules = heap.shared.classes.iter().filter(|class| class.layout == Layout::Module);
        if let Some(module) = modules.find(|module| module.own(name).is_some() && text.len() > 1) {
            return error.cure(format!("Add `from {} import {text}` at the top.", module.name));
        }
        let globals = self.code.strings.iter().zip(&heap.shared.globals);
        // A name with a dot belongs to a library.
        let defined = globals.filter(|(name, value)| value.is_set() && !name.contains('.'));
        let built_ins = heap.shared.built_ins.keys().map(|name| &**heap.text(*name));
        let known = defined.map(|(name, _)| name.as_str()).chain(built_ins);
        let foreign = FOREIGN.iter().find(|(word, _)| *word == text).map(|(_, python)| *python);
        error.suggest(foreign.or_else(|| closest(text, locals.chain(known).chain(["None"]))))
    }

    #[cold]
    pub(super) fn unbound(&self, name: Symbol, free: bool) -> Box<Raised> {
        let name = self.heap.text(name);
        if free {
            return error!(
                NAME_ERROR,
                "cannot access free variable '{name}' where it is not associated with a value in enclosing scope"
            );
        }
        error!(
            UNBOUND_LOCAL_ERROR,
            "cannot access local variable '{name}' where it is not associated with a value"
        )
        .cure(format!("To keep a value from one call to the next, use `self.{name}`."))
    }
}
