//! Making classes and their instances.

use super::{Arguments, Vm};
use crate::class::{Class, SPECIAL_NAMES, Special, member_name};
use crate::error::{fatal, raise, unsupported};
use crate::limits::CLASSES;
use crate::{ClassId, Layout, PyResult, Symbol, Value, library};
use rustc_hash::FxHashSet;

/// A record's length and a slot's number must fit in their few bits.
const MOST_SLOTS: usize = 1000;

impl Vm<'_> {
    pub(crate) fn class_mut(&mut self, class: ClassId) -> PyResult<&mut Class> {
        Ok(&mut self.module("A class")?.classes[class.index()])
    }

    /// A class with what it inherits. Its tables are built by [`Self::index_class`].
    pub(crate) fn new_class(
        &mut self,
        name: &str,
        layout: Layout,
        bases: &[ClassId],
    ) -> PyResult<ClassId> {
        if self.heap.shared.loaded {
            return Err(
                unsupported("Making a class inside a method").cure("Move it to the top level.")
            );
        } else if self.heap.shared.classes.len() >= CLASSES {
            return Err(fatal("The program makes too many classes"));
        }
        let id = ClassId(self.heap.shared.classes.len() as u16);
        let ancestors = [vec![id], self.linearize(bases)?].concat();
        let mut class = Class {
            name: name.into(),
            qualified: name.into(),
            layout,
            ancestors,
            ..Class::default()
        };
        for &base in class.ancestors[1..].iter().rev() {
            let base = self.heap.class(base);
            class.dataclass = if base.dataclass == Some(base.ancestors[0]) {
                base.dataclass
            } else {
                class.dataclass
            };
            class.frozen |= base.frozen;
            class.mixed |= base.mixed;
            class.hosted |= base.hosted;
            class.checks_abstract_methods |= base.checks_abstract_methods;
        }
        // The evaluator and the host count on the places of the built-in classes' slots.
        let mut bases: Vec<&Class> = bases.iter().map(|base| self.heap.class(*base)).collect();
        bases.sort_by_key(|base| base.layout == Layout::Instance && !base.hosted);
        let slots: Vec<Symbol> = bases.iter().flat_map(|base| &base.slots).copied().collect();
        self.module("")?.classes.push(class);
        self.add_slots(id, slots)?;
        Ok(id)
    }

    pub(crate) fn add_slots(&mut self, class: ClassId, names: Vec<Symbol>) -> PyResult<()> {
        self.spend(names.len())?;
        let slots = &mut self.class_mut(class)?.slots;
        let mut known: FxHashSet<Symbol> = slots.iter().copied().collect();
        slots.extend(names.into_iter().filter(|name| known.insert(*name)));
        if slots.len() > MOST_SLOTS { Err(fatal("This class has too many fields")) } else { Ok(()) }
    }

    /// C3 linearization.
    fn linearize(&mut self, bases: &[ClassId]) -> PyResult<Vec<ClassId>> {
        let mut lists: Vec<Vec<ClassId>> =
            bases.iter().map(|base| self.heap.class(*base).ancestors.clone()).collect();
        lists.push(bases.to_vec());
        let mut order = Vec::new();
        loop {
            lists.retain(|list| !list.is_empty());
            self.spend(lists.len() * lists.iter().map(Vec::len).sum::<usize>() / 8)?;
            let is_free = |head: &ClassId| lists.iter().all(|list| !list[1..].contains(head));
            match lists.iter().map(|list| list[0]).find(is_free) {
                Some(head) => {
                    order.push(head);
                    for list in lists.iter_mut() {
                        list.retain(|it| *it != head);
                    }
                }
                None if lists.is_empty() => return Ok(order),
                None => {
                    raise!(TYPE_ERROR, "Cannot create a consistent method resolution order (MRO)")
                }
            }
        }
    }

    pub(crate) fn index_class(&mut self, id: ClassId) -> PyResult<()> {
        let ancestors = self.heap.class(id).ancestors.iter();
        let visible: Vec<(Symbol, Value)> =
            ancestors.flat_map(|it| &self.heap.class(*it).own).copied().collect();
        let is_special = |name: &str| name.starts_with("__") && name != "__init__";
        let has_specials = visible.iter().any(|(name, _)| is_special(self.heap.text(*name)));
        let size = self.class_mut(id)?.index(&visible);
        let attribute = |name: &&str| self.heap.attribute(id, name);
        let init = attribute(&"__init__");
        let specials =
            if has_specials { SPECIAL_NAMES.iter().map(attribute).collect() } else { Vec::new() };
        let class = self.class_mut(id)?;
        class.init = init;
        class.specials = specials;
        let has_equality = class.special(Special::Eq).or(class.special(Special::Ne)).is_some();
        class.equal_by_identity =
            class.layout == Layout::Enum && !has_equality && class.special(Special::Hash).is_none();
        self.spend(size / 2 + 2 * visible.len())
    }

    pub(super) fn class_statement(&mut self, index: usize, bases: Value, dict: Value) -> PyResult {
        let outline = &self.code.classes[index];
        if self.heap.shared.defined[index].is_some() {
            return Err(unsupported("Running one `class` statement twice"));
        }
        let (mut bases, layout, mixed) = self.bases(bases)?;
        if bases == [ClassId::TYPED_DICT] {
            return Ok(ClassId::DICT.into());
        } else if bases.is_empty() {
            bases.push(ClassId::OBJECT);
        }
        let id = self.new_class(&outline.name, layout, &bases)?;
        self.module("")?.defined[index] = Some(id);
        let entries = self.entries(dict)?.into_iter();
        let own = entries.filter_map(|(name, value)| {
            if let Value::Str(name) = name { Some((name, value)) } else { None }
        });
        let equal = self.symbol("__eq__")?;
        let hash = self.symbol("__hash__")?;
        let class = self.class_mut(id)?;
        class.qualified = outline.qualified.clone();
        class.line = outline.line;
        class.own = own.collect();
        class.in_library = outline.line == 0;
        class.annotated = outline.annotated.iter().map(|it| Symbol::from(*it)).collect();
        class.mixed |= mixed.is_some();
        class.ancestors.extend(mixed);
        if class.own(equal).is_some() && class.own(hash).is_none() {
            class.define(hash, Value::None);
        }
        match layout {
            Layout::Enum => library::make_members(self, id)?,
            Layout::Tuple if bases == [ClassId::NAMED_TUPLE] => {
                library::make_named_tuple(self, id)?
            }
            Layout::Tuple => return Err(unsupported("A class that derives from a named tuple")),
            _ => {
                self.add_declared_slots(id, &bases)?;
                if !self.heap.class(id).sealed {
                    let fields = outline.annotated.iter().chain(&outline.fields);
                    self.add_slots(id, fields.map(|it| Symbol::from(*it)).collect())?;
                }
            }
        }
        self.index_class(id)?;
        if self.heap.class(id).checks_abstract_methods {
            self.class_mut(id)?.abstract_methods = self.abstract_methods(id)?;
        }
        Ok(id.into())
    }

    /// Adds the slots that `__slots__` names, if the class has that.
    fn add_declared_slots(&mut self, id: ClassId, bases: &[ClassId]) -> PyResult<()> {
        let declared = self.heap.symbol("__slots__").and_then(|name| self.heap.class(id).own(name));
        let names = match declared {
            None => return Ok(()),
            Some(name @ Value::Str(_)) => vec![name],
            Some(names) => self.items(names)?,
        };
        let is_sealed = |base: &ClassId| *base == ClassId::OBJECT || self.heap.class(*base).sealed;
        let mut sealed = bases.iter().all(is_sealed);
        let mut slots = Vec::new();
        for name in names {
            let Some(text) = self.heap.as_str(name) else {
                let found = self.heap.type_name(name);
                raise!(TYPE_ERROR, "__slots__ items must be strings, not '{found}'");
            };
            sealed &= text != "__dict__";
            let text = member_name(&self.heap.class(id).name, text).into_owned();
            let slot = self.symbol(&text)?;
            if self.heap.class(id).own(slot).is_some() {
                raise!(VALUE_ERROR, "'{text}' in __slots__ conflicts with class variable");
            }
            slots.push(slot);
        }
        self.class_mut(id)?.sealed = sealed;
        self.add_slots(id, slots)
    }

    fn abstract_methods(&mut self, id: ClassId) -> PyResult<Vec<String>> {
        let class = self.heap.class(id);
        let marked = &self.heap.shared.abstract_methods;
        let mut names = Vec::new();
        for (name, _) in class.ancestors.iter().flat_map(|it| &self.heap.class(*it).own) {
            let attribute = class.attribute(*name);
            let function = match attribute.class() {
                ClassId::PROPERTY | ClassId::STATIC_METHOD | ClassId::CLASS_METHOD => {
                    self.heap.at(attribute, 0)
                }
                _ => attribute,
            };
            if marked.contains(&function) {
                names.push(self.heap.text(*name).to_string());
            }
        }
        self.spend(class.attributes.len() * marked.len() / 8)?;
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// The base classes, how instances are stored, and the type that an enum's members act as.
    fn bases(&mut self, listed: Value) -> PyResult<(Vec<ClassId>, Layout, Option<ClassId>)> {
        let mut bases = Vec::new();
        let mut layout = Layout::Instance;
        let mut mixed = None;
        let listed = self.items(listed)?;
        let is_enum = listed
            .iter()
            .filter_map(|it| it.as_class())
            .any(|it| self.heap.class(it).layout == Layout::Enum);
        for base in listed.into_iter().filter(|it| it.class() != ClassId::HINT) {
            let Some(id) = base.as_class() else { raise!(TYPE_ERROR, "bases must be types") };
            let class = self.heap.class(id);
            match class.layout {
                _ if bases.contains(&id) => {
                    raise!(TYPE_ERROR, "duplicate base class {}", class.name)
                }
                _ if is_enum && matches!(id, ClassId::INT | ClassId::STR) => {
                    mixed = Some(id);
                    continue;
                }
                Layout::Enum if !class.members.is_empty() => {
                    raise!(TYPE_ERROR, "cannot extend <enum '{}'>", class.name)
                }
                Layout::Instance if !class.hosted || layout == Layout::Instance => {}
                Layout::Enum | Layout::Exception | Layout::Tuple
                    if id != ClassId::TUPLE
                        && (layout == class.layout || layout == Layout::Instance)
                        && !bases.iter().any(|it| self.heap.class(*it).hosted) =>
                {
                    layout = class.layout;
                }
                _ if id == ClassId::TYPED_DICT => {}
                _ => {
                    return Err(unsupported(&format!(
                        "A class that derives from `{}`",
                        class.name
                    ))
                    .cure("Keep one in a field instead."));
                }
            }
            mixed = mixed
                .or([ClassId::INT, ClassId::STR].into_iter().find(|it| class.derives_from(*it)));
            bases.push(id);
        }
        Ok((bases, layout, mixed))
    }

    pub(super) fn set_class_attribute(
        &mut self,
        id: ClassId,
        name: Symbol,
        value: Value,
    ) -> PyResult<()> {
        let class = self.heap.class(id);
        let text = self.heap.text(name);
        if id.is_built_in()
            || class.layout != Layout::Instance
            || text.starts_with("__")
            || !value.is_set()
        {
            return Err(unsupported(&format!("Changing `{}.{text}`", class.name)));
        }
        self.module("A class attribute")?.classes[id.index()].define(name, value);
        self.spend(self.heap.shared.classes.len())?;
        for derived in (id.0..self.heap.shared.classes.len() as u16).map(ClassId) {
            if self.heap.class(derived).derives_from(id) {
                self.index_class(derived)?;
            }
        }
        Ok(())
    }

    pub(crate) fn construct(&mut self, id: ClassId, arguments: Arguments) -> PyResult {
        let class = self.heap.class(id);
        let object = match class.layout {
            _ if class.hosted => {
                return Err(unsupported(&format!("Calling `{}(...)`", class.name))
                    .cure("Its instances are made for you."));
            }
            Layout::Instance if !class.abstract_methods.is_empty() => {
                let names = &class.abstract_methods;
                raise!(
                    TYPE_ERROR,
                    "Can't instantiate abstract class {} with abstract method{} {}",
                    class.name,
                    if names.len() == 1 { "" } else { "s" },
                    names.join(", ")
                );
            }
            _ if class.plain && !id.is_built_in() => {
                return library::fill_fields(self, id, arguments);
            }
            Layout::Instance => Value::Record(self.blank(id)?),
            Layout::Exception => self.new_exception(id, arguments.values)?,
            _ => return library::construct(self, id, arguments),
        };
        match self.call_on(self.heap.class(id).init, object, arguments)? {
            Value::None => Ok(object),
            other => raise!(
                TYPE_ERROR,
                "__init__() should return None, not '{}'",
                self.heap.type_name(other)
            ),
        }
    }

    /// Whether `class` is, or derives from, one of `classes`: a class, a tuple or a union.
    pub(crate) fn is_among(
        &mut self,
        class: ClassId,
        classes: Value,
        function: &str,
    ) -> PyResult<bool> {
        match classes {
            _ if let Some(ancestor) = classes.as_class() => Ok(self.heap.derives(class, ancestor)),
            Value::Record(record) if matches!(record.class(), ClassId::TUPLE | ClassId::UNION) => {
                self.deeper(|vm| {
                    for index in 0..record.len() {
                        vm.spend(1)?;
                        if vm.is_among(class, vm.heap.part(record, index), function)? {
                            return Ok(true);
                        }
                    }
                    Ok(false)
                })
            }
            _ if classes.class() == ClassId::HINT => {
                Err(unsupported(&format!("`{function}` with a name from `typing`")))
            }
            _ => raise!(
                TYPE_ERROR,
                "{function}() arg 2 must be a type, a tuple of types, or a union"
            ),
        }
    }
}
