//! The templates, style and script that are built into the binary, and the drawing of a page.

use crate::error::{Context, Result};
use crate::files;
use crate::report::{flags, sums};
use crate::results::Ruling;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use include_dir::{Dir, include_dir};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

/// How every page starts. The fingerprint of what it shows comes next.
pub const OPENING: &str = "<!doctype html>\n<!-- fairmark ";

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/report/html/assets");

/// Changes whenever the same result could be drawn differently.
pub static DESIGN: LazyLock<String> = LazyLock::new(|| {
    let mut parts = vec![env!("CARGO_PKG_VERSION").as_bytes()];
    parts.extend(ASSETS.files().map(|file| file.contents()));
    files::hash_parts(parts)
});

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| environment(&ASSETS));

/// The pages' templates, style and functions, and the templates in `more`.
pub fn environment(more: &'static Dir) -> Environment<'static> {
    let style = asset(&ASSETS, "style.css").unwrap_or_default();
    let script = asset(&ASSETS, "class.js").unwrap_or_default();
    // The page's policy lets only the script with this hash run.
    let script_hash = BASE64.encode(Sha256::digest(&script));

    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_loader(move |name| Ok(asset(more, name).or_else(|| asset(&ASSETS, name))));
    environment.add_global("style", Value::from_safe_string(style));
    environment.add_global("script", Value::from_safe_string(script));
    environment.add_global("script_hash", Value::from_safe_string(script_hash));
    environment
        .add_function("suggestion", |Serde(score), Serde(max)| flags::suggestion(score, max));
    environment.add_function("settlement", |Serde(settled)| flags::settlement(&settled));
    environment.add_function("given_score", |Serde::<Ruling>(ruling)| value(ruling.given_score()));
    environment.add_function("items_sum", |Serde(ruling), Serde(max)| {
        sums::of_items(&ruling, max).map(with_minus_signs)
    });
    environment
}

/// For arithmetic that was written for the terminal.
pub fn with_minus_signs(sum: String) -> String {
    sum.replace('-', "\u{2212}")
}

fn asset(folder: &Dir, name: &str) -> Option<String> {
    // A checkout on Windows has CRLF, which a browser drops before it hashes the script.
    Some(folder.get_file(name)?.contents_utf8()?.replace("\r\n", "\n"))
}

pub fn render(template: &str, fingerprint: &str, context: Value) -> Result<String> {
    let template = ENVIRONMENT.get_template(template).or_fault("cannot draw a page")?;
    let page = template.render(context).or_fault("cannot draw a page")?;
    Ok(format!("{OPENING}{fingerprint} -->\n{page}\n"))
}

/// Data for a template, which escapes every string in it.
pub fn value(content: impl Serialize) -> Value {
    Value::from(Serde(&content))
}
