//! Operands. An instruction reads a variable, a constant or a field of the root by itself, which
//! saves the instruction that would put the value in a register.

use super::{Compiled, Compiler};
use crate::code::{Load, Loads, Operand, Register};
use crate::{Symbol, Value};
use ruff_python_ast::Expr;

impl<'a> Compiler<'a> {
    /// A register that holds the value, and must not be written.
    pub(super) fn in_register(&mut self, expr: &'a Expr) -> Compiled<Register> {
        if let Expr::Name(name) = expr
            && let Some(register) = self.register_of(&name.id)
        {
            return self.part(expr, |c| {
                c.check(&name.id);
                Ok(register)
            });
        }
        self.fresh(expr)
    }

    /// The value, in the next free register.
    pub(super) fn fresh(&mut self, expr: &'a Expr) -> Compiled<Register> {
        let register = self.temporary()?;
        self.expression(register, expr)?;
        Ok(register)
    }

    /// The last operand of the instruction that comes next.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Compiled<Operand> {
        self.operand_before(expr, &[])
    }

    /// An operand of an instruction that also has these later ones.
    pub(super) fn operand_before(
        &mut self,
        expr: &'a Expr,
        later: &[&'a Expr],
    ) -> Compiled<Operand> {
        match self.deferred(expr, later)? {
            Some(operand) => Ok(operand),
            None => self.in_register(expr).map(Operand::Register),
        }
    }

    /// Where the value is, if no instruction is needed to work it out.
    pub(super) fn as_operand(&mut self, expr: &'a Expr) -> Compiled<Option<Operand>> {
        Ok(match expr {
            Expr::Name(name) if let Some(register) = self.register_of(&name.id) => {
                self.unit.assigned.has(register).then_some(Operand::Register(register))
            }
            _ if let Some(value) = self.known(expr)? => Some(self.constant_operand(value)),
            // A field may have no value, and the error must be on the field's own line.
            Expr::Attribute(attribute) if self.line_of(expr) == self.line => self.field(attribute),
            _ => None,
        })
    }

    /// Whether reading the value can neither fail nor be changed by other code.
    pub(super) fn is_steady(&mut self, expr: &'a Expr) -> Compiled<bool> {
        Ok(matches!(self.as_operand(expr)?, Some(Operand::Register(_) | Operand::Constant(_))))
    }

    /// Pays for the expression and gives its place, if it may be read after the later ones are
    /// worked out. Their code could change a field.
    fn deferred(&mut self, expr: &'a Expr, later: &[&'a Expr]) -> Compiled<Option<Operand>> {
        let Some(operand) = self.as_operand(expr)? else { return Ok(None) };
        if let Operand::Field(_) = operand {
            for other in later {
                if self.as_operand(other)?.is_none() {
                    return Ok(None);
                }
            }
            // The name `self` is a step too.
            self.unit.function.cost += 1;
        }
        self.part(expr, |_| Ok(Some(operand)))
    }

    pub(super) fn constant_operand(&mut self, value: Value) -> Operand {
        let constants = &mut self.unit.function.constants;
        Operand::Constant(*self.unit.constants.entry(value).or_insert_with(|| {
            constants.push(value);
            constants.len() as u16 - 1
        }))
    }

    /// Gives each expression the next register. Plain operands are left for the instruction that
    /// uses them to load.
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
        let items = Vec::from_iter(items);
        let mut loads = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let to = self.temporary()?;
            match self.deferred(item, &items[index + 1..])? {
                Some(from) => loads.push(Load { to, from }),
                None => self.expression(to, item)?,
            }
        }
        for &constant in constants {
            loads.push(Load { to: self.temporary()?, from: self.constant_operand(constant) });
        }
        self.add_loads(loads)
    }

    /// The words of a record: these constants, and then an operand for each item.
    pub(super) fn record_words(
        &mut self,
        constants: &[Value],
        items: impl IntoIterator<Item = &'a Expr>,
    ) -> Compiled<Loads> {
        let mut words = Vec::from_iter(constants.iter().map(|it| self.constant_operand(*it)));
        words.extend(self.operands(items)?);
        self.add_loads(words.into_iter().map(|from| Load { to: 0, from }).collect())
    }

    /// Each key of a dict, and then an operand for its value.
    pub(super) fn dict_words(
        &mut self,
        keys: &[Symbol],
        values: impl IntoIterator<Item = &'a Expr>,
    ) -> Compiled<Loads> {
        let mut words = Vec::new();
        for (key, value) in keys.iter().zip(self.operands(values)?) {
            words.extend([self.constant_operand(Value::Str(*key)), value]);
        }
        self.add_loads(words.into_iter().map(|from| Load { to: 0, from }).collect())
    }

    /// All the operands of the instruction that comes next.
    pub(super) fn operands(
        &mut self,
        items: impl IntoIterator<Item = &'a Expr>,
    ) -> Compiled<Vec<Operand>> {
        let items = Vec::from_iter(items);
        (0..items.len()).map(|at| self.operand_before(items[at], &items[at + 1..])).collect()
    }

    fn add_loads(&mut self, loads: Vec<Load>) -> Compiled<Loads> {
        let all = &mut self.unit.function.loads;
        let start = all.len() as u16;
        all.extend(loads);
        match all.len().try_into() {
            Ok(end) => Ok(Loads { start, end }),
            Err(_) => self.fail("The program is too large"),
        }
    }
}
