//! Pictures, charts and forms. They read a run and never change it.

pub mod charts;
pub mod draw;
pub mod glossary;
pub mod layout;
pub mod narration;
pub mod pages;
pub mod prose;
pub mod scene;

#[cfg(test)]
pub mod tests;
