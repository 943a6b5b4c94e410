//! How the evaluator is embedded: one module with one base class, whose methods the host runs.

use super::{Parcel, PyResult, Value, Vm, Word};

/// What the embedding adds to the language. Its names also work without an import.
pub struct Extension {
    /// The name of the module.
    pub module: &'static str,
    /// Python source that defines what the module exports, in place of its integers and its class.
    pub source: Option<&'static str>,
    /// Its integers, by name.
    pub constants: &'static [(&'static str, i64)],
    /// The name of the base class.
    pub class: &'static str,
    /// Fields that every instance of the class has room for, in this order.
    pub fields: &'static [&'static str],
    /// Class attributes that are strings.
    pub defaults: &'static [(&'static str, &'static str)],
    /// The class's methods, which [`Host::call`] knows by their places here.
    pub methods: &'static [HostMethod],
}

/// A method of the base class that the host runs.
pub struct HostMethod {
    /// As a program writes it.
    pub name: &'static str,
    /// After `self`.
    pub parameters: &'static [&'static str],
    /// How many of the first parameters have no default.
    pub required: usize,
    /// Whether it is called or read.
    pub usage: Usage,
}

/// How a program uses one of the host's methods.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// It calls it.
    Call,
    /// The same, with an address and a value that is copied. See [`Host::send`].
    Send,
    /// It reads it like a field.
    Attribute,
    /// The same, and the value is a `range` from 0 to [`Host::attribute_len`].
    Range,
}

impl HostMethod {
    /// Whether a program reads it like a field.
    pub fn is_attribute(&self) -> bool {
        matches!(self.usage, Usage::Attribute | Usage::Range)
    }

    /// Whether this many positional arguments fit, with `self`.
    pub(super) fn accepts(&self, count: usize) -> bool {
        count > self.required && count <= self.parameters.len() + 1
    }
}

/// All that a running program can reach.
pub trait Host {
    /// Text from `print`, with its line ends.
    fn print(&mut self, text: &str);

    /// A fair choice from `0..options`.
    fn choose(&mut self, options: u32) -> PyResult<u32>;

    /// Runs [`Extension::methods`]`[method]`. The arguments start with `self`, and include every
    /// required one. An optional one is absent or [`Value::Unset`].
    fn call(&mut self, vm: &mut Vm, method: usize, arguments: &[Value]) -> PyResult;

    /// [`Self::call`] on the root, where no more than two arguments follow `self`. One that is
    /// left out is [`Word::UNSET`].
    fn call_on_root(
        &mut self,
        vm: &mut Vm,
        method: usize,
        first: Word,
        second: Word,
    ) -> PyResult<Word> {
        let given = 1 + usize::from(first.is_set()) + usize::from(second.is_set());
        let arguments = [vm.root.word, first, second].map(|word| vm.heap.value(word));
        let result = self.call(vm, method, &arguments[..given])?;
        Ok(vm.heap.store(result))
    }

    /// [`Self::call_on_root`] for the method whose usage is [`Usage::Send`], once the value has been
    /// packed. The host takes the parcel.
    fn send(&mut self, _vm: &mut Vm, _address: Word, _parcel: &mut Parcel) -> PyResult<()> {
        unreachable!("this host has no method that sends")
    }

    /// The length of the root's attribute that this method gives, if the host can tell it without
    /// making the whole value.
    fn attribute_len(&self, _method: usize) -> Option<u32> {
        None
    }

    /// Likewise, the integer at an index of that attribute.
    fn attribute_item(&self, _method: usize, _index: u32) -> Option<i64> {
        None
    }
}
