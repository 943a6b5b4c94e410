//! Opens a file of unknown content: a scenario, labels, a network, a program or its tests.

use super::files::archive::{self, Archive};
use super::files::{self, TOO_LARGE, workbook};
use super::format::content::{Content, recognise};
use super::parse::{labels, text, topology};
use super::{MAX_FILE_BYTES, Scenario};
use crate::engine::Labels;
use crate::text::{counted, listed};
use crate::{Error, Result};

pub struct File {
    pub content: Content,
    pub text: String,
    /// A sentence about a workbook's other tabs, or nothing.
    other_tabs: String,
}

impl File {
    /// `name` may be blank.
    pub fn read(bytes: &[u8], name: &str) -> Result<Self> {
        let (text, other_tabs) = text_in(bytes).map_err(|why| Error::new("", why))?;
        if text::plain(&text).is_empty() {
            return Err(Error::new("", "This file is empty."));
        }
        Ok(Self { content: recognise(&text, name), text, other_tabs })
    }

    /// The key that the text is a value for, unless it is a whole scenario.
    pub fn key(&self) -> Option<&'static str> {
        match self.content {
            Content::Scenario => None,
            Content::Labels => Some("labels"),
            Content::Network => Some("topology"),
            Content::Program => Some("program"),
            Content::Tests => Some("tests"),
        }
    }

    /// What was read and what was skipped, apart from any scenario.
    pub fn understood(&self) -> String {
        let text = &self.text;
        let read = match self.content {
            Content::Program => format!(
                "Read as a program in Python, of {}.",
                counted(text.lines().count() as u64, "line")
            ),
            Content::Tests => {
                format!(
                    "Read as tests in Python, of {}.",
                    counted(text.lines().count() as u64, "line")
                )
            }
            Content::Scenario => match super::read_keys(text) {
                Ok(pairs) => format!(
                    "Read as a scenario, with {}.",
                    listed(pairs.into_iter().map(|(key, _)| key))
                ),
                Err(_) => "This looks like a scenario, but it cannot be read.".into(),
            },
            Content::Labels => match labels::read(&text::plain(text)) {
                Ok((Labels::Listed { values, .. }, skipped)) => {
                    labels::understood(&values, skipped, text)
                }
                Ok(_) => "Read as an order of the labels.".into(),
                Err(_) => "This looks like labels, but they cannot be read.".into(),
            },
            Content::Network => match topology::read(text) {
                Ok(topology::Value { listed: Some(network), .. }) => network.understood(false),
                Ok(named) => format!("Read as the network {}.", named.clean),
                Err(_) => "This looks like a network, but it cannot be read.".into(),
            },
        };
        read + &self.other_tabs
    }
}

/// A workbook gives the cells of its first tab that has any, and a sentence about the other tabs.
fn text_in(bytes: &[u8]) -> std::result::Result<(String, String), files::Refusal> {
    if !archive::is_zip(bytes) {
        return Ok((files::text(bytes)?.into(), String::new()));
    } else if bytes.len() > MAX_FILE_BYTES {
        return Err(TOO_LARGE);
    }
    let tabs = workbook::read(bytes, &mut Archive::open(bytes)?)?;
    let tabs =
        tabs.ok_or("This is a zip, and not a workbook. Unpack it, and open one of its files.")?;
    let Some((first, others)) = tabs.split_first() else { return Err("This workbook is empty.") };
    let mut note = String::new();
    if !others.is_empty() {
        let names = listed(others.iter().map(|tab| format!("\"{}\"", tab.name)));
        note = format!(" Only the tab \"{}\" was read, and not {names}.", first.name);
    }
    Ok((first.to_text(), note))
}

impl Scenario {
    /// A scenario replaces this one. Anything else edits it, as [`Self::edited`] does.
    pub(crate) fn with_file(&self, file: &File) -> Result<(Self, Vec<&'static str>)> {
        let Some(key) = file.key() else { return Ok((Self::from_file(&file.text)?, Vec::new())) };
        let (mut opened, dropped) = self.edited(key, &file.text)?;
        if file.content != Content::Program {
            opened.understood = Some(match opened.understood.take() {
                Some(understood) => understood + &file.other_tabs,
                None => file.understood(),
            });
        }
        Ok((opened, dropped))
    }

    #[cfg(test)]
    pub(crate) fn opened(&self, bytes: &[u8]) -> Result<(Self, Vec<&'static str>)> {
        self.with_file(&File::read(bytes, "")?)
    }
}
