//! An experiment's series, and the orders of labels that `cases=true` sets side by side.

use crate::drivers::general::{DIRECTIONS, directions};
use crate::engine::{Labels, Setup};
use crate::scenario::Keys;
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

/// What sets a series apart from the others of its algorithm.
pub fn name(scenario: &Scenario) -> String {
    let one_way = if directions(scenario).len() == 1 { " and one way" } else { "" };
    format!("{}{one_way}", order(scenario.setup()))
}

/// Whether two scenarios are of one series: the same algorithm, in the same case.
pub fn same_series(a: &Scenario, b: &Scenario) -> bool {
    a.setup().spec().id == b.setup().spec().id
        && order(a.setup()) == order(b.setup())
        && directions(a) == directions(b)
}

/// Random, ascending and descending labels, and then the algorithm's own hardest case if that is
/// another. Where it names none, bit-reversal stands in, which keeps rivals far apart.
pub fn of(base: &Scenario) -> Result<Vec<Scenario>> {
    let spec = base.setup().spec();
    if spec.anonymous {
        return Ok(vec![base.clone()]);
    }
    let on_this_network = base.noting(|keys| keys.run.topology = Some(base.own_network().clone()));
    let ordered = |labels| on_this_network.changed(|keys| keys.run.labels = Some(labels));
    let hardest = match spec.notes.presets.iter().find(|preset| preset.is_hardest) {
        Some(preset) => {
            let ready = Scenario::for_algorithm(base.algorithm(), preset.keys)?;
            let ready = &ready.given().run;
            on_this_network.changed(|Keys { run, .. }| {
                run.labels = ready.labels.clone();
                run.starters = ready.starters.clone().or(run.starters.take());
                if let Some(ways) = ready.settings.get(DIRECTIONS) {
                    run.settings.set(DIRECTIONS, ways.clone());
                }
            })?
        }
        None => ordered(Labels::BitReversal)?,
    };
    let mut cases =
        vec![ordered(Labels::Random)?, ordered(Labels::Ascending)?, ordered(Labels::Descending)?];
    if !cases.iter().any(|case| same_series(case, &hardest)) {
        cases.push(hardest);
    }
    Ok(cases)
}
