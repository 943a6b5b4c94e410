//! `math`. It uses `libm`, whose results are the same on every machine.

use super::numbers::float_to_int;
use super::{MANY, Native, native};
use crate::code::Binary;
use crate::error::{overflow, raise};
use crate::vm::Arguments;
use crate::{PyResult, Value, Vm};
use std::f64::consts::{E, PI, TAU};

pub(super) const CONSTANTS: [(&str, f64); 5] =
    [("pi", PI), ("e", E), ("tau", TAU), ("inf", f64::INFINITY), ("nan", f64::NAN)];

pub(super) const FUNCTIONS: &[Native] = &[
    native("floor", 1, 1, |vm, args| whole(vm, args, f64::floor)),
    native("ceil", 1, 1, |vm, args| whole(vm, args, f64::ceil)),
    native("trunc", 1, 1, |vm, args| whole(vm, args, f64::trunc)),
    native("sqrt", 1, 1, |vm, args| of_one(vm, args, f64::sqrt)),
    native("cbrt", 1, 1, |vm, args| of_one(vm, args, libm::cbrt)),
    native("exp", 1, 1, |vm, args| of_one(vm, args, libm::exp)),
    native("log2", 1, 1, |vm, args| logarithm(vm, args[0], libm::log2).map(Value::from)),
    native("log10", 1, 1, |vm, args| logarithm(vm, args[0], libm::log10).map(Value::from)),
    native("log", 1, 2, |vm, args| {
        let natural = logarithm(vm, args[0], libm::log)?.into();
        let Some(&base) = args.values.get(1) else { return Ok(natural) };
        let base = logarithm(vm, base, libm::log)?.into();
        vm.binary(Binary::Divide, natural, base, false)
    }),
    native("fabs", 1, 1, |vm, args| of_one(vm, args, f64::abs)),
    native("sin", 1, 1, |vm, args| of_one(vm, args, libm::sin)),
    native("cos", 1, 1, |vm, args| of_one(vm, args, libm::cos)),
    native("tan", 1, 1, |vm, args| of_one(vm, args, libm::tan)),
    native("asin", 1, 1, |vm, args| of_one(vm, args, libm::asin)),
    native("acos", 1, 1, |vm, args| of_one(vm, args, libm::acos)),
    native("atan", 1, 1, |vm, args| of_one(vm, args, libm::atan)),
    native("degrees", 1, 1, |vm, args| of_one(vm, args, |angle| angle * (180.0 / PI))),
    native("radians", 1, 1, |vm, args| of_one(vm, args, |angle| angle * (PI / 180.0))),
    native("atan2", 2, 2, |vm, args| of_two(vm, args, libm::atan2)),
    native("hypot", 2, 2, |vm, args| of_two(vm, args, libm::hypot)),
    native("fmod", 2, 2, |vm, args| of_two(vm, args, libm::fmod)),
    native("copysign", 2, 2, |vm, args| of_two(vm, args, f64::copysign)),
    native("pow", 2, 2, |vm, args| {
        of_two(vm, args, |x, y| {
            if x == 0.0 && y < 0.0 && y.is_finite() { f64::NAN } else { libm::pow(x, y) }
        })
    }),
    native("isinf", 1, 1, |vm, args| Ok(vm.real(args[0])?.is_infinite().into())),
    native("isnan", 1, 1, |vm, args| Ok(vm.real(args[0])?.is_nan().into())),
    native("isfinite", 1, 1, |vm, args| Ok(vm.real(args[0])?.is_finite().into())),
    native("isclose", 2, 2, |vm, args| {
        let option =
            |name: &str, default: f64| vm.real(args.keyword(vm.heap, name).or(default.into()));
        let x = vm.real(args[0])?;
        let y = vm.real(args[1])?;
        let relative = option("rel_tol", 1e-9)?;
        let absolute = option("abs_tol", 0.0)?;
        Ok((x == y
            || (x - y).is_finite()
                && (x - y).abs() <= absolute.max(relative * x.abs().max(y.abs())))
        .into())
    })
    .with(&["rel_tol", "abs_tol"]),
    native("isqrt", 1, 1, |vm, args| match vm.integer(args[0])?.checked_isqrt() {
        Some(root) => Ok(Value::Int(root)),
        None => raise!(VALUE_ERROR, "isqrt() argument must be nonnegative"),
    }),
    native("gcd", 0, MANY, |vm, args| fold(vm, args, 0, gcd)),
    native("lcm", 0, MANY, |vm, args| fold(vm, args, 1, |x, y| x / gcd(x, y).max(1) * y)),
    native("factorial", 1, 1, |vm, args| match vm.integer(args[0])? {
        ..0 => raise!(VALUE_ERROR, "factorial() not defined for negative values"),
        n => arrangements(n, n, false),
    }),
    native("comb", 2, 2, |vm, args| arrangements(vm.integer(args[0])?, vm.integer(args[1])?, true)),
    native("perm", 1, 2, |vm, args| {
        arrangements(
            vm.integer(args[0])?,
            vm.integer(args.get(1).given().unwrap_or(args[0]))?,
            false,
        )
    }),
    native("prod", 1, 1, |vm, args| {
        let start = args.keyword(vm.heap, "start").or(Value::Int(1));
        vm.items(args[0])?
            .into_iter()
            .try_fold(start, |product, item| vm.binary(Binary::Multiply, product, item, false))
    })
    .with(&["start"]),
];

fn whole(vm: &mut Vm, args: Arguments, round: fn(f64) -> f64) -> PyResult {
    vm.heap
        .plain(args[0])
        .as_int()
        .map_or_else(|| float_to_int(round(vm.real(args[0])?)), Ok)
        .map(Value::Int)
}

fn checked(vm: &mut Vm, result: f64, inputs: &[f64]) -> PyResult {
    vm.spend(16)?;
    if result.is_nan() && !inputs.iter().any(|it| it.is_nan()) {
        raise!(VALUE_ERROR, "math domain error");
    } else if result.is_infinite() && inputs.iter().all(|it| it.is_finite()) {
        raise!(OVERFLOW_ERROR, "math range error");
    }
    Ok(result.into())
}

fn of_one(vm: &mut Vm, args: Arguments, function: fn(f64) -> f64) -> PyResult {
    let x = vm.real(args[0])?;
    checked(vm, function(x), &[x])
}

fn of_two(vm: &mut Vm, args: Arguments, function: fn(f64, f64) -> f64) -> PyResult {
    let x = vm.real(args[0])?;
    let y = vm.real(args[1])?;
    checked(vm, function(x, y), &[x, y])
}

fn logarithm(vm: &mut Vm, value: Value, function: fn(f64) -> f64) -> PyResult<f64> {
    match vm.real(value)? {
        ..=0.0 => raise!(VALUE_ERROR, "math domain error"),
        x => Ok(function(x)),
    }
}

fn gcd(x: u128, y: u128) -> u128 {
    if y == 0 { x } else { gcd(y, x % y) }
}

fn fold(vm: &mut Vm, args: Arguments, start: i64, combine: fn(u128, u128) -> u128) -> PyResult {
    vm.spend(64 * args.values.len())?;
    let step = |all: i64, value: &Value| {
        combine(all as u128, vm.integer(*value)?.unsigned_abs().into())
            .try_into()
            .map_err(|_| overflow())
    };
    args.values.iter().try_fold(start, step).map(Value::Int)
}

/// The ways to pick `k` of `n`. Overflow ends the loop within 64 turns.
fn arrangements(n: i64, k: i64, unordered: bool) -> PyResult {
    if n < 0 || k < 0 {
        raise!(VALUE_ERROR, "{} must be a non-negative integer", if n < 0 { "n" } else { "k" });
    } else if k > n {
        return Ok(Value::Int(0));
    }
    let step = |ways: i64, taken: i64| {
        let divisor = if unordered { i128::from(taken) + 1 } else { 1 };
        (i128::from(ways) * i128::from(n - taken) / divisor).try_into().map_err(|_| overflow())
    };
    (0..if unordered { k.min(n - k) } else { k }).try_fold(1, step).map(Value::Int)
}
