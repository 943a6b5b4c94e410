//! Truth, identity, equality, order, membership and hashes.

use super::{Range, Vm};
use crate::class::Special;
use crate::code::Comparison;
use crate::error::{error, raise};
use crate::hashing::{hash_int, hash_number, hash_text};
use crate::{ClassId, Layout, PyResult, Value};

use std::cmp::Ordering;

impl Comparison {
    fn sign(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::NotEqual => "!=",
            _ => "==",
        }
    }

    /// Its special method, and the method to try with the operands swapped.
    fn methods(self) -> [Special; 2] {
        match self {
            Self::Less => [Special::Lt, Special::Gt],
            Self::LessOrEqual => [Special::Le, Special::Ge],
            Self::Greater => [Special::Gt, Special::Lt],
            Self::GreaterOrEqual => [Special::Ge, Special::Le],
            Self::NotEqual => [Special::Ne, Special::Ne],
            _ => [Special::Eq, Special::Eq],
        }
    }

    pub(super) fn is_equality(self) -> bool {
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

impl Vm<'_> {
    pub(crate) fn truth(&mut self, value: Value) -> PyResult<bool> {
        match value {
            Value::Unset | Value::None | Value::False => Ok(false),
            Value::True => Ok(true),
            Value::Int(int) => Ok(int != 0),
            Value::Object(_) => Ok(self.heap.len_of(value) > 0),
            _ => self.truth_of_object(value),
        }
    }

    fn truth_of_object(&mut self, value: Value) -> PyResult<bool> {
        match self.call_special(Special::Bool, &[value])? {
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
    fn is(&mut self, a: Value, b: Value) -> PyResult<bool> {
        let (Value::Str(a), Value::Str(b)) = (a, b) else { return Ok(a == b) };
        self.spend_on_text(self.heap.text(a).len().min(self.heap.text(b).len()) / 8)?;
        Ok(self.heap.same_text(a, b))
    }

    /// Equality as containers see it: anything equals itself.
    pub fn equal(&mut self, a: Value, b: Value) -> PyResult<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            _ if let Some(equal) = self.equal_by_bits(a, b) => Ok(equal),
            (Value::Str(_), Value::Str(_)) => self.is(a, b),
            _ => Ok(a == b || self.holds(Comparison::Equal, a, b)?),
        }
    }

    /// `==`, where it is the same as comparing the two values' bits.
    #[inline(always)]
    fn equal_by_bits(&self, a: Value, b: Value) -> Option<bool> {
        let is_plain = |value| matches!(value, Value::None | Value::Int(_) | Value::Str(_));
        match (a, b) {
            (Value::Str(a), Value::Str(b)) => {
                // A text that the module holds has no other symbol.
                (a.at().min(b.at()) < self.heap.shared.texts.len()).then_some(a == b)
            }
            (Value::Record(a), Value::Record(b)) if a.class() == b.class() => {
                self.heap.class(a.class()).equal_by_identity.then_some(a == b)
            }
            _ => (is_plain(a) && is_plain(b)).then(|| a == b),
        }
    }

    /// The result of a comparison that needs no call and costs no step.
    fn plain_comparison(&self, op: Comparison, a: Value, b: Value) -> Option<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) if op.is_by_value() => Some(op.holds(a, b)),
            _ if op.is_equality() => Some(self.equal_by_bits(a, b)? == (op == Comparison::Equal)),
            (Value::Str(_), Value::Str(_)) => None,
            _ if matches!(op, Comparison::Is | Comparison::IsNot) => {
                Some((a == b) == (op == Comparison::Is))
            }
            _ => None,
        }
    }

    /// Whether the comparison holds.
    #[inline(always)]
    pub(crate) fn holds(&mut self, op: Comparison, a: Value, b: Value) -> PyResult<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) if op.is_by_value() => Ok(op.holds(a, b)),
            _ => self.truth_of_comparison(op, a, b),
        }
    }

    #[inline(never)]
    fn truth_of_comparison(&mut self, op: Comparison, a: Value, b: Value) -> PyResult<bool> {
        let result = self.compare(op, a, b)?;
        self.truth(result)
    }

    /// Whether the item is equal to one of the options.
    pub(super) fn is_one_of(&mut self, item: Value, options: &[Value]) -> PyResult<bool> {
        for option in options {
            if self.equal(*option, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn compare(&mut self, op: Comparison, a: Value, b: Value) -> PyResult {
        match (op, a, b) {
            _ if let Some(holds) = self.plain_comparison(op, a, b) => return Ok(holds.into()),
            (Comparison::Is | Comparison::IsNot, ..) => {
                return Ok((self.is(a, b)? == (op == Comparison::Is)).into());
            }
            (Comparison::In | Comparison::NotIn, ..) => {
                return Ok((self.contains(b, a)? == (op == Comparison::In)).into());
            }

            _ => {}
        }
        let has_specials = |value: Value| !self.heap.class(value.class()).specials.is_empty();
        if (has_specials(a) || has_specials(b))
            && let Some(result) = self.compare_specially(op, a, b)?
        {
            return Ok(result);
        }
        match self.compare_built_in(op, self.heap.plain(a), self.heap.plain(b))? {
            Some(holds) => Ok(holds.into()),
            None if op.is_equality() => Ok(((a == b) == (op == Comparison::Equal)).into()),
            None => {
                let a = self.heap.type_name(a);
                let b = self.heap.type_name(b);
                let error = error!(
                    TYPE_ERROR,
                    "'{}' not supported between instances of '{a}' and '{b}'",
                    op.sign()
                );
                Err(if [a, b].contains(&"tuple") {
                    error.cure("Take the number out of the tuple first.")
                } else {
                    error
                })
            }
        }
    }

    fn compare_specially(&mut self, op: Comparison, a: Value, b: Value) -> PyResult<Option<Value>> {
        let [name, swapped] = op.methods();
        let mut attempts = [(name, [a, b]), (swapped, [b, a])];
        if a.class() != b.class() && self.heap.class(b.class()).derives_from(a.class()) {
            attempts.reverse();
        }
        for (name, operands) in attempts {
            let negated = op == Comparison::NotEqual && self.special(operands[0], name).is_none();
            match self.call_special(if negated { Special::Eq } else { name }, &operands)? {
                None | Some(Value::NotImplemented) => {}
                Some(result) if negated => return Ok(Some((!self.truth(result)?).into())),
                result => return Ok(result),
            }
        }
        Ok(None)
    }

    fn compare_built_in(&mut self, op: Comparison, a: Value, b: Value) -> PyResult<Option<bool>> {
        let is_set = |it: Value| {
            self.heap.layout(it) == Layout::Set
                || matches!(it.class(), ClassId::KEYS | ClassId::ITEMS)
        };
        let equal = match (self.heap.layout(a), self.heap.layout(b)) {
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
            (x @ (Layout::Tuple | Layout::List), y)
                if x == y && (x == Layout::Tuple || a.class() == b.class()) =>
            {
                return self.deeper(|vm| vm.compare_sequences(op, a, b)).map(Some);
            }
            _ if is_set(a) && is_set(b) => {
                return self.deeper(|vm| vm.compare_sets(op, a, b)).map(Some);
            }
            (Layout::Dict, Layout::Dict) if [a.class(), b.class()] == [ClassId::COUNTER; 2] => {
                return self.deeper(|vm| vm.compare_counters(op, a, b)).map(Some);
            }
            _ if !op.is_equality() => return Ok(None),
            (Layout::Dict, Layout::Dict) => self.deeper(|vm| vm.equal_dicts(a, b))?,
            _ if let (Some(a), Some(b)) = (Range::of(self.heap, a), Range::of(self.heap, b)) => {
                a.normalised() == b.normalised()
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

    fn compare_sequences(&mut self, op: Comparison, a: Value, b: Value) -> PyResult<bool> {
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

    fn compare_sets(&mut self, op: Comparison, a: Value, b: Value) -> PyResult<bool> {
        let order = self.len(a)?.cmp(&self.len(b)?);
        if op == Comparison::NotEqual {
            return Ok(!self.compare_sets(Comparison::Equal, a, b)?);
        }
        Ok(op.accepts(order)
            && if order.is_le() { self.is_subset(a, b)? } else { self.is_subset(b, a)? })
    }

    pub(crate) fn is_subset(&mut self, part: Value, whole: Value) -> PyResult<bool> {
        for item in self.items(part)? {
            if !self.contains(whole, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A missing count is 0.
    fn compare_counters(&mut self, op: Comparison, a: Value, b: Value) -> PyResult<bool> {
        let mut less = false;
        let mut greater = false;
        for key in [self.items(a)?, self.items(b)?].concat() {
            let x = self.item(a, key)?;
            let y = self.item(b, key)?;
            less |= self.holds(Comparison::Less, x, y)?;
            greater |= self.holds(Comparison::Greater, x, y)?;
        }
        Ok(if less && greater {
            op == Comparison::NotEqual
        } else {
            op.accepts(greater.cmp(&less))
        })
    }

    fn equal_dicts(&mut self, a: Value, b: Value) -> PyResult<bool> {
        if self.heap.len_of(a) != self.heap.len_of(b) {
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

    pub(crate) fn contains(&mut self, container: Value, item: Value) -> PyResult<bool> {
        if let Some(result) = self.call_special(Special::Contains, &[container, item])? {
            return self.truth(result);
        }
        let container = self.heap.plain(container);
        match (self.heap.layout(container), container.class()) {
            (Layout::Dict | Layout::Set, _) => Ok(self.lookup(container, item)?.is_some()),
            (_, ClassId::KEYS) => self.contains(self.heap.at(container, 0), item),
            (_, ClassId::ITEMS)
                if item.class() == ClassId::TUPLE
                    && self.heap.len_of(item) == 2
                    && let [key, value] = self.heap.parts(item)[..] =>
            {
                self.lookup(self.heap.at(container, 0), key)?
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
                self.spend_on_text(text.len())?;
                Ok(found)
            }
            _ if let (Some(range), Some(int)) =
                (Range::of(self.heap, container), item.as_int()) =>
            {
                Ok(range.position(int).is_some())
            }
            (Layout::Tuple, _) | (_, ClassId::LIST)
                if self.special(container, Special::Iter).is_none() =>
            {
                let mut index = 0;
                while let Some(other) = self.heap.nth(container, index) {
                    self.spend(2)?;
                    if self.equal(other, item)? {
                        return Ok(true);
                    }
                    index += 1;
                }
                Ok(false)
            }
            _ if !self.is_iterable(container) => {
                raise!(
                    TYPE_ERROR,
                    "argument of type '{}' is not iterable",
                    self.heap.type_name(container)
                )
            }
            _ => {
                let mut cursor = self.cursor(container)?;
                while let Some(other) = self.pull(&mut cursor)? {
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
    pub fn hash(&mut self, value: Value) -> PyResult<i64> {
        match value {
            _ if let Some(int) = value.as_int() => Ok(hash_int(int)),
            Value::Str(text) => {
                if self.heap.owns(value) {
                    self.spend_on_text(self.heap.text(text).len())?;
                }
                Ok(self.heap.text_and_hash(text).hash)
            }
            Value::None => Ok(ClassId::NONE.hash_code()),
            _ => self.hash_object(value),
        }
    }

    fn hash_object(&mut self, value: Value) -> PyResult<i64> {
        let special = self.special(value, Special::Hash);
        let plain = self.heap.plain(value);
        match (self.heap.layout(value), plain) {
            _ if let Some(method) = special.and_then(Value::given) => {
                match self.call(method, &[value])?.as_int() {
                    Some(hash) => Ok(hash - i64::from(hash == -1)),
                    None => raise!(TYPE_ERROR, "__hash__ method should return an integer"),
                }
            }
            (Layout::Set, _) if value.class() == ClassId::FROZEN_SET => self.deeper(|vm| {
                vm.items(value)?.into_iter().try_fold(0, |all, item| {
                    Ok(all ^ vm.hash(item)?.wrapping_mul(0x2545_f491_4f6c_dd1d))
                })
            }),
            (layout, _)
                if special.is_some()
                    || value.class() == ClassId::SLICE
                    || matches!(
                        layout,
                        Layout::List | Layout::Dict | Layout::Set | Layout::View
                    ) =>
            {
                let error = error!(TYPE_ERROR, "unhashable type: '{}'", self.heap.type_name(value));
                Err(error.cure("A key or a member of a set must not change. Use a tuple, or `@dataclass(frozen=True)`."))
            }
            (_, Value::Int(_) | Value::Str(_)) => self.hash(plain),
            (_, Value::Float(float)) if float.get().is_infinite() => {
                Ok(314_159 * float.get().signum() as i64)
            }
            (_, Value::Float(float)) => {
                let (fraction, exponent) = libm::frexp(float.get().abs());
                Ok(hash_number(libm::ldexp(fraction, 53) as u64, exponent - 53, float.get() < 0.0))
            }

            (Layout::Tuple, _) => {
                let items = self.heap.parts(value);
                self.deeper(|vm| vm.hash_all(&items))
            }
            (Layout::Enum, Value::Record(member)) => Ok(self.heap.member_hash(member)),
            (_, Value::Record(method)) if method.class() == ClassId::METHOD => {
                // It goes by the name, so that an object's methods differ as they do on CPython.
                let name = self.callee_name(self.heap.part(method, 0));
                self.spend_on_text(name.len())?;
                Ok(hash_text(&name))
            }
            _ => Ok(value.as_class().unwrap_or(value.class()).hash_code()),
        }
    }

    /// The hash of a tuple of these, by xxHash's rounds.
    pub(crate) fn hash_all(&mut self, items: &[Value]) -> PyResult<i64> {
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
