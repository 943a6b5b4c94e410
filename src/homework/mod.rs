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
#[cfg(feature = "web")]
pub mod vet;

pub use assignment::Assignment;
#[cfg(feature = "web")]
pub use assignment::{as_question, handed_out};
pub use hand_in::HandIn;
pub use instance::questions;
#[cfg(feature = "web")]
pub use marks::marking;
pub use marks::{MarkStatus, Marks, QuestionMark, mark};
#[cfg(feature = "web")]
pub use student::student_id;

#[cfg(test)]
pub mod tests;
