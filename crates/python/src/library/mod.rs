//! The built-in functions, methods and modules.

mod built_ins;
mod collections;
mod copy;
mod dataclasses;
mod dicts;
mod enums;
mod install;
mod lists;
mod math;
mod missing;
mod numbers;
mod random;
mod sets;
mod strings;
mod types;
mod written_in_python;

pub(super) use built_ins::no_extreme;
pub(super) use collections::{combine_counters, make_named_tuple};
pub(super) use dataclasses::fill_fields;
pub(super) use enums::make_members;
pub(super) use install::{NATIVE_MODULES, install};
pub(super) use missing::{MISSING_BUILT_INS, is_missing};
pub(super) use numbers::float_to_int;
pub(super) use random::from_range;
pub(super) use sets::combine_sets;
pub(super) use types::construct;
pub(super) use written_in_python::{PYTHON_MODULES, PythonModule};

use super::error::raise;
use super::vm::Arguments;
use super::{ClassId, Heap, PyResult, Value, Vm};

type Run = fn(&mut Vm, Arguments) -> PyResult;

/// A function or method written in Rust.
#[derive(Debug)]
pub(crate) struct Native {
    pub(super) name: &'static str,
    /// The least and most positional arguments, without a method's `self`.
    least: u8,
    most: u8,
    /// The keywords that it takes, or [`ANY_KEYWORD`].
    keywords: &'static [&'static str],
    pub(super) run: Run,
}

const MANY: u8 = u8::MAX;
const ANY_KEYWORD: &[&str] = &["**"];

const fn native(name: &'static str, least: u8, most: u8, run: Run) -> Native {
    Native { name, least, most, keywords: &[], run }
}

/// The result of a method that is called for its effect.
fn nothing<T>(outcome: PyResult<T>) -> PyResult {
    outcome.map(|_| Value::None)
}

impl Native {
    const fn with(self, keywords: &'static [&'static str]) -> Self {
        Self { keywords, ..self }
    }

    /// Whether so many positional arguments fit, without a method's `self`.
    pub(crate) fn takes(&self, count: usize) -> bool {
        count >= self.least.into() && (count <= self.most.into() || self.most == MANY)
    }

    pub(super) fn check(
        &self,
        heap: &Heap,
        arguments: Arguments,
        owner: Option<ClassId>,
    ) -> PyResult<()> {
        let given = arguments.values.len() - usize::from(owner.is_some());
        let fits = self.takes(given);
        if fits && (arguments.named.is_empty() || self.keywords == ANY_KEYWORD) {
            Ok(())
        } else {
            self.check_closely(heap, arguments, owner, given, fits)
        }
    }

    #[inline(never)]
    fn check_closely(
        &self,
        heap: &Heap,
        arguments: Arguments,
        owner: Option<ClassId>,
        given: usize,
        fits: bool,
    ) -> PyResult<()> {
        let name = self.name;
        let least = self.least;
        let most = self.most;
        let full =
            || owner.map_or(name.into(), |owner| format!("{}.{name}", heap.class(owner).name));
        let mut keywords = arguments.named.iter().map(|(keyword, _)| &**heap.text(*keyword));
        match keywords
            .find(|keyword| self.keywords != ANY_KEYWORD && !self.keywords.contains(keyword))
        {
            Some(_) if self.keywords.is_empty() => {
                raise!(TYPE_ERROR, "{}() takes no keyword arguments", full())
            }
            Some(keyword) => {
                raise!(TYPE_ERROR, "'{keyword}' is an invalid keyword argument for {name}()")
            }
            None if fits => return Ok(()),
            None => {}
        }
        let (bound, count) = match (least, most) {
            (0, 0) => raise!(TYPE_ERROR, "{}() takes no arguments ({given} given)", full()),
            (1, 1) => raise!(TYPE_ERROR, "{}() takes exactly one argument ({given} given)", full()),
            _ if least == most => ("", least),
            _ if given < least.into() => ("at least ", least),
            _ => ("at most ", most),
        };
        raise!(
            TYPE_ERROR,
            "{name} expected {bound}{count} argument{}, got {given}",
            if count == 1 { "" } else { "s" }
        )
    }
}
