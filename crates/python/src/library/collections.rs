//! `collections`: `deque`, `defaultdict`, `Counter`, `OrderedDict` and `namedtuple`.

use super::{ANY_KEYWORD, Native, dataclasses, dicts, native, nothing};
use crate::class::Field;
use crate::code::{Binary, Comparison};
use crate::error::{error, raise};
use crate::memory::Object;
use crate::vm::Arguments;
use crate::{ClassId, Kind, Outcome, Symbol, Value, Vm};

const ZERO: Value = Value::Int(0);

pub(super) const FUNCTIONS: &[Native] =
    &[native("namedtuple", 2, 2, named_tuple).with(&["defaults"])];

pub(super) const DEQUE: &[Native] = &[
    native("appendleft", 1, 1, |vm, a| nothing(vm.push(a[0], a[1], false))),
    native("extendleft", 1, 1, |vm, a| nothing(vm.extend(a[0], a[1], false))),
    native("pop", 0, 0, |vm, a| pop(vm, a[0], true)),
    native("popleft", 0, 0, |vm, a| pop(vm, a[0], false)),
    native("rotate", 0, 1, |vm, a| {
        let len = vm.heap.list(a[0]).len().max(1) as i64;
        let places = vm.integer(a.get(1).or(Value::Int(1)))?.rem_euclid(len) as usize;
        vm.spend_on_shift(a[0], places)?;
        nothing(vm.list_mut(a[0]).map(|items| items.rotate_right(places)))
    }),
];

fn pop(vm: &mut Vm, deque: Value, at_back: bool) -> Outcome {
    vm.pop(deque, at_back)?.ok_or_else(|| error!(INDEX_ERROR, "pop from an empty deque"))
}

pub(super) const MAXLEN: &[Native] = &[native("maxlen", 1, 1, |vm, a| {
    Ok(vm.longest(a[0]).map_or(Value::None, |it| Value::Int(it.into())))
})];

pub(super) const FACTORY: &[Native] =
    &[native("default_factory", 1, 1, |vm, a| Ok(vm.heap.table(a[0]).factory))];

pub(super) const COUNTER: &[Native] = &[
    native("update", 0, 1, |vm, a| nothing(count(vm, a[0], a.rest(), Binary::Add)))
        .with(ANY_KEYWORD),
    native("subtract", 0, 1, |vm, a| nothing(count(vm, a[0], a.rest(), Binary::Subtract)))
        .with(ANY_KEYWORD),
    native("total", 0, 0, |vm, a| {
        vm.entries(a[0])?
            .into_iter()
            .try_fold(ZERO, |sum, (_, it)| vm.binary(Binary::Add, sum, it, false))
    }),
    native("most_common", 0, 1, |vm, a| {
        let most = a.either(vm.heap, 1, "n").given().map_or(Ok(i64::MAX), |it| vm.integer(it))?;
        let entries = vm.most_common(a[0])?.into_iter().zip(0..most);
        entries
            .map(|((key, count), _)| vm.tuple(&[key, count]))
            .collect::<Outcome<_>>()
            .and_then(|pairs| vm.list(pairs))
    })
    .with(&["n"]),
    native("elements", 0, 0, |vm, a| {
        let list = vm.list(Vec::new())?;
        for (key, count) in vm.entries(a[0])? {
            (0..vm.integer(count)?).try_for_each(|_| vm.push(list, key, true))?;
        }
        vm.iterate(list)
    }),
];

pub(super) const ORDERED_DICT: &[Native] = &[
    native("popitem", 0, 1, |vm, a| {
        let last = vm.truth(a.either(vm.heap, 1, "last").or(Value::True))?;
        let position = if last { vm.heap.table(a[0]).len().wrapping_sub(1) } else { 0 };
        let (key, value) = dicts::pop_at(vm, a[0], position, "dictionary is empty")?;
        vm.tuple(&[key, value])
    })
    .with(&["last"]),
    native("move_to_end", 1, 2, move_to_end).with(&["last"]),
];

fn move_to_end(vm: &mut Vm, a: Arguments) -> Outcome {
    let last = vm.truth(a.either(vm.heap, 2, "last").or(Value::True))?;
    vm.tidy(a[0])?;
    let Some(position) = vm.position(a[0], a[1])? else {
        return Err(vm.exception(ClassId::KEY_ERROR, &[a[1]]));
    };
    vm.table_mut(a[0])?.move_to_end(position, last);
    Ok(Value::None)
}

pub(super) const NAMED_TUPLE: &[Native] = &[
    native("_asdict", 0, 0, |vm, a| {
        let (dict, fields) = (vm.new_table(ClassId::DICT)?, vm.heap.fields(a[0]));
        dicts::update(vm, dict, Arguments::new(&[], &fields))
    }),
    native("_replace", 0, 0, |vm, a| {
        let (class, mut items) = (vm.heap.class(a[0].class()), vm.heap.parts(a[0]).to_vec());
        for &(name, value) in a.named {
            match class.slots.iter().position(|it| *it == name) {
                Some(index) => items[index] = value,
                None => {
                    raise!(VALUE_ERROR, "Got unexpected field names: ['{}']", vm.heap.text(name))
                }
            }
        }
        vm.record(a[0].class(), &items)
    })
    .with(ANY_KEYWORD),
];

pub(super) const MAKE: &[Native] =
    &[native("_make", 2, 2, |vm, a| vm.items(a[1]).and_then(|items| vm.call(a[0], &items)))];

pub(super) fn deque(vm: &mut Vm, a: Arguments) -> Outcome {
    let longest = a.either(vm.heap, 1, "maxlen").given().map(|it| vm.integer(it)).transpose()?;
    if longest.is_some_and(i64::is_negative) {
        raise!(VALUE_ERROR, "maxlen must be non-negative");
    }
    let longest = longest.map(|it| it.try_into().unwrap_or(u32::MAX));
    let deque = vm.object(ClassId::DEQUE, Object::List(Default::default(), longest))?;
    match a.either(vm.heap, 0, "iterable") {
        Value::Unset => Ok(deque),
        iterable => vm.extend(deque, iterable, true).map(|()| deque),
    }
}

pub(super) fn default_dict(vm: &mut Vm, a: Arguments) -> Outcome {
    let (dict, factory) = (vm.new_table(ClassId::DEFAULT_DICT)?, a.get(0).or(Value::None));
    if factory != Value::None && !vm.is_callable(factory) {
        raise!(TYPE_ERROR, "first argument must be callable or None");
    }
    vm.table_mut(dict)?.factory = factory;
    dicts::update(vm, dict, if a.values.is_empty() { a } else { a.rest() })
}

pub(super) fn counter(vm: &mut Vm, a: Arguments) -> Outcome {
    let counter = vm.new_table(ClassId::COUNTER)?;
    count(vm, counter, a, Binary::Add).map(|()| counter)
}

fn count(vm: &mut Vm, counter: Value, a: Arguments, op: Binary) -> Outcome<()> {
    let mut amounts = match a.get(0).given() {
        Some(dict) if vm.heap.kind(dict) == Kind::Dict => vm.entries(dict)?,
        Some(iterable) => {
            vm.items(iterable)?.into_iter().map(|item| (item, Value::Int(1))).collect()
        }
        None => Vec::new(),
    };
    amounts.extend(a.named.iter().map(|(name, amount)| (Value::Str(*name), *amount)));
    amounts.into_iter().try_for_each(|(key, amount)| {
        let total =
            vm.item(counter, key).and_then(|before| vm.binary(op, before, amount, false))?;
        vm.insert(counter, key, total)
    })
}

/// `+`, `-`, `|` and `&`, which keep only the positive counts.
pub fn combine_counters(
    vm: &mut Vm,
    op: Binary,
    left: Value,
    right: Value,
    in_place: bool,
) -> Outcome {
    let mut counts = Vec::new();
    for key in [vm.items(left)?, vm.items(right)?].concat() {
        let (a, b) = (vm.item(left, key)?, vm.item(right, key)?);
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
    vm.table_mut(result)?.clear();
    for (key, count) in counts {
        if vm.holds(Comparison::Greater, count, ZERO)? {
            vm.insert(result, key, count)?;
        }
    }
    Ok(result)
}

impl Vm<'_> {
    pub fn most_common(&mut self, counter: Value) -> Outcome<Vec<(Value, Value)>> {
        let swap =
            |entries: Vec<(Value, Value)>| entries.into_iter().map(|(a, b)| (b, a)).collect();
        let entries = self.entries(counter)?;
        self.sort(swap(entries), true).map(swap)
    }

    /// The names in `"a b"`, `"a, b"` or `["a", "b"]`.
    pub(super) fn names(&mut self, names: Value) -> Outcome<Vec<Symbol>> {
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
            .map(|name| self.text_of(name, "a name ").and_then(|name| self.symbol(&name)))
            .collect()
    }
}

fn named_tuple(vm: &mut Vm, a: Arguments) -> Outcome {
    let (name, names) = (vm.text_of(a[0], "a name ")?, vm.names(a[1])?);
    let defaults =
        a.keyword(vm.heap, "defaults").given().map_or(Ok(Vec::new()), |it| vm.items(it))?;
    let Some(required) = names.len().checked_sub(defaults.len()) else {
        raise!(TYPE_ERROR, "Got more default values than field names");
    };
    let id = vm.new_class(&name, Kind::Tuple, &[ClassId::NAMED_TUPLE])?;
    let class = vm.class_mut(id)?;
    (class.own, class.annotated) =
        (names[required..].iter().copied().zip(defaults).collect(), names);
    make_named_tuple(vm, id).and_then(|()| vm.index_class(id)).map(|()| id.into())
}

/// Turns the annotated names into fields, and their values into defaults.
pub fn make_named_tuple(vm: &mut Vm, id: ClassId) -> Outcome<()> {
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
    vm.define(id, "_fields", names).and_then(|()| vm.define(id, "__match_args__", names))
}
