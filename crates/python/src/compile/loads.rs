//! Arguments and items, which go in registers side by side.

use super::expressions::integer;
use super::{Compiled, Compiler};
use crate::code::{Load, Loads, Register};
use crate::{Symbol, Value};
use ruff_python_ast::Expr;

impl<'a> Compiler<'a> {
    /// Gives each expression the next register. Those that nothing can change are left for the
    /// instruction that uses them to load.
    pub(super) fn side_by_side(
        &mut self,
        items: impl IntoIterator<Item = &'a Expr>,
    ) -> Compiled<Loads> {
        let mut loads = Vec::new();
        for item in items {
            let to = self.temporary()?;
            match self.load(to, item)? {
                Some(load) => loads.push(self.part(item, |_| Ok(load))?),
                None => self.expression(to, item)?,
            }
        }
        let Ok(first) = self.unit.function.loads.len().try_into() else {
            return self.fail("The program is too large");
        };
        self.unit.function.loads.extend(loads.into_iter().chain([Load::End]));
        Ok(first)
    }

    fn load(&mut self, to: Register, expr: &'a Expr) -> Compiled<Option<Load>> {
        let constant = match expr {
            Expr::Name(it) if let Some(from) = self.register_of(&it.id) => {
                return Ok(self.unit.assigned.has(from).then_some(Load::Move(to, from)));
            }
            Expr::Name(it) if self.is_steady_global(&it.id)? => {
                return Ok(Some(Load::Global(to, self.name(&it.id))));
            }
            Expr::StringLiteral(it) => Value::Str(Symbol::new(self.name(it.value.to_str()).into())),
            _ if let Some(int) = integer(expr) => Value::Int(int),
            _ => return Ok(None),
        };
        let Ok(index) = self.unit.function.constants.len().try_into() else { return Ok(None) };
        self.unit.function.constants.push(constant);
        Ok(Some(Load::Constant(to, index)))
    }
}
