//! The oracle for memory: generated handlers, called again and again on two objects that send each
//! other messages. Each program must print the same on CPython and in every [`Mode`] here.

use super::generated::{Grammar, Rule};
use super::{Random, assert_same_as_cpython, rounds};
use crate::{
    Call, Extension, Failure, Heap, Host, HostMethod, Module, Parcel, PyResult, Scratch, Usage,
    Value, Vm, Word, limits,
};
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hasher};

const HANDLERS: usize = 6;
const CALLS: usize = 40;

const EXTENSION: Extension = Extension {
    methods: &[HostMethod {
        name: "send",
        parameters: &["to", "message"],
        required: 2,
        usage: Usage::Send,
    }],
    ..super::EXTENSION
};

/// `I` is an integer, `X` any value that can be sent, `L` a list or deque that the object keeps,
/// `K` a key and `B` a condition.
const GRAMMAR: Grammar = Grammar {
    rules: &[
        Rule::new(
            'I',
            4,
            &[
                "0",
                "1",
                "self.n",
                "len(self.xs)",
                "-2",
                "2**40",
                "(2**62 + I) % 7",
                "sum(range(I % 4, 5))",
                "len(self.d)",
                "(I + I)",
                "(I % 3)",
                "self.count()",
                "next(self.g, 5)",
                "len(repr(m))",
                "sum(1 for _ in L)",
                "len(self.s)",
                "max(I, I)",
                "sum(k for k in self.s if isinstance(k, int))",
                "self.twice(I)",
                "self.twice(by=I)",
                "self.twice(n=I)",
                "self.twice()",
                "self.limit",
                "self.sign(I)",
                "first_even(L, I)",
                "self.total(I % 4)",
                "(m % 50 if type(m) is int else 0)",
                "(I * 3 - I // 2)",
                "(I & 6 | 1 << I % 5)",
                "min(I, I, I)",
                "max(I, *[I, I])",
                "A.size(self.box)",
                "self.inherited()",
                "self.unset",
                "(self.n - self.bump())",
                "self.twice(self.n, self.bump())",
                "random.randint(I % 3, 4)",
                "random.randrange(-1, I % 3)",
                "self.name(small(X))",
            ],
        ),
        Rule::new(
            'K',
            3,
            &[
                "1",
                "'k'",
                "I % 5",
                "str(I % 3)",
                "(1, I % 2)",
                "Pair(1, str(I % 2))",
                "Role.UP",
                "I % 23",
                "Level.LOW",
                "Level(I % 2 + 1)",
                "None",
                "I % 2 / 1",
            ],
        ),
        Rule::new(
            'L',
            2,
            &["self.xs", "self.q", "self.xs", "self.ring", "self.box.items", "self.lists[K]"],
        ),
        Rule::new(
            'X',
            6,
            &[
                "I",
                "m",
                "None",
                "self.x",
                "'k'",
                "self.y",
                "I",
                "str(I)",
                "'long' * 20 + str(I)",
                "I / 4",
                "2**62 + I % 3",
                "-2**62 - I % 3",
                "Role.UP",
                "[]",
                "[X]",
                "[X, X]",
                "(X,)",
                "('k', I, True)",
                "(X, X)",
                "(I, I, I, I, I)",
                "{K: X}",
                "{'k': X, 1: I}",
                "{'k': I, 'j': None}",
                "{'j': X}",
                "(self.n, self.bump(), self.n)",
                "{I % 3}",
                "deque([X], 2)",
                "Pair(X, I)",
                "Data(X)",
                "Data(I, I)",
                "Data(b=X, a=I)",
                "replace(Data(X), b=I)",
                "Box(X)",
                "self.box",
                "L",
                "L.pop()",
                "L[0]",
                "L[-1]",
                "self.q.popleft()",
                "self.xs.pop(0)",
                "[m, self.x, 1]",
                "self.d['k']",
                "self.d.get(K)",
                "self.d.pop(K, 0)",
                "self.d.pop(K)",
                "self.lists.pop(K)",
                "sorted([I, I, I], reverse=bool(B))",
                "self.d.setdefault(K, [])",
                "list(self.d.items())[:2]",
                "next(self.walk, 0)",
                "self.box.value",
                "self.get()",
                "getattr(self, 'extra', 0)",
                "(X if B else X)",
            ],
        ),
        Rule::new(
            'B',
            2,
            &[
                "self.n % 2",
                "L",
                "L[0]",
                "self.d[K]",
                "I < I",
                "self.n < self.bump()",
                "K in self.d",
                "K in self.s",
                "I in L",
                "(I, I) < (I, I)",
                "(I % 2, 'k') >= (I % 2,)",
                "(K, None) == (K, None)",
                "self.x == Level.LOW",
                "m == 'k'",
                "self.x != Role.UP",
                "self.x == self.y",
                "isinstance(m, tuple)",
                "not B",
                "(B and B)",
                "self.x is None",
                "I in (0, 1, None)",
                "any(v == 1 for v in L)",
            ],
        ),
    ],
    simple_statements: 67,
    statements: &[
        "self.n = I % 100",
        "self.n += 1",
        "self.s.update([K, K], (K,))",
        "self.broadcast(small(X))",
        "self.broadcast([I, str(I)], [])",
        "self.keep(small(X), B)",
        "m = self.keep(small(X))",
        "self.x, self.n, self.y = None, I % 9, 'k'",
        "self.d.update({k: I for k in range(I % 12)})",
        "self.d = dict(self.d, k=I)",
        "self.d.clear()",
        "self.q.rotate(I % 5)",
        "self.q.extendleft(range(I % 7))",
        "self.n -= self.bump()",
        "self.unset = I % 9",
        "self.send(I, message=I)",
        "self.x = small(X)",
        "self.y = small(X)",
        "self.x, self.y = self.y, self.x",
        "X",
        "self.send(0, small(X))",
        "self.send(I, small(X))",
        "self.send(self.n, m)",
        "self.send(1, m)",
        "self.send(self.n, ('k', I, small(X)))",
        "self.send(self.bump(), (self.n, self.x is None))",
        "self.send(0, {'k': I, 'j': small(X)})",
        "self.send(I, Data(I, Role.UP))",
        "self.send(0, Pair(small(X), self.n))",
        "self.send(0, m := (I, I))",
        "self.send(0, [I, [str(I)]])",
        "self.n = self.n + len(self.q)",
        "L.append(I)",
        "L.append(small(X))",
        "L.append(small(X))",
        "L.pop()",
        "self.q.popleft()",
        "self.q.appendleft(small(X))",
        "L.insert(1, small(X))",
        "L[0] = small(X)",
        "L[-1] = I",
        "del L[0]",
        "L.clear()",
        "L.reverse()",
        "L.extend([I, small(X)])",
        "self.xs = self.xs[-3:]",
        "self.xs[:1] = [small(X)]",
        "self.xs.sort(key=repr)",
        "self.d[K] = small(X)",
        "self.d[K] = I",
        "self.d.pop(K, 0)",
        "self.d = {K: I}",
        "self.s.add(K)",
        "self.s.discard(K)",
        "self.s = set()",
        "self.s |= {K, K}",
        "self.tally[K] += 1",
        "self.box.value = small(X)",
        "self.box = Box(small(X))",
        "self.g = countdown(I % 4, [I])",
        "self.walk = iter(self.xs)",
        "self.walk = (small([v, m]) for v in tuple(L))",
        "self.get = keeper(small(X))",
        "self.get = Box(I).read",
        "self.get(small(X))",
        "setattr(self, 'extra', small(X))",
        "if isinstance(m, list): m.append(I)",
        "if isinstance(m, list):\n    m[:1] = [I]\n    self.send(0, m)",
        "if isinstance(m, Box):\n    m.value = I\n    self.send(0, m)",
        "if m == 'k':S\nelif m == 1:S\nelif m != None:S",
        "if B:S",
        "if B:S\nelse:S",
        "for _ in range(I % 3):T",
        "for m in list(L)[:2]:T",
        "for self.n, m in enumerate(list(L)[:2]):T",
        "for m in list(self.d.values())[:2]:T",
        "match m:\n    case ('k', v, _): self.x = v\n    case (0, _) | (1,): self.x = 0\n    case (m, v) if v: self.y = m\n    case v: self.y = small(v)",
        "try:S\n    raise KeyError(small(X))\nexcept KeyError as e: self.y = e.args",
        "match m:\n    case Data(0, v) | Pair(v, _) | [v, *_] | {'k': v}: self.x = v\n    case Box(): m.value = I",
    ],
};

const PRELUDE: &str = "import random
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, replace
from enum import Enum, IntEnum
Role, Pair = Enum('Role', 'UP DOWN'), namedtuple('Pair', 'a b')
Level = IntEnum('Level', 'LOW HIGH')
@dataclass
class Data:
    a: object
    b: object = 0
class Box:
    def __init__(self, value): self.value, self.items = value, []
    def __repr__(self): return 'Box'
    def read(self, *_): return self.value
def small(value): return value if len(repr(value)) < 150 else 0
def first_even(items, default):
    for item in items:
        if type(item) is int and item % 2 == 0: return item % 50
    return default
def countdown(n, seen):
    while n:
        seen.append(str(n))
        n -= 1
        yield len(''.join(map(str, seen)))
def keeper(value):
    def get(new=None):
        nonlocal value
        old, value = value, value if new is None else new
        return old
    return get
class Base(Root):
    limit = 2
    def inherited(self): return self.limit + self.count()
    def count(self): return 0
class A(Base):
    limit, unset, items = 3, 4, ()
    def size(self): return len(self.items)
    def __init__(self):
        self.n, self.x, self.y, self.xs, self.d, self.s = 0, None, [], [1], {}, set()
        self.q, self.ring, self.lists, self.tally = deque([1]), deque([], 2), defaultdict(list), Counter()
        self.box, self.g, self.walk, self.get = Box(0), countdown(3, []), iter(()), keeper(0)
    def count(self): return len(self.q)
    def bump(self):
        self.n += 1
        return self.n
    def sign(self, n):
        if n > 0: return 1
        elif n < 0: return -self.sign(-n)
        return self.n % 2
    def name(self, kind):
        if kind == 'k': return 1
        if kind == 1: return 2
        if kind == None: return 3
        if kind == False: return 4
        return 5
    def total(self, n):
        m = 0
        for i in range(n): m += self.twice(i)
        n = m
        return n
    def keep(self, value, skip=False):
        if skip: return
        self.x = value
    def broadcast(self, value, trail=None):
        for to in range(3):
            self.send(to, [value, trail])
            if trail is not None and to: trail.append(to)
    def twice(self, n=1, by=2): return n % 9 * (by % 9)
    def show(self, m):
        print(self.n, self.x, self.y, self.xs, self.d, sorted(map(repr, self.s)), self.q, self.ring)
        print(dict(self.lists), self.tally, self.box.value, self.box.items, getattr(self, 'extra', 0), m)";

/// What `Root` and the calls are on CPython.
const ROOT: &str = "import copy, random
random.randint, random.randrange = lambda _, last: last, lambda _, stop: stop - 1
mail = []
class Root:
    def send(self, to, message):
        print(to)
        mail.append(copy.deepcopy(message))
";
const DRIVER: &str = "
objects = [A(), A()]
for turn, (owner, name) in enumerate(calls):
    getattr(objects[owner], name)(mail.pop(0) if mail else turn)
";

struct Case {
    source: String,
    /// Which of the two objects is called, and the name of the handler.
    calls: Vec<(usize, String)>,
}

impl Case {
    fn draw(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut source = PRELUDE.to_string();
        for handler in 0..HANDLERS {
            // Short handlers often leave the heap unchanged, which is what the shortcuts are for.
            let body = GRAMMAR.block(1, false, &mut random).replace('\n', "\n        ");
            source += &format!("\n    def h{handler}(self, m):\n        try:{body}");
            source += "\n        except LookupError as e: print(repr(e))";
        }
        let mut calls = Vec::new();
        for _ in 0..CALLS {
            let name = match random.below(HANDLERS + 1) {
                HANDLERS => "show".into(),
                handler => format!("h{handler}"),
            };
            calls.push((random.below(2), name));
        }
        calls.extend([(0, "show".into()), (1, "show".into())]);
        Self { source, calls }
    }

    fn for_cpython(&self) -> String {
        format!("{ROOT}{}\ncalls = {:?}{DRIVER}", self.source, self.calls)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mode {
    Usual,
    /// Takes no shortcut at the end of a call, and always collects garbage.
    Collecting,
    /// Records lines, which also runs only the general instructions and packs every message in a
    /// heap. Each call gets a clone.
    Watched,
}

#[derive(Default)]
struct Post {
    printed: String,
    mail: VecDeque<Parcel>,
}

impl Host for Post {
    fn print(&mut self, text: &str) {
        self.printed += text;
    }

    fn choose(&mut self, options: u32) -> PyResult<u32> {
        Ok(options - 1)
    }

    fn call(&mut self, vm: &mut Vm, _: usize, arguments: &[Value]) -> PyResult {
        let address = vm.heap.store(arguments[1]);
        let message = vm.heap.store(arguments[2]);
        let mut parcel = vm.pack(message)?;
        self.send(vm, address, &mut parcel)?;
        Ok(Value::None)
    }

    fn send(&mut self, vm: &mut Vm, address: Word, parcel: &mut Parcel) -> PyResult<()> {
        let Value::Int(address) = vm.heap.value(address) else { panic!("an address is a number") };
        self.printed += &format!("{address}\n");
        self.mail.push_back(parcel.take());
        Ok(())
    }
}

/// What one call did, apart from printing.
#[derive(Debug, PartialEq)]
struct Effect {
    steps: u32,
    fingerprint: u64,
}

struct Run<'a> {
    module: &'a Module,
    mode: Mode,
    post: Post,
    effects: Vec<Effect>,
}

impl<'a> Run<'a> {
    fn of(module: &'a Module, case: &Case, mode: Mode) -> Self {
        let class = module.root().unwrap().class();
        let mut run = Self { module, mode, post: Post::default(), effects: Vec::new() };
        let mut heaps = [module.heap().clone(), module.heap().clone()];
        for heap in &mut heaps {
            heap.start(class);
            run.call(heap, "__init__", None).unwrap();
        }
        for (turn, (owner, name)) in case.calls.iter().enumerate() {
            if let Err(failure) = run.call(&mut heaps[*owner], name, Some(turn)) {
                run.post.printed = format!("line {}: {}", failure.line, failure.message);
                break;
            }
        }
        run
    }

    fn call(
        &mut self,
        heap: &mut Heap,
        name: &str,
        turn: Option<usize>,
    ) -> Result<(), Box<Failure>> {
        let scratch = Scratch::shared();
        let mode = self.mode;
        let root = self.module.root().unwrap();
        let object = root.reference();
        let handler = self.module.callee(self.module.global(&format!("A.{name}")).unwrap());
        let parcel = self.post.mail.pop_front();
        let trace = (mode == Mode::Watched).then(Vec::new);
        let mut call = Call { scratch: &scratch, units: limits::UNITS, line: 1, trace, steps: 0 };
        if mode == Mode::Watched {
            *heap = heap.clone();
        }
        self.module.enter(heap, &mut self.post, &mut call, |vm| {
            match (turn, parcel) {
                (None, _) => vm.invoke(handler, [object])?,
                (Some(turn), None) => vm.invoke(handler, [object, (turn as u32).into()])?,
                (_, Some(parcel)) => {
                    let message = vm.unpack_parcel(parcel);
                    vm.invoke(handler, [object, message])?
                }
            };
            if mode == Mode::Collecting {
                vm.changed = true;
            }
            Ok(())
        })?;
        let mut collected = heap.clone();
        collected.collect(object, &mut scratch.copier.borrow_mut());
        assert!(collected.units() <= heap.units(), "`{name}` lost count of some memory");
        if mode == Mode::Collecting {
            *heap = collected;
        }
        let mut hasher = DefaultHasher::new();
        heap.fingerprint(root, &mut hasher);
        self.effects.push(Effect { steps: call.steps, fingerprint: hasher.finish() });
        Ok(())
    }
}

#[test]
fn handlers_behave_as_on_cpython_whenever_garbage_is_collected() {
    let cases: Vec<Case> = (0..rounds(400)).map(Case::draw).collect();
    let mut printed = Vec::new();
    let mut finished = 0;
    for case in &cases {
        let source = case.for_cpython();
        let module =
            Module::load(&case.source, &EXTENSION).unwrap_or_else(|it| panic!("{it:?}\n{source}"));
        let usual = Run::of(&module, case, Mode::Usual);
        for mode in [Mode::Collecting, Mode::Watched] {
            let other = Run::of(&module, case, mode);
            assert_eq!(usual.post.printed, other.post.printed, "{mode:?}:\n{source}");
            let differs = usual.effects.iter().zip(&other.effects).find(|(a, b)| a != b);
            assert_eq!(differs, None, "{mode:?}:\n{source}");
        }
        let first = Module::load_with(&case.source, &EXTENSION, false).unwrap();
        let first = Run::of(&first, case, Mode::Usual);
        assert_eq!(usual.post.printed, first.post.printed, "as first compiled:\n{source}");
        let costs_more = usual.effects.iter().zip(&first.effects).find(|(a, b)| a.steps > b.steps);
        assert_eq!(costs_more, None, "than as first compiled:\n{source}");
        finished += usize::from(usual.effects.len() > CALLS);
        printed.push(usual.post.printed);
    }
    let sources: Vec<String> = cases.iter().map(Case::for_cpython).collect();
    assert_same_as_cpython(&sources, &printed);
    assert!(finished * 10 > cases.len() * 9, "too few programs run to their end");
}
