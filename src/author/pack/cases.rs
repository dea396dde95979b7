//! The files that a group's cases are read from, and none of whatever else lies among them.

use super::bundle;
use crate::error::Result;
use std::path::{Path, PathBuf};

const ENDINGS: [&str; 8] =
    ["in", "out", "ans", "transcript", "interaction", "args", "hint", "yaml"];

/// For a folder of cases, or for one transcript with what lies beside it.
pub fn files_of(source: &Path) -> Result<Vec<PathBuf>> {
    let hidden = |name: &str| name.starts_with('.');
    let mut found = Vec::new();
    if source.is_dir() {
        found = bundle::walk(source, hidden)?;
        found.retain(|file| is_part_of_a_case(file.strip_prefix(source).unwrap_or(file)));
        return Ok(found);
    }
    for ending in ["transcript", "args", "hint", "yaml", "files"] {
        let beside = source.with_extension(ending);
        if beside.exists() {
            found.extend(bundle::walk(&beside, hidden)?);
        }
    }
    Ok(found)
}

fn is_part_of_a_case(relative: &Path) -> bool {
    let ends = |path: &Path, ending: &str| path.extension().is_some_and(|found| found == ending);
    ENDINGS.iter().any(|ending| ends(relative, ending))
        || relative.ancestors().any(|folder| ends(folder, "files"))
}
