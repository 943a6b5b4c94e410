//! Ruff's parser looks up `\N{...}` in a table that would add 400 KB to the page. Programs may not
//! use that escape, so this workspace builds the parser without the table.

/// Knows no names.
pub fn character(_name: &str) -> Option<char> {
    None
}
