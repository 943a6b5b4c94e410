//! Files and pastes of unknown content: a scenario, labels or a network.

use super::format::{json, link};
use super::parse::{network, source, text, topology};
use super::{Scenario, read_labels};
use crate::text::has_digit;
use crate::{Error, Result};

/// What a file or a paste holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// A scenario file or a link.
    Scenario,
    /// A value for `labels`.
    Labels,
    /// A value for `topology`.
    Network,
    /// A value for `program`.
    Program,
}

/// What `text` most likely holds, even if it has a mistake in it.
pub fn recognise(text: &str) -> Content {
    if source::is_program(text) {
        return Content::Program;
    } else if network::is_dot(text::unwrapped(text)) {
        // Its captions may hold anything, even a link.
        return Content::Network;
    } else if json::is_scenario(text) || link::is_link(text) {
        return Content::Scenario;
    }
    let labels = read_labels(text);
    let plain = text::plain(text);
    // A table's header says what it holds.
    let first_lines = plain.lines().filter(|line| !text::is_comment(line)).take(20);
    for header in first_lines.filter(|line| !has_digit(line)) {
        let cells: Vec<_> = text::tokens(header).map(|cell| cell.trim_matches('"')).collect();
        if cells.contains(&"source") && cells.contains(&"target") {
            return Content::Network;
        }
        if cells.iter().any(|cell| ["label", "uid"].contains(cell))
            && !plain.contains(['[', '{', '<'])
        {
            return Content::Labels;
        }
    }
    // An edge list or a matrix can also be read as labels, but then some of them repeat.
    let distinct = matches!(&labels, Ok(labels) if labels.repeated().is_none());
    let one_row =
        labels.is_ok() && !plain.contains(['\n', '[', '{']) && !plain.starts_with("graph");
    let binary = plain.chars().all(|c| "01\n".contains(c));
    if (distinct && !binary) || one_row {
        return Content::Labels;
    }
    let is_network = match topology::read(text).map(|read| read.topology) {
        Ok(network) => network.links() > 0 && (network.pieces() == 1 || !may_be_labels(&plain)),
        // A grid with repeats is more likely a matrix with a mistake in it.
        Err(_) if labels.is_ok() => {
            plain.lines().filter(|line| text::tokens(line).nth(2).is_some()).count() > 2
        }
        Err(refusal) => !refusal.readings.is_empty() || !may_be_labels(&plain),
    };
    if is_network { Content::Network } else { Content::Labels }
}

/// Whether `plain` is read as labels, offers readings as labels, or has no line with two numbers.
fn may_be_labels(plain: &str) -> bool {
    let numbers = |line: &str| {
        line.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count()
    };
    let wide = plain.lines().filter(|line| numbers(line) > 1).count();
    match super::parse::labels::read(plain) {
        Ok(_) => true,
        Err(refusal) if !refusal.readings.is_empty() => true,
        Err(_) => {
            wide < 2
                && !plain.contains(['{', '<'])
                && !plain.contains("--")
                && !plain.starts_with("graph")
        }
    }
}

/// Whether a paste into the Labels or Network box is a whole value, which replaces the old one.
/// Otherwise the last old label and the first new one would be joined.
pub fn replaces_field(pasted: &str) -> bool {
    let plain = text::plain(pasted);
    let continues = plain.starts_with([',', ';']);
    plain.contains('\n')
        || (!continues && text::tokens(&plain).filter(|word| has_digit(word)).nth(1).is_some())
}

impl Scenario {
    /// Opens a file or a paste. A scenario replaces this one; labels or a network edit it, as
    /// [`Self::edited`] does.
    pub(crate) fn opened(&self, bytes: &[u8]) -> Result<(Self, Vec<&'static str>)> {
        let text = json::file_text(bytes)?;
        if text::plain(text).is_empty() {
            return Err(Error::new("", "This file is empty."));
        }
        match recognise(text) {
            Content::Scenario => Ok((Self::from_file(text)?, Vec::new())),
            Content::Labels => self.edited("labels", text),
            Content::Program => self.edited("program", text),
            Content::Network => self.edited("topology", text),
        }
    }
}
