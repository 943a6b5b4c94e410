//! An algorithm written in Python, as one more [`Protocol`](crate::engine::Protocol).
//! docs/programs.md is its manual.

mod declaration;
mod examples;
mod interface;
mod message;
mod mistakes;
mod node;
mod protocol;
mod python;

pub use examples::{EXAMPLES, Example, TEMPLATE};

use crate::engine::Algorithm;
use crate::{Error, Result};
use declaration::Declaration;
use protocol::Program;
use python::{Failure, Module};
use std::sync::Arc;

/// The most bytes of source.
pub const MAX_BYTES: usize = python::limits::SOURCE_BYTES;

/// Checks a program and runs its top level. A refusal has the key `program`, and a line.
pub(crate) fn compile(source: &str) -> Result<Arc<Algorithm>> {
    let declared = Module::load(source, &interface::EXTENSION).and_then(Declaration::of);
    let declaration = Arc::new(declared.map_err(refusal)?);
    let shared = declaration.clone();
    let mut algorithm = Algorithm::of(move |_| Program::new(shared.clone()));
    declaration.narrow(&mut algorithm);
    Ok(Arc::new(algorithm))
}

fn refusal(failure: Failure) -> Error {
    Error {
        line: Some(failure.line),
        ..Error::new("program", format!("Line {}: {failure}", failure.line))
    }
}

#[cfg(test)]
mod tests;
