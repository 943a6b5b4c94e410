//! Five assignments from real courses, each done with what docs/programs.md says.

use super::{example, run, scenario};
use crate::drivers::explorer::Outcome;
use crate::{Check, check};

fn holds(source: &str, keys: &str) -> Check {
    let found = check(&scenario(source, keys)).unwrap();
    assert_eq!(found.verdict, Outcome::Holds, "{}", found.summary);
    found
}

#[test]
fn hirschberg_sinclair_with_growth_factor_three() {
    let source = &example("hirschberg-sinclair").replace("2**self.phase", "3**self.phase");
    holds(source, "");
    // On 9 ascending labels, 8 nodes lose in phase 0, each after 2 probes and (all but the
    // smallest) 1 reply. The winner probes 1 and 3 hops and back, and then 9, each way.
    let report = run(source, "labels=ascending&topology=ring:9");
    assert_eq!(report.messages, (8 * 2 + 7) + 2 * (2 + 6 + 9));
    assert_eq!(report.by_kind["reply"], 7 + 2 * (1 + 3));
}

#[test]
fn a_one_way_variant_of_it() {
    let source = include_str!("programs/one_way_probes.py");
    holds(source, "");
    // Each smaller label dies at once. The winner's three probes each make one lap.
    assert_eq!(run(source, "labels=ascending&topology=ring:9").messages, 8 + 3 * 9);
    assert!(scenario(source, "").setup().is_one_way());
}

#[test]
fn chang_roberts_in_which_everyone_halts() {
    let source = include_str!("programs/everyone_halts.py");
    holds(source, "announce=true");
    let report = run(source, "labels=1,7,8,3,5,6,4,2&announce=true");
    assert_eq!(
        (report.by_kind["Candidate"], report.by_kind["Elected"], report.output.len()),
        (21, 8, 8)
    );
    assert_eq!(run(example("chang-roberts"), "announce=true").problems[0].kind, "uninformed");
}

#[test]
fn dimension_exchange_on_a_hypercube() {
    let found =
        holds(include_str!("programs/dimension_exchange.py"), "topology=hypercube:3&announce=true");
    let counts: Vec<_> = found.sizes.iter().map(|size| (size.nodes, size.most_messages)).collect();
    assert_eq!(counts, Vec::from_iter((1..=8).map(|d| (1u32 << d, d << d))));
}

#[test]
fn why_lelann_fails_without_fifo() {
    holds(example("lelann"), "");
    let found = check(&scenario(example("lelann"), "fifo=false")).unwrap();
    let failing = found.counterexample.unwrap();
    assert_eq!(failing.setup().nodes(), 2);
    // The smaller label has overtaken the larger, and comes home to a node that has seen no other.
    let reopened = failing.to_link().unwrap().parse().unwrap();
    assert_eq!(crate::run(&reopened).problems[0].kind, "several-leaders");
}
