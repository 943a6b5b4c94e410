//! Reading, setting and deleting attributes.

use super::Vm;
use crate::class::Special;
use crate::error::{Raised, closest, error, raise, unsupported};
use crate::library::is_missing;
use crate::root::Member;
use crate::value::Ref;
use crate::word::tag;
use crate::{ClassId, Layout, PyResult, Symbol, Value, Word};

/// The words of a property.
const GETTER: usize = 0;
const SETTER: usize = 1;

impl Vm<'_> {
    /// What the name means if the object is the root, and has no field without a slot.
    fn root_member(&self, object: Value, name: Symbol) -> Member {
        match (self.root.members.get(name.at()), self.heap.words.first()) {
            (Some(member), Some(&Word::UNSET)) if object.reference() == self.root.word => *member,
            _ => Member::Other,
        }
    }

    /// The word in the object's slot of this name, or `Unset`.
    #[inline(always)]
    pub(super) fn slot(&self, object: Word, name: Symbol) -> Word {
        if object.tag() == tag::RECORD
            && let Some(word) = self.heap.class(object.class_of_odd()).word(name)
        {
            return self.heap.word_at(object.at() + word);
        }
        Word::UNSET
    }

    /// Sets the object's slot of this name, if it has one that can change.
    #[inline(never)]
    pub(super) fn set_slot(&mut self, object: Word, name: Symbol, value: Word) -> Option<()> {
        let class = self.heap.class(object.class());
        let word = class.word(name).filter(|_| object.tag() == tag::RECORD && !class.frozen)?;
        self.set_word(object, word, value).ok()
    }

    /// The function to call with `object` first, or `Unset` if it is not as simple as that.
    #[inline(never)]
    pub(super) fn method(&self, object: Word, name: Symbol) -> Word {
        let id = object.class();
        let class = self.heap.class(id);
        let found = class.attribute(name);
        let shadowed = match object.tag() {
            tag::CONTAINER => false,
            _ if class.word(name).is_some() => true,
            tag::RECORD if class.layout.has_fields() => self.heap.word_at(object.at()).is_set(),
            _ => matches!(id, ClassId::SUPER | ClassId::TYPE) || class.layout == Layout::Module,
        };
        match found {
            _ if shadowed || !self.binds(found) => Word::UNSET,
            Value::Native(index) => Word::constant(ClassId::NATIVE, index as usize),
            _ => self.heap.word_of(found).unwrap_or(Word::UNSET),
        }
    }

    fn binds(&self, attribute: Value) -> bool {
        match attribute {
            Value::Host(_) => true,
            Value::Record(record) => record.class() == ClassId::FUNCTION,
            Value::Native(index) => self.heap.shared.natives[index as usize].owner.is_some(),
            _ => false,
        }
    }

    /// A special method that a program's class defines.
    pub(crate) fn special(&self, object: Value, name: Special) -> Option<Value> {
        // A program can define only classes whose instances are records.
        let Value::Record(record) = object else { return None };
        self.heap.class(record.class()).special(name)
    }

    /// Calls the special method, if there is one. The arguments start with its object.
    pub(crate) fn call_special(
        &mut self,
        name: Special,
        arguments: &[Value],
    ) -> PyResult<Option<Value>> {
        self.special(arguments[0], name).map(|method| self.call(method, arguments)).transpose()
    }

    #[inline(never)]
    pub(crate) fn attribute(&mut self, object: Value, name: Symbol) -> PyResult {
        match self.root_member(object, name) {
            Member::Constant(value) => return Ok(value),
            Member::Computed(method) => return self.call_host(method, &[object]),
            Member::Method(_) | Member::Other => {}
        }
        match self.find_attribute(object, name)? {
            Value::Unset => Err(self.no_attribute(object, name)),
            value => Ok(value),
        }
    }

    /// The attribute, or `Unset`.
    pub(crate) fn find_attribute(&mut self, object: Value, name: Symbol) -> PyResult {
        if let Some(class) = object.as_class() {
            return self.class_attribute(class, name);
        } else if let Some(it) = object.record_of(ClassId::SUPER) {
            return self.inherited(self.heap.part(it, 0), self.heap.part(it, 1), name);
        }
        let class = self.heap.class(object.class());
        let slot = self.heap.value(self.slot(object.reference(), name));
        let found = class.attribute(name);
        let layout = class.layout;
        if slot.is_set() {
            return Ok(slot);
        } else if layout.has_fields()
            && let extra @ Value::Object(_) = self.heap.at(object, 0)
            && let Some(value) = self.lookup(extra, Value::Str(name))?
        {
            return Ok(value);
        }
        let plain = self.heap.plain(object);
        match found {
            Value::Unset if plain != object && !self.heap.text(name).starts_with("__") => {
                self.find_attribute(plain, name)
            }
            Value::Unset => self.implicit(object, name),
            _ if layout == Layout::Module => Ok(found),
            _ => self.bind(found, object, object.class()),
        }
    }

    /// What a class's attribute gives when it is reached through `object`, or else the class.
    fn bind(&mut self, found: Value, object: Value, class: ClassId) -> PyResult {
        let inner = self.heap.nth(found, 0).unwrap_or(Value::None);
        match found.class() {
            ClassId::STATIC_METHOD => Ok(inner),
            ClassId::CLASS_METHOD => self.record(ClassId::METHOD, &[inner, class.into()]),
            _ if !object.is_set() => Ok(found),
            ClassId::COMPUTED if let Value::Host(method) = inner => {
                self.call_host(method as usize, &[object])
            }
            ClassId::PROPERTY | ClassId::COMPUTED => {
                self.call(self.heap.at(found, GETTER), &[object])
            }
            _ if self.binds(found) => self.record(ClassId::METHOD, &[found, object]),
            _ => Ok(found),
        }
    }

    fn class_attribute(&mut self, class: ClassId, name: Symbol) -> PyResult {
        match self.heap.class(class).attribute(name) {
            Value::Unset => self.implicit(class.into(), name),
            found => self.bind(found, Value::Unset, class),
        }
    }

    fn inherited(&mut self, after: Value, receiver: Value, name: Symbol) -> PyResult {
        let class = receiver.as_class().unwrap_or(receiver.class());
        self.spend(self.heap.class(class).ancestors.len())?;
        let mut ancestors =
            self.heap.class(class).ancestors.iter().skip_while(|it| Some(**it) != after.as_class());
        if ancestors.next().is_none() {
            raise!(TYPE_ERROR, "super(type, obj): obj must be an instance or subtype of type");
        }
        match ancestors.find_map(|it| self.heap.class(*it).own(name)) {
            Some(found) => self.bind(
                found,
                if receiver.as_class().is_some() { Value::Unset } else { receiver },
                class,
            ),
            None if self.heap.text(name).starts_with("__") => {
                Err(unsupported(&format!("`super().{}`", self.heap.text(name))))
            }
            None => Ok(Value::Unset),
        }
    }

    /// The attributes that no class lists. One that only CPython has is refused.
    fn implicit(&mut self, object: Value, name: Symbol) -> PyResult {
        let text = self.heap.text(name).clone();
        let id = object.as_class().unwrap_or(object.class());
        let class = self.heap.class(id);
        let function = object.record_of(ClassId::FUNCTION);
        match &*text {
            "__class__" => Ok(object.class().into()),
            "__name__" if object.as_class().is_some() || class.layout == Layout::Module => {
                self.string(&class.name.clone())
            }
            "__name__" if let Some(function) = function => {
                self.string(&self.function_of(function.0).name)
            }
            _ if text.starts_with("__") && text.ends_with("__") => {
                Err(unsupported(&format!("`{text}`")))
            }
            _ if class.ancestors.iter().any(|it| is_missing(&self.heap.class(*it).name, &text))
                || class.layout == Layout::Module =>
            {
                let names = class.own.iter().map(|(name, _)| &**self.heap.text(*name));
                Err(unsupported(&format!("`{}.{text}`", class.name)).suggest(closest(&text, names)))
            }
            _ => {
                self.spend(text.len() / 4 + 16)?;
                Ok(Value::Unset)
            }
        }
    }

    #[cold]
    fn no_attribute(&mut self, object: Value, name: Symbol) -> Box<Raised> {
        let heap = &*self.heap;
        let text = &**self.heap.text(name);
        let class = heap.class(object.as_class().unwrap_or(object.class()));
        let error = match object {
            Value::Class(_) if class.layout == Layout::Enum => error!(ATTRIBUTE_ERROR, "{text}"),
            Value::Class(_) => {
                error!(ATTRIBUTE_ERROR, "type object '{}' has no attribute '{text}'", class.name)
            }
            _ => error!(ATTRIBUTE_ERROR, "'{}' object has no attribute '{text}'", class.name),
        };
        let inherited =
            class.ancestors.iter().flat_map(|it| &heap.class(*it).own).map(|(name, _)| *name);
        let names: Vec<&str> =
            inherited.chain(class.slots.iter().copied()).map(|it| &**heap.text(it)).collect();
        let cost = 20 * names.len();
        let error = match (object.class(), text) {
            (ClassId::LIST, "add" | "push") => error.suggest(Some("append")),
            (ClassId::SET, "append" | "push") => error.suggest(Some("add")),
            (_, "length" | "size" | "len") if class.ancestors[0].is_built_in() => {
                error.suggest(Some("len(...)"))
            }
            _ if class.word(name).is_some() && object.as_class().is_none() => {
                error.cure(format!("It has no value yet. Give `self.{text}` one in `__init__`."))
            }
            _ => error.suggest(closest(text, names)),
        };
        self.spend(cost).err().unwrap_or(error)
    }

    /// `object.name = value`.
    pub fn set_attribute(&mut self, object: Value, name: Symbol, value: Value) -> PyResult<()> {
        let word = self.heap.store(value);
        match self.set_slot(object.reference(), name, word) {
            Some(()) => Ok(()),
            None => self.store_attribute(object, name, value),
        }
    }

    /// Sets the attribute or, given `Unset`, deletes it.
    #[inline(never)]
    pub(crate) fn store_attribute(
        &mut self,
        object: Value,
        name: Symbol,
        value: Value,
    ) -> PyResult<()> {
        if let Some(class) = object.as_class() {
            return self.set_class_attribute(class, name, value);
        }
        let class = self.heap.class(object.class());
        let text = self.heap.text(name);
        let found = class.attribute(name);
        match object {
            _ if text.starts_with("__") && text.ends_with("__") => {
                Err(unsupported(&format!("Setting `{text}`")))
            }
            _ if found.class() == ClassId::PROPERTY => match self.heap.at(found, SETTER).given() {
                Some(setter) if value.is_set() => self.call(setter, &[object, value]).map(drop),
                _ => {
                    let lacking = if value.is_set() { "setter" } else { "deleter" };
                    raise!(
                        ATTRIBUTE_ERROR,
                        "property '{text}' of '{}' object has no {lacking}",
                        class.name
                    )
                }
            },
            _ if class.layout == Layout::Tuple && class.word(name).is_some() => {
                Err(error!(ATTRIBUTE_ERROR, "can't set attribute")
                    .cure("Make a changed copy with `_replace`."))
            }
            _ if class.layout == Layout::Instance && class.frozen => {
                let error = error!(
                    FROZEN_INSTANCE_ERROR,
                    "cannot {} field '{text}'",
                    if value.is_set() { "assign to" } else { "delete" }
                );
                Err(error.cure("Make a changed copy with `dataclasses.replace`."))
            }
            _ if matches!(class.layout, Layout::Enum | Layout::Module)
                || object.class() == ClassId::FUNCTION =>
            {
                Err(unsupported("Setting an attribute of an enum member, a module or a function"))
            }
            Value::Record(record)
                if class.layout.has_fields() && record.class() != ClassId::OBJECT =>
            {
                self.store_field(record, name, value)
            }
            _ if found.is_set() => {
                raise!(ATTRIBUTE_ERROR, "'{}' object attribute '{text}' is read-only", class.name)
            }
            _ => Err(self.no_attribute(object, name)),
        }
    }

    pub(crate) fn store_field(
        &mut self,
        instance: Ref,
        name: Symbol,
        value: Value,
    ) -> PyResult<()> {
        let word = self.heap.class(instance.class()).word(name);
        let mut extra = self.heap.part(instance, 0);
        match word {
            Some(word) if value.or(self.heap.part(instance, word)).is_set() => {
                self.set_part(instance, word, value)
            }
            None if value.is_set() && self.heap.class(instance.class()).sealed => {
                let class = self.heap.class(instance.class());
                let text = self.heap.text(name);
                let is_shared = class.attribute(name).is_set();
                let fault = if is_shared {
                    format!("attribute '{text}' is read-only")
                } else {
                    format!("has no attribute '{text}'")
                };
                Err(error!(ATTRIBUTE_ERROR, "'{}' object {fault}", class.name)
                    .cure(format!("Add `{text}` to `__slots__`.")))
            }
            None if value.is_set() => {
                if !extra.is_set() {
                    extra = self.new_table(ClassId::DICT)?;
                    self.set_part(instance, 0, extra)?;
                }
                self.insert(extra, Value::Str(name), value)
            }
            None if extra.is_set() && self.remove(extra, Value::Str(name))?.is_some() => Ok(()),
            _ => Err(self.no_attribute(Value::Record(instance), name)),
        }
    }
}
