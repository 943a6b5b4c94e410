//! A node's state or a message's content, written out for a person.

use crate::engine::{Label, Setup};
use crate::text;

/// Rows of name and value.
pub struct Fields<'a> {
    setup: &'a Setup,
    pub rows: Vec<(String, String)>,
}

impl<'a> Fields<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self { setup, rows: Vec::new() }
    }

    #[inline(never)]
    pub fn text(&mut self, name: &str, value: &str) -> &mut Self {
        self.rows.push((name.into(), value.into()));
        self
    }

    #[inline(never)]
    pub fn number(&mut self, name: &str, value: u32) -> &mut Self {
        self.text(name, &value.to_string())
    }

    pub fn flag(&mut self, name: &str, value: bool) -> &mut Self {
        self.text(name, if value { "yes" } else { "no" })
    }

    pub fn label(&mut self, name: &str, label: Label) -> &mut Self {
        self.labels(name, &[label])
    }

    #[inline(never)]
    pub fn labels(&mut self, name: &str, labels: &[Label]) -> &mut Self {
        let real = labels.iter().filter(|&&label| label != Label::NONE);
        let text = text::listed(real.map(|&label| self.setup.value(label).to_string()));
        self.text(name, &text)
    }

    /// The numbers of the bits that are set in `mask`.
    #[inline(never)]
    pub fn bits(&mut self, name: &str, mask: u32) -> &mut Self {
        let set = (0..u32::BITS).filter(|bit| mask >> bit & 1 == 1);
        self.text(name, &text::listed(set.map(|bit| bit.to_string())))
    }
}
