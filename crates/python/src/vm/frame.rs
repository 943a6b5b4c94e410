//! One call of a function: its registers.

use super::loops::Cursor;
use crate::Word;
use crate::code::{Function, REGISTERS, Register};
use std::cell::Cell;

#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub(super) function: &'a Function,
    /// The function's record: its number, defaults and cells.
    pub(super) closure: Word,
    pub(super) registers: &'a [Cell<Word>; REGISTERS],
    /// Where the registers start on the stack.
    pub(super) base: usize,
}

impl<'a> Frame<'a> {
    pub(super) fn get(&self, register: Register) -> Word {
        self.registers[usize::from(register)].get()
    }

    pub(super) fn set(&self, register: Register, word: Word) {
        self.registers[usize::from(register)].set(word);
    }

    pub(super) fn span(&self, first: Register, count: usize) -> &'a [Cell<Word>] {
        &self.registers[first.into()..usize::from(first) + count]
    }

    /// The cursor that is kept in three registers.
    pub(super) fn cursor(&self, first: Register) -> Cursor {
        let register = |offset| self.get(first.wrapping_add(offset));
        Cursor { source: register(0), position: register(1), len: register(2) }
    }

    pub(super) fn set_cursor(&self, first: Register, cursor: Cursor) {
        self.set(first, cursor.source);
        self.set_position(first, cursor);
        self.set(first.wrapping_add(2), cursor.len);
    }

    pub(super) fn set_position(&self, first: Register, cursor: Cursor) {
        self.set(first.wrapping_add(1), cursor.position);
    }
}
