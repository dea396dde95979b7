//! Lets an `#include` find a file that lies elsewhere, or has another letter case.

use crate::error::Result;
use crate::language::shared::Workspace;
use std::collections::{BTreeMap, BTreeSet};

const LONGEST_INCLUDED_NAME: usize = 99;

/// Saves a file under `include` for each of `wanted`, which leads to the one with the same `key`.
pub fn mend<'a>(
    workspace: &Workspace,
    wanted: impl Iterator<Item = &'a str>,
    key: fn(&str) -> String,
) -> Result<()> {
    let by_name: BTreeMap<_, _> =
        workspace.files.iter().map(|file| (key(&file.path), file)).collect();
    for wanted in wanted.filter(|path| is_plain_path(path)).collect::<BTreeSet<_>>() {
        if let Some(file) = by_name.get(&key(wanted)) {
            let forwarding = format!("#include \"{}\"\n", file.path);
            workspace.save(&format!("include/{wanted}"), forwarding)?;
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
