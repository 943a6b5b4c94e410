//! The modules that are written in Python, and the functions that only they can call. Such a
//! module is compiled with a program only if the program imports it.

use super::{Native, copy, native};
use crate::error::{raise, unsupported};
use crate::vm::Arguments;
use crate::{ClassId, Kind, Outcome, Value, Vm};

pub struct PythonModule {
    pub name: &'static str,
    /// It may not import another module.
    pub source: &'static str,
}

pub const PYTHON_MODULES: [PythonModule; 7] = [
    PythonModule { name: "abc", source: include_str!("python/abc.py") },
    PythonModule { name: "bisect", source: include_str!("python/bisect.py") },
    PythonModule { name: "copy", source: include_str!("python/copy.py") },
    PythonModule { name: "functools", source: include_str!("python/functools.py") },
    PythonModule { name: "heapq", source: include_str!("python/heapq.py") },
    PythonModule { name: "itertools", source: include_str!("python/itertools.py") },
    PythonModule { name: "operator", source: include_str!("python/operator.py") },
];

pub(super) const PRIVATE_FUNCTIONS: &[Native] = &[
    native("_copy", 1, 1, |vm, a| copy::shallow(vm, a[0])),
    native("_deepcopy", 1, 1, |vm, a| copy::deep(vm, a[0])),
    native("_abstractmethod", 1, 1, |vm, a| {
        vm.module("A class")?.abstract_methods.push(a[0]);
        Ok(a[0])
    }),
    native("_check_abstract_methods", 1, 1, |vm, a| {
        let class = class(vm, a)?;
        vm.class_mut(class)?.checks_abstract_methods = true;
        Ok(Value::None)
    }),
    native("_defines", 2, 2, |vm, a| {
        let class = vm.heap.class(class(vm, a)?);
        Ok(matches!(a[1], Value::Str(name) if class.attribute(name).is_set()).into())
    }),
    native("_define", 3, 3, |vm, a| {
        let class = class(vm, a)?;
        let name = vm.text_of(a[1], "a name ")?;
        vm.define(class, &name, a[2])?;
        vm.index_class(class)?;
        Ok(Value::None)
    }),
];

/// The first argument, which must be a class that the program defines.
fn class(vm: &Vm, a: Arguments) -> Outcome<ClassId> {
    match a[0].as_class() {
        Some(id) if id.is_built_in() || vm.heap.class(id).kind == Kind::Tuple => {
            Err(unsupported("Changing a built-in class or a named tuple"))
        }
        Some(id) => Ok(id),
        None => raise!(TYPE_ERROR, "expected a class, not '{}'", vm.heap.type_name(a[0])),
    }
}
