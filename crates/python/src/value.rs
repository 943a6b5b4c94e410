//! Values. They are `Copy`: whatever has a size lives in a [`Heap`](super::Heap).

use super::class::ClassId;

/// Every payload is 64 bits wide, so that a value travels in two machine registers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// A variable or field that has no value. Programs never see it.
    #[default]
    Unset,
    None,
    False,
    True,
    Ellipsis,
    NotImplemented,
    Int(i64),
    Float(Float),
    /// A [`ClassId`].
    Class(u64),
    /// An index into the module's built-in functions.
    Native(u64),
    /// An index into the host's methods.
    Host(u64),
    Str(Symbol),
    /// Anything of a fixed size: a tuple, an instance, a function, an iterator.
    Record(Ref),
    /// Anything that can grow: a list, a deque, a dict, a set.
    Object(Ref),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float(u64);

impl Float {
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// The address of a string. A text that the module holds has one address only, so names are
/// compared and looked up by number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u64);

impl Symbol {
    #[inline(always)]
    pub(super) const fn new(at: usize) -> Self {
        Self(at as u64)
    }

    #[inline(always)]
    pub const fn at(self) -> usize {
        self.0 as usize
    }
}

/// An address (32 bits), a length (22 bits) and a class (10 bits).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ref(u64);

impl Ref {
    #[inline(always)]
    pub(super) const fn new(class: ClassId, at: usize, len: usize) -> Self {
        Self(at as u64 | (len as u64) << 32 | (class.0 as u64) << 54)
    }

    #[inline(always)]
    pub(super) const fn at(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    pub(super) const fn len(self) -> usize {
        (self.0 >> 32) as usize & 0x3f_ffff
    }

    #[inline(always)]
    pub const fn class(self) -> ClassId {
        ClassId((self.0 >> 54) as u16)
    }

    #[inline(always)]
    pub(super) const fn moved_to(self, at: usize) -> Self {
        Self(self.0 >> 32 << 32 | at as u64)
    }
}

impl Value {
    #[inline(always)]
    pub fn class(self) -> ClassId {
        match self {
            Self::Record(it) | Self::Object(it) => it.class(),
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
    #[inline(always)]
    pub fn as_int(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int),
            Self::False => Some(0),
            Self::True => Some(1),
            _ => None,
        }
    }

    /// Any number.
    pub fn as_float(self) -> Option<f64> {
        match self {
            Self::Float(float) => Some(float.get()),
            _ => self.as_int().map(|int| int as f64),
        }
    }

    pub fn as_class(self) -> Option<ClassId> {
        match self {
            Self::Class(class) => Some(ClassId(class as u16)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn is_set(self) -> bool {
        !matches!(self, Self::Unset)
    }

    /// What tells apart the classes, strings and records that a module holds. It is quicker to
    /// compare than the value.
    #[inline(always)]
    pub fn identity(self) -> u64 {
        match self {
            Self::Str(it) => it.0,
            Self::Class(it) => !it,
            Self::Record(it) => it.0 | 1 << 53,
            _ => 1 << 52,
        }
    }

    /// Whether both are the same record. It is quicker than `==`.
    #[inline(always)]
    pub fn is_record(self, other: Self) -> bool {
        matches!((self, other), (Self::Record(a), Self::Record(b)) if a == b)
    }

    /// The value, unless it is missing or `None`.
    pub fn given(self) -> Option<Self> {
        (!matches!(self, Self::Unset | Self::None)).then_some(self)
    }

    pub fn or(self, default: Self) -> Self {
        if self.is_set() { self } else { default }
    }

    /// The record, if it is of exactly this class.
    #[inline(always)]
    pub(super) fn record_of(self, class: ClassId) -> Option<Ref> {
        match self {
            Self::Record(record) if record.class() == class => Some(record),
            _ => None,
        }
    }

    /// A count or position that the evaluator itself stored.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.as_int().unwrap_or(0) as usize
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

impl From<usize> for Value {
    #[inline(always)]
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
