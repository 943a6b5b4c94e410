//! What a loaded program says about itself: its class, its handlers and its assumptions.

use super::message::Kinds;
use super::{mistakes, slips};
use crate::algorithms::K;
use crate::engine::assumptions::{Assumption, CONNECTED, DISTINCT_LABELS};
use crate::engine::{
    Algorithm, Config, Fact, Guarantee, LinkMark, MAX_OUTPUT_LINES, Rounds, Tick, Timing, Tosses,
    Winner,
};
use hustings_python::{
    Callee, ClassId, Failure, Layout, MethodCall, Module, Spelling, Symbol, Value, Word, closest,
};

/// A printed line is cut off after this many bytes.
pub const LONGEST_LINE: usize = 1000;

const KNOWS_SIZE: Assumption = Assumption::new("that every node knows n", |_, _| None);
const KNOWS_NEIGHBOURS: Assumption =
    Assumption::new("that every node knows its neighbours' labels", |_, _| None);

#[derive(Clone, Copy)]
pub struct Handler {
    pub function: Callee,
    /// Of its `def`, or else of the class.
    pub line: u32,
}

pub struct Declaration {
    pub module: Module,
    pub class: ClassId,
    /// `self`, in any node's heap.
    pub root: Word,
    pub init: Option<Handler>,
    pub on_start: Handler,
    pub on_message: Handler,
    pub on_timer: Handler,
    pub on_recover: Handler,
    pub on_election: Option<Handler>,
    /// The name `k`, if the program reads `self.k` and gives it no value of its own.
    pub k_field: Option<Symbol>,
    /// The fields that survive a crash.
    pub stable: Vec<Symbol>,
    /// Whether leaders have terms. If not, the term that `win` is given means nothing.
    pub has_terms: bool,
    /// Where the field with the node's term is, if the program has one.
    pub term_slot: Option<u16>,
    pub kinds: Kinds,
    pub knows_size: bool,
    pub knows_neighbours: bool,
    pub timing: Timing,
    /// `None` if any node may win.
    elects_min: Option<bool>,
}

impl Declaration {
    pub fn of(mut module: Module) -> Result<Self, Failure> {
        let lines = module.printed.lines().take(MAX_OUTPUT_LINES);
        module.printed = lines
            .flat_map(|line| [&line[..line.floor_char_boundary(LONGEST_LINE)], "\n"])
            .collect();
        let heap = module.heap();
        let Some(root) = module.root() else {
            let line = module.classes().next_back().map_or(1, |class| heap.class(class).line);
            let failure = Failure::new(line, "The program has no class that derives from `Node`");
            return Err(
                failure.cure("Start the algorithm with a line like `class Election(Node):`.")
            );
        };
        let class = root.class();
        mistakes::check(&module, class)?;
        let reader = Reader { module: &module, class };
        let timings = [
            ("asynchronous", Timing::Asynchronous),
            ("timely", Timing::Timely),
            ("rounds", Timing::Rounds),
        ];
        let timing = reader.choice("timing", &timings)?;
        let has_timers = module.outline.mentioned.contains("set_timer") || timing == Timing::Rounds;
        let declares_terms = reader.flag("has_terms")?;
        let term_slot = reader.term_slot(declares_terms);
        Ok(Self {
            class,
            root: root.reference(),
            init: (reader.attribute("__init__") != reader.inherited("__init__"))
                .then(|| reader.handler("__init__")),
            on_start: reader.handler("on_start"),
            on_message: reader.handler("on_message"),
            on_timer: reader.handler("on_timer"),
            on_recover: reader.handler("on_recover"),
            on_election: mistakes::is_on_election(&module, reader.attribute("on_election"))
                .then(|| reader.handler("on_election")),
            k_field: heap.symbol("k").filter(|_| reader.is_told("k")),
            stable: reader.stable()?,
            has_terms: declares_terms
                .unwrap_or(term_slot.is_some() || reader.terms_won().next().is_some()),
            term_slot,
            kinds: Kinds::of(&module),
            knows_size: reader.reads("n"),
            knows_neighbours: reader.reads("neighbours"),
            timing: if has_timers { timing } else { Timing::NoTimers },
            elects_min: reader
                .choice("elects", &[("max", Some(false)), ("min", Some(true)), ("any", None)])?,
            module,
        })
    }

    /// The value of a declaration such as `elects`.
    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.module
            .heap()
            .as_str(Reader { module: &self.module, class: self.class }.attribute(name))
    }

    /// What to say of a handler's failure. An anonymous node simply has no field `label`.
    pub fn explain(&self, failure: &Failure, is_anonymous: bool) -> String {
        let class = &self.module.heap().class(self.class).name;
        let lacks_label = format!("AttributeError: '{class}' object has no attribute 'label'");
        if is_anonymous && failure.message == lacks_label {
            return "The nodes are anonymous, so the program may not use `self.label`.".into();
        }
        failure.to_string()
    }

    /// Makes the declaration of programs in general into that of this one.
    pub fn narrow(&self, algorithm: &mut Algorithm) {
        let spec = &mut algorithm.spec;
        let outline = &self.module.outline;
        (spec.knows, spec.assumptions) = match (self.knows_size, self.knows_neighbours) {
            (false, false) => (&[Fact::LabelValues][..], &[CONNECTED, DISTINCT_LABELS][..]),
            (true, false) => (
                &[Fact::LabelValues, Fact::Size][..],
                &[CONNECTED, DISTINCT_LABELS, KNOWS_SIZE][..],
            ),
            (false, true) => (
                &[Fact::LabelValues, Fact::Neighbours][..],
                &[CONNECTED, DISTINCT_LABELS, KNOWS_NEIGHBOURS][..],
            ),
            (true, true) => {
                (spec.knows, &[CONNECTED, DISTINCT_LABELS, KNOWS_SIZE, KNOWS_NEIGHBOURS][..])
            }
        };
        spec.timing = self.timing;
        spec.can_elect_again = self.on_election.is_some();
        let reader = Reader { module: &self.module, class: self.class };
        let has_own_method = reader.attribute("enter_phase") != reader.inherited("enter_phase");
        if outline.calls.iter().any(|call| call.name == "enter_phase") && !has_own_method {
            spec.rounds = Rounds::called("phase", 1);
        }
        if outline.mentioned.contains("mark_link") {
            spec.marks = &[
                (LinkMark::Parent, "parent"),
                (LinkMark::Tree, "tree"),
                (LinkMark::Arrow, "arrow"),
                (LinkMark::Dropped, "dropped"),
            ];
        }
        if !outline.uses_module("random") {
            spec.tosses = Tosses::None;
        }
        if self.elects_min.is_none() {
            spec.guarantee = |config| Guarantee { winner: Winner::Anyone, ..guarantee(config) };
        }
        spec.has_terms = self.has_terms;
        // A link must stop where it always has, so only a field of this name brings a default.
        if spec.has_terms && spec.has_timers() && reader.slot("term").is_some() {
            spec.until = Some(until);
        }
        if spec.has_terms {
            spec.refuses = |config| {
                let cure = "a term has one leader; remove this key".into();
                (K.get(&config.parameters) > 1).then_some(("k", cure))
            };
            spec.guarantee = match self.elects_min {
                Some(_) => guarantee_with_terms,
                None => {
                    |config| Guarantee { winner: Winner::Anyone, ..guarantee_with_terms(config) }
                }
            };
        }
        let mut sends = outline.calls.iter().filter(|call| call.name == "send").peekable();
        let goes_to_next = |call: &MethodCall| first_path(call) == Some("NEXT");
        if sends.peek().is_some() && sends.all(goes_to_next) {
            spec.direction = "clockwise";
        }
        algorithm.kinds = self.kinds.declared();
        algorithm.elects_min = self.elects_min;
        algorithm.slips = slips::find(&self.module, self.class);
    }
}

/// The call's first argument, if that is a plain name such as `NEXT` or `self.epoch`.
fn first_path(call: &MethodCall) -> Option<&str> {
    match call.arguments.first() {
        Some(Some(Spelling::Path(path))) => Some(path),
        _ => None,
    }
}

/// With terms and timers there are likely to be heartbeats, which never stop.
fn until(config: &Config) -> Tick {
    config.last_planned_tick() + (200 * Tick::from(config.delay.max)).max(3000)
}

pub fn refusal(config: &Config) -> Option<(&'static str, String)> {
    let has_several = K.get(&config.parameters) > 1;
    (has_several && config.announce)
        .then(|| ("announce", "a program can name only one leader; remove this key, or k".into()))
}

pub fn guarantee(config: &Config) -> Guarantee {
    let leaders = K.get(&config.parameters);
    let winner = if config.without.label { Winner::Anyone } else { Winner::Best };
    // `lose` names one leader, and an anonymous node has no name.
    let agreed = leaders == 1 && !config.without.label;
    Guarantee { leaders, winner, agreed, survives_crashes: true, ..Guarantee::BEST }
}

/// A node that is cut off may go on naming the leader of an older term.
fn guarantee_with_terms(config: &Config) -> Guarantee {
    Guarantee { agreed: false, majority: true, ..guarantee(config) }
}

struct Reader<'a> {
    module: &'a Module,
    class: ClassId,
}

impl Reader<'_> {
    fn attribute(&self, name: &str) -> Value {
        self.module.attribute(self.class, name)
    }

    /// What `Node` itself has under the name.
    fn inherited(&self, name: &str) -> Value {
        self.module.attribute(ClassId::HOST, name)
    }

    fn line(&self, name: &str) -> u32 {
        self.module.line_of(self.class, name)
    }

    fn handler(&self, name: &str) -> Handler {
        Handler { function: self.module.callee(self.attribute(name)), line: self.line(name) }
    }

    fn choice<T: Copy>(&self, name: &str, options: &[(&str, T)]) -> Result<T, Failure> {
        let given = self.module.heap().as_str(self.attribute(name));
        if let Some(&(_, value)) = options.iter().find(|(word, _)| Some(*word) == given) {
            return Ok(value);
        }
        let listed: Vec<String> = options.iter().map(|(word, _)| format!("\"{word}\"")).collect();
        Err(Failure::new(self.line(name), format!("`{name}` must be one of {}", listed.join(", "))))
    }

    fn flag(&self, name: &str) -> Result<Option<bool>, Failure> {
        match self.attribute(name) {
            Value::Unset => Ok(None),
            value if value == Value::from(true) => Ok(Some(true)),
            value if value == Value::from(false) => Ok(Some(false)),
            _ => Err(Failure::new(self.line(name), format!("`{name}` must be True or False"))),
        }
    }

    /// The names of the node's fields, by slot.
    fn fields(&self) -> impl Iterator<Item = (u16, &str)> {
        let heap = self.module.heap();
        (0..).zip(heap.class(self.class).slots.iter().map(|name| &**heap.text(*name)))
    }

    fn slot(&self, name: &str) -> Option<u16> {
        self.fields().find(|(_, field)| *field == name).map(|(slot, _)| slot)
    }

    /// The argument of each call of `win` that has one, if that is a plain name such as `self.epoch`.
    fn terms_won(&self) -> impl Iterator<Item = Option<&str>> {
        let wins = self.module.outline.calls.iter().filter(|call| call.name == "win");
        wins.filter(|call| !call.arguments.is_empty()).map(first_path)
    }

    /// The field with the node's term: `term`, or else the one that `win` is given.
    fn term_slot(&self, declares_terms: Option<bool>) -> Option<u16> {
        let given = || self.terms_won().find_map(|term| self.slot(term?.strip_prefix("self.")?));
        let alike = || {
            let found = self.fields().find(|(_, field)| field.to_lowercase().ends_with("term"));
            found.map(|(slot, _)| slot)
        };
        match declares_terms {
            Some(false) => None,
            Some(true) => self.slot("term").or_else(given).or_else(alike),
            None => self.slot("term").or_else(given),
        }
    }

    /// Whether the source reads this attribute of a node. Another class may have one of that name.
    fn reads(&self, name: &str) -> bool {
        let heap = self.module.heap();
        let outline = &self.module.outline;
        let has_field = |class| {
            !heap.class(class).hosted
                && heap.class(class).slots.iter().any(|it| &**heap.text(*it) == name)
        };
        let elsewhere = outline.read.iter().any(|path| path.rsplit('.').next() == Some(name));
        outline.read.contains(&format!("self.{name}"))
            || elsewhere && !self.module.classes().any(has_field)
            || outline.mentioned.contains("getattr") && outline.mentioned.contains(name)
    }

    /// Whether the source reads this field of `self`, but never sets or defines it.
    fn is_told(&self, name: &str) -> bool {
        let is_own = self.slot(name).is_some() || self.attribute(name).is_set();
        self.module.outline.read.contains(&format!("self.{name}")) && !is_own
    }

    fn stable(&self) -> Result<Vec<Symbol>, Failure> {
        let heap = self.module.heap();
        let declared = self.attribute("stable");
        let line = self.line("stable");
        let names = match heap.layout(declared) {
            _ if !declared.is_set() => Vec::new(),
            Layout::Tuple | Layout::List => {
                (0..).map_while(|index| heap.nth(declared, index)).collect()
            }
            Layout::Set => heap.entries(declared).into_iter().map(|(member, _)| member).collect(),
            _ => vec![declared],
        };
        let slots = heap
            .class(self.class)
            .slots
            .iter()
            .skip(heap.class(ClassId::HOST).slots.len())
            .map(|it| &**heap.text(*it));
        let fields: Vec<&str> =
            self.module.outline.assigned.iter().map(|it| &*it.name).chain(slots).collect();
        let field = |name: Value| match name {
            Value::Str(name) if fields.contains(&&**heap.text(name)) => Ok(name),
            Value::Str(name) => {
                let failure = Failure::new(
                    line,
                    format!("`stable` names `{}`, but nothing sets that field", heap.text(name)),
                );
                Err(failure.suggest(closest(heap.text(name), fields.iter().copied())))
            }
            _ => Err(Failure::new(line, "`stable` must list the names of fields")
                .cure("For example: `stable = [\"term\"]`.")),
        };
        names.into_iter().map(field).collect()
    }
}
