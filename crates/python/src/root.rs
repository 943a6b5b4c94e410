//! The instance that a heap is made for. Most attributes that a program uses are its own, so where
//! each one lies is worked out in advance.

use super::{ClassId, Heap, Symbol, Value, Word};

pub(super) struct Root {
    /// It has this address in every heap.
    pub(super) word: Word,
    /// By symbol: the word that holds the field, or `u16::MAX`.
    words: Vec<u16>,
    /// By symbol.
    pub(super) members: Vec<Member>,
}

/// What the root's class has under a name that is not a slot.
#[derive(Clone, Copy)]
pub(super) enum Member {
    Method(Value),
    /// The number of the host's method that works out the value.
    Computed(usize),
    Constant(Value),
    Other,
}

impl Root {
    /// The instance of the last class that derives from the host's, if there is one. It lies
    /// just after all that the top level has made.
    pub(super) fn of(heap: &Heap) -> Option<Self> {
        let mut defined = heap.shared.defined.iter().flatten().copied();
        let id = defined.rfind(|id| heap.class(*id).hosted)?;
        let class = heap.class(id);
        let names = (0..heap.shared.code.strings.len()).map(Symbol::new);
        let member = |name| {
            let has_slot = class.word(name).is_some();
            let found = class.attribute(name);
            match (found, found.class()) {
                _ if has_slot => Member::Other,
                (Value::Host(_), _) | (_, ClassId::FUNCTION) => Member::Method(found),
                (_, ClassId::COMPUTED) if let [Value::Host(method)] = heap.parts(found)[..] => {
                    Member::Computed(method as usize)
                }
                (Value::Int(_) | Value::Float(_) | Value::Str(_) | Value::Object(_), _)
                | (_, ClassId::TUPLE | ClassId::BOOL) => Member::Constant(found),
                _ => Member::Other,
            }
        };
        let word = |name| match class.word(name) {
            Some(word) if !class.frozen => word as u16,
            _ => u16::MAX,
        };
        Some(Self {
            word: heap.record_at(id, heap.used, class.slots.len() + 1),
            words: names.clone().map(word).collect(),
            members: names.map(member).collect(),
        })
    }

    /// The word that holds a field that can be set.
    pub(super) fn word_of(&self, name: Symbol) -> Option<u16> {
        self.words.get(name.at()).copied().filter(|word| *word != u16::MAX)
    }
}

/// For calls that have none.
pub(super) static NO_ROOT: Root =
    Root { word: Word::UNSET, words: Vec::new(), members: Vec::new() };
