//! Makes the scenario of a trial. A run counts against a program only if the question allows it,
//! so a case that would be unfair is left out.

use super::demands::Demands;
use super::labels::{Style, breaks_symmetry, shuffled};
use crate::Scenario;
use crate::engine::rng::{Random, Stream};
use crate::engine::{
    Coins, Deposed, LAST_TICK, Labels, NEVER, NodeId, NodeName, Reach, Starters, Target, Tick,
    Timing,
};
use crate::scenario::choices::{Feature, Varied};
use crate::scenario::{GivenDelay, Keys, Network, RunKeys, lists};

/// The label of every node, where labels are hidden.
const SAME_LABEL: i64 = 1;

#[derive(Clone)]
pub struct Case {
    pub network: Network,
    pub labels: Style,
    pub faults: Faults,
    /// Messages take from 1 to so many ticks, in place of the question's delay.
    pub longest_delay: Option<u32>,
    pub seed: u32,
}

/// Which of the question's faults a case has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Faults {
    All,
    /// Only those in `faults`, and copies.
    WithoutLoss,
    /// Only loss and copies.
    Unlisted,
    None,
}

pub struct Cases<'a> {
    pub entry: &'a Scenario,
    hides_labels: bool,
    /// The election has terms, so a leader that fails must get a successor.
    pub must_replace_leaders: bool,
    /// The program waits as long as its label says.
    pub keeps_labels_small: bool,
    /// If the question's own faults leave no election possible, that is what the user wants to see.
    needs_an_election: bool,
    /// Which of a built-in algorithm's assumptions the question itself breaks.
    breaches: Vec<bool>,
}

impl<'a> Cases<'a> {
    pub fn new(entry: &'a Scenario, demands: &Demands) -> Self {
        let setup = entry.setup();
        let asks_for_terms =
            demands.has_terms == Some(true) && !demands.banned.contains(&Feature::Timers);
        Self {
            entry,
            hides_labels: demands.hides_labels(),
            must_replace_leaders: setup.spec().has_terms && (setup.goes_on() || asks_for_terms),
            keeps_labels_small: false,
            needs_an_election: can_elect(entry) || !keeps_roles_apart(entry),
            breaches: setup.breaches(&entry.instance()),
        }
    }

    /// Repeated labels are the point of a question, so they are only rearranged.
    pub fn has_repeats(&self) -> bool {
        !self.hides_labels && self.entry.setup().labels.repeated().is_some()
    }

    pub fn varies_labels(&self) -> bool {
        !self.hides_labels && !self.entry.setup().spec().anonymous
    }

    /// Whether the timing lets messages take any time.
    pub fn allows_any_delay(&self) -> bool {
        matches!(self.entry.setup().spec().timing, Timing::NoTimers | Timing::Asynchronous)
    }

    /// Whether runs have heartbeats, and so must be stopped.
    pub fn go_on(&self) -> bool {
        let setup = self.entry.setup();
        setup.goes_on() || setup.spec().has_timers() && setup.until != NEVER
    }

    /// The question's own run, as the user sees it.
    pub fn own(&self) -> Option<Scenario> {
        let own = self.entry.changed(|keys| {
            keys.run.limit = None;
            keys.run.until.take_if(|_| !self.go_on());
            if self.hides_labels {
                self.hide_labels(&mut keys.run, self.entry.own_network());
            }
        });
        own.ok().filter(|own| self.allows(own))
    }

    pub fn scenario(&self, case: &Case) -> Option<Scenario> {
        let mut random = Random::new(case.seed, Stream::Trials);
        let mut run = self.entry.given().run.clone();
        run.schedule = None;
        run.limit = None;
        run.until.take_if(|_| !self.go_on());
        run.set_coins(&Coins::InOrder(Vec::new()));
        run.seed = Some(case.seed);
        if let Some(longest) = case.longest_delay {
            run.delay = Some(GivenDelay::between(1, longest));
        }
        keep_faults(&mut run, case.faults);
        let nodes = case.network.topology.nodes();
        if let Some(Starters::Random(count)) = &mut run.starters {
            *count = nodes.min(*count);
        }
        if self.hides_labels {
            self.hide_labels(&mut run, &case.network);
        } else {
            self.relabel(&mut run, case, &mut random)?;
        }
        // A link at the end of a ring must stay at the end, and one in the middle must stay a link.
        let scenario = [false, true].into_iter().find_map(|from_nearer_end| {
            let mut run = run.clone();
            self.move_places(&mut run, nodes, from_nearer_end)?;
            if lists(&self.entry.given().search.vary, Varied::Starters) {
                run.set_starters(&random_starters(nodes, &mut random));
            }
            Scenario::from_keys(Keys::of(run)).ok()
        })?;
        let is_fair = self.allows(&scenario) && keeps_roles_apart(&scenario);
        (is_fair && !self.breaks_more_assumptions(&scenario)).then_some(scenario)
    }

    /// Whether the question allows a run that the judge has made or found.
    pub fn allows(&self, run: &Scenario) -> bool {
        !self.needs_an_election || can_elect(run)
    }

    /// A built-in algorithm says what it needs. A run that denies it more than the question does is unfair.
    fn breaks_more_assumptions(&self, scenario: &Scenario) -> bool {
        let setup = scenario.setup();
        let breaches = setup.breaches(&scenario.instance());
        let is_new = breaches.iter().zip(&self.breaches).any(|(&now, &given)| now && !given);
        // Long delays break what an algorithm needs for liveness, but such runs test only safety.
        is_new && !setup.spec().is_program() && !self.go_on()
    }

    fn hide_labels(&self, run: &mut RunKeys, network: &Network) {
        let labels = self.entry.values();
        for name in run.names_mut() {
            if let NodeName::Label(value) = *name {
                let place = labels.iter().position(|&label| label == value).unwrap_or(0);
                *name = NodeName::Place(place as NodeId);
            }
        }
        // A program that cannot read its label can keep distinct labels, as names for its nodes.
        run.labels = match self.entry.setup().without.label {
            true => None,
            false => Some(Labels::listed(vec![SAME_LABEL; network.topology.nodes() as usize])),
        };
        run.topology = Some(network.clone());
    }

    /// A node that is named by its label keeps its rank, as nearly as it can.
    fn relabel(&self, run: &mut RunKeys, case: &Case, random: &mut Random) -> Option<()> {
        let topology = &case.network.topology;
        run.topology = Some(case.network.clone());
        if self.has_repeats() {
            let labels = shuffled(self.entry.values(), random);
            let is_fair = breaks_symmetry(&labels, topology);
            run.labels = Some(Labels::listed(labels));
            return is_fair.then_some(());
        }
        let labels = match self.keeps_labels_small {
            true => case.labels.small_labels(topology.nodes(), random),
            false => case.labels.labels(topology.nodes(), random),
        };
        let mut sorted = labels.clone();
        sorted.sort_unstable();
        let mut values: Vec<&mut i64> = (run.names_mut().into_iter())
            .filter_map(|name| if let NodeName::Label(value) = name { Some(value) } else { None })
            .collect();
        let ranks =
            Vec::from_iter(values.iter().map(|value| self.entry.rank_of_value(**value) as u32));
        let moved = moved(&ranks, self.entry.setup().nodes(), topology.nodes(), true)?;
        for (value, rank) in values.iter_mut().zip(moved) {
            **value = sorted[rank as usize];
        }
        run.labels = Some(Labels::listed(labels));
        Some(())
    }

    fn move_places(&self, run: &mut RunKeys, nodes: u32, from_nearer_end: bool) -> Option<()> {
        let mut places: Vec<&mut NodeId> = (run.names_mut().into_iter())
            .filter_map(|name| if let NodeName::Place(place) = name { Some(place) } else { None })
            .collect();
        let given = Vec::from_iter(places.iter().map(|place| **place));
        let moved = moved(&given, self.entry.setup().nodes(), nodes, from_nearer_end)?;
        places.iter_mut().zip(moved).for_each(|(place, new)| **place = new);
        Some(())
    }
}

fn keep_faults(run: &mut RunKeys, kept: Faults) {
    if matches!(kept, Faults::Unlisted | Faults::None) {
        run.faults = None;
    }
    if matches!(kept, Faults::WithoutLoss | Faults::None) {
        run.loss = None;
    }
    if kept == Faults::None {
        run.duplication = None;
    }
}

/// Takes positions in `0..old` to positions in `0..new`. Those that differ stay apart and in order.
/// `None` if there is no room for them all.
fn moved(positions: &[u32], old: u32, new: u32, from_nearer_end: bool) -> Option<Vec<u32>> {
    let mut distinct = positions.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    // The highest that the first can be, if all the others are to fit above it.
    let spare = new.checked_sub(distinct.len() as u32)?;
    let mut targets: Vec<u32> = Vec::new();
    for (index, &position) in (0..).zip(&distinct) {
        let is_from_top = from_nearer_end && 2 * position >= old;
        let wanted = if is_from_top { new.saturating_sub(old - position) } else { position };
        let least = targets.last().map_or(0, |last| last + 1);
        targets.push(wanted.clamp(least, spare + index));
    }
    let target = |position: &u32| targets[distinct.partition_point(|other| other < position)];
    Some(positions.iter().map(target).collect())
}

/// Some of the nodes, which wake within the first n ticks.
fn random_starters(nodes: u32, random: &mut Random) -> Vec<(NodeId, Tick)> {
    let count = 1 + random.below(nodes);
    let starters = random.sample(count, nodes);
    starters.into_iter().map(|node| (node, random.below(nodes).into())).collect()
}

/// Whether some node starts, and the faults that never end leave the others connected or, with
/// terms, a majority.
pub fn can_elect(scenario: &Scenario) -> bool {
    let setup = scenario.setup();
    let instance = scenario.instance();
    let starts = |(node, tick): (NodeId, Tick)| {
        instance.deposed != Some(node) && !instance.faults.down(node, tick)
    };
    let reach = Reach { config: setup, instance: &instance, tick: LAST_TICK };
    let can_talk = if setup.spec().has_terms { reach.has_majority() } else { reach.is_connected() };
    can_talk && instance.wakes(setup).any(starts)
}

/// A starter that is named by its place may get the label of the node that crashes.
pub fn keeps_roles_apart(scenario: &Scenario) -> bool {
    let setup = scenario.setup();
    let Starters::Listed(starters) = &setup.starters else { return true };
    let labels = scenario.values();
    let is_same_node = |a: NodeName, b: NodeName| match (a, b) {
        (NodeName::Place(place), NodeName::Label(value))
        | (NodeName::Label(value), NodeName::Place(place)) => labels[place as usize] == value,
        _ => false,
    };
    let mut failing = Vec::new();
    for fault in &setup.faults {
        if let Target::Node(name) = fault.target {
            failing.push(name);
        }
    }
    if let Deposed::Node(name) = setup.deposed {
        failing.push(name);
    }
    let mut wakes = starters.iter().chain(&setup.elections);
    !wakes.any(|&(starter, _)| failing.iter().any(|&name| is_same_node(starter, name)))
}
