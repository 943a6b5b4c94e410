//! Seeded random programs, against CPython. They try the compiler: scopes, jumps and registers.

use super::{Random, compare, load, rounds};

/// `I` is an integer, `L` a list of them, `B` a condition and `V` an integer variable.
const INTEGERS: &[&str] = &[
    "V",
    "V",
    "V",
    "0",
    "1",
    "2",
    "-3",
    "7",
    "(I + I)",
    "(I - I)",
    "(I * I % 97)",
    "(I // I)",
    "(I % I)",
    "(I & I)",
    "(I if B else I)",
    "(I and I)",
    "(I or I)",
    "len(L)",
    "sum(L)",
    "max(L)",
    "L[I % 3]",
    "t(I)",
    "o.n",
    "o.add(I)",
    "o.add(k=I)",
    "d.get(I, I)",
    "d[I % 4]",
    "(lambda a, z=I: a + z + V)(I)",
    "sum(a + V for a in xs if a != V)",
    "int(B)",
    "min(I, I, *L)",
    "-I",
];
const LISTS: &[&str] = &[
    "xs",
    "xs",
    "[I, I, I]",
    "[]",
    "(L + L)[:6]",
    "L[I:]",
    "L[::-1]",
    "sorted(L)",
    "[a * 2 - V for a in xs if a > V]",
    "[a + b for a in xs[:3] for b in range(a % 3)]",
    "[*L, I]",
    "list(d)",
    "[f() for f in [lambda: b + V for b in xs]]",
];
const CONDITIONS: &[&str] = &[
    "I < I",
    "I == I",
    "I != 2",
    "I <= I < I",
    "I in L",
    "not I",
    "(B and B)",
    "(B or B)",
    "not (B)",
    "L == L",
    "I >= 1",
    "(I, I) > (I, I)",
];
/// `S` is a block, and `T` a block inside a loop.
const STATEMENTS: &[&str] = &[
    "V = I % 1000",
    "V = I % 1000",
    "V += I % 9",
    // Debian's CPython 3.11.2 assigns `a, a = x, y` in the wrong order, so the names differ.
    "a, b = I % 50, V",
    "u, c = I % 50, V",
    "V = V = t(I)",
    "xs = L[:8]",
    "xs[I % 3] = I % 99",
    "d[I % 4] = I % 99",
    "o.n -= I % 5",
    "V, *xs = L[:8]",
    "print(I, L)",
    "print(f'{I:>4}|{L}')",
    "V = (V := t(V)) + V",
    "del V",
    "assert B, I",
    "return I",
    "raise KeyError(I)",
    "if B:S",
    "if B:S\nelse:S",
    "if B:S\nelif B:S\nelse:S",
    "for V in L[:3]:T",
    "for V in range(I % 3):T\nelse:S",
    "while o.again() and B:T",
    "try:S\nexcept Exception as e:\n    print(repr(e))",
    "try:S\nfinally:S",
    "try:S\nexcept LookupError:S\nelse:S",
    "try:S\nexcept (NameError, ArithmeticError):S\nfinally:S",
    "match L:\n    case [] | [0, *_]: print('none')\n    case [V, _] if B: print('two')\n    case [_, *xs, V]: print('more')",
    "def g(a):\n    nonlocal c\n    c = (c + a) % 100\n    return V\nprint(g(I))",
];
const PRELUDE: &str = "class O:
    n, turns = 0, 0
    def add(self, k):
        self.n = (self.n + k) % 100
        return self.n
    def again(self):
        self.turns += 1
        return self.turns < 6
def t(a):
    print('t', a)
    return a % 100
def main(a, b, xs):
    o, d, c = O(), {0: 1, 2: 3}, 4
    if a: u = 5";
const ENDING: &str = "
    return a, b, c, xs, d, o.n
for a in range(3):
    try: print(main(a, 2, [3, a, 4]))
    except Exception as e: print(isinstance(e, NameError) or repr(e))";

fn expand(template: &str, depth: usize, in_loop: bool, random: &mut Random) -> String {
    let mut text = String::new();
    for (at, letter) in template.char_indices() {
        let in_word = template[at + 1..].starts_with(|it: char| it.is_ascii_lowercase());
        let mut from = |options: &[&str], simple: usize| {
            let chosen = random.pick(if depth > 3 { &options[..simple] } else { options });
            expand(chosen, depth + 1, in_loop, random)
        };
        text += &match letter {
            _ if in_word => letter.to_string(),
            'I' => from(INTEGERS, 8),
            'L' => from(LISTS, 2),
            'B' => from(CONDITIONS, 3),
            'V' => random.pick(&["a", "b", "c", "a", "b", "c", "u"]).into(),
            'S' | 'T' => block(depth + 1, in_loop || letter == 'T', random),
            _ => letter.to_string(),
        };
    }
    text
}

fn block(depth: usize, in_loop: bool, random: &mut Random) -> String {
    let mut text = String::new();
    for _ in 0..1 + random.below(if depth == 0 { 8 } else { 3 }) {
        let template = match random.below(8) {
            0 if in_loop => random.pick(&["break", "continue", "if B: break", "if B: continue"]),
            _ => random.pick(if depth > 2 { &STATEMENTS[..14] } else { STATEMENTS }),
        };
        let statement = expand(template, depth, in_loop, random);
        text += &match depth == 0 && random.below(4) > 0 {
            true => format!(
                "\ntry:\n    {}\nexcept Exception as e: print(repr(e))",
                statement.replace('\n', "\n    ")
            ),
            false => format!("\n{statement}"),
        };
    }
    // CPython 3.12 changed which of two exceptions an unset variable raises in a comprehension.
    text.replace('\n', "\n    ")
        .replace("print(repr(e))", "print(isinstance(e, NameError) or repr(e))")
}

pub(super) fn program(seed: u64) -> String {
    [PRELUDE, &block(0, false, &mut Random::new(seed)), ENDING].concat()
}

#[test]
fn generated_programs_behave_as_on_cpython() {
    let sources: Vec<String> = (0..rounds(1500)).map(program).collect();
    let finished = sources.iter().filter(|it| load(it).is_ok_and(|it| it.printed.contains("\n(")));
    compare(&sources);
    assert!(finished.count() * 4 > sources.len(), "too few programs run to their end");
}
