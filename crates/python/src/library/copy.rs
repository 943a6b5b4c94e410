//! `copy.copy` and `copy.deepcopy`.

use crate::error::{raise, unsupported};
use crate::{ClassId, Layout, PyResult, Value, Vm};
use rustc_hash::FxHashMap;

pub(super) fn shallow(vm: &mut Vm, value: Value) -> PyResult {
    let class = vm.heap.class(value.class());
    match class.layout {
        _ if class.hosted => Err(unsupported(&format!("Copying a whole `{}`", class.name))
            .cure("Copy one of its fields instead.")),
        Layout::Instance | Layout::Exception => {
            let mut words = vm.heap.parts(value);
            words[0] = vm.shallow_copy(words[0])?;
            vm.record(value.class(), &words)
        }
        Layout::View | Layout::Module => {
            let name = if class.layout == Layout::Module { "module" } else { &class.name };
            raise!(TYPE_ERROR, "cannot pickle '{name}' object")
        }
        Layout::Iterator => {
            Err(unsupported("Copying an iterator").cure("Make a list of it first."))
        }
        _ if value.class() == ClassId::FROZEN_SET => Ok(value),
        _ => vm.shallow_copy(value),
    }
}

pub(super) fn deep(vm: &mut Vm, value: Value) -> PyResult {
    DeepCopy::default().of(vm, value)
}

#[derive(Default)]
struct DeepCopy {
    /// By original, so that aliases and cycles are kept.
    copies: FxHashMap<Value, Value>,
}

impl DeepCopy {
    fn of(&mut self, vm: &mut Vm, value: Value) -> PyResult {
        vm.spend(2)?;
        if let Some(&copy) = self.copies.get(&value) {
            return Ok(copy);
        }
        vm.deeper(|vm| match vm.heap.layout(value) {
            Layout::Tuple => self.record(vm, value),
            _ if value.class() == ClassId::METHOD => self.record(vm, value),
            Layout::List => self.list(vm, value),
            Layout::Dict | Layout::Set => self.table(vm, value),
            Layout::Instance | Layout::Exception => self.instance(vm, value),
            _ => shallow(vm, value),
        })
    }

    /// A record that cannot change is its own copy, unless one of its parts needs copying.
    fn record(&mut self, vm: &mut Vm, value: Value) -> PyResult {
        let mut parts = vm.heap.parts(value);
        for part in &mut parts {
            *part = self.of(vm, *part)?;
        }
        let is_same = parts == vm.heap.parts(value);
        let copy = if is_same { value } else { vm.record(value.class(), &parts)? };
        // A cycle through one of the parts may have copied the record already.
        Ok(*self.copies.entry(value).or_insert(copy))
    }

    fn list(&mut self, vm: &mut Vm, list: Value) -> PyResult {
        let copy = vm.shallow_copy(list)?;
        self.copies.insert(list, copy);
        for (index, item) in vm.items(list)?.into_iter().enumerate() {
            let item = self.of(vm, item)?;
            vm.set_item(copy, index.into(), item)?;
        }
        Ok(copy)
    }

    fn table(&mut self, vm: &mut Vm, table: Value) -> PyResult {
        let copy = vm.new_table(table.class())?;
        vm.set_factory(copy, vm.factory(table))?;
        self.copies.insert(table, copy);
        for (key, value) in vm.entries(table)? {
            let key = self.of(vm, key)?;
            let value = self.of(vm, value)?;
            vm.insert(copy, key, value)?;
        }
        Ok(copy)
    }

    fn instance(&mut self, vm: &mut Vm, instance: Value) -> PyResult {
        let Value::Record(copy) = shallow(vm, instance)? else { unreachable!("it is a record") };
        self.copies.insert(instance, Value::Record(copy));
        for index in 0..copy.len() {
            let field = self.of(vm, vm.heap.part(copy, index))?;
            vm.set_part(copy, index, field)?;
        }
        Ok(Value::Record(copy))
    }
}
