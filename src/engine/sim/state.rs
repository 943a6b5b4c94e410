//! The part of a run that is the same for every protocol, and so is compiled once.

use super::contenders::Contenders;
use super::counts::Counts;
use super::event::{Cause, Event};
use super::links::Links;
use super::planned_events::PlannedEvents;
use super::timers::Timers;
use crate::engine::check::leaders::Leadership;
use crate::engine::check::verdict::{Mistake, RunError, Stop};
use crate::engine::config::instance::Instance;
use crate::engine::ids::{NEVER, NodeId, Tick};
use crate::engine::node::protocol::Note;
use crate::engine::node::status::{Role, Status};
use crate::engine::rng::{Random, Stream};
use crate::engine::spec::phases::LAST_PHASE;
use crate::engine::spec::setup::Setup;
use std::sync::Arc;

/// The most memory that a run's nodes and messages may report.
pub const MAX_HELD_BYTES: u64 = 256 << 20;
/// The most printed lines that a run keeps for its report.
pub const MAX_OUTPUT_LINES: usize = 1000;
/// The most time-outs in a row that may send nothing, besides [`SILENT_TIMEOUTS_PER_NODE`].
const SILENT_TIMEOUTS: u64 = 1_000_000;
pub const SILENT_TIMEOUTS_PER_NODE: u64 = 100;

#[derive(Clone)]
pub struct RunState {
    pub setup: Arc<Setup>,
    pub instance: Arc<Instance>,
    pub now: Tick,
    /// Up to this tick, the event loop has only deliveries and timers to see to.
    pub horizon: Tick,
    /// Why the run ended before it fell silent, if it did.
    pub stop: Option<Stop>,
    /// What a node said when it failed.
    failure: Option<(Arc<str>, Option<u32>)>,
    pub counts: Counts,
    pub links: Links,
    pub timers: Timers,
    pub planned: PlannedEvents,
    pub leadership: Leadership,
    pub log: Vec<Event>,
    /// Shared, so that a checkpoint does not copy it.
    pub output: Arc<Vec<String>>,
    /// By phase, in a watched run. Shared likewise.
    pub contenders: Arc<Vec<Contenders>>,
    /// Bytes that nodes and messages have reported.
    pub held: u64,
    coins: Random,
    tossed: usize,
    /// The number of messages at the last time-out.
    sent_at_timeout: u64,
    /// The time-outs since that number last changed.
    silent_timeouts: u64,
}

impl RunState {
    pub fn new(setup: Arc<Setup>, instance: Instance, channels: usize, timers: Timers) -> Self {
        let mut state = Self {
            instance: Arc::new(instance),
            now: 0,
            horizon: 0,
            stop: None,
            failure: None,
            counts: Counts::default(),
            links: Links::new(&setup, channels),
            timers,
            planned: PlannedEvents::default(),
            leadership: Leadership::default(),
            log: Vec::new(),
            output: Arc::default(),
            contenders: Arc::default(),
            held: 0,
            coins: Random::new(0, Stream::Coins),
            tossed: 0,
            sent_at_timeout: 0,
            silent_timeouts: 0,
            setup,
        };
        state.reset();
        state
    }

    /// Goes back to before tick 0, in the same memory.
    pub fn reset(&mut self) {
        let setup = &self.setup;
        let instance = &self.instance;
        self.counts.reset(setup);
        self.links.reset(setup, instance);
        self.timers.reset(instance.seed);
        self.planned.reset(setup, instance);
        self.leadership.reset(setup.guarantee());
        self.log.clear();
        if !self.output.is_empty() {
            self.output = Arc::default();
        }
        if !self.contenders.is_empty() {
            self.contenders = Arc::default();
        }
        self.coins = Random::new(instance.seed, Stream::Coins);
        self.now = 0;
        self.stop = None;
        self.failure = None;
        self.held = 0;
        self.tossed = 0;
        self.sent_at_timeout = 0;
        self.silent_timeouts = 0;
    }

    pub fn bytes(&self) -> usize {
        const TWO_WHEELS: usize = 20_000;
        TWO_WHEELS + self.timers.bytes() + self.links.bytes() + self.planned.bytes()
    }

    pub fn look_ahead(&mut self, until: Tick) {
        let before_plan = self.planned.next_tick.saturating_sub(1);
        self.horizon = if self.stop.is_some() { 0 } else { until.min(before_plan) };
    }

    /// Ends the run with the input that is being handled. The first mistake outranks a limit.
    #[inline]
    pub fn end(&mut self, stop: Stop) {
        if !matches!(self.stop, Some(Stop::Mistake(..))) {
            self.stop = Some(stop);
        }
        self.horizon = 0;
    }

    /// The scenario's `until` has come. Cancelled timers alone are not unfinished work.
    pub fn reach_until(&mut self, messages_left: bool) {
        let until = self.setup.until;
        let is_live = |node, expiry| !self.instance.faults.down(node, expiry);
        let timers_left = || self.timers.any_running(self.now, is_live);
        let unfinished = messages_left || self.planned.next_tick != NEVER || timers_left();
        self.end(Stop::Until { tick: until, unfinished });
    }

    pub fn error(&self) -> Option<RunError> {
        let Some(Stop::Mistake(node, mistake)) = self.stop else { return None };
        let (text, line) = match &self.failure {
            Some((text, line)) if mistake == Mistake::Reported => (text.to_string(), *line),
            _ => (mistake.text(), None),
        };
        Some(RunError { node, tick: self.now, line, text })
    }

    /// Counts memory that `node` has taken or given back. Says whether the run may go on.
    pub fn hold(&mut self, node: NodeId, bytes: i64) -> bool {
        self.held = self.held.saturating_add_signed(bytes);
        if self.held > MAX_HELD_BYTES {
            self.end(Stop::Mistake(node, Mistake::Memory(MAX_HELD_BYTES)));
        }
        self.held <= MAX_HELD_BYTES
    }

    /// Whether no wake-up needs [`Self::admit`].
    pub fn everyone_wakes(&self) -> bool {
        let instance = &self.instance;
        self.setup.everyone_starts()
            && instance.deposed.is_none()
            && instance.faults.all().is_empty()
    }

    /// Whether a node that is due to wake does.
    pub fn admit(&mut self, node: NodeId) -> bool {
        let instance = &self.instance;
        let wakes = instance.deposed != Some(node) && !instance.faults.down(node, self.now);
        if wakes && !self.setup.everyone_starts() {
            self.leadership.started.push(node);
        }
        wakes
    }

    /// Whether a node whose timer has expired gets to hear of it.
    pub fn admit_timeout(&mut self, node: NodeId) -> bool {
        let sent = self.links.sent();
        if sent != self.sent_at_timeout {
            self.sent_at_timeout = sent;
            self.silent_timeouts = 0;
        }
        self.silent_timeouts += 1;
        let for_nodes = SILENT_TIMEOUTS_PER_NODE * u64::from(self.setup.nodes());
        if self.silent_timeouts > self.setup.limit.min(SILENT_TIMEOUTS) + for_nodes {
            self.end(Stop::SilentTimers(self.silent_timeouts - 1));
        }
        self.stop.is_none() && !self.instance.faults.down(node, self.now)
    }

    /// A leader does not count as one while it is down.
    pub fn apply_fault(&mut self, node: NodeId, cause: Cause, status: Status) {
        if status.role == Role::Leader && matches!(cause, Cause::Crash | Cause::Recovery) {
            self.leadership.set(node, cause == Cause::Recovery, status.term, self.now);
        }
    }

    #[cold]
    pub fn change_leadership(&mut self, node: NodeId, status: Status) {
        self.leadership.set(node, status.role == Role::Leader, status.term, self.now);
        self.leadership.check(self.now);
        if self.setup.until_elected && status.role == Role::Leader && self.stop.is_none() {
            self.end(Stop::Elected(self.now));
        }
    }

    #[inline(never)]
    pub fn toss(&mut self, node: NodeId, options: u32) -> u32 {
        // Drawn even when fixed, so that fixing one toss leaves the later ones as they were.
        let options = options.max(1);
        let drawn = self.coins.below(options);
        self.tossed += 1;
        self.instance.coins.fixed(self.tossed - 1, node).map_or(drawn, |fixed| fixed % options)
    }

    /// Takes down what a node says. Only a watched run has an event to add it to.
    #[inline(never)]
    pub fn note(&mut self, node: NodeId, note: Note) {
        match (note, self.log.last_mut()) {
            (Note::Rule(rule), Some(event)) if event.rules.last() != Some(&rule) => {
                event.rules.push(rule);
            }
            (Note::Compete(phase, stands_for), _) if phase <= LAST_PHASE => {
                let all = Arc::make_mut(&mut self.contenders);
                all.resize(all.len().max(phase + 1), Contenders::default());
                all[phase].add(node, stands_for);
            }
            (Note::Lines(lines), Some(event)) => {
                event.program.get_or_insert_default().lines.extend_from_slice(lines);
            }
            (Note::Work(work), Some(event)) => event.program.get_or_insert_default().work += work,
            (Note::Print(line), event) => {
                if self.output.len() < MAX_OUTPUT_LINES {
                    Arc::make_mut(&mut self.output).push(line.into());
                }
                let printed = event.map(|event| &mut event.program.get_or_insert_default().printed);
                if let Some(printed) = printed.filter(|lines| lines.len() < MAX_OUTPUT_LINES) {
                    printed.push(line.into());
                }
            }
            (Note::Preamble(text), _) if self.output.is_empty() => {
                for line in text.lines() {
                    self.note(node, Note::Print(line));
                }
            }
            (Note::Fail(text, line), _) => {
                self.failure.get_or_insert_with(|| (text.into(), line));
                self.end(Stop::Mistake(node, Mistake::Reported));
            }
            _ => {}
        }
    }

    pub fn open_event(&mut self, node: NodeId, cause: Cause) {
        let tick = self.now;
        let next = self.links.sent() + 1;
        let rules = Default::default();
        self.log.push(Event {
            tick,
            node,
            cause,
            rules,
            sent: next..next,
            role_before: Role::Asleep,
            role_after: Role::Asleep,
            program: None,
        });
    }

    pub fn close_event(&mut self, before: Role, after: Role) {
        if let Some(event) = self.log.last_mut() {
            event.sent.end = self.links.sent() + 1;
            event.role_before = before;
            event.role_after = after;
        }
    }
}
