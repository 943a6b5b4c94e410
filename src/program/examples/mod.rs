//! The programs that the editor starts from.

/// A program to fill in.
pub const TEMPLATE: &str = include_str!("template.py");

/// A built-in algorithm, written in Python.
#[cfg(feature = "web")]
pub struct Example {
    /// The id of the built-in algorithm.
    pub algorithm: &'static str,
    /// The program.
    pub source: &'static str,
}

/// Every example. Tests hold each to its built-in algorithm's counts and winners, and Raft to
/// its safety.
#[cfg(feature = "web")]
pub const EXAMPLES: &[Example] = &[
    Example { algorithm: "chang-roberts", source: include_str!("chang_roberts.py") },
    Example { algorithm: "lelann", source: include_str!("lelann.py") },
    Example { algorithm: "hirschberg-sinclair", source: include_str!("hirschberg_sinclair.py") },
    Example { algorithm: "franklin", source: include_str!("franklin.py") },
    Example { algorithm: "peterson", source: include_str!("peterson.py") },
    Example { algorithm: "bully", source: include_str!("bully.py") },
    Example { algorithm: "raft", source: include_str!("raft.py") },
    Example { algorithm: "floodmax", source: include_str!("floodmax.py") },
    Example { algorithm: "echo-extinction", source: include_str!("echo.py") },
];
