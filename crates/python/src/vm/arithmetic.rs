//! Unary and binary operators.

use super::Vm;
use crate::class::Special;
use crate::code::{Binary, Unary};
use crate::error::{error, overflow, raise, unsupported};
use crate::library::{combine_counters, combine_sets};
use crate::{ClassId, Layout, PyResult, Value};

impl Binary {
    /// Its sign, and the name in its special methods.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Add => ("+", "add"),
            Self::Subtract => ("-", "sub"),
            Self::Multiply => ("*", "mul"),
            Self::Divide => ("/", "truediv"),
            Self::FloorDivide => ("//", "floordiv"),
            Self::Modulo => ("%", "mod"),
            Self::Power => ("**", "pow"),
            Self::ShiftLeft => ("<<", "lshift"),
            Self::ShiftRight => (">>", "rshift"),
            Self::And => ("&", "and"),
            Self::Or => ("|", "or"),
            Self::Xor => ("^", "xor"),
        }
    }
}

fn integers(op: Binary, a: i64, b: i64) -> PyResult {
    let inexact = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    let result = match op {
        Binary::Add => a.checked_add(b),
        Binary::Subtract => a.checked_sub(b),
        Binary::Multiply => a.checked_mul(b),
        Binary::Divide if b == 0 => raise!(ZERO_DIVISION_ERROR, "division by zero"),
        Binary::Divide => return Ok(divide_integers(a, b).into()),
        Binary::FloorDivide if b == 0 => {
            raise!(ZERO_DIVISION_ERROR, "integer division or modulo by zero")
        }
        Binary::FloorDivide => a.checked_div(b).map(|quotient| quotient - i64::from(inexact())),
        Binary::Modulo if b == 0 => raise!(ZERO_DIVISION_ERROR, "integer modulo by zero"),
        Binary::Modulo => Some(a.wrapping_rem(b) + if inexact() { b } else { 0 }),
        Binary::Power if b < 0 => return floats(op, a as f64, b as f64),
        // Only 0, 1 and -1 survive a larger exponent, and they need only its parity.
        Binary::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        Binary::ShiftLeft | Binary::ShiftRight if b < 0 => {
            raise!(VALUE_ERROR, "negative shift count")
        }
        Binary::ShiftLeft => (i128::from(a) << b.min(64)).try_into().ok(),
        Binary::ShiftRight => Some(a >> b.min(63)),
        Binary::And => Some(a & b),
        Binary::Or => Some(a | b),
        Binary::Xor => Some(a ^ b),
    };
    result.map(Value::Int).ok_or_else(overflow)
}

/// The nearest float to the exact quotient.
fn divide_integers(a: i64, b: i64) -> f64 {
    let top = u128::from(a.unsigned_abs());
    let bottom = u128::from(b.unsigned_abs());
    if top == 0 || top.max(bottom) < 1 << 53 {
        return a as f64 / b as f64;
    }
    let shift = top.leading_zeros();
    let quotient = ((top << shift) / bottom) | u128::from((top << shift) % bottom != 0);
    libm::ldexp(quotient as f64, -(shift as i32)) * if (a < 0) == (b < 0) { 1.0 } else { -1.0 }
}

struct Division {
    quotient: f64,
    remainder: f64,
}

/// `a // b` and `a % b`.
fn divide_floats(a: f64, b: f64) -> Division {
    let mut remainder = libm::fmod(a, b);
    let mut quotient = (a - remainder) / b;
    if remainder == 0.0 {
        remainder = 0f64.copysign(b);
    } else if (b < 0.0) != (remainder < 0.0) {
        remainder += b;
        quotient -= 1.0;
    }
    let floor = quotient.floor() + f64::from(quotient - quotient.floor() > 0.5);
    Division { quotient: if quotient == 0.0 { 0f64.copysign(a / b) } else { floor }, remainder }
}

fn float_power(a: f64, b: f64) -> PyResult<f64> {
    let power = libm::pow(a, b);
    let finite = a.is_finite() && b.is_finite();
    if a == 0.0 && b < 0.0 && finite {
        raise!(ZERO_DIVISION_ERROR, "0.0 cannot be raised to a negative power");
    } else if power.is_nan() && finite {
        return Err(unsupported("A complex number"));
    } else if power.is_infinite() && finite {
        raise!(OVERFLOW_ERROR, "(34, 'Numerical result out of range')");
    }
    Ok(power)
}

fn floats(op: Binary, a: f64, b: f64) -> PyResult {
    Ok(Value::from(match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide if b == 0.0 => raise!(ZERO_DIVISION_ERROR, "float division by zero"),
        Binary::Divide => a / b,
        Binary::FloorDivide if b == 0.0 => {
            raise!(ZERO_DIVISION_ERROR, "float floor division by zero")
        }
        Binary::FloorDivide => divide_floats(a, b).quotient,
        Binary::Modulo if b == 0.0 => raise!(ZERO_DIVISION_ERROR, "float modulo"),
        Binary::Modulo => divide_floats(a, b).remainder,
        Binary::Power => float_power(a, b)?,
        _ => return Ok(Value::NotImplemented),
    }))
}

impl Vm<'_> {
    pub(crate) fn unary(&mut self, op: Unary, operand: Value) -> PyResult {
        let (sign, name) = match op {
            Unary::Not => return Ok((!self.truth(operand)?).into()),
            Unary::Negate => ("-", Special::Neg),
            Unary::Plus => ("+", Special::Pos),
            Unary::Invert => ("~", Special::Invert),
        };
        if let Some(result) = self.call_special(name, &[operand])? {
            return Ok(result);
        }
        match (op, self.heap.plain(operand).as_int(), operand) {
            (Unary::Negate, Some(int), _) => int.checked_neg().map(Value::Int).ok_or_else(overflow),
            (Unary::Invert, Some(int), _) => Ok(Value::Int(!int)),
            (_, Some(int), _) => Ok(Value::Int(int)),
            (Unary::Negate, _, Value::Float(float)) => Ok((-float.get()).into()),
            (Unary::Plus, _, Value::Float(_)) => Ok(operand),
            _ if operand.class() == ClassId::COUNTER => {
                Err(unsupported("A sign before a `Counter`"))
            }
            _ => raise!(
                TYPE_ERROR,
                "bad operand type for unary {sign}: '{}'",
                self.heap.type_name(operand)
            ),
        }
    }

    #[inline(never)]
    pub(crate) fn binary(
        &mut self,
        op: Binary,
        left: Value,
        right: Value,
        in_place: bool,
    ) -> PyResult {
        if let (Value::Int(a), Value::Int(b)) = (left, right) {
            return integers(op, a, b);
        } else if op == Binary::Add
            && left.class() == right.class()
            && matches!(left.class(), ClassId::STR | ClassId::TUPLE | ClassId::LIST)
        {
            return self.concatenate(left, right, in_place);
        }
        let (sign, name) = op.names();
        let attempts = [("i", left, right), ("", left, right), ("r", right, left)];
        for (form, own, other) in attempts.into_iter().skip(usize::from(!in_place)) {
            if !self.heap.class(own.class()).specials.is_empty()
                && (form != "r" || own.class() != other.class())
                && let method = self.heap.attribute(own.class(), &format!("__{form}{name}__"))
                && method.is_set()
                && let result = self.call(method, &[own, other])?
                && result != Value::NotImplemented
            {
                return Ok(result);
            }
        }
        match self.built_in_binary(op, self.heap.plain(left), right, in_place)? {
            Value::NotImplemented => {
                let sign =
                    if in_place { format!("{sign}=") } else { sign.replace("**", "** or pow()") };
                let left = self.heap.type_name(left);
                let right = self.heap.type_name(right);
                raise!(TYPE_ERROR, "unsupported operand type(s) for {sign}: '{left}' and '{right}'")
            }
            result => Ok(result),
        }
    }

    fn built_in_binary(&mut self, op: Binary, a: Value, right: Value, in_place: bool) -> PyResult {
        let b = self.heap.plain(right);
        if let (Some(x), Some(y)) = (a.as_int(), b.as_int()) {
            let logical = matches!(op, Binary::And | Binary::Or | Binary::Xor)
                && [a.class(), b.class()] == [ClassId::BOOL; 2];
            return integers(op, x, y)
                .map(|it| if logical { (it != Value::Int(0)).into() } else { it });
        } else if let (Some(x), Some(y)) = (a.as_float(), b.as_float()) {
            return floats(op, x, y);
        }
        let is_sequence = |it: Value| {
            matches!(self.heap.layout(it), Layout::List | Layout::Tuple)
                || it.class() == ClassId::STR
        };
        let is_type =
            |it: Value| matches!(it.class(), ClassId::TYPE | ClassId::UNION | ClassId::HINT);
        match (op, self.heap.layout(a), self.heap.layout(b)) {
            (Binary::Add, ..) if is_sequence(a) => self.concatenate(a, b, in_place),
            (Binary::Multiply, ..) if is_sequence(a) => self.repeat(a, b, in_place),
            (Binary::Multiply, ..) if is_sequence(b) => self.repeat(b, a, false),
            (Binary::Modulo, ..) if let Value::Str(format) = a => {
                self.percent(&self.heap.text(format).clone(), right)
            }
            (Binary::Add | Binary::Subtract | Binary::And | Binary::Or, ..)
                if [a.class(), b.class()] == [ClassId::COUNTER; 2] =>
            {
                combine_counters(self, op, a, b, in_place)
            }
            _ if in_place && a.class() == ClassId::COUNTER => {
                Err(unsupported("Changing a `Counter` like this"))
            }
            (Binary::Or, Layout::Dict, layout) if in_place || layout == Layout::Dict => {
                let result = match a.class() {
                    _ if in_place => a,
                    ClassId::COUNTER => self.call(ClassId::DICT.into(), &[a])?,
                    _ => self.shallow_copy(a)?,
                };
                self.update(result, b)?;
                Ok(result)
            }
            (Binary::Subtract | Binary::And | Binary::Or | Binary::Xor, x, y)
                if [x, y] == [Layout::Set; 2]
                    || [a, b]
                        .iter()
                        .any(|it| matches!(it.class(), ClassId::KEYS | ClassId::ITEMS)) =>
            {
                combine_sets(
                    self,
                    op,
                    a,
                    b,
                    in_place && [x, y] == [Layout::Set; 2] && a.class() == ClassId::SET,
                )
            }
            (Binary::Or, ..)
                if [a, b].iter().all(|it| is_type(*it) || *it == Value::None) && a != b =>
            {
                self.record(
                    ClassId::UNION,
                    &[a, b].map(|it| if it == Value::None { ClassId::NONE.into() } else { it }),
                )
            }
            _ => Ok(Value::NotImplemented),
        }
    }

    fn concatenate(&mut self, a: Value, b: Value, in_place: bool) -> PyResult {
        match (self.heap.layout(a), a, b) {
            (Layout::List, ..) if in_place || a.class() == b.class() => {
                let result = if in_place { a } else { self.shallow_copy(a)? };
                self.extend(result, b, true)?;
                Ok(result)
            }
            (Layout::Tuple, ..) if self.heap.layout(b) == Layout::Tuple => {
                let [a, b] = [a, b].map(Value::reference);
                let tuple =
                    self.record_with(ClassId::TUPLE, a.len() + b.len(), |heap, index| match index
                        .checked_sub(a.len())
                    {
                        Some(index) => heap.word_at(b.at() + index),
                        None => heap.word_at(a.at() + index),
                    })?;
                Ok(self.heap.value(tuple))
            }
            (_, Value::Str(a), Value::Str(b)) => {
                self.string(&[&**self.heap.text(a), self.heap.text(b)].concat())
            }
            (layout, ..) => {
                let name = if layout == Layout::Tuple {
                    "tuple"
                } else {
                    &self.heap.class(a.class()).name
                };
                let error = error!(
                    TYPE_ERROR,
                    "can only concatenate {name} (not \"{}\") to {name}",
                    self.heap.type_name(b)
                );
                Err(if name == "str" {
                    error.cure("Use `str(...)` or an f-string.")
                } else {
                    error
                })
            }
        }
    }

    fn repeat(&mut self, sequence: Value, times: Value, in_place: bool) -> PyResult {
        let Some(times) = times.as_int().map(|times| times.max(0) as u64) else {
            raise!(
                TYPE_ERROR,
                "can't multiply sequence by non-int of type '{}'",
                self.heap.type_name(times)
            );
        };
        if let Value::Str(text) = sequence {
            self.reserve_text(times.saturating_mul(self.heap.text(text).len() as u64))?;
            return self.string(&self.heap.text(text).repeat(times.min(u32::MAX.into()) as usize));
        }
        let items = self.items(sequence)?;
        self.spend(times.saturating_mul(items.len() as u64).min(u32::MAX.into()) as usize)?;
        let items = items.repeat(times.min(u32::MAX.into()) as usize);
        match sequence.class() {
            ClassId::LIST if in_place => {
                self.allocate(items.len())?;
                self.set_items(sequence, &items)?;
                Ok(sequence)
            }
            ClassId::LIST => self.list(&items),
            ClassId::DEQUE => Err(unsupported("Multiplying a `deque`")),
            _ => self.tuple(&items),
        }
    }
}
