//! From links between named nodes to links between numbered ones.

use super::Network;
use crate::engine::NodeId;
use crate::scenario::MAX_NODES;
use crate::scenario::parse::refusal::Parsed;
use crate::scenario::parse::text::{self, Read};
use crate::scenario::parse::topology::TOO_MANY_NODES;
use crate::text::excerpt;
use std::borrow::Cow;

pub type Word<'a> = Cow<'a, str>;

/// A network as its source wrote it.
#[derive(Default)]
pub struct Draft<'a> {
    /// Nodes that are named apart from their links, each with any label that it was given.
    pub nodes: Vec<(Word<'a>, Option<Word<'a>>)>,
    /// Two ends, and any weight.
    pub links: Vec<(Word<'a>, Word<'a>, Option<Word<'a>>)>,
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

/// What the nodes were called, in node order.
#[derive(Clone)]
pub enum Names {
    Places(u32),
    /// Integers, which become the labels.
    Ids(Vec<i64>),
    Words(Vec<String>),
}

impl<'a> Draft<'a> {
    pub fn node(&mut self, name: impl Into<Word<'a>>) {
        self.nodes.push((name.into(), None));
    }

    pub fn link(&mut self, a: &'a str, b: &'a str, weight: Option<&'a str>) {
        self.links.push((a.into(), b.into(), weight.map(Word::from)));
    }

    /// Spreadsheets and graph tools write a weight of 1 where there is none.
    pub fn without_unit_weights(mut self) -> Self {
        if self.links.iter().all(|link| link.2.as_deref().is_none_or(is_one)) {
            self.links.iter_mut().for_each(|link| link.2 = None);
        }
        self
    }

    pub fn finish(&self, form: &'static str, numbering: &Numbering) -> Parsed<Network> {
        let declared = match numbering {
            Numbering::Listed(declared) => *declared,
            _ => &[],
        };
        let ends = self.links.iter().flat_map(|link| [&link.0[..], &link.1[..]]);
        let words = ends.chain(self.nodes.iter().map(|node| &node.0[..]));
        let Ids { ids, words, prefix } = Ids::of(words.chain(declared.iter().copied()));
        let (used, declared_ids) = ids.split_at(ids.len() - declared.len());
        let name = |id: i64| words.get(id as usize).map_or_else(|| id.to_string(), |w| excerpt(w));

        let (least, most) = (used.iter().min(), used.iter().max());
        let (least, most) = (*least.unwrap_or(&0), *most.unwrap_or(&0));
        let range = match *numbering {
            Numbering::Places if used.contains(&0) && least == 0 && prefix == Some("") => {
                Some((0, most + 1))
            }
            Numbering::Range(first, count) => Some((first, count as i64)),
            Numbering::ListedByPlace(ids, first) => Some((first, ids.len() as i64)),
            _ => None,
        };
        let (places, mut names): (Vec<NodeId>, _) = if let Some((first, count)) = range {
            if count > i64::from(MAX_NODES) {
                return Err(TOO_MANY_NODES.into());
            }
            if least < first || most >= first + count || prefix.is_none() {
                let last = first + count - 1;
                return Err(format!("its nodes should be numbered from {first} to {last}").into());
            }
            let names = match numbering {
                Numbering::ListedByPlace(ids, _) => Names::of(ids),
                Numbering::Range(..) if count as usize > 8 * used.len() + 1024 => {
                    return Err(
                        "it counts far more nodes than its links join: check the count".into()
                    );
                }
                _ if first == 0 => Names::Places(count as u32),
                _ => Names::Ids((first..first + count).collect()),
            };
            (used.iter().map(|id| (id - first) as NodeId).collect(), names)
        } else {
            let mut order = if declared.is_empty() { used } else { declared_ids }.to_vec();
            if declared.is_empty() {
                order.sort_unstable();
                order.dedup();
            }
            let mut index: Vec<(i64, NodeId)> = order.iter().copied().zip(0..).collect();
            index.sort_unstable();
            if let Some(pair) = index.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(format!("two nodes are called {}: rename one", name(pair[0].0)).into());
            }
            if matches!(*numbering, Numbering::Exactly(count) if count != order.len()) {
                return Err(format!("it names {} nodes: check the count", order.len()).into());
            }
            let place = |id: &i64| match index.binary_search_by_key(id, |entry| entry.0) {
                Ok(at) => Ok(index[at].1),
                Err(_) => Err(format!("{} is in a link, but not among the nodes", name(*id))),
            };
            let places = used.iter().map(place).collect::<Read<_>>()?;
            let from_zero = declared.is_empty() && order.iter().copied().eq(0..order.len() as i64);
            let names = match prefix {
                None => Names::Words(order.into_iter().map(name).collect()),
                Some(prefix) if from_zero && !prefix.eq_ignore_ascii_case("p") => {
                    Names::Places(order.len() as u32)
                }
                Some(_) => Names::Ids(order),
            };
            (places, names)
        };

        let (ends, lone) = places.split_at(2 * self.links.len());
        if let Some(labels) = self.labels(lone, &names) {
            names = Names::Ids(labels);
        }
        let ends = ends.chunks(2).zip(&self.links);
        let link = |(ends, link): (&[NodeId], &'_ (Word, Word, Option<Word>))| match ends {
            [a, b] if a != b => Ok((*a, *b)),
            _ => Err(format!("{0}-{0} joins a node to itself: remove it", excerpt(&link.0))),
        };
        let links = ends.map(link).collect::<Read<Vec<_>>>()?;
        let weights: Vec<_> = self.links.iter().map(|link| link.2.as_deref()).collect();
        Network::new(form, names, &links, &weights)
    }

    /// The nodes' own labels, if each has an integer and they say more than the numbering does.
    fn labels(&self, places: &[NodeId], names: &Names) -> Option<Vec<i64>> {
        let given =
            self.nodes.iter().zip(places).filter_map(|(node, &at)| Some((at, node.1.as_ref()?)));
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

pub fn is_one(word: &str) -> bool {
    word.parse() == Ok(1.0)
}

/// An integer for each use of a name.
struct Ids<'a> {
    ids: Vec<i64>,
    /// What stands before the digits of every name, like the `n` of `n0`. `None` if the names are
    /// not numbers; each id is then an index into `words`.
    prefix: Option<&'a str>,
    words: Vec<&'a str>,
}

impl<'a> Ids<'a> {
    fn of(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let first = names.clone().next().unwrap_or("");
        let prefix = &first[..first.len() - first.trim_start_matches(char::is_alphabetic).len()];
        let id = |name: &str| match name.strip_prefix(prefix)? {
            digits if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) => None,
            digits => text::integer(digits).ok(),
        };
        if let Some(ids) = names.clone().map(id).collect() {
            return Self { ids, prefix: Some(prefix), words: Vec::new() };
        }
        // `a2` comes before `a10`.
        let key =
            |word: &'a str| (word.trim_end_matches(|c: char| c.is_ascii_digit()), word.len(), word);
        let mut words: Vec<_> = names.clone().collect();
        words.sort_unstable_by_key(|word| key(word));
        words.dedup();
        let ids = names.map(|name| words.partition_point(|word| key(word) < key(name)) as i64);
        Self { ids: ids.collect(), prefix: None, words }
    }
}

impl Names {
    /// Names that are listed in node order.
    pub fn of(names: &[&str]) -> Self {
        let Ids { ids, prefix, .. } = Ids::of(names.iter().copied());
        match prefix {
            Some(_) => Self::Ids(ids),
            None => Self::Words(names.iter().map(|name| excerpt(name)).collect()),
        }
    }

    pub fn count(&self) -> u32 {
        match self {
            Self::Places(count) => *count,
            Self::Ids(ids) => ids.len() as u32,
            Self::Words(words) => words.len() as u32,
        }
    }

    pub fn name(&self, node: NodeId) -> String {
        match self {
            Self::Places(_) => node.to_string(),
            Self::Ids(ids) => ids[node as usize].to_string(),
            Self::Words(words) => words[node as usize].clone(),
        }
    }
}
