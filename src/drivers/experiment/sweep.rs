//! The planner of experiments: from a scenario's keys to the points that are run.

use super::Experiment;
use super::batch::{Extra, Runner, Trials};
use super::cases;
use super::extremes::can_search;
use super::point::Point;
use crate::drivers::general::generalised;
use crate::drivers::task::{Fuel, Task};
use crate::engine::network::measured;
use crate::engine::{CERTAIN, Family, Fault, NEVER, Starters, Target, Values};
use crate::scenario::choices::{ChartKind, NetworkKind, Swept};
use crate::scenario::{GivenDelay, GivenFault, Setting};
use crate::text::joined;
use crate::{Error, Result, Scenario};

#[cfg(feature = "web")]
const DEFAULT_TRIALS: u64 = 400;
/// Split votes are rare, so their share needs more.
#[cfg(feature = "web")]
const DEFAULT_TRIALS_WITH_TERMS: u64 = 4000;
/// Each crash is an item of `faults`, and the link to a trial must still open.
const MOST_CRASHED: u32 = 4096;
/// A default sweep does not try to split a network with more links.
const MOST_CUT: u64 = 1 << 16;
/// With more series, their worst cases would crowd the chart.
const MOST_SERIES_SEARCHED: usize = 3;
/// A search makes at least so many runs. Who asks for fewer trials gets it only if runs are quick.
const SEARCH_RUNS: u64 = 16;
const QUICK_RUN: f64 = 10_000.0;

/// What fills in for the keys that a scenario does not give.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Defaults {
    /// The scenario's own size, labels and network.
    AsGiven,
    /// Sizes that suit the network, random labels in place of listed ones, and for each rival a
    /// network that it can run on.
    Measure,
}

#[derive(Clone)]
pub struct Sweep {
    pub of: Swept,
    pub trials: Trials,
    /// Each series' scenario, before the swept value is set.
    pub bases: Vec<Scenario>,
    /// Whether each algorithm has a series for each order of labels.
    pub has_cases: bool,
    /// Whether each point's best and worst labels are searched for, for a chart.
    pub searches: bool,
    /// Whether the default values go on until elections fail.
    reaches_failure: bool,
    /// The swept values. If there are none, each series gets default ones.
    given: Vec<u32>,
    chart: Option<ChartKind>,
}

impl Sweep {
    /// The experiment of Measure.
    #[cfg(feature = "web")]
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let trials = Trials::Sampled(Self::default_trials(scenario));
        Self::with_defaults(scenario, Trials::of(scenario).unwrap_or(trials), Defaults::Measure)
    }

    /// The experiment of the API and the crate. `sizes`, if there are any, replace the scenario's.
    pub fn as_given(scenario: &Scenario, trials: Trials, sizes: &[u32]) -> Result<Self> {
        let mut sweep = Self::with_defaults(scenario, trials, Defaults::AsGiven)?;
        if sweep.of != Swept::Nodes && !sizes.is_empty() {
            let of = sweep.of.word();
            let cure =
                format!("this scenario sweeps {of}, at one size. Set the size with topology.");
            return Err(Error::value("sizes", &joined(sizes, ","), &cure));
        }
        if let (Swept::Nodes, Some(values)) = (sweep.of, &scenario.given().sweep.values) {
            let cure = "say what to sweep with sweep, or use sizes for node counts.";
            return Err(Error::value("values", &joined(values, ","), cure));
        }
        if !sizes.is_empty() {
            sweep.given = sizes.into();
        }
        Ok(sweep)
    }

    fn with_defaults(scenario: &Scenario, trials: Trials, defaults: Defaults) -> Result<Self> {
        let keys = &scenario.given().sweep;
        let of = keys.sweep.unwrap_or(Swept::Nodes);
        let has_cases = keys.cases == Some(true);
        let given = if of == Swept::Nodes { &keys.sizes } else { &keys.values };
        let mut given = given.clone().unwrap_or_default();
        if defaults == Defaults::Measure || of != Swept::Nodes {
            given.sort_unstable();
            given.dedup();
        } else if given.is_empty() {
            given.push(scenario.setup().nodes());
        }

        let first = match defaults {
            Defaults::AsGiven => scenario.bare(),
            Defaults::Measure => generalised(scenario)?,
        };
        let own = first.setup().spec().id;
        let rivals = keys.compare.iter().flatten().copied().filter(|&id| id != own);
        let mut bases = Vec::new();
        for id in [own].into_iter().chain(rivals) {
            let base = match defaults {
                Defaults::AsGiven => {
                    first.rival(id).map_err(|error| Error::value("compare", id, &error.message))?
                }
                Defaults::Measure => first.switched_to(id)?.with_able_starter()?,
            };
            if has_cases {
                bases.extend(cases::of(&base)?);
            } else {
                bases.push(base);
            }
        }
        // Built-in algorithms are compared by their means. A program has no formulas to go by.
        let is_program = scenario.setup().spec().is_program();
        let shows_extremes = bases.len() == 1 || is_program && bases.len() <= MOST_SERIES_SEARCHED;
        let mut sweep = Self {
            of,
            trials,
            bases,
            has_cases,
            searches: defaults == Defaults::Measure && shows_extremes && !has_cases,
            reaches_failure: false,
            given,
            chart: scenario.given().display.chart,
        };
        // The link to a stopped experiment has a number for each point, so it keeps those points.
        let points: usize = sweep.bases.iter().map(|base| sweep.values(base).len()).sum();
        let done = &scenario.given().place.done;
        sweep.reaches_failure = done.as_ref().is_none_or(|done| done.len() != points);
        Ok(sweep)
    }

    /// The trials at each point of Measure, if the scenario does not say.
    #[cfg(feature = "web")]
    pub fn default_trials(scenario: &Scenario) -> u64 {
        if scenario.setup().spec().has_terms { DEFAULT_TRIALS_WITH_TERMS } else { DEFAULT_TRIALS }
    }

    /// The values swept for one series.
    pub fn values(&self, base: &Scenario) -> Vec<u32> {
        if !self.given.is_empty() {
            return self.given.clone();
        }
        let setup = base.setup();
        let n = setup.nodes();
        let eight_up_to = |last: u32| (0..8).map(|step| 1 + (last.max(1) - 1) * step / 7).collect();
        let (shortest, longest) = setup.parameters.by_key("timeout").unwrap_or((1, 1));
        let thirtieths = |of: u32, parts: [u64; 7]| {
            parts.map(|part| (u64::from(of) * part / 30).max(1) as u32).into()
        };
        let mut values: Vec<u32> = match self.of {
            Swept::Nodes => self.default_sizes(base),
            Swept::K => eight_up_to(n),
            Swept::Detectors => eight_up_to(n - u32::from(setup.spec().deposes)),
            Swept::Faults => (0..=setup.topology.links().min(8) as u32).collect(),
            Swept::Timeout if draws_timeouts(base) => {
                let width = (longest - shortest).max(10 * setup.delay.max);
                thirtieths(width, [10, 15, 20, 30, 40, 50, 60])
            }
            Swept::Timeout => thirtieths(shortest, [10, 20, 30, 45, 60, 90, 120]),
            Swept::Delay if draws_timeouts(base) => thirtieths(shortest, [0, 1, 2, 3, 4, 6, 8]),
            Swept::Delay => vec![1, 2, 4, 8, 16],
            Swept::Loss => vec![0, 5, 10, 15, 20, 25],
            Swept::Crashed => (0..=((n - 1) / 2).min(8)).collect(),
        };
        if self.reaches_failure {
            values.extend(self.harsher_values(base));
            values.sort_unstable();
        }
        values.dedup();
        values
    }

    /// Default values that take a sweep of faults or timing to where elections fail.
    fn harsher_values(&self, base: &Scenario) -> Vec<u32> {
        let setup = base.setup();
        let n = setup.nodes();
        let (shortest, longest) = setup.parameters.by_key("timeout").unwrap_or((0, 0));
        let quarters = |from: u32, to: u32| (1..=4).map(move |part| from + (to - from) / 4 * part);
        match self.of {
            // Fewer than n − 1 links cannot connect the nodes.
            Swept::Faults if setup.topology.links() <= MOST_CUT => {
                let splitting = (setup.topology.links() as u32 + 2).saturating_sub(n);
                let more = quarters(8, splitting.max(8)).take(3).chain([splitting]);
                more.filter(|&cut| cut > 8).collect()
            }
            // Half of the nodes are no majority.
            Swept::Crashed if (2..=MOST_CRASHED).contains(&n) => vec![(n - 1) / 2, n.div_ceil(2)],
            Swept::Loss if setup.spec().has_timers() => vec![40, 55, 70, 85, 100],
            Swept::Delay if draws_timeouts(base) => vec![shortest / 2, shortest, longest],
            Swept::Timeout if draws_timeouts(base) => vec![0, 2 * setup.delay.max],
            Swept::Timeout => vec![1],
            _ => Vec::new(),
        }
        .into_iter()
        .filter(|&x| self.scenario_at(base, x).is_ok())
        .collect()
    }

    fn default_sizes(&self, base: &Scenario) -> Vec<u32> {
        let setup = base.setup();
        let runs_all = self.trials == Trials::All;
        let mut sizes: Vec<u32> = match setup.topology.family() {
            _ if base.own_network().kind() == NetworkKind::Graph => Vec::new(),
            Family::Hypercube if runs_all => vec![2, 4, 8],
            Family::Torus2 if runs_all => vec![9],
            Family::Torus3 if runs_all => vec![27],
            _ if runs_all => (2..=8).collect(),
            _ if setup.spec().has_terms => vec![3, 5, 7, 9, 11, 15],
            Family::Ring => vec![10, 20, 50, 100, 200, 350, 500, 750, 1000],
            Family::Hypercube => (2..=10).map(|dimensions| 1 << dimensions).collect(),
            Family::Torus2 => [3, 4, 6, 8, 12, 16, 20, 26, 32].map(|side| side * side).into(),
            Family::Torus3 => (3..=10).map(|side| side * side * side).collect(),
            Family::Complete => vec![4, 8, 16, 24, 32, 48, 64],
            Family::Any => vec![9, 16, 36, 64, 100, 144, 196, 256],
        };
        // A default size may be too small for the scenario's `k`, or lack a node that it names.
        sizes.retain(|&size| base.resized(size).is_ok());
        if sizes.is_empty() {
            sizes.push(setup.nodes());
        }
        sizes
    }

    /// One series' scenario at one swept value.
    pub fn scenario_at(&self, base: &Scenario, x: u32) -> Result<Scenario> {
        let refuse = |cure: &str| Err(Error::value("values", &x.to_string(), cure));
        let most_crashed = base.setup().nodes().min(MOST_CRASHED) - 1;
        match self.of {
            Swept::Nodes => base.resized(x),
            Swept::K => base.changed(|keys| keys.run.settings.set("k", Setting::Number(x))),
            Swept::Detectors => base.changed(|keys| keys.run.starters = Some(Starters::Random(x))),
            Swept::Timeout => {
                let timeout = match base.setup().parameters.by_key("timeout") {
                    Some((shortest, _)) if draws_timeouts(base) => {
                        Setting::Range(shortest, shortest.saturating_add(x))
                    }
                    _ => Setting::Number(x),
                };
                base.changed(|keys| keys.run.settings.set("timeout", timeout))
            }
            Swept::Delay => base.changed(|keys| keys.run.delay = Some(GivenDelay::between(x, x))),
            Swept::Loss if x > 100 => refuse("a loss is from 0 to 100 per cent."),
            Swept::Loss => base.changed(|keys| keys.run.loss = Some(x * (CERTAIN / 100))),
            Swept::Crashed if x > most_crashed => {
                refuse(&format!("crash at most {most_crashed} nodes."))
            }
            Swept::Crashed => {
                let crash = |node| Fault { target: Target::Node(node), from: 0, until: NEVER };
                base.changed(|keys| keys.run.set_faults(&Vec::from_iter((0..x).map(crash))))
            }
            Swept::Faults => {
                base.changed(|keys| keys.run.faults = Some(vec![GivenFault::Random(x)]))
            }
        }
    }

    fn point(&self, base: &Scenario, x: u32) -> Result<Point> {
        let at_x =
            |error: Error| Error::new(&error.key, format!("At {} = {x}: {error}", self.of.word()));
        let scenario = self.scenario_at(base, x).map_err(at_x)?;
        // Bits and ranks take time to count, so only the experiment for their chart has them.
        let extra = match self.chart {
            Some(ChartKind::Bits) => Extra::Bits,
            Some(ChartKind::Ranks) if Runner::can_rank(scenario.setup()) => Extra::Ranks,
            _ => Extra::None,
        };
        let mut point = Point::new(scenario, x, self.trials, extra)?;
        let is_in_proportion = point.planned >= SEARCH_RUNS || point.work_per_trial() <= QUICK_RUN;
        point.wants_search = self.searches && is_in_proportion && can_search(&point.scenario);
        Ok(point)
    }

    /// Plans a point in each slice. One is quick, but a thousand at once would block the page.
    pub async fn plan(self, fuel: Fuel) -> Result<Experiment> {
        let mut points = Vec::new();
        for base in &self.bases {
            let values = self.values(base);
            fuel.pause().await;
            for x in values {
                points.push(once_measured(&fuel, || self.point(base, x)).await?);
                fuel.pause().await;
            }
        }
        Ok(Experiment { swept: self.of, has_cases: self.has_cases, ..Experiment::new(points)? })
    }

    /// Plans the whole experiment in one call.
    pub fn experiment(&self) -> Result<Experiment> {
        Task::new(|fuel| self.clone().plan(fuel)).finish()
    }

    /// Whether the first algorithm's `timeout` is a range, of which a sweep changes the width.
    #[cfg(feature = "web")]
    pub fn widens_timeouts(&self) -> bool {
        draws_timeouts(&self.bases[0])
    }
}

/// What `read` gives, after any large graph whose diameter it needs has been measured in slices.
async fn once_measured<T>(fuel: &Fuel, read: impl Fn() -> T) -> T {
    loop {
        if let Some(result) = measured::unless_slow(&read) {
            return result;
        }
        fuel.pause().await;
        while !measured::continue_measuring() {
            fuel.pause().await;
        }
    }
}

/// Whether the algorithm's `timeout` is a range.
fn draws_timeouts(scenario: &Scenario) -> bool {
    let timeout = scenario.setup().spec().parameter("timeout");
    timeout.is_some_and(|timeout| matches!(timeout.values, Values::Range { .. }))
}
