//! Self-contained pages: one for the class, and two for each submission.

mod class;
mod highlight;
mod source;
mod submission;

pub use class::{ClassPage, SharedFailure};
pub use source::Source;
pub use submission::{Audience, SubmissionPage};

use crate::error::{Context, Result};
use crate::files;
use base64::Engine;
use minijinja::{Environment, UndefinedBehavior, Value};
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

/// How every page starts. The fingerprint of what it shows comes next.
pub const OPENING: &str = "<!doctype html>\n<!-- fairmark ";

const STYLE: &str = include_str!("assets/style.css");
const SCRIPT: &str = include_str!("assets/class.js");
const TEMPLATES: [(&str, &str); 4] = [
    ("base.html", include_str!("assets/base.html")),
    ("parts.html", include_str!("assets/parts.html")),
    ("class.html", include_str!("assets/class.html")),
    ("submission.html", include_str!("assets/submission.html")),
];

/// Changes whenever the same result could be drawn differently.
static DESIGN: LazyLock<String> = LazyLock::new(|| {
    let templates = TEMPLATES.iter().map(|(_, text)| *text);
    files::hash_parts(templates.chain([STYLE, env!("CARGO_PKG_VERSION")]))
});

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    // A checkout on Windows has CRLF, which a browser drops before it hashes the script.
    let unix = |text: &str| text.replace("\r\n", "\n");
    let script_hash =
        base64::engine::general_purpose::STANDARD.encode(Sha256::digest(unix(SCRIPT)));
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_loader(move |name| {
        Ok(TEMPLATES.iter().find(|(known, _)| *known == name).map(|(_, text)| unix(text)))
    });
    environment.add_global("style", Value::from_safe_string(unix(STYLE)));
    environment.add_global("script", Value::from_safe_string(unix(SCRIPT)));
    environment.add_global("script_hash", Value::from_safe_string(script_hash));
    environment
});

fn render(template: &str, fingerprint: &str, context: Value) -> Result<String> {
    let page = ENVIRONMENT.get_template(template).and_then(|template| template.render(context));
    Ok(format!("{OPENING}{fingerprint} -->\n{}\n", page.or_fault("cannot draw a page")?))
}
