//! `repr` and `str`.

use crate::class::Special;
use crate::error::{raise, unsupported};
use crate::module::NoHost;
use crate::vm::Range;
use crate::{ClassId, Heap, Layout, PyResult, Scratch, Symbol, Value, Vm};
use std::sync::Arc;

/// Python's `repr` of a float.
pub fn float_repr(float: f64) -> String {
    let scientific = format!("{float:e}");
    match scientific
        .split_once('e')
        .map(|(digits, exponent)| (digits, exponent.parse().unwrap_or(0)))
    {
        None => scientific.to_lowercase(),
        Some((_, -4..16)) if float.fract() == 0.0 => format!("{float}.0"),
        Some((_, -4..16)) => float.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for letter in text.chars() {
        let invisible = matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}');
        match letter {
            '\n' | '\r' | '\t' | '\\' => out.extend(letter.escape_default()),
            _ if letter == quote => out.extend(['\\', quote]),
            _ if letter.is_control() || letter.is_whitespace() && letter != ' ' || invisible => {
                out += &escaped(letter)
            }
            _ => out.push(letter),
        }
    }
    out.push(quote);
    out
}

pub(super) fn escaped(letter: char) -> String {
    match u32::from(letter) {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ 0x100..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

struct Printer<'v, 'a> {
    vm: &'v mut Vm<'a>,
    out: String,
    /// The containers being written, so that one inside itself is seen.
    open: Vec<Value>,
    /// Writing stops once there are more bytes than this.
    longest: usize,
}

impl Printer<'_, '_> {
    fn text(&mut self, text: &str) -> PyResult<()> {
        self.out.push_str(text);
        if self.out.len() > self.longest {
            return Err(unsupported("More text"));
        }
        self.vm.spend_on_text(text.len())
    }

    fn each<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: Vec<T>,
        write: impl Fn(&mut Self, T) -> PyResult<()>,
    ) -> PyResult<()> {
        self.text(open)?;
        for (index, item) in items.into_iter().enumerate() {
            self.text(if index > 0 { ", " } else { "" })?;
            write(self, item)?;
        }
        self.text(close)
    }

    fn items(&mut self, brackets: [&str; 2], of: Value) -> PyResult<()> {
        let items = self.vm.items(of)?;
        self.each(brackets, items, Self::value)
    }

    fn entries(&mut self, brackets: [&str; 2], entries: Vec<(Value, Value)>) -> PyResult<()> {
        self.each(brackets, entries, |printer, (key, value)| {
            printer.value(key)?;
            printer.text(": ")?;
            printer.value(value)
        })
    }

    fn value(&mut self, value: Value) -> PyResult<()> {
        let text = match value {
            Value::Unset | Value::None => "None".into(),
            Value::False => "False".into(),
            Value::True => "True".into(),
            Value::Ellipsis => "Ellipsis".into(),
            Value::NotImplemented => "NotImplemented".into(),
            Value::Int(int) => int.to_string(),
            Value::Float(float) => {
                self.vm.spend(16)?;
                float_repr(float.get())
            }
            Value::Str(text) => quoted(self.vm.heap.text(text)),
            Value::Native(_) | Value::Host(_) => {
                format!("<built-in function {}>", self.vm.callee_name(value))
            }
            _ if let Some(id) = value.as_class() => match self.vm.heap.class(id) {
                class if class.layout == Layout::Enum => format!("<enum '{}'>", class.name),
                class
                    if matches!(
                        id,
                        ClassId::DEQUE
                            | ClassId::DEFAULT_DICT
                            | ClassId::COUNTER
                            | ClassId::ORDERED_DICT
                    ) =>
                {
                    format!("<class 'collections.{}'>", class.name)
                }
                class if id.is_built_in() => format!("<class '{}'>", class.name),
                class => format!("<class '__main__.{}'>", class.qualified),
            },
            // CPython does not notice a named tuple inside itself.
            _ if self.open.contains(&value)
                && !self.vm.heap.class(value.class()).derives_from(ClassId::NAMED_TUPLE) =>
            {
                match self.vm.heap.layout(value) {
                    Layout::Tuple => "(...)".into(),
                    Layout::List => "[...]".into(),
                    Layout::Dict if value.class() != ClassId::ORDERED_DICT => "{...}".into(),
                    _ => "...".into(),
                }
            }
            _ => {
                self.vm.spend(4 + self.open.len() / 8)?;
                self.vm.descend()?;
                self.open.push(value);
                let outcome = self.compound(value);
                self.open.pop();
                self.vm.ascend();
                return outcome;
            }
        };
        self.text(&text)
    }

    fn compound(&mut self, value: Value) -> PyResult<()> {
        let heap = &*self.vm.heap;
        let id = value.class();
        let layout = heap.layout(value);
        let name = heap.class(id).name.clone();
        let parts = heap.len_of(value);
        let special = self.vm.special(value, Special::Repr);
        // A generated `__repr__` belongs to the dataclass whose fields it shows.
        let shown = match special {
            Some(Value::Native(index)) => heap.shared.natives[index as usize].owner,
            _ => {
                (layout == Layout::Tuple && id != ClassId::TUPLE && special.is_none()).then_some(id)
            }
        };
        match (layout, id) {
            _ if let Some(class) = shown => {
                let fields = heap
                    .class(class)
                    .fields
                    .iter()
                    .filter(|it| it.repr)
                    .map(|it| it.name)
                    .collect();
                let name =
                    if layout == Layout::Tuple { name } else { heap.class(id).qualified.clone() };
                self.each([&format!("{name}("), ")"], fields, |printer, name| {
                    printer.text(&format!("{}=", printer.vm.heap.text(name)))?;
                    let field = printer.vm.attribute(value, name)?;
                    printer.value(field)
                })
            }
            _ if let Some(method) = special => {
                let text = self.vm.call_for_text(method, value, "__repr__")?;
                self.text(&text)
            }
            (Layout::Tuple, _) => self.items(["(", if parts == 1 { ",)" } else { ")" }], value),
            (_, ClassId::LIST) => self.items(["[", "]"], value),
            (Layout::List, _) => match heap.longest(value.reference()) {
                Some(longest) => self.items(["deque([", &format!("], maxlen={longest})")], value),
                None => self.items(["deque([", "])"], value),
            },
            (Layout::Set, _) | (_, ClassId::COUNTER | ClassId::ORDERED_DICT)
                if heap.len_of(value) == 0 =>
            {
                self.text(&format!("{name}()"))
            }
            (_, ClassId::SET) => self.items(["{", "}"], value),
            (Layout::Set, _) => self.items(["frozenset({", "})"], value),
            (Layout::View, _) => {
                let is_ordered = heap.at(value, 0).class() == ClassId::ORDERED_DICT;
                let prefix = if is_ordered { "o" } else { "" };
                self.items([&format!("{prefix}{name}(["), "])"], value)
            }
            (_, ClassId::ORDERED_DICT) => {
                let pairs = self.vm.record(ClassId::ITEMS, &[value])?;
                self.items(["OrderedDict([", "])"], pairs)
            }
            (Layout::Dict, _) => self.dict(value),
            (_, ClassId::SLICE) => {
                self.each(["slice(", ")"], heap.parts(value).to_vec(), Self::value)
            }
            _ if let Some(Range { start, stop, step }) = Range::of(heap, value) => {
                self.text(&if step == 1 {
                    format!("range({start}, {stop})")
                } else {
                    format!("range({start}, {stop}, {step})")
                })
            }
            (Layout::Enum, _) => {
                let opening = format!("<{name}.{}: ", heap.as_str(heap.at(value, 1)).unwrap_or(""));
                self.each([&opening, ">"], vec![heap.at(value, 2)], Self::value)
            }
            (Layout::Exception, _) => self.items([&format!("{name}("), ")"], heap.at(value, 1)),
            (Layout::Module, _) => self.text(&format!("<module '{name}'>")),
            (_, ClassId::FUNCTION) => self.text(&format!(
                "<function {}>",
                self.vm.callee_name(value).trim_start_matches("__main__.")
            )),
            // Where CPython would show an address, a person is better served by the fields.
            (Layout::Instance, _) if self.longest < usize::MAX => self.each(
                [&format!("{name}("), ")"],
                heap.fields(value),
                |printer, (name, field)| {
                    printer.text(&format!("{}=", printer.vm.heap.text(name)))?;
                    printer.value(field)
                },
            ),
            _ if id.is_built_in() => self.text(&format!("<{name} object>")),
            _ => self.text(&format!("<__main__.{} object>", heap.class(id).qualified)),
        }
    }

    fn dict(&mut self, dict: Value) -> PyResult<()> {
        let entries = self.vm.entries(dict)?;
        match dict.class() {
            ClassId::COUNTER => {
                let sorted = self.vm.most_common(dict);
                let entries = self.vm.unless(ClassId::TYPE_ERROR, sorted)?.unwrap_or(entries);
                self.entries(["Counter({", "})"], entries)
            }
            ClassId::DEFAULT_DICT => {
                self.each(["defaultdict(", ", "], vec![self.vm.factory(dict)], Self::value)?;
                self.entries(["{", "})"], entries)
            }
            _ => self.entries(["{", "}"], entries),
        }
    }
}

impl Vm<'_> {
    /// Python's `repr`, which may run the program's own `__repr__`.
    pub fn repr(&mut self, value: Value) -> PyResult<String> {
        let mut printer =
            Printer { vm: self, out: String::new(), open: Vec::new(), longest: usize::MAX };
        printer.value(value)?;
        Ok(printer.out)
    }

    pub(crate) fn str(&mut self, value: Value) -> PyResult<String> {
        let class = self.heap.class(value.class());
        match (class.layout, value) {
            (_, Value::Str(text)) => {
                self.spend_on_text(self.heap.text(text).len())?;
                Ok(self.heap.text(text).to_string())
            }
            _ if let Some(method) = self.special(value, Special::Str) => {
                self.call_for_text(method, value, "__str__")
            }
            (Layout::Enum, _)
                if class.derives_from(ClassId::INT_ENUM)
                    || class.derives_from(ClassId::STR_ENUM) =>
            {
                self.str(self.heap.plain(value))
            }
            (Layout::Enum, _) => Ok(format!(
                "{}.{}",
                class.name,
                self.heap.as_str(self.heap.at(value, 1)).unwrap_or("")
            )),
            (Layout::Exception, _) => match self.heap.parts(self.heap.at(value, 1))[..] {
                [] => Ok(String::new()),
                [key] if class.derives_from(ClassId::KEY_ERROR) => self.repr(key),
                [only] => self.deeper(|vm| vm.str(only)),
                _ => self.repr(self.heap.at(value, 1)),
            },
            _ => self.repr(value),
        }
    }

    fn call_for_text(&mut self, method: Value, value: Value, name: &str) -> PyResult<String> {
        let result = self.call(method, &[value])?;
        match self.heap.plain(result) {
            text @ Value::Str(_) => self.str(text),
            other => raise!(
                TYPE_ERROR,
                "{name} returned non-string (type {})",
                self.heap.type_name(other)
            ),
        }
    }

    /// An argument that must be a string. Reading it is paid for.
    #[inline(always)]
    pub(crate) fn text_of(&mut self, value: Value, what: &str) -> PyResult<Arc<str>> {
        let symbol = if let Value::Str(it) = value { it } else { self.unusual_text(value, what)? };
        let text = self.heap.text(symbol).clone();
        self.spend_on_text(text.len())?;
        Ok(text)
    }

    #[cold]
    fn unusual_text(&self, value: Value, what: &str) -> PyResult<Symbol> {
        match self.heap.plain(value) {
            Value::Str(symbol) => Ok(symbol),
            _ => raise!(TYPE_ERROR, "{what}must be str, not {}", self.heap.type_name(value)),
        }
    }
}

impl Heap {
    /// The values' `repr`s for a person to read, each cut off after about `longest` bytes. A
    /// program's own `__repr__` runs on a copy, so it changes nothing.
    pub fn show(&self, values: &[Value], longest: usize) -> Vec<String> {
        const STEPS: i64 = 200_000;
        let code = self.shared.code.clone();
        let mut copy = self.clone();
        let scratch = Scratch::shared();
        let mut host = NoHost::default();
        let mut vm = Vm::new(&code, &scratch, &mut copy, &mut host, None);
        let mut show = |value: Value| {
            vm.steps = STEPS;
            let mut printer =
                Printer { vm: &mut vm, out: String::new(), open: Vec::new(), longest };
            if printer.value(value).is_err() {
                printer.out.truncate(printer.out.floor_char_boundary(longest));
                printer.out.push('…');
            }
            printer.out
        };
        values.iter().map(|value| show(*value)).collect()
    }
}
