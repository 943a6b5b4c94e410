//! Reads a finished graph: must every run end, and what are the fewest and the most messages?

use super::store::{Edge, EdgeId, Graph, ROOT, Status, VertexId};
use crate::drivers::explorer::model::successors::Fork;
use crate::engine::SILENT_TIMEOUTS_PER_NODE;

const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    OnStack,
    Done,
}

/// What lies ahead of one state.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Outlook {
    fewest: u32,
    most: u32,
    /// The first edge of a cheapest way to an end.
    cheapest: EdgeId,
    /// Whatever the adversary does, the coins can bring the run to an end.
    ends: bool,
    visit: Visit,
}

/// One depth-first pass settles a graph without cycles. With cycles, it sweeps until nothing changes.
pub struct Analysis {
    outlooks: Vec<Outlook>,
    /// Every state from this one on has been visited.
    unvisited: VertexId,
    stack: Vec<(VertexId, EdgeId)>,
    /// Successors first, as far as cycles allow.
    order: Vec<VertexId>,
    cyclic: bool,
    cursor: usize,
    unchanged: usize,
}

impl Analysis {
    pub fn new(graph: &Graph) -> Self {
        let visit = Visit::NotYet;
        let blank = Outlook { fewest: UNKNOWN, most: 0, cheapest: 0, ends: false, visit };
        Self {
            outlooks: vec![blank; graph.len() as usize],
            unvisited: graph.len(),
            stack: Vec::new(),
            order: Vec::with_capacity(graph.len() as usize),
            cyclic: false,
            cursor: 0,
            unchanged: 0,
        }
    }

    /// Does one piece of work, and says whether the analysis is complete.
    #[inline(never)]
    pub fn step(&mut self, graph: &Graph, work: &mut u64) -> bool {
        const STATES: usize = 32;
        (0..STATES).any(|_| self.visit(graph, work))
    }

    fn visit(&mut self, graph: &Graph, work: &mut u64) -> bool {
        *work += 1;
        if self.stack.is_empty() && self.unvisited > 0 {
            // Most edges lead to newer states, so going from the newest reads memory in order.
            self.unvisited -= 1;
            let visit = &mut self.outlooks[self.unvisited as usize].visit;
            if *visit == Visit::Done {
                return false;
            }
            *visit = Visit::OnStack;
            self.stack.push((self.unvisited, graph.edges(self.unvisited).start));
        }
        if let Some((vertex, next)) = self.stack.pop() {
            for (&Edge { to, .. }, edge) in graph.edges_from(vertex, next).iter().zip(next..) {
                match self.outlooks[to as usize].visit {
                    Visit::NotYet => {
                        self.outlooks[to as usize].visit = Visit::OnStack;
                        self.stack.extend([(vertex, edge + 1), (to, graph.edges(to).start)]);
                        return false;
                    }
                    Visit::OnStack => self.cyclic = true,
                    Visit::Done => {}
                }
            }
            self.update(graph, vertex, work);
            self.outlooks[vertex as usize].visit = Visit::Done;
            self.order.push(vertex);
            return false;
        }
        if !self.cyclic || self.unchanged == self.order.len() {
            return true;
        }
        let changed = self.update(graph, self.order[self.cursor], work);
        self.unchanged = if changed { 0 } else { self.unchanged + 1 };
        self.cursor = (self.cursor + 1) % self.order.len();
        false
    }

    /// Works out a state's outlook from those of its successors, and says whether it improved.
    fn update(&mut self, graph: &Graph, vertex: VertexId, work: &mut u64) -> bool {
        let old = self.outlooks[vertex as usize];
        let mut new =
            Outlook { ends: !self.cyclic || self.stalling_edge(graph, vertex).is_none(), ..old };
        if graph.status(vertex) == Status::End {
            new.fewest = 0;
        }
        let first = graph.edges(vertex).start;
        for (&Edge { to, messages, .. }, edge) in
            graph.edges_from(vertex, first).iter().zip(first..)
        {
            let ahead = &self.outlooks[to as usize];
            let fewest = ahead.fewest.saturating_add(messages.into());
            if fewest < new.fewest {
                new.fewest = fewest;
                new.cheapest = edge;
            }
            new.most = new.most.max(ahead.most.saturating_add(messages.into()));
        }
        *work += graph.edges(vertex).len() as u64 / 2;
        self.outlooks[vertex as usize] = new;
        (new.fewest, new.ends) != (old.fewest, old.ends)
    }

    /// An edge of a move that keeps the run from ending, however the coins fall.
    fn stalling_edge(&self, graph: &Graph, vertex: VertexId) -> Option<EdgeId> {
        // `stalling` is for this fall of the coins, `escapes` for any earlier fall in this move.
        let mut stalling = None;
        let mut escapes = false;
        for id in graph.edges(vertex) {
            let edge = graph.edge(id);
            match edge.fork {
                Fork::Move if stalling.is_some() && !escapes => break,
                Fork::Move => (stalling, escapes) = (None, false),
                Fork::Coins => escapes |= stalling.take().is_none(),
                Fork::Losses => {}
            }
            stalling = stalling.or((!self.outlooks[edge.to as usize].ends).then_some(id));
        }
        stalling.filter(|_| !escapes)
    }

    /// Whether the adversary can keep a run going for ever from here.
    pub fn is_endless(&self, vertex: VertexId) -> bool {
        !self.outlooks[vertex as usize].ends
    }

    pub fn has_endless_state(&self) -> bool {
        self.cyclic && self.order.iter().any(|&vertex| self.is_endless(vertex))
    }

    pub fn fewest(&self) -> u64 {
        self.outlooks[ROOT as usize].fewest.into()
    }

    /// `None` where unlucky coins can repeat a state.
    pub fn most(&self) -> Option<u64> {
        (!self.cyclic).then_some(self.outlooks[ROOT as usize].most.into())
    }

    pub fn fewest_path(&self, graph: &Graph) -> Vec<Edge> {
        follow(graph, &|vertex| {
            (graph.status(vertex) != Status::End).then_some(self.outlooks[vertex as usize].cheapest)
        })
    }

    pub fn most_path(&self, graph: &Graph) -> Vec<Edge> {
        let most = |vertex: VertexId| self.outlooks[vertex as usize].most;
        follow(graph, &|vertex| {
            let done = most(vertex) == 0 && graph.status(vertex) == Status::End;
            let attains = |edge: Edge| most(edge.to) + u32::from(edge.messages) == most(vertex);
            graph.edges(vertex).find(|&edge| !done && attains(graph.edge(edge)))
        })
    }

    /// Extends a path that ends in an endless state until it has gone round a loop a few times,
    /// or, if the loop sends nothing, until the simulator would stop it. Returns the messages of one lap.
    pub fn add_laps(&self, graph: &Graph, path: &mut Vec<Edge>, nodes: u32) -> u64 {
        const LAPS: usize = 3;
        let mut reached_after = vec![UNKNOWN; graph.len() as usize];
        let mut vertex = path.last().map_or(ROOT, |edge| edge.to);
        while reached_after[vertex as usize] == UNKNOWN {
            reached_after[vertex as usize] = path.len() as u32;
            let edge = graph.edge(
                self.stalling_edge(graph, vertex).expect("an endless state has such an edge"),
            );
            path.push(edge);
            vertex = edge.to;
        }
        let lap = reached_after[vertex as usize] as usize..path.len();
        let sent = |edges: &[Edge]| edges.iter().map(|edge| u64::from(edge.messages)).sum();
        let messages = sent(&path[lap.clone()]);
        let silence = 1 + sent(path) + SILENT_TIMEOUTS_PER_NODE * u64::from(nodes);
        let laps = if messages == 0 { 2 + silence as usize / lap.len() } else { LAPS };
        (1..laps).for_each(|_| path.extend_from_within(lap.clone()));
        messages
    }
}

fn follow(graph: &Graph, next: &dyn Fn(VertexId) -> Option<EdgeId>) -> Vec<Edge> {
    let step = |vertex| next(vertex).map(|edge| graph.edge(edge));
    std::iter::successors(step(ROOT), |edge| step(edge.to)).collect()
}

/// A breadth-first search of the stored graph.
pub struct Nearest {
    /// For each state reached, the one before it.
    parents: Vec<VertexId>,
    queue: Vec<VertexId>,
    head: usize,
}

impl Nearest {
    pub fn new(graph: &Graph) -> Self {
        let mut parents = vec![UNKNOWN; graph.len() as usize];
        parents[ROOT as usize] = ROOT;
        Self { parents, queue: vec![ROOT], head: 0 }
    }

    /// Visits one state. Returns a shortest path to one that is `wanted`, which must exist.
    pub fn step(
        &mut self,
        graph: &Graph,
        wanted: &dyn Fn(VertexId) -> bool,
        work: &mut u64,
    ) -> Option<Vec<Edge>> {
        let edges = |vertex| graph.edges(vertex).map(|edge| graph.edge(edge));
        let mut vertex = self.queue[self.head];
        self.head += 1;
        if !wanted(vertex) {
            for Edge { to, .. } in edges(vertex) {
                *work += 1;
                if self.parents[to as usize] == UNKNOWN {
                    self.parents[to as usize] = vertex;
                    self.queue.push(to);
                }
            }
            return None;
        }
        let mut path = Vec::new();
        while vertex != ROOT {
            let parent = self.parents[vertex as usize];
            path.extend(edges(parent).find(|edge| edge.to == vertex));
            vertex = parent;
        }
        path.reverse();
        Some(path)
    }
}
