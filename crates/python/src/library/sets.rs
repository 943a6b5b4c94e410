//! The methods and operators of sets.

use super::{MANY, Native, dicts, native, nothing};
use crate::code::Binary;
use crate::vm::Arguments;
use crate::{ClassId, Kind, Outcome, Value, Vm};

pub(super) const READING: &[Native] = &[
    native("copy", 0, 0, |vm, a| vm.shallow_copy(a[0])),
    native("union", 0, MANY, |vm, a| with_each(vm, Binary::Or, a, false)),
    native("intersection", 0, MANY, |vm, a| with_each(vm, Binary::And, a, false)),
    native("difference", 0, MANY, |vm, a| with_each(vm, Binary::Subtract, a, false)),
    native("symmetric_difference", 1, 1, |vm, a| with_each(vm, Binary::Xor, a, false)),
    native("issubset", 1, 1, |vm, a| {
        Ok(as_set(vm, a[1]).and_then(|whole| vm.is_subset(a[0], whole))?.into())
    }),
    native("issuperset", 1, 1, |vm, a| Ok(vm.is_subset(a[1], a[0])?.into())),
    native("isdisjoint", 1, 1, |vm, a| {
        Ok((with_each(vm, Binary::And, a, false).and_then(|it| vm.len(it))? == 0).into())
    }),
];

pub(super) const CHANGING: &[Native] = &[
    native("add", 1, 1, |vm, a| nothing(vm.insert(a[0], a[1], Value::Unset))),
    native("discard", 1, 1, |vm, a| nothing(vm.remove(a[0], a[1]))),
    native("remove", 1, 1, |vm, a| match vm.remove(a[0], a[1])? {
        Some(_) => Ok(Value::None),
        None => Err(vm.exception(ClassId::KEY_ERROR, &[a[1]])),
    }),
    native("pop", 0, 0, |vm, a| {
        dicts::pop_at(vm, a[0], 0, "pop from an empty set").map(|(key, _)| key)
    }),
    native("clear", 0, 0, dicts::clear),
    native("update", 0, MANY, |vm, a| nothing(with_each(vm, Binary::Or, a, true))),
    native("intersection_update", 0, MANY, |vm, a| nothing(with_each(vm, Binary::And, a, true))),
    native("difference_update", 0, MANY, |vm, a| nothing(with_each(vm, Binary::Subtract, a, true))),
    native("symmetric_difference_update", 1, 1, |vm, a| {
        nothing(with_each(vm, Binary::Xor, a, true))
    }),
];

fn as_set(vm: &mut Vm, iterable: Value) -> Outcome {
    if vm.heap.kind(iterable) == Kind::Set {
        Ok(iterable)
    } else {
        vm.set_of(ClassId::SET, iterable)
    }
}

fn with_each(vm: &mut Vm, op: Binary, a: Arguments, in_place: bool) -> Outcome {
    let set = if in_place { a[0] } else { vm.shallow_copy(a[0])? };
    a.values[1..].iter().try_fold(set, |set, other| combine_sets(vm, op, set, *other, true))
}

pub fn combine_sets(vm: &mut Vm, op: Binary, left: Value, right: Value, in_place: bool) -> Outcome {
    let set = match vm.heap.kind(left) {
        Kind::Set if in_place => left,
        Kind::Set if vm.heap.kind(right) == Kind::Set => vm.shallow_copy(left)?,
        _ => vm.set_of(ClassId::SET, left)?,
    };
    let other = as_set(vm, right)?;
    for item in vm.items(if op == Binary::And { set } else { other })? {
        match op {
            Binary::And if vm.contains(other, item)? => {}
            Binary::And | Binary::Subtract => drop(vm.remove(set, item)?),
            Binary::Xor if vm.remove(set, item)?.is_some() => {}
            _ => vm.insert(set, item, Value::Unset)?,
        }
    }
    Ok(set)
}
