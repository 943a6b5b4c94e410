//! The runs that Watch shows side by side.

use crate::Scenario;
use crate::text::listed;

/// The most algorithms that Watch shows at once.
pub const MAX_LANES: usize = 4;

pub struct Race {
    /// The scenario itself, and then each algorithm in `compare` on the same network.
    pub scenarios: Vec<Scenario>,
    /// Why some of `compare` is not shown; empty if all of it is.
    pub note: String,
}

impl Race {
    pub fn of(scenario: &Scenario) -> Self {
        let (mut scenarios, mut notes, mut surplus) = (vec![scenario.clone()], vec![], vec![]);
        let own = scenario.setup().spec().id;
        for id in scenario.list("compare").filter(|&id| id != "none" && id != own) {
            if scenarios.len() == MAX_LANES {
                surplus.push(id.to_string());
                continue;
            }
            match scenario.rival(id) {
                Ok(rival) => scenarios.push(rival),
                Err(error) => notes.push(format!("Watch leaves out {id}. {error}")),
            }
        }
        if !surplus.is_empty() {
            let surplus = listed(surplus);
            notes.push(format!(
                "Watch shows at most {MAX_LANES} algorithms, so it leaves out {surplus}."
            ));
        }
        Self { scenarios, note: notes.join(" ") }
    }
}
