//! A network drawn by hand: one change to it, and the scenario that follows.

use super::Scenario;
use super::names::NAMING_KEYS;
use super::parse::text;
use crate::engine::{Family, NodeId};
use crate::text::{excerpt, joined};
use crate::{Error, Result};
use serde::Deserialize;
use std::collections::BTreeMap;

/// The most nodes that can be drawn by hand.
pub const MAX_DRAWN_NODES: u32 = 64;

/// Across from the left, and down from the top.
pub type Spot = [u32; 2];
/// Lower node first.
type Link = (NodeId, NodeId);

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Stroke {
    /// One node takes the place of the whole network.
    Begin([u32; 2]),
    AddNode([u32; 2]),
    MoveNode(u32, [u32; 2]),
    DeleteNode(u32),
    Label(u32, String),
    AddLink(u32, u32),
    DeleteLink(u32, u32),
    Weight(u32, u32, String),
    /// Lists the weights: these for the links with these ends, and the seed's for the others.
    ListWeights(Vec<(u32, u32, i64)>),
    UnlistWeights,
}

pub struct Drawing {
    pub spots: Vec<Spot>,
    pub labels: Vec<i64>,
    /// With the weights that a run would use, whether or not they are listed.
    pub links: BTreeMap<Link, i64>,
    pub weighted: bool,
}

impl Drawing {
    /// `spots` says where each node is.
    pub fn of(scenario: &Scenario, spots: Vec<Spot>) -> Self {
        let topology = &scenario.setup().topology;
        let weights = topology.weights(scenario.seed());
        Self {
            spots,
            labels: scenario.label_values(),
            links: BTreeMap::from_iter(topology.edges().map(|(a, b)| ((a, b), weights.of(a, b)))),
            weighted: topology.listed_weights().is_some(),
        }
    }

    fn node(&self, node: NodeId) -> Result<usize> {
        let known = Some(node as usize).filter(|&node| node < self.labels.len());
        known.ok_or_else(|| Error::new("", format!("There is no node {node}.")))
    }

    fn link(&self, a: NodeId, b: NodeId) -> Result<Link> {
        if self.node(a)? == self.node(b)? {
            return Err(Error::new("", "A link needs two different nodes."));
        }
        Ok((a.min(b), a.max(b)))
    }

    fn apply(&mut self, stroke: &Stroke) -> Result<()> {
        match *stroke {
            Stroke::Begin(_) => unreachable!("it needs no drawing"),
            Stroke::AddNode(_) if self.labels.len() >= MAX_DRAWN_NODES as usize => {
                return Err(Error::new("", format!("You can draw up to {MAX_DRAWN_NODES} nodes.")));
            }
            Stroke::AddNode(spot) => {
                self.spots.push(spot);
                self.labels.push(least_unused(self.labels.iter()));
            }
            Stroke::MoveNode(node, spot) => {
                let node = self.node(node)?;
                self.spots[node] = spot;
            }
            Stroke::DeleteNode(_) if self.labels.len() == 1 => {
                return Err(Error::new("", "A network needs at least one node."));
            }
            Stroke::DeleteNode(gone) => {
                let at = self.node(gone)?;
                self.spots.remove(at);
                self.labels.remove(at);
                let moved = |node| stroke.moves(node);
                let kept = |(&(a, b), &weight)| Some(((moved(a)?, moved(b)?), weight));
                self.links = BTreeMap::from_iter(self.links.iter().filter_map(kept));
            }
            Stroke::Label(node, ref typed) => {
                let node = self.node(node)?;
                self.labels[node] = integer("label", typed)?;
            }
            Stroke::AddLink(a, b) => {
                let link = self.link(a, b)?;
                let weight = least_unused(self.links.values());
                self.links.entry(link).or_insert(weight);
            }
            Stroke::DeleteLink(a, b) => _ = self.links.remove(&self.link(a, b)?),
            Stroke::Weight(a, b, ref typed) => {
                let link = self.link(a, b)?;
                let weight = integer("weight", typed)?;
                self.links.entry(link).and_modify(|old| *old = weight);
                self.weighted = true;
            }
            Stroke::ListWeights(ref weights) => {
                for &(a, b, weight) in weights {
                    self.links.entry(self.link(a, b)?).and_modify(|old| *old = weight);
                }
                self.weighted = true;
            }
            Stroke::UnlistWeights => self.weighted = false,
        }
        Ok(())
    }

    /// The value of `topology`.
    fn network(&self) -> String {
        let nodes = self.labels.len() as NodeId;
        if self.links.is_empty() {
            return format!("empty:{nodes}");
        }
        let links = self.links.iter().map(|((a, b), weight)| match self.weighted {
            true => format!("{a}-{b}:{weight}"),
            false => format!("{a}-{b}"),
        });
        let is_alone = |end: &NodeId| self.links.keys().all(|link| ![link.0, link.1].contains(end));
        let alone = [0, nodes - 1].into_iter().filter(is_alone).map(|end| end.to_string());
        format!("graph:{}", joined(links.chain(alone), ","))
    }
}

fn least_unused<'a>(used: impl Iterator<Item = &'a i64>) -> i64 {
    let used: std::collections::HashSet<_> = used.collect();
    (1..).find(|number| !used.contains(number)).expect("the numbers never end")
}

fn integer(key: &str, typed: &str) -> Result<i64> {
    text::integer(&text::plain(typed)).map_err(|_| {
        let typed = excerpt(typed.trim());
        Error::new(key, format!("A {key} is a whole number of up to 15 digits, not \"{typed}\"."))
    })
}

impl Stroke {
    /// A node's place after this stroke, unless it is gone.
    fn moves(&self, node: NodeId) -> Option<NodeId> {
        match *self {
            Self::Begin(_) => None,
            Self::DeleteNode(gone) => (node != gone).then(|| node - NodeId::from(node > gone)),
            _ => Some(node),
        }
    }
}

/// Rewrites the clean values of [`NAMING_KEYS`], so that each names the nodes that it did before.
struct Renaming<'a> {
    stroke: &'a Stroke,
    old_labels: &'a [i64],
    new: &'a Drawing,
}

impl Renaming<'_> {
    /// A node's new place, and its new name. A node that was named by its label still is.
    fn node(&self, name: &str) -> Option<(NodeId, String)> {
        let Some(label) = name.strip_prefix('P') else {
            return self.stroke.moves(name.parse().ok()?).map(|node| (node, node.to_string()));
        };
        let old = self.old_labels.iter().position(|old| label.parse() == Ok(*old))?;
        let node = self.stroke.moves(old as NodeId)?;
        let label = self.new.labels[node as usize];
        let is_unique = self.new.labels.iter().filter(|&&other| other == label).count() == 1;
        Some((node, if is_unique { format!("P{label}") } else { node.to_string() }))
    }

    fn link(&self, ends: &str) -> Option<String> {
        let (dash, _) = ends.match_indices('-').find(|(at, _)| !ends[..*at].ends_with('P'))?;
        let (a, a_name) = self.node(&ends[..dash])?;
        let (b, b_name) = self.node(&ends[dash + 1..])?;
        let exists = self.new.links.contains_key(&(a.min(b), a.max(b)));
        exists.then(|| format!("{a_name}-{b_name}"))
    }

    /// `None` if what the item names is gone.
    fn item(&self, item: &str) -> Option<String> {
        let (what, when) = item.split_at(item.find('@').unwrap_or(item.len()));
        let what = match what.split_once(':') {
            None if ["all", "none", "best"].contains(&what) => what.into(),
            None => self.node(what)?.1,
            Some(("random", _)) => what.into(),
            Some(("crash", node)) => format!("crash:{}", self.node(node)?.1),
            Some((kind @ ("link" | "oneway"), ends)) => format!("{kind}:{}", self.link(ends)?),
            Some(("partition", side)) => {
                let side = BTreeMap::from_iter(side.split('.').filter_map(|node| self.node(node)));
                let has_two_sides = (1..self.new.labels.len()).contains(&side.len());
                has_two_sides.then(|| format!("partition:{}", joined(side.values(), ".")))?
            }
            Some((ends, ticks)) => format!("{}:{ticks}", self.link(ends)?),
        };
        Some(what + when)
    }
}

impl Scenario {
    /// Each node's label, by place.
    pub(crate) fn label_values(&self) -> Vec<i64> {
        self.instance().labels.iter().map(|&label| self.setup.value(label)).collect()
    }

    /// Where the `positions` key puts each node.
    pub(crate) fn positions(&self) -> Option<Vec<Spot>> {
        self.get("positions")?;
        let numbers: Vec<u32> = self.list("positions").flat_map(str::parse).collect();
        Some(numbers.chunks(2).map(|pair| [pair[0], pair[1]]).collect())
    }

    /// The scenario after one stroke, and the keys that it has dropped, as from [`Self::edited`].
    /// `spots` says where each node is now; `Begin` does not call it.
    pub(crate) fn drawn(
        &self,
        stroke: &Stroke,
        spots: impl FnOnce() -> Result<Vec<Spot>>,
    ) -> Result<(Self, Vec<&'static str>)> {
        let mut drawing;
        let old_labels;
        let reshaped;
        if let Stroke::Begin(spot) = *stroke {
            let links = BTreeMap::new();
            drawing = Drawing { spots: vec![spot], labels: vec![1], links, weighted: false };
            old_labels = Vec::new();
            reshaped = true;
        } else {
            drawing = Drawing::of(self, spots()?);
            let network = drawing.network();
            old_labels = drawing.labels.clone();
            drawing.apply(stroke)?;
            reshaped = drawing.network() != network;
        }
        let positions = joined(drawing.spots.as_flattened(), ",");
        if !reshaped && drawing.labels == old_labels {
            let moved = self.with(&[("topology", &self.network()), ("positions", &positions)])?;
            return Ok((moved, Vec::new()));
        }

        let unnamed = NAMING_KEYS.map(|key| (key, ""));
        let mut drawn = self.with(&unnamed)?;
        if reshaped {
            // Any listed graph brings in an algorithm that runs on all of them.
            if drawn.setup.spec().family != Family::Any {
                drawn = drawn.edited("topology", "graph:0-1")?.0.with(&unnamed)?;
            }
            drawn = drawn.with(&[("labels", "")])?.edited("topology", &drawing.network())?.0;
        }
        drawn = drawn.edited("labels", &joined(&drawing.labels, ","))?.0;
        drawn = drawn.with(&[("topology", &drawn.network()), ("positions", &positions)])?;

        let renaming = Renaming { stroke, old_labels: &old_labels, new: &drawing };
        let mut notes = Vec::new();
        if drawn.setup.spec().id != self.setup.spec().id {
            notes.push("The network is now a listed graph.".to_string());
        }
        for key in NAMING_KEYS.into_iter().filter(|key| self.get(key).is_some()) {
            let items: Vec<_> = self.list(key).filter_map(|item| renaming.item(item)).collect();
            // A value that still does not fit, such as too many random starters, is dropped.
            drawn = drawn.with(&[(key, &items.join(","))]).unwrap_or(drawn);
            if drawn.get(key).is_some() && items.len() < self.list(key).count() {
                notes.push(format!("What was deleted is also gone from {key}."));
            }
        }
        drawn.understood = if notes.is_empty() { None } else { Some(notes.join(" ")) };
        let lost = |key: &&str| *key != "step" && drawn.get(key).is_none();
        let dropped = self.keys().map(|pair| pair.0).filter(lost).collect();
        Ok((drawn, dropped))
    }
}
