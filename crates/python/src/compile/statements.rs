//! Statements.

use super::exceptions::Block;
use super::variables::Assigned;
use super::{Compiled, Compiler, Jumps};
use crate::code::{Op, Operand, Register, SlowOp};

use ruff_python_ast::{self as ast, Expr, Stmt};

/// Whether the expression's code writes its result once, at the end. That can then go straight
/// into a variable that the expression reads.
fn writes_last(expr: &Expr) -> bool {
    match expr {
        Expr::BinOp(_)
        | Expr::Call(_)
        | Expr::Attribute(_)
        | Expr::Subscript(_)
        | Expr::Tuple(_)
        | Expr::Name(_) => true,
        Expr::Compare(chain) => chain.ops.len() == 1,
        Expr::If(choice) => writes_last(&choice.body) && writes_last(&choice.orelse),
        _ => expr.is_literal_expr(),
    }
}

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
            Stmt::Expr(statement) if statement.value.is_string_literal_expr() => {}
            Stmt::Expr(statement) if let Expr::Call(call) = &*statement.value => {
                let to = self.temporary()?;
                self.part(call, |c| c.call(to, call, false))?;
            }
            Stmt::Expr(statement) => {
                self.fresh(&statement.value)?;
            }
            Stmt::Pass(_) => self.emit_slow(SlowOp::Pass),
            Stmt::Assign(statement) => self.assignment(&statement.targets, &statement.value)?,
            Stmt::AnnAssign(statement) => {
                self.note_annotation(statement)?;
                if let Some(value) = &statement.value {
                    self.assignment(std::slice::from_ref(&statement.target), value)?;
                }
            }
            Stmt::AugAssign(statement) => self.augmented(statement)?,
            Stmt::Delete(statement) => {
                statement.targets.iter().try_for_each(|it| self.remove(it))?
            }
            Stmt::If(statement) => self.conditional(statement)?,
            Stmt::While(statement) => self.repetition(&statement.body, &statement.orelse, |c| {
                c.jump_if(&statement.test, false)
            })?,
            Stmt::For(statement) if !statement.is_async => {
                let iterator = self.begin_loop(&statement.target, &statement.iter)?;
                self.repetition(&statement.body, &statement.orelse, |c| {
                    Ok(vec![c.next(&statement.target, iterator)?])
                })?;
            }
            Stmt::Break(_) => self.leave_loop(true)?,
            Stmt::Continue(_) => self.leave_loop(false)?,
            Stmt::Return(statement) if !self.unit.inlined.is_empty() => {
                self.leave_inlined(statement.value.as_deref())?
            }
            Stmt::Return(statement) => self.leave_function(statement.value.as_deref())?,
            Stmt::Raise(statement) => self.raise(statement)?,
            Stmt::Try(statement) => self.attempt(statement)?,
            Stmt::Assert(statement) => {
                let holds = self.jump_if(&statement.test, true)?;
                let message = statement.msg.as_ref().map(|it| self.in_register(it)).transpose()?;
                self.emit_slow(SlowOp::AssertionFailed(message));
                self.land(holds);
            }
            Stmt::Match(statement) => self.match_statement(statement)?,
            Stmt::FunctionDef(statement) => self.function(statement)?,
            Stmt::ClassDef(statement) => self.class(statement)?,
            Stmt::Import(statement) => self.import(statement)?,
            Stmt::ImportFrom(statement) => self.import_from(statement)?,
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
        } else if let [Expr::Attribute(target)] = targets
            && let Some(word) = self.root_word(target)
        {
            // The target and its `self` are a step each.
            self.unit.function.cost += 2;
            let value = self.operand(value)?;
            self.emit(Op::SetField { value, word });
            return Ok(());
        }
        let register = match targets {
            [Expr::Name(name)]
                if writes_last(value)
                    && let Some(register) = self.register_of(&name.id) =>
            {
                self.expression(register, value)?;
                register
            }
            [_] => self.in_register(value)?,
            _ => self.fresh(value)?,
        };
        targets.iter().try_for_each(|target| self.assign(target, register))
    }

    /// `a, b = x, y`, without the tuple.
    fn parallel_assignment(&mut self, targets: &'a [Expr], values: &'a [Expr]) -> Compiled {
        /// How one of the values gets to its target.
        enum Pending {
            Register(Register),
            /// A constant goes straight to this word of the root.
            Constant(Operand, u16),
        }
        let mut all = Vec::new();
        for (target, value) in targets.iter().zip(values) {
            let word = target.as_attribute_expr().and_then(|target| self.root_word(target));
            all.push(match word.zip(self.known(value)?) {
                Some((word, constant)) => Pending::Constant(self.constant_operand(constant), word),
                None => Pending::Register(self.fresh(value)?),
            });
        }
        for (target, pending) in targets.iter().zip(all) {
            match pending {
                Pending::Register(value) => self.assign(target, value)?,
                Pending::Constant(value, word) => {
                    self.part(target, |c| Ok(c.emit(Op::SetField { value, word })))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Register) -> Compiled {
        self.part(target, |c| {
            match target {
                Expr::Name(name) => c.write(&name.id, value)?,
                Expr::Attribute(attribute) => {
                    let object = c.in_register(&attribute.value)?;
                    c.write_attribute(object, attribute, value);
                }
                Expr::Subscript(subscript) => {
                    let op = Op::SetItem {
                        container: c.in_register(&subscript.value)?,
                        key: c.in_register(&subscript.slice)?,
                        value,
                    };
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
            Some(word) => Op::SetField { value: Operand::Register(value), word },
            None => Op::SetAttribute { object, value, name: self.member(&attribute.attr) },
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
            [] => {
                self.emit(Op::Unpack { first, from: value, count: targets.len() as u8 });
            }
            [at] => self.emit_slow(SlowOp::UnpackStarred {
                first,
                from: value,
                before: at as u8,
                after: (targets.len() - at - 1) as u8,
            }),
            _ => return self.fail("SyntaxError: multiple starred expressions in assignment"),
        }
        targets.iter().zip(first..).try_for_each(|(target, item)| {
            self.assign(target.as_starred_expr().map_or(target, |it| &it.value), item)
        })
    }

    fn augmented(&mut self, statement: &'a ast::StmtAugAssign) -> Compiled {
        let value = self.temporary()?;
        let old = Operand::Register(value);
        match &*statement.target {
            Expr::Attribute(target) => {
                let object = self.in_register(&target.value)?;
                let old = match self.field(target) {
                    Some(field) if self.is_steady(&statement.value)? => field,
                    _ => {
                        self.read_attribute(value, Operand::Register(object), target);
                        old
                    }
                };
                self.binary(value, old, statement.op, &statement.value, true)?;
                self.write_attribute(object, target, value);
            }
            Expr::Subscript(target) => {
                let container = self.in_register(&target.value)?;
                let key = self.in_register(&target.slice)?;
                self.emit(Op::Item {
                    to: value,
                    container: Operand::Register(container),
                    key: Operand::Register(key),
                });
                self.binary(value, old, statement.op, &statement.value, true)?;
                self.emit(Op::SetItem { container, key, value });
            }
            target => {
                let value = self.in_register(target)?;
                self.binary(value, Operand::Register(value), statement.op, &statement.value, true)?;
                self.assign(target, value)?;
            }
        }
        Ok(())
    }

    fn remove(&mut self, target: &'a Expr) -> Compiled {
        self.part(target, |c| {
            let op = match target {
                Expr::Name(name) => return c.delete(&name.id),
                Expr::Attribute(attribute) => SlowOp::DeleteAttribute {
                    object: c.in_register(&attribute.value)?,
                    name: c.member(&attribute.attr),
                },
                Expr::Subscript(subscript) => SlowOp::DeleteItem {
                    container: c.in_register(&subscript.value)?,
                    key: c.in_register(&subscript.slice)?,
                },
                Expr::Tuple(ast::ExprTuple { elts, .. })
                | Expr::List(ast::ExprList { elts, .. }) => {
                    return elts.iter().try_for_each(|it| c.remove(it));
                }
                _ => return c.fail("SyntaxError: cannot delete this"),
            };
            c.emit_slow(op);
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

    fn conditional(&mut self, statement: &'a ast::StmtIf) -> Compiled {
        let others = statement.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body[..]));
        let mut done = Jumps::new();
        let mut assigned = Assigned::ALL;
        let mut clauses =
            [(Some(&*statement.test), &statement.body[..])].into_iter().chain(others).peekable();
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
        let start = self.here();
        let cost = self.unit.function.cost;
        let before = self.unit.assigned;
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
