//! Every limit on a program. They count logical units, so they trip at the same place everywhere.

/// Bytes of source.
pub const SOURCE_BYTES: usize = 50_000;
/// Brackets, blocks and chained operators inside one another.
pub(crate) const NESTING: usize = 100;
/// Steps in one call from outside. A step is a statement, an expression, or one item that a
/// built-in visits.
pub(crate) const STEPS: i64 = 5_000_000;
/// Steps for each unit of memory taken, which bounds what one call can allocate.
pub(crate) const STEPS_PER_UNIT: u64 = 2;
/// Units of memory that one heap may keep. A unit is one value, or this many bytes of text.
pub const UNITS: u32 = 1_000_000;
pub(crate) const BYTES_PER_UNIT: usize = 8;
/// What a list, dict, set or string costs before it holds anything.
pub(crate) const OBJECT_UNITS: usize = 4;
/// Calls, and containers being compared or printed, inside one another.
pub(crate) const DEPTH: u32 = 200;
/// Classes, with the built-in ones and the modules.
pub(crate) const CLASSES: usize = 600;
/// Lines that one traced call records.
pub(crate) const TRACED_LINES: usize = 1000;
