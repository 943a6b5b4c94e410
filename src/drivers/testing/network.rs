//! One network of a test: a scenario, how far it has run, and what has been done to it.
//!
//! Each action becomes a key of the scenario. A fault changes nothing before its tick, so running
//! the new scenario up to now gives the same past.

use super::readings;
use super::request::{Action, Answer, Question, misuse};
use crate::Scenario;
use crate::drivers::estimate::check_run;
use crate::drivers::judge::WORK_PER_RUN;
use crate::drivers::run::{advance, play, start};
use crate::drivers::task::Fuel;
use crate::drivers::wording::Report;
use crate::engine::verdict::Property;
use crate::engine::{Fault, Halt, NEVER, NodeId, NodeName, Run, Target, Tick, node_name};
use crate::scenario::{GivenFault, Keys, Until};
use crate::text::grouped;

const MOST_NODES: u32 = 100_000;
/// A paused network can be run up to this tick.
const LAST_TICK: Tick = 1_000_000_000;
/// Each action runs the past again.
const MOST_ACTIONS: u32 = 1000;
/// A run's queues, however small it is.
const RUN_BYTES: usize = 20_000;

pub struct Network {
    scenario: Scenario,
    /// The first tick that has not been run. `None` if the network is run to its end.
    now: Option<Tick>,
    /// It may be behind `now`.
    run: Option<Box<dyn Run>>,
    is_current: bool,
    actions: u32,
    /// Roughly what `run` holds.
    pub bytes: usize,
    /// It runs the program under test.
    pub is_own: bool,
}

impl Network {
    pub fn new(scenario: &Scenario, is_paused: bool, is_own: bool) -> Result<Self, String> {
        if scenario.setup().nodes() > MOST_NODES {
            let most = grouped(MOST_NODES.into());
            return Err(format!("A test's network may have at most {most} nodes."));
        }
        check_run(scenario).map_err(|error| error.message)?;
        let mut scenario = scenario.bare();
        if is_paused {
            scenario = changed(&scenario, |keys| keys.run.until = Some(Until::Tick(LAST_TICK)))?;
        }
        let now = is_paused.then_some(0);
        Ok(Self { scenario, now, run: None, is_current: false, actions: 0, bytes: 0, is_own })
    }

    pub fn let_go(&mut self) {
        self.run = None;
        self.is_current = false;
        self.bytes = 0;
    }

    /// A scenario that stops where the network is now.
    pub fn so_far(&self) -> Result<Scenario, String> {
        let Some(now) = self.now else { return Ok(self.scenario.clone()) };
        changed(&self.scenario, |keys| keys.run.until = Some(Until::Tick(now.saturating_sub(1))))
    }

    /// The run, brought up to now. A run that meets an error or a limit ends the test.
    pub async fn current(&mut self, fuel: &Fuel) -> Result<&dyn Run, String> {
        let run = match self.run.take() {
            Some(run) => run,
            None => start(&self.scenario, fuel).await,
        };
        let run = self.run.insert(run);
        if !self.is_current {
            let last = self.now.map_or(Some(NEVER), |now| now.checked_sub(1));
            if let Some(last) = last
                && advance(&mut **run, last, WORK_PER_RUN, fuel).await == Halt::OutOfBudget
            {
                return Err(format!("The run did not end within {} steps.", grouped(WORK_PER_RUN)));
            }
            if run.error().is_some() || run.cut_short() && !run.verdict().ok() {
                return Err(Report::of(&**run).headline);
            }
            let footprint = run.footprint();
            let nodes = footprint.node * run.setup().nodes() as usize + footprint.lists;
            self.bytes = RUN_BYTES + nodes + footprint.message * run.backlog();
            self.is_current = true;
        }
        Ok(&**run)
    }

    pub async fn read(&mut self, question: Question, fuel: &Fuel) -> Answer {
        let now = self.now;
        let run = self.current(fuel).await?;
        let answer = readings::answer(run, now, question)?;
        fuel.spend(readings::work(run)).await;
        Ok(answer)
    }

    /// What is wrong with the run so far, if anything is.
    pub async fn failure(
        &mut self,
        only_safety: bool,
        fuel: &Fuel,
    ) -> Result<Option<String>, String> {
        let describe = |run: &dyn Run| {
            let verdict = run.verdict();
            let holds = if only_safety { verdict.safety == Property::Holds } else { verdict.ok() };
            (!holds).then(|| Report::of(run).headline)
        };
        if self.now.is_none() {
            return Ok(describe(self.current(fuel).await?));
        }
        // The verdict depends on where a run stops, so this takes a run that stops now.
        let played = play(&self.so_far()?, WORK_PER_RUN, fuel).await;
        Ok(describe(&*played.ok_or_else(misuse)?.run))
    }

    fn paused_at(&self) -> Result<Tick, String> {
        self.now
            .ok_or_else(|| "This run is over. To act on a network, make it with `start`.".into())
    }

    pub async fn wait(&mut self, ticks: i64, fuel: &Fuel) -> Result<(), String> {
        let now = self.paused_at()?;
        let later = Tick::try_from(ticks).ok().map(|ticks| now + ticks);
        let Some(later) = later.filter(|&later| later <= LAST_TICK) else {
            return Err(format!("`wait` takes from 0 ticks up to {} in all.", grouped(LAST_TICK)));
        };
        self.now = Some(later);
        self.is_current = false;
        self.current(fuel).await.map(drop)
    }

    pub async fn act(&mut self, action: Action, places: &[i64], fuel: &Fuel) -> Result<(), String> {
        let now = self.paused_at()?;
        self.actions += places.len() as u32;
        if self.actions > MOST_ACTIONS {
            return Err(format!(
                "A network can take at most {} actions.",
                grouped(MOST_ACTIONS.into())
            ));
        }
        let setup = self.scenario.setup();
        let in_range = |&place: &i64| NodeId::try_from(place).ok().filter(|&it| it < setup.nodes());
        let nodes: Vec<NodeId> =
            places.iter().map(in_range).collect::<Option<_>>().ok_or_else(misuse)?;
        let mut editor =
            Editor { keys: self.scenario.given().clone(), labels: self.scenario.values(), now };
        match (action, &nodes[..]) {
            (Action::Crash, &[node]) => editor.begin(Target::Node(node)),
            (Action::Recover, &[node]) => editor.end(Target::Node(node)),
            (Action::Cut | Action::Mend, &[a, b]) if !setup.topology.linked(a, b) => {
                let name = |node| node_name(node, setup, &self.scenario.instance());
                return Err(format!("There is no link between {} and {}.", name(a), name(b)));
            }
            (Action::Cut, &[a, b]) => editor.begin(Target::link(a, b)),
            (Action::Mend, &[a, b]) => editor.end(Target::link(a, b)),
            (Action::Disconnect, _) => nodes.iter().for_each(|&node| editor.disconnect(node)),
            (Action::Connect, _) => nodes.iter().for_each(|&node| editor.connect(node)),
            (Action::Elect, &[node]) => editor.elect(node),
            _ => return Err(misuse()),
        }
        self.scenario = changed(&self.scenario, |keys| *keys = editor.keys)?;
        self.let_go();
        fuel.spend(u64::from(self.actions) + u64::from(self.scenario.setup().nodes())).await;
        Ok(())
    }
}

fn changed(scenario: &Scenario, change: impl FnOnce(&mut Keys)) -> Result<Scenario, String> {
    scenario.changed(change).map_err(|error| error.message)
}

/// Writes actions into the keys.
struct Editor {
    keys: Keys,
    /// By place.
    labels: Vec<i64>,
    now: Tick,
}

impl Editor {
    fn faults(&mut self) -> &mut Vec<GivenFault> {
        self.keys.run.faults.get_or_insert_default()
    }

    fn begin(&mut self, target: Target) {
        let fault = Fault { target, from: self.now, until: NEVER };
        self.faults().push(fault.into());
    }

    fn disconnect(&mut self, node: NodeId) {
        let side = vec![NodeName::Place(node)];
        let from = self.now;
        self.faults().push(GivenFault::Partition { side, from, until: NEVER });
    }

    fn elect(&mut self, node: NodeId) {
        self.keys.run.elections.get_or_insert_default().push((NodeName::Place(node), self.now));
    }

    /// Ends every fault of the target, also one that the question has given.
    fn end(&mut self, target: Target) {
        self.end_all(
            |fault, place| matches!(fault, GivenFault::One(it) if it.target.map(place) == target),
        );
    }

    fn connect(&mut self, node: NodeId) {
        self.end_all(|fault, place| match fault {
            GivenFault::Partition { side, .. } => matches!(side[..], [only] if place(only) == node),
            _ => false,
        });
    }

    fn end_all(&mut self, is_meant: impl Fn(&GivenFault, &dyn Fn(NodeName) -> NodeId) -> bool) {
        let Self { keys, labels, now } = self;
        let place = |name| match name {
            NodeName::Place(place) => place,
            NodeName::Label(value) => {
                labels.iter().position(|&it| it == value).unwrap_or(0) as NodeId
            }
        };
        for fault in keys.run.faults.iter_mut().flatten().filter(|fault| is_meant(fault, &place)) {
            if let GivenFault::One(Fault { from, until, .. })
            | GivenFault::Partition { from, until, .. } = fault
                && (*from..*until).contains(now)
            {
                // A fault lasts at least one tick, so a crash and a recovery together are a restart.
                *until = (*now).max(*from + 1);
            }
        }
    }
}
