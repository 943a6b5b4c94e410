//! What travels over a link.

use super::fields::Fields;
use crate::engine::config::options::Config;
use crate::engine::ids::Label;
use crate::engine::spec::bits::Widths;
use std::hash::Hash;

const SHORT: usize = 14;

/// The few characters that stand for a message, or beside a node, in the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// Nothing.
    Blank,
    /// A label, shown as the number that the user gave.
    Label(Label),
    /// Any other number.
    Number(i64),
    /// A fixed word.
    Word(&'static str),
    /// Text that is made while the algorithm runs. Make it with [`Tag::short`].
    Short([u8; SHORT], u8),
}

impl Tag {
    /// As much of `text` as fits in a tag.
    pub fn short(text: &str) -> Self {
        let length = (0..=SHORT).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let mut bytes = [0; SHORT];
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self::Short(bytes, length as u8)
    }

    /// The characters to show.
    pub fn text(self, config: &Config) -> String {
        match self {
            Self::Blank | Self::Label(Label::NONE) => String::new(),
            Self::Label(label) => config.value(label).to_string(),
            Self::Number(number) => number.to_string(),
            Self::Word(word) => word.into(),
            Self::Short(bytes, length) => String::from_utf8_lossy(&bytes[..length.into()]).into(),
        }
    }
}

/// What travels over a link. Equal messages must hash alike, and unequal ones must not.
pub trait Message: Clone + Hash + 'static {
    /// What the picture writes on it.
    fn tag(&self) -> Tag;

    /// An index into the algorithm's kinds. Any other number is an error of the run.
    fn kind(&self) -> usize {
        0
    }

    /// Its phase, from 0, if the algorithm has any: first the named ones and then the rounds. It
    /// may also be [`crate::author::ANNOUNCING`].
    fn phase(&self) -> usize {
        0
    }

    /// The bits of whatever has no fixed size, such as a list. The declaration gives the rest.
    fn varying_bits(&self, _widths: Widths) -> u64 {
        0
    }

    /// Its contents, for the inspector.
    fn describe(&self, _fields: &mut Fields) {}

    /// The bytes to count against the run's memory while it is in flight. It must be the same on
    /// every machine. Only a message whose size or number a stranger controls needs this.
    fn held_bytes(&self) -> u64 {
        0
    }

    /// The message, for delivery. What stays in the queue is never read again, so a message that
    /// holds memory should leave none there.
    fn take(&mut self) -> Self {
        self.clone()
    }
}

impl Message for Label {
    fn tag(&self) -> Tag {
        Tag::Label(*self)
    }

    fn describe(&self, fields: &mut Fields) {
        fields.label("label", *self);
    }
}
