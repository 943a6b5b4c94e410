//! Python reads names in Unicode's form NFKC. Ruff's parser would add 60 KB of tables to the page
//! for that, so this workspace gives it JavaScript's `normalize`.

/// The one method that the parser uses.
pub trait UnicodeNormalization {
    /// The characters of the text in form NFKC.
    fn nfkc(self) -> impl Iterator<Item = char>;
}

impl UnicodeNormalization for &str {
    fn nfkc(self) -> impl Iterator<Item = char> {
        #[cfg(target_arch = "wasm32")]
        let text = String::from(js_sys::JsString::from(self).normalize("NFKC"));
        #[cfg(not(target_arch = "wasm32"))]
        let text = icu_normalizer::ComposingNormalizer::new_nfkc().normalize(self);
        text.chars().collect::<Vec<_>>().into_iter()
    }
}
