//! The class `Node`: all that a program can read and do.

use super::declaration::{Declaration, LONGEST_LINE};
use super::message::Packet;
use super::node::Claims;
use crate::engine::{Context, LinkMark, Note, Port, Protocol, Role, Timer, Timing};
use hustings_python::{
    ClassId, Extension, Host, HostMethod, Outcome, Raised, Value, Vm, exception, fatal,
};
use std::cell::Cell;
use std::marker::PhantomData;

/// The slots of every node. The second holds the names of its running timers, by their slots.
pub const LABEL: usize = 0;
pub const TIMERS: usize = 1;

const MOST_TIMERS: usize = 1000;
/// The steps that sending costs, besides copying the message.
const SEND_STEPS: usize = 8;

const fn method(
    name: &'static str,
    parameters: &'static [&'static str],
    required: usize,
) -> HostMethod {
    HostMethod { name, parameters, required, attribute: false }
}

const fn attribute(name: &'static str) -> HostMethod {
    HostMethod { attribute: true, ..method(name, &[], 0) }
}

const SEND: usize = 0;
const LOSE: usize = 1;

pub const EXTENSION: Extension = Extension {
    module: "hustings",
    constants: &[("NEXT", 0), ("PREV", 1)],
    class: "Node",
    fields: &["label", ".timers"],
    defaults: &[("elects", "max"), ("timing", "asynchronous")],
    methods: &[
        method("send", &["port", "message"], 2),
        method("lose", &["leader"], 0),
        method("win", &["term"], 0),
        method("set_timer", &["ticks", "name"], 1),
        method("cancel_timer", &["name"], 0),
        method("weight", &["port"], 1),
        method("mark_link", &["port", "mark"], 2),
        attribute("ports"),
        attribute("starter"),
        attribute("n"),
        attribute("neighbours"),
        method("on_start", &[], 0),
        method("on_message", &["port", "message"], 2),
        method("on_timer", &["name"], 1),
        method("on_recover", &[], 0),
    ],
};

/// One node's contact with the run, while one handler runs.
pub struct Interface<'a, P, C> {
    pub declaration: &'a Declaration,
    pub claims: &'a mut Claims,
    pub marks: &'a mut Vec<LinkMark>,
    pub cx: &'a mut C,
    /// What has been printed since the last line end.
    pub line: Option<String>,
    pub protocol: PhantomData<P>,
}

impl<P: Protocol<Message = Packet>, C: Context<P>> Host for Interface<'_, P, C> {
    fn print(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            let (line, words) = (self.line.get_or_insert_default(), piece.trim_end_matches('\n'));
            line.push_str(
                &words[..words.floor_char_boundary(LONGEST_LINE.saturating_sub(line.len()))],
            );
            if let Some(line) = self.line.take_if(|_| piece.ends_with('\n')) {
                self.cx.note(Note::Print(&line));
            }
        }
    }

    fn choose(&mut self, options: u32) -> Outcome<u32> {
        Ok(self.cx.choose(options))
    }

    fn call(&mut self, vm: &mut Vm, method: usize, arguments: &[Cell<Value>]) -> Outcome {
        match (method, arguments) {
            (_, [me, ..]) if !me.get().is_record(self.declaration.root.value) => {
                Err(not_a_node(method))
            }
            (SEND, [_, port, message]) => {
                let port = self.port(vm, port.get())?;
                vm.spend(SEND_STEPS)?;
                let mut parcel = vm.pack(message.get())?;
                parcel.mark = self.declaration.kinds.number(vm.heap, message.get());
                self.cx.send(port, Packet(parcel));
                Ok(Value::None)
            }
            (LOSE, [_]) if self.claims.role != Role::Leader => {
                self.claims.role = Role::Defeated;
                Ok(Value::None)
            }
            _ => {
                let argument = |index: usize| {
                    arguments.get(index).map_or(Value::None, |it| it.get().or(Value::None))
                };
                self.call_rarely(vm, EXTENSION.methods[method].name, argument(1), argument(2))
            }
        }
    }
}

impl<P: Protocol, C: Context<P>> Interface<'_, P, C> {
    #[inline(always)]
    fn port(&self, vm: &mut Vm, port: Value) -> Outcome<Port> {
        match (port, self.cx.knows().degree()) {
            (Value::Int(port), degree) if (port as u64) < u64::from(degree) => Ok(port as Port),
            (_, degree) => unusual_port(vm, port, degree),
        }
    }

    #[inline(never)]
    fn call_rarely(&mut self, vm: &mut Vm, name: &str, first: Value, second: Value) -> Outcome {
        let (knows, claims) = (self.cx.knows(), &mut *self.claims);
        match name {
            "ports" => return vm.range(0, knows.degree().into(), 1),
            "starter" => return Ok(claims.starter.into()),
            "n" if self.declaration.knows_size => return Ok(Value::Int(knows.size().into())),
            "neighbours" if self.declaration.knows_neighbours => {
                let labels = (0..knows.degree()).filter_map(|port| knows.neighbour(port));
                return vm.list(labels.map(|label| Value::Int(knows.value(label))).collect());
            }
            "weight" => {
                return self.port(vm, first).map(|port| Value::Int(self.cx.knows().weight(port)));
            }
            "mark_link" => {
                let (port, mark) = (self.port(vm, first)? as usize, link_mark(vm, second)?);
                if self.cx.is_watched() {
                    self.marks.resize(self.marks.len().max(port + 1), LinkMark::Plain);
                    self.marks[port] = mark;
                }
            }
            "win" => {
                let term = first.given().map(|term| whole(vm, term, 0, "the term")).transpose()?;
                let term = term.filter(|_| self.declaration.has_terms);
                (claims.role, claims.leader, claims.term) =
                    (Role::Leader, Some(knows.label()), term);
            }
            "lose" => {
                let named = first
                    .given()
                    .map(|leader| label(vm, leader))
                    .transpose()?
                    .map(|it| knows.label_of(it));
                let before = claims.leader.filter(|_| claims.role != Role::Leader);
                (claims.role, claims.leader, claims.term) =
                    (Role::Defeated, named.or(before), None);
            }
            "set_timer" if self.declaration.timing != Timing::NoTimers => {
                let ticks = whole(vm, rounded(first), 1, "a timer's ticks")?;
                self.cx.set_timer(Timer::slot(add_timer(vm, second)?), ticks);
            }
            "cancel_timer" => {
                if let Some(slot) = find_timer(vm, first)? {
                    take_timer(vm, slot)?;
                    self.cx.cancel_timer(slot);
                }
            }
            // Break and the list of assumptions go by what the source says.
            "n" | "neighbours" | "set_timer" => {
                return Err(fatal(format!("Write `self.{name}` in full to use it")));
            }
            _ => {}
        }
        Ok(Value::None)
    }
}

#[cold]
fn not_a_node(method: usize) -> Box<Raised> {
    exception(
        ClassId::TYPE_ERROR,
        format_args!("`{}` works only on `self`", EXTENSION.methods[method].name),
    )
}

/// A bool or an `IntEnum` member may be a port too.
#[cold]
#[inline(never)]
fn unusual_port(vm: &mut Vm, port: Value, degree: u32) -> Outcome<Port> {
    let port = vm.heap.plain(port).as_int().map_or(port, Value::Int);
    if let Value::Int(port) = port
        && (port as u64) < u64::from(degree)
    {
        return Ok(port as Port);
    }
    let ports = match degree {
        0 => "This node has no ports.".into(),
        1 => "This node has only port 0.".into(),
        _ => format!("This node has the ports 0 to {}.", degree - 1),
    };
    Err(match port {
        // CPython's lists would count it from the end.
        Value::Int(port @ ..0) => fatal(format!("There is no port {port}")).cure(ports),
        Value::Int(port) => {
            exception(ClassId::INDEX_ERROR, format_args!("there is no port {port}"))
                .cure(format!("{ports} A port comes first, and it is not a label."))
        }
        _ => exception(
            ClassId::TYPE_ERROR,
            format_args!("a port is an integer, not '{}'", vm.heap.type_name(port)),
        )
        .cure("The port comes first: `self.send(NEXT, message)`."),
    })
}

/// A time-out may be drawn as a fraction. One below 1 is more likely in seconds, and stays an error.
fn rounded(ticks: Value) -> Value {
    match ticks {
        Value::Float(ticks) if ticks.get() >= 1.0 => Value::Int(ticks.get().round() as i64),
        _ => ticks,
    }
}

fn whole(vm: &mut Vm, value: Value, least: u64, what: &str) -> Outcome<u64> {
    match vm.heap.plain(value).as_int().and_then(|int| u64::try_from(int).ok()) {
        Some(int) if int >= least => Ok(int),
        _ => Err(fatal(format!(
            "Expected a whole number from {least} for {what}, not {}",
            vm.repr(value)?
        ))),
    }
}

fn link_mark(vm: &mut Vm, value: Value) -> Outcome<LinkMark> {
    Ok(match vm.heap.as_str(value) {
        None if value == Value::None => LinkMark::Plain,
        Some("arrow") => LinkMark::Arrow,
        Some("dropped") => LinkMark::Dropped,
        Some("tree") => LinkMark::Tree,
        Some("parent") => LinkMark::Parent,
        _ => {
            return Err(fatal(format!("There is no mark {}", vm.repr(value)?))
                .cure("Use \"parent\", \"tree\", \"arrow\", \"dropped\" or None."));
        }
    })
}

fn label(vm: &mut Vm, value: Value) -> Outcome<i64> {
    match value {
        Value::Int(label) => Ok(label),
        _ => Err(fatal(format!("`lose` takes the leader's label, not {}", vm.repr(value)?))),
    }
}

/// The names of the running timers, by slot. A free slot has `Unset`.
fn timer_names(vm: &Vm) -> Vec<Value> {
    (0..).map_while(|slot| vm.heap.nth(vm.heap.root_slot(TIMERS), slot)).collect()
}

fn store_timer_names(vm: &mut Vm, mut names: Vec<Value>) -> Outcome<()> {
    while names.pop_if(|name| !name.is_set()).is_some() {}
    let names = if names.is_empty() { Value::Unset } else { vm.tuple(&names)? };
    vm.set_root_slot(TIMERS, names);
    Ok(())
}

fn find_timer(vm: &mut Vm, name: Value) -> Outcome<Option<u16>> {
    vm.hash(name)?;
    for (slot, other) in (0..).zip(timer_names(vm)) {
        vm.spend(1)?;
        if other.is_set() && vm.equal(other, name)? {
            return Ok(Some(slot));
        }
    }
    Ok(None)
}

/// The slot of the timer of this name, or else the first free one.
fn add_timer(vm: &mut Vm, name: Value) -> Outcome<u16> {
    if let Some(slot) = find_timer(vm, name)? {
        return Ok(slot);
    }
    let mut names = timer_names(vm);
    let slot = names.iter().position(|other| !other.is_set()).unwrap_or(names.len());
    if slot == MOST_TIMERS {
        return Err(fatal(format!("A node can have at most {MOST_TIMERS} timers running")));
    }
    names.push(Value::Unset);
    names[slot] = name;
    store_timer_names(vm, names).map(|()| slot as u16)
}

/// Frees a slot, and gives the name that it had.
pub fn take_timer(vm: &mut Vm, slot: u16) -> Outcome {
    let mut names = timer_names(vm);
    let name = names
        .get_mut(usize::from(slot))
        .map_or(Value::None, |name| std::mem::replace(name, Value::Unset));
    store_timer_names(vm, names).map(|()| name.or(Value::None))
}
