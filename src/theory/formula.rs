//! Formulas, read from the text that a textbook would print. Whatever is plotted is worked out
//! from the text beside it, so the two cannot disagree.

/// A formula's parts.
#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    /// With its text, such as `1.44` or `¾`.
    Number(f64, String),
    Symbol(String),
    Brackets(Bracket, Box<Self>),
    /// `lg`, `log`, `ln` or `√`.
    Function(&'static str, Box<Self>),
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

const FRACTIONS: [(char, f64); 4] = [('½', 0.5), ('⅓', 1.0 / 3.0), ('⅔', 2.0 / 3.0), ('¾', 0.75)];
const BRACKETS: [(&str, &str, Bracket); 3] =
    [("(", ")", Bracket::Round), ("⌊", "⌋", Bracket::Floor), ("⌈", "⌉", Bracket::Ceiling)];

const RELATIONS: &str = "=≈≤≥<>≠";

impl Bracket {
    pub fn signs(self) -> (&'static str, &'static str) {
        let (open, close, _) = BRACKETS[self as usize];
        (open, close)
    }
}

impl Formula {
    /// Where one symbol begins with another, the longer must come first. The error is the rest of
    /// the text, from where it could not be read.
    pub fn read<'a>(text: &'a str, symbols: &[&str]) -> Result<Self, &'a str> {
        let mut reader = Reader { rest: text, symbols };
        reader.relation().filter(|_| reader.rest.trim().is_empty()).ok_or(reader.rest)
    }

    /// Whether it, or any part of it, passes the test.
    pub fn contains(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Number(..) | Self::Symbol(_) => false,
                Self::Brackets(_, inner) | Self::Function(_, inner) => inner.contains(test),
                Self::Power(a, b) | Self::Binary(_, a, b) => a.contains(test) || b.contains(test),
            }
    }

    /// A relation has no value.
    pub fn value(&self, symbol: &dyn Fn(&str) -> f64) -> f64 {
        match self {
            Self::Number(value, _) => *value,
            Self::Symbol(name) => symbol(name),
            Self::Brackets(Bracket::Round, inner) => inner.value(symbol),
            Self::Brackets(Bracket::Floor, inner) => inner.value(symbol).floor(),
            Self::Brackets(Bracket::Ceiling, inner) => inner.value(symbol).ceil(),
            Self::Function("lg" | "log", inner) => libm::log2(inner.value(symbol)),
            Self::Function("ln", inner) => libm::log(inner.value(symbol)),
            Self::Function(_, inner) => inner.value(symbol).sqrt(),
            Self::Power(base, exponent) => {
                let (base, exponent) = (base.value(symbol), exponent.value(symbol));
                // A third cannot be held exactly, yet the cube root of a cube should be whole.
                match exponent.fract() != 0.0 && (3.0 * exponent).fract() == 0.0 {
                    true => libm::pow(libm::cbrt(base), 3.0 * exponent),
                    false => libm::pow(base, exponent),
                }
            }
            Self::Binary(sign, left, right) => {
                let (left, right) = (left.value(symbol), right.value(symbol));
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
        self.rest.trim_start().strip_prefix(word).map(|rest| self.rest = rest).is_some()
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
        let mut left = self.product()?;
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
            let sign = self.take_sign("/·×").unwrap_or(' ');
            left = Formula::Binary(sign, left.into(), self.power()?.into());
        }
        Some(left)
    }

    fn power(&mut self) -> Option<Formula> {
        let squared =
            |base: Formula| Formula::Power(base.into(), Formula::Number(2.0, "2".into()).into());
        if let Some(name) = ["lg", "log", "ln", "√"].into_iter().find(|name| self.take(name)) {
            let is_squared = self.take("²");
            let call = Formula::Function(name, self.atom()?.into());
            return Some(if is_squared { squared(call) } else { call });
        }
        let base = self.atom()?;
        Some(match self.take_sign("²^") {
            Some('²') => squared(base),
            Some(_) => Formula::Power(base.into(), self.atom()?.into()),
            None => base,
        })
    }

    fn atom(&mut self) -> Option<Formula> {
        if let Some(name) = self.symbols.iter().find(|name| self.take(name)) {
            return Some(Formula::Symbol((*name).into()));
        }
        if let Some((_, close, bracket)) = BRACKETS.into_iter().find(|pair| self.take(pair.0)) {
            let inner = self.sum()?;
            return self.take(close).then(|| Formula::Brackets(bracket, inner.into()));
        }
        self.rest = self.rest.trim_start();
        if let Some((sign, value)) = FRACTIONS.into_iter().find(|one| self.rest.starts_with(one.0))
        {
            self.rest = &self.rest[sign.len_utf8()..];
            return Some(Formula::Number(value, sign.into()));
        }
        let is_digit = |next: char| next.is_ascii_digit() || ".,".contains(next);
        let after = self.rest.trim_start_matches(is_digit);
        let digits = &self.rest[..self.rest.len() - after.len()];
        let value = digits.replace(',', "").parse().ok()?;
        self.rest = after;
        Some(Formula::Number(value, digits.into()))
    }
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
}
