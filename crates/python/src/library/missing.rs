//! What CPython has and this evaluator lacks. Each is refused by name, because a `NameError` or an
//! `AttributeError` could be caught, and the program would then mean something else.

#[rustfmt::skip]
pub(crate) const MISSING_BUILT_INS: &[&str] = &[
    "aiter", "anext", "breakpoint", "bytearray", "bytes", "compile", "complex", "dir", "eval",
    "exec", "exit", "globals", "help", "id", "input", "locals", "memoryview", "open", "quit",
    "vars", "__import__", "__file__", "__doc__", "__builtins__", "BaseExceptionGroup",
    "ConnectionError", "EOFError", "ExceptionGroup", "FileNotFoundError", "FloatingPointError",
    "GeneratorExit", "IOError", "KeyboardInterrupt", "MemoryError", "OSError", "PermissionError",
    "SyntaxError", "SystemError", "SystemExit", "TimeoutError", "UnicodeError", "UserWarning",
    "Warning",
];

const MISSING_ATTRIBUTES: [(&str, &str); 17] = [
    ("ImportError", "msg name path"),
    ("int", "as_integer_ratio conjugate denominator from_bytes imag numerator real to_bytes"),
    ("float", "as_integer_ratio conjugate fromhex hex imag real"),
    (
        "str",
        "casefold encode expandtabs format_map isidentifier isprintable istitle maketrans translate",
    ),
    ("slice", "indices"),
    ("dict_keys", "isdisjoint mapping"),
    ("dict_items", "isdisjoint mapping"),
    ("dict_values", "mapping"),
    ("generator", "close send throw"),
    ("property", "deleter fdel fget fset getter"),
    ("object", "mro"),
    ("NamedTuple", "_field_defaults"),
    ("Enum", "_name_ _value_"),
    ("Field", "compare default default_factory hash init kw_only metadata repr type"),
    ("BaseException", "add_note with_traceback"),
    ("StopIteration", "value"),
    ("AttributeError", "name obj"),
];

pub(crate) fn is_missing(class: &str, attribute: &str) -> bool {
    let listed = MISSING_ATTRIBUTES.iter().find(|(name, _)| *name == class);
    listed.is_some_and(|(_, names)| names.split(' ').any(|name| name == attribute))
}
