//! A node's timers. The simulator and the explorer give them the same meaning:
//!
//! - Each slot holds at most one timer. Setting a slot replaces what it holds.
//! - A timer that is replaced or cancelled never expires.
//! - A timer that comes due while its node is down is lost. The others outlive the crash.

use crate::engine::ids::Tick;

/// One of a node's timers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timer {
    /// Setting a timer replaces the one in the same slot.
    pub slot: u16,
    /// Anything that the node wants handed back when the timer expires.
    pub note: u16,
}

impl Timer {
    /// The timer in this slot, with no note.
    pub const fn slot(slot: u16) -> Self {
        Self { slot, note: 0 }
    }
}

/// What a node can do to its timers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TimerChange {
    /// Sets a timer to expire after a number of ticks, drawn from the first to the second.
    Set(Timer, Tick, Tick),
    /// Empties a slot.
    Cancel(u16),
    /// Empties every slot.
    CancelAll,
}
