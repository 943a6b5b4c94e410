//! The work that the page can ask for.

use super::given::{Given, Texts};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Request {
    Run {
        scenario: Given,
    },
    Digest {
        scenario: Given,
    },
    /// Counts a run's messages against time, for one that is too large to animate.
    Count {
        scenario: Given,
    },
    /// Some trials of an experiment. `Experiment.nextBatch` makes these.
    Batch {
        scenario: Given,
        batch: String,
    },
    /// The best and the worst labels of one point of an experiment.
    Extremes {
        scenario: Given,
    },
    Explore {
        scenario: Given,
        options: Texts,
    },
    /// One batch of an exploration's random runs. `Job.batchesToShare` says which.
    Hunt {
        scenario: Given,
        options: Texts,
        batch: u32,
    },
    Check {
        scenario: Given,
    },
    /// Runs the scenario's tests on `answer`, or else on its own program.
    Test {
        scenario: Given,
        #[tsify(optional)]
        answer: Option<String>,
    },
    Cost {
        scenario: Given,
    },
    Mark {
        scenario: Given,
        answer: String,
    },
    /// Tries one question of a sheet before it is set. `solution` is its author's own answer.
    Vet {
        scenario: Given,
        #[tsify(optional)]
        solution: Option<String>,
    },
    /// Marks a hand-in. Each is the text of a file, or a link or a line.
    #[serde(rename_all = "camelCase")]
    HandIn {
        assignment: String,
        hand_in: String,
    },
}
