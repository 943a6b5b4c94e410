//! `collections`: `deque`, `defaultdict`, `Counter`, `OrderedDict` and `namedtuple`.

use super::{ANY_KEYWORD, Native, dataclasses, dicts, native, nothing};
use crate::class::Field;
use crate::code::{Binary, Comparison};
use crate::error::{error, raise};
use crate::vm::Arguments;
use crate::{ClassId, Heap, Layout, PyResult, Symbol, Value, Vm};

const ZERO: Value = Value::Int(0);

pub(super) const FUNCTIONS: &[Native] =
    &[native("namedtuple", 2, 2, named_tuple).with(&["defaults"])];

pub(super) const DEQUE: &[Native] = &[
    native("appendleft", 1, 1, |vm, args| nothing(vm.push(args[0], args[1], false))),
    native("extendleft", 1, 1, |vm, args| nothing(vm.extend(args[0], args[1], false))),
    native("pop", 0, 0, |vm, args| pop(vm, args[0], true)),
    native("popleft", 0, 0, |vm, args| pop(vm, args[0], false)),
    native("rotate", 0, 1, |vm, args| {
        let len = vm.heap.len_of(args[0]).max(1) as i64;
        let places = vm.integer(args.get(1).or(Value::Int(1)))?.rem_euclid(len) as usize;
        vm.spend_on_shift(args[0], places)?;
        nothing(vm.change(args[0], |heap, at| heap.rotate(at, places)))
    }),
];

fn pop(vm: &mut Vm, deque: Value, at_back: bool) -> PyResult {
    let item = vm.pop_word(deque.reference(), at_back)?;
    item.map(|item| vm.heap.value(item))
        .ok_or_else(|| error!(INDEX_ERROR, "pop from an empty deque"))
}

pub(super) const MAXLEN: &[Native] = &[native("maxlen", 1, 1, |vm, args| {
    Ok(vm.heap.longest(args[0].reference()).map_or(Value::None, Value::from))
})];

pub(super) const FACTORY: &[Native] =
    &[native("default_factory", 1, 1, |vm, args| Ok(vm.factory(args[0])))];

pub(super) const COUNTER: &[Native] = &[
    native("update", 0, 1, |vm, args| nothing(count(vm, args[0], args.rest(), Binary::Add)))
        .with(ANY_KEYWORD),
    native("subtract", 0, 1, |vm, args| nothing(count(vm, args[0], args.rest(), Binary::Subtract)))
        .with(ANY_KEYWORD),
    native("total", 0, 0, |vm, args| {
        vm.entries(args[0])?
            .into_iter()
            .try_fold(ZERO, |sum, (_, it)| vm.binary(Binary::Add, sum, it, false))
    }),
    native("most_common", 0, 1, |vm, args| {
        let most =
            args.either(vm.heap, 1, "n").given().map_or(Ok(i64::MAX), |it| vm.integer(it))?;
        let entries = vm.most_common(args[0])?.into_iter().zip(0..most);
        let pairs = entries
            .map(|((key, count), _)| vm.tuple(&[key, count]))
            .collect::<PyResult<Vec<_>>>()?;
        vm.list(&pairs)
    })
    .with(&["n"]),
    native("elements", 0, 0, |vm, args| {
        let list = vm.list(&[])?;
        for (key, count) in vm.entries(args[0])? {
            (0..vm.integer(count)?).try_for_each(|_| vm.push(list, key, true))?;
        }
        vm.iterate(list)
    }),
];

pub(super) const ORDERED_DICT: &[Native] = &[
    native("popitem", 0, 1, |vm, args| {
        let last = vm.truth(args.either(vm.heap, 1, "last").or(Value::True))?;
        let position = if last { vm.heap.len_of(args[0]).wrapping_sub(1) } else { 0 };
        let (key, value) = dicts::pop_at(vm, args[0], position, "dictionary is empty")?;
        vm.tuple(&[key, value])
    })
    .with(&["last"]),
    native("move_to_end", 1, 2, move_to_end).with(&["last"]),
];

fn move_to_end(vm: &mut Vm, args: Arguments) -> PyResult {
    let last = vm.truth(args.either(vm.heap, 2, "last").or(Value::True))?;
    vm.tidy(args[0].reference())?;
    let Some(position) = vm.position(args[0], args[1])? else {
        return Err(vm.exception(ClassId::KEY_ERROR, &[args[1]]));
    };
    vm.change(args[0], |heap, at| heap.move_to_end(at, position, last))?;
    Ok(Value::None)
}

pub(super) const NAMED_TUPLE: &[Native] = &[
    native("_asdict", 0, 0, |vm, args| {
        let dict = vm.new_table(ClassId::DICT)?;
        let fields = vm.heap.fields(args[0]);
        dicts::update(vm, dict, Arguments::new(&[], &fields))
    }),
    native("_replace", 0, 0, |vm, args| {
        let class = vm.heap.class(args[0].class());
        let mut items = vm.heap.parts(args[0]);
        for &(name, value) in args.named {
            match class.slots.iter().position(|it| *it == name) {
                Some(index) => items[index] = value,
                None => {
                    raise!(VALUE_ERROR, "Got unexpected field names: ['{}']", vm.heap.text(name))
                }
            }
        }
        vm.record(args[0].class(), &items)
    })
    .with(ANY_KEYWORD),
];

pub(super) const MAKE: &[Native] = &[native("_make", 2, 2, |vm, args| {
    let items = vm.items(args[1])?;
    vm.call(args[0], &items)
})];

pub(super) fn deque(vm: &mut Vm, args: Arguments) -> PyResult {
    let longest = args.either(vm.heap, 1, "maxlen").given().map(|it| vm.integer(it)).transpose()?;
    if longest.is_some_and(i64::is_negative) {
        raise!(VALUE_ERROR, "maxlen must be non-negative");
    }
    let longest = longest.map(|it| it.try_into().unwrap_or(u32::MAX));
    let deque = vm.deque(longest)?;
    match args.either(vm.heap, 0, "iterable") {
        Value::Unset => Ok(deque),
        iterable => {
            vm.extend(deque, iterable, true)?;
            Ok(deque)
        }
    }
}

pub(super) fn default_dict(vm: &mut Vm, args: Arguments) -> PyResult {
    let dict = vm.new_table(ClassId::DEFAULT_DICT)?;
    let factory = args.get(0).or(Value::None);
    if factory != Value::None && !vm.is_callable(factory) {
        raise!(TYPE_ERROR, "first argument must be callable or None");
    }
    vm.set_factory(dict, factory)?;
    dicts::update(vm, dict, if args.values.is_empty() { args } else { args.rest() })
}

pub(super) fn counter(vm: &mut Vm, args: Arguments) -> PyResult {
    let counter = vm.new_table(ClassId::COUNTER)?;
    count(vm, counter, args, Binary::Add)?;
    Ok(counter)
}

fn count(vm: &mut Vm, counter: Value, args: Arguments, op: Binary) -> PyResult<()> {
    let mut amounts = match args.get(0).given() {
        Some(dict) if vm.heap.layout(dict) == Layout::Dict => vm.entries(dict)?,
        Some(iterable) => {
            vm.items(iterable)?.into_iter().map(|item| (item, Value::Int(1))).collect()
        }
        None => Vec::new(),
    };
    amounts.extend(args.named.iter().map(|(name, amount)| (Value::Str(*name), *amount)));
    amounts.into_iter().try_for_each(|(key, amount)| {
        let total =
            vm.item(counter, key).and_then(|before| vm.binary(op, before, amount, false))?;
        vm.insert(counter, key, total)
    })
}

/// `+`, `-`, `|` and `&`, which keep only the positive counts.
pub(crate) fn combine_counters(
    vm: &mut Vm,
    op: Binary,
    left: Value,
    right: Value,
    in_place: bool,
) -> PyResult {
    let mut counts = Vec::new();
    for key in [vm.items(left)?, vm.items(right)?].concat() {
        let a = vm.item(left, key)?;
        let b = vm.item(right, key)?;
        counts.push((
            key,
            match op {
                Binary::Or | Binary::And
                    if vm.holds(Comparison::Less, a, b)? == (op == Binary::Or) =>
                {
                    b
                }
                Binary::Or | Binary::And => a,
                _ => vm.binary(op, a, b, false)?,
            },
        ));
    }
    let result = if in_place { left } else { vm.new_table(ClassId::COUNTER)? };
    vm.change(result, Heap::clear_table)?;
    for (key, count) in counts {
        if vm.holds(Comparison::Greater, count, ZERO)? {
            vm.insert(result, key, count)?;
        }
    }
    Ok(result)
}

impl Vm<'_> {
    pub(crate) fn most_common(&mut self, counter: Value) -> PyResult<Vec<(Value, Value)>> {
        let swap =
            |entries: Vec<(Value, Value)>| entries.into_iter().map(|(a, b)| (b, a)).collect();
        let entries = self.entries(counter)?;
        self.sort(swap(entries), true).map(swap)
    }

    /// The names in `"a b"`, `"a, b"` or `["a", "b"]`.
    pub(super) fn names(&mut self, names: Value) -> PyResult<Vec<Symbol>> {
        if names.class() == ClassId::STR {
            return self
                .text_of(names, "")?
                .replace(',', " ")
                .split_whitespace()
                .map(|name| self.symbol(name))
                .collect();
        }
        self.items(names)?
            .into_iter()
            .map(|name| {
                let name = self.text_of(name, "a name ")?;
                self.symbol(&name)
            })
            .collect()
    }
}

fn named_tuple(vm: &mut Vm, args: Arguments) -> PyResult {
    let name = vm.text_of(args[0], "a name ")?;
    let names = vm.names(args[1])?;
    let defaults =
        args.keyword(vm.heap, "defaults").given().map_or(Ok(Vec::new()), |it| vm.items(it))?;
    let Some(required) = names.len().checked_sub(defaults.len()) else {
        raise!(TYPE_ERROR, "Got more default values than field names");
    };
    let id = vm.new_class(&name, Layout::Tuple, &[ClassId::NAMED_TUPLE])?;
    let class = vm.class_mut(id)?;
    class.own = names[required..].iter().copied().zip(defaults).collect();
    class.annotated = names;
    make_named_tuple(vm, id)?;
    vm.index_class(id)?;
    Ok(id.into())
}

/// Turns the annotated names into fields, and their values into defaults.
pub(crate) fn make_named_tuple(vm: &mut Vm, id: ClassId) -> PyResult<()> {
    let names = vm.heap.class(id).annotated.clone();
    if let Some(name) = names.iter().map(|it| vm.heap.text(*it)).find(|it| it.starts_with('_')) {
        raise!(VALUE_ERROR, "Field names cannot start with an underscore: '{name}'");
    }
    vm.add_slots(id, names.clone())?;
    let class = vm.class_mut(id)?;
    if class.slots != names {
        raise!(VALUE_ERROR, "Encountered duplicate field name");
    }
    class.fields = names
        .iter()
        .map(|name| Field::new(*name, class.own(*name).unwrap_or(Value::Unset)))
        .collect();
    class.own.retain(|(name, _)| !names.contains(name));
    class.plain = true;
    dataclasses::check_defaults(vm, id)?;
    let names = vm.tuple(&names.into_iter().map(Value::Str).collect::<Vec<_>>())?;
    vm.define(id, "_fields", names)?;
    vm.define(id, "__match_args__", names)
}
