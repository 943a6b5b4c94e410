//! A value on its way from one heap to another.

use super::atom::{Atom, Atoms};
use super::{Heap, Object};
use crate::error::{PyResult, fatal};
use crate::value::{Symbol, Value};
use crate::{ClassId, Layout, Vm};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// A deep copy of a value, which never changes. Most need no memory of their own.
// It is flat, and not an enum with data, because moving such an enum takes a tenth of a delivery.
#[derive(Clone, Hash)]
pub struct Parcel {
    atoms: Atoms,
    boxed: Option<Rc<Boxed>>,
    class: ClassId,
    form: Form,
    /// The number of atoms.
    len: u8,
    /// The sender's own note about the value.
    pub mark: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Int,
    Atom,
    /// The atoms are the items.
    Tuple,
    /// The atoms are the slots, and there are no other fields.
    Instance,
    Boxed,
}

/// A value in a heap that holds nothing else.
#[derive(Clone)]
struct Boxed {
    value: Value,
    heap: Heap,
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

impl Parcel {
    fn new(form: Form, atoms: Atoms) -> Self {
        Self { atoms, boxed: None, class: ClassId::NONE, form, len: 0, mark: 0 }
    }

    /// The value in a form that needs no heap, if it has one.
    #[inline(always)]
    fn small(heap: &Heap, value: Value) -> Option<Self> {
        let (form, items) = match value {
            Value::Record(record) => {
                let class = heap.class(record.class());
                match (class.layout, heap.words(record)) {
                    (Layout::Tuple, items) => (Form::Tuple, items),
                    (Layout::Instance, [Value::Unset, slots @ ..]) if !class.hosted => {
                        (Form::Instance, slots)
                    }
                    _ => return Self::of_atom(heap, value),
                }
            }
            _ => return Self::of_atom(heap, value),
        };
        if items.len() > Atoms::CAPACITY {
            return None;
        }
        let mut atoms = Atoms::default();
        for &item in items.iter().rev() {
            atoms.push(Atom::encode(heap, item)?);
        }
        Some(Self { class: value.class(), len: items.len() as u8, ..Self::new(form, atoms) })
    }

    fn of_atom(heap: &Heap, value: Value) -> Option<Self> {
        let mut atoms = Atoms::default();
        atoms.push(Atom::encode(heap, value)?);
        Some(Self { len: 1, ..Self::new(Form::Atom, atoms) })
    }

    /// A copy that takes over the parcel's memory, if it has any.
    pub fn take(&mut self) -> Self {
        Self { boxed: self.boxed.take(), ..*self }
    }

    /// The value and its heap. A traced call gives a heap to everything but an integer. In other
    /// calls the value may be `Unset`.
    pub fn contents(&self) -> (Value, Option<&Heap>) {
        match &self.boxed {
            Some(boxed) => (boxed.value, Some(&boxed.heap)),
            None if self.form == Form::Int => (Value::Int(self.atoms.int()), None),
            None => (Value::Unset, None),
        }
    }

    /// The units of memory that the value holds, in whichever form.
    pub fn units(&self) -> u32 {
        match &self.boxed {
            Some(boxed) => boxed.heap.units,
            None if self.form == Form::Atom => 0,
            None => u32::from(self.len) + u32::from(self.form == Form::Instance),
        }
    }

    /// The class of a record or container. For anything else it may be any built-in class.
    pub fn class(&self) -> ClassId {
        self.class
    }

    /// Visits each leaf, other than a dict's constant keys.
    pub fn visit_leaves(&self, mut visit: impl FnMut(Leaf)) {
        if self.form == Form::Int {
            return visit(Leaf::Int(self.atoms.int()));
        } else if let Some(boxed) = &self.boxed {
            return boxed.visit_leaves(&mut visit);
        }
        let mut atoms = self.atoms;
        for _ in 0..self.len {
            visit(atoms.pop().leaf());
        }
    }
}

impl Boxed {
    fn leaf(&self, value: Value) -> Option<Leaf> {
        let is_constant = !self.heap.owns(value);
        Some(match value {
            Value::Unset => return None,
            Value::Record(_) | Value::Object(_) if !is_constant => return None,
            Value::Int(int) => Leaf::Int(int),
            Value::None | Value::True | Value::False => Leaf::Flag,
            Value::Float(_) => Leaf::Float,
            Value::Str(text) => {
                Leaf::Other { is_constant, text_bytes: Some(self.heap.text(text).len()) }
            }
            _ => Leaf::Other { is_constant, text_bytes: None },
        })
    }

    #[inline(never)]
    fn visit_leaves(&self, visit: &mut impl FnMut(Leaf)) {
        let mut visit_value = |value: Value| {
            if let Some(leaf) = self.leaf(value) {
                visit(leaf);
            }
        };
        visit_value(self.value);
        for &word in &self.heap.words {
            visit_value(word);
        }
        for object in &self.heap.objects {
            match object {
                Object::Str(..) => {}
                Object::List(items, _) => items.iter().copied().for_each(&mut visit_value),
                Object::Table(table) => {
                    for (key, value) in table.entries() {
                        // Only a dict's entries have values.
                        let is_name =
                            value.is_set() && matches!(key, Value::Str(_)) && !self.heap.owns(key);
                        if !is_name {
                            visit_value(key);
                        }
                        visit_value(value);
                    }
                }
            }
        }
    }

    /// Appends the value's heap to another, and gives the value's address there.
    #[inline(never)]
    fn move_into(self: Rc<Self>, to: &mut Heap) -> Value {
        let Self { value, mut heap } = Rc::unwrap_or_clone(self);
        let objects = std::mem::take(&mut heap.objects);
        let first_word = to.words.len();
        let first_object = to.objects.len();
        let moved = |value: Value| match value {
            _ if !heap.owns(value) => value,
            Value::Record(record) => Value::Record(record.moved_to(record.at() + first_word)),
            Value::Object(object) => Value::Object(object.moved_to(object.at() + first_object)),
            Value::Str(symbol) => Value::Str(Symbol::new(symbol.at() + first_object)),
            _ => value,
        };
        to.words.extend(heap.words.iter().map(|word| moved(*word)));
        for mut object in objects {
            object.update(moved);
            to.objects.push(object);
        }
        to.units += heap.units;
        moved(value)
    }
}

impl Hash for Boxed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.heap.fingerprint(self.value, state);
    }
}

impl Vm<'_> {
    /// A deep copy of the value. It fails if the value reaches the root.
    #[inline(always)]
    pub fn pack(&mut self, value: Value) -> PyResult<Parcel> {
        let parcel = match value {
            Value::Int(int) => return Ok(Parcel::new(Form::Int, Atoms::of_int(int))),
            _ if !self.is_traced()
                && let Some(parcel) = Parcel::small(self.heap, value) =>
            {
                parcel
            }
            _ => self.pack_in_heap(value)?,
        };
        self.spend_on_memory(parcel.units() as usize)?;
        Ok(parcel)
    }

    #[inline(never)]
    fn pack_in_heap(&mut self, value: Value) -> PyResult<Parcel> {
        let mut copier = self.scratch.copier.borrow_mut();
        let mut heap = Heap::new(self.heap.shared.clone());
        let value = copier.copy(self.heap, value, &mut heap, true);
        if copier.met_host {
            let class = &heap.class(ClassId::HOST).name;
            return Err(fatal(format!("A {class} cannot be sent, alone or inside another value"))
                .cure("Send one of its fields instead."));
        }
        let boxed = Some(Rc::new(Boxed { value, heap }));
        Ok(Parcel { boxed, class: value.class(), ..Parcel::new(Form::Boxed, Atoms::default()) })
    }

    /// The parcel's value, in this heap.
    #[inline(always)]
    pub fn unpack_parcel(&mut self, parcel: Parcel) -> Value {
        let Parcel { mut atoms, boxed, class, form, len, .. } = parcel;
        let heap = &mut *self.heap;
        match boxed {
            Some(boxed) => Boxed::move_into(boxed, heap),
            None if form == Form::Int => Value::Int(atoms.int()),
            None if form == Form::Atom => atoms.pop().decode(heap),
            None => {
                let words = len + u8::from(form == Form::Instance);
                let record = heap.next_record(class, words.into());
                if form == Form::Instance {
                    heap.words.push(Value::Unset);
                }
                for _ in 0..len {
                    heap.words.push(atoms.pop().decode(heap));
                }
                heap.units += u32::from(words);
                Value::Record(record)
            }
        }
    }
}
