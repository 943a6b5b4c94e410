//! Values. They are `Copy`: whatever has a size lives in a [`Heap`](super::Heap).

use super::class::ClassId;
use super::code::Name;
use super::word::Word;
use std::mem::discriminant;

/// A Python value, in the form that is easiest to work with. It is stored as a [`Word`].
// Every payload is 64 bits wide, so that a value travels in two machine registers.
#[derive(Debug, Clone, Copy, Default, Eq, Hash)]
#[expect(clippy::derived_hash_with_manual_eq, reason = "`eq` gives what the derived one would")]
pub enum Value {
    /// A variable or field that has no value. Programs never see it.
    #[default]
    Unset,
    /// `None`.
    None,
    /// `False`.
    False,
    /// `True`.
    True,
    /// `...`.
    Ellipsis,
    /// `NotImplemented`.
    NotImplemented,
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(Float),
    /// A [`ClassId`].
    Class(u64),
    /// An index into the module's built-in functions.
    Native(u64),
    /// An index into the host's methods.
    Host(u64),
    /// A `str`.
    Str(Symbol),
    /// Anything of a fixed size: a tuple, an instance, a function, an iterator.
    Record(Ref),
    /// Anything that can grow: a list, a deque, a dict, a set.
    Object(Ref),
}

// The derived comparison would jump through a table.
impl PartialEq for Value {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other) && self.payload() == other.payload()
    }
}

/// The bits of a float, so that values can be compared and hashed as they are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float(pub(crate) u64);

impl Float {
    /// The number.
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// The number of a string. A text that the module holds has one number only, so names are
/// compared and looked up by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u64);

impl Symbol {
    pub(super) const fn new(at: usize) -> Self {
        Self(at as u64)
    }

    pub(crate) const fn at(self) -> usize {
        self.0 as usize
    }
}

impl From<Name> for Symbol {
    fn from(name: Name) -> Self {
        Self(name.into())
    }
}

/// The word of a record or container.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ref(pub(crate) Word);

impl Ref {
    pub(super) const fn at(self) -> usize {
        self.0.at()
    }

    pub(super) const fn len(self) -> usize {
        self.0.len()
    }

    pub(crate) const fn class(self) -> ClassId {
        self.0.class_of_odd()
    }
}

impl Value {
    #[inline(always)]
    pub(crate) fn payload(self) -> u64 {
        match self {
            Self::Int(int) => int as u64,
            Self::Float(Float(bits))
            | Self::Class(bits)
            | Self::Native(bits)
            | Self::Host(bits)
            | Self::Str(Symbol(bits)) => bits,
            Self::Record(Ref(word)) | Self::Object(Ref(word)) => word.bits(),
            _ => 0,
        }
    }

    /// The word of a record or container, and [`Word::UNSET`] for anything else.
    pub fn reference(self) -> Word {
        match self {
            Self::Record(Ref(word)) | Self::Object(Ref(word)) => word,
            _ => Word::UNSET,
        }
    }

    /// Python's `type`.
    #[inline(always)]
    pub fn class(self) -> ClassId {
        match self {
            Self::Record(reference) | Self::Object(reference) => reference.class(),
            _ => self.class_by_tag(),
        }
    }

    /// Apart from [`Self::class`], so that it is a look-up and not a jump.
    #[inline(never)]
    fn class_by_tag(self) -> ClassId {
        match self {
            Self::Record(_) | Self::Object(_) => ClassId::OBJECT,
            Self::Int(_) => ClassId::INT,
            Self::Str(_) => ClassId::STR,
            Self::Unset | Self::None => ClassId::NONE,
            Self::False | Self::True => ClassId::BOOL,
            Self::Ellipsis => ClassId::ELLIPSIS,
            Self::NotImplemented => ClassId::NOT_IMPLEMENTED,
            Self::Float(_) => ClassId::FLOAT,
            Self::Class(_) => ClassId::TYPE,
            Self::Native(_) | Self::Host(_) => ClassId::NATIVE,
        }
    }

    /// An `int` or a `bool`.
    pub fn as_int(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int),
            Self::False => Some(0),
            Self::True => Some(1),
            _ => None,
        }
    }

    /// Any number.
    pub(crate) fn as_float(self) -> Option<f64> {
        match self {
            Self::Float(float) => Some(float.get()),
            _ => self.as_int().map(|int| int as f64),
        }
    }

    /// The class, if the value is one.
    pub fn as_class(self) -> Option<ClassId> {
        match self {
            Self::Class(class) => Some(ClassId(class as u16)),
            _ => None,
        }
    }

    /// Whether it is anything but [`Self::Unset`].
    pub fn is_set(self) -> bool {
        !matches!(self, Self::Unset)
    }

    /// Whether both are the same record. It is quicker than `==`.
    pub fn is_record(self, other: Self) -> bool {
        matches!((self, other), (Self::Record(a), Self::Record(b)) if a == b)
    }

    /// The value, unless it is missing or `None`.
    pub fn given(self) -> Option<Self> {
        (!matches!(self, Self::Unset | Self::None)).then_some(self)
    }

    /// The value, or the default in place of [`Self::Unset`].
    pub fn or(self, default: Self) -> Self {
        if self.is_set() { self } else { default }
    }

    /// The record, if it is of exactly this class.
    pub(super) fn record_of(self, class: ClassId) -> Option<Ref> {
        match self {
            Self::Record(record) if record.class() == class => Some(record),
            _ => None,
        }
    }

    /// A count or position that the evaluator itself stored.
    pub(super) fn index(self) -> usize {
        if let Self::Int(int) = self { int as usize } else { 0 }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<f64> for Value {
    /// Machines differ in the bits of a NaN, so there is only one.
    fn from(float: f64) -> Self {
        Self::Float(Float(if float.is_nan() { 0x7ff8 << 48 } else { float.to_bits() }))
    }
}

impl From<ClassId> for Value {
    fn from(class: ClassId) -> Self {
        Self::Class(class.0.into())
    }
}
