//! Compiled code: instructions over at most 256 registers a call.

use super::quick::Instruction;
use super::{ClassId, Symbol, Value, Word};
use std::ops::Range;

pub(super) type Register = u8;
/// The symbol of a string that the source contains.
pub(super) type Name = u16;
pub(super) type Target = u16;

/// Where an instruction finds a value.
#[derive(Debug, Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    /// An index into [`Function::constants`].
    Constant(u16),
    /// The word of the root that holds a field, for which the class has no default.
    Field(u16),
}

/// A part of [`Function::loads`]: what an instruction first puts in its registers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Loads {
    pub(super) start: u16,
    pub(super) end: u16,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Load {
    pub(super) to: Register,
    pub(super) from: Operand,
}

/// What a call of a method is, if its object turns out to be a container that has it.
#[derive(Debug, Clone, Copy)]
pub(super) enum BuiltInMethod {
    /// `append(item)`.
    Append,
    /// `pop()`.
    Pop,
    /// `pop(0)`.
    PopZero,
    /// `pop(key)` or `pop(key, default)`.
    PopKey,
    /// `popleft()`.
    PopLeft,
    /// `add(member)`.
    Add,
    /// `get(key)` or `get(key, default)`.
    Get,
    /// `keys()`, `values()` or `items()`, which give a view of this class.
    View(ClassId),
}

pub(super) const REGISTERS: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Not,
    Negate,
    Plus,
    Invert,
}

/// The first six have a bit for each ordering that satisfies them: less, equal, greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less = 1,
    Equal = 2,
    LessOrEqual = 3,
    Greater = 4,
    NotEqual = 5,
    GreaterOrEqual = 6,
    Is = 8,
    IsNot = 16,
    In = 24,
    NotIn = 32,
}

impl Comparison {
    pub(super) fn accepts(self, order: std::cmp::Ordering) -> bool {
        self as u8 >> (order as i8 + 1) & 1 == 1
    }

    pub(super) fn is_by_value(self) -> bool {
        (self as u8) < 8
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Collection {
    List,
    Set,
    Dict,
}

impl Collection {
    pub(super) fn of(class: ClassId) -> Option<Self> {
        match class {
            ClassId::LIST => Some(Self::List),
            ClassId::SET => Some(Self::Set),
            ClassId::DICT => Some(Self::Dict),
            _ => None,
        }
    }
}

/// The instructions that handlers spend their time in. A result goes in the register `to`.
#[derive(Debug, Clone, Copy)]
pub(super) enum Op {
    /// Copies a value.
    Move { to: Register, from: Operand },
    /// Reads a global or a built-in.
    Global { to: Register, name: Name },
    /// Fails if this local variable has no value. It is `free` inside a comprehension that it is
    /// not a variable of.
    Check { register: Register, name: Name, free: bool },
    /// `object.name`.
    Attribute { to: Register, object: Operand, name: Name },
    /// `self.name = value` for the root.
    SetField { value: Operand, word: u16 },
    /// `object.name = value`.
    SetAttribute { object: Register, value: Register, name: Name },
    /// Puts a function in `to`, and its `self` or `Unset` in the next register.
    Method { to: Register, object: Operand, name: Name },
    /// After `callee` come `self` or `Unset`, and then `count` arguments.
    CallMethod { to: Register, callee: Register, count: u8, built_in: Option<BuiltInMethod> },
    /// After `callee` come `count` arguments.
    Call { to: Register, callee: Register, count: u8, loads: Loads },
    /// `Method` and `CallMethod` in one. `self` is in `first`, and `count` arguments follow it.
    Invoke {
        to: Register,
        first: Register,
        count: u8,
        name: Name,
        loads: Loads,
        built_in: Option<BuiltInMethod>,
    },
    /// Runs a function whose parameters all have their values, from `first` on.
    CallFunction { to: Register, first: Register, index: u16, loads: Loads },
    /// Starts a function that was compiled in the place of its call, and pays `cost` steps for it.
    Enter { cost: u32, loads: Loads },
    /// Runs a method of the host on `count` arguments, which are known to fit it.
    CallHost { to: Register, first: Register, count: u8, method: u8, loads: Loads },
    /// The same on the root, with no more than two further arguments. One that is left out is `Unset`.
    /// If the second `is_temporary`, nothing else reads it.
    CallRoot { to: Register, method: u8, first: Operand, second: Operand, is_temporary: bool },
    /// A tuple, or an instance of a plain class, of the values that would be loaded.
    Record { to: Register, class: ClassId, words: Loads },
    /// A list of the values that would be loaded.
    List { to: Register, words: Loads },
    /// A dict of different constant strings. The values that would be loaded are keys and values in turn.
    Dict { to: Register, words: Loads },
    /// An operator. `in_place` is for `+=` and its like.
    Binary { to: Register, left: Operand, right: Operand, op: Binary, in_place: bool },
    /// `not`, `-`, `+` or `~`.
    Unary { to: Register, operand: Register, op: Unary },
    /// The value of a comparison.
    Compare { to: Register, left: Operand, right: Operand, op: Comparison },
    /// `item in (...)` if `wanted`, or else `not in`. The options are in `count` registers.
    Among { to: Register, item: Register, first: Register, count: u8, wanted: bool, loads: Loads },
    /// Takes the value if the comparison prefers it to the best so far, or there is none yet.
    KeepExtreme { best: Register, value: Register, better: Comparison },
    /// The built-in `len`.
    Len { to: Register, value: Operand },
    /// `len(self.name)` for the root, where this method of the host works the attribute out.
    ComputedLen { to: Register, method: u8 },
    /// `self.name[key]`, likewise.
    ComputedItem { to: Register, method: u8, key: Operand },
    /// `container[key]`.
    Item { to: Register, container: Operand, key: Operand },
    /// `container[key] = value`.
    SetItem { container: Register, key: Register, value: Register },
    /// An empty collection.
    New { to: Register, collection: Collection },
    /// Adds one item to a list or set.
    Add { to: Register, item: Register },
    /// The built-in `iter`.
    Iterate { to: Register, from: Register },
    /// Spreads an iterable over `count` registers.
    Unpack { first: Register, from: Register, count: u8 },
    /// Goes on at the target.
    Jump(Target),
    /// Jumps if the value's truth is `wanted`.
    Branch { value: Operand, wanted: bool, target: Target },
    /// Jumps if the comparison's truth is `wanted`.
    BranchCompare { left: Operand, right: Operand, op: Comparison, wanted: bool, target: Target },
    /// Jumps if `isinstance(value, class)` is `wanted`.
    BranchClass { value: Register, wanted: bool, class: ClassId, target: Target },
    /// Reads an attribute for a class pattern, or jumps if there is none.
    MatchField { to: Register, subject: Register, name: Name, target: Target },
    /// Jumps unless the subject is a sequence of at least so many items.
    MatchSequence { subject: Register, least: u8, target: Target },
    /// Spreads a sequence of `count` items over as many registers, or jumps if the subject is not one.
    MatchItems { first: Register, subject: Register, count: u8, target: Target },
    /// Starts a loop that keeps its place in three registers, from `cursor` on.
    Begin { cursor: Register, from: Operand },
    /// The same over `range(start, stop)`.
    BeginRange { cursor: Register, start: Operand, stop: Operand },
    /// Pays `cost` steps, and goes to `body` with that loop's next item, or else to `target`.
    Advance { to: Register, cursor: Register, body: Target, target: Target, cost: u32 },
    /// Pays `cost` steps for a turn, and jumps.
    Loop { target: Target, cost: u32 },
    /// The iterator's next item, or a jump when there is none.
    Next { to: Register, iterator: Register, target: Target },
    /// Leaves the function with a value.
    Return(Register),
    /// Leaves the function with `None`.
    ReturnNone,
    /// Leaves a generator, which goes on at the next instruction.
    Yield(Register),
    /// An index into [`Function::slow_ops`].
    Slow(u16),
}

/// The instructions that are too rare or too large for an [`Op`].
#[derive(Debug, Clone)]
pub(super) enum SlowOp {
    /// Marks a line that does nothing, for the trace.
    Pass,

    /// Fails once the program has loaded.
    SetGlobal { name: Name, from: Register },
    /// Uncovers the built-in of that name, if there is one.
    DeleteGlobal(Name),
    /// Reads a name in a class body: from the body's dict, or else a global.
    ClassName { to: Register, dict: Register, name: Name },
    /// Wraps a register's value in a cell, for inner functions to share.
    MakeCell(Register),
    /// The running function's cell of this number.
    Captured { to: Register, index: u8 },
    /// Reads a cell. It is `free` if it belongs to an outer function.
    ReadCell { to: Register, cell: Register, name: Name, free: bool },
    /// Sets the variable in a cell.
    WriteCell { cell: Register, from: Register },
    /// Fails as `max` or `min` does if [`Op::KeepExtreme`] has been given nothing.
    CheckExtreme { best: Register, better: Comparison },
    /// `del container[key]`.
    DeleteItem { container: Register, key: Register },
    /// `del object.name`.
    DeleteAttribute { object: Register, name: Name },
    /// A slice of three registers.
    Slice { to: Register, first: Register },
    /// Adds all of an iterable to a list or set, or a dict to a dict.
    Extend { to: Register, from: Register },
    /// Like `Extend`, for keyword arguments, which must not repeat.
    Keywords { to: Register, from: Register, callee: Register },
    /// Replaces a list by a tuple of its items.
    ListToTuple(Register),
    /// Like [`Op::Unpack`], with a list of the items between those `before` and those `after`.
    UnpackStarred { first: Register, from: Register, before: u8, after: u8 },
    /// Like [`Op::CallMethod`]. The last arguments have these names.
    CallNamed { to: Register, callee: Register, count: u8, names: Box<[Name]> },
    /// After `callee` come a list of arguments, and a dict of named ones or `None`.
    CallStarred { to: Register, callee: Register },
    /// A function's value. Its defaults and cells are in `count` registers.
    Function { to: Register, index: u16, first: Register, count: u8 },
    /// The class of this [`ClassOutline`], from a tuple of bases and a dict.
    Class { to: Register, index: u16, bases: Register, dict: Register },
    /// `super()` in the class of this [`ClassOutline`].
    Super { to: Register, index: u16, receiver: Register },
    /// Makes the module of this [`Library`] from its globals.
    Module(u8),
    /// The module of this name.
    Import { to: Register, name: Name },
    /// `from module import *`.
    ImportAll(Register),
    /// A field of an f-string. The conversion is `r`, `s`, `a` or 0.
    Format { to: Register, value: Register, conversion: u8, format: Option<Register> },
    /// Joins a list of strings.
    Join(Register),
    /// Raises an exception, or a new one of a class.
    Raise(Register),
    /// Raises a caught exception again, from its first line.
    Reraise(Register),
    /// Raises `AssertionError`, with or without a message.
    AssertionFailed(Option<Register>),
    /// Whether the exception is of this class.
    Catches { to: Register, exception: Register, class: Register },
    /// Whether the subject is a dict.
    MatchMapping { to: Register, subject: Register },
    /// Whether the dict has the key, whose value goes in `value`.
    MatchKey { to: Register, subject: Register, key: Register, value: Register },
    /// Whether the subject is of the class. Its `positional` attributes, and then the named ones,
    /// go in the registers after `class`.
    MatchClass {
        to: Register,
        subject: Register,
        class: Register,
        positional: u8,
        names: Box<[Name]>,
    },
}

/// An exception in `start..end` goes into `register`, and the code goes on at `target`.
#[derive(Debug, Clone, Copy)]
pub(super) struct ExceptionHandler {
    pub(super) start: Target,
    pub(super) end: Target,
    pub(super) target: Target,
    pub(super) register: Register,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Parameter {
    pub(super) name: Name,
    /// Its place among the function's defaults.
    pub(super) default: Option<u8>,
}

/// The registers start with the positional parameters, the keyword-only ones, `*args`, `**kwargs`
/// and the other local variables.
#[derive(Debug, Clone, Default)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) qualified: String,
    /// The byte at which its `def` starts, if that is in the program itself.
    pub(super) start: Option<u32>,
    pub(super) ops: Vec<Op>,
    /// The quick form of each, once the module has loaded.
    pub(super) quick: Vec<Instruction>,
    pub(super) lines: Vec<u32>,
    pub(super) slow_ops: Vec<SlowOp>,
    pub(super) loads: Vec<Load>,
    pub(super) constants: Vec<Value>,
    /// The innermost first.
    pub(super) handlers: Vec<ExceptionHandler>,
    /// The instructions of each generator expression that has become a loop.
    pub(super) inlined_generators: Vec<Range<Target>>,
    pub(super) parameters: Vec<Parameter>,
    /// The parameters' names.
    pub(super) names: Vec<Symbol>,
    /// The positional parameters that have no default.
    pub(super) required: usize,
    pub(super) positional_only: usize,
    pub(super) positional: usize,
    pub(super) rest: bool,
    pub(super) rest_named: bool,
    pub(super) defaults: usize,
    /// The number of arguments that need no rearranging, if any number does.
    pub(super) direct: Option<usize>,
    /// The registers of variables that may be read before they are set.
    pub(super) unset: Vec<Register>,
    /// Its local variables, to suggest when a name is misspelt.
    pub(super) variables: Vec<Name>,
    pub(super) registers: usize,
    pub(super) generator: bool,
    /// If this code counts on its first argument's being the root: the code for any other.
    pub(super) without_root: Option<Box<Function>>,
    /// The steps that a call costs: the statements and expressions in its body.
    pub(super) cost: u32,
}

impl Function {
    pub(super) fn loads_of(&self, loads: Loads) -> &[Load] {
        &self.loads[loads.start.into()..loads.end.into()]
    }
}

/// What the source says about one `class` statement.
#[derive(Debug, Clone, Default)]
pub(super) struct ClassOutline {
    pub(super) name: String,
    pub(super) qualified: String,
    pub(super) line: u32,
    /// What its body defines, and on which line.
    pub(super) defined: Vec<(Name, u32)>,
    /// What its methods assign to through `self`.
    pub(super) fields: Vec<Name>,
    pub(super) annotated: Vec<Name>,
}

/// A module that is written in Python, and was compiled with the program.
#[derive(Debug, Clone)]
pub(super) struct Library {
    pub(super) name: String,
    pub(super) globals: Vec<LibraryGlobal>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct LibraryGlobal {
    pub(super) name: Name,
    /// The global of the whole program that holds its value.
    pub(super) slot: Name,
}

/// A whole program. Function 0 is its top level.
#[derive(Debug, Clone, Default)]
pub(super) struct Code {
    pub(super) functions: Vec<Function>,
    pub(super) classes: Vec<ClassOutline>,
    pub(super) strings: Vec<String>,
    pub(super) libraries: Vec<Library>,
    /// The functions that are inside no other and capture nothing, in the order of compilation.
    pub(super) outermost: Vec<u16>,
    /// The constant tuples of the second compilation. They go after all that the top level made.
    pub(super) tuple_words: Vec<Word>,
}
