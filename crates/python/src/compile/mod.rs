//! From a syntax tree to register code. Whatever the evaluator lacks is refused here, by name.

mod calls;
mod comprehensions;
mod definitions;
mod exceptions;
mod expressions;
mod imports;
mod loads;
mod names;
mod outline;
mod parse;
mod patterns;
mod statements;
mod test_code;
mod variables;

pub use outline::{Definition, Mention, MethodCall, Outline, Spelling};
pub use parse::code_tokens;

use super::class::member_name;
use super::code::{Code, Function, Library, Name, Op, REGISTERS, Rare, Register, Target};
use super::library::PYTHON_MODULES;
use super::{Extension, Failure, Symbol, Value};
use exceptions::Block;
use names::Names;
use parse::Lines;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};
use test_code::TestCode;
use variables::{Assigned, Variable};

type Compiled<T = ()> = Result<T, Box<Failure>>;

/// Instructions in a whole program. `finally` blocks are copied, so this is not bounded by the
/// size of the source.
const MOST_OPS: usize = 60_000;

pub(super) fn compile(source: &str, extension: &Extension) -> Result<(Code, Outline), Failure> {
    let lines = Lines::of(source);
    let body = parse::parse(source, &lines)?;
    let test_code = TestCode::of(&body);
    let outline = Outline::of(&body, &lines, &test_code);
    let mut libraries = Vec::new();
    for module in PYTHON_MODULES.iter().filter(|module| outline.imports(module.name)) {
        let parsed = ruff_python_parser::parse_module(module.source).expect("its tests pass");
        libraries.push((module.name, parsed.into_suite()));
    }
    let mut compiler = Compiler {
        library: None,
        code: Code { functions: vec![Function::default()], ..Code::default() },
        lines,
        line: 1,
        extension,
        outline: &outline,
        test_code: &test_code,
        strings: FxHashMap::default(),
        globals: Names::of(|names| names.visit_body(&body)).bound.into_iter().collect(),
        unit: Unit::default(),
        outer: Vec::new(),
        classes: Vec::new(),
        ops: 0,
    };
    for (name, body) in &libraries {
        compiler.library(name, body).map_err(|failure| *failure)?;
    }
    compiler.body(&body).map_err(|failure| *failure)?;
    compiler.emit(Op::ReturnNone);
    // An embedding can look up each string of the outline, even one from code that was left out.
    for spelling in outline.spellings() {
        if let Spelling::Text(text) = spelling {
            compiler.name(text);
        }
    }
    compiler.code.functions[0] = compiler.unit.function;
    let Compiler { code, .. } = compiler;
    Ok((code, outline))
}

/// The function being compiled.
#[derive(Default)]
struct Unit<'a> {
    function: Function,
    /// The innermost last.
    variables: Vec<Variable<'a>>,
    declared_global: Vec<&'a str>,
    /// The outer functions' variables that it uses.
    captured: Vec<&'a str>,
    assigned: Assigned,
    /// The first free register.
    top: usize,
    blocks: Vec<Block<'a>>,
    /// The dict of the class body being compiled, and the names that it binds.
    namespace: Option<(Register, Vec<&'a str>)>,
    /// The first parameter, if this is a method.
    receiver: Option<&'a str>,
    /// This point is inside a `try` that is ready for a module to be missing.
    catches_import_errors: bool,
}

struct Compiler<'a> {
    code: Code,
    lines: Lines,
    line: u32,
    extension: &'a Extension,
    outline: &'a Outline,
    test_code: &'a TestCode<'a>,
    /// The module being compiled, if it is not the program itself.
    library: Option<Library>,
    strings: FxHashMap<String, Name>,
    globals: FxHashSet<&'a str>,
    unit: Unit<'a>,
    outer: Vec<Unit<'a>>,
    /// The `class` statements that enclose this point.
    classes: Vec<usize>,
    ops: usize,
}

/// Jumps that wait for their target.
type Jumps = Vec<usize>;

impl Compiler<'_> {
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
        if self.library.is_some() { 0 } else { self.lines.at(node.start()) }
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

    fn rare(&mut self, op: Rare) {
        self.unit.function.rare.push(op);
        self.emit(Op::Rare(self.unit.function.rare.len() as u16 - 1));
    }

    fn here(&self) -> Target {
        self.unit.function.ops.len() as Target
    }

    /// Makes the jumps lead to the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump(target)
            | Op::Branch(.., target)
            | Op::BranchCompare(.., target)
            | Op::BranchAttribute(.., target)
            | Op::BranchInt(.., target)
            | Op::MatchSequence(.., target)
            | Op::Next(.., target) = &mut self.unit.function.ops[jump]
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
            self.emit(Op::Move(to, from));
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
        if let Value::Int(int) = value
            && let Ok(small) = int.try_into()
        {
            self.emit(Op::Int(to, small));
        } else {
            self.unit.function.constants.push(value);
            self.emit(Op::Constant(to, self.unit.function.constants.len() as u16 - 1));
        }
    }

    fn string(&mut self, to: Register, text: &str) {
        let name = self.name(text);
        self.constant(to, Value::Str(Symbol::new(name.into())));
    }

    /// Jumps back to `start`. A turn costs what has been compiled since the cost was `before`.
    fn repeat(&mut self, start: Target, before: u32) {
        self.emit(Op::Loop(start, self.unit.function.cost - before + 1));
    }
}
