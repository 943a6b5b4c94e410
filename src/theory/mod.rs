//! Mathematics that several parts share.

pub mod refai;
pub mod rings;
