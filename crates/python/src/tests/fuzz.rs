//! Damaged programs and wild calls. Whatever they are, loading must end, and without a panic.

use super::{Random, call_handler, generated, load, rounds, written};

const WORDS: &[&str] = &[
    "0",
    "-1",
    "9223372036854775807",
    "(-9223372036854775807 - 1)",
    "10**9",
    "1e308",
    "float('nan')",
    "None",
    "True",
    "''",
    "'é' * 99",
    "'{:{}}'",
    "'%9999s'",
    "[]",
    "[[]] * 9",
    "()",
    "{}",
    "{1: 2}",
    "{1}",
    "range(10**18)",
    "range(0, -10**18, -7)",
    "slice(None, None, -1)",
    "int",
    "object",
    "object()",
    "Exception",
    "KeyError(1)",
    "print",
    "(lambda *a: a)",
    "iter([1])",
    "(x for x in 'ab')",
    "deque([1], 0)",
    "Counter('aab')",
    "defaultdict(int)",
    "OrderedDict(a=1, b=2)",
    "E",
    "E.A",
    "I.A",
    "D",
    "D(1)",
    "N",
    "N(1)",
    "Root",
    "math",
    "loop",
    "Evil()",
    "[Evil(), Evil()]",
    "field()",
    "Any",
];
const PRELUDE: &str = "import math, random
from collections import *
from dataclasses import *
from enum import *
from typing import Any
from copy import *
from functools import *
from heapq import *
from itertools import chain, islice, product
E, I, N = Enum('E', 'A B'), IntEnum('I', 'A'), namedtuple('N', 'a')
@dataclass(order=True)
class D:
    a: int
loop = [1, 2]
loop.append(loop)
class Evil:
    def __eq__(self, other): x.clear()
    def __lt__(self, other): x.clear()
    def __hash__(self): return 1
    def __repr__(self): return str(x.clear())
";
const FUNCTIONS: &str = "abs all any ascii bin bool chr dict divmod enumerate filter float format frozenset getattr hasattr hash int isinstance \
    issubclass iter len list map max min next ord pow print property range repr reversed round set setattr slice sorted str sum super tuple type zip \
    deque defaultdict Counter namedtuple dataclass field fields replace asdict astuple Enum unique E D N math.comb math.perm math.factorial math.gcd \
    math.lcm math.log math.prod math.floor math.isqrt random.sample random.choices random.randrange random.shuffle dict.fromkeys list.append str.join \
    copy deepcopy total_ordering partial reduce heapify heappush heappop chain islice product OrderedDict";
const METHODS: &str = "append center clear copy count extend find format get index insert items join pop popitem remove replace reverse rotate rsplit \
    setdefault sort split strip update union intersection_update zfill most_common elements _replace _make __init__ bit_length startswith move_to_end";
const STATEMENTS: &[&str] = &[
    "r = F($)",
    "r = F($, $)",
    "r = F($, $, $)",
    "r = F(x, key=$)",
    "r = F(*$)",
    "r = x.M()",
    "r = x.M($)",
    "r = x.M($, $)",
    "r = x O $",
    "x O= $",
    "r = x[$]",
    "x[$] = $",
    "x[$:$:$] = $",
    "r = x[$:$:$]",
    "del x[$]",
    "r = $ in x",
    "r = x < $",
    "x.a = $",
    "raise x",
    "r = x in ($, $)",
    "r = max(r for r in x)",
    "class C: __slots__ = x",
    "class C(x, $): a: int = $",
    "for r in x: x.M(r)",
    "match x:\n    case D(r) | [r, *_] | {1: r}: pass",
];

fn survives(source: &str) -> bool {
    let outcome = std::panic::catch_unwind(|| load(source).map(drop))
        .unwrap_or_else(|_| panic!("on:\n{source}"));
    let lines = 1..=source.split(['\n', '\r']).count() as u32;
    assert!(
        outcome.as_ref().err().is_none_or(|it| lines.contains(&it.line)),
        "{outcome:?} on:\n{source}"
    );
    outcome.is_ok()
}

#[test]
fn wild_calls_end_without_a_panic() {
    let split = |text: &'static str| text.split_whitespace().collect::<Vec<_>>();
    let functions = split(FUNCTIONS);
    let methods = split(METHODS);
    let operators = split("+ - * / // % ** << >> & | ^");
    let ran = (0..rounds(4000)).filter(|seed| {
        let mut random = Random::new(*seed);
        let template = format!("r = x = $\n{}\nprint(r, x)", random.pick(STATEMENTS));
        let filled = template.chars().map(|letter| match letter {
            '$' => format!("({})", random.pick(WORDS)),
            'F' => random.pick(&functions).into(),
            'M' => random.pick(&methods).into(),
            'O' => random.pick(&operators).into(),
            _ => letter.to_string(),
        });
        let statements: String = filled.collect();
        // A handler's `x` and `r` are its own, and its code is compiled a second time.
        let handler =
            format!("{PRELUDE}def handler():\n    {}", statements.replace('\n', "\n    "));
        if seed % 2 == 0 {
            return std::panic::catch_unwind(|| call_handler(&handler).is_ok())
                .unwrap_or_else(|_| panic!("on:\n{handler}"));
        }
        survives(&(PRELUDE.to_string() + &statements))
    });
    assert!(ran.count() > 200);
}

#[test]
fn damaged_programs_end_without_a_panic() {
    let sources = [written(), (0..20).map(generated::program).collect()].concat();
    let pieces = |source: &str| {
        source
            .split_inclusive(|it: char| !it.is_alphanumeric())
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let ran = (0..rounds(6000)).filter(|seed| {
        let mut random = Random::new(*seed);
        let mut text = pieces(&random.pick(&sources));
        let other = pieces(&random.pick(&sources));
        for _ in 0..1 + random.below(2) {
            let at = random.below(text.len());
            text[at] = match random.below(5) {
                0 => String::new(),
                1 => random.pick(&other),
                2 => random.pick(&text),
                3 => text[at].repeat(random.pick(&[2, 300])),
                _ => {
                    random.pick(WORDS).to_string()
                        + text[at].trim_start_matches(char::is_alphanumeric)
                }
            };
        }
        survives(&text.concat())
    });
    assert!(ran.count() > 100);
}
