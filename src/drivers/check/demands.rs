//! What a marked program must do, besides electing the right leader.

use crate::engine::Setup;
use crate::text::{counted, excerpt, grouped};
use crate::theory::formula::Formula;
use crate::{Error, Report, Result, Scenario};

/// The most messages that a run may take, as a formula in n and m.
#[derive(Clone)]
pub struct Bound {
    pub text: String,
    formula: Formula,
}

impl Bound {
    /// Reads a formula as it is typed on a keyboard. Logarithms are to base 2, except `ln`.
    pub fn read(text: &str) -> Result<Self> {
        const SPELLINGS: [(&str, &str); 11] = [
            ("log_2", "lg"),
            ("log2", "lg"),
            ("log₂", "lg"),
            ("log", "lg"),
            ("sqrt", "√"),
            ("**", "^"),
            ("*", "·"),
            ("x", "·"),
            ("-", "−"),
            ("links", "m"),
            ("lg^2", "lg²"),
        ];
        let plain = crate::scenario::plain(text);
        let spelt = SPELLINGS.iter().fold(plain, |text, (typed, sign)| text.replace(typed, sign));
        let spelt = rounding(&rounding(&spelt, "ceil(", "⌈", "⌉"), "floor(", "⌊", "⌋");
        let formula = Formula::read(&spelt, &["n", "m"]).map_err(|rest| {
            let place = match rest.trim() {
                "" => "it ends too soon".into(),
                rest => format!("\"{}\" cannot be read", excerpt(rest)),
            };
            let cure =
                "Write a formula in n and m (the links), with its constants, like 2n lg n + n.";
            Error::value("bound", text, &format!("{place}. {cure}"))
        })?;
        Ok(Self { text: text.into(), formula })
    }

    pub fn at(&self, setup: &Setup) -> u64 {
        let symbol =
            |name: &str| if name == "n" { setup.n() } else { setup.topology.links() as f64 };
        // A whole number must not be lost to rounding.
        (self.formula.value(&symbol) + 1e-6) as u64
    }
}

/// Puts what each call of a function encloses between `open` and `close`.
fn rounding(text: &str, call: &str, open: &str, close: &str) -> String {
    let Some((before, rest)) = text.split_once(call) else { return text.into() };
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    let Some(end) = end else { return text.into() };
    rounding(
        &format!("{before}{open}{}{close}{}", &rest[..end], &rest[end + 1..]),
        call,
        open,
        close,
    )
}

#[derive(Clone)]
pub struct Demands {
    pub bound: Option<Bound>,
    /// Whether leaders may have terms.
    pub terms: bool,
}

impl Demands {
    /// Why a run will not do, although its verdict may be "ok".
    pub(super) fn unmet(&self, run: &Scenario, report: &Report) -> Option<String> {
        if !report.ok {
            return None;
        }
        // Otherwise every node could win at once, each in a term of its own.
        if !self.terms && report.leaders.iter().any(|leader| leader.term.is_some()) {
            return Some("It wins with a term, and this question has no terms.".into());
        }
        if run.setup().is_faultless()
            && report.leaders.len() > run.setup().guarantee().leaders as usize
        {
            let leaders = counted(report.leaders.len() as u64, "leader");
            return Some(format!("It ends with {leaders}, although nothing has failed."));
        }
        self.excess(run, report.messages)
    }

    pub(super) fn excess(&self, run: &Scenario, messages: u64) -> Option<String> {
        let bound = self.bound.as_ref()?;
        let (most, cost) = (bound.at(run.setup()), counted(messages, "message"));
        (messages > most).then(|| {
            format!("It sends {cost}, and the bound {} allows {}.", bound.text, grouped(most))
        })
    }
}
