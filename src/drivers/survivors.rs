//! Who survives each round.

use crate::Scenario;
use crate::engine::{Contenders, Halt, NEVER, RecordedRun, Role, Tag};

/// Events between two emptyings of the log.
const BATCH: u64 = 4096;

/// The nodes that have come through a phase so far: the contenders of the next or, after the last, the
/// leaders. `None` if nobody has competed in it.
pub fn survivors_of(phase: usize, run: &dyn RecordedRun) -> Option<Contenders> {
    let entered = run.contenders().get(phase).filter(|entered| entered.count > 0)?;
    Some(run.contenders().get(phase + 1).cloned().unwrap_or_else(|| {
        let leaders = run.leadership().leaders.iter();
        let standing = |&node| {
            let entry =
                entered.named.iter().find(|&&(entered, _)| entered == node).map(|&(_, tag)| tag);
            let own = Tag::Label(run.instance().label(node));
            let carried = Some(run.status(node).carries).filter(|&tag| tag != Tag::Blank);
            (node, entry.or(carried).unwrap_or(own))
        };
        let named: Vec<_> =
            leaders.filter(|&&node| run.status(node).role == Role::Leader).map(standing).collect();
        Contenders { count: named.len() as u32, named }
    }))
}

/// The labels that are still competing after each round, in increasing order. The last round
/// leaves the winner's. `None` if the algorithm has no rounds in which labels compete, or if there
/// are too many to name.
pub fn survivors(scenario: &Scenario) -> Option<Vec<Vec<i64>>> {
    let setup = scenario.setup();
    setup.spec().rounds?;
    let mut run = scenario.observe();
    while run.advance(NEVER, BATCH) != Halt::Finished {
        run.log().clear();
    }
    let labels = |survivors: Contenders| {
        let value = |&(_, tag): &(_, Tag)| match tag {
            Tag::Label(label) => Some(setup.value(label)),
            _ => None,
        };
        let mut labels: Vec<i64> = survivors.named.iter().map(value).collect::<Option<_>>()?;
        labels.sort_unstable();
        (labels.len() == survivors.count as usize).then_some(labels)
    };
    let rounds = setup.spec().phases.len()..run.contenders().len();
    rounds.filter_map(|round| survivors_of(round, &*run)).map(labels).collect()
}
