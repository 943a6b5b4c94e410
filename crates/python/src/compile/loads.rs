//! Arguments and items, which go in registers side by side.

use super::{Compiled, Compiler};
use crate::Value;
use crate::code::{Load, Loads, Register};
use ruff_python_ast::Expr;

impl<'a> Compiler<'a> {
    /// Gives each expression the next register. Those that nothing can change are left for the
    /// instruction that uses them to load.
    pub(super) fn side_by_side(
        &mut self,
        items: impl IntoIterator<Item = &'a Expr>,
    ) -> Compiled<Loads> {
        self.side_by_side_with(items, &[])
    }

    /// Likewise, and then gives each constant a register.
    pub(super) fn side_by_side_with(
        &mut self,
        items: impl IntoIterator<Item = &'a Expr>,
        constants: &[Value],
    ) -> Compiled<Loads> {
        let mut loads = Vec::new();
        for item in items {
            let to = self.temporary()?;
            match self.load(to, item)? {
                Some(load) => loads.push(self.part(item, |_| Ok(load))?),
                None => self.expression(to, item)?,
            }
        }
        for &constant in constants {
            loads
                .push(Load::Constant { to: self.temporary()?, index: self.add_constant(constant) });
        }
        let Ok(first) = self.unit.function.loads.len().try_into() else {
            return self.fail("The program is too large");
        };
        self.unit.function.loads.extend(loads);
        self.unit.function.loads.push(Load::End);
        Ok(first)
    }

    fn load(&mut self, to: Register, expr: &'a Expr) -> Compiled<Option<Load>> {
        if let Expr::Name(name) = expr
            && let Some(from) = self.register_of(&name.id)
        {
            return Ok(self.unit.assigned.has(from).then_some(Load::Move { to, from }));
        }
        let Some(value) = self.known(expr)? else { return Ok(None) };
        Ok(Some(Load::Constant { to, index: self.add_constant(value) }))
    }
}
