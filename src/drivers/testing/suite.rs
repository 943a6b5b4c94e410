//! A file of tests, loaded.

use super::TestResult;
use crate::text::capitalised;
use crate::{Error, Result};
use hustings_python::{Extension, Failure, HostMethod, Module, Rewritten, Usage, Value};

const MOST_TESTS: usize = 100;

/// The places of the two methods in [`EXTENSION`].
pub const ASK: usize = 0;
pub const NOTE: usize = 1;

const EXTENSION: Extension = Extension {
    module: "hustings.testing",
    source: Some(include_str!("library.py")),
    constants: &[],
    class: "_Host",
    fields: &[],
    defaults: &[],
    methods: &[
        HostMethod { name: "ask", parameters: &["request"], required: 1, usage: Usage::Call },
        HostMethod {
            name: "note",
            parameters: &["number", "value"],
            required: 2,
            usage: Usage::Call,
        },
    ],
};

pub struct Suite {
    pub module: Module,
    /// The one instance of the library's `_Suite`.
    pub root: Value,
    pub rewritten: Rewritten,
    pub tests: Vec<Test>,
    is_hidden: bool,
    /// Whether the user wrote the whole source, so that its line numbers mean something.
    pub has_lines: bool,
}

pub struct Test {
    pub function: Value,
    name: String,
    points: f64,
}

impl Suite {
    /// `key` is `tests` or `hidden`.
    pub fn load(key: &str, source: &str) -> Result<Self> {
        let is_hidden = key == "hidden";
        let tests = if is_hidden { "hidden tests" } else { "tests" };
        let refusal = |failure: Failure| Error {
            line: Some(failure.line),
            ..Error::new(key, format!("Line {} of the {tests}: {failure}", failure.line))
        };
        let suite = Self::read(source).map_err(refusal)?;
        Ok(Self { is_hidden, ..suite })
    }

    /// Source that has been written round a user's expression.
    pub fn of_expression(source: &str) -> std::result::Result<Self, Failure> {
        Ok(Self { has_lines: false, ..Self::read(source)? })
    }

    fn read(source: &str) -> std::result::Result<Self, Failure> {
        let rewritten = Rewritten::of(source, "_Host.note(None, ")?;
        let module = Module::load(&rewritten.source, &EXTENSION)?;
        let root = module.root().expect("the library has a class that derives from the host's");
        let tests = registered(&module, root);
        check_tests(&module, &tests)?;
        Ok(Self { module, root, rewritten, tests, is_hidden: false, has_lines: true })
    }

    /// A result for each test, as if it had failed.
    pub fn results(&self) -> impl Iterator<Item = TestResult> {
        self.tests.iter().map(|test| TestResult {
            name: test.name.clone(),
            title: self.title(&test.name),
            hidden: self.is_hidden,
            ok: false,
            faulty: false,
            score: 0.0,
            out_of: test.points,
            message: String::new(),
            replay: None,
        })
    }

    /// The first paragraph of the docstring, on one line.
    fn title(&self, name: &str) -> String {
        let docstring = self.rewritten.docstrings.iter().find(|(own, _)| own == name);
        let lines = docstring.map_or("", |(_, text)| text.trim()).lines().map(str::trim);
        let paragraph = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        if !paragraph.is_empty() {
            return paragraph.join(" ");
        }
        capitalised(name.strip_prefix("test_").unwrap_or(name).replace('_', " ").trim())
    }
}

/// What `@test` has put in the list `_Suite.tests`.
fn registered(module: &Module, root: Value) -> Vec<Test> {
    let heap = module.heap();
    let list = module.attribute(root.class(), "tests");
    let test = |entry: Value| {
        let Value::Float(points) = heap.nth(entry, 2)? else { return None };
        let name = heap.as_str(heap.nth(entry, 1)?)?.into();
        Some(Test { function: heap.nth(entry, 0)?, name, points: points.get() })
    };
    (0..).map_while(|index| heap.nth(list, index)).filter_map(test).collect()
}

/// Refuses what would otherwise pass, or be left out, in silence.
fn check_tests(module: &Module, tests: &[Test]) -> std::result::Result<(), Failure> {
    let outline = &module.outline;
    let line_of = |name: &str| {
        outline.functions.iter().find(|function| function.name == name).map_or(1, |it| it.line)
    };
    let cure = "Write `@test` on the line before its `def`.";
    for function in outline.functions.iter().filter(|function| !function.is_method) {
        let name = &function.name;
        let is_used = outline.mentioned.contains(name) || tests.iter().any(|it| it.name == *name);
        if !is_used && name.starts_with("test") {
            return Err(Failure::new(function.line, format!("`{name}` would never run")).cure(cure));
        }
    }
    if tests.is_empty() {
        return Err(Failure::new(1, "No function is marked as a test").cure(cure));
    }
    if tests.len() > MOST_TESTS {
        return Err(Failure::new(1, format!("There may be at most {MOST_TESTS} tests")));
    }
    for Test { function, name, .. } in tests {
        let fault = match module.arity(*function) {
            Some(arity) if arity.yields => "has `yield`, so its body would never run",
            Some(arity) if arity.least > 0 => "has parameters, but a test is given no arguments",
            _ => continue,
        };
        return Err(Failure::new(line_of(name), format!("`{name}` {fault}")));
    }
    Ok(())
}
