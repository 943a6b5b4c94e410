//! What an embedding may want to know about the source without running it.

use super::parse::Lines;
use super::test_code::TestCode;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

/// Facts about a program's source. Each list is in the order of the source.
#[derive(Debug, Default)]
pub struct Outline {
    imports: Vec<Import>,
    /// Each variable and attribute that is read, and each string literal.
    pub mentioned: FxHashSet<String>,
    /// Each attribute that is read, as in `a.b.c`.
    pub read: FxHashSet<String>,
    /// Each attribute that is assigned to.
    pub assigned: Vec<Mention>,
    /// Each variable that is assigned to outside every function and class.
    pub globals: Vec<Mention>,
    /// Each statement that is only an attribute, such as `self.win`. Its name is the whole path.
    pub bare_attributes: Vec<Mention>,
    /// Each `def`.
    pub functions: Vec<Definition>,
    /// Inside functions: whatever is called, starts a tuple or list, or is a dict's `"type"`.
    pub leading: Vec<Spelling>,
    /// Each call of an attribute.
    pub calls: Vec<MethodCall>,
}

#[derive(Debug)]
struct Import {
    module: String,
    /// The variable that it sets, if that is one plain global.
    variable: Option<String>,
}

/// A name in the source.
#[derive(Debug)]
pub struct Mention {
    /// As it is written.
    pub name: String,
    /// From 1.
    pub line: u32,
}

/// A `def`.
#[derive(Debug)]
pub struct Definition {
    /// The function's name.
    pub name: String,
    /// From 1.
    pub line: u32,
    /// Whether it is directly in a class.
    pub is_method: bool,
}

/// A call like `object.name(...)`.
#[derive(Debug)]
pub struct MethodCall {
    /// The method's name.
    pub name: String,
    /// From 1.
    pub line: u32,
    /// The positional arguments, and then the named ones.
    pub arguments: Vec<Option<Spelling>>,
}

/// An expression that is simple enough to look up in a module.
#[derive(Debug, PartialEq, Eq)]
pub enum Spelling {
    /// A string literal.
    Text(String),
    /// A name such as `a` or `a.b.c`.
    Path(String),
}

impl Outline {
    pub(super) fn of(body: &[Stmt], lines: &Lines, test_code: &TestCode) -> Self {
        let outline = Self::default();
        let mut reader = Reader { outline, lines, test_code, place: Place::default() };
        reader.visit_body(body);
        reader.outline
    }

    pub(super) fn imports(&self, module: &str) -> bool {
        self.imports.iter().any(|import| import.module == module)
    }

    /// Whether the source imports from the module, and reads what it has imported.
    pub fn uses_module(&self, module: &str) -> bool {
        let is_read = |variable: &String| self.mentioned.contains(variable);
        let mut imports = self.imports.iter().filter(|import| import.module == module);
        imports.any(|import| import.variable.as_ref().is_none_or(is_read))
    }

    /// Every spelling in the outline.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &Spelling> {
        let arguments = self.calls.iter().flat_map(|call| call.arguments.iter().flatten());
        self.leading.iter().chain(arguments)
    }
}

#[derive(Default, Clone, Copy)]
struct Place {
    in_class: bool,
    in_function: bool,
    /// Test code never runs, so what it defines and assigns is left out.
    in_test_code: bool,
}

struct Reader<'a> {
    outline: Outline,
    lines: &'a Lines,
    test_code: &'a TestCode,
    place: Place,
}

impl Reader<'_> {
    fn mention(&self, name: &str, node: &impl Ranged) -> Mention {
        Mention { name: name.into(), line: self.lines.at(node.start()) }
    }

    fn import(&mut self, from: Option<&str>, aliases: &[ast::Alias]) {
        for ast::Alias { name, asname, .. } in aliases {
            let is_plain = !self.place.in_class && name != "*";
            let variable = is_plain.then(|| asname.as_ref().unwrap_or(name).to_string());
            self.outline.imports.push(Import { module: from.unwrap_or(name).into(), variable });
        }
    }

    fn assignment(&mut self, target: &Expr) {
        match target {
            _ if self.place.in_test_code => {}
            Expr::Attribute(attribute) => {
                self.outline.assigned.push(self.mention(&attribute.attr, target));
            }
            Expr::Name(name) if !self.place.in_class && !self.place.in_function => {
                self.outline.globals.push(self.mention(&name.id, target));
            }
            _ => {}
        }
    }
}

fn path(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Attribute(attribute) => {
            Some(format!("{}.{}", path(&attribute.value)?, attribute.attr))
        }
        _ => None,
    }
}

fn spelling(expr: &Expr) -> Option<Spelling> {
    match expr {
        Expr::StringLiteral(text) => Some(Spelling::Text(text.value.to_str().into())),
        _ => path(expr).map(Spelling::Path),
    }
}

fn leading(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            elts.iter().take(1).collect()
        }
        Expr::Dict(dict) => {
            let is_type =
                |key: &Expr| key.as_string_literal_expr().is_some_and(|key| key.value == *"type");
            let typed = dict.iter().filter(|item| item.key.as_ref().is_some_and(is_type));
            typed.map(|item| &item.value).collect()
        }
        Expr::Call(call) => match call.arguments.find_keyword("type") {
            Some(keyword) => vec![&keyword.value, &call.func],
            None => vec![&call.func],
        },
        _ => Vec::new(),
    }
}

impl<'a> Visitor<'a> for Reader<'_> {
    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let outer = self.place;
        self.place.in_test_code = self.test_code.contains(stmt);
        match stmt {
            Stmt::Import(import) => self.import(None, &import.names),
            Stmt::ImportFrom(import) => self.import(import.module.as_deref(), &import.names),

            Stmt::ClassDef(_) => self.place.in_class = true,
            Stmt::FunctionDef(function) => {
                if !self.place.in_test_code {
                    let Mention { name, line } = self.mention(&function.name, &function.name);
                    self.outline.functions.push(Definition {
                        name,
                        line,
                        is_method: outer.in_class,
                    });
                }
                self.place.in_class = false;
                self.place.in_function = true;
            }
            Stmt::Expr(statement)
                if statement.value.is_attribute_expr()
                    && !self.place.in_test_code
                    && let Some(path) = path(&statement.value) =>
            {
                self.outline.bare_attributes.push(self.mention(&path, stmt));
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
        self.place = outer;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if self.place.in_function {
            self.outline.leading.extend(leading(expr).into_iter().filter_map(spelling));
        }
        match expr {
            Expr::Attribute(ast::ExprAttribute { ctx, .. })
            | Expr::Name(ast::ExprName { ctx, .. })
                if ctx.is_store() =>
            {
                self.assignment(expr);
            }
            Expr::Attribute(attribute) => {
                self.outline.mentioned.insert(attribute.attr.to_string());
                self.outline.read.extend(path(expr));
            }
            Expr::Name(name) if name.ctx.is_load() => {
                self.outline.mentioned.insert(name.id.to_string());
            }
            Expr::StringLiteral(text) => {
                self.outline.mentioned.insert(text.value.to_str().into());
            }
            Expr::Call(call) if let Expr::Attribute(method) = &*call.func => {
                let named = call.arguments.keywords.iter().map(|keyword| &keyword.value);
                let arguments = call.arguments.args.iter().chain(named).map(spelling).collect();
                let Mention { name, line } = self.mention(&method.attr, expr);
                self.outline.calls.push(MethodCall { name, line, arguments });
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
