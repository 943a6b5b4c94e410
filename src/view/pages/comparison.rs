//! Why a comparison can seem to contradict the theory: on a small ring or in a mild order, the
//! algorithm whose worst case grows fastest is often the cheapest.

use crate::Scenario;
use crate::drivers::experiment::{Sweep, cases};
use crate::drivers::general;
use crate::drivers::playback::Race;
use crate::engine::{Coins, Curve, Family, Labels, Purpose, Quantity, Rigour};
use crate::scenario::Network;
use crate::scenario::choices::{NetworkKind, Swept, View};
use crate::text::{counted, grouped, rounded};
use crate::theory::curves;
use serde::Serialize;

/// Growth is judged between these sizes. At the first, the worst order is also shown.
const SIZES: [u32; 2] = [64, 4096];
/// Between those sizes, n² grows over 30 times as much as n lg n, and a constant factor not at all.
const FASTER: f64 = 4.0;
/// The page runs these elections on its own thread, so none may send more.
const MOST_MESSAGES: u64 = 200_000;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Remark {
    /// It has marks.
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
        format!("{bound} ${}$", self.formula(self.worst))
    }

    /// By how much a curve is multiplied from one of the [`SIZES`] to the other.
    fn growth(&self, curve: &Curve) -> f64 {
        let value = |nodes| {
            let sized = self.on_ring(nodes, Labels::Random).and_then(|sized| {
                sized.changed(|keys| keys.run.set_coins(&Coins::InOrder(Vec::new()))).ok()
            });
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

    fn on_ring(&self, nodes: u32, labels: Labels) -> Option<Scenario> {
        let ring = Network::of_kind(NetworkKind::Ring, nodes).ok()?;
        let changed = self.scenario.changed(|keys| {
            keys.run.topology = Some(ring);
            keys.run.labels = Some(labels);
            if general::directions(&self.scenario).len() > 1 {
                keys.run.settings.remove(general::DIRECTIONS);
            }
        });
        changed.ok()
    }

    /// The costliest of its ready orders on a ring of this size, and what that costs.
    fn worst_order(&self, nodes: u32) -> Option<(Scenario, u64)> {
        let presets = self.scenario.setup().spec().notes.presets.iter();
        let extremes = presets.filter(|preset| preset.purpose == Purpose::Extreme);
        let ready = extremes.filter_map(|preset| self.scenario.preset(preset).ok());
        let priced = |labels| {
            let ordered = self.on_ring(nodes, labels)?;
            cost(&ordered).map(|cost| (ordered, cost))
        };
        let costs = ready.filter_map(|ready| priced(ready.setup().labels.clone()));
        costs.max_by_key(|&(_, cost)| cost).or_else(|| priced(Labels::Random))
    }
}

fn cost(scenario: &Scenario) -> Option<u64> {
    let report = crate::run(&scenario.changed(|keys| keys.run.limit = Some(MOST_MESSAGES)).ok()?);
    report.ok.then_some(report.messages)
}

pub fn remark(scenario: &Scenario) -> Option<Remark> {
    scenario.given().sweep.compare.as_ref()?;
    let entrants = |all: Vec<Scenario>| all.into_iter().filter_map(Entrant::of).collect::<Vec<_>>();
    match scenario.given().display.view.unwrap_or(View::Watch) {
        View::Watch if scenario.setup().nodes() <= SIZES[1] => {
            on_one_ring(&entrants(Race::of(scenario).scenarios))
        }
        View::Measure => {
            let is_plain = |sweep: &Sweep| sweep.of == Swept::Nodes && !sweep.has_cases;
            on_random_rings(&entrants(Sweep::new(scenario).ok().filter(is_plain)?.bases))
        }
        _ => None,
    }
}

fn on_one_ring(entrants: &[Entrant]) -> Option<Remark> {
    let priced = entrants.iter().filter_map(|one| Some((cost(&one.scenario)?, one)));
    let mut costs: Vec<_> = priced.collect();
    costs.sort_by_key(|&(cost, _)| cost);
    let mut pairs = costs.iter().flat_map(|&a| costs.iter().map(move |&b| (a, b)));
    let ((fewer, cheap), (more, rival)) =
        pairs.find(|((fewer, cheap), (more, rival))| fewer < more && cheap.outgrows(rival))?;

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
        Some((formula, mean)) if (fewer as f64) < (mean + worst) / 2.0 => reasons.push(format!(
            "these labels are far from its worst order: an average order costs ${formula} = {}$",
            rounded(mean)
        )),
        _ if reasons.is_empty() => reasons.push("these labels are not in its worst order".into()),
        _ => {}
    }
    let text = format!(
        "Why is {} cheaper than {} here, with {} against {}? Its _worst case_, ${}$, grows faster than {}'s, ${}$. But {}.",
        cheap.name,
        rival.name,
        counted(fewer, "message"),
        grouped(more),
        cheap.formula(cheap.worst),
        rival.name,
        rival.formula(rival.worst),
        reasons.join(", and "),
    );
    let nodes = setup.nodes().clamp(SIZES[0], 4 * SIZES[0]);
    let offer = cheap.worst_order(nodes).and_then(|(worst, most)| {
        let same_ring = rival.on_ring(nodes, worst.setup().labels.clone())?;
        let less = cost(&same_ring).filter(|&less| less < most)?;
        let order = cases::order(worst.setup());
        let counts = format!("{} against {}", grouped(most), grouped(less));
        let changes = vec![("topology".into(), worst.network()), ("labels".into(), order.into())];
        Some((format!("Try {nodes} nodes in {order} order: {counts}"), changes))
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
        "These are means over random orders, where {} sends only ${}$ messages. Its worst order is \
         rare, but costs ${}$, while {} sends {} in any order.",
        lucky.name,
        lucky.formula(mean),
        lucky.formula(lucky.worst),
        rival.name,
        rival.worst_case(),
    );
    let offer = lucky.worst_order(SIZES[0]).map(|(worst, _)| {
        let order = cases::order(worst.setup());
        (format!("Measure labels in {order} order"), vec![("labels".into(), order.into())])
    });
    Some(Remark { text, offer })
}
