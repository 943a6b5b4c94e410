//! `enum`.

use super::{Native, native};
use crate::code::Binary;
use crate::error::{raise, unsupported};
use crate::vm::Arguments;
use crate::{ClassId, Layout, PyResult, Value, Vm};

pub(super) const FUNCTIONS: &[Native] = &[native("unique", 1, 1, |vm, args| {
    let Some(class) = args[0].as_class().map(|id| vm.heap.class(id)) else {
        raise!(TYPE_ERROR, "unique() needs an enum")
    };
    if class.own.iter().filter(|(_, value)| value.class() == class.ancestors[0]).count()
        > class.members.len()
    {
        raise!(VALUE_ERROR, "duplicate values found in <enum '{}'>", class.name);
    }
    Ok(args[0])
})];

/// Turns the values in an enum's body into its members.
pub(crate) fn make_members(vm: &mut Vm, id: ClassId) -> PyResult<()> {
    let mut last = Value::Int(0);
    let by_name = vm.new_table(ClassId::DICT)?;
    for (name, mut value) in vm.heap.class(id).own.clone() {
        let text = vm.heap.text(name).clone();
        let class = vm.heap.class(id);
        let is_method = matches!(
            value.class(),
            ClassId::FUNCTION | ClassId::PROPERTY | ClassId::STATIC_METHOD | ClassId::CLASS_METHOD
        );
        if &*text == "__init__"
            || text.starts_with('_') && !text.starts_with("__") && text.ends_with('_')
        {
            return Err(unsupported(&format!("`{text}` in an enum")));
        } else if is_method || text.starts_with("__") {
            continue;
        } else if value.class() == ClassId::AUTO && class.derives_from(ClassId::STR_ENUM) {
            value = vm.string(&text.to_lowercase())?;
        } else if value.class() == ClassId::AUTO {
            value = vm.binary(Binary::Add, last, Value::Int(1), false)?;
        }
        if vm.heap.class(id).mixed
            && !(matches!(value, Value::Int(_) | Value::Str(_))
                && vm.heap.class(id).derives_from(value.class()))
        {
            return Err(unsupported("A value of another type in this enum"));
        }
        if value.as_int() > last.as_int()
            || vm.heap.class(id).members.is_empty() && value.as_int().is_some()
        {
            last = value;
        }
        let member = match find(vm, id, value)? {
            Some(member) => member,
            None => {
                let member = vm.blank(id)?;
                vm.heap.add_member_hash(member);
                vm.set_part(member, 1, Value::Str(name))?;
                vm.set_part(member, 2, value)?;
                vm.class_mut(id)?.members.push(Value::Record(member));
                Value::Record(member)
            }
        };
        vm.class_mut(id)?.define(name, member);
        vm.insert(by_name, Value::Str(name), member)?;
    }
    vm.define(id, "__members__", by_name)
}

fn find(vm: &mut Vm, id: ClassId, value: Value) -> PyResult<Option<Value>> {
    for index in 0..vm.heap.class(id).members.len() {
        let member = vm.heap.class(id).members[index];
        vm.spend(2)?;
        if member == value || vm.equal(vm.heap.at(member, 2), value)? {
            return Ok(Some(member));
        }
    }
    Ok(None)
}

/// `Colour(1)` finds a member, and `Enum("Colour", "RED BLUE")` makes an enum.
pub(super) fn call(vm: &mut Vm, id: ClassId, args: Arguments) -> PyResult {
    match *args.values {
        [value] if args.named.is_empty() => match find(vm, id, value)? {
            Some(member) => Ok(member),
            None => raise!(
                VALUE_ERROR,
                "{} is not a valid {}",
                vm.repr(value)?,
                vm.heap.class(id).qualified
            ),
        },
        [name, members]
            if args.named.is_empty()
                && id.is_built_in()
                && vm.heap.layout(members) != Layout::Dict =>
        {
            let name = vm.text_of(name, "a name ")?;
            let names = vm.names(members)?;
            let auto = vm.record(ClassId::AUTO, &[])?;
            let made = vm.new_class(&name, Layout::Enum, &[id])?;
            let class = vm.class_mut(made)?;
            class.own = names.into_iter().map(|name| (name, auto)).collect();
            class.mixed = id != ClassId::ENUM;
            make_members(vm, made)?;
            vm.index_class(made)?;
            Ok(made.into())
        }
        _ => Err(unsupported("Calling an enum like this")),
    }
}
