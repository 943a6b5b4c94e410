//! An algorithm written in Python, as one more [`Protocol`](crate::engine::Protocol).
//! docs/programs.md is its manual.

mod declaration;
mod examples;
pub mod inspect;
mod interface;
mod message;
mod mistakes;
mod node;
mod ports;
mod protocol;
mod slips;
mod timers;

pub use examples::TEMPLATE;
#[cfg(feature = "web")]
pub use examples::{EXAMPLES, Example};
pub use protocol::steps_taken;

use crate::algorithms::K;
use crate::engine::Algorithm;
use crate::{Error, Result};
use declaration::Declaration;
use hustings_python::{Failure, Module};
use protocol::Program;
use std::sync::Arc;

/// The type stubs of the module `hustings`, for a student's own editor.
#[cfg(feature = "web")]
pub const STUBS: &str = include_str!("stubs/hustings/__init__.pyi");

/// The most bytes of source.
pub const MAX_BYTES: usize = hustings_python::limits::SOURCE_BYTES;

/// Checks a program and runs its top level. A refusal has the key `program`, and a line.
pub(crate) fn compile(source: &str) -> Result<Arc<Algorithm>> {
    let declared = Module::load(source, &interface::EXTENSION).and_then(Declaration::of);
    let declaration = Arc::new(declared.map_err(refusal)?);
    let shared = declaration.clone();
    let mut algorithm = Algorithm::of(move |given| Program::new(shared.clone(), K.get(given)));
    declaration.narrow(&mut algorithm);
    Ok(Arc::new(algorithm))
}

/// What a question decides about a program, whatever the program says. `None` leaves that to it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Decided {
    pub elects: Option<&'static str>,
    pub timing: Option<&'static str>,
    pub has_terms: Option<bool>,
}

/// The same program, but with these declarations. Its lines stay where they are.
pub(crate) fn redeclared(source: &str, decided: Decided) -> Result<String> {
    let declared = Module::load(source, &interface::EXTENSION).and_then(Declaration::of);
    let declared = declared.map_err(refusal)?;
    let mut lines = String::new();
    for (name, value) in [("elects", decided.elects), ("timing", decided.timing)] {
        if let Some(value) = value.filter(|&value| declared.text_of(name) != Some(value)) {
            lines += &format!("    {name} = \"{value}\"\n");
        }
    }
    if let Some(has_terms) = decided.has_terms.filter(|&has| has != declared.has_terms) {
        lines += &format!("    has_terms = {}\n", if has_terms { "True" } else { "False" });
    }
    if lines.is_empty() {
        return Ok(source.into());
    }
    let class = &declared.module.heap().class(declared.class).name;
    Ok(format!(
        "{}\n\n\n# The question decides this.\nclass AsAsked({class}):\n{lines}",
        source.trim_end()
    ))
}

fn refusal(failure: Failure) -> Error {
    Error {
        line: Some(failure.line),
        ..Error::new("program", format!("Line {}: {failure}", failure.line))
    }
}

#[cfg(test)]
pub(crate) mod tests;
