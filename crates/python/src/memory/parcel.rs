//! A value on its way from one heap to another.

use super::{Heap, Table};
use crate::error::{PyResult, fatal};
use crate::limits::OBJECT_UNITS;
use crate::word::{Word, tag};
use crate::{ClassId, Layout, Symbol, Value, Vm};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// The most items that travel without a heap.
const CAPACITY: usize = 4;
const KEY_BITS: usize = u64::BITS as usize / CAPACITY;

/// A deep copy of a value, which never changes. Most need no memory of their own.
// It is flat, and not an enum with data, because moving such an enum takes a tenth of a delivery.
#[derive(Clone, Hash)]
pub struct Parcel {
    /// Words that mean the same in every heap.
    items: [Word; CAPACITY],
    /// For a dict, the symbol of each key in [`KEY_BITS`]. For anything else, the class.
    shape: u64,
    boxed: Held,
    form: Form,
    /// The units that the value holds, unless it is boxed.
    units: u8,
    /// The number of items.
    len: u8,
    /// The sender's own note about the value.
    pub mark: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    /// The value is the one item.
    Single,
    Tuple,
    /// The items are the slots, and there are no other fields.
    Instance,
    /// The items are the values.
    Dict,
    Boxed,
}

/// A parcel's memory, if it has any.
#[derive(Clone, Hash)]
struct Held(Option<Rc<Boxed>>);

// `Rc` drops itself by address. That would keep every parcel out of the machine's registers.
impl Drop for Held {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn release(_: Rc<Boxed>) {}
        if let Some(boxed) = self.0.take() {
            release(boxed);
        }
    }
}

/// A value in a heap that holds nothing else.
struct Boxed {
    value: Word,
    heap: Heap,
    /// Each record and container there.
    parts: Vec<Word>,
}

/// A part of a parcel that is not a container, as far as its size on a wire is concerned.
pub enum Leaf {
    /// An `int`.
    Int(i64),
    /// `True`, `False` or `None`.
    Flag,
    /// A `float`.
    Float,
    /// A string, an enum member, a function or a class.
    Other {
        /// Whether it is one of the module's values.
        is_constant: bool,
        /// Its length, if it is a string.
        text_bytes: Option<usize>,
    },
}

impl Leaf {
    /// For a word that means the same in every heap.
    #[inline(always)]
    fn of_constant(word: Word) -> Option<Self> {
        Some(match word.class() {
            _ if let Some(int) = word.as_int() => Self::Int(int),
            _ if !word.is_set() => return None,
            ClassId::NONE | ClassId::BOOL => Self::Flag,
            ClassId::STR => Self::Other { is_constant: true, text_bytes: Some(word.at()) },
            _ => Self::Other { is_constant: true, text_bytes: None },
        })
    }
}

impl Heap {
    /// Whether the word can go to another heap as it is.
    #[inline(always)]
    fn is_portable(&self, word: Word) -> bool {
        !word.is_reference() || self.class(word.class_of_odd()).layout == Layout::Enum
    }
}

impl Parcel {
    fn new(form: Form, class: ClassId) -> Self {
        Self {
            items: [Word::ZERO; CAPACITY],
            boxed: Held(None),
            units: 0,
            shape: class.0.into(),
            form,
            len: 0,
            mark: 0,
        }
    }

    fn single(word: Word) -> Self {
        let items = [word, Word::ZERO, Word::ZERO, Word::ZERO];
        Self { items, len: 1, ..Self::new(Form::Single, ClassId::NONE) }
    }

    /// Becomes the record or container in a form that needs no heap, if it has one.
    #[inline(always)]
    fn fill(&mut self, heap: &Heap, word: Word) -> Option<()> {
        if word.is_container_of(ClassId::DICT) {
            return self.fill_with_dict(heap, heap.table(word));
        } else if word.tag() != tag::RECORD {
            return None;
        }
        let id = word.class_of_odd();
        let (form, words) = match heap.words(word) {
            items if id == ClassId::TUPLE => (Form::Tuple, items),
            words => match (heap.class(id).layout, words) {
                (Layout::Instance, [Word::UNSET, slots @ ..]) if !heap.class(id).hosted => {
                    (Form::Instance, slots)
                }
                (Layout::Tuple, items) => (Form::Tuple, items),
                (Layout::Enum, _) => return Some(()),
                _ => return None,
            },
        };
        self.form = form;
        self.shape = id.0.into();
        self.units = word.len() as u8;
        self.len = words.len() as u8;
        self.items[0] = Word::ZERO;
        for (item, &word) in self.items.get_mut(..words.len())?.iter_mut().zip(words) {
            *item = heap.is_portable(word).then_some(word)?;
        }
        Some(())
    }

    /// The same for a small dict whose keys are strings of the module.
    #[inline(always)]
    fn fill_with_dict(&mut self, heap: &Heap, dict: Table) -> Option<()> {
        let mut len = 0;
        self.shape = 0;
        self.items[0] = Word::ZERO;
        for [key, value] in dict.live() {
            let is_name = key.kind() == Word::new(tag::SIMPLE, ClassId::STR, 0, 0).kind();
            let fits = is_name && key.len() >> KEY_BITS == 0 && heap.is_portable(value);
            *self.items.get_mut(len)? = fits.then_some(value)?;
            self.shape |= (key.len() as u64) << (len * KEY_BITS);
            len += 1;
        }
        self.form = Form::Dict;
        self.len = len as u8;
        self.units = (OBJECT_UNITS + Table::ENTRY_UNITS * len) as u8;
        Some(())
    }

    /// A copy that takes over the parcel's memory, if it has any.
    pub fn take(&mut self) -> Self {
        Self { boxed: Held(self.boxed.0.take()), ..*self }
    }

    /// The value and its heap. A traced call gives a heap to everything but an integer. In other
    /// calls the value may be `Unset`.
    pub fn contents(&self) -> (Value, Option<&Heap>) {
        match (&self.boxed.0, self.items[0].as_int()) {
            (Some(boxed), _) => (boxed.heap.value(boxed.value), Some(&boxed.heap)),
            (None, Some(int)) if self.form == Form::Single => (Value::Int(int), None),
            _ => (Value::Unset, None),
        }
    }

    /// The units of memory that the value holds, in whichever form.
    pub fn units(&self) -> u32 {
        self.boxed.0.as_ref().map_or(self.units.into(), |boxed| boxed.heap.units)
    }

    /// The value itself, or else the first item of a plain tuple, if it needs no heap.
    pub fn leading(&self) -> Option<Word> {
        let is_tuple = self.form == Form::Tuple && self.class() == ClassId::TUPLE && self.len > 0;
        (self.form == Form::Single || is_tuple).then_some(self.items[0])
    }

    /// The class of a record or container. For anything else it may be any built-in class.
    pub fn class(&self) -> ClassId {
        if self.form == Form::Dict { ClassId::DICT } else { ClassId(self.shape as u16) }
    }

    /// Visits each leaf, other than a dict's constant keys.
    pub fn visit_leaves(&self, mut visit: impl FnMut(Leaf)) {
        if let Some(boxed) = &self.boxed.0 {
            return boxed.visit_leaves(&mut visit);
        }
        self.items[..self.len.into()].iter().copied().filter_map(Leaf::of_constant).for_each(visit);
    }
}

impl Boxed {
    fn leaf(&self, word: Word) -> Option<Leaf> {
        match self.heap.value(word) {
            Value::Int(int) => Some(Leaf::Int(int)),
            Value::Float(_) => Some(Leaf::Float),
            value if !self.heap.owns(value) => Leaf::of_constant(word),
            Value::Str(text) => Some(Leaf::Other {
                is_constant: false,
                text_bytes: Some(self.heap.text(text).len()),
            }),
            _ => None,
        }
    }

    #[inline(never)]
    fn visit_leaves(&self, visit: &mut impl FnMut(Leaf)) {
        let mut visit_word = |word: Word| {
            if let Some(leaf) = self.leaf(word) {
                visit(leaf);
            }
        };
        visit_word(self.value);
        for &part in &self.parts {
            self.heap.sequence(part).iter().copied().for_each(&mut visit_word);
            for [key, value] in self.heap.table(part).live() {
                // Only a dict's entries have values.
                let is_name = value.is_set() && key.is_simple() && key.class() == ClassId::STR;
                if !is_name {
                    visit_word(key);
                }
                visit_word(value);
            }
        }
    }

    /// Appends the value's heap to another, and gives the value's word there.
    fn copy_into(&self, to: &mut Heap) -> Word {
        let heap = &self.heap;
        let at = to.take_words(heap.used);
        let texts = to.texts.len();
        let moved = |word: Word| match word.tag() {
            _ if !word.points_from(heap.first) => word,
            tag::OWN_TEXT => Word::own_text(Symbol::new(word.len() + texts)),
            _ => word.moved_to(word.at() + at),
        };
        for (copy, &word) in to.words[at..].iter_mut().zip(&heap.words[..heap.used]) {
            *copy = moved(word);
        }
        if !heap.texts.is_empty() {
            to.texts.extend_from_slice(&heap.texts);
        }
        to.units += heap.units;
        moved(self.value)
    }
}

/// The memory of parcels that have been unpacked, for the next ones.
#[derive(Default)]
pub(crate) struct SpareBoxes(Vec<Rc<Boxed>>);

impl SpareBoxes {
    /// An empty one, for the same module as the heap.
    fn take(&mut self, sender: &Heap) -> Rc<Boxed> {
        match self.0.pop() {
            Some(spare) if Arc::ptr_eq(&spare.heap.shared, &sender.shared) => return spare,
            Some(_) => self.0.clear(),
            None => {}
        }
        let heap = Heap::new(sender.shared.clone());
        Rc::new(Boxed { value: Word::UNSET, heap, parts: Vec::new() })
    }

    fn give_back(&mut self, mut held: Rc<Boxed>) {
        const MOST_SPARE: usize = 4096;
        const MOST_WORDS: usize = 64;
        if let Some(Boxed { heap, parts, .. }) = Rc::get_mut(&mut held)
            && heap.words.len() <= MOST_WORDS
            && self.0.len() < MOST_SPARE
        {
            heap.used = 0;
            heap.units = 0;
            heap.texts.clear();
            parts.clear();
            self.0.push(held);
        }
    }
}

impl Hash for Boxed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.heap.fingerprint_of_word(self.value, state);
    }
}

impl Vm<'_> {
    /// A deep copy of the value. It fails if the value reaches the root.
    #[inline(always)]
    pub fn pack(&mut self, word: Word) -> PyResult<Parcel> {
        let mut parcel = Parcel::single(word);
        if word.is_reference() || self.is_traced() && !word.is_int() {
            self.pack_into(&mut parcel, word)?;
        }
        Ok(parcel)
    }

    /// The parcel starts as the single word.
    #[inline(always)]
    fn pack_into(&mut self, parcel: &mut Parcel, word: Word) -> PyResult<()> {
        if self.is_traced() || parcel.fill(self.heap, word).is_none() {
            *parcel = self.pack_in_heap(word)?;
        }
        self.spend_on_memory(parcel.units() as usize)
    }

    #[inline(never)]
    fn pack_in_heap(&mut self, word: Word) -> PyResult<Parcel> {
        let mut copier = self.scratch.copier.borrow_mut();
        let mut held = self.scratch.boxes.borrow_mut().take(self.heap);
        let Boxed { value, heap, parts } =
            Rc::get_mut(&mut held).expect("a spare one is not shared");
        *value = copier.copy(self.heap, word, heap, true);
        parts.extend(copier.copies());
        if parts.iter().any(|part| heap.class(part.class()).hosted) {
            let class = &heap.class(ClassId::HOST).name;
            return Err(fatal(format!("A {class} cannot be sent, alone or inside another value"))
                .cure("Send one of its fields instead."));
        }
        Ok(Parcel { boxed: Held(Some(held)), ..Parcel::new(Form::Boxed, word.class()) })
    }

    /// The parcel's value, in this heap.
    #[inline(always)]
    pub fn unpack_parcel(&mut self, mut parcel: Parcel) -> Word {
        let Parcel { items, units, shape, form, len, .. } = parcel;
        let heap = &mut *self.heap;
        if form == Form::Single {
            return items[0];
        } else if let Some(boxed) = parcel.boxed.0.take() {
            return self.unpack_boxed(boxed);
        }
        heap.units += u32::from(units);
        if form == Form::Dict {
            let (dict, at) = heap.new_table(ClassId::DICT, len.into(), CAPACITY);
            let pairs = heap.words[at..at + 2 * CAPACITY].as_chunks_mut().0;
            // Writing every pair is quicker than counting them. Those past the last are not in use.
            for (index, (pair, item)) in pairs.iter_mut().zip(items).enumerate() {
                let key = (shape >> (index * KEY_BITS)) as usize % (1 << KEY_BITS);
                *pair = [heap.shared.word_of_text(Symbol::new(key)), item];
            }
            return dict;
        }
        heap.make_room(1 + CAPACITY);
        let at = heap.used;
        let record = heap.record_at(ClassId(shape as u16), at, units.into());
        heap.used = at + usize::from(units);
        let words = &mut heap.words[at..at + 1 + CAPACITY];
        if form == Form::Instance {
            words.copy_from_slice(&[Word::UNSET, items[0], items[1], items[2], items[3]]);
        } else {
            words[..CAPACITY].copy_from_slice(&items);
        }
        record
    }

    #[inline(never)]
    fn unpack_boxed(&mut self, boxed: Rc<Boxed>) -> Word {
        let word = boxed.copy_into(self.heap);
        self.scratch.boxes.borrow_mut().give_back(boxed);
        word
    }
}
