//! `dataclasses`.

use super::{ANY_KEYWORD, MANY, Native, native};
use crate::class::Field;
use crate::class::Special;
use crate::code::Comparison;
use crate::error::{error, raise, unsupported};
use crate::vm::{Arguments, Signature};
use crate::{ClassId, Kind, Outcome, Symbol, Value, Vm};
use smallvec::SmallVec;

/// The keywords of `dataclass`, by bit. `init`, `repr` and `eq` start as true.
const OPTIONS: [&str; 8] =
    ["init", "repr", "eq", "order", "frozen", "unsafe_hash", "kw_only", "slots"];
const USUAL_OPTIONS: i64 = 0b111;

/// The words of a `field(...)`. The last holds the name, in what `fields` returns.
const FIELD_OPTIONS: [&str; 7] =
    ["default", "default_factory", "init", "repr", "compare", "kw_only", ""];

pub(super) const FUNCTIONS: &[Native] = &[
    native("dataclass", 0, 1, dataclass).with(&[
        "init",
        "repr",
        "eq",
        "order",
        "frozen",
        "unsafe_hash",
        "kw_only",
        "slots",
    ]),
    native("field", 0, 0, |vm, a| {
        vm.record(ClassId::FIELD, &FIELD_OPTIONS.map(|name| a.keyword(vm.heap, name)))
    })
    .with(&["default", "default_factory", "init", "repr", "compare", "kw_only"]),
    native("replace", 1, 1, replace).with(ANY_KEYWORD),
    native("asdict", 1, 1, |vm, a| {
        instance_fields(vm, a[0], "asdict").and_then(|_| simplify(vm, a[0], true))
    }),
    native("astuple", 1, 1, |vm, a| {
        instance_fields(vm, a[0], "astuple").and_then(|_| simplify(vm, a[0], false))
    }),
    native("is_dataclass", 1, 1, |vm, a| {
        Ok(vm.heap.class(a[0].as_class().unwrap_or(a[0].class())).dataclass.is_some().into())
    }),
    native("fields", 1, 1, |vm, a| {
        let Some(class) = vm.heap.class(a[0].as_class().unwrap_or(a[0].class())).dataclass else {
            raise!(TYPE_ERROR, "must be called with a dataclass type or instance");
        };
        let mut listed = Vec::new();
        for field in vm.heap.class(class).fields.clone() {
            listed.push(
                vm.record(
                    ClassId::FIELD,
                    &FIELD_OPTIONS.map(|it| {
                        if it.is_empty() { Value::Str(field.name) } else { Value::Unset }
                    }),
                )?,
            );
        }
        vm.tuple(&listed)
    }),
];

pub(super) const FIELD: &[Native] = &[native("name", 1, 1, |vm, a| {
    Ok(vm.heap.nth(a[0], 6).and_then(Value::given).unwrap_or(Value::None))
})];

/// What `dataclass(...)` returns, bound to its options.
const DECORATOR: &Native =
    &native("dataclass", 2, 2, |vm, a| decorate(vm, a[1], a[0].as_int().unwrap_or(0)));

const INIT: &Native = &native("__init__", 0, MANY, initialize).with(ANY_KEYWORD);
const REPR: &Native = &native("__repr__", 0, 0, |_, _| {
    Err(unsupported("Calling a dataclass's `__repr__`").cure("Use `repr(...)`."))
});
const EQUAL: &Native = &native("__eq__", 1, 1, |vm, a| compare(vm, a, Comparison::Equal));
const HASH: &Native = &native("__hash__", 0, 0, |vm, a| {
    compared(vm, a.owner, a[0]).and_then(|it| vm.hash_all(&it)).map(Value::Int)
});
const ORDER: &[Native] = &[
    native("__lt__", 1, 1, |vm, a| compare(vm, a, Comparison::Less)),
    native("__le__", 1, 1, |vm, a| compare(vm, a, Comparison::LessOrEqual)),
    native("__gt__", 1, 1, |vm, a| compare(vm, a, Comparison::Greater)),
    native("__ge__", 1, 1, |vm, a| compare(vm, a, Comparison::GreaterOrEqual)),
];

fn dataclass(vm: &mut Vm, a: Arguments) -> Outcome {
    let mut options = USUAL_OPTIONS;
    for (bit, name) in OPTIONS.iter().enumerate() {
        if a.keyword(vm.heap, name).is_set() {
            options = options & !(1 << bit) | i64::from(vm.truth(a.keyword(vm.heap, name))?) << bit;
        }
    }
    if let Some(&class) = a.values.first() {
        return decorate(vm, class, options);
    }
    let decorator = vm.native(DECORATOR, None)?;
    vm.record(ClassId::METHOD, &[decorator, Value::Int(options)])
}

fn decorate(vm: &mut Vm, class: Value, options: i64) -> Outcome {
    let [init, repr, equal, order, frozen, hashed, keyword_only] =
        std::array::from_fn(|bit| options >> bit & 1 == 1);
    let is_fit = |id: &ClassId| {
        !id.is_built_in() && matches!(vm.heap.class(*id).kind, Kind::Instance | Kind::Exception)
    };
    let id = class
        .as_class()
        .filter(is_fit)
        .ok_or_else(|| unsupported("`dataclass` on anything but a plain class"))?;
    if let Some(base) =
        vm.heap.class(id).dataclass.filter(|base| vm.heap.class(*base).frozen != frozen)
    {
        let names = if vm.heap.class(base).frozen {
            ["non-frozen", "frozen"]
        } else {
            ["frozen", "non-frozen"]
        };
        raise!(TYPE_ERROR, "cannot inherit {} dataclass from a {} one", names[0], names[1]);
    }
    let fields = gather_fields(vm, id, keyword_only)?;
    let positional: Vec<Value> = fields
        .iter()
        .filter(|it| it.init && !it.keyword_only)
        .map(|it| Value::Str(it.name))
        .collect();
    let all_positional = positional.len() == fields.len();
    let own =
        |vm: &Vm, name: &str| vm.heap.symbol(name).and_then(|name| vm.heap.class(id).own(name));
    let (generates_init, hash) =
        (init && own(vm, "__init__").is_none(), own(vm, "__hash__").and_then(Value::given));
    let wanted = [(init, INIT), (repr, REPR), (equal, EQUAL)]
        .into_iter()
        .chain(ORDER.iter().map(|it| (order, it)));
    for (wanted, method) in wanted {
        if wanted && own(vm, method.name).is_none() {
            vm.define_method(id, method)?;
        }
    }
    match hash {
        None if hashed || equal && frozen => vm.define_method(id, HASH)?,
        None if equal => vm.define(id, "__hash__", Value::None)?,
        _ => {}
    }
    let positional = vm.tuple(&positional)?;
    vm.define(id, "__match_args__", positional)?;
    vm.index_class(id)?;
    let post_init = vm.heap.class(id).special(Special::PostInit).is_some();
    let made = vm.class_mut(id)?;
    let only_fields = made.slots.len() == fields.len()
        && (1..).zip(&fields).all(|(word, it)| made.word(it.name) == Some(word));
    made.plain = generates_init
        && !post_init
        && all_positional
        && only_fields
        && made.kind == Kind::Instance
        && made.abstract_methods.is_empty()
        && !made.hosted;
    (made.fields, made.dataclass, made.frozen) = (fields, Some(id), frozen);
    check_defaults(vm, id).map(|()| class)
}

/// The inherited fields and the class's own. A `field(...)` in its body gives way to its default.
fn gather_fields(vm: &mut Vm, id: ClassId, keyword_only: bool) -> Outcome<Vec<Field>> {
    let bases = vm.heap.class(id).ancestors[1..].iter().rev();
    let mut listed: Vec<Field> =
        bases.flat_map(|base| &vm.heap.class(*base).fields).copied().collect();
    for name in vm.heap.class(id).annotated.clone() {
        let mut field =
            Field { keyword_only, ..Field::new(name, vm.heap.class(id).attribute(name)) };
        if let (ClassId::FIELD, &[default, factory, init, repr, compare, by_keyword, _]) =
            (field.default.class(), vm.heap.parts(field.default))
        {
            let mut flag = |value: Value, usual: bool| vm.truth(value.or(usual.into()));
            let (init, repr, compare) =
                (flag(init, true)?, flag(repr, true)?, flag(compare, true)?);
            field = Field {
                name,
                default,
                factory,
                init,
                repr,
                compare,
                keyword_only: flag(by_keyword, keyword_only)?,
            };
            let own = &mut vm.class_mut(id)?.own;
            own.retain(|it| it.0 != name);
            own.extend(default.is_set().then_some((name, default)));
        }
        let default = field.default;
        if matches!(vm.heap.kind(default), Kind::List | Kind::Dict)
            || default.class() == ClassId::SET
            || vm.special(default, Special::Hash) == Some(Value::None)
        {
            let class = vm.repr(default.class().into())?;
            raise!(
                VALUE_ERROR,
                "mutable default {class} for field {} is not allowed: use default_factory",
                vm.heap.text(name)
            );
        }
        listed.push(field);
    }
    let mut fields: Vec<Field> = Vec::new();
    for field in listed {
        vm.spend(1 + fields.len() / 8)?;
        match fields.iter_mut().find(|it| it.name == field.name) {
            Some(earlier) => *earlier = field,
            None => fields.push(field),
        }
    }
    Ok(fields)
}

fn is_optional(field: &Field) -> bool {
    field.default.or(field.factory).is_set()
}

pub(super) fn check_defaults(vm: &Vm, id: ClassId) -> Outcome<()> {
    let positional = vm.heap.class(id).fields.iter().filter(|it| it.init && !it.keyword_only);
    match positional.skip_while(|it| !is_optional(it)).find(|it| !is_optional(it)) {
        Some(field) => raise!(
            TYPE_ERROR,
            "non-default argument '{}' follows default argument",
            vm.heap.text(field.name)
        ),
        None => Ok(()),
    }
}

/// The value of each field for a call, in the order of the fields. One that gets none is `Unset`.
fn field_values(vm: &mut Vm, id: ClassId, arguments: Arguments) -> Outcome<SmallVec<[Value; 8]>> {
    vm.spend(vm.heap.class(id).fields.len() * (1 + arguments.named.len() / 8))?;
    let class = vm.heap.class(id);
    let taken = |keyword_only: bool| {
        (0..class.fields.len()).filter(move |at| {
            class.fields[*at].init && class.fields[*at].keyword_only == keyword_only
        })
    };
    let order: SmallVec<[usize; 8]> = taken(false).chain(taken(true)).collect();
    let names: SmallVec<[Symbol; 8]> = order.iter().map(|at| class.fields[*at].name).collect();
    let signature = Signature {
        names: &names,
        positional_only: 0,
        positional: taken(false).count(),
        required: taken(false).filter(|at| !is_optional(&class.fields[*at])).count(),
        taken: 1,
        describe: &|_| {
            format!(
                "{}.{}",
                class.qualified,
                if class.kind == Kind::Tuple { "__new__" } else { "__init__" }
            )
        },
    };
    let mut given = signature.fit(vm.heap, arguments, None)?;
    let mut values: SmallVec<[Value; 8]> = class.fields.iter().map(|it| it.default).collect();
    for (given, &at) in given.iter_mut().zip(&order) {
        values[at] = given.or(values[at]);
        *given = values[at].or(class.fields[at].factory);
    }
    signature.complete(vm.heap, &given)?;
    for (at, value) in values.iter_mut().enumerate() {
        if let (Value::Unset, Some(factory)) =
            (*value, vm.heap.class(id).fields[at].factory.given())
        {
            *value = vm.call(factory, &[])?;
        }
    }
    Ok(values)
}

/// Makes an instance of a class whose words are its fields and nothing else.
pub fn fill_fields(vm: &mut Vm, id: ClassId, arguments: Arguments) -> Outcome {
    let class = vm.heap.class(id);
    let (given, extra) = (arguments.values.len(), usize::from(class.kind != Kind::Tuple));
    let in_order = |rest: &[Symbol]| rest.iter().eq(arguments.named.iter().map(|(name, _)| name));
    let mut words = SmallVec::<[Value; 8]>::from_elem(Value::Unset, extra);
    if class.slots.get(given..).is_some_and(in_order) {
        words.extend_from_slice(arguments.values);
        words.extend(arguments.named.iter().map(|(_, value)| *value));
    } else {
        words.extend_from_slice(&field_values(vm, id, arguments)?);
    }
    vm.record(id, &words)
}

fn initialize(vm: &mut Vm, a: Arguments) -> Outcome {
    for (at, value) in field_values(vm, a.owner, a.rest())?.into_iter().enumerate() {
        if let (Value::Record(instance), true) = (a[0], value.is_set()) {
            vm.store_field(instance, vm.heap.class(a.owner).fields[at].name, value)?;
        }
    }
    vm.call_special(Special::PostInit, &[a[0]]).map(|_| Value::None)
}

fn compared(vm: &mut Vm, class: ClassId, instance: Value) -> Outcome<Vec<Value>> {
    let names: Vec<Symbol> =
        vm.heap.class(class).fields.iter().filter(|it| it.compare).map(|it| it.name).collect();
    vm.spend(8 + names.len())?;
    names.into_iter().map(|name| vm.attribute(instance, name)).collect()
}

fn compare(vm: &mut Vm, a: Arguments, op: Comparison) -> Outcome {
    if a[0].class() != a[1].class() {
        return Ok(Value::NotImplemented);
    }
    let mut tuple = |instance| compared(vm, a.owner, instance).and_then(|fields| vm.tuple(&fields));
    let (left, right) = (tuple(a[0])?, tuple(a[1])?);
    vm.compare(op, left, right)
}

fn instance_fields(vm: &mut Vm, instance: Value, function: &str) -> Outcome<Vec<Field>> {
    let class = vm.heap.class(instance.class()).dataclass;
    let class = class.ok_or_else(|| {
        error!(TYPE_ERROR, "{function}() should be called on dataclass instances")
    })?;
    vm.spend(vm.heap.class(class).fields.len())?;
    Ok(vm.heap.class(class).fields.clone())
}

fn replace(vm: &mut Vm, a: Arguments) -> Outcome {
    // No code of the program's runs in a plain class, so the old words can be copied.
    let class = vm.heap.class(a[0].class());
    if class.plain
        && class.kind == Kind::Instance
        && let [Value::Unset, fields @ ..] = vm.heap.parts(a[0])
        && fields.iter().all(|field| field.is_set())
        && a.named.iter().all(|(name, _)| class.word(*name).is_some())
    {
        let mut words = SmallVec::<[Value; 8]>::from_slice(vm.heap.parts(a[0]));
        for &(name, value) in a.named {
            words[class.word(name).unwrap_or_default()] = value;
        }
        return vm.record(a[0].class(), &words);
    }
    let (mut named, mut changes) = (Vec::new(), a.named.to_vec());
    for field in instance_fields(vm, a[0], "replace")?.into_iter().filter(|it| it.init) {
        named.push(match changes.iter().position(|it| it.0 == field.name) {
            Some(at) => changes.remove(at),
            None => (field.name, vm.attribute(a[0], field.name)?),
        });
    }
    named.extend(changes);
    vm.call_with(a[0].class().into(), Arguments::new(&[], &named))
}

/// A copy in which each dataclass has become a dict, or else a tuple.
fn simplify(vm: &mut Vm, value: Value, to_dict: bool) -> Outcome {
    let inner = |vm: &mut Vm, value: Value| vm.deeper(|vm| simplify(vm, value, to_dict));
    let (class, is_dataclass) = (value.class(), vm.heap.class(value.class()).dataclass.is_some());
    let entries = match vm.heap.kind(value) {
        _ if is_dataclass => {
            let fields = instance_fields(vm, value, "")?.into_iter();
            fields
                .map(|it| Ok((Value::Str(it.name), vm.attribute(value, it.name)?)))
                .collect::<Outcome<_>>()?
        }
        Kind::Dict => vm.entries(value)?,
        kind if kind == Kind::Tuple || class == ClassId::LIST => {
            let items = vm
                .items(value)?
                .into_iter()
                .map(|item| inner(vm, item))
                .collect::<Outcome<Vec<_>>>()?;
            return if kind == Kind::Tuple { vm.record(class, &items) } else { vm.list(items) };
        }
        _ => return vm.shallow_copy(value),
    };
    let (dict, mut values) = (vm.new_table(ClassId::DICT)?, Vec::new());
    for (key, value) in entries {
        let (key, value) = (inner(vm, key)?, inner(vm, value)?);
        vm.insert(dict, key, value)?;
        values.push(value);
    }
    if is_dataclass && !to_dict { vm.tuple(&values) } else { Ok(dict) }
}
