//! A value on its way from one heap to another.

use super::boxed::Boxed;
use super::{Heap, Table};
use crate::error::{PyResult, fatal};
use crate::limits::OBJECT_UNITS;
use crate::word::{Word, tag};
use crate::{ClassId, Layout, Symbol, Value, Vm};
use std::rc::Rc;

/// The most items that travel without a heap.
pub(crate) const CAPACITY: usize = 4;
const KEY_BITS: usize = u64::BITS as usize / CAPACITY;

/// A deep copy of a value, which never changes. Most need no memory of their own.
// It is flat, and not an enum with data, because moving such an enum takes a tenth of a delivery.
#[derive(Clone, Hash)]
pub struct Parcel {
    /// Words that mean the same in every heap.
    items: [Word; CAPACITY],
    /// This, `form`, `units` and `len` are the [`Shape`]. They take less room apart.
    names: u64,
    boxed: Held,
    form: Form,
    units: u8,
    len: u8,
    /// The sender's own note about the value.
    pub mark: u8,
}

/// All about a parcel that needs no heap, but its items.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    form: Form,
    /// For a dict, the symbol of each key in [`KEY_BITS`]. For anything else, the class.
    names: u64,
    /// The units that the value holds.
    pub(crate) units: u8,
    /// The number of items.
    pub(crate) len: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    pub(super) fn of_constant(word: Word) -> Option<Self> {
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

impl Shape {
    const SINGLE: Self =
        Self { form: Form::Single, names: ClassId::NONE.0 as u64, units: 0, len: 1 };

    /// For a record of so many words. An instance's first word is not an item, and must be `Unset`.
    #[inline(always)]
    pub(crate) fn of_record(heap: &Heap, class: ClassId, words: usize) -> Option<Self> {
        let (form, len) = match class {
            ClassId::TUPLE => (Form::Tuple, words),
            _ => match heap.class(class).layout {
                Layout::Instance if !heap.class(class).hosted => {
                    (Form::Instance, words.checked_sub(1)?)
                }
                Layout::Tuple => (Form::Tuple, words),
                _ => return None,
            },
        };
        let names = class.0.into();
        (len <= CAPACITY).then_some(Self { form, names, units: words as u8, len: len as u8 })
    }

    pub(crate) const EMPTY_DICT: Self =
        Self { form: Form::Dict, names: 0, units: OBJECT_UNITS as u8, len: 0 };

    /// A dict's, with one more key. That must be a string of the module.
    #[inline(always)]
    pub(crate) fn with_key(self, key: Word) -> Option<Self> {
        let len = usize::from(self.len);
        let is_name = key.kind() == Word::new(tag::SIMPLE, ClassId::STR, 0, 0).kind();
        (is_name && key.len() >> KEY_BITS == 0 && len < CAPACITY).then(|| Self {
            form: Form::Dict,
            names: self.names | (key.len() as u64) << (len * KEY_BITS),
            units: self.units + Table::ENTRY_UNITS as u8,
            len: self.len + 1,
        })
    }
}

/// The symbol of a dict's key.
#[inline(always)]
fn key_at(names: u64, index: usize) -> Symbol {
    Symbol::new((names >> (index * KEY_BITS)) as usize % (1 << KEY_BITS))
}

impl Parcel {
    /// The items past the shape's length must be 0.
    #[inline(always)]
    fn new(Shape { form, names, units, len }: Shape, items: [Word; CAPACITY]) -> Self {
        Self { items, names, boxed: Held(None), form, units, len, mark: 0 }
    }

    /// The same, if all the items can travel without a heap.
    #[inline(always)]
    pub(crate) fn of_items(heap: &Heap, shape: Shape, items: [Word; CAPACITY]) -> Option<Self> {
        let [a, b, c, d] = items;
        let may_point = a.is_reference() | b.is_reference() | c.is_reference() | d.is_reference();
        (!may_point || items.into_iter().all(|item| heap.is_portable(item)))
            .then(|| Self::new(shape, items))
    }

    /// The value's parcel, if it needs no heap.
    #[inline(always)]
    fn without_heap(heap: &Heap, word: Word) -> Option<Self> {
        let mut items = [Word::ZERO; CAPACITY];
        if !word.is_record_of(ClassId::TUPLE) && heap.is_portable(word) {
            items[0] = word;
            return Some(Self::new(Shape::SINGLE, items));
        }
        let mut shape = Shape::EMPTY_DICT;
        if word.tag() == tag::RECORD {
            shape = Shape::of_record(heap, word.class_of_odd(), word.len())?;
            let words = match (shape.form, heap.words(word)) {
                (Form::Tuple, words) | (_, [Word::UNSET, words @ ..]) => words,
                _ => return None,
            };
            items = std::array::from_fn(|index| words.get(index).copied().unwrap_or(Word::ZERO));
        } else if word.is_container_of(ClassId::DICT) {
            for [key, value] in heap.table(word).live() {
                *items.get_mut(usize::from(shape.len))? = value;
                shape = shape.with_key(key)?;
            }
        } else {
            return None;
        }
        Self::of_items(heap, shape, items)
    }

    /// A copy that takes over the parcel's memory, if it has any.
    #[inline(always)]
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

    /// [`Heap::heading`] of the value.
    #[inline(always)]
    pub fn heading(&self, key: Word) -> Word {
        match self.form {
            _ if let Some(boxed) = &self.boxed.0 => boxed.heap.heading(boxed.value, key),
            Form::Single => self.items[0],
            Form::Dict => {
                let is_key =
                    |&index: &usize| key.is_set() && key_at(self.names, index).at() == key.len();
                let found = (0..CAPACITY).take(self.len.into()).find(is_key);
                found.map_or(Word::UNSET, |index| self.items[index])
            }
            _ if self.class() != ClassId::TUPLE => self.class().into(),
            _ if self.len == 0 => Word::UNSET,
            _ => self.items[0],
        }
    }

    /// The class of a record or container. For anything else it may be any built-in class.
    pub fn class(&self) -> ClassId {
        if self.form == Form::Dict { ClassId::DICT } else { ClassId(self.names as u16) }
    }

    /// Visits each leaf, other than a dict's constant keys.
    pub fn visit_leaves(&self, mut visit: impl FnMut(Leaf)) {
        if let Some(boxed) = &self.boxed.0 {
            return boxed.visit_leaves(&mut visit);
        }
        self.items[..self.len.into()].iter().copied().filter_map(Leaf::of_constant).for_each(visit);
    }
}

impl Vm<'_> {
    /// A deep copy of the value. It fails if the value reaches the root.
    #[inline(always)]
    pub fn pack(&mut self, word: Word) -> PyResult<Parcel> {
        if (word.is_int() || !self.is_traced())
            && let Some(parcel) = Parcel::without_heap(self.heap, word)
        {
            self.spend_on_memory(parcel.units.into())?;
            return Ok(parcel);
        }
        let boxed = self.pack_in_heap(word)?;
        self.spend_on_memory(boxed.heap.units as usize)?;
        let shape = Shape { form: Form::Boxed, names: word.class().0.into(), units: 0, len: 0 };
        let mut parcel = Parcel::new(shape, [Word::ZERO; CAPACITY]);
        parcel.boxed = Held(Some(boxed));
        Ok(parcel)
    }

    #[inline(never)]
    fn pack_in_heap(&mut self, word: Word) -> PyResult<Rc<Boxed>> {
        let mut boxes = self.scratch.boxes.borrow_mut();
        if let Some(received) = boxes.unchanged(self.heap, word) {
            return Ok(received);
        }
        let mut copier = self.scratch.copier.borrow_mut();
        let mut boxed = boxes.take(self.heap);
        let Boxed { value, heap, parts } =
            Rc::get_mut(&mut boxed).expect("a spare one is not shared");
        *value = copier.copy(self.heap, word, heap, true);
        parts.extend(copier.copies());
        if parts.iter().any(|part| heap.class(part.class()).hosted) {
            let class = &heap.class(ClassId::HOST).name;
            return Err(fatal(format!("A {class} cannot be sent, alone or inside another value"))
                .cure("Send one of its fields instead."));
        }
        Ok(boxes.shared(boxed))
    }

    /// The parcel's value, in this heap.
    #[inline(always)]
    pub fn unpack_parcel(&mut self, mut parcel: Parcel) -> Word {
        let Parcel { items, units, names, form, len, .. } = parcel;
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
                *pair = [heap.shared.word_of_text(key_at(names, index)), item];
            }
            return dict;
        }
        heap.make_room(1 + CAPACITY);
        let at = heap.used;
        let record = heap.record_at(ClassId(names as u16), at, units.into());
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
        self.scratch.boxes.borrow_mut().unpack(boxed, self.heap)
    }
}
