//! Classes: the built-in ones, and the tables by which any class finds an attribute.

use super::library::Native;
use super::{Symbol, Value};
use std::borrow::Cow;

/// The number of a class in its module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(pub(super) u16);

macro_rules! built_in {
    ($($id:ident $name:literal $base:ident $layout:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, dead_code)]
        enum Order { $($id),* }


        impl ClassId {
            $(#[doc = concat!("The class `", $name, "`.")] pub const $id: Self = Self(Order::$id as u16);)*
        }

        /// The name, base and kind of each built-in class, by number.
        pub(super) const BUILT_IN: &[(&str, ClassId, Layout)] =
            &[$(($name, ClassId::$base, Layout::$layout)),*];
    };
}

built_in! {
    OBJECT "object" OBJECT Instance,
    TYPE "type" OBJECT Other,
    NONE "NoneType" OBJECT Other,
    ELLIPSIS "ellipsis" OBJECT Other,
    NOT_IMPLEMENTED "NotImplementedType" OBJECT Other,
    INT "int" OBJECT Other,
    BOOL "bool" INT Other,
    FLOAT "float" OBJECT Other,
    STR "str" OBJECT Other,
    TUPLE "tuple" OBJECT Tuple,
    LIST "list" OBJECT List,
    DEQUE "deque" OBJECT List,
    DICT "dict" OBJECT Dict,
    DEFAULT_DICT "defaultdict" DICT Dict,
    COUNTER "Counter" DICT Dict,
    SET "set" OBJECT Set,
    FROZEN_SET "frozenset" OBJECT Set,
    RANGE "range" OBJECT Other,
    SLICE "slice" OBJECT Other,
    KEYS "dict_keys" OBJECT View,
    VALUES "dict_values" OBJECT View,
    ITEMS "dict_items" OBJECT View,
    FUNCTION "function" OBJECT Other,
    NATIVE "builtin_function_or_method" OBJECT Other,
    METHOD "method" OBJECT Other,
    CELL "cell" OBJECT Other,
    PROPERTY "property" OBJECT Other,
    COMPUTED "attribute" OBJECT Other,
    STATIC_METHOD "staticmethod" OBJECT Other,
    CLASS_METHOD "classmethod" OBJECT Other,
    SUPER "super" OBJECT Other,
    UNION "UnionType" OBJECT Other,
    HINT "_SpecialForm" OBJECT Other,
    FIELD "Field" OBJECT Other,
    AUTO "auto" OBJECT Other,
    GENERATOR "generator" OBJECT Iterator,
    SEQUENCE_ITERATOR "iterator" OBJECT Iterator,
    RANGE_ITERATOR "range_iterator" OBJECT Iterator,
    TABLE_ITERATOR "dict_iterator" OBJECT Iterator,
    REVERSED "reversed" OBJECT Iterator,
    ENUMERATE "enumerate" OBJECT Iterator,
    ZIP "zip" OBJECT Iterator,
    MAP "map" OBJECT Iterator,
    FILTER "filter" OBJECT Iterator,
    NAMED_TUPLE "NamedTuple" TUPLE Tuple,
    TYPED_DICT "TypedDict" OBJECT Other,
    ENUM "Enum" OBJECT Enum,
    INT_ENUM "IntEnum" ENUM Enum,
    STR_ENUM "StrEnum" ENUM Enum,
    BASE_EXCEPTION "BaseException" OBJECT Exception,
    EXCEPTION "Exception" BASE_EXCEPTION Exception,
    ARITHMETIC_ERROR "ArithmeticError" EXCEPTION Exception,
    ZERO_DIVISION_ERROR "ZeroDivisionError" ARITHMETIC_ERROR Exception,
    OVERFLOW_ERROR "OverflowError" ARITHMETIC_ERROR Exception,
    ASSERTION_ERROR "AssertionError" EXCEPTION Exception,
    ATTRIBUTE_ERROR "AttributeError" EXCEPTION Exception,
    LOOKUP_ERROR "LookupError" EXCEPTION Exception,
    INDEX_ERROR "IndexError" LOOKUP_ERROR Exception,
    KEY_ERROR "KeyError" LOOKUP_ERROR Exception,
    NAME_ERROR "NameError" EXCEPTION Exception,
    UNBOUND_LOCAL_ERROR "UnboundLocalError" NAME_ERROR Exception,
    RUNTIME_ERROR "RuntimeError" EXCEPTION Exception,
    NOT_IMPLEMENTED_ERROR "NotImplementedError" RUNTIME_ERROR Exception,
    RECURSION_ERROR "RecursionError" RUNTIME_ERROR Exception,
    STOP_ITERATION "StopIteration" EXCEPTION Exception,
    TYPE_ERROR "TypeError" EXCEPTION Exception,
    VALUE_ERROR "ValueError" EXCEPTION Exception,
    FROZEN_INSTANCE_ERROR "FrozenInstanceError" ATTRIBUTE_ERROR Exception,
    IMPORT_ERROR "ImportError" EXCEPTION Exception,
    MODULE_NOT_FOUND_ERROR "ModuleNotFoundError" IMPORT_ERROR Exception,
    ORDERED_DICT "OrderedDict" DICT Dict,
    HOST "" OBJECT Instance,
}

impl ClassId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// The hash of the class, and of its instances that have no other. A program can print it, so
    /// it must not change when a built-in class is added, which is done just before `HOST`.
    pub(super) fn hash_code(self) -> i64 {
        const HOST_HASH: i64 = 68;
        if self < Self::HOST { self.0.into() } else { HOST_HASH + i64::from(self.0 - Self::HOST.0) }
    }

    /// Whether the evaluator or the host defines the class, and not the program.
    pub fn is_built_in(self) -> bool {
        self <= Self::HOST
    }
}

/// How a class's values are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Layout {
    /// A record: a dict of the fields that have no slot (or nothing), then the slots.
    Instance,
    /// An instance whose first slots are its arguments, its line and its cure.
    Exception,
    /// An instance whose first slots are its name and its value.
    Enum,
    /// A record of the items. Named tuples have it too.
    Tuple,
    /// An object with a list or deque.
    List,
    /// An object with a table of keys and values.
    Dict,
    /// An object with a table of keys.
    Set,
    /// A record of the dict whose keys, values or items it shows.
    View,
    /// A record of all that the iteration needs to go on.
    Iterator,
    /// An empty record, whose class has the module's names.
    Module,
    /// A number, a string, or another value that only the evaluator looks inside.
    #[default]
    Other,
}

impl Layout {
    pub(super) fn has_fields(self) -> bool {
        matches!(self, Self::Instance | Self::Exception | Self::Enum)
    }
}

macro_rules! specials {
    ($($id:ident $name:literal,)*) => {
        /// The special names that every class keeps at hand. Those of binary operators are not.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Special { $($id),* }

        pub(super) const SPECIAL_NAMES: &[&str] = &[$($name),*];
    };
}

specials! {
    Abs "__abs__",
    Bool "__bool__",
    Call "__call__",
    Contains "__contains__",
    DelItem "__delitem__",
    Eq "__eq__",
    Ge "__ge__",
    GetItem "__getitem__",
    Gt "__gt__",
    Hash "__hash__",
    Invert "__invert__",
    Iter "__iter__",
    Le "__le__",
    Len "__len__",
    Lt "__lt__",
    MatchArgs "__match_args__",
    Ne "__ne__",
    Neg "__neg__",
    Next "__next__",
    Pos "__pos__",
    PostInit "__post_init__",
    Repr "__repr__",
    SetItem "__setitem__",
    Str "__str__",
}

/// A field of a dataclass or a named tuple.
#[derive(Debug, Clone, Copy)]
pub(super) struct Field {
    pub(super) name: Symbol,
    pub(super) default: Value,
    pub(super) factory: Value,
    pub(super) init: bool,
    pub(super) repr: bool,
    pub(super) compare: bool,
    pub(super) keyword_only: bool,
}

impl Field {
    pub(super) fn new(name: Symbol, default: Value) -> Self {
        let init = true;
        let repr = true;
        let compare = true;
        Self { name, default, factory: Value::Unset, init, repr, compare, keyword_only: false }
    }
}

/// A class: its attributes, and how its instances are stored.
#[derive(Default)]
pub struct Class {
    /// Without the classes that it is defined in.
    pub name: String,
    /// With the classes that it is defined in.
    pub(super) qualified: String,
    /// How its instances are stored.
    pub layout: Layout,
    /// The line of its `class` statement, or 0.
    pub line: u32,
    /// The method resolution order, from the class itself.
    pub ancestors: Vec<ClassId>,
    /// What its own body defines.
    pub own: Vec<(Symbol, Value)>,
    /// The names that its own body annotates.
    pub(super) annotated: Vec<Symbol>,
    /// The field in each word of an instance after the first, or of a named tuple.
    pub slots: Vec<Symbol>,
    pub(super) fields: Vec<Field>,
    /// The nearest dataclass among its ancestors.
    pub(super) dataclass: Option<ClassId>,
    pub(super) frozen: bool,
    /// It and all its ancestors have `__slots__`, so its instances can have no other fields.
    pub(super) sealed: bool,
    /// It derives from `abc.ABC`.
    pub(super) checks_abstract_methods: bool,
    /// Those that it has yet to replace, in alphabetical order.
    pub abstract_methods: Vec<String>,
    /// A module such as `itertools` defines it.
    pub in_library: bool,
    /// It derives from the host's class.
    pub hosted: bool,
    /// A call with one argument for each slot only has to store them.
    pub(super) plain: bool,
    /// By [`Special`]. It is empty if the class has no special name but `__init__`.
    pub(super) specials: Vec<Value>,
    pub(super) init: Value,
    /// What a call of a built-in class runs.
    pub(super) constructor: Option<&'static Native>,
    /// An enum that does not define equality or a hash, so that no two members are equal.
    pub(super) equal_by_identity: bool,
    /// An enum whose members also act as their values.
    pub(super) mixed: bool,
    /// An enum's members, without aliases.
    pub(crate) members: Vec<Value>,
    /// By symbol: where the name is found.
    pub(super) places: Vec<Place>,
    /// Its attributes, with the inherited ones.
    pub(super) attributes: Vec<Value>,
}

/// A word of the record and an attribute of the class, each counted from 1. Either may be 0.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Place {
    word: u16,
    attribute: u16,
}

impl Class {
    /// The word of a record that holds this field.
    pub(super) fn word(&self, name: Symbol) -> Option<usize> {
        usize::from(self.places.get(name.at())?.word).checked_sub(1)
    }

    /// An attribute of the class or an ancestor, or `Unset`.
    pub fn attribute(&self, name: Symbol) -> Value {
        let place = self.places.get(name.at()).copied().unwrap_or_default();
        let found = self.attributes.get(usize::from(place.attribute).wrapping_sub(1));
        found.copied().unwrap_or(Value::Unset)
    }

    pub(super) fn special(&self, name: Special) -> Option<Value> {
        self.specials.get(name as usize).copied().filter(|value| value.is_set())
    }

    pub(super) fn own(&self, name: Symbol) -> Option<Value> {
        self.own.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
    }

    pub(super) fn define(&mut self, name: Symbol, value: Value) {
        match self.own.iter_mut().find(|(own, _)| *own == name) {
            Some((_, old)) => *old = value,
            None => self.own.push((name, value)),
        }
    }

    /// Whether it is the ancestor, or derives from it.
    pub fn derives_from(&self, ancestor: ClassId) -> bool {
        self.ancestors.contains(&ancestor)
    }

    /// Rebuilds the tables from `visible`: every ancestor's attributes, the nearest first.
    /// Returns their size.
    pub(super) fn index(&mut self, visible: &[(Symbol, Value)]) -> usize {
        let names = visible.iter().map(|(name, _)| name).chain(&self.slots);
        self.places = vec![Place::default(); names.map(|name| name.at() + 1).max().unwrap_or(0)];
        self.attributes.clear();
        let first = if self.layout == Layout::Tuple { 1 } else { 2 };
        for (word, name) in (first..u16::MAX).zip(&self.slots) {
            self.places[name.at()].word = word;
        }
        for &(name, value) in visible.iter().take(u16::MAX.into()) {
            let place = &mut self.places[name.at()];
            if place.attribute == 0 {
                self.attributes.push(value);
                place.attribute = self.attributes.len() as u16;
                if value.class() == ClassId::PROPERTY {
                    place.word = 0;
                }
            }
        }
        self.places.len()
    }
}

/// Inside a class, `__name` stands for `_Class__name`.
pub(super) fn member_name<'a>(class: &str, name: &'a str) -> Cow<'a, str> {
    if name.starts_with("__") && !name.ends_with("__") {
        format!("_{}{name}", class.trim_start_matches('_')).into()
    } else {
        name.into()
    }
}
