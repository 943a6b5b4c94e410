//! Graphviz's DOT.
//!
//! It is read here because graphviz-rust refuses parts of the language, and takes twice as long to
//! find a mistake for each level of braces.

use super::Network;
use super::dot_tokens::{Token, Tokens};
use super::draft::{Draft, Link, Node, Numbering, Word};
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::Read;

/// Each level of braces takes room on the stack.
const MAX_DEPTH: usize = 32;
/// `{a b} -- {c d}` makes more links than it has words.
const MAX_LINKS: usize = 1 << 22;

/// Whether the first words, after any comments, are `graph {`, `strict digraph G {` or the like.
pub fn is_dot(text: &str) -> bool {
    let mut tokens = Tokens::new(text);
    if read_head(&mut tokens).is_none() {
        return false;
    }
    // `graph {{0, 1}, {1, 2}}` is a set of links.
    ![Token::Sign('{'), Token::Sign('(')].contains(&tokens.next)
        || text.contains("--")
        || text.contains("->")
}

/// Reads up to the first brace, and says whether the graph is directed.
fn read_head(tokens: &mut Tokens) -> Option<bool> {
    tokens.skip_keyword("strict");
    let is_directed = tokens.skip_keyword("digraph");
    if !is_directed && !tokens.skip_keyword("graph") {
        return None;
    }
    tokens.name();
    tokens.skip('{').then_some(is_directed)
}

pub fn read(text: &str) -> Parsed<Network> {
    let mut parser = Parser { tokens: Tokens::new(text), draft: Draft::default() };
    parser.draft.has_arrows = read_head(&mut parser.tokens).ok_or_else(|| parser.mistake())?;
    parser.body(None, 0)?;
    while parser.tokens.skip(';') {}
    if read_head(&mut parser.tokens).is_some() {
        return Err("this file holds several graphs: keep one".into());
    } else if parser.tokens.next != Token::End {
        return Err(parser.mistake().into());
    }
    parser.draft.finish("a DOT file", &Numbering::Sorted)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    draft: Draft<'a>,
}

/// The attributes that matter to a network.
#[derive(Default)]
struct Attributes<'a> {
    label: Option<Word<'a>>,
    /// Graphviz's converters keep another format's labels here.
    name: Option<Word<'a>>,
    weight: Option<Word<'a>>,
}

impl<'a> Parser<'a> {
    fn mistake(&self) -> String {
        match self.tokens.next {
            Token::End => "this DOT file is cut short: copy all of it".into(),
            _ => format!("this DOT file cannot be read at line {}: correct it", self.tokens.line()),
        }
    }

    fn name(&mut self) -> Read<Word<'a>> {
        self.tokens.name().ok_or_else(|| self.mistake())
    }

    /// Reads up to a closing brace, and gives the nodes that are named there. `weight` is the one
    /// that `edge [weight=…]` has set.
    fn body(&mut self, mut weight: Option<Word<'a>>, depth: usize) -> Read<Vec<Word<'a>>> {
        if depth > MAX_DEPTH {
            return Err(format!("its braces are nested more than {MAX_DEPTH} deep: simplify it"));
        }
        let mut named = Vec::new();
        while !self.tokens.skip('}') {
            if self.tokens.skip_keyword("edge") {
                weight = self.attributes()?.weight.or(weight);
            } else if self.tokens.skip_keyword("node") || self.tokens.skip_keyword("graph") {
                self.attributes()?;
            } else if !self.tokens.skip(';') {
                named.extend(self.statement(&weight, depth)?);
            }
        }
        named.sort();
        named.dedup();
        Ok(named)
    }

    /// Reads nodes, a chain of links or `key=value`, and gives the nodes that it names.
    fn statement(&mut self, weight: &Option<Word<'a>>, depth: usize) -> Read<Vec<Word<'a>>> {
        let is_subgraph = self.is_at_subgraph();
        let mut chain = vec![self.end(weight, depth)?];
        if self.tokens.skip('=') {
            return self.name().map(|_| Vec::new());
        }
        while self.tokens.next == Token::Edge {
            self.tokens.take();
            chain.push(self.end(weight, depth)?);
        }
        let own = self.attributes()?;
        if chain.len() == 1 && !is_subgraph {
            let label = own.label.filter(|label| label != "\\N").or(own.name);
            let nodes =
                chain[0].iter().map(|name| Node { name: name.clone(), label: label.clone() });
            self.draft.nodes.extend(nodes);
            return Ok(chain.concat());
        }
        // Drawings show a weight as the link's label.
        let drawn = own.label.filter(|label| label.parse::<f64>().is_ok());
        let weight = own.weight.or(drawn).or(weight.clone());
        for pair in chain.windows(2) {
            if pair[0].len().saturating_mul(pair[1].len()) > MAX_LINKS - self.draft.links.len() {
                return Err("that is over the limit of 4,194,304 links in a DOT file".into());
            }
            for a in &pair[0] {
                let link =
                    |b: &Word<'a>| Link { ends: [a.clone(), b.clone()], weight: weight.clone() };
                self.draft.links.extend(pair[1].iter().map(link));
            }
        }
        // A node is named even where the other end is an empty subgraph.
        if chain.iter().any(Vec::is_empty) {
            chain.concat().into_iter().for_each(|name| self.draft.node(name));
        }
        Ok(chain.concat())
    }

    fn is_at_subgraph(&self) -> bool {
        match self.tokens.next {
            Token::Plain(word) => word.eq_ignore_ascii_case("subgraph"),
            _ => self.tokens.next == Token::Sign('{'),
        }
    }

    /// The nodes at one end of a link: `a`, `a:port`, `a, b` or `{a b}`.
    fn end(&mut self, weight: &Option<Word<'a>>, depth: usize) -> Read<Vec<Word<'a>>> {
        if self.is_at_subgraph() {
            if self.tokens.skip_keyword("subgraph") {
                self.tokens.name();
            }
            if !self.tokens.skip('{') {
                return Err(self.mistake());
            }
            return self.body(weight.clone(), depth + 1);
        }
        let mut nodes = Vec::new();
        loop {
            nodes.push(self.name()?);
            while self.tokens.skip(':') {
                self.name()?;
            }
            if !self.tokens.skip(',') {
                return Ok(nodes);
            }
        }
    }

    fn attributes(&mut self) -> Read<Attributes<'a>> {
        let mut attributes = Attributes::default();
        while self.tokens.skip('[') {
            while !self.tokens.skip(']') {
                let key = self.name()?;
                let value = if self.tokens.skip('=') { Some(self.name()?) } else { None };
                match &key[..] {
                    "label" => attributes.label = value,
                    "name" => attributes.name = value,
                    "weight" => attributes.weight = value,
                    _ => {}
                }
                _ = self.tokens.skip(',') || self.tokens.skip(';');
            }
        }
        Ok(attributes)
    }
}
