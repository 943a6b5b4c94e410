//! Seeded random programs, against CPython. They try the compiler: scopes, jumps and registers.

use super::{Random, compare_handlers, load, rounds};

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
    "max(a * V for a in xs)",
    "min(a + b for a in xs[:3] for b in range(a % 3))",
    "sum(t(b) for b in xs if any(a > b for a in xs))",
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
    "I in (I, V, 2)",
    "V not in [I, None]",
    "all(t(a) != V for a in xs)",
    "isinstance(I, O)",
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
def handler():
    for a in range(3):
        try: print(main(a, 2, [3, a, 4]))
        except Exception as e: print(isinstance(e, NameError) or repr(e))
handler()";

const GRAMMAR: Grammar = Grammar {
    rules: &[
        Rule::new('I', 8, INTEGERS),
        Rule::new('L', 2, LISTS),
        Rule::new('B', 3, CONDITIONS),
        Rule::new('V', 7, &["a", "b", "c", "a", "b", "c", "u"]),
    ],
    statements: STATEMENTS,
    simple_statements: 14,
};

/// What a capital letter of a template stands for, unless it starts a word.
pub(super) struct Rule {
    letter: char,
    /// So many of the first options are used deep inside, so that expansion ends.
    simple: usize,
    options: &'static [&'static str],
}

impl Rule {
    pub(super) const fn new(letter: char, simple: usize, options: &'static [&'static str]) -> Self {
        Self { letter, simple, options }
    }
}

pub(super) struct Grammar {
    pub(super) rules: &'static [Rule],
    pub(super) statements: &'static [&'static str],
    /// So many of the first statements have no block.
    pub(super) simple_statements: usize,
}

impl Grammar {
    fn expand(&self, template: &str, depth: usize, in_loop: bool, random: &mut Random) -> String {
        let mut text = String::new();
        for (at, letter) in template.char_indices() {
            let in_word = template[at + 1..].starts_with(|it: char| it.is_ascii_alphabetic());
            let rule = self.rules.iter().find(|rule| rule.letter == letter);
            text += &match (rule, letter) {
                _ if in_word => letter.to_string(),
                (Some(rule), _) => {
                    let count = if depth > 3 { rule.simple } else { rule.options.len() };
                    self.expand(random.pick(&rule.options[..count]), depth + 1, in_loop, random)
                }
                (None, 'S' | 'T') => self.block(depth + 1, in_loop || letter == 'T', random),
                _ => letter.to_string(),
            };
        }
        text
    }

    /// Indented statements, each after a line end.
    pub(super) fn block(&self, depth: usize, in_loop: bool, random: &mut Random) -> String {
        let mut text = String::new();
        for _ in 0..1 + random.below(if depth == 0 { 8 } else { 3 }) {
            let template = match random.below(8) {
                0 if in_loop => {
                    random.pick(&["break", "continue", "if B: break", "if B: continue"])
                }
                _ if depth > 2 => random.pick(&self.statements[..self.simple_statements]),
                _ => random.pick(self.statements),
            };
            let statement = self.expand(template, depth, in_loop, random);
            if depth == 0 && random.below(4) > 0 {
                let indented = statement.replace('\n', "\n    ");
                text += &format!("\ntry:\n    {indented}\nexcept Exception as e: print(repr(e))");
            } else {
                text += &format!("\n{statement}");
            }
        }
        text.replace('\n', "\n    ")
    }
}

pub(super) fn program(seed: u64) -> String {
    // CPython 3.12 changed which of two exceptions an unset variable raises in a comprehension.
    let body = GRAMMAR
        .block(0, false, &mut Random::new(seed))
        .replace("print(repr(e))", "print(isinstance(e, NameError) or repr(e))");
    [PRELUDE, &body, ENDING].concat()
}

#[test]
fn generated_programs_behave_as_on_cpython() {
    let sources: Vec<String> = (0..rounds(1500)).map(program).collect();
    let finished = sources.iter().filter(|it| load(it).is_ok_and(|it| it.printed.contains("\n(")));
    // Each runs once while it loads, and once more after its second compilation.
    assert_eq!(compare_handlers(sources.iter().cloned()), sources.len());
    assert!(finished.count() * 4 > sources.len(), "too few programs run to their end");
}
