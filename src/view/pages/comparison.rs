//! Why a comparison can seem to contradict the theory: on a small ring or in a mild order, the
//! algorithm whose worst case grows fastest is often the cheapest.

use crate::Scenario;
use crate::drivers::experiment::Sweep;
use crate::drivers::playback::Race;
use crate::engine::{Curve, Family, Labels, Purpose, Quantity, Rigour};
use crate::text::{counted, grouped, rounded};
use crate::theory::curves;
use serde::Serialize;

/// Growth is judged between these sizes. At the first, the worst order is also shown.
const SIZES: [u32; 2] = [64, 4096];
/// Between those sizes, n² grows over 30 times as much as n lg n, and a constant factor not at all.
const FASTER: f64 = 4.0;
/// The page runs these elections on its own thread, so none may send more.
const MOST_MESSAGES: &str = "200000";

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Remark {
    pub text: String,
    /// The words of a button, and the keys that it changes, where the algorithms change places.
    pub offer: Option<(String, Vec<(String, String)>)>,
}

struct Entrant {
    scenario: Scenario,
    name: &'static str,
    worst: &'static Curve,
}

impl Entrant {
    /// Only an algorithm with a formula for its worst case on this ring.
    fn of(scenario: Scenario) -> Option<Self> {
        let setup = scenario.setup();
        let curves = setup.spec().notes.curves;
        // A lone mean is what every order costs.
        let has_worst = curves.iter().any(|curve| curve.of == Quantity::Most);
        let of = if has_worst { Quantity::Most } else { Quantity::Mean };
        let worst = curves.iter().find(|curve| curve.of == of && (curve.applies)(setup))?;
        let is_plain = setup.topology.family() == Family::Ring && setup.is_textbook();
        is_plain.then(|| Self { name: setup.spec().name, worst, scenario: scenario.clone() })
    }

    fn formula(&self, curve: &Curve) -> String {
        curves::text(curve, self.scenario.setup())
    }

    /// Its worst case, as it reads after the algorithm's name and "sends".
    fn worst_case(&self) -> String {
        let bound = if self.worst.rigour == Rigour::Claim { "at most about" } else { "at most" };
        format!("{bound} {}", self.formula(self.worst))
    }

    /// By how much a curve is multiplied from one of the [`SIZES`] to the other.
    fn growth(&self, curve: &Curve) -> f64 {
        let value = |nodes| {
            let changes = [
                ("topology", &format!("ring:{nodes}")[..]),
                ("labels", "random"),
                ("directions", ""),
            ];
            let sized = self.scenario.with(&changes).ok();
            sized.map_or(f64::NAN, |sized| curves::value_of(&self.formula(curve), sized.setup()))
        };
        value(SIZES[1]) / value(SIZES[0])
    }

    fn outgrows(&self, other: &Self) -> bool {
        self.growth(self.worst) > FASTER * other.growth(other.worst)
    }

    fn mean(&self) -> Option<&'static Curve> {
        curves::first(self.scenario.setup(), Rigour::Exact, Quantity::Mean)
    }

    fn cost(&self, changes: &[(&str, &str)]) -> Option<u64> {
        let limited = self.scenario.with(&[changes, &[("limit", MOST_MESSAGES)]].concat()).ok()?;
        let report = crate::run(&limited);
        report.ok.then_some(report.messages)
    }

    /// The costliest of its ready orders on this network, and what that costs.
    fn worst_order(&self, network: &str) -> Option<(&'static str, u64)> {
        let presets = self.scenario.setup().spec().notes.presets.iter();
        let extremes = presets.filter(|preset| preset.purpose == Purpose::Extreme);
        let orders =
            extremes.filter_map(|preset| preset.keys.split('&').next()?.strip_prefix("labels="));
        let priced = |order| Some((order, self.cost(&[("topology", network), ("labels", order)])?));
        orders.filter_map(priced).max_by_key(|entry| entry.1).or_else(|| priced("random"))
    }
}

pub fn remark(scenario: &Scenario) -> Option<Remark> {
    scenario.list("compare").next()?;
    let entrants = |all: Vec<Scenario>| all.into_iter().filter_map(Entrant::of).collect::<Vec<_>>();
    match scenario.get("view").unwrap_or("watch") {
        "watch" if scenario.setup().nodes() <= SIZES[1] => {
            on_one_ring(&entrants(Race::of(scenario).scenarios))
        }
        "measure" => {
            let sweep =
                Sweep::new(scenario).ok().filter(|sweep| sweep.of == "n" && !sweep.has_cases)?;
            on_random_rings(&entrants(sweep.bases))
        }
        _ => None,
    }
}

fn on_one_ring(entrants: &[Entrant]) -> Option<Remark> {
    let mut costs: Vec<_> = entrants.iter().filter_map(|one| Some((one.cost(&[])?, one))).collect();
    costs.sort_by_key(|entry| entry.0);
    let mut pairs = costs.iter().flat_map(|a| costs.iter().map(move |b| (*a, *b)));
    let ((cost, cheap), (more, rival)) = pairs.find(|(a, b)| a.0 < b.0 && a.1.outgrows(b.1))?;

    let setup = cheap.scenario.setup();
    let worst = curves::evaluate(cheap.worst, setup)?;
    let mean = cheap
        .mean()
        .and_then(|curve| Some((cheap.formula(curve), curves::evaluate(curve, setup)?)));
    let mut reasons = Vec::new();
    if worst <= curves::evaluate(rival.worst, rival.scenario.setup())?.max(more as f64) {
        reasons.push(format!("on a ring this small that is only {}", rounded(worst)));
    }
    match mean {
        Some((formula, mean)) if (cost as f64) < (mean + worst) / 2.0 => reasons.push(format!(
            "these labels are far from its worst order: an average order costs {formula} = {}",
            rounded(mean)
        )),
        _ if reasons.is_empty() => reasons.push("these labels are not in its worst order".into()),
        _ => {}
    }
    let text = format!(
        "Why is {} cheaper than {} here, with {} against {}? Its worst case, {}, grows faster than {}'s, {}. But {}.",
        cheap.name,
        rival.name,
        counted(cost, "message"),
        grouped(more),
        cheap.formula(cheap.worst),
        rival.name,
        rival.formula(rival.worst),
        reasons.join(", and "),
    );
    let nodes = setup.nodes().clamp(SIZES[0], 4 * SIZES[0]);
    let network = format!("ring:{nodes}");
    let offer = cheap.worst_order(&network).and_then(|(order, cost)| {
        let changes = [("topology", &network[..]), ("labels", order)];
        let less = rival.cost(&changes).filter(|&less| less < cost)?;
        let words = format!(
            "Try {nodes} nodes in {order} order: {} against {}",
            grouped(cost),
            grouped(less)
        );
        Some((words, changes.map(|(key, value)| (key.into(), value.into())).into()))
    });
    Some(Remark { text, offer })
}

fn on_random_rings(entrants: &[Entrant]) -> Option<Remark> {
    let mut pairs = entrants.iter().flat_map(|a| entrants.iter().map(move |b| (a, b)));
    let (lucky, rival) =
        pairs.find(|(a, b)| a.scenario.setup().labels == Labels::Random && a.outgrows(b))?;
    let mean =
        lucky.mean().filter(|mean| lucky.growth(lucky.worst) > FASTER * lucky.growth(mean))?;
    let text = format!(
        "These are means over random orders, where {} sends only {} messages. Its worst order is \
         rare, but costs {}, while {} sends {} in any order.",
        lucky.name,
        lucky.formula(mean),
        lucky.formula(lucky.worst),
        rival.name,
        rival.worst_case(),
    );
    let offer = lucky.worst_order(&format!("ring:{}", SIZES[0])).map(|(order, _)| {
        (format!("Measure labels in {order} order"), vec![("labels".into(), order.into())])
    });
    Some(Remark { text, offer })
}
