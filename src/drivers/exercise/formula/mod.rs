//! `formula`: the answer is a formula in n, which must equal the messages, or `ask`, at each size.

mod typed;

pub use typed::clean as read;

use super::{Finding, Standing, names};
use crate::drivers::task::Fuel;
use crate::drivers::testing;
use crate::engine::Labels;
use crate::text::{joined, rounded};
use crate::{Error, Result, Scenario};
use hustings_python::Data;

const MAX_NODES: u32 = 256;
const MAX_SIZES: usize = 32;
/// Without `sizes`, each of these that the kind of network can have. They are odd and even, and
/// enough of them are squares, cubes and powers of two for a torus or a hypercube.
const USUAL_SIZES: [u32; 13] = [3, 4, 5, 6, 7, 8, 9, 12, 16, 25, 27, 32, 64];
const ROUNDING_ERROR: f64 = 1e-6;
const MESSAGES: &str = "net.messages";

/// The question on each size of network. A node that a key names keeps its rank, from the nearer end.
pub fn sized(question: &Scenario) -> Result<Vec<Scenario>> {
    let labels = &question.given().run.labels;
    let on = |&nodes: &u32| {
        if nodes > MAX_NODES {
            return Err(Error::value("sizes", &nodes.to_string(), "use 256 nodes or fewer."));
        }
        let resized =
            question.unlabelled(nodes)?.changed(|keys| keys.run.labels = labels.clone())?;
        Ok(resized)
    };
    if matches!(labels, Some(Labels::Listed { .. })) {
        let cure = "A formula is about every size, so its labels cannot be listed. Choose ascending or descending.";
        return Err(Error::new("labels", cure));
    }
    let all: Vec<Scenario> = match &question.given().sweep.sizes {
        Some(sizes) if sizes.len() > MAX_SIZES => {
            return Err(Error::new(
                "sizes",
                format!("A formula is tried at {MAX_SIZES} sizes or fewer."),
            ));
        }
        Some(sizes) => sizes.iter().map(on).collect::<Result<_>>()?,
        None => USUAL_SIZES.iter().flat_map(on).collect(),
    };
    if all.is_empty() {
        let cure = "a formula needs a network that comes in many sizes, such as a ring.";
        return Err(Error::value("topology", &question.network(), cure));
    }
    Ok(all)
}

pub fn rules(question: &Scenario) -> Result<Vec<String>> {
    let sizes = joined(sized(question)?.iter().map(|sized| sized.setup().nodes()), ", ");
    Ok(vec![format!("The picture shows one size. Your formula must be exact for n = {sizes}.")])
}

/// What the formula must give for one of [`sized`].
pub async fn expected(sized: &Scenario, fuel: &Fuel) -> Result<f64> {
    let named = names::filled_in(sized, sized);
    let ask = named.given().exercise.ask.as_deref().unwrap_or(MESSAGES);
    match testing::ask(&sized.bare(), ask, fuel).await? {
        Data::Int(number) => Ok(number as f64),
        Data::Float(number) => Ok(number),
        _ => Err(Error::value("ask", ask, "a formula gives a number, so this must be one too.")),
    }
}

pub(super) async fn mark(question: &Scenario, clean: &str, fuel: &Fuel) -> Result<Finding> {
    let formula = typed::read(clean).map_err(|cure| super::typed::unclear(clean, &cure))?;
    for sized in sized(question)? {
        let run = Some(sized.bare());
        let expected = match expected(&sized, fuel).await {
            Ok(expected) => expected,
            Err(error) => return Ok(Finding::faulty_question(&error, run)),
        };
        let nodes = sized.setup().nodes();
        let given = formula.value(&|_| nodes.into());
        if !given.is_finite() || (given - expected).abs() > ROUNDING_ERROR {
            let given = if given.is_finite() { rounded(given) } else { "no number".into() };
            let expected = rounded(expected);
            let reason =
                format!("For n = {nodes} the formula gives {given}, but the run gives {expected}.");
            return Ok(Finding::new(Standing::Wrong, reason, run));
        }
    }
    let reason = "The formula is exact at every size that was tried.";
    Ok(Finding::new(Standing::Right, reason.into(), Some(question.bare())))
}
