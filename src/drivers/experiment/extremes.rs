//! The best and the worst labels of a point. Random trials hardly ever meet them, so they are
//! searched for.

use super::tally::{Extremes, FoundRun, Tally};
use crate::Scenario;
use crate::drivers::cost::{GLANCE, MAX_NODES, Scope, Search, Searched};
use crate::drivers::task::Fuel;
use crate::engine::{Labels, Tosses};

/// Whether the labels are open, and no coin, time-out or loss makes the worst case a matter of luck.
pub fn can_search(scenario: &Scenario) -> bool {
    let setup = scenario.setup();
    setup.labels == Labels::Random
        && setup.nodes() <= MAX_NODES
        && !setup.anonymous
        && !setup.spec().has_terms
        && !setup.goes_on()
        && setup.spec().tosses != Tosses::Unbounded
        && setup.loss == 0
        && setup.duplication == 0
}

/// A tally without trials, which has only what the search has found.
pub async fn searched(scenario: Scenario, fuel: Fuel) -> Tally {
    let found = Search::new(Scope::Chance).up_to(&scenario, GLANCE, &fuel).await;
    Tally { was_searched: true, extremes: extremes(found), ..Tally::default() }
}

fn extremes(found: Searched) -> Option<Extremes> {
    let [best, worst] = [found.best?, found.worst?]
        .map(|it| FoundRun { messages: it.messages, link: it.link().map(String::from) });
    (!found.is_cut_off).then_some(Extremes { best, worst, is_exact: found.is_exact })
}
