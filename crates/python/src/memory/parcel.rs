//! A value on its way from one heap to another.

use super::{Copier, Heap, Object};
use crate::error::{Outcome, fatal};
use crate::value::{Ref, Symbol, Value};
use crate::{ClassId, Kind, Vm};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// The most items of a record that travels without a heap.
const SMALL: usize = 4;

/// Such a record's `form` is twice its items, plus 1 if it is an instance, which starts with a word
/// for the fields that have no slot. These are the other forms.
const INTEGER: u8 = 253;
const SINGLE: u8 = 254;
const BOXED: u8 = 255;

/// A deep copy of a value, which never changes. Most need no memory of their own.
#[derive(Clone)]
pub struct Parcel {
    /// An integer, or up to four items of 32 bits.
    low: u64,
    high: u64,
    boxed: Option<Rc<(Value, Heap)>>,
    class: ClassId,
    form: u8,
    /// The sender's own note about the value. It is not hashed.
    pub mark: u8,
}

impl Parcel {
    #[inline(always)]
    fn new(form: u8, low: u64) -> Self {
        Self { low, high: 0, boxed: None, class: ClassId::NONE, form, mark: 0 }
    }

    /// Moves its memory into the copy.
    #[inline(always)]
    pub fn take(&mut self) -> Self {
        Self { boxed: self.boxed.take(), ..*self }
    }

    /// The value and its heap. A traced call gives one to everything but an integer.
    pub fn contents(&self) -> (Value, Option<&Heap>) {
        match &self.boxed {
            Some(boxed) => (boxed.0, Some(&boxed.1)),
            None if self.form == INTEGER => (Value::Int(self.low as i64), None),
            None => (Value::Unset, None),
        }
    }

    /// The units of memory that it holds, in whichever form.
    #[inline(always)]
    pub fn units(&self) -> u32 {
        match &self.boxed {
            Some(boxed) => boxed.1.units,
            None if self.form >= INTEGER => 0,
            None => self.form.div_ceil(2).into(),
        }
    }
}

/// What a parcel holds, as far as its size on a wire is concerned.
pub enum Item {
    Int(i64),
    /// `True`, `False` or `None`.
    Flag,
    Float,
    Other {
        /// It is one of the module's values.
        is_constant: bool,
        /// If it is a string.
        text_bytes: Option<usize>,
    },
}

impl Parcel {
    /// The class of a record or container. For anything else it is some built-in class.
    #[inline(always)]
    pub fn class(&self) -> ClassId {
        self.class
    }

    /// Visits whatever its containers hold, other than containers that were copied with it and a
    /// dict's constant keys.
    #[inline(always)]
    pub fn visit_contents(&self, mut visit: impl FnMut(Item)) {
        let count = match (&self.boxed, self.form) {
            (_, INTEGER) => return visit(Item::Int(self.low as i64)),
            (Some(boxed), _) => return Self::visit_boxed(boxed.0, &boxed.1, &mut visit),
            (_, SINGLE) => 1,
            (_, form) => form / 2,
        };
        let (mut low, mut high) = (self.low, self.high);
        for _ in 0..count {
            match (low as u32, low & 7) {
                (bits, _) if bits & 1 == 0 => visit(Item::Int((bits as i32 >> 1).into())),
                (_, 3) => visit(Item::Flag),
                (bits, code) => visit(Item::Other {
                    is_constant: true,
                    text_bytes: (code == 1).then_some(bits as usize >> 24),
                }),
            }
            (low, high) = (low >> 32 | high << 32, high >> 32);
        }
    }

    #[inline(never)]
    fn visit_boxed(root: Value, heap: &Heap, visit: &mut dyn FnMut(Item)) {
        let mut item = |value: Value| match value {
            Value::Unset => {}
            Value::Record(_) | Value::Object(_) if heap.owns(value) => {}
            Value::Int(int) => visit(Item::Int(int)),
            Value::None | Value::True | Value::False => visit(Item::Flag),
            Value::Float(_) => visit(Item::Float),
            _ => {
                let text_bytes =
                    if let Value::Str(text) = value { Some(heap.text(text).len()) } else { None };
                visit(Item::Other { is_constant: !heap.owns(value), text_bytes });
            }
        };
        item(root);
        heap.words.iter().for_each(|&word| item(word));
        for object in &heap.objects {
            match object {
                Object::Str(..) => {}
                Object::List(items, _) => items.iter().for_each(|&value| item(value)),
                Object::Table(table) => {
                    for entry in table.live() {
                        let is_name = matches!(entry.key, Value::Str(_)) && !heap.owns(entry.key);
                        if !is_name || table.is_set() {
                            item(entry.key);
                        }
                        if !table.is_set() {
                            item(entry.value);
                        }
                    }
                }
            }
        }
    }
}

impl Hash for Parcel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.form, self.class, self.low, self.high).hash(state);
        if let Some(boxed) = &self.boxed {
            boxed.1.fingerprint(boxed.0, state);
        }
    }
}

impl Heap {
    /// A value in 32 bits, if it needs no copying and is small enough: an even number for an
    /// integer, and otherwise a code in the last three bits. A string also has its length.
    #[inline(always)]
    fn squeeze(&self, value: Value) -> Option<u32> {
        if let Value::Int(int @ -0x4000_0000..0x4000_0000) = value {
            return Some((int as u32) << 1);
        }
        match value {
            Value::Str(text)
                if text.at() < 1 << 21
                    && let Some(Object::Str(letters, _)) = self.shared.objects.get(text.at())
                    && letters.len() < 256 =>
            {
                Some((letters.len() as u32) << 24 | (text.at() as u32) << 3 | 1)
            }
            Value::None => Some(3),
            Value::False => Some(3 | 1 << 3),
            Value::True => Some(3 | 2 << 3),
            Value::Record(it) if it.at() < 1 << 19 && self.kind(value) == Kind::Enum => {
                Some((it.at() as u32) << 13 | u32::from(it.class().0) << 3 | 5)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn expand(&self, bits: u32) -> Value {
        match (bits & 7, bits >> 3) {
            _ if bits & 1 == 0 => Value::Int((bits as i32 >> 1).into()),
            (1, at) => Value::Str(Symbol::new(at as usize & 0x1f_ffff)),
            (3, 0) => Value::None,
            (3, flag) => (flag == 2).into(),
            (_, member) => {
                let class = ClassId(member as u16 & 0x3ff);
                let len = self.class(class).slots.len() + 1;
                Value::Record(Ref::new(class, member as usize >> 10, len))
            }
        }
    }

    #[inline(always)]
    fn pack_small(&self, value: Value) -> Option<Parcel> {
        let Value::Record(record) = value else { return self.pack_single(value) };
        let (class, words) = (self.class(record.class()), self.words(record));
        let items = match (class.kind, words) {
            (Kind::Tuple, items) => items,
            (Kind::Instance, [Value::Unset, items @ ..]) if !class.hosted => items,
            _ => return self.pack_single(value),
        };
        if items.len() > SMALL {
            return None;
        }
        let (mut low, mut high) = (0, 0);
        for &item in items.iter().rev() {
            (low, high) = (low << 32 | u64::from(self.squeeze(item)?), high << 32 | low >> 32);
        }
        Some(Parcel {
            high,
            class: record.class(),
            ..Parcel::new((words.len() + items.len()) as u8, low)
        })
    }

    fn pack_single(&self, value: Value) -> Option<Parcel> {
        self.squeeze(value).map(|bits| Parcel::new(SINGLE, bits.into()))
    }

    fn pack_boxed(&self, value: Value, copier: &mut Copier) -> Outcome<Parcel> {
        let mut heap = Self::new(self.shared.clone());
        let copy = copier.copy(self, value, &mut heap, true);
        if copier.met_host {
            let class = &self.class(ClassId::HOST).name;
            return Err(fatal(format!("A {class} cannot be sent, alone or inside another value"))
                .cure("Send one of its fields instead."));
        }
        Ok(Parcel {
            boxed: Some(Rc::new((copy, heap))),
            class: copy.class(),
            ..Parcel::new(BOXED, 0)
        })
    }
}

impl Vm<'_> {
    #[inline(always)]
    pub fn pack(&mut self, value: Value) -> Outcome<Parcel> {
        let parcel = match value {
            Value::Int(int) => return Ok(Parcel::new(INTEGER, int as u64)),
            _ if !self.is_traced()
                && let Some(parcel) = self.heap.pack_small(value) =>
            {
                parcel
            }
            _ => self.pack_large(value)?,
        };
        self.spend_on_memory(parcel.units() as usize)?;
        Ok(parcel)
    }

    #[inline(never)]
    fn pack_large(&mut self, value: Value) -> Outcome<Parcel> {
        self.heap.pack_boxed(value, &mut self.scratch.copier.borrow_mut())
    }

    /// The parcel's value, in this heap.
    #[inline(always)]
    pub fn unpack_parcel(&mut self, parcel: Parcel) -> Value {
        let Parcel { mut low, mut high, form, class, boxed, .. } = parcel;
        let heap = &mut *self.heap;
        match boxed {
            Some(boxed) => heap.take_in(boxed),
            None if form == INTEGER => Value::Int(low as i64),
            None if form == SINGLE => heap.expand(low as u32),
            None => {
                let record = heap.next_record(class, form.div_ceil(2).into());
                if form % 2 == 1 {
                    heap.words.push(Value::Unset);
                }
                for _ in 0..form / 2 {
                    heap.words.push(heap.expand(low as u32));
                    (low, high) = (low >> 32 | high << 32, high >> 32);
                }
                heap.units += u32::from(form.div_ceil(2));
                Value::Record(record)
            }
        }
    }
}

impl Heap {
    /// Appends another heap, and gives the new address of one of its values.
    #[inline(never)]
    fn take_in(&mut self, boxed: Rc<(Value, Self)>) -> Value {
        let (value, mut from) = Rc::unwrap_or_clone(boxed);
        let new_objects = std::mem::take(&mut from.objects);
        let words = self.words.len();
        let objects = self.objects.len();
        let moved = |value: Value| match value {
            _ if !from.owns(value) => value,
            Value::Record(it) => Value::Record(it.moved_to(it.at() + words)),
            Value::Object(it) => Value::Object(it.moved_to(it.at() + objects)),
            Value::Str(it) => Value::Str(Symbol::new(it.at() + objects)),
            _ => value,
        };
        self.words.extend(from.words.iter().map(|word| moved(*word)));
        for mut object in new_objects {
            object.update(moved);
            self.objects.push(object);
        }
        self.units += from.units;
        moved(value)
    }
}
