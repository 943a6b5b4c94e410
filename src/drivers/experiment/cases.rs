//! The orders of labels that `cases=true` sets side by side.

use crate::engine::{Labels, Purpose, Setup};
use crate::{Result, Scenario};

/// The value of the `labels` key, unless they are listed.
pub fn order(setup: &Setup) -> &'static str {
    match setup.labels {
        Labels::Random => "random",
        Labels::Ascending => "ascending",
        Labels::Descending => "descending",
        Labels::BitReversal => "bit-reversal",
        Labels::Listed { .. } => "listed",
    }
}

/// Whether two scenarios are of one series: the same algorithm, in the same case.
pub fn same_series(a: &Scenario, b: &Scenario) -> bool {
    let series = |one: &Scenario| (one.setup().spec().id, order(one.setup()));
    series(a) == series(b) && a.get("directions") == b.get("directions")
}

/// Random, ascending and descending labels, and then the algorithm's own hardest case if that is another.
/// Where it names none, bit-reversal stands in, which keeps rivals far apart.
pub fn of(base: &Scenario) -> Result<Vec<Scenario>> {
    let spec = base.setup().spec();
    if spec.anonymous {
        return Ok(vec![base.clone()]);
    }
    let hardest = spec.notes.presets.iter().rfind(|preset| {
        preset.purpose == Purpose::Extreme && ["Worst case", "Hard ring"].contains(&preset.name)
    });
    let hardest = hardest.map_or("labels=bit-reversal", |preset| preset.keys);
    let (network, mut cases) = (base.network(), Vec::new());
    for keys in ["labels=random", "labels=ascending", "labels=descending", hardest] {
        let keys = keys.split('&').filter_map(|pair| pair.split_once('='));
        let case = base.with(&Vec::from_iter(keys.chain([("topology", &network[..])])))?;
        if !cases.iter().any(|other| same_series(other, &case)) {
            cases.push(case);
        }
    }
    Ok(cases)
}

/// Each of `bases` in every case, if the scenario asks for that.
pub fn if_asked(scenario: &Scenario, bases: Vec<Scenario>) -> Result<Vec<Scenario>> {
    if scenario.get("cases") != Some("true") {
        return Ok(bases);
    }
    Ok(bases.iter().map(of).collect::<Result<Vec<_>>>()?.concat())
}
