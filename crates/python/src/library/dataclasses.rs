//! `dataclasses`.

use super::{ANY_KEYWORD, MANY, Native, native};
use crate::class::Field;
use crate::class::Special;
use crate::code::Comparison;
use crate::error::{error, raise, unsupported};
use crate::value::Ref;
use crate::vm::{Arguments, Signature};
use crate::{ClassId, Layout, PyResult, Symbol, Value, Vm, Word};
use smallvec::SmallVec;

/// The keywords of `dataclass` that have an effect, with their defaults.
const OPTIONS: [(&str, bool); 7] = [
    ("init", true),
    ("repr", true),
    ("eq", true),
    ("order", false),
    ("frozen", false),
    ("unsafe_hash", false),
    ("kw_only", false),
];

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
    native("field", 0, 0, |vm, args| {
        vm.record(ClassId::FIELD, &FIELD_OPTIONS.map(|name| args.keyword(vm.heap, name)))
    })
    .with(&["default", "default_factory", "init", "repr", "compare", "kw_only"]),
    native("replace", 1, 1, replace).with(ANY_KEYWORD),
    native("asdict", 1, 1, |vm, args| {
        instance_fields(vm, args[0], "asdict").and_then(|_| simplify(vm, args[0], true))
    }),
    native("astuple", 1, 1, |vm, args| {
        instance_fields(vm, args[0], "astuple").and_then(|_| simplify(vm, args[0], false))
    }),
    native("is_dataclass", 1, 1, |vm, args| {
        Ok(vm.heap.class(args[0].as_class().unwrap_or(args[0].class())).dataclass.is_some().into())
    }),
    native("fields", 1, 1, |vm, args| {
        let Some(class) = vm.heap.class(args[0].as_class().unwrap_or(args[0].class())).dataclass
        else {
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

pub(super) const FIELD: &[Native] = &[native("name", 1, 1, |vm, args| {
    Ok(vm.heap.nth(args[0], 6).and_then(Value::given).unwrap_or(Value::None))
})];

/// What `dataclass(...)` returns, bound to its options.
const DECORATOR: &Native =
    &native("dataclass", 2, 2, |vm, args| decorate(vm, args[1], args[0].as_int().unwrap_or(0)));

const INIT: &Native = &native("__init__", 0, MANY, initialize).with(ANY_KEYWORD);
const REPR: &Native = &native("__repr__", 0, 0, |_, _| {
    Err(unsupported("Calling a dataclass's `__repr__`").cure("Use `repr(...)`."))
});
const EQUAL: &Native = &native("__eq__", 1, 1, |vm, args| compare(vm, args, Comparison::Equal));
const HASH: &Native = &native("__hash__", 0, 0, |vm, args| {
    let it = compared(vm, args.owner, args[0])?;
    vm.hash_all(&it).map(Value::Int)
});
const ORDER: &[Native] = &[
    native("__lt__", 1, 1, |vm, args| compare(vm, args, Comparison::Less)),
    native("__le__", 1, 1, |vm, args| compare(vm, args, Comparison::LessOrEqual)),
    native("__gt__", 1, 1, |vm, args| compare(vm, args, Comparison::Greater)),
    native("__ge__", 1, 1, |vm, args| compare(vm, args, Comparison::GreaterOrEqual)),
];

fn dataclass(vm: &mut Vm, args: Arguments) -> PyResult {
    // The decorator keeps them in one integer, with a bit for each.
    let mut options = 0;
    for (bit, (name, default)) in OPTIONS.into_iter().enumerate() {
        let is_on = vm.truth(args.keyword(vm.heap, name).or(default.into()))?;
        options |= i64::from(is_on) << bit;
    }
    if let Some(&class) = args.values.first() {
        return decorate(vm, class, options);
    }
    let decorator = vm.native(DECORATOR, None)?;
    vm.record(ClassId::METHOD, &[decorator, Value::Int(options)])
}

fn decorate(vm: &mut Vm, class: Value, options: i64) -> PyResult {
    let [init, repr, equal, order, frozen, hashed, keyword_only] =
        std::array::from_fn(|bit| options >> bit & 1 == 1);
    let is_fit = |id: &ClassId| {
        !id.is_built_in()
            && matches!(vm.heap.class(*id).layout, Layout::Instance | Layout::Exception)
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
    let generates_init = init && own(vm, "__init__").is_none();
    let hash = own(vm, "__hash__").and_then(Value::given);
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
        && made.layout == Layout::Instance
        && made.abstract_methods.is_empty()
        && !made.hosted;
    made.fields = fields;
    made.dataclass = Some(id);
    made.frozen = frozen;
    check_defaults(vm, id)?;
    Ok(class)
}

/// The inherited fields and the class's own. A `field(...)` in its body gives way to its default.
fn gather_fields(vm: &mut Vm, id: ClassId, keyword_only: bool) -> PyResult<Vec<Field>> {
    let bases = vm.heap.class(id).ancestors[1..].iter().rev();
    let mut listed: Vec<Field> =
        bases.flat_map(|base| &vm.heap.class(*base).fields).copied().collect();
    for name in vm.heap.class(id).annotated.clone() {
        let mut field =
            Field { keyword_only, ..Field::new(name, vm.heap.class(id).attribute(name)) };
        if let (ClassId::FIELD, &[default, factory, init, repr, compare, by_keyword, _]) =
            (field.default.class(), &vm.heap.parts(field.default)[..])
        {
            let mut flag = |value: Value, usual: bool| vm.truth(value.or(usual.into()));
            let init = flag(init, true)?;
            let repr = flag(repr, true)?;
            let compare = flag(compare, true)?;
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
            own.retain(|(other, _)| *other != name);
            if default.is_set() {
                own.push((name, default));
            }
        }
        let default = field.default;
        if matches!(vm.heap.layout(default), Layout::List | Layout::Dict)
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

pub(super) fn check_defaults(vm: &Vm, id: ClassId) -> PyResult<()> {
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
fn field_values(vm: &mut Vm, id: ClassId, arguments: Arguments) -> PyResult<SmallVec<[Value; 8]>> {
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
                if class.layout == Layout::Tuple { "__new__" } else { "__init__" }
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
pub(crate) fn fill_fields(vm: &mut Vm, id: ClassId, arguments: Arguments) -> PyResult {
    let class = vm.heap.class(id);
    let given = arguments.values.len();
    let extra = usize::from(class.layout != Layout::Tuple);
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

fn initialize(vm: &mut Vm, args: Arguments) -> PyResult {
    for (at, value) in field_values(vm, args.owner, args.rest())?.into_iter().enumerate() {
        if let (Value::Record(instance), true) = (args[0], value.is_set()) {
            vm.store_field(instance, vm.heap.class(args.owner).fields[at].name, value)?;
        }
    }
    vm.call_special(Special::PostInit, &[args[0]]).map(|_| Value::None)
}

fn compared(vm: &mut Vm, class: ClassId, instance: Value) -> PyResult<Vec<Value>> {
    let names: Vec<Symbol> =
        vm.heap.class(class).fields.iter().filter(|it| it.compare).map(|it| it.name).collect();
    vm.spend(8 + names.len())?;
    names.into_iter().map(|name| vm.attribute(instance, name)).collect()
}

fn compare(vm: &mut Vm, args: Arguments, op: Comparison) -> PyResult {
    if args[0].class() != args[1].class() {
        return Ok(Value::NotImplemented);
    }
    let mut tuple =
        |instance| compared(vm, args.owner, instance).and_then(|fields| vm.tuple(&fields));
    let left = tuple(args[0])?;
    let right = tuple(args[1])?;
    vm.compare(op, left, right)
}

fn instance_fields(vm: &mut Vm, instance: Value, function: &str) -> PyResult<Vec<Field>> {
    let class = vm.heap.class(instance.class()).dataclass;
    let class = class.ok_or_else(|| {
        error!(TYPE_ERROR, "{function}() should be called on dataclass instances")
    })?;
    vm.spend(vm.heap.class(class).fields.len())?;
    Ok(vm.heap.class(class).fields.clone())
}

fn replace(vm: &mut Vm, args: Arguments) -> PyResult {
    // No code of the program's runs in a plain class, so the old words can be copied.
    let class = vm.heap.class(args[0].class());
    if class.plain
        && class.layout == Layout::Instance
        && let original = args[0].reference()
        && let [Word::UNSET, fields @ ..] = vm.heap.words(original)
        && fields.iter().all(|field| field.is_set())
        && args.named.iter().all(|(name, _)| class.word(*name).is_some())
    {
        let id = args[0].class();
        let copy =
            vm.record_with(id, original.len(), |heap, at| heap.word_at(original.at() + at))?;
        for &(name, value) in args.named {
            vm.set_part(Ref(copy), vm.heap.class(id).word(name).unwrap_or_default(), value)?;
        }
        return Ok(Value::Record(Ref(copy)));
    }
    let mut named = Vec::new();
    let mut changes = args.named.to_vec();
    for field in instance_fields(vm, args[0], "replace")?.into_iter().filter(|it| it.init) {
        named.push(match changes.iter().position(|(name, _)| *name == field.name) {
            Some(at) => changes.remove(at),
            None => (field.name, vm.attribute(args[0], field.name)?),
        });
    }
    named.extend(changes);
    vm.call_with(args[0].class().into(), Arguments::new(&[], &named))
}

/// A copy in which each dataclass has become a dict, or else a tuple.
fn simplify(vm: &mut Vm, value: Value, to_dict: bool) -> PyResult {
    let inner = |vm: &mut Vm, value: Value| vm.deeper(|vm| simplify(vm, value, to_dict));
    let class = value.class();
    let is_dataclass = vm.heap.class(value.class()).dataclass.is_some();
    let entries = match vm.heap.layout(value) {
        _ if is_dataclass => {
            let fields = instance_fields(vm, value, "")?.into_iter();
            fields
                .map(|it| Ok((Value::Str(it.name), vm.attribute(value, it.name)?)))
                .collect::<PyResult<_>>()?
        }
        Layout::Dict => vm.entries(value)?,
        layout if layout == Layout::Tuple || class == ClassId::LIST => {
            let items = vm
                .items(value)?
                .into_iter()
                .map(|item| inner(vm, item))
                .collect::<PyResult<Vec<_>>>()?;
            return if layout == Layout::Tuple {
                vm.record(class, &items)
            } else {
                vm.list(&items)
            };
        }
        _ => return vm.shallow_copy(value),
    };
    let dict = vm.new_table(ClassId::DICT)?;
    let mut values = Vec::new();
    for (key, value) in entries {
        let key = inner(vm, key)?;
        let value = inner(vm, value)?;
        vm.insert(dict, key, value)?;
        values.push(value);
    }
    if is_dataclass && !to_dict { vm.tuple(&values) } else { Ok(dict) }
}
