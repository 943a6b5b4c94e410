//! From links between named nodes to links between numbered ones.

use super::Network;
use super::names::{Ids, Names};
use crate::engine::NodeId;
use crate::scenario::MAX_NODES;
use crate::scenario::parse::refusal::{Parsed, TOO_MANY_NODES};
use crate::scenario::parse::text::{self, Read};
use crate::text::excerpt;
use std::borrow::Cow;

pub type Word<'a> = Cow<'a, str>;

/// A network as its source wrote it.
#[derive(Default)]
pub struct Draft<'a> {
    /// Nodes that are named apart from their links.
    pub nodes: Vec<Node<'a>>,
    pub links: Vec<Link<'a>>,
    /// The source says that some link has a direction.
    pub has_arrows: bool,
}

pub struct Node<'a> {
    pub name: Word<'a>,
    pub label: Option<Word<'a>>,
}

pub struct Link<'a> {
    pub ends: [Word<'a>; 2],
    pub weight: Option<Word<'a>>,
}

/// How names become node numbers.
pub enum Numbering<'a> {
    /// In increasing order of name.
    Sorted,
    /// The same, and there must be exactly this many.
    Exactly(usize),
    /// A name is a node's number, and a number that is skipped is a node without links. If there
    /// is no node 0, the same as `Sorted`.
    Places,
    /// The names are this many numbers from 0 or from 1.
    Range(i64, usize),
    /// The nodes are these, in this order.
    Listed(&'a [&'a str]),
    /// The same, but the links name them by their place in that list, from 0 or from 1.
    ListedByPlace(&'a [&'a str], i64),
}

impl<'a> Draft<'a> {
    pub fn node(&mut self, name: impl Into<Word<'a>>) {
        self.nodes.push(Node { name: name.into(), label: None });
    }

    pub fn link(&mut self, a: &'a str, b: &'a str, weight: Option<&'a str>) {
        self.links.push(Link { ends: [a.into(), b.into()], weight: weight.map(Word::from) });
    }

    /// The ends of the links, and then the nodes.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let ends = self.links.iter().flat_map(|link| &link.ends);
        ends.chain(self.nodes.iter().map(|node| &node.name)).map(|name| &name[..])
    }

    /// Spreadsheets and graph tools write a weight of 1 where there is none.
    pub fn without_unit_weights(mut self) -> Self {
        if self.links.iter().all(|link| link.weight.as_deref().is_none_or(is_one)) {
            self.links.iter_mut().for_each(|link| link.weight = None);
        }
        self
    }

    pub fn finish(&self, form: &'static str, numbering: &Numbering) -> Parsed<Network> {
        let listed = if let Numbering::Listed(listed) = numbering { *listed } else { &[] };
        let ids = Ids::of(self.names().chain(listed.iter().copied()));
        let from_zero = ids.ids.iter().min() == Some(&0) && ids.prefix == Some("");
        let (places, mut names) = match *numbering {
            Numbering::Places if from_zero => {
                let count = ids.ids.iter().max().map_or(0, |most| most + 1);
                (in_range(&ids, 0, count)?, Names::Places(count as u32))
            }
            Numbering::Range(_, count) if count > 8 * ids.ids.len() + 1024 => {
                return Err("it counts far more nodes than its links join: check the count".into());
            }
            Numbering::Range(0, count) => {
                (in_range(&ids, 0, count as i64)?, Names::Places(count as u32))
            }
            Numbering::Range(first, count) => {
                (in_range(&ids, first, count as i64)?, Names::Ids((first..).take(count).collect()))
            }
            Numbering::ListedByPlace(listed, first) => {
                (in_range(&ids, first, listed.len() as i64)?, Names::of(listed))
            }
            _ => in_order(&ids, listed.len())?,
        };
        if matches!(*numbering, Numbering::Exactly(count) if count != names.count() as usize) {
            return Err(format!("it names {} nodes: check the count", names.count()).into());
        }
        let (ends, lone) = places.split_at(2 * self.links.len());
        if let Some(labels) = self.labels(lone, &names) {
            names = Names::Ids(labels);
        }
        let ends = ends.chunks(2).zip(&self.links);
        let link = |(ends, link): (&[NodeId], &'_ Link)| match ends {
            [a, b] if a != b => Ok((*a, *b)),
            _ => Err(format!("{0}-{0} joins a node to itself: remove it", excerpt(&link.ends[0]))),
        };
        let links = ends.map(link).collect::<Read<Vec<_>>>()?;
        let weights: Vec<_> = self.links.iter().map(|link| link.weight.as_deref()).collect();
        Ok(Network::new(form, names, &links, &weights)?.with_arrows(self.has_arrows))
    }

    /// The nodes' own labels, if each has an integer and they say more than the numbering does.
    fn labels(&self, places: &[NodeId], names: &Names) -> Option<Vec<i64>> {
        let given = self
            .nodes
            .iter()
            .zip(places)
            .filter_map(|(node, &at)| Some((at, node.label.as_ref()?)));
        let given: Vec<_> = given.collect();
        if given.len() < names.count() as usize {
            return None;
        }
        let mut labels = vec![None; names.count() as usize];
        for (at, label) in given {
            labels[at as usize] = text::integer(label.trim().trim_start_matches(['p', 'P'])).ok();
        }
        let labels: Vec<i64> = labels.into_iter().collect::<Option<_>>()?;
        let same =
            matches!(names, Names::Places(_)) && labels.iter().copied().eq(0..labels.len() as i64);
        (!same).then_some(labels)
    }
}

/// The node for each id, where the ids are among `count` numbers from `first`.
fn in_range(ids: &Ids, first: i64, count: i64) -> Read<Vec<NodeId>> {
    if count > i64::from(MAX_NODES) {
        return Err(TOO_MANY_NODES.into());
    }
    if ids.prefix.is_none() || !ids.ids.iter().all(|id| (first..first + count).contains(id)) {
        return Err(format!("its nodes should be numbered from {first} to {}", first + count - 1));
    }
    Ok(ids.ids.iter().map(|id| (id - first) as NodeId).collect())
}

/// The node for each id. The last `listed` ids give the nodes' order; without them it is increasing.
fn in_order(ids: &Ids, listed: usize) -> Read<(Vec<NodeId>, Names)> {
    let name =
        |id: i64| ids.words.get(id as usize).map_or_else(|| id.to_string(), |word| excerpt(word));
    let (used, order) = ids.ids.split_at(ids.ids.len() - listed);
    let mut order = order.to_vec();
    if listed == 0 {
        order.extend(used);
        order.sort();
        order.dedup();
    }
    let mut index: Vec<(i64, NodeId)> = order.iter().copied().zip(0..).collect();
    index.sort();
    if let Some(pair) = index.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("two nodes are called {}: rename one", name(pair[0].0)));
    }
    let place = |id: &i64| match index.binary_search_by_key(id, |entry| entry.0) {
        Ok(at) => Ok(index[at].1),
        Err(_) => Err(format!("{} is in a link, but not among the nodes", name(*id))),
    };
    let from_zero = listed == 0 && order.iter().copied().eq(0..order.len() as i64);
    let names = match ids.prefix {
        None => Names::Words(order.into_iter().map(name).collect()),
        // `P0` is always a label, but `0` and `n0` start a numbering.
        Some(prefix) if from_zero && !prefix.eq_ignore_ascii_case("p") => {
            Names::Places(order.len() as u32)
        }
        Some(_) => Names::Ids(order),
    };
    Ok((used.iter().map(place).collect::<Read<_>>()?, names))
}

pub fn is_one(word: &str) -> bool {
    word.parse() == Ok(1.0)
}
