//! The methods and operators of sets.

use super::{MANY, Native, dicts, native, nothing};
use crate::code::Binary;
use crate::vm::Arguments;
use crate::{ClassId, Layout, PyResult, Value, Vm};

pub(super) const READING: &[Native] = &[
    native("copy", 0, 0, |vm, args| vm.shallow_copy(args[0])),
    native("union", 0, MANY, |vm, args| with_each(vm, Binary::Or, args, false)),
    native("intersection", 0, MANY, |vm, args| with_each(vm, Binary::And, args, false)),
    native("difference", 0, MANY, |vm, args| with_each(vm, Binary::Subtract, args, false)),
    native("symmetric_difference", 1, 1, |vm, args| with_each(vm, Binary::Xor, args, false)),
    native("issubset", 1, 1, |vm, args| {
        Ok(as_set(vm, args[1]).and_then(|whole| vm.is_subset(args[0], whole))?.into())
    }),
    native("issuperset", 1, 1, |vm, args| Ok(vm.is_subset(args[1], args[0])?.into())),
    native("isdisjoint", 1, 1, |vm, args| {
        Ok((with_each(vm, Binary::And, args, false).and_then(|it| vm.len(it))? == 0).into())
    }),
];

pub(super) const CHANGING: &[Native] = &[
    native("add", 1, 1, |vm, args| nothing(vm.insert(args[0], args[1], Value::Unset))),
    native("discard", 1, 1, |vm, args| nothing(vm.remove(args[0], args[1]))),
    native("remove", 1, 1, |vm, args| match vm.remove(args[0], args[1])? {
        Some(_) => Ok(Value::None),
        None => Err(vm.exception(ClassId::KEY_ERROR, &[args[1]])),
    }),
    native("pop", 0, 0, |vm, args| {
        dicts::pop_at(vm, args[0], 0, "pop from an empty set").map(|(key, _)| key)
    }),
    native("clear", 0, 0, dicts::clear),
    native("update", 0, MANY, |vm, args| nothing(with_each(vm, Binary::Or, args, true))),
    native("intersection_update", 0, MANY, |vm, args| {
        nothing(with_each(vm, Binary::And, args, true))
    }),
    native("difference_update", 0, MANY, |vm, args| {
        nothing(with_each(vm, Binary::Subtract, args, true))
    }),
    native("symmetric_difference_update", 1, 1, |vm, args| {
        nothing(with_each(vm, Binary::Xor, args, true))
    }),
];

fn as_set(vm: &mut Vm, iterable: Value) -> PyResult {
    if vm.heap.layout(iterable) == Layout::Set {
        Ok(iterable)
    } else {
        vm.set_of(ClassId::SET, iterable)
    }
}

fn is_sequence_of_simple_items(vm: &Vm, value: Value) -> bool {
    matches!(value.class(), ClassId::LIST | ClassId::TUPLE)
        && vm.heap.sequence(value.reference()).iter().all(|item| item.is_simple())
}

fn with_each(vm: &mut Vm, op: Binary, args: Arguments, in_place: bool) -> PyResult {
    let set = if in_place { args[0] } else { vm.shallow_copy(args[0])? };
    args.values[1..].iter().try_fold(set, |set, other| combine_sets(vm, op, set, *other, true))
}

pub(crate) fn combine_sets(
    vm: &mut Vm,
    op: Binary,
    left: Value,
    right: Value,
    in_place: bool,
) -> PyResult {
    let set = match vm.heap.layout(left) {
        Layout::Set if in_place => left,
        Layout::Set if vm.heap.layout(right) == Layout::Set => vm.shallow_copy(left)?,
        _ => vm.set_of(ClassId::SET, left)?,
    };
    // With other items, the set must stay as it is if one turns out to be unhashable.
    if op == Binary::Or && is_sequence_of_simple_items(vm, right) {
        vm.insert_all(set, right)?;
        return Ok(set);
    }
    let other = as_set(vm, right)?;
    for item in vm.items(if op == Binary::And { set } else { other })? {
        match op {
            Binary::And if vm.contains(other, item)? => {}
            Binary::And | Binary::Subtract => {
                vm.remove(set, item)?;
            }
            Binary::Xor if vm.remove(set, item)?.is_some() => {}
            _ => vm.insert(set, item, Value::Unset)?,
        }
    }
    Ok(set)
}
