//! A program's source, as people save and paste it.

/// Without a byte-order mark, Windows line ends, or indentation that every line has. Slides and
/// web pages indent with no-break spaces, which become plain ones.
pub fn clean(raw: &str) -> String {
    let source = raw.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let plainly_indented = |line: &str| {
        let code = line.trim_start_matches([' ', '\t', '\u{a0}']);
        line[..line.len() - code.len()].replace('\u{a0}', " ") + code
    };
    let source = String::from_iter(source.split_inclusive('\n').map(plainly_indented));
    let mut code = source
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let Some(first) = code.next() else {
        return if source.trim().is_empty() { String::new() } else { source };
    };
    let margin = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    source.split_inclusive('\n').map(|line| line.strip_prefix(margin).unwrap_or(line)).collect()
}

/// Whether a file or a paste holds Python.
#[cfg(feature = "web")]
pub fn is_program(text: &str) -> bool {
    let starts = |line: &str| {
        ["class ", "def "].iter().any(|word| line.starts_with(word)) && line.contains(['(', ':'])
    };
    text.lines()
        .map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']))
        .any(|line| starts(line) || line.starts_with("from hustings "))
}

/// Whether Python source holds tests, and not a program.
#[cfg(feature = "web")]
pub fn is_tests(text: &str) -> bool {
    let imports =
        ["from hustings.testing ", "import hustings.testing", "from hustings import testing"];
    clean(text).lines().any(|line| imports.iter().any(|start| line.starts_with(start)))
}
