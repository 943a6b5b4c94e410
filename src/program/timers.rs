//! The names of a node's running timers. The engine knows a timer only by its slot, so the node
//! keeps a tuple of the names, by slot. A free slot has `Unset`.

use hustings_python::{PyResult, Value, Vm, Word, fatal};
use smallvec::SmallVec;

/// The slot of a node that holds that tuple.
pub const TIMERS: usize = 1;
const MOST_TIMERS: usize = 1000;
/// So many names are compared without a charge.
const FEW_TIMERS: usize = 8;

type Names = SmallVec<[Word; FEW_TIMERS]>;

#[inline(always)]
fn names<'a>(vm: &'a Vm) -> &'a [Word] {
    vm.heap.sequence(vm.heap.root_slot(TIMERS))
}

fn store(vm: &mut Vm, names: &[Word]) -> PyResult<()> {
    let tuple = match names.iter().rposition(|name| name.is_set()) {
        Some(last) => vm.tuple_of_words(&names[..=last])?,
        None => Value::Unset,
    };
    vm.set_root_slot(TIMERS, tuple);
    Ok(())
}

/// The slot of the timer of this name, if it is running.
#[inline(always)]
pub fn find(vm: &mut Vm, name: Word) -> PyResult<Option<u16>> {
    // Most programs have a timer or two, and set them again and again.
    match names(vm).iter().take(FEW_TIMERS).position(|&other| other == name) {
        Some(slot) if name.is_simple() => Ok(Some(slot as u16)),
        _ => find_equal(vm, vm.heap.value(name)),
    }
}

fn find_equal(vm: &mut Vm, name: Value) -> PyResult<Option<u16>> {
    // A name must not be able to change, just as a dict's key must not.
    vm.hash(name)?;
    for slot in 0..names(vm).len() {
        vm.spend(1)?;
        let other = vm.heap.value(names(vm)[slot]);
        if other.is_set() && vm.equal(other, name)? {
            return Ok(Some(slot as u16));
        }
    }
    Ok(None)
}

/// The slot of the timer of this name, or else the first free one.
#[inline(always)]
pub fn add(vm: &mut Vm, name: Word) -> PyResult<u16> {
    match find(vm, name)? {
        Some(slot) => Ok(slot),
        None => add_new(vm, name),
    }
}

fn add_new(vm: &mut Vm, name: Word) -> PyResult<u16> {
    let mut names = Names::from_slice(names(vm));
    let slot = names.iter().position(|other| !other.is_set()).unwrap_or(names.len());
    if slot == MOST_TIMERS {
        return Err(fatal(format!("A node can have at most {MOST_TIMERS} timers running")));
    }
    names.push(Word::UNSET);
    names[slot] = name;
    store(vm, &names)?;
    Ok(slot as u16)
}

/// Frees a slot, and gives the name that it had.
pub fn take(vm: &mut Vm, slot: u16) -> PyResult<Word> {
    let mut names = Names::from_slice(names(vm));
    let name = names.get_mut(usize::from(slot)).map(|name| std::mem::replace(name, Word::UNSET));
    store(vm, &names)?;
    Ok(name.filter(|name| name.is_set()).unwrap_or(Word::NONE))
}
