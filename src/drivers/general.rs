//! A scenario as one of many: what experiments and the cost search make of the user's one run.

use crate::engine::{Labels, NEVER};
use crate::scenario::{Keys, Setting, Until};
use crate::{Result, Scenario};

/// The key that fixes which way each node sends.
pub const DIRECTIONS: &str = "directions";

/// A trial waits this many times as long for a leader as one run does. One trial without a leader
/// leaves its whole point without a mean, and among thousands some are slow.
const PATIENCE: u64 = 10;

/// Whether each node sends clockwise, or one value for all. Empty where coins decide.
pub fn directions(scenario: &Scenario) -> &[bool] {
    match scenario.given().run.settings.get(DIRECTIONS) {
        Some(Setting::Directions(ways)) => ways,
        _ => &[],
    }
}

/// Drops listed labels, tosses and schedules: they describe one run, and a sweep is about many.
pub fn generalised(scenario: &Scenario) -> Result<Scenario> {
    let mut general = scenario.bare();
    if matches!(scenario.setup().labels, Labels::Listed { .. }) {
        general = general.unlabelled(scenario.setup().nodes())?;
    }
    general.changed(|Keys { run, .. }| {
        run.topology = Some(scenario.own_network().clone());
        run.schedule = None;
        run.coins = None;
        if directions(scenario).len() > 1 {
            run.settings.remove(DIRECTIONS);
        }
    })
}

/// Trials of an election with terms stop at the first leader, unless `until` is given.
pub fn stopped_when_elected(scenario: Scenario) -> Result<Scenario> {
    let setup = scenario.setup();
    if !setup.spec().has_terms || scenario.given().run.until.is_some() {
        return Ok(scenario);
    }
    let calm = setup.last_planned_tick();
    let latest = match setup.until {
        NEVER => None,
        usual => Some(calm + PATIENCE * usual.saturating_sub(calm)),
    };
    scenario.changed(|keys| keys.run.until = Some(Until::Elected(latest)))
}
