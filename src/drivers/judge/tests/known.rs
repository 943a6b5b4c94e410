//! The programs of tests/programs, whose names give their marks.

use super::*;
use crate::drivers::exercise::mark;

#[test]
fn each_program_gets_its_known_mark_from_check_and_from_marking() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
    let mut paths = Vec::from_iter(std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "py"));
    paths.sort();
    let mut misjudged = Vec::new();
    for path in &paths {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let source = std::fs::read_to_string(path).unwrap();
        let keys = source.lines().next().unwrap().strip_prefix("# question: {").unwrap();
        let question = Scenario::from_file(&format!(r#"{{"exercise": "program", {keys}"#)).unwrap();
        let marked = mark(&question, &source).unwrap();
        if marked.incomplete || marked.correct != name.starts_with("right") {
            misjudged.push(format!("{name}: {}", marked.feedback));
        }
        if !marked.correct {
            let link = question.to_link().unwrap();
            assert_eq!(judged(&link[1..], &source).summary, marked.reason, "{name}");
        }
    }
    assert!(paths.len() >= 30 && misjudged.is_empty(), "{}", misjudged.join("\n"));
}
