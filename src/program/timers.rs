//! The names of a node's running timers. The engine knows a timer only by its slot, so the node
//! keeps a tuple of the names, by slot. A free slot has `Unset`.

use hustings_python::{PyResult, Value, Vm, fatal};
use smallvec::SmallVec;

/// The slot of a node that holds that tuple.
pub const TIMERS: usize = 1;
const MOST_TIMERS: usize = 1000;

type Names = SmallVec<[Value; 4]>;

fn name_in(vm: &Vm, slot: usize) -> Option<Value> {
    vm.heap.nth(vm.heap.root_slot(TIMERS), slot)
}

fn names(vm: &Vm) -> Names {
    (0..).map_while(|slot| name_in(vm, slot)).collect()
}

fn store(vm: &mut Vm, names: &[Value]) -> PyResult<()> {
    let tuple = match names.iter().rposition(|name| name.is_set()) {
        Some(last) => vm.tuple(&names[..=last])?,
        None => Value::Unset,
    };
    vm.set_root_slot(TIMERS, tuple);
    Ok(())
}

/// The slot of the timer of this name, if it is running.
pub fn find(vm: &mut Vm, name: Value) -> PyResult<Option<u16>> {
    // Most programs have one timer, and set it again and again.
    if name == Value::None && name_in(vm, 0) == Some(name) {
        return Ok(Some(0));
    }
    // A name must not be able to change, just as a dict's key must not.
    vm.hash(name)?;
    let mut slot = 0;
    while let Some(other) = name_in(vm, slot) {
        vm.spend(1)?;
        if other.is_set() && vm.equal(other, name)? {
            return Ok(Some(slot as u16));
        }
        slot += 1;
    }
    Ok(None)
}

/// The slot of the timer of this name, or else the first free one.
pub fn add(vm: &mut Vm, name: Value) -> PyResult<u16> {
    if let Some(slot) = find(vm, name)? {
        return Ok(slot);
    }
    let mut names = names(vm);
    let slot = names.iter().position(|other| !other.is_set()).unwrap_or(names.len());
    if slot == MOST_TIMERS {
        return Err(fatal(format!("A node can have at most {MOST_TIMERS} timers running")));
    }
    names.push(Value::Unset);
    names[slot] = name;
    store(vm, &names)?;
    Ok(slot as u16)
}

/// Frees a slot, and gives the name that it had.
pub fn take(vm: &mut Vm, slot: u16) -> PyResult {
    let mut names = names(vm);
    let name = names.get_mut(usize::from(slot)).map(std::mem::take).unwrap_or_default();
    store(vm, &names)?;
    Ok(name.or(Value::None))
}
