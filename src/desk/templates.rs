//! The desk's own templates and script, beside those that it shares with the static pages.

use super::guard;
use super::state::{Desk, hold};
use crate::error::{Context, Result};
use crate::files;
use crate::report::html::{self, value};
use include_dir::{Dir, include_dir};
use minijinja::{Environment, Value, context};
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/desk/assets");
static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| html::environment(&ASSETS));

const SCRIPT_FOLDER: &str = "script";

pub fn render(template: &str, context: Value) -> Result<String> {
    let template = ENVIRONMENT.get_template(template).or_fault("cannot draw the page")?;
    template.render(context! { staff => true, ..context }).or_fault("cannot draw the page")
}

pub fn script(name: &str) -> Option<&'static str> {
    ASSETS.get_file(format!("{SCRIPT_FOLDER}/{name}"))?.contents_utf8()
}

/// The frame that every view is put in.
pub fn shell(desk: &Desk) -> Result<String> {
    let (settings, token) = (&desk.settings, &desk.keys.token);
    // One module's import of another must carry the token too.
    let mut imports = BTreeMap::new();
    for file in ASSETS.get_dir(SCRIPT_FOLDER).into_iter().flat_map(Dir::files) {
        let path = format!("/{}", files::with_slashes(file.path()));
        imports.insert(path.clone(), format!("{path}?token={token}"));
    }
    let context = context! {
        title => hold(&desk.session).results().title.clone(),
        token,
        nonce => guard::secret()?,
        imports => Value::from_safe_string(json!({ "imports": imports }).to_string()),
        author => &settings.author,
        section => value(&settings.section),
        share => value(&settings.share),
        hides_names => settings.hides_names,
    };
    Ok(format!("<!doctype html>\n{}", render("desk.html", context)?))
}
