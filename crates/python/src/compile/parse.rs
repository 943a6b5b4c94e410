//! From text to a syntax tree, with errors in a beginner's words.

use crate::Failure;
use crate::limits::{NESTING, SOURCE_BYTES};
use ruff_python_ast::token::TokenKind as Token;
use ruff_python_ast::{ModModule, PySourceType, Stmt};
use ruff_python_parser::{LexicalErrorType as Lexical, Mode, ParseError, ParseErrorType as Error};
use ruff_text_size::{Ranged, TextSize};

/// Where each line starts.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub(super) fn of(source: &str) -> Self {
        let ends = source.match_indices(['\n', '\r']);
        let ends = ends.filter(|(at, _)| !source[*at..].starts_with("\r\n"));
        Self(std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect())
    }

    pub(super) fn at(&self, offset: TextSize) -> u32 {
        self.0.partition_point(|start| *start <= offset.to_usize()) as u32
    }

    /// The text up to the end of a line.
    fn through<'a>(&self, source: &'a str, line: usize) -> &'a str {
        &source[..self.0.get(line).copied().unwrap_or(source.len())]
    }

    /// The first line such that the text up to its end has a property that longer texts keep.
    fn first(&self, source: &str, holds: impl Fn(&str) -> bool) -> u32 {
        let lines: Vec<usize> = (1..=self.0.len()).collect();
        lines.partition_point(|line| !holds(self.through(source, *line))) as u32 + 1
    }
}

pub(super) fn parse(source: &str, lines: &Lines) -> Result<Vec<Stmt>, Failure> {
    if source.len() > SOURCE_BYTES {
        let size = source.len();
        return Err(Failure::new(
            1,
            format!("The program has {size} bytes. The limit is {SOURCE_BYTES}"),
        ));
    }
    // The page leaves out the table of names, and a program must mean the same everywhere.
    if let Some(at) = source.find("\\N{") {
        let line = lines.at(TextSize::of(&source[..at]));
        return Err(Failure::new(line, "`\\N{...}` is not supported here")
            .cure("Type the character itself."));
    }
    let shape = Shape::of(source);
    if let Some(fault) = shape.fault {
        return Err(Failure::new(
            lines.first(source, |text| Shape::of(text).fault.is_some()),
            fault,
        ));
    }
    let error = match ruff_python_parser::parse_module(source) {
        Ok(parsed) => {
            let ModModule { body, .. } = parsed.into_syntax();
            return Ok(body.into_iter().collect());
        }
        Err(error) => error,
    };
    let failure = explain(source, lines, &error);
    if let Some(&(closer, token)) = shape.open.first() {
        let line = lines.first(source, |text| Shape::of(text).opened > token);
        if line <= failure.line
            && !matches!(error.error, Error::Lexical(Lexical::UnclosedStringError))
        {
            return Err(Failure::new(line, "SyntaxError: a bracket on this line was never closed")
                .cure(format!("Add the missing {closer}.")));
        }
    }
    Err(failure)
}

/// The text of each token, without comments, spacing, docstrings and the quotes of strings.
/// Source that is too large or too deep to parse is split at white space instead.
pub fn code_tokens(source: &str) -> Vec<&str> {
    if source.len() > SOURCE_BYTES || Shape::of(source).fault.is_some() {
        return source.split_whitespace().collect();
    }
    let parsed = ruff_python_parser::parse_unchecked_source(source, PySourceType::Python);
    let is_code = |kind: Token| {
        !kind.is_trivia() && !matches!(kind, Token::Indent | Token::Dedent | Token::EndOfFile)
    };
    let tokens: Vec<_> = parsed.tokens().iter().filter(|token| is_code(token.kind())).collect();
    let mut texts = Vec::new();
    for line in tokens.split(|token| token.kind() == Token::Newline) {
        let is_docstring = line.iter().all(|token| token.kind() == Token::String);
        if is_docstring {
            continue;
        }
        for token in line {
            texts.push(source[token.range()].trim_matches(['"', '\'']));
        }
    }
    texts
}

/// How brackets and operators nest. The parser and the compiler recurse that deeply.
#[derive(Default)]
struct Shape {
    fault: Option<&'static str>,
    /// The closer that each open bracket awaits, and how many were opened before it.
    open: Vec<(Token, usize)>,
    opened: usize,
}

impl Shape {
    fn of(source: &str) -> Self {
        let mut shape = Self::default();
        let mut lexer = ruff_python_parser::lexer::lex(source, Mode::Module);
        // A comma goes back to the depth `floor`. Each open bracket keeps both from outside it.
        let mut indent = 0;
        let mut depth = 0;
        let mut floor = 0;
        let mut outer = Vec::new();
        loop {
            let token = lexer.next_token();
            match token {
                Token::EndOfFile => return shape,
                Token::Indent => indent += 2,
                Token::Dedent => indent = 2.max(indent) - 2,
                Token::Newline if outer.is_empty() => (depth, floor) = (0, 0),
                Token::Comma | Token::Semi => depth = floor,
                Token::Lpar | Token::Lsqb | Token::Lbrace => {
                    let closer = match token {
                        Token::Lpar => Token::Rpar,
                        Token::Lsqb => Token::Rsqb,
                        _ => Token::Rbrace,
                    };
                    shape.open.push((closer, shape.opened));
                    shape.opened += 1;
                    // The fields of an f-string stand side by side.
                    outer.push((depth + usize::from(token != Token::Lbrace), floor));
                    depth += 2;
                    floor = depth;
                }
                Token::Rpar | Token::Rsqb | Token::Rbrace => {
                    if shape.open.pop().is_none_or(|(closer, _)| closer != token) {
                        shape.fault =
                            Some("SyntaxError: this closing bracket matches no opening bracket");
                        return shape;
                    }
                    (depth, floor) = outer.pop().unwrap_or_default();
                }
                Token::Lambda | Token::For | Token::Yield => {
                    (depth, floor) = (depth + 1, depth + 1)
                }
                Token::Colon if outer.is_empty() => (depth, floor) = (depth + 1, depth + 1),
                Token::And | Token::Or | Token::None | Token::True | Token::False => {}
                _ if token.is_operator() || token.is_keyword() => depth += 1,
                _ => {}
            }
            if indent + depth > NESTING {
                shape.fault = Some("This line is nested too deeply. Split it into simpler lines");
                return shape;
            }
        }
    }
}

fn explain(source: &str, lines: &Lines, error: &ParseError) -> Failure {
    let line = lines.at(error.location.start()).min(lines.at(TextSize::of(source.trim_end())));
    let text = lines.through(source, line as usize)[lines.0[line as usize - 1]..].trim();
    let said = error.error.to_string();
    let indentation =
        "Lines of one block must start with the same spaces. Do not mix tabs and spaces.";
    let (message, cure) = match &error.error {
        Error::UnexpectedIndentation => {
            ("IndentationError: unexpected indent".into(), Some(indentation))
        }
        Error::Lexical(Lexical::IndentationError) => (
            "IndentationError: unindent does not match any outer indentation level".into(),
            Some(indentation),
        ),
        _ if said.starts_with("Expected an indented block") => (
            format!("IndentationError: e{}", &said[1..]),
            Some("Indent the lines of the block, or write `pass` if it has none."),
        ),
        _ => {
            let mut letters = said.chars();
            let first = letters.next().unwrap_or(' ').to_ascii_lowercase();
            (format!("SyntaxError: {first}{}", letters.as_str()), cure(text, &error.error))
        }
    };
    Failure { line, message, cure: cure.map(Into::into) }
}

/// The likely slip behind a syntax error on this line.
fn cure(line: &str, error: &Error) -> Option<&'static str> {
    const SLIPS: [(&[&str], &str); 8] = [
        (&["“", "”", "‘", "’"], "Use straight quotes: \" or '."),
        (&["\u{a0}"], "This line has a non-breaking space. Type its spaces again."),
        (&["else if", "elseif", "elsif"], "Python writes `elif`."),
        (&["&&"], "Python writes `and`."),
        (&["||"], "Python writes `or`."),
        (&["++"], "Python writes `+= 1`."),
        (&["=>", "=<", "≥", "≤", "≠", "<>"], "Python writes `>=`, `<=` and `!=`."),
        (&["print \"", "print '"], "Write `print(...)`, with brackets."),
    ];
    if let Some((_, cure)) =
        SLIPS.iter().find(|(slips, _)| slips.iter().any(|it| line.contains(it)))
    {
        return Some(cure);
    }
    match error {
        Error::ExpectedToken { expected: Token::Colon, found: Token::Equal } => {
            Some("To compare, write `==`.")
        }
        Error::ExpectedToken { expected: Token::Colon, .. } => Some("End the line with a colon."),
        _ if line.starts_with("//") => Some("A comment starts with `#`."),
        _ if line.replace("!=", "").contains('!') => Some("Python writes `not`."),
        _ => None,
    }
}
