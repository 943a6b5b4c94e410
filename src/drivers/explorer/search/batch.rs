//! The successors of a few states, looked up together so that the waits for memory overlap.

use super::Limit;
use super::store::{Edge, Graph, Status, VertexId, hash};
use crate::drivers::explorer::model::successors::{Fork, Successor};
use std::ops::Range;

/// The most successors that one state may have.
pub const MAX_SUCCESSORS: usize = u16::MAX as usize;
const FULL_BYTES: usize = 2048;

struct Candidate {
    packed: Range<usize>,
    hash: u32,
    messages: u16,
    fork: Fork,
    counts: bool,
}

#[derive(Default)]
pub struct Batch {
    /// Each state, with its first candidate.
    parents: Vec<(VertexId, Status, usize)>,
    candidates: Vec<Candidate>,
    /// The candidates' states fill it up to `end`.
    packed: Vec<u8>,
    end: usize,
}

impl Batch {
    pub fn clear(&mut self) {
        self.parents.clear();
        self.candidates.clear();
        self.end = 0;
    }

    pub fn is_full(&self) -> bool {
        self.end + 8 * self.parents.len() >= FULL_BYTES
    }

    pub fn work(&self) -> u64 {
        (self.parents.len() + self.candidates.len() + self.end / 32) as u64
    }

    /// The successors that follow are those of `vertex`.
    pub fn open(&mut self, vertex: VertexId, status: Status) {
        self.parents.push((vertex, status, self.candidates.len()));
    }

    /// `counts` says whether the successor adds to the number of states, if it is new.
    pub fn push(&mut self, successor: &Successor, counts: bool, room: usize) -> Result<(), Limit> {
        let start = self.end;
        let fork = successor.fork;
        if self.packed.len() < start + successor.state.most_bytes() {
            self.packed.resize(start + successor.state.most_bytes(), 0);
        }
        let bytes = &mut self.packed[start..];
        let length = successor.state.pack(bytes);
        let hash = hash(&bytes[..length]);
        self.end += length;
        match u16::try_from(successor.effect.sent.len()) {
            _ if self.end > room => Err(Limit::Memory),
            Ok(messages) if self.candidates.len() < MAX_SUCCESSORS => {
                let packed = start..self.end;
                self.candidates.push(Candidate { packed, hash, messages, fork, counts });
                Ok(())
            }
            _ => Err(Limit::Choices),
        }
    }

    /// Adds the new states and all the edges to the graph.
    #[inline(never)]
    pub fn store(&self, graph: &mut Graph, states: &mut u64, most: u64) -> Result<(), Limit> {
        let Self { parents, candidates, .. } = self;
        graph.prefetch(candidates.iter().map(|candidate| candidate.hash));
        for (place, &(vertex, status, first)) in parents.iter().enumerate() {
            let end = parents.get(place + 1).map_or(candidates.len(), |next| next.2);
            graph.open(vertex, status, end - first).ok_or(Limit::Choices)?;
            for &Candidate { ref packed, hash, messages, fork, counts } in &candidates[first..end] {
                let packed = &self.packed[packed.clone()];
                let to = match graph.find(packed, hash) {
                    Some(known) => known,
                    None if counts && *states >= most => return Err(Limit::States),
                    None => {
                        *states += u64::from(counts);
                        graph.add(packed, hash)
                    }
                };
                graph.add_edge(Edge { to, messages, fork });
            }
        }
        Ok(())
    }
}
