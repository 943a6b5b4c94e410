//! The diameter of the last large graph, as a page reads one scenario many times over.
//!
//! Measuring can take a second, and reading a scenario may need it. So the page reads inside
//! [`unless_slow`], lets [`continue_measuring`] finish the work in slices, and reads again.

use super::diameter::{Diameter, Search};
use super::generators::Source;
use std::cell::{Cell, RefCell};

/// As many nodes and links as are visited in some tens of milliseconds.
const SLICE: u64 = 1_000_000;

struct Measurement {
    nodes: u32,
    source: Source,
    progress: Progress,
}

enum Progress {
    Searching(Box<Search>),
    Done(Diameter),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Patience {
    /// A measurement runs to its end.
    Unlimited,
    /// It gets one slice.
    OneSlice,
    /// A slice was not enough.
    Exhausted,
}

thread_local! {
    static LATEST: RefCell<Option<Measurement>> = const { RefCell::new(None) };
    static PATIENCE: Cell<Patience> = const { Cell::new(Patience::Unlimited) };
}

impl Measurement {
    fn advance(&mut self, budget: u64) -> Option<Diameter> {
        let diameter = match &mut self.progress {
            Progress::Searching(search) => search.advance(budget)?,
            Progress::Done(diameter) => *diameter,
        };
        self.progress = Progress::Done(diameter);
        Some(diameter)
    }
}

/// `None` only inside [`unless_slow`], if the measurement has been put off.
pub(super) fn diameter(
    nodes: u32,
    source: &Source,
    begin: impl FnOnce() -> Search,
) -> Option<Diameter> {
    let budget = match PATIENCE.get() {
        Patience::Unlimited => u64::MAX,
        Patience::OneSlice => SLICE,
        Patience::Exhausted => return None,
    };
    LATEST.with_borrow_mut(|latest| {
        latest.take_if(|known| known.nodes != nodes || known.source != *source);
        let measurement = latest.get_or_insert_with(|| Measurement {
            nodes,
            source: source.clone(),
            progress: Progress::Searching(Box::new(begin())),
        });
        let diameter = measurement.advance(budget);
        if diameter.is_none() {
            PATIENCE.set(Patience::Exhausted);
        }
        diameter
    })
}

/// What `read` gives, unless it needs a diameter that takes more than a slice to measure.
pub fn unless_slow<T>(read: impl FnOnce() -> T) -> Option<T> {
    PATIENCE.set(Patience::OneSlice);
    let result = read();
    (PATIENCE.replace(Patience::Unlimited) != Patience::Exhausted).then_some(result)
}

/// Does a slice of the measurement that was put off, and says whether none of it is left.
pub fn continue_measuring() -> bool {
    LATEST.with_borrow_mut(|latest| latest.as_mut().is_none_or(|it| it.advance(SLICE).is_some()))
}
