//! The built-in functions that are not about numbers.

use super::{MANY, Native, native, nothing};
use crate::code::{Binary, Comparison};
use crate::error::{Raised, error, raise, unsupported};
use crate::vm::Arguments;
use crate::{ClassId, Outcome, Symbol, Value, Vm};

pub(super) const FUNCTIONS: &[Native] = &[
    native("len", 1, 1, |vm, a| vm.len(a[0]).map(Value::Int)),
    native("isinstance", 2, 2, |vm, a| Ok(vm.is_among(a[0].class(), a[1], "isinstance")?.into())),
    native("issubclass", 2, 2, |vm, a| match a[0].as_class() {
        Some(class) => Ok(vm.is_among(class, a[1], "issubclass")?.into()),
        None => raise!(TYPE_ERROR, "issubclass() arg 1 must be a class"),
    }),
    native("callable", 1, 1, |vm, a| Ok(vm.is_callable(a[0]).into())),
    native("hash", 1, 1, |vm, a| vm.hash(a[0]).map(Value::Int)),
    native("getattr", 2, 3, |vm, a| match a.get(2) {
        Value::Unset => name(vm, a[1]).and_then(|name| vm.attribute(a[0], name)),
        default => Ok(optional_attribute(vm, a)?.or(default)),
    }),
    native("hasattr", 2, 2, |vm, a| Ok(optional_attribute(vm, a)?.is_set().into())),
    native("setattr", 3, 3, |vm, a| {
        nothing(name(vm, a[1]).and_then(|name| vm.store_attribute(a[0], name, a[2])))
    }),
    native("delattr", 2, 2, |vm, a| {
        nothing(name(vm, a[1]).and_then(|name| vm.store_attribute(a[0], name, Value::Unset)))
    }),
    native("iter", 1, 2, |vm, a| {
        if a.get(1).is_set() {
            Err(unsupported("`iter` with two arguments"))
        } else {
            vm.iterate(a[0])
        }
    }),
    native("next", 1, 2, |vm, a| {
        if !vm.is_iterator(a[0]) {
            raise!(TYPE_ERROR, "'{}' object is not an iterator", vm.heap.type_name(a[0]));
        }
        match vm.next(a[0])?.or(a.get(1)) {
            Value::Unset => Err(vm.exception(ClassId::STOP_ITERATION, &[])),
            item => Ok(item),
        }
    }),
    native("any", 1, 1, |vm, a| Ok(some_is(vm, a[0], true)?.into())),
    native("all", 1, 1, |vm, a| Ok((!some_is(vm, a[0], false)?).into())),
    native("max", 1, MANY, |vm, a| extreme(vm, a, Comparison::Greater, "max"))
        .with(&["key", "default"]),
    native("min", 1, MANY, |vm, a| extreme(vm, a, Comparison::Less, "min"))
        .with(&["key", "default"]),
    native("sum", 1, 2, sum).with(&["start"]),
    native("sorted", 1, 1, |vm, a| {
        let items = vm.items(a[0]).and_then(|items| vm.sort_by_options(items, a))?;
        vm.list(items)
    })
    .with(&["key", "reverse"]),
    native("repr", 1, 1, |vm, a| vm.repr(a[0]).and_then(|text| vm.string(&text))),
    native("ascii", 1, 1, |vm, a| {
        vm.convert_and_format(a[0], b'a', "").and_then(|text| vm.string(&text))
    }),
    native("format", 1, 2, |vm, a| {
        let format =
            if a.get(1).is_set() { vm.text_of(a[1], "format() argument 2 ")? } else { "".into() };
        vm.format(a[0], &format).and_then(|text| vm.string(&text))
    }),
    native("chr", 1, 1, |vm, a| match vm.integer(a[0])? {
        0xd800..0xe000 => Err(unsupported("A surrogate character")),
        code @ 0..0x11_0000 => {
            vm.string(&char::from_u32(code as u32).unwrap_or_default().to_string())
        }
        code if i32::try_from(code).is_err() => {
            raise!(OVERFLOW_ERROR, "Python int too large to convert to C int")
        }
        _ => raise!(VALUE_ERROR, "chr() arg not in range(0x110000)"),
    }),
    native("ord", 1, 1, |vm, a| {
        let Some(text) = vm.heap.as_str(a[0]) else {
            raise!(
                TYPE_ERROR,
                "ord() expected string of length 1, but {} found",
                vm.heap.type_name(a[0])
            );
        };
        match text.parse::<char>() {
            Ok(letter) => Ok(Value::Int(u32::from(letter).into())),
            Err(_) => raise!(
                TYPE_ERROR,
                "ord() expected a character, but string of length {} found",
                vm.len(a[0])?
            ),
        }
    }),
    native("print", 0, MANY, print).with(&["sep", "end", "flush"]),
];

fn name(vm: &mut Vm, name: Value) -> Outcome<Symbol> {
    match vm.heap.plain(name) {
        Value::Str(name) => Ok(name),
        _ => raise!(TYPE_ERROR, "attribute name must be string, not '{}'", vm.heap.type_name(name)),
    }
}

fn optional_attribute(vm: &mut Vm, a: Arguments) -> Outcome {
    let found = name(vm, a[1]).and_then(|name| vm.find_attribute(a[0], name));
    Ok(vm.unless(ClassId::ATTRIBUTE_ERROR, found)?.unwrap_or(Value::Unset))
}

fn some_is(vm: &mut Vm, iterable: Value, wanted: bool) -> Outcome<bool> {
    let iterator = vm.iterate(iterable)?;
    while let Some(item) = vm.pull(iterator)? {
        if vm.truth(item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

fn extreme(vm: &mut Vm, a: Arguments, better: Comparison, name: &str) -> Outcome {
    if let (&[first, second], []) = (a.values, a.named) {
        return Ok(if vm.holds(better, second, first)? { second } else { first });
    }
    let (key, default) = (a.keyword(vm.heap, "key").given(), a.keyword(vm.heap, "default"));
    let iterable = match a.values {
        [iterable] => *iterable,
        _ if default.is_set() => raise!(
            TYPE_ERROR,
            "Cannot specify a default for {name}() with multiple positional arguments"
        ),
        values => vm.tuple(values)?,
    };
    let (iterator, mut best, mut record) = (vm.iterate(iterable)?, default, Value::Unset);
    while let Some(item) = vm.pull(iterator)? {
        let score = key.map_or(Ok(item), |key| vm.call(key, &[item]))?;
        if !record.is_set() || vm.holds(better, score, record)? {
            (best, record) = (item, score);
        }
    }
    if best.is_set() { Ok(best) } else { Err(no_extreme(better)) }
}

/// The error of `max` or `min` without any item.
pub fn no_extreme(better: Comparison) -> Box<Raised> {
    let name = if better == Comparison::Greater { "max" } else { "min" };
    error!(VALUE_ERROR, "{name}() arg is an empty sequence").cure("Give it a `default=...`.")
}

fn sum(vm: &mut Vm, a: Arguments) -> Outcome {
    let (iterator, mut total) =
        (vm.iterate(a[0])?, a.either(vm.heap, 1, "start").or(Value::Int(0)));
    if total.class() == ClassId::STR {
        raise!(TYPE_ERROR, "sum() can't sum strings [use ''.join(seq) instead]");
    }
    while let Some(item) = vm.pull(iterator)? {
        total = vm.binary(Binary::Add, total, item, false)?;
    }
    Ok(total)
}

fn print(vm: &mut Vm, a: Arguments) -> Outcome {
    const COST: usize = 20;
    let mut option = |name: &str, default: &str| match a.keyword(vm.heap, name).given() {
        Some(value) if vm.heap.as_str(value).is_none() => {
            raise!(TYPE_ERROR, "{name} must be None or a string, not {}", vm.heap.type_name(value))
        }
        Some(value) => vm.text_of(value, ""),
        None => Ok(default.into()),
    };
    let (separator, end) = (option("sep", " ")?, option("end", "\n")?);
    for (index, &value) in a.values.iter().enumerate() {
        if index > 0 {
            vm.spend_on_text(separator.len())?;
            vm.host()?.print(&separator);
        }
        let text = vm.str(value)?;
        vm.host()?.print(&text);
    }
    vm.host()?.print(&end);
    nothing(vm.spend(COST))
}
