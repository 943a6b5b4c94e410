//! Hands the engine's inputs to a program's handlers.

use super::declaration::{self, Declaration, Handler};
use super::interface::Interface;
use super::message::{self, Packet, UNIT_BYTES};
use super::node::{LABEL, Node};
use super::ports::PortTable;
use super::timers;
use crate::algorithms::K;
use crate::engine::network::wiring::AnyWiring;
use crate::engine::{
    Context, Fact, Family, Fields, Knowledge, LinkMark, Note, Port, Protocol, Role, Spec, Status,
    Timer, TimerChange, Timing, Tosses,
};
use hustings_python::{Call, Callee, PyResult, Scratch, Symbol, Value, Vm, Word, limits};
use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

/// Entering a handler takes about as long as this many deliveries of a built-in algorithm, and a
/// step about as long as one.
const ENTRY_WORK: u32 = 8;
/// What a node's heap takes besides its units.
const HEAP_BYTES: i64 = 128;

/// Work is reported once there is this much, since each report interrupts the simulator's loop.
const REPORTED_WORK: u32 = 4096;

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

/// The steps that programs have taken on this thread, in runs and searches alike. The difference
/// over a piece of work is the same on every machine, so it can be given a limit.
pub fn steps_taken() -> u64 {
    STEPS.get()
}

pub struct Program {
    declaration: Arc<Declaration>,
    /// How many leaders are wanted.
    k: u32,
    scratch: Rc<Scratch>,
    unreported_work: Cell<u32>,
}

impl Protocol for Program {
    type Node = Node;
    type Message = Packet;
    type Wiring = AnyWiring<true>;
    const SPEC: Spec = Spec {
        id: Spec::PROGRAM,
        name: "Your program",
        summary: "An algorithm written in Python.",
        knows: &[Fact::LabelValues, Fact::Size, Fact::Neighbours],
        interpreted: true,
        usual_family: Some(Family::Ring),
        announces_if_told: true,
        parameters: &[K],
        refuses: declaration::refusal,
        timing: Timing::Asynchronous,
        tosses: Tosses::Unbounded,
        bits: |_, _, _| 0,
        guarantee: declaration::guarantee,
        ..Spec::on(Family::Any)
    };

    fn init(&self, knows: Knowledge<Self>) -> Node {
        Node::new(
            self.declaration.module.heap().clone(),
            self.declaration.class,
            self.declaration.term_slot,
            PortTable::of(&knows),
        )
    }

    fn wake(&self, node: &mut Node, cx: &mut impl Context<Self>) {
        node.claims.starter = true;
        self.start(node, cx);
    }

    /// A node that is still asleep wakes first.
    fn elect(&self, node: &mut Node, cx: &mut impl Context<Self>) {
        node.claims.starter |= !node.claims.started;
        if let Some(on_election) = self.declaration.on_election
            && (node.claims.started || self.start(node, cx))
        {
            self.run_other(node, cx, on_election, &|vm, function, me| vm.invoke(function, [me]));
        }
    }

    #[inline(always)]
    fn receive(&self, node: &mut Node, from: Port, packet: Packet, cx: &mut impl Context<Self>) {
        let from = node.ports.as_ref().map_or(from, |table| table.in_program(from));
        if node.claims.started || self.start(node, cx) {
            self.run(
                node,
                cx,
                self.declaration.on_message,
                #[inline(always)]
                |vm, function, me| {
                    let message = vm.unpack_parcel(packet.parcel);
                    vm.invoke(function, [me, from.into(), message])
                },
            );
        }
    }

    fn timeout(&self, node: &mut Node, timer: Timer, cx: &mut impl Context<Self>) {
        let before = node.status().term;
        self.run_other(node, cx, self.declaration.on_timer, &|vm, function, me| {
            let name = timers::take(vm, timer.slot)?;
            vm.invoke(function, [me, name])
        });
        // A program has no word for standing again, but starting a term means just that.
        if node.claims.role == Role::Defeated && node.status().term > before {
            node.claims.role = Role::Candidate;
            node.claims.leader = None;
        }
    }

    /// Only the stable fields survive. The others are as `__init__` leaves them.
    fn recover(&self, node: &mut Node, cx: &mut impl Context<Self>) {
        cx.change_timer(TimerChange::CancelAll);
        node.marks.clear();
        let mut kept =
            if node.exists() { node.heap.fields(node.heap.root(node.class)) } else { Vec::new() };
        kept.retain(|(name, _)| self.declaration.stable.contains(name));
        let claims = &mut node.claims;
        claims.role = if claims.started { Role::Candidate } else { Role::Asleep };
        claims.leader = None;
        claims.term = None;
        if self.create(node, cx, &kept) {
            self.run_other(node, cx, self.declaration.on_recover, &|vm, function, me| {
                vm.invoke(function, [me])
            });
        }
    }

    #[inline(always)]
    fn status(&self, node: &Node) -> Status {
        node.status()
    }

    fn mark(&self, node: &Node, port: Port) -> LinkMark {
        node.marks.get(port as usize).copied().unwrap_or_default()
    }

    fn describe(&self, node: &Node, fields: &mut Fields) {
        message::describe(&node.heap, node.own_fields(), fields);
    }
}

impl Program {
    pub fn new(declaration: Arc<Declaration>, k: u32) -> Self {
        Self { declaration, k, scratch: Scratch::shared(), unreported_work: Cell::new(0) }
    }

    /// Runs `on_start`, and says whether the run may go on.
    #[inline(never)]
    fn start(&self, node: &mut Node, cx: &mut impl Context<Self>) -> bool {
        node.claims.started = true;
        if node.claims.role == Role::Asleep {
            node.claims.role = Role::Candidate;
        }
        (node.exists() || self.create(node, cx, &[]))
            && self.run_other(node, cx, self.declaration.on_start, &|vm, function, me| {
                vm.invoke(function, [me])
            })
    }

    /// Makes the Python object afresh, runs `__init__`, and then gives it the `kept` fields.
    fn create(
        &self,
        node: &mut Node,
        cx: &mut impl Context<Self>,
        kept: &[(Symbol, Value)],
    ) -> bool {
        if node.exists() {
            node.heap.clear_root(node.class);
        } else {
            node.heap.start(node.class);
            cx.note(Note::Hold(HEAP_BYTES + i64::from(node.heap.units()) * UNIT_BYTES as i64));
            if !self.declaration.module.printed.is_empty() {
                cx.note(Note::Preamble(&self.declaration.module.printed));
            }
        }
        if !cx.knows().without().label {
            node.heap.set_root_int(LABEL, cx.knows().value(cx.knows().label()));
        }
        let k_field = self.declaration.k_field;
        if self.declaration.init.is_none() && kept.is_empty() && k_field.is_none() {
            return true;
        }
        // Without `__init__`, the handler only has its line to give.
        let handler = self.declaration.init.unwrap_or(self.declaration.on_recover);
        self.run_other(node, cx, handler, &|vm, function, me| {
            let object = vm.heap.value(me);
            if let Some(name) = k_field {
                vm.set_attribute(object, name, Value::Int(self.k.into()))?;
            }
            if self.declaration.init.is_some() {
                vm.invoke(function, [me])?;
            }
            for &(name, value) in kept {
                vm.set_attribute(object, name, value)?;
            }
            Ok(Word::NONE)
        })
    }

    /// [`Self::run`], compiled once for all the inputs that are not messages.
    #[inline(never)]
    fn run_other(
        &self,
        node: &mut Node,
        cx: &mut impl Context<Self>,
        handler: Handler,
        body: &dyn Fn(&mut Vm, Callee, Word) -> PyResult<Word>,
    ) -> bool {
        self.run(node, cx, handler, body)
    }

    /// Gives `body` the handler's function and `self`. Says whether it went well.
    #[inline(always)]
    fn run(
        &self,
        node: &mut Node,
        cx: &mut impl Context<Self>,
        handler: Handler,
        body: impl FnOnce(&mut Vm, Callee, Word) -> PyResult<Word>,
    ) -> bool {
        let me = self.declaration.root;
        let units = node.heap.units();
        let mut call = Call {
            scratch: &self.scratch,
            units: limits::UNITS,
            line: handler.line,
            trace: cx.is_watched().then(Vec::new),
            steps: 0,
        };
        let mut host = Interface {
            declaration: &self.declaration,
            claims: &mut node.claims,
            marks: &mut node.marks,
            ports: node.ports.as_deref(),
            cx,
            line: None,
            protocol: PhantomData::<Self>,
        };
        let outcome = self.declaration.module.enter(
            &mut node.heap,
            &mut host,
            &mut call,
            #[inline(always)]
            |vm| body(vm, handler.function, me).map(drop),
        );
        if let Some(line) = host.line {
            cx.note(Note::Print(&line));
        }
        if let Some(lines) = &call.trace {
            cx.note(Note::Lines(lines));
        }
        self.unreported_work.set(self.unreported_work.get() + ENTRY_WORK + call.steps);
        if self.unreported_work.get() >= REPORTED_WORK {
            let work = self.unreported_work.take().into();
            STEPS.set(STEPS.get() + work);
            cx.note(Note::Work(work));
        }
        if let Err(failure) = outcome {
            let is_anonymous = cx.knows().without().label;
            cx.fail(&self.declaration.explain(&failure, is_anonymous), Some(failure.line));
            return false;
        } else if node.heap.units() != units {
            cx.note(Note::Hold(
                (i64::from(node.heap.units()) - i64::from(units)) * UNIT_BYTES as i64,
            ));
        }
        true
    }
}
