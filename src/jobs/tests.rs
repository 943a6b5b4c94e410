//! Jobs, asked for and answered in the JSON that the page uses.

use super::{Job, from_json, json};
use crate::drivers::experiment::Sweep;
use crate::tests::support::{refused, scenario};
use crate::{Result, Trials};
use serde_json::{Value, json as value};

fn started(request: &Value) -> Result<Job> {
    Job::new(from_json(&request.to_string())?)
}

/// The outcome's value, which must not depend on how the work is cut.
fn performed(request: Value) -> Value {
    let [sliced, whole] = [500, u32::MAX].map(|budget| {
        let mut job = started(&request).unwrap();
        while !job.advance(budget.into()) {}
        serde_json::to_value(job.outcome().unwrap()).unwrap()
    });
    assert_eq!(sliced, whole, "{request}");
    assert_eq!(whole["kind"], request["kind"]);
    whole["value"].clone()
}

#[test]
fn a_run_is_the_same_whichever_job_makes_it() {
    let link = "topology=ring:100&labels=descending";
    let report = performed(value!({ "kind": "run", "scenario": link }));
    assert_eq!(report["messages"], 100 * 101 / 2);
    let keys = value!({ "topology": "ring:100", "labels": "descending", "seed": null });
    assert_eq!(performed(value!({ "kind": "count", "scenario": keys }))["report"], report);
    let digest = performed(value!({ "kind": "digest", "scenario": link }));
    assert_eq!(digest, crate::digest(&scenario(link)));
}

#[test]
fn a_job_says_how_far_it_has_come() {
    let request = value!({ "kind": "run", "scenario": "topology=ring:100&labels=descending" });
    let mut job = started(&request).unwrap();
    assert!(!job.advance(1000));
    assert!((900..2000).contains(&job.progress().messages));
}

#[test]
fn batches_add_up_to_the_experiment() {
    let ring = scenario("topology=ring:8");
    let mut experiment = Sweep::as_given(&ring, Trials::All, &[]).unwrap().experiment().unwrap();
    while let Some((at, batch)) = experiment.next_batch() {
        let batch = json(&batch).unwrap();
        let tally =
            performed(value!({ "kind": "batch", "scenario": "topology=ring:8", "batch": batch }));
        experiment.points[at].tally.absorb(&from_json(tally.as_str().unwrap()).unwrap());
    }
    // 8 times the eighth harmonic number.
    assert_eq!(experiment.summaries()[0].exact_mean.as_deref(), Some("761/35"));
}

#[test]
fn an_exploration_takes_limits_and_keys_as_options() {
    let request = |labels: &str, options: Value| value!({ "kind": "explore", "scenario": { "labels": labels }, "options": options });
    assert_eq!(performed(request("3,1,2", value!({})))["verdict"], "holds");
    let violated = performed(request("3,1,3", value!({})));
    assert_eq!(violated["verdict"], "violated");
    assert_eq!(violated["counterexample"]["labels"], value!([3, 1, 3]));
    assert_eq!(performed(request("3,1,2", value!({ "failures": "1" })))["verdict"], "violated");
    let limited = value!({ "maxStates": "2", "runs": "0", "reduce": "false" });
    assert_eq!(performed(request("4,3,2,1", limited))["verdict"], "incomplete");
    let no_states = request("3,1,2", value!({ "maxStates": "0" }));
    refused(started(&no_states), "maxStates", "from 1", "no states");
}

#[test]
fn an_answer_is_marked() {
    for (answer, is_correct) in [("8", true), ("7", false)] {
        let request = value!({ "kind": "mark", "scenario": "labels=1,7,8&exercise=winner", "answer": answer });
        assert_eq!(performed(request)["correct"], is_correct);
    }
}

#[test]
fn a_run_that_cannot_fit_is_refused_before_it_starts() {
    let request =
        value!({ "kind": "run", "scenario": "algorithm=refai-hypercube&topology=hypercube:22" });
    refused(started(&request), "topology", "of memory", "a huge hypercube");
}

#[test]
fn a_cost_search_reports_each_size_and_does_not_depend_on_its_slices() {
    let request = value!({ "kind": "cost", "scenario": "algorithm=minmax&sizes=3-6,12" });
    let whole = performed(request.clone());
    let mut job = started(&request).unwrap();
    let mut sizes = Vec::new();
    while !job.advance(100) {
        if let Some(so_far) = job.progress().cost {
            let points = serde_json::to_value(&so_far.worst.points).unwrap();
            sizes.push(so_far.worst.points.len());
            assert!(
                whole["worst"]["points"]
                    .as_array()
                    .unwrap()
                    .starts_with(points.as_array().unwrap())
            );
        }
    }
    assert_eq!(sizes, [1, 2, 3, 4]);
}
