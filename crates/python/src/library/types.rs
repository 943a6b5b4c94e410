//! Calling the built-in classes, and the methods of the smallest ones.

use super::{
    ANY_KEYWORD, MANY, Native, collections, dataclasses, dicts, enums, native, nothing, numbers,
};
use crate::error::{raise, unsupported};
use crate::vm::{Arguments, Range};
use crate::{ClassId, Layout, PyResult, Value, Vm};
use smallvec::SmallVec;

pub(super) const OBJECT: &[Native] = &[native("__init__", 0, MANY, |vm, args| {
    if args.values.len() + args.named.len() > 1 {
        raise!(TYPE_ERROR, "{}() takes no arguments", vm.heap.type_name(args[0]));
    }
    Ok(Value::None)
})
.with(ANY_KEYWORD)];

pub(super) const EXCEPTION: &[Native] = &[native("__init__", 0, MANY, |vm, args| {
    let (Value::Record(exception), arguments) = (args[0], vm.tuple(&args.values[1..])?) else {
        return Ok(Value::None);
    };
    nothing(vm.set_part(exception, 1, arguments))
})];

fn word<const INDEX: usize>(vm: &mut Vm, args: Arguments) -> PyResult {
    Ok(vm.heap.nth(args[0], INDEX).and_then(Value::given).unwrap_or(Value::None))
}

pub(super) const EXCEPTION_ARGUMENTS: &[Native] = &[native("args", 1, 1, word::<1>)];

pub(super) const BOUNDS: &[Native] = &[
    native("start", 1, 1, word::<0>),
    native("stop", 1, 1, word::<1>),
    native("step", 1, 1, word::<2>),
];

pub(super) const PROPERTY: &[Native] = &[native("setter", 1, 1, |vm, args| {
    vm.record(ClassId::PROPERTY, &[vm.heap.at(args[0], 0), args[1]])
})];

pub(super) const TYPING: &[Native] = &[
    native("cast", 2, 2, |_, args| Ok(args[1])),
    native("final", 1, 1, |_, args| Ok(args[0])),
    native("NewType", 2, 2, |_, args| Ok(args[1])),
    native("TypeVar", 1, MANY, |vm, _| vm.record(ClassId::HINT, &[])).with(&["bound"]),
];

/// Each has the name of its class, which it is given as the owner.
pub(super) const CONSTRUCTORS: &[Native] = &[
    native("range", 1, 3, range),
    native("list", 0, 1, |vm, args| {
        let items = items(vm, args)?;
        vm.list(&items)
    }),
    native("tuple", 0, 1, |vm, args| match args.get(0).class() {
        ClassId::TUPLE => Ok(args[0]),
        _ => {
            let items = items(vm, args)?;
            vm.tuple(&items)
        }
    }),
    native("set", 0, 1, set),
    native("frozenset", 0, 1, set),
    native("dict", 0, 1, dict).with(ANY_KEYWORD),
    native("OrderedDict", 0, 1, dict).with(ANY_KEYWORD),
    native("int", 0, 2, numbers::int).with(&["base"]),
    native("float", 0, 1, numbers::float),
    native("bool", 0, 1, |vm, args| Ok(vm.truth(args.get(0))?.into())),
    native("str", 0, 1, |vm, args| {
        let text = if args.values.is_empty() { String::new() } else { vm.str(args[0])? };
        vm.string(&text)
    }),
    native("type", 1, 3, |_, args| match args.values {
        [value] => Ok(value.class().into()),
        _ => Err(unsupported("Making a class with `type`")),
    }),
    native("enumerate", 1, 2, |vm, args| {
        let start = vm.integer(args.either(vm.heap, 1, "start").or(Value::Int(0)))?;
        combined_iterator(vm, args.owner, Value::Int(start), &args.values[..1])
    })
    .with(&["start"]),
    native("zip", 0, MANY, |vm, args| {
        let strict = vm.truth(args.keyword(vm.heap, "strict"))?;
        combined_iterator(vm, args.owner, strict.into(), args.values)
    })
    .with(&["strict"]),
    native("map", 2, MANY, |vm, args| {
        combined_iterator(vm, args.owner, args[0], &args.values[1..])
    }),
    native("filter", 2, 2, |vm, args| {
        combined_iterator(vm, args.owner, args[0], &args.values[1..])
    }),
    native("reversed", 1, 1, reversed),
    native("deque", 0, 2, collections::deque).with(&["iterable", "maxlen"]),
    native("defaultdict", 0, 2, collections::default_dict).with(ANY_KEYWORD),
    native("Counter", 0, 1, collections::counter).with(ANY_KEYWORD),
    native("slice", 1, 3, |vm, args| match *args.values {
        [stop] => vm.record(args.owner, &[Value::None, stop, Value::None]),
        _ => vm.record(args.owner, &[args[0], args[1], args.get(2).or(Value::None)]),
    }),
    native("property", 1, 2, |vm, args| {
        vm.record(args.owner, &[args[0], args.get(1).or(Value::None)])
    }),
    native("staticmethod", 1, 1, |vm, args| vm.record(args.owner, args.values)),
    native("classmethod", 1, 1, |vm, args| vm.record(args.owner, args.values)),
    native("super", 2, 2, |vm, args| {
        let Some(class) = args[0].as_class() else {
            raise!(
                TYPE_ERROR,
                "super() argument 1 must be a type, not {}",
                vm.heap.type_name(args[0])
            );
        };
        let derives = |id: ClassId| vm.heap.class(id).derives_from(class);
        if !derives(args[1].class()) && !args[1].as_class().is_some_and(derives) {
            raise!(TYPE_ERROR, "super(type, obj): obj must be an instance or subtype of type");
        }
        vm.record(args.owner, args.values)
    }),
    native("auto", 0, 0, |vm, args| vm.record(args.owner, &[])),
];

/// Calls a class whose instances are not plain objects.
pub(crate) fn construct(vm: &mut Vm, id: ClassId, arguments: Arguments) -> PyResult {
    let class = vm.heap.class(id);
    let arguments = Arguments { owner: id, ..arguments };
    match class.layout {
        Layout::Enum => enums::call(vm, id, arguments),
        Layout::Tuple if !id.is_built_in() => dataclasses::fill_fields(vm, id, arguments),
        _ => Err(unsupported(&format!("Calling `{}(...)`", class.name))),
    }
}

fn items(vm: &mut Vm, args: Arguments) -> PyResult<Vec<Value>> {
    args.values.first().map_or(Ok(Vec::new()), |iterable| vm.items(*iterable))
}

fn dict(vm: &mut Vm, args: Arguments) -> PyResult {
    match args.values {
        // A copy has every key in place already.
        [original] if [original.class(), args.owner] == [ClassId::DICT; 2] => {
            vm.tidy(original.reference())?;
            let copy = vm.shallow_copy(*original)?;
            dicts::update(vm, copy, args.rest())
        }
        _ => {
            let dict = vm.new_table(args.owner)?;
            dicts::update(vm, dict, args)
        }
    }
}

fn set(vm: &mut Vm, args: Arguments) -> PyResult {
    if args.values.is_empty() { vm.new_table(args.owner) } else { vm.set_of(args.owner, args[0]) }
}

fn range(vm: &mut Vm, args: Arguments) -> PyResult {
    let Range { start, stop, step } = range_of(vm, args)?;
    vm.range(start, stop, step)
}

pub(super) fn range_of(vm: &Vm, args: Arguments) -> PyResult<Range> {
    let (start, stop) = if args.values.len() == 1 {
        (0, vm.integer(args[0])?)
    } else {
        (vm.integer(args[0])?, vm.integer(args[1])?)
    };
    match vm.integer(args.get(2).or(Value::Int(1)))? {
        0 => raise!(VALUE_ERROR, "range() arg 3 must not be zero"),
        step => Ok(Range { start, stop, step }),
    }
}

/// An iterator that draws on others.
fn combined_iterator(vm: &mut Vm, class: ClassId, first: Value, iterables: &[Value]) -> PyResult {
    let mut words = SmallVec::<[Value; 4]>::from_slice(&[first]);
    for &iterable in iterables {
        words.push(vm.iterate(iterable)?);
    }
    vm.record(class, &words)
}

fn reversed(vm: &mut Vm, args: Arguments) -> PyResult {
    let sequence = match vm.heap.layout(args[0]) {
        _ if let Some(range) = Range::of(vm.heap, args[0]) => {
            return vm.count(
                range.nth(range.len().wrapping_sub(1)),
                range.step.wrapping_neg(),
                range.len(),
            );
        }
        Layout::List | Layout::Tuple => args[0],
        Layout::Instance if vm.is_iterable(args[0]) => {
            return Err(unsupported("`reversed` of an object of your own class"));
        }
        layout if vm.is_iterable(args[0]) && !matches!(layout, Layout::Set | Layout::Iterator) => {
            items(vm, args).and_then(|items| vm.tuple(&items))?
        }
        _ => raise!(TYPE_ERROR, "'{}' object is not reversible", vm.heap.type_name(args[0])),
    };
    let len = vm.len(sequence)?;
    vm.record(ClassId::REVERSED, &[sequence, Value::Int(len)])
}
