//! Compiled code: instructions over at most 256 registers a call.

use super::{ClassId, Symbol, Value};
use std::ops::Range;

pub(super) type Register = u8;
/// The address of a string that the source contains.
pub(super) type Name = u16;
pub(super) type Target = u16;

/// An index into [`Function::loads`]: what the instruction first puts in its registers. That saves
/// an instruction for each variable or constant.
pub(super) type Loads = u16;

#[derive(Debug, Clone, Copy)]
pub(super) enum Load {
    Move(Register, Register),
    Constant(Register, u16),
    End,
}

pub(super) const REGISTERS: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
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
pub enum Unary {
    Not,
    Negate,
    Plus,
    Invert,
}

/// The first six have a bit for each ordering that satisfies them: less, equal, greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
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
    #[inline(always)]
    pub(super) fn accepts(self, order: std::cmp::Ordering) -> bool {
        self as u8 >> (order as i8 + 1) & 1 == 1
    }

    #[inline(always)]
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

/// The instructions that handlers spend their time in. The destination comes first.
#[derive(Debug, Clone, Copy)]
#[repr(u8, align(8))]
pub(super) enum Op {
    Move(Register, Register),
    Int(Register, i32),
    Constant(Register, u16),
    Global(Register, Name),
    /// Fails if this local variable has no value.
    Check(Register, Name),
    Attribute(Register, Register, Name),
    /// An attribute of the root, which is in this word unless it has no value.
    Field(Register, u16, Name),
    SetField(Register, u16),
    /// Object, value.
    SetAttribute(Register, Register, Name),
    /// Puts a function in the destination and its `self`, or `Unset`, in the next register.
    Method(Register, Register, Name),
    /// The function is in the second register. Then come `self` or `Unset`, and so many arguments.
    CallMethod(Register, Register, u8),
    /// The function is in the second register, and so many arguments follow it.
    Call(Register, Register, u8, Loads),
    /// `Method` and `CallMethod` in one: `self` is in the second register, with the arguments after.
    Invoke(Register, Register, u8, Name, Loads),
    /// Runs a function whose parameters all have their values, from `first` on.
    CallFunction(Register, Register, u16, Loads),
    /// Runs a method of the host, on so many arguments. They are known to fit it.
    CallHost(Register, Register, u8, u8, Loads),
    /// An instance of a plain class, from so many registers.
    Construct(Register, Register, u8, ClassId, Loads),
    /// The flag is for `+=` and its like.
    Binary(Register, Register, Register, Binary, bool),
    BinaryInt(Register, Register, Binary, bool, i16),
    Unary(Register, Register, Unary),
    Compare(Register, Register, Register, Comparison),
    /// Whether the item's being equal to one of so many registers is as wanted.
    Among(Register, Register, Register, u8, bool, Loads),
    /// Takes the value if the comparison prefers it to the best so far, or there is none yet.
    KeepExtreme(Register, Register, Comparison),
    Len(Register, Register),
    Item(Register, Register, Register),
    SetItem(Register, Register, Register),
    New(Register, Collection),
    /// Adds one item to a list or set.
    Add(Register, Register),
    Iterate(Register, Register),
    /// From so many registers.
    Tuple(Register, Register, u8, Loads),
    /// Into so many registers.
    Unpack(Register, Register, u8),
    Jump(Target),
    /// Jumps if the value's truth is the flag.
    Branch(Register, bool, Target),
    BranchCompare(Register, Register, Comparison, bool, Target),

    BranchConstant(Register, Comparison, bool, u16, Target),
    /// Jumps if the value's being an instance of the class is as wanted.
    BranchClass(Register, bool, ClassId, Target),
    /// Reads an attribute for a class pattern, or jumps if there is none.
    MatchField(Register, Register, Name, Target),
    /// Jumps unless it is a sequence of this length or, with the flag, longer.
    MatchSequence(Register, u8, bool, Target),
    /// Jumps back, and pays so many steps for the turn.
    Loop(Target, u32),
    /// The iterator's next item, or a jump when there is none.
    Next(Register, Register, Target),
    Return(Register),
    ReturnNone,
    Yield(Register),
    /// An index into [`Function::rare`].
    Rare(u16),
}

/// The other instructions.
#[derive(Debug, Clone)]
pub(super) enum Rare {
    /// Marks a line that does nothing, for the trace.
    Pass,

    SetGlobal(Name, Register),
    DeleteGlobal(Name),
    /// A name in a class body: from the dict in the second register, or else a global.
    ClassName(Register, Register, Name),
    /// Wraps a register's value in a cell, for inner functions to share.
    MakeCell(Register),
    /// The running function's cell of this number.
    Captured(Register, u8),
    /// The flag says that the cell belongs to an outer function.
    ReadCell(Register, Register, Name, bool),
    WriteCell(Register, Register),
    /// Fails as `max` or `min` does if [`Op::KeepExtreme`] has been given nothing.
    CheckExtreme(Register, Comparison),
    DeleteItem(Register, Register),
    DeleteAttribute(Register, Name),
    /// From three registers.
    Slice(Register, Register),
    /// A dict of these different keys. Their values are in the registers from `first` on.
    Dict(Register, Register, Box<[Symbol]>),
    /// Adds all of an iterable to a list or set, or a dict to a dict.
    Extend(Register, Register),
    /// Like `Extend`, for keyword arguments, which must not repeat. The function comes last.
    Keywords(Register, Register, Register),
    ListToTuple(Register),
    /// So many items, a list of the rest, and so many more.
    UnpackStarred(Register, Register, u8, u8),
    /// Like `CallMethod`. The last arguments have these names.
    CallNamed(Register, Register, u8, Box<[Name]>),
    /// The function, a list and a dict are in three registers.
    CallStarred(Register, Register),
    /// Its defaults and cells are in so many registers.
    Function(Register, u16, Register, u8),
    /// The class of this [`ClassOutline`], from a tuple of bases and a dict.
    Class(Register, u16, Register, Register),
    /// `super()` in this class, for this `self`.
    Super(Register, u16, Register),
    /// Makes the module of this [`Library`] from its globals.
    Module(u8),
    Import(Register, Name),
    ImportAll(Register),
    /// The value, `r`, `s`, `a` or 0, and the format.
    Format(Register, Register, u8, Option<Register>),
    /// Joins a list of strings.
    Join(Register),
    Raise(Register),
    /// Raises a caught exception again, from its first line.
    Reraise(Register),
    AssertionFailed(Option<Register>),
    /// Whether the exception is of this class.
    Catches(Register, Register, Register),
    MatchMapping(Register, Register),
    /// Whether the dict has the key, whose value goes in the last register.
    MatchKey(Register, Register, Register, Register),
    /// Whether the subject is of the class. So many positional attributes, then the named ones,
    /// go in the registers after the class.
    MatchClass(Register, Register, Register, u8, Box<[Name]>),
}

/// An exception in `start..end` goes into `register`, and the code goes on at `target`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Handler {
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
    pub(super) ops: Vec<Op>,
    pub(super) lines: Vec<u32>,
    pub(super) rare: Vec<Rare>,
    /// Runs that each finish with [`Load::End`].
    pub(super) loads: Vec<Load>,
    pub(super) constants: Vec<Value>,
    /// The innermost first.
    pub(super) handlers: Vec<Handler>,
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

/// What the source says about one `class` statement.
#[derive(Debug, Default)]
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
#[derive(Debug, Default)]
pub(super) struct Code {
    pub(super) functions: Vec<Function>,
    pub(super) classes: Vec<ClassOutline>,
    pub(super) strings: Vec<String>,
    pub(super) libraries: Vec<Library>,
    /// The functions that are inside no other and capture nothing, in the order of compilation.
    pub(super) outermost: Vec<u16>,
}
