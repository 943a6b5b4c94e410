//! What the source binds and mentions, found before any code is made for it.

use super::comprehensions::reduction;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Pattern, Stmt};
use rustc_hash::FxHashSet;

/// The names of one function, class body or comprehension.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// In order, with repeats.
    pub(super) bound: Vec<&'a str>,
    pub(super) global: Vec<&'a str>,
    pub(super) nonlocal: Vec<&'a str>,
    /// Deleted, or assigned in the middle of an expression.
    pub(super) unsteady: FxHashSet<&'a str>,
    /// Mentioned by an inner function.
    pub(super) inner: FxHashSet<&'a str>,
    pub(super) yields: bool,
    /// It has a `def` or a `lambda`.
    pub(super) makes_functions: bool,
    /// A generator expression that is given to one of these is not a function.
    reducers: &'a [&'static str],
    /// How many inner functions and generator expressions enclose this point.
    functions: u32,
    generators: u32,
    /// Inside the target of a comprehension, which has its own scope.
    in_target: bool,
}

impl<'a> Names<'a> {
    pub(super) fn of(reducers: &'a [&'static str], visit: impl FnOnce(&mut Self)) -> Self {
        let mut names = Self { reducers, ..Self::default() };
        visit(&mut names);
        names
    }

    fn bind(&mut self, name: &'a str) {
        if self.functions == 0 && !self.in_target {
            self.bound.push(name);
        }
    }

    fn unsettle(&mut self, name: &'a str) {
        self.bind(name);
        self.unsteady.insert(name);
    }

    fn inside(&mut self, visit: impl FnOnce(&mut Self)) {
        self.makes_functions = true;
        self.functions += 1;
        visit(self);
        self.functions -= 1;
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(statement) => {
                self.bind(&statement.name);
                for it in statement.decorator_list.iter() {
                    self.visit_decorator(it);
                }
                self.visit_parameters(&statement.parameters);
                self.inside(|names| names.visit_body(&statement.body));
            }
            Stmt::ClassDef(statement) => {
                self.bind(&statement.name);
                self.inside(|names| visitor::walk_stmt(names, stmt));
            }
            Stmt::Global(statement) if self.functions == 0 => {
                self.global.extend(statement.names.iter().map(|it| it.as_str()))
            }
            Stmt::Nonlocal(statement) => {
                let names = statement.names.iter().map(|it| it.as_str());
                if self.functions == 0 {
                    self.nonlocal.extend(names)
                } else {
                    self.inner.extend(names)
                }
            }
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) => {
                if self.functions + self.generators > 0 {
                    self.inner.insert(&name.id);
                }
                match name.ctx {
                    ExprContext::Store => self.bind(&name.id),
                    ExprContext::Del => self.unsettle(&name.id),
                    _ => {}
                }
            }
            Expr::Lambda(lambda) => {
                for it in lambda.parameters.iter() {
                    self.visit_parameters(it);
                }
                return self.inside(|names| names.visit_expr(&lambda.body));
            }
            Expr::Call(call) if let Some(reduction) = reduction(call, self.reducers) => {
                for clause in reduction.clauses.iter() {
                    self.visit_comprehension(clause);
                }
                return self.visit_expr(reduction.item);
            }
            Expr::Generator(_) => {
                self.generators += 1;
                visitor::walk_expr(self, expr);
                self.generators -= 1;
                return;
            }
            Expr::Named(named) if let Expr::Name(target) = &*named.target => {
                self.unsettle(&target.id)
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yields |= self.functions == 0,
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        let outer = std::mem::replace(&mut self.in_target, true);
        self.visit_expr(&clause.target);
        self.in_target = outer;
        for it in std::iter::once(&clause.iter).chain(&clause.ifs) {
            self.visit_expr(it);
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        for name in clause.name.iter() {
            self.unsettle(name);
        }
        visitor::walk_except_handler(self, handler);
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        self.bind(alias.asname.as_ref().unwrap_or(&alias.name));
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.bind(name);
        }
        visitor::walk_pattern(self, pattern);
    }
}
