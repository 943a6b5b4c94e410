//! Tries a `formula` question at each of its sizes.

use super::{Draw, FIRST_SEED, SEEDS, Vetting, refusal};
use crate::drivers::exercise::formula;
use crate::drivers::task::Fuel;
use crate::engine::Labels;
use crate::text::{joined, rounded};
use crate::{Result, Scenario};
use std::collections::BTreeMap;

/// A line fits any two points, so it would pass with fewer sizes than this.
const FEWEST_SIZES: usize = 3;

pub async fn try_out(question: &Scenario, fuel: &Fuel) -> Result<Vetting> {
    let mut values = BTreeMap::new();
    for sized in formula::sized(question)? {
        let value = formula::expected(&sized, fuel).await?;
        for seed in FIRST_SEED..FIRST_SEED + SEEDS {
            if formula::expected(&sized.reseeded(seed), fuel).await? == value {
                continue;
            }
            let order =
                Draw { what: "the order of the labels", cure: "Make them ascending or descending" };
            let unseen = if sized.setup().labels == Labels::Random { order } else { Draw::UNKNOWN };
            return Draw::of(&sized).unwrap_or(unseen).refusal();
        }
        values.insert(sized.setup().nodes(), value);
    }
    if values.len() < FEWEST_SIZES {
        return refusal("With fewer than three sizes, a wrong formula fits too. Give more sizes.");
    }
    let points = values.iter().map(|(nodes, value)| format!("{nodes} → {}", rounded(*value)));
    Ok(Vetting {
        caveat: Some("Every student has the same answer, so it can be copied.".into()),
        example: Some(format!("The formula must give: {}.", joined(points, "; "))),
        ..Vetting::default()
    })
}
