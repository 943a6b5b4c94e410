//! Formulas, read as a textbook prints them or as a keyboard types them. Whatever is plotted is
//! worked out from the text beside it, so the two cannot disagree.

/// A formula's parts.
#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    /// With its text, such as `1.44` or `¾`.
    Number(f64, String),
    Symbol(String),
    Brackets(Bracket, Box<Self>),
    Function(Function, Box<Self>),
    Power(Box<Self>, Box<Self>),
    /// `+`, `−`, `/`, `·`, `×`, a relation, or a space for a product that is written without a sign.
    Binary(char, Box<Self>, Box<Self>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Floor,
    Ceiling,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Lg,
    /// Its value is to base 2, but it is shown without a base.
    Log,
    Ln,
    Root,
}

/// Where one spelling begins with another, the longer comes first.
const FUNCTIONS: [(&str, Function); 8] = [
    ("log_2", Function::Lg),
    ("log2", Function::Lg),
    ("log₂", Function::Lg),
    ("log", Function::Log),
    ("lg", Function::Lg),
    ("ln", Function::Ln),
    ("sqrt", Function::Root),
    ("√", Function::Root),
];
const ROUNDINGS: [(&str, Bracket); 2] = [("floor", Bracket::Floor), ("ceil", Bracket::Ceiling)];
const FRACTIONS: [(char, f64); 4] = [('½', 0.5), ('⅓', 1.0 / 3.0), ('⅔', 2.0 / 3.0), ('¾', 0.75)];
const RELATIONS: &str = "=≈≤≥<>≠";

impl Bracket {
    /// The opening and the closing sign.
    pub fn signs(self) -> (&'static str, &'static str) {
        match self {
            Self::Round => ("(", ")"),
            Self::Floor => ("⌊", "⌋"),
            Self::Ceiling => ("⌈", "⌉"),
        }
    }
}

impl Function {
    /// As a textbook prints it.
    #[cfg(feature = "web")]
    pub fn name(self) -> &'static str {
        match self {
            Self::Lg => "lg",
            Self::Log => "log",
            Self::Ln => "ln",
            Self::Root => "√",
        }
    }
}

/// Whether the comma at `at` is the one in `1,000`. That in `0,577` is a decimal sign.
pub fn groups_thousands(text: &str, at: usize) -> bool {
    let whole = text[..at].rsplit(|sign: char| !sign.is_ascii_digit()).next().unwrap_or_default();
    let digits = text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
    text[at..].starts_with(',') && !["", "0"].contains(&whole) && digits == 3
}

/// Whether it is like `O(n)` or `Θ(n)`, in any case.
pub fn states_growth(text: &str) -> bool {
    text.starts_with(['o', 'θ', 'Θ', 'Ω']) && text.contains('(')
}

impl Formula {
    /// Where one symbol begins with another, the longer must come first. The error is the rest of
    /// the text, from where it could not be read.
    pub fn read<'a>(text: &'a str, symbols: &[&str]) -> Result<Self, &'a str> {
        let mut reader = Reader { rest: text, symbols };
        reader.relation().filter(|_| reader.rest.trim().is_empty()).ok_or(reader.rest)
    }

    /// Whether it, or any part of it, passes the test.
    #[cfg(feature = "web")]
    pub fn contains(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Number(..) | Self::Symbol(_) => false,
                Self::Brackets(_, inner) | Self::Function(_, inner) => inner.contains(test),
                Self::Power(a, b) | Self::Binary(_, a, b) => a.contains(test) || b.contains(test),
            }
    }

    pub fn has_relation(&self) -> bool {
        matches!(self, Self::Binary(sign, ..) if RELATIONS.contains(*sign))
    }

    /// A relation has no value.
    pub fn value(&self, symbol: &dyn Fn(&str) -> f64) -> f64 {
        match self {
            Self::Number(value, _) => *value,
            Self::Symbol(name) => symbol(name),
            Self::Brackets(Bracket::Round, inner) => inner.value(symbol),
            Self::Brackets(Bracket::Floor, inner) => inner.value(symbol).floor(),
            Self::Brackets(Bracket::Ceiling, inner) => inner.value(symbol).ceil(),
            Self::Function(Function::Lg | Function::Log, inner) => libm::log2(inner.value(symbol)),
            Self::Function(Function::Ln, inner) => libm::log(inner.value(symbol)),
            Self::Function(Function::Root, inner) => inner.value(symbol).sqrt(),
            Self::Power(base, exponent) => {
                let base = base.value(symbol);
                let exponent = exponent.value(symbol);
                // A third cannot be held exactly, yet the cube root of a cube should be whole.
                if exponent.fract() != 0.0 && (3.0 * exponent).fract() == 0.0 {
                    libm::pow(libm::cbrt(base), 3.0 * exponent)
                } else {
                    libm::pow(base, exponent)
                }
            }
            Self::Binary(sign, left, right) => {
                let left = left.value(symbol);
                let right = right.value(symbol);
                match sign {
                    '+' => left + right,
                    '−' => left - right,
                    '/' => left / right,
                    ' ' | '·' | '×' => left * right,
                    _ => f64::NAN,
                }
            }
        }
    }
}

struct Reader<'a, 'b> {
    rest: &'a str,
    symbols: &'b [&'b str],
}

impl Reader<'_, '_> {
    fn take(&mut self, word: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(word) else { return false };
        self.rest = rest;
        true
    }

    fn take_sign(&mut self, signs: &str) -> Option<char> {
        signs.chars().find(|sign| self.take(sign.encode_utf8(&mut [0; 4])))
    }

    fn relation(&mut self) -> Option<Formula> {
        let mut left = self.sum()?;
        while let Some(sign) = self.take_sign(RELATIONS) {
            left = Formula::Binary(sign, left.into(), self.sum()?.into());
        }
        Some(left)
    }

    fn sum(&mut self) -> Option<Formula> {
        // A minus at the start subtracts from a zero that is not written.
        let is_negated = self.rest.trim_start().starts_with('-');
        let mut left =
            if is_negated { Formula::Number(0.0, String::new()) } else { self.product()? };
        while let Some(sign) = self.take_sign("+−-") {
            let sign = if sign == '-' { '−' } else { sign };
            left = Formula::Binary(sign, left.into(), self.product()?.into());
        }
        Some(left)
    }

    fn product(&mut self) -> Option<Formula> {
        let mut left = self.power()?;
        let goes_on = |next| !"+−-)⌋⌉".contains(next) && !RELATIONS.contains(next);
        while self.rest.trim_start().starts_with(goes_on) {
            let rounds_down = self.take("//");
            let sign = if rounds_down { '/' } else { self.product_sign() };
            left = Formula::Binary(sign, left.into(), self.power()?.into());
            if rounds_down {
                left = Formula::Brackets(Bracket::Floor, left.into());
            }
        }
        Some(left)
    }

    /// The sign before the next factor, or a space if none is written.
    fn product_sign(&mut self) -> char {
        if let Some(sign) = self.take_sign("/·×") {
            sign
        } else if self.take("*") {
            '·'
        } else if !self.symbols.contains(&"x") && self.take("x") {
            '×'
        } else {
            ' '
        }
    }

    fn power(&mut self) -> Option<Formula> {
        match self.function() {
            Some(function) => self.call(function),
            None => {
                let base = self.atom()?;
                self.raised(base)
            }
        }
    }

    /// `base`, with the exponent that follows it if one does.
    fn raised(&mut self, base: Formula) -> Option<Formula> {
        if self.take("²") {
            Some(squared(base))
        } else if self.take("³") {
            Some(Formula::Power(base.into(), Formula::Number(3.0, "3".into()).into()))
        } else if self.take("^") || self.take("**") {
            Some(Formula::Power(base.into(), self.atom()?.into()))
        } else {
            Some(base)
        }
    }

    fn function(&mut self) -> Option<Function> {
        let (_, function) = FUNCTIONS.into_iter().find(|(spelling, _)| self.take(spelling))?;
        Some(function)
    }

    /// What follows a function's name. `lg(n)^2` is a square of the logarithm, as in Python.
    /// `lg n^2` could mean either that or the logarithm of a square, and is refused.
    fn call(&mut self, function: Function) -> Option<Formula> {
        let is_squared = ["²", "^2", "**2"].into_iter().any(|sign| self.take(sign));
        let argument = match self.function() {
            Some(inner) => self.call(inner)?,
            None => self.atom()?,
        };
        let is_bracketed = matches!(argument, Formula::Brackets(Bracket::Round, _));
        let call = Formula::Function(function, argument.into());
        if is_squared {
            Some(squared(call))
        } else if is_bracketed {
            self.raised(call)
        } else {
            Some(call)
        }
    }

    fn atom(&mut self) -> Option<Formula> {
        for (name, bracket) in ROUNDINGS {
            if self.take(name) {
                return if self.take("(") { self.enclosed(bracket, ")") } else { None };
            }
        }
        if let Some(name) = self.symbols.iter().find(|name| self.take(name)) {
            return Some(Formula::Symbol((*name).into()));
        }
        for bracket in [Bracket::Round, Bracket::Floor, Bracket::Ceiling] {
            let (open, close) = bracket.signs();
            if self.take(open) {
                return self.enclosed(bracket, close);
            }
        }
        self.number()
    }

    /// What stands between an opening bracket, which has been read, and `close`.
    fn enclosed(&mut self, bracket: Bracket, close: &str) -> Option<Formula> {
        let inner = self.sum()?;
        self.take(close).then(|| Formula::Brackets(bracket, inner.into()))
    }

    fn number(&mut self) -> Option<Formula> {
        self.rest = self.rest.trim_start();
        for (sign, value) in FRACTIONS {
            if let Some(rest) = self.rest.strip_prefix(sign) {
                self.rest = rest;
                return Some(Formula::Number(value, sign.into()));
            }
        }
        let is_digit = |next: char| next.is_ascii_digit() || ".,".contains(next);
        // A legend gives a formula's value, which on the smallest networks can be negative.
        let after = self.rest.strip_prefix('−').unwrap_or(self.rest).trim_start_matches(is_digit);
        let digits = &self.rest[..self.rest.len() - after.len()];
        let value = digits.replace(',', "").replace('−', "-").parse().ok()?;
        self.rest = after;
        Some(Formula::Number(value, digits.into()))
    }
}

fn squared(base: Formula) -> Formula {
    Formula::Power(base.into(), Formula::Number(2.0, "2".into()).into())
}

#[cfg(test)]
mod tests {
    use super::Formula;

    #[test]
    fn formulas_read_as_a_textbook_means_them() {
        let value = |text| Formula::read(text, &["n"]).unwrap().value(&|_| 64.0);
        for (text, expected) in [
            ("2n − 1", 127.0),
            ("n(n + 1)/2", 2080.0),
            ("5n/2 − 3", 157.0),
            ("n − 3 − 1", 60.0),
            ("7n − lg² n − 3 lg n − 7", 387.0),
            ("2n⌊lg (n − 1)⌋ + ⌈n/5⌉", 653.0),
            ("4n^⅔ + 2n^⅓ + 3√n", 96.0),
            ("¾n² · 1/(4n)", 12.0),
            ("1.5 n lg n", 576.0),
        ] {
            assert_eq!(value(text), expected, "{text}");
        }
        assert_eq!(Formula::read("n + O(n)", &["n"]), Err("O(n)"));
    }

    #[test]
    fn keyboard_spellings_mean_the_same() {
        let value = |text| {
            let formula = Formula::read(text, &["n", "m", "links"])?;
            Ok(formula.value(&|name| if name == "n" { 16.0 } else { 20.0 }))
        };
        for (text, expected) in [
            ("2*n*log2(n) + n", 144.0),
            ("n log_2 n - log₂n - log n", 56.0),
            ("nlog2n", 64.0),
            ("n**2 / 2^3", 32.0),
            ("2 x links + 3xm", 100.0),
            ("sqrt(n) * sqrt n", 16.0),
            ("lg^2 n + log**2 n + log2^2(n) + log2(n)**2", 64.0),
            ("n lg lg n", 32.0),
            ("ceil(n/5) + floor(ceil(n/3) / (1 + 3)) + 2^ceil(lg m)", 37.0),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
        for (text, rest) in [("lg n^2", "^2"), ("ceil(n", ""), ("ceil n", " n"), ("n * * 2", "* 2")]
        {
            assert_eq!(value(text), Err(rest), "{text}");
        }
        let with_x = Formula::read("2x", &["x"]).unwrap();
        assert_eq!(with_x.value(&|_| 4.0), 8.0);
    }
}
