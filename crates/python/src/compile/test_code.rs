//! A file's own test code: the body of `if __name__ == "__main__":`, and what only that uses.
//! It never runs here, so it is not compiled, and may use anything that CPython has.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{CmpOp, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

type NameSet<'a> = FxHashSet<&'a str>;

#[derive(Default)]
pub(super) struct TestCode {
    /// The blocks that never run.
    blocks: Vec<TextRange>,
    /// The globals that only those blocks use.
    names: FxHashSet<String>,
}

impl TestCode {
    pub(super) fn of(program: &[Stmt]) -> Self {
        let mut uses = Uses::default();
        for statement in program {
            uses.add_top_level(statement);
        }
        if uses.guarded_blocks.is_empty() || uses.sets_name {
            return Self::default();
        }
        let needed = uses.reachable_from(&uses.by_program);
        let names = &uses.reachable_from(&uses.by_tests) - &needed;
        let mut blocks = uses.guarded_blocks;
        for (name, helper) in uses.helpers {
            if names.contains(name) {
                blocks.extend(helper.bodies);
            }
        }
        Self { blocks, names: names.into_iter().map(String::from).collect() }
    }

    pub(super) fn contains(&self, statement: &Stmt) -> bool {
        self.blocks.iter().any(|block| block.contains(statement.start()))
    }

    pub(super) fn is_only_user_of(&self, global: &str) -> bool {
        self.names.contains(global)
    }
}

/// A top-level function or class that can be reached only by its name.
#[derive(Default)]
struct Helper<'a> {
    /// Of the function, or of the methods.
    bodies: Vec<TextRange>,
    uses: NameSet<'a>,
}

#[derive(Default, Clone, Copy)]
enum User<'a> {
    #[default]
    Program,
    Tests,
    Helper(&'a str),
}

/// The names that each part of the source mentions.
#[derive(Default)]
struct Uses<'a> {
    by_program: NameSet<'a>,
    by_tests: NameSet<'a>,
    helpers: FxHashMap<&'a str, Helper<'a>>,
    guarded_blocks: Vec<TextRange>,
    /// The program assigns to `__name__`, so the guard may hold after all.
    sets_name: bool,
    user: User<'a>,
}

impl<'a> Uses<'a> {
    fn add_top_level(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::If(guard) if is_main_guard(&guard.test) => {
                self.guarded_blocks.push(range_of(&guard.body));
                self.add_block(User::Tests, &guard.body);
                for clause in &guard.elif_else_clauses {
                    self.visit_elif_else_clause(clause);
                }
            }
            Stmt::FunctionDef(function) => self.add_member(&function.name, statement),
            Stmt::ClassDef(class)
                if class.bases().is_empty() && class.decorator_list.is_empty() =>
            {
                for member in &class.body {
                    self.add_member(&class.name, member);
                }
            }
            _ => self.visit_stmt(statement),
        }
    }

    fn add_member(&mut self, helper: &'a str, statement: &'a Stmt) {
        match statement {
            // A decorator could keep the function, and call it without its name.
            Stmt::FunctionDef(function) if function.decorator_list.is_empty() => {
                self.visit_parameters(&function.parameters);
                self.helpers.entry(helper).or_default().bodies.push(range_of(&function.body));
                self.add_block(User::Helper(helper), &function.body);
            }
            _ => self.visit_stmt(statement),
        }
    }

    fn add_block(&mut self, user: User<'a>, block: &'a [Stmt]) {
        self.user = user;
        self.visit_body(block);
        self.user = User::Program;
    }

    fn reachable_from(&self, start: &NameSet<'a>) -> NameSet<'a> {
        let mut reached = NameSet::default();
        let mut waiting: Vec<&str> = start.iter().copied().collect();
        while let Some(name) = waiting.pop() {
            if reached.insert(name)
                && let Some(helper) = self.helpers.get(name)
            {
                waiting.extend(&helper.uses);
            }
        }
        reached
    }
}

impl<'a> Visitor<'a> for Uses<'a> {
    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Expr::Name(name) = expr {
            self.sets_name |= name.id == "__name__" && name.ctx.is_store();
            let names = match self.user {
                User::Program => &mut self.by_program,
                User::Tests => &mut self.by_tests,
                User::Helper(helper) => &mut self.helpers.entry(helper).or_default().uses,
            };
            names.insert(&name.id);
        }
        visitor::walk_expr(self, expr);
    }
}

fn range_of(block: &[Stmt]) -> TextRange {
    block.iter().map(Ranged::range).reduce(TextRange::cover).unwrap_or_default()
}

/// Whether this is `__name__ == "__main__"`, either way round.
fn is_main_guard(test: &Expr) -> bool {
    let Expr::Compare(comparison) = test else { return false };
    match (&*comparison.left, &*comparison.ops, &*comparison.comparators) {
        (Expr::Name(name), [CmpOp::Eq], [Expr::StringLiteral(text)])
        | (Expr::StringLiteral(text), [CmpOp::Eq], [Expr::Name(name)]) => {
            name.id == "__name__" && text.value.to_str() == "__main__"
        }
        _ => false,
    }
}
