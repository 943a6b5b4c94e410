//! The successors of a few states, looked up together so that the waits for memory overlap.

use super::Limit;
use super::store::{Edge, Graph, Status, VertexId, hash};
use crate::drivers::explorer::model::successors::{Fork, Successor};

/// The most successors that one state may have.
pub const MAX_SUCCESSORS: usize = u16::MAX as usize;
const FULL_BYTES: usize = 2048;

struct Candidate {
    /// Where its packed state ends.
    end: usize,
    messages: u16,
    fork: Fork,
    counts: bool,
}

#[derive(Default)]
pub struct Batch {
    /// Each state, with its first candidate.
    parents: Vec<(VertexId, Status, usize)>,
    candidates: Vec<Candidate>,
    packed: Vec<u8>,
    hashes: Vec<u32>,
    edges: Vec<Edge>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.parents.clear();
        self.candidates.clear();
        self.packed.clear();
    }

    pub fn is_full(&self) -> bool {
        self.packed.len() + 8 * self.parents.len() >= FULL_BYTES
    }

    pub fn work(&self) -> u64 {
        (self.parents.len() + self.candidates.len() + self.packed.len() / 32) as u64
    }

    /// The successors that follow are those of `vertex`.
    pub fn open(&mut self, vertex: VertexId, status: Status) {
        self.parents.push((vertex, status, self.candidates.len()));
    }

    /// `counts` says whether the successor adds to the number of states, if it is new.
    #[inline]
    pub fn push(&mut self, successor: &Successor, counts: bool, room: usize) -> Result<(), Limit> {
        successor.state.pack(&mut self.packed);
        match u16::try_from(successor.effect.sent.len()) {
            _ if self.packed.len() > room => Err(Limit::Memory),
            Ok(messages) if self.candidates.len() < MAX_SUCCESSORS => {
                let (end, fork) = (self.packed.len(), successor.fork);
                self.candidates.push(Candidate { end, messages, fork, counts });
                Ok(())
            }
            _ => Err(Limit::Choices),
        }
    }

    /// Adds the new states and all the edges to the graph.
    pub fn store(&mut self, graph: &mut Graph, states: &mut u64, most: u64) -> Result<(), Limit> {
        let Self { parents, candidates, packed, hashes, edges } = self;
        let state = |at: usize| {
            &packed
                [at.checked_sub(1).map_or(0, |before| candidates[before].end)..candidates[at].end]
        };
        hashes.clear();
        hashes.extend((0..candidates.len()).map(|at| hash(state(at))));
        graph.prefetch(hashes);
        for (place, &(vertex, status, first)) in parents.iter().enumerate() {
            // A reopened state keeps its old edges, so that all that was found stays within reach.
            edges.clear();
            edges.extend(graph.edges(vertex).map(|edge| graph.edge(edge)));
            for at in first..parents.get(place + 1).map_or(candidates.len(), |next| next.2) {
                let Candidate { messages, fork, counts, .. } = candidates[at];
                let to = match graph.find(state(at), hashes[at]) {
                    Some(known) => known,
                    None if counts && *states >= most => return Err(Limit::States),
                    None => {
                        *states += u64::from(counts);
                        graph.add(state(at), hashes[at])
                    }
                };
                edges.push(Edge { to, messages, fork });
            }
            if edges.len() > MAX_SUCCESSORS {
                return Err(Limit::Choices);
            }
            graph.connect(vertex, status, edges);
        }
        Ok(())
    }
}
