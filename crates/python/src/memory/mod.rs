//! Where values live: in one array of words. The lowest addresses are the module's, which are frozen
//! and shared, and the rest belong to one [`Heap`]. Nothing is freed during a call, so the evaluator
//! needs no roots.

mod boxed;
mod copy;
mod fingerprint;
mod list;
mod order;
mod parcel;
mod reading;
mod table;

pub(super) use boxed::SpareBoxes;
pub(super) use copy::Copier;
pub(super) use parcel::{CAPACITY, Shape};
pub use parcel::{Leaf, Parcel};
pub(super) use table::{Search, Table};

use super::class::{Class, ClassId};
use super::code::Code;
use super::host::HostMethod;
use super::library::Native;
use super::limits::{BYTES_PER_UNIT, OBJECT_UNITS};
use super::value::{Float, Ref, Symbol, Value};
use super::word::{Word, tag};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Words that a new heap has room for: a small message, and its answer.
const SPARE: usize = 16;

#[derive(Clone)]
pub(super) struct Text {
    pub(super) text: Arc<str>,
    pub(super) hash: i64,
}

impl Text {
    pub(super) fn units(bytes: usize) -> usize {
        OBJECT_UNITS + bytes / BYTES_PER_UNIT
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
    pub(super) words: Vec<Word>,
    pub(super) texts: Vec<Text>,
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
    /// Every dict and set that the top level made. They are put in order before they freeze.
    pub(super) tables: Vec<Word>,
    pub(super) code: Arc<Code>,
    pub(super) host_methods: &'static [HostMethod],
    /// The parameters of each of those, from `self`.
    pub(super) host_parameters: Vec<Vec<Symbol>>,
    pub(super) loaded: bool,
}

impl Shared {
    #[inline(always)]
    fn word_of_text(&self, symbol: Symbol) -> Word {
        match self.texts.get(symbol.at()) {
            Some(it) => Word::new(tag::SIMPLE, ClassId::STR, symbol.at(), it.text.len()),
            None => Word::own_text(symbol),
        }
    }
}

/// The values that one owner can change. A clone is an independent copy.
pub struct Heap {
    /// The first `used` are in use.
    pub(super) words: Box<[Word]>,
    pub(super) used: usize,
    /// The address of the first of those.
    pub(super) first: usize,
    /// How many words have gone to anything but records. See [`Self::member_hash`].
    pub(super) other_words: u32,
    /// Their symbols follow the module's.
    pub(super) texts: Vec<Text>,
    pub(super) shared: Arc<Shared>,
    /// No less than the units in use.
    pub(super) units: u32,
    /// The units in use after the last collection.
    pub(super) kept: u32,
}

impl Clone for Heap {
    fn clone(&self) -> Self {
        let len = self.words.len().min(self.used + SPARE);
        Self {
            words: self.words[..len].into(),
            texts: self.texts.clone(),
            shared: self.shared.clone(),
            ..*self
        }
    }
}

impl Heap {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self {
            words: Box::default(),
            used: 0,
            first: shared.words.len(),
            other_words: 0,
            texts: Vec::new(),
            shared,
            units: 0,
            kept: 0,
        }
    }

    /// Makes all that is in the heap the module's, and leaves it empty.
    pub(super) fn freeze(&mut self, code: Arc<Code>) {
        let shared = Arc::get_mut(&mut self.shared).expect("nothing else has seen the module yet");
        shared.words = self.words[..self.used].into();
        shared.code = code;
        shared.loaded = true;
        *self = Self::new(self.shared.clone());
    }

    /// The units held, with any garbage. It is 0 until [`Self::start`].
    pub fn units(&self) -> u32 {
        self.units
    }

    /// The class with this number.
    pub fn class(&self, class: ClassId) -> &Class {
        &self.shared.classes[class.index()]
    }

    /// The value that a word stands for.
    #[inline(always)]
    pub fn value(&self, word: Word) -> Value {
        match word.as_int() {
            Some(int) => Value::Int(int),
            None if word.tag() == tag::RECORD => Value::Record(Ref(word)),
            None if word.tag() == tag::CONTAINER => Value::Object(Ref(word)),
            None => self.other_value(word),
        }
    }

    fn other_value(&self, word: Word) -> Value {
        let number = word.len() as u64;
        match (word.tag(), word.class_of_odd()) {
            (_, ClassId::STR) => Value::Str(Symbol::new(word.len())),
            (tag::SIMPLE, _) => Value::None,
            (tag::UNSET, _) => Value::Unset,
            (tag::HOST_METHOD, _) => Value::Host(number),
            (tag::NUMBER, class) => {
                let bits = self.word_at(word.at()).bits() | number;
                if class == ClassId::INT {
                    Value::Int(bits as i64)
                } else {
                    Value::Float(Float(bits))
                }
            }
            (_, ClassId::BOOL) => (word == Word::TRUE).into(),
            (_, ClassId::NATIVE) => Value::Native(number),
            (_, ClassId::TYPE) => Value::Class(number),
            (_, ClassId::ELLIPSIS) => Value::Ellipsis,
            _ => Value::NotImplemented,
        }
    }

    /// The value's word, unless it is a number that needs memory.
    #[inline(always)]
    pub fn word_of(&self, value: Value) -> Option<Word> {
        match value {
            Value::Int(int) => Word::of_int(int),
            Value::Record(Ref(word)) | Value::Object(Ref(word)) => Some(word),
            Value::None => Some(Word::NONE),
            Value::Str(symbol) => Some(self.shared.word_of_text(symbol)),
            Value::Float(_) => None,
            _ => Some(self.other_word(value)),
        }
    }

    fn other_word(&self, value: Value) -> Word {
        match value {
            Value::Unset => Word::UNSET,
            Value::True => Word::TRUE,
            Value::Class(number) | Value::Native(number) => {
                Word::constant(value.class(), number as usize)
            }
            Value::Host(method) => Word::new(tag::HOST_METHOD, ClassId::NATIVE, method as usize, 0),
            _ => Word::constant(value.class(), 0),
        }
    }

    /// The word of any value.
    #[inline(always)]
    pub fn store(&mut self, value: Value) -> Word {
        match self.word_of(value) {
            Some(word) => word,
            None => self.store_number(value),
        }
    }

    /// The word costs no step, and counts as a unit only until garbage is next collected.
    #[inline(never)]
    fn store_number(&mut self, number: Value) -> Word {
        let bits = number.payload();
        let at = self.take_other_words(1);
        self.words[at] = Word::of_doubled(bits as i64 & !1);
        self.units += 1;
        Word::new(tag::NUMBER, number.class(), bits as usize & 1, self.first + at)
    }

    /// The words from an address on.
    #[inline(always)]
    pub(super) fn words_from(&self, address: usize) -> &[Word] {
        match self.words.get(address.wrapping_sub(self.first)..) {
            Some(own) => own,
            None => &self.shared.words[address..],
        }
    }

    #[inline(always)]
    pub(super) fn word_at(&self, address: usize) -> Word {
        match self.words.get(address.wrapping_sub(self.first)) {
            Some(word) => *word,
            None => self.shared.words[address],
        }
    }

    /// The words of a record.
    #[inline(always)]
    pub(super) fn words(&self, record: Word) -> &[Word] {
        &self.words_from(record.at())[..record.len()]
    }

    /// Where a record or container lies in [`Self::words`], unless it is frozen.
    pub(super) fn place_of(&self, reference: Word) -> Option<usize> {
        reference.at().checked_sub(self.first)
    }

    /// Makes sure that so many words follow those in use.
    #[inline(always)]
    pub(super) fn make_room(&mut self, count: usize) {
        if self.used + count > self.words.len() {
            self.grow(count);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, count: usize) {
        let len = (self.used + count + SPARE).max(2 * self.words.len());
        let mut words = Vec::from(std::mem::take(&mut self.words));
        words.reserve_exact(len - words.len());
        words.resize(len, Word::ZERO);
        self.words = words.into();
    }

    /// The place of so many new words, which hold anything.
    #[inline(always)]
    pub(super) fn take_words(&mut self, count: usize) -> usize {
        self.make_room(count);
        self.used += count;
        self.used - count
    }

    /// Likewise, for what is not a record.
    #[inline(always)]
    fn take_other_words(&mut self, count: usize) -> usize {
        self.other_words = self.other_words.wrapping_add(count as u32);
        self.take_words(count)
    }

    /// The record whose words are at this place.
    pub(super) fn record_at(&self, class: ClassId, at: usize, len: usize) -> Word {
        // Empty records of a class are all one.
        Word::new(tag::RECORD, class, len, if len == 0 { 0 } else { self.first + at })
    }

    /// Gives an enum member that has just been made its hash, which is kept in the word after it.
    pub(super) fn add_member_hash(&mut self, member: Ref) {
        let hash = member.at() as u32 - self.other_words;
        let at = self.take_other_words(1);
        self.words[at] = hash.into();
    }

    /// The number of words in all earlier records. A link can depend on it, so it must not change
    /// with the way in which anything else is stored.
    pub(super) fn member_hash(&self, member: Ref) -> i64 {
        self.word_at(member.at() + member.len()).as_int().unwrap_or(0)
    }

    /// The text of a string.
    pub fn text(&self, symbol: Symbol) -> &Arc<str> {
        &self.text_and_hash(symbol).text
    }

    pub(super) fn text_and_hash(&self, symbol: Symbol) -> &Text {
        match self.shared.texts.get(symbol.at()) {
            Some(text) => text,
            None => &self.texts[symbol.at() - self.shared.texts.len()],
        }
    }

    pub(super) fn add_text(&mut self, text: Text) -> Symbol {
        self.texts.push(text);
        Symbol::new(self.shared.texts.len() + self.texts.len() - 1)
    }

    /// Whether the value points into this heap's own part.
    pub(super) fn owns(&self, value: Value) -> bool {
        match value {
            Value::Record(reference) | Value::Object(reference) => reference.at() >= self.first,
            Value::Str(symbol) => symbol.at() >= self.shared.texts.len(),
            _ => false,
        }
    }

    /// Gives an empty heap a [`Self::root`] with no fields set.
    pub fn start(&mut self, class: ClassId) {
        let len = self.class(class).slots.len() + 1;
        self.words = vec![Word::UNSET; len + SPARE].into();
        self.used = len;
        self.units = len as u32;
        self.kept = len as u32;
    }

    /// Unsets every field of the root.
    pub fn clear_root(&mut self, class: ClassId) {
        let len = self.class(class).slots.len() + 1;
        self.words[..len].fill(Word::UNSET);
    }

    /// The instance that this heap was made for: its first record.
    pub fn root(&self, class: ClassId) -> Value {
        Value::Record(Ref(self.record_at(class, 0, self.class(class).slots.len() + 1)))
    }

    /// Sets a slot of [`Self::root`] between calls.
    pub fn set_root_int(&mut self, slot: usize, int: i64) {
        self.words[slot + 1] = self.store(Value::Int(int));
    }

    /// The integer in a slot of [`Self::root`], if there is one.
    // It cannot panic, so the compiler may leave it out where the result is not needed.
    #[inline(always)]
    pub fn root_int(&self, slot: usize) -> Option<i64> {
        let word = *self.words.get(slot + 1)?;
        if word.kind() != Word::new(tag::NUMBER, ClassId::INT, 0, 0).kind() {
            return word.as_int();
        }
        let own = self.words.get(word.at().wrapping_sub(self.first));
        let high = own.or(self.shared.words.get(word.at()))?;
        Some((high.bits() | word.len() as u64) as i64)
    }

    /// A slot of [`Self::root`].
    pub fn root_slot(&self, slot: usize) -> Word {
        self.words[slot + 1]
    }
}
