//! Rubrics and case files as plain TOML data. A pack is written from this, which leaves every
//! comment behind, since a comment may give an answer away.

use super::disk;
use crate::error::{Context, Result};
use crate::text;
use std::path::Path;
use toml::{Table, Value as Toml};

pub fn read_table(path: &Path) -> Result<Table> {
    let text = text::decode(&disk::read(path)?).text;
    text.parse().or_usage(format_args!("cannot read {}", path.display()))
}

/// The tables of a list such as `[[problem]]`, which are in the same order as the model's.
pub fn tables_in<'a>(parent: &'a mut Table, key: &str) -> Vec<&'a mut Table> {
    let Some(Toml::Array(items)) = parent.get_mut(key) else { return Vec::new() };
    items.iter_mut().filter_map(Toml::as_table_mut).collect()
}

/// The items of a list, or the one value that stands in its place.
pub fn entries_of(value: &mut Toml) -> Vec<&mut Toml> {
    match value {
        Toml::Array(entries) => entries.iter_mut().collect(),
        entry => vec![entry],
    }
}
