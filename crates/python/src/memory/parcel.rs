//! A value on its way from one heap to another.

use super::atom::{Atom, Atoms};
use super::{Heap, Object, Table};
use crate::error::{PyResult, fatal};
use crate::limits::OBJECT_UNITS;
use crate::value::{Ref, Symbol, Value};
use crate::{ClassId, Layout, Vm};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// A deep copy of a value, which never changes. Most need no memory of their own.
// It is flat, and not an enum with data, because moving such an enum takes a tenth of a delivery.
#[derive(Clone, Hash)]
pub struct Parcel {
    atoms: Atoms,
    /// For a dict, the address of each key in [`KEY_BITS`]. For anything else, the class.
    shape: u64,
    boxed: Held,
    form: Form,
    /// The units that the value holds, unless it is boxed.
    units: u8,
    /// The number of atoms.
    len: u8,
    /// The sender's own note about the value.
    pub mark: u8,
}

const KEY_BITS: u32 = u64::BITS / Atoms::CAPACITY as u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Int,
    Atom,
    /// The atoms are the items.
    Tuple,
    /// The atoms are the slots, and there are no other fields.
    Instance,
    /// The atoms are the values.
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
        Self {
            atoms,
            boxed: Held(None),
            units: 0,
            shape: ClassId::NONE.0.into(),
            form,
            len: 0,
            mark: 0,
        }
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
            Value::Object(object) if object.class() == ClassId::DICT => {
                let dict = heap.table(value);
                let (shape, atoms) = pack_dict(heap, dict)?;
                let units = (OBJECT_UNITS + Table::ENTRY_UNITS * dict.len()) as u8;
                let len = dict.len() as u8;
                return Some(Self { units, shape, len, ..Self::new(Form::Dict, atoms) });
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
        let units = items.len() as u8 + u8::from(form == Form::Instance);
        Some(Self {
            units,
            shape: value.class().0.into(),
            len: items.len() as u8,
            ..Self::new(form, atoms)
        })
    }

    #[inline(always)]
    fn of_atom(heap: &Heap, value: Value) -> Option<Self> {
        let mut atoms = Atoms::default();
        atoms.push(Atom::encode(heap, value)?);
        Some(Self { len: 1, ..Self::new(Form::Atom, atoms) })
    }

    /// A copy that takes over the parcel's memory, if it has any.
    pub fn take(&mut self) -> Self {
        Self { boxed: Held(self.boxed.0.take()), ..*self }
    }

    /// The value and its heap. A traced call gives a heap to everything but an integer. In other
    /// calls the value may be `Unset`.
    pub fn contents(&self) -> (Value, Option<&Heap>) {
        match &self.boxed.0 {
            Some(boxed) => (boxed.value, Some(&boxed.heap)),
            None if self.form == Form::Int => (Value::Int(self.atoms.int()), None),
            None => (Value::Unset, None),
        }
    }

    /// The units of memory that the value holds, in whichever form.
    pub fn units(&self) -> u32 {
        self.boxed.0.as_ref().map_or(self.units.into(), |boxed| boxed.heap.units)
    }

    /// The class of a record or container. For anything else it may be any built-in class.
    pub fn class(&self) -> ClassId {
        if self.form == Form::Dict { ClassId::DICT } else { ClassId(self.shape as u16) }
    }

    /// Visits each leaf, other than a dict's constant keys.
    pub fn visit_leaves(&self, mut visit: impl FnMut(Leaf)) {
        if self.form == Form::Int {
            return visit(Leaf::Int(self.atoms.int()));
        } else if let Some(boxed) = &self.boxed.0 {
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

/// The keys and the values of a small dict, if its keys are strings of the module.
#[inline(never)]
fn pack_dict(heap: &Heap, dict: &Table) -> Option<(u64, Atoms)> {
    if dict.len() > Atoms::CAPACITY {
        return None;
    }
    let mut keys = 0;
    let mut values = Atoms::default();
    for (key, value) in dict.entries().rev() {
        match key {
            Value::Str(text) if !heap.owns(key) && text.at() >> KEY_BITS == 0 => {
                keys = keys << KEY_BITS | text.at() as u64;
            }
            _ => return None,
        }
        values.push(Atom::encode(heap, value)?);
    }
    Some((keys, values))
}

#[inline(never)]
fn unpack_dict(heap: &mut Heap, keys: u64, mut values: Atoms, len: u32) -> Value {
    let key = |index| Symbol::new((keys >> (index * KEY_BITS)) as usize % (1 << KEY_BITS));
    let table = heap.table_of((0..len).map(|index| (key(index), values.pop().decode(heap))));
    Value::Object(Ref::new(ClassId::DICT, heap.push_object(Object::Table(table)), 0))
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
            _ => Parcel {
                boxed: Held(Some(self.pack_in_heap(value)?)),
                shape: value.class().0.into(),
                ..Parcel::new(Form::Boxed, Atoms::default())
            },
        };
        self.spend_on_memory(parcel.units() as usize)?;
        Ok(parcel)
    }

    #[inline(never)]
    fn pack_in_heap(&mut self, value: Value) -> PyResult<Rc<Boxed>> {
        let mut copier = self.scratch.copier.borrow_mut();
        let mut heap = Heap::new(self.heap.shared.clone());
        let value = copier.copy(self.heap, value, &mut heap, true);
        if copier.met_host {
            let class = &heap.class(ClassId::HOST).name;
            return Err(fatal(format!("A {class} cannot be sent, alone or inside another value"))
                .cure("Send one of its fields instead."));
        }
        Ok(Rc::new(Boxed { value, heap }))
    }

    /// The parcel's value, in this heap.
    #[inline(always)]
    pub fn unpack_parcel(&mut self, parcel: Parcel) -> Value {
        let Parcel { mut atoms, mut boxed, units, shape, form, len, .. } = parcel;
        let heap = &mut *self.heap;
        match boxed.0.take() {
            Some(boxed) => Boxed::move_into(boxed, heap),
            None if form == Form::Int => Value::Int(atoms.int()),
            None if form == Form::Atom => atoms.pop().decode(heap),
            None if form == Form::Dict => {
                heap.units += u32::from(units);
                unpack_dict(heap, shape, atoms, len.into())
            }
            None => {
                let record = heap.next_record(ClassId(shape as u16), units.into());
                if form == Form::Instance {
                    heap.words.push(Value::Unset);
                }
                for _ in 0..len {
                    heap.words.push(atoms.pop().decode(heap));
                }
                heap.units += u32::from(units);
                Value::Record(record)
            }
        }
    }
}
