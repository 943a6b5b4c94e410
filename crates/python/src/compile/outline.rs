//! What an embedding may want to know about the source without running it.

use super::parse::Lines;
use super::test_code::TestCode;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::FxHashSet;

/// An expression is spelt `a` or `a.b.c` or, if it is a string literal, as a quote and its text.
#[derive(Debug, Default)]
pub struct Outline {
    /// Whether there is a `global` statement.
    pub(super) sets_globals: bool,
    /// Each import's module, and the variable that it sets, if that is one plain global.
    imports: Vec<(String, Option<String>)>,
    /// Each variable and attribute that is read, and each string literal.
    pub mentioned: FxHashSet<String>,
    /// Each attribute that is read, as it is spelt.
    pub read: FxHashSet<String>,
    /// Each attribute that is assigned to, with its line.
    pub assigned: Vec<(String, u32)>,
    /// Each `def`, its line, and whether it is directly in a class.
    pub functions: Vec<(String, u32, bool)>,
    /// Inside functions: whatever is called, starts a tuple or list, or is a dict's `"type"`.
    pub leading: Vec<String>,
    /// Each call of a method: its name, and its arguments.
    pub calls: Vec<(String, Vec<Option<String>>)>,
}

impl Outline {
    pub(super) fn of(body: &[Stmt], lines: &Lines, test_code: &TestCode) -> Self {
        let mut reader = Reader {
            outline: Self::default(),
            lines,
            test_code,
            in_class: false,
            in_function: false,
            in_test_code: false,
        };
        reader.visit_body(body);
        reader.outline
    }

    /// An import that nothing reads does not count.
    pub fn uses_module(&self, module: &str) -> bool {
        let is_read = |name: &String| self.mentioned.contains(name);
        self.imports.iter().any(|it| it.0 == module && it.1.as_ref().is_none_or(is_read))
    }
}

struct Reader<'a> {
    outline: Outline,
    lines: &'a Lines,
    in_class: bool,
    in_function: bool,
    test_code: &'a TestCode<'a>,
    in_test_code: bool,
}

impl Reader<'_> {
    fn import(&mut self, from: Option<&str>, names: &[ast::Alias]) {
        for ast::Alias { name, asname, .. } in names {
            let variable = (!self.in_class && name != "*").then(|| asname.as_ref().unwrap_or(name));
            self.outline
                .imports
                .push((from.unwrap_or(name).into(), variable.map(|it| it.to_string())));
        }
    }
}

fn spelling(expr: &Expr) -> Option<String> {
    match expr {
        Expr::StringLiteral(it) => Some(format!("'{}", it.value.to_str())),
        Expr::Name(it) => Some(it.id.to_string()),
        Expr::Attribute(it) => Some(format!("{}.{}", spelling(&it.value)?, it.attr)),
        _ => None,
    }
}

fn leading(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            elts.iter().take(1).collect()
        }
        Expr::Dict(it) => {
            let typed = it.iter().filter(|item| {
                item.key.as_ref().and_then(spelling).is_some_and(|key| key == "'type")
            });
            typed.map(|item| &item.value).collect()
        }
        Expr::Call(it) => it
            .arguments
            .find_keyword("type")
            .map(|it| &it.value)
            .into_iter()
            .chain([&*it.func])
            .collect(),
        _ => Vec::new(),
    }
}

impl<'a> Visitor<'a> for Reader<'_> {
    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let outer = (self.in_class, self.in_function, self.in_test_code);
        self.in_test_code = self.test_code.contains(stmt);
        match stmt {
            Stmt::Import(ast::StmtImport { names, .. }) => self.import(None, names),
            Stmt::ImportFrom(it) => self.import(it.module.as_deref(), &it.names),
            Stmt::Global(_) => self.outline.sets_globals = true,
            Stmt::ClassDef(_) => self.in_class = true,
            Stmt::FunctionDef(it) => {
                if !self.in_test_code {
                    let line = self.lines.at(it.name.range.start());
                    self.outline.functions.push((it.name.to_string(), line, self.in_class));
                }
                (self.in_class, self.in_function) = (false, true);
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
        (self.in_class, self.in_function, self.in_test_code) = outer;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let outline = &mut self.outline;
        if self.in_function {
            outline.leading.extend(leading(expr).into_iter().filter_map(spelling));
        }
        match expr {
            Expr::Attribute(it) if it.ctx.is_store() && self.in_test_code => {}
            Expr::Attribute(it) if it.ctx.is_store() => {
                outline.assigned.push((it.attr.to_string(), self.lines.at(it.range.start())))
            }
            Expr::Attribute(it) => {
                outline.mentioned.insert(it.attr.to_string());
                outline.read.extend(spelling(expr));
            }
            Expr::Name(it) if it.ctx.is_load() => _ = outline.mentioned.insert(it.id.to_string()),
            Expr::StringLiteral(it) => _ = outline.mentioned.insert(it.value.to_str().into()),
            Expr::Call(it) if let Expr::Attribute(method) = &*it.func => {
                let arguments = it
                    .arguments
                    .args
                    .iter()
                    .chain(it.arguments.keywords.iter().map(|it| &it.value));
                outline.calls.push((method.attr.to_string(), arguments.map(spelling).collect()));
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
