//! The key `bound`: the most messages that a run may take, as a formula in n and m.

use crate::engine::Setup;
use crate::scenario::plain;
use crate::theory::own::OwnFormula;
use crate::{Error, Result};

/// A whole number must not be lost to rounding.
const ROUNDING_ERROR: f64 = 1e-6;

#[derive(Clone)]
pub struct Bound {
    pub text: String,
    formula: OwnFormula,
}

impl Bound {
    pub fn read(text: &str) -> Result<Self> {
        let formula = OwnFormula::read(&plain(text))
            .map_err(|cure| Error::value("bound", text, &format!("{cure}.")))?;
        Ok(Self { text: text.into(), formula })
    }

    pub fn at(&self, setup: &Setup) -> u64 {
        (self.formula.at(setup.nodes(), setup.topology.links()) + ROUNDING_ERROR) as u64
    }

    /// Whether it depends on the number of links.
    pub fn counts_links(&self) -> bool {
        self.formula.at(16, 16) != self.formula.at(16, 120)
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
