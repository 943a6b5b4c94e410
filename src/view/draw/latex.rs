//! Any text, as LaTeX that prints it.

/// Symbols that pdfLaTeX has only in mathematics.
const SYMBOLS: [(char, &str); 24] = [
    ('−', "-"),
    ('×', "\\times"),
    ('·', "\\cdot"),
    ('±', "\\pm"),
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('≈', "\\approx"),
    ('∞', "\\infty"),
    ('√', "\\surd"),
    ('→', "\\to"),
    ('←', "\\gets"),
    ('↔', "\\leftrightarrow"),
    ('∈', "\\in"),
    ('²', "^2"),
    ('³', "^3"),
    ('₂', "_2"),
    ('Θ', "\\Theta"),
    ('Ω', "\\Omega"),
    ('Δ', "\\Delta"),
    ('α', "\\alpha"),
    ('β', "\\beta"),
    ('δ', "\\delta"),
    ('π', "\\pi"),
];

pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '#' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', c]),
            // The default text font lacks these, and prints other signs in their place.
            '\\' | '$' | '^' | '~' | '<' | '>' | '|' | '"' => {
                out += &format!("\\texttt{{\\char{}}}", u32::from(c));
            }
            // Each of these would join the sign before it: `--` is a dash.
            '-' | '`' | '\'' if out.ends_with(['-', '`', '\'', '!', '?']) => {
                out.extend(['{', '}', c])
            }
            _ if c.is_control() => out.push(' '),
            _ => match SYMBOLS.iter().find(|&&(symbol, _)| symbol == c) {
                Some((_, command)) => out += &format!("${command}$"),
                None => out.push(c),
            },
        }
    }
    out
}

/// Preamble lines that let pdfLaTeX print a code for each character of `body` that it has no glyph
/// for. Other engines skip them, and use their own fonts.
pub fn stand_ins(body: &str) -> String {
    let has_glyph = |c: char| {
        c.is_ascii()
            || "–—‘’“”…¡¿\u{a0}".contains(c)
            || ('À'..='ž').contains(&c) && !"ÐðÞþ÷ĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c)
    };
    let mut missing: Vec<u32> = body.chars().filter(|&c| !has_glyph(c)).map(u32::from).collect();
    missing.sort_unstable();
    missing.dedup();
    let declare = |code| format!("  \\DeclareUnicodeCharacter{{{code:04X}}}{{[U+{code:04X}]}}\n");
    match missing.into_iter().map(declare).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!(
            "% pdfLaTeX has no glyph for these. Use LuaLaTeX, with a font that has.\n\
             \\ifdefined\\DeclareUnicodeCharacter\n{lines}\\fi\n"
        ),
    }
}
