//! From a syntax tree to register code. Whatever the evaluator lacks is refused here, by name.

mod assertions;
mod calls;
mod comprehensions;
mod conditions;
mod definitions;
mod direct_calls;
mod exceptions;
mod expressions;
mod frozen;
mod imports;
mod inlining;
mod loops;
mod names;
mod operands;
mod outline;
mod parse;
mod patterns;
mod statements;
mod test_code;
mod variables;

pub use assertions::{Assertion, Noted, Rewritten};
pub use outline::{Definition, Mention, MethodCall, Outline, Spelling};
pub use parse::code_tokens;

use super::class::member_name;
use super::code::{
    Code, Function, Library, Name, Op, Operand, REGISTERS, Register, SlowOp, Target,
};
use super::library::{PYTHON_MODULES, PythonModule};
use super::root::Root;
use super::{Extension, Failure, Heap, Symbol, Value};
use exceptions::Block;
use frozen::Frozen;
use inlining::Inlined;
use names::Names;
use parse::Lines;
use ruff_python_ast::Stmt;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};
use test_code::TestCode;
use variables::{Assigned, Variable};

type Compiled<T = ()> = Result<T, Box<Failure>>;

/// Instructions in a whole program. `finally` blocks are copied, so this is not bounded by the
/// size of the source.
const MOST_OPS: usize = 60_000;

/// A program that has been parsed.
pub(super) struct Source {
    lines: Lines,
    body: Vec<Stmt>,
    /// The name and body of each module that it imports and that is written in Python.
    libraries: Vec<(&'static str, Vec<Stmt>)>,
    test_code: TestCode,
    pub(super) outline: Outline,
}

impl Source {
    pub(super) fn parse(text: &str, extension: &Extension) -> Result<Self, Failure> {
        let lines = Lines::of(text);
        let body = parse::parse(text, &lines)?;
        let test_code = TestCode::of(&body);
        let outline = Outline::of(&body, &lines, &test_code);
        let mut libraries = Vec::new();
        let imported = PYTHON_MODULES.into_iter().filter(|module| outline.imports(module.name));
        let own = extension.source.map(|source| PythonModule { name: extension.module, source });
        for module in imported.chain(own) {
            let parsed = ruff_python_parser::parse_module(module.source).expect("it is tested");
            libraries.push((module.name, parsed.into_suite().into_iter().collect()));
        }
        Ok(Self { lines, body, libraries, test_code, outline })
    }

    pub(super) fn compile(&self, extension: &Extension) -> Result<Code, Failure> {
        let code = Code { functions: vec![Function::default()], ..Code::default() };
        Compiler::new(self, extension, code, None).program().map_err(|failure| *failure)
    }

    /// Quicker code for use after the top level has run, as `frozen` describes. There is none if
    /// it would need too many registers or instructions.
    pub(super) fn recompile(
        &self,
        extension: &Extension,
        heap: &Heap,
        root: Option<&Root>,
    ) -> Option<Code> {
        let first = &heap.shared.code;
        let frozen = Frozen::new(heap, root);
        let code = Code {
            functions: first.functions.clone(),
            strings: first.strings.clone(),
            outermost: first.outermost.clone(),
            ..Code::default()
        };
        let code = Compiler::new(self, extension, code, Some(&frozen)).program().ok()?;
        debug_assert_eq!(
            code.strings.len(),
            first.strings.len(),
            "the heap has every string already"
        );
        Some(code)
    }
}

/// The function being compiled.
#[derive(Default)]
struct Unit<'a> {
    function: Function,
    /// The innermost last.
    variables: Vec<Variable<'a>>,
    /// How many of those belong outside the comprehension that is being compiled, if one is.
    outside_comprehension: usize,
    declared_global: Vec<&'a str>,
    /// The outer functions' variables that it uses.
    captured: Vec<&'a str>,
    assigned: Assigned,
    /// The index of each of the function's constants.
    constants: FxHashMap<Value, u16>,
    /// The first free register.
    top: usize,
    blocks: Vec<Block<'a>>,
    /// The dict of the class body being compiled, and the names that it binds.
    namespace: Option<(Register, Vec<&'a str>)>,
    /// The first parameter, if this is a method.
    receiver: Option<&'a str>,
    /// The root, if this is one of its methods and the first parameter keeps its value.
    root: Option<&'a Root>,
    /// The code counts on that parameter's being the root.
    needs_root: bool,
    /// This point is inside a `try` that is ready for a module to be missing.
    catches_import_errors: bool,
    /// The functions that are being compiled in the place of their calls, the innermost last.
    inlined: Vec<Inlined>,
}

struct Compiler<'a> {
    code: Code,
    source: &'a Source,
    line: u32,
    extension: &'a Extension,
    /// Present in the second compilation.
    frozen: Option<&'a Frozen<'a>>,
    /// How many of [`Code::outermost`] the second compilation has passed.
    outermost: usize,
    /// The module being compiled, if it is not the program itself.
    library: Option<Library>,
    strings: FxHashMap<String, Name>,
    globals: FxHashSet<&'a str>,
    unit: Unit<'a>,
    outer: Vec<Unit<'a>>,
    /// The `class` statements that enclose this point.
    classes: Vec<usize>,
    ops: usize,
    /// The statements and expressions that have been compiled in the place of a call.
    inlined_cost: u32,
    /// The source has a name like `__x`.
    has_private_names: bool,
}

/// Jumps that wait for their target.
type Jumps = Vec<usize>;

impl<'a> Compiler<'a> {
    fn new(
        source: &'a Source,
        extension: &'a Extension,
        code: Code,
        frozen: Option<&'a Frozen<'a>>,
    ) -> Self {
        Self {
            strings: code.strings.iter().cloned().zip(0..).collect(),
            code,
            source,
            line: 1,
            extension,
            frozen,
            outermost: 0,
            library: None,
            globals: Names::of(&[], |names| names.visit_body(&source.body))
                .bound
                .into_iter()
                .collect(),
            unit: Unit::default(),
            outer: Vec::new(),
            classes: Vec::new(),
            ops: 0,
            inlined_cost: 0,
            has_private_names: source
                .outline
                .mentioned
                .iter()
                .any(|name| member_name("", name) != **name),
        }
    }

    fn program(mut self) -> Compiled<Code> {
        let source = self.source;
        for (name, body) in &source.libraries {
            self.library(name, body)?;
        }
        self.body(&source.body)?;
        self.emit(Op::ReturnNone);
        // An embedding can look up each string of the outline, even one from code that was left out.
        for spelling in source.outline.spellings() {
            if let Spelling::Text(text) = spelling {
                self.name(text);
            }
        }
        self.code.functions[0] = self.unit.function;
        Ok(self.code)
    }
    fn fail<T>(&self, message: &str) -> Compiled<T> {
        Err(Box::new(Failure::new(self.line, message)))
    }

    fn refuse<T>(&self, what: &str, cure: &str) -> Compiled<T> {
        let failure = Failure::new(self.line, format!("{what} is not supported here"));
        Err(Box::new(if cure.is_empty() { failure } else { failure.cure(cure) }))
    }

    /// Compiles one statement, expression or pattern: it costs a step, its instructions belong to
    /// its line, and its temporary registers are free again afterwards.
    fn part<T>(
        &mut self,
        node: &impl Ranged,
        compile: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<T> {
        let outer = self.enter(self.line_of(node))?;
        let result = compile(self)?;
        (self.line, self.unit.top) = outer;
        Ok(result)
    }

    fn line_of(&self, node: &impl Ranged) -> u32 {
        if self.library.is_some() { 0 } else { self.source.lines.at(node.start()) }
    }

    fn enter(&mut self, line: u32) -> Compiled<(u32, usize)> {
        self.unit.function.cost += 1;
        self.ops += 1;
        if self.ops > 2 * MOST_OPS || self.unit.function.ops.len() > MOST_OPS {
            return self.fail("The program is too large");
        }
        Ok((std::mem::replace(&mut self.line, line), self.unit.top))
    }

    fn emit(&mut self, op: Op) -> usize {
        self.ops += 1;
        self.unit.function.ops.push(op);
        self.unit.function.lines.push(self.line);
        self.unit.function.ops.len() - 1
    }

    fn emit_slow(&mut self, op: SlowOp) {
        self.unit.function.slow_ops.push(op);
        self.emit(Op::Slow(self.unit.function.slow_ops.len() as u16 - 1));
    }

    fn here(&self) -> Target {
        self.unit.function.ops.len() as Target
    }

    /// Makes the jumps lead to the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump(target)
            | Op::Branch { target, .. }
            | Op::BranchCompare { target, .. }
            | Op::MatchItems { target, .. }
            | Op::Advance { target, .. }
            | Op::BranchClass { target, .. }
            | Op::MatchField { target, .. }
            | Op::MatchSequence { target, .. }
            | Op::Next { target, .. } = &mut self.unit.function.ops[jump]
            {
                *target = here;
            }
        }
    }

    /// The first of so many new registers.
    fn reserve(&mut self, count: usize) -> Compiled<Register> {
        let first = self.unit.top;
        self.unit.top += count;
        if self.unit.top >= REGISTERS {
            return self.fail("This function has too many variables. Split it into smaller ones");
        }
        self.unit.function.registers = self.unit.function.registers.max(self.unit.top);
        Ok(first as Register)
    }

    fn temporary(&mut self) -> Compiled<Register> {
        self.reserve(1)
    }

    fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            self.emit(Op::Move { to, from: Operand::Register(from) });
        }
    }

    fn name(&mut self, text: &str) -> Name {
        if let Some(&name) = self.strings.get(text) {
            return name;
        }
        let name = self.code.strings.len() as Name;
        self.code.strings.push(text.into());
        self.strings.insert(text.into(), name);
        name
    }

    /// The name of an attribute, which depends on the class that it is written in.
    fn member(&mut self, name: &str) -> Name {
        match self.classes.last() {
            Some(&class) => self.name(&member_name(&self.code.classes[class].name, name)),
            None => self.name(name),
        }
    }

    fn constant(&mut self, to: Register, value: Value) {
        let from = self.constant_operand(value);
        self.emit(Op::Move { to, from });
    }

    fn string(&mut self, to: Register, text: &str) {
        let name = self.name(text);
        self.constant(to, Value::Str(Symbol::new(name.into())));
    }
}
