//! Looking inside values, which changes nothing and costs no step.

use super::{Heap, Search};
use crate::value::Ref;
use crate::word::{Word, tag};
use crate::{ClassId, Layout, Symbol, Value};
use smallvec::SmallVec;

impl Heap {
    /// How the value is stored.
    pub fn layout(&self, value: Value) -> Layout {
        self.class(value.class()).layout
    }

    pub(crate) fn derives(&self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || self.class(class).derives_from(ancestor)
    }

    /// What the class or an ancestor has under the name, or `Unset`.
    pub(crate) fn attribute(&self, class: ClassId, name: &str) -> Value {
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

    /// The text of a string or of a `StrEnum` member.
    pub fn as_str(&self, value: Value) -> Option<&str> {
        match self.plain(value) {
            Value::Str(symbol) => Some(self.text(symbol)),
            _ => None,
        }
    }

    pub(crate) fn same_text(&self, a: Symbol, b: Symbol) -> bool {
        a == b || (a.at().min(b.at()) >= self.shared.texts.len() && self.text(a) == self.text(b))
    }

    /// One of a record's values.
    #[inline(always)]
    pub(crate) fn part(&self, record: Ref, index: usize) -> Value {
        self.value(self.word_at(record.at() + index))
    }

    /// The values of a record, and none of anything else.
    pub(crate) fn parts(&self, record: Value) -> SmallVec<[Value; 8]> {
        match record {
            Value::Record(Ref(record)) => self.values(self.words(record)).collect(),
            _ => SmallVec::new(),
        }
    }

    pub(crate) fn values(&self, words: &[Word]) -> impl Iterator<Item = Value> {
        words.iter().map(|&word| self.value(word))
    }

    /// The words of a record, list or deque, and none of anything else.
    #[inline(always)]
    pub fn sequence(&self, sequence: Word) -> &[Word] {
        match sequence.tag() {
            tag::RECORD => self.words(sequence),
            _ if sequence.is_list() => self.list(sequence),
            _ => &[],
        }
    }

    /// An item of a tuple, list or deque, or one of a record's values.
    pub fn nth(&self, sequence: Value, index: usize) -> Option<Value> {
        self.sequence(sequence.reference()).get(index).map(|&item| self.value(item))
    }

    /// The same, or else `Unset`.
    pub(crate) fn at(&self, sequence: Value, index: usize) -> Value {
        self.nth(sequence, index).unwrap_or_default()
    }

    /// The items of a list, deque, dict or set, or the values of a record.
    pub(crate) fn len_of(&self, value: Value) -> usize {
        match value {
            Value::Object(Ref(container)) => self.container_len(container),
            Value::Record(record) => record.len(),
            _ => 0,
        }
    }

    /// Lists and tables both begin with where their items are, and how many.
    #[inline(always)]
    pub(crate) fn container_len(&self, container: Word) -> usize {
        self.word_at(container.at()).pair().1
    }

    /// The value that an `IntEnum` or `StrEnum` member acts as. Anything else is itself.
    pub fn plain(&self, value: Value) -> Value {
        match value {
            Value::Record(record) if self.class(record.class()).mixed => self.part(record, 2),
            _ => value,
        }
    }

    /// The first values of a dict, or some members of a set.
    pub fn first_items(&self, table: Value, most: usize) -> Vec<Value> {
        let entries = self.table(table.reference()).live().take(most);
        entries.map(|[key, value]| self.value(value).or(self.value(key))).collect()
    }

    /// What says most about a value: the first item of a plain tuple or list, a dict's value under
    /// `key`, the class of an instance, or else the value itself. `key` is one of the module's
    /// strings, and either may be `Unset`.
    #[inline(never)]
    pub fn heading(&self, word: Word, key: Word) -> Word {
        match word.class() {
            ClassId::TUPLE | ClassId::LIST => *self.sequence(word).first().unwrap_or(&Word::UNSET),
            ClassId::DICT if key.is_set() => self.entry(word, key).unwrap_or(Word::UNSET),
            ClassId::DICT => Word::UNSET,
            class if class.is_built_in() || self.class(class).layout == Layout::Enum => word,
            class => class.into(),
        }
    }

    fn entry(&self, dict: Word, key: Word) -> Option<Word> {
        match self.search(dict, key) {
            Search::Found(_, value) => Some(value),
            Search::Absent => None,
            Search::Unsure => self.table(dict).live().find(|it| it[0] == key).map(|it| it[1]),
        }
    }

    /// The fields of an instance or named tuple that have values.
    pub fn fields(&self, value: Value) -> Vec<(Symbol, Value)> {
        let class = self.class(value.class());
        let parts = self.parts(value);
        let (extra, slots) = match parts.split_first() {
            Some((extra, slots)) if class.layout.has_fields() => (*extra, slots),
            _ => (Value::Unset, &parts[..]),
        };
        let extra = self.entries(extra).into_iter().filter_map(|(name, value)| match name {
            Value::Str(name) => Some((name, value)),
            _ => None,
        });
        let slots = class.slots.iter().copied().zip(slots.iter().copied());
        slots.filter(|(_, value)| value.is_set()).chain(extra).collect()
    }
}
