//! A notebook as its author last saw it: prose, code, and the text and pictures that it printed.

use crate::desk::names::NameCover;
use crate::text::{SafeText, without_colours};
use minijinja::{Value, context};
use serde_json::Value as Json;

const MOST_CELLS: usize = 2_000;
const MOST_OUTPUTS: usize = 50;
/// Characters of one cell's code, or of one output.
const LONGEST: usize = 20_000;

/// `None` for what is not a notebook. Output that is only HTML or script is named, and not shown.
pub fn cells(saved: &str, cover: &NameCover, markdown: impl Fn(&str) -> Value) -> Option<Value> {
    let notebook: Json = serde_json::from_str(saved).ok()?;
    let all = notebook["cells"].as_array()?;
    let shown = |text: &str| String::from(SafeText::block(&cover.text(text), LONGEST));
    let mut cells = Vec::new();
    for cell in all.iter().take(MOST_CELLS) {
        let source = joined(&cell["source"], "").unwrap_or_default();
        let outputs = cell["outputs"].as_array().into_iter().flatten().take(MOST_OUTPUTS);
        cells.push(match cell["cell_type"].as_str() {
            Some("markdown") => context! { html => markdown(&source) },
            _ => context! {
                code => shown(&source),
                outputs => outputs.map(|own| output(own, shown)).collect::<Vec<_>>(),
            },
        });
    }
    Some(context! { cells, is_cut => all.len() > MOST_CELLS })
}

fn output(output: &Json, shown: impl Fn(&str) -> String) -> Value {
    let data = &output["data"];
    for kind in ["image/png", "image/jpeg", "image/gif"] {
        if let Some(base64) = joined(&data[kind], "") {
            return context! { picture => format!("data:{kind};base64,{base64}") };
        }
    }
    let text = joined(&output["text"], "")
        .or_else(|| joined(&data["text/plain"], ""))
        .or_else(|| joined(&output["traceback"], "\n"));
    // A traceback is coloured for a terminal.
    context! { text => text.map(|text| shown(&without_colours(&text))) }
}

/// A notebook saves text either whole or as a list of lines.
fn joined(text: &Json, between: &str) -> Option<String> {
    match text {
        Json::String(whole) => Some(whole.clone()),
        Json::Array(lines) => {
            Some(Vec::from_iter(lines.iter().filter_map(Json::as_str)).join(between))
        }
        _ => None,
    }
}
