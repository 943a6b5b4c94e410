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
        self.functions += 1;
        visit(self);
        self.functions -= 1;
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(it) => {
                self.bind(&it.name);
                it.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                self.visit_parameters(&it.parameters);
                self.inside(|names| names.visit_body(&it.body));
            }
            Stmt::ClassDef(it) => {
                self.bind(&it.name);
                self.inside(|names| visitor::walk_stmt(names, stmt));
            }
            Stmt::Global(it) if self.functions == 0 => {
                self.global.extend(it.names.iter().map(|it| it.as_str()))
            }
            Stmt::Nonlocal(it) => {
                let names = it.names.iter().map(|it| it.as_str());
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
            Expr::Name(it) => {
                if self.functions + self.generators > 0 {
                    self.inner.insert(&it.id);
                }
                match it.ctx {
                    ExprContext::Store => self.bind(&it.id),
                    ExprContext::Del => self.unsettle(&it.id),
                    _ => {}
                }
            }
            Expr::Lambda(it) => {
                it.parameters.iter().for_each(|it| self.visit_parameters(it));
                return self.inside(|names| names.visit_expr(&it.body));
            }
            Expr::Call(call) if let Some(reduction) = reduction(call, self.reducers) => {
                reduction.clauses.iter().for_each(|clause| self.visit_comprehension(clause));
                return self.visit_expr(reduction.item);
            }
            Expr::Generator(_) => {
                self.generators += 1;
                visitor::walk_expr(self, expr);
                self.generators -= 1;
                return;
            }
            Expr::Named(it) if let Expr::Name(target) = &*it.target => self.unsettle(&target.id),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yields |= self.functions == 0,
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_comprehension(&mut self, it: &'a ast::Comprehension) {
        let outer = std::mem::replace(&mut self.in_target, true);
        self.visit_expr(&it.target);
        self.in_target = outer;
        std::iter::once(&it.iter).chain(&it.ifs).for_each(|it| self.visit_expr(it));
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(it) = handler;
        it.name.iter().for_each(|name| self.unsettle(name));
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
