//! Compiles a short function in the place of its call, which saves entering and leaving it.

use super::names::Names;
use super::variables::{Assigned, Variable};
use super::{Compiled, Compiler, Jumps};
use crate::Value;
use crate::code::{Function, Loads, Op, REGISTERS, Register, SlowOp};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Stmt};
use std::mem::{replace, take};

/// The most statements and expressions in one such function, and in all copies together.
const MOST_COST: u32 = 80;
const MOST_COST_IN_ALL: u32 = 4000;
/// Such functions inside one another.
const DEEPEST: usize = 3;

/// A function that is being compiled in the place of its call.
pub(super) struct Inlined {
    /// Where its result goes, unless nothing reads that.
    to: Option<Register>,
    returns: Jumps,
}

/// The `def` at this byte, if it is at the top level or in a class there.
fn definition_at(body: &[Stmt], start: u32) -> Option<&ast::StmtFunctionDef> {
    body.iter().find_map(|stmt| match stmt {
        Stmt::FunctionDef(it) => (it.range.start().to_u32() == start).then_some(it),
        Stmt::ClassDef(class) => definition_at(&class.body, start),
        _ => None,
    })
}

impl<'a> Compiler<'a> {
    /// The function's source, if it can stand here and mean the same.
    pub(super) fn inlinable(&self, function: &Function) -> Option<&'a ast::StmtFunctionDef> {
        let heap = self.frozen()?.heap;
        let has_room = function.cost <= MOST_COST
            && self.inlined_cost + function.cost <= MOST_COST_IN_ALL
            && self.unit.inlined.len() < DEEPEST
            && self.unit.top + 2 * function.registers < REGISTERS / 2;
        if !has_room {
            return None;
        }
        let stands_alone = |op: &Op| match *op {
            // The cure for an unknown name depends on the function.
            Op::Global { name, .. } => heap.shared.globals[usize::from(name)].is_set(),
            Op::Slow(index) => {
                !matches!(function.slow_ops[usize::from(index)], SlowOp::Super { .. })
            }
            _ => true,
        };
        let is_plain = function.handlers.is_empty()
            && function.unset.is_empty()
            && function.ops.iter().all(stands_alone);
        // Other variables could hide a global, and the meaning of `__name` depends on the class.
        let is_in_scope = self.outer.len() == 1
            && self.library.is_none()
            && self.unit.outside_comprehension == 0
            && !self.has_private_names;
        let definition = definition_at(&self.source.body, function.start?)?;
        let names = Names::of(&[], |names| names.visit_body(&definition.body));
        let first = definition.parameters.iter().next().map(|it| it.name().as_str());
        let has_own_variables = names.inner.is_empty()
            && names.global.is_empty()
            && names.unsteady.is_empty()
            && !names.makes_functions
            && !first.is_some_and(|first| names.bound.contains(&first));
        (is_plain && is_in_scope && has_own_variables).then_some(definition)
    }

    /// The loads complete the arguments, which are in the registers from `first` on. A method of the
    /// root has no register for `self` among them.
    pub(super) fn inline(
        &mut self,
        to: Option<Register>,
        definition: &'a ast::StmtFunctionDef,
        is_method: bool,
        first: Register,
        loads: Loads,
    ) -> Compiled {
        let mut parameters = definition.parameters.iter().map(|it| it.name().as_str());
        let receiver = if is_method { parameters.next() } else { None };
        let variables = receiver.into_iter().zip([0]).chain(parameters.zip(first..));
        let variables = Vec::from_iter(variables.map(|(name, at)| Variable::plain(name, at)));
        let assigned = self.unit.assigned;
        for variable in &variables {
            self.unit.assigned.set(variable.register, true);
        }
        let outer_variables = replace(&mut self.unit.variables, variables);
        let outer_receiver = replace(&mut self.unit.receiver, receiver);
        let outer_globals = take(&mut self.unit.declared_global);
        let outer_blocks = take(&mut self.unit.blocks);
        let outer_names = self.unit.function.variables.len();
        let outer_cost = self.unit.function.cost;
        self.unit.inlined.push(Inlined { to, returns: Jumps::new() });

        let names = Names::of(&[], |names| names.visit_body(&definition.body));
        for &name in &names.bound {
            if !self.unit.variables.iter().any(|it| it.name == name) {
                self.declare(name, &names, false, false)?;
            }
        }
        let entry = self.emit(Op::Enter { cost: 0, loads });
        self.body(&definition.body)?;
        if let Some(to) = to {
            // Line 0 keeps it out of the trace.
            let line = take(&mut self.line);
            self.constant(to, Value::None);
            self.line = line;
        }

        let inlined = self.unit.inlined.pop().expect("it was pushed above");
        self.land(inlined.returns);
        // Like a call, it is paid for only if it is reached.
        let cost = replace(&mut self.unit.function.cost, outer_cost) - outer_cost;
        self.unit.function.ops[entry] = Op::Enter { cost, loads };
        self.inlined_cost += cost;
        self.unit.function.variables.truncate(outer_names);
        self.unit.variables = outer_variables;
        self.unit.receiver = outer_receiver;
        self.unit.declared_global = outer_globals;
        self.unit.blocks = outer_blocks;
        self.unit.assigned = assigned;
        Ok(())
    }

    /// `return` in such a function.
    pub(super) fn leave_inlined(&mut self, value: Option<&'a Expr>) -> Compiled {
        let result = value.map(|value| self.in_register(value)).transpose()?;
        let last = self.unit.inlined.len() - 1;
        match (self.unit.inlined[last].to, result) {
            (Some(to), Some(result)) => self.copy(to, result),
            (Some(to), None) => self.constant(to, Value::None),
            (None, _) => {}
        }
        let jump = self.emit(Op::Jump(0));
        self.unit.inlined[last].returns.push(jump);
        self.unit.assigned = Assigned::ALL;
        Ok(())
    }
}
