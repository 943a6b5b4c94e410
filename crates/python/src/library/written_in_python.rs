//! The modules that are written in Python, and the functions that only they can call. Such a
//! module is compiled with a program only if the program imports it.

use super::{Native, copy, native};
use crate::error::{raise, unsupported};
use crate::vm::Arguments;
use crate::{ClassId, Layout, PyResult, Value, Vm};

pub(crate) struct PythonModule {
    pub(crate) name: &'static str,
    /// It may not import another module.
    pub(crate) source: &'static str,
}

pub(crate) const PYTHON_MODULES: [PythonModule; 7] = [
    PythonModule { name: "abc", source: include_str!("python/abc.py") },
    PythonModule { name: "bisect", source: include_str!("python/bisect.py") },
    PythonModule { name: "copy", source: include_str!("python/copy.py") },
    PythonModule { name: "functools", source: include_str!("python/functools.py") },
    PythonModule { name: "heapq", source: include_str!("python/heapq.py") },
    PythonModule { name: "itertools", source: include_str!("python/itertools.py") },
    PythonModule { name: "operator", source: include_str!("python/operator.py") },
];

pub(super) const PRIVATE_FUNCTIONS: &[Native] = &[
    native("_copy", 1, 1, |vm, args| copy::shallow(vm, args[0])),
    native("_deepcopy", 1, 1, |vm, args| copy::deep(vm, args[0])),
    native("_abstractmethod", 1, 1, |vm, args| {
        vm.module("A class")?.abstract_methods.push(args[0]);
        Ok(args[0])
    }),
    native("_check_abstract_methods", 1, 1, |vm, args| {
        let class = class(vm, args)?;
        vm.class_mut(class)?.checks_abstract_methods = true;
        Ok(Value::None)
    }),
    native("_defines", 2, 2, |vm, args| {
        let class = vm.heap.class(class(vm, args)?);
        Ok(matches!(args[1], Value::Str(name) if class.attribute(name).is_set()).into())
    }),
    native("_define", 3, 3, |vm, args| {
        let class = class(vm, args)?;
        let name = vm.text_of(args[1], "a name ")?;
        vm.define(class, &name, args[2])?;
        vm.index_class(class)?;
        Ok(Value::None)
    }),
];

/// The first argument, which must be a class that the program defines.
fn class(vm: &Vm, args: Arguments) -> PyResult<ClassId> {
    match args[0].as_class() {
        Some(id) if id.is_built_in() || vm.heap.class(id).layout == Layout::Tuple => {
            Err(unsupported("Changing a built-in class or a named tuple"))
        }
        Some(id) => Ok(id),
        None => raise!(TYPE_ERROR, "expected a class, not '{}'", vm.heap.type_name(args[0])),
    }
}
