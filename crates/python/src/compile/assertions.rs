//! Rewrites a file of tests so that a failed `assert` can show its values, as pytest does.

use super::parse::{self, Lines};
use crate::Failure;
use crate::limits::SOURCE_BYTES;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use std::cmp::Reverse;
use std::ops::RangeInclusive;

/// A file of tests, with the values in its assertions passed through a function.
pub struct Rewritten {
    /// Every line is where it was.
    pub source: String,
    /// In the order of the source.
    pub assertions: Vec<Assertion>,
    /// The noted expressions, by the number that the function is given.
    pub notes: Vec<Noted>,
    /// The name of each function that has a docstring, and that text.
    pub docstrings: Vec<(String, String)>,
}

/// An `assert` statement.
pub struct Assertion {
    /// From 1.
    pub lines: RangeInclusive<u32>,
    /// Its condition, as it is written.
    pub text: String,
}

/// A part of an assertion whose value is worth showing.
pub struct Noted {
    /// An index into [`Rewritten::assertions`].
    pub assertion: usize,
    /// As it is written.
    pub text: String,
}

impl Rewritten {
    /// `call` is the start of a call, such as `note(`. It is given a number and the value, and
    /// must return the value. Only the assertions inside functions are rewritten.
    pub fn of(source: &str, call: &str) -> Result<Self, Failure> {
        let lines = Lines::of(source);
        let body = parse::parse(source, &lines)?;
        let mut finder = Finder::default();
        finder.visit_body(&body);
        let mut insertions = Vec::new();
        let mut notes = Vec::new();
        let mut bytes = source.len();
        for &(assertion, range) in &finder.parts {
            let opening = format!("{call}{}, (", notes.len());
            bytes += opening.len() + 2;
            if bytes > SOURCE_BYTES {
                break;
            }
            insertions.push((range.start(), Reverse(range.len()), opening));
            insertions.push((range.end(), Reverse(range.len()), "))".into()));
            notes.push(Noted { assertion, text: source[range].into() });
        }
        insertions.sort();
        let mut rewritten = String::with_capacity(bytes);
        let mut copied = 0;
        for (offset, _, text) in insertions {
            rewritten += &source[copied..offset.to_usize()];
            rewritten += &text;
            copied = offset.to_usize();
        }
        let assertion = |&(whole, condition): &(TextRange, TextRange)| Assertion {
            lines: lines.at(whole.start())..=lines.at(whole.end()),
            text: source[condition].into(),
        };
        Ok(Self {
            source: rewritten + &source[copied..],
            assertions: finder.assertions.iter().map(assertion).collect(),
            notes,
            docstrings: finder.docstrings,
        })
    }
}

#[derive(Default)]
struct Finder {
    /// Each statement, and its condition.
    assertions: Vec<(TextRange, TextRange)>,
    /// Each part to note, after the number of its assertion.
    parts: Vec<(usize, TextRange)>,
    docstrings: Vec<(String, String)>,
    is_in_function: bool,
}

impl Finder {
    fn note(&mut self, part: &Expr) {
        self.parts.push((self.assertions.len() - 1, part.range()));
    }

    /// A condition's own value says nothing, so only what it is made of is noted.
    fn condition(&mut self, condition: &Expr) {
        match condition {
            Expr::BoolOp(both) => both.values.iter().for_each(|part| self.condition(part)),
            Expr::UnaryOp(not) if not.op.is_not() => self.operand(&not.operand),
            Expr::Compare(comparison) => {
                self.operand(&comparison.left);
                comparison.comparators.iter().for_each(|operand| self.operand(operand));
            }
            Expr::Name(_) => self.note(condition),
            _ => self.visit_expr(condition),
        }
    }

    fn operand(&mut self, operand: &Expr) {
        match operand {
            Expr::Compare(_) | Expr::BoolOp(_) => return self.condition(operand),
            // The variables in these say it all.
            Expr::Name(_) | Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) => {}
            _ if operand.is_literal_expr() => return,
            _ => self.note(operand),
        }
        self.visit_expr(operand);
    }
}

impl Visitor<'_> for Finder {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assert(assertion) if self.is_in_function => {
                self.assertions.push((assertion.range(), assertion.test.range()));
                self.condition(&assertion.test);
            }
            Stmt::FunctionDef(function) => {
                if let Some(Stmt::Expr(first)) = function.body.first()
                    && let Expr::StringLiteral(text) = &*first.value
                {
                    self.docstrings.push((function.name.to_string(), text.value.to_str().into()));
                }
                let outer = std::mem::replace(&mut self.is_in_function, true);
                self.visit_body(&function.body);
                self.is_in_function = outer;
            }
            _ => walk_stmt(&mut Statements(self), statement),
        }
    }

    /// Notes the variables inside a part of an assertion.
    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Name(name) if name.ctx.is_load() => self.note(expression),
            Expr::Call(call) => {
                if !call.func.is_name_expr() {
                    self.visit_expr(&call.func);
                }
                self.visit_arguments(&call.arguments);
            }
            // These have variables of their own, or are text.
            Expr::Lambda(_)
            | Expr::Generator(_)
            | Expr::ListComp(_)
            | Expr::SetComp(_)
            | Expr::DictComp(_)
            | Expr::FString(_) => {}
            _ => walk_expr(self, expression),
        }
    }
}

/// Walks the statements of a block, and none of its expressions.
struct Statements<'a>(&'a mut Finder);

impl Visitor<'_> for Statements<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.0.visit_stmt(statement);
    }

    fn visit_expr(&mut self, _: &Expr) {}
}
