//! Tables of one key, such as `{ char = "a" }`, which say what TOML has no syntax for.

use toml::Value as Toml;

pub const VALUE_TAGS: [&str; 7] = ["null", "symbol", "char", "tuple", "set", "map", "int"];
pub const PATTERN_TAGS: [&str; 3] = ["one_of", "between", "anything"];

/// The key of a table that has just one.
pub fn tag_of(written: &Toml) -> Option<&str> {
    let table = written.as_table()?;
    if table.len() == 1 { table.keys().next().map(String::as_str) } else { None }
}

fn content<'a>(written: &'a Toml, tag: &str) -> Option<&'a Toml> {
    if tag_of(written)? == tag { written.get(tag) } else { None }
}

/// Whether it is `{ TAG = true }`.
pub fn is_tagged_true(written: &Toml, tag: &str) -> bool {
    content(written, tag) == Some(&Toml::Boolean(true))
}

/// The text of `{ TAG = "..." }`.
pub fn tagged_text<'a>(written: &'a Toml, tag: &str) -> Option<&'a str> {
    content(written, tag)?.as_str()
}

/// The items of `{ TAG = [...] }`.
pub fn tagged_items<'a>(written: &'a Toml, tag: &str) -> Option<&'a [Toml]> {
    Some(content(written, tag)?.as_array()?)
}

/// The items of `[...]` or of `{ TAG = [...] }`, for where the type makes the tag needless.
pub fn plain_or_tagged_items<'a>(written: &'a Toml, tag: &str) -> Option<&'a [Toml]> {
    match written {
        Toml::Array(items) => Some(items),
        _ => tagged_items(written, tag),
    }
}
