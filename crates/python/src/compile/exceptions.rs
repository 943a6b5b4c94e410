//! `try` and `raise`, and the jumps that must pass through `finally` blocks.

use super::imports::catches_import_errors;
use super::variables::Assigned;
use super::{Compiled, Compiler, Jumps};
use crate::Value;
use crate::code::{ExceptionHandler, Op, Register, SlowOp, Target};
use ruff_python_ast::{self as ast, Expr, Stmt};

/// A statement that encloses the code being compiled.
pub(super) enum Block<'a> {
    Loop {
        breaks: Jumps,
        continues: Jumps,
    },
    /// Code whose exceptions are caught: the ranges so far, and where the open one starts.
    Guarded {
        ranges: Vec<(Target, Target)>,
        start: Target,
        cleanup: Cleanup<'a>,
    },
    /// The exception in this register is being handled.
    Handling(Register),
}

/// What runs however guarded code is left.
#[derive(Clone, Copy)]
pub(super) enum Cleanup<'a> {
    Nothing,
    Finally(&'a [Stmt]),
    /// The name in `except ... as name` is deleted.
    Forget(&'a str),
}

impl<'a> Compiler<'a> {
    fn clean_up(&mut self, cleanup: Cleanup<'a>) -> Compiled {
        match cleanup {
            Cleanup::Nothing => Ok(()),
            Cleanup::Finally(body) => self.body(body),
            Cleanup::Forget(name) => {
                let nothing = self.temporary()?;
                self.constant(nothing, Value::Unset);
                self.write(name, nothing)
            }
        }
    }

    /// Leaves the blocks from `depth` inwards, and then makes the jump.
    fn leave(&mut self, depth: usize, jump: Op) -> Compiled<usize> {
        let mut left = Vec::new();
        while self.unit.blocks.len() > depth
            && let Some(mut block) = self.unit.blocks.pop()
        {
            if let Block::Guarded { ranges, start, cleanup } = &mut block {
                ranges.push((*start, self.here()));
                self.clean_up(*cleanup)?;
            }
            left.push(block);
        }
        let jump = self.emit(jump);
        for mut block in left.into_iter().rev() {
            if let Block::Guarded { start, .. } = &mut block {
                *start = self.here();
            }
            self.unit.blocks.push(block);
        }
        self.unit.assigned = Assigned::ALL;
        Ok(jump)
    }

    pub(super) fn leave_loop(&mut self, for_good: bool) -> Compiled {
        let Some(depth) = self.unit.blocks.iter().rposition(|it| matches!(it, Block::Loop { .. }))
        else {
            return self.fail(if for_good {
                "SyntaxError: 'break' outside loop"
            } else {
                "SyntaxError: 'continue' not properly in loop"
            });
        };
        let jump = self.leave(depth + 1, Op::Jump(0))?;
        if let Block::Loop { breaks, continues } = &mut self.unit.blocks[depth] {
            if for_good { breaks } else { continues }.push(jump);
        }
        Ok(())
    }

    pub(super) fn leave_function(&mut self, value: Option<&'a Expr>) -> Compiled {
        let guarded = self.unit.blocks.iter().any(|it| matches!(it, Block::Guarded { .. }));
        let op = match value {
            _ if self.outer.is_empty() => {
                return self.fail("SyntaxError: 'return' outside function");
            }
            Some(_) if self.unit.function.generator => {
                return self.refuse("Returning a value from a generator", "");
            }
            Some(value) if guarded => Op::Return(self.fresh(value)?),
            Some(value) => Op::Return(self.in_register(value)?),
            None => Op::ReturnNone,
        };
        self.leave(0, op).map(drop)
    }

    pub(super) fn raise(&mut self, statement: &'a ast::StmtRaise) -> Compiled {
        let handled = self.unit.blocks.iter().rev().find_map(|it| match it {
            Block::Handling(register) => Some(*register),
            _ => None,
        });
        let op = match (&statement.exc, handled) {
            (Some(exception), _) => SlowOp::Raise(self.in_register(exception)?),
            (None, Some(register)) => SlowOp::Reraise(register),
            (None, None) => {
                return self
                    .refuse("A bare `raise` outside `except`", "Name the exception to raise.");
            }
        };
        if let Some(cause) = &statement.cause {
            self.in_register(cause)?;
        }
        self.emit_slow(op);
        self.unit.assigned = Assigned::ALL;
        Ok(())
    }

    /// Compiles code whose exceptions will be caught, and returns its ranges.
    fn guard(
        &mut self,
        cleanup: Cleanup<'a>,
        compile: impl FnOnce(&mut Self) -> Compiled,
    ) -> Compiled<Vec<(Target, Target)>> {
        self.unit.blocks.push(Block::Guarded { ranges: Vec::new(), start: self.here(), cleanup });
        compile(self)?;
        let Some(Block::Guarded { mut ranges, start, .. }) = self.unit.blocks.pop() else {
            unreachable!("blocks are closed in order");
        };
        ranges.push((start, self.here()));
        Ok(ranges)
    }

    /// Makes exceptions in the ranges come here, into a new register.
    fn catch(&mut self, ranges: Vec<(Target, Target)>) -> Compiled<Register> {
        let register = self.temporary()?;
        let target = self.here();
        let handlers = ranges.into_iter().map(|(start, end)| ExceptionHandler {
            start,
            end,
            target,
            register,
        });
        self.unit.function.handlers.extend(handlers);
        self.unit.blocks.push(Block::Handling(register));
        Ok(register)
    }

    fn with_cleanup(
        &mut self,
        cleanup: Cleanup<'a>,
        compile: impl FnOnce(&mut Self) -> Compiled,
    ) -> Compiled {
        let before = self.unit.assigned;
        let ranges = self.guard(cleanup, compile)?;
        self.clean_up(cleanup)?;
        let done = self.jump_out();
        let after = self.unit.assigned;
        self.unit.assigned = before;
        let exception = self.catch(ranges)?;
        self.clean_up(cleanup)?;
        self.unit.blocks.pop();
        self.emit_slow(SlowOp::Reraise(exception));
        self.land([done]);
        self.unit.assigned = after;
        Ok(())
    }

    pub(super) fn attempt(&mut self, statement: &'a ast::StmtTry) -> Compiled {
        if statement.is_star {
            self.refuse("`except*`", "")
        } else if statement.finalbody.is_empty() {
            self.try_except(statement)
        } else {
            self.with_cleanup(Cleanup::Finally(&statement.finalbody), |c| c.try_except(statement))
        }
    }

    fn try_except(&mut self, statement: &'a ast::StmtTry) -> Compiled {
        let before = self.unit.assigned;
        let outside = self.unit.catches_import_errors;
        self.unit.catches_import_errors |= statement.handlers.iter().any(catches_import_errors);
        let ranges = self.guard(Cleanup::Nothing, |c| c.body(&statement.body))?;
        self.unit.catches_import_errors = outside;
        self.body(&statement.orelse)?;
        let mut done = vec![self.jump_out()];
        let mut assigned = self.unit.assigned;
        let exception = self.catch(ranges)?;
        for (index, clause) in statement.handlers.iter().enumerate() {
            // A fallback that is never needed here may use anything that CPython has.
            if catches_import_errors(clause) && self.imports_safely(&statement.body) {
                continue;
            }
            let ast::ExceptHandler::ExceptHandler(handler) = clause;
            self.unit.assigned = before;
            self.part(handler, |c| {
                let mut other = None;
                if let Some(class) = &handler.type_ {
                    let class = c.fresh(class)?;
                    c.emit_slow(SlowOp::Catches { to: class, exception, class });
                    other = Some(c.branch(class, false));
                } else if index + 1 < statement.handlers.len() {
                    return c.fail("SyntaxError: default 'except:' must be last");
                }
                match &handler.name {
                    Some(name) => {
                        c.write(name, exception)?;
                        c.with_cleanup(Cleanup::Forget(name), |c| c.body(&handler.body))?;
                    }
                    None => c.body(&handler.body)?,
                }
                done.push(c.jump_out());
                c.land(other);
                Ok(())
            })?;
            assigned = assigned.and(self.unit.assigned);
        }
        self.unit.blocks.pop();
        self.emit_slow(SlowOp::Reraise(exception));
        self.land(done);
        self.unit.assigned = assigned;
        Ok(())
    }
}
