//! Statements.

use super::exceptions::Block;
use super::variables::Assigned;
use super::{Compiled, Compiler, Jumps};
use crate::code::{Op, Rare, Register};

use ruff_python_ast::{self as ast, Expr, Stmt};

impl<'a> Compiler<'a> {
    pub(super) fn body(&mut self, body: &'a [Stmt]) -> Compiled {
        for stmt in body {
            if self.library.is_some() || !self.source.test_code.contains(stmt) {
                self.part(stmt, |c| c.statement(stmt))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Compiled {
        match stmt {
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
            Stmt::Expr(it) => drop(self.fresh(&it.value)?),
            Stmt::Pass(_) => self.rare(Rare::Pass),
            Stmt::Assign(it) => self.assignment(&it.targets, &it.value)?,
            Stmt::AnnAssign(it) => {
                self.note_annotation(it)?;
                if let Some(value) = &it.value {
                    self.assignment(std::slice::from_ref(&it.target), value)?;
                }
            }
            Stmt::AugAssign(it) => self.augmented(it)?,
            Stmt::Delete(it) => it.targets.iter().try_for_each(|it| self.remove(it))?,
            Stmt::If(it) => self.conditional(it)?,
            Stmt::While(it) => {
                self.repetition(&it.body, &it.orelse, |c| c.jump_if(&it.test, false))?
            }
            Stmt::For(it) if !it.is_async => {
                let iterator = self.iterator(&it.iter)?;
                self.repetition(&it.body, &it.orelse, |c| Ok(vec![c.next(&it.target, iterator)?]))?;
            }
            Stmt::Break(_) => self.leave_loop(true)?,
            Stmt::Continue(_) => self.leave_loop(false)?,
            Stmt::Return(it) => self.leave_function(it.value.as_deref())?,
            Stmt::Raise(it) => self.raise(it)?,
            Stmt::Try(it) => self.attempt(it)?,
            Stmt::Assert(it) => {
                let holds = self.jump_if(&it.test, true)?;
                let message = it.msg.as_ref().map(|it| self.operand(it)).transpose()?;
                self.rare(Rare::AssertionFailed(message));
                self.land(holds);
            }
            Stmt::Match(it) => self.match_statement(it)?,
            Stmt::FunctionDef(it) => self.function(it)?,
            Stmt::ClassDef(it) => self.class(it)?,
            Stmt::Import(it) => self.import(it)?,
            Stmt::ImportFrom(it) => self.import_from(it)?,
            Stmt::Nonlocal(_) if self.outer.is_empty() => {
                return self.fail("SyntaxError: nonlocal declaration not allowed at module level");
            }
            Stmt::Global(_) | Stmt::Nonlocal(_) => {}
            Stmt::For(_) => return self.refuse("`async`", ""),
            Stmt::With(_) => return self.refuse("`with`", ""),
            Stmt::TypeAlias(_) => {
                return self.refuse("The `type` statement", "Use a plain assignment.");
            }
            Stmt::IpyEscapeCommand(_) => return self.refuse("A notebook command", ""),
        }
        Ok(())
    }

    fn assignment(&mut self, targets: &'a [Expr], value: &'a Expr) -> Compiled {
        if let ([Expr::Tuple(targets)], Expr::Tuple(values)) = (targets, value)
            && self.is_optimising()
            && targets.len() == values.len()
            && !targets.iter().chain(values).any(Expr::is_starred_expr)
        {
            return self.parallel_assignment(&targets.elts, &values.elts);
        }
        // These write their destination once, last, so it can be the variable itself.
        let direct = matches!(
            value,
            Expr::BinOp(_)
                | Expr::Call(_)
                | Expr::Attribute(_)
                | Expr::Subscript(_)
                | Expr::NumberLiteral(_)
                | Expr::Tuple(_)
        );
        let register = match targets {
            [Expr::Name(name)] if direct && let Some(register) = self.register_of(&name.id) => {
                self.expression(register, value)?;
                register
            }
            [_] => self.operand(value)?,
            _ => self.fresh(value)?,
        };
        targets.iter().try_for_each(|target| self.assign(target, register))
    }

    /// `a, b = x, y`, without the tuple.
    fn parallel_assignment(&mut self, targets: &'a [Expr], values: &'a [Expr]) -> Compiled {
        let first = self.reserve(0)?;
        for value in values {
            self.fresh(value)?;
        }
        targets.iter().zip(first..).try_for_each(|(target, value)| self.assign(target, value))
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Register) -> Compiled {
        self.part(target, |c| {
            match target {
                Expr::Name(it) => c.write(&it.id, value)?,
                Expr::Attribute(it) => {
                    let object = c.operand(&it.value)?;
                    c.write_attribute(object, it, value);
                }
                Expr::Subscript(it) => {
                    let op = Op::SetItem(c.operand(&it.value)?, c.operand(&it.slice)?, value);
                    c.emit(op);
                }
                Expr::Tuple(ast::ExprTuple { elts, .. })
                | Expr::List(ast::ExprList { elts, .. }) => c.unpack(elts, value)?,
                _ => {
                    return c
                        .fail("SyntaxError: starred assignment target must be in a list or tuple");
                }
            }
            Ok(())
        })
    }

    fn write_attribute(
        &mut self,
        object: Register,
        attribute: &ast::ExprAttribute,
        value: Register,
    ) {
        self.note_field(attribute);
        let op = match self.root_word(attribute) {
            Some(word) => Op::SetField(value, word),
            None => Op::SetAttribute(object, value, self.member(&attribute.attr)),
        };
        self.emit(op);
    }

    fn unpack(&mut self, targets: &'a [Expr], value: Register) -> Compiled {
        let register = |target: &Expr| self.register_of(&target.as_name_expr()?.id);
        // Variables that lie side by side take the items without a move.
        let in_place = targets.first().and_then(register).filter(|first| {
            (usize::from(*first)..)
                .zip(targets)
                .all(|(next, it)| register(it).map(usize::from) == Some(next))
        });
        let first = in_place.map_or_else(|| self.reserve(targets.len()), Ok)?;
        let stars: Vec<usize> =
            (0..targets.len()).filter(|at| targets[*at].is_starred_expr()).collect();
        match stars[..] {
            [] => drop(self.emit(Op::Unpack(first, value, targets.len() as u8))),
            [at] => self.rare(Rare::UnpackStarred(
                first,
                value,
                at as u8,
                (targets.len() - at - 1) as u8,
            )),
            _ => return self.fail("SyntaxError: multiple starred expressions in assignment"),
        }
        targets.iter().zip(first..).try_for_each(|(target, item)| {
            self.assign(target.as_starred_expr().map_or(target, |it| &it.value), item)
        })
    }

    fn augmented(&mut self, it: &'a ast::StmtAugAssign) -> Compiled {
        let value = self.temporary()?;
        match &*it.target {
            Expr::Attribute(target) => {
                let object = self.operand(&target.value)?;
                self.read_attribute(value, object, target);
                self.binary(value, value, it.op, &it.value, true)?;
                self.write_attribute(object, target, value);
            }
            Expr::Subscript(target) => {
                let (container, key) = (self.operand(&target.value)?, self.operand(&target.slice)?);
                self.emit(Op::Item(value, container, key));
                self.binary(value, value, it.op, &it.value, true)?;
                self.emit(Op::SetItem(container, key, value));
            }
            target => {
                let value = self.operand(target)?;
                self.binary(value, value, it.op, &it.value, true)?;
                self.assign(target, value)?;
            }
        }
        Ok(())
    }

    fn remove(&mut self, target: &'a Expr) -> Compiled {
        self.part(target, |c| {
            let op = match target {
                Expr::Name(it) => return c.delete(&it.id),
                Expr::Attribute(it) => {
                    Rare::DeleteAttribute(c.operand(&it.value)?, c.member(&it.attr))
                }
                Expr::Subscript(it) => {
                    Rare::DeleteItem(c.operand(&it.value)?, c.operand(&it.slice)?)
                }
                Expr::Tuple(ast::ExprTuple { elts, .. })
                | Expr::List(ast::ExprList { elts, .. }) => {
                    return elts.iter().try_for_each(|it| c.remove(it));
                }
                _ => return c.fail("SyntaxError: cannot delete this"),
            };
            c.rare(op);
            Ok(())
        })
    }

    /// Jumps on from the end of a branch, without putting the line above it in the trace.
    pub(super) fn jump_out(&mut self) -> usize {
        let line = std::mem::take(&mut self.line);
        let jump = self.emit(Op::Jump(0));
        self.line = line;
        jump
    }

    fn conditional(&mut self, it: &'a ast::StmtIf) -> Compiled {
        let others = it.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body[..]));
        let (mut done, mut assigned) = (Jumps::new(), Assigned::ALL);
        let mut clauses = [(Some(&*it.test), &it.body[..])].into_iter().chain(others).peekable();
        while let Some((test, body)) = clauses.next() {
            let otherwise = test.map(|test| self.jump_if(test, false)).transpose()?;
            let before = self.unit.assigned;
            self.body(body)?;
            assigned = assigned.and(self.unit.assigned);
            if clauses.peek().is_some() {
                done.push(self.jump_out());
            }
            self.unit.assigned = if test.is_some() { before } else { Assigned::ALL };
            self.land(otherwise.unwrap_or_default());
        }
        self.unit.assigned = self.unit.assigned.and(assigned);
        self.land(done);
        Ok(())
    }

    /// A loop. `head` starts each turn, and returns the jumps that end the loop.
    fn repetition(
        &mut self,
        body: &'a [Stmt],
        otherwise: &'a [Stmt],
        head: impl FnOnce(&mut Self) -> Compiled<Jumps>,
    ) -> Compiled {
        let (start, cost, before) = (self.here(), self.unit.function.cost, self.unit.assigned);
        let done = head(self)?;
        self.unit.blocks.push(Block::Loop { breaks: Jumps::new(), continues: Jumps::new() });
        self.body(body)?;
        let Some(Block::Loop { breaks, continues }) = self.unit.blocks.pop() else {
            unreachable!("blocks are closed in order");
        };
        self.land(continues);
        self.repeat(start, cost);
        self.land(done);
        self.unit.assigned = before;
        self.maybe(|c| c.body(otherwise))?;
        self.land(breaks);
        Ok(())
    }
}
