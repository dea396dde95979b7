//! Lets an `#include` find a file that lies elsewhere, or has another letter case.

use crate::error::Result;
use crate::language::shared::Workspace;
use std::collections::{BTreeMap, BTreeSet};

const LONGEST_INCLUDED_NAME: usize = 99;

/// The folder for `-iquote`.
pub const QUOTED_HEADERS: &str = "include";
/// The folder for `-I`. It leads to no header of the student's, which might hide a standard one.
pub const PROVIDED_HEADERS: &str = "provided";

/// Saves a file for each of `wanted`, which leads to the one with the same `key`.
pub fn mend<'a>(
    workspace: &Workspace,
    wanted: impl Iterator<Item = &'a str>,
    key: fn(&str) -> String,
) -> Result<()> {
    forward(workspace, QUOTED_HEADERS, wanted, key)
}

/// As [`mend`], for paths between angle brackets.
pub fn mend_provided<'a>(
    workspace: &Workspace,
    wanted: impl Iterator<Item = &'a str>,
    key: fn(&str) -> String,
) -> Result<()> {
    forward(workspace, PROVIDED_HEADERS, wanted, key)
}

fn forward<'a>(
    workspace: &Workspace,
    folder: &str,
    wanted: impl Iterator<Item = &'a str>,
    key: fn(&str) -> String,
) -> Result<()> {
    let files = workspace.files.iter();
    let files = files.filter(|file| folder == QUOTED_HEADERS || file.source.is_provided);
    let by_name: BTreeMap<_, _> = files.map(|file| (key(&file.path), file)).collect();
    for wanted in wanted.filter(|path| is_plain_path(path)).collect::<BTreeSet<_>>() {
        if let Some(file) = by_name.get(&key(wanted)) {
            let forwarding = format!("#include \"{}\"\n", file.path);
            workspace.save(&format!("{folder}/{wanted}"), forwarding)?;
        }
    }
    Ok(())
}

/// Whether a file of this name can be saved, and would stay inside its folder.
fn is_plain_path(path: &str) -> bool {
    path.split('/').all(|part| {
        !matches!(part, "" | "." | "..")
            && part.len() <= LONGEST_INCLUDED_NAME
            && !part.contains([':', '\\', '\0'])
    })
}
