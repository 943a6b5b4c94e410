//! The snippets that put a scenario into another page. A user's text stays text in all of them.

pub use crate::text::escaped;
use crate::{Result, Scenario};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Snippets {
    pub link: String,
    pub iframe: String,
    pub element: String,
}

/// `page` and `script` are the addresses of index.html and hustings.js.
pub fn snippets(scenario: &Scenario, page: &str, script: &str) -> Result<Snippets> {
    let link = format!("{page}{}", scenario.to_link()?);
    let about = match scenario.get("view") {
        Some("learn") => "a lesson",
        _ => scenario.get("assignment").map_or(scenario.setup().spec().name, |_| "homework"),
    };
    let title = format!("Leader election: {about}");
    let attributes: String =
        scenario.keys().map(|(key, value)| format!(" {key}=\"{}\"", escaped(value))).collect();
    Ok(Snippets {
        iframe: format!(
            "<iframe src=\"{}\" title=\"{title}\" width=\"100%\" height=\"640\" style=\"border:0\" \
             loading=\"lazy\" allow=\"clipboard-write; fullscreen\"></iframe>",
            escaped(&link)
        ),
        element: format!(
            "<script src=\"{}\" defer></script>\n<hustings-lab{attributes}>\
             If no figure appears here, its script is blocked or this browser is too old. \
             <a href=\"{}\">Open it on its own page</a>.</hustings-lab>",
            escaped(script),
            escaped(&link)
        ),
        link,
    })
}
