//! Values as they are stored: in eight bytes each.

use super::{ClassId, Symbol};

/// A [`Value`](crate::Value) in a register or a heap. [`Heap::value`](crate::Heap::value) reads it.
///
/// An even word is twice an integer. An odd one has, from its lowest bit: a tag (4 bits), a class
/// (10 bits), a length or number (22 bits), and an address (28 bits).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Word(u64);

const CLASS_SHIFT: u32 = 4;
const LEN_SHIFT: u32 = 14;
const ADDRESS_SHIFT: u32 = 36;
const LAST_ADDRESS: usize = (1 << (u64::BITS - ADDRESS_SHIFT)) - 1;

/// The tags. Those that point into a heap end in two ones.
pub(crate) mod tag {
    /// `None`, or one of the module's strings, which has its length in place of an address.
    pub(crate) const SIMPLE: u32 = 0b0001;
    /// A bool, a class, a built-in function, `...` or `NotImplemented`.
    pub(crate) const CONSTANT: u32 = 0b0101;
    pub(crate) const HOST_METHOD: u32 = 0b1001;
    pub(crate) const UNSET: u32 = 0b1101;
    pub(crate) const RECORD: u32 = 0b0011;
    pub(crate) const CONTAINER: u32 = 0b0111;
    /// A float, or an integer that needs all 64 bits. Its lowest bit is here, and the rest at the address.
    pub(crate) const NUMBER: u32 = 0b1011;
    /// A string that is not the module's. It has the last address, so it always counts as new.
    pub(crate) const OWN_TEXT: u32 = 0b1111;
}

impl Word {
    /// No value.
    pub const UNSET: Self = Self::new(tag::UNSET, ClassId::NONE, 0, 0);
    /// `None`.
    pub const NONE: Self = Self::new(tag::SIMPLE, ClassId::NONE, 0, 0);
    pub(crate) const FALSE: Self = Self::constant(ClassId::BOOL, 0);
    pub(crate) const TRUE: Self = Self::constant(ClassId::BOOL, 1);
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) const fn new(tag: u32, class: ClassId, len: usize, at: usize) -> Self {
        let kind = tag as u64 | (class.0 as u64) << CLASS_SHIFT;
        Self(kind | (len as u64) << LEN_SHIFT | (at as u64) << ADDRESS_SHIFT)
    }

    pub(crate) const fn constant(class: ClassId, number: usize) -> Self {
        Self::new(tag::CONSTANT, class, number, 0)
    }

    pub(crate) fn own_text(symbol: Symbol) -> Self {
        Self::new(tag::OWN_TEXT, ClassId::STR, symbol.at(), LAST_ADDRESS)
    }

    /// The integer, if it fits.
    pub(crate) fn of_int(int: i64) -> Option<Self> {
        (int << 1 >> 1 == int).then_some(Self((int << 1) as u64))
    }

    /// The integer, unless it is one of the largest or a `bool`.
    pub fn as_int(self) -> Option<i64> {
        self.is_int().then_some(self.0 as i64 >> 1)
    }

    pub(crate) fn is_int(self) -> bool {
        self.0 as u32 & 1 == 0
    }

    /// Twice each integer, if both are. They can be added and compared as they are.
    pub(crate) fn doubled_ints(self, other: Self) -> Option<(i64, i64)> {
        Self(self.0 | other.0).is_int().then_some((self.0 as i64, other.0 as i64))
    }

    /// An even number, as the integer that is half of it.
    pub(crate) fn of_doubled(doubled: i64) -> Self {
        Self(doubled as u64)
    }

    /// Two counts of up to 31 bits. It looks like an integer, so whatever moves words leaves it alone.
    pub(crate) const fn of_pair(high: usize, low: usize) -> Self {
        Self((high as u64) << 32 | (low as u64) << 1)
    }

    pub(crate) fn pair(self) -> (usize, usize) {
        ((self.0 >> 32) as usize, (self.0 as u32 >> 1) as usize)
    }

    /// Whether it is anything but [`Self::UNSET`].
    pub fn is_set(self) -> bool {
        self != Self::UNSET
    }

    /// An integer, `None` or one of the module's strings. Two of these are equal only if their
    /// words are.
    pub fn is_simple(self) -> bool {
        const SIMPLE_TAGS: u32 = 0x5555_5555 | 0x0001_0001 << tag::SIMPLE;
        SIMPLE_TAGS.wrapping_shr(self.0 as u32) & 1 == 1
    }

    pub(crate) fn tag(self) -> u32 {
        self.0 as u32 % (1 << CLASS_SHIFT)
    }

    pub(crate) fn is_reference(self) -> bool {
        self.0 as u32 & 0b11 == 0b11
    }

    /// Whether it points to this address or a later one.
    pub(crate) fn points_from(self, address: usize) -> bool {
        self.is_reference() && self.at() >= address
    }

    /// Python's `type`.
    pub fn class(self) -> ClassId {
        if self.is_int() { ClassId::INT } else { self.class_of_odd() }
    }

    /// The same, for a word that is known not to be an integer.
    pub(crate) const fn class_of_odd(self) -> ClassId {
        ClassId((self.kind() >> CLASS_SHIFT) as u16)
    }

    /// The tag and the class.
    pub(crate) const fn kind(self) -> u32 {
        self.0 as u32 % (1 << LEN_SHIFT)
    }

    pub(crate) fn is_record_of(self, class: ClassId) -> bool {
        self.kind() == Self::new(tag::RECORD, class, 0, 0).kind()
    }

    pub(crate) fn is_container_of(self, class: ClassId) -> bool {
        self.kind() == Self::new(tag::CONTAINER, class, 0, 0).kind()
    }

    /// A list or a deque.
    pub(crate) fn is_list(self) -> bool {
        self.is_container_of(ClassId::LIST) || self.is_container_of(ClassId::DEQUE)
    }

    /// Any kind of dict or set.
    pub(crate) fn is_table(self) -> bool {
        self.tag() == tag::CONTAINER && !self.is_list()
    }

    pub(crate) fn is_set_of_members(self) -> bool {
        self.is_container_of(ClassId::SET) || self.is_container_of(ClassId::FROZEN_SET)
    }

    pub(crate) fn is_dict(self) -> bool {
        self.is_table() && !self.is_set_of_members()
    }

    pub(crate) const fn len(self) -> usize {
        (self.0 >> LEN_SHIFT) as usize % (1 << (ADDRESS_SHIFT - LEN_SHIFT))
    }

    pub(crate) const fn at(self) -> usize {
        (self.0 >> ADDRESS_SHIFT) as usize
    }

    pub(crate) const fn moved_to(self, at: usize) -> Self {
        Self((self.0 % (1 << ADDRESS_SHIFT)) | (at as u64) << ADDRESS_SHIFT)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

impl From<bool> for Word {
    fn from(flag: bool) -> Self {
        Self::constant(ClassId::BOOL, flag.into())
    }
}

impl From<u32> for Word {
    fn from(int: u32) -> Self {
        Self(u64::from(int) << 1)
    }
}

impl From<ClassId> for Word {
    fn from(class: ClassId) -> Self {
        Self::constant(ClassId::TYPE, class.index())
    }
}
