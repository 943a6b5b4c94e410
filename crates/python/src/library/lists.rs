//! The methods of lists, tuples and ranges, and sorting.

use super::{Native, native, nothing};
use crate::code::Comparison;
use crate::error::{Raised, error, raise};
use crate::vm::Arguments;
use crate::{ClassId, Heap, Layout, PyResult, Value, Vm};

pub(super) const SEQUENCE: &[Native] = &[
    native("index", 1, 3, |vm, args| match position(vm, args)? {
        Some(index) => Ok(index.into()),
        None => Err(absent(vm, args)?),
    }),
    native("count", 1, 1, |vm, args| {
        let items = vm.items(args[0])?;
        items
            .into_iter()
            .try_fold(0, |count, item| Ok(count + i64::from(vm.equal(item, args[1])?)))
            .map(Value::Int)
    }),
];

/// Those of both lists and deques.
pub(super) const MUTABLE: &[Native] = &[
    native("append", 1, 1, |vm, args| nothing(vm.push(args[0], args[1], true))),
    native("extend", 1, 1, |vm, args| nothing(vm.extend(args[0], args[1], true))),
    native("copy", 0, 0, |vm, args| vm.shallow_copy(args[0])),
    native("clear", 0, 0, |vm, args| nothing(vm.change(args[0], Heap::clear_list))),
    native("reverse", 0, 0, |vm, args| {
        vm.spend(vm.heap.len_of(args[0]))?;
        nothing(vm.change(args[0], |heap, at| heap.list_mut(at).reverse()))
    }),
    native("insert", 2, 2, |vm, args| {
        let len = vm.heap.len_of(args[0]);
        if vm.heap.longest(args[0].reference()) == Some(len) {
            raise!(INDEX_ERROR, "deque already at its maximum size");
        }
        let index = clamped(vm.integer(args[1])?, len);
        vm.spend_on_shift(args[0], index)?;
        vm.allocate(1)?;
        let item = vm.heap.store(args[2]);
        nothing(vm.change(args[0], |heap, at| heap.insert_item(at, index, item)))
    }),
    native("remove", 1, 1, |vm, args| match position(vm, args)? {
        Some(index) => nothing(vm.take_out(args[0], index)),
        None if args.owner == ClassId::LIST => raise!(VALUE_ERROR, "list.remove(x): x not in list"),
        None => Err(absent(vm, args)?),
    }),
];

pub(super) const LIST: &[Native] = &[
    native("pop", 0, 1, |vm, args| {
        let index = vm.integer(args.get(1).or(Value::Int(-1)))?;
        let len = vm.heap.len_of(args[0]);
        if len == 0 {
            raise!(INDEX_ERROR, "pop from empty list");
        } else if !(-(len as i64)..len as i64).contains(&index) {
            raise!(INDEX_ERROR, "pop index out of range");
        }
        vm.take_out(args[0], clamped(index, len))
    }),
    native("sort", 0, 0, |vm, args| {
        let items = vm.items(args[0]).and_then(|items| vm.sort_by_options(items, args))?;
        if items.len() != vm.heap.len_of(args[0]) {
            raise!(VALUE_ERROR, "list modified during sort");
        }
        nothing(vm.set_items(args[0], &items))
    })
    .with(&["key", "reverse"]),
];

/// An index as a slice reads it.
pub(super) fn clamped(index: i64, len: usize) -> usize {
    (if index < 0 { index + len as i64 } else { index }).clamp(0, len as i64) as usize
}

fn position(vm: &mut Vm, args: Arguments) -> PyResult<Option<usize>> {
    let len = vm.len(args[0])?.min(i32::MAX.into()) as usize;
    let bound = |index: usize, default: usize| {
        Ok(clamped(vm.integer(args.get(index).or(default.into()))?, len))
    };
    let (start, stop): (PyResult<usize>, PyResult<usize>) = (bound(2, 0), bound(3, len));
    for index in start?..stop? {
        vm.spend(2)?;
        let item = vm.item(args[0], index.into())?;
        if vm.equal(item, args[1])? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn absent(vm: &mut Vm, args: Arguments) -> PyResult<Box<Raised>> {
    Ok(match vm.heap.layout(args[0]) {
        Layout::Tuple => error!(VALUE_ERROR, "tuple.index(x): x not in tuple"),
        _ => error!(
            VALUE_ERROR,
            "{} is not in {}",
            vm.repr(args[1])?,
            vm.heap.class(args.owner).name
        ),
    })
}

impl Vm<'_> {
    /// Sorts as the keywords `key` and `reverse` say.
    pub(super) fn sort_by_options(
        &mut self,
        mut items: Vec<Value>,
        options: Arguments,
    ) -> PyResult<Vec<Value>> {
        let reverse = self.integer(options.keyword(self.heap, "reverse").or(Value::False))? != 0;
        let key = options.keyword(self.heap, "key").given();
        if key.is_none() && items.iter().all(|item| matches!(item, Value::Int(_))) {
            // It costs what the merge sort would, which pays only for its passes.
            self.spend(2 * items.len() * items.len().next_power_of_two().ilog2() as usize)?;
            items.sort_unstable_by_key(|item| item.as_int());
            if reverse {
                items.reverse();
            }
            return Ok(items);
        }
        let keyed = items
            .into_iter()
            .map(|item| Ok((key.map_or(Ok(item), |key| self.call(key, &[item]))?, item)));
        let keyed = keyed.collect::<PyResult<_>>()?;
        Ok(self.sort(keyed, reverse)?.into_iter().map(|(_, item)| item).collect())
    }

    /// A stable merge sort by the first of each pair. The standard sort cannot stop at an
    /// exception, and its number of comparisons, which costs steps, may change with Rust.
    pub(super) fn sort(
        &mut self,
        mut items: Vec<(Value, Value)>,
        reverse: bool,
    ) -> PyResult<Vec<(Value, Value)>> {
        let mut merged = Vec::with_capacity(items.len());
        let mut width = 1;
        if reverse {
            items.reverse();
        }
        while width < items.len() {
            self.spend(2 * items.len())?;
            for run in items.chunks(2 * width) {
                let (mut left, mut right) = run.split_at(width.min(run.len()));
                while let ([a, ..], [b, ..]) = (left, right) {
                    let side = if self.holds(Comparison::Less, b.0, a.0)? {
                        &mut right
                    } else {
                        &mut left
                    };
                    merged.extend(side.split_off_first());
                }
                merged.extend(left.iter().chain(right));
            }
            std::mem::swap(&mut items, &mut merged);
            merged.clear();
            width *= 2;
        }
        if reverse {
            items.reverse();
        }
        Ok(items)
    }
}
