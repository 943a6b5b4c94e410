//! A Python evaluator whose state can be copied and hashed, and whose limits are the same on
//! every machine. It knows nothing of elections: a [`Host`] supplies all contact with the world.
//!
//! Source goes through Ruff's parser and `compile` to register code. [`Module::load`] runs the top
//! level once and freezes what it made. Each later call works in a [`Heap`] of its own.

mod class;
mod code;
mod compile;
mod error;
mod host;
mod library;
pub(crate) mod limits;
mod memory;
mod module;
mod root;
#[cfg(test)]
pub(super) mod tests;
mod text;
mod value;
mod vm;

pub(crate) use class::{ClassId, Kind};
pub(crate) use error::{Failure, Outcome, Raised, closest, exception, fatal};
pub(crate) use host::{Extension, Host, HostMethod};
pub(crate) use memory::{Heap, Item, Parcel};
pub(crate) use module::Module;
pub(crate) use root::Root;
pub(crate) use text::float_repr;
pub(crate) use value::{Symbol, Value};
pub(crate) use vm::{Call, Scratch, Vm};
