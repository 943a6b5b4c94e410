//! Files that the user opens. A file's `name` helps to tell what it holds.

use super::edit::{Edited, described};
use super::values::{Given, Js, scenario_of, typed};
use crate::Error;
use crate::scenario::{Content, File, files};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

fn read(bytes: &[u8], name: Option<String>) -> crate::Result<File> {
    File::read(bytes, &name.unwrap_or_default())
}

/// Opens a file that holds a scenario, labels, a network or a program.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(scenario: Ts<Given>, bytes: &[u8], name: Option<String>) -> Js<Ts<Edited>> {
    described(scenario_of(scenario)?.with_file(&read(bytes, name)?)?)
}

/// What a file most likely holds.
#[wasm_bindgen(
    unchecked_return_type = r#""scenario" | "labels" | "network" | "program" | "tests""#
)]
pub fn recognise(bytes: &[u8], name: Option<String>) -> Js<String> {
    let content = match read(bytes, name)?.content {
        Content::Scenario => "scenario",
        Content::Labels => "labels",
        Content::Network => "network",
        Content::Program => "program",
        Content::Tests => "tests",
    };
    Ok(content.into())
}

/// A file by itself.
#[derive(Serialize, Tsify)]
pub struct FileValue {
    /// The key that `text` is a value for. It is blank for a whole scenario.
    key: &'static str,
    text: String,
    understood: String,
}

#[wasm_bindgen(js_name = readFile)]
pub fn read_file(bytes: &[u8], name: &str) -> Js<Ts<FileValue>> {
    let file = File::read(bytes, name)?;
    typed(&FileValue {
        key: file.key().unwrap_or(""),
        understood: file.understood(),
        text: file.text,
    })
}

/// A file's text, unless it is empty, too large or not text.
#[wasm_bindgen(js_name = fileText)]
pub fn file_text(bytes: &[u8]) -> Js<String> {
    let text = files::text(bytes).map_err(|why| Error::new("", why))?;
    if text.trim().is_empty() {
        return Err(Error::new("", "This file is empty.").into());
    }
    Ok(text.into())
}
