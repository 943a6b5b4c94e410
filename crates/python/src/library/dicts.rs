//! The methods of dicts.

use super::{ANY_KEYWORD, Native, native, nothing};
use crate::vm::Arguments;
use crate::{ClassId, Outcome, Value, Vm};

pub(super) const METHODS: &[Native] = &[
    native("get", 1, 2, |vm, a| Ok(vm.lookup(a[0], a[1])?.unwrap_or(a.get(2).or(Value::None)))),
    native("keys", 0, 0, |vm, a| vm.record(ClassId::KEYS, a.values)),
    native("values", 0, 0, |vm, a| vm.record(ClassId::VALUES, a.values)),
    native("items", 0, 0, |vm, a| vm.record(ClassId::ITEMS, a.values)),
    native("copy", 0, 0, |vm, a| vm.shallow_copy(a[0])),
    native("clear", 0, 0, clear),
    native("update", 0, 1, |vm, a| nothing(update(vm, a[0], a.rest()))).with(ANY_KEYWORD),
    native("setdefault", 1, 2, |vm, a| match (vm.lookup(a[0], a[1])?, a.get(2).or(Value::None)) {
        (Some(value), _) => Ok(value),
        (None, default) => vm.insert(a[0], a[1], default).map(|()| default),
    }),
    native("pop", 1, 2, |vm, a| match vm.remove(a[0], a[1])?.unwrap_or(a.get(2)) {
        Value::Unset => Err(vm.exception(ClassId::KEY_ERROR, &[a[1]])),
        value => Ok(value),
    }),
    native("popitem", 0, 0, |vm, a| {
        let last = vm.heap.table(a[0]).len().wrapping_sub(1);
        let (key, value) = pop_at(vm, a[0], last, "popitem(): dictionary is empty")?;
        vm.tuple(&[key, value])
    }),
];

pub(super) const CLASS_METHODS: &[Native] = &[native("fromkeys", 2, 3, |vm, a| {
    let dict = vm.call(a[0], &[])?;
    vm.items(a[1])?
        .into_iter()
        .try_for_each(|key| vm.set_item(dict, key, a.get(2).or(Value::None)))
        .map(|()| dict)
})];

pub(super) fn clear(vm: &mut Vm, a: Arguments) -> Outcome {
    nothing(vm.table_mut(a[0]).map(|table| table.clear()))
}

/// Takes out the entry at a place in the order, or else raises `KeyError`.
pub(super) fn pop_at(
    vm: &mut Vm,
    table: Value,
    position: usize,
    if_empty: &str,
) -> Outcome<(Value, Value)> {
    vm.tidy(table)?;
    let Some(entry) = vm.heap.table(table).at(position) else {
        let message = vm.string(if_empty)?;
        return Err(vm.exception(ClassId::KEY_ERROR, &[message]));
    };
    vm.remove_entry(table, position)?;
    Ok(entry)
}

/// Adds what `dict(...)` takes, and gives the dict back.
pub(super) fn update(vm: &mut Vm, dict: Value, a: Arguments) -> Outcome {
    a.values.iter().try_for_each(|from| vm.update(dict, *from))?;
    a.named.iter().try_for_each(|(name, value)| vm.insert(dict, Value::Str(*name), *value))?;
    Ok(dict)
}
