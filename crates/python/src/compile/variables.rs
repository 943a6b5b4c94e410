//! Where each name lives, and the code that reads, writes and deletes it.

use super::names::Names;
use super::{Compiled, Compiler};
use crate::code::{Op, Register, SlowOp};
use crate::library::MISSING_BUILT_INS;
use crate::{Symbol, Value};

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub(super) name: &'a str,
    pub(super) register: Register,
    /// The register holds a cell, which inner functions share.
    pub(super) cell: bool,
    unsteady: bool,
    /// It belongs to a comprehension.
    pub(super) inner: bool,
}

impl<'a> Variable<'a> {
    /// One that nothing deletes or shares.
    pub(super) fn plain(name: &'a str, register: Register) -> Self {
        Self { name, register, cell: false, unsteady: false, inner: false }
    }
}

/// The registers whose variables certainly have a value at this point of the code.
#[derive(Clone, Copy, Default)]
pub(super) struct Assigned([u128; 2]);

impl Assigned {
    /// After a jump, where nothing runs.
    pub(super) const ALL: Self = Self([u128::MAX; 2]);

    pub(super) fn set(&mut self, register: Register, assigned: bool) {
        let half = &mut self.0[usize::from(register >> 7)];
        let bit = 1 << (register & 127);
        *half = if assigned { *half | bit } else { *half & !bit };
    }

    pub(super) fn has(self, register: Register) -> bool {
        self.0[usize::from(register >> 7)] >> (register & 127) & 1 == 1
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

enum Place<'a> {
    Local(Variable<'a>),
    Captured(u8),
    Class(Register),
    Global,
}

impl<'a> Compiler<'a> {
    /// Gives a variable a register. A parameter already has its value there.
    pub(super) fn declare(
        &mut self,
        name: &'a str,
        names: &Names,
        parameter: bool,
        inner: bool,
    ) -> Compiled {
        let register = self.temporary()?;
        let cell = names.inner.contains(name);
        let unsteady = names.unsteady.contains(name);
        self.unit.variables.push(Variable { name, register, cell, unsteady, inner });
        self.unit.assigned.set(register, parameter);
        let symbol = self.name(name);
        self.unit.function.variables.push(symbol);
        if !parameter && (cell || inner) {
            self.constant(register, Value::Unset);
        }
        if cell {
            self.emit_slow(SlowOp::MakeCell(register));
        }
        Ok(())
    }

    pub(super) fn is_enclosed(&self, name: &str) -> bool {
        for unit in self.outer.iter().rev() {
            if unit.variables.iter().any(|it| it.name == name) {
                return true;
            } else if unit.declared_global.contains(&name) {
                break;
            }
        }
        false
    }

    fn place(&mut self, name: &'a str) -> Compiled<Place<'a>> {
        if let Some(variable) = self.unit.variables.iter().rev().find(|it| it.name == name) {
            return Ok(Place::Local(*variable));
        }
        Ok(match &self.unit.namespace {
            _ if self.unit.declared_global.contains(&name) => Place::Global,
            Some((dict, bound)) if bound.contains(&name) => Place::Class(*dict),
            _ if self.is_enclosed(name) => {
                let captured = &mut self.unit.captured;
                let index = captured.iter().position(|it| *it == name).unwrap_or_else(|| {
                    captured.push(name);
                    captured.len() - 1
                });
                Place::Captured(
                    u8::try_from(index)
                        .or_else(|_| self.fail("This function uses too many variables"))?,
                )
            }
            _ => Place::Global,
        })
    }

    /// Whether the name can only be the built-in one.
    pub(super) fn is_built_in(&mut self, name: &'a str) -> Compiled<bool> {
        Ok(self.is_global(name)? && !self.globals.contains(name))
    }

    pub(super) fn is_global(&mut self, name: &'a str) -> Compiled<bool> {
        Ok(matches!(self.place(name)?, Place::Global))
    }

    /// The register of a variable that can be used in place.
    pub(super) fn register_of(&self, name: &str) -> Option<Register> {
        let variable = self.unit.variables.iter().rev().find(|it| it.name == name)?;
        (!variable.cell && !variable.unsteady).then_some(variable.register)
    }

    /// Whether a local variable is read from a comprehension that it does not belong to. On
    /// CPython that is an inner function, and fails as one does.
    fn is_free(&self, name: &str) -> bool {
        let place = self.unit.variables.iter().rposition(|it| it.name == name);
        place.is_some_and(|place| place < self.unit.outside_comprehension)
    }

    /// Makes sure that this local variable has a value.
    pub(super) fn check(&mut self, name: &str) {
        let variable = self.unit.variables.iter().rev().find(|it| it.name == name);
        if let Some(&Variable { register, unsteady, .. }) = variable
            && (unsteady || !self.unit.assigned.has(register))
        {
            let free = self.is_free(name);
            let name = self.name(name);
            self.emit(Op::Check { register, name, free });
            if !self.unit.function.unset.contains(&register) {
                self.unit.function.unset.push(register);
            }
        }
    }

    /// Puts the cell of a variable in a register, for an inner function.
    pub(super) fn cell(&mut self, to: Register, name: &'a str) -> Compiled {
        match self.place(name)? {
            Place::Local(variable) if variable.cell => self.copy(to, variable.register),
            Place::Captured(index) => self.emit_slow(SlowOp::Captured { to, index }),
            _ => return self.refuse(&format!("Using `{name}` in an inner function like this"), ""),
        }
        Ok(())
    }

    pub(super) fn read(&mut self, to: Register, name: &'a str) -> Compiled {
        let symbol = self.name(name);
        match self.place(name)? {
            Place::Local(it) if it.cell => self.emit_slow(SlowOp::ReadCell {
                to,
                cell: it.register,
                name: symbol,
                free: self.is_free(name),
            }),
            Place::Local(it) => {
                self.check(name);
                self.copy(to, it.register);
            }
            Place::Captured(index) => {
                let cell = self.temporary()?;
                self.emit_slow(SlowOp::Captured { to: cell, index });
                self.emit_slow(SlowOp::ReadCell { to, cell, name: symbol, free: true });
            }
            Place::Class(dict) => {
                let member = self.member(name);
                self.emit_slow(SlowOp::ClassName { to, dict, name: member });
            }
            Place::Global => {
                if !self.globals.contains(name) && MISSING_BUILT_INS.contains(&name) {
                    return self.refuse(&format!("`{name}`"), "");
                }
                let global = self.global(name);
                self.emit(Op::Global { to, name: global });
            }
        }
        Ok(())
    }

    fn class_key(&mut self, name: &str) -> Compiled<Register> {
        let key = self.temporary()?;
        let member = self.member(name);
        self.constant(key, Value::Str(Symbol::new(member.into())));
        Ok(key)
    }

    pub(super) fn write(&mut self, name: &'a str, from: Register) -> Compiled {
        match self.place(name)? {
            Place::Local(it) if it.cell => {
                self.emit_slow(SlowOp::WriteCell { cell: it.register, from })
            }
            Place::Local(it) => {
                self.copy(it.register, from);
                self.unit.assigned.set(it.register, true);
            }
            Place::Captured(index) => {
                let cell = self.temporary()?;
                self.emit_slow(SlowOp::Captured { to: cell, index });
                self.emit_slow(SlowOp::WriteCell { cell, from });
            }
            Place::Class(dict) => {
                self.note_definition(name)?;
                let key = self.class_key(name)?;
                self.emit(Op::SetItem { container: dict, key, value: from });
            }
            Place::Global => {
                let global = self.global(name);
                self.emit_slow(SlowOp::SetGlobal { name: global, from });
            }
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, name: &'a str) -> Compiled {
        let spare = self.temporary()?;
        self.read(spare, name)?;
        match self.place(name)? {
            Place::Class(dict) => {
                let key = self.class_key(name)?;
                self.emit_slow(SlowOp::DeleteItem { container: dict, key });
            }
            Place::Global => {
                let symbol = self.name(name);
                self.emit_slow(SlowOp::DeleteGlobal(symbol));
            }
            _ => {
                self.constant(spare, Value::Unset);
                self.write(name, spare)?;
            }
        }
        Ok(())
    }

    /// Runs code that may be skipped, so that what it assigns is not certain afterwards.
    pub(super) fn maybe<T>(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<T> {
        let before = self.unit.assigned;
        let result = compile(self);
        self.unit.assigned = before;
        result
    }
}
