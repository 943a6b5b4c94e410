//! A state of the whole network: each node's own state, and a sorted list of everything else.

use crate::engine::transitions::{MessageId, StateId};
use crate::engine::{NodeId, Port, Tick, Timer};
use rustc_hash::FxHashMap;

pub type ItemId = u32;

/// In place of a fault's number, for the recovery from a [`ItemKind::Restart`].
pub const BY_ADVERSARY: u32 = u32::MAX - 1;

/// Something that awaits a node, or is on record about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Item {
    pub node: NodeId,
    pub kind: ItemKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// Everyone starts, and it is this node's turn. Nothing else happens until all have.
    Start,
    Wake,
    /// A wake-up that need never come.
    MayWake,
    Message {
        from: NodeId,
        arrival_port: Port,
        message: MessageId,
    },
    Timer(Timer),
    /// The start and the end of one of the scenario's faults, by its place among them.
    Crash(u32),
    Recovery(u32),
    /// Crashed permanently, by the scenario.
    Dead,
    /// Crashed permanently, by the adversary.
    CrashedByAdversary,
    /// Woke by itself, where only such nodes compete.
    Started,
    /// The adversary has spent a failure on the link to this higher node.
    Failed(NodeId),
    /// Any set of nodes may start, and none has yet.
    NobodyAwake,
    /// The node holds an election, whatever its state.
    Election,
    /// The node has won this term.
    Won(u64),
    /// Where time is counted: a message or a timer, and the most ticks until it is due.
    Later(ItemId, Tick),
    /// A move: time goes on to the next round.
    NextRound,
    /// A move: this `Later` message will arrive in the next tick.
    ArrivesEarly(ItemId),
    /// A move: the adversary crashes the node, which will recover.
    Restart,
    /// A move: this message arrives, and a copy of it stays in flight.
    Copy(ItemId),
    /// The adversary has used up one restart, or one copy.
    Restarted,
    Copied,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct State {
    pub nodes: Vec<StateId>,
    /// In order of [`Items::rank`], and oldest first within a rank.
    pub items: Vec<ItemId>,
}

/// Numbers items as they turn up.
pub struct Items {
    all: Vec<Item>,
    ranks: Vec<u64>,
    ids: FxHashMap<Item, ItemId>,
    /// The items that are timers.
    pub timers: Vec<ItemId>,
    fifo: bool,
}

impl Items {
    pub fn new(fifo: bool) -> Self {
        let ids = FxHashMap::default();
        Self { all: Vec::new(), ranks: Vec::new(), ids, timers: Vec::new(), fifo }
    }

    #[inline(never)]
    pub fn id(&mut self, node: NodeId, kind: ItemKind) -> ItemId {
        let item = Item { node, kind };
        let fresh = self.all.len() as ItemId;
        let id = *self.ids.entry(item).or_insert(fresh);
        if id == fresh {
            let place = u64::from(node + 1) << 33;
            self.all.push(item);
            self.ranks.push(match kind {
                ItemKind::Start => 0,
                ItemKind::Message { arrival_port, .. } if self.fifo => {
                    place | u64::from(arrival_port)
                }
                ItemKind::Later(due, _) if self.ranks[due as usize] >> 32 & 1 == 0 => {
                    self.ranks[due as usize] | 1 << 31
                }
                _ => place | 1 << 32 | u64::from(id),
            });
            if let ItemKind::Timer(_) = kind {
                self.timers.push(id);
            }
        }
        id
    }

    /// Groups items by node. Items of one rank form a queue: a FIFO channel, or equal copies.
    pub fn rank(&self, id: ItemId) -> u64 {
        self.ranks[id as usize]
    }

    /// The message or timer that an item stands for, if it is not yet due.
    pub fn when_due(&self, id: ItemId) -> ItemId {
        if let ItemKind::Later(due, _) = self[id].kind { due } else { id }
    }

    /// Whether `later` cannot pass `earlier`.
    pub fn queues_behind(&self, later: ItemId, earlier: ItemId) -> bool {
        self.fifo && self.rank(later) == self.rank(earlier)
    }

    #[inline(always)]
    pub fn insert(&self, state: &mut State, id: ItemId) {
        state.items.push(id);
        let rank = self.rank(id);
        let items = &mut state.items[..];
        let mut at = items.len() - 1;
        while at > 0 && self.rank(items[at - 1]) > rank {
            items[at] = items[at - 1];
            at -= 1;
        }
        items[at] = id;
    }

    #[inline(never)]
    pub fn add(&mut self, state: &mut State, node: NodeId, kind: ItemKind) {
        let id = self.id(node, kind);
        self.insert(state, id);
    }

    /// Removes the items that `unwanted` picks, and says whether there were any.
    #[inline(never)]
    pub fn remove(&self, state: &mut State, unwanted: &dyn Fn(Item) -> bool) -> bool {
        let before = state.items.len();
        state.items.retain(|&id| !unwanted(self[id]));
        state.items.len() < before
    }

    pub fn of<'a>(&'a self, state: &'a State) -> impl Iterator<Item = Item> + 'a {
        state.items.iter().map(|&id| self[id])
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn bytes(&self) -> usize {
        self.all.len() * 96
    }
}

impl std::ops::Index<ItemId> for Items {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.all[id as usize]
    }
}

impl State {
    /// Enough room for [`Self::pack`].
    pub fn most_bytes(&self) -> usize {
        5 * (self.nodes.len() + self.items.len()) + 8
    }

    /// Writes seven bits to a byte, so that the usual number takes one, and pads to whole words.
    /// Returns the length.
    #[inline(always)]
    pub fn pack(&self, bytes: &mut [u8]) -> usize {
        let (nodes, items) = bytes.split_at_mut(self.nodes.len());
        let mut end = self.nodes.len() + self.items.len();
        if low_bytes(&self.nodes, nodes) | low_bytes(&self.items, items) >= 0x80 {
            end = seven_bit_groups(&self.nodes, bytes);
            end += seven_bit_groups(&self.items, &mut bytes[end..]);
        }
        *bytes[end..].first_chunk_mut().expect("there is room") = [0x80; 8];
        (end + 7) & !7
    }

    pub fn packed(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.most_bytes()];
        let length = self.pack(&mut bytes);
        bytes.truncate(length);
        bytes
    }

    /// Becomes the packed state, which has as many nodes as this one.
    pub fn unpack(&mut self, bytes: &[u8]) {
        let mut bytes = bytes.iter();
        for node in &mut self.nodes {
            *node = next_number(&mut bytes).expect("every node is there");
        }
        self.items.clear();
        while let Some(item) = next_number(&mut bytes) {
            self.items.push(item);
        }
    }
}

/// Writes the lowest byte of each number, four at a time, and returns all their bits together.
fn low_bytes(numbers: &[u32], bytes: &mut [u8]) -> u32 {
    let ((fours, rest), mut all) = (numbers.as_chunks(), 0);
    for (&[a, b, c, d], bytes) in fours.iter().zip(bytes.as_chunks_mut().0) {
        all |= a | b | c | d;
        *bytes = (a | b << 8 | c << 16 | d << 24).to_le_bytes();
    }
    for (&number, byte) in rest.iter().zip(&mut bytes[4 * fours.len()..]) {
        all |= number;
        *byte = number as u8;
    }
    all
}

/// Returns the length.
fn seven_bit_groups(numbers: &[u32], bytes: &mut [u8]) -> usize {
    let mut end = 0;
    for &(mut number) in numbers {
        while number >= 0x80 {
            bytes[end] = number as u8 | 0x80;
            number >>= 7;
            end += 1;
        }
        bytes[end] = number as u8;
        end += 1;
    }
    end
}

/// `None` at the end, or if only padding is left.
fn next_number(bytes: &mut std::slice::Iter<u8>) -> Option<u32> {
    let mut number = 0;
    let mut shift = 0;
    loop {
        let byte = *bytes.next()?;
        if byte < 0x80 {
            return Some(number | u32::from(byte) << shift);
        }
        number |= u32::from(byte & 0x7f).wrapping_shl(shift);
        shift += 7;
    }
}
