//! Where values live. Addresses below the module's sizes are frozen and shared; the rest belong
//! to one [`Heap`]. Nothing is freed during a call, so the evaluator needs no roots.

mod atom;
mod copy;
mod fingerprint;
mod order;
mod parcel;
mod table;

pub(super) use copy::Copier;
pub use parcel::{Leaf, Parcel};
pub(super) use table::Table;

use super::class::{Class, ClassId, Layout};
use super::code::Code;
use super::host::HostMethod;
use super::library::Native;
use super::limits::{BYTES_PER_UNIT, OBJECT_UNITS};
use super::value::{Ref, Symbol, Value};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;
use table::Entry;

#[derive(Debug, Clone)]
pub(crate) enum Object {
    /// A string and its hash.
    Str(Arc<str>, i64),
    /// A list, or a deque with its `maxlen`.
    List(VecDeque<Value>, Option<u32>),
    Table(Table),
}

impl Object {
    pub(super) fn units(&self) -> usize {
        OBJECT_UNITS
            + match self {
                Self::Str(text, _) => text.len() / BYTES_PER_UNIT,
                Self::List(items, _) => items.len(),
                Self::Table(table) => Table::ENTRY_UNITS * table.len(),
            }
    }

    fn update(&mut self, mut change: impl FnMut(Value) -> Value) {
        match self {
            Self::Str(..) => {}
            Self::List(items, _) => items.iter_mut().for_each(|item| *item = change(*item)),
            Self::Table(table) => table.update(change),
        }
    }
}

/// A built-in function, or a method of its owner.
#[derive(Clone, Copy)]
pub(super) struct Installed {
    pub(super) native: &'static Native,
    pub(super) owner: Option<ClassId>,
}

/// What loading the module made.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) words: Vec<Value>,
    pub(super) objects: Vec<Object>,
    pub(super) symbols: FxHashMap<Arc<str>, Symbol>,
    /// By the symbol of their name.
    pub(super) globals: Vec<Value>,
    pub(super) built_ins: FxHashMap<Symbol, Value>,
    pub(super) modules: FxHashMap<Symbol, Value>,
    pub(super) classes: Vec<Class>,
    /// The class that each `class` statement made.
    pub(super) defined: Vec<Option<ClassId>>,
    pub(super) natives: Vec<Installed>,
    /// What `abc.abstractmethod` has been applied to.
    pub(super) abstract_methods: Vec<Value>,
    pub(super) code: Arc<Code>,
    pub(super) host_methods: &'static [HostMethod],
    /// The parameters of each of those, from `self`.
    pub(super) host_parameters: Vec<Vec<Symbol>>,
    pub(super) loaded: bool,
}

/// The values that one owner can change. A clone is an independent copy.
#[derive(Clone)]
pub struct Heap {
    pub(super) words: Vec<Value>,
    pub(super) objects: Vec<Object>,
    pub(super) shared: Arc<Shared>,
    /// No less than the units in use.
    pub(super) units: u32,
    /// The units in use after the last collection.
    pub(super) kept: u32,
}

static NO_ITEMS: VecDeque<Value> = VecDeque::new();
static NO_TABLE: Table = Table::EMPTY;

impl Heap {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self { words: Vec::new(), objects: Vec::new(), shared, units: 0, kept: 0 }
    }

    /// The units held, with any garbage. It is 0 until [`Self::start`].
    pub fn units(&self) -> u32 {
        self.units
    }

    /// The class with this number.
    pub fn class(&self, class: ClassId) -> &Class {
        &self.shared.classes[class.index()]
    }

    /// How the value is stored.
    pub fn layout(&self, value: Value) -> Layout {
        self.class(value.class()).layout
    }

    pub(super) fn derives(&self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || self.class(class).derives_from(ancestor)
    }

    /// What the class or an ancestor has under the name, or `Unset`.
    pub(super) fn attribute(&self, class: ClassId, name: &str) -> Value {
        self.symbol(name).map_or(Value::Unset, |name| self.class(class).attribute(name))
    }

    /// The name of the value's class, as CPython's messages give it.
    pub fn type_name(&self, value: Value) -> &str {
        match value.class() {
            ClassId::DEQUE => "collections.deque",
            ClassId::DEFAULT_DICT => "collections.defaultdict",
            ClassId::ORDERED_DICT => "collections.OrderedDict",
            class => &self.class(class).name,
        }
    }

    /// The symbol of a text that the module holds.
    pub fn symbol(&self, text: &str) -> Option<Symbol> {
        self.shared.symbols.get(text).copied()
    }

    #[inline(always)]
    pub(super) fn words(&self, record: Ref) -> &[Value] {
        match record.at().checked_sub(self.shared.words.len()) {
            Some(at) => &self.words[at..at + record.len()],
            None => &self.shared.words[record.at()..record.at() + record.len()],
        }
    }

    #[inline(always)]
    pub(super) fn word(&self, record: Ref, index: usize) -> Value {
        let at = record.at() + index;
        match self.words.get(at.wrapping_sub(self.shared.words.len())) {
            Some(word) => *word,
            None => self.shared.words[at],
        }
    }

    pub(super) fn object(&self, at: usize) -> &Object {
        match self.objects.get(at.wrapping_sub(self.shared.objects.len())) {
            Some(object) => object,
            None => &self.shared.objects[at],
        }
    }

    /// The text of a string.
    pub fn text(&self, symbol: Symbol) -> &Arc<str> {
        match self.object(symbol.at()) {
            Object::Str(text, _) => text,
            _ => unreachable!("a symbol is the address of a string"),
        }
    }

    pub(super) fn hash_of_text(&self, symbol: Symbol) -> i64 {
        match self.object(symbol.at()) {
            Object::Str(_, hash) => *hash,
            _ => unreachable!("a symbol is the address of a string"),
        }
    }

    /// The items of a list, deque, dict or set.
    pub(super) fn len_of(&self, container: Ref) -> usize {
        match self.object(container.at()) {
            Object::List(items, _) => items.len(),
            Object::Table(table) => table.len(),
            Object::Str(..) => unreachable!("a string is not a container"),
        }
    }

    /// The text of a string or of a `StrEnum` member.
    pub fn as_str(&self, value: Value) -> Option<&str> {
        match self.plain(value) {
            Value::Str(symbol) => Some(self.text(symbol)),
            _ => None,
        }
    }

    /// The items of a list or deque, and none of anything else.
    pub(super) fn list(&self, list: Value) -> &VecDeque<Value> {
        match list {
            Value::Object(object) if let Object::List(items, _) = self.object(object.at()) => items,
            _ => &NO_ITEMS,
        }
    }

    /// The entries of a dict or set, and none of anything else.
    pub(super) fn table(&self, table: Value) -> &Table {
        match table {
            Value::Object(object) if let Object::Table(table) = self.object(object.at()) => table,
            _ => &NO_TABLE,
        }
    }

    /// The table of a dict with these keys, which all differ, and their values.
    pub(super) fn table_of(&self, entries: impl Iterator<Item = (Symbol, Value)>) -> Table {
        let entry = |(key, value)| Entry {
            hash: Table::spread(self.hash_of_text(key)),
            key: Value::Str(key),
            value,
        };
        Table::of(entries.map(entry).collect())
    }

    /// The words of a record, and none of anything else.
    pub(super) fn parts(&self, record: Value) -> &[Value] {
        match record {
            Value::Record(record) => self.words(record),
            _ => &[],
        }
    }

    /// An item of a tuple, list or deque.
    #[inline(always)]
    pub fn nth(&self, sequence: Value, index: usize) -> Option<Value> {
        match sequence {
            Value::Record(record) if index < record.len() => Some(self.word(record, index)),
            _ => self.list(sequence).get(index).copied(),
        }
    }

    /// The value that an `IntEnum` or `StrEnum` member acts as. Anything else is itself.
    pub fn plain(&self, value: Value) -> Value {
        match value {
            Value::Record(record) if self.class(record.class()).mixed => self.word(record, 2),
            _ => value,
        }
    }

    /// The first values of a dict, or some members of a set.
    pub fn first_items(&self, table: Value, most: usize) -> Vec<Value> {
        self.table(table).entries().take(most).map(|(key, value)| value.or(key)).collect()
    }

    /// The value under a string key of a dict.
    pub fn entry(&self, dict: Value, key: Symbol) -> Option<Value> {
        let same =
            |other: Value| matches!(other, Value::Str(symbol) if self.same_text(symbol, key));
        self.table(dict).entries().find(|(other, _)| same(*other)).map(|(_, value)| value)
    }

    pub(super) fn same_text(&self, a: Symbol, b: Symbol) -> bool {
        a == b || (a.at().min(b.at()) >= self.shared.objects.len() && self.text(a) == self.text(b))
    }

    /// The fields of an instance or named tuple that have values.
    pub fn fields(&self, value: Value) -> Vec<(Symbol, Value)> {
        let class = self.class(value.class());
        let words = self.parts(value);
        let (extra, slots) = match words.split_first() {
            Some((extra, slots)) if class.layout.has_fields() => (*extra, slots),
            _ => (Value::Unset, words),
        };
        let extra = self.table(extra).entries().filter_map(|(name, value)| match name {
            Value::Str(name) => Some((name, value)),
            _ => None,
        });
        let slots = class.slots.iter().copied().zip(slots.iter().copied());
        slots.filter(|(_, value)| value.is_set()).chain(extra).collect()
    }

    /// Whether the value points into this heap's own part.
    pub(super) fn owns(&self, value: Value) -> bool {
        match value {
            Value::Record(record) => record.at() >= self.shared.words.len(),
            Value::Object(object) => object.at() >= self.shared.objects.len(),
            Value::Str(symbol) => symbol.at() >= self.shared.objects.len(),
            _ => false,
        }
    }

    /// Gives an empty heap a [`Self::root`] with no fields set.
    pub fn start(&mut self, class: ClassId) {
        /// Room for a small message and its answer.
        const SPARE: usize = 8;
        let len = self.class(class).slots.len() + 1;
        self.words.reserve_exact(len + SPARE);
        self.words.resize(len, Value::Unset);
        self.units = len as u32;
        self.kept = len as u32;
    }

    /// Unsets every field of the root.
    pub fn clear_root(&mut self, class: ClassId) {
        let len = self.class(class).slots.len() + 1;
        self.words[..len].fill(Value::Unset);
    }

    /// The instance that this heap was made for: its first record.
    pub fn root(&self, class: ClassId) -> Value {
        Value::Record(Ref::new(class, self.shared.words.len(), self.class(class).slots.len() + 1))
    }

    /// Sets a slot of [`Self::root`] between calls.
    pub fn set_root_int(&mut self, slot: usize, int: i64) {
        self.words[slot + 1] = Value::Int(int);
    }

    /// A slot of [`Self::root`].
    pub fn root_slot(&self, slot: usize) -> Value {
        self.words[slot + 1]
    }

    pub(super) fn next_record(&self, class: ClassId, len: usize) -> Ref {
        // Empty records of a class are all one.
        Ref::new(class, if len == 0 { 0 } else { self.shared.words.len() + self.words.len() }, len)
    }

    pub(super) fn push_object(&mut self, object: Object) -> usize {
        self.objects.push(object);
        self.shared.objects.len() + self.objects.len() - 1
    }
}
