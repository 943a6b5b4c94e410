//! Long work as an `async fn` that pauses when its fuel is spent, so that a caller can run it a
//! slice at a time. Fuel is counted in deliveries and never in time, so no answer depends on the
//! machine, or on how the work is cut.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

#[derive(Default)]
struct Counters {
    /// What is left for this slice.
    left: Cell<u64>,
    spent: Cell<u64>,
    progress: Cell<f64>,
}

#[derive(Clone)]
pub struct Fuel {
    counters: Rc<Counters>,
    /// The part of the whole task's progress that this work stands for.
    start: f64,
    width: f64,
}

impl Fuel {
    /// Counts work that has been done, and pauses if that ends the slice.
    pub async fn spend(&self, work: u64) {
        let Counters { left, spent, .. } = &*self.counters;
        spent.set(spent.get() + work);
        left.set(left.get().saturating_sub(work));
        poll_fn(|_| if left.get() == 0 { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    /// Ends the slice, after work that nobody has counted.
    pub async fn pause(&self) {
        self.counters.left.set(0);
        self.spend(0).await;
    }

    /// All the work so far.
    pub fn spent(&self) -> u64 {
        self.counters.spent.get()
    }

    /// The same fuel, for one of `count` equal parts of this work. It notes that those before are done.
    pub fn part(&self, index: usize, count: usize) -> Self {
        let width = self.width / count as f64;
        let start = self.start + index as f64 * width;
        self.counters.progress.set(start);
        Self { counters: self.counters.clone(), start, width }
    }
}

pub struct Task<T> {
    work: Pin<Box<dyn Future<Output = T>>>,
    counters: Rc<Counters>,
    result: Option<T>,
}

impl<T> Task<T> {
    pub fn new<Work: Future<Output = T> + 'static>(start: impl FnOnce(Fuel) -> Work) -> Self {
        let counters = Rc::new(Counters::default());
        let fuel = Fuel { counters: counters.clone(), start: 0.0, width: 1.0 };
        Self { work: Box::pin(start(fuel)), counters, result: None }
    }

    /// Does about `budget` deliveries' worth of work, and says whether the result is ready.
    pub fn advance(&mut self, budget: u64) -> bool {
        if self.result.is_none() {
            self.counters.left.set(budget.max(1));
            if let Poll::Ready(result) =
                self.work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                self.result = Some(result);
                self.counters.progress.set(1.0);
            }
        }
        self.result.is_some()
    }

    /// All the work so far.
    pub fn spent(&self) -> u64 {
        self.counters.spent.get()
    }

    /// The share of the work that is done, from 0 to 1, roughly.
    #[cfg(feature = "web")]
    pub fn progress(&self) -> f64 {
        self.counters.progress.get()
    }

    /// Does whatever work is left.
    pub fn finish(mut self) -> T {
        loop {
            self.advance(u64::MAX);
            if let Some(result) = self.result {
                return result;
            }
        }
    }
}
