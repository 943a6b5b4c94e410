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
pub mod limits;
mod memory;
mod module;
mod root;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod vm;

pub use class::{ClassId, Kind};
pub use compile::{Definition, Mention, MethodCall, Outline, Spelling, code_tokens};
pub use error::{Failure, Outcome, Raised, closest, exception, fatal};
pub use host::{Extension, Host, HostMethod};
pub use memory::{Heap, Item, Parcel};
pub use module::Module;

pub use text::float_repr;
pub use value::{Symbol, Value};
pub use vm::{Call, Scratch, Vm};
