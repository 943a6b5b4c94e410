//! The machine that runs compiled code, and the meaning of each operation.

mod arithmetic;
mod attributes;
mod calls;
mod classes;
mod compare;
mod failures;
mod frame;
mod general;
mod host_calls;
mod items;
mod iterators;
mod loops;
mod matching;
mod plain;
mod run;
mod slow_ops;
mod storage;
mod tables;

pub use calls::Callee;
pub(super) use calls::{Arguments, FEW_ARGUMENTS, Signature};
pub(super) use items::Range;

use super::code::{Code, REGISTERS};
use super::error::{Raised, fatal};
use super::limits::{DEPTH, STEPS, STEPS_PER_UNIT};
use super::memory::{Copier, Heap, Shared, SpareBoxes};
use super::root::{NO_ROOT, Root};
use super::{Host, PyResult, Word};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// The places at which a call's registers can start. It is a power of two, so that they can be found
/// without a test.
const STACK: usize = ((DEPTH as usize + 2) * REGISTERS).next_power_of_two();
type Stack = [Cell<Word>; STACK + REGISTERS];

/// One call from outside.
pub struct Call<'a> {
    /// Working memory, from [`Scratch::shared`].
    pub scratch: &'a Scratch,

    /// The most units that the heap may keep.
    pub units: u32,
    /// The line to blame when no other is at fault.
    pub line: u32,
    /// If present, it receives the lines that ran, in order.
    pub trace: Option<Vec<u32>>,
    /// Receives the steps taken.
    pub steps: u32,
}

/// Working memory. Nothing in it outlasts a call in any way that a program can see.
pub struct Scratch {
    stack: Box<Stack>,
    pub(super) copier: RefCell<Copier>,
    pub(super) boxes: RefCell<SpareBoxes>,
}

thread_local! {
    static SCRATCH: Rc<Scratch> = Rc::new(Scratch::separate());
}

impl Scratch {
    /// This thread's.
    pub fn shared() -> Rc<Self> {
        SCRATCH.with(Rc::clone)
    }

    /// For a call whose host makes further calls.
    pub fn separate() -> Self {
        let stack = vec![Cell::new(Word::UNSET); STACK + REGISTERS];
        let stack = stack.try_into().expect("it has that length");
        Self { stack, copier: RefCell::default(), boxes: RefCell::default() }
    }
}

/// The machine, during one call from outside.
pub struct Vm<'a> {
    /// The heap that the call works in.
    pub heap: &'a mut Heap,
    pub(super) root: &'a Root,
    pub(super) code: &'a Code,
    pub(super) scratch: &'a Scratch,
    stack: &'a Stack,
    /// The host is taken out while one of its methods runs.
    host: Option<&'a mut dyn Host>,
    trace: Option<&'a mut Vec<u32>>,
    /// The steps that are left.
    pub(super) steps: i64,
    depth: u32,
    /// The first free place on the stack.
    top: usize,
    /// The first address that was free before this call, and how many strings the heap had.
    first_new: usize,
    old_texts: usize,
    /// Something older than this call may now point to something newer.
    pub(super) changed: bool,
    /// The units that older containers have gained, less those lost, while `changed` is false.
    grown: i32,
    /// Where the generator that has just yielded goes on.
    resume_at: Option<usize>,
}

impl<'a> Vm<'a> {
    pub(super) fn new(
        code: &'a Code,
        scratch: &'a Scratch,
        heap: &'a mut Heap,
        host: &'a mut dyn Host,
        trace: Option<&'a mut Vec<u32>>,
    ) -> Self {
        Self {
            first_new: heap.first + heap.used,
            old_texts: heap.texts.len(),
            stack: &scratch.stack,
            heap,
            root: &NO_ROOT,
            code,
            scratch,
            host: Some(host),
            trace,
            steps: STEPS,
            depth: 0,
            top: 0,
            changed: false,
            grown: 0,
            resume_at: None,
        }
    }

    /// Frees what the call left behind. Whether the memory limit trips depends only on what is
    /// reachable, never on when garbage was last collected.
    #[inline(always)]
    pub(super) fn finish(&mut self, units: u32, limit: u32) -> PyResult<()> {
        /// Garbage that even an empty heap may hold, so that it is not collected after every call.
        const SLACK: u32 = 48;
        if !self.changed {
            self.heap.used = self.first_new - self.heap.first;
            if self.heap.texts.len() > self.old_texts {
                self.heap.texts.truncate(self.old_texts);
            }
            self.heap.units = units.wrapping_add_signed(self.grown);
            if self.grown <= 0 {
                return Ok(());
            }
        }
        if self.heap.units > limit.min(2 * self.heap.kept + SLACK) {
            return self.collect(limit);
        }
        Ok(())
    }

    #[inline(never)]
    fn collect(&mut self, limit: u32) -> PyResult<()> {
        self.heap.collect(self.root.word, &mut self.scratch.copier.borrow_mut());
        if self.heap.units > limit {
            return Err(fatal(format!("Memory limit: the fields hold more than {limit} values"))
                .cure("Does a list, set or dict grow without end?"));
        }
        Ok(())
    }

    /// Pays so many steps, or fails at the limit.
    pub fn spend(&mut self, steps: usize) -> PyResult<()> {
        self.steps -= i64::from(u32::try_from(steps).unwrap_or(u32::MAX));
        if self.steps < 0 { Err(out_of_steps()) } else { Ok(()) }
    }

    /// Pays for memory before it is taken.
    pub(super) fn spend_on_memory(&mut self, units: usize) -> PyResult<()> {
        self.steps -= (u64::from(u32::try_from(units).unwrap_or(u32::MAX)) * STEPS_PER_UNIT) as i64;
        if self.steps < 0 { Err(out_of_steps()) } else { Ok(()) }
    }

    /// Pays for reading this much text.
    pub(super) fn spend_on_text(&mut self, bytes: usize) -> PyResult<()> {
        self.spend(bytes / 4 + 1)
    }

    /// Goes one call or container deeper.
    pub(super) fn deeper<T>(&mut self, body: impl FnOnce(&mut Self) -> PyResult<T>) -> PyResult<T> {
        self.descend()?;
        let outcome = body(self);
        self.ascend();
        outcome
    }

    pub(super) fn descend(&mut self) -> PyResult<()> {
        if self.depth >= DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        Ok(())
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    pub(super) fn host(&mut self) -> PyResult<&mut dyn Host> {
        match &mut self.host {
            Some(host) => Ok(&mut **host),
            None => Err(busy()),
        }
    }

    /// The module, which can change only while it loads.
    pub(super) fn module(&mut self, what: &str) -> PyResult<&mut Shared> {
        Arc::get_mut(&mut self.heap.shared)
            .filter(|shared| !shared.loaded)
            .ok_or_else(|| frozen(what))
    }
}

#[cold]
fn out_of_steps() -> Box<Raised> {
    fatal(format!("Step limit: this took more than {STEPS} steps"))
        .cure("Is there a loop that never ends, or a very large list or range?")
}

#[cold]
fn too_deep() -> Box<Raised> {
    fatal(format!("RecursionError: maximum recursion depth exceeded ({DEPTH})"))
        .cure("Does a function call itself without end?")
}

#[cold]
fn busy() -> Box<Raised> {
    fatal("A special method such as `__eq__` cannot print, send or use `random` here")
}

#[cold]
fn frozen(what: &str) -> Box<Raised> {
    fatal(format!("{what} cannot change once the program has loaded, because it would be shared"))
        .cure("Keep the value in a field: give it to `self` in `__init__`.")
}
