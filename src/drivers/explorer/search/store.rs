//! The states found so far and the steps between them, packed tightly.

use crate::drivers::explorer::model::successors::Fork;
use std::ops::Range;

pub type VertexId = u32;
pub type EdgeId = u32;

/// The state in which every run begins.
pub const ROOT: VertexId = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Unexpanded,
    Inner,
    /// A run may stop here, and has then kept the guarantee.
    End,
    Bad,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    place: u32,
    first_edge: EdgeId,
    edges: u16,
    pub status: Status,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: VertexId,
    pub messages: u16,
    pub fork: Fork,
}

/// Memory comes in pages: doubling one long vector would need three times its size for a moment.
const PAGE_BITS: u32 = 20;
const PAGE_BYTES: usize = 1 << PAGE_BITS;
const PAGE_EDGES: usize = PAGE_BYTES / size_of::<Edge>();
/// A stored state starts with its vertex and its length.
const HEADER: usize = 8;

#[derive(Default)]
pub struct Graph {
    vertices: Vec<Vertex>,
    /// Open addressing. A slot is a state's hash, never 0, above its place in `pages`.
    slots: Vec<u64>,
    pages: Vec<Vec<u8>>,
    state_bytes: usize,
    /// The edges of one vertex share a page.
    edge_pages: Vec<Vec<Edge>>,
}

pub fn hash(packed: &[u8]) -> u32 {
    let mix = |hash: u64, word: u64| (hash ^ hash >> 32 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(words(packed).fold(0, mix), 0) >> 32) as u32 | 1 << 31
}

/// In wasm, comparing bytes would go one at a time.
fn words(packed: &[u8]) -> impl Iterator<Item = u64> {
    packed.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
}

impl Graph {
    pub fn len(&self) -> u32 {
        self.vertices.len() as u32
    }

    fn record(&self, place: u32) -> (VertexId, &[u8]) {
        let bytes = &self.pages[(place >> PAGE_BITS) as usize][place as usize % PAGE_BYTES..];
        let header = u64::from_le_bytes(*bytes.first_chunk().expect("a record has a header"));
        (header as VertexId, &bytes[HEADER..][..(header >> 32) as usize])
    }

    pub fn packed(&self, vertex: VertexId) -> &[u8] {
        self.record(self.vertices[vertex as usize].place).1
    }

    /// Reads the slots that [`Self::find`] will want, with no branch to make one wait for another.
    pub fn prefetch(&self, hashes: impl Iterator<Item = u32>) {
        let slot = |hash: u32| self.slots[hash as usize & (self.slots.len() - 1)];
        std::hint::black_box(hashes.fold(0, |all, hash| all ^ slot(hash)));
    }

    #[inline(always)]
    pub fn find(&self, packed: &[u8], hash: u32) -> Option<VertexId> {
        let mask = self.slots.len().checked_sub(1)?;
        let mut at = hash as usize;
        loop {
            match self.slots[at & mask] {
                0 => return None,
                slot if (slot >> 32) as u32 == hash => {
                    let (vertex, stored) = self.record(slot as u32);
                    if stored.len() == packed.len()
                        && words(stored).zip(words(packed)).all(|(a, b)| a == b)
                    {
                        return Some(vertex);
                    }
                }
                _ => {}
            }
            at += 1;
        }
    }

    /// Stores a state that [`Self::find`] did not find.
    #[inline(never)]
    pub fn add(&mut self, packed: &[u8], hash: u32) -> VertexId {
        let size = HEADER + packed.len();
        if self.pages.last().is_none_or(|page| page.len() + size > PAGE_BYTES) {
            // The first page grows from nothing, as most searches are small.
            let unused = self.pages.last().map_or(0, |page| PAGE_BYTES.saturating_sub(page.len()));
            self.state_bytes += unused;
            let capacity = if self.pages.is_empty() { 0 } else { PAGE_BYTES };
            self.pages.push(Vec::with_capacity(capacity));
        }
        let vertex = self.len();
        let number = self.pages.len() - 1;
        let page = &mut self.pages[number];
        let place = (number << PAGE_BITS | page.len()) as u32;
        page.extend_from_slice(&((packed.len() as u64) << 32 | u64::from(vertex)).to_le_bytes());
        page.extend_from_slice(packed);
        self.state_bytes += size;
        self.vertices.push(Vertex { place, first_edge: 0, edges: 0, status: Status::Unexpanded });

        if 8 * self.vertices.len() > 5 * self.slots.len() {
            let larger = vec![0; (2 * self.slots.len()).max(64)];
            let old = std::mem::replace(&mut self.slots, larger);
            old.into_iter().filter(|&slot| slot != 0).for_each(|slot| self.insert(slot));
        }
        self.insert(u64::from(hash) << 32 | u64::from(place));
        vertex
    }

    fn insert(&mut self, slot: u64) {
        let mut at = (slot >> 32) as usize;
        let mask = self.slots.len() - 1;
        while self.slots[at & mask] != 0 {
            at += 1;
        }
        self.slots[at & mask] = slot;
    }

    /// Gives a vertex its status, and room for `more` edges, which must be the next to be added.
    /// `None` if that is too many.
    pub fn open(&mut self, vertex: VertexId, status: Status, more: usize) -> Option<()> {
        let old = self.edges(vertex);
        let edges = u16::try_from(old.len() + more).ok()?;
        if self.edge_pages.last().is_none_or(|page| page.len() + edges as usize >= PAGE_EDGES) {
            self.edge_pages.push(Vec::with_capacity(self.edge_pages.len().min(1) * PAGE_EDGES));
        }
        let first_edge = self.next_edge();
        let vertex = &mut self.vertices[vertex as usize];
        *vertex = Vertex { first_edge, edges, status, ..*vertex };
        // A reopened state keeps its old edges, so that all that was found stays within reach.
        old.for_each(|edge| self.add_edge(self.edge(edge)));
        Some(())
    }

    fn next_edge(&self) -> EdgeId {
        let before = |last: &Vec<Edge>| (self.edge_pages.len() - 1) * PAGE_EDGES + last.len();
        self.edge_pages.last().map_or(0, before) as EdgeId
    }

    pub fn add_edge(&mut self, edge: Edge) {
        self.edge_pages.last_mut().expect("a state is open").push(edge);
    }

    /// The edges of a vertex that has been opened, from `first` on.
    pub fn edges_from(&self, vertex: VertexId, first: EdgeId) -> &[Edge] {
        let (first, count) = (first as usize, (self.edges(vertex).end - first) as usize);
        &self.edge_pages[first / PAGE_EDGES][first % PAGE_EDGES..][..count]
    }

    pub fn status(&self, vertex: VertexId) -> Status {
        self.vertices[vertex as usize].status
    }

    pub fn edges(&self, vertex: VertexId) -> Range<EdgeId> {
        let Vertex { first_edge, edges, .. } = self.vertices[vertex as usize];
        first_edge..first_edge + EdgeId::from(edges)
    }

    pub fn edge(&self, edge: EdgeId) -> Edge {
        self.edge_pages[edge as usize / PAGE_EDGES][edge as usize % PAGE_EDGES]
    }

    /// With room for the analysis that follows the search, or until then for a table to double.
    pub fn bytes(&self) -> usize {
        const SPARE: usize = 26;
        self.state_bytes
            + self.next_edge() as usize * size_of::<Edge>()
            + self.vertices.capacity() * size_of::<Vertex>()
            + self.vertices.len() * SPARE
            + size_of_val(&self.slots[..])
    }
}
