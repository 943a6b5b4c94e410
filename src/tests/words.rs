//! One word for one thing, in all that a user reads: strings, the page, lessons, examples and docs.

use std::path::Path;

/// The word to use, and the words that must not stand in for it.
const WORDS: [(&str, &str); 10] = [
    ("defeated", "passive"),
    ("candidate", "contender contenders active"),
    ("node", "processor processors vertex vertices"),
    ("link", "edge edges channel channels"),
    ("label", "uid uids"),
    ("starter", "initiator initiators"),
    ("leader", "coordinator coordinators"),
    ("discard, lose or crash", "swallow swallows swallowed swallowing die dies dead killed"),
    ("ascending or descending", "rising falling"),
    ("neighbour", "neighbor neighbors"),
];

/// Where those words are another thing, or somebody else's: a path or a phrase.
const EXCEPTIONS: [&str; 12] = [
    // Readers of other people's files, and writers of them.
    "src/scenario/parse",
    "src/scenario/format",
    "src/scenario/open.rs",
    "src/view/pages/tikz.rs",
    "src/program/message.rs",
    "src/program/mistakes.rs",
    "docs/performance.md",
    "edge list",
    "word processor",
    // A kind of message, whose name is in reports.
    "\"coordinator\"",
    "coordinator message",
    "such an edge",
];

/// Each line of text that a user may read, with its file.
fn gather(path: &Path, root: &Path, lines: &mut Vec<(String, String)>) {
    let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
    if name.contains("tests") || EXCEPTIONS.contains(&&name[..]) {
        return;
    }
    if let Ok(entries) = path.read_dir() {
        return entries.for_each(|entry| gather(&entry.unwrap().path(), root, lines));
    }
    let Ok(text) = std::fs::read_to_string(path) else { return };
    let between = |text: &str, quote, skip| -> Vec<String> {
        text.split(quote).skip(skip).step_by(2).map(String::from).collect()
    };
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = code.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let found = match path.extension().and_then(|extension| extension.to_str()) {
        Some("rs") => {
            let code = crate::text::joined(code, "\n").replace("'\"'", "");
            let strings = between(&code.replace("\\\\", "").replace("\\\"", ""), '"', 1);
            strings.iter().map(|string| format!("\"{string}\"")).collect()
        }
        // Sentences, whether they are in strings or between tags.
        Some("ts" | "tsx") => {
            let pieces = code.flat_map(|line| line.split(|c| "\"`<>{}()=;".contains(c)));
            pieces.filter(|piece| piece.split_whitespace().count() > 3).map(String::from).collect()
        }
        Some("md") => text.lines().map(|line| between(line, '`', 0).concat()).collect(),
        Some("py") => text.lines().map(String::from).collect(),
        _ => Vec::new(),
    };
    lines.extend(found.into_iter().map(|line| (name.clone(), line)));
}

#[test]
fn one_word_is_used_for_one_thing() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut lines = Vec::new();
    for part in ["src", "www", "cli", "docs", "lessons", "README.md"] {
        gather(&root.join(part), root, &mut lines);
    }
    for kind in [".rs", ".tsx", ".md", ".py"] {
        let reads =
            |(file, line): &(String, String)| file.ends_with(kind) && line.contains("label");
        assert!(lines.iter().any(reads), "nothing was read from a {kind} file");
    }
    let mut faults = Vec::new();
    for (file, line) in lines {
        let lower = line.replace("COORDINATOR", "").to_lowercase();
        let lower = EXCEPTIONS.iter().fold(lower, |lower, phrase| lower.replace(phrase, "\0"));
        // The glossary says what other books call things.
        if lower.contains("other books") {
            continue;
        }
        for word in lower.split(|c: char| !c.is_alphabetic()) {
            let wanted = WORDS.iter().find(|entry| entry.1.split(' ').any(|other| other == word));
            faults.extend(wanted.map(|entry| format!("{file}: {} for {word} in: {line}", entry.0)));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
