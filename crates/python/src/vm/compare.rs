//! Truth, identity, equality, order, membership and hashes.

use super::{Range, Vm};
use crate::code::Comparison;
use crate::error::{error, raise};
use crate::{ClassId, Kind, Outcome, Value};
use std::cmp::Ordering;

/// CPython hashes numbers modulo this prime.
const MODULUS: u64 = (1 << 61) - 1;

impl Comparison {
    /// Its sign, its special method, and the method to try with the operands swapped.
    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Less => ("<", "__lt__", "__gt__"),
            Self::LessOrEqual => ("<=", "__le__", "__ge__"),
            Self::Greater => (">", "__gt__", "__lt__"),
            Self::GreaterOrEqual => (">=", "__ge__", "__le__"),
            Self::NotEqual => ("!=", "__ne__", "__ne__"),
            _ => ("==", "__eq__", "__eq__"),
        }
    }

    fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

/// Exact, even where the integer has no float.
fn order_numbers(a: Value, b: Value) -> Option<Ordering> {
    let exact = |it: Value| it.as_int().map_or(it.as_float().unwrap_or(0.0) as i128, i128::from);
    a.as_float()?
        .partial_cmp(&b.as_float()?)
        .map(|order| order.then_with(|| exact(a).cmp(&exact(b))))
}

fn hash_number(magnitude: u64, exponent: i32, negative: bool) -> i64 {
    let hash = match exponent {
        0 => magnitude % MODULUS,
        _ => ((u128::from(magnitude) << exponent.rem_euclid(61)) % u128::from(MODULUS)) as u64,
    } as i64;
    if negative { -hash - i64::from(hash == 1) } else { hash }
}

/// FNV-1a, from 0.
fn hash_text(text: &str) -> i64 {
    const PRIME: i64 = 0x100_0000_01b3;
    text.bytes().fold(0, |hash, byte| (hash ^ i64::from(byte)).wrapping_mul(PRIME))
}

impl Vm<'_> {
    #[inline(always)]
    pub fn truth(&mut self, value: Value) -> Outcome<bool> {
        match value {
            Value::True => Ok(true),
            Value::False | Value::None | Value::Unset => Ok(false),
            Value::Int(int) => Ok(int != 0),
            Value::Object(it) if it.class() == ClassId::LIST => {
                Ok(!self.heap.list(value).is_empty())
            }
            _ => self.truth_of_object(value),
        }
    }

    fn truth_of_object(&mut self, value: Value) -> Outcome<bool> {
        match self.call_special("__bool__", &[value])? {
            Some(flag @ (Value::True | Value::False)) => Ok(flag == Value::True),
            Some(other) => raise!(
                TYPE_ERROR,
                "__bool__ should return bool, returned {}",
                self.heap.type_name(other)
            ),
            None if let Some(number) = self.heap.plain(value).as_float() => Ok(number != 0.0),
            None if let Some(text) = self.heap.as_str(value) => Ok(!text.is_empty()),
            None if value.as_class().is_some() => Ok(true),
            None => Ok(self.size(value)? != Some(0)),
        }
    }

    /// `is`. Equal numbers of one type are one object, and so are equal strings.
    fn is(&mut self, a: Value, b: Value) -> Outcome<bool> {
        let (Value::Str(a), Value::Str(b)) = (a, b) else { return Ok(a == b) };
        self.spend_on_text(self.heap.text(a).len().min(self.heap.text(b).len()) / 8)?;
        Ok(self.heap.same_text(a, b))
    }

    /// Equality as containers see it: anything equals itself.
    #[inline]
    pub fn equal(&mut self, a: Value, b: Value) -> Outcome<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            (Value::Str(_), Value::Str(_)) => self.is(a, b),
            _ => Ok(a == b || self.holds(Comparison::Equal, a, b)?),
        }
    }

    #[inline(never)]
    pub fn holds(&mut self, op: Comparison, a: Value, b: Value) -> Outcome<bool> {
        let result = self.compare(op, a, b)?;
        self.truth(result)
    }

    pub fn compare(&mut self, op: Comparison, a: Value, b: Value) -> Outcome {
        match (op, a, b) {
            (Comparison::Is | Comparison::IsNot, ..) => {
                return Ok((self.is(a, b)? == (op == Comparison::Is)).into());
            }
            (Comparison::In | Comparison::NotIn, ..) => {
                return Ok((self.contains(b, a)? == (op == Comparison::In)).into());
            }
            (_, Value::Int(a), Value::Int(b)) => return Ok(op.accepts(a.cmp(&b)).into()),
            _ => {}
        }
        if (self.heap.class(a.class()).special || self.heap.class(b.class()).special)
            && let Some(result) = self.compare_specially(op, a, b)?
        {
            return Ok(result);
        }
        match self.compare_built_in(op, self.heap.plain(a), self.heap.plain(b))? {
            Some(holds) => Ok(holds.into()),
            None if op.is_equality() => Ok(((a == b) == (op == Comparison::Equal)).into()),
            None => {
                let (a, b) = (self.heap.type_name(a), self.heap.type_name(b));
                let error = error!(
                    TYPE_ERROR,
                    "'{}' not supported between instances of '{a}' and '{b}'",
                    op.names().0
                );
                Err(if [a, b].contains(&"tuple") {
                    error.cure("Take the number out of the tuple first.")
                } else {
                    error
                })
            }
        }
    }

    fn compare_specially(&mut self, op: Comparison, a: Value, b: Value) -> Outcome<Option<Value>> {
        let (_, name, swapped) = op.names();
        let mut attempts = [(name, [a, b]), (swapped, [b, a])];
        if a.class() != b.class() && self.heap.class(b.class()).derives_from(a.class()) {
            attempts.reverse();
        }
        for (name, operands) in attempts {
            let negated = op == Comparison::NotEqual && self.special(operands[0], name).is_none();
            match self.call_special(if negated { "__eq__" } else { name }, &operands)? {
                None | Some(Value::NotImplemented) => {}
                Some(result) if negated => return Ok(Some((!self.truth(result)?).into())),
                result => return Ok(result),
            }
        }
        Ok(None)
    }

    fn compare_built_in(&mut self, op: Comparison, a: Value, b: Value) -> Outcome<Option<bool>> {
        let is_set = |it: Value| {
            self.heap.kind(it) == Kind::Set || matches!(it.class(), ClassId::KEYS | ClassId::ITEMS)
        };
        let equal = match (self.heap.kind(a), self.heap.kind(b)) {
            _ if a.as_float().is_some() && b.as_float().is_some() => {
                return Ok(Some(
                    order_numbers(a, b)
                        .map_or(op == Comparison::NotEqual, |order| op.accepts(order)),
                ));
            }
            _ if let (Value::Str(a), Value::Str(b)) = (a, b) => {
                self.spend_on_text(self.heap.text(a).len().min(self.heap.text(b).len()) / 8)?;
                return Ok(Some(op.accepts(self.heap.text(a).cmp(self.heap.text(b)))));
            }
            (x @ (Kind::Tuple | Kind::List), y)
                if x == y && (x == Kind::Tuple || a.class() == b.class()) =>
            {
                return self.deeper(|vm| vm.compare_sequences(op, a, b)).map(Some);
            }
            _ if is_set(a) && is_set(b) => {
                return self.deeper(|vm| vm.compare_sets(op, a, b)).map(Some);
            }
            (Kind::Dict, Kind::Dict) if [a.class(), b.class()] == [ClassId::COUNTER; 2] => {
                return self.deeper(|vm| vm.compare_counters(op, a, b)).map(Some);
            }
            _ if !op.is_equality() => return Ok(None),
            (Kind::Dict, Kind::Dict) => self.deeper(|vm| vm.equal_dicts(a, b))?,
            _ if let (Some(a), Some(b)) = (Range::of(self.heap, a), Range::of(self.heap, b)) => {
                a.essence() == b.essence()
            }
            _ if a.class() == b.class()
                && matches!(a.class(), ClassId::METHOD | ClassId::SLICE) =>
            {
                self.heap.parts(a) == self.heap.parts(b)
            }
            _ => return Ok(None),
        };
        Ok(Some(equal == (op == Comparison::Equal)))
    }

    fn compare_sequences(&mut self, op: Comparison, a: Value, b: Value) -> Outcome<bool> {
        for index in 0.. {
            self.spend(2)?;
            match (self.heap.nth(a, index), self.heap.nth(b, index)) {
                (Some(x), Some(y)) if self.equal(x, y)? => {}
                (Some(_), Some(_)) if op.is_equality() => break,
                (Some(x), Some(y)) => return self.holds(op, x, y),
                (x, y) => return Ok(op.accepts(x.is_some().cmp(&y.is_some()))),
            }
        }
        Ok(op == Comparison::NotEqual)
    }

    fn compare_sets(&mut self, op: Comparison, a: Value, b: Value) -> Outcome<bool> {
        let order = self.len(a)?.cmp(&self.len(b)?);
        if op == Comparison::NotEqual {
            return Ok(!self.compare_sets(Comparison::Equal, a, b)?);
        }
        Ok(op.accepts(order)
            && if order.is_le() { self.is_subset(a, b)? } else { self.is_subset(b, a)? })
    }

    pub fn is_subset(&mut self, part: Value, whole: Value) -> Outcome<bool> {
        for item in self.items(part)? {
            if !self.contains(whole, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A missing count is 0.
    fn compare_counters(&mut self, op: Comparison, a: Value, b: Value) -> Outcome<bool> {
        let (mut less, mut greater) = (false, false);
        for key in [self.items(a)?, self.items(b)?].concat() {
            let (x, y) = (self.item(a, key)?, self.item(b, key)?);
            less |= self.holds(Comparison::Less, x, y)?;
            greater |= self.holds(Comparison::Greater, x, y)?;
        }
        Ok(if less && greater {
            op == Comparison::NotEqual
        } else {
            op.accepts(greater.cmp(&less))
        })
    }

    fn equal_dicts(&mut self, a: Value, b: Value) -> Outcome<bool> {
        if self.heap.table(a).len() != self.heap.table(b).len() {
            return Ok(false);
        }
        if [a.class(), b.class()] == [ClassId::ORDERED_DICT; 2] {
            for (ours, theirs) in self.items(a)?.into_iter().zip(self.items(b)?) {
                if !self.equal(ours, theirs)? {
                    return Ok(false);
                }
            }
        }
        for (key, value) in self.entries(a)? {
            if !self.lookup(b, key)?.map_or(Ok(false), |other| self.equal(value, other))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn contains(&mut self, container: Value, item: Value) -> Outcome<bool> {
        if let Some(result) = self.call_special("__contains__", &[container, item])? {
            return self.truth(result);
        }
        let container = self.heap.plain(container);
        match (self.heap.kind(container), container.class()) {
            (Kind::Dict | Kind::Set, _) => Ok(self.lookup(container, item)?.is_some()),
            (_, ClassId::KEYS) => self.contains(self.heap.parts(container)[0], item),
            (_, ClassId::ITEMS)
                if let (ClassId::TUPLE, &[key, value]) = (item.class(), self.heap.parts(item)) =>
            {
                self.lookup(self.heap.parts(container)[0], key)?
                    .map_or(Ok(false), |found| self.equal(found, value))
            }
            (_, ClassId::STR) => {
                let Some(part) = self.heap.as_str(item) else {
                    raise!(
                        TYPE_ERROR,
                        "'in <string>' requires string as left operand, not {}",
                        self.heap.type_name(item)
                    );
                };
                let text = self.heap.as_str(container).unwrap_or("");
                let found = text.contains(part);
                self.spend_on_text(text.len()).map(|()| found)
            }
            _ if let (Some(range), Some(int)) =
                (Range::of(self.heap, container), item.as_int()) =>
            {
                Ok(range.position(int).is_some())
            }
            _ if !self.is_iterable(container) => {
                raise!(
                    TYPE_ERROR,
                    "argument of type '{}' is not iterable",
                    self.heap.type_name(container)
                )
            }
            _ => {
                let iterator = self.iterate(container)?;
                while let Some(other) = self.pull(iterator)? {
                    if self.equal(other, item)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// As in CPython for numbers and tuples of them. It never depends on an address, which
    /// collecting garbage changes.
    #[inline]
    pub fn hash(&mut self, value: Value) -> Outcome<i64> {
        match value.as_int() {
            Some(int) => Ok(hash_number(int.unsigned_abs(), 0, int < 0)),
            None => self.hash_object(value),
        }
    }

    fn hash_object(&mut self, value: Value) -> Outcome<i64> {
        let (special, plain) = (self.special(value, "__hash__"), self.heap.plain(value));
        match (self.heap.kind(value), plain) {
            _ if let Some(method) = special.and_then(Value::given) => {
                match self.call(method, &[value])?.as_int() {
                    Some(hash) => Ok(hash - i64::from(hash == -1)),
                    None => raise!(TYPE_ERROR, "__hash__ method should return an integer"),
                }
            }
            (Kind::Set, _) if value.class() == ClassId::FROZEN_SET => self.deeper(|vm| {
                vm.items(value)?.into_iter().try_fold(0, |all, item| {
                    Ok(all ^ vm.hash(item)?.wrapping_mul(0x2545_f491_4f6c_dd1d))
                })
            }),
            (kind, _)
                if special.is_some()
                    || value.class() == ClassId::SLICE
                    || matches!(kind, Kind::List | Kind::Dict | Kind::Set | Kind::View) =>
            {
                let error = error!(TYPE_ERROR, "unhashable type: '{}'", self.heap.type_name(value));
                Err(error.cure("A key or a member of a set must not change. Use a tuple, or `@dataclass(frozen=True)`."))
            }
            (_, Value::Int(_)) => self.hash(plain),
            (_, Value::Float(float)) if float.get().is_infinite() => {
                Ok(314_159 * float.get().signum() as i64)
            }
            (_, Value::Float(float)) => {
                let (fraction, exponent) = libm::frexp(float.get().abs());
                Ok(hash_number(libm::ldexp(fraction, 53) as u64, exponent - 53, float.get() < 0.0))
            }
            (_, Value::Str(text)) => {
                self.spend_on_text(self.heap.text(text).len())?;
                Ok(hash_text(self.heap.text(text)))
            }
            (Kind::Tuple, _) => {
                let items = smallvec::SmallVec::<[Value; 4]>::from_slice(self.heap.parts(value));
                self.deeper(|vm| vm.hash_all(&items))
            }
            (Kind::Enum, Value::Record(member)) => Ok(member.at() as i64),
            (_, Value::Record(method)) if method.class() == ClassId::METHOD => {
                // It goes by the name, so that an object's methods differ as they do on CPython.
                let name = self.callee_name(self.heap.word(method, 0));
                self.spend_on_text(name.len())?;
                Ok(hash_text(&name))
            }
            _ => Ok(value.as_class().unwrap_or(value.class()).hash_code()),
        }
    }

    /// The hash of a tuple of these, by xxHash's rounds.
    pub fn hash_all(&mut self, items: &[Value]) -> Outcome<i64> {
        const PRIMES: [u64; 3] =
            [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
        self.spend(4 + 2 * items.len())?;
        let mut hash = PRIMES[2];
        for &item in items {
            hash = hash
                .wrapping_add((self.hash(item)? as u64).wrapping_mul(PRIMES[1]))
                .rotate_left(31)
                .wrapping_mul(PRIMES[0]);
        }
        Ok(hash.wrapping_add(items.len() as u64 ^ PRIMES[2] ^ 3_527_539) as i64)
    }
}
