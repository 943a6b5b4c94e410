//! The experiment that a scenario's Measure keys describe.

use super::Experiment;
use super::batch::{Extra, Runner, Trials};
use super::cases;
use super::point::{Point, stopped_when_elected};
use crate::engine::{Family, Labels, Values};
use crate::text::joined;
use crate::{Error, Result, Scenario};

const DEFAULT_TRIALS: u64 = 400;
/// Split votes are rare, so their share needs more.
const DEFAULT_TRIALS_WITH_TERMS: u64 = 4000;
const MOST_CRASHED: u32 = 4096;

#[derive(Clone)]
pub struct Sweep {
    /// A value of the `sweep` key.
    pub of: String,
    pub trials: Trials,
    /// Each algorithm's scenario, before the swept value is set.
    pub bases: Vec<Scenario>,
    given: Vec<u32>,
    ranks: bool,
    extra: Extra,
    /// Whether each algorithm has a base for each case.
    pub has_cases: bool,
}

impl Sweep {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let of = scenario.get("sweep").unwrap_or("n");
        let base = generalised(scenario)?;
        let own = base.setup().spec().id;
        let rivals = scenario.list("compare").filter(|&id| id != "none" && id != own);
        let base_of = |id| stopped_when_elected(base.switched_to(id)?.with_able_starter()?);
        let bases = [own].into_iter().chain(rivals).map(base_of).collect::<Result<_>>()?;
        let given = scenario.list(if of == "n" { "sizes" } else { "values" });
        Ok(Self {
            of: of.into(),
            trials: Trials::of(scenario).unwrap_or(Trials::Sampled(Self::default_trials(scenario))),
            bases: cases::if_asked(scenario, bases)?,
            has_cases: scenario.get("cases") == Some("true"),
            extra: Extra::bits_if_asked(scenario),
            given: given.filter_map(|value| value.parse().ok()).collect(),
            ranks: scenario.get("chart") == Some("ranks"),
        })
    }

    /// The trials at each point, if the scenario does not say.
    pub fn default_trials(scenario: &Scenario) -> u64 {
        if scenario.setup().spec().has_terms { DEFAULT_TRIALS_WITH_TERMS } else { DEFAULT_TRIALS }
    }

    /// What is swept, with its unit.
    pub fn axis_title(&self) -> &str {
        match &self.of[..] {
            "timeout" if draws_timeouts(&self.bases[0]) => "the width of the time-out range",
            "timeout" => "the time-out",
            "loss" => "loss, %",
            "crashed" => "crashed nodes",
            of => of,
        }
    }

    /// The values swept for one algorithm, in increasing order.
    pub fn values(&self, base: &Scenario) -> Vec<u32> {
        let (setup, n) = (base.setup(), base.setup().nodes());
        let spread = |last: u32| (0..8).map(|step| 1 + (last.max(1) - 1) * step / 7).collect();
        let (shortest, longest) = setup.parameters.by_key("timeout").unwrap_or((1, 1));
        let thirtieths = |of: u32, parts: [u64; 7]| {
            parts.map(|part| (u64::from(of) * part / 30).max(1) as u32).into()
        };
        let mut values: Vec<u32> = match (&self.of[..], setup.topology.family()) {
            _ if !self.given.is_empty() => self.given.clone(),
            ("k", _) => spread(n),
            ("detectors", _) => spread(n - u32::from(setup.spec().deposes)),
            ("faults", _) => (0..=setup.topology.links().min(8) as u32).collect(),
            ("timeout", _) if draws_timeouts(base) => thirtieths(
                (longest - shortest).max(10 * setup.delay.max),
                [10, 15, 20, 30, 40, 50, 60],
            ),
            ("timeout", _) => thirtieths(shortest, [10, 20, 30, 45, 60, 90, 120]),
            ("delay", _) if draws_timeouts(base) => thirtieths(shortest, [0, 1, 2, 3, 4, 6, 8]),
            ("delay", _) => vec![1, 2, 4, 8, 16],
            ("loss", _) => vec![0, 5, 10, 15, 20, 25],
            ("crashed", _) => (0..=((n - 1) / 2).min(8)).collect(),
            _ if base.network().starts_with("graph") => vec![n],
            (_, Family::Hypercube) if self.trials == Trials::All => vec![2, 4, 8],
            (_, Family::Torus2) if self.trials == Trials::All => vec![9],
            (_, Family::Torus3) if self.trials == Trials::All => vec![27],
            _ if self.trials == Trials::All => (2..=8).collect(),
            _ if setup.spec().has_terms => vec![3, 5, 7, 9, 11, 15],
            (_, Family::Ring) => vec![10, 20, 50, 100, 200, 350, 500, 750, 1000],
            (_, Family::Hypercube) => (2..=10).map(|dimensions| 1 << dimensions).collect(),
            (_, Family::Torus2) => [3, 4, 6, 8, 12, 16, 20, 26, 32].map(|side| side * side).into(),
            (_, Family::Torus3) => (3..=10).map(|side| side * side * side).collect(),
            (_, Family::Complete) => vec![4, 8, 16, 24, 32, 48, 64],
            (_, Family::Any) => vec![9, 16, 36, 64, 100, 144, 196, 256],
        };
        values.sort_unstable();
        values.dedup();
        // A default size may be too small for the scenario's `k`, or lack a node that it names.
        if self.of == "n" && self.given.is_empty() {
            values.retain(|&size| base.resized(size).is_ok());
            values.extend(values.is_empty().then_some(n));
        }
        values
    }

    /// One algorithm's scenario at one swept value.
    pub fn scenario_at(&self, base: &Scenario, x: u32) -> Result<Scenario> {
        match &self.of[..] {
            "n" => base.resized(x),
            "k" => base.with(&[("k", &x.to_string())]),
            "detectors" => base.with(&[("starters", &format!("random:{x}"))]),
            "timeout" => {
                let (shortest, _) = base.setup().parameters.by_key("timeout").unwrap_or_default();
                let range = draws_timeouts(base).then(|| format!("{shortest}-{}", shortest + x));
                base.with(&[("timeout", &range.unwrap_or_else(|| x.to_string()))])
            }
            "delay" => base.with(&[("delay", &x.to_string())]),
            "loss" => base.with(&[("loss", &format!("{x}%"))]),
            "crashed" if x >= base.setup().nodes().min(MOST_CRASHED) => {
                let most = base.setup().nodes().min(MOST_CRASHED) - 1;
                Err(Error::value("values", &x.to_string(), &format!("crash at most {most} nodes.")))
            }
            "crashed" => {
                base.with(&[("faults", &joined((0..x).map(|node| format!("crash:{node}")), ","))])
            }
            _ => base.with(&[("faults", &format!("random:{x}"))]),
        }
    }

    fn point(&self, base: &Scenario, x: u32) -> Result<Point> {
        let scenario = self
            .scenario_at(base, x)
            .map_err(|error| Error::new(&error.key, format!("At {} = {x}: {error}", self.of)))?;
        let ranked = self.ranks && Runner::can_rank(scenario.setup());
        Point::new(scenario, x, self.trials, if ranked { Extra::Ranks } else { self.extra })
    }

    /// Plans the whole experiment in one call.
    pub fn experiment(&self) -> Result<Experiment> {
        let mut planner = Planner::default();
        loop {
            if let Some(experiment) = planner.advance(self)? {
                return Ok(experiment);
            }
        }
    }
}

/// Plans a sweep's experiment a point at a time. Reading and estimating one scenario is quick, but
/// a thousand of them would block the page.
#[derive(Default)]
pub struct Planner {
    points: Vec<Point>,
    /// The algorithms that have been begun, and the latest one's values that are left, last first.
    begun: usize,
    values: Vec<u32>,
}

impl Planner {
    /// Does one step, and gives the experiment after the last.
    pub fn advance(&mut self, sweep: &Sweep) -> Result<Option<Experiment>> {
        if let Some(x) = self.values.pop() {
            self.points.push(sweep.point(&sweep.bases[self.begun - 1], x)?);
        } else if let Some(base) = sweep.bases.get(self.begun) {
            self.values = sweep.values(base).into_iter().rev().collect();
            self.begun += 1;
        } else {
            return Experiment::new(std::mem::take(&mut self.points)).map(Some);
        }
        Ok(None)
    }
}

/// Whether the algorithm's `timeout` is a range.
fn draws_timeouts(scenario: &Scenario) -> bool {
    let mut own = scenario.setup().spec().parameters.iter();
    own.any(|own| own.key == "timeout" && matches!(own.values, Values::Range { .. }))
}

/// Drops listed labels, tosses and schedules: they describe one run, and a sweep is about many.
fn generalised(scenario: &Scenario) -> Result<Scenario> {
    let (network, names) = (scenario.network(), scenario.names_by_rank());
    let mut changes = vec![("topology", &network[..]), ("schedule", ""), ("coins", "")];
    if matches!(scenario.setup().labels, Labels::Listed { .. }) {
        changes.push(("labels", ""));
        changes.extend(names.iter().map(|(key, value)| (*key, &value[..])));
    }
    if scenario.get("directions").is_some_and(|letters| letters.len() > 1) {
        changes.push(("directions", ""));
    }
    scenario.bare().with(&changes)
}
