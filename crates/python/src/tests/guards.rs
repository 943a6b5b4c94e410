//! Limits, refusals, and the cures that errors suggest.

use super::{load, ours};

fn failure(source: &str) -> String {
    let failure = load(source).err().unwrap_or_else(|| panic!("this ran:\n{source}"));
    format!("line {}: {failure}", failure.line)
}

#[track_caller]
fn fails(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert!(failure(source).contains(expected), "{source}\n{}", failure(source));
    }
}

#[test]
fn endless_work_meets_the_step_limit_even_inside_try() {
    for work in [
        "while True: pass",
        "[0] * 10**10",
        "sum(range(10**15))",
        "'a' * 10**12",
        "list(range(10**12))",
        "0.5 in range(10**15)",
        "max(x for x in range(10**15))",
        "f'{1:{10**9}}'",
        "'a'.center(10**10)",
        "('a' * 10**5).replace('a', 'b' * 10**5)",
        "('a' * 10**5).join(['b'] * 10**5)",
        "for _ in range(99): s += s",
        "for _ in range(99): x += x",
        "for _ in range(99): t = (t, t)\n    hash(t)",
        "for _ in range(99): x = [x, x]\n    print(x)",
        "for _ in range(99): x, y = [x, x], [y, y]\n    x == y",
        "while True: x.append([])",
        "while True: print(s)",
        "while True: sorted(range(10**5))",
        "{object() for _ in range(10**6)}",
    ] {
        let source = format!(
            "s, x, y, t = 'ab', [1], [1], ()\ntry:\n    {work}\nexcept BaseException: pass"
        );
        fails(&[(&source, "Step limit")]);
    }
}

#[test]
fn depth_is_limited_in_calls_and_in_data() {
    let nested = "x = y = ()\nfor _ in range(10**4): x, y = (x,), (y,)\n";
    for source in [
        "def f(): f()\nf()".to_string(),
        "def f(x): return sorted([x], key=f)\nf(1)".into(),
        "def f(): return list(f() for _ in [1])\nf()".into(),
        "class A:\n    def __repr__(self): return f'{[self]}'\nprint(A())".into(),
        "class A:\n    def __init__(self, **k): A(a=1)\nA()".into(),
        "i = [1]\nfor _ in range(10**4): i = map(int, i)\nnext(i)".into(),
        format!("{nested}print(x)"),
        format!("{nested}x == y"),
        format!("{nested}hash(x)"),
        format!("{nested}isinstance(1, x)"),
    ] {
        fails(&[(&source, "RecursionError")]);
    }
    assert_eq!(ours("def f(n): return n and 1 + f(n - 1)\nprint(f(190))"), "190\n");
}

#[test]
fn nesting_is_refused_before_it_is_parsed() {
    for piece in [
        "(",
        "[",
        "-",
        "not ",
        "1 + ",
        "a.",
        "lambda a, b: ",
        "1 if 1 else ",
        "2 ** ",
        "f'{",
        "f()",
        "if a, b: ",
        "(],",
    ] {
        let found = failure(&format!("\nx = {}1", piece.repeat(3000)));
        assert!(
            found.starts_with("line 2: ")
                && (found.contains("too deeply") || found.contains("bracket")),
            "{piece}: {found}"
        );
    }
    let blocks: String = (0..200).map(|depth| format!("{}if 1:\n", " ".repeat(depth))).collect();
    fails(&[(&blocks, "too deeply"), (&"x = 1\n".repeat(10_000), "The limit is 50000")]);
    let copies = (0..20).map(|depth| format!("{0}try: pass\n{0}finally:\n", " ".repeat(depth)));
    fails(&[(&(copies.collect::<String>() + &" ".repeat(20) + "pass"), "too large")]);
    let long = format!(
        "x = [{}]\nif x: pass\n{}print(len(x))",
        "(1, -2), ".repeat(2000),
        "elif x: pass\n".repeat(500)
    );
    assert_eq!(ours(&long), "2000\n");
}

#[test]
fn what_is_missing_is_refused_by_name_and_line() {
    fails(&[
        ("\nimport os", "line 2: The module `os` is not supported"),
        ("def f():\n    from json import loads", "line 2: The module `json`"),
        ("import logging", "Use `print(...)`"),
        ("from time import sleep", "Use `self.set_timer(ticks)`"),
        ("try: import os\nexcept Exception: pass", "The module `os`"),
        ("import functools\nfunctools.lru_cache", "line 2: `functools.lru_cache`"),
        ("import heapq\nheapq._sink", "`heapq._sink`"),
        ("import heapq\nheapq.len", "`heapq.len`"),
        ("import copy\n\ncopy.deepcopy([iter([])])", "line 3: Copying an iterator"),
        ("def f():\n    open('x')", "line 2: `open`"),
        ("with x: pass", "`with`"),
        ("async def f(): pass", "`async`"),
        ("def f():\n    class A: pass", "line 2: A class inside a function"),
        ("class A(list): pass", "derives from `list`"),
        ("class A:\n    def __getattr__(self, name): pass", "line 2: `__getattr__`"),
        ("x = b'a'", "bytes"),
        ("x = 2j", "complex"),
        ("x = 99999999999999999999", "64 bits"),
        ("try: 2**64\nexcept OverflowError: pass", "does not fit in 64 bits"),
        ("hasattr('a', 'encode')", "`str.encode`"),
        ("().__class__.__bases__", "`__bases__`"),
        ("from collections import ChainMap", "`collections.ChainMap`"),
        ("import random\nrandom.random()", "line 2: Using `random` while the program loads"),
    ]);
    assert_eq!(ours("def f(id, input): return id + input\nprint(f(1, 2))"), "3\n");
}

#[test]
fn mistakes_come_with_a_cure() {
    fails(&[
        ("if 1\n    pass", "End the line with a colon."),
        ("x = 1\nif x = 1:\n    pass", "To compare, write `==`."),
        ("if 1:\npass", "line 2: IndentationError"),
        ("x = 1\n  y = 2", "line 2: IndentationError: unexpected indent"),
        ("\nprint((1, 2)\nx = 1\n", "line 2: SyntaxError: a bracket on this line was never closed"),
        ("x = '''a\nb'''\ny = (1]", "line 3: SyntaxError: this closing bracket"),
        ("if 1: pass\nelse if 2: pass", "`elif`"),
        ("print(“a”)", "straight quotes"),
        ("x = true", "Did you mean `True`?"),
        ("def f(label): return lable\nf(1)", "Did you mean `label`?"),
        ("math.inf", "Add `import math`"),
        ("deque()", "Add `from collections import deque`"),
        ("import math\nmath.sqr(2)", "Did you mean `sqrt`?"),
        ("class A:\n    n = 1\n    def f(self): return n\nA().f()", "Did you mean `self.n`?"),
        ("class A:\n    def f(self): self.n += 1\nA().f()", "Give `self.n` one in `__init__`."),
        ("class A:\n    def __int__(self): pass", "Did you mean `__init__`?"),
        ("class A:\n    def f(x): pass\nA().f(1)", "`self`"),
        ("A = 1\nmatch 1:\n    case A: pass\n    case 2: pass", "line 3: SyntaxError"),
    ]);
}

#[test]
fn sets_are_in_increasing_order() {
    let changing = "s = set()\nfor i in range(400):\n    s ^= {i * 37 % 61}\n    assert i % 7 or list(s) == sorted(s)";
    assert_eq!(ours(changing), "");
    let source = "s = {100, -1, 8, 2.5}\nprint(s, s.pop(), {'b', 'a'}, {(2, 1), (1, 9), (1,)})";
    assert_eq!(ours(source), "{2.5, 8, 100} -1 {'a', 'b'} {(1,), (1, 9), (2, 1)}\n");
}

#[test]
fn a_files_own_test_code_may_use_anything() {
    let guard = "if __name__ == '__main__':";
    for source in [
        format!("{guard}\n    import sys\n    n = int(input())\n    with open('x') as f: pass"),
        "if '__main__' == __name__: input()".into(),
        format!("import sys, os.path\nfrom time import sleep\n{guard} sleep(os.path, sys.argv)"),
        format!("import sys\ndef ask(): input(sys.argv)\ndef main(): ask()\n{guard} main()"),
        format!("class Fake:\n    def send(self): open('log')\n{guard} Fake().send()"),
    ] {
        assert_eq!(ours(&format!("{source}\nelse: print(1)")), "1\n", "{source}");
    }
    let shared = format!("def f(): return 2\ndef g(): return f()\nprint(g())\n{guard} f()");
    assert_eq!(ours(&shared), "2\n");
    assert_eq!(ours(&format!("__name__ = '__main__'\n{guard} print(3)")), "3\n");
    fails(&[
        (
            &format!("import sys\ndef f(): sys.exit()\nkept = f\n{guard} sys.argv"),
            "line 1: The module `sys`",
        ),
        (&format!("def f(): input()\nkept = f\n{guard} f()"), "line 1: `input`"),
        (&format!("{guard} pass\nelse: input()"), "line 2: `input`"),
        ("if __name__ != '__main__': input()", "line 1: `input`"),
    ]);
}

#[test]
fn tokens_leave_out_comments_spacing_and_docstrings() {
    let plain = crate::code_tokens("def f(x):\n    return x + '#'");
    assert_eq!(plain, ["def", "f", "(", "x", ")", ":", "return", "x", "+", "#"]);
    let dressed = "'''Mine.'''\n\ndef f( x ):  # it's mine\r\n\t\"Adds.\"\r\n\treturn x+\"#\"\n";
    assert_eq!(crate::code_tokens(dressed), plain);
    assert_eq!(crate::code_tokens("if x = 1 # broken"), ["if", "x", "=", "1"]);
    assert_eq!(crate::code_tokens(&"(".repeat(9000)).len(), 1);
}

/// These differ between versions of CPython, and are as in 3.11.
#[test]
fn slices_have_no_hash_and_an_ordered_dict_prints_pairs() {
    fails(&[("from collections import Counter\nCounter()[1:2]", "unhashable type: 'slice'")]);
    let source = "from collections import OrderedDict as D\nprint(D(), D(a=1), D(a=1).keys())";
    assert_eq!(ours(source), "OrderedDict() OrderedDict([('a', 1)]) odict_keys(['a'])\n");
}

/// A link can depend on them. These are the values of the first release.
#[test]
fn hashes_that_are_addresses_on_cpython_never_change() {
    let source = "from enum import Enum\nclass A: pass\nclass E(Enum): X = 1\n\
        print(hash(A()), hash(A), hash(Root), hash(E.X), hash(None), hash(KeyError()))";
    assert_eq!(ours(source), "76 76 68 13 2 58\n");
}

#[test]
fn a_module_is_compiled_only_for_a_program_that_imports_it() {
    let functions = |source: &str| load(source).unwrap().code.functions.len();
    assert_eq!(functions("import math"), 1);
    assert!(functions("def f(): import bisect") < functions("import bisect, itertools"));
}
