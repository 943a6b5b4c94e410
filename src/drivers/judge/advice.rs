//! What a program probably meant to declare. Advice never changes a verdict.

use super::cases::{Case, Cases, Faults};
use super::findings::{Refutation, WinningEnd};
use super::labels::Style;
use crate::drivers::run::{Played, play};
use crate::drivers::task::Fuel;
use crate::engine::verdict::Failure;

/// On two nodes the wrong label is always the other end, so it takes larger networks to tell.
const SIZES: [u32; 6] = [5, 6, 7, 8, 9, 16];
const STYLES: [Style; 3] = [Style::Ascending, Style::Descending, Style::Shuffled];
const WORK_PER_RUN: u64 = 1_000_000;

/// If a program fails only by its choice of leader: whom it does elect.
pub async fn winning_end(
    refutation: &Refutation,
    cases: &Cases<'_>,
    fuel: &Fuel,
) -> Option<WinningEnd> {
    let failed = refutation.played.as_ref()?;
    let is_program = failed.run.setup().spec().is_program();
    if !is_program || failed.verdict.ok() || !has_one_leader(failed) || cases.has_repeats() {
        return None;
    }
    let mut ends = vec![end_of(failed)];
    for nodes in SIZES {
        let Ok(network) = cases.entry.own_network().resized(nodes) else { continue };
        for labels in STYLES {
            let network = network.clone();
            let case =
                Case { network, labels, faults: Faults::None, longest_delay: None, seed: nodes };
            if let Some(scenario) = cases.scenario(&case) {
                let played = play(&scenario, WORK_PER_RUN, fuel).await.filter(has_one_leader)?;
                ends.push(end_of(&played));
            }
        }
    }
    let usual =
        if failed.run.setup().elect_min { WinningEnd::Smallest } else { WinningEnd::Largest };
    match ends[..] {
        [first, _, ..] if ends.iter().all(|&end| end == first) => Some(first),
        // A program that nearly always elects the right label has a mistake, and no other rule.
        _ if 2 * ends.iter().filter(|&&end| end == usual).count() < ends.len() => {
            Some(WinningEnd::Neither)
        }
        _ => None,
    }
}

fn has_one_leader(played: &Played) -> bool {
    let is_about_who = |failure: &Failure| matches!(failure, Failure::WrongLeader { .. });
    played.verdict.leaders.len() == 1 && played.verdict.failures.iter().all(is_about_who)
}

fn end_of(played: &Played) -> WinningEnd {
    let labels = played.scenario.values();
    match Some(&labels[played.verdict.leaders[0] as usize]) {
        winner if winner == labels.iter().min() => WinningEnd::Smallest,
        winner if winner == labels.iter().max() => WinningEnd::Largest,
        _ => WinningEnd::Neither,
    }
}
