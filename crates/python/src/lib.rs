//! A Python evaluator whose state can be copied and hashed, and whose limits are the same on
//! every machine. It knows nothing of elections: a [`Host`] supplies all contact with the world.
//!
//! Source goes through Ruff's parser and `compile` to register code. [`Module::load`] runs the top
//! level once, freezes what it made, and compiles the functions again with those values as
//! constants. `quick` then gives the usual instructions a form that works on [`Word`]s alone.
//! Each later call, by [`Module::enter`], works in a [`Heap`] of its own.
//!
//! A function has an `inline` attribute only where a profile asked for one.

#![warn(missing_docs, unreachable_pub)]

mod class;
mod code;
mod compile;
mod data;
mod error;
mod hashing;
mod host;
mod library;
pub mod limits;
mod memory;
mod module;
mod quick;
mod root;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod vm;
mod word;

pub use class::{Class, ClassId, Layout};
pub use compile::{
    Assertion, Definition, Mention, MethodCall, Noted, Outline, Rewritten, Spelling, code_tokens,
};
pub use data::Data;
pub use error::{Failure, PyResult, Raised, closest, exception, fatal};
pub use host::{Extension, Host, HostMethod, Usage};
pub use memory::{Heap, Leaf, Parcel};
pub use module::{Arity, Module};

pub use text::float_repr;
pub use value::{Float, Ref, Symbol, Value};
pub use vm::{Call, Callee, Scratch, Vm};
pub use word::Word;
