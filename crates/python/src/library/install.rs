//! Puts the built-in classes, functions and modules into a module that is about to load.

use super::{
    Native, built_ins, collections, dataclasses, dicts, enums, lists, math, numbers, random, sets,
    strings, types, written_in_python,
};
use crate::class::BUILT_IN;
use crate::code::Library;
use crate::memory::Installed;
use crate::{ClassId, Extension, Layout, PyResult, Symbol, Value, Vm};

pub(crate) const NATIVE_MODULES: [&str; 6] =
    ["math", "random", "collections", "dataclasses", "enum", "typing"];

const METHODS: [(ClassId, &[&[Native]]); 16] = [
    (ClassId::ORDERED_DICT, &[collections::ORDERED_DICT]),
    (ClassId::OBJECT, &[types::OBJECT]),
    (ClassId::BASE_EXCEPTION, &[types::EXCEPTION]),
    (ClassId::PROPERTY, &[types::PROPERTY]),
    (ClassId::INT, &[numbers::INT]),
    (ClassId::FLOAT, &[numbers::FLOAT]),
    (ClassId::STR, &[strings::METHODS]),
    (ClassId::TUPLE, &[lists::SEQUENCE]),
    (ClassId::RANGE, &[lists::SEQUENCE]),
    (ClassId::LIST, &[lists::SEQUENCE, lists::MUTABLE, lists::LIST]),
    (ClassId::DEQUE, &[lists::SEQUENCE, lists::MUTABLE, collections::DEQUE]),
    (ClassId::DICT, &[dicts::METHODS]),
    (ClassId::COUNTER, &[collections::COUNTER]),
    (ClassId::SET, &[sets::READING, sets::CHANGING]),
    (ClassId::FROZEN_SET, &[sets::READING]),
    (ClassId::NAMED_TUPLE, &[collections::NAMED_TUPLE]),
];

/// Methods that are read without a call (`COMPUTED`), or are given the class (`CLASS_METHOD`).
const WRAPPED: [(ClassId, ClassId, &[Native]); 8] = [
    (ClassId::RANGE, ClassId::COMPUTED, types::BOUNDS),
    (ClassId::SLICE, ClassId::COMPUTED, types::BOUNDS),
    (ClassId::DEQUE, ClassId::COMPUTED, collections::MAXLEN),
    (ClassId::DEFAULT_DICT, ClassId::COMPUTED, collections::FACTORY),
    (ClassId::FIELD, ClassId::COMPUTED, dataclasses::FIELD),
    (ClassId::BASE_EXCEPTION, ClassId::COMPUTED, types::EXCEPTION_ARGUMENTS),
    (ClassId::DICT, ClassId::CLASS_METHOD, dicts::CLASS_METHODS),
    (ClassId::NAMED_TUPLE, ClassId::CLASS_METHOD, collections::MAKE),
];

/// The classes that have a name without an import, besides the exceptions.
#[rustfmt::skip]
const NAMED: &[&str] = &[
    "object", "type", "int", "bool", "float", "str", "tuple", "list", "dict", "set", "frozenset",
    "range", "slice", "property", "staticmethod", "classmethod", "super", "reversed", "enumerate",
    "zip", "map", "filter",
];

const HINTS: &str = "Annotated Any Callable ClassVar Collection Counter DefaultDict Deque Dict \
    Final FrozenSet Generator Generic Hashable Iterable Iterator List Literal Mapping \
    MutableMapping MutableSequence Never NoReturn Optional Self Sequence Set Tuple Type TypeAlias \
    Union";

impl Vm<'_> {
    /// The value of a function or, with an owner, of a method.
    pub(super) fn native(&mut self, native: &'static Native, owner: Option<ClassId>) -> PyResult {
        let natives = &mut self.module("A class")?.natives;
        natives.push(Installed { native, owner });
        Ok(Value::Native(natives.len() as u64 - 1))
    }

    pub(super) fn define(&mut self, class: ClassId, name: &str, value: Value) -> PyResult<()> {
        let name = self.symbol(name)?;
        self.class_mut(class)?.define(name, value);
        Ok(())
    }

    pub(super) fn define_method(
        &mut self,
        class: ClassId,
        native: &'static Native,
    ) -> PyResult<()> {
        let method = self.native(native, Some(class))?;
        self.define(class, native.name, method)
    }

    fn symbols(&mut self, names: &[&str]) -> PyResult<Vec<Symbol>> {
        names.iter().map(|name| self.symbol(name)).collect()
    }

    /// Makes a module of what the library's top level has defined.
    pub(crate) fn add_library(&mut self, library: &Library) -> PyResult<()> {
        let code = self.code;
        let mut exported = Vec::new();
        for global in &library.globals {
            let name = &*code.strings[usize::from(global.name)];
            let value = self.heap.shared.globals[usize::from(global.slot)];
            let built_in = self.heap.shared.built_ins.get(&Symbol::new(global.name.into()));
            if !name.starts_with('_') && built_in != Some(&value) {
                exported.push((name, value));
            }
        }
        self.add_module(&library.name, &[], &exported)
    }

    fn add_module(
        &mut self,
        name: &str,
        functions: &'static [Native],
        values: &[(&str, Value)],
    ) -> PyResult<()> {
        let class = self.new_class(name, Layout::Module, &[])?;
        for native in functions {
            let function = self.native(native, None)?;
            self.define(class, native.name, function)?;
        }
        values.iter().try_for_each(|(name, value)| self.define(class, name, *value))?;
        self.index_class(class)?;
        let symbol = self.symbol(name)?;
        let module = self.record(class, &[])?;
        self.module("")?.modules.insert(symbol, module);
        match name.split_once('.') {
            Some((package, inner)) => self.add_module(package, &[], &[(inner, module)]),
            None => Ok(()),
        }
    }
}

pub(crate) fn install(vm: &mut Vm, extension: &Extension) -> PyResult<()> {
    install_classes(vm, extension)?;
    let mut added: Vec<(&str, Value)> =
        extension.constants.iter().map(|(name, int)| (*name, Value::Int(*int))).collect();
    added.push((extension.class, ClassId::HOST.into()));
    vm.add_module(extension.module, &[], &added)?;
    install_modules(vm)?;

    for (id, &(name, _, layout)) in (0..).map(ClassId).zip(BUILT_IN) {
        if NAMED.contains(&name)
            || layout == Layout::Exception && id != ClassId::FROZEN_INSTANCE_ERROR
        {
            added.push((name, id.into()));
        }
    }
    for native in built_ins::FUNCTIONS.iter().chain(numbers::FUNCTIONS) {
        added.push((native.name, vm.native(native, None)?));
    }
    added.extend([("NotImplemented", Value::NotImplemented), ("Ellipsis", Value::Ellipsis)]);
    added.push(("__name__", vm.string("<program>")?));
    let mut globals = vec![Value::Unset; vm.code.strings.len()];
    for (name, value) in added {
        let name = vm.symbol(name)?;
        vm.module("")?.built_ins.insert(name, value);
        if let Some(global) = globals.get_mut(name.at()) {
            *global = value;
        }
    }
    for global in vm.code.libraries.iter().flat_map(|library| &library.globals) {
        let name = &vm.code.strings[usize::from(global.name)];
        let private = written_in_python::PRIVATE_FUNCTIONS.iter().find(|it| it.name == name);
        globals[usize::from(global.slot)] = match private {
            Some(function) => vm.native(function, None)?,
            None => globals[usize::from(global.name)],
        };
    }
    vm.module("")?.globals = globals;
    Ok(())
}

fn install_classes(vm: &mut Vm, extension: &Extension) -> PyResult<()> {
    for (id, &(name, base, layout)) in (0..).map(ClassId).zip(BUILT_IN) {
        let name = if id == ClassId::HOST { extension.class } else { name };
        vm.new_class(name, layout, (id != base).then_some(base).as_slice())?;
        let slots = match id {
            ClassId::BASE_EXCEPTION => &[".args", ".line", ".cure"],
            ClassId::ENUM => &["name", "value"][..],
            ClassId::HOST => extension.fields,
            _ => &[],
        };
        let slots = vm.symbols(slots)?;
        vm.add_slots(id, slots)?;
        let class = vm.class_mut(id)?;
        class.frozen = matches!(layout, Layout::Enum | Layout::Tuple);
        class.hosted = id == ClassId::HOST;
        class.constructor = types::CONSTRUCTORS.iter().find(|native| native.name == name);
        match id {
            ClassId::INT_ENUM => class.ancestors.push(ClassId::INT),
            ClassId::STR_ENUM => class.ancestors.push(ClassId::STR),
            _ => {}
        }
    }
    for (class, tables) in METHODS {
        tables.iter().copied().flatten().try_for_each(|native| vm.define_method(class, native))?;
    }
    for (class, wrapper, natives) in WRAPPED {
        for native in natives {
            let function = vm.native(native, None)?;
            let wrapped = vm.record(wrapper, &[function])?;
            vm.define(class, native.name, wrapped)?;
        }
    }

    for (index, method) in (0..).zip(extension.methods) {
        let parameters = vm.symbols(&[&["self"], method.parameters].concat())?;
        vm.module("")?.host_parameters.push(parameters);
        let value = if method.is_attribute() {
            vm.record(ClassId::COMPUTED, &[Value::Host(index)])?
        } else {
            Value::Host(index)
        };
        vm.define(ClassId::HOST, method.name, value)?;
    }
    for (name, text) in extension.defaults {
        let text = vm.string(text)?;
        vm.define(ClassId::HOST, name, text)?;
    }
    (0..=ClassId::HOST.0).try_for_each(|id| vm.index_class(ClassId(id)))
}

fn install_modules(vm: &mut Vm) -> PyResult<()> {
    let named = |classes: &[ClassId]| -> Vec<(&str, Value)> {
        classes.iter().map(|id| (BUILT_IN[id.index()].0, Value::from(*id))).collect()
    };
    vm.add_module(
        "math",
        math::FUNCTIONS,
        &math::CONSTANTS.map(|(name, float)| (name, float.into())),
    )?;
    vm.add_module("random", random::FUNCTIONS, &[])?;
    vm.add_module(
        "collections",
        collections::FUNCTIONS,
        &named(&[ClassId::DEQUE, ClassId::DEFAULT_DICT, ClassId::COUNTER, ClassId::ORDERED_DICT]),
    )?;
    vm.add_module(
        "dataclasses",
        dataclasses::FUNCTIONS,
        &named(&[ClassId::FROZEN_INSTANCE_ERROR]),
    )?;
    vm.add_module(
        "enum",
        enums::FUNCTIONS,
        &named(&[ClassId::ENUM, ClassId::INT_ENUM, ClassId::STR_ENUM, ClassId::AUTO]),
    )?;
    let mut typing = named(&[ClassId::NAMED_TUPLE, ClassId::TYPED_DICT]);
    let hint = vm.record(ClassId::HINT, &[])?;
    typing
        .extend(HINTS.split(' ').map(|name| (name, hint)).chain([("TYPE_CHECKING", Value::False)]));
    vm.add_module("typing", types::TYPING, &typing)
}
