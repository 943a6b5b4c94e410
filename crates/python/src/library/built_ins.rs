//! The built-in functions that are not about numbers.

use super::{MANY, Native, native, nothing};
use crate::code::{Binary, Comparison};
use crate::error::{Raised, error, raise, unsupported};
use crate::vm::Arguments;
use crate::{ClassId, PyResult, Symbol, Value, Vm};

pub(super) const FUNCTIONS: &[Native] = &[
    native("len", 1, 1, |vm, args| vm.len(args[0]).map(Value::Int)),
    native("isinstance", 2, 2, |vm, args| {
        Ok(vm.is_among(args[0].class(), args[1], "isinstance")?.into())
    }),
    native("issubclass", 2, 2, |vm, args| match args[0].as_class() {
        Some(class) => Ok(vm.is_among(class, args[1], "issubclass")?.into()),
        None => raise!(TYPE_ERROR, "issubclass() arg 1 must be a class"),
    }),
    native("callable", 1, 1, |vm, args| Ok(vm.is_callable(args[0]).into())),
    native("hash", 1, 1, |vm, args| vm.hash(args[0]).map(Value::Int)),
    native("getattr", 2, 3, |vm, args| match args.get(2) {
        Value::Unset => {
            let name = name(vm, args[1])?;
            vm.attribute(args[0], name)
        }
        default => Ok(optional_attribute(vm, args)?.or(default)),
    }),
    native("hasattr", 2, 2, |vm, args| Ok(optional_attribute(vm, args)?.is_set().into())),
    native("setattr", 3, 3, |vm, args| {
        nothing(name(vm, args[1]).and_then(|name| vm.store_attribute(args[0], name, args[2])))
    }),
    native("delattr", 2, 2, |vm, args| {
        nothing(name(vm, args[1]).and_then(|name| vm.store_attribute(args[0], name, Value::Unset)))
    }),
    native("iter", 1, 2, |vm, args| {
        if args.get(1).is_set() {
            Err(unsupported("`iter` with two arguments"))
        } else {
            vm.iterate(args[0])
        }
    }),
    native("next", 1, 2, |vm, args| {
        if !vm.is_iterator(args[0]) {
            raise!(TYPE_ERROR, "'{}' object is not an iterator", vm.heap.type_name(args[0]));
        }
        match vm.next(args[0])?.or(args.get(1)) {
            Value::Unset => Err(vm.exception(ClassId::STOP_ITERATION, &[])),
            item => Ok(item),
        }
    }),
    native("any", 1, 1, |vm, args| Ok(some_is(vm, args[0], true)?.into())),
    native("all", 1, 1, |vm, args| Ok((!some_is(vm, args[0], false)?).into())),
    native("max", 1, MANY, |vm, args| extreme(vm, args, Comparison::Greater, "max"))
        .with(&["key", "default"]),
    native("min", 1, MANY, |vm, args| extreme(vm, args, Comparison::Less, "min"))
        .with(&["key", "default"]),
    native("sum", 1, 2, sum).with(&["start"]),
    native("sorted", 1, 1, |vm, args| {
        let items = vm.items(args[0]).and_then(|items| vm.sort_by_options(items, args))?;
        vm.list(&items)
    })
    .with(&["key", "reverse"]),
    native("repr", 1, 1, |vm, args| {
        let text = vm.repr(args[0])?;
        vm.string(&text)
    }),
    native("ascii", 1, 1, |vm, args| {
        let text = vm.convert_and_format(args[0], b'a', "")?;
        vm.string(&text)
    }),
    native("format", 1, 2, |vm, args| {
        let format = if args.get(1).is_set() {
            vm.text_of(args[1], "format() argument 2 ")?
        } else {
            "".into()
        };
        let text = vm.format(args[0], &format)?;
        vm.string(&text)
    }),
    native("chr", 1, 1, |vm, args| match vm.integer(args[0])? {
        0xd800..0xe000 => Err(unsupported("A surrogate character")),
        code @ 0..0x11_0000 => {
            vm.string(&char::from_u32(code as u32).unwrap_or_default().to_string())
        }
        code if i32::try_from(code).is_err() => {
            raise!(OVERFLOW_ERROR, "Python int too large to convert to C int")
        }
        _ => raise!(VALUE_ERROR, "chr() arg not in range(0x110000)"),
    }),
    native("ord", 1, 1, |vm, args| {
        let Some(text) = vm.heap.as_str(args[0]) else {
            raise!(
                TYPE_ERROR,
                "ord() expected string of length 1, but {} found",
                vm.heap.type_name(args[0])
            );
        };
        match text.parse::<char>() {
            Ok(letter) => Ok(Value::Int(u32::from(letter).into())),
            Err(_) => raise!(
                TYPE_ERROR,
                "ord() expected a character, but string of length {} found",
                vm.len(args[0])?
            ),
        }
    }),
    native("print", 0, MANY, print).with(&["sep", "end", "flush"]),
];

fn name(vm: &mut Vm, name: Value) -> PyResult<Symbol> {
    match vm.heap.plain(name) {
        Value::Str(name) => Ok(name),
        _ => raise!(TYPE_ERROR, "attribute name must be string, not '{}'", vm.heap.type_name(name)),
    }
}

fn optional_attribute(vm: &mut Vm, args: Arguments) -> PyResult {
    let found = name(vm, args[1]).and_then(|name| vm.find_attribute(args[0], name));
    Ok(vm.unless(ClassId::ATTRIBUTE_ERROR, found)?.unwrap_or(Value::Unset))
}

fn some_is(vm: &mut Vm, iterable: Value, wanted: bool) -> PyResult<bool> {
    let mut cursor = vm.cursor(iterable)?;
    while let Some(item) = vm.pull(&mut cursor)? {
        if vm.truth(item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

fn extreme(vm: &mut Vm, args: Arguments, better: Comparison, name: &str) -> PyResult {
    if let (&[mut best, ref others @ ..], []) = (args.values, args.named)
        && !others.is_empty()
    {
        vm.spend(others.len() - 1)?;
        for &other in others {
            if vm.holds(better, other, best)? {
                best = other;
            }
        }
        return Ok(best);
    }
    let key = args.keyword(vm.heap, "key").given();
    let default = args.keyword(vm.heap, "default");
    let iterable = match args.values {
        [iterable] => *iterable,
        _ if default.is_set() => raise!(
            TYPE_ERROR,
            "Cannot specify a default for {name}() with multiple positional arguments"
        ),
        values => vm.tuple(values)?,
    };
    let mut cursor = vm.cursor(iterable)?;
    let mut best = default;
    let mut record = Value::Unset;
    while let Some(item) = vm.pull(&mut cursor)? {
        let score = key.map_or(Ok(item), |key| vm.call(key, &[item]))?;
        if !record.is_set() || vm.holds(better, score, record)? {
            best = item;
            record = score;
        }
    }
    if best.is_set() { Ok(best) } else { Err(no_extreme(better)) }
}

/// The error of `max` or `min` without any item.
pub(crate) fn no_extreme(better: Comparison) -> Box<Raised> {
    let name = if better == Comparison::Greater { "max" } else { "min" };
    error!(VALUE_ERROR, "{name}() arg is an empty sequence").cure("Give it a `default=...`.")
}

fn sum(vm: &mut Vm, args: Arguments) -> PyResult {
    let mut cursor = vm.cursor(args[0])?;
    let mut total = args.either(vm.heap, 1, "start").or(Value::Int(0));
    if total.class() == ClassId::STR {
        raise!(TYPE_ERROR, "sum() can't sum strings [use ''.join(seq) instead]");
    }
    while let Some(item) = vm.pull(&mut cursor)? {
        total = vm.binary(Binary::Add, total, item, false)?;
    }
    Ok(total)
}

fn print(vm: &mut Vm, args: Arguments) -> PyResult {
    const COST: usize = 20;
    let mut option = |name: &str, default: &str| match args.keyword(vm.heap, name).given() {
        Some(value) if vm.heap.as_str(value).is_none() => {
            raise!(TYPE_ERROR, "{name} must be None or a string, not {}", vm.heap.type_name(value))
        }
        Some(value) => vm.text_of(value, ""),
        None => Ok(default.into()),
    };
    let separator = option("sep", " ")?;
    let end = option("end", "\n")?;
    for (index, &value) in args.values.iter().enumerate() {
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
