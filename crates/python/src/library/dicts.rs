//! The methods of dicts.

use super::{ANY_KEYWORD, Native, native, nothing};
use crate::vm::Arguments;
use crate::{ClassId, Heap, PyResult, Value, Vm};

pub(super) const METHODS: &[Native] = &[
    native("get", 1, 2, |vm, args| {
        Ok(vm.lookup(args[0], args[1])?.unwrap_or(args.get(2).or(Value::None)))
    }),
    native("keys", 0, 0, |vm, args| vm.record(ClassId::KEYS, args.values)),
    native("values", 0, 0, |vm, args| vm.record(ClassId::VALUES, args.values)),
    native("items", 0, 0, |vm, args| vm.record(ClassId::ITEMS, args.values)),
    native("copy", 0, 0, |vm, args| vm.shallow_copy(args[0])),
    native("clear", 0, 0, clear),
    native("update", 0, 1, |vm, args| nothing(update(vm, args[0], args.rest()))).with(ANY_KEYWORD),
    native("setdefault", 1, 2, |vm, args| {
        match (vm.lookup(args[0], args[1])?, args.get(2).or(Value::None)) {
            (Some(value), _) => Ok(value),
            (None, default) => {
                vm.insert(args[0], args[1], default)?;
                Ok(default)
            }
        }
    }),
    native("pop", 1, 2, |vm, args| match vm.remove(args[0], args[1])?.unwrap_or(args.get(2)) {
        Value::Unset => Err(vm.exception(ClassId::KEY_ERROR, &[args[1]])),
        value => Ok(value),
    }),
    native("popitem", 0, 0, |vm, args| {
        let last = vm.heap.len_of(args[0]).wrapping_sub(1);
        let (key, value) = pop_at(vm, args[0], last, "popitem(): dictionary is empty")?;
        vm.tuple(&[key, value])
    }),
];

pub(super) const CLASS_METHODS: &[Native] = &[native("fromkeys", 2, 3, |vm, args| {
    let dict = vm.call(args[0], &[])?;
    vm.items(args[1])?
        .into_iter()
        .try_for_each(|key| vm.set_item(dict, key, args.get(2).or(Value::None)))?;
    Ok(dict)
})];

pub(super) fn clear(vm: &mut Vm, args: Arguments) -> PyResult {
    nothing(vm.change(args[0], Heap::clear_table))
}

/// Takes out the entry at a place in the order, or else raises `KeyError`.
pub(super) fn pop_at(
    vm: &mut Vm,
    table: Value,
    position: usize,
    if_empty: &str,
) -> PyResult<(Value, Value)> {
    vm.tidy(table.reference())?;
    let Some(entry) = vm.entry_at(table, position) else {
        let message = vm.string(if_empty)?;
        return Err(vm.exception(ClassId::KEY_ERROR, &[message]));
    };
    vm.remove_entry(table, position)?;
    Ok(entry)
}

/// Adds what `dict(...)` takes, and gives the dict back.
pub(super) fn update(vm: &mut Vm, dict: Value, args: Arguments) -> PyResult {
    args.values.iter().try_for_each(|from| vm.update(dict, *from))?;
    args.named.iter().try_for_each(|(name, value)| vm.insert(dict, Value::Str(*name), *value))?;
    Ok(dict)
}
