//! The key `bound`: the most messages that a run may take, as a formula in n and m.

use crate::engine::Setup;
use crate::scenario::plain;
use crate::text::excerpt;
use crate::theory::formula::Formula;
use crate::{Error, Result};

/// A whole number must not be lost to rounding.
const ROUNDING_ERROR: f64 = 1e-6;

#[derive(Clone)]
pub struct Bound {
    pub text: String,
    formula: Formula,
}

impl Bound {
    pub fn read(text: &str) -> Result<Self> {
        let formula = Formula::read(&plain(text), &["n", "m", "links"]).map_err(|rest| {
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
        (self.formula.value(&symbol) + ROUNDING_ERROR) as u64
    }

    /// Whether it depends on the number of links.
    pub fn counts_links(&self) -> bool {
        let with_links =
            |links: f64| self.formula.value(&|name| if name == "n" { 16.0 } else { links });
        with_links(16.0) != with_links(120.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Bound;
    use crate::tests::support::scenario;

    #[test]
    fn it_is_read_as_it_is_typed() {
        let ring = scenario("topology=ring:12");
        for (text, most) in [
            ("3n", 36),
            ("N*(N-1)/2", 66),
            ("n**2 + 2m", 168),
            ("2 × n × ceil(log2(n)) + n", 108),
            ("n floor(log(n + 4)) − 1", 47),
            ("n ⌈lg n⌉", 48),
            ("n log n", 43),
            ("100", 100),
        ] {
            assert_eq!(Bound::read(text).map(|bound| bound.at(ring.setup())), Ok(most), "{text}");
        }
    }
}
