//! Homework for credit: a sheet of questions, each student's own instance of them, and marks that
//! are worked out afresh from the answers. docs/homework-format.md is its manual.

mod assignment;
#[cfg(feature = "web")]
pub mod class;
mod hand_in;
mod instance;
mod line;
mod marks;
mod student;
pub mod vet;

pub use assignment::{Assignment, as_question};
pub use hand_in::HandIn;
pub use instance::questions;
pub use marks::{MarkStatus, Marks, QuestionMark, mark, marking};
pub use student::student_id;

#[cfg(test)]
pub mod tests;
