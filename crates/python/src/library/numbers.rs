//! `int`, `float`, and the built-in functions on them.

use super::{Native, native};
use crate::class::Special;
use crate::code::Binary;
use crate::error::{error, overflow, raise};
use crate::text::quoted;
use crate::vm::Arguments;
use crate::{PyResult, Value, Vm};
use std::num::IntErrorKind;

pub(super) const FUNCTIONS: &[Native] = &[
    native("abs", 1, 1, |vm, args| {
        match (vm.call_special(Special::Abs, args.values)?, vm.heap.plain(args[0])) {
            (Some(result), _) => Ok(result),
            (_, Value::Float(float)) => Ok(float.get().abs().into()),
            (_, number) if let Some(int) = number.as_int() => {
                int.checked_abs().map(Value::Int).ok_or_else(overflow)
            }
            _ => raise!(TYPE_ERROR, "bad operand type for abs(): '{}'", vm.heap.type_name(args[0])),
        }
    }),
    native("divmod", 2, 2, divmod),
    native("pow", 2, 3, pow),
    native("round", 1, 2, round).with(&["ndigits"]),
    native("bin", 1, 1, |vm, args| in_base(vm, args[0], "#b")),
    native("oct", 1, 1, |vm, args| in_base(vm, args[0], "#o")),
    native("hex", 1, 1, |vm, args| in_base(vm, args[0], "#x")),
];

pub(super) const INT: &[Native] = &[
    native("bit_length", 0, 0, |vm, args| {
        Ok(Value::Int((64 - vm.integer(args[0])?.unsigned_abs().leading_zeros()).into()))
    }),
    native("bit_count", 0, 0, |vm, args| {
        Ok(Value::Int(vm.integer(args[0])?.unsigned_abs().count_ones().into()))
    }),
];

pub(super) const FLOAT: &[Native] =
    &[native("is_integer", 0, 0, |vm, args| Ok((vm.real(args[0])?.fract() == 0.0).into()))];

impl Vm<'_> {
    /// An argument that must be a number.
    pub(crate) fn real(&self, value: Value) -> PyResult<f64> {
        self.heap.plain(value).as_float().ok_or_else(|| {
            error!(TYPE_ERROR, "must be real number, not {}", self.heap.type_name(value))
        })
    }
}

/// Rounds towards zero.
pub(crate) fn float_to_int(float: f64) -> PyResult<i64> {
    if float.is_nan() {
        raise!(VALUE_ERROR, "cannot convert float NaN to integer");
    } else if float.is_infinite() {
        raise!(OVERFLOW_ERROR, "cannot convert float infinity to integer");
    }
    // The first float that is too large is also the nearest to the largest integer.
    let fits = (i64::MIN as f64..i64::MAX as f64).contains(&float);
    if fits { Ok(float as i64) } else { Err(overflow()) }
}

fn in_base(vm: &mut Vm, value: Value, format: &str) -> PyResult {
    let text = vm.format(Value::Int(vm.integer(value)?), format)?;
    vm.string(&text)
}

/// Without the underscores, each of which must stand between two digits.
fn ungrouped(text: &str, is_digit: fn(char) -> bool) -> Option<String> {
    let joined =
        |(at, _)| text[..at].ends_with(is_digit) && text[at + 1usize..].starts_with(is_digit);
    text.match_indices('_').all(joined).then(|| text.replace('_', ""))
}

pub(super) fn int(vm: &mut Vm, args: Arguments) -> PyResult {
    let value = vm.heap.plain(args.get(0).or(Value::Int(0)));
    let base = args.either(vm.heap, 1, "base");
    match value {
        Value::Str(_) => {}
        _ if base.is_set() => {
            raise!(TYPE_ERROR, "int() can't convert non-string with explicit base")
        }
        Value::Float(float) => return float_to_int(float.get()).map(Value::Int),
        _ if let Some(int) = value.as_int() => return Ok(Value::Int(int)),
        _ => raise!(
            TYPE_ERROR,
            "int() argument must be a string, a bytes-like object or a real number, not '{}'",
            vm.heap.type_name(value)
        ),
    }
    let text = vm.text_of(value, "")?;
    if let (Value::Unset, Ok(int)) = (base, text.parse()) {
        return Ok(Value::Int(int));
    }
    let base = vm.integer(base.or(Value::Int(10)))?;
    if base != 0 && !(2..=36).contains(&base) {
        raise!(VALUE_ERROR, "int() base must be >= 2 and <= 36, or 0");
    }
    let lower = text.trim().to_ascii_lowercase();
    let (sign, digits) = lower.split_at(usize::from(lower.starts_with(['+', '-'])));
    let prefixed = [("0b", 2), ("0o", 8), ("0x", 16)].into_iter().find_map(|(prefix, radix)| {
        Some((digits.strip_prefix(prefix).filter(|_| base == 0 || base == radix)?, radix))
    });
    let (digits, radix) = prefixed.unwrap_or((digits, if base == 0 { 10 } else { base }));
    let digits =
        ungrouped(digits, |it| it.is_ascii_alphanumeric()).filter(|it| !it.starts_with(['+', '-']));
    match i64::from_str_radix(&format!("{sign}{}", digits.unwrap_or_default()), radix as u32) {
        Ok(int) => Ok(Value::Int(int)),
        Err(error)
            if matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) =>
        {
            Err(overflow())
        }
        Err(_) => {
            raise!(VALUE_ERROR, "invalid literal for int() with base {base}: {}", quoted(&text))
        }
    }
}

pub(super) fn float(vm: &mut Vm, args: Arguments) -> PyResult {
    match vm.heap.plain(args.get(0).or(Value::Int(0))) {
        value if let Some(float) = value.as_float() => Ok(float.into()),
        value @ Value::Str(_) => {
            let text = vm.text_of(value, "")?;
            let parsed = ungrouped(text.trim(), |it| it.is_ascii_digit())
                .and_then(|it| it.parse::<f64>().ok());
            parsed.map(Value::from).ok_or_else(|| {
                error!(VALUE_ERROR, "could not convert string to float: {}", quoted(&text))
            })
        }
        other => raise!(
            TYPE_ERROR,
            "float() argument must be a string or a real number, not '{}'",
            vm.heap.type_name(other)
        ),
    }
}

fn divmod(vm: &mut Vm, args: Arguments) -> PyResult {
    match (vm.real(args[0]), vm.real(args[1])) {
        (Ok(_), Ok(0.0)) if vm.integer(args[0]).and(vm.integer(args[1])).is_err() => {
            raise!(ZERO_DIVISION_ERROR, "float divmod()")
        }
        (Ok(_), Ok(_)) => {
            let parts = [
                vm.binary(Binary::FloorDivide, args[0], args[1], false)?,
                vm.binary(Binary::Modulo, args[0], args[1], false)?,
            ];
            vm.tuple(&parts)
        }
        _ => raise!(
            TYPE_ERROR,
            "unsupported operand type(s) for divmod(): '{}' and '{}'",
            vm.heap.type_name(args[0]),
            vm.heap.type_name(args[1])
        ),
    }
}

/// The inverse modulo `modulus`, by the extended Euclidean algorithm.
fn inverse(number: i128, modulus: i128) -> Option<i128> {
    let mut remainders = [modulus, number];
    let mut factors = [0, 1];
    while remainders[1] != 0 {
        let quotient = remainders[0] / remainders[1];
        remainders = [remainders[1], remainders[0] % remainders[1]];
        factors = [factors[1], factors[0] - quotient * factors[1]];
    }
    (remainders[0] == 1).then(|| factors[0].rem_euclid(modulus))
}

fn pow(vm: &mut Vm, args: Arguments) -> PyResult {
    let Some(modulus) = args.get(2).given() else {
        return vm.binary(Binary::Power, args[0], args[1], false);
    };
    let [Ok(base), Ok(exponent), Ok(modulus)] =
        [args[0], args[1], modulus].map(|it| vm.integer(it).map(i128::from))
    else {
        raise!(TYPE_ERROR, "pow() 3rd argument not allowed unless all arguments are integers");
    };
    if modulus == 0 {
        raise!(VALUE_ERROR, "pow() 3rd argument cannot be 0");
    }
    vm.spend(512)?;
    let size = modulus.abs();
    let mut base = base.rem_euclid(modulus);
    if exponent < 0 {
        let Some(inverse) = inverse(base, size) else {
            raise!(VALUE_ERROR, "base is not invertible for the given modulus");
        };
        base = inverse;
    }
    let mut power = 1;
    for bit in (0..64).rev() {
        power = power * power % size;
        if exponent.abs() >> bit & 1 == 1 {
            power = power * base % size;
        }
    }
    Ok(Value::Int((if modulus < 0 && power != 0 { power - size } else { power }) as i64))
}

fn round(vm: &mut Vm, args: Arguments) -> PyResult {
    let Ok(float) = vm.real(args[0]) else {
        raise!(TYPE_ERROR, "type {} doesn't define __round__ method", vm.heap.type_name(args[0]));
    };
    let places = args.either(vm.heap, 1, "ndigits").given().map(|it| vm.integer(it)).transpose()?;
    match (vm.integer(args[0]), places) {
        (Ok(int), None | Some(0..)) => Ok(Value::Int(int)),
        (Ok(int), Some(places)) => {
            let int = i128::from(int);
            let unit = 10i128.pow(places.unsigned_abs().min(20) as u32);
            let units = int.div_euclid(unit);
            let rest = int.rem_euclid(unit);
            let up = 2 * rest > unit || 2 * rest == unit && units % 2 != 0;
            ((units + i128::from(up)) * unit).try_into().map(Value::Int).map_err(|_| overflow())
        }
        (_, None) => float_to_int(float.round_ties_even()).map(Value::Int),
        (_, Some(places @ 0..330)) => {
            vm.spend(64 + places as usize + libm::frexp(float).1.unsigned_abs() as usize)?;
            Ok(format!("{float:.*}", places as usize).parse().unwrap_or(float).into())
        }
        (_, Some(330..)) => Ok(float.into()),
        (_, Some(places)) => {
            let unit = libm::pow(10.0, places.unsigned_abs().min(308) as f64);
            Ok(((float / unit).round_ties_even() * unit).into())
        }
    }
}
