//! The `step` key: where playback stands.

use super::parse::lists::MAX_TICK;
use super::parse::text::{self, Read};
use std::fmt;

/// So many whole ticks, and then so many events. Written `start`, `12` (after tick 12), `12.3`
/// (three events later) or `end`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Position {
    /// Ticks that are over, which is also the first tick that is not.
    pub ticks: u64,
    pub events: u64,
}

impl Position {
    pub const START: Self = Self { ticks: 0, events: 0 };
    pub const END: Self = Self { ticks: u64::MAX, events: 0 };

    #[cfg(feature = "web")]
    pub const fn after(tick: u64) -> Self {
        Self { ticks: tick.saturating_add(1), events: 0 }
    }

    pub(super) fn read(text: &str) -> Read<Self> {
        let number = |text| text::number(text, 0, 9 * MAX_TICK);
        let (tick, events) = text.split_once('.').unwrap_or((text, "0"));
        let read = || match tick {
            "end" if tick == text => Ok(Self::END),
            "start" => Ok(Self { ticks: 0, events: number(events)? }),
            _ => Ok(Self { ticks: number(tick)? + 1, events: number(events)? }),
        };
        read().map_err(|_: String| {
            "use 12 (after tick 12), 12.3 (three events later), start or end".into()
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ticks {
            u64::MAX => return f.write_str("end"),
            0 => f.write_str("start")?,
            ticks => write!(f, "{}", ticks - 1)?,
        }
        if self.events > 0 { write!(f, ".{}", self.events) } else { Ok(()) }
    }
}
