//! A key's value, to and from its clean text.

use super::position::Position;
use crate::engine::NodeName;
use crate::text::joined;

/// A value and its one clean text, which `Grammar::clean` makes and links hold.
pub(super) trait Value: Sized {
    fn from_clean(clean: &str) -> Option<Self>;
    fn clean(&self) -> String;
}

/// For the types whose clean text is what the standard library reads and writes.
macro_rules! standard_values {
    ($($value:ty),*) => {$(
        impl Value for $value {
            fn from_clean(clean: &str) -> Option<Self> {
                clean.parse().ok()
            }

            fn clean(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

standard_values!(bool, u32, u64, String);

impl<T: Value> Value for Vec<T> {
    fn from_clean(clean: &str) -> Option<Self> {
        clean.split(',').filter(|&item| item != "none").map(T::from_clean).collect()
    }

    fn clean(&self) -> String {
        if self.is_empty() { "none".into() } else { joined(self.iter().map(T::clean), ",") }
    }
}

impl Value for NodeName {
    fn from_clean(clean: &str) -> Option<Self> {
        match clean.strip_prefix('P') {
            Some(label) => label.parse().ok().map(Self::Label),
            None => clean.parse().ok().map(Self::Place),
        }
    }

    fn clean(&self) -> String {
        self.to_string()
    }
}

impl Value for Position {
    fn from_clean(clean: &str) -> Option<Self> {
        Self::read(clean).ok()
    }

    fn clean(&self) -> String {
        self.to_string()
    }
}
