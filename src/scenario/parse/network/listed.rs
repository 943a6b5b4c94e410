//! A network that has been read: its graph, its clean form, and what to tell the user about it.

use super::names::Names;
use super::{CURE, choose};
use crate::Reading;
use crate::engine::{Graph, NodeId};
use crate::scenario::parse::refusal::{Parsed, Refusal};
use crate::scenario::parse::skipped::Skipped;
use crate::scenario::parse::text;
use crate::text::{counted, excerpt, joined, listed};
use std::fmt::Write;
use std::sync::Arc;

pub struct Network {
    pub graph: Arc<Graph>,
    /// The value of `topology`.
    pub clean: String,
    names: Names,
    /// Such as "a DOT file".
    form: &'static str,
    /// The source gave some link a direction.
    had_arrows: bool,
    pub skipped: Skipped,
}

/// A link or, with both ends the same, a node without links.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    a: NodeId,
    b: NodeId,
    weight: Option<i64>,
}

impl Item {
    fn ends(&self) -> (NodeId, NodeId) {
        (self.a, self.b)
    }
}

impl Network {
    /// `weights` has an entry for each of `links`, which may repeat and face either way.
    pub fn new(
        form: &'static str,
        names: Names,
        links: &[(NodeId, NodeId)],
        weights: &[Option<&str>],
    ) -> Parsed<Self> {
        if links.is_empty() && names.count() != 1 {
            return Err(format!("it has no links: {CURE}").into());
        }
        let weighted = |weights: Option<Vec<i64>>| Self::weighted(form, &names, links, weights);
        if weights.iter().all(Option::is_none) {
            return weighted(None);
        }
        // `1,200` among whole numbers is more likely 1200 than 1.2.
        let is_grouped = |word: &str| {
            !word.starts_with('0') && [',', '.'].iter().any(|&c| text::is_grouped(word, c))
        };
        let mut others = weights.iter().flatten().filter(|word| !text::is_integer(word));
        if let Some(word) = others.clone().next().filter(|_| others.all(|word| is_grouped(word))) {
            return Err(format!(
                "the weight \"{}\" may have a thousands separator: write it as a whole number",
                excerpt(word)
            )
            .into());
        }
        let whole = |weight: &Option<&str>| text::integer(weight.unwrap_or("1")).ok();
        let whole = weights.iter().map(whole).collect();
        let complete = !weights.contains(&None);
        let (doubt, mended, how) = match whole {
            Some(whole) if complete => return weighted(Some(whole)),
            Some(whole) => {
                ("only some links have a weight", whole, "with 1 for each missing weight")
            }
            None => (
                "weights must be whole numbers",
                ranks(weights).map_err(|word| {
                    format!("the weight \"{}\" is not a number: correct it", excerpt(word))
                })?,
                "with the weights 1, 2, 3… in the same order as these",
            ),
        };
        choose(doubt, vec![(weighted(Some(mended)), how), (weighted(None), "without weights")])
    }

    fn weighted(
        form: &'static str,
        names: &Names,
        links: &[(NodeId, NodeId)],
        weights: Option<Vec<i64>>,
    ) -> Parsed<Self> {
        let weight = |at: usize| weights.as_ref().map(|weights| weights[at]);
        let item = |(at, &(a, b)): (usize, &(NodeId, NodeId))| Item {
            a: a.min(b),
            b: a.max(b),
            weight: weight(at),
        };
        let mut items = Vec::from_iter(links.iter().enumerate().map(item));
        items.sort();
        items.dedup();
        if let Some(pair) = items.windows(2).find(|pair| pair[0].ends() == pair[1].ends()) {
            let link = format!("{}-{}", names.name(pair[0].a), names.name(pair[0].b));
            let weights = listed(pair.iter().flat_map(|item| item.weight).map(|w| w.to_string()));
            return Err(Refusal::from(format!("link {link} has two weights, {weights}: keep one")));
        }
        let weights = weights.map(|_| items.iter().flat_map(|item| item.weight).collect());
        let links = items.iter().map(Item::ends).collect();
        let graph = Graph::listed(names.count(), links, weights);
        // A node without links is written only where it fixes the range of the numbers.
        let clean = write(&graph, &[0, graph.nodes() - 1], |node| node);
        Ok(Self {
            graph: graph.into(),
            clean,
            names: names.clone(),
            form,
            had_arrows: false,
            skipped: Skipped::default(),
        })
    }

    pub fn with_arrows(mut self, had_arrows: bool) -> Self {
        self.had_arrows |= had_arrows;
        self
    }

    /// The ids that the source gave its nodes, in node order.
    pub fn labels(&self) -> Option<&[i64]> {
        match &self.names {
            Names::Ids(ids) => Some(ids),
            _ => None,
        }
    }

    fn size(&self) -> String {
        let kind = if self.graph.weights().is_some() { "weighted link" } else { "link" };
        let nodes = counted(self.graph.nodes().into(), "node");
        format!("{nodes} and {}", counted(self.graph.links(), kind))
    }

    /// What was read, in sentences. `labelled` says that the scenario has labels of its own.
    pub fn understood(&self, labelled: bool) -> String {
        let mut text = format!("Read as {}: {}.", self.form, self.size());
        let in_order = || listed((0..self.graph.nodes()).map(|node| self.names.name(node)));
        _ = match self.names {
            Names::Places(_) => Ok(()),
            Names::Ids(_) if !labelled => write!(text, " The labels are {}.", in_order()),
            _ => write!(text, " The nodes {} are numbered from 0, in that order.", in_order()),
        };
        if let parts @ 2.. = self.graph.pieces() {
            _ = write!(text, " It is not connected: it has {}.", counted(parts.into(), "part"));
        }
        if self.had_arrows {
            text += " Arrows were dropped: every link works both ways.";
        }
        text + &self.skipped.sentence()
    }

    pub fn reading(&self, how: &str) -> Reading {
        let mut description = format!("{}, {how}", self.size());
        let mut value = self.clean.clone();
        if let Some(ids) = self.labels() {
            let mut sorted = ids.to_vec();
            sorted.sort();
            if sorted[0] >= 0 && sorted.windows(2).all(|pair| pair[0] < pair[1]) {
                let all: Vec<_> = (0..self.graph.nodes()).collect();
                value = write(&self.graph, &all, |node| format!("P{}", ids[node as usize]));
            } else {
                description += ", but without its ids";
            }
        }
        Reading { description, value }
    }
}

/// Each weight's place among the different weights, from 1. The error is a word that is no number.
fn ranks<'a>(weights: &[Option<&'a str>]) -> Result<Vec<i64>, &'a str> {
    let number = |weight: &Option<&'a str>| {
        let word = weight.unwrap_or("1");
        word.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite()).ok_or(word)
    };
    let numbers = weights.iter().map(number).collect::<Result<Vec<_>, _>>()?;
    let mut sorted = numbers.clone();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    Ok(numbers
        .iter()
        .map(|number| sorted.partition_point(|other| other <= number) as i64)
        .collect())
}

/// `graph:` and the links, with those of `lone` that have no link in their places among them.
fn write<T: std::fmt::Display>(
    graph: &Graph,
    lone: &[NodeId],
    name: impl Fn(NodeId) -> T,
) -> String {
    let links = graph.listed_links();
    let mut linked = vec![false; lone.len()];
    for node in links.iter().flat_map(|&(a, b)| [a, b]) {
        if let Ok(at) = lone.binary_search(&node) {
            linked[at] = true;
        }
    }
    let lone = lone.iter().zip(linked).filter(|(_, is_linked)| !is_linked);
    let lone = lone.map(|(&node, _)| Item { a: node, b: node, weight: None });
    let weight = |at: usize| graph.weights().map(|weights| weights[at]);
    let links = links.iter().enumerate().map(|(at, &(a, b))| Item { a, b, weight: weight(at) });
    let mut items: Vec<_> = links.chain(lone).collect();
    items.sort();
    items.dedup();
    let item = |Item { a, b, weight }| match weight {
        _ if a == b => name(a).to_string(),
        Some(weight) => format!("{}-{}:{weight}", name(a), name(b)),
        None => format!("{}-{}", name(a), name(b)),
    };
    format!("graph:{}", joined(items.into_iter().map(item), ","))
}
