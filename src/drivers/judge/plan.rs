//! The trials of a program, as data. They go from the smallest network up, so the first failure
//! is also a small one.

use super::MAX_NODES;
use super::cases::{Case, Cases, Faults};
use super::labels::Style;
use super::nemesis::Aftermath;
use super::networks::Shape;
use crate::engine::Tick;
use crate::scenario::{MAX_DELAY, Network};

/// Every size up to this is needed for a verdict. If runs go on, they are long, and fewer are.
const NEEDED_NODES: u32 = 32;
const NEEDED_NODES_IF_ONGOING: u32 = 8;
/// Up to this size, every style of labels is tried.
const SMALL: u32 = 8;
/// With several shapes, those with n² links are tried on every size only up to this.
const DENSE_NODES: u32 = 12;
/// Every size up to this gets at least one run, as far as the work allows.
const MEDIUM: u32 = 64;
/// Sizes on both sides of the numbers that a program might take for a limit.
const LARGE: [u32; 8] = [65, 100, 101, 127, 128, 129, 255, 256];
/// On 32 nodes, n²/2 is less than many a bound in n lg n. So a bound needs these sizes too.
const SIZES_FOR_A_BOUND: [u32; 3] = [64, 128, 256];
/// The worst labels are searched for on every size from this one to the needed ones, and on those.
const LEAST_NODES_FOR_WORST: u32 = 4;
/// A larger network is left out if it has more links than this.
const MOST_LINKS: u64 = 1024;
const SEARCHED_NODES: u32 = 9;
/// A search tries every order of the labels on up to so many nodes.
const PERMUTED_NODES: u32 = 5;
const HUNTED_SIZES: [u32; 8] = [3, 4, 5, 6, 9, 16, 27, 32];
const SIZES_WITH_TERMS: [u32; 5] = [3, 4, 5, 6, 7];
const SEARCHED_NODES_WITH_TERMS: u32 = 3;
const HUNTED_NODES_WITH_TERMS: u32 = 5;
/// The longest delays that are tried, besides the question's own.
const DELAYS: [u32; 2] = [3, 20];

// The work of the stages that a verdict does not need, in deliveries. A class of 120 programs is to
// be marked within a minute on two cores, which leaves each about 100 million.
const MEDIUM_WORK: u64 = 8_000_000;
const LARGE_WORK: u64 = 16_000_000;
const WORST_LABELS_WORK: u64 = 30_000_000;
const SEARCH_WORK: u64 = 8_000_000;
const HUNT_WORK: u64 = 1_600_000;
const TROUBLE_WORK: u64 = 1_500_000;
const STORM_WORK: u64 = 3_000_000;
const HUNT_WORK_WITH_TERMS: u64 = 6_000_000;
/// More of these are listed than their work will ever cover.
const TROUBLES: usize = 40;
const STORMS: usize = 400;

pub struct Stage {
    pub trials: Vec<Trial>,
    /// `None` if the verdict needs all of it.
    pub budget: Option<u64>,
}

pub struct Trial {
    pub shape: Shape,
    /// `None` for the question's own run.
    pub case: Option<Case>,
    pub method: Method,
}

#[derive(Clone, Copy)]
pub enum Method {
    Run,
    /// Rounds of trouble, and then calm, in which one leader must settle.
    Trouble(Aftermath),
    /// Long delays and many faults at once. Only safety is judged.
    Storm,
    /// A restart just after the first election. Only safety is judged.
    Restart,
    Search {
        every_labelling: bool,
    },
    Hunt,
    /// A search for the order of the labels that takes the most messages, and a run of it.
    WorstLabels,
}

struct Planner<'a> {
    cases: &'a Cases<'a>,
    shapes: Vec<Shape>,
    longest_timeout: Tick,
    stages: Vec<Stage>,
    /// How many cases there are so far. Each takes the next number as its seed.
    count: u32,
}

pub fn stages(cases: &Cases, longest_timeout: Tick, has_bound: bool) -> Vec<Stage> {
    let own = cases.entry.own_network();
    let shapes =
        if cases.has_repeats() { vec![Shape::Own(own.kind())] } else { Shape::all_for(own) };
    let mut planner = Planner { cases, shapes, longest_timeout, stages: Vec::new(), count: 0 };
    if cases.must_replace_leaders {
        planner.with_terms();
    } else {
        planner.without_terms(has_bound);
    }
    planner.stages.retain(|stage| !stage.trials.is_empty());
    planner.stages
}

impl Planner<'_> {
    fn own_nodes(&self) -> u32 {
        self.cases.entry.setup().nodes()
    }

    fn add(&mut self, trials: Vec<Trial>, budget: Option<u64>) {
        self.stages.push(Stage { trials, budget });
    }

    /// These sizes and the question's own, in order.
    fn sizes(&self, usual: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut sizes = Vec::from_iter(usual.chain([self.own_nodes()]));
        sizes.retain(|&nodes| nodes <= MAX_NODES);
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }

    fn networks(&self, nodes: u32) -> Vec<(Shape, Network)> {
        let own = self.cases.entry.own_network();
        let is_own_size = nodes == self.own_nodes();
        if self.cases.has_repeats() && !is_own_size {
            return Vec::new();
        }
        let mut networks = Vec::new();
        for &shape in &self.shapes {
            let is_rare = self.shapes.len() > 1 && shape.is_dense() && nodes > DENSE_NODES;
            if is_rare && !(nodes.is_power_of_two() && nodes <= NEEDED_NODES) {
                continue;
            }
            let is_affordable =
                |network: &Network| is_own_size || network.topology.links() <= MOST_LINKS;
            networks.extend(shape.network(own, nodes).filter(is_affordable).map(|it| (shape, it)));
        }
        networks
    }

    fn trial(
        &mut self,
        on: &(Shape, Network),
        labels: Style,
        faults: Faults,
        method: Method,
    ) -> Trial {
        self.count += 1;
        let case =
            Case { network: on.1.clone(), labels, faults, longest_delay: None, seed: self.count };
        Trial { shape: on.0, case: Some(case), method }
    }

    /// The question's own run, if it has so many nodes.
    fn own_run(&self, nodes: u32) -> Option<Trial> {
        let shape = Shape::Own(self.cases.entry.own_network().kind());
        (nodes == self.own_nodes()).then_some(Trial { shape, case: None, method: Method::Run })
    }

    /// The next style, so that all get their turn.
    fn next_style(&self) -> Style {
        Style::ALL[self.count as usize % Style::ALL.len()]
    }

    /// The question's faults and, if it has any, also none.
    fn fault_settings(&self) -> Vec<Faults> {
        match self.cases.entry.setup().is_faultless() {
            true => vec![Faults::All],
            false => vec![Faults::All, Faults::None],
        }
    }

    fn without_terms(&mut self, has_bound: bool) {
        let needed = if self.cases.go_on() { NEEDED_NODES_IF_ONGOING } else { NEEDED_NODES };
        for nodes in self.sizes(2..=needed) {
            let networks = self.networks(nodes);
            let mut runs = Vec::from_iter(self.own_run(nodes));
            for network in &networks {
                runs.extend(self.runs(network, nodes));
            }
            self.add(runs, None);
            self.searches(&networks, nodes);
            self.hunt(&networks, nodes);
        }
        if !self.cases.go_on() && !self.cases.keeps_labels_small {
            self.larger_sizes(has_bound);
        }
    }

    fn runs(&mut self, network: &(Shape, Network), nodes: u32) -> Vec<Trial> {
        // Several shapes share the runs of a size between them.
        let is_alone = self.shapes.len() == 1;
        let styles = match (is_alone, nodes) {
            (true, _) if self.cases.has_repeats() => Style::ALL.repeat(4),
            (true, ..=SMALL) => Style::ALL.repeat(2),
            (false, ..=PERMUTED_NODES) => Style::ALL.into(),
            (true, _) if nodes == self.own_nodes() && nodes <= NEEDED_NODES => Style::ALL.into(),
            (true, _) => vec![Style::Ascending, Style::Descending, Style::Shuffled],
            (false, _) => vec![Style::Ascending],
        };
        let further = if is_alone { 2 } else { 1 };
        let mut runs = Vec::new();
        for index in 0..styles.len() + further {
            let style = styles.get(index).copied().unwrap_or(self.next_style());
            // The first round of styles has the question's own delay.
            let has_other_delay = index >= styles.len().min(Style::ALL.len());
            for faults in self.fault_settings() {
                let mut run = self.trial(network, style, faults, Method::Run);
                if let Some(case) = run.case.as_mut().filter(|_| has_other_delay) {
                    case.longest_delay = self.other_delay(index + nodes as usize);
                }
                runs.push(run);
            }
        }
        runs
    }

    /// A longest delay in place of the question's, if the timing allows any.
    fn other_delay(&self, turn: usize) -> Option<u32> {
        let mut delays = DELAYS.to_vec();
        if self.cases.entry.setup().spec().has_timers() {
            delays.push(self.longest_timeout.saturating_mul(2).min(MAX_DELAY) as u32);
        }
        self.cases.allows_any_delay().then(|| delays[turn % delays.len()])
    }

    /// A search moves a fault to any moment. Where time is counted, the question does not allow that.
    fn searched_faults(&self) -> Vec<Faults> {
        let faults = &self.cases.entry.setup().faults;
        if self.cases.allows_any_delay() || faults.iter().all(|fault| fault.lasts_throughout()) {
            self.fault_settings()
        } else {
            vec![Faults::Unlisted]
        }
    }

    fn searches(&mut self, networks: &[(Shape, Network)], nodes: u32) {
        if nodes > SEARCHED_NODES {
            return;
        }
        let is_distinct = self.cases.varies_labels() && !self.cases.has_repeats();
        let method = Method::Search { every_labelling: is_distinct && nodes <= PERMUTED_NODES };
        let mut searches = Vec::new();
        for network in networks {
            for faults in self.searched_faults() {
                searches.push(self.trial(network, Style::BitReversal, faults, method));
            }
        }
        self.add(searches, Some(SEARCH_WORK));
    }

    fn hunt(&mut self, networks: &[(Shape, Network)], nodes: u32) {
        if networks.is_empty() || !HUNTED_SIZES.contains(&nodes) && nodes != self.own_nodes() {
            return;
        }
        let network = &networks[self.count as usize % networks.len()];
        for faults in self.searched_faults() {
            let hunt = self.trial(network, Style::Shuffled, faults, Method::Hunt);
            self.add(vec![hunt], Some(HUNT_WORK));
        }
    }

    fn larger_sizes(&mut self, has_bound: bool) {
        let medium = self.one_run_each(NEEDED_NODES + 1..=MEDIUM);
        self.add(medium, Some(MEDIUM_WORK));
        if has_bound {
            let mut runs = Vec::new();
            for network in SIZES_FOR_A_BOUND.map(|nodes| self.networks(nodes)).concat() {
                for style in [Style::Ascending, Style::Descending, Style::BitReversal] {
                    runs.push(self.trial(&network, style, Faults::All, Method::Run));
                }
            }
            self.add(runs, None);
            if self.cases.varies_labels() && !self.cases.has_repeats() {
                let sizes = (LEAST_NODES_FOR_WORST..=NEEDED_NODES).chain(SIZES_FOR_A_BOUND);
                let mut searches = self.one_run_each(sizes);
                for search in &mut searches {
                    search.method = Method::WorstLabels;
                    if let Some(case) = &mut search.case {
                        case.labels = Style::Ascending;
                    }
                }
                self.add(searches, Some(WORST_LABELS_WORK));
            }
        }
        let large = self.one_run_each(LARGE.into_iter());
        self.add(large, Some(LARGE_WORK));
    }

    fn one_run_each(&mut self, sizes: impl Iterator<Item = u32>) -> Vec<Trial> {
        let mut runs = Vec::new();
        for nodes in sizes {
            let networks = self.networks(nodes);
            if let Some(network) = networks.get(nodes as usize % networks.len().max(1)) {
                runs.push(self.trial(network, self.next_style(), Faults::All, Method::Run));
            }
        }
        runs
    }

    fn with_terms(&mut self) {
        for nodes in self.sizes(SIZES_WITH_TERMS.into_iter()) {
            let networks = self.networks(nodes);
            let own_run = Vec::from_iter(self.own_run(nodes));
            self.add(own_run, None);
            if networks.is_empty() {
                continue;
            }
            let mut needed = Vec::new();
            for network in &networks {
                for faults in self.fault_settings() {
                    needed.push(self.trial(network, self.next_style(), faults, Method::Run));
                }
            }
            needed.extend(self.troubles(&networks, Aftermath::ALL.len()));
            self.add(needed, None);
            let troubles = self.troubles(&networks, TROUBLES);
            self.add(troubles, Some(TROUBLE_WORK));
            if nodes <= SEARCHED_NODES_WITH_TERMS {
                let method = Method::Search { every_labelling: false };
                let search = self.trial(&networks[0], Style::AroundZero, Faults::Unlisted, method);
                self.add(vec![search], Some(SEARCH_WORK));
            }
            let storms = self.storms(&networks);
            self.add(storms, Some(STORM_WORK));
            if nodes <= HUNTED_NODES_WITH_TERMS || nodes == self.own_nodes() {
                let hunt =
                    self.trial(&networks[0], Style::AroundZero, Faults::Unlisted, Method::Hunt);
                self.add(vec![hunt], Some(HUNT_WORK_WITH_TERMS));
            }
        }
    }

    fn troubles(&mut self, networks: &[(Shape, Network)], count: usize) -> Vec<Trial> {
        let trouble = |turn: usize| {
            let aftermath = Aftermath::ALL[turn % Aftermath::ALL.len()];
            // A lasting fault on top of the question's own could leave a network that no Raft survives.
            let has_own_faults = aftermath == Aftermath::Healed && self.count.is_multiple_of(2);
            let faults = if has_own_faults { Faults::WithoutLoss } else { Faults::None };
            let network = &networks[turn % networks.len()];
            self.trial(network, self.next_style(), faults, Method::Trouble(aftermath))
        };
        (0..count).map(trouble).collect()
    }

    fn storms(&mut self, networks: &[(Shape, Network)]) -> Vec<Trial> {
        let storm = |turn: usize| {
            let network = &networks[turn % networks.len()];
            let method = if turn % 4 == 3 { Method::Restart } else { Method::Storm };
            self.trial(network, self.next_style(), Faults::Unlisted, method)
        };
        (0..STORMS).map(storm).collect()
    }
}
