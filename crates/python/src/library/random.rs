//! `random`. Every draw is one or more of the host's choices, so a run can be replayed.

use super::types::range_of;
use super::{Native, native};
use crate::error::{overflow, raise, unsupported};
use crate::vm::{Arguments, Range};
use crate::{Layout, PyResult, Value, Vm};

pub(super) const FUNCTIONS: &[Native] = &[
    native("random", 0, 0, |vm, _| fraction(vm).map(Value::from)),
    native("uniform", 2, 2, |vm, args| {
        let low = vm.real(args[0])?;
        let high = vm.real(args[1])?;
        Ok((low + (high - low) * fraction(vm)?).into())
    }),
    native("randint", 2, 2, |vm, args| {
        let stop = vm.integer(args[1])?.checked_add(1).ok_or_else(overflow)?;
        from_range(vm, Range { start: vm.integer(args[0])?, stop, step: 1 }).map(Value::Int)
    }),
    native("randrange", 1, 3, |vm, args| {
        let range = range_of(vm, args)?;
        from_range(vm, range).map(Value::Int)
    }),
    native("getrandbits", 1, 1, |vm, args| match vm.integer(args[0])? {
        ..0 => raise!(VALUE_ERROR, "number of bits must be non-negative"),
        bits @ 0..64 => Ok(Value::Int(below(vm, 1 << bits)? as i64)),
        _ => Err(overflow()),
    }),
    native("choice", 1, 1, |vm, args| choice(vm, args[0])),
    native("choices", 1, 2, choices).with(&["weights", "k"]),
    native("sample", 1, 2, sample).with(&["k"]),
    native("shuffle", 1, 1, |vm, args| {
        for last in (1..vm.len(args[0])?).rev() {
            let places = [last, below(vm, last as u64 + 1)? as i64].map(Value::Int);
            let items = [vm.item(args[0], places[0])?, vm.item(args[0], places[1])?];
            vm.set_item(args[0], places[0], items[1])?;
            vm.set_item(args[0], places[1], items[0])?;
        }
        Ok(Value::None)
    }),
    native("seed", 0, 1, |_, _| {
        Err(unsupported("`random.seed`").cure("Remove it: the run has a seed of its own."))
    }),
];

/// A fair choice from `0..options`.
#[inline(always)]
fn below(vm: &mut Vm, options: u64) -> PyResult<u64> {
    vm.spend(16)?;
    match u32::try_from(options) {
        Ok(1) => Ok(0),
        Ok(options) => vm.host()?.choose(options).map(u64::from),
        Err(_) => in_pieces(vm, options),
    }
}

/// The same where the host could not count the options.
#[inline(never)]
fn in_pieces(vm: &mut Vm, options: u64) -> PyResult<u64> {
    const PIECE: u64 = 1 << 24;
    loop {
        let high = below(vm, options.div_ceil(PIECE))?;
        let drawn = (u128::from(high) << PIECE.ilog2()) + u128::from(below(vm, PIECE)?);
        if drawn < options.into() {
            return Ok(drawn as u64);
        }
    }
}

fn fraction(vm: &mut Vm) -> PyResult<f64> {
    const VALUES: u64 = 1 << 53;
    Ok(below(vm, VALUES)? as f64 / VALUES as f64)
}

#[inline(always)]
pub(crate) fn from_range(vm: &mut Vm, range: Range) -> PyResult<i64> {
    if range.len() == 0 {
        let Range { start, stop, .. } = range;
        raise!(
            VALUE_ERROR,
            "empty range for randrange() ({start}, {stop}, {})",
            stop.saturating_sub(start)
        );
    }
    Ok(range.nth(below(vm, range.len())?))
}

fn choice(vm: &mut Vm, sequence: Value) -> PyResult {
    match vm.len(sequence)? {
        0 => raise!(INDEX_ERROR, "Cannot choose from an empty sequence"),
        len => {
            let index = below(vm, len as u64)?;
            vm.item(sequence, Value::Int(index as i64))
        }
    }
}

fn choices(vm: &mut Vm, args: Arguments) -> PyResult {
    let count = vm.integer(args.keyword(vm.heap, "k").or(Value::Int(1)))?;
    let mut totals = Vec::new();
    if let Some(weights) = args.either(vm.heap, 1, "weights").given() {
        for weight in vm.items(weights)? {
            totals.push(totals.last().unwrap_or(&0.0) + vm.real(weight)?);
        }
        if totals.len() as i64 != vm.len(args[0])? {
            raise!(VALUE_ERROR, "The number of weights does not match the population");
        }
    }
    let mut pick = |_| match totals.split_last() {
        Some((..=0.0, _)) => raise!(VALUE_ERROR, "Total of weights must be greater than zero"),
        Some((total, others)) => {
            let point = fraction(vm)? * total;
            vm.item(args[0], others.partition_point(|it| *it <= point).into())
        }
        None => choice(vm, args[0]),
    };
    let picked = (0..count).map(&mut pick).collect::<PyResult<Vec<_>>>()?;
    vm.list(&picked)
}

/// The first steps of a Fisher-Yates shuffle, on indexes, so a large range costs nothing.
fn sample(vm: &mut Vm, args: Arguments) -> PyResult {
    if matches!(vm.heap.layout(args[0]), Layout::Set | Layout::Dict) {
        raise!(TYPE_ERROR, "Population must be a sequence.  For dicts or sets, use sorted(d).");
    }
    let len = vm.len(args[0])?;
    let count = vm.integer(args.either(vm.heap, 1, "k"))?;
    if !(0..=len).contains(&count) {
        raise!(VALUE_ERROR, "Sample larger than population or is negative");
    }
    let mut swapped = rustc_hash::FxHashMap::default();
    let mut picked = Vec::new();
    for taken in 0..count {
        let place = taken + below(vm, (len - taken) as u64)? as i64;
        let first = swapped.get(&taken).copied().unwrap_or(taken);
        picked.push(vm.item(args[0], Value::Int(swapped.insert(place, first).unwrap_or(place)))?);
    }
    vm.list(&picked)
}
