//! Calling the built-in classes, and the methods of the smallest ones.

use super::{
    ANY_KEYWORD, MANY, Native, collections, dataclasses, dicts, enums, native, nothing, numbers,
};
use crate::error::{raise, unsupported};
use crate::vm::{Arguments, Range};
use crate::{ClassId, Kind, Outcome, Value, Vm};

pub(super) const OBJECT: &[Native] = &[native("__init__", 0, MANY, |vm, a| {
    if a.values.len() + a.named.len() > 1 {
        raise!(TYPE_ERROR, "{}() takes no arguments", vm.heap.type_name(a[0]));
    }
    Ok(Value::None)
})
.with(ANY_KEYWORD)];

pub(super) const EXCEPTION: &[Native] = &[native("__init__", 0, MANY, |vm, a| {
    let (Value::Record(exception), arguments) = (a[0], vm.tuple(&a.values[1..])?) else {
        return Ok(Value::None);
    };
    nothing(vm.set_word(exception, 1, arguments))
})];

fn word<const INDEX: usize>(vm: &mut Vm, a: Arguments) -> Outcome {
    Ok(vm.heap.nth(a[0], INDEX).and_then(Value::given).unwrap_or(Value::None))
}

pub(super) const EXCEPTION_ARGUMENTS: &[Native] = &[native("args", 1, 1, word::<1>)];

pub(super) const BOUNDS: &[Native] = &[
    native("start", 1, 1, word::<0>),
    native("stop", 1, 1, word::<1>),
    native("step", 1, 1, word::<2>),
];

pub(super) const PROPERTY: &[Native] = &[native("setter", 1, 1, |vm, a| {
    vm.record(ClassId::PROPERTY, &[vm.heap.parts(a[0])[0], a[1]])
})];

pub(super) const TYPING: &[Native] = &[
    native("cast", 2, 2, |_, a| Ok(a[1])),
    native("final", 1, 1, |_, a| Ok(a[0])),
    native("NewType", 2, 2, |_, a| Ok(a[1])),
    native("TypeVar", 1, MANY, |vm, _| vm.record(ClassId::HINT, &[])).with(&["bound"]),
];

/// Each has the name of its class, which it is given as the owner.
pub(super) const CONSTRUCTORS: &[Native] = &[
    native("range", 1, 3, range),
    native("list", 0, 1, |vm, a| items(vm, a).and_then(|items| vm.list(items))),
    native("tuple", 0, 1, |vm, a| match a.get(0).class() {
        ClassId::TUPLE => Ok(a[0]),
        _ => items(vm, a).and_then(|items| vm.tuple(&items)),
    }),
    native("set", 0, 1, set),
    native("frozenset", 0, 1, set),
    native("dict", 0, 1, dict).with(ANY_KEYWORD),
    native("OrderedDict", 0, 1, dict).with(ANY_KEYWORD),
    native("int", 0, 2, numbers::int).with(&["base"]),
    native("float", 0, 1, numbers::float),
    native("bool", 0, 1, |vm, a| Ok(vm.truth(a.get(0))?.into())),
    native("str", 0, 1, |vm, a| {
        let text = if a.values.is_empty() { String::new() } else { vm.str(a[0])? };
        vm.string(&text)
    }),
    native("type", 1, 3, |_, a| match a.values {
        [value] => Ok(value.class().into()),
        _ => Err(unsupported("Making a class with `type`")),
    }),
    native("enumerate", 1, 2, |vm, a| {
        let start = vm.integer(a.either(vm.heap, 1, "start").or(Value::Int(0)))?;
        drawing_on(vm, a.owner, Value::Int(start), &a.values[..1])
    })
    .with(&["start"]),
    native("zip", 0, MANY, |vm, a| {
        let strict = vm.truth(a.keyword(vm.heap, "strict"))?;
        drawing_on(vm, a.owner, strict.into(), a.values)
    })
    .with(&["strict"]),
    native("map", 2, MANY, |vm, a| drawing_on(vm, a.owner, a[0], &a.values[1..])),
    native("filter", 2, 2, |vm, a| drawing_on(vm, a.owner, a[0], &a.values[1..])),
    native("reversed", 1, 1, reversed),
    native("deque", 0, 2, collections::deque).with(&["iterable", "maxlen"]),
    native("defaultdict", 0, 2, collections::default_dict).with(ANY_KEYWORD),
    native("Counter", 0, 1, collections::counter).with(ANY_KEYWORD),
    native("slice", 1, 3, |vm, a| match *a.values {
        [stop] => vm.record(a.owner, &[Value::None, stop, Value::None]),
        _ => vm.record(a.owner, &[a[0], a[1], a.get(2).or(Value::None)]),
    }),
    native("property", 1, 2, |vm, a| vm.record(a.owner, &[a[0], a.get(1).or(Value::None)])),
    native("staticmethod", 1, 1, |vm, a| vm.record(a.owner, a.values)),
    native("classmethod", 1, 1, |vm, a| vm.record(a.owner, a.values)),
    native("super", 2, 2, |vm, a| {
        let Some(class) = a[0].as_class() else {
            raise!(
                TYPE_ERROR,
                "super() argument 1 must be a type, not {}",
                vm.heap.type_name(a[0])
            );
        };
        let derives = |id: ClassId| vm.heap.class(id).derives_from(class);
        if !derives(a[1].class()) && !a[1].as_class().is_some_and(derives) {
            raise!(TYPE_ERROR, "super(type, obj): obj must be an instance or subtype of type");
        }
        vm.record(a.owner, a.values)
    }),
    native("auto", 0, 0, |vm, a| vm.record(a.owner, &[])),
];

/// Calls a class whose instances are not plain objects.
pub fn construct(vm: &mut Vm, id: ClassId, arguments: Arguments) -> Outcome {
    let (class, arguments) = (vm.heap.class(id), Arguments { owner: id, ..arguments });
    match class.kind {
        Kind::Enum => enums::call(vm, id, arguments),
        Kind::Tuple if !id.is_built_in() => dataclasses::fill_fields(vm, id, arguments),
        _ if let Some(native) = class.constructor => {
            native.check(vm.heap, arguments, None)?;
            (native.run)(vm, arguments)
        }
        _ => Err(unsupported(&format!("Calling `{}(...)`", class.name))),
    }
}

fn items(vm: &mut Vm, a: Arguments) -> Outcome<Vec<Value>> {
    a.values.first().map_or(Ok(Vec::new()), |iterable| vm.items(*iterable))
}

fn dict(vm: &mut Vm, a: Arguments) -> Outcome {
    let dict = vm.new_table(a.owner)?;
    dicts::update(vm, dict, a)
}

fn set(vm: &mut Vm, a: Arguments) -> Outcome {
    if a.values.is_empty() { vm.new_table(a.owner) } else { vm.set_of(a.owner, a[0]) }
}

fn range(vm: &mut Vm, a: Arguments) -> Outcome {
    let (start, stop) = if a.values.len() == 1 {
        (0, vm.integer(a[0])?)
    } else {
        (vm.integer(a[0])?, vm.integer(a[1])?)
    };
    match vm.integer(a.get(2).or(Value::Int(1)))? {
        0 => raise!(VALUE_ERROR, "range() arg 3 must not be zero"),
        step => vm.range(start, stop, step),
    }
}

/// An iterator that draws on others.
fn drawing_on(vm: &mut Vm, class: ClassId, first: Value, iterables: &[Value]) -> Outcome {
    let mut words = vec![first];
    for &iterable in iterables {
        words.push(vm.iterate(iterable)?);
    }
    vm.record(class, &words)
}

fn reversed(vm: &mut Vm, a: Arguments) -> Outcome {
    let sequence = match vm.heap.kind(a[0]) {
        _ if let Some(range) = Range::of(vm.heap, a[0]) => {
            return vm.count(
                range.nth(range.len().wrapping_sub(1)),
                range.step.wrapping_neg(),
                range.len(),
            );
        }
        Kind::List | Kind::Tuple => a[0],
        Kind::Instance if vm.is_iterable(a[0]) => {
            return Err(unsupported("`reversed` of an object of your own class"));
        }
        kind if vm.is_iterable(a[0]) && !matches!(kind, Kind::Set | Kind::Iterator) => {
            items(vm, a).and_then(|items| vm.tuple(&items))?
        }
        _ => raise!(TYPE_ERROR, "'{}' object is not reversible", vm.heap.type_name(a[0])),
    };
    let len = vm.len(sequence)?;
    vm.record(ClassId::REVERSED, &[sequence, Value::Int(len)])
}
