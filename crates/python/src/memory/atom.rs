//! Small values that mean the same in every heap, in 32 bits each. A message made of them needs no
//! memory, and travels in two machine words.

use super::parcel::Leaf;
use super::{Heap, Object};
use crate::value::{Ref, Symbol, Value};
use crate::{ClassId, Layout};

/// An integer of 31 bits, doubled. Anything else is odd, and has a tag in its lowest bits.
#[derive(Clone, Copy)]
pub(super) struct Atom(u32);

const TAG_BITS: u32 = 3;
/// One of the module's strings: its length, and then its address in [`TEXT_BITS`].
const TEXT: u32 = 1;
const TEXT_BITS: u32 = 21;
/// An index into [`FLAGS`].
const FLAG: u32 = 3;
const FLAGS: [Value; 3] = [Value::None, Value::False, Value::True];
/// A member of an enum: its address, and then its class in [`CLASS_BITS`].
const MEMBER: u32 = 5;
const CLASS_BITS: u32 = 10;

impl Atom {
    /// `high` and then `low`, which has `low_bits`, if they fit.
    fn tagged(tag: u32, high: usize, low: usize, low_bits: u32) -> Option<Self> {
        let fits = low >> low_bits == 0 && high >> (u32::BITS - TAG_BITS - low_bits) == 0;
        fits.then_some(Self(((high as u32) << low_bits | low as u32) << TAG_BITS | tag))
    }

    fn tag(self) -> u32 {
        self.0 % (1 << TAG_BITS)
    }

    fn high(self, low_bits: u32) -> usize {
        (self.0 >> TAG_BITS >> low_bits) as usize
    }

    fn low(self, low_bits: u32) -> usize {
        (self.0 >> TAG_BITS) as usize % (1 << low_bits)
    }

    fn as_int(self) -> Option<i64> {
        self.0.is_multiple_of(2).then_some((self.0 as i32 >> 1).into())
    }

    #[inline(always)]
    pub(super) fn encode(heap: &Heap, value: Value) -> Option<Self> {
        if let Value::Int(int @ -0x4000_0000..0x4000_0000) = value {
            return Some(Self((int as u32) << 1));
        }
        match value {
            Value::Str(symbol)
                if let Some(Object::Str(text, _)) = heap.shared.objects.get(symbol.at()) =>
            {
                Self::tagged(TEXT, text.len(), symbol.at(), TEXT_BITS)
            }
            Value::None => Self::tagged(FLAG, 0, 0, 0),
            Value::False => Self::tagged(FLAG, 1, 0, 0),
            Value::True => Self::tagged(FLAG, 2, 0, 0),
            Value::Record(member) if heap.layout(value) == Layout::Enum => {
                Self::tagged(MEMBER, member.at(), member.class().index(), CLASS_BITS)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn decode(self, heap: &Heap) -> Value {
        match self.tag() {
            _ if let Some(int) = self.as_int() => Value::Int(int),
            TEXT => Value::Str(Symbol::new(self.low(TEXT_BITS))),
            FLAG => FLAGS[self.high(0)],
            _ => {
                let class = ClassId(self.low(CLASS_BITS) as u16);
                let len = heap.class(class).slots.len() + 1;
                Value::Record(Ref::new(class, self.high(CLASS_BITS), len))
            }
        }
    }

    pub(super) fn leaf(self) -> Leaf {
        match self.tag() {
            _ if let Some(int) = self.as_int() => Leaf::Int(int),
            FLAG => Leaf::Flag,
            TEXT => Leaf::Other { is_constant: true, text_bytes: Some(self.high(TEXT_BITS)) },
            _ => Leaf::Other { is_constant: true, text_bytes: None },
        }
    }
}

/// A stack of atoms, or else one whole integer. It is not an array, so that it can stay in
/// machine registers.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Atoms {
    low: u64,
    high: u64,
}

impl Atoms {
    pub(super) const CAPACITY: usize = 4;

    pub(super) fn of_int(int: i64) -> Self {
        Self { low: int as u64, high: 0 }
    }

    pub(super) fn int(self) -> i64 {
        self.low as i64
    }

    pub(super) fn push(&mut self, atom: Atom) {
        self.high = self.high << u32::BITS | self.low >> u32::BITS;
        self.low = self.low << u32::BITS | u64::from(atom.0);
    }

    pub(super) fn pop(&mut self) -> Atom {
        let atom = Atom(self.low as u32);
        self.low = self.low >> u32::BITS | self.high << u32::BITS;
        self.high >>= u32::BITS;
        atom
    }
}
