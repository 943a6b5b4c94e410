//! The instance that a heap is made for. Most attributes that a program uses are its own, so where
//! each one lies is worked out in advance.

use super::{ClassId, Heap, Symbol, Value};

pub struct Root {
    pub value: Value,
    /// By symbol: the word that holds the field, or `u16::MAX`.
    pub(super) words: Vec<u16>,
    /// By symbol: the method, or `Unset`.
    pub(super) methods: Vec<Value>,
}

impl Root {
    pub fn of(heap: &Heap, id: ClassId) -> Self {
        let (class, names) = (heap.class(id), (0..heap.shared.code.strings.len()).map(Symbol::new));
        let method = |name| match class.place(name) {
            (false, found)
                if matches!(found, Value::Host(_)) || found.class() == ClassId::FUNCTION =>
            {
                found
            }
            _ => Value::Unset,
        };
        let word =
            |name| class.word(name).filter(|_| !class.frozen).map_or(u16::MAX, |word| word as u16);
        Self {
            value: heap.root(id),
            words: names.clone().map(word).collect(),
            methods: names.map(method).collect(),
        }
    }
}

/// For calls that have none.
pub(super) static NO_ROOT: Root =
    Root { value: Value::Unset, words: Vec::new(), methods: Vec::new() };
