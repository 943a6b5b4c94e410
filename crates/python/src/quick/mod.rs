//! The quick form of each instruction. It handles the usual operands, as [`Word`]s, and leaves
//! any others to the general instruction at the same place. Both must do the same, in the same
//! number of steps: a traced call uses only the general ones, and `tests/handlers.rs` compares the two.

mod translate;

pub(crate) use translate::translate;

use crate::code::{Binary, BuiltInMethod, Collection, Comparison, Name, Register, Target};
use crate::library::Native;
use crate::memory::{CAPACITY, Shape};
use crate::vm::FEW_ARGUMENTS;
use crate::{ClassId, Symbol, Word};

/// An [`Operand`](crate::code::Operand), with a constant in place.
#[derive(Debug, Clone, Copy)]
#[repr(u8)]
pub(crate) enum Source {
    Register(Register),
    Constant(Word),
    Field(u16),
}

/// What to put in each of some registers.
pub(crate) type Loads = Box<[(Register, Source)]>;

/// In place of an instruction's number: leave the function with `None`.
pub(crate) const RETURN: Target = Target::MAX;

#[derive(Debug, Clone)]
pub(crate) struct Instruction {
    pub(crate) op: Quick,
    /// Its own number.
    pub(crate) at: Target,
    /// Where to go on. A branch goes there if its condition is false, and otherwise to its target.
    pub(crate) next: Target,
}

/// Stands for any number that has no instruction. The loop then needs no test of its own.
pub(crate) static END: Instruction = Instruction { op: Quick::End, at: RETURN, next: RETURN };

/// A built-in method, and the kind of container that has it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct KnownMethod {
    pub(crate) class: ClassId,
    pub(crate) native: u16,
}

/// Each has the name of the [`Op`](crate::code::Op) that it stands for, unless it says otherwise.
#[derive(Debug, Clone)]
#[repr(u8)]
pub(crate) enum Quick {
    /// There is no quick form.
    General,
    /// See [`END`].
    End,
    Move {
        to: Register,
        from: Source,
    },
    /// Several of those in a row, none of which reads a field.
    Moves(Loads),
    Check(Register),
    Attribute {
        to: Register,
        name: Symbol,
        object: Source,
    },
    SetField {
        word: u16,
        value: Source,
    },
    /// Several of those in a row, none of which reads a field.
    SetFields(Box<[(u16, Source)]>),
    SetAttribute {
        object: Register,
        value: Register,
        name: Symbol,
    },
    Method {
        to: Register,
        known: [Option<KnownMethod>; 2],
        name: Name,
        object: Source,
    },
    CallMethod {
        to: Register,
        callee: Register,
        count: u8,
        built_in: Option<BuiltInMethod>,
    },
    Call {
        to: Register,
        callee: Register,
        count: u8,
        loads: Loads,
    },
    /// A `Call` of a built-in function or class, on up to three values that are known to fit it.
    CallNative {
        to: Register,
        owner: ClassId,
        native: &'static Native,
        count: u8,
        arguments: Box<[Source; FEW_ARGUMENTS]>,
    },
    /// A `Call` of `max` or `min` on two values.
    Extreme {
        to: Register,
        better: Comparison,
        left: Source,
        right: Source,
    },
    /// A `Call` of `randrange` on two values, or of `randint`, which `includes_last`.
    Random {
        to: Register,
        includes_last: bool,
        first: Source,
        last: Source,
    },
    Invoke {
        to: Register,
        first: Register,
        count: u8,
        built_in: Option<BuiltInMethod>,
        name: Symbol,
        loads: Loads,
    },
    /// An `Invoke` or `CallMethod` of `append`.
    Append {
        to: Register,
        list: Source,
        item: Source,
    },
    /// An `Invoke` of a list's `pop(0)` or a deque's `popleft()`.
    PopFront {
        to: Register,
        class: ClassId,
        list: Source,
    },
    CallFunction {
        to: Register,
        first: Register,
        index: u16,
        loads: Loads,
    },
    Enter {
        cost: u32,
        loads: Loads,
    },
    CallRoot {
        to: Register,
        method: u8,
        first: Source,
        second: Source,
    },
    /// A `CallRoot` of the method that sends.
    Send {
        to: Register,
        address: Source,
        value: Source,
    },
    /// A `Record` or `Dict`, and the `Send` that follows. The value is made only as a parcel.
    SendNew {
        to: Register,
        shape: Shape,
        address_and_items: Box<[Source; 1 + CAPACITY]>,
    },
    List {
        to: Register,
        words: Box<[Source]>,
    },
    Record {
        to: Register,
        class: ClassId,
        words: Box<[Source]>,
    },
    Dict {
        to: Register,
        entries: Box<[(Word, Source)]>,
    },
    /// A `Binary` with `+`.
    Sum {
        to: Register,
        left: Source,
        right: Source,
    },
    /// The same, and the `SetField` that follows.
    SumInField {
        to: Register,
        word: u16,
        left: Source,
        right: Source,
    },
    /// A `Binary` with `-`.
    Difference {
        to: Register,
        left: Source,
        right: Source,
    },
    Binary {
        to: Register,
        op: Binary,
        left: Source,
        right: Source,
    },
    /// A `Unary` with `not`.
    Not {
        to: Register,
        operand: Register,
    },
    Compare {
        to: Register,
        op: Comparison,
        left: Source,
        right: Source,
    },
    Among {
        to: Register,
        item: Register,
        wanted: bool,
        options: Box<[Source]>,
    },
    KeepExtreme {
        best: Register,
        value: Register,
        better: Comparison,
    },
    /// The slow instruction that follows those.
    CheckExtreme(Register),
    Len {
        to: Register,
        value: Source,
    },
    ComputedLen {
        to: Register,
        method: u8,
    },
    ComputedItem {
        to: Register,
        method: u8,
        key: Source,
    },
    Item {
        to: Register,
        container: Source,
        key: Source,
    },
    /// An `Item` whose key is one of the module's strings.
    Entry {
        to: Register,
        dict: Source,
        key: Word,
    },
    SetItem {
        container: Register,
        key: Register,
        value: Register,
    },
    New {
        to: Register,
        collection: Collection,
    },
    Add {
        to: Register,
        item: Register,
    },
    Unpack {
        first: Register,
        from: Register,
        count: u8,
    },
    /// An instruction that only goes on to the next.
    Jump,
    Branch {
        target: Target,
        value: Source,
    },
    /// An `Item`, and the `Branch` on it that follows.
    BranchItem {
        to: Register,
        target: Target,
        container: Source,
        key: Source,
    },
    /// A `BranchCompare` with `<`, `<=`, `>` or `>=`.
    BranchOrder {
        target: Target,
        op: Comparison,
        left: Source,
        right: Source,
    },
    /// A `BranchCompare` with `==`, or `!=` the other way round.
    BranchEqual {
        target: Target,
        left: Source,
        right: Source,
    },
    /// The same, with a simple constant or an enum member that equals only itself.
    BranchConstant {
        target: Target,
        left: Source,
        constant: Word,
    },
    /// Several of those in a row, on one value, whose constants are all simple.
    Switch {
        value: Source,
        cases: Box<[(Word, Target)]>,
    },
    /// A `BranchCompare` with `is` or `is not`, and a constant that is no number or string.
    BranchIs {
        target: Target,
        left: Source,
        constant: Word,
    },
    BranchCompare {
        target: Target,
        op: Comparison,
        left: Source,
        right: Source,
    },
    BranchClass {
        target: Target,
        value: Register,
        class: ClassId,
    },
    /// It goes to the target if the subject does not match. So it does if the first item is simple
    /// and is not `leading`, unless that is `Unset`: the next instruction would.
    MatchItems {
        first: Register,
        subject: Register,
        count: u8,
        target: Target,
        leading: Word,
    },
    Begin {
        cursor: Register,
        from: Source,
    },
    BeginRange {
        cursor: Register,
        start: Source,
        stop: Source,
    },
    /// It goes to the target when there is no item.
    Advance {
        to: Register,
        cursor: Register,
        target: Target,
        cost: u32,
    },
    Loop {
        cost: u32,
    },
    Return(Register),
    Slow(u16),
}
