//! The algorithms that Compare offers, in groups.

use crate::Scenario;
use crate::algorithms::catalogue;
use crate::engine::{Family, Spec};
use crate::scenario::choices::View;
use crate::text::capitalised;
use crate::view::narration;
use serde::Serialize;

/// On a larger network, checking every algorithm's assumptions would hold the page up.
const MOST_NODES_CHECKED: u32 = 256;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct RivalGroup {
    pub title: String,
    /// Whether its algorithms are made for this network and these settings.
    pub fits: bool,
    pub rivals: Vec<Rival>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Rival {
    pub id: String,
    pub name: String,
    /// Its idea, or why it does not fit.
    pub note: String,
}

/// Where an algorithm is listed, and what is said of it.
struct Placing {
    group: String,
    fits: bool,
    note: String,
}

fn placing(scenario: &Scenario, spec: &Spec) -> Option<Placing> {
    let setup = scenario.setup();
    let idea = narration::unmarked(spec.summary);
    let unfit = |group: &str, note| Some(Placing { group: group.into(), fits: false, note });
    let rival = spec.family.admits(&setup.topology).then(|| scenario.rival(spec.id).ok()).flatten();
    let Some(rival) = rival else {
        // Measure gives each algorithm a network of its own kind.
        if scenario.given().display.view == Some(View::Measure) {
            return unfit("On other networks", idea);
        }
        let is_chosen = scenario.list("compare").any(|id| id == spec.id);
        return unfit("Left out", "It cannot run here.".into()).filter(|_| is_chosen);
    };
    if setup.nodes() <= MOST_NODES_CHECKED {
        let run = rival.observe();
        if let Some(breach) = rival.setup().broken_assumptions(run.instance(), false).first() {
            return unfit("Outside their assumptions", breach.clone());
        }
    }
    let group = match spec.family {
        Family::Ring if rival.setup().is_one_way() => "One-way rings".into(),
        Family::Ring => "Two-way rings".into(),
        Family::Any => "Any network".into(),
        family => capitalised(family.name()),
    };
    Some(Placing { group, fits: true, note: idea })
}

/// The groups that fit come first.
pub fn rivals(scenario: &Scenario) -> Vec<RivalGroup> {
    let mut groups: Vec<RivalGroup> = Vec::new();
    let others = catalogue().iter().filter(|other| other.spec.id != scenario.setup().spec().id);
    for spec in others.map(|other| &other.spec) {
        let Some(Placing { group, fits, note }) = placing(scenario, spec) else { continue };
        let rival = Rival { id: spec.id.into(), name: spec.name.into(), note };
        match groups.iter_mut().find(|known| known.title == group) {
            Some(known) => known.rivals.push(rival),
            None => groups.push(RivalGroup { title: group, fits, rivals: vec![rival] }),
        }
    }
    groups.sort_by_key(|group| !group.fits);
    groups
}
