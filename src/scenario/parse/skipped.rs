//! What a reader has passed over, so that the user can be told.

use super::text::{is_blank, is_comment, plain};
use crate::text::{counted, excerpt, listed};

/// How far down a text its titles may reach.
pub const MAX_TITLES: usize = 20;

#[derive(Clone, Default)]
pub struct Skipped {
    comments: usize,
    /// Titles and headers.
    pub lines: Vec<String>,
    /// The headers of a table's columns that were not used.
    pub columns: Vec<String>,
}

impl Skipped {
    /// With the comments of `text` counted.
    pub fn in_text(text: &str) -> Self {
        let comments = text.lines().filter(|line| is_comment(line) && !is_blank(line)).count();
        Self { comments, ..Self::default() }
    }

    /// Readers see only lower case. This quotes each line as it stands in `raw`.
    pub fn restore_case(&mut self, raw: &str) {
        for line in self.lines.iter_mut().take(MAX_TITLES) {
            let mut written = raw.split(['\r', '\n']).take(10 * MAX_TITLES);
            if let Some(own) =
                written.find(|own| own.len() <= 3 * line.len() + 8 && plain(own) == *line)
            {
                *line = own.trim_start_matches('\u{feff}').trim().into();
            }
        }
    }

    /// Such as ` Skipped the line "Lab 3" and 2 comments.`, or nothing.
    pub fn sentence(&self) -> String {
        let mut parts = Vec::new();
        for (noun, texts) in [("line", &self.lines), ("column", &self.columns)] {
            let quoted =
                |text: &String| format!("\"{}\"", excerpt(text.trim_end_matches([',', ';', '\t'])));
            let plural = if texts.len() > 1 { "s" } else { "" };
            if !texts.is_empty() {
                parts.push(format!("the {noun}{plural} {}", listed(texts.iter().map(quoted))));
            }
        }
        if self.comments > 0 {
            parts.push(counted(self.comments as u64, "comment"));
        }
        if parts.is_empty() { String::new() } else { format!(" Skipped {}.", listed(parts)) }
    }
}
