//! Mutated links, pastes and files, and everything that the page does with those it accepts.
//! `HUSTINGS_EFFORT=250 cargo test --lib fuzz` searches for longer.

use super::support::{Dice, cases, link, pairs};
use crate::drivers::exercise::{mark, question};
use crate::drivers::experiment::Sweep;
use crate::drivers::tests::playback::watched;
use crate::engine::Winner;
use crate::scenario::Position;
use crate::scenario::tests::keys::{VALUES, given};
use crate::view::draw::palette::Palette;
use crate::view::draw::picture::point;
use crate::view::layout::Camera;
use crate::view::pages::form;
use crate::{Report, Result, Scenario, run};

const SPLINTERS: &str = "0|1|2|3|7|-1|00|000|255|4294967295|4294967296|9007199254740991|1e9|1e+3|\
    1e15|99999999999999999999|.|..|,|;| |\t|\n|\r\n|-|--|:|@|=|&|#|?|%|%2|%23|%26|%00|+|x|^|(|)|[|]|\
    {|}|\"|'|\\|/|>|<-|é|−|…|\u{feff}|\u{a0}|😀|none|all|random|null|end|lost|t|amp;|dtype|[1] |) [";
const PASTES: &[(&str, &str)] = &[
    ("labels", "Label\r\n3\r\n1\r\n\r\n-2\r\n2"),
    ("labels", "x = array([[5, 3, 8], [1, 9, 2]], dtype=int32)"),
    ("labels", "[1] 4 4 2\n[4] 1.0e+01"),
    ("topology", "from,to\n0,1\n1,2\n2,0\n2,3"),
    ("topology", "graph:0-1-2,4-5,6"),
    ("topology", "edges = [(0, 1), (1, 2)]"),
];

pub fn mutated(text: &str, dice: &mut Dice) -> String {
    let splinters: Vec<&str> = SPLINTERS.split('|').collect();
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..dice.pick(&[0, 1, 1, 1, 2, 4]) {
        let digits: Vec<usize> = (0..chars.len()).filter(|&at| chars[at].is_numeric()).collect();
        let aimed = !digits.is_empty() && dice.below(2) == 0;
        let from = if aimed { dice.pick(&digits) } else { dice.below(chars.len() + 1) };
        let to = chars.len().min(from + dice.pick(&[0, 1, 1, 1, 3, 12]));
        let new: Vec<char> = match dice.below(5) {
            0 => Vec::new(),
            1 => chars[from..to].repeat(2),
            _ if aimed => splinters[dice.below(16)].chars().collect(),
            _ => dice.pick(&splinters).chars().collect(),
        };
        chars.splice(from..to, new);
    }
    chars.into_iter().collect()
}

/// A scenario with a few keys of every sort.
fn decorated(dice: &mut Dice) -> Scenario {
    let (algorithm, key, value, _) = dice.pick(VALUES);
    let mut scenario = match dice.below(2) {
        0 => dice.scenario(),
        _ => given(algorithm, key, value).unwrap(),
    };
    for _ in 0..dice.below(6) {
        let (_, key, value, _) = dice.pick(VALUES);
        if let Ok((edited, _)) = scenario.edited(key, value) {
            scenario = edited;
        }
    }
    scenario
}

fn attempt(dice: &mut Dice) -> (String, Option<Result<Scenario>>) {
    let base = decorated(dice);
    let paste = dice.pick(PASTES);
    let own = dice.pick(VALUES);
    let kind = dice.below(4);
    let source = [&link(&base), &base.to_file().unwrap(), paste.1, own.2][kind].to_string();
    let text = mutated(&source, dice);
    let read = || match kind {
        0 => Scenario::from_link(&text),
        1 => Scenario::from_file(&text),
        2 => pairs(&[("algorithm", "echo-extinction"), (paste.0, &text)]),
        _ => base.edited(own.1, &text).map(|edit| edit.0),
    };
    let read = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
    (format!("{text:?} (into {base:?})"), read.ok())
}

/// "ok" must at least mean the right number of leaders, and the best label where all compete.
fn check_verdict(scenario: &Scenario, report: &Report) {
    let setup = scenario.setup();
    let instance = scenario.instance();
    assert_eq!(report.ok, report.problems.is_empty());
    assert!(report.messages <= setup.limit);
    if !report.ok || setup.guarantee().is_none() {
        return;
    }
    // The leader of an older term may not have heard that it has been replaced.
    let current = report.leaders.iter().filter(|leader| leader.term == report.leaders[0].term);
    let leaders = current.count() as u32;
    let promised = setup.guarantee();
    let only_starters = promised.winner == Winner::BestStarter && !setup.everyone_starts();
    let may_be_fewer = only_starters || setup.until_elected;
    assert!(
        leaders == promised.leaders || (may_be_fewer && (1..promised.leaders).contains(&leaders))
    );
    let has_all = leaders == promised.leaders;
    if promised.winner == Winner::Best && has_all && instance.faults.all().is_empty() {
        let able = (0..setup.nodes()).filter(|&node| instance.deposed != Some(node));
        let values = able.map(|node| setup.value(instance.label(node)));
        let best = if setup.elect_min { values.min() } else { values.max() };
        assert_eq!(Some(report.leaders[0].label), best);
    }
}

fn use_fully(read: &Scenario, dice: &mut Dice) {
    let clean = link(read);
    assert_eq!(Scenario::from_link(&clean).map(|again| link(&again)).as_ref(), Ok(&clean));
    assert_eq!(Scenario::from_file(&read.to_file().unwrap()).map(|again| link(&again)), Ok(clean));
    if read.setup().nodes() > 40 {
        return;
    }
    let limit = read.setup().limit.min(1500).to_string();
    let scenario = &read.with(&[("limit", &limit)]).unwrap();
    let report = run(scenario);
    check_verdict(scenario, &report);
    assert_eq!(form::form(scenario).nodes, scenario.setup().nodes());

    let mut watch = watched(scenario);
    assert_eq!(watch.report(0), Some(&report));
    let somewhere = Position { ticks: dice.below(9) as u64, events: dice.below(3) as u64 };
    watch.seek(dice.pick(&[watch.position, somewhere, Position::END]));
    assert!(watch.status().lanes[0].messages <= report.messages as f64);
    let size = point(500.0, 400.0);
    let palette = Palette::of(true);
    let pictures = watch.chart(true).draw(size, palette).svg
        + &watch.svg(size, Camera::default(), palette, |panel| panel != "diagram").unwrap();
    assert!(!pictures.contains("NaN"));
    if let Ok(Some(asked)) = question(scenario)
        && ["winner", "count", "worst", "best"].contains(&&asked.kind[..])
        && (asked.labels.len() < 7 || dice.below(50) == 0)
    {
        let answer = if asked.labels.is_empty() { "3".into() } else { asked.labels.join(",") };
        let messages = mark(scenario, &answer).unwrap().messages;
        // An arrangement is marked without them.
        let fixed = scenario.get("schedule").or(scenario.get("coins")).is_some();
        assert!(messages == report.messages || fixed && !asked.labels.is_empty());
        _ = mark(scenario, &mutated(&answer, dice));
    }
    let sizes = format!("{},{}", scenario.setup().nodes(), dice.pick(&[1, 2, 4, 27, 36]));
    let chart = dice.pick(&["messages", "time", "distribution", "tail", "ranks"]);
    let brief = scenario.with(&[("sizes", &sizes), ("trials", "2"), ("chart", chart)]).unwrap();
    // At n = 1, n ln n is 0.
    let brief = brief.with(&[("per", "node")]).unwrap();
    let Ok(sweep) = Sweep::new(&brief) else { return };
    let Ok(mut experiment) = sweep.experiment() else { return };
    experiment.finish().unwrap();
    assert!(experiment.summaries().iter().all(|summary| summary.trials == 2));
    crate::drivers::tests::sweeps::draw(&brief, &sweep, &experiment);
}

#[test]
fn whatever_is_accepted_can_be_used() {
    let rounds = cases(4000).end;
    let mut accepted = 0;
    let mut failures = Vec::new();
    for round in 0..rounds {
        let mut dice = Dice::new(round);
        match attempt(&mut dice) {
            (input, None) => failures.push(input),
            (input, Some(Err(error))) => {
                let name = if error.key == "markdown" { "lesson" } else { &error.key };
                let blames = [&error.key, name].iter().any(|it| error.message.contains(it))
                    || error.line.is_some();
                let named = blames && error.message.len() < 900;
                assert!(named, "{input}: {error:?}");
            }
            (_, Some(Ok(read))) => {
                accepted += 1;
                let used = std::panic::AssertUnwindSafe(|| use_fully(&read, &mut dice));
                failures.extend(std::panic::catch_unwind(used).err().map(|_| link(&read)));
            }
        }
        if failures.len() >= 10 {
            break;
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!((rounds / 5..rounds * 4 / 5).contains(&accepted), "{accepted} were accepted");
}
