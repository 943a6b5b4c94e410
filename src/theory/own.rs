//! A formula that a user has typed, for `bound` or `curve`. It may use n, and m for the links.

use super::formula::{Formula, groups_thousands, states_growth};
use super::rings::harmonic;
use crate::text::excerpt;

/// The reader calls itself for each bracket, so a text of any length could use up the stack.
const LONGEST: usize = 500;
const MOST_CURVES: usize = 6;
/// Each spelling of the harmonic number comes before the symbols that it begins with.
const SYMBOLS: [&str; 7] = ["hₙ", "h_n", "h(n)", "hn", "n", "m", "links"];

#[derive(Debug, Clone)]
pub struct OwnFormula {
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only a chart shows it"))]
    pub text: String,
    formula: Formula,
}

impl OwnFormula {
    /// `text` is in lower case. The error says what to change.
    pub fn read(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err("this is too long for a formula".into());
        } else if states_growth(text) {
            return Err("leave out the O, and give the constants, like 2n lg n + n".into());
        }
        let unread = |place: String| {
            format!(
                "{place}. Write a formula in n and m (the links), with its constants, like 2n lg n + n"
            )
        };
        match Formula::read(text, &SYMBOLS).map_err(str::trim) {
            Ok(formula) => Ok(Self { text: text.into(), formula }),
            Err("") => Err(unread("it ends too soon".into())),
            Err(rest) => Err(unread(format!("\"{}\" cannot be read", excerpt(rest)))),
        }
    }

    /// Several, with commas, semicolons or new lines between them. Each may begin like `y =`.
    pub fn read_all(text: &str) -> Result<Vec<Self>, String> {
        if text.match_indices(',').any(|(at, _)| may_be_decimal(text, at)) {
            return Err(
                "write a decimal with a point, like 0.58, and put ; between formulas".into()
            );
        }
        let mut formulas = Vec::new();
        let mut start = 0;
        let ends = text.match_indices([',', ';', '\n']).map(|(at, _)| at);
        for end in ends.filter(|&at| !groups_thousands(text, at)).chain([text.len()]) {
            let piece = text[start..end].rsplit('=').next().unwrap_or_default().trim();
            if !text[start..end].trim().is_empty() {
                let formula = Self::read(piece)?;
                if formula.formula.has_relation() {
                    return Err("give a formula without a comparison, like 2n lg n + n".into());
                }
                formulas.push(formula);
            }
            start = end + 1;
        }
        if formulas.len() > MOST_CURVES {
            return Err(format!("give up to {MOST_CURVES} formulas"));
        }
        Ok(formulas)
    }

    pub fn at(&self, nodes: u32, links: u64) -> f64 {
        self.formula.value(&|name| match name {
            "n" => nodes.into(),
            "m" | "links" => links as f64,
            _ => harmonic(nodes),
        })
    }
}

/// Whether the comma at `at` stands between digits, but does not group thousands.
fn may_be_decimal(text: &str, at: usize) -> bool {
    let is_digit = |sign: char| sign.is_ascii_digit();
    text[..at].ends_with(is_digit)
        && text[at + 1..].starts_with(is_digit)
        && !groups_thousands(text, at)
}

#[cfg(test)]
mod tests {
    use super::OwnFormula;

    #[test]
    fn several_curves_are_read_as_they_are_typed() {
        let values = |text| {
            let formulas = OwnFormula::read_all(text)?;
            Ok::<_, String>(Vec::from_iter(formulas.iter().map(|it| it.at(4, 6).round())))
        };
        assert_eq!(values("n^2, 2n - 1; m\n1,000"), Ok(vec![16.0, 7.0, 6.0, 1000.0]));
        assert_eq!(values("f(n) = n*log2(n);; 3n hn,"), Ok(vec![8.0, 25.0]));
        assert!(values("o(n^2)").unwrap_err().starts_with("leave out the O"));
        for bad in
            ["n + 0,58n", "0,577n", "n +", "n < 3", "y =", "n,n,n,n,n,n,n", &"(".repeat(100_000)]
        {
            assert!(values(bad).is_err(), "{bad}");
        }
    }
}
