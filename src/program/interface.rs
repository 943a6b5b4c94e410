//! The class `Node`: all that a program can read and do.

use super::declaration::{Declaration, LONGEST_LINE};
use super::message::Packet;
use super::node::Claims;
use super::ports::PortTable;
use super::timers;
use crate::engine::{Context, Label, LinkMark, Note, Port, Protocol, Role, Tag, Timer, Timing};
use hustings_python::{
    ClassId, Extension, Host, HostMethod, Parcel, PyResult, Raised, Usage, Value, Vm, Word,
    exception, fatal,
};
use std::marker::PhantomData;

/// The steps that sending costs, besides copying the message.
const SEND_STEPS: usize = 8;

/// Declares the members of `Node` once, for the evaluator and for [`Interface::call`].
macro_rules! members {
    ($($member:ident => $declaration:expr,)*) => {
        #[derive(Clone, Copy)]
        enum Member { $($member),* }

        const MEMBERS: &[Member] = &[$(Member::$member),*];
        const DECLARATIONS: &[HostMethod] = &[$($declaration),*];
    };
}

members! {
    Send => HostMethod { usage: Usage::Send, ..method("send", &["port", "message"], 2) },
    Lose => method("lose", &["leader"], 0),
    Win => method("win", &["term"], 0),
    SetTimer => method("set_timer", &["ticks", "name"], 1),
    CancelTimer => method("cancel_timer", &["name"], 0),
    Weight => method("weight", &["port"], 1),
    MarkLink => method("mark_link", &["port", "mark"], 2),
    EnterPhase => method("enter_phase", &["label"], 0),
    Ports => HostMethod { usage: Usage::Range, ..attribute("ports") },
    Starter => attribute("starter"),
    Size => attribute("n"),
    Neighbours => attribute("neighbours"),
    OnStart => method("on_start", &[], 0),
    OnMessage => method("on_message", &["port", "message"], 2),
    OnTimer => method("on_timer", &["name"], 1),
    OnRecover => method("on_recover", &[], 0),
}

const fn method(
    name: &'static str,
    parameters: &'static [&'static str],
    required: usize,
) -> HostMethod {
    HostMethod { name, parameters, required, usage: Usage::Call }
}

const fn attribute(name: &'static str) -> HostMethod {
    HostMethod { usage: Usage::Attribute, ..method(name, &[], 0) }
}

pub const EXTENSION: Extension = Extension {
    module: "hustings",
    source: None,
    constants: &[("NEXT", 0), ("PREV", 1)],
    class: "Node",
    fields: &["label", ".timers"],
    defaults: &[("elects", "max"), ("timing", "asynchronous")],
    methods: DECLARATIONS,
};

/// One node's contact with the run, while one handler runs.
pub struct Interface<'a, P, C> {
    pub declaration: &'a Declaration,
    pub claims: &'a mut Claims,
    pub marks: &'a mut Vec<LinkMark>,
    pub ports: Option<&'a PortTable>,
    pub cx: &'a mut C,
    /// What has been printed since the last line end.
    pub line: Option<String>,
    pub protocol: PhantomData<P>,
}

impl<P: Protocol<Message = Packet>, C: Context<P>> Host for Interface<'_, P, C> {
    fn print(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            let line = self.line.get_or_insert_default();
            let words = piece.trim_end_matches('\n');
            let room = LONGEST_LINE.saturating_sub(line.len());
            line.push_str(&words[..words.floor_char_boundary(room)]);
            if let Some(line) = self.line.take_if(|_| piece.ends_with('\n')) {
                self.cx.note(Note::Print(&line));
            }
        }
    }

    fn choose(&mut self, options: u32) -> PyResult<u32> {
        if self.cx.knows().without().random {
            return Err(forbidden("`random`"));
        }
        Ok(self.cx.choose(options))
    }

    fn call(&mut self, vm: &mut Vm, method: usize, arguments: &[Value]) -> PyResult {
        if arguments[0].reference() != self.declaration.root {
            return Err(not_a_node(method));
        }
        let [first, second] =
            [1, 2].map(|index| vm.heap.store(arguments.get(index).copied().unwrap_or_default()));
        let result = self.call_on_root(vm, method, first, second)?;
        Ok(vm.heap.value(result))
    }

    #[inline(never)]
    fn call_on_root(
        &mut self,
        vm: &mut Vm,
        method: usize,
        first: Word,
        second: Word,
    ) -> PyResult<Word> {
        let or_none = |word: Word| if word.is_set() { word } else { Word::NONE };
        match method {
            _ if method == Member::Lose as usize => self.lose(vm, or_none(first))?,
            _ if method == Member::SetTimer as usize => {
                self.set_timer(vm, first, or_none(second))?
            }
            _ => {
                let result = self.call_other(vm, method, or_none(first), or_none(second))?;
                return Ok(vm.heap.store(result));
            }
        }
        Ok(Word::NONE)
    }

    #[inline(never)]
    fn send(&mut self, vm: &mut Vm, port: Word, parcel: &mut Parcel) -> PyResult<()> {
        let port = self.port(vm, port)?;
        if self.ports.is_some_and(|table| table.is_one_way && port != 0) {
            return Err(fatal("This ring is one-way, so a node may send only to `NEXT`"));
        }
        vm.spend(SEND_STEPS)?;
        let kind = self.declaration.kinds.number(parcel);
        let mut parcel = parcel.take();
        parcel.mark = kind;
        self.cx.send(port, Packet { parcel });
        Ok(())
    }

    fn attribute_len(&self, method: usize) -> Option<u32> {
        matches!(MEMBERS[method], Member::Ports).then(|| self.cx.knows().degree())
    }

    fn attribute_item(&self, method: usize, port: u32) -> Option<i64> {
        let may_read = self.declaration.knows_neighbours && !self.hides_neighbours();
        if may_read && matches!(MEMBERS[method], Member::Neighbours) {
            self.neighbour(port)
        } else {
            None
        }
    }
}

impl<P: Protocol<Message = Packet>, C: Context<P>> Interface<'_, P, C> {
    /// The members that most calls do not need.
    #[inline(never)]
    fn call_other(&mut self, vm: &mut Vm, method: usize, first: Word, second: Word) -> PyResult {
        let declaration = self.declaration;
        match MEMBERS[method] {
            Member::Send => {
                let mut parcel = vm.pack(second)?;
                self.send(vm, first, &mut parcel)?;
            }
            Member::Win => self.win(vm, vm.heap.value(first))?,
            Member::Size if self.cx.knows().without().size => return Err(forbidden("`self.n`")),
            Member::Neighbours if self.hides_neighbours() => {
                return Err(forbidden("`self.neighbours`"));
            }
            Member::CancelTimer => {
                if let Some(slot) = timers::find(vm, first)? {
                    timers::take(vm, slot)?;
                    self.cx.cancel_timer(slot);
                }
            }
            Member::Weight => {
                let port = self.port(vm, first)?;
                return Ok(Value::Int(self.cx.knows().weight(port)));
            }
            Member::MarkLink => self.mark_link(vm, first, vm.heap.value(second))?,
            Member::EnterPhase => self.enter_phase(vm, vm.heap.value(first))?,
            Member::Ports => return vm.range(0, self.cx.knows().degree().into(), 1),
            Member::Starter => return Ok(self.claims.starter.into()),
            Member::Size if declaration.knows_size => {
                return Ok(Value::Int(self.cx.knows().size().into()));
            }
            Member::Neighbours if declaration.knows_neighbours => return self.neighbours(vm),
            Member::Size | Member::Neighbours => return Err(not_written_in_full(method)),
            Member::OnStart | Member::OnMessage | Member::OnTimer | Member::OnRecover => {}
            Member::Lose | Member::SetTimer => unreachable!("the caller runs these"),
        }
        Ok(Value::None)
    }

    #[inline(never)]
    fn set_timer(&mut self, vm: &mut Vm, ticks: Word, name: Word) -> PyResult<()> {
        if self.cx.knows().without().timers {
            return Err(forbidden("timers"));
        } else if self.declaration.timing == Timing::NoTimers {
            return Err(not_written_in_full(Member::SetTimer as usize));
        }
        let ticks = match ticks.as_int() {
            Some(ticks @ 1..) => ticks as u64,
            _ => whole(vm, rounded(vm.heap.value(ticks)), 1, "a timer's ticks")?,
        };
        self.cx.set_timer(Timer::slot(timers::add(vm, name)?), ticks);
        Ok(())
    }

    /// The network's number for a port that the program names.
    #[inline(always)]
    fn port(&self, vm: &mut Vm, port: Word) -> PyResult<Port> {
        let degree = self.cx.knows().degree();
        let port = match port.as_int() {
            Some(port) if (0..degree.into()).contains(&port) => port as Port,
            _ => unusual_port(vm, vm.heap.value(port), degree)?,
        };
        Ok(self.in_network(port))
    }

    fn in_network(&self, port: Port) -> Port {
        self.ports.map_or(port, |table| table.in_network(port))
    }

    fn hides_neighbours(&self) -> bool {
        let without = self.cx.knows().without();
        without.neighbours || without.label
    }

    fn enter_phase(&mut self, vm: &mut Vm, carried: Value) -> PyResult<()> {
        let knows = self.cx.knows();
        let stands_for = match carried {
            Value::None => Tag::Label(knows.label()),
            Value::Int(value) if knows.label_of(value) != Label::NONE => {
                Tag::Label(knows.label_of(value))
            }
            Value::Int(value) => Tag::Number(value),
            _ => {
                return Err(fatal(format!(
                    "`enter_phase` takes a label, not {}",
                    vm.repr(carried)?
                )));
            }
        };
        self.cx.compete(self.claims.next_phase.index(), stands_for);
        self.claims.next_phase = self.claims.next_phase.next();
        Ok(())
    }

    fn win(&mut self, vm: &mut Vm, term: Value) -> PyResult<()> {
        let term = term.given().map(|term| whole(vm, term, 0, "the term")).transpose()?;
        self.claims.role = Role::Leader;
        self.claims.leader = Some(self.cx.knows().label());
        self.claims.term = term.filter(|_| self.declaration.has_terms);
        Ok(())
    }

    fn lose(&mut self, vm: &mut Vm, leader: Word) -> PyResult<()> {
        if leader != Word::NONE {
            self.claims.leader = Some(self.label(vm, vm.heap.value(leader))?);
        } else if self.claims.role == Role::Leader {
            self.claims.leader = None;
        }
        self.claims.role = Role::Defeated;
        self.claims.term = None;
        Ok(())
    }

    #[inline(never)]
    fn label(&self, vm: &mut Vm, value: Value) -> PyResult<Label> {
        match value {
            Value::Int(label) => Ok(self.cx.knows().label_of(label)),
            _ => Err(fatal(format!("`lose` takes the leader's label, not {}", vm.repr(value)?))),
        }
    }

    fn mark_link(&mut self, vm: &mut Vm, port: Word, mark: Value) -> PyResult<()> {
        let port = self.port(vm, port)? as usize;
        let mark = link_mark(vm, mark)?;
        if self.cx.is_watched() {
            self.marks.resize(self.marks.len().max(port + 1), LinkMark::Plain);
            self.marks[port] = mark;
        }
        Ok(())
    }

    /// The label at the far end of a port, if the node has that port.
    fn neighbour(&self, port: Port) -> Option<i64> {
        let knows = self.cx.knows();
        if port >= knows.degree() {
            return None;
        }
        knows.neighbour(self.in_network(port)).map(|label| knows.value(label))
    }

    fn neighbours(&self, vm: &mut Vm) -> PyResult {
        let mut labels = Vec::with_capacity(self.cx.knows().degree() as usize);
        labels.extend((0..).map_while(|port| self.neighbour(port)).map(Value::Int));
        vm.list(&labels)
    }
}

#[cold]
fn forbidden(what: &str) -> Box<Raised> {
    fatal(format!("The program may not use {what} here"))
}

/// Break and the list of assumptions go by what the source says.
#[cold]
fn not_written_in_full(method: usize) -> Box<Raised> {
    fatal(format!("Write `self.{}` in full to use it", DECLARATIONS[method].name))
}

#[cold]
fn not_a_node(method: usize) -> Box<Raised> {
    exception(
        ClassId::TYPE_ERROR,
        format_args!("`{}` works only on `self`", DECLARATIONS[method].name),
    )
}

/// A bool or an `IntEnum` member may be a port too.
#[cold]
fn unusual_port(vm: &mut Vm, port: Value, degree: u32) -> PyResult<Port> {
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

fn whole(vm: &mut Vm, value: Value, least: u64, what: &str) -> PyResult<u64> {
    match vm.heap.plain(value).as_int().and_then(|int| u64::try_from(int).ok()) {
        Some(int) if int >= least => Ok(int),
        _ => Err(fatal(format!(
            "Expected a whole number from {least} for {what}, not {}",
            vm.repr(value)?
        ))),
    }
}

fn link_mark(vm: &mut Vm, value: Value) -> PyResult<LinkMark> {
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
